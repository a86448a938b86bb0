//! The constraints, register names and operand modifiers of inline assembly.

use super::{FLOATS, Riscv64, is_small};
use crate::load_store::assembly::Spelt;
use crate::load_store::{Dialect, LoadStore};
use crate::register::{Register, Registers};

/// By DWARF number.
const NAMES: &str = "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6 \
    ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10";

fn name(register: Register) -> Option<&'static str> {
    NAMES.split(' ').nth(Riscv64::dwarf_number(register).into())
}

impl Dialect for Riscv64 {
    const IDLE_CLOBBERS: &[&str] = &["ft11", "f31", "v", "vl", "vtype", "frm"];
    const SET_AND_JUMP: [&str; 2] = ["li", "j"];

    fn register_named(name: &str) -> Option<Register> {
        let after = |letter| name.strip_prefix(letter)?.parse().ok().filter(|&number: &usize| number < 32);
        let by_name = NAMES.split(' ').position(|known| known == if name == "fp" { "s0" } else { name });
        Self::register_numbered(by_name.or(after('x')).or(after('f').map(|number| 32 + number))? as u8)
    }

    fn allowed_by(letter: char) -> Registers {
        if letter == 'f' { FLOATS } else { Registers::EMPTY }
    }

    fn accepts(letter: char, number: i64) -> bool {
        matches!((letter, number), ('J', 0) | ('K', 0..32)) || letter == 'I' && is_small(number)
    }

    /// `%z` is the zero register for a zero, and `%i` is the letter that an instruction needs for an immediate.
    fn spell(operand: Spelt, modifier: Option<u8>) -> Option<String> {
        Some(match (operand, modifier) {
            (Spelt::Register(_, _), Some(b'i')) => String::new(),
            (Spelt::Register(register, _), None | Some(b'z')) => name(register)?.into(),
            (Spelt::Memory(base), _) => format!("0({})", name(base)?),
            (Spelt::Number(_), Some(b'i')) => "i".into(),
            (Spelt::Number(0), Some(b'z')) => "zero".into(),
            (Spelt::Number(number), None | Some(b'z')) => number.to_string(),
            _ => return None,
        })
    }
}
