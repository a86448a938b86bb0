//! Objects that one expression both changes and uses, in no defined order (C17 6.5p2).
//!
//! Each operand lists the objects that it touches. Where an operator leaves the order of its operands
//! open, a store in one list must not meet the same object in another.

use crate::check::Check;
use base::diagnostic::Warning;
use base::messages;
use syntax::tree::ExpressionKind::*;
use syntax::tree::{Expression, ExpressionId};

messages! {
    UNSEQUENCED = warning(SequencePoint, "operation on '{}' may be undefined");
}

/// How many nodes of one expression are looked at. Comparing the lists takes the square of this.
const MOST_NODES: u32 = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Load,
    Store,
    /// A store that a sequence point has completed by the time that the value is known.
    CompletedStore,
}

struct Accesses<'c, 'a> {
    check: &'c Check<'a>,
    list: Vec<(ExpressionId, Effect)>,
    budget: u32,
    conflict: Option<ExpressionId>,
}

impl Check<'_> {
    pub fn sequence_points(&mut self, root: ExpressionId) {
        if !self.wants(Warning::SequencePoint) {
            return;
        }
        let mut accesses = Accesses { check: self, list: Vec::with_capacity(16), budget: MOST_NODES, conflict: None };
        accesses.value(root);
        if let Some(object) = accesses.conflict.map(|object| self.node(object)) {
            self.report(object.position, UNSEQUENCED, &[&self.show_name(self.name_of(object))]);
        }
    }
}

impl Accesses<'_, '_> {
    fn value(&mut self, expression: ExpressionId) {
        let Some(budget) = self.budget.checked_sub(1) else { return };
        self.budget = budget;
        let (node, start) = (self.check.node(expression), self.list.len());
        match node.kind {
            And(first, second) | Or(first, second) | Comma(first, second) => self.in_order(first, &[second]),
            Conditional { condition, then, otherwise } => self.in_order(condition, &[then, otherwise]),
            Assign { target, value } | Update { target, value, .. } => self.store(target, value),
            AddressOf(object) => self.unordered_operands(self.check.node(object)),
            // Initializers are evaluated one at a time, and so may be the operands of a builtin.
            CompoundLiteral { .. } | Builtin { .. } => {}
            Call { .. } => {
                self.unordered_operands(node);
                self.complete(start);
            }
            _ => {
                self.unordered_operands(node);
                self.touch(expression, Effect::Load);
            }
        }
    }

    fn in_order(&mut self, first: ExpressionId, then: &[ExpressionId]) {
        let start = self.list.len();
        self.value(first);
        self.complete(start);
        then.iter().for_each(|&operand| self.value(operand));
    }

    fn unordered_operands(&mut self, node: &Expression) {
        let start = self.list.len();
        self.check.bodies.for_each_operand(node, |operand| self.unordered(start, operand));
    }

    /// Evaluates `operand` in no order with the accesses from `start` on.
    fn unordered(&mut self, start: usize, operand: ExpressionId) {
        let middle = self.list.len();
        self.value(operand);
        let (earlier, later) = self.list[start..].split_at(middle - start);
        for &(object, effect) in later {
            let clashes = |&(other, theirs): &(ExpressionId, Effect)| {
                (effect != Effect::Load || theirs != Effect::Load) && self.check.are_same(object, other)
            };
            self.conflict = self.conflict.or(earlier.iter().any(clashes).then_some(object));
        }
    }

    /// The store comes after the loads in its operands, but not after their stores.
    fn store(&mut self, target: ExpressionId, value: ExpressionId) {
        let start = self.list.len();
        self.unordered_operands(self.check.node(target));
        self.unordered(start, value);
        if self.list[start..]
            .iter()
            .any(|&(other, effect)| effect == Effect::Store && self.check.are_same(target, other))
        {
            self.conflict = Some(target);
        }
        self.touch(target, Effect::Store);
    }

    fn complete(&mut self, start: usize) {
        for (_, effect) in self.list[start..].iter_mut().filter(|(_, effect)| *effect == Effect::Store) {
            *effect = Effect::CompletedStore;
        }
    }

    fn touch(&mut self, object: ExpressionId, effect: Effect) {
        let node = self.check.node(object);
        if self.check.name_of(node).is_some() && self.check.types.is_scalar(node.ty) && !node.ty.is_atomic() {
            self.list.push((object, effect));
        }
    }
}
