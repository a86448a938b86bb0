//! Constant expressions (C23 6.6).
//!
//! An operator on real constants is folded as its node is made, so most constant expressions are
//! already a single node when someone asks. What is left for [`evaluate`] is what only a static
//! initializer may do: take addresses, and do the arithmetic that would raise an exception at run time.
//!
//! A number is a `u128`: an integer extended as its type's sign says, or a floating value's bits in the
//! target's format. The host's floating point is never involved.

mod evaluate;
pub(crate) mod float;
pub(crate) mod integer;
pub(crate) mod mathematics;

pub(crate) use evaluate::{Reading, Value};

use crate::Parser;
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::{BinaryOperator, Comparison, ExpressionId, Flags, Shape, SymbolId, Type, Types, UnaryOperator, Unit};
use std::cmp::Ordering;

messages! {
    NOT_CONSTANT = error("{} is not an integer constant");
    NOT_INTEGER = error("{} has non-integer type '{}'");
    LOOSE = violation(Pedantic, "{} is not an integer constant expression");
}

/// The result of an operation, and whether it overflowed or was otherwise invalid.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub bits: u128,
    pub is_exceptional: bool,
}

/// Operations on the numbers of any real or pointer type.
impl Types {
    #[inline]
    pub(crate) fn convert_number(&self, bits: u128, from: Type, to: Type) -> Option<u128> {
        Some(match (self.shape(from), self.shape(to)) {
            (_, Shape::Integer { bits: 1, .. }) if self.is_bool(to) => self.is_true(bits, from).into(),
            (Shape::Integer { .. }, to @ Shape::Integer { .. }) => integer::wrap(to, bits),
            (Shape::Integer { signed, .. }, Shape::Float(to)) => float::from_integer(to, bits, signed),
            (Shape::Float(from), Shape::Integer { bits: width, signed, .. }) => {
                float::to_integer(from, bits, width, signed).bits
            }
            (Shape::Float(from), Shape::Float(to)) => float::convert(from, to, bits),
            _ => return None,
        })
    }

    /// Whether a floating number is too large for the integer type `to`.
    pub(crate) fn is_out_of_range(&self, bits: u128, from: Type, to: Type) -> bool {
        let (Shape::Float(format), Shape::Integer { bits: width @ 2.., signed, .. }) =
            (self.shape(from), self.shape(to))
        else {
            return false;
        };
        float::to_integer(format, bits, width, signed).is_exceptional
    }

    #[inline]
    pub(crate) fn is_true(&self, bits: u128, ty: Type) -> bool {
        match self.shape(ty) {
            Shape::Float(format) => float::absolute(format, bits) != 0,
            _ => bits != 0,
        }
    }

    #[inline]
    pub(crate) fn unary_number(&self, operator: UnaryOperator, bits: u128, ty: Type) -> Option<Outcome> {
        match (operator, self.shape(ty)) {
            (UnaryOperator::Not, _) => Some(Outcome { bits: (!self.is_true(bits, ty)).into(), is_exceptional: false }),
            (UnaryOperator::Negate, Shape::Float(format)) => {
                Some(Outcome { bits: float::negate(format, bits), is_exceptional: false })
            }
            (UnaryOperator::Negate, shape) => integer::binary(BinaryOperator::Subtract, shape, 0, bits),
            (UnaryOperator::Complement, shape) => integer::binary(BinaryOperator::Xor, shape, u128::MAX, bits),
        }
    }

    /// `None` if it has no value at all, as with an integer division by zero.
    #[inline]
    pub(crate) fn binary_number(&self, operator: BinaryOperator, left: u128, right: u128, ty: Type) -> Option<Outcome> {
        match self.shape(ty) {
            Shape::Float(format) => float::binary(operator, format, left, right),
            shape => integer::binary(operator, shape, left, right),
        }
    }

    #[inline]
    pub(crate) fn compare_numbers(&self, comparison: Comparison, left: u128, right: u128, ty: Type) -> bool {
        let ordering = match self.shape(ty) {
            Shape::Float(format) => float::compare(format, left, right),
            Shape::Integer { signed: true, .. } => Some((left as i128).cmp(&(right as i128))),
            _ => Some(left.cmp(&right)),
        };
        ordering.map_or(comparison == Comparison::NotEqual, |ordering| comparison.holds(ordering))
    }
}

impl Comparison {
    /// Its result for operands that stand in this order.
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Comparison::Equal => ordering.is_eq(),
            Comparison::NotEqual => ordering.is_ne(),
            Comparison::Less => ordering.is_lt(),
            Comparison::LessOrEqual => ordering.is_le(),
            Comparison::Greater => ordering.is_gt(),
            Comparison::GreaterOrEqual => ordering.is_ge(),
        }
    }
}

impl Unit {
    /// Whether a constant keeps its value when it is converted to `to`.
    pub fn converts_exactly(&self, constant: ExpressionId, to: Type) -> bool {
        let (bits, from) = (self.constant(constant), self.bodies.expressions[constant].ty);
        let there = bits.and_then(|bits| self.types.convert_number(bits, from, to));
        // An integer that is rounded up past its type's largest would come back as that.
        let escapes = there.is_some_and(|there| self.types.is_out_of_range(there, to, from));
        !escapes && there.and_then(|there| self.types.convert_number(there, to, from)) == bits
    }
}

impl Parser<'_> {
    /// Whether a result of this type depends on the rounding mode that the program will have set. A static
    /// initializer is still rounded to nearest, by [`evaluate`].
    #[inline]
    pub(crate) fn rounds_at_run_time(&self, ty: Type) -> bool {
        let is_strict = |function: SymbolId| {
            self.context().language.has_strict_floats() || self.unit.symbols[function].attributes.strict_floats
        };
        self.types().is_float(ty) && self.function.symbol.is_some_and(is_strict)
    }

    /// constant-expression: conditional-expression
    ///
    /// `None` after reporting that `what` is no integer constant.
    pub(crate) fn integer_constant_expression(&mut self, what: &str) -> Parsed<Option<i128>> {
        let expression = self.conditional_expression()?;
        Ok(self.required_integer(expression, what))
    }

    pub(crate) fn required_integer(&mut self, expression: ExpressionId, what: &str) -> Option<i128> {
        let expression = self.value(expression);
        let node = *self.node(expression);
        if !self.types().is_integer(node.ty) {
            self.report(node.position, NOT_INTEGER, &[&what, &node.ty]);
            return None;
        }
        let value = self.folded_integer(expression);
        if value.is_none() {
            self.report(node.position, NOT_CONSTANT, &[&what]);
        } else if node.flags.has(Flags::LOOSE) || self.unit.integer(expression).is_none() {
            self.report(node.position, LOOSE, &[&what]);
        }
        value
    }

    /// Like gcc, we take any integer whose value we can tell, such as the distance between two members.
    #[inline]
    pub(crate) fn folded_integer(&self, expression: ExpressionId) -> Option<i128> {
        self.unit.integer(expression).or_else(|| match self.unit.evaluate(expression, Reading::Literals)? {
            Value::Number(bits) => Some(bits as i128),
            _ => None,
        })
    }
}
