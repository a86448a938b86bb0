//! The rows of the x86 tables. The build script fills them in, and shares this file.
//!
//! A *form* is one way to encode one mnemonic with one list of operand kinds. `add r/m32, imm8` in
//! Intel's manual is two forms here, one for a register and one for memory. Forms with the same mnemonic
//! and kinds stand together, best first, so choosing one is a hash look-up and a test or two.

use super::Mnemonic;

/// The class of a register operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterClass {
    Byte,
    /// ah, ch, dh and bh, numbered 4 to 7.
    HighByte,
    Word,
    Doubleword,
    Quadword,
    /// es, cs, ss, ds, fs and gs.
    Segment,
    /// st(0) to st(7).
    X87,
    Xmm,
    Ymm,
    Zmm,
    Mmx,
    /// k0 to k7.
    Mask,
    Control,
    Debug,
    Bound,
    Tile,
    /// rip, and as number 1, eip.
    InstructionPointer,
}

/// An operand's kind is its register's class, or one of these.
pub mod kind {
    pub const NONE: u8 = super::RegisterClass::InstructionPointer as u8 + 1;
    pub const MEMORY: u8 = NONE + 1;
    pub const IMMEDIATE: u8 = NONE + 2;
    pub const TARGET: u8 = NONE + 3;
}

/// The processor's mode. Each is a bit, so that a byte can hold a set of them, and that bit is also the
/// size of an address in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Bits16 = 2,
    Bits32 = 4,
    Bits64 = 8,
}

/// In a field that names an operand by its position: there is none.
pub const NO_OPERAND: u8 = 4;

/// The four `u32` fields hold a byte for each operand.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Form {
    pub kinds: u32,
    /// The register numbers must equal `fixed_numbers` in these bits. That demands `cl` of a shift, and
    /// keeps xmm16 and up from the forms that have no room for them.
    pub fixed_mask: u32,
    pub fixed_numbers: u32,
    /// The bit that tells spl, bpl, sil and dil, which need a REX prefix, from al, cl, dl and bl.
    pub byte_registers: u32,
    pub mnemonic: Mnemonic,
    pub flags: u16,

    pub scheme: Scheme,
    /// 0 for one-byte opcodes, then 0F, 0F 38 and 0F 3A; VEX, EVEX and XOP go on from there.
    pub map: u8,
    pub opcode: u8,
    /// The bits of the ModRM byte that are part of the opcode.
    pub modrm: u8,
    /// The prefix that is part of the opcode, numbered as in VEX: none, 66, F3, F2.
    pub prefix: u8,
    /// The modes in which the form needs the operand-size prefix.
    pub data_prefix_modes: u8,
    /// The vector length, as VEX and EVEX encode it.
    pub length: u8,

    /// The positions of the operands that go in ModRM.reg, ModRM.rm, VEX.vvvv and the immediate byte.
    pub reg: u8,
    pub rm: u8,
    pub vvvv: u8,
    pub is4: u8,
    pub addressing: Addressing,
    pub immediate: Immediate,

    pub modes: u8,
    /// The modes in which this is the form to take when the instruction names no size.
    pub default_modes: u8,
    /// The size in bytes that an AT&T suffix would name.
    pub size: u8,
    /// The size of the addresses that the form implies, or 0.
    pub address_size: u8,
    /// How many bytes are accessed, or 0 if that is beside the point, as for `lea`.
    pub memory_size: u8,
    /// The size of the element that can be broadcast, or 0.
    pub broadcast_size: u8,
    /// The unit of EVEX's one-byte displacements.
    pub displacement_unit: u8,
}

pub mod flag {
    /// REX.W, or its like in VEX and EVEX.
    pub const WIDE: u16 = 1;
    /// `fwait` comes first.
    pub const WAIT: u16 = 1 << 1;
    /// An operand is ah, ch, dh or bh, which a REX prefix would turn into something else.
    pub const NO_REX: u16 = 1 << 2;
    pub const LOCKABLE: u16 = 1 << 3;
    pub const MASKABLE: u16 = 1 << 4;
    pub const NEEDS_MASK: u16 = 1 << 5;
    pub const ZEROING: u16 = 1 << 6;
    pub const ROUNDING: u16 = 1 << 7;
    pub const SUPPRESSES_EXCEPTIONS: u16 = 1 << 8;
    /// Only a suffix or the memory operand's size tells this form from its neighbours.
    pub const AMBIGUOUS: u16 = 1 << 9;
    /// gcc writes the mnemonic with a suffix.
    pub const SUFFIXED: u16 = 1 << 10;
    /// A linker can rewrite the instruction so that it does not go through the GOT.
    pub const GOT_RELAXABLE: u16 = 1 << 11;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Scheme {
    Legacy,
    /// 3DNow!, whose opcode follows the operands.
    Suffixed,
    Vex,
    Xop,
    Evex,
}

/// What follows the opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Addressing {
    /// Nothing. If there is an `rm` operand, its number is added to the opcode.
    None,
    /// A ModRM byte that names registers.
    Register,
    Memory,
    /// Memory, always with a SIB byte.
    Sib,
    /// Memory with a vector of indices.
    XmmIndex,
    YmmIndex,
    ZmmIndex,
    /// A whole address and no ModRM byte.
    Offset,
}

/// What ends the instruction, from the shortest to the longest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Immediate {
    None,
    /// Implied by the opcode.
    One,
    Three,
    /// Four bits beside a register's number.
    Nibble,
    Byte,
    /// Extended to the operand's size.
    SignedByte,
    /// A target that is always one byte away at most: `loop` and `jrcxz`.
    Relative8,
    /// A target of `jmp` or `jcc`, which have a longer form too.
    Relaxable,
    Word,
    Relative16,
    ByteByte,
    WordByte,
    Doubleword,
    SignedDoubleword,
    Relative32,
    WordWord,
    DoublewordWord,
    Quadword,
}

/// A way to write a mnemonic: its own name, or an alias that may say more.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Spelling {
    pub mnemonic: Mnemonic,
    /// Padded with zeros.
    pub(super) text: [u8; LONGEST_SPELLING],
    /// The size that a suffix would give, or 0.
    pub size: u8,
    /// For `movzbl` and its like, the size of the destination.
    pub destination_size: u8,
    /// For `cmpltps` and its like, 1 more than the immediate that the name stands for.
    pub(super) predicate: u8,
    pub(super) suffixes: Suffixes,
}

/// What the letters after a mnemonic mean in AT&T syntax.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Suffixes {
    None,
    Integer,
    /// Integer suffixes, and x, y and z for a vector's length.
    Vector,
    X87Float,
    X87Integer,
}

impl Spelling {
    /// The first sixteen letters, as a number.
    #[inline]
    pub fn start(&self) -> u128 {
        self.text.first_chunk().map_or(0, |start| u128::from_le_bytes(*start))
    }
}

pub const LONGEST_SPELLING: usize = 18;

/// Each table has an index of this many slots, probed linearly. A slot holds 1 more than a row's number.
pub const INDEX_SLOTS: usize = 1 << 13;

#[inline]
fn slot(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - INDEX_SLOTS.ilog2())) as usize
}

#[inline]
pub fn form_slot(mnemonic: u16, kinds: u32) -> usize {
    slot(u64::from(kinds) << 16 | u64::from(mnemonic))
}

#[inline]
pub fn spelling_slot(start: u128) -> usize {
    slot(start as u64 ^ ((start >> 64) as u64).rotate_left(5))
}
