//! The fixups of AArch64, RISC-V and ARM: fields that are scattered through an instruction, and distances that
//! the linker may yet change.

use super::contents::{Contents, Relocation};
use super::data::Fixup;
use super::expression::{Base, Resolved};
use super::{ChoiceId, Definition, ObjectWriter, Operator, Origin, Place};
use crate::machine::{Field, FixupKind};
use crate::risc::{Form, stored_order};
use base::{Result, bail, error};
use isa::risc::{Family, Reference};
use isa::{Modifier, Value};
use object::elf;

impl ObjectWriter {
    /// The two sides of a value that is a difference, with its addend on the first.
    fn as_difference(&self, mut value: Value) -> Option<(Value, Value)> {
        for _ in 0..super::MOST_STEPS {
            match self.symbols.definition(value.symbol?) {
                Definition::Alias(symbol, addend) => value = Value { symbol, ..value.plus(addend) },
                Definition::Expression(expression) => {
                    let (operator, left, right) = self.symbols.expressions[expression];
                    return (operator == Operator::Subtract).then_some((left.plus(value.addend), right));
                }
                _ => break,
            }
        }
        None
    }

    pub(super) fn is_drifting_difference(&self, value: Value) -> bool {
        self.as_difference(value).is_some_and(|(left, right)| self.may_drift(left, right))
    }

    /// Whether the linker's relaxation may change how far apart two values are.
    fn may_drift(&self, left: Value, right: Value) -> bool {
        self.place_of(left).zip(self.place_of(right)).is_some_and(|(left, right)| self.is_distance_open(left, right))
    }

    #[inline]
    pub(crate) fn is_distance_open(&self, one: Place, other: Place) -> bool {
        self.risc.riscv.has_relaxable && self.layout.has_relaxable_between(one, other)
    }
}

