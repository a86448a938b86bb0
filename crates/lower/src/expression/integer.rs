//! Integer arithmetic, at any width.

use crate::body::Body;
use crate::operand::{Integer, Operand};
use ir::{Binary, Condition, Op, Type, Unary, Value};
use syntax::tree::{BinaryOperator, Comparison, UnaryOperator};

pub(super) fn machine_operator(operator: BinaryOperator, signed: bool) -> Binary {
    let by_sign = |if_signed, if_unsigned| if signed { if_signed } else { if_unsigned };
    match operator {
        BinaryOperator::Add => Binary::Add,
        BinaryOperator::Subtract => Binary::Subtract,
        BinaryOperator::Multiply => Binary::Multiply,
        BinaryOperator::Divide => by_sign(Binary::SignedDivide, Binary::UnsignedDivide),
        BinaryOperator::Remainder => by_sign(Binary::SignedRemainder, Binary::UnsignedRemainder),
        BinaryOperator::And => Binary::And,
        BinaryOperator::Or => Binary::Or,
        BinaryOperator::Xor => Binary::Xor,
        BinaryOperator::ShiftLeft => Binary::ShiftLeft,
        BinaryOperator::ShiftRight => by_sign(Binary::SignedShiftRight, Binary::UnsignedShiftRight),
    }
}

pub(super) fn machine_condition(comparison: Comparison, signed: bool) -> Condition {
    let by_sign = |if_signed, if_unsigned| if signed { if_signed } else { if_unsigned };
    match comparison {
        Comparison::Equal => Condition::Equal,
        Comparison::NotEqual => Condition::NotEqual,
        Comparison::Less => by_sign(Condition::Less, Condition::Below),
        Comparison::LessOrEqual => by_sign(Condition::LessOrEqual, Condition::BelowOrEqual),
        Comparison::Greater => by_sign(Condition::Greater, Condition::Above),
        Comparison::GreaterOrEqual => by_sign(Condition::GreaterOrEqual, Condition::AboveOrEqual),
    }
}

impl Body<'_> {
    pub fn integer_unary(&mut self, operator: UnaryOperator, operand: Operand, integer: Integer) -> Operand {
        let result = match (operator, operand) {
            (UnaryOperator::Negate, Operand::Scalar(value)) => {
                self.builder.unary(Unary::Negate, self.builder.ty(value), value).into()
            }
            (_, Operand::Scalar(value)) => self.builder.unary(Unary::Not, self.builder.ty(value), value).into(),
            (UnaryOperator::Complement, Operand::Pair(low, high)) => {
                let [low, high] = [low, high].map(|half| self.builder.unary(Unary::Not, self.word, half));
                Operand::Pair(low, high)
            }
            _ => {
                let zero = self.integer_constant(integer.size, 0);
                self.double_word_binary(BinaryOperator::Subtract, zero, operand, integer)
            }
        };
        self.narrow(result, integer)
    }

    #[inline]
    pub fn integer_binary(
        &mut self,
        operator: BinaryOperator,
        left: Operand,
        right: Operand,
        integer: Integer,
        no_overflow: bool,
    ) -> Operand {
        let Operand::Scalar(left) = left else {
            let result = self.double_word_binary(operator, left, right, integer);
            return self.narrow(result, integer);
        };
        let (operator, right, ty) = (machine_operator(operator, integer.signed), right.low(), self.builder.ty(left));
        let result = if operator.is_division() {
            self.divide(operator, left, right, integer.signed)
        } else {
            let no_overflow = no_overflow && operator <= Binary::Multiply && ty >= Type::I32;
            self.builder.push(ty, Op::Binary { operator, left, right, no_overflow })
        };
        self.narrow(result.into(), integer)
    }

    pub fn wrapping(&mut self, operator: BinaryOperator, left: Operand, right: Operand, integer: Integer) -> Operand {
        self.integer_binary(operator, left, right, integer, false)
    }

    fn divide(&mut self, operator: Binary, left: Value, right: Value, signed: bool) -> Value {
        let ty = self.builder.ty(left);
        let [left, right] = [left, right].map(|value| self.builder.resize(value, ty.max(Type::I32), signed));
        let result = match (operator, self.builder.function.constant(right)) {
            (Binary::UnsignedDivide, Some(divisor @ 1..)) if divisor.count_ones() == 1 => {
                self.builder.binary_with(Binary::UnsignedShiftRight, left, divisor.ilog2().into())
            }
            (Binary::UnsignedRemainder, Some(divisor @ 1..)) if divisor.count_ones() == 1 => {
                self.builder.binary_with(Binary::And, left, divisor - 1)
            }
            // The most negative number over -1 would trap, where gcc's code does not.
            (Binary::SignedDivide, Some(-1)) => self.builder.unary(Unary::Negate, self.builder.ty(left), left),
            (Binary::SignedRemainder, Some(-1)) => self.builder.constant(ty, 0),
            _ => self.builder.binary(operator, left, right),
        };
        self.builder.resize(result, ty, signed)
    }

    /// Keeps the low `integer.bits`, and extends them to the whole size.
    #[inline]
    pub fn narrow(&mut self, operand: Operand, integer: Integer) -> Operand {
        let spare = 8 * i32::from(integer.size) - i32::from(integer.bits);
        if spare == 0 { operand } else { self.clear_spare_bits(operand, integer, spare) }
    }

    fn clear_spare_bits(&mut self, operand: Operand, integer: Integer, spare: i32) -> Operand {
        let whole = Integer::of(integer.size, integer.signed);
        if integer.signed {
            let raised = self.shift_by(operand, spare, whole);
            return self.shift_by(raised, -spare, whole);
        }
        let mask = self.integer_constant(integer.size, (u128::MAX >> (128 - integer.bits)) as i128);
        self.wrapping(BinaryOperator::And, operand, mask, whole)
    }

    /// Truncates or extends to `size` bytes.
    #[inline]
    pub fn resize_integer(&mut self, operand: Operand, signed: bool, size: u8) -> Operand {
        match operand {
            _ if !self.is_double_word(size) => {
                self.builder.resize(operand.low(), Type::integer(size.into()), signed).into()
            }
            Operand::Scalar(value) => {
                let low = self.builder.resize(value, self.word, signed);
                Operand::Pair(low, if signed { self.sign_mask(low) } else { self.word_constant(0) })
            }
            _ => operand,
        }
    }

    /// All ones if `value` is negative, and otherwise zero.
    pub fn sign_mask(&mut self, value: Value) -> Value {
        self.builder.binary_with(Binary::SignedShiftRight, value, i64::from(self.builder.ty(value).bits()) - 1)
    }

    #[inline]
    pub fn integer_compare(&mut self, comparison: Comparison, left: Operand, right: Operand, signed: bool) -> Value {
        match (left, right) {
            (Operand::Scalar(left), Operand::Scalar(right)) => {
                self.builder.compare(machine_condition(comparison, signed), left, right)
            }
            _ => self.double_word_compare(comparison, left, right, signed),
        }
    }
}
