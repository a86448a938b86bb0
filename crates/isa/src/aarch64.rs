//! AArch64: its table, its registers' names, and what an instruction selector needs to ask.

use crate::Modifier;
use crate::register_number;
use crate::risc::{self, Context, Encoding, Instruction, Kind, Register, architecture_table};

pub use crate::risc::is_float_immediate;

architecture_table!("aarch64");

// An instruction has one code for both, but as operands they need to be told apart.
pub const XZR: Register = x(31);
pub const WZR: Register = w(31);
pub const SP: Register = x(32);
pub const WSP: Register = w(32);

risc::register_classes!(x: X, w: W, b: B, h: H, s: S, d: D, q: Q);

/// As they are written between colons.
pub(crate) const MODIFIERS: &[(Modifier, &str)] = &[
    (Modifier::Low, "lo12"),
    (Modifier::None, "pg_hi21"),
    (Modifier::Got, "got"),
    (Modifier::GotLow, "got_lo12"),
    (Modifier::GotPageLow, "gotpage_lo15"),
    (Modifier::GotTpOff, "gottprel"),
    (Modifier::GotTpOffLow, "gottprel_lo12"),
    (Modifier::TpOffHigh, "tprel_hi12"),
    (Modifier::TpOffLow, "tprel_lo12_nc"),
    (Modifier::TpOffSmall, "tprel_lo12"),
    (Modifier::TlsGd, "tlsgd"),
    (Modifier::TlsGdLow, "tlsgd_lo12"),
    (Modifier::TlsLd, "tlsldm"),
    (Modifier::TlsLdLow, "tlsldm_lo12_nc"),
    (Modifier::TlsDesc, "tlsdesc"),
    (Modifier::TlsDescLow, "tlsdesc_lo12"),
    (Modifier::DtpOffHigh, "dtprel_hi12"),
    (Modifier::DtpOffLow, "dtprel_lo12_nc"),
    (Modifier::Group0, "abs_g0"),
    (Modifier::Group0Unchecked, "abs_g0_nc"),
    (Modifier::Group1, "abs_g1"),
    (Modifier::Group1Unchecked, "abs_g1_nc"),
    (Modifier::Group2, "abs_g2"),
    (Modifier::Group2Unchecked, "abs_g2_nc"),
    (Modifier::Group3, "abs_g3"),
    (Modifier::TpOffGroup0Unchecked, "tprel_g0_nc"),
    (Modifier::TpOffGroup1, "tprel_g1"),
    (Modifier::TpOffGroup1Unchecked, "tprel_g1_nc"),
    (Modifier::TpOffGroup2, "tprel_g2"),
];

/// What stands before and after the number in each class's names.
#[rustfmt::skip]
const CLASSES: [(Kind, u8, &str); 23] = [
    (Kind::X, b'x', ""), (Kind::W, b'w', ""), (Kind::D, b'd', ""), (Kind::S, b's', ""), (Kind::Q, b'q', ""),
    (Kind::H, b'h', ""), (Kind::B, b'b', ""), (Kind::Control, b'c', ""),
    (Kind::V16b, b'v', ".16b"), (Kind::V8b, b'v', ".8b"), (Kind::V4b, b'v', ".4b"), (Kind::Vb, b'v', ".b"),
    (Kind::V8h, b'v', ".8h"), (Kind::V4h, b'v', ".4h"), (Kind::V2h, b'v', ".2h"), (Kind::Vh, b'v', ".h"),
    (Kind::V4s, b'v', ".4s"), (Kind::V2s, b'v', ".2s"), (Kind::Vs, b'v', ".s"),
    (Kind::V2d, b'v', ".2d"), (Kind::V1d, b'v', ".1d"), (Kind::Vd, b'v', ".d"), (Kind::V1q, b'v', ".1q"),
];

/// The letter before each field of a name such as `s3_3_c13_c0_2`, and the field's width.
const SYSTEM_FIELDS: [(&str, u16); 5] = [("s", 2), ("", 3), ("c", 4), ("c", 4), ("", 3)];

#[inline]
pub fn encode(instruction: &Instruction) -> Option<Encoding> {
    TABLE.encode(instruction, Context::WIDE)
}

/// Whether `and`, `orr`, `eor` and `tst` take this number, in a register of 32 or 64 bits.
pub fn is_logical_immediate(number: i64, bits: u32) -> bool {
    risc::bit_mask(number, bits).is_some()
}

/// Whether one `mov` can make it.
pub fn is_move_immediate(number: i64, bits: u32) -> bool {
    risc::halfword(number, bits).or(risc::halfword(!number, bits)).is_some() || is_logical_immediate(number, bits)
}

pub(crate) fn register_named(name: &[u8]) -> Option<Register> {
    let (stem, arrangement) = name.split_at(name.iter().position(|&byte| byte == b'.').unwrap_or(name.len()));
    let (&first, digits) = stem.split_first()?;
    if let Some(number) = register_number(digits, if matches!(first, b'x' | b'w') { 31 } else { 32 }) {
        let class = CLASSES.iter().find(|class| class.1 == first && class.2.as_bytes() == arrangement)?;
        return Some(Register::new(class.0, number));
    }
    Some(match name {
        b"sp" => SP,
        b"wsp" => WSP,
        b"xzr" => XZR,
        b"wzr" => WZR,
        b"ip0" => x(16),
        b"ip1" => x(17),
        b"fp" => x(29),
        b"lr" => x(30),
        _ => return system_register(name),
    })
}

/// The first field is always 2 or 3, and its top bit is not part of the number.
fn system_register(name: &[u8]) -> Option<Register> {
    let mut fields = name.split(|&byte| byte == b'_');
    let number = SYSTEM_FIELDS.iter().try_fold(0, |number: u16, &(letter, width)| {
        let field = register_number(fields.next()?.strip_prefix(letter.as_bytes())?, 1 << width)?;
        Some(number << width | u16::from(field))
    })?;
    Some(Register { kind: Kind::System, number: number.checked_sub(0x8000).filter(|_| fields.next().is_none())? })
}

pub(crate) fn print_register(register: Register, text: &mut Vec<u8>) {
    match (register, CLASSES.iter().find(|class| class.0 == register.kind)) {
        (SP, _) => text.extend(b"sp"),
        (WSP, _) => text.extend(b"wsp"),
        (XZR, _) => text.extend(b"xzr"),
        (WZR, _) => text.extend(b"wzr"),
        (_, Some(&(kind, letter, arrangement))) => {
            text.push(if kind == Kind::Control { b'C' } else { letter });
            risc::print_decimal(register.number.into(), text);
            text.extend(arrangement.bytes());
        }
        (Register { number, .. }, None) => {
            let fields = (2 + (number >> 14), number >> 11 & 7, number >> 7 & 15, number >> 3 & 15, number & 7);
            text.extend(format!("s{}_{}_c{}_c{}_{}", fields.0, fields.1, fields.2, fields.3, fields.4).bytes());
        }
    }
}
