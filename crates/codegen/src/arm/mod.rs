//! ARMv7. Thumb-2 and A32 have nearly the same instructions, so one selector serves both, and each function's
//! features say which it is in.

mod assembly;
mod draft;
mod emit;
mod frame;
mod improve;
mod select;
mod unwind;

pub use draft::Draft;

use crate::load_store::LoadStore;
use crate::register::{Class, Register, Registers};
use ir::{Block, Function, Order, Type};
use isa::{arm, risc};
use target::Cpu;

#[derive(Clone, Copy, Default)]
pub struct Arm;

/// The operations that only this machine has. The comments give their registers.
#[derive(Clone, Copy)]
pub enum Own {
    /// `index`: a jump through a table that lies in the code.
    Switch(Block),
    /// `float, double`: copies the odd single register that is the upper half of a double one.
    FromUpper,
    /// `double, float`
    ToUpper,
    /// `address`: the loop that stores r2 and r3 atomically, perhaps only if it finds r4 and r5 there. It leaves
    /// what it found in r0 and r1.
    ExchangePair { compares: bool, order: Order },
}

/// r0 to r15 have their own numbers, and d0 to d15 follow. A `float` takes the lower half of one of those.
const D0: Register = Register(16);
const GENERAL: Registers = Registers(0x1fff);
const FLOATS: Registers = Registers(0xffff << D0.0);
/// r4 to r11, lr, and d8 to d15.
const PRESERVED: Registers = Registers(0x4ff0 | 0xff00 << D0.0);
const DWARF_S0: u8 = 64;
const DWARF_D0: u16 = 256;

impl LoadStore for Arm {
    type Mnemonic = arm::Mnemonic;
    type Test = risc::Condition;
    type Own = Own;

    const WORD: Type = Type::I32;
    const STACK_ALIGN: u32 = 8;
    const STACK_POINTER: Register = Register(13);
    const FRAME_POINTER: Register = Register(11);
    const LINK: Register = Register(14);
    const PRESERVED: Registers = PRESERVED;
    /// With `d8` and `d9`, for when arguments fill the eight below them.
    const QUICK_REGISTERS: Registers = Registers(!PRESERVED.0 | 0x300 << D0.0);
    const CLOBBERED_BY_CALLS: Registers = Registers((GENERAL.0 | FLOATS.0) & !PRESERVED.0);
    const RESULT: Register = Register(0);
    const TEMPORARY: Register = Register(12);
    /// Registers are too few to set two aside. Saving lr costs nothing where anything else is saved.
    const SCRATCH: Register = Self::LINK;
    const SPARE: Register = Register(4);
    const HAS_ZERO_REGISTER: bool = false;

    #[inline]
    fn registers(class: Class) -> Registers {
        if class == Class::Integer { GENERAL } else { FLOATS }
    }

    fn dwarf_number(register: Register) -> u16 {
        if register < D0 { register.0 as u16 } else { DWARF_D0 + (register.0 - D0.0) as u16 }
    }

    #[inline]
    fn register_numbered(number: u8) -> Option<Register> {
        match number {
            ..15 => Some(Register(number.into())),
            DWARF_S0..96 if number.is_multiple_of(2) => Some(Register(D0.0 + u32::from(number - DWARF_S0) / 2)),
            _ => None,
        }
    }

    #[inline]
    fn named(register: Register, ty: Type) -> risc::Register {
        let number = register.0 as u8 & 15;
        match ty {
            _ if register < D0 => arm::r(number),
            Type::F32 => arm::s(2 * number),
            _ => arm::d(number),
        }
    }
}

#[inline]
fn is_thumb(function: &Function) -> bool {
    function.traits.cpu.includes(Cpu::THUMB)
}

/// Whether the last operand of an ordinary instruction can be this number.
#[inline]
fn is_encodable(function: &Function, number: i64) -> bool {
    if is_thumb(function) { arm::is_thumb_immediate(number as u32) } else { arm::is_arm_immediate(number as u32) }
}

/// Thumb has an addition and a subtraction that take any twelve bits, but set no flags.
#[inline]
fn is_addable(function: &Function, number: i64) -> bool {
    is_thumb(function) && number.abs() < 4096 || is_encodable(function, number) || is_encodable(function, -number)
}

/// The form of an instruction that sets the flags, if it has one.
fn setting_flags(mnemonic: risc::MnemonicId) -> Option<arm::Mnemonic> {
    use arm::Mnemonic::*;
    #[rustfmt::skip]
    const FORMS: [[arm::Mnemonic; 2]; 14] = [
        [Mov, Movs], [Add, Adds], [Sub, Subs], [Lsl, Lsls], [Lsr, Lsrs], [Asr, Asrs], [And, Ands],
        [Orr, Orrs], [Eor, Eors], [Bic, Bics], [Rsb, Rsbs], [Mvn, Mvns], [Adc, Adcs], [Sbc, Sbcs],
    ];
    FORMS.iter().find(|[plain, _]| mnemonic == (*plain).into()).map(|&[_, setting]| setting)
}
