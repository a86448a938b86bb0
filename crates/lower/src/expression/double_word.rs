//! Integers of two words: `__int128` on a 64-bit target, and `long long` on a 32-bit one.

use super::integer::{machine_condition, machine_operator};
use crate::body::Body;
use crate::operand::{Integer, Operand};
use ir::{Access, Binary, Condition, Op, Type, Value};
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
            return self.double_word_divide(operator, left, right, integer);
        }
        let ((left_low, left_high), (right_low, right_high)) = (halves(left), halves(right));
        let low = self.builder.binary(machine, left_low, right_low);
        if machine == Binary::Multiply {
            return Operand::Pair(low, self.high_product(halves(left), halves(right)));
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

    fn high_product(&mut self, left: (Value, Value), right: (Value, Value)) -> Value {
        if self.is_sign_extended(left) && self.is_sign_extended(right) {
            return self.builder.binary(Binary::SignedMultiplyHigh, left.0, right.0);
        }
        let mut sum = self.builder.binary(Binary::UnsignedMultiplyHigh, left.0, right.0);
        for (low, high) in [(left.0, right.1), (right.0, left.1)] {
            if self.builder.function.constant(high) != Some(0) {
                let crossed = self.builder.binary(Binary::Multiply, low, high);
                sum = self.builder.binary(Binary::Add, sum, crossed);
            }
        }
        sum
    }

    fn is_sign_extended(&self, (low, high): (Value, Value)) -> bool {
        let function = &self.builder.function;
        match function.op(high) {
            Op::Binary { operator: Binary::SignedShiftRight, left, right, .. } => {
                left == low && function.constant(right) == Some(i64::from(self.word.bits()) - 1)
            }
            Op::Constant(high) => function.constant(low).is_some_and(|low| low >> 63 == high),
            _ => false,
        }
    }

    /// The bits of a pair, if both halves are constant.
    fn pair_constant(&self, (low, high): (Value, Value)) -> Option<u128> {
        let [low, high] =
            [low, high].map(|half| Some(u128::from(self.word.unsigned(self.builder.function.constant(half)?))));
        Some(high? << self.word.bits() | low?)
    }

    fn double_word_divide(
        &mut self,
        operator: BinaryOperator,
        left: Operand,
        right: Operand,
        integer: Integer,
    ) -> Operand {
        let (is_quotient, top) = (operator == BinaryOperator::Divide, 8 * u32::from(integer.size) - 1);
        let power = self.pair_constant(halves(right)).filter(|divisor| divisor.is_power_of_two()).map(u128::ilog2);
        if let Some(power) = power.filter(|&power| power < top) {
            return self.divide_by_power(left, power, Integer::of(integer.size, integer.signed), is_quotient);
        }
        let (sign, what) = (if integer.signed { "" } else { "u" }, if is_quotient { "div" } else { "mod" });
        let (name, shape) = (format!("__{sign}{what}{}3", integer_mode(integer.size)), integer.shape());
        self.compute_with(&name, &[(left, shape), (right, shape)], shape)
    }

    /// A shift rounds down and C rounds toward zero, so a negative dividend is raised first.
    fn divide_by_power(&mut self, dividend: Operand, power: u32, integer: Integer, is_quotient: bool) -> Operand {
        use BinaryOperator::{Add, And, Subtract};
        let mask = self.integer_constant(integer.size, (1 << power) - 1);
        let bias = integer.signed.then(|| {
            let sign = self.sign_mask(halves(dividend).1);
            self.wrapping(And, Operand::Pair(sign, sign), mask, integer)
        });
        let raised = bias.map_or(dividend, |bias| self.wrapping(Add, dividend, bias, integer));
        if is_quotient {
            return self.shift_by(raised, -(power as i32), integer);
        }
        let remainder = self.wrapping(And, raised, mask, integer);
        bias.map_or(remainder, |bias| self.wrapping(Subtract, remainder, bias, integer))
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
            Some(count) => self.builder.constant(Type::I32, count & (bits - 1)),
            None => self.builder.binary_with(Binary::And, count, bits - 1),
        };
        let crossing = match known.map(|count| count & (bits - 1)) {
            Some(0) => self.word_constant(0),
            Some(count) => self.builder.binary_with(backward, source, bits - count),
            None => {
                // Two steps, so that a count of zero does not become a shift by the whole width.
                let (stepped, rest) = (
                    self.builder.binary_with(backward, source, 1),
                    self.builder.binary_with(Binary::Xor, within, bits - 1),
                );
                self.builder.binary(backward, stepped, rest)
            }
        };
        let staying = self.builder.binary(forward, other, within);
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

    /// Every ordering is put as "less", the form that code generators know.
    pub(super) fn double_word_compare(
        &mut self,
        comparison: Comparison,
        left: Operand,
        right: Operand,
        signed: bool,
    ) -> Value {
        let (first, second) = match comparison {
            Comparison::Equal | Comparison::NotEqual => {
                let (low, high) =
                    halves(self.double_word_binary(BinaryOperator::Xor, left, right, self.word_integer()));
                let differences = self.either(low, high);
                return self.builder.compare_with(machine_condition(comparison, false), differences, 0);
            }
            Comparison::Less | Comparison::GreaterOrEqual => (halves(left), halves(right)),
            Comparison::Greater | Comparison::LessOrEqual => (halves(right), halves(left)),
        };
        let is_less = self.is_pair_less(first, second, signed);
        let is_strict = matches!(comparison, Comparison::Less | Comparison::Greater);
        if is_strict { is_less } else { self.builder.compare_with(Condition::Equal, is_less, 0) }
    }

    /// The high words decide, unless they are equal.
    fn is_pair_less(&mut self, first: (Value, Value), second: (Value, Value), signed: bool) -> Value {
        let by_high = self.builder.compare(machine_condition(Comparison::Less, signed), first.1, second.1);
        if self.builder.function.constant(second.0) == Some(0) {
            return by_high;
        }
        let by_low = self.builder.compare(Condition::Below, first.0, second.0);
        let is_tied = self.builder.compare(Condition::Equal, first.1, second.1);
        self.builder.select(is_tied, by_low, by_high)
    }

    /// An operand as one value. With words of 32 bits, an `f64` carries the bits of a pair.
    pub fn carried(&mut self, operand: Operand) -> Value {
        let Operand::Pair(low, high) = operand else { return operand.scalar() };
        if let Some(bits) = self.pair_constant((low, high)) {
            return self.builder.constant(Type::F64, bits as i64);
        }
        let address = self.scratch(8, 8).address;
        [(0, low), (4, high)]
            .into_iter()
            .for_each(|(offset, half)| self.builder.store(address, offset, half, Access::ANY));
        self.builder.load(Type::F64, address, 0, Access::ANY)
    }

    /// The pair of words that an `f64` is made of.
    pub fn uncarried(&mut self, bits: Value) -> Operand {
        let address = self.scratch(8, 8).address;
        self.builder.store(address, 0, bits, Access::ANY);
        let [low, high] = [0, 4].map(|offset| self.builder.load(Type::I32, address, offset, Access::ANY));
        Operand::Pair(low, high)
    }
}
