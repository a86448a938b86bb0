//! Integer arithmetic.

use super::whole;
use crate::load_store::extension::is_extended;
use crate::load_store::operation::Operand::{self, Number};
use crate::load_store::{Integers, LoadStore};
use crate::register::Register;
use crate::riscv64::{Riscv64, is_small};
use crate::select::Selector;
use ir::Type::{I16, I32, I64};
use ir::{Binary, Type, Unary, Value};
use isa::riscv::Mnemonic::{self, *};
use target::Cpu;

/// The instruction for 32 bits or fewer, or the one for 64.
fn by_width(ty: Type, narrow: Mnemonic, wide: Mnemonic) -> Mnemonic {
    if ty == I64 { wide } else { narrow }
}

impl Integers<Self> for Riscv64 {
    fn integer_binary(selector: &mut Selector<Self>, value: Value, operator: Binary, left: Value, right: Value) {
        let (result, ty) = (selector.result(value), selector.ty(value));
        let should_swap = operator.is_commutative() && selector.integer(left).is_some();
        let (left, right) = if should_swap { (right, left) } else { (left, right) };
        let mnemonic = match operator {
            Binary::Add | Binary::Subtract => return selector.add(result, operator == Binary::Subtract, left, right),
            Binary::And | Binary::Or | Binary::Xor => return selector.logical(result, operator, left, right),
            Binary::RotateLeft => return selector.rotate(result, left, right),
            _ if operator.is_shift() => return selector.shift(result, operator, left, right),
            Binary::SignedMultiplyHigh | Binary::UnsignedMultiplyHigh if ty == I32 => {
                let factors =
                    [left, right].map(|value| whole(selector.extended(value, operator == Binary::SignedMultiplyHigh)));
                let product = selector.compute(Mul, I64, &factors);
                return selector.compute_into(Srai, result, I64, &[whole(product), Number(32)]);
            }
            Binary::SignedMultiplyHigh => Mulh,
            Binary::UnsignedMultiplyHigh => Mulhu,
            Binary::Multiply => by_width(ty, Mulw, Mul),
            Binary::SignedDivide => by_width(ty, Divw, Div),
            Binary::UnsignedDivide => by_width(ty, Divuw, Divu),
            Binary::SignedRemainder => by_width(ty, Remw, Rem),
            _ => by_width(ty, Remuw, Remu),
        };
        selector.combine(mnemonic, result, left, right);
    }

    fn integer_unary(selector: &mut Selector<Self>, value: Value, operator: Unary, operand: Value) {
        let (result, ty) = (selector.result(value), selector.ty(value));
        let mnemonic = match operator {
            Unary::Negate => by_width(ty, Negw, Neg),
            Unary::Not => Not,
            _ if !selector.has(Cpu::ZBB) => return selector.without_zbb(result, operator, operand),
            Unary::LeadingZeros => by_width(ty, Clzw, Clz),
            Unary::TrailingZeros => by_width(ty, Ctzw, Ctz),
            _ => {
                let source = selector.read(operand);
                let reversed = selector.compute(Rev8, I64, &[source]);
                return selector.compute_into(Srai, result, I64, &[whole(reversed), Number((64 - ty.bits()).into())]);
            }
        };
        let source = selector.read(operand);
        selector.compute_into(mnemonic, result, I64, &[source]);
    }
}

