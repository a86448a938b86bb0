//! Arithmetic on constants, exactly as the machine would do it. What would trap, or raise a floating
//! exception other than "inexact", is left for run time.

use ir::{Binary, Condition, Function, Op, Type, Unary, Value};

/// The value of a computation, if `known` gives all of its operands.
pub fn evaluate(function: &Function, op: Op, ty: Type, known: impl Fn(Value) -> Option<i64>) -> Option<i64> {
    let rounds =
        matches!(op, Op::Binary { .. } | Op::Unary(Unary::SquareRoot | Unary::IntegerToFloat | Unary::FloatToFloat, _))
            && !ty.is_integer();
    let result = match op {
        _ if rounds && function.traits.has_strict_floats => return None,
        Op::Unary(operator, operand) => unary(operator, function.ty(operand), ty, known(operand)?)?,
        Op::Binary { operator, left, right, .. } if operator.is_float() => {
            float_binary(operator, ty, known(left)?, known(right)?)?
        }
        Op::Binary { operator, left, right, .. } => binary(operator, ty, known(left)?, known(right)?)?,
        Op::Compare(condition, left, right) => {
            compare(condition, function.ty(left), known(left)?, known(right)?)?.into()
        }
        Op::Select { condition, then, otherwise } => known(if known(condition)? != 0 { then } else { otherwise })?,
        _ => return None,
    };
    Some(ty.wrap(result))
}

/// Every `float` is exactly a `double`, and rounding a `double` result of the four operations or of a
/// square root to `float` gives what `float` arithmetic would.
pub fn float(ty: Type, bits: i64) -> Option<f64> {
    match ty {
        Type::F32 => Some(f32::from_bits(bits as u32).into()),
        Type::F64 => Some(f64::from_bits(bits as u64)),
        _ => None,
    }
}

/// The bits of a result, if it is a normal number or a zero.
pub fn float_bits(ty: Type, number: f64) -> Option<i64> {
    match ty {
        Type::F32 => ((number as f32).is_normal() || number == 0.0).then_some((number as f32).to_bits().into()),
        Type::F64 => (number.is_normal() || number == 0.0).then_some(number.to_bits() as i64),
        _ => None,
    }
}

fn unary(operator: Unary, from: Type, to: Type, operand: i64) -> Option<i64> {
    let (unsigned, spare) = (from.unsigned(operand), 64u32.saturating_sub(from.bits()));
    Some(match operator {
        Unary::Negate => operand.wrapping_neg(),
        Unary::Not => !operand,
        Unary::ByteSwap => operand.swap_bytes() >> spare,
        Unary::LeadingZeros => (unsigned.leading_zeros() - spare).into(),
        Unary::TrailingZeros => unsigned.trailing_zeros().min(from.bits()).into(),
        Unary::FloatNegate => operand ^ 1 << (from.bits() - 1),
        Unary::FloatAbsolute => operand & !(1 << (from.bits() - 1)),
        Unary::SquareRoot => float_bits(to, float(from, operand)?.sqrt())?,
        Unary::SignExtend | Unary::Truncate | Unary::Reinterpret => operand,
        Unary::ZeroExtend => unsigned as i64,
        Unary::IntegerToFloat if to == Type::F32 => (operand as f32).to_bits().into(),
        Unary::IntegerToFloat => float_bits(to, operand as f64)?,
        Unary::FloatToInteger => {
            let number = float(from, operand)?;
            (number.abs() < 2f64.powi(to.bits() as i32 - 1)).then_some(number as i64)?
        }
        Unary::FloatToFloat => float_bits(to, float(from, operand)?)?,
        Unary::Keep | Unary::IsConstant | Unary::ObjectSize | Unary::LongToFloat | Unary::FloatToLong => return None,
    })
}

pub fn binary(operator: Binary, ty: Type, left: i64, right: i64) -> Option<i64> {
    let (unsigned_left, unsigned_right, bits) = (ty.unsigned(left), ty.unsigned(right), ty.bits());
    // x86 and most others take the count modulo the register's width.
    let count = right as u32 % bits.max(32);
    let signed_quotient = |divide: fn(i64, i64) -> Option<i64>| {
        divide(left, right).filter(|_| right != -1 || left != ty.wrap(1 << (bits - 1)))
    };
    Some(ty.wrap(match operator {
        Binary::Add => left.wrapping_add(right),
        Binary::Subtract => left.wrapping_sub(right),
        Binary::Multiply => left.wrapping_mul(right),
        Binary::SignedMultiplyHigh => ((i128::from(left) * i128::from(right)) >> bits) as i64,
        Binary::UnsignedMultiplyHigh => ((u128::from(unsigned_left) * u128::from(unsigned_right)) >> bits) as i64,
        Binary::SignedDivide => signed_quotient(i64::checked_div)?,
        Binary::SignedRemainder => signed_quotient(i64::checked_rem)?,
        Binary::UnsignedDivide => unsigned_left.checked_div(unsigned_right)? as i64,
        Binary::UnsignedRemainder => unsigned_left.checked_rem(unsigned_right)? as i64,
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        Binary::ShiftLeft => left << count,
        Binary::SignedShiftRight => left >> count,
        Binary::UnsignedShiftRight => (unsigned_left >> count) as i64,
        Binary::RotateLeft => {
            (unsigned_left << (count % bits) | unsigned_left.unbounded_shr(bits - count % bits)) as i64
        }
        Binary::FloatAdd | Binary::FloatSubtract | Binary::FloatMultiply | Binary::FloatDivide => return None,
    }))
}

fn float_binary(operator: Binary, ty: Type, left: i64, right: i64) -> Option<i64> {
    let (left, right) = (float(ty, left)?, float(ty, right)?);
    let result = match operator {
        Binary::FloatAdd => left + right,
        Binary::FloatSubtract => left - right,
        Binary::FloatMultiply => left * right,
        _ => left / right,
    };
    let has_underflowed = result == 0.0 && operator >= Binary::FloatMultiply && left != 0.0 && right != 0.0;
    float_bits(ty, result).filter(|_| !has_underflowed)
}

pub fn compare(condition: Condition, ty: Type, left: i64, right: i64) -> Option<bool> {
    use Condition::*;
    let ordering = match condition {
        _ if condition.is_float() => float(ty, left)?.partial_cmp(&float(ty, right)?)?,
        Below | AboveOrEqual | Above | BelowOrEqual => ty.unsigned(left).cmp(&ty.unsigned(right)),
        _ => left.cmp(&right),
    };
    Some(match condition {
        Equal | FloatEqual => ordering.is_eq(),
        NotEqual | FloatNotEqual => ordering.is_ne(),
        Less | Below | FloatLess => ordering.is_lt(),
        GreaterOrEqual | AboveOrEqual | FloatNotLess => ordering.is_ge(),
        Greater | Above | FloatNotAtMost => ordering.is_gt(),
        LessOrEqual | BelowOrEqual | FloatAtMost => ordering.is_le(),
        Unordered => false,
        Ordered => true,
    })
}
