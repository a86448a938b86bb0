//! Atomic accesses, fences and prefetches. An acquiring load never passes a releasing store, so the two are enough for
//! sequential consistency.

use crate::aarch64::Aarch64;
use crate::load_store::arm_family::{acquires, by_size, releases};
use crate::load_store::operation::Operand::{self, Number, Pointed, Read, Update, Write};
use crate::select::Selector;
use ir::{AtomicOperator, Op, Order, Value};
use isa::aarch64::Mnemonic::*;
use isa::risc::Word;
use target::Cpu;

impl Selector<'_, Aarch64> {
    pub(super) fn atomic(&mut self, value: Value) {
        let ty = self.ty(value);
        match self.op(value) {
            Op::Fence(order) => {
                self.emit(Dmb, &[Operand::Word(if order == Order::Acquire { Word::Ishld } else { Word::Ish })])
            }
            Op::AtomicLoad { address, order } if acquires(order) => {
                let operands = [Write(self.result(value), ty), Pointed(self.register(address))];
                self.emit(by_size(ty, [Ldarb, Ldarh, Ldar]), &operands);
            }
            Op::AtomicStore { address, value, order } if releases(order) => {
                let operands = [Read(self.register_or_zero(value), self.ty(value)), Pointed(self.register(address))];
                self.emit(by_size(self.ty(value), [Stlrb, Stlrh, Stlr]), &operands);
            }
            Op::AtomicLoad { address, .. } => self.load(value, address, 0, ir::Access::VOLATILE),
            Op::AtomicStore { address, value, .. } => self.store(address, 0, value, ir::Access::VOLATILE),
            _ if self.function.traits.cpu.includes(Cpu::LSE) => self.update_at_once(value),
            _ => self.linked(value),
        }
    }

    /// Armv8.1 needs no loop. Any order but the relaxed one gets the strongest form.
    fn update_at_once(&mut self, value: Value) {
        let (result, ty) = (self.result(value), self.ty(value));
        let (forms, order, operands) = match self.op(value) {
            Op::AtomicUpdate { operator, address, value, order } => {
                let forms = match operator {
                    AtomicOperator::Exchange => [[Swpb, Swph, Swp], [Swpalb, Swpalh, Swpal]],
                    AtomicOperator::Add => [[Ldaddb, Ldaddh, Ldadd], [Ldaddalb, Ldaddalh, Ldaddal]],
                };
                (forms, order, [self.read(value), Write(result, ty), Pointed(self.register(address))])
            }
            Op::CompareExchange { address, expected, desired, order } => {
                let operands = [Update(result, ty), self.read(desired), Pointed(self.register(address))];
                self.copy_value(result, expected);
                ([[Casb, Cash, Cas], [Casalb, Casalh, Casal]], order, operands)
            }
            _ => unreachable!("the verifier allows nothing else in a block"),
        };
        self.emit(by_size(ty, forms[usize::from(order != Order::Relaxed)]), &operands);
    }

    /// The hint is a level of cache, whether the data will be used just once, and whether it will be written.
    pub(super) fn prefetch(&mut self, address: Value, for_writing: bool, locality: u8) {
        let hint = [1, 4, 2, 0][usize::from(locality & 3)] | if for_writing { 16 } else { 0 };
        let address = self.register(address);
        self.emit(Prfm, &[Number(hint), Pointed(address)]);
    }
}
