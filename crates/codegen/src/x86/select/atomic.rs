//! Atomic accesses and fences.

use crate::code::Implicit;
use crate::register::Registers;
use crate::select::Selector;
use crate::x86::X86;
use crate::x86::operation::Operand::{Immediate, Memory, Update};
use crate::x86::operation::{Address, Anchor};
use crate::x86::registers::{RAX, RBX, RCX, RDX};
use ir::{AtomicOperator, Order, Type, Value};
use isa::x86::{Mnemonic, Prefixes};

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    /// The processor keeps every order but that of a store before a later load, which a locked
    /// instruction adds.
    pub(super) fn atomic_store(&mut self, address: Value, value: Value, order: Order) {
        let (address, ty) = (self.address(address, 0), self.ty(value));
        if BITS == 32 && ty == Type::F64 {
            let source = self.place_of(value);
            self.move_bits(address, source, ty);
            return self.fence(order);
        } else if order != Order::Sequential {
            return self.store_to(address, value);
        }
        let register = self.temporary(ty);
        self.copy_value(register, value);
        self.emit(Mnemonic::Xchg, [Memory(address, ty), Update(register, ty)]);
    }

    pub(super) fn fence(&mut self, order: Order) {
        if order == Order::Sequential {
            self.emit_prefixed(
                Prefixes::LOCK,
                Mnemonic::Or,
                [Memory(Address::at(Anchor::StackPointer, 0), Self::WORD), Immediate(0)],
            );
        }
    }

    pub(super) fn atomic_update(&mut self, value: Value, operator: AtomicOperator, address: Value, operand: Value) {
        let (result, address, ty) = (self.result(value), self.address(address, 0), self.ty(value));
        let (prefixes, mnemonic) = match operator {
            AtomicOperator::Exchange => (Prefixes::default(), Mnemonic::Xchg),
            AtomicOperator::Add => (Prefixes::LOCK, Mnemonic::Xadd),
        };
        self.copy_value(result, operand);
        self.emit_prefixed(prefixes, mnemonic, [Memory(address, ty), Update(result, ty)]);
    }

    pub(super) fn compare_exchange(&mut self, value: Value, address: Value, expected: Value, desired: Value) {
        let (result, address, desired, ty) =
            (self.result(value), self.address(address, 0), self.read(desired), self.ty(value));
        self.copy_value(RAX, expected);
        self.emit_prefixed(Prefixes::LOCK, Mnemonic::Cmpxchg, [Memory(address, ty), desired]);
        self.implies(Implicit { reads: Registers::of(&[RAX]), writes: Registers::of(&[RAX]) });
        self.copy(ty, result, RAX);
    }

    /// On eight bytes, with words of four.
    pub(super) fn compare_exchange_pair(&mut self, value: Value, address: Value, expected: Value, desired: Value) {
        let (address, words) = (self.register(address), [expected, desired].map(|pair| self.words_of(pair)));
        for (fixed, &word) in [RAX, RDX, RBX, RCX].into_iter().zip(words.iter().flatten()) {
            self.copy(Type::I32, fixed, word);
        }
        self.emit_prefixed(Prefixes::LOCK, Mnemonic::Cmpxchg8b, [Memory(Address::based(address, 0), Type::I64)]);
        self.implies(Implicit { reads: Registers::of(&[RAX, RDX, RBX, RCX]), writes: Registers::of(&[RAX, RDX]) });
        self.take_words(value, &[RAX, RDX]);
    }
}
