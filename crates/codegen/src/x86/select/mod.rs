//! Instruction selection for x86: which kind of instruction goes where, and the exits of blocks.

mod address;
mod assembly;
mod atomic;
mod bits;
mod call;
mod compare;
mod double_word;
mod float;
mod integer;
mod intrinsic;
mod memory;
mod special;
mod table;
mod x87;

use super::X86;
use super::condition::Flags;
use super::operation::Operand::{self, Immediate, Memory, Read, Update, Write};
use super::operation::{self, Address, Anchor};
use crate::code::Ending;
use crate::machine::Machine;
use crate::register::Register;
use crate::select::Selector;
use ir::{Block, Exit, Op, Type, Value};
use isa::x86::{Mnemonic, Prefixes};

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    const WORD: Type = X86::<BITS>::WORD;
    #[inline(always)]
    fn emit<const N: usize>(&mut self, mnemonic: Mnemonic, operands: [Operand; N]) {
        self.push(operation::instruction(mnemonic, operands));
    }

    /// As [`emit`](Self::emit), for operands whose kinds are not known until run time.
    #[inline(never)]
    fn emit_pair(&mut self, mnemonic: Mnemonic, first: Operand, second: Operand) {
        self.emit(mnemonic, [first, second]);
    }

    fn emit_prefixed<const N: usize>(&mut self, prefixes: Prefixes, mnemonic: Mnemonic, operands: [Operand; N]) {
        self.push(operation::with_prefix(prefixes, operation::instruction(mnemonic, operands)));
    }

    pub(super) fn set_number(&mut self, result: Register, ty: Type, number: i32) {
        self.emit(Mnemonic::Mov, [Write(result, ty), Immediate(number)]);
    }

    #[inline]
    pub(super) fn instruction(&mut self, value: Value) {
        let ir::Instruction { op, ty, .. } = self.function.values[value];
        match op {
            Op::Unary(ir::Unary::FloatToFloat, operand) if self.is_narrowed_result(operand) => {
                self.code.extra.narrowed = Some((operand, value))
            }
            Op::CompareExchange { address, expected, desired, .. } if BITS == 32 && ty == Type::F64 => {
                self.compare_exchange_pair(value, address, expected, desired)
            }
            _ if self.is_stacked(ty) && !matches!(op, Op::Intrinsic { .. }) => self.compute_in_slot(value),
            Op::Unary(question @ (ir::Unary::IsConstant | ir::Unary::ObjectSize), _) => {
                let result = self.result(value);
                self.set_number(result, ty, -i32::from(question == ir::Unary::ObjectSize));
            }
            Op::Unary(ir::Unary::Keep, fixed) => {
                let result = self.result(value);
                self.copy_value(result, fixed);
            }
            Op::Load { address, offset, .. } => self.load(value, address, offset),
            Op::Store { address, offset, value, .. } => self.store(address, offset, value),
            Op::Binary { operator, left, right, .. } if operator.is_float() => {
                self.float_binary(value, operator, left, right)
            }
            Op::Binary { operator, left, right, .. } => self.integer_binary(value, operator, left, right),
            Op::Unary(operator, operand) if ty.is_integer() && self.ty(operand).is_integer() => {
                self.integer_unary(value, operator, operand)
            }
            Op::Unary(operator, operand) => self.float_unary(value, operator, operand),
            Op::Compare(..) => self.truth(value),
            Op::Select { .. } if self.as_ordering(value).is_some() => self.truth(value),
            Op::Select { condition, then, otherwise } => self.choose(value, condition, then, otherwise),
            Op::Call { callee, arguments, traits } => self.call(callee, arguments, traits),
            Op::Assembly { id, arguments } => self.assembly(id, arguments, Self::select_assembly),
            Op::ThreadLocal { symbol, model } => self.thread_local(value, symbol, model),
            Op::Copy { to, from, size, .. } => self.copy_memory(to, from, size),
            Op::Clear { address, size, .. } => self.clear_memory(address, size),
            Op::Prefetch { address, locality, .. } => self.prefetch(address, locality),
            Op::AtomicLoad { address, .. } => self.load(value, address, 0),
            Op::AtomicStore { address, value, order } => self.atomic_store(address, value, order),
            Op::AtomicUpdate { operator, address, value: operand, .. } => {
                self.atomic_update(value, operator, address, operand)
            }
            Op::CompareExchange { address, expected, desired, .. } => {
                self.compare_exchange(value, address, expected, desired)
            }
            Op::Fence(order) => self.fence(order),
            Op::Special(special) => self.special(value, special),
            Op::Allocate(size) => self.allocate(value, size),
            Op::RestoreStack(saved) => self.restore_stack(saved),
            Op::Intrinsic { opcode, operands, .. } => self.intrinsic(value, opcode, operands),
            Op::Trap => self.emit(Mnemonic::Ud2, []),
            _ => unreachable!("the verifier allows nothing else in a block"),
        }
    }

    pub(super) fn exit(&mut self, block: Block) -> Ending<Flags> {
        match self.function.blocks[block].exit {
            Exit::Branch { condition, .. } => return Ending::Branch(self.test(condition)),
            Exit::Return(results) => return self.return_results(block, results),
            Exit::Table { index, .. } => self.jump_through_table(block, index),
            Exit::Indirect { address } => {
                let target = self.last_use(address);
                self.emit(Mnemonic::Jmp, [Read(target, Self::WORD)]);
            }
            Exit::Unreachable | Exit::Jump if self.needs_trap(block) => self.emit(Mnemonic::Ud2, []),
            Exit::Unreachable | Exit::Jump => {}
        }
        Ending::None
    }

    fn jump_through_table(&mut self, block: Block, index: Value) {
        let (target, index) = (self.temporary(Self::WORD), self.register(index));
        let (table, start) = (self.temporary(Self::WORD), self.anchored(Anchor::JumpTable(block), 0));
        self.take_address(table, Self::WORD, start);
        let entry = Memory(Address { index: Some(index), scale: 4, ..Address::based(table, 0) }, Type::I32);
        self.emit(if BITS == 64 { Mnemonic::Movsxd } else { Mnemonic::Mov }, [Write(target, Self::WORD), entry]);
        self.emit(Mnemonic::Add, [Update(target, Self::WORD), Read(table, Self::WORD)]);
        let prefixes = if self.options.protect_branches { Prefixes::NOTRACK } else { Prefixes::default() };
        self.emit_prefixed(prefixes, Mnemonic::Jmp, [Read(target, Self::WORD)]);
    }

    /// A constant that fits in an instruction.
    #[inline]
    fn immediate(&self, value: Value) -> Option<i32> {
        self.integer(value)?.try_into().ok()
    }

    #[inline]
    fn read(&mut self, value: Value) -> Operand {
        Read(self.register(value), self.ty(value))
    }

    /// The value in memory, if the instruction being selected may as well read it from there.
    #[inline]
    fn in_memory(&mut self, value: Value) -> Option<Operand> {
        let address = match self.foldable_load(value) {
            Some((address, offset)) => self.address(address, offset),
            None if !self.ty(value).is_integer() && self.function.constant(value).is_some_and(|bits| bits != 0) => {
                self.anchored(Anchor::Constant(value), 0)
            }
            None => return None,
        };
        Some(Memory(address, self.ty(value)))
    }

    #[inline]
    fn register_or_memory(&mut self, value: Value) -> Operand {
        self.in_memory(value).unwrap_or_else(|| self.read(value))
    }

    #[inline]
    fn register_or_immediate(&mut self, value: Value) -> Operand {
        self.immediate(value).map_or_else(|| self.read(value), Immediate)
    }

    #[inline]
    fn any_operand(&mut self, value: Value) -> Operand {
        self.immediate(value).map_or_else(|| self.register_or_memory(value), Immediate)
    }
}
