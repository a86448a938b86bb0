//! Truth values: things tested that were hardly meant to be, and arithmetic on what is only true or false.

use crate::check::Check;
use base::messages;
use syntax::tree::ExpressionKind::*;
use syntax::tree::{self, BinaryOperator, Contents, Expression, ExpressionId, Flags};

messages! {
    ASSIGNMENT = warning(Parentheses, "suggest parentheses around an assignment used as a truth value");
    NEVER_NULL = warning(Address, "the address of '{}' is never null");
    ARITHMETIC = warning(IntInBoolContext, "'{}' in a boolean context; did you mean '{}'?");
    CONSTANT_CHOICE = warning(IntInBoolContext, "'?:' of integer constants in a boolean context is always true");
    COMPLEMENT = warning(BoolOperation, "'~' on a boolean expression; did you mean '!'?");
    STEP = warning(BoolOperation, "increment or decrement of a boolean expression");
}

fn is_weak(symbol: &tree::Symbol) -> bool {
    symbol.attributes.weak || matches!(symbol.contents, Contents::WeakReference(_))
}

impl Check<'_> {
    /// An expression that is compared with zero.
    pub fn condition(&mut self, condition: ExpressionId) {
        let node = self.node(condition);
        let is_number = |operand| !matches!(self.unit.integer(operand), None | Some(0 | 1));
        match node.kind {
            Assign { .. } if !node.flags.has(Flags::PARENTHESIZED.and(Flags::SYNTHETIC)) => {
                self.report(node.position, ASSIGNMENT, &[])
            }
            // A macro is written for any argument, and a test that is idle for one is not for the next.
            _ if node.position.is_in_macro() => {}
            AddressOf(_) => self.null_test(condition),
            Binary(BinaryOperator::Multiply, ..) if self.is_spelt(node, "*") => {
                self.report(node.position, ARITHMETIC, &[&"*", &"&&"])
            }
            Binary(BinaryOperator::ShiftLeft, ..) if self.types.is_signed(node.ty) => {
                self.report(node.position, ARITHMETIC, &[&"<<", &"<"])
            }
            Conditional { then, otherwise, .. } if is_number(then) && is_number(otherwise) => {
                self.report(node.position, CONSTANT_CHOICE, &[])
            }
            _ => {}
        }
    }

    /// A pointer that is compared with null.
    pub fn null_test(&mut self, pointer: ExpressionId) {
        let pointer = self.node(pointer);
        let AddressOf(object) = pointer.kind else { return };
        let is_weak = matches!(self.whole_object(object).kind, Symbol(symbol) if is_weak(&self.unit.symbols[symbol]));
        let position = self.node(object).position;
        if let Some(name) = self.name_of(self.node(object)).filter(|_| !is_weak && !position.is_in_macro()) {
            self.report(pointer.position, NEVER_NULL, &[&self.show_name(Some(name))]);
        }
    }

    pub fn complement(&mut self, node: &Expression, operand: ExpressionId) {
        if self.is_boolean(self.node(self.written(operand))) && self.is_spelt(node, "~") {
            self.report(node.position, COMPLEMENT, &[]);
        }
    }

    /// `++`, `--` or a compound assignment.
    pub fn update(&mut self, node: &Expression, value: ExpressionId) {
        if !self.types.is_bool(node.ty) {
            self.narrowing_update(node, value);
        } else if self.is_spelt(node, "++") || self.is_spelt(node, "--") {
            self.report(node.position, STEP, &[]);
        }
    }
}
