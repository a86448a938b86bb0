//! Rules for comparisons and selects. A comparison with a constant is kept strict, with the constant on
//! the right, so that equal tests look equal.

use super::Simplifier;
use super::tested_range;
use ir::Condition::{self, *};
use ir::{Binary, Op, Type, Unary, Value};

impl Simplifier<'_> {
    /// A comparison, or a constant, that holds when `value` is not zero.
    pub(super) fn truth(&mut self, value: Value) -> Value {
        self.compare_with(NotEqual, value, 0)
    }

    pub(super) fn rewrite_compare(&mut self, condition: Condition, left: Value, right: Value) -> Option<Value> {
        if let Some(holds) = self.decide(condition, left, right) {
            return Some(self.constant(Type::I32, holds.into()));
        } else if condition.is_float() {
            return self.as_singles(left, right).map(|[left, right]| self.compare(condition, left, right));
        } else if self.are_out_of_order(left, right) {
            return Some(self.compare(condition.swapped(), right, left));
        } else if let Some(number) = self.number(right) {
            return self.compare_to_constant(condition, left, number);
        }
        let is_exact = |sum| {
            matches!(condition, Equal | NotEqual)
                || (Less..=LessOrEqual).contains(&condition) && self.cannot_overflow(sum)
        };
        match (self.op(left), self.op(right)) {
            _ if let Some((_, added)) =
                self.with_constant(right, Binary::Add).filter(|&(inner, _)| inner == left && is_exact(right)) =>
            {
                Some(self.constant(Type::I32, crate::fold::compare(condition, self.ty(left), 0, added)?.into()))
            }
            (Op::Unary(extension @ (Unary::ZeroExtend | Unary::SignExtend), first), Op::Unary(other, second))
                if extension == other && self.ty(first) == self.ty(second) =>
            {
                Some(self.compare(
                    if extension == Unary::ZeroExtend { unsigned(condition) } else { condition },
                    first,
                    second,
                ))
            }
            _ => None,
        }
    }

    /// The tests that always or never hold have been decided already, so these steps cannot overflow.
    fn compare_to_constant(&mut self, condition: Condition, left: Value, number: i64) -> Option<Value> {
        let (condition, number) = match (condition, number) {
            (LessOrEqual, _) => (Less, number.wrapping_add(1)),
            (GreaterOrEqual, _) => (Greater, number.wrapping_sub(1)),
            (BelowOrEqual, _) => (Below, number.wrapping_add(1)),
            (AboveOrEqual, _) => (Above, number.wrapping_sub(1)),
            (Below, 1) => (Equal, 0),
            (Below, -1) => (NotEqual, -1),
            (Above, 0) => (NotEqual, 0),
            (Equal | NotEqual, 1) if self.possible(left) == 1 => (condition.negated(), 0),
            (Equal | NotEqual, _) => {
                return self
                    .equality(condition, left, number)
                    .or_else(|| self.compare_narrower(condition, left, number));
            }
            _ => return self.compare_narrower(condition, left, number),
        };
        Some(self.compare_with(condition, left, number))
    }

    fn compare_narrower(&mut self, condition: Condition, left: Value, number: i64) -> Option<Value> {
        match self.op(left) {
            Op::Unary(Unary::ZeroExtend, source) if self.ty(source).unsigned(number) as i64 == number => {
                Some(self.compare_with(unsigned(condition), source, number))
            }
            Op::Unary(Unary::SignExtend, source) if self.ty(source).wrap(number) == number => {
                Some(self.compare_with(condition, source, number))
            }
            _ => None,
        }
    }

    fn equality(&mut self, condition: Condition, left: Value, number: i64) -> Option<Value> {
        let (ty, is_alone) = (self.ty(left), self.has_one_use(left));
        Some(match (self.op(left), number) {
            (Op::Compare(inner, first, second), 0) => {
                self.compare(if condition == NotEqual { inner } else { inner.negated() }, first, second)
            }
            (Op::Binary { operator: Binary::Subtract | Binary::Xor, left, right, .. }, 0) if is_alone => {
                self.compare(condition, left, right)
            }
            (Op::Unary(Unary::Negate | Unary::ByteSwap, source), 0) => self.compare_with(condition, source, 0),
            (Op::Unary(Unary::Truncate, source), 0) if self.possible(source) <= super::bits::ones(ty) => {
                self.compare_with(condition, source, 0)
            }
            (Op::Binary { operator: Binary::Add, left, right, .. }, _) if is_alone => {
                self.compare_with(condition, left, number.wrapping_sub(self.number(right)?))
            }
            (Op::Binary { operator: Binary::And, left: source, right, .. }, 0) if is_alone => {
                return self.masked_test(condition, source, self.number(right)?);
            }
            (Op::Select { condition: chooser, then, otherwise }, _) => {
                let [then, otherwise] =
                    [self.number(then)?, self.number(otherwise)?].map(|arm| (arm == number) == (condition == Equal));
                if then == otherwise {
                    self.constant(Type::I32, then.into())
                } else {
                    self.compare_with(if then { NotEqual } else { Equal }, chooser, 0)
                }
            }
            _ => return None,
        })
    }

    /// Tests bits where they lie, rather than after they have been shifted or extended.
    fn masked_test(&mut self, condition: Condition, source: Value, mask: i64) -> Option<Value> {
        let (source, mask) = match self.op(source) {
            Op::Unary(Unary::ZeroExtend, narrow) => (narrow, mask),
            _ => {
                let (inner, count) = self
                    .with_constant(source, Binary::UnsignedShiftRight)
                    .filter(|&(_, count)| (0..31).contains(&count) && (mask as u64) < 1 << (31 - count))?;
                (inner, mask << count)
            }
        };
        let masked = self.binary_with(Binary::And, source, mask);
        Some(self.compare_with(condition, masked, 0))
    }

    /// Two tests of one value, such as `c >= 'a' & c <= 'z'`, as one.
    pub(super) fn merge_tests(&mut self, operator: Binary, left: Value, right: Value) -> Option<Value> {
        let ((subject, first), (other, second)) =
            (tested_range(self.function, left, true)?, tested_range(self.function, right, true)?);
        let range = match operator {
            _ if subject != other => return None,
            Binary::Or => first.union(second)?,
            Binary::And => first.complement()?.union(second.complement()?)?.complement()?,
            _ => return None,
        };
        let index = self.binary_with(Binary::Add, subject, (range.first as i64).wrapping_neg());
        Some(self.compare_with(BelowOrEqual, index, range.extent as i64))
    }

    pub(super) fn rewrite_select(&mut self, condition: Value, then: Value, otherwise: Value) -> Option<Value> {
        let (ty, truth) = (self.ty(then), self.truth(condition));
        Some(match (self.number(truth), self.number(then), self.number(otherwise)) {
            (Some(0), ..) => otherwise,
            (Some(_), ..) => then,
            _ if then == otherwise || self.op(otherwise) == Op::Undefined => then,
            _ if self.op(then) == Op::Undefined => otherwise,
            (_, Some(first), Some(second)) if first == ty.wrap(second.wrapping_add(1)) => {
                self.add_truth(otherwise, truth)
            }
            (_, Some(first), Some(second)) if second == ty.wrap(first.wrapping_add(1)) => {
                let falsehood = self.compare_with(Equal, truth, 0);
                self.add_truth(then, falsehood)
            }
            _ if self.with_constant(then, Binary::Add) == Some((otherwise, 1)) => self.add_truth(otherwise, truth),
            (_, None, Some(0)) if ty == Type::I32 && self.possible(then) == 1 => self.binary(Binary::And, truth, then),
            (_, Some(1), None) if ty == Type::I32 && self.possible(otherwise) == 1 => {
                self.binary(Binary::Or, truth, otherwise)
            }
            _ if truth != condition => self.make(ty, Op::Select { condition: truth, then, otherwise }),
            _ => return None,
        })
    }

    fn add_truth(&mut self, value: Value, truth: Value) -> Value {
        let truth = self.resize(truth, self.ty(value));
        self.binary(Binary::Add, truth, value)
    }
}

/// The same test, for operands that are not negative.
fn unsigned(condition: Condition) -> Condition {
    match condition {
        Less => Below,
        LessOrEqual => BelowOrEqual,
        Greater => Above,
        GreaterOrEqual => AboveOrEqual,
        other => other,
    }
}
