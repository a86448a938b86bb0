//! AArch64.

mod assembly;
mod emit;
mod frame;
mod select;

use crate::load_store::LoadStore;
use crate::register::{Class, Register, Registers};
use ir::{Condition, Type};
use isa::{aarch64, risc};

#[derive(Clone, Copy, Default)]
pub struct Aarch64;

/// What a branch can ask.
#[derive(Clone, Copy)]
pub enum Test {
    /// Whether the last comparison came out so.
    Flags(Condition),
    /// Whether a register of this type is zero, or is not.
    Zero { ty: Type, is_zero: bool },
    /// The same of one of its bits.
    Bit { bit: u8, is_zero: bool },
}

// x0 to x30 and sp have their own numbers, and v0 to v30 follow. There is no room for v31.
const V0: Register = Register(32);
const GENERAL: Registers = Registers(0x3ffc_ffff);
const FLOATS: Registers = Registers(0x7fff_ffff << V0.0);
/// x19 to x30, and the lower halves of v8 to v15.
const PRESERVED: Registers = Registers(0x7ff8_0000 | 0xff00 << V0.0);
const DWARF_V0: u8 = 64;

impl LoadStore for Aarch64 {
    type Mnemonic = aarch64::Mnemonic;
    type Test = Test;
    type Own = std::convert::Infallible;

    const WORD: Type = Type::I64;
    const STACK_ALIGN: u32 = 16;
    const STACK_POINTER: Register = Register(31);
    const FRAME_POINTER: Register = Register(29);
    const LINK: Register = Register(30);
    const PRESERVED: Registers = PRESERVED;
    const CLOBBERED_BY_CALLS: Registers = Registers((GENERAL.0 | FLOATS.0) & !PRESERVED.0);
    const RESULT: Register = Register(0);
    const TEMPORARY: Register = Register(15);
    const SCRATCH: Register = Register(16);
    const SPARE: Register = Register(17);
    const HAS_ZERO_REGISTER: bool = true;

    #[inline]
    fn registers(class: Class) -> Registers {
        match class {
            Class::Integer => GENERAL,
            Class::Float => FLOATS,
            Class::Vector => FLOATS & !PRESERVED,
        }
    }

    fn dwarf_number(register: Register) -> u16 {
        if register < V0 { register.0 as u16 } else { u16::from(DWARF_V0) + (register.0 - V0.0) as u16 }
    }

    #[inline]
    fn register_numbered(number: u8) -> Option<Register> {
        match number {
            ..31 => Some(Register(number.into())),
            DWARF_V0..95 => Some(Register(V0.0 + u32::from(number - DWARF_V0))),
            _ => None,
        }
    }

    #[inline]
    fn named(register: Register, ty: Type) -> risc::Register {
        let number = register.0 as u8 & 31;
        match ty {
            _ if register == Self::STACK_POINTER => aarch64::SP,
            Type::I8 | Type::I16 | Type::I32 => aarch64::w(number),
            Type::I64 => aarch64::x(number),
            Type::F32 => aarch64::s(number),
            Type::F64 => aarch64::d(number),
            _ => aarch64::q(number),
        }
    }
}

/// A pair's offset is seven signed bits of the type's size.
fn is_in_reach_of_pair(ty: Type, offset: i32) -> bool {
    let size = ty.size() as i32;
    offset % size == 0 && (-64..64).contains(&(offset / size))
}
