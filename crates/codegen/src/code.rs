//! Machine code before it is final: instructions whose registers may still be virtual.

use crate::debug::locations::Views;
use crate::machine::Machine;
use crate::register::{Register, Registers};
use base::{IdVec, define_id};
use ir::{Block, LineId, Slot, SlotData, Type, Value};
use std::ops::Range;

define_id! {
    pub struct ImplicitId;
}

/// One function. Selection and quick allocation both work backwards, since a value's last use is then
/// the first that they meet; so instructions and blocks are stored from last to first.
pub struct Code<M: Machine> {
    pub instructions: Vec<Instruction<M::Operation>>,
    pub blocks: Vec<CodeBlock<M::Condition>>,
    pub registers: IdVec<Register, RegisterData>,
    pub implicit: IdVec<ImplicitId, Implicit>,
    /// The IR's slots, then those that the code generator adds.
    pub slots: IdVec<Slot, SlotData>,
    /// The machine registers that the function changes, once they have been allocated.
    pub written: Registers,
    pub needs: Needs,
    /// The block that starts with the prologue, if not the first.
    pub frame_block: Option<Block>,
    /// Where a jump to each block can go instead, if any are skipped.
    pub destinations: IdVec<Block, Block>,
    /// Where the variables are, if the function is optimized and is to be debugged.
    pub views: Views,
    pub extra: M::Extra,
}

/// What the instructions ask of the frame.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// The most bytes of arguments that any call passes on the stack.
    pub outgoing: u32,
    pub makes_calls: bool,
    pub moves_stack: bool,
    pub frame_pointer: bool,
    pub catches: bool,
    /// An `asm` statement that changes the register of the frame pointer.
    pub frame_pointer_taken_by: Option<ir::AssemblyId>,
    /// The address of some slot is held in a register.
    pub exposes_slot: bool,
    /// Some value is a `v256`.
    pub wide_vectors: bool,
}

#[derive(Clone, Copy)]
pub struct Instruction<Operation> {
    pub action: Action<Operation>,
    pub registers: [Register; 4],
    pub roles: [Role; 4],
    pub implicit: Option<ImplicitId>,
    pub line: Option<LineId>,
}

#[derive(Clone, Copy)]
pub enum Action<Operation> {
    /// Sets the first register to the second.
    Copy(Type),
    /// Sets the register to one of the IR's fixed values.
    Materialize {
        value: Value,
        keeps_flags: bool,
    },
    /// Stores the second register.
    Spill(Slot, Type),
    Reload(Slot, Type),
    /// No instruction, though it may mark where registers are needed.
    Marker,
    Machine(Operation),
}

/// What an instruction does with a register. It reads all that it reads before it writes any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Unused = 0,
    Read = 1,
    Write = 2,
    Update = 3,
}

impl Role {
    #[inline]
    pub fn reads(self) -> bool {
        self as u8 & 1 != 0
    }

    #[inline]
    pub fn writes(self) -> bool {
        self as u8 & 2 != 0
    }
}

/// Machine registers that an instruction uses without naming them.
#[derive(Clone, Copy, Default)]
pub struct Implicit {
    pub reads: Registers,
    pub writes: Registers,
}

#[derive(Clone, Copy)]
pub struct RegisterData {
    pub ty: Type,
    /// It is used outside the block that sets it.
    pub is_global: bool,
    /// It is a block parameter, which each edge into the block sets.
    pub is_parameter: bool,
    /// The machine register that its value arrives in, if any.
    pub hint: Option<u8>,
}

#[derive(Clone)]
pub struct CodeBlock<Condition> {
    /// Its edges are those of this block of the IR.
    pub block: Block,
    pub instructions: Range<u32>,
    pub ending: Ending<Condition>,
    /// The only way in is from the block before it.
    pub continues_previous: bool,
    /// The prologue has run by the time that its instructions do.
    pub has_frame: bool,
    /// It starts a hot loop.
    pub is_aligned: bool,
}

