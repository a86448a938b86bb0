//! Atomic accesses and fences. Eight bytes travel as an `f64`, and take fixed pairs of registers, as A32 needs.

use super::write;
use crate::arm::{Arm, Own};
use crate::code::{Implicit, Instruction};
use crate::load_store::operation::{Operand, Operation};
use crate::load_store::{LoadStore, Selection};
use crate::register::{Register, Registers};
use crate::select::Selector;
use ir::{Access, Op, Order, Type, Value};
use isa::arm::Mnemonic::{Dmb, Ldrexd};
use isa::risc::Word;

const FOUND: [Register; 2] = [Register(0), Register(1)];
const DESIRED: [Register; 2] = [Register(2), Register(3)];
const EXPECTED: [Register; 2] = [Register(4), Register(5)];

impl Selector<'_, Arm> {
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
