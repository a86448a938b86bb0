//! What load/store machines have in common: three-address arithmetic on registers, short offsets, a link register,
//! and atomics made of linked loads and conditional stores. A port implements [`LoadStore`], and gets [`Machine`].
//!
//! Much that takes several instructions stays one [`Operation`] until it is written out, when the frame's layout is
//! known. Two registers serve those sequences.

pub mod arm_family;
pub mod assembly;
pub mod branch;
mod emit;
pub mod extension;
mod frame;
pub mod merge;
pub mod operation;
mod port;
mod select;

pub use port::{Dialect, Emission, Floats, Frames, Integers, LoadStore, Saves, Selection};
pub use select::{by_precision, needs_register};

use crate::code::{Code, Ending, Instruction};
use crate::emit::Emitter;
use crate::machine::Machine;
use crate::register::{Class, Register, Registers};
use crate::select::Selector;
use base::Result;
use branch::Branch;
use ir::{Block, Function, Type, Value};
use operation::Operation;

#[derive(Default)]
pub struct Extra {
    statements: Vec<assembly::Statement>,
    /// The function takes no more bytes than this, so no branch in it goes farther.
    pub most_bytes: u32,
}

impl<M: LoadStore> Machine for M {
    type Operation = Operation<M>;
    type Condition = Branch<M::Test>;
    type Extra = Extra;

    const WORD: Type = <M as LoadStore>::WORD;
    const STACK_ALIGN: u32 = <M as LoadStore>::STACK_ALIGN;
    const CALL_PUSHES: u32 = 0;
    const RED_ZONE: u32 = 0;
    const FRAME_POINTER: Register = <M as LoadStore>::FRAME_POINTER;
    const PRESERVED: Registers = <M as LoadStore>::PRESERVED;
    const QUICK_REGISTERS: Registers = <M as LoadStore>::QUICK_REGISTERS;
    const CLOBBERED_ONLY_BY_CALLS: Register = M::TEMPORARY;
    const FUNCTION_ALIGN: [u32; 2] = <M as Emission<M>>::FUNCTION_ALIGN;
    const ALIGNS_LOOPS: bool = false;
    const HAS_EH_FRAME: bool = <M as Emission<M>>::HAS_EH_FRAME;
    const PREFERS_STACK_POINTER: bool = true;

    fn registers(class: Class) -> Registers {
        <M as LoadStore>::registers(class)
    }

    fn dwarf_number(register: Register) -> u16 {
        <M as LoadStore>::dwarf_number(register)
    }

    fn register_numbered(number: u8) -> Option<Register> {
        <M as LoadStore>::register_numbered(number)
    }

    fn select(selector: &mut Selector<M>, value: Value) {
        selector.instruction(value);
    }

    fn select_number(selector: &mut Selector<M>, register: Register, number: i32) {
        selector.set_number(register, number.into());
    }

    fn select_entry(selector: &mut Selector<M>) {
        selector.parameters();
    }

    fn select_exit(selector: &mut Selector<M>, block: Block) -> Ending<Self::Condition> {
        selector.exit(block)
    }

    fn is_extended(function: &Function, value: Value, signed: bool) -> bool {
        extension::is_extended::<M>(function, value, signed)
    }

    fn widened(selector: &mut Selector<M>, value: Value) -> Option<Register> {
        let (ty, signed) = (selector.ty(value), extension::is_signed_by_nature::<M>(selector.ty(value)));
        let must_be = extension::is_passed_extended::<M>(ty);
        (must_be && !Self::is_extended(selector.function, value, signed)).then(|| selector.extended(value, signed))
    }

    fn stays_in_memory(_: &Function, ty: Type) -> bool {
        ty.size() > M::WIDEST.size()
    }

    fn pass_in_memory(selector: &mut Selector<M>, parameters_and_arguments: &[(Value, Value)]) {
        selector.pass_wide(parameters_and_arguments);
    }

    fn needs_frame(operation: &Operation<M>) -> bool {
        operation.needs_frame()
    }

    fn settle(function: &Function, code: &mut Code<M>) {
        branch::settle(function, code);
        <M as Selection<M>>::settle(function, code);
    }

    fn improve(function: &Function, code: &mut Code<M>) {
        <M as Selection<M>>::improve(function, code);
    }

    fn save_area(function: &Function, saved: Registers, has_frame_pointer: bool) -> (Registers, u32) {
        frame::save_area::<M>(function, saved, has_frame_pointer)
    }

    fn emit(emitter: &mut Emitter<M>, instruction: &Instruction<Operation<M>>) -> Result<()> {
        emitter.instruction(instruction)
    }

    fn announce(unit: &mut crate::unit::Unit, function: &Function) -> Result<()> {
        <M as Emission<M>>::announce(unit, function)
    }

    fn emit_start(emitter: &mut Emitter<M>) {
        M::begin_function(emitter, emitter.function.traits.cpu);
    }

    fn emit_prologue(emitter: &mut Emitter<M>) {
        emitter.prologue();
    }

    fn describe_frame(emitter: &mut Emitter<M>, has_frame: bool) {
        emitter.describe_frame(has_frame);
    }

    fn emit_return(emitter: &mut Emitter<M>) {
        emitter.leave(M::return_to_caller);
    }

    fn emit_jump(emitter: &mut Emitter<M>, target: isa::Symbol) {
        M::jump(emitter, target);
    }

    fn emit_branch(emitter: &mut Emitter<M>, branch: Self::Condition, target: isa::Symbol) {
        emitter.branch(branch, target);
    }

    fn negated(branch: Self::Condition) -> Self::Condition {
        branch.negated::<M>()
    }

    fn begin_unit(unit: &mut crate::unit::Unit) {
        <M as Emission<M>>::begin_unit(unit);
    }

    fn emit_tail(emitter: &mut Emitter<M>) {
        emitter.report_smashed_stack();
        M::end_function(emitter);
    }
}
