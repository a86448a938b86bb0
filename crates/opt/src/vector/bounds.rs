//! The least and the most that an integer can be, from the way that it is computed.

use ir::{Binary, Function, Op, Type, Unary, Value};

/// Both ends are read as signed.
#[derive(Clone, Copy)]
pub struct Bounds {
    low: i128,
    high: i128,
}

impl Bounds {
    fn between(low: i128, high: i128) -> Bounds {
        Bounds { low, high }
    }

    fn signed(ty: Type) -> Bounds {
        let half = 1 << (ty.bits().clamp(8, 64) - 1);
        Bounds::between(-half, half - 1)
    }

    fn unsigned(ty: Type) -> Bounds {
        Bounds::between(0, ty.unsigned(-1).into())
    }

    pub fn may_be_negative(self) -> bool {
        self.low < 0
    }

    pub fn union(self, other: Bounds) -> Bounds {
        Bounds::between(self.low.min(other.low), self.high.max(other.high))
    }

    fn is_within(self, other: Bounds) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn fits_signed(self, ty: Type) -> bool {
        self.is_within(Bounds::signed(ty))
    }

    pub fn fits_unsigned(self, ty: Type) -> bool {
        self.is_within(Bounds::unsigned(ty))
    }

    /// The narrowest type that holds it, with a sign if it may be negative and otherwise without.
    pub fn holder(self) -> Type {
        let holds = |&ty: &Type| self.fits_signed(ty) || self.fits_unsigned(ty);
        [Type::I8, Type::I16, Type::I32].into_iter().find(holds).unwrap_or(Type::I64)
    }

    /// The range of a value, given those of its operands.
    pub fn of(function: &Function, value: Value, operand: impl Fn(Value) -> Bounds) -> Bounds {
        let ty = function.ty(value);
        let exact = match function.op(value) {
            _ if !ty.is_integer() => None,
            Op::Constant(number) => Some(Bounds::between(number.into(), number.into())),
            Op::Compare(..) => Some(Bounds::between(0, 1)),
            Op::Select { then, otherwise, .. } => Some(operand(then).union(operand(otherwise))),
            Op::Unary(Unary::ZeroExtend, narrow) if operand(narrow).may_be_negative() => {
                Some(Bounds::unsigned(function.ty(narrow)))
            }
            Op::Unary(Unary::ZeroExtend | Unary::SignExtend | Unary::Truncate, other) => Some(operand(other)),
            Op::Unary(Unary::Negate, other) => Some(Bounds::between(-operand(other).high, -operand(other).low)),
            Op::Binary { operator, left, right, .. } => Bounds::combined(operator, ty, operand(left), operand(right)),
            _ => None,
        };
        exact.filter(|range| range.fits_signed(ty)).unwrap_or(Bounds::signed(ty))
    }

    /// As [`Bounds::of`], looking only `depth` operations back.
    pub fn glimpsed(function: &Function, value: Value, depth: u8) -> Bounds {
        Bounds::of(function, value, |operand| match depth {
            0 if !function.op(operand).is_fixed() => Bounds::signed(function.ty(operand)),
            _ => Bounds::glimpsed(function, operand, depth.saturating_sub(1)),
        })
    }

    fn combined(operator: Binary, ty: Type, left: Bounds, right: Bounds) -> Option<Bounds> {
        let count = (right.low == right.high && (0..ty.bits().into()).contains(&right.low)).then_some(right.low);
        Some(match operator {
            Binary::Add => Bounds::between(left.low + right.low, left.high + right.high),
            Binary::Subtract => Bounds::between(left.low - right.high, left.high - right.low),
            Binary::Multiply => {
                let corners =
                    [left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high];
                Bounds::between(corners.into_iter().min()?, corners.into_iter().max()?)
            }
            Binary::And => {
                let bounds = [left, right].into_iter().filter(|side| !side.may_be_negative());
                Bounds::between(0, bounds.map(|side| side.high).min()?)
            }
            Binary::Or | Binary::Xor if !left.union(right).may_be_negative() => {
                Bounds::between(0, (left.high.max(right.high) as u128 + 1).next_power_of_two() as i128 - 1)
            }
            Binary::ShiftLeft => Bounds::between(left.low << count?, left.high << count?),
            Binary::UnsignedShiftRight if left.may_be_negative() => {
                Bounds::between(0, Bounds::unsigned(ty).high >> count?)
            }
            Binary::UnsignedShiftRight | Binary::SignedShiftRight => {
                Bounds::between(left.low >> count?, left.high >> count?)
            }
            _ => return None,
        })
    }
}
