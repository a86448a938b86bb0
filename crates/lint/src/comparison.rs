//! Comparisons that do not compare what they seem to, or whose result is known beforehand.

use crate::check::Check;
use crate::range::Range;
use crate::reading::HORIZON;
use base::diagnostic::Warning;
use base::messages;
use syntax::tree::Comparison::{self, *};
use syntax::tree::{BinaryOperator, Expression, ExpressionId, ExpressionKind};

messages! {
    SIGNS = warning(SignCompare, "comparison of integer expressions of different signedness: '{}' and '{}'");
    CHOICE_SIGNS = warning(SignCompare, "operand of '?:' changes signedness from '{}' to '{}'");
    LIMITS = warning(TypeLimits, "comparison is always {} due to the limited range of '{}'");
    BOOLEAN = warning(BoolCompare, "comparison of the constant {} with a boolean expression is always {}");
    SELF = warning(TautologicalCompare, "self-comparison is always {}");
    MASK = warning(TautologicalCompare, "bitwise comparison is always {}");
    STRING = warning(Address, "comparison with a string literal compares addresses; use 'strcmp' for the text");
    ARRAYS = warning(ArrayCompare, "comparison between two arrays compares their addresses");
    FLOATS = warning(FloatEqual, "comparing floating-point values with '==' or '!=' is unsafe");
}

/// The comparison that gives the same answer with its operands swapped.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Less => Greater,
        LessOrEqual => GreaterOrEqual,
        Greater => Less,
        GreaterOrEqual => LessOrEqual,
        Equal | NotEqual => comparison,
    }
}

/// The answer to `x comparison constant`, if it is the same for every `x` in the range.
fn foregone(range: Range, comparison: Comparison, constant: i128) -> Option<bool> {
    let [at_low, at_high] = [range.low, range.high].map(|bound| comparison.holds(bound.cmp(&constant)));
    match comparison {
        Equal | NotEqual if range.contains(Range::single(constant)) => None,
        _ => (at_low == at_high).then_some(at_low),
    }
}

