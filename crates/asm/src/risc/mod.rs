//! What AArch64, RISC-V and ARM share: instructions from the table engine into the object.

mod attributes;
mod directive;
mod mapping;
mod operands;
mod padding;
mod pool;
pub mod syntax;

pub use attributes::{Attribute, Attributes};
pub use mapping::InstructionSet;

use crate::machine::{Field, FixupKind};
use crate::object::{Choice, ChoiceId, Fill, GapKind, ObjectWriter, PartId};
use base::{Error, IdVec, Result, bail, define_id, error};
use isa::arm::Mode;
use isa::risc::{Encoding, Family, Instruction, Operand, SlotId};
use isa::{Modifier, Value};
use object::elf;
use std::collections::BTreeMap;

define_id! {
    pub struct PendingId;
}

#[derive(Default)]
pub struct State {
    pub set: InstructionSet,
    pub choices: IdVec<ChoiceId, Choice>,
    pub attributes: Attributes,
    pub arm: crate::arm::State,
    pub riscv: crate::riscv::State,
    /// Instructions with a symbol that should turn out to be a number.
    pending: IdVec<PendingId, Instruction>,
    marks: Vec<mapping::Mark>,
    pools: BTreeMap<PartId, pool::Pool>,
}

/// An instruction's bits, with an empty field for its symbol.
#[derive(Clone, Copy)]
pub struct Form {
    pub bits: u32,
    pub size: u8,
    pub slot: SlotId,
}

impl Form {
    pub fn of(encoding: Encoding) -> Form {
        let Encoding { bits, row, symbolic } = encoding;
        Form { bits, size: row.size(), slot: row.slots[usize::from(symbolic.unwrap_or(0))] }
    }
}

/// Between an instruction's bits and the little-endian word in memory. Thumb stores its high halfword first.
#[inline]
pub fn stored_order(bits: u32, size: u8, is_thumb: bool) -> u32 {
    if is_thumb && size == 4 { bits.rotate_left(16) } else { bits }
}

#[cold]
pub fn mismatch(family: Family, instruction: &Instruction) -> Error {
    match family.table().candidates(instruction).next() {
        Some(_) => error!("an operand is out of range, or not allowed here"),
        None => error!("the operands do not suit the instruction"),
    }
}

impl ObjectWriter {
    /// Takes in what the options say.
    pub(crate) fn start_risc(&mut self, family: Family) -> Result<()> {
        match family {
            Family::Aarch64 => Ok(()),
            Family::Riscv => self.start_riscv(),
            Family::Arm => self.start_arm(),
        }
    }

    #[inline]
    pub(crate) fn encode_risc(&mut self, instruction: &Instruction) -> Result<()> {
        match self.machine.family {
            Some(Family::Aarch64) => self.encode_aarch64(instruction),
            Some(Family::Riscv) => self.encode_riscv(instruction),
            Some(Family::Arm) => self.encode_arm(instruction),
            None => bail!("the instruction is not for this target"),
        }
    }

    /// Appends an instruction, with a fixup if an operand has a symbol.
    #[inline]
    pub(crate) fn put_encoding(&mut self, instruction: &Instruction, encoding: Encoding) -> Result<()> {
        let Form { bits, size, slot } = Form::of(encoding);
        self.put_instruction(bits, size)?;
        if encoding.symbolic.is_some() {
            let value = self.symbolic_operand(instruction, encoding)?;
            let is_number = value.modifier == Modifier::None && !slot.get().reference.is_relative();
            let pending = is_number.then(|| self.risc.pending.push(*instruction));
            self.fixup(size, size, FixupKind::Field(Field { pending, ..self.field(slot) }), value);
        }
        Ok(())
    }

    /// The four bytes that a field's instruction would have had if its number had been known: a subtraction in the
    /// place of an addition, say.
    pub(crate) fn encode_again(&self, field: Field, number: i64) -> Option<u32> {
        let written = &self.risc.pending[field.pending?];
        let known = |&operand: &Operand| operand.symbol.map_or(operand, |_| Operand::new(operand.kind, number));
        let instruction = written.operands().iter().map(known).fold(written.replacing(()), Instruction::with);
        let encoding = match self.machine.family? {
            Family::Aarch64 => isa::aarch64::encode(&instruction),
            Family::Arm if field.is_thumb => isa::arm::encode(&instruction.wide(), Mode::ThumbInBlock),
            Family::Arm => isa::arm::encode(&instruction, Mode::Arm),
            Family::Riscv => None,
        };
        encoding.map(|encoding| encoding.bits)
    }

    #[inline]
    pub(crate) fn put_instruction(&mut self, bits: u32, size: u8) -> Result<()> {
        let bytes = stored_order(bits, size, self.risc.set == InstructionSet::Thumb).to_le_bytes();
        self.put_code(|writer| writer.bytes(&bytes[..size.into()]))
    }

    /// Appends an instruction whose size depends on how far its target is.
    pub(crate) fn put_choice(&mut self, choice: Choice) -> Result<()> {
        let id = self.risc.choices.push(choice);
        self.put_code(|writer| {
            writer.gap(GapKind::Choice(id));
            Ok(())
        })
    }

    pub(crate) fn field(&self, slot: SlotId) -> Field {
        let (is_thumb, may_relax) = (self.risc.set == InstructionSet::Thumb, self.risc.riscv.settings.relaxes);
        Field { slot, is_thumb, may_relax, pending: None }
    }

    pub(crate) fn symbolic_operand(&mut self, instruction: &Instruction, encoding: Encoding) -> Result<Value> {
        let value = instruction.operands()[usize::from(encoding.symbolic.unwrap_or(0))].value();
        self.difference(value, instruction.minus)
    }

    /// Writes what waits for the end of the source.
    pub(crate) fn finish_risc(&mut self, family: Family) -> Result<()> {
        self.flush_all_pools()?;
        if family != Family::Aarch64 {
            self.pad_code_sections();
        }
        self.mark_trailing_data();
        match family {
            Family::Aarch64 => Ok(()),
            Family::Riscv => self.finish_riscv(),
            Family::Arm => self.finish_arm(),
        }
    }

    /// GNU as rounds their sizes up to their alignment, though on ARM no further than a word.
    fn pad_code_sections(&mut self) {
        for id in self.sections.all.ids() {
            let section = &self.sections[id];
            if section.has(elf::SHF_EXECINSTR) && section.kind != elf::SHT_NOBITS {
                let align = if self.machine.family == Some(Family::Arm) { section.align.min(4) } else { section.align };
                self.sections.current = self.sections.end_of(id).part;
                let set = self.part().code_end.map_or(self.risc.set, |(set, _)| set);
                self.put_padding(
                    set,
                    GapKind::Align { power: align.ilog2() as u8, most: u32::MAX, fill: Fill::Nops(set) },
                );
            }
        }
    }

    pub(crate) fn elf_flags(&self) -> u32 {
        match self.machine.family {
            Some(Family::Riscv) => self.risc.riscv.flags,
            Some(Family::Arm) => crate::arm::EABI_VERSION_5,
            _ => 0,
        }
    }
}
