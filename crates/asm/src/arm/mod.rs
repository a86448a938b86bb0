//! ARM: A32 and Thumb instructions into the object, and the EABI's relocations.

pub mod fixup;
mod processor;
mod relocation;
pub mod syntax;
mod unwind;

use crate::machine::{Comments, Machine, Unwinding};
use crate::object::{Choice, Definition, Fill, ObjectWriter};
use crate::risc::{Form, InstructionSet, mismatch};
use crate::stream::{Frame, is_private_name};
use base::{Result, bail};
use isa::arm::{self, Block, Mnemonic::*, Mode};
use isa::risc::{Condition, Encoding, Family, Instruction, Kind, Operand, Width};
use isa::{Symbol, Value};
use object::elf;

pub static MACHINE: Machine = Machine {
    elf: elf::EM_ARM,
    family: Some(Family::Arm),
    word_size: 4,
    has_addends: false,
    comments: Comments::At,
    relocation: relocation::choose,
    constant_part: relocation::constant_part,
    unwinding: Unwinding {
        code_alignment: 2,
        data_alignment: -4,
        return_address: 14,
        initial: &[Frame::DefineCfa { register: 13, offset: 0 }],
    },
};

pub const EABI_VERSION_5: u32 = 5 << 24;

#[derive(Default)]
pub struct State {
    pub processor: processor::Processor,
    pub block: Block,
    pub is_unified: bool,
    /// `.thumb_func` is waiting for its label.
    expects_function: bool,
    function: Option<unwind::Function>,
}

impl ObjectWriter {
    pub(crate) fn start_arm(&mut self) -> Result<()> {
        let (options, processor) = (&self.options.risc, &mut self.risc.arm.processor);
        self.risc.set = if options.starts_in_thumb { InstructionSet::Thumb } else { InstructionSet::Arm };
        processor.choose_architecture(options.architecture.as_deref().unwrap_or("armv7-a+fp"))?;
        options.processor.iter().try_for_each(|name| processor.choose_processor(name))?;
        options.float_unit.iter().try_for_each(|name| processor.choose_float_unit(name))
    }

    pub(crate) fn finish_arm(&mut self) -> Result<()> {
        self.risc.arm.processor.describe(&mut self.risc.attributes);
        self.write_attributes(b".ARM.attributes", b"aeabi")
    }

    pub(crate) fn switch_set(&mut self, to_thumb: bool) -> Result<()> {
        let set = if to_thumb { InstructionSet::Thumb } else { InstructionSet::Arm };
        if std::mem::replace(&mut self.risc.set, set) == set {
            return Ok(());
        }
        let section = self.sections.current_section();
        self.sections[section].align = self.sections[section].align.max(2);
        if to_thumb { Ok(()) } else { self.align(4, None, Some(Fill::ZEROS)) }
    }

    pub(crate) fn expect_thumb_function(&mut self) -> Result<()> {
        self.risc.arm.expects_function = true;
        self.switch_set(true)
    }

    pub(crate) fn note_thumb_label(&mut self, label: Symbol) {
        self.symbols.entries[label].is_thumb = true;
        let is_private =
            self.symbols.entries[label].name.is_none_or(|name| is_private_name(self.symbols.names.bytes(name)));
        if !is_private && std::mem::take(&mut self.risc.arm.expects_function) {
            self.make_function(label);
        }
    }

    fn make_function(&mut self, symbol: Symbol) {
        let attributes = self.symbols.attributes(symbol);
        if attributes.kind != elf::STT_GNU_IFUNC {
            attributes.kind = elf::STT_FUNC;
        }
    }

    /// Whether a function is in Thumb code, which the lowest bit of its address must then say. `None` for what is
    /// not known to be a function.
    pub(crate) fn is_thumb_function(&self, symbol: Symbol) -> Option<bool> {
        let (mut is_function, mut is_thumb) = (false, false);
        for (symbol, _) in self.symbols.aliases(Value::symbol(symbol)) {
            let kind = self.symbols.attributes_if_named(symbol).map(|attributes| attributes.kind);
            is_function |= matches!(kind, Some(elf::STT_FUNC | elf::STT_GNU_IFUNC));
            is_thumb |= self.symbols.entries[symbol].is_thumb;
            if let Definition::Label(_) = self.symbols.definition(symbol) {
                return is_function.then_some(is_thumb);
            }
        }
        None
    }

    pub(crate) fn encode_arm(&mut self, instruction: &Instruction) -> Result<()> {
        let adapted = self.adapt(instruction)?;
        let instruction = adapted.as_ref().unwrap_or(instruction);
        if self.risc.set == InstructionSet::Arm {
            return match arm::encode(instruction, Mode::Arm) {
                Some(encoding) => self.put_encoding(instruction, encoding),
                // So that one source suits both sets, A32 lets `it` pass.
                None if arm::encode(instruction, Mode::Thumb).is_some_and(starts_block) => Ok(()),
                None => Err(mismatch(Family::Arm, instruction)),
            };
        }
        let result = self.encode_thumb(instruction);
        // One mistake should not spoil the rest of its block.
        self.risc.arm.block = self.risc.arm.block.after(result.as_ref().map_or(0, |&bits| bits));
        result.map(drop)
    }

