//! The accesses that take more than one instruction: unaligned floats, and atomics.

use super::write;
use crate::arm::{Arm, Own};
use crate::code::{Implicit, Instruction};
use crate::load_store::operation::{Operand, Operation};
use crate::load_store::{LoadStore, Selection};
use crate::register::{Register, Registers};
use crate::select::Selector;
use ir::{Access, Binary, Op, Order, Type, Value};
use isa::arm::Mnemonic::{Dmb, Ldrexd};
use isa::risc::Word;

const FOUND: [Register; 2] = [Register(0), Register(1)];
const DESIRED: [Register; 2] = [Register(2), Register(3)];
const EXPECTED: [Register; 2] = [Register(4), Register(5)];

impl Selector<'_, Arm> {
    /// A slot's place is known better than any access can say.
    fn may_be_unaligned(&self, address: Value, offset: i64, access: Access) -> bool {
        match self.op(address) {
            Op::Slot(slot) => self.function.slots[slot].align < 4 || offset % 4 != 0,
            Op::Binary { operator: Binary::Add, left, right, .. }
                if let (Op::Slot(_), Some(more)) = (self.op(left), self.integer(right)) =>
            {
                self.may_be_unaligned(left, offset + more, access)
            }
            _ => access.is_unaligned() || offset % 4 != 0,
        }
    }

    /// Loads or stores a float by way of general registers, if VFP's own instructions might trap.
    #[inline]
    pub(super) fn unaligned_float(&mut self, value: Value) -> Option<()> {
        let (address, offset, access, stored) = match self.op(value) {
            Op::Load { address, offset, access } => (address, offset, access, None),
            Op::Store { address, offset, value, access } => (address, offset, access, Some(value)),
            _ => return None,
        };
        let ty = self.ty(stored.unwrap_or(value));
        (!ty.is_integer() && self.may_be_unaligned(address, offset.into(), access)).then_some(())?;
        let (start, words) =
            (self.block_address(address, 0).plus(offset as u32), [(); 2].map(|()| self.temporary(Type::I32)));
        let places = (0..ty.size()).step_by(4).map(|offset| start.plus(offset)).zip(words);
        if let Some(stored) = stored {
            let float = self.register(stored);
            if ty == Type::F64 {
                Arm::split(self, words, float)
            } else {
                self.push(Operation::Cross(Type::I32).writing(words[0], &[float]))
            }
            places.for_each(|(place, word)| self.store_to(place, word, Type::I32));
        } else {
            let result = self.result(value);
            places.for_each(|(place, word)| self.load_from(word, place, Type::I32));
            if ty == Type::F64 {
                Arm::join(self, result, words)
            } else {
                self.push(Operation::Cross(ty).writing(result, &words[..1]))
            }
        }
        Some(())
    }

    fn barrier(&mut self, is_needed: bool) {
        if is_needed {
            self.emit(Dmb, &[Operand::Word(Word::Ish)]);
        }
    }

    pub(super) fn atomic(&mut self, value: Value) {
        match self.op(value) {
            Op::Fence(_) => self.barrier(true),
            Op::AtomicLoad { address, order } => {
                if self.ty(value) == Type::F64 {
                    self.load_pair(value, address)
                } else {
                    self.load(value, address, 0, Access::VOLATILE)
                }
                self.barrier(order != Order::Relaxed);
            }
            Op::AtomicStore { address, value, order } if self.ty(value) == Type::F64 => {
                self.exchange_pair(address, None, value, order)
            }
            Op::AtomicStore { address, value, order } => {
                self.barrier(order != Order::Relaxed);
                self.store(address, 0, value, Access::VOLATILE);
                self.barrier(order == Order::Sequential);
            }
            Op::CompareExchange { address, expected, desired, order } if self.ty(value) == Type::F64 => {
                self.exchange_pair(address, Some(expected), desired, order);
                let result = self.result(value);
                Arm::join(self, result, FOUND);
            }
            _ => self.linked(value),
        }
    }

    fn load_pair(&mut self, value: Value, address: Value) {
        let (result, address) = (self.result(value), self.register(address));
        self.emit(Ldrexd, &[write(FOUND[0]), write(FOUND[1]), Operand::Pointed(address)]);
        Arm::join(self, result, FOUND);
    }

    /// The registers for what is found are taken beforehand, since the address must outlast their being written.
    fn exchange_pair(&mut self, address: Value, expected: Option<Value>, desired: Value, order: Order) {
        let (address, found) = (self.register(address), Registers::of(&FOUND));
        let mut reads = found;
        for (pair, value) in [(DESIRED, Some(desired)), (EXPECTED, expected)] {
            if let Some(bits) = value.map(|value| self.register(value)) {
                Arm::split(self, pair, bits);
                reads |= Registers::of(&pair);
            }
        }
        self.push(Instruction::marker());
        self.implies(Implicit { reads: Registers::EMPTY, writes: found });
        self.push(
            Operation::Own(Own::ExchangePair { compares: expected.is_some(), order })
                .reading([address, Register::NONE]),
        );
        self.implies(Implicit { reads, writes: found | Registers::of(&[Arm::SCRATCH]) });
    }
}
