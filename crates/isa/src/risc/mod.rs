//! One engine for the architectures whose instructions are words with fields in them: AArch64, RISC-V and ARM.
//!
//! An [`Instruction`] is a mnemonic and a flat list of operands, just as it is written. A [`Row`] of a table says
//! which kinds of operand it takes, which bits are fixed, and through which [`Slot`] each operand goes. Encoding
//! tries the rows with the right mnemonic and kinds; decoding tries the rows with the right bits. The tables'
//! sources, and their notation, are in the crate's `tables` folder.

mod codec;
mod instruction;
mod print;
mod row;
mod table;

pub use codec::{NEGATIVE_ZERO, is_float_immediate};
pub(crate) use codec::{bit_mask, halfword, modified, rotated};
pub use instruction::{
    Brackets, Condition, Instruction, Lane, Literal, MnemonicId, Negated, Operand, Operands, Register, RegisterSet,
    Run, Width, WriteBack,
};
pub use print::{print_decimal, print_hex};
pub(crate) use row::Field;
pub use row::{Codec, Context, Kind, MOST_OPERANDS, Reference, Row, Slot, SlotId, Style};
pub use table::{Encoding, Table, Word};
pub(crate) use table::{Index, Names, architecture_table, names};

use crate::{Modifier, aarch64, arm, riscv};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Aarch64,
    Riscv,
    Arm,
}

impl Family {
    #[inline]
    pub fn table(self) -> &'static Table {
        match self {
            Family::Aarch64 => &aarch64::TABLE,
            Family::Riscv => &riscv::TABLE,
            Family::Arm => &arm::TABLE,
        }
    }

    /// `name` is in lower case.
    #[inline]
    pub fn register_named(self, name: &[u8]) -> Option<Register> {
        match self {
            Family::Aarch64 => aarch64::register_named(name),
            Family::Riscv => riscv::register_named(name),
            Family::Arm => arm::register_named(name),
        }
    }

    #[inline]
    fn print_register(self, register: Register, text: &mut Vec<u8>) {
        match self {
            Family::Aarch64 => aarch64::print_register(register, text),
            Family::Riscv => riscv::print_register(register, text),
            Family::Arm => arm::print_register(register, text),
        }
    }

    fn modifiers(self) -> &'static [(Modifier, &'static str)] {
        match self {
            Family::Aarch64 => aarch64::MODIFIERS,
            Family::Riscv => riscv::MODIFIERS,
            Family::Arm => arm::MODIFIERS,
        }
    }

    pub fn modifier_named(self, name: &[u8]) -> Option<Modifier> {
        self.modifiers().iter().find(|(_, known)| known.as_bytes().eq_ignore_ascii_case(name)).map(|row| row.0)
    }

    pub fn modifier_name(self, modifier: Modifier) -> Option<&'static str> {
        self.modifiers().iter().find(|row| row.0 == modifier).map(|row| row.1)
    }
}

impl Reference {
    #[inline]
    pub fn is_relative(self) -> bool {
        self >= Reference::Literal
    }

    pub fn is_branch(self) -> bool {
        self >= Reference::Jump
    }
}

impl Kind {
    #[inline]
    pub fn is_register(self) -> bool {
        self >= Kind::W
    }

    /// Whether such an operand has no number.
    #[inline]
    pub fn is_punctuation(self) -> bool {
        self < Kind::Immediate
    }
}

/// Defines a function for each class of register, so that `x(0)` is `x0`.
macro_rules! register_classes {
    ($($name:ident: $kind:ident),*) => {$(
        #[inline]
        pub const fn $name(number: u8) -> Register {
            Register::new(Kind::$kind, number)
        }
    )*};
}

pub(crate) use register_classes;
