//! Integer arithmetic. Most instructions overwrite their first operand, so the result starts as a copy
//! of it; the allocator makes the copy vanish when it can.

use crate::code::Implicit;
use crate::machine::Machine;
use crate::register::{Register, Registers};
use crate::select::Selector;
use crate::x86::X86;
use crate::x86::operation::Operand::{self, Immediate, Read, Update, Write};
use crate::x86::operation::{Address, widened};
use crate::x86::registers::{RAX, RCX, RDX};
use ir::{Binary, Level, Op, Type, Unary, Value};
use isa::x86::Mnemonic;

/// The instruction that combines its operands in place, whether the first is a register or memory.
pub(super) fn in_place(operator: Binary) -> Option<Mnemonic> {
    Some(match operator {
        Binary::Add => Mnemonic::Add,
        Binary::Subtract => Mnemonic::Sub,
        Binary::And => Mnemonic::And,
        Binary::Or => Mnemonic::Or,
        Binary::Xor => Mnemonic::Xor,
        _ => return None,
    })
}

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    pub(super) fn integer_binary(&mut self, value: Value, operator: Binary, left: Value, right: Value) {
        let (result, ty) = (self.result(value), self.ty(value));
        let (left, right) = if operator.is_commutative() { self.in_best_order(left, right) } else { (left, right) };
        match (operator, in_place(operator)) {
            (Binary::Add | Binary::Subtract, _) if let Some(carry) = self.carry_into(operator, left, right) => {
                self.add_with_carry(result, ty, carry)
            }
            (Binary::Or, _) if let Some(funnel) = self.as_funnel(left, right) => self.shift_pair(result, funnel),
            (Binary::Add, _) if let Some(taken) = self.negation_of(right) => {
                self.combine(Mnemonic::Sub, result, left, taken)
            }
            (Binary::Add, _) if let Some(taken) = self.negation_of(left) => {
                self.combine(Mnemonic::Sub, result, right, taken)
            }
            (Binary::Add, _) if self.suits_lea(left, right) => {
                let address = self.sum(left, right, 0);
                self.take_address(result, widened(ty), address);
            }
            (Binary::And, _) if let Some(narrow) = self.low_mask(right) => {
                let source = self.register(left);
                self.emit_pair(
                    if narrow == Type::I32 { Mnemonic::Mov } else { Mnemonic::Movzx },
                    Write(result, Type::I32),
                    Read(source, narrow),
                );
            }
            (_, Some(mnemonic)) => self.combine(mnemonic, result, left, right),
            (Binary::Multiply, _) => self.multiply(result, left, right),
            _ if operator.is_shift() => self.shift(operator, result, left, right),
            _ => self.use_rax_and_rdx(operator, result, left, right),
        }
    }

    /// The left operand is overwritten, so it should be one that is not needed again; the right one may be
    /// a constant or in memory.
    pub(super) fn in_best_order(&self, left: Value, right: Value) -> (Value, Value) {
        let rank = |value| match () {
            () if self.function.constant(value).is_some() => 4,
            () if self.foldable_load(value).is_some() => 3,
            () if self.goes_round(value) => 0,
            () => 1 + u8::from(self.is_wanted(value) || !self.is_near(value)),
        };
        if rank(left) > rank(right) { (right, left) } else { (left, right) }
    }

    /// The type whose bits a mask keeps, if it keeps just those and every register has such a part.
    fn low_mask(&self, mask: Value) -> Option<Type> {
        let mask = self.function.constant(mask).filter(|&mask| mask > 0xff || mask == 0xff && BITS == 64)?;
        [Type::I8, Type::I16, Type::I32].into_iter().find(|narrow| narrow.unsigned(-1) == mask as u64)
    }

    fn negation_of(&self, value: Value) -> Option<Value> {
        if let Op::Unary(Unary::Negate, operand) = self.op(value) {
            self.is_private(value).then_some(operand)
        } else {
            None
        }
    }

    /// `lea` adds without overwriting an operand, and can scale one.
    fn suits_lea(&self, left: Value, right: Value) -> bool {
        let is_scaled = |value| match self.op(value) {
            Op::Binary { operator: Binary::ShiftLeft, right: count, .. } => {
                self.is_private(value) && matches!(self.immediate(count), Some(1..=3))
            }
            _ => false,
        };
        let is_kept = self.is_wanted(left) || self.op(left).is_fixed();
        is_scaled(left) || is_scaled(right) || is_kept && self.foldable_load(right).is_none()
    }

    fn combine(&mut self, mnemonic: Mnemonic, result: Register, left: Value, right: Value) {
        let ty = self.ty(left);
        let source = match self.immediate(right) {
            _ if ty >= Type::I32 => self.any_operand(right),
            Some(number) => Immediate(number),
            None => Read(self.register(right), Type::I32),
        };
        self.copy_value(result, left);
        self.update(mnemonic, Update(result, widened(ty)), source);
    }

    /// `inc` and `dec` are shorter than adding 1, and slower on some processors.
    pub(super) fn update(&mut self, mnemonic: Mnemonic, changed: Operand, source: Operand) {
        match (mnemonic, source) {
            (Mnemonic::Add, Immediate(step @ (1 | -1))) if self.function.traits.level == Level::Size => {
                self.emit(if step == 1 { Mnemonic::Inc } else { Mnemonic::Dec }, [changed])
            }
            _ => self.emit_pair(mnemonic, changed, source),
        }
    }

    fn multiply(&mut self, result: Register, left: Value, right: Value) {
        let ty = self.ty(left);
        let Some(number) = self.immediate(right) else { return self.combine(Mnemonic::Imul, result, left, right) };
        let power = number.trailing_zeros();
        if let (odd @ (3 | 5 | 9), true) =
            (number.checked_shr(power).unwrap_or(0), self.function.traits.level != Level::Size)
        {
            // `lea` and a shift take two cycles, and `imul` three.
            let source = self.register(left);
            self.take_address(
                result,
                widened(ty),
                Address { index: Some(source), scale: odd as u8 - 1, ..Address::based(source, 0) },
            );
            if power > 0 {
                self.emit(Mnemonic::Shl, [Update(result, widened(ty)), Immediate(power as i32)]);
            }
            return;
        }
        let source = if ty >= Type::I32 { self.register_or_memory(left) } else { Read(self.register(left), Type::I32) };
        self.emit(Mnemonic::Imul, [Write(result, widened(ty)), source, Immediate(number)]);
    }

    fn shift(&mut self, operator: Binary, result: Register, left: Value, count: Value) {
        let ty = self.ty(left);
        if self.has_free_shift(operator, ty, count) {
            return self.free_shift(operator, result, left, self.without_mask(count, ty));
        }
        let (mnemonic, ty) = match operator {
            Binary::ShiftLeft => (Mnemonic::Shl, widened(ty)),
            Binary::SignedShiftRight => (Mnemonic::Sar, ty),
            Binary::UnsignedShiftRight => (Mnemonic::Shr, ty),
            _ => (Mnemonic::Rol, ty),
        };
        let known = self.function.constant(count).map(|count| count as i32 & (widened(ty).bits() as i32 - 1));
        if known.is_none() {
            self.copy_value(RCX, self.without_mask(count, ty));
        }
        self.copy_value(result, left);
        self.emit_pair(mnemonic, Update(result, ty), known.map_or(Read(RCX, Type::I8), Immediate));
    }

    /// The processor masks a shift's count for itself.
    fn without_mask(&self, count: Value, shifted: Type) -> Value {
        let needed = widened(shifted).bits() as i32 - 1;
        match self.op(count) {
            Op::Binary { operator: Binary::And, left, right, .. }
                if self.immediate(right).is_some_and(|mask| mask & needed == needed) =>
            {
                left
            }
            _ => count,
        }
    }

    /// Division and the high multiplications work on the double word in rdx and rax.
    fn use_rax_and_rdx(&mut self, operator: Binary, result: Register, left: Value, right: Value) {
        let (ty, source) = (self.ty(left), self.register_or_memory(right));
        let (mnemonic, [answer, other_answer], other) = match operator {
            Binary::SignedMultiplyHigh => (Mnemonic::Imul, [RDX, RAX], Binary::Multiply),
            Binary::UnsignedMultiplyHigh => (Mnemonic::Mul, [RDX, RAX], Binary::Multiply),
            Binary::SignedDivide => (Mnemonic::Idiv, [RAX, RDX], Binary::SignedRemainder),
            Binary::UnsignedDivide => (Mnemonic::Div, [RAX, RDX], Binary::UnsignedRemainder),
            Binary::SignedRemainder => (Mnemonic::Idiv, [RDX, RAX], Binary::SignedDivide),
            _ => (Mnemonic::Div, [RDX, RAX], Binary::UnsignedDivide),
        };
        let (low, both) = (Registers::of(&[RAX]), Registers::of(&[RAX, RDX]));
        self.copy_value(RAX, left);
        if mnemonic == Mnemonic::Idiv {
            self.emit(if ty == Type::I64 { Mnemonic::Cqo } else { Mnemonic::Cdq }, []);
            self.implies(Implicit { reads: low, writes: Registers::of(&[RDX]) });
        } else if mnemonic == Mnemonic::Div {
            self.emit(Mnemonic::Mov, [Write(RDX, Type::I32), Immediate(0)]);
        }
        self.emit(mnemonic, [source]);
        self.implies(Implicit { reads: if operator.is_division() { both } else { low }, writes: both });
        self.copy(ty, result, answer);
        if let Some(partner) = self.take_partner(other, left, right) {
            self.copy(ty, partner, other_answer);
        }
    }

    pub(super) fn integer_unary(&mut self, value: Value, operator: Unary, operand: Value) {
        let (result, ty) = (self.result(value), self.ty(value));
        match operator {
            Unary::ZeroExtend
                if X86::<BITS>::is_extended(self.function, operand, false) && self.foldable_load(operand).is_none() =>
            {
                self.copy_value(result, operand)
            }
            Unary::SignExtend | Unary::ZeroExtend => {
                return self.extend(result, ty, operand, operator == Unary::SignExtend);
            }
            Unary::LeadingZeros if self.has_lzcnt(ty) => return self.lzcnt(result, operand),
            Unary::LeadingZeros | Unary::TrailingZeros => return self.count_zeros(result, operator, operand),
            _ => self.copy_value(result, operand),
        }
        match (operator, ty) {
            (Unary::Negate, _) => self.emit(Mnemonic::Neg, [Update(result, widened(ty))]),
            (Unary::Not, _) => self.emit(Mnemonic::Not, [Update(result, widened(ty))]),
            (Unary::ByteSwap, Type::I16) => self.emit(Mnemonic::Rol, [Update(result, ty), Immediate(8)]),
            (Unary::ByteSwap, Type::I32 | Type::I64) => self.emit(Mnemonic::Bswap, [Update(result, ty)]),
            _ => {}
        }
    }

    fn extend(&mut self, result: Register, ty: Type, operand: Value, signed: bool) {
        let (mnemonic, written) = match (self.ty(operand), signed) {
            (Type::I32, true) => (Mnemonic::Movsxd, ty),
            (Type::I32, false) => (Mnemonic::Mov, Type::I32),
            (_, true) => (Mnemonic::Movsx, widened(ty)),
            (_, false) => (Mnemonic::Movzx, Type::I32),
        };
        let source = self.register_or_memory(operand);
        self.emit_pair(mnemonic, Write(result, written), source);
    }

    /// `tzcnt` runs as `bsf` on processors that lack it, and the two differ only for zero.
    fn count_zeros(&mut self, result: Register, operator: Unary, operand: Value) {
        let (ty, source) = (self.ty(operand), self.register_or_memory(operand));
        if operator == Unary::TrailingZeros {
            return self.emit_pair(Mnemonic::Tzcnt, Write(result, ty), source);
        }
        self.emit_pair(Mnemonic::Bsr, Write(result, ty), source);
        self.emit(Mnemonic::Xor, [Update(result, Type::I32), Immediate(ty.bits() as i32 - 1)]);
    }
}
