//! Atomic accesses and fences, mapped so as to work beside code from gcc both before and after version 13. Updates of
//! bytes and halfwords have already become loops on the word around them.

use crate::load_store::operation::Operand::{self, Pointed, Write};
use crate::riscv64::Riscv64;
use crate::select::Selector;
use ir::{AtomicOperator, Op, Order, Type, Value};
use isa::risc::Word::{self, R, Rw, W};
use isa::riscv::Mnemonic::*;

impl Selector<'_, Riscv64> {
    fn fence_if(&mut self, is_needed: bool, before: Word, after: Word) {
        if is_needed {
            self.emit(Fence, &[Operand::Word(before), Operand::Word(after)]);
        }
    }

    pub(super) fn atomic(&mut self, value: Value) {
        match self.op(value) {
            Op::Fence(order) => self.fence_if(
                true,
                if order == Order::Acquire { R } else { Rw },
                if order == Order::Release { W } else { Rw },
            ),
            Op::AtomicLoad { address, order } => {
                self.fence_if(order == Order::Sequential, Rw, Rw);
                self.load(value, address, 0, ir::Access::VOLATILE);
                self.fence_if(order != Order::Relaxed, R, Rw);
            }
            Op::AtomicStore { address, value, order } => {
                self.fence_if(order != Order::Relaxed, Rw, W);
                self.store(address, 0, value, ir::Access::VOLATILE);
                self.fence_if(order == Order::Sequential, Rw, Rw);
            }
            Op::AtomicUpdate { operator, address, value: operand, order } => {
                let forms = match operator {
                    AtomicOperator::Exchange => [[AmoswapW, AmoswapD], [AmoswapWAqrl, AmoswapDAqrl]],
                    AtomicOperator::Add => [[AmoaddW, AmoaddD], [AmoaddWAqrl, AmoaddDAqrl]],
                };
                let operands =
                    [Write(self.result(value), Type::I64), self.read(operand), Pointed(self.register(address))];
                self.emit(
                    forms[usize::from(order != Order::Relaxed)][usize::from(self.ty(value) == Type::I64)],
                    &operands,
                );
            }
            _ => self.linked(value),
        }
    }
}
