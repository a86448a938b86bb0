//! Division by a constant, as a multiplication by its reciprocal (Granlund and Montgomery, 1994).

use super::Simplifier;
use ir::Binary::{self, *};
use ir::{Level, Op, Type, Unary, Value};

/// The smallest `shift` for which `x / divisor` is `x * multiplier >> shift` for every `x` below
/// `1 << bits`, with that multiplier.
fn reciprocal(divisor: u64, bits: u32, least_shift: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let attempt = |shift: u32| {
        // The power of two can be 2^128, so this works from the number just below it.
        let below = u128::MAX >> (128 - shift);
        let excess = divisor - 1 - below % divisor;
        (excess <= 1 << (shift - bits).min(64)).then_some((below / divisor + 1, shift))
    };
    (least_shift.max(bits)..).find_map(attempt).expect("a shift of `bits` plus the divisor's own width always works")
}

impl Simplifier<'_> {
    pub(super) fn rewrite_division(&mut self, operator: Binary, left: Value, right: Value) -> Option<Value> {
        let (is_signed, is_remainder) = (
            matches!(operator, SignedDivide | SignedRemainder),
            matches!(operator, SignedRemainder | UnsignedRemainder),
        );
        if is_signed && self.is_non_negative(right) && self.is_known_non_negative(left) {
            return Some(self.binary(if is_remainder { UnsignedRemainder } else { UnsignedDivide }, left, right));
        }
        let (ty, divisor) = (self.ty(left), self.number(right).filter(|&divisor| divisor != 0)?);
        let magnitude = if is_signed { divisor.unsigned_abs() } else { ty.unsigned(divisor) };
        // The multiplication is longer, and would hide the division from the rules of a caller.
        if !magnitude.is_power_of_two() && (!self.function.traits.is_final || self.function.traits.level == Level::Size)
        {
            return None;
        } else if is_remainder && !is_signed && magnitude.is_power_of_two() {
            return Some(self.binary_with(And, left, divisor.wrapping_sub(1)));
        }
        let quotient =
            if is_signed { self.signed_quotient(left, magnitude) } else { self.unsigned_quotient(left, magnitude) };
        if !is_remainder {
            return Some(if is_signed && divisor < 0 { self.unary(Unary::Negate, ty, quotient) } else { quotient });
        }
        let whole = self.binary_with(Multiply, quotient, magnitude as i64);
        Some(self.binary(Subtract, left, whole))
    }

    fn unsigned_quotient(&mut self, dividend: Value, divisor: u64) -> Value {
        let (ty, word) = (self.ty(dividend), self.module.options.word);
        if divisor.is_power_of_two() {
            return self.binary_with(UnsignedShiftRight, dividend, divisor.ilog2().into());
        }
        let (multiplier, shift) = reciprocal(divisor, 64 - self.possible(dividend).leading_zeros(), ty.bits());
        if multiplier >> ty.bits() == 0 && ty < word && shift < word.bits() {
            return self.widened_product(dividend, Unary::ZeroExtend, multiplier as i64, shift);
        }
        let (high, shift) =
            (self.binary_with(UnsignedMultiplyHigh, dividend, multiplier as i64), i64::from(shift - ty.bits()));
        if multiplier >> ty.bits() == 0 {
            return self.binary_with(UnsignedShiftRight, high, shift);
        }
        // The multiplier's top bit did not fit, so the dividend is added once more, halved against overflow.
        let rest = self.binary(Subtract, dividend, high);
        let half = self.binary_with(UnsignedShiftRight, rest, 1);
        let mean = self.binary(Add, half, high);
        self.binary_with(UnsignedShiftRight, mean, shift - 1)
    }

    /// A shift rounds down and C rounds toward zero, so a negative dividend needs correcting.
    fn signed_quotient(&mut self, dividend: Value, divisor: u64) -> Value {
        let ty = self.ty(dividend);
        let sign = self.binary_with(SignedShiftRight, dividend, (ty.bits() - 1).into());
        if divisor.is_power_of_two() {
            let bias = self.binary_with(And, sign, divisor.wrapping_sub(1) as i64);
            let biased = self.binary(Add, dividend, bias);
            return self.binary_with(SignedShiftRight, biased, divisor.ilog2().into());
        }
        let (multiplier, shift) = reciprocal(divisor, ty.bits() - 1, ty.bits());
        let rounded_down = if ty < self.module.options.word {
            self.widened_product(dividend, Unary::SignExtend, multiplier as i64, shift)
        } else {
            // A multiplier with its top bit set is read as negative, which leaves out one dividend.
            let high = self.binary_with(SignedMultiplyHigh, dividend, multiplier as i64);
            let high = if multiplier >> (ty.bits() - 1) == 0 { high } else { self.binary(Add, high, dividend) };
            self.binary_with(SignedShiftRight, high, (shift - ty.bits()).into())
        };
        self.binary(Subtract, rounded_down, sign)
    }

    fn widened_product(&mut self, value: Value, extension: Unary, multiplier: i64, shift: u32) -> Value {
        let wide = self.make(Type::I64, Op::Unary(extension, value));
        let product = self.binary_with(Multiply, wide, multiplier);
        let shifted = self.binary_with(
            if extension == Unary::SignExtend { SignedShiftRight } else { UnsignedShiftRight },
            product,
            shift.into(),
        );
        self.resize(shifted, self.ty(value))
    }
}

#[cfg(test)]
mod tests {
    use super::reciprocal;

    #[test]
    fn reciprocals_are_exact_for_every_small_dividend() {
        for divisor in (3..300u64).filter(|divisor| !divisor.is_power_of_two()) {
            let (multiplier, shift) = reciprocal(divisor, 12, 12);
            assert!(
                (0..1 << 12).all(|x| u128::from(x / divisor) == (u128::from(x) * multiplier) >> shift),
                "{divisor}"
            );
        }
        assert_eq!(reciprocal(10, 64, 64), (0xcccc_cccc_cccc_cccd, 67));
    }
}
