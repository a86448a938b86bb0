//! Questions that every machine's selector asks of a value, to see whether one instruction can do the work of several.

use crate::machine::Machine;
use crate::select::Selector;
use ir::{Binary, Op, Unary, Value};

impl<M: Machine> Selector<'_, M> {
    /// The value, if it is a constant integer.
    #[inline]
    pub fn integer(&self, value: Value) -> Option<i64> {
        self.function.constant(value).filter(|_| self.ty(value).is_integer())
    }

    /// The operands of a value that is `operator` of two others, and has no other user.
    #[inline]
    pub fn private_binary(&self, value: Value, operator: Binary) -> Option<(Value, Value)> {
        self.function.operands(value, operator).filter(|_| self.is_private(value))
    }

    #[inline]
    pub fn private_unary(&self, value: Value, operator: Unary) -> Option<Value> {
        match self.op(value) {
            Op::Unary(own, operand) if own == operator && self.is_private(value) => Some(operand),
            _ => None,
        }
    }

    /// As [`private_binary`](Self::private_binary), if the second operand is constant.
    #[inline]
    pub fn private_with(&self, value: Value, operator: Binary) -> Option<(Value, i64)> {
        self.private_binary(value, operator).and_then(|(left, right)| Some((left, self.integer(right)?)))
    }
}
