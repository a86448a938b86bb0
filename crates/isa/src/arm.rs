//! ARM, with its two instruction sets: its table, its registers' names, and what a selector needs to ask.
//!
//! The table has each VFP, NEON and coprocessor instruction once, as A32 encodes it. Thumb's encoding is the same
//! but for the top byte, which is translated here.

use crate::Modifier;
use crate::register_number;
use crate::risc::{
    self, Condition, Context, Encoding, Instruction, Kind, Reference, Register, Row, Width, architecture_table,
};

pub use crate::risc::is_float_immediate;

architecture_table!("arm");

pub const SP: Register = r(13);
pub const LR: Register = r(14);
pub const PC: Register = r(15);

risc::register_classes!(r: R, s: S, d: D, q: Q, p: Coprocessor, c: Control);

/// The first two are written between colons, and the rest in parentheses after the symbol.
pub(crate) const MODIFIERS: &[(Modifier, &str)] = &[
    (Modifier::Low, "lower16"),
    (Modifier::High, "upper16"),
    (Modifier::Plt, "PLT"),
    (Modifier::Got, "GOT"),
    (Modifier::GotOff, "GOTOFF"),
    (Modifier::GotPcRel, "GOT_PREL"),
    (Modifier::TlsGd, "tlsgd"),
    (Modifier::TlsLdm, "tlsldm"),
    (Modifier::DtpOff, "tlsldo"),
    (Modifier::GotTpOff, "gottpoff"),
    (Modifier::TpOff, "tpoff"),
    (Modifier::TlsDesc, "tlsdesc"),
    (Modifier::TlsCall, "tlscall"),
    (Modifier::Target1, "target1"),
    (Modifier::Target2, "target2"),
    (Modifier::Relative31, "prel31"),
];

const CLASSES: [(Kind, &str, u8); 7] = [
    (Kind::R, "r", 16),
    (Kind::D, "d", 32),
    (Kind::S, "s", 32),
    (Kind::Q, "q", 16),
    (Kind::Coprocessor, "p", 16),
    (Kind::Control, "cr", 16),
    (Kind::Control, "c", 16),
];

/// The usual names from r10 on.
const HIGH_NAMES: [&str; 6] = ["sl", "fp", "ip", "sp", "lr", "pc"];

/// The top bytes of NEON's instructions, in A32 and in Thumb.
const NEON_BYTES: [[u32; 2]; 3] = [[0xf2, 0xef], [0xf3, 0xff], [0xf4, 0xf9]];

/// Where an instruction stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Arm,
    Thumb,
    /// In an IT block, which gives the condition.
    ThumbInBlock,
}

impl Mode {
    fn context(self) -> Context {
        match self {
            Mode::Arm => Context::ARM,
            Mode::Thumb => Context::THUMB.with(Context::OUTSIDE),
            Mode::ThumbInBlock => Context::THUMB.with(Context::INSIDE),
        }
    }
}

/// Thumb's `ITSTATE`: the next instruction's condition, above a mask for those after it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Block(u8);

impl Block {
    pub fn condition(self) -> Option<Condition> {
        (self.0 & 15 != 0).then(|| Condition::numbered((self.0 >> 4).into()))
    }

    /// The state after a Thumb instruction.
    pub fn after(self, bits: u32) -> Block {
        match bits {
            0xbf00..=0xbfff if bits & 15 != 0 => Block(bits as u8),
            _ if self.0 & 7 == 0 => Block(0),
            _ => Block(self.0 & 0xe0 | self.0 << 1 & 0x1f),
        }
    }
}

/// Narrow, if the instruction's width allows and it fits.
pub fn encode(instruction: &Instruction, mode: Mode) -> Option<Encoding> {
    let sizes = match (instruction.width, mode) {
        (Width::Narrow, _) => Context::NARROW,
        (Width::Wide, _) | (_, Mode::Arm) => Context::WIDE,
        (Width::Any, _) => Context::NARROW.with(Context::WIDE),
    };
    let condition = instruction.condition.filter(|&condition| condition != Condition::Al && mode != Mode::ThumbInBlock);
    let mut plain = *instruction;
    plain.condition = condition;
    let encoding = TABLE.encode(&plain, mode.context().with(sizes)).filter(|_| !overruns(instruction))?;
    if mode == Mode::Arm || encoding.row.needs.has(Context::THUMB) {
        return (mode == Mode::Arm || keeps_pc(instruction, encoding, mode)).then_some(encoding);
    }
    condition.is_none().then_some(Encoding { bits: translate(encoding.bits, 0, 1), ..encoding })
}

