//! What a load/store machine supplies: one trait for each file of a port.

use super::branch::Branch;
use super::operation::{Access, Address, Callee, Operation};
use crate::code::{Code, Instruction};
use crate::emit::Emitter;
use crate::frame::Frame;
use crate::register::{Class, Register, Registers};
use crate::select::Selector;
use crate::unit::Unit;
use ir::{Binary, Condition, Function, Order, Reach, Type, Unary, Value};
use isa::{Symbol, risc};
use smallvec::SmallVec;
use target::{Cpu, TlsModel};

/// Registers, each with the offset from the CFA at which it is saved.
pub type Saves = SmallVec<[(Register, i32); 16]>;

/// Where a method takes a register, [`Register::NONE`] stands for the one that always reads as zero.
pub trait LoadStore:
    Selection<Self> + Integers<Self> + Floats<Self> + Emission<Self> + Frames<Self> + Dialect + Copy + Default + 'static
{
    type Mnemonic: Into<risc::MnemonicId> + Copy + PartialEq + Send;
    /// What a branch can ask, of the flags or of up to two registers.
    type Test: Copy + Send;
    /// The operations that only this machine has.
    type Own: Copy + Send;

    const WORD: Type;
    const STACK_ALIGN: u32;
    const STACK_POINTER: Register;
    const FRAME_POINTER: Register;
    /// Gets the return address. It counts as a preserved register that calls change, so whatever makes one saves it.
    const LINK: Register;
    const PRESERVED: Registers;
    /// The registers that unoptimized code works in.
    const QUICK_REGISTERS: Registers = Registers(!Self::PRESERVED.0);
    const CLOBBERED_BY_CALLS: Registers;
    /// Holds a word that a function returns.
    const RESULT: Register;
    /// Holds neither an argument nor a result, and is not preserved.
    const TEMPORARY: Register;
    /// Writing out an instruction may change these two: the first to form an address, and the second more seldom. The
    /// allocator never uses the first. If they are preserved registers, the operations that borrow them say so.
    const SCRATCH: Register;
    const SPARE: Register;
    const HAS_ZERO_REGISTER: bool;

    fn registers(class: Class) -> Registers;

    fn dwarf_number(register: Register) -> u16;

    fn register_numbered(number: u8) -> Option<Register>;

    /// The part of a register that holds a value of this type, as the assembler knows it.
    fn named(register: Register, ty: Type) -> risc::Register;
}

pub trait Selection<M: LoadStore> {
    /// Whether instructions on `i32` fill the rest of a wider register with the sign, as opposed to zeros. If they
    /// do, an `i32` is also passed that way, both to functions and to blocks.
    const EXTENDS_BY_SIGN: bool;
    /// The widest type that one load can fetch. Any wider stays in memory.
    const WIDEST: Type;
    /// The widest piece in which a block is copied.
    const BLOCK_PIECE: Type = Self::WIDEST;
    /// The instructions that an access can take over, to move its base on.
    const ADD_AND_SUBTRACT: Option<[M::Mnemonic; 2]> = None;
    /// What finding a thread-local variable through the loader changes.
    const CLOBBERED_BY_LOADER: Registers;

    /// Selects an instruction, and says so, if the shared way does not suit it.
    #[inline]
    fn overrides(_: &mut Selector<M>, _: Value) -> bool {
        false
    }

    /// Selects a block's exit through its table, and says so, if there is a better way than the shared one.
    fn switch(_: &mut Selector<M>, _: ir::Block, _index: Value) -> bool {
        false
    }

    /// Takes a value from a place, by its DWARF number, that is only part of one of the allocator's registers.
    fn receive_part(_: &mut Selector<M>, _: Value, _number: u8) {}

    /// The reverse, once the rest of that register has been filled.
    fn pass_part(_: &mut Selector<M>, _: Value, _number: u8) {}

    /// Copies a `double` to two words, on a machine with [`Dialect::PAIRS`].
    fn split(_: &mut Selector<M>, _words: [Register; 2], _double: Register) {}

    fn join(_: &mut Selector<M>, _double: Register, _words: [Register; 2]) {}

    /// Selects what the shared selector does not: comparisons, choices, intrinsics, prefetches and atomics.
    fn compute(selector: &mut Selector<M>, value: Value);

    /// A branch that is taken if the value is not zero.
    fn test(selector: &mut Selector<M>, value: Value) -> Branch<M::Test>;

    fn negated(test: M::Test) -> M::Test;

