//! Ranges of integers, and the tests that they stand for.

use super::bits::ones;
use ir::Condition::{self, *};
use ir::{Binary, Function, Op, Type, Value};

/// The integers from `first` to `first + extent`, going round past the type's largest if need be. In
/// this form signed and unsigned tests are alike.
#[derive(Clone, Copy)]
pub struct Range {
    pub first: u64,
    pub extent: u64,
    ty: Type,
}

impl Range {
    pub fn between(ty: Type, first: i64, last: i64) -> Range {
        Range { first: ty.unsigned(first), extent: ty.unsigned(last.wrapping_sub(first)), ty }
    }

    /// The integers `x` for which `x condition number`, or `None` if there are none.
    pub fn satisfying(condition: Condition, ty: Type, number: i64) -> Option<Range> {
        let lowest = || 1i64 << (ty.bits() - 1);
        match condition {
            _ if condition.is_float() => None,
            Equal => Some(Range::between(ty, number, number)),
            LessOrEqual => Some(Range::between(ty, lowest(), number)),
            GreaterOrEqual => Some(Range::between(ty, number, lowest().wrapping_sub(1))),
            BelowOrEqual => Some(Range::between(ty, 0, number)),
            AboveOrEqual => Some(Range::between(ty, number, -1)),
            _ => Range::satisfying(condition.negated(), ty, number)?.complement(),
        }
    }

    pub fn complement(self) -> Option<Range> {
        let first = self.first as i64;
        (self.extent < ones(self.ty)).then(|| {
            Range::between(self.ty, first.wrapping_add(self.extent as i64).wrapping_add(1), first.wrapping_sub(1))
        })
    }

    pub fn moved(self, by: i64) -> Range {
        Range { first: self.ty.unsigned((self.first as i64).wrapping_add(by)), ..self }
    }

    /// How far past the start of this range `other` starts, and ends.
    fn span_of(self, other: Range) -> (u128, u128) {
        let start = u128::from(self.ty.unsigned(other.first.wrapping_sub(self.first) as i64));
        (start, start + u128::from(other.extent))
    }

    fn contains(self, other: Range) -> bool {
        self.extent == ones(self.ty) || self.span_of(other).1 <= self.extent.into()
    }

    /// Both together, if they touch and leave something out.
    pub fn union(self, other: Range) -> Option<Range> {
        [(self, other), (other, self)].into_iter().find_map(|(lower, upper)| {
            let (start, end) = lower.span_of(upper);
            (start <= u128::from(lower.extent) + 1 && end < ones(self.ty).into())
                .then(|| Range { extent: lower.extent.max(end as u64), ..lower })
        })
    }

    /// Whether `x condition number` holds for all of the range, or for none of it.
    pub fn decides(self, condition: Condition, number: i64) -> Option<bool> {
        let always =
            |condition| Range::satisfying(condition, self.ty, number).is_some_and(|allowed| allowed.contains(self));
        if always(condition) { Some(true) } else { always(condition.negated()).then_some(false) }
    }
}

/// The value that `test` is about, and the range of it for which the test holds, or else fails.
pub fn tested_range(function: &Function, test: Value, holds: bool) -> Option<(Value, Range)> {
    let Op::Compare(condition, left, right) = function.op(test) else { return None };
    let range = Range::satisfying(
        if holds { condition } else { condition.negated() },
        function.ty(left),
        function.constant(right)?,
    )?;
    Some(match function.op(left) {
        Op::Binary { operator: Binary::Add, left: inner, right, .. } if let Some(added) = function.constant(right) => {
            (inner, range.moved(added.wrapping_neg()))
        }
        _ => (left, range),
    })
}
