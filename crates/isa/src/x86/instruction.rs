//! An instruction as a programmer writes it: a mnemonic and operands, with no encoding chosen.

use super::form::kind;
use super::{Mnemonic, Register};
use crate::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub mnemonic: Mnemonic,
    pub prefixes: Prefixes,
    /// In Intel's order: the destination first.
    pub operands: [Operand; 4],
    /// What an [`Operand::Memory`] refers to. An instruction has at most one.
    pub memory: Memory,
    /// The value of an [`Operand::Immediate`] or an [`Operand::Target`].
    pub immediate: Value,
    pub extras: Extras,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operand {
    #[default]
    None,
    Register(Register),
    Memory,
    Immediate,
    /// Where a direct jump or call goes.
    Target,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    /// How many bytes are accessed, or 0 to leave it to the other operands.
    pub size: u8,
    /// Gives its prefix to the instruction, even to one whose memory operand is implied.
    pub segment: Option<Register>,
    pub base: Option<Register>,
    pub index: Option<Register>,
    /// 1, 2, 4 or 8, if there is an index.
    pub scale: u8,
    pub displacement: Value,
}

/// What few instructions have to say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extras {
    /// The size in bytes that an AT&T suffix gave, or 0.
    pub size: u8,
    /// The second [`Operand::Immediate`] of `enter`, `extrq` and `insertq`, or the segment of a far jump.
    pub second_immediate: u16,
    /// The number of the mask register that picks the elements to write, or 0 to write them all.
    pub mask: u8,
    /// Elements that the mask leaves out are cleared.
    pub zeroing: bool,
    /// The memory operand is one element, repeated this many times; 0 leaves that to the other operands.
    pub broadcast: Option<u8>,
    pub rounding: Option<Rounding>,
    /// A REX prefix that was asked for by name, or 0.
    pub rex: u8,
    pub preference: Option<Preference>,
    /// The size of displacement that was asked for, or 0.
    pub displacement_size: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    Down,
    Up,
    TowardZero,
    /// The usual rounding, but like the others with no exceptions.
    Quiet,
}

/// An encoding asked for by a pseudo-prefix such as `{evex}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preference {
    Vex,
    LongVex,
    Evex,
    /// Between two registers, put the destination in ModRM.reg.
    Load,
    /// Between two registers, put the destination in ModRM.rm.
    Store,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prefixes(pub u8);

impl Prefixes {
    pub const LOCK: Prefixes = Prefixes(1);
    pub const REP: Prefixes = Prefixes(2);
    pub const NOTRACK: Prefixes = Prefixes(4);
    pub const REPNE: Prefixes = Prefixes(8);
    /// The operand-size prefix, whether or not the operands need it.
    pub const DATA_SIZE: Prefixes = Prefixes(16);
    pub const ADDRESS_SIZE: Prefixes = Prefixes(32);

    #[inline]
    pub fn has(self, prefix: Prefixes) -> bool {
        self.0 & prefix.0 != 0
    }
}

impl Extras {
    /// Whether there is nothing here but perhaps a size.
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        let numbers = self.second_immediate | u16::from(self.mask | self.rex | self.displacement_size);
        (numbers == 0) & !self.zeroing & self.broadcast.is_none() & self.rounding.is_none() & self.preference.is_none()
    }
}

impl Operand {
    /// In arithmetic, because a `match` becomes an indirect jump that is seldom predicted.
    #[inline(always)]
    fn shape(self) -> (u8, u8) {
        let other = kind::NONE
            + u8::from(matches!(self, Operand::Memory)) * (kind::MEMORY - kind::NONE)
            + u8::from(matches!(self, Operand::Immediate)) * (kind::IMMEDIATE - kind::NONE)
            + u8::from(matches!(self, Operand::Target)) * (kind::TARGET - kind::NONE);
        if let Operand::Register(register) = self { (register.class as u8, register.number) } else { (other, 0) }
    }

    pub fn register(self) -> Option<Register> {
        if let Operand::Register(register) = self { Some(register) } else { None }
    }
}

impl Instruction {
    /// The operands' kinds and their registers' numbers, a byte each, which is all that the tables ask about.
    #[inline(always)]
    pub(super) fn shape(&self) -> (u32, u32) {
        let (mut kinds, mut numbers) = (0, 0);
        for position in 0..4 {
            let (kind, number) = self.operands[position].shape();
            kinds |= u32::from(kind) << (8 * position);
            numbers |= u32::from(number) << (8 * position);
        }
        (kinds, numbers)
    }

    #[inline]
    pub fn new(mnemonic: Mnemonic, operands: [Operand; 4]) -> Instruction {
        let (prefixes, memory, immediate, extras) = Default::default();
        Instruction { mnemonic, prefixes, operands, memory, immediate, extras }
    }
}
