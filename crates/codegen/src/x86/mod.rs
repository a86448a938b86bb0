//! x86, with words of 64 or 32 bits. The narrower machine has half the registers, no addresses relative
//! to the instruction, and perhaps no SSE.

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
use crate::unit::{Contents, Unit};
use base::Result;
use condition::Flags;
use ir::{Block, Function, Op, Slot, Type, Unary, Value};
use operation::Operation;
use target::Cpu;

#[derive(Default)]
pub struct X86<const BITS: u32>;

/// What the selector notes about a function, for itself and for the emitter.
#[derive(Default)]
pub struct Extra {
    statements: Vec<assembly::Statement>,
    /// The register that holds the address of the GOT, once something has asked for it.
    table: Option<Register>,
    /// The bytes of arguments that the function removes as it returns.
    popped: u16,
    /// A call's result on the x87's stack, and the narrower value that it can be popped as.
    narrowed: Option<(Value, Value)>,
}

impl<const BITS: u32> Machine for X86<BITS> {
    type Operation = Operation;
    type Condition = Flags;
    type Extra = Extra;

    const WORD: Type = if BITS == 64 { Type::I64 } else { Type::I32 };
    const STACK_ALIGN: u32 = 16;
    const CALL_PUSHES: u32 = BITS / 8;
    const RED_ZONE: u32 = if BITS == 64 { 128 } else { 0 };
    const FRAME_POINTER: Register = registers::RBP;
    const PRESERVED: Registers = if BITS == 64 { registers::PRESERVED_64 } else { registers::PRESERVED_32 };
    const CLOBBERED_ONLY_BY_CALLS: Register = if BITS == 64 { registers::R10 } else { registers::XMM7 };
    const QUICK_REGISTERS: Registers =
        Registers(!if BITS == 64 { Self::PRESERVED.0 } else { 1 << Self::FRAME_POINTER.0 });

    #[inline]
    fn registers(class: Class) -> Registers {
        if class == Class::Integer { Self::GENERAL } else { Self::VECTOR }
    }

    #[inline]
    fn allowed_for(instruction: &Instruction<Operation>, operand: usize) -> Registers {
        if BITS == 32 && improve::is_byte(instruction, operand) { registers::LETTERED } else { !Registers::EMPTY }
    }

    fn dwarf_number(register: Register) -> u16 {
        Self::to_dwarf(register)
    }

    fn register_numbered(number: u8) -> Option<Register> {
        Self::from_dwarf(number)
    }

    #[inline]
    fn materialize(selector: &mut Selector<Self>, register: Register, value: Value) -> bool {
        BITS == 32 && selector.materialize_from_table(register, value)
    }

    #[inline]
    fn select(selector: &mut Selector<Self>, value: Value) {
        selector.instruction(value);
    }

    fn select_number(selector: &mut Selector<Self>, register: Register, number: i32) {
        selector.set_number(register, Self::WORD, number);
    }

    fn select_entry(selector: &mut Selector<Self>) {
        selector.parameters();
    }

    fn select_exit(selector: &mut Selector<Self>, block: Block) -> Ending<Flags> {
        selector.exit(block)
    }

    #[inline]
    fn is_extended(function: &Function, value: Value, signed: bool) -> bool {
        let ir::Instruction { op, ty, .. } = function.values[value];
        let is_written_whole = matches!(
            op,
            Op::Binary { .. }
                | Op::Compare(..)
                | Op::Select { .. }
                | Op::Unary(Unary::SignExtend | Unary::ZeroExtend, _)
        );
        !signed && (matches!(op, Op::Load { .. }) || ty == Type::I32 && is_written_whole)
    }

    #[inline]
    fn stays_in_memory(function: &Function, ty: Type) -> bool {
        let is_float = !ty.is_integer() && ty != Type::Void;
        ty == Type::F80 || BITS == 32 && is_float && !function.traits.cpu.includes(Cpu::SSE2)
    }

    fn pass_in_memory(selector: &mut Selector<Self>, parameters_and_arguments: &[(Value, Value)]) {
        selector.pass_stacked(parameters_and_arguments);
    }

    fn with_slot(
        instruction: &Instruction<Operation>,
        index: usize,
        slot: Slot,
        ty: Type,
    ) -> Option<Instruction<Operation>> {
        improve::with_slot(instruction, index, slot, ty, Self::WORD)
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

    fn improve(_: &Function, code: &mut Code<Self>) {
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
        emitter.return_to_caller();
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
        let (branches, returns) = (unit.options.protect_branches, unit.options.protect_returns);
        // The linker turns a protection on only if every object says that it is fit for it.
        if branches || returns {
            unit.enter(Contents::Properties);
            asm::protection_note(branches, returns, BITS / 8).into_iter().for_each(|part| unit.directive(part));
        }
    }
}
