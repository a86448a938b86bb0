//! The registers, numbered as instructions encode them, with xmm0 to xmm15 after the general ones.

use crate::register::{Register, Registers};
use ir::Type;
use isa::x86::{self, RegisterClass};

pub const RAX: Register = Register(0);
pub const RCX: Register = Register(1);
pub const RDX: Register = Register(2);
pub const RBX: Register = Register(3);
pub const RSP: Register = Register(4);
pub const RBP: Register = Register(5);
pub const RSI: Register = Register(6);
pub const RDI: Register = Register(7);
/// Neither holds an argument or a result, so both are free at a function's edges.
pub const R10: Register = Register(10);
pub const R11: Register = Register(11);
pub const XMM0: Register = Register(16);

pub const GENERAL: Registers = Registers(0xffff & !(1 << RSP.0));
pub const VECTOR: Registers = Registers(0xffff << XMM0.0);
/// rbx, rbp and r12 to r15.
pub const PRESERVED: Registers = Registers(Registers::of(&[RBX, RBP]).0 | 0xf000);
pub const CLOBBERED_BY_CALLS: Registers = Registers((GENERAL.0 | VECTOR.0) & !PRESERVED.0);

/// The first eight in DWARF's order.
const DWARF_ORDER: [Register; 8] = [RAX, RDX, RCX, RBX, RSI, RDI, RBP, RSP];

/// The register with a DWARF number, unless it is one of the x87's.
pub fn from_dwarf(number: u8) -> Option<Register> {
    match number {
        0..8 => Some(DWARF_ORDER[usize::from(number)]),
        8..=15 => Some(Register(number.into())),
        17..=32 => Some(Register(u32::from(number) - 1)),
        _ => None,
    }
}

pub fn to_dwarf(register: Register) -> u16 {
    let renumbered = DWARF_ORDER.iter().position(|&known| known == register);
    renumbered.map_or(register.0 + u32::from(register >= XMM0), |number| number as u32) as u16
}

/// The part of a register that holds a value of this type.
#[inline]
pub fn part_for(ty: Type) -> RegisterClass {
    match ty {
        Type::I8 => RegisterClass::Byte,
        Type::I16 => RegisterClass::Word,
        Type::I32 => RegisterClass::Doubleword,
        Type::I64 => RegisterClass::Quadword,
        Type::V256 => RegisterClass::Ymm,
        _ => RegisterClass::Xmm,
    }
}

#[inline]
pub fn named(register: Register, ty: Type) -> x86::Register {
    x86::Register { class: part_for(ty), number: register.0 as u8 & 15 }
}
