//! Shapes of scalar code for which machines have vector instructions of their own.

use crate::extremes;
use ir::{Binary, Condition, Function, Op, Unary, Value};

#[derive(Clone, Copy, PartialEq)]
pub struct Extreme {
    pub is_maximum: bool,
    pub is_signed: bool,
}

/// A choice of the smaller or the larger of two values, and those values.
pub fn extreme(function: &Function, value: Value) -> Option<(Extreme, Value, Value)> {
    use Condition::*;
    let Op::Select { condition, then, otherwise } = function.op(value) else { return None };
    let Op::Compare(condition, left, right) = function.op(condition) else { return None };
    let (is_left_larger, is_signed) = match condition {
        Less | LessOrEqual | FloatLess | FloatAtMost => (false, true),
        Greater | GreaterOrEqual | FloatNotLess | FloatNotAtMost => (true, true),
        Below | BelowOrEqual => (false, false),
        Above | AboveOrEqual => (true, false),
        _ => return None,
    };
    let is_match = [(left, right), (right, left)].contains(&(then, otherwise));
    is_match.then_some((Extreme { is_maximum: is_left_larger == (then == left), is_signed }, left, right))
}

pub fn exact_extreme(function: &Function, value: Value) -> Option<(&'static str, [Value; 2])> {
    let Op::Select { condition, then, otherwise } = function.op(value) else { return None };
    extremes::row_for(function.op(condition), then, otherwise)
}

/// The integer whose magnitude `value` is.
pub fn absolute(function: &Function, value: Value) -> Option<Value> {
    let Op::Select { condition, then, otherwise } = function.op(value) else { return None };
    let Op::Compare(condition, tested, bound) = function.op(condition) else { return None };
    let (kept, negated) = match (condition, function.constant(bound)?) {
        (Condition::Less, 0 | 1) => (otherwise, then),
        (Condition::Greater, -1 | 0) => (then, otherwise),
        _ => return None,
    };
    (kept == tested && function.op(negated) == Op::Unary(Unary::Negate, tested)).then_some(tested)
}

/// The operands of `value`, if it is this operation.
pub fn operands(function: &Function, value: Value, wanted: Binary) -> Option<[Value; 2]> {
    function.operands(value, wanted).map(Into::into)
}

/// A constant by which `shifted` can be shifted.
pub fn shift_count(function: &Function, shifted: Value, count: Value) -> Option<u32> {
    function.constant(count)?.try_into().ok().filter(|&count| count < function.ty(shifted).bits())
}

/// Whether the value is a comparison, or is made from comparisons by logic.
pub fn is_truth(function: &Function, value: Value, depth: u8) -> bool {
    match function.op(value) {
        Op::Compare(..) | Op::Constant(0 | 1) => function.ty(value).is_integer(),
        Op::Binary { operator: Binary::And | Binary::Or | Binary::Xor, left, right, .. } if depth > 0 => {
            is_truth(function, left, depth - 1) && is_truth(function, right, depth - 1)
        }
        _ => false,
    }
}
