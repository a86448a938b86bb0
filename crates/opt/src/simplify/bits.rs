//! What is known about a value's bits, and the rules for bitwise operations and shifts.

use super::Simplifier;
use ir::Binary::{self, *};
use ir::{Op, Type, Unary, Value};

/// Ones in all of a type's bits.
pub fn ones(ty: Type) -> u64 {
    ty.unsigned(-1)
}

/// Ones from the highest set bit down.
fn smeared(bits: u64) -> u64 {
    u64::MAX.unbounded_shr(bits.leading_zeros())
}

impl Simplifier<'_> {
    /// The bits that may be set. This is also the most that the value can be, unsigned.
    pub(super) fn possible(&self, value: Value) -> u64 {
        let ty = self.ty(value);
        self.number(value)
            .map_or_else(|| ones(ty) & !self.zeros.get(value).copied().unwrap_or(0), |number| ty.unsigned(number))
    }

    pub(super) fn is_non_negative(&self, value: Value) -> bool {
        self.possible(value) >> (self.ty(value).bits() - 1) == 0
    }

    pub(super) fn possible_bits_of(&self, op: Op, ty: Type) -> u64 {
        match op {
            _ if !ty.is_integer() => u64::MAX,
            Op::Compare(..) => 1,
            Op::Select { then, otherwise, .. } => self.possible(then) | self.possible(otherwise),
            Op::Unary(Unary::ZeroExtend | Unary::Truncate, operand) => self.possible(operand),
            Op::Binary { operator, left, right, .. } => self.possible_result(operator, ty, left, right),
            _ => u64::MAX,
        }
    }

    fn possible_result(&self, operator: Binary, ty: Type, left: Value, right: Value) -> u64 {
        let (first, second) = (self.possible(left), self.possible(right));
        let count = self.number(right).filter(|&count| (count as u64) < ty.bits().into()).map(|count| count as u32);
        let bounded =
            |most: Option<u64>, low_zeros: u32| most.map_or(u64::MAX, smeared) & u64::MAX.unbounded_shl(low_zeros);
        match (operator, count) {
            (And, _) => first & second,
            (Or | Xor, _) => first | second,
            (Add, _) => bounded(first.checked_add(second), (first | second).trailing_zeros()),
            (Multiply, _) => bounded(first.checked_mul(second), first.trailing_zeros() + second.trailing_zeros()),
            (ShiftLeft, Some(count)) => first << count,
            (UnsignedShiftRight, Some(count)) => first >> count,
            (UnsignedShiftRight | UnsignedDivide, _) => smeared(first),
            (UnsignedRemainder, _) => smeared(first.min(second)),
            _ => u64::MAX,
        }
    }

    /// An existing value that agrees with this one in the `wanted` bits, and is simpler if one is.
    pub(super) fn strip(&self, mut value: Value, wanted: u64) -> Value {
        while let Op::Binary { operator, left, right, .. } = self.op(value) {
            // A sum's bits depend on all those below them.
            let felt = if operator == Add { smeared(wanted) } else { wanted };
            value = match operator {
                And if self.number(right).is_some_and(|mask| wanted & self.possible(left) & !(mask as u64) == 0) => {
                    left
                }
                Or | Xor | Add if self.possible(right) & felt == 0 => left,
                Or | Xor | Add if self.possible(left) & felt == 0 => right,
                _ => break,
            };
        }
        value
    }

    pub(super) fn rewrite_bitwise(&mut self, operator: Binary, left: Value, right: Value) -> Option<Value> {
        let ty = self.ty(left);
        match operator {
            _ if let Some(number) = self.number(right) => self.bitwise_with_constant(operator, left, number),
            _ if left == right => Some(if operator == Xor { self.constant(ty, 0) } else { left }),
            And if self.possible(left) & self.possible(right) == 0 => Some(self.constant(ty, 0)),
            And => self.merge_tests(operator, left, right),
            Xor if let Some(rest) = self.beside(left, Xor, right).or(self.beside(right, Xor, left)) => Some(rest),
            _ => self
                .rotation(left, right)
                .or_else(|| self.rotation(right, left))
                .or_else(|| self.merge_tests(operator, left, right)),
        }
    }

    fn bitwise_with_constant(&mut self, operator: Binary, left: Value, number: i64) -> Option<Value> {
        let (ty, possible) = (self.ty(left), self.possible(left));
        let bits = ty.unsigned(number);
        if let Some((inner, other)) = self.with_constant(left, operator) {
            return Some(self.binary_with(operator, inner, crate::fold::binary(operator, ty, number, other)?));
        }
        Some(match (operator, self.op(left)) {
            (And, _) if bits & possible == 0 => self.constant(ty, 0),
            (And, _) if possible & !bits == 0 => left,
            (And, _) if self.strip(left, bits) != left => self.binary_with(And, self.strip(left, bits), number),
            (And, Op::Unary(Unary::SignExtend, narrow)) if bits & !ones(self.ty(narrow)) == 0 => {
                let widened = self.resize(narrow, ty);
                self.binary_with(And, widened, number)
            }
            (Or | Xor, _) if number == 0 => left,
            (Or, _) if possible & !bits == 0 => self.constant(ty, number),
            (Xor, _) if number == -1 => self.unary(Unary::Not, ty, left),
            (Xor, Op::Compare(condition, first, second)) if number == 1 => {
                self.compare(condition.negated(), first, second)
            }
            _ => return None,
        })
    }

    /// `x << n | x >> (width - n)`, in the ways that people write it.
    pub(super) fn rotation(&mut self, left: Value, right: Value) -> Option<Value> {
        let ((source, up), (other, down)) =
            (self.operands(left, ShiftLeft)?, self.operands(right, UnsignedShiftRight)?);
        let width = i64::from(self.ty(source).bits());
        let is_rest_of = |rest: Value, count: Value| match (self.number(rest), self.number(count)) {
            (Some(rest), Some(count)) => rest.wrapping_add(count) == width && rest > 0 && count > 0,
            _ => self
                .operands(rest, Subtract)
                .is_some_and(|(whole, taken)| self.number(whole) == Some(width) && taken == count),
        };
        (source == other && (is_rest_of(down, up) || is_rest_of(up, down))).then(|| self.binary(RotateLeft, source, up))
    }

    pub(super) fn rewrite_shift(&mut self, operator: Binary, left: Value, right: Value) -> Option<Value> {
        let ty = self.ty(left);
        if self.number(left) == Some(0) || self.number(left) == Some(-1) && operator == SignedShiftRight {
            return Some(left);
        } else if operator == SignedShiftRight && self.is_non_negative(left) {
            return Some(self.binary(UnsignedShiftRight, left, right));
        } else if let Op::Unary(Unary::ZeroExtend | Unary::SignExtend, narrow) = self.op(right) {
            return Some(self.binary(operator, left, narrow));
        }
        let count = self.number(right).filter(|&count| (count as u64) < ty.bits().into())?;
        let felt = match operator {
            _ if count == 0 => return Some(left),
            _ if self.ty(right) != Type::I32 => return Some(self.binary_with(operator, left, count)),
            ShiftLeft => ones(ty) >> count,
            RotateLeft => return None,
            _ => ones(ty) >> count << count,
        };
        if self.possible(left) & felt == 0 {
            return Some(self.constant(ty, 0));
        } else if self.strip(left, felt) != left {
            return Some(self.binary_with(operator, self.strip(left, felt), count));
        }
        self.shift_of_operation(operator, left, count)
    }

    fn shift_of_operation(&mut self, operator: Binary, left: Value, count: i64) -> Option<Value> {
        let (ty, Op::Binary { operator: inner, left: source, right, .. }) = (self.ty(left), self.op(left)) else {
            return None;
        };
        let (other, width) = (self.number(right)?, i64::from(ty.bits()));
        Some(match (inner, operator) {
            _ if inner.is_shift() && !(0..width).contains(&other) => return None,
            _ if inner == operator && (other + count < width || operator == SignedShiftRight) => {
                self.binary_with(operator, source, (other + count).min(width - 1))
            }
            (ShiftLeft, UnsignedShiftRight) if other == count => {
                self.binary_with(And, source, (ones(ty) >> count) as i64)
            }
            (UnsignedShiftRight | SignedShiftRight, ShiftLeft) if other == count => {
                self.binary_with(And, source, -1 << count)
            }
            (ShiftLeft, SignedShiftRight) if other == count && matches!(width - count, 8 | 16 | 32) => {
                let narrow = self.resize(source, Type::integer((width - count) as u32 / 8));
                self.unary(Unary::SignExtend, ty, narrow)
            }
            (Multiply, ShiftLeft) => self.binary_with(Multiply, source, other << count),
            // The constant can then join an address's displacement.
            (Add, ShiftLeft) if ty == self.module.options.word => {
                let shifted = self.binary_with(ShiftLeft, source, count);
                self.binary_with(Add, shifted, other << count)
            }
            _ => return None,
        })
    }
}
