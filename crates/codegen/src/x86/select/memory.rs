//! Loads, stores and block copies.

use super::integer;
use crate::code::{Action, Implicit, Instruction, Role};
use crate::register::{Register, Registers};
use crate::select::Selector;
use crate::x86::X86;
use crate::x86::operation::Operand::{Immediate, Memory, Read, Write};
use crate::x86::operation::{self, Address, Operation};
use crate::x86::registers::{RAX, RCX, RDI, RSI};
use ir::{Op, Type, Value};
use isa::x86::{Mnemonic, Prefixes};

/// Blocks of more moves are left to the string instructions, which are slow to start.
const MAX_MOVES: u32 = 16;

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    #[inline]
    pub(super) fn load(&mut self, value: Value, address: Value, offset: i32) {
        let (result, address) = (self.result(value), self.accessed_address(address, offset));
        self.load_from(result, address, self.ty(value));
    }

    #[inline]
    pub(super) fn load_from(&mut self, result: Register, address: Address, ty: Type) {
        let (mnemonic, written) = operation::loader(ty);
        self.emit(mnemonic, [Write(result, written), Memory(address, ty)]);
    }

    pub(super) fn store(&mut self, address: Value, offset: i32, value: Value) {
        let update = self.update_in_place(address, offset, value);
        let address = self.accessed_address(address, offset);
        match update {
            Some((mnemonic, operand)) => {
                let source = self.register_or_immediate(operand);
                self.update(mnemonic, Memory(address, self.ty(value)), source);
            }
            None => self.store_to(address, value),
        }
    }

    /// The instruction and its other operand, if `value` is a small change to what is already there.
    #[inline]
    fn update_in_place(&self, address: Value, offset: i32, value: Value) -> Option<(Mnemonic, Value)> {
        let Op::Binary { operator, left, right, .. } = self.op(value) else { return None };
        let mnemonic = integer::in_place(operator).filter(|_| self.is_private(value))?;
        let is_old_value = |operand| self.foldable_load(operand) == Some((address, offset));
        match () {
            () if is_old_value(left) => Some((mnemonic, right)),
            () => (operator.is_commutative() && is_old_value(right)).then_some((mnemonic, left)),
        }
    }

    #[inline]
    pub(super) fn store_to(&mut self, address: Address, value: Value) {
        let ty = self.ty(value);
        let bits = self.function.constant(value).filter(|_| ty.size() <= Self::WORD.size());
        if let Some(bits) = bits.and_then(|bits| i32::try_from(bits).ok()) {
            self.emit(Mnemonic::Mov, [Memory(address, ty), Immediate(bits)]);
        } else if self.is_stacked(ty) {
            self.store_stacked(address, value);
        } else {
            let register = self.register(value);
            self.emit(operation::storer(ty), [Memory(address, ty), Read(register, ty)]);
        }
    }

    pub(super) fn copy_memory(&mut self, to: Value, from: Value, size: u32) {
        let to = self.address(to, 0);
        self.copy_to(to, from, size);
    }

    pub(super) fn copy_to(&mut self, to: Address, from: Value, size: u32) {
        let from = self.address(from, 0);
        if size > MAX_MOVES * self.widest_move() {
            self.take_address(RSI, Self::WORD, from);
            return self.repeat(Mnemonic::Movsb, to, RSI, size);
        }
        // A wide load would have to wait for two narrow stores to reach the cache.
        for (offset, ty) in pieces::<BITS>(size, if self.code.needs.wide_vectors { 32 } else { self.widest_move() }) {
            let piece = self.temporary(ty);
            self.load_from(piece, from.plus(offset), ty);
            self.emit(operation::storer(ty), [Memory(to.plus(offset), ty), Read(piece, ty)]);
        }
    }

    pub(super) fn clear_memory(&mut self, address: Value, size: u32) {
        let address = self.address(address, 0);
        if size > MAX_MOVES * self.widest_move() {
            self.emit(Mnemonic::Mov, [Write(RAX, Type::I32), Immediate(0)]);
            return self.repeat(Mnemonic::Stosb, address, RAX, size);
        }
        let zeros = self.temporary(Type::V128);
        for (offset, ty) in pieces::<BITS>(size, self.widest_move()) {
            if ty == Type::V128 && offset == 0 {
                self.zero_vector(zeros);
            }
            self.emit_pair(
                operation::storer(ty),
                Memory(address.plus(offset), ty),
                if ty == Type::V128 { Read(zeros, ty) } else { Immediate(0) },
            );
        }
    }

    fn widest_move(&self) -> u32 {
        if self.is_stacked(Type::V128) { Self::WORD.size() } else { 16 }
    }

    pub(super) fn zero_vector(&mut self, register: Register) {
        self.push(Instruction::on_one(Action::Machine(Operation::ZeroVector), register, Role::Write));
    }

    fn repeat(&mut self, mnemonic: Mnemonic, to: Address, source: Register, size: u32) {
        self.take_address(RDI, Self::WORD, to);
        self.emit(Mnemonic::Mov, [Write(RCX, Type::I32), Immediate(size as i32)]);
        self.emit_prefixed(Prefixes::REP, mnemonic, []);
        let used = Registers::of(&[RDI, RCX, source]);
        self.implies(Implicit { reads: used, writes: used });
    }

    pub(super) fn prefetch(&mut self, address: Value, locality: u8) {
        if !self.function.traits.cpu.includes(target::Cpu::SSE2) {
            return;
        }
        let mnemonic = [Mnemonic::Prefetchnta, Mnemonic::Prefetcht2, Mnemonic::Prefetcht1, Mnemonic::Prefetcht0]
            [usize::from(locality & 3)];
        let address = self.address(address, 0);
        self.emit(mnemonic, [Memory(address, Type::I8)]);
    }
}

/// Cuts a block into the fewest moves: each one's offset and type.
fn pieces<const BITS: u32>(size: u32, widest: u32) -> impl Iterator<Item = (u32, Type)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let bytes = widest.min(1 << (size - offset).checked_ilog2()?);
        let bytes = if bytes >= 16 { bytes } else { bytes.min(BITS / 8) };
        offset += bytes;
        Some((offset - bytes, if bytes >= 16 { Type::vector(bytes) } else { Type::integer(bytes) }))
    })
}
