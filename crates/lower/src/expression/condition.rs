//! Conditions. Where only its truth matters, an expression becomes branches and never a 0 or a 1.

use super::Typed;
use crate::body::Body;
use crate::operand::Operand;
use ir::{Binary, Block, Condition, Hint, Value};
use syntax::tree::{self, Builtin, Comparison, ExpressionId, ExpressionKind, Shape, UnaryOperator};

impl Body<'_> {
    pub fn branch_on(&mut self, condition: ExpressionId, then: Block, otherwise: Block) {
        self.branch_with_hint(condition, then, otherwise, Hint::None);
    }

    fn branch_with_hint(&mut self, id: ExpressionId, then: Block, otherwise: Block, hint: Hint) {
        let tree::Expression { kind, ty, .. } = self.tree.expressions[id];
        let work = |body: &mut Self| match kind {
            ExpressionKind::Unary(UnaryOperator::Not, operand) => {
                body.branch_with_hint(operand, otherwise, then, hint.negated())
            }
            ExpressionKind::And(left, right) | ExpressionKind::Or(left, right) => {
                // That a conjunction is unlikely says nothing of its first half; and so for a likely disjunction.
                let (rest, is_and) = (body.builder.new_block(), matches!(kind, ExpressionKind::And(..)));
                let (left_then, left_otherwise, telling) =
                    if is_and { (rest, otherwise, Hint::Likely) } else { (then, rest, Hint::Unlikely) };
                body.branch_with_hint(left, left_then, left_otherwise, if hint == telling { hint } else { Hint::None });
                body.builder.start(rest);
                body.branch_with_hint(right, then, otherwise, hint);
            }
            ExpressionKind::Comma(first, second) => {
                body.value(first);
                body.branch_with_hint(second, then, otherwise, hint);
            }
            ExpressionKind::Convert(operand) if body.keeps_truth(body.type_of(operand), ty) => {
                body.branch_with_hint(operand, then, otherwise, hint)
            }
            ExpressionKind::Builtin { builtin: Builtin::Expect, arguments } => {
                let arguments = &body.tree.expression_lists[arguments];
                let hint = match body.value(arguments[1]) {
                    Operand::Scalar(expected) => body.builder.function.constant(expected).map(|expected| expected != 0),
                    _ => None,
                };
                body.branch_with_hint(
                    arguments[0],
                    then,
                    otherwise,
                    hint.map_or(Hint::None, |holds| if holds { Hint::Likely } else { Hint::Unlikely }),
                );
            }
            _ => {
                let condition = match body.value(id) {
                    Operand::Scalar(value) if matches!(body.types.shape(ty), Shape::Integer { .. }) => value,
                    operand => body.is_nonzero(operand, ty),
                };
                body.builder.branch(condition, then, otherwise, hint);
            }
        };
        self.nested(id, work, |body| body.builder.jump(then));
    }

    fn keeps_truth(&self, from: tree::Type, to: tree::Type) -> bool {
        match (self.types.shape(from), self.types.shape(to)) {
            (Shape::Integer { bits: before, .. }, Shape::Integer { bits: after, .. }) if after >= before => true,
            _ => self.types.is_bool(to),
        }
    }

    /// `!`, `&&` or `||` as a number.
    pub(super) fn truth_value(&mut self, id: ExpressionId, ty: tree::Type) -> Operand {
        let size = self.integer(ty).size;
        if let ExpressionKind::Unary(_, operand) = self.tree.expressions[id].kind {
            let (operand, ty) = self.typed(operand);
            let zero = self.zero(ty);
            let truth = self.compare(Comparison::Equal, (operand, ty), zero);
            return self.resize_integer(truth.into(), false, size);
        }
        let (if_true, if_false) = (self.builder.new_block(), self.builder.new_block());
        self.branch_on(id, if_true, if_false);
        self.join_arms(if_true, |body| body.integer_constant(size, 1), if_false, |body| body.integer_constant(size, 0))
    }

    /// A zero to compare a value of this type with.
    fn zero(&mut self, ty: tree::Type) -> Typed {
        let real = self.real_type(ty);
        (self.constant(self.types.shape(real), 0), real)
    }

    pub fn is_nonzero(&mut self, operand: Operand, ty: tree::Type) -> Value {
        let zero = self.zero(ty);
        self.compare(Comparison::NotEqual, (operand, ty), zero)
    }

    /// 1 or 0, as an `i32`.
    #[inline]
    pub fn compare(&mut self, comparison: Comparison, left: Typed, right: Typed) -> Value {
        match (self.types.shape(left.1), self.types.shape(right.1)) {
            (Shape::Integer { signed, .. }, Shape::Integer { .. }) => {
                self.integer_compare(comparison, left.0, right.0, signed)
            }
            (Shape::Float(format), Shape::Float(_)) => {
                self.float_compare(comparison, left.0.scalar(), right.0.scalar(), format)
            }
            _ => self.complex_compare(comparison, left, right),
        }
    }

    pub fn both(&mut self, first: Value, second: Value) -> Value {
        self.builder.binary(Binary::And, first, second)
    }

    pub fn either(&mut self, first: Value, second: Value) -> Value {
        self.builder.binary(Binary::Or, first, second)
    }

    pub fn is_negative(&mut self, operand: Operand) -> Value {
        let top = if let Operand::Pair(_, high) = operand { high } else { operand.scalar() };
        self.builder.compare_with(Condition::Less, top, 0)
    }
}
