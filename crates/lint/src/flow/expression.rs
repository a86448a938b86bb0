//! Control flow inside expressions, and the objects that they read and write.

use super::{Flow, Reach};
use base::messages;
use syntax::tree::ExpressionKind::*;
use syntax::tree::{self, Expression, ExpressionId, UnaryOperator};

messages! {
    OUT_OF_BOUNDS = warning(ArrayBounds, "array subscript {} is outside the bounds of '{}'");
    ENDLESS_RECURSION = warning(InfiniteRecursion, "infinite recursion: '{}' always calls itself");
}

/// Only generated code has operators nested deeper than this.
const DEEPEST: u32 = 4000;

impl Flow<'_, '_> {
    /// An expression whose value is not wanted. Naming a variable, as in `(void)x`, does not read it.
    pub(super) fn effects(&mut self, expression: ExpressionId) {
        let operand = self.check.uncast(expression);
        match self.check.node(operand).kind {
            Local(_) | Integer(_) | Symbol(_) => {}
            Member { .. } | Dereference(_) => _ = self.locate(operand, false),
            _ => _ = self.value(operand),
        }
    }

    /// Follows an expression, and returns its truth if that is known.
    #[inline]
    pub(super) fn value(&mut self, expression: ExpressionId) -> Option<bool> {
        let node = self.check.node(expression);
        match node.kind {
            Integer(bits) => Some(bits != 0),
            Local(local) => {
                self.read(local, node);
                self.check.bodies.locals[local]
                    .constant
                    .and_then(|value| self.check.unit.integer(value))
                    .map(|it| it != 0)
            }
            _ if self.depth == DEEPEST => {
                self.is_lost = true;
                None
            }
            _ => {
                self.depth += 1;
                let truth = self.operation(expression, node);
                self.depth -= 1;
                truth
            }
        }
    }

    fn operation(&mut self, expression: ExpressionId, node: &Expression) -> Option<bool> {
        match node.kind {
            WideConstant(_) => return self.check.unit.constant(expression).map(|bits| bits != 0),
            And(left, right) => return self.short_circuit(left, right, true),
            Or(left, right) => return self.short_circuit(left, right, false),
            Conditional { condition, then, otherwise } => return self.choice(condition, then, otherwise),
            Unary(UnaryOperator::Not, operand) => return self.value(operand).map(|truth| !truth),
            Convert(operand) if self.check.types.is_void(node.ty) => self.effects(operand),
            Convert(operand) => return self.value(operand),
            Compare(comparison, left, right) => return self.comparison(comparison, left, right),
            Comma(left, right) => {
                self.effects(left);
                return self.value(right);
            }
            AddressOf(object) => {
                self.escape(object);
                return (!matches!(self.check.whole_object(object).kind, Dereference(_))).then_some(true);
            }
            Member { .. } | Dereference(_) | ComplexPart { .. } => {
                self.locate(expression, true).into_iter().for_each(|local| self.read(local, node))
            }
            Assign { target, value } => return self.assign(target, value),
            Update { target, value, .. } => {
                self.value(value);
                self.locate(target, true).into_iter().for_each(|local| self.update(local, self.check.node(target)));
            }
            Call { callee, .. } => self.call(node, callee),
            Builtin { builtin, arguments } => {
                return self.builtin(node, builtin, &self.check.bodies.expression_lists[arguments]);
            }
            Block { statements, result } => {
                self.block(statements);
                return result.and_then(|result| self.value(result));
            }
            _ => self.operands(node),
        }
        None
    }

    fn operands(&mut self, node: &Expression) {
        self.check.bodies.for_each_operand(node, |operand| _ = self.value(operand));
    }

    /// `right` is evaluated only if the truth of `left` is `goes_on`.
    fn short_circuit(&mut self, left: ExpressionId, right: ExpressionId, goes_on: bool) -> Option<bool> {
        let first = self.test(left);
        let (skipping, second) = self.branch(first, goes_on, |flow| flow.test(right));
        let is_settled = self.reach == Reach::Never || second == Some(!goes_on);
        self.reach = self.reach.max(skipping);
        if is_settled { Some(!goes_on) } else { first.and(second) }
    }

    fn choice(&mut self, condition: ExpressionId, then: ExpressionId, otherwise: ExpressionId) -> Option<bool> {
        let truth = self.test(condition);
        let (skipping, first) = self.branch(truth, true, |flow| flow.value(then));
        let after_first = std::mem::replace(&mut self.reach, skipping);
        let (_, second) = self.branch(truth, false, |flow| flow.value(otherwise));
        self.reach = self.reach.max(after_first);
        match truth {
            Some(truth) => {
                if truth {
                    first
                } else {
                    second
                }
            }
            None => first.filter(|_| first == second),
        }
    }