/// A Thumb instruction of 32 bits has its first halfword on top, so it is larger than any of 16.
pub fn decode(bits: u32, mode: Mode) -> Option<(Instruction, &'static Row)> {
    let decoded = match bits {
        _ if mode == Mode::Arm => TABLE.decode(bits, Context::ARM.with(Context::WIDE)),
        ..=0xffff => TABLE.decode(bits, mode.context().with(Context::NARROW)),
        _ if bits & 0xec00_0000 == 0xec00_0000 || bits & 0xff10_0000 == 0xf900_0000 => {
            TABLE.decode(translate(bits, 1, 0), Context::WIDE)
        }
        _ => TABLE.decode(bits, mode.context().with(Context::WIDE)).filter(|(_, row)| row.needs.has(Context::THUMB)),
    };
    decoded.filter(|(instruction, _)| !overruns(instruction))
}

/// In many of Thumb's fields, the pc's number turns the encoding into another instruction.
fn keeps_pc(instruction: &Instruction, encoding: Encoding, mode: Mode) -> bool {
    let count =
        |instruction: &Instruction| instruction.operands().iter().filter(|operand| operand.register() == PC).count();
    count(instruction) == 0
        || encoding.row.size() == 2
        || decode(encoding.bits, mode).is_some_and(|(decoded, _)| count(&decoded) >= count(instruction))
}

/// Whether a list goes past the last register.
fn overruns(instruction: &Instruction) -> bool {
    instruction.operands().array_windows().any(|[first, run]| match run.kind {
        Kind::Run => first.number + run.number > 32,
        Kind::SpacedRun => first.number + 2 * run.number > 33,
        _ => false,
    })
}

fn translate(bits: u32, from: usize, to: usize) -> u32 {
    NEON_BYTES.iter().find(|bytes| bytes[from] == bits >> 24).map_or(bits, |bytes| bytes[to] << 24 | bits & 0xff_ffff)
}

/// What a distance is counted from, in an instruction at `address`. The pc reads two instructions ahead.
pub fn origin(address: u64, reference: Reference, is_thumb: bool) -> u64 {
    match reference {
        _ if !is_thumb => address.wrapping_add(8),
        Reference::Literal | Reference::Address | Reference::Exchange => address.wrapping_add(4) & !3,
        _ => address.wrapping_add(4),
    }
}

/// Whether A32's data-processing instructions take this number.
pub fn is_arm_immediate(number: u32) -> bool {
    risc::rotated(number).is_some()
}

/// Whether Thumb's wide ones do.
pub fn is_thumb_immediate(number: u32) -> bool {
    risc::modified(number).is_some()
}

pub(crate) fn register_named(name: &[u8]) -> Option<Register> {
    let numbered = CLASSES.iter().find_map(|&(kind, letters, count)| {
        Some(Register::new(kind, register_number(name.strip_prefix(letters.as_bytes())?, count)?))
    });
    numbered.or_else(|| match name {
        b"sb" => Some(r(9)),
        [b'a', digit @ b'1'..=b'4'] => Some(r(digit - b'1')),
        [b'v', digit @ b'1'..=b'8'] => Some(r(digit - b'1' + 4)),
        _ => (10..).zip(HIGH_NAMES).find(|(_, known)| known.as_bytes() == name).map(|(number, _)| r(number)),
    })
}

pub(crate) fn print_register(Register { kind, number }: Register, text: &mut Vec<u8>) {
    match HIGH_NAMES.get(usize::from(number).wrapping_sub(10)).filter(|_| kind == Kind::R) {
        Some(name) => text.extend(name.bytes()),
        None => {
            text.extend(CLASSES.iter().find(|class| class.0 == kind).map_or("?", |class| class.1).bytes());
            risc::print_decimal(number.into(), text);
        }
    }
}
