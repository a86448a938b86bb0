//! The part of instruction selection that is the same for every load/store machine, and helpers for the rest.

mod address;
mod call;
mod memory;
mod pattern;

use super::LoadStore;
use super::branch::Branch;
use super::extension::is_signed_by_nature;
use super::operation::{self, Address, Anchor, Operand, Operation};
use crate::code::{Ending, Implicit, Instruction};
use crate::register::{Class, Register, Registers};
use crate::select::Selector;
use ir::{AtomicOperator, Binary, Block, Exit, Function, Op, Order, Special, Symbol, Type, Unary, Value};
use isa::risc::MnemonicId;
use target::TlsModel;

/// Whether a fixed operand takes instructions of its own wherever it is used, so that a loop gains by keeping it.
pub fn needs_register<M: LoadStore>(function: &Function, user: Op, operand: Value) -> bool {
    let ty = function.ty(operand);
    match (user, function.op(operand)) {
        (_, op) if !op.is_fixed() || ty.size() > M::WIDEST.size() => false,
        (Op::Load { address, .. } | Op::Store { address, .. }, Op::Slot(_)) => address != operand,
        (Op::Intrinsic { .. }, op) => !ty.is_integer() && op != Op::Undefined,
        (Op::Load { .. } | Op::Store { .. } | Op::Binary { .. } | Op::Compare(..) | Op::Select { .. }, op) => {
            match op {
                Op::Constant(number) => !M::is_immediate(function, user, operand, number),
                Op::Slot(_) => !matches!(user, Op::Binary { right, .. } if function.constant(right).is_some()),
                _ => matches!(op, Op::Address { .. } | Op::WideConstant(_)),
            }
        }
        _ => false,
    }
}

/// The instruction for a `float` or the one for a `double`.
pub fn by_precision<Mnemonic>(ty: Type, [single, double]: [Mnemonic; 2]) -> Mnemonic {
    if ty == Type::F32 { single } else { double }
}

