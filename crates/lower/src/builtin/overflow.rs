//! `__builtin_add_overflow` and its kin: whether an exact result fits where it is stored.

use crate::body::Body;
use crate::expression::Typed;
use crate::lvalue::Lvalue;
use crate::operand::{Integer, Operand};
use ir::{Binary, Condition, Type, Value};
use syntax::tree::BinaryOperator::{self, Add, Divide, Multiply, Or, Subtract};
use syntax::tree::{Comparison, UnaryOperator};

/// An exact result: `low`, plus `high` times two to the power of its width.
struct Exact {
    low: Operand,
    high: Value,
}

impl Body<'_> {
    pub(super) fn overflow_builtin(
        &mut self,
        operator: BinaryOperator,
        left: Typed,
        right: Typed,
        (address, pointer): Typed,
    ) -> Value {
        let ty = self.pointee_type(pointer);
        let (target, operands) = (self.integer(ty), [left, right].map(|(operand, ty)| (operand, self.integer(ty))));
        let is_native = (4..=self.word.size() as u8).contains(&target.size) && target.bits == 8 * target.size;
        let (result, overflowed) =
            if is_native && operands.iter().all(|&(operand, integer)| self.always_fits(operand, integer, target)) {
                let [left, right] = operands
                    .map(|(operand, integer)| self.resize_integer(operand, integer.signed, target.size).scalar());
                self.overflow_in_one_type(operator, left, right, target)
            } else {
                self.overflow_in_general(operator, operands, target)
            };
        self.store(Lvalue::untyped(address.scalar()), ty, result);
        overflowed
    }

    fn always_fits(&self, operand: Operand, source: Integer, target: Integer) -> bool {
        let constant = if let Operand::Scalar(value) = operand { self.builder.function.constant(value) } else { None };
        match constant {
            Some(0..0x8000_0000) => true,
            _ if source.signed == target.signed => source.bits <= target.bits,
            _ => target.signed && source.bits < target.bits,
        }
    }

    fn overflow_in_one_type(
        &mut self,
        operator: BinaryOperator,
        left: Value,
        right: Value,
        integer: Integer,
    ) -> (Operand, Value) {
        let result = self.wrapping(operator, left.into(), right.into(), integer).scalar();
        let overflowed = match (operator, integer.signed) {
            (Add, false) => self.builder.compare(Condition::Below, result, left),
            (Subtract, false) => self.builder.compare(Condition::Below, left, right),
            (Multiply, false) => {
                let high = self.builder.binary(Binary::UnsignedMultiplyHigh, left, right);
                self.builder.compare_with(Condition::NotEqual, high, 0)
            }
            (Multiply, true) => {
                let (high, sign) =
                    (self.builder.binary(Binary::SignedMultiplyHigh, left, right), self.sign_mask(result));
                self.builder.compare(Condition::NotEqual, high, sign)
            }
            _ => {
                // A sum overflows when its sign differs from both addends'. In a difference, `left` is the sum.
                let (sum, other) = if operator == Add { (result, left) } else { (left, result) };
                let [first, second] = [other, right].map(|addend| self.builder.binary(Binary::Xor, sum, addend));
                let from_both = self.both(first, second);
                self.is_negative(from_both.into())
            }
        };
        (result.into(), overflowed)
    }

    fn overflow_in_general(
        &mut self,
        operator: BinaryOperator,
        operands: [(Operand, Integer); 2],
        target: Integer,
    ) -> (Operand, Value) {
        let work =
            Integer::of(operands.iter().map(|(_, integer)| integer.size).fold(target.size.max(4), u8::max), false);
        let [left, right] = operands.map(|(operand, integer)| {
            let low = self.resize_integer(operand, integer.signed, work.size);
            Exact { low, high: self.extension(low, integer.signed) }
        });
        let exact = if operator == Multiply {
            self.exact_product(left, right, work)
        } else {
            self.exact_sum(operator, left, right, work)
        };
        let cut = self.resize_integer(exact.low, false, target.size);
        let result = self.narrow(cut, target);
        let restored = self.resize_integer(result, target.signed, work.size);
        let (low_differs, high) = (
            self.integer_compare(Comparison::NotEqual, restored, exact.low, false),
            self.extension(restored, target.signed),
        );
        let high_differs = self.builder.compare(Condition::NotEqual, high, exact.high);
        (result, self.either(low_differs, high_differs))
    }

    /// What lies above an integer's bits: -1 if it is negative, and otherwise 0.
    fn extension(&mut self, operand: Operand, signed: bool) -> Value {
        let is_negative = if signed { self.is_negative(operand) } else { self.builder.constant(Type::I32, 0) };
        self.builder.unary(ir::Unary::Negate, Type::I32, is_negative)
    }

    fn exact_sum(&mut self, operator: BinaryOperator, left: Exact, right: Exact, work: Integer) -> Exact {
        let low = self.wrapping(operator, left.low, right.low, work);
        let (smaller, larger) = if operator == Add { (low, left.low) } else { (left.low, right.low) };
        let carry = self.integer_compare(Comparison::Less, smaller, larger, false);
        let high = [right.high, carry]
            .into_iter()
            .fold(left.high, |high, term| self.wrapping(operator, high.into(), term.into(), Integer::INT).scalar());
        Exact { low, high }
    }

    /// `high` is right if the magnitudes' product fits in `work`, and is otherwise just out of range.
    fn exact_product(&mut self, left: Exact, right: Exact, work: Integer) -> Exact {
        let low = self.wrapping(Multiply, left.low, right.low, work);
        let [first, second] = [&left, &right].map(|factor| {
            self.choose(factor.high, |body| body.integer_unary(UnaryOperator::Negate, factor.low, work), |_| factor.low)
        });
        let (magnitude, zero) = (self.wrapping(Multiply, first, second, work), self.integer_constant(work.size, 0));
        let is_first_zero = self.integer_compare(Comparison::Equal, first, zero, false);
        let one_if_zero = self.resize_integer(is_first_zero.into(), false, work.size);
        let divisor = self.wrapping(Or, first, one_if_zero, work);
        let quotient = self.wrapping(Divide, magnitude, divisor, work);
        let is_undone = self.integer_compare(Comparison::Equal, quotient, second, false);
        let (fits, is_nonzero) =
            (self.either(is_first_zero, is_undone), self.integer_compare(Comparison::NotEqual, magnitude, zero, false));
        let (sign, none, out_of_range) = (
            self.builder.binary(Binary::Xor, left.high, right.high),
            self.builder.constant(Type::I32, 0),
            self.builder.constant(Type::I32, 1),
        );
        let high = self.builder.select(is_nonzero, sign, none);
        Exact { low, high: self.builder.select(fits, high, out_of_range) }
    }
}
