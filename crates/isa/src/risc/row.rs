//! What the tables are made of. The build script compiles this file too, and writes these very structs.

pub const MOST_OPERANDS: usize = 9;
/// The bits that a [`Kind`] takes in a row's shape.
pub const KIND_BITS: usize = 6;

/// One way to encode one mnemonic with one sequence of operand kinds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Row {
    /// The operands' kinds, the first lowest.
    pub shape: u64,
    /// The bits that are the same whatever the operands, and which those are.
    pub bits: u32,
    pub mask: u32,
    pub slots: [SlotId; MOST_OPERANDS],
    pub mnemonic: u16,
    pub needs: Context,
    pub count: u8,
    /// Where the four bits of the condition are, or [`Row::NO_CONDITION`].
    pub condition_shift: u8,
}

impl Row {
    pub const NO_CONDITION: u8 = u8::MAX;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct SlotId(pub u16);

/// How one operand goes into an instruction: it is `bias ± (number << shift)`, and `codec` turns `number` into
/// the bits of `field`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Slot {
    pub bias: i32,
    /// A bit for each small value that the field may not have.
    pub excluded: u32,
    pub field: Field,
    /// A second place for the same bits, if it is not empty.
    pub copy: Field,
    /// A width in bits, or the number of a set of keywords.
    pub parameter: u16,
    pub kind: Kind,
    pub codec: Codec,
    pub style: Style,
    pub reference: Reference,
    pub shift: u8,
    pub is_negated: bool,
}

/// Runs of bits in an instruction, as positions and widths, from the least significant in the value. A run past
/// bit 31 stands for bits that must be zero.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Field(pub [[u8; 2]; 8]);

impl Field {
    #[inline]
    fn runs(&self) -> impl Iterator<Item = (u8, u8)> {
        self.0.iter().map(|&[position, width]| (position, width)).take_while(|&(_, width)| width != 0)
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.runs().map(|(_, width)| u32::from(width)).sum()
    }

    #[inline]
    pub fn read(&self, bits: u32) -> u32 {
        let (mut value, mut filled) = (0, 0);
        for (position, width) in self.runs() {
            value |= (u64::from(bits) >> position & ((1 << width) - 1)) << filled;
            filled += width;
        }
        value as u32
    }

    /// The value's bits in their places, and a mask of those places, if it fits.
    #[inline]
    pub fn spread(&self, value: u32) -> Option<(u32, u32)> {
        let (mut rest, mut bits, mut mask) = (u64::from(value), 0, 0u64);
        for (position, width) in self.runs() {
            let ones = (1 << width) - 1;
            (bits, mask, rest) = (bits | (rest & ones) << position, mask | ones << position, rest >> width);
        }
        u32::try_from(bits).ok().filter(|_| rest == 0).map(|bits| (bits, mask as u32))
    }
}

/// What an operand is. Brackets and the like count as operands, so that an instruction is a flat list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Kind {
    #[default]
    None,
    Open,
    Close,
    /// `!`
    WriteBack,
    /// `^`, for the user mode's registers.
    Caret,
    /// Before a register that is subtracted.
    Minus,
    /// `=`, before a value that goes in a literal pool.
    Equals,
    /// `[]` after a list: every lane.
    Lanes,
    Immediate,
    /// The bits of an `f64`.
    Float,
    Word,
    /// `[2]`
    Lane,
    /// After a register, makes it the first of a list of so many.
    Run,
    /// The same, with every other register.
    SpacedRun,
    /// `:64` in an address.
    Alignment,
    /// `{3}`, for a coprocessor.
    Option,
    /// `{r4, lr}`, as a mask.
    RegisterSet,
    // The classes of register, by their letters in assembly text.
    W,
    X,
    R,
    F,
    B,
    H,
    S,
    D,
    Q,
    V8b,
    V16b,
    V4h,
    V8h,
    V2s,
    V4s,
    V1d,
    V2d,
    V1q,
    V4b,
    V2h,
    Vb,
    Vh,
    Vs,
    Vd,
    /// `p15`
    Coprocessor,
    /// `c7`
    Control,
    /// `s3_3_c13_c0_2`
    System,
}

