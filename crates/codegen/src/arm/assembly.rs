//! How `asm` statements name registers, constrain operands and write them.

use super::{Arm, D0, FLOATS, GENERAL};
use crate::load_store::assembly::Spelt;
use crate::load_store::{Dialect, LoadStore};
use crate::register::{Register, Registers};
use ir::Type;
use isa::arm::{is_arm_immediate, is_thumb_immediate};
use isa::risc::{Condition, Family, Kind};

fn parse(name: &str) -> Option<(Kind, u32)> {
    let register = Family::Arm.register_named(name.trim_start_matches('%').as_bytes())?;
    Some((register.kind, register.number.into()))
}

impl Dialect for Arm {
    const IDLE_CLOBBERS: &[&str] = &["vfpcc", "fpscr"];
    const SET_AND_JUMP: [&str; 2] = ["mov", "b"];
    /// A32's `ldrd` and `ldrexd` need an even register and the next.
    const PAIRS: Registers = Registers(0x155);

    fn register_named(name: &str) -> Option<Register> {
        match parse(name)? {
            (Kind::R, number) => Some(Register(number)),
            (Kind::D, number @ ..16) => Some(Register(D0.0 + number)),
            (Kind::S, number) if number.is_multiple_of(2) => Some(Register(D0.0 + number / 2)),
            _ => None,
        }
    }

    fn clobbered_by(name: &str) -> Option<Registers> {
        Some(match parse(name)? {
            (Kind::R, number) => Registers(1 << number),
            (Kind::S, number) => Registers(1 << (D0.0 + number / 2)),
            (Kind::D, number) => Registers(1 << (D0.0 + number)) & FLOATS,
            (Kind::Q, number) => Registers(3 << (D0.0 + 2 * number)) & FLOATS,
            _ => return None,
        })
    }

    fn allowed_by(letter: char) -> Registers {
        match letter {
            'l' => Registers(0xff),
            'h' => GENERAL & Registers(!0xff) & !Registers::of(&[Self::FRAME_POINTER]),
            't' | 'w' => FLOATS,
            'x' => Registers(0xff << D0.0),
            _ => Registers::EMPTY,
        }
    }

    /// Only what both instruction sets take, since any other number can go in a register.
    fn accepts(letter: char, number: i64) -> bool {
        let fits = |number: i64| is_arm_immediate(number as u32) && is_thumb_immediate(number as u32);
        match letter {
            'I' => fits(number),
            'J' => number.abs() < 4096,
            'K' => fits(!number),
            'L' => fits(number.wrapping_neg()),
            'M' => (0..=32).contains(&number) || (number as u32).is_power_of_two(),
            'j' => (0..=0xffff).contains(&number),
            _ => false,
        }
    }

    fn spell(operand: Spelt, modifier: Option<u8>) -> Option<String> {
        Some(match (operand, modifier) {
            (Spelt::Memory(base), Some(b'm')) => format!("r{}", base.0),
            (Spelt::Memory(base), _) => format!("[r{}]", base.0),
            (Spelt::Number(number), None) => format!("#{number}"),
            (Spelt::Number(number), Some(b'B')) => (!number).to_string(),
            (Spelt::Number(number), Some(b'L')) => (number & 0xffff).to_string(),
            (Spelt::Number(number), Some(b'Q')) => format!("#{}", number as i32),
            (Spelt::Number(number), Some(b'R')) => format!("#{}", number >> 32),
            (Spelt::Register(register, _), None | Some(b'Q')) if register < D0 => format!("r{}", register.0),
            (Spelt::Register(register, _), Some(b'R' | b'H')) if register < D0 => format!("r{}", register.0 + 1),
            (Spelt::Register(register, ty), None) if ty != Type::F64 => format!("s{}", 2 * (register.0 - D0.0)),
            (Spelt::Register(register, _), None | Some(b'P')) if register >= D0 => format!("d{}", register.0 - D0.0),
            (Spelt::Register(register, _), Some(b'y')) if register >= D0 => format!("d{}[0]", register.0 - D0.0),
            _ => return None,
        })
    }

    fn read_flag(condition: &str, register: Register) -> Option<String> {
        let (condition, number) = (Condition::named(condition.as_bytes())?, register.0);
        let [holds, fails] = [condition, condition.inverse()].map(Condition::name);
        Some(format!("ite {holds}\n\tmov{holds} r{number}, #1\n\tmov{fails} r{number}, #0"))
    }
}