    /// An instruction that makes a branch's test at once, and a branch on the answer, which no move can disturb.
    fn detach(branch: Branch<M::Test>) -> (Instruction<Operation<M>>, Branch<M::Test>);

    /// Whether an `i32` that is computed by arithmetic fills the rest of its register as [`Self::EXTENDS_BY_SIGN`] says.
    fn fills_register(function: &Function, value: Value, depth: u8) -> bool;

    /// Extends the low `ty` of `source` to the whole of `result`.
    fn extend(selector: &mut Selector<M>, result: Register, source: Register, ty: Type, signed: bool);

    /// The address `left + right`, if an access to a `ty` can add the two.
    fn indexed(_: &mut Selector<M>, _left: Value, _right: Value, _: Type) -> Option<Address> {
        None
    }

    /// The instruction that loads a `ty` and extends it to a word, and the type by which it names its register.
    fn loader(ty: Type, signed: bool) -> (M::Mnemonic, Type);

    fn storer(ty: Type) -> M::Mnemonic;

    /// As much of an offset as an access to a `ty` can hold, leaving a round number.
    fn near_part(function: &Function, ty: Type, offset: i32) -> i32;

    /// Whether an instruction of the IR can have this constant operand without putting it in a register.
    fn is_immediate(function: &Function, user: ir::Op, operand: Value, number: i64) -> bool;

    /// The instruction that does this access and the one after it together.
    fn paired(_: &Access<M>) -> Option<M::Mnemonic> {
        None
    }

    /// Whether an access to a `ty` can move its base on.
    fn writes_back(_: Type) -> bool {
        true
    }

    /// Runs on every function, once it has been allocated.
    fn settle(_: &Function, _: &mut Code<M>) {}

    fn improve(_: &Function, _: &mut Code<M>) {}
}

pub trait Integers<M: LoadStore> {
    fn integer_binary(selector: &mut Selector<M>, value: Value, operator: Binary, left: Value, right: Value);

    /// The shared selector takes care of extending and truncating.
    fn integer_unary(selector: &mut Selector<M>, value: Value, operator: Unary, operand: Value);
}

pub trait Floats<M: LoadStore> {
    fn float_binary(selector: &mut Selector<M>, value: Value, operator: Binary, left: Value, right: Value);

    /// Conversions to and from integers are among these.
    fn float_unary(selector: &mut Selector<M>, value: Value, operator: Unary, operand: Value);
}

pub trait Emission<M: LoadStore> {
    /// The alignment of any function, and of one that should be fast.
    const FUNCTION_ALIGN: [u32; 2];
    /// How many bytes away the target of an ordinary branch may be.
    const BRANCH_REACH: u32;

    const HAS_EH_FRAME: bool = true;

    fn begin_unit(_: &mut Unit) {}

    /// Writes what must come before a function's label.
    fn announce(_: &mut Unit, _: &Function) -> base::Result<()> {
        Ok(())
    }

    fn end_function(_: &mut Emitter<M>) {}

    fn own(_: &mut Emitter<M>, _: M::Own, _: [Register; 4]) {}

    /// Tells the assembler what it must know before a function that has these features.
    fn begin_function(_: &mut Emitter<M>, _: Cpu) {}

    /// Writes whatever must come right before an instruction.
    #[inline]
    fn precede(_: &mut Emitter<M>, _: &super::operation::Plain) {}

    /// Copies a whole register.
    fn copy(emitter: &mut Emitter<M>, to: Register, from: Register, ty: Type);

    /// Copies the bits of a register of the other class, to make a `ty`.
    fn cross(emitter: &mut Emitter<M>, to: Register, from: Register, ty: Type);

    /// Sets a whole register, without changing any flags.
    fn number(emitter: &mut Emitter<M>, register: Register, number: i64);

    /// Makes a float or a vector, if there is a better way than to load it.
    fn float(emitter: &mut Emitter<M>, register: Register, ty: Type, bits: u128) -> bool;

    /// Either register may be the stack pointer. If there is nothing to do, it writes nothing.
    fn add(emitter: &mut Emitter<M>, to: Register, from: Register, number: i64);

    /// How much of a positive number goes into the first instruction of [`Self::add`] that changes its result.
    fn first_part(_: &Function, magnitude: i64) -> i64 {
        magnitude
    }

    /// Adds or subtracts words.
    fn combine(emitter: &mut Emitter<M>, operator: Binary, registers: [Register; 3]);

    /// An indirect `symbol` has no addend.
    fn symbol_address(emitter: &mut Emitter<M>, register: Register, symbol: isa::Value, reach: Reach);

