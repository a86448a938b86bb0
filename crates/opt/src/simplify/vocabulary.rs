//! The words that rules are written in: questions about a value, and ways to make a new one.

use super::Simplifier;
use ir::{Binary, Condition, Op, Type, Unary, Value};

impl Simplifier<'_> {
    pub(super) fn op(&self, value: Value) -> Op {
        self.function.op(value)
    }

    pub(super) fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    pub(super) fn number(&self, value: Value) -> Option<i64> {
        self.function.constant(value)
    }

    pub(super) fn has_one_use(&self, value: Value) -> bool {
        self.uses.get(value).is_none_or(|&count| count <= 1)
    }

    pub(super) fn operands(&self, value: Value, wanted: Binary) -> Option<(Value, Value)> {
        self.function.operands(value, wanted)
    }

    /// The other operand of `value`, if it is this operation and one operand is `known`.
    pub(super) fn beside(&self, value: Value, wanted: Binary, known: Value) -> Option<Value> {
        let (left, right) = self.operands(value, wanted)?;
        if left == known { Some(right) } else { (right == known).then_some(left) }
    }

    /// The operands of `value`, if it is this operation with a constant.
    pub(super) fn with_constant(&self, value: Value, wanted: Binary) -> Option<(Value, i64)> {
        let (left, right) = self.operands(value, wanted)?;
        Some((left, self.number(right)?))
    }

    pub(super) fn cannot_overflow(&self, value: Value) -> bool {
        matches!(self.op(value), Op::Binary { no_overflow: true, .. })
    }

    pub(super) fn make(&mut self, ty: Type, op: Op) -> Value {
        self.compute(op, ty, None)
    }

    pub(super) fn fixed(&mut self, ty: Type, op: Op) -> Value {
        if let Some((known, _)) = self.computed.find(self.function, op, ty) {
            return known;
        }
        let value = self.function.add_value(ty, op);
        self.computed.note(self.function, value, self.block);
        value
    }

    pub(super) fn constant(&mut self, ty: Type, number: i64) -> Value {
        self.fixed(ty, Op::Constant(ty.wrap(number)))
    }

    pub(super) fn unary(&mut self, operator: Unary, ty: Type, operand: Value) -> Value {
        self.make(ty, Op::Unary(operator, operand))
    }

    pub(super) fn binary(&mut self, operator: Binary, left: Value, right: Value) -> Value {
        self.make(self.ty(left), Op::binary(operator, left, right))
    }

    pub(super) fn binary_with(&mut self, operator: Binary, left: Value, number: i64) -> Value {
        let right = self.constant(if operator.is_shift() { Type::I32 } else { self.ty(left) }, number);
        self.binary(operator, left, right)
    }

    pub(super) fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.make(Type::I32, Op::Compare(condition, left, right))
    }

    pub(super) fn compare_with(&mut self, condition: Condition, left: Value, number: i64) -> Value {
        let right = self.constant(self.ty(left), number);
        self.compare(condition, left, right)
    }

    /// Truncates, or extends with zeros.
    pub(super) fn resize(&mut self, value: Value, ty: Type) -> Value {
        match self.ty(value).cmp(&ty) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.unary(Unary::Truncate, ty, value),
            std::cmp::Ordering::Less => self.unary(Unary::ZeroExtend, ty, value),
        }
    }
}