impl<M: LoadStore> Selector<'_, M> {
    #[inline]
    pub(super) fn instruction(&mut self, value: Value) {
        match self.op(value) {
            _ if M::overrides(self, value) => {}
            Op::Load { address, offset, access } => self.load(value, address, offset, access),
            Op::Store { address, offset, value, access } => self.store(address, offset, value, access),
            Op::Unary(operator, operand) => self.unary(value, operator, operand),
            Op::Binary { operator: Binary::Add, left, right, .. }
                if let Some(address) = self.displaced(left, right) =>
            {
                let result = self.result(value);
                self.take_address(result, address);
            }
            Op::Binary { operator, left, right, .. } if operator.is_float() => {
                M::float_binary(self, value, operator, left, right)
            }
            Op::Binary { operator, left, right, .. } => M::integer_binary(self, value, operator, left, right),
            Op::Call { callee, arguments, traits } => self.call(callee, arguments, traits),
            Op::Assembly { id, arguments } => self.assembly(id, arguments, Self::select_assembly),
            Op::Copy { to, from, size, .. } => self.copy_memory(to, from, size),
            Op::Clear { address, size, .. } => self.clear_memory(address, size),
            Op::ThreadLocal { symbol, model } => self.thread_local(value, symbol, model),
            Op::Special(special) => self.special(value, special),
            Op::Allocate(size) => self.allocate(value, size),
            Op::RestoreStack(saved) => {
                self.code.needs.moves_stack = true;
                let saved = self.register(saved);
                self.take_address(M::STACK_POINTER, Address::based(saved, 0));
            }
            Op::Fence(Order::Relaxed) => {}
            Op::Trap => self.push(Operation::Trap.alone()),
            _ => M::compute(self, value),
        }
    }

    fn unary(&mut self, value: Value, operator: Unary, operand: Value) {
        let result = self.result(value);
        match operator {
            Unary::IsConstant | Unary::ObjectSize => self.set_number(result, -i64::from(operator == Unary::ObjectSize)),
            Unary::Keep | Unary::Truncate => self.copy_value(result, operand),
            Unary::ByteSwap if self.ty(value) == Type::I8 => self.copy_value(result, operand),
            Unary::SignExtend | Unary::ZeroExtend => self.extend_into(result, operand, operator == Unary::SignExtend),
            Unary::Reinterpret => {
                let source = self.register(operand);
                self.push(Operation::Cross(self.ty(value)).writing(result, &[source]));
            }
            _ if operator < Unary::FloatNegate => M::integer_unary(self, value, operator, operand),
            _ => M::float_unary(self, value, operator, operand),
        }
    }

    pub(super) fn exit(&mut self, block: Block) -> Ending<Branch<M::Test>> {
        match self.function.blocks[block].exit {
            Exit::Branch { condition, .. } => {
                let branch = M::test(self, condition);
                if branch.reads_registers() {
                    self.push(Operation::Test.reading(branch.registers));
                }
                return Ending::Branch(branch);
            }
            Exit::Return(_) if self.tail_call(block).is_some() => {}
            Exit::Return(results) => {
                let reads = self.fill_places(&self.function.arguments[results]);
                self.keep_results(reads);
                return Ending::Return;
            }
            Exit::Table { index, .. } if M::switch(self, block, index) => {}
            Exit::Table { index, .. } => {
                let (target, index) = (self.temporary(M::WORD), self.register(index));
                self.push_borrowing(Operation::TableEntry(block).writing(target, &[index]), &[M::SCRATCH]);
                self.push(Operation::Jump.reading([target, Register::NONE]));
            }
            Exit::Indirect { address } => {
                let target = self.last_use(address);
                self.push(Operation::Jump.reading([target, Register::NONE]));
            }
            Exit::Unreachable | Exit::Jump if self.needs_trap(block) => self.push(Operation::Trap.alone()),
            Exit::Unreachable | Exit::Jump => {}
        }
        Ending::None
    }

    fn thread_local(&mut self, value: Value, symbol: Symbol, model: TlsModel) {
        let (result, operation) = (self.result(value), Operation::ThreadLocal(symbol, model));
        if model >= TlsModel::InitialExec {
            return self.push_borrowing(operation.writing(result, &[]), &[M::SCRATCH]);
        }
        self.code.needs.makes_calls = true;
        self.push(operation.alone());
        self.implies(Implicit { reads: Registers::EMPTY, writes: M::CLOBBERED_BY_LOADER });
        self.copy(M::WORD, result, M::RESULT);
    }

    fn special(&mut self, value: Value, special: Special) {
        let result = self.result(value);
        self.code.needs.frame_pointer |= special == Special::FramePointer;
        match special {
            Special::ThreadPointer => self.push(Operation::ThreadPointer.writing(result, &[])),
            Special::StackPointer => self.take_address(result, Address::at(Anchor::StackPointer, 0)),
            Special::FramePointer => self.take_address(result, Address::at(Anchor::FramePointer, 0)),
        }
    }

    fn allocate(&mut self, value: Value, size: Value) {
        self.code.needs.moves_stack = true;
        let (result, size) = (self.result(value), self.register(size));
        let borrowed: &[Register] = if self.options.probe_stack { &[M::SCRATCH, M::SPARE] } else { &[] };
        self.push_borrowing(Operation::GrowStack.reading([size, Register::NONE]), borrowed);
        self.take_address(result, Address::at(Anchor::AboveOutgoing, 0));
    }

    /// Selects an atomic update or compare-and-exchange as a loop.
    pub fn linked(&mut self, value: Value) {
        let (result, ty) = (self.result(value), self.ty(value));
        let (operator, address, operand, expected, order) = match self.op(value) {
            Op::AtomicUpdate { operator, address, value, order } => (Some(operator), address, value, None, order),
            Op::CompareExchange { address, expected, desired, order } => {
                (None::<AtomicOperator>, address, desired, Some(expected), order)
            }
            _ => unreachable!("nothing else needs a loop"),
        };
        let expected = expected.map_or(Register::NONE, |value| self.extended(value, is_signed_by_nature::<M>(ty)));
        let sources = [self.register(address), self.register(operand), expected];
        self.push_borrowing(Operation::Linked(operator, ty, order).writing(result, &sources), &[M::SCRATCH, M::SPARE]);
    }

    /// For an operation that changes the scratch or the spare register. One that holds values is taken just
    /// beforehand, so that no operand is in it.
    #[inline]
    fn push_borrowing(&mut self, instruction: Instruction<Operation<M>>, borrowed: &[Register]) {
        let writes = Registers::of(borrowed) & M::PRESERVED;
        let reads = writes & M::registers(Class::Integer);
        if !reads.is_empty() {
            self.push(Instruction::marker());
            self.implies(Implicit { reads: Registers::EMPTY, writes: reads });
        }
        self.push(instruction);
        if !writes.is_empty() {
            self.implies(Implicit { reads, writes });
        }
    }

    #[inline]
    pub fn emit(&mut self, mnemonic: impl Into<MnemonicId>, operands: &[Operand]) {
        self.push(operation::plain(mnemonic, operands));
    }

    /// Emits an instruction whose first operand is a new register, and gives that.
    pub fn compute(&mut self, mnemonic: impl Into<MnemonicId>, ty: Type, sources: &[Operand]) -> Register {
        let result = self.temporary(ty);
        self.compute_into(mnemonic, result, ty, sources);
        result
    }

    #[inline]
    pub fn compute_into(&mut self, mnemonic: impl Into<MnemonicId>, result: Register, ty: Type, sources: &[Operand]) {
        let mut operands = [Operand::Write(result, ty); 6];
        operands[1..=sources.len()].copy_from_slice(sources);
        self.emit(mnemonic, &operands[..=sources.len()]);
    }

    pub fn set_number(&mut self, result: Register, number: i64) {
        self.push(Operation::Number(number).writing(result, &[]));
    }

    #[inline]
    pub fn read(&mut self, value: Value) -> Operand {
        Operand::Read(self.register(value), self.ty(value))
    }

    #[inline]
    pub fn register_or_zero(&mut self, value: Value) -> Register {
        if M::HAS_ZERO_REGISTER && self.integer(value) == Some(0) { Register::NONE } else { self.register(value) }
    }
}
