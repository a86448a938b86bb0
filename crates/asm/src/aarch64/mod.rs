//! AArch64: instructions into the object, and the psABI's relocations.

mod relocation;
pub mod syntax;

use crate::machine::{Comments, Machine, Unwinding};
use crate::object::ObjectWriter;
use crate::stream::Frame;
use base::Result;
use isa::aarch64::{self, Mnemonic};
use isa::risc::{Family, Instruction, Word};
use isa::{Modifier, Value};
use object::elf;

pub static MACHINE: Machine = Machine {
    elf: elf::EM_AARCH64,
    family: Some(Family::Aarch64),
    word_size: 8,
    has_addends: true,
    comments: Comments::Slashes,
    relocation: relocation::choose,
    constant_part: relocation::constant_part,
    unwinding: Unwinding {
        code_alignment: 4,
        data_alignment: -8,
        return_address: 30,
        initial: &[Frame::DefineCfa { register: 31, offset: 0 }],
    },
};

/// The lowest of the sixteen bits that a modifier picks for `movz` or `movk`.
pub fn group(modifier: Modifier) -> Option<u8> {
    use Modifier::*;
    match modifier {
        Group0 | Group0Unchecked | TpOffGroup0Unchecked => Some(0),
        Group1 | Group1Unchecked | TpOffGroup1 | TpOffGroup1Unchecked => Some(16),
        Group2 | Group2Unchecked | TpOffGroup2 => Some(32),
        Group3 => Some(48),
        _ => Option::None,
    }
}

impl ObjectWriter {
    #[inline]
    pub(crate) fn encode_aarch64(&mut self, instruction: &Instruction) -> Result<()> {
        if matches!(instruction.operands(), [_, last] | [_, _, last] if last.modifier != Modifier::None) {
            let shifted = self.with_implied_shift(instruction)?;
            return self.encode_as_written(&shifted);
        }
        self.encode_as_written(instruction)
    }

    fn encode_as_written(&mut self, instruction: &Instruction) -> Result<()> {
        match aarch64::encode(instruction) {
            Some(encoding) => self.put_encoding(instruction, encoding),
            None => match self.through_pool(Family::Aarch64, instruction)? {
                Some(load) => self.encode_as_written(&load),
                None => Err(crate::risc::mismatch(Family::Aarch64, instruction)),
            },
        }
    }

    /// A modifier that picks some upper bits needs no `lsl` after it.
    fn with_implied_shift(&self, instruction: &Instruction) -> Result<Instruction> {
        let (last, others) = instruction.operands().split_last().expect("an operand has the modifier");
        let Some(shift) = group(last.modifier) else {
            let is_high = matches!(last.modifier, Modifier::TpOffHigh | Modifier::DtpOffHigh);
            return Ok(instruction.with(is_high.then_some((Word::Lsl, 12))));
        };
        let value = match last.symbol {
            Some(_) => last.value(),
            None => Value::number(self.machine.apply_modifier(last.modifier, last.number)?),
        };
        let mut shifted = instruction.replacing((others, value, Word::Lsl, i64::from(shift)));
        if shifted.is(Mnemonic::Mov) {
            shifted.mnemonic = Mnemonic::Movz.into();
        }
        Ok(shifted)
    }
}
