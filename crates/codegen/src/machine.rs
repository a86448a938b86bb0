//! What a target supplies to the shared code generator.

use crate::code::{Code, Ending, Instruction};
use crate::emit::Emitter;
use crate::register::{Class, Register, Registers};
use crate::select::Selector;
use crate::unit::Unit;
use base::Result;
use ir::{Block, Function, Slot, Type, Value};

pub trait Machine: Default + Sized + 'static {
    /// One of the target's instructions, apart from its registers.
    type Operation: Copy + Send;
    /// What a branch can test.
    type Condition: Copy + Send;
    /// Whatever else the selector leaves for the emitter.
    type Extra: Default + Send;

    const WORD: Type;
    const STACK_ALIGN: u32;
    /// The bytes that a call instruction pushes.
    const CALL_PUSHES: u32;
    /// The bytes below the stack pointer that a function may use if it makes no calls.
    const RED_ZONE: u32;
    const FRAME_POINTER: Register;
    /// The registers that a function must leave as it found them.
    const PRESERVED: Registers;

    /// Slots are reached from the stack pointer even if there is a frame pointer, so long as it stays put.
    const PREFERS_STACK_POINTER: bool = false;
    /// The alignment of any function, and of one that should be fast.
    const FUNCTION_ALIGN: [u32; 2] = [1, 16];
    const ALIGNS_LOOPS: bool = true;
    /// Exceptions unwind by DWARF's rules. Otherwise those are only for debuggers, and the machine writes its own tables.
    const HAS_EH_FRAME: bool = true;

    /// A register that hardly anything but a call changes.
    const CLOBBERED_ONLY_BY_CALLS: Register;
    /// The registers that unoptimized code works in. It keeps out of the preserved ones, if there are enough others.
    const QUICK_REGISTERS: Registers = Registers(!Self::PRESERVED.0);

    /// The registers that hold values of a class, the frame pointer included.
    fn registers(class: Class) -> Registers;

    /// The registers that can be this operand of the instruction.
    #[inline]
    fn allowed_for(_instruction: &Instruction<Self::Operation>, _operand: usize) -> Registers {
        !Registers::EMPTY
    }

    fn dwarf_number(register: Register) -> u16;

    /// The register with a DWARF number, if it is one that holds values.
    fn register_numbered(number: u8) -> Option<Register>;

    /// Selects one instruction of the IR.
    fn select(selector: &mut Selector<Self>, value: Value);

    /// Puts a fixed value in a register, and says so, if that takes another register. The allocator must
    /// then keep the value, where it could otherwise make it again.
    #[inline]
    fn materialize(_selector: &mut Selector<Self>, _register: Register, _value: Value) -> bool {
        false
    }

    /// Sets a word to a number that is none of the IR's values, and leaves the flags alone.
    fn select_number(selector: &mut Selector<Self>, register: Register, number: i32);

    /// Moves the function's parameters from where they arrive.
    fn select_entry(selector: &mut Selector<Self>);

    /// Selects any exit but a plain jump.
    fn select_exit(selector: &mut Selector<Self>, block: Block) -> Ending<Self::Condition>;

    /// Whether the code for an integer fills the rest of its register: with copies of its sign, or else with zeros.
    fn is_extended(function: &Function, value: Value, signed: bool) -> bool;

    /// A register that holds an argument as functions and blocks expect it, if its own does not.
    #[inline]
    fn widened(_selector: &mut Selector<Self>, _argument: Value) -> Option<Register> {
        None
    }

    /// Whether values of this type are kept in slots and never in registers.
    fn stays_in_memory(function: &Function, ty: Type) -> bool;

    /// Sets each parameter to its argument, all at once, for values that stay in memory.
    fn pass_in_memory(selector: &mut Selector<Self>, parameters_and_arguments: &[(Value, Value)]);

    /// The instruction with a slot, which holds a `ty`, in the place of one of its registers.
    fn with_slot(
        _instruction: &Instruction<Self::Operation>,
        _index: usize,
        _slot: Slot,
        _ty: Type,
    ) -> Option<Instruction<Self::Operation>> {
        None
    }

    fn slot_in(_instruction: &Instruction<Self::Operation>) -> Option<Slot> {
        None
    }

    fn slot_written_by(_instruction: &Instruction<Self::Operation>) -> Option<Slot> {
        None
    }

    fn needs_frame(operation: &Self::Operation) -> bool;

    /// Whatever any function needs right after allocation.
    #[inline]
    fn settle(_function: &Function, _code: &mut Code<Self>) {}

    /// The registers that the prologue saves beside the frame pointer's record, and the bytes down to the last of them.
    #[inline]
    fn save_area(_function: &Function, saved: Registers, has_frame_pointer: bool) -> (Registers, u32) {
        (saved, Self::CALL_PUSHES + Self::WORD.size() * (u32::from(has_frame_pointer) + saved.0.count_ones()))
    }

    /// Peephole optimization, after allocation.
    fn improve(function: &Function, code: &mut Code<Self>);

    fn emit(emitter: &mut Emitter<Self>, instruction: &Instruction<Self::Operation>) -> Result<()>;

    /// Writes what must come before the function's label.
    #[inline]
    fn announce(_unit: &mut Unit, _function: &Function) -> Result<()> {
        Ok(())
    }

    /// Writes what comes before the function's first block.
    fn emit_start(emitter: &mut Emitter<Self>) {
        Self::emit_landing(emitter);
    }

    fn emit_prologue(emitter: &mut Emitter<Self>);

    /// Brings the unwind rules up to date for a block that has the frame, or that does not.
    fn describe_frame(emitter: &mut Emitter<Self>, has_frame: bool);

    fn emit_return(emitter: &mut Emitter<Self>);

    fn emit_jump(emitter: &mut Emitter<Self>, target: isa::Symbol);

    fn emit_branch(emitter: &mut Emitter<Self>, condition: Self::Condition, target: isa::Symbol);

    fn negated(condition: Self::Condition) -> Self::Condition;

    /// Marks a place that an indirect jump or call may land on.
    fn emit_landing(_emitter: &mut Emitter<Self>) {}

    /// Writes what comes after the function's last block.
    fn emit_tail(emitter: &mut Emitter<Self>);

    fn begin_unit(_unit: &mut Unit) {}

    fn finish_unit(_unit: &mut Unit) {}
}
