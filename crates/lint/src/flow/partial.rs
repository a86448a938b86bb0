//! Variables that are set on only some of the paths to a read, as in `if (n) x = f(); return x;`
//!
//! gcc finds these with its optimizer, and stays silent whenever that can rule a path out, fold the value or drop the
//! read. So we ask for all three to be beyond any optimizer: the statement is skipped on a test of something unknown,
//! what it stores is unknown too, and the value certainly leaves the function.

use super::Flow;
use super::uninitialized::State;
use syntax::tree::ExpressionKind::*;
use syntax::tree::{Comparison, ExpressionId, Linkage, LocalId, UnaryOperator};

impl Flow<'_, '_> {
    /// Follows a statement that is skipped for some value of `control`.
    pub(super) fn optional(&mut self, control: ExpressionId, statement: impl FnOnce(&mut Self)) {
        if !(self.is_optimizing && self.is_certain() && self.variables.runs_once() && self.is_unknown(control)) {
            return statement(self);
        }
        self.variables.is_optional = true;
        statement(self);
        self.variables.is_optional = false;
    }

    fn is_unknown(&mut self, mut condition: ExpressionId) -> bool {
        if let Compare(comparison, left, right) = self.check.node(condition).kind {
            let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
            let is_open = is_equality || self.check.types.is_signed(self.check.node(left).ty);
            if !is_open || !matches!(self.check.node(right).kind, Integer(0..128)) {
                return false;
            }
            condition = left;
        } else if let Unary(UnaryOperator::Not, operand) = self.check.node(condition).kind {
            condition = operand;
        }
        let function = &self.check.unit.symbols[self.function.symbol];
        let has_any_caller =
            function.linkage == Linkage::External && !function.is_inline && function.advice.nonnull == 0;
        match self.check.node(condition) {
            node if !self.check.types.is_integer(node.ty) && !self.check.types.is_pointer(node.ty) => false,
            node if let Local(local) = node.kind => {
                has_any_caller && matches!(self.variables.state(local), Some(State::Pristine))
            }
            node => self.check.types.is_integer(node.ty) && self.is_foreign_result(condition),
        }
    }

    /// Whether it names a function of which the optimizer can know nothing.
    pub(super) fn is_foreign(&self, callee: ExpressionId) -> bool {
        self.is_optimizing
            && self.check.called(callee).is_some_and(|function| {
                let is_pure = function.attributes.reads_nothing || function.attributes.writes_nothing;
                function.linkage == Linkage::External && !function.is_defined() && !function.is_library && !is_pure
            })
    }

    fn is_foreign_result(&self, value: ExpressionId) -> bool {
        matches!(self.check.node(value).kind, Call { callee, .. } if self.is_foreign(callee))
    }

    pub(super) fn store(&mut self, local: LocalId, target: ExpressionId, value: ExpressionId) {
        let is_partial = self.variables.is_optional
            && self.conditions > 0
            && matches!(self.check.node(target).kind, Local(_))
            && self.is_foreign_result(value);
        match self.variables.state(local) {
            Some(state @ (State::Unset | State::Partial)) if is_partial => *state = State::Partial,
            _ => self.variables.write(local),
        }
    }

    /// Follows a value that is returned, or passed to a foreign function.
    pub(super) fn used_value(&mut self, value: ExpressionId) {
        let node = self.check.node(value);
        if let Local(local) = node.kind
            && matches!(self.variables.state(local), Some(State::Partial))
            && self.is_certain()
        {
            self.suspect(local, node.position, false);
        }
        self.value(value);
    }
}
