//! RISC-V: its table, its registers' names, and how a constant is built.

use crate::Modifier;
use crate::register_number;
use crate::risc::{self, Context, Encoding, Instruction, Kind, Register, architecture_table};

architecture_table!("riscv");

pub const ZERO: Register = x(0);
pub const RA: Register = x(1);
pub const SP: Register = x(2);
pub const TP: Register = x(4);

risc::register_classes!(x: X, f: F);

/// As they are written after a `%`.
pub(crate) const MODIFIERS: &[(Modifier, &str)] = &[
    (Modifier::Low, "lo"),
    (Modifier::High, "hi"),
    (Modifier::PcRelLow, "pcrel_lo"),
    (Modifier::PcRelHigh, "pcrel_hi"),
    (Modifier::GotPcRel, "got_pcrel_hi"),
    (Modifier::TpOffLow, "tprel_lo"),
    (Modifier::TpOffHigh, "tprel_hi"),
    (Modifier::TpOffAdd, "tprel_add"),
    (Modifier::GotTpOff, "tls_ie_pcrel_hi"),
    (Modifier::TlsGd, "tls_gd_pcrel_hi"),
];

#[rustfmt::skip]
const INTEGER_NAMES: [&str; 32] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
    "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
];

#[rustfmt::skip]
const FLOAT_NAMES: [&str; 32] = [
    "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
    "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
];

/// Every extension that the table knows.
pub const EXTENSIONS: Context = Context::ZBA.with(Context::ZBB).with(Context::ZBS);

/// The encoding in RV64GC, compressed if it can be. Pseudo-instructions of several parts have none.
#[inline]
pub fn encode(instruction: &Instruction) -> Option<Encoding> {
    TABLE.encode(instruction, Context::NARROW.with(Context::WIDE))
}

/// A number as its low twelve bits, which are signed, and the rest.
#[inline]
pub fn split(number: i64) -> (i64, i64) {
    let low = number << 52 >> 52;
    (low, number.wrapping_sub(low))
}

/// Passes on the instructions that `li` stands for: 32 bits from `lui` and `addiw`, and then twelve or more
/// at a time from `slli` and `addi`.
pub fn build_constant(register: Register, number: i64, emit: &mut impl FnMut(&Instruction)) {
    let (low, high) = split(number);
    if i32::try_from(number).is_err() {
        let shift = high.trailing_zeros();
        build_constant(register, high >> shift, emit);
        emit(&Instruction::new(Mnemonic::Slli, (register, register, shift)));
        if low != 0 {
            emit(&Instruction::new(Mnemonic::Addi, (register, register, low)));
        }
        return;
    }
    if high != 0 {
        emit(&Instruction::new(Mnemonic::Lui, (register, high >> 12 & 0xfffff)));
    }
    if low != 0 || high == 0 {
        emit(&Instruction::new(Mnemonic::Addiw, (register, if high == 0 { ZERO } else { register }, low)));
    }
}

/// How many instructions `li` takes.
pub fn constant_steps(number: i64) -> u32 {
    let mut count = 0;
    build_constant(ZERO, number, &mut |_| count += 1);
    count
}

pub(crate) fn register_named(name: &[u8]) -> Option<Register> {
    // Each group of names is in at most two runs of registers.
    let in_runs = |digits, count, first: u8, split: u8, second: u8| {
        register_number(digits, count).map(|index| if index < split { first + index } else { second + index - split })
    };
    match name {
        b"zero" => Some(ZERO),
        b"ra" => Some(RA),
        b"sp" => Some(SP),
        b"gp" => Some(x(3)),
        b"tp" => Some(TP),
        b"fp" => Some(x(8)),
        [b'a', digits @ ..] => in_runs(digits, 8, 10, 8, 0).map(x),
        [b's', digits @ ..] => in_runs(digits, 12, 8, 2, 18).map(x),
        [b't', digits @ ..] => in_runs(digits, 7, 5, 3, 28).map(x),
        [b'f', b'a', digits @ ..] => in_runs(digits, 8, 10, 8, 0).map(f),
        [b'f', b's', digits @ ..] => in_runs(digits, 12, 8, 2, 18).map(f),
        [b'f', b't', digits @ ..] => in_runs(digits, 12, 0, 8, 28).map(f),
        [b'x', digits @ ..] => register_number(digits, 32).map(x),
        [b'f', digits @ ..] => register_number(digits, 32).map(f),
        _ => None,
    }
}

pub(crate) fn print_register(register: Register, text: &mut Vec<u8>) {
    let names = if register.kind == Kind::F { &FLOAT_NAMES } else { &INTEGER_NAMES };
    text.extend(names[usize::from(register.number)].bytes());
}
