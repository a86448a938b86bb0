//! Instructions as the selectors write them.

use super::LoadStore;
use crate::code::{Action, Instruction, Role};
use crate::register::Register;
use ir::{AtomicOperator, Block, CallTraits, Order, Reach, Slot, Symbol, Type, Value};
use isa::risc::{Condition, Kind, MnemonicId, Word};
use target::TlsModel;

/// The comments give the registers of the [`Instruction`] around each.
#[derive(Clone, Copy)]
pub enum Operation<M: LoadStore> {
    Plain(Plain),
    Access(Access<M>),
    /// `result, -, base`: an address, without reading what is there.
    AddressOf(Anchor, i32),
    /// `result`
    Number(i64),
    /// `first, second`: holds the registers of a block's [branch](super::branch) until they have been allocated.
    Test,
    /// `result, source, first, second`: a copy that is skipped if the test holds.
    CopyUnless(M::Test),
    /// `target`, if the callee is in a register.
    Call(Callee<Symbol>, CallTraits),
    /// `target`
    Jump,
    /// `target, index`
    TableEntry(Block),
    /// `result`
    ThreadLocal(Symbol, TlsModel),
    /// `result`
    ThreadPointer,
    /// `old, address, operand, expected`: an atomic update, or with no operator a compare-and-exchange. The loop is one
    /// operation because a spill inside it could keep it from ever ending.
    Linked(Option<AtomicOperator>, Type, Order),
    /// `bytes`
    GrowStack,
    /// An index into the function's `asm` statements.
    Assembly(u32),
    /// `to, from`: between an integer register and a floating-point one.
    Cross(Type),
    Trap,
    Own(M::Own),
}

#[derive(Clone, Copy)]
pub enum Callee<Symbol> {
    InRegister,
    Symbol(Symbol, Reach),
    /// A function of libgcc or of the C library.
    Named(&'static str),
}

/// One real instruction.
#[derive(Clone, Copy)]
pub struct Plain {
    pub mnemonic: MnemonicId,
    pub parts: [Part; 6],
    /// The value of [`Part::Number`].
    pub number: i64,
}

/// An operand of a [`Plain`]. Its registers are those of the instruction, in the same order.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    None,
    Register(Type),
    Arranged(Kind),
    /// A list of one register, in braces.
    Listed(Kind),
    /// The memory that a register points to.
    Pointed,
    Number,
    Small(i8),
    Word(Word),
    Condition(Condition),
    Lane(u8),
    /// The instruction runs only if this holds.
    When(Condition),
}

/// An operand as a selector gives it, in the order of the assembly text.
#[derive(Clone, Copy)]
pub enum Operand {
    None,
    Read(Register, Type),
    Write(Register, Type),
    Update(Register, Type),
    /// A register that no type describes: a vector with its lanes, say.
    Arranged(Register, Role, Kind),
    Listed(Register, Kind),
    Pointed(Register),
    /// Only one in an instruction may take more than a byte.
    Number(i64),
    Word(Word),
    Condition(Condition),
    Lane(u8),
    When(Condition),
}

/// A load or a store. Its registers are `data, second, base, index`, and only a pair has a second.
#[derive(Clone, Copy)]
pub struct Access<M: LoadStore> {
    pub mnemonic: M::Mnemonic,
    /// The type in memory, and that by which the data register is named.
    pub ty: Type,
    pub named_as: Type,
    pub anchor: Anchor,
    pub offset: i32,
    pub mode: Mode,
    pub is_volatile: bool,
    /// The address is known to suit the type.
    pub is_aligned: bool,
}

/// How the parts of an address combine.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Offset,
    /// An index of this type is extended as the word says, and shifted.
    Indexed(Type, Word, u8),
    /// Two neighbouring values.
    Pair,
    /// The base gets the offset added, before the access or after it.
    Before,
    After,
}

/// What an address is measured from, if not a register.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    None,
    Slot(Slot),
    /// One in this module.
    Symbol(Symbol),
    /// A copy in memory of one of the IR's constants.
    Constant(Value),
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
    pub base: Register,
    pub index: Register,
    pub mode: Mode,
    pub offset: i32,
}

impl Address {
    pub fn at(anchor: Anchor, offset: i32) -> Address {
        Address { anchor, base: Register::NONE, index: Register::NONE, mode: Mode::Offset, offset }
    }

    pub fn based(base: Register, offset: i32) -> Address {
        Address { base, ..Address::at(Anchor::None, offset) }
    }