impl Selector<'_, Riscv64> {
    fn combine(&mut self, mnemonic: Mnemonic, result: Register, left: Value, right: Value) {
        let operands = [left, right].map(|value| whole(self.register_or_zero(value)));
        self.compute_into(mnemonic, result, I64, &operands);
    }

    fn with_number(&mut self, mnemonic: Mnemonic, result: Register, left: Value, number: i64) {
        let source = self.read(left);
        self.compute_into(mnemonic, result, I64, &[source, Number(number)]);
    }

    fn add(&mut self, result: Register, subtracts: bool, left: Value, right: Value) {
        let ty = self.ty(left);
        let number = self.integer(right).map(|number| if subtracts { number.wrapping_neg() } else { number });
        if let Some(number) = number.filter(|&number| is_small(number)) {
            return self.with_number(by_width(ty, Addiw, Addi), result, left, number);
        } else if subtracts {
            return self.combine(by_width(ty, Subw, Sub), result, left, right);
        }
        for (term, other) in [(right, left), (left, right)] {
            if let Some(negated) = self.private_unary(term, Unary::Negate) {
                return self.combine(by_width(ty, Subw, Sub), result, other, negated);
            } else if let Some((mnemonic, index)) = self.scaled(term) {
                return self.combine(mnemonic, result, index, other);
            }
        }
        self.combine(by_width(ty, Addw, Add), result, left, right);
    }

    /// Zba's addition that makes this term from an index, and that index.
    fn scaled(&self, term: Value) -> Option<(Mnemonic, Value)> {
        let shifted = self.private_with(term, Binary::ShiftLeft).filter(|(_, count)| (1..=3).contains(count));
        let (index, count) = shifted.unwrap_or((term, 0));
        match self.costly_extension(index) {
            _ if !self.has(Cpu::ZBA) || self.ty(term) != I64 => None,
            Some((narrow, false)) if self.ty(narrow) == I32 => {
                Some(([AddUw, Sh1addUw, Sh2addUw, Sh3addUw][count as usize], narrow))
            }
            _ => shifted.map(|_| ([Sh1add, Sh2add, Sh3add][count as usize - 1], index)),
        }
    }

    fn logical(&mut self, result: Register, operator: Binary, left: Value, right: Value) {
        let index = operator as usize - Binary::And as usize;
        if let Some(number) = self.integer(right).filter(|&number| is_small(number)) {
            return self.with_number([Andi, Ori, Xori][index], result, left, number);
        } else if let (Binary::And, Some(width)) = (operator, self.low_mask(right)) {
            let shifted = self.private_with(left, Binary::UnsignedShiftRight);
            let is_inside = |&(_, start): &(Value, i64)| (0..=i64::from(self.ty(left).bits()) - width).contains(&start);
            let (source, start) = shifted.filter(is_inside).unwrap_or((left, 0));
            let source = self.register(source);
            return self.move_field(result, source, [start, width, 0], false);
        }
        let inverted = |value| self.private_unary(value, Unary::Not).filter(|_| self.has(Cpu::ZBB));
        match (inverted(left), inverted(right)) {
            (_, Some(plain)) => self.combine([Andn, Orn, Xnor][index], result, left, plain),
            (Some(plain), _) => self.combine([Andn, Orn, Xnor][index], result, right, plain),
            _ => self.combine([And, Or, Xor][index], result, left, right),
        }
    }

    fn shift(&mut self, result: Register, operator: Binary, left: Value, count: Value) {
        let (ty, signed, index) =
            (self.ty(left), operator == Binary::SignedShiftRight, operator as usize - Binary::ShiftLeft as usize);
        let needs_extending = operator != Binary::ShiftLeft && ty < I32;
        let Some(count) = self.integer(count).map(|count| count & i64::from(ty.bits() - 1)) else {
            let source = if needs_extending { self.extended(left, signed) } else { self.register(left) };
            let count = self.read(self.without_mask(count, ty.max(I32).bits()));
            let mnemonic = by_width(ty, [Sllw, Sraw, Srlw][index], [Sll, Sra, Srl][index]);
            return self.compute_into(mnemonic, result, I64, &[whole(source), count]);
        };
        let extension = self.costly_extension(left).filter(|_| operator == Binary::ShiftLeft);
        let (source, field, signed) = match extension {
            Some((narrow, signed)) if i64::from(self.ty(narrow).bits()) + count < ty.bits().into() => {
                (narrow, [0, self.ty(narrow).bits().into(), count], signed)
            }
            _ if needs_extending && !is_extended::<Riscv64>(self.function, left, signed) => {
                (left, [count, i64::from(ty.bits()) - count, 0], signed)
            }
            _ => {
                return self.with_number(
                    by_width(ty, [Slliw, Sraiw, Srliw][index], [Slli, Srai, Srli][index]),
                    result,
                    left,
                    count,
                );
            }
        };
        let source = self.register(source);
        self.move_field(result, source, field, signed);
    }

    /// Two shifts, and an "or" of what they leave.
    fn rotate(&mut self, result: Register, left: Value, count: Value) {
        let (ty, mask) = (self.ty(left), i64::from(self.ty(left).bits() - 1));
        let known = self.integer(count).map(|count| [count & mask, count.wrapping_neg() & mask]);
        if self.has(Cpu::ZBB) && ty >= I32 {
            return match known {
                Some([_, rightward]) => self.with_number(by_width(ty, Roriw, Rori), result, left, rightward),
                None => self.combine(by_width(ty, Rolw, Rol), result, left, count),
            };
        }
        let source = whole(if ty < I32 { self.extended(left, false) } else { self.register(left) });
        let (mnemonics, counts) = match known {
            Some(counts) => ([by_width(ty, Slliw, Slli), by_width(ty, Srliw, Srli)], counts.map(Number)),
            None => ([by_width(ty, Sllw, Sll), by_width(ty, Srlw, Srl)], self.both_counts(count, ty)),
        };
        let halves = [0, 1].map(|half| whole(self.compute(mnemonics[half], I64, &[source, counts[half]])));
        self.compute_into(Or, result, I64, &halves);
    }

    /// A rotation's count to the left and to the right.
    fn both_counts(&mut self, count: Value, ty: Type) -> [Operand; 2] {
        let leftward = self.read(self.without_mask(count, ty.bits()));
        let counts = [leftward, whole(self.compute(Negw, I64, &[leftward]))];
        counts.map(|count| {
            if ty < I32 { whole(self.compute(Andi, I64, &[count, Number((ty.bits() - 1).into())])) } else { count }
        })
    }

    /// libgcc counts zeros only in 64 bits, so for leading ones a narrower value is moved to the top.
    fn without_zbb(&mut self, result: Register, operator: Unary, operand: Value) {
        let ty = self.ty(operand);
        let (name, argument) = match (operator, ty) {
            (Unary::ByteSwap, I16) => {
                let (source, high) = (self.register(operand), self.temporary(I64));
                self.move_field(high, source, [8, 8, 0], false);
                let low = self.compute(Slli, I64, &[whole(source), Number(8)]);
                return self.compute_into(Or, result, I64, &[whole(high), whole(low)]);
            }
            (Unary::ByteSwap, I32) => ("__bswapsi2", self.extended(operand, true)),
            (Unary::ByteSwap, _) => ("__bswapdi2", self.register(operand)),
            (Unary::LeadingZeros, I32) => {
                let source = self.read(operand);
                ("__clzdi2", self.compute(Slli, I64, &[source, Number(32)]))
            }
            (Unary::LeadingZeros, _) => ("__clzdi2", self.register(operand)),
            _ => ("__ctzdi2", self.register(operand)),
        };
        self.call_support(name, &[argument]);
        self.copy(I64, result, Riscv64::RESULT);
    }
}