impl Check<'_> {
    pub fn comparison(&mut self, node: &Expression, comparison: Comparison, operands: [ExpressionId; 2]) {
        if !self.is_spelt(node, comparison.spelling()) {
            return;
        }
        self.comparison_precedence(node, comparison, operands);
        let ty = self.node(operands[0]).ty;
        if self.types.is_float(ty) {
            operands.into_iter().for_each(|operand| self.promoted_float(operand));
            if matches!(comparison, Equal | NotEqual) {
                self.report(node.position, FLOATS, &[]);
            }
        } else if self.types.is_pointer(ty) {
            self.compared_pointers(node, operands);
            self.self_comparison(node, comparison, operands);
        } else if self.types.is_integer(ty) {
            self.compared_integers(node, comparison, operands);
        }
    }

    fn compared_integers(&mut self, node: &Expression, comparison: Comparison, [left, right]: [ExpressionId; 2]) {
        let is_foregone = match (self.unit.integer(left), self.unit.integer(right)) {
            (_, Some(constant)) => self.with_constant(node, left, comparison, constant),
            (Some(constant), _) => self.with_constant(node, right, mirrored(comparison), constant),
            _ => {
                self.self_comparison(node, comparison, [left, right]);
                false
            }
        };
        if !is_foregone {
            self.compared_signs(node, comparison, [left, right]);
        }
        self.compared_enumerations(node, [left, right]);
    }

    /// Returns whether the range of the operand settles the result.
    fn with_constant(
        &mut self,
        node: &Expression,
        operand: ExpressionId,
        comparison: Comparison,
        constant: i128,
    ) -> bool {
        let written = self.written(operand);
        let ty = self.node(written).ty;
        if self.is_boolean(self.node(written)) {
            let result = foregone(Range::TRUTH, comparison, constant);
            return result.inspect(|result| self.report(node.position, BOOLEAN, &[&constant, result])).is_some();
        }
        self.masked_comparison(node, written, comparison, constant);
        // An enum's sign is the compiler's choice, so a portable program may well test it.
        let (common, range) = (self.node(operand).ty, self.range_of_type(ty));
        let is_judged = self.enumeration(ty).is_none()
            && self.unit.bit_field(written).is_none()
            && self.types.width(common) < 128
            && self.range_of_type(common).contains(range)
            && (self.types.width(ty) < self.types.width(common) || constant == 0);
        let result = foregone(range, comparison, constant).filter(|_| is_judged);
        result.inspect(|result| self.report(node.position, LIMITS, &[result, &self.show_type(ty)])).is_some()
    }

    /// `(x & 4) == 3`
    fn masked_comparison(&mut self, node: &Expression, operand: ExpressionId, comparison: Comparison, constant: i128) {
        let ExpressionKind::Binary(operator, left, right) = self.node(operand).kind else { return };
        let is_impossible = match (operator, self.unit.integer(right).or_else(|| self.unit.integer(left))) {
            (BinaryOperator::And, Some(mask @ 0..)) => constant & mask != constant,
            (BinaryOperator::Or, Some(mask @ 0..)) => constant | mask != constant,
            _ => false,
        };
        if is_impossible && matches!(comparison, Equal | NotEqual) && !self.involves_macro(node) {
            self.report(node.position, MASK, &[&(comparison == NotEqual)]);
        }
    }

    fn self_comparison(&mut self, node: &Expression, comparison: Comparison, operands: [ExpressionId; 2]) {
        let [left, right] = operands.map(|operand| self.written(operand));
        let is_variable = self.name_of(self.node(left)).is_some() && !self.node(left).ty.is_volatile();
        if is_variable && self.are_same(left, right) && !self.involves_macro(node) {
            self.report(node.position, SELF, &[&comparison.holds(std::cmp::Ordering::Equal)]);
        }
    }

    /// Whether any part of it comes from a macro, which may differ in another configuration.
    fn involves_macro(&self, node: &Expression) -> bool {
        let mut waiting = vec![node];
        for _ in 0..4 * HORIZON {
            let Some(node) = waiting.pop() else { return false };
            if node.position.is_in_macro() {
                break;
            }
            self.bodies.for_each_operand(node, |operand| waiting.push(self.node(operand)));
        }
        true
    }

    fn compared_pointers(&mut self, node: &Expression, operands: [ExpressionId; 2]) {
        let arrays = operands.map(|operand| self.decayed_array(operand).map(|array| self.node(array)));
        let is_variable =
            |array: &Expression| matches!(array.kind, ExpressionKind::Local(_) | ExpressionKind::Symbol(_));
        let is_null = |operand| self.unit.constant(operand) == Some(0);
        if let Some(null) = operands.iter().position(|&operand| is_null(operand)) {
            if !node.position.is_in_macro() {
                self.null_test(operands[1 - null]);
            }
        } else if arrays.iter().flatten().any(|array| matches!(array.kind, ExpressionKind::String(_))) {
            if !node.position.is_in_macro() {
                self.report(node.position, STRING, &[]);
            }
        } else if arrays.iter().all(|array| array.is_some_and(is_variable)) {
            self.report(node.position, ARRAYS, &[]);
        }
    }

    fn compared_signs(&mut self, node: &Expression, comparison: Comparison, operands: [ExpressionId; 2]) {
        let Some(signed) = self.made_unsigned(operands) else { return };
        // No negative number equals a small constant, whichever way it is read.
        let other = operands[1 - signed];
        let small = self.range_of_type(self.types.with_sign(self.node(other).ty, true));
        let is_small = self.unit.integer(other).is_some_and(|value| small.contains(Range::single(value)));
        if !(is_small && matches!(comparison, Equal | NotEqual)) {
            let [left, right] = operands.map(|operand| self.show_type(self.node(self.written(operand)).ty));
            self.report(node.position, SIGNS, &[&left, &right]);
        }
    }

    /// The last two operands of `?:`.
    pub fn mixed_choice(&mut self, operands: [ExpressionId; 2]) {
        if let Some(signed) = self.made_unsigned(operands).map(|index| operands[index]) {
            let (from, to) = (self.node(self.written(signed)), self.node(signed));
            self.report(from.position, CHOICE_SIGNS, &[&self.show_type(from.ty), &self.show_type(to.ty)]);
        }
    }

    /// Which of two operands may be negative, and has been converted to the other's unsigned type.
    fn made_unsigned(&self, operands: [ExpressionId; 2]) -> Option<usize> {
        let common = self.node(operands[0]).ty;
        if !self.wants(Warning::SignCompare) || !self.types.is_integer(common) || self.types.is_signed(common) {
            return None;
        }
        let written = operands.map(|operand| self.written(operand));
        written.iter().position(|&operand| self.types.is_signed(self.node(operand).ty) && self.range(operand).low < 0)
    }
}
