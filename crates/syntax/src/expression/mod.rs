//! Expressions (C23 6.5).
//!
//! This file has the grammar of the infix operators, read by precedence climbing: one loop takes all
//! the operators of a chain such as `a + b + c`, so a long sum costs no depth.

mod assignment;
mod call;
mod cast;
mod comparison;
mod conditional;
mod conversion;
mod literal;
mod node;
mod operator;
mod postfix;
mod primary;
mod size;
mod unary;

pub(crate) use assignment::Purpose;
pub(crate) use literal::plain_number;

use crate::Parser;
use crate::tokens::Parsed;
use crate::tree::{BinaryOperator, Comparison, ExpressionId, ExpressionKind, Flags};
use base::source::Position;
use preprocess::Kind;

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    None,
    Comma,
    Assignment,
    Conditional,
    LogicalOr,
    LogicalAnd,
    Or,
    Xor,
    And,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
}

#[derive(Clone, Copy)]
enum Infix {
    Comma,
    Assign,
    Update(BinaryOperator),
    Conditional,
    Logical { is_and: bool },
    Compare(Comparison),
    Binary(BinaryOperator),
}

#[inline]
fn infix(kind: Kind) -> (Precedence, Infix) {
    use {BinaryOperator::*, Infix::*, Precedence as Level};
    match kind {
        Kind::Star => (Level::Product, Binary(Multiply)),
        Kind::Slash => (Level::Product, Binary(Divide)),
        Kind::Percent => (Level::Product, Binary(Remainder)),
        Kind::Plus => (Level::Sum, Binary(Add)),
        Kind::Minus => (Level::Sum, Binary(Subtract)),
        Kind::LessLess => (Level::Shift, Binary(ShiftLeft)),
        Kind::GreaterGreater => (Level::Shift, Binary(ShiftRight)),
        Kind::Less => (Level::Relation, Compare(Comparison::Less)),
        Kind::Greater => (Level::Relation, Compare(Comparison::Greater)),
        Kind::LessEqual => (Level::Relation, Compare(Comparison::LessOrEqual)),
        Kind::GreaterEqual => (Level::Relation, Compare(Comparison::GreaterOrEqual)),
        Kind::EqualEqual => (Level::Equality, Compare(Comparison::Equal)),
        Kind::BangEqual => (Level::Equality, Compare(Comparison::NotEqual)),
        Kind::Ampersand => (Level::And, Binary(And)),
        Kind::Caret => (Level::Xor, Binary(Xor)),
        Kind::Bar => (Level::Or, Binary(Or)),
        Kind::AmpersandAmpersand => (Level::LogicalAnd, Logical { is_and: true }),
        Kind::BarBar => (Level::LogicalOr, Logical { is_and: false }),
        Kind::Question => (Level::Conditional, Conditional),
        Kind::Equal => (Level::Assignment, Assign),
        Kind::StarEqual => (Level::Assignment, Update(Multiply)),
        Kind::SlashEqual => (Level::Assignment, Update(Divide)),
        Kind::PercentEqual => (Level::Assignment, Update(Remainder)),
        Kind::PlusEqual => (Level::Assignment, Update(Add)),
        Kind::MinusEqual => (Level::Assignment, Update(Subtract)),
        Kind::LessLessEqual => (Level::Assignment, Update(ShiftLeft)),
        Kind::GreaterGreaterEqual => (Level::Assignment, Update(ShiftRight)),
        Kind::AmpersandEqual => (Level::Assignment, Update(And)),
        Kind::CaretEqual => (Level::Assignment, Update(Xor)),
        Kind::BarEqual => (Level::Assignment, Update(Or)),
        Kind::Comma => (Level::Comma, Comma),
        _ => (Level::None, Comma),
    }
}

impl Parser<'_> {
    /// expression: assignment-expression ("," assignment-expression)*
    #[inline]
    pub(crate) fn expression(&mut self) -> Parsed<ExpressionId> {
        self.expression_above(Precedence::None)
    }

    /// assignment-expression: conditional-expression | unary-expression assignment-operator assignment-expression
    #[inline]
    pub(crate) fn assignment_expression(&mut self) -> Parsed<ExpressionId> {
        self.expression_above(Precedence::Comma)
    }

    /// conditional-expression: binary-expression ("?" expression? ":" conditional-expression)?
    #[inline]
    pub(crate) fn conditional_expression(&mut self) -> Parsed<ExpressionId> {
        self.expression_above(Precedence::Assignment)
    }

    /// An expression whose operators all bind more tightly than `floor`.
    fn expression_above(&mut self, floor: Precedence) -> Parsed<ExpressionId> {
        self.nested(|parser| {
            let mut left = parser.cast_expression()?;
            loop {
                let (precedence, operator) = infix(parser.token.kind);
                if precedence <= floor {
                    return Ok(left);
                }
                left = parser.infix_operation(left, operator, precedence)?;
            }
        })
    }

    #[inline(never)]
    fn infix_operation(&mut self, left: ExpressionId, operator: Infix, precedence: Precedence) -> Parsed<ExpressionId> {
        let position = self.advance();
        Ok(match operator {
            Infix::Conditional => self.conditional(left, position)?,
            Infix::Logical { is_and } => {
                let left = self.condition(left);
                let is_skipped = self.constant_truth(left) == Some(!is_and);
                let right = self.unevaluated_if(is_skipped, |parser| parser.expression_above(precedence))?;
                self.logical(is_and, left, right, position)
            }
            Infix::Assign => self.assignment_expression().map(|right| self.assign(left, right, position))?,
            Infix::Update(operator) => {
                self.assignment_expression().map(|right| self.update(operator, left, right, false, position))?
            }
            Infix::Comma => self.expression_above(precedence).map(|right| self.comma(left, right, position))?,
            Infix::Compare(comparison) => {
                self.expression_above(precedence).map(|right| self.compare(comparison, left, right, position))?
            }
            Infix::Binary(operator) => {
                self.expression_above(precedence).map(|right| self.binary(operator, left, right, position))?
            }
        })
    }

    #[inline]
    pub(crate) fn unevaluated_if<T>(&mut self, is_skipped: bool, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.surroundings.unevaluated += u32::from(is_skipped);
        let result = rule(self);
        self.surroundings.unevaluated -= u32::from(is_skipped);
        result
    }

    pub(crate) fn comma(&mut self, left: ExpressionId, right: ExpressionId, position: Position) -> ExpressionId {
        let (left, right) = (self.value(left), self.value(right));
        self.add(ExpressionKind::Comma(left, right), self.type_of(right), position)
    }

    /// `first, then` for an expression that the parser spells out.
    pub(crate) fn sequence(&mut self, first: Option<ExpressionId>, then: ExpressionId) -> ExpressionId {
        let Some(first) = first else { return then };
        let sequence = self.comma(first, then, self.node(then).position);
        self.flagged(sequence, Flags::SYNTHETIC)
    }

    /// Puts the preludes from `first` on in front of `value`.
    #[inline]
    pub(crate) fn after_preludes(&mut self, first: usize, mut value: ExpressionId) -> ExpressionId {
        while self.stacks.preludes.len() > first {
            let prelude = self.stacks.preludes.pop();
            value = self.sequence(prelude, value);
        }
        value
    }

    /// The same for an object, which stays an lvalue: `*(preludes, &object)`.
    pub(crate) fn object_after_preludes(&mut self, first: usize, object: ExpressionId) -> ExpressionId {
        if self.stacks.preludes.len() == first {
            return object;
        }
        let position = self.node(object).position;
        let address = self.address_of(object, position);
        let address = self.after_preludes(first, address);
        self.dereference(address, position)
    }
}