    pub fn plus(self, bytes: u32) -> Address {
        Address { offset: self.offset + bytes as i32, ..self }
    }
}

impl Anchor {
    fn is_in_frame(self) -> bool {
        !matches!(self, Anchor::None | Anchor::Symbol(_) | Anchor::Constant(_))
    }
}

impl<M: LoadStore> Access<M> {
    pub fn load(ty: Type, signed: bool, Address { anchor, offset, mode, .. }: Address) -> Access<M> {
        let (mnemonic, named_as) = M::loader(ty, signed);
        Access { mnemonic, ty, named_as, anchor, offset, mode, is_volatile: false, is_aligned: false }
    }

    /// Only an access of one of C's types is sure to be aligned.
    #[inline]
    pub fn knowing(self, known: ir::Access) -> Access<M> {
        Access {
            is_volatile: known.is_volatile(),
            is_aligned: known.class() != ir::AliasClass::Any && !known.is_unaligned(),
            ..self
        }
    }

    pub fn store(ty: Type, Address { anchor, offset, mode, .. }: Address) -> Access<M> {
        Access {
            mnemonic: M::storer(ty),
            ty,
            named_as: ty,
            anchor,
            offset,
            mode,
            is_volatile: false,
            is_aligned: false,
        }
    }
}

impl<M: LoadStore> Operation<M> {
    /// An instruction that writes its first register and reads the rest.
    #[inline]
    pub fn writing(self, result: Register, sources: &[Register]) -> Instruction<Self> {
        let mut instruction = Instruction::on_one(Action::Machine(self), result, role_for(result, Role::Write));
        for (index, &source) in (1..).zip(sources) {
            (instruction.registers[index], instruction.roles[index]) = (source, role_for(source, Role::Read));
        }
        instruction
    }

    #[inline]
    pub fn reading(self, sources: [Register; 2]) -> Instruction<Self> {
        let [first, second] = sources.map(|source| (source, role_for(source, Role::Read)));
        Instruction::new(Action::Machine(self), first, second)
    }

    pub fn alone(self) -> Instruction<Self> {
        self.writing(Register::NONE, &[])
    }

    pub fn needs_frame(&self) -> bool {
        match self {
            Operation::Access(Access { anchor, .. }) | Operation::AddressOf(anchor, _) => anchor.is_in_frame(),
            Operation::Call(_, traits) => !traits.is_tail(),
            Operation::GrowStack | Operation::Assembly(_) => true,
            _ => false,
        }
    }
}

/// The allocator has no interest in the zero register.
#[inline]
pub fn role_for(register: Register, role: Role) -> Role {
    if register == Register::NONE { Role::Unused } else { role }
}

pub fn plain<M: LoadStore>(mnemonic: impl Into<MnemonicId>, operands: &[Operand]) -> Instruction<Operation<M>> {
    let mut plain = Plain { mnemonic: mnemonic.into(), parts: [Part::None; 6], number: 0 };
    let (mut registers, mut roles, mut next) = ([Register::NONE; 4], [Role::Unused; 4], 0);
    let mut named = |register, role, part| {
        (registers[next], roles[next]) = (register, role_for(register, role));
        next += 1;
        part
    };
    for (part, &operand) in plain.parts.iter_mut().zip(operands) {
        *part = match operand {
            Operand::None => Part::None,
            Operand::Read(register, ty) => named(register, Role::Read, Part::Register(ty)),
            Operand::Write(register, ty) => named(register, Role::Write, Part::Register(ty)),
            Operand::Update(register, ty) => named(register, Role::Update, Part::Register(ty)),
            Operand::Arranged(register, role, kind) => named(register, role, Part::Arranged(kind)),
            Operand::Listed(register, kind) => named(register, Role::Read, Part::Listed(kind)),
            Operand::Pointed(register) => named(register, Role::Read, Part::Pointed),
            Operand::Number(number) => i8::try_from(number).map(Part::Small).unwrap_or_else(|_| {
                plain.number = number;
                Part::Number
            }),
            Operand::Word(word) => Part::Word(word),
            Operand::Condition(condition) => Part::Condition(condition),
            Operand::Lane(lane) => Part::Lane(lane),
            Operand::When(condition) => Part::When(condition),
        };
    }
    Instruction { action: Action::Machine(Operation::Plain(plain)), registers, roles, implicit: None, line: None }
}
