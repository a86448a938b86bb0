//! Recipes: small expressions whose operators are mostly instructions.

use crate::{Intrinsic, Kind, OPCODES, STEPS, Span};

pub struct Step {
    pub action: Action,
    /// The type of its value. If there is none, it is that of its first operand.
    pub kind: Option<Kind>,
    pub(crate) operands: Span,
}

impl Step {
    pub fn operands(&self) -> &'static [Step] {
        self.operands.of(&STEPS)
    }
}

#[derive(Clone, Copy)]
pub enum Action {
    /// Each member of a tuple counts as one.
    Parameter(u8),
    Number(i16),
    Primitive(Primitive),
    Instruction(Opcode),
    /// Follows another row's recipe.
    Call(Intrinsic),
}

/// What the IR can say for itself, and the optimizer can therefore see through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Primitive {
    Zero,
    /// The low bits of a value as another type. An integer is extended with zeros, and a vector with anything.
    Cast,
    /// `(address)`, or `(address, index)` for an element of an array
    Load,
    /// `(address, value)`, or `(address, value, index)`
    Store,
    /// `(address, hint)`
    Prefetch,
    /// A vector of the row's arguments, the first of them in the lowest lane.
    Ascending,
    Descending,
    /// `(scalar, vector)`: the scalar in every lane if it is constant, and otherwise the vector.
    Splat,
    /// The members of a row's result, or several stores.
    Tuple,
    /// `(index, lane size)`: where the bytes of one of three vectors come from, when their lanes are interleaved.
    Weave,
    /// The same, when that is undone.
    Unweave,
    Multiply,
    And,
    Or,
    ShiftLeft,
    ShiftRight,
    // Of two floats.
    Equal,
    NotEqual,
    Less,
    AtMost,
}

/// An instruction, with the kinds of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opcode(pub(crate) u16);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperandKind {
    Register,
    /// The value is an address.
    Memory,
    Immediate,
    /// An immediate if it is constant, and otherwise the low lane of a vector.
    Count,
}

pub(crate) struct OpcodeData {
    /// The mnemonic, then a dot and a letter for each operand, then perhaps a dot and a suffix.
    pub name: Span,
    pub is_commutative: bool,
    pub cost: u8,
}

impl Opcode {
    /// Moves a value from one type to another within a vector register, which may take no instruction.
    pub const CAST: Opcode = Opcode(0);

    pub fn named(name: &str) -> Option<Opcode> {
        OPCODES.iter().position(|opcode| opcode.name.text() == name).map(|index| Opcode(index as u16))
    }

    /// As the IR's text form spells it.
    pub fn name(self) -> &'static str {
        OPCODES[usize::from(self.0)].name.text()
    }

    pub fn mnemonic(self) -> &'static str {
        self.name().split('.').next().unwrap_or_default()
    }

    pub fn operands(self) -> impl Iterator<Item = OperandKind> {
        self.name().split('.').nth(1).unwrap_or_default().bytes().map(|letter| match letter {
            b'm' => OperandKind::Memory,
            b'i' => OperandKind::Immediate,
            b'c' => OperandKind::Count,
            _ => OperandKind::Register,
        })
    }

    /// What followed the first dot in the table. Each table says what it means by that.
    pub fn suffix(self) -> &'static str {
        self.name().splitn(3, '.').nth(2).unwrap_or_default()
    }

    /// If an x86 instruction only sets flags, the condition on them that is its value.
    pub fn condition(self) -> Option<&'static str> {
        Some(self.suffix()).filter(|suffix| !suffix.is_empty())
    }

    /// How many simple instructions could run in its place, in a loop that keeps the processor busy.
    pub fn cost(self) -> usize {
        OPCODES[usize::from(self.0)].cost.into()
    }

    pub fn is_commutative(self) -> bool {
        OPCODES[usize::from(self.0)].is_commutative
    }
}
