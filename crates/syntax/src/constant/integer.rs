//! Integer arithmetic at any width up to 128 bits.

use super::Outcome;
use crate::tree::{BinaryOperator, Shape};

/// Cuts `value` to the type's width, and extends it again.
#[inline]
pub(crate) fn wrap(shape: Shape, value: u128) -> u128 {
    let Shape::Integer { bits, signed, .. } = shape else { return value };
    let spare = 128 - u32::from(bits);
    if signed { ((value << spare) as i128 >> spare) as u128 } else { value << spare >> spare }
}

#[inline]
pub(crate) fn fits(shape: Shape, value: i128) -> bool {
    wrap(shape, value as u128) == value as u128 && (value >= 0 || matches!(shape, Shape::Integer { signed: true, .. }))
}

/// A shift by the width or more gives what shifting a bit at a time would.
pub(super) fn binary(operator: BinaryOperator, shape: Shape, left: u128, right: u128) -> Option<Outcome> {
    use BinaryOperator::*;
    let Shape::Integer { signed, .. } = shape else { return None };
    let (first, second) = (left as i128, right as i128);
    let (exact, overflowed) = match operator {
        Divide | Remainder if right == 0 => return None,
        ShiftLeft | ShiftRight if second < 0 => return None,
        Add => first.overflowing_add(second),
        Subtract => first.overflowing_sub(second),
        Multiply => first.overflowing_mul(second),
        Divide if signed => first.overflowing_div(second),
        Remainder if signed => {
            (first.wrapping_rem(second), first.checked_div(second).is_none_or(|quotient| !fits(shape, quotient)))
        }
        Divide => ((left / right) as i128, false),
        Remainder => ((left % right) as i128, false),
        And => (first & second, false),
        Or => (first | second, false),
        Xor => (first ^ second, false),
        ShiftLeft => (wrap(shape, left.unbounded_shl(right.min(128) as u32)) as i128, false),
        ShiftRight if signed => (first >> right.min(127), false),
        ShiftRight => (left.unbounded_shr(right.min(128) as u32) as i128, false),
    };
    let bits = wrap(shape, exact as u128);
    Some(Outcome { bits, is_exceptional: signed && (overflowed || bits != exact as u128) })
}
