//! Operators whose precedence people misremember, used together without parentheses.

use crate::check::Check;
use base::diagnostic::Warning;
use base::messages;
use syntax::tree::{BinaryOperator, Comparison, Expression, ExpressionId, ExpressionKind, Flags, UnaryOperator};

messages! {
    INSIDE = warning(Parentheses, "suggest parentheses around '{}' inside '{}'");
    CHAINED = warning(Parentheses, "comparisons like 'X<=Y<=Z' do not have their mathematical meaning");
    NOT_IN_BITWISE = warning(Parentheses, "suggest parentheses around the operand of '!', or '{}' for '{}'");
    NOT_IN_COMPARISON = warning(LogicalNotParentheses, "'!' applies only to the left side of this comparison");
}

impl<'a> Check<'a> {
    /// The operand, unless it is in parentheses.
    #[inline]
    fn bare(&self, operand: ExpressionId) -> Option<&'a Expression> {
        Some(self.node(self.written(operand))).filter(|node| !node.flags.has(Flags::PARENTHESIZED))
    }

    pub fn arithmetic_precedence(&mut self, node: &Expression, outer: BinaryOperator, operands: [ExpressionId; 2]) {
        use BinaryOperator::*;
        let surprises: &[BinaryOperator] = match outer {
            ShiftLeft | ShiftRight | And => &[Add, Subtract],
            Xor => &[Add, Subtract, And],
            Or => &[Add, Subtract, And, Xor],
            _ => return,
        };
        for operand in operands.map(|operand| self.bare(operand)).into_iter().flatten() {
            let inner = match operand.kind {
                ExpressionKind::Binary(inner, ..) if surprises.contains(&inner) => inner.spelling(),
                ExpressionKind::Compare(inner, ..) => inner.spelling(),
                ExpressionKind::Integer(_) if let Some(inner) = self.folded_operator(operand, surprises) => inner,
                _ => continue,
            };
            if self.is_spelt(operand, inner) && self.is_spelt(node, outer.spelling()) {
                self.report(operand.position, INSIDE, &[&inner, &outer.spelling()]);
            }
        }
        if matches!(outer, And | Or)
            && let Some(negation) = self.lone_negation(operands)
            && !matches!(self.unit.integer(operands[1]), Some(0 | 1))
        {
            self.report(negation.position, NOT_IN_BITWISE, &[&outer.spelling().repeat(2), &outer.spelling()]);
        }
    }

    /// The comparison or the surprising operator that made a constant, which stands where that did.
    fn folded_operator(&self, constant: &Expression, surprises: &[BinaryOperator]) -> Option<&'static str> {
        let before = self.context.sources.text().get(..constant.position.0 as usize)?.trim_ascii_end().last()?;
        let is_binary = before.is_ascii_alphanumeric() || *before == b')';
        let is_shift = self.is_spelt(constant, "<<") || self.is_spelt(constant, ">>");
        let comparisons = ["==", "!=", "<=", ">=", "<", ">"].into_iter();
        let mut operators = comparisons.chain(surprises.iter().map(|operator| operator.spelling()));
        operators.find(|operator| is_binary && !is_shift && self.is_spelt(constant, operator))
    }

    /// The operands of `||`.
    pub fn logical_precedence(&mut self, operands: [ExpressionId; 2]) {
        for operand in operands.map(|operand| self.bare(operand)).into_iter().flatten() {
            if matches!(operand.kind, ExpressionKind::And(..)) && self.is_spelt(operand, "&&") {
                self.report(operand.position, INSIDE, &[&"&&", &"||"]);
            }
        }
    }

    pub fn comparison_precedence(&mut self, node: &Expression, outer: Comparison, operands: [ExpressionId; 2]) {
        let is_equality = matches!(outer, Comparison::Equal | Comparison::NotEqual);
        for operand in operands.map(|operand| self.bare(operand)).into_iter().flatten() {
            if let ExpressionKind::Compare(inner, ..) = operand.kind
                && self.is_spelt(operand, inner.spelling())
            {
                let message = if is_equality { INSIDE } else { CHAINED };
                self.report(operand.position, message, &[&inner.spelling(), &outer.spelling()]);
            }
        }
        // `!a == 0` means the same whichever way it is read.
        if self.wants(Warning::LogicalNotParentheses)
            && self.lone_negation(operands).is_some()
            && !(is_equality && self.unit.integer(operands[1]) == Some(0))
        {
            self.report(node.position, NOT_IN_COMPARISON, &[]);
        }
    }

    /// The `!` in `!a op b`, where neither `a` nor `b` is a truth value.
    fn lone_negation(&self, [left, right]: [ExpressionId; 2]) -> Option<&'a Expression> {
        let negation = self.bare(left)?;
        let ExpressionKind::Unary(UnaryOperator::Not, negated) = negation.kind else { return None };
        let is_logic = [negated, right].into_iter().any(|operand| self.is_logical(operand));
        (!is_logic && self.is_spelt(negation, "!")).then_some(negation)
    }

    /// A truth value, or truth values joined by `&`, `|` or `^`.
    fn is_logical(&self, operand: ExpressionId) -> bool {
        use BinaryOperator::{And, Or, Xor};
        let node = self.node(self.uncast(self.written(operand)));
        match node.kind {
            ExpressionKind::Binary(And | Or | Xor, _, right) => self.is_logical(right),
            _ => self.is_boolean(node) || self.types.is_bool(self.node(self.written(operand)).ty),
        }
    }
}