/// The jumps that end a block are written last of all, when it is known which block comes next.
#[derive(Clone, Copy)]
pub enum Ending<Condition> {
    Jump,
    /// To the first edge if the flags meet the condition, and otherwise to the second.
    Branch(Condition),
    Return,
    /// The instructions themselves leave the block.
    None,
}

impl<Operation> Instruction<Operation> {
    #[inline]
    pub fn new(action: Action<Operation>, first: (Register, Role), second: (Register, Role)) -> Self {
        let (registers, roles) =
            ([first.0, second.0, Register::NONE, Register::NONE], [first.1, second.1, Role::Unused, Role::Unused]);
        Instruction { action, registers, roles, implicit: None, line: None }
    }

    #[inline]
    pub fn on_one(action: Action<Operation>, register: Register, role: Role) -> Self {
        Instruction::new(action, (register, role), (Register::NONE, Role::Unused))
    }

    pub fn marker() -> Self {
        Instruction::on_one(Action::Marker, Register::NONE, Role::Unused)
    }

    pub fn spill(slot: Slot, ty: Type, from: Register) -> Self {
        Instruction::new(Action::Spill(slot, ty), (Register::NONE, Role::Unused), (from, Role::Read))
    }

    #[inline]
    pub fn copy(ty: Type, to: Register, from: Register) -> Self {
        Instruction::new(Action::Copy(ty), (to, Role::Write), (from, Role::Read))
    }
}

impl<M: Machine> Default for Code<M> {
    fn default() -> Self {
        let (instructions, blocks, registers, implicit, slots, written, needs, destinations, extra) =
            Default::default();
        Code {
            instructions,
            blocks,
            registers,
            implicit,
            slots,
            written,
            needs,
            frame_block: None,
            destinations,
            views: Views::default(),
            extra,
        }
    }
}

impl<M: Machine> Code<M> {
    pub fn start(&mut self, function: &ir::Function) {
        self.instructions.clear();
        self.blocks.clear();
        self.registers.reset(
            Register::PHYSICAL,
            RegisterData { ty: Type::Void, is_global: false, is_parameter: false, hint: None },
        );
        self.implicit.clear();
        self.slots.clone_from(&function.slots);
        (self.written, self.needs, self.extra) = Default::default();
        self.needs.wide_vectors =
            function.traits.cpu.widest_vector() > 16 && function.values.iter().any(|value| value.ty == Type::V256);
    }

    /// A block's instructions, from last to first.
    pub fn of_block(&self, block: &CodeBlock<M::Condition>) -> &[Instruction<M::Operation>] {
        &self.instructions[block.instructions.start as usize..block.instructions.end as usize]
    }

    #[inline]
    pub fn implicit_of(&self, instruction: &Instruction<M::Operation>) -> Implicit {
        instruction.implicit.map_or(Implicit::default(), |id| self.implicit[id])
    }

    /// All the machine registers that an instruction uses, named or not.
    #[inline]
    pub fn fixed_by(&self, instruction: &Instruction<M::Operation>) -> Implicit {
        let mut fixed = self.implicit_of(instruction);
        for (&register, role) in
            instruction.registers.iter().zip(instruction.roles).take(2).filter(|(register, _)| !register.is_virtual())
        {
            fixed.reads.0 |= u64::from(role.reads()) << register.0;
            fixed.writes.0 |= u64::from(role.writes()) << register.0;
        }
        fixed
    }

    #[inline]
    pub fn destination(&self, mut block: Block) -> Block {
        while let Some(&onward) = self.destinations.get(block).filter(|&&onward| onward != block) {
            block = onward;
        }
        block
    }

    /// A slot for one value. An integer is saved as a whole register, whatever its type.
    pub fn new_slot(&mut self, ty: Type) -> Slot {
        let size = ty.size().max(M::WORD.size()).next_power_of_two();
        self.slots.push(SlotData { size: size.into(), align: size, is_buffer: false })
    }
}
