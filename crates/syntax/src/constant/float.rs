//! Floating arithmetic in the target's formats, done in software and rounded to nearest.

use super::Outcome;
use crate::tree::BinaryOperator;
use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};
use std::cmp::Ordering;
use target::FloatFormat;

/// Evaluates `$body` with `$type` standing for the format's software type.
macro_rules! in_format {
    ($format:expr, $type:ident => $body:expr) => {
        in_format!($format, $type => $body; Half Half, Single Single, Double Double, Extended X87DoubleExtended, Quad Quad)
    };
    ($format:expr, $type:ident => $body:expr; $($variant:ident $software:ident),*) => {
        match $format {
            $(FloatFormat::$variant => {
                type $type = $software;
                $body
            })*
        }
    };
}

/// Reads decimal or hexadecimal digits with no suffix.
pub(crate) fn parse(format: FloatFormat, digits: &str) -> Option<u128> {
    let is_decimal = !digits.contains(['x', 'X']);
    match format {
        // The standard library rounds correctly too, and is much faster.
        FloatFormat::Double if is_decimal => digits.parse().ok().map(|value: f64| value.to_bits().into()),
        FloatFormat::Single if is_decimal => digits.parse().ok().map(|value: f32| value.to_bits().into()),
        _ => {
            in_format!(format, F => F::from_str_r(digits, Round::NearestTiesToEven).ok().map(|parsed| parsed.value.to_bits()))
        }
    }
}

pub(crate) fn sign_bit(format: FloatFormat) -> u128 {
    1 << (in_format!(format, F => F::BITS) - 1)
}

pub(crate) fn negate(format: FloatFormat, bits: u128) -> u128 {
    bits ^ sign_bit(format)
}

pub(crate) fn absolute(format: FloatFormat, bits: u128) -> u128 {
    bits & !sign_bit(format)
}

pub(crate) fn infinity(format: FloatFormat) -> u128 {
    in_format!(format, F => F::INFINITY.to_bits())
}

pub(crate) fn largest(format: FloatFormat) -> u128 {
    in_format!(format, F => F::largest().to_bits())
}

pub(crate) fn smallest_normal(format: FloatFormat) -> u128 {
    in_format!(format, F => F::smallest_normalized().to_bits())
}

pub(crate) fn not_a_number(format: FloatFormat, payload: u128, is_quiet: bool) -> u128 {
    in_format!(format, F => if is_quiet { F::qnan(Some(payload)) } else { F::snan(Some(payload)) }.to_bits())
}

pub(crate) fn compare(format: FloatFormat, left: u128, right: u128) -> Option<Ordering> {
    in_format!(format, F => F::from_bits(left).partial_cmp(&F::from_bits(right)))
}

pub(super) fn binary(operator: BinaryOperator, format: FloatFormat, left: u128, right: u128) -> Option<Outcome> {
    in_format!(format, F => arithmetic(operator, F::from_bits(left), F::from_bits(right)))
}

fn arithmetic<F: Float>(operator: BinaryOperator, left: F, right: F) -> Option<Outcome> {
    let result = match operator {
        BinaryOperator::Add => left + right,
        BinaryOperator::Subtract => left - right,
        BinaryOperator::Multiply => left * right,
        BinaryOperator::Divide => left / right,
        _ => return None,
    };
    let is_exceptional = result.status.intersects(Status::INVALID_OP | Status::DIV_BY_ZERO | Status::OVERFLOW);
    Some(Outcome { bits: result.value.to_bits(), is_exceptional })
}

/// Binary128 holds every value of the other formats, so going through it rounds only once.
pub(crate) fn convert(from: FloatFormat, to: FloatFormat, bits: u128) -> u128 {
    if from == to {
        return bits;
    }
    let exact: Quad = in_format!(from, F => F::from_bits(bits).convert(&mut false).value);
    in_format!(to, F => FloatConvert::<F>::convert(exact, &mut false).value.to_bits())
}

pub(super) fn from_integer(format: FloatFormat, bits: u128, signed: bool) -> u128 {
    in_format!(format, F => if signed { F::from_i128(bits as i128) } else { F::from_u128(bits) }.value.to_bits())
}

/// Rounds toward zero. A value out of range gives the nearest one in range.
pub(crate) fn to_integer(format: FloatFormat, bits: u128, width: u8, signed: bool) -> Outcome {
    let result = in_format!(format, F => match signed {
        true => F::from_bits(bits).to_i128(width.into()).map(|value| value as u128),
        false => F::from_bits(bits).to_u128(width.into()),
    });
    Outcome { bits: result.value, is_exceptional: result.status.contains(Status::INVALID_OP) }
}
