//! Integer arithmetic.

use super::operand::{is_arithmetic_immediate, logical_immediate};
use super::widened;
use crate::aarch64::Aarch64;
use crate::load_store::Integers;
use crate::load_store::operation::Operand::{self, Number, Read};
use crate::register::Register;
use crate::select::Selector;
use ir::Type::{I32, I64};
use ir::{Binary, Op, Type, Unary, Value};
use isa::aarch64::Mnemonic::{self, *};
use isa::risc::Word;

/// The instruction and the shift that multiply by `number`, when a value is combined with itself.
pub fn by_shifting(number: i64) -> Option<(Mnemonic, i64)> {
    let power = |difference: i64| (difference > 1 && difference.count_ones() == 1).then(|| difference.ilog2().into());
    power(number.wrapping_sub(1))
        .map(|shift| (Add, shift))
        .or(power(1i64.wrapping_sub(number)).map(|shift| (Sub, shift)))
}

/// What a multiplication does with a third term.
enum Product {
    Alone,
    Added,
    Subtracted,
}

impl Integers<Self> for Aarch64 {
    fn integer_binary(selector: &mut Selector<Self>, value: Value, operator: Binary, left: Value, right: Value) {
        let result = selector.result(value);
        let should_swap = operator.is_commutative() && selector.integer(left).is_some();
        let (left, right) = if should_swap { (right, left) } else { (left, right) };
        match operator {
            Binary::Add | Binary::Subtract => selector.add(result, operator == Binary::Subtract, left, right),
            Binary::And | Binary::Or | Binary::Xor => selector.logical(result, operator, left, right),
            Binary::Multiply => selector.multiply(result, left, right),
            Binary::SignedMultiplyHigh | Binary::UnsignedMultiplyHigh => {
                selector.multiply_high(result, operator == Binary::SignedMultiplyHigh, left, right)
            }
            Binary::RotateLeft => selector.rotate(result, left, right),
            _ if operator.is_shift() => selector.shift(result, operator, left, right),
            _ => selector.divide(result, operator, left, right),
        }
    }

    fn integer_unary(selector: &mut Selector<Self>, value: Value, operator: Unary, operand: Value) {
        let (result, ty) = (selector.result(value), widened(selector.ty(value)));
        let shift = selector.shifted(operand).filter(|shift| operator <= Unary::Not && shift.word != Word::Ror);
        let mut source = selector.last_operand(operand, shift, ty);
        let mnemonic = match operator {
            Unary::Negate => Neg,
            Unary::Not => Mvn,
            Unary::ByteSwap if selector.ty(value) == Type::I16 => Rev16,
            Unary::ByteSwap => Rev,
            Unary::LeadingZeros => Clz,
            _ => {
                source[0] = Read(selector.compute(Rbit, ty, &source), ty);
                Clz
            }
        };
        selector.compute_into(mnemonic, result, ty, &source);
    }
}