impl Contents<'_> {
    pub(super) fn choice(&mut self, id: ChoiceId, size: u64, origin: Origin) -> Result<()> {
        let choice = self.writer.risc.choices[id];
        let (skip, last) = choice.forms(size);
        for Form { bits, size, .. } in skip.into_iter().chain([last]) {
            self.file.extend(&stored_order(bits, size, choice.is_thumb).to_le_bytes()[..size.into()]);
        }
        let kind =
            FixupKind::Field(Field { slot: last.slot, is_thumb: choice.is_thumb, may_relax: false, pending: None });
        let fixup = Fixup { offset: 0, gaps: 0, size: last.size, kind, value: choice.target, origin };
        self.fixup(&fixup, self.address() - u64::from(last.size))
    }

    /// Deals with data that is a difference, where the target needs more than the subtraction. Returns whether it did.
    pub(super) fn difference(&mut self, fixup: &Fixup, address: u64) -> Result<bool> {
        let Some((left, right)) = self.writer.as_difference(fixup.value) else { return Ok(false) };
        let (plus, minus) = (self.writer.resolve(left)?, self.writer.resolve(right)?);
        if self.writer.machine.family == Some(Family::Arm) {
            let is_thumb =
                plus.plus == minus.plus && self.names_thumb_function(left) && !self.names_thumb_function(right);
            if is_thumb {
                self.store(address, fixup.size, plus.offset.wrapping_sub(minus.offset).wrapping_add(1), false)?;
            }
            return Ok(is_thumb);
        }
        let is_fixed = plus.plus == minus.plus && !self.writer.may_drift(left, right);
        let is_relative = fixup.size == 4 && self.is_own_address(minus, address);
        if is_fixed || is_relative || plus.minus.or(minus.minus).is_some() || minus.plus.is_none() {
            return Ok(false);
        }
        let kinds = crate::riscv::difference_relocations(fixup.size)
            .ok_or_else(|| error!("no relocation can fill this field"))?;
        // GNU ld adds even the addend of the symbol that it subtracts, so that one gets none.
        let (added, subtracted) = (self.target(plus, fixup, false)?, self.target(minus, fixup, false)?);
        let parts = [(added.0, added.1.wrapping_sub(subtracted.1)), (subtracted.0, 0)];
        for (kind, (target, addend)) in kinds.into_iter().zip(parts) {
            self.relocations.push(Relocation { address, kind, target, addend });
        }
        Ok(true)
    }

    fn is_own_address(&self, resolved: Resolved, address: u64) -> bool {
        resolved.plus == Some(Base::Section(self.section)) && resolved.offset == address as i64
    }

    fn names_thumb_function(&self, value: Value) -> bool {
        value.symbol.and_then(|symbol| self.writer.is_thumb_function(symbol)) == Some(true)
    }

    pub(super) fn field(
        &mut self,
        fixup: &Fixup,
        field: Field,
        address: u64,
        resolved: Resolved,
        is_relative: bool,
    ) -> Result<()> {
        let (reference, modifier) = (field.slot.get().reference, fixup.value.modifier);
        if resolved.plus.is_none() && !is_relative && !matches!(modifier, Modifier::Plt | Modifier::PcRelHigh) {
            if self.writer.is_drifting_difference(fixup.value) {
                bail!("the linker may change this distance, and cannot change the operand");
            }
            let is_thumb =
                self.writer.as_difference(fixup.value).is_some_and(|(left, _)| self.names_thumb_function(left));
            let number = self.writer.machine.part_of(modifier, resolved.offset | i64::from(is_thumb))?;
            return self.insert(address, fixup.size, field, number);
        }
        let is_riscv = self.writer.machine.family == Some(Family::Riscv);
        let is_plain = matches!(modifier, Modifier::None | Modifier::Plt);
        if resolved.plus == Some(Base::Section(self.section))
            && reference.is_relative()
            && is_plain
            && self.is_direct(field, resolved)
        {
            let thumb_bit = reference == Reference::Address && self.names_thumb_function(fixup.value);
            let distance = (resolved.offset | i64::from(thumb_bit)).wrapping_sub(self.origin(field, address) as i64);
            self.insert(address, fixup.size, field, distance)?;
            if !is_riscv {
                return Ok(());
            }
        } else if self.writer.machine.family == Some(Family::Arm)
            && matches!(reference, Reference::Literal | Reference::Address | Reference::Test)
        {
            bail!("the label must be defined in the same section");
        }
        self.relocate(fixup, address, resolved, is_relative)?;
        // Of the sequences that go through the GOT, only the second half is marked.
        let goes_through_table = matches!(modifier, Modifier::GotPcRel | Modifier::GotTpOff | Modifier::TlsGd);
        if field.may_relax && !reference.is_relative() && !goes_through_table {
            self.relocations.push(Relocation { address, kind: elf::R_RISCV_RELAX, target: None, addend: 0 });
        }
        Ok(())
    }

    /// Whether a reference within the section is sure to go straight to its target.
    fn is_direct(&self, field: Field, resolved: Resolved) -> bool {
        let is_private = resolved.via.is_none_or(|via| self.writer.symbols.is_private(via));
        let target_is_thumb = || resolved.via.and_then(|via| self.writer.is_thumb_function(via));
        match (self.writer.machine.family, field.slot.get().reference) {
            (Some(Family::Aarch64), reference) => is_private && reference != Reference::Page,
            (Some(Family::Arm), Reference::Jump | Reference::Call | Reference::Branch) => {
                is_private && target_is_thumb() != Some(!field.is_thumb)
            }
            (Some(Family::Arm), Reference::Exchange) => is_private && target_is_thumb() != Some(field.is_thumb),
            _ => true,
        }
    }

    fn origin(&self, field: Field, address: u64) -> u64 {
        match self.writer.machine.family {
            Some(Family::Arm) => isa::arm::origin(address, field.slot.get().reference, field.is_thumb),
            _ => address,
        }
    }

    /// ARM keeps a relocation's addend in the field.
    pub(super) fn insert_addend(&mut self, address: u64, size: u8, field: Field, addend: i64) -> Result<()> {
        let number = match i16::try_from(addend) {
            _ if field.slot.get().reference.is_relative() => addend.wrapping_sub(self.origin(field, 0) as i64),
            Ok(half) => (half as u16).into(),
            Err(_) => bail!("the offset {addend} does not fit in 16 bits"),
        };
        self.insert(address, size, field, number)
    }

    /// A32's `bl` can only become `blx` if it has no condition; otherwise the linker must treat it as a jump.
    pub(super) fn is_conditional_call(&self, relocation: elf::RelocationType, address: u64) -> bool {
        self.writer.machine.family == Some(Family::Arm)
            && relocation == elf::R_ARM_CALL
            && self.file[self.start + address as usize + 3] < 0xe0
    }

    pub(super) fn insert(&mut self, address: u64, size: u8, field: Field, number: i64) -> Result<()> {
        let (slot, bytes) = (field.slot.get(), &mut self.file[self.start + address as usize..][..size.into()]);
        let old =
            stored_order(bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)), size, field.is_thumb);
        let new = match slot.encode(number, 0) {
            Some((bits, mask)) => old & !mask | bits,
            // `cbz` cannot reach the very next instruction, but then it need do nothing.
            None if field.is_thumb && slot.reference == Reference::Test && number == -2 => THUMB_NOP,
            None if slot.reference.is_relative() => {
                bail!("the target is {number} bytes away, which is out of reach or misaligned")
            }
            None if size == 4
                && let Some(bits) = self.writer.encode_again(field, number) =>
            {
                bits
            }
            None => bail!("the value {number} does not suit the instruction"),
        };
        bytes.copy_from_slice(&stored_order(new, size, field.is_thumb).to_le_bytes()[..size.into()]);
        Ok(())
    }
}

const THUMB_NOP: u32 = 0xbf00;
