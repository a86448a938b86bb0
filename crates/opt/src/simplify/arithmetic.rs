//! Rules for sums, differences and products. Constants go to the right and to the outside, where they
//! can meet one another or become part of an address.

use super::Simplifier;
use crate::fold;
use ir::Binary::{self, *};
use ir::{Op, Unary, Value};

impl Simplifier<'_> {
    pub(super) fn rewrite_binary(
        &mut self,
        operator: Binary,
        left: Value,
        right: Value,
        no_overflow: bool,
    ) -> Option<Value> {
        if operator.is_commutative() && self.are_out_of_order(left, right) {
            return Some(self.make(self.ty(left), Op::Binary { operator, left: right, right: left, no_overflow }));
        }
        match operator {
            Add => match self.number(right) {
                Some(number) => self.add_constant(left, number, no_overflow),
                None => self.add(left, right).or_else(|| self.add(right, left)),
            },
            Subtract => self.subtract(left, right, no_overflow),
            Multiply => self.multiply(left, self.number(right)?, no_overflow),
            And | Or | Xor => self.rewrite_bitwise(operator, left, right),
            FloatAdd | FloatSubtract | FloatMultiply | FloatDivide => self.rewrite_float(operator, left, right),
            _ if operator.is_shift() => self.rewrite_shift(operator, left, right),
            _ if operator.is_division() => self.rewrite_division(operator, left, right),
            _ => (self.number(right) == Some(0)).then_some(right),
        }
    }

    /// Operands that can be exchanged are kept in one order, so that equal computations look equal.
    pub(super) fn are_out_of_order(&self, left: Value, right: Value) -> bool {
        (self.number(left).is_some(), left) > (self.number(right).is_some(), right)
    }

    fn promised_sum(&mut self, left: Value, number: i64, no_overflow: bool) -> Value {
        let (ty, right) = (self.ty(left), self.constant(self.ty(left), number));
        self.make(ty, Op::Binary { operator: Add, left, right, no_overflow })
    }

    fn add_constant(&mut self, left: Value, number: i64, no_overflow: bool) -> Option<Value> {
        let ty = self.ty(left);
        Some(match self.op(left) {
            _ if number == 0 => left,
            _ if let Some((inner, other)) = self.with_constant(left, Add) => {
                let is_exact = number.checked_add(other).is_some_and(|total| total == ty.wrap(total));
                self.promised_sum(
                    inner,
                    number.wrapping_add(other),
                    no_overflow && self.cannot_overflow(left) && is_exact,
                )
            }
            Op::Binary { operator: Subtract, left: minuend, right, .. } if self.has_one_use(left) => {
                let total = self.constant(ty, self.number(minuend)?.wrapping_add(number));
                self.binary(Subtract, total, right)
            }
            Op::Unary(Unary::Not, operand) if number == 1 => self.unary(Unary::Negate, ty, operand),
            _ => return None,
        })
    }

    /// The rules for `one + other` that look inside `one`.
    fn add(&mut self, one: Value, other: Value) -> Option<Value> {
        if let Some((minuend, _)) = self.operands(one, Subtract).filter(|&(_, taken)| taken == other) {
            return Some(minuend);
        } else if self.op(one) == Op::Unary(Unary::Negate, other) {
            return Some(self.constant(self.ty(one), 0));
        } else if let Some(rotated) = self.rotation(one, other) {
            return Some(rotated);
        }
        let is_address = self.ty(one) == self.module.options.word;
        let (inner, number) = self
            .with_constant(one, Add)
            .filter(|&(inner, _)| is_address && (self.has_one_use(one) || self.op(inner).is_fixed()))?;
        let sum = self.binary(Add, inner, other);
        Some(self.binary_with(Add, sum, number))
    }

    fn subtract(&mut self, left: Value, right: Value, no_overflow: bool) -> Option<Value> {
        let ty = self.ty(left);
        let without_shared = |(first, second)| self.beside(right, Add, first).map(|other| (second, other));
        Some(
            match self
                .operands(left, Add)
                .and_then(|(first, second)| without_shared((first, second)).or(without_shared((second, first))))
            {
                _ if left == right => self.constant(ty, 0),
                _ if let Some(number) = self.number(right) => self.promised_sum(
                    left,
                    number.wrapping_neg(),
                    no_overflow && ty.wrap(number.wrapping_neg()) != number,
                ),
                _ if self.number(left) == Some(0) => self.unary(Unary::Negate, ty, right),
                _ if let Some(kept) = self.beside(left, Add, right) => kept,
                _ if let Some(extra) = self.beside(right, Add, left) => self.unary(Unary::Negate, ty, extra),
                Some((one, other)) => self.binary(Subtract, one, other),
                None => self.operands(right, Subtract).filter(|&(minuend, _)| minuend == left)?.1,
            },
        )
    }

    fn multiply(&mut self, left: Value, number: i64, no_overflow: bool) -> Option<Value> {
        let ty = self.ty(left);
        Some(match number {
            0 => self.constant(ty, 0),
            1 => left,
            -1 => self.unary(Unary::Negate, ty, left),
            _ if let Some((inner, other)) = self.with_constant(left, Multiply) => {
                self.binary_with(Multiply, inner, number.wrapping_mul(other))
            }
            _ if ty.unsigned(number).is_power_of_two() => {
                let right = self.constant(ir::Type::I32, number.trailing_zeros().into());
                self.make(ty, Op::Binary { operator: ShiftLeft, left, right, no_overflow: no_overflow && number > 0 })
            }
            _ => {
                let (inner, added) = self.with_constant(left, Add).filter(|_| ty == self.module.options.word)?;
                let product = self.binary_with(Multiply, inner, number);
                self.binary_with(Add, product, added.wrapping_mul(number))
            }
        })
    }

    /// Only what gives the same bits for every input, signalling NaNs aside.
    fn rewrite_float(&mut self, operator: Binary, left: Value, right: Value) -> Option<Value> {
        let ty = self.ty(left);
        let number = fold::float(ty, self.number(right)?).filter(|_| !self.function.traits.has_strict_floats)?;
        let is_power_of_two = number.is_normal() && number.to_bits() << 12 == 0;
        Some(match operator {
            FloatMultiply | FloatDivide if number == 1.0 => left,
            FloatMultiply if number == 2.0 => self.binary(FloatAdd, left, left),
            FloatAdd | FloatSubtract if number == 0.0 && number.is_sign_negative() == (operator == FloatAdd) => left,
            FloatDivide if is_power_of_two => {
                self.binary_with(FloatMultiply, left, fold::float_bits(ty, 1.0 / number)?)
            }
            _ => return None,
        })
    }
}
