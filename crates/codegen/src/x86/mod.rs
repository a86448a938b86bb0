//! x86-64.

mod assembly;
mod condition;
mod emit;
mod frame;
mod improve;
mod operation;
mod registers;
mod select;
mod vector;

use crate::code::{Code, Ending, Instruction};
use crate::emit::Emitter;
use crate::machine::Machine;
use crate::register::{Class, Register, Registers};
use crate::select::Selector;
use crate::unit::Unit;
use base::Result;
use condition::Flags;
use ir::{Block, Op, Slot, Type, Unary, Value};
use operation::Operation;

#[derive(Default)]
pub struct X86;

impl Machine for X86 {
    type Operation = Operation;
    type Condition = Flags;
    type Extra = Vec<assembly::Statement>;

    const WORD: Type = Type::I64;
    const STACK_ALIGN: u32 = 16;
    const CALL_PUSHES: u32 = 8;
    const RED_ZONE: u32 = 128;
    const FRAME_POINTER: Register = registers::RBP;
    const PRESERVED: Registers = registers::PRESERVED;
    const CLOBBERED_ONLY_BY_CALLS: Register = registers::R10;

    #[inline]
    fn registers(class: Class) -> Registers {
        if class == Class::Integer { registers::GENERAL } else { registers::VECTOR }
    }

    fn dwarf_number(register: Register) -> u16 {
        registers::to_dwarf(register)
    }

    fn register_numbered(number: u8) -> Option<Register> {
        registers::from_dwarf(number)
    }

    #[inline]
    fn select(selector: &mut Selector<Self>, value: Value) {
        selector.instruction(value);
    }

    fn select_entry(selector: &mut Selector<Self>) {
        selector.parameters();
    }

    fn select_exit(selector: &mut Selector<Self>, block: Block) -> Ending<Flags> {
        selector.exit(block)
    }

    #[inline]
    fn clears_upper_bits(op: Op, ty: Type) -> bool {
        let is_written_whole = matches!(
            op,
            Op::Binary { .. }
                | Op::Compare(..)
                | Op::Select { .. }
                | Op::Unary(Unary::SignExtend | Unary::ZeroExtend, _)
        );
        matches!(op, Op::Load { .. }) || ty == Type::I32 && is_written_whole
    }

    #[inline]
    fn stays_in_memory(ty: Type) -> bool {
        ty == Type::F80
    }

    fn pass_in_memory(selector: &mut Selector<Self>, parameters_and_arguments: &[(Value, Value)]) {
        selector.pass_extended(parameters_and_arguments);
    }

    fn with_slot(
        instruction: &Instruction<Operation>,
        index: usize,
        slot: Slot,
        ty: Type,
    ) -> Option<Instruction<Operation>> {
        improve::with_slot(instruction, index, slot, ty)
    }

    fn slot_in(instruction: &Instruction<Operation>) -> Option<Slot> {
        improve::slot_in(instruction)
    }

    fn slot_written_by(instruction: &Instruction<Operation>) -> Option<Slot> {
        improve::slot_written_by(instruction)
    }

    fn needs_frame(operation: &Operation) -> bool {
        improve::needs_frame(operation)
    }

    fn improve(code: &mut Code<Self>) {
        improve::improve(code);
    }

    #[inline]
    fn emit(emitter: &mut Emitter<Self>, instruction: &Instruction<Operation>) -> Result<()> {
        emitter.instruction(instruction)
    }

    fn emit_prologue(emitter: &mut Emitter<Self>) {
        emitter.prologue();
    }

    fn describe_frame(emitter: &mut Emitter<Self>, has_frame: bool) {
        emitter.describe_frame(has_frame);
    }

    fn emit_return(emitter: &mut Emitter<Self>) {
        emitter.leave(registers::R11, |emitter| emitter.bare(isa::x86::Mnemonic::Ret));
    }

    fn emit_jump(emitter: &mut Emitter<Self>, target: isa::Symbol) {
        emitter.jump(isa::x86::Mnemonic::Jmp, target);
    }

    fn emit_branch(emitter: &mut Emitter<Self>, flags: Flags, target: isa::Symbol) {
        emitter.branch(flags, target);
    }

    fn negated(flags: Flags) -> Flags {
        flags.negated()
    }

    fn emit_landing(emitter: &mut Emitter<Self>) {
        emitter.landing();
    }

    fn emit_tail(emitter: &mut Emitter<Self>) {
        emitter.report_smashed_stack();
    }

    fn finish_unit(unit: &mut Unit) {
        frame::declare_protections(unit);
    }
}
