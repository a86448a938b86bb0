//! The values that an integer expression can take, as far as its own operators show.
//!
//! A range is only ever a reason to keep quiet. So it is hopeful: arithmetic is taken not to overflow,
//! and what lies beyond the horizon is taken to be harmless.

use crate::check::Check;
use crate::reading::HORIZON;
use syntax::tree::ExpressionKind::*;
use syntax::tree::{BinaryOperator, Expression, ExpressionId, Type, UnaryOperator};

#[derive(Clone, Copy)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub const TRUTH: Range = Range { low: 0, high: 1 };

    pub fn single(value: i128) -> Range {
        Range { low: value, high: value }
    }

    fn of_bits(bits: u32, is_signed: bool) -> Range {
        let high = i128::MAX >> 127_u32.saturating_sub(bits.saturating_sub(is_signed.into()));
        Range { low: if is_signed { !high } else { 0 }, high }
    }

    pub fn contains(self, other: Range) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn union(self, other: Range) -> Range {
        Range { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// `None` if nothing is known but the type.
    fn combine(self, operator: BinaryOperator, other: Range) -> Option<Range> {
        use BinaryOperator::*;
        let high = match operator {
            And => [self, other].iter().filter(|range| range.low >= 0).map(|range| range.high).min()?,
            _ if self.low < 0 => return None,
            ShiftRight => self.high >> other.low.clamp(0, 127),
            ShiftLeft => self.high.saturating_mul(1 << other.high.clamp(0, 126)),
            Remainder if other.low > 0 => self.high.min(other.high - 1),
            Remainder => self.high,
            _ if other.low < 0 => return None,
            Divide => self.high / other.low.max(1),
            Add => self.high.saturating_add(other.high),
            Multiply => self.high.saturating_mul(other.high),
            Or | Xor => Range::of_bits(128 - (self.high | other.high).leading_zeros(), false).high,
            Subtract => return None,
        };
        Some(Range { low: 0, high })
    }
}

impl Check<'_> {
    pub fn range_of_type(&self, ty: Type) -> Range {
        Range::of_bits(self.types.width(ty), self.types.is_signed(ty))
    }

    /// The values that its type allows, or its width if it is a bit-field.
    fn declared_range(&self, expression: ExpressionId) -> Range {
        let ty = self.node(expression).ty;
        let bits = self.unit.bit_field(expression).map_or(self.types.width(ty), |bits| bits.width.into());
        Range::of_bits(bits, self.types.is_signed(ty))
    }

    pub fn range(&self, expression: ExpressionId) -> Range {
        self.range_within(expression, HORIZON)
    }

    fn range_within(&self, expression: ExpressionId, depth: u32) -> Range {
        let (node, whole) = (self.node(expression), self.declared_range(expression));
        let Some(depth) = depth.checked_sub(1) else { return Range::TRUTH };
        let range = |operand| self.range_within(operand, depth);
        let narrower = match node.kind {
            Integer(_) | WideConstant(_) => self.unit.integer(expression).map(Range::single),
            _ if self.is_boolean(node) => Some(Range::TRUTH),
            Convert(operand) if self.types.is_integer(self.node(operand).ty) => Some(range(operand)),
            Binary(BinaryOperator::Multiply, left, right) if self.are_same(left, right) => {
                Some(Range { low: 0, ..whole })
            }
            Binary(operator, left, right) => range(left)
                .combine(operator, range(right))
                .map(|range| Range { high: range.high.min(whole.high), ..range }),
            Conditional { then, otherwise, .. } if self.negates(then, otherwise) || self.negates(otherwise, then) => {
                Some(Range { low: 0, ..whole })
            }
            Conditional { then, otherwise, .. } => Some(range(then).union(range(otherwise))),
            Comma(_, value) | Assign { value, .. } | Block { result: Some(value), .. } => Some(range(value)),
            // A temporary of the parser's, such as the middle of `a ?: b`.
            Local(local) if self.bodies.locals[local].name.is_none() => Some(Range::TRUTH),
            Local(local) => self.bodies.locals[local].constant.map(range),
            _ => self.is_natural(node).then_some(Range { low: 0, ..whole }),
        };
        narrower.filter(|&narrower| whole.contains(narrower)).unwrap_or(whole)
    }

    /// Whether they look like the two sides of `x < 0 ? -x : x`.
    fn negates(&self, negation: ExpressionId, other: ExpressionId) -> bool {
        let Unary(UnaryOperator::Negate, operand) = self.node(negation).kind else { return false };
        std::mem::discriminant(&self.node(operand).kind) == std::mem::discriminant(&self.node(other).kind)
    }

    /// Counts of bits are never negative. A static constant may be, but gcc would know.
    fn is_natural(&self, node: &Expression) -> bool {
        use syntax::tree::Builtin::{AtomicLoad, AtomicUpdate, Expect, VaArg};
        match node.kind {
            Symbol(symbol) => node.ty.is_const() && self.unit.symbols[symbol].is_defined(),
            Builtin { builtin, .. } => !matches!(builtin, VaArg | Expect | AtomicLoad | AtomicUpdate { .. }),
            Call { callee, .. } => self.called(callee).is_some_and(|it| self.library_name(it).starts_with(b"ffs")),
            _ => false,
        }
    }
}
