//! Instructions as the selector writes them.

use super::registers;
use super::vector::Fourth;
use crate::code::{Action, Instruction, Role};
use crate::register::Register;
use ir::{Block, Slot, Symbol, Type, Value};
use isa::Modifier;
use isa::x86::{self, Mnemonic, Prefixes, RegisterClass};

#[derive(Clone, Copy)]
pub enum Operation {
    Plain(Plain),
    /// To the symbol, or else to the address in the register. With both, the register points to the GOT.
    Call {
        symbol: Option<(Symbol, ir::Reach)>,
        traits: ir::CallTraits,
        /// The bytes of arguments that the callee removes.
        popped: u16,
    },
    /// Sets the register to the address of the GOT.
    FindTable,
    /// The fixed sequence that asks the loader for a thread-local variable's address.
    FindThreadLocal(Symbol),
    /// Lowers the stack pointer by the register's value, touching each page on the way.
    ProbeStack,
    /// An index into the function's `asm` statements.
    Assembly(u32),
    /// Clears a vector register without reading it.
    ZeroVector,
}

/// One real instruction. Its registers are those of the [`Instruction`] around it: the first two
/// are its register operands, and the others are the base and the index of its memory operand.
#[derive(Clone, Copy)]
pub struct Plain {
    pub mnemonic: Mnemonic,
    pub prefixes: Prefixes,
    /// A register's number here is its place among the instruction's registers, unless it is the x87's.
    pub operands: [x86::Operand; 3],
    pub fourth: Fourth,
    pub memory_size: u8,
    pub scale: u8,
    pub anchor: Anchor,
    pub displacement: i32,
    pub immediate: i32,
}

/// What an address is measured from, besides its registers.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    None,
    Slot(Slot),
    Symbol(Symbol, Modifier),
    /// A thread-local variable of the program itself.
    ThreadLocal(Symbol),
    ThreadPointer,
    /// A copy in memory of one of the IR's constants.
    Constant(Value),
    /// Sixteen bytes that have only the sign bit of the first float set, or all the others.
    SignMask {
        ty: Type,
        inverted: bool,
    },
    JumpTable(Block),
    /// The caller's stack pointer.
    Incoming,
    StackPointer,
    /// The first byte above the arguments of calls.
    AboveOutgoing,
    FramePointer,
}

#[derive(Clone, Copy)]
pub struct Address {
    pub anchor: Anchor,
    pub base: Option<Register>,
    pub index: Option<Register>,
    pub scale: u8,
    pub displacement: i32,
}

impl Address {
    #[inline]
    pub fn at(anchor: Anchor, displacement: i32) -> Address {
        Address { anchor, base: None, index: None, scale: 1, displacement }
    }

    #[inline]
    pub fn based(base: Register, displacement: i32) -> Address {
        Address { base: Some(base), ..Address::at(Anchor::None, displacement) }
    }

    pub fn plus(self, bytes: u32) -> Address {
        Address { displacement: self.displacement + bytes as i32, ..self }
    }
}

/// An operand, with the type that gives its size.
#[derive(Clone, Copy)]
pub enum Operand {
    Read(Register, Type),
    Write(Register, Type),
    Update(Register, Type),
    Memory(Address, Type),
    Immediate(i32),
    /// One of the x87's registers, counted from the top of its stack.
    Stacked(u8),
}

/// Builds an instruction from operands in Intel's order.
#[inline(always)]
pub fn instruction<const N: usize>(mnemonic: Mnemonic, operands: [Operand; N]) -> Instruction<Operation> {
    let (prefixes, none) = (Prefixes::default(), x86::Operand::None);
    let mut plain = Plain {
        mnemonic,
        prefixes,
        operands: [none; 3],
        fourth: Fourth::None,
        memory_size: 0,
        scale: 1,
        anchor: Anchor::None,
        displacement: 0,
        immediate: 0,
    };
    let (mut registers, mut roles, mut next) = ([Register::NONE; 4], [Role::Unused; 4], 0);
    for (index, operand) in operands.into_iter().enumerate() {
        let mut named = |register, ty, role| {
            (registers[next], roles[next]) = (register, role);
            next += 1;
            x86::Operand::Register(x86::Register { class: registers::part_for(ty), number: next as u8 - 1 })
        };
        plain.operands[index] = match operand {
            Operand::Read(register, ty) => named(register, ty, Role::Read),
            Operand::Write(register, ty) => named(register, ty, Role::Write),
            Operand::Update(register, ty) => named(register, ty, Role::Update),
            Operand::Memory(address, ty) => {
                (plain.memory_size, plain.scale) = (ty.size() as u8, address.scale);
                (plain.anchor, plain.displacement) = (address.anchor, address.displacement);
                let part = |register: Option<Register>| {
                    register.map_or((Register::NONE, Role::Unused), |register| (register, Role::Read))
                };
                ((registers[2], roles[2]), (registers[3], roles[3])) = (part(address.base), part(address.index));
                x86::Operand::Memory
            }
            Operand::Immediate(number) => {
                plain.immediate = number;
                x86::Operand::Immediate
            }
            Operand::Stacked(number) => x86::Operand::Register(x86::Register { class: RegisterClass::X87, number }),
        };
    }
    Instruction { action: Action::Machine(Operation::Plain(plain)), registers, roles, implicit: None, line: None }
}

pub fn with_prefix(prefixes: Prefixes, mut instruction: Instruction<Operation>) -> Instruction<Operation> {
    if let Action::Machine(Operation::Plain(plain)) = &mut instruction.action {
        plain.prefixes = prefixes;
    }
    instruction
}

/// Arithmetic on 8 and 16 bits is done on 32, which is shorter and does not depend on the old upper bits.
#[inline]
pub fn widened(ty: Type) -> Type {
    ty.max(Type::I32)
}

/// The instruction that reads a value from memory, and the type that it leaves in the register.
#[inline]
pub fn loader(ty: Type) -> (Mnemonic, Type) {
    (if ty < Type::I32 { Mnemonic::Movzx } else { storer(ty) }, widened(ty))
}

#[inline]
pub fn storer(ty: Type) -> Mnemonic {
    match ty {
        Type::F32 => Mnemonic::Movss,
        Type::F64 => Mnemonic::Movsd,
        Type::V128 | Type::V256 => Mnemonic::Movups,
        _ => Mnemonic::Mov,
    }
}
