//! Builtins whose arguments are all constants.

use crate::Parser;
use crate::constant::float;
use crate::tree::*;

impl Parser<'_> {
    pub(super) fn fold_builtin(&self, builtin: Builtin, arguments: &[ExpressionId]) -> Option<u128> {
        let (first, last) = (self.unit.constant(*arguments.first()?)?, self.unit.constant(*arguments.last()?)?);
        let ty = self.type_of(arguments[0]);
        let format = match self.types().shape(ty) {
            Shape::Float(format) => format,
            _ => return fold_bits(builtin, first, self.types().width(ty)),
        };
        Some(match builtin {
            Builtin::SignBit => (first & float::sign_bit(format) != 0).into(),
            Builtin::AbsoluteValue => float::absolute(format, first),
            Builtin::CopySign => float::absolute(format, first) | last & float::sign_bit(format),
            Builtin::IsUnordered => float::compare(format, first, last).is_none().into(),
            Builtin::QuietCompare(comparison) => self.types().compare_numbers(comparison, first, last, ty).into(),
            _ => return None,
        })
    }

    /// Whether the exact result of an operation on two constants is outside the range of `shape`.
    pub(super) fn constant_overflows(
        &self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
        shape: Shape,
    ) -> Option<bool> {
        let narrow = |operand| self.unit.integer(operand).filter(|_| self.types().width(self.type_of(operand)) <= 64);
        let (left, right) = (narrow(left)?, narrow(right)?);
        let exact = match operator {
            BinaryOperator::Add => Some(left + right),
            BinaryOperator::Subtract => Some(left - right),
            _ => left.checked_mul(right),
        };
        match exact {
            Some(exact) => Some(!crate::constant::integer::fits(shape, exact)),
            None => Some(!matches!(shape, Shape::Integer { bits: 128, signed: false, .. })),
        }
    }
}

fn fold_bits(builtin: Builtin, value: u128, width: u32) -> Option<u128> {
    let at_top = value.unbounded_shl(128 - width);
    Some(match builtin {
        Builtin::ByteSwap => at_top.swap_bytes(),
        Builtin::CountLeadingZeros => at_top.leading_zeros().min(width).into(),
        Builtin::CountTrailingZeros => value.trailing_zeros().min(width).into(),
        Builtin::CountOnes => at_top.count_ones().into(),
        Builtin::Parity => (at_top.count_ones() & 1).into(),
        Builtin::FindFirstSet => (if value == 0 { 0 } else { value.trailing_zeros() + 1 }).into(),
        Builtin::CountRedundantSignBits => (at_top.leading_zeros().max(at_top.leading_ones()).min(width) - 1).into(),
        _ => return None,
    })
}
