//! RISC-V 64. The assembler compresses instructions, and lengthens the branches that need it.

mod assembly;
mod emit;
mod frame;
mod select;

use crate::load_store::LoadStore;
use crate::register::{Class, Register, Registers};
use ir::{Condition, Type};
use isa::{risc, riscv};

#[derive(Clone, Copy, Default)]
pub struct Riscv64;

/// The DWARF number of each register. The allocator prefers those that come first, which are the ones that
/// compressed instructions can name. There is no room for ft11.
#[rustfmt::skip]
const NUMBERS: [u8; Register::PHYSICAL] = [
    15, 14, 13, 12, 11, 10, 16, 17, 7, 28, 29, 30, 31, // a5 to a0, a6, a7, t2 to t6
    8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, // s0 to s11
    1, 2, 3, 4, 5, 6, 0, // ra, sp, gp, tp, t0, t1, zero
    47, 46, 45, 44, 43, 42, 48, 49, 32, 33, 34, 35, 36, 37, 38, 39, 60, 61, 62, // fa5 to fa0, fa6, fa7, ft0 to ft10
    40, 41, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, // fs0 to fs11
    0,
];

const fn numbered(number: u8) -> Register {
    let mut index = 0;
    while NUMBERS[index] != number {
        index += 1;
    }
    Register(index as u32)
}

const GENERAL: Registers = Registers((1 << 25) - 1);
const FLOATS: Registers = Registers(0x7fff_ffff << 32);
/// s0 to s11 and ra, and fs0 to fs11.
const PRESERVED: Registers = Registers(0x1fff << 13 | 0xfff << 51);
const CLOBBERED_BY_CALLS: Registers = Registers((GENERAL.0 | FLOATS.0) & !PRESERVED.0);
const THREAD_POINTER: Register = numbered(4);

impl LoadStore for Riscv64 {
    type Mnemonic = riscv::Mnemonic;
    /// A branch compares two registers.
    type Test = Condition;

    type Own = std::convert::Infallible;

    const WORD: Type = Type::I64;
    const STACK_ALIGN: u32 = 16;
    const STACK_POINTER: Register = numbered(2);
    const FRAME_POINTER: Register = numbered(8);
    const LINK: Register = numbered(1);
    const PRESERVED: Registers = PRESERVED;
    const CLOBBERED_BY_CALLS: Registers = CLOBBERED_BY_CALLS;
    const RESULT: Register = numbered(10);
    const TEMPORARY: Register = numbered(31);
    const SCRATCH: Register = numbered(6);
    const SPARE: Register = numbered(5);
    const HAS_ZERO_REGISTER: bool = true;

    #[inline]
    fn registers(class: Class) -> Registers {
        if class == Class::Integer { GENERAL } else { FLOATS }
    }

    fn dwarf_number(register: Register) -> u16 {
        NUMBERS[register.0 as usize].into()
    }

    #[inline]
    fn register_numbered(number: u8) -> Option<Register> {
        (number < 63).then(|| numbered(number))
    }

    #[inline]
    fn named(register: Register, _: Type) -> risc::Register {
        named(register)
    }
}

#[inline]
fn named(register: Register) -> risc::Register {
    let number = NUMBERS[register.0 as usize];
    if number < 32 { riscv::x(number) } else { riscv::f(number - 32) }
}

/// Whether a number fits the twelve signed bits of an immediate.
fn is_small(number: i64) -> bool {
    (-2048..2048).contains(&number)
}
