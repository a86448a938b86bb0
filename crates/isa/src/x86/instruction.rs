//! An instruction as a programmer writes it: a mnemonic and operands, with no encoding chosen.

use super::Mnemonic;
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
    pub segment: Option<Register>,
    pub base: Option<Register>,
    pub index: Option<Register>,
    /// 1, 2, 4 or 8, if there is an index.
    pub scale: u8,
    pub displacement: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub class: RegisterClass,
    /// As encoded: rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8 and so on.
    pub number: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterClass {
    Byte,
    /// ah, ch, dh and bh, numbered 4 to 7.
    HighByte,
    Word,
    Doubleword,
    Quadword,
    /// rip.
    InstructionPointer,
    /// es, cs, ss, ds, fs and gs.
    Segment,
    /// st(0) to st(7).
    X87,
    Xmm,
    Ymm,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prefixes(pub u8);

impl Prefixes {
    pub const LOCK: Prefixes = Prefixes(1);
    pub const REP: Prefixes = Prefixes(2);
    pub const NOTRACK: Prefixes = Prefixes(4);
}

impl Instruction {
    #[inline]
    pub fn new(mnemonic: Mnemonic, operands: [Operand; 4]) -> Instruction {
        let (prefixes, memory, immediate) = Default::default();
        Instruction { mnemonic, prefixes, operands, memory, immediate }
    }
}
