//! The constraints, register names and operand modifiers of inline assembly.

use super::select::is_arithmetic_immediate;
use super::{Aarch64, FLOATS, V0};
use crate::load_store::assembly::Spelt;
use crate::load_store::{Dialect, LoadStore};
use crate::register::{Register, Registers};
use isa::aarch64::{is_logical_immediate, is_move_immediate};

impl Dialect for Aarch64 {
    const IDLE_CLOBBERS: &[&str] = &["v31", "q31", "d31", "s31", "z31", "p", "ffr", "fpsr", "fpcr"];
    const SET_AND_JUMP: [&str; 2] = ["mov", "b"];

    fn register_named(name: &str) -> Option<Register> {
        let number = name.get(1..).and_then(|digits| digits.parse().ok()).filter(|&number: &u32| number < 31);
        match (name, name.chars().next()?) {
            ("sp", _) => Some(Self::STACK_POINTER),
            ("fp", _) => Some(Self::FRAME_POINTER),
            ("lr", _) => Some(Self::LINK),
            (_, 'x' | 'w' | 'r') => number.map(Register),
            (_, 'v' | 'q' | 'd' | 's' | 'h' | 'b' | 'z') => number.map(|number| Register(V0.0 + number)),
            _ => None,
        }
    }

    fn allowed_by(letter: char) -> Registers {
        match letter {
            'w' => FLOATS,
            'x' => Registers(0xffff << V0.0),
            'y' => Registers(0xff << V0.0),
            _ => Registers::EMPTY,
        }
    }

    fn accepts(letter: char, number: i64) -> bool {
        match letter {
            'I' => number >= 0 && is_arithmetic_immediate(number),
            'J' => number <= 0 && is_arithmetic_immediate(number),
            'K' | 'L' => is_logical_immediate(number, if letter == 'K' { 32 } else { 64 }),
            'M' | 'N' => is_move_immediate(number, if letter == 'M' { 32 } else { 64 }),
            _ => matches!(letter, 'Y' | 'Z') && number == 0,
        }
    }

    /// With no modifier, a register goes by its widest name, whatever it holds.
    fn spell(operand: Spelt, modifier: Option<u8>) -> Option<String> {
        Some(match (operand, modifier.map(char::from)) {
            (Spelt::Register(Self::STACK_POINTER, _), _) => "sp".into(),
            (Spelt::Register(register, _), None | Some('w' | 'x')) if register < V0 => {
                format!("{}{}", modifier.map_or('x', char::from), register.0)
            }
            (Spelt::Register(register, _), None | Some('b' | 'h' | 's' | 'd' | 'q')) if register >= V0 => {
                format!("{}{}", modifier.map_or('v', char::from), register.0 - V0.0)
            }
            (Spelt::Register(_, _), _) => return None,
            (Spelt::Memory(base), _) => format!("[x{}]", base.0),
            (Spelt::Number(0), Some(width @ ('w' | 'x'))) => format!("{width}zr"),
            (Spelt::Number(number), _) => number.to_string(),
        })
    }

    fn read_flag(condition: &str, register: Register) -> Option<String> {
        Some(format!("cset w{}, {condition}", register.0))
    }
}
