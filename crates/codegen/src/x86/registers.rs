//! The registers, numbered as instructions encode them, with xmm0 to xmm15 after the general ones.

use super::X86;
use crate::machine::Machine;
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

pub const XMM7: Register = Register(23);

/// rbx, rbp and r12 to r15.
pub const PRESERVED_64: Registers = Registers(Registers::of(&[RBX, RBP]).0 | 0xf000);
pub const PRESERVED_32: Registers = Registers::of(&[RBX, RBP, RSI, RDI]);
/// The only ones whose low bytes 32-bit code can name.
pub const LETTERED: Registers = Registers::of(&[RAX, RBX, RCX, RDX]);

impl<const BITS: u32> X86<BITS> {
    /// How many registers there are of each class.
    const COUNT: u32 = BITS / 4;
    pub const GENERAL: Registers = Registers(((1 << Self::COUNT) - 1) & !(1 << RSP.0));
    pub const VECTOR: Registers = Registers(((1 << Self::COUNT) - 1) << XMM0.0);
    pub const CLOBBERED_BY_CALLS: Registers = Registers((Self::GENERAL.0 | Self::VECTOR.0) & !Self::PRESERVED.0);

    /// The first eight in DWARF's order.
    const DWARF_ORDER: [Register; 8] =
        if BITS == 64 { [RAX, RDX, RCX, RBX, RSI, RDI, RBP, RSP] } else { [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI] };
    const DWARF_XMM0: u32 = if BITS == 64 { 17 } else { 21 };

    /// The register with a DWARF number, unless it is one of the x87's.
    pub fn from_dwarf(number: u8) -> Option<Register> {
        match u32::from(number) {
            0..8 => Some(Self::DWARF_ORDER[usize::from(number)]),
            number if number < Self::COUNT => Some(Register(number)),
            number => number
                .checked_sub(Self::DWARF_XMM0)
                .filter(|&index| index < Self::COUNT)
                .map(|index| Register(XMM0.0 + index)),
        }
    }

    pub fn to_dwarf(register: Register) -> u16 {
        let renumbered = Self::DWARF_ORDER.iter().position(|&known| known == register).map(|number| number as u32);
        let vector = register.0.checked_sub(XMM0.0).map(|index| Self::DWARF_XMM0 + index);
        renumbered.or(vector).unwrap_or(register.0) as u16
    }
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
