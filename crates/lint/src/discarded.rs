//! Values that are computed and thrown away.

use crate::check::Check;
use base::diagnostic::Warning;
use base::messages;
use syntax::tree::ExpressionKind::*;
use syntax::tree::{ExpressionId, Flags, ResultUse};

messages! {
    NO_EFFECT = warning(UnusedValue, "expression has no effect");
    NOT_USED = warning(UnusedValue, "value computed is not used");
    IGNORED_RESULT = warning(UnusedResult, "ignoring the return value of '{}', declared with attribute '{}'");
}

impl Check<'_> {
    /// An expression statement, or the left operand of a comma.
    pub fn discarded(&mut self, expression: ExpressionId) {
        match self.node(expression).kind {
            Assign { target, .. } => self.count_store(target),
            // The walk brings each operand here in its turn.
            Comma(..) => {}
            _ => {
                self.dropped_result(expression);
                self.unused_value(expression);
            }
        }
    }

    /// As in gcc, a cast to `void` satisfies `nodiscard` but not `warn_unused_result`.
    #[inline]
    pub fn dropped_result(&mut self, expression: ExpressionId) {
        let mut node = self.node(expression);
        let is_voided = self.types.is_void(node.ty);
        if let (Convert(operand), true) = (node.kind, is_voided) {
            node = self.node(operand);
        }
        let Call { callee, .. } = node.kind else { return };
        let Some(function) = self.called(callee) else { return };
        let attribute = match function.advice.result {
            ResultUse::Required => "warn_unused_result",
            ResultUse::Expected if !is_voided => "nodiscard",
            _ => return,
        };
        if !self.types.is_void(node.ty) {
            self.report(node.position, IGNORED_RESULT, &[&self.show_name(function.name), &attribute]);
        }
    }

    fn unused_value(&mut self, expression: ExpressionId) {
        let node = self.node(expression);
        let is_folded = node.flags.has(Flags::SYNTHETIC.and(Flags::LOOSE));
        if !self.wants(Warning::UnusedValue) || self.types.is_void(node.ty) || is_folded || self.acts(node) {
            return;
        }
        if !self.has_effects(expression) {
            self.report(node.position, NO_EFFECT, &[]);
        } else if self.ends_in_vain(expression) {
            self.report(node.position, NOT_USED, &[]);
        }
    }

    /// Whether the last step of an expression that has effects is there only for its value.
    fn ends_in_vain(&self, expression: ExpressionId) -> bool {
        let node = self.node(expression);
        match node.kind {
            And(_, last) | Or(_, last) => matches!(self.node(last).kind, Compare(..) | Call { .. }),
            Binary(operator, ..) => self.is_spelt(node, operator.spelling()),
            Compare(comparison, ..) => self.is_spelt(node, comparison.spelling()),
            Unary(..) | Dereference(_) | Member { .. } | PointerOffset { .. } => true,
            _ => false,
        }
    }
}
