//! The last operand of most instructions: a number, or a register that may be shifted on the way.

use super::read;
use crate::arm::{Arm, is_thumb};
use crate::load_store::arm_family::Modified;
use crate::load_store::operation::{Address, Mode, Operand};
use crate::select::Selector;
use ir::{Type, Value};
use isa::risc::Word;

pub type Last = [Operand; 3];

pub fn alone(operand: Operand) -> Last {
    [operand, Operand::None, Operand::None]
}

/// As the assembler wants a pattern of bits.
pub fn bits(number: i64) -> Operand {
    Operand::Number((number as u32).into())
}

impl Selector<'_, Arm> {
    pub(super) fn shifted_register(&mut self, value: Value) -> Last {
        match self.shifted(value) {
            Some(Modified { source, word, amount }) => {
                [read(self.register(source)), Operand::Word(word), Operand::Number(amount)]
            }
            None => alone(read(self.register(value))),
        }
    }

    /// The value, if it is a number that an instruction can hold.
    pub(super) fn encodable(&self, value: Value) -> Option<i64> {
        self.integer(value).filter(|&number| crate::arm::is_encodable(self.function, number))
    }

    pub(super) fn last_operand(&mut self, value: Value) -> Last {
        self.encodable(value).map_or_else(|| self.shifted_register(value), |number| alone(bits(number)))
    }

    /// Whether two operands that can be exchanged should be, so that the last does some work.
    pub(super) fn are_better_swapped(&self, left: Value, right: Value) -> bool {
        let rank = |value| if self.integer(value).is_some() { 2 } else { u8::from(self.shifted(value).is_some()) };
        rank(left) > rank(right)
    }

    pub(super) fn indexed(&mut self, left: Value, right: Value, ty: Type) -> Option<Address> {
        let most = match ty {
            _ if !ty.is_integer() || self.integer(right).is_some() => return None,
            _ if is_thumb(self.function) => 3,
            Type::I32 => 31,
            _ => 0,
        };
        let scaled = |value| self.shifted(value).filter(|shift| shift.word == Word::Lsl && shift.amount <= most);
        let (base, index) =
            if scaled(left).is_some() && scaled(right).is_none() { (right, left) } else { (left, right) };
        let (index, shift) = scaled(index).map_or((index, 0), |shift| (shift.source, shift.amount));
        let (base, index) = (self.register(base), self.register(index));
        Some(Address { index, mode: Mode::Indexed(Type::I32, Word::Lsl, shift as u8), ..Address::based(base, 0) })
    }
}
