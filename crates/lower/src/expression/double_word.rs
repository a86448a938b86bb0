//! Integers of two words: `__int128` on a 64-bit target, and `long long` on a 32-bit one.

use super::integer::{machine_condition, machine_operator};
use crate::body::Body;
use crate::operand::{Integer, Operand};
use ir::{Binary, Condition, Value};
use syntax::tree::{BinaryOperator, Comparison};

/// The letters by which libgcc's function names tell an integer's size.
pub fn integer_mode(size: u8) -> &'static str {
    match size {
        ..=4 => "si",
        8 => "di",
        _ => "ti",
    }
}

fn halves(operand: Operand) -> (Value, Value) {
    let Operand::Pair(low, high) = operand else { unreachable!("both operands have the same type") };
    (low, high)
}

impl Body<'_> {
    pub(super) fn double_word_binary(
        &mut self,
        operator: BinaryOperator,
        left: Operand,
        right: Operand,
        integer: Integer,
    ) -> Operand {
        let machine = machine_operator(operator, integer.signed);
        if machine.is_shift() {
            return self.double_word_shift(machine, halves(left), right.low());
        } else if machine.is_division() {
            let (sign, what) =
                (if integer.signed { "" } else { "u" }, if operator == BinaryOperator::Divide { "div" } else { "mod" });
            let (name, shape) = (format!("__{sign}{what}{}3", integer_mode(integer.size)), integer.shape());
            return self.compute_with(&name, &[(left, shape), (right, shape)], shape);
        }
        let ((left_low, left_high), (right_low, right_high)) = (halves(left), halves(right));
        let low = self.builder.binary(machine, left_low, right_low);
        if machine == Binary::Multiply {
            let carried = self.builder.binary(Binary::UnsignedMultiplyHigh, left_low, right_low);
            let crossed = [(left_low, right_high), (left_high, right_low)]
                .map(|(one, other)| self.builder.binary(machine, one, other));
            return Operand::Pair(
                low,
                crossed.into_iter().fold(carried, |sum, term| self.builder.binary(Binary::Add, sum, term)),
            );
        }
        let high = self.builder.binary(machine, left_high, right_high);
        let carry = match machine {
            Binary::Add => self.builder.compare(Condition::Below, low, left_low),
            Binary::Subtract => self.builder.compare(Condition::Below, left_low, right_low),
            _ => return Operand::Pair(low, high),
        };
        let carry = self.builder.resize(carry, self.word, false);
        Operand::Pair(low, self.builder.binary(machine, high, carry))
    }

    /// Bits leave one word, the source, and enter the other. A count of a word or more moves the
    /// source into the other's place.
    fn double_word_shift(&mut self, operator: Binary, (low, high): (Value, Value), count: Value) -> Operand {
        let is_left = operator == Binary::ShiftLeft;
        let (source, other) = if is_left { (low, high) } else { (high, low) };
        let (forward, backward) = if is_left {
            (operator, Binary::UnsignedShiftRight)
        } else {
            (Binary::UnsignedShiftRight, Binary::ShiftLeft)
        };
        let (bits, known) = (i64::from(self.word.bits()), self.builder.function.constant(count));
        let within = match known {
            Some(count) => self.builder.constant(ir::Type::I32, count & (bits - 1)),
            None => self.builder.binary_with(Binary::And, count, bits - 1),
        };
        // Two steps, so that a count of zero does not become a shift by the whole width.
        let (stepped, rest) =
            (self.builder.binary_with(backward, source, 1), self.builder.binary_with(Binary::Xor, within, bits - 1));
        let (crossing, staying) =
            (self.builder.binary(backward, stepped, rest), self.builder.binary(forward, other, within));
        let near = (self.builder.binary(operator, source, within), self.builder.binary(Binary::Or, staying, crossing));
        let vacated = if operator == Binary::SignedShiftRight { self.sign_mask(source) } else { self.word_constant(0) };
        let (source, other) = match known {
            Some(count) if count & bits == 0 => near,
            Some(_) => (vacated, near.0),
            None => {
                let is_far = self.builder.binary_with(Binary::And, count, bits);
                (self.builder.select(is_far, vacated, near.0), self.builder.select(is_far, near.0, near.1))
            }
        };
        if is_left { Operand::Pair(source, other) } else { Operand::Pair(other, source) }
    }

    /// The high words decide, unless they are equal.
    pub(super) fn double_word_compare(
        &mut self,
        comparison: Comparison,
        left: Operand,
        right: Operand,
        signed: bool,
    ) -> Value {
        let ((left_low, left_high), (right_low, right_high)) = (halves(left), halves(right));
        let by_low = self.builder.compare(machine_condition(comparison, false), left_low, right_low);
        let by_high = self.builder.compare(machine_condition(comparison, signed), left_high, right_high);
        let is_tied = self.builder.compare(Condition::Equal, left_high, right_high);
        self.builder.select(is_tied, by_low, by_high)
    }
}