/// See `codec.rs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Codec {
    Unsigned,
    Signed,
    /// The top bit is set for a positive number.
    Magnitude,
    /// Unsigned, once the operand is cut to `parameter` bits.
    Modular,
    /// From 1 to a power of two, which is written as zero.
    Wrapped,
    /// A keyword of the set `parameter`.
    Named,
    /// One more than the operand before.
    Next,
    /// Register 31 is the stack pointer, which as an operand is number 32.
    StackPointer,
    /// Twice the operand: a quadword register goes by the number of its low half.
    Doubled,
    /// A repeated, rotated run of ones, in a register of `parameter` bits.
    BitMask,
    /// Sixteen bits, shifted by a multiple of 16.
    Halfword,
    /// A bit for each byte of 64 bits.
    ByteMask,
    Float8,
    /// The same, from an integer.
    Whole8,
    /// A left shift, as a rotation and the last bit of a field.
    LeftShift,
    /// A field's position, as the rotation that takes it there.
    Rotation,
    /// A field's width, after its position, as its last bit.
    LastBit,
    /// A field's width, after its position, less one.
    Width,
    /// The top 20 bits of a word, when they are a small signed number.
    Upper,
    /// A byte, rotated by an even number of bits.
    Rotated,
    /// The same, after the two bits that choose `add` or `sub`.
    RotatedOffset,
    /// Thumb's immediate: a byte that is shifted or repeated.
    Modified,
    /// Twelve bits, after the two that choose `addw` or `subw`.
    WideOffset,
    /// Signed, but with two bits inverted unless the sign is set, so that older, shorter calls keep their meaning.
    FarJump,
    /// A set of just one register, as its number.
    OneRegister,
    SeveralRegisters,
    /// A set that has, or lacks, the register before it.
    WithBase,
    WithoutBase,
}

/// How the disassembler shows a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Style {
    Decimal,
    /// In decimal, and never again in a comment.
    Quiet,
    /// With no `#`.
    Bare,
    Hex,
    /// In two, four or eight hexadecimal digits.
    Byte,
    Halfword,
    Word,
}

/// The part that an operand plays if it is a symbol, which together with the modifier picks the relocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Reference {
    None,
    Add,
    Load,
    Store,
    /// Of `lui` and `auipc`.
    Upper,
    /// Sixteen bits that are moved into a register.
    Wide,
    /// Of `movt`.
    Top,
    // From here on, the field holds a distance from the instruction.
    Literal,
    Address,
    Page,
    Jump,
    Call,
    /// A call that changes between A32 and Thumb.
    Exchange,
    Branch,
    /// A branch on a register's bits.
    Test,
    ShortJump,
    ShortBranch,
}

/// Facts about the place of an instruction. A row applies where all that it needs holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Context(pub u16);

impl Context {
    /// Assembling.
    pub const PARSED: Context = Context(1);
    /// Disassembling.
    pub const SHOWN: Context = Context(1 << 1);
    /// Sixteen bits will do. Every row needs either this or `WIDE`.
    pub const NARROW: Context = Context(1 << 2);
    pub const WIDE: Context = Context(1 << 3);
    pub const ARM: Context = Context(1 << 4);
    pub const THUMB: Context = Context(1 << 5);
    /// In an IT block, or not.
    pub const INSIDE: Context = Context(1 << 6);
    pub const OUTSIDE: Context = Context(1 << 7);
    pub const ZBA: Context = Context(1 << 8);
    pub const ZBB: Context = Context(1 << 9);
    pub const ZBS: Context = Context(1 << 10);
    /// The instruction has a condition.
    pub const CONDITIONAL: Context = Context(1 << 11);
    /// These always hold, and only mark a row: it is shown with `.w` or `.n`, or is shown only if assembling the
    /// text would choose it again.
    pub const SUFFIX_W: Context = Context(1 << 12);
    pub const SUFFIX_N: Context = Context(1 << 13);
    pub const CANONICAL: Context = Context(1 << 14);

    #[inline]
    pub const fn with(self, other: Context) -> Context {
        Context(self.0 | other.0)
    }

    #[inline]
    pub const fn has(self, other: Context) -> bool {
        other.0 & !self.0 == 0
    }
}

/// Where a name's search starts, in an index whose size is a power of two.
#[inline]
pub fn name_hash(name: &[u8]) -> usize {
    (name.iter().fold(0u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1)) >> 16) as usize
}