impl Selector<'_, Aarch64> {
    fn add(&mut self, result: Register, subtracts: bool, left: Value, right: Value) {
        let ty = widened(self.ty(left));
        let is_foldable =
            |value| self.scaled(value).is_some() || self.private_binary(value, Binary::Multiply).is_some();
        let is_negation = |value| self.private_unary(value, Unary::Negate).is_some();
        let should_swap = !subtracts
            && self.integer(right).is_none()
            && (is_foldable(left) && !is_foldable(right) || is_negation(left));
        let (left, right) = if should_swap { (right, left) } else { (left, right) };
        let (right, subtracts) =
            self.private_unary(right, Unary::Negate).map_or((right, subtracts), |negated| (negated, !subtracts));
        if let Some(number) = self.integer(right).filter(|number| number.unsigned_abs() < 1 << 24) {
            return self.add_number(result, left, if subtracts { -number } else { number });
        } else if let Some((first, second)) = self.private_binary(right, Binary::Multiply) {
            let term = Read(self.register(left), ty);
            return self.product(
                result,
                first,
                second,
                if subtracts { Product::Subtracted } else { Product::Added },
                term,
            );
        }
        let (left, [last, word, amount]) = (self.register(left), self.last_operand(right, self.scaled(right), ty));
        self.compute_into(if subtracts { Sub } else { Add }, result, ty, &[Read(left, ty), last, word, amount]);
    }

    fn add_number(&mut self, result: Register, left: Value, number: i64) {
        let (ty, mnemonic, mut magnitude) = (widened(self.ty(left)), if number < 0 { Sub } else { Add }, number.abs());
        let mut source = self.register(left);
        if !is_arithmetic_immediate(magnitude) {
            source = self.compute(mnemonic, ty, &[Read(source, ty), Number(magnitude & !0xfff)]);
            magnitude &= 0xfff;
        }
        self.compute_into(mnemonic, result, ty, &[Read(source, ty), Number(magnitude)]);
    }

    fn logical(&mut self, result: Register, operator: Binary, left: Value, right: Value) {
        let (ty, index) = (widened(self.ty(left)), operator as usize - Binary::And as usize);
        if let (Binary::And, Some(width), Some((source, start))) =
            (operator, self.low_mask(right), self.shifted_right(left))
            && start + width <= self.ty(source).bits().into()
        {
            let (ty, source) = (widened(self.ty(source)), self.register(source));
            return self.compute_into(Ubfx, result, ty, &[Read(source, ty), Number(start), Number(width)]);
        } else if let Some(mask) = self.integer(right).and_then(|number| logical_immediate(self.ty(left), number)) {
            let source = self.register(left);
            return self.compute_into([And, Orr, Eor][index], result, ty, &[Read(source, ty), Number(mask)]);
        }
        let rank = |value| {
            2 * u8::from(self.private_unary(value, Unary::Not).is_some()) + u8::from(self.shifted(value).is_some())
        };
        let (left, right) = if rank(left) > rank(right) { (right, left) } else { (left, right) };
        let (mnemonics, right) =
            self.private_unary(right, Unary::Not).map_or(([And, Orr, Eor], right), |plain| ([Bic, Orn, Eon], plain));
        let (left, [last, word, amount]) = (self.register(left), self.last_operand(right, self.shifted(right), ty));
        self.compute_into(mnemonics[index], result, ty, &[Read(left, ty), last, word, amount]);
    }

    /// The value whose bits from some place up are the low bits of this one, and that place.
    pub(super) fn shifted_right(&self, value: Value) -> Option<(Value, i64)> {
        let shift = self.private_unary(value, Unary::Truncate).unwrap_or(value);
        let found =
            self.private_with(shift, Binary::UnsignedShiftRight).or(self.private_with(shift, Binary::SignedShiftRight));
        found.filter(|&(source, start)| (1..self.ty(source).bits().into()).contains(&start))
    }

    fn multiply(&mut self, result: Register, left: Value, right: Value) {
        let ty = widened(self.ty(left));
        match self.integer(right).and_then(by_shifting) {
            Some((mnemonic, shift)) => {
                let source = Read(self.register(left), ty);
                self.compute_into(mnemonic, result, ty, &[source, source, Operand::Word(Word::Lsl), Number(shift)]);
            }
            None => self.product(result, left, right, Product::Alone, Operand::None),
        }
    }

    /// Factors that are both extended from 32 bits in the same way can be multiplied as they are.
    fn product(&mut self, result: Register, left: Value, right: Value, form: Product, term: Operand) {
        let ty = widened(self.ty(left));
        let narrow = |value, extension| match self.op(value) {
            Op::Unary(own, narrow) if own == extension && self.ty(narrow) == I32 && self.is_near(value) => Some(narrow),
            Op::Constant(0..=0x7fff_ffff) => Some(value),
            _ => None,
        };
        let both = |extension| narrow(left, extension).zip(narrow(right, extension)).filter(|_| ty == I64);
        let (mnemonics, (left, right), factor) = match (both(Unary::SignExtend), both(Unary::ZeroExtend)) {
            (Some(factors), _) => ([Smull, Smaddl, Smsubl], factors, I32),
            (_, Some(factors)) => ([Umull, Umaddl, Umsubl], factors, I32),
            _ => ([Mul, Madd, Msub], (left, right), ty),
        };
        let [left, right] = [left, right].map(|value| Read(self.register(value), factor));
        self.compute_into(mnemonics[form as usize], result, ty, &[left, right, term]);
    }

    fn multiply_high(&mut self, result: Register, signed: bool, left: Value, right: Value) {
        let factors = [self.read(left), self.read(right)];
        if self.ty(left) == I64 {
            return self.compute_into(if signed { Smulh } else { Umulh }, result, I64, &factors);
        }
        let whole = self.compute(if signed { Smull } else { Umull }, I64, &factors);
        self.compute_into(Lsr, result, I64, &[Read(whole, I64), Number(32)]);
    }

    fn divide(&mut self, result: Register, operator: Binary, left: Value, right: Value) {
        let (ty, [left, right]) = (self.ty(left), [self.read(left), self.read(right)]);
        let mnemonic = if matches!(operator, Binary::SignedDivide | Binary::SignedRemainder) { Sdiv } else { Udiv };
        if operator <= Binary::UnsignedDivide {
            return self.compute_into(mnemonic, result, ty, &[left, right]);
        }
        let quotient = self.compute(mnemonic, ty, &[left, right]);
        self.compute_into(Msub, result, ty, &[Read(quotient, ty), right, left]);
    }

    fn shift(&mut self, result: Register, operator: Binary, left: Value, count: Value) {
        let (ty, signed) = (widened(self.ty(left)), operator == Binary::SignedShiftRight);
        if let Some(count) = self.integer(count).map(|count| count & i64::from(self.ty(left).bits() - 1)) {
            return if operator == Binary::ShiftLeft {
                self.insert_field(result, left, count)
            } else {
                self.extract_field(result, left, count, signed)
            };
        }
        let is_whole = operator == Binary::ShiftLeft || self.ty(left) == ty;
        let source = if is_whole { self.register(left) } else { self.extended(left, signed) };
        let (mnemonic, count) =
            ([Lsl, Asr, Lsr][operator as usize - Binary::ShiftLeft as usize], self.without_mask(count, ty.bits()));
        let count = self.register(count);
        self.compute_into(mnemonic, result, ty, &[Read(source, ty), Read(count, ty)]);
    }

    /// A shift to the left, which can take in an extension or a mask before it.
    fn insert_field(&mut self, result: Register, value: Value, count: i64) {
        let (ty, masked) = (widened(self.ty(value)), self.private_binary(value, Binary::And));
        let (source, width, signed) = match (self.costly_extension(value), masked) {
            (Some((narrow, signed)), _) => (narrow, self.ty(narrow).bits().into(), signed),
            (_, Some((source, mask))) if let Some(width) = self.low_mask(mask) => (source, width, false),
            _ => (value, 64, false),
        };
        let source = Read(self.register(source), ty);
        match width + count < ty.bits().into() {
            true => self.compute_into(
                if signed { Sbfiz } else { Ubfiz },
                result,
                ty,
                &[source, Number(count), Number(width)],
            ),
            false => self.compute_into(Lsl, result, ty, &[source, Number(count)]),
        }
    }

    /// A shift to the right, which can take in one to the left before it.
    fn extract_field(&mut self, result: Register, value: Value, count: i64, signed: bool) {
        let (ty, width) = (widened(self.ty(value)), i64::from(self.ty(value).bits()) - count);
        let raised = self.private_with(value, Binary::ShiftLeft).filter(|(_, up)| (0..=count).contains(up));
        let (source, start) = raised.map_or((value, count), |(source, up)| (source, count - up));
        let source = Read(self.register(source), ty);
        self.compute_into(if signed { Sbfx } else { Ubfx }, result, ty, &[source, Number(start), Number(width)]);
    }

    /// The machine rotates only to the right.
    fn rotate(&mut self, result: Register, left: Value, count: Value) {
        let (ty, bits) = (widened(self.ty(left)), self.ty(left).bits());
        let source = self.repeated(Orr, left);
        let count = self.without_mask(count, bits);
        let count = match (self.integer(count), self.op(count)) {
            (Some(count), _) => Number(count.wrapping_neg() & i64::from(ty.bits() - 1)),
            (_, Op::Unary(Unary::Negate, rightward)) => Read(self.register(rightward), ty),
            _ => {
                let leftward = Read(self.register(count), I32);
                Read(self.compute(Neg, I32, &[leftward]), ty)
            }
        };
        self.compute_into(Ror, result, ty, &[Read(source, ty), count]);
    }
}
