//! What is known of the bits of a register above its value's type.
//!
//! In general they mean nothing, so a comparison, a right shift or an extension has to set them first. But most
//! instructions leave them in a known state, and then that work can be left out.

use super::LoadStore;
use crate::register::Register;
use crate::select::Selector;
use ir::{Binary, Function, Op, Type, Unary, Value};

/// How far to look through bitwise operations.
const MAX_DEPTH: u8 = 4;

/// Whether loads and constants of this type are extended by their sign, unless asked otherwise.
#[inline]
pub fn is_signed_by_nature<M: LoadStore>(ty: Type) -> bool {
    M::EXTENDS_BY_SIGN && ty == Type::I32
}

/// Whether an argument of this type reaches a block as a load would leave it. Most come from loads, and are then
/// compared on every round of a loop.
#[inline]
pub fn is_passed_extended<M: LoadStore>(ty: Type) -> bool {
    ty < Type::I32 || is_signed_by_nature::<M>(ty)
}

/// A constant as a whole register holds it, once extended.
#[inline]
pub fn extended_number(ty: Type, number: i64, signed: bool) -> i64 {
    if signed { number } else { ty.unsigned(number) as i64 }
}

/// The number that a value is, even if it is kept in a register.
pub fn known_number(function: &Function, value: Value) -> Option<i64> {
    function.constant(if let Op::Unary(Unary::Keep, fixed) = function.op(value) { fixed } else { value })
}

/// Whether the register of an integer is filled with copies of its sign, or else with zeros.
#[inline]
pub fn is_extended<M: LoadStore>(function: &Function, value: Value, signed: bool) -> bool {
    is_extended_within::<M>(function, value, signed, MAX_DEPTH)
}

pub fn is_extended_within<M: LoadStore>(function: &Function, value: Value, signed: bool, depth: u8) -> bool {
    let ty = function.ty(value);
    let is_natural = signed == is_signed_by_nature::<M>(ty);
    let constant = |value| known_number(function, value);
    match function.op(value) {
        _ if ty >= M::WORD => true,
        Op::Load { .. } | Op::AtomicLoad { .. } | Op::AtomicUpdate { .. } | Op::CompareExchange { .. } => is_natural,
        Op::Parameter => is_natural && is_passed_extended::<M>(ty),
        Op::Compare(..) | Op::Unary(Unary::ZeroExtend, _) => true,
        Op::Unary(Unary::SignExtend, _) => signed,
        Op::Constant(_) | Op::Unary(Unary::Keep, _) => is_natural || constant(value).is_some_and(|number| number >= 0),
        Op::Binary { operator: Binary::And, right, .. } if constant(right).is_some_and(|mask| mask >= 0) => true,
        Op::Unary(Unary::Truncate, wider) => function.ty(wider) == M::WORD && fits(function, wider, ty, signed),
        _ => {
            ty == Type::I32
                && (is_natural || is_non_negative(function, value, depth))
                && M::fills_register(function, value, depth)
        }
    }
}

/// Whether a whole word is sure to be within the range of a narrower type.
fn fits(function: &Function, word: Value, ty: Type, signed: bool) -> bool {
    let Op::Binary { operator, right, .. } = function.op(word) else { return false };
    let (Some(number), bits) = (known_number(function, right), i64::from(ty.bits())) else { return false };
    let left_over = i64::from(function.ty(word).bits()) - number;
    match operator {
        Binary::And => number >> (bits - i64::from(signed)) == 0,
        Binary::UnsignedShiftRight => (1..=bits - i64::from(signed)).contains(&left_over),
        Binary::SignedShiftRight => signed && (1..=bits).contains(&left_over),
        _ => false,
    }
}

/// Of an `i32`.
pub fn is_non_negative(function: &Function, value: Value, depth: u8) -> bool {
    let within = |value| depth > 0 && is_non_negative(function, value, depth - 1);
    match function.op(value) {
        Op::Compare(..) | Op::Unary(Unary::ZeroExtend, _) => true,
        Op::Binary { operator: Binary::UnsignedShiftRight, right, .. } => {
            matches!(function.constant(right), Some(1..32))
        }
        Op::Binary { operator: Binary::And, left, right, .. } => within(left) || within(right),
        Op::Binary { operator: Binary::Or | Binary::Xor, left, right, .. } => within(left) && within(right),
        _ => known_number(function, value).is_some_and(|number| number >= 0),
    }
}

impl<M: LoadStore> Selector<'_, M> {
    /// A register that holds the value extended to a word.
    pub fn extended(&mut self, value: Value, signed: bool) -> Register {
        if is_extended::<M>(self.function, value, signed) {
            return self.register(value);
        }
        let result = self.temporary(M::WORD);
        self.extend_into(result, value, signed);
        result
    }

    pub(super) fn extend_into(&mut self, result: Register, value: Value, signed: bool) {
        let ty = self.ty(value);
        if is_extended::<M>(self.function, value, signed) {
            self.copy_value(result, value);
        } else if let Some(number) = self.function.constant(value) {
            self.set_number(result, extended_number(ty, number, signed));
        } else if let Some((address, offset)) = self.foldable_load(value) {
            let address = self.address(address, offset, ty);
            self.load_extended(result, address, ty, signed);
        } else {
            let source = self.register(value);
            M::extend(self, result, source, ty, signed);
        }
    }
}
