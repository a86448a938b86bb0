//! `__builtin_constant_p` and `__builtin_object_size`, where the parser could not answer them. They are
//! passed on to the optimizer, which may learn more by inlining.

use crate::body::Body;
use crate::operand::Operand;
use ir::Unary;
use syntax::tree::{self, Builtin, ExpressionId, ExpressionKind};

/// An operand with more levels than this is taken to be neither constant nor of known size.
const MAX_DEPTH: u8 = 32;

impl Body<'_> {
    /// The operand must not be evaluated, so it is looked at only if evaluating it does nothing.
    pub(super) fn ask_optimizer(&mut self, builtin: Builtin, operand: ExpressionId, ty: tree::Type) -> Operand {
        let (question, unknown) =
            if builtin == Builtin::IsConstant { (Unary::IsConstant, 0) } else { (Unary::ObjectSize, -1) };
        let unknown = self.integer_constant(self.integer(ty).size, unknown);
        match (self.is_optimized() && self.is_idle(operand, MAX_DEPTH)).then(|| self.value(operand)) {
            Some(Operand::Scalar(value)) if self.builder.ty(value).size() <= 8 => {
                self.builder.unary(question, self.builder.ty(unknown.scalar()), value).into()
            }
            _ => unknown,
        }
    }

    fn is_idle(&self, id: ExpressionId, depth: u8) -> bool {
        use ExpressionKind::*;
        let tree::Expression { kind, ty, .. } = self.tree.expressions[id];
        let all =
            |operands: &[ExpressionId]| depth > 0 && operands.iter().all(|&operand| self.is_idle(operand, depth - 1));
        match kind {
            _ if ty.is_volatile() || ty.is_atomic() => false,
            Integer(_) | WideConstant(_) | String(_) | Local(_) | Symbol(_) => true,
            Dereference(only) | AddressOf(only) | Convert(only) | Unary(_, only) | Member { record: only, .. } => {
                all(&[only])
            }
            Binary(_, left, right) | Compare(_, left, right) | PointerOffset { pointer: left, index: right, .. } => {
                all(&[left, right])
            }
            Builtin { builtin: tree::Builtin::ObjectSize, .. } => true,
            _ => false,
        }
    }
}