    fn encode_thumb(&mut self, instruction: &Instruction) -> Result<u32> {
        let mode = self.thumb_mode(instruction)?;
        // In the divided syntax, a narrow instruction sets the flags without being asked.
        let mut narrow = *instruction;
        narrow.width = Width::Narrow;
        let is_divided = !self.risc.arm.is_unified && instruction.condition.is_none();
        let divided = is_divided.then(|| arm::encode(&narrow, Mode::ThumbInBlock)).flatten();
        let encoding =
            divided.or_else(|| arm::encode(instruction, mode)).ok_or_else(|| mismatch(Family::Arm, instruction))?;
        let may_widen = encoding.symbolic.is_some() && encoding.row.size() == 2 && instruction.width == Width::Any;
        match may_widen.then(|| arm::encode(&instruction.wide(), mode)).flatten().map(Form::of) {
            Some(long) => {
                let target = self.symbolic_operand(instruction, encoding)?;
                self.put_choice(Choice {
                    target,
                    short: Some(Form::of(encoding)),
                    long,
                    detour: None,
                    is_thumb: true,
                })?;
            }
            None => self.put_encoding(instruction, encoding)?,
        }
        Ok(encoding.bits)
    }

    /// Only a branch has room for its own condition. Anything else gets it from an `it` before it.
    fn thumb_mode(&mut self, instruction: &Instruction) -> Result<Mode> {
        let condition = instruction.condition.unwrap_or(Condition::Al);
        let is_any = |mnemonics: &[arm::Mnemonic]| mnemonics.iter().any(|&mnemonic| instruction.is(mnemonic));
        let is_last = self.risc.arm.block.after(0).condition().is_none();
        match self.risc.arm.block.condition() {
            Some(_) if is_any(&[Cbz, Cbnz]) || arm::TABLE.name(instruction.mnemonic).starts_with("it") => {
                bail!("the instruction is not allowed in an IT block")
            }
            Some(_) if !is_last && is_any(&[B, Bl, Bx, Blx, Tbb, Tbh]) => {
                bail!("a branch must be last in its IT block")
            }
            Some(wanted) if wanted == condition => Ok(Mode::ThumbInBlock),
            Some(wanted) => bail!("the IT block needs the condition `{}'", wanted.name()),
            None if condition == Condition::Al || instruction.is(B) => Ok(Mode::Thumb),
            None if self.options.risc.adds_it_blocks => {
                self.encode_arm(&Instruction::new(It, condition))?;
                Ok(Mode::ThumbInBlock)
            }
            None => bail!("a conditional Thumb instruction must be in an IT block"),
        }
    }

    /// What GNU as makes of the instructions that are not quite as the table has them.
    fn adapt(&mut self, instruction: &Instruction) -> Result<Option<Instruction>> {
        let operands = instruction.operands();
        let renamed = |mnemonic: arm::Mnemonic, mut other: Instruction| {
            other.mnemonic = mnemonic.into();
            other
        };
        Ok(match *operands {
            [register, Operand { kind: Kind::Equals, .. }, value] => {
                let wide = if self.risc.set == InstructionSet::Thumb { instruction.wide() } else { *instruction };
                let direct = renamed(Mov, wide.replacing((register, value)));
                let mode = if self.risc.set == InstructionSet::Thumb { Mode::ThumbInBlock } else { Mode::Arm };
                let is_direct = instruction.is(Ldr) && value.symbol.is_none() && register.register() != arm::PC;
                if is_direct && arm::encode(&direct, mode).is_some() {
                    Some(direct)
                } else {
                    self.through_pool(Family::Arm, instruction)?
                }
            }
            [register @ Operand { kind: Kind::D | Kind::Q, .. }, value @ Operand { kind: Kind::Immediate, .. }] => {
                let halving =
                    [(VmovI32, 16, VmovI16), (VmovI16, 8, VmovI8)].into_iter().find(|row| instruction.is(row.0));
                let halves = |bits: u32| [value.number, value.number >> bits].map(|half| half & ((1 << bits) - 1));
                match halving.map(|(_, bits, smaller)| (halves(bits), smaller)) {
                    Some(([low, high], smaller)) if low == high && low != 0 => {
                        let halved = renamed(smaller, instruction.replacing((register, low)));
                        self.adapt(&halved)?.or(Some(halved))
                    }
                    _ => None,
                }
            }
            _ => with_second_of_pair(instruction),
        })
    }
}

fn starts_block(encoding: Encoding) -> bool {
    Block::default().after(encoding.bits).condition().is_some()
}

/// `ldrd r0, [r2]` is `ldrd r0, r1, [r2]`.
fn with_second_of_pair(instruction: &Instruction) -> Option<Instruction> {
    let pairs = [(Ldrd, 1), (Strd, 1), (Ldrexd, 1), (Strexd, 2)];
    let (_, position) = pairs.into_iter().find(|&(mnemonic, _)| instruction.is(mnemonic))?;
    let (before @ [.., first], after @ [next, ..]) = instruction.operands().split_at_checked(position)? else {
        return None;
    };
    let is_short = next.kind != Kind::R && instruction.operands().len() < isa::risc::MOST_OPERANDS;
    is_short.then(|| instruction.replacing((before, Operand::new(Kind::R, first.number + 1), after)))
}