    /// Sees through the `(condition) != 0` of macros such as `assert` and `unlikely`.
    fn comparison(&mut self, comparison: tree::Comparison, left: ExpressionId, right: ExpressionId) -> Option<bool> {
        match (comparison, self.value(left), self.value(right)) {
            (tree::Comparison::NotEqual, truth, Some(false)) => truth,
            (tree::Comparison::Equal, truth, Some(false)) => truth.map(|truth| !truth),
            _ => None,
        }
    }

    fn assign(&mut self, target: ExpressionId, value: ExpressionId) -> Option<bool> {
        // `x = x` is an old way to tell a compiler not to worry.
        let truth = if self.check.are_same(target, value) { None } else { self.value(value) };
        self.locate(target, true).into_iter().for_each(|local| self.store(local, target, value));
        truth
    }

    fn call(&mut self, node: &Expression, callee: ExpressionId) {
        if self.is_foreign(callee) {
            self.check.bodies.for_each_operand(node, |operand| self.used_value(operand));
        } else {
            self.operands(node);
        }
        let (types, function) = (self.check.types, self.check.called(callee));
        if self.check.unit.called_symbol(callee) == Some(self.function.symbol) && self.is_certain() {
            self.recursion();
        }
        let signature = types.pointee(self.check.node(callee).ty).and_then(|function| types.signature(function));
        if function.is_some_and(|it| it.attributes.no_return) || signature.is_some_and(|it| it.no_return) {
            self.leave();
        } else if function.is_some_and(|function| function.attributes.returns_twice) {
            self.variables.may_come_again();
        }
    }

    /// The body of a GNU `extern inline` function may call the real one of the same name.
    fn recursion(&mut self) {
        let symbol = &self.check.unit.symbols[self.function.symbol];
        if !symbol.is_inline_only && !symbol.attributes.no_return {
            self.check.report(self.function.position, ENDLESS_RECURSION, &[&self.check.show_name(symbol.name)]);
            self.has_jumped = true;
        }
    }

    fn builtin(&mut self, node: &Expression, builtin: tree::Builtin, arguments: &[ExpressionId]) -> Option<bool> {
        match (builtin, arguments) {
            (tree::Builtin::Expect, &[value, _]) => return self.value(value),
            (tree::Builtin::SetJump, _) => self.variables.may_come_again(),
            _ => {}
        }
        self.operands(node);
        if matches!(builtin, tree::Builtin::Unreachable | tree::Builtin::Trap | tree::Builtin::LongJump) {
            self.leave();
        }
        None
    }

    /// An object that the program may from now on reach in ways that cannot be followed.
    pub(super) fn escape(&mut self, object: ExpressionId) {
        self.locate(object, false).into_iter().for_each(|local| self.variables.forget(local));
    }

    /// Follows what it takes to find an object, and returns the local of which it is a part.
    fn locate(&mut self, mut object: ExpressionId, is_accessed: bool) -> Option<tree::LocalId> {
        loop {
            let node = self.check.node(object);
            object = match (node.kind, self.check.subscript(node)) {
                (Local(local), _) => return Some(local),
                (Symbol(_) | String(_), _) => return None,
                (Member { record: whole, .. } | ComplexPart { operand: whole, .. }, _) => whole,
                (_, Some((array, index))) => {
                    self.value(index);
                    if is_accessed && self.is_optimizing {
                        self.bounds(node, array, index);
                    }
                    array
                }
                (Dereference(operand), _) => return self.value(operand).and(None),
                _ => return self.value(object).and(None),
            };
        }
    }

    fn bounds(&mut self, access: &Expression, array: ExpressionId, index: ExpressionId) {
        let (types, array) = (self.check.types, self.check.node(array));
        let Some((index, length)) = self.check.unit.integer(index).zip(types.known_length(array.ty)) else { return };
        // A macro may guard the access with a test that only an optimizer can settle.
        let may_be_dead = self.reach == Reach::Never || access.position.is_in_macro() && !self.is_certain();
        if !(0..length.into()).contains(&index) && length > 0 && !may_be_dead && !self.may_be_longer(array) {
            self.check.report(access.position, OUT_OF_BOUNDS, &[&index, &self.check.show_type(array.ty)]);
        }
    }

    /// Before flexible array members, a struct would end in a short array and be allocated with more room.
    fn may_be_longer(&self, array: &Expression) -> bool {
        let Member { record, field } = array.kind else {
            return matches!(array.kind, Dereference(_)) && self.check.subscript(array).is_none();
        };
        let (types, ty) = (self.check.types, self.check.node(record).ty);
        let is_last =
            types.fields_of(ty).last() == Some(&field) || types.record(ty).is_some_and(|record| record.is_union);
        is_last && matches!(self.check.whole_object(record).kind, Dereference(_))
    }
}