    /// The registers are as in [`Access`], and the offset is within reach.
    fn access(emitter: &mut Emitter<M>, access: &Access<M>, registers: [Register; 4]);

    /// Accesses a symbol of this module, whose address is known to be a multiple of `align`.
    fn access_symbol(emitter: &mut Emitter<M>, access: &Access<M>, data: Register, symbol: isa::Value, _align: u32) {
        Self::symbol_address(emitter, M::SCRATCH, symbol, Reach::Direct);
        Self::access(emitter, &Access { offset: 0, ..*access }, [data, Register::NONE, M::SCRATCH, Register::NONE]);
    }

    /// Through the loader, the register is [`LoadStore::RESULT`].
    fn thread_local(emitter: &mut Emitter<M>, register: Register, symbol: Symbol, model: TlsModel);

    fn thread_pointer(emitter: &mut Emitter<M>, register: Register);

    /// Comes before a loop of the next two.
    fn start_linked(_: &mut Emitter<M>, _: Order) {}

    fn load_linked(emitter: &mut Emitter<M>, to: Register, address: Register, ty: Type, order: Order);

    /// Leaves zero in [`LoadStore::SCRATCH`] if it stored.
    fn store_conditional(emitter: &mut Emitter<M>, value: Register, address: Register, ty: Type, order: Order);

    /// Follows a loop of the last two.
    fn finish_linked(_: &mut Emitter<M>, _: Order) {}

    fn transfer(emitter: &mut Emitter<M>, callee: Callee<Symbol>, register: Register, is_tail: bool);

    /// Goes to a label of the same function.
    fn jump_through(emitter: &mut Emitter<M>, register: Register) {
        Self::transfer(emitter, Callee::InRegister, register, true);
    }

    /// Sets `target` to where an entry of a [jump table](Emitter::jump_table) leads.
    fn table_entry(emitter: &mut Emitter<M>, target: Register, table: Symbol, index: Register);

    fn jump(emitter: &mut Emitter<M>, target: Symbol);

    fn branch(emitter: &mut Emitter<M>, branch: Branch<M::Test>, target: Symbol);

    /// Compares two words, and branches to a label nearby.
    fn branch_if(emitter: &mut Emitter<M>, condition: Condition, registers: [Register; 2], target: Symbol);

    fn return_to_caller(emitter: &mut Emitter<M>);

    fn trap(emitter: &mut Emitter<M>);
}

pub trait Frames<M: LoadStore> {
    /// Adds whatever has to be saved along with these. The frame pointer's record is not among them, nor
    /// is a global register variable, which would get its old value back.
    fn complete_saves(saved: Registers, _reserved: Registers, _has_frame_pointer: bool) -> Registers {
        saved
    }

    /// Gives each register a place between `room` and `pushed` bytes below the CFA. If there is a frame pointer, it
    /// and the link register are the first two.
    fn place_saves(registers: impl Iterator<Item = Register>, room: u32, pushed: u32) -> Saves;

    /// How far below the CFA the frame pointer points.
    fn frame_pointer_depth(frame: &Frame, room: u32) -> u32;

    /// How much of the frame [`Self::save`] makes.
    fn first_step(frame: &Frame) -> u32 {
        frame.pushed
    }

    /// Lowers the stack pointer by `step` bytes, tells the unwinder so, and stores the registers.
    fn save(emitter: &mut Emitter<M>, saves: &Saves, step: u32);

    /// Loads the registers and raises the stack pointer.
    fn restore(emitter: &mut Emitter<M>, saves: &Saves, step: u32);
}

/// Inline assembly.
pub trait Dialect {
    /// Clobbers that are not registers of the allocator's.
    const IDLE_CLOBBERS: &[&str];
    /// The instructions that put a number in a register and that jump.
    const SET_AND_JUMP: [&str; 2];

    /// The first registers of the pairs that can hold eight bytes, if one cannot.
    const PAIRS: Registers = Registers::EMPTY;

    fn register_named(name: &str) -> Option<Register>;

    fn clobbered_by(name: &str) -> Option<Registers> {
        Self::register_named(name).map(|register| Registers::of(&[register]))
    }

    /// The registers that one of the machine's own constraint letters allows.
    fn allowed_by(letter: char) -> Registers;

    fn accepts(letter: char, number: i64) -> bool;

    /// How a template writes an operand, given its modifier.
    fn spell(operand: super::assembly::Spelt, modifier: Option<u8>) -> Option<String>;

    /// The instruction that copies a condition of the flags, such as `eq`, to a register.
    fn read_flag(_condition: &str, _: Register) -> Option<String> {
        None
    }
}
