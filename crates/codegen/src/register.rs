//! Registers, real and virtual.

use base::Id;
use ir::Type;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

/// The first 64 numbers are the machine's own registers. The rest are virtual: the selector uses as
/// many as it likes, and the allocator replaces them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u32);

impl Register {
    pub const PHYSICAL: usize = 64;
    /// Fills the unused places in an instruction.
    pub const NONE: Register = Register(63);

    #[inline]
    pub fn is_virtual(self) -> bool {
        self.index() >= Register::PHYSICAL
    }
}

impl Id for Register {
    #[inline(always)]
    fn new(index: usize) -> Register {
        Register(index as u32)
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// Registers that can stand in for one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Integer,
    Float,
    /// The same registers, less any that a function preserves only half of.
    Vector,
}

impl Class {
    #[inline]
    pub fn of(ty: Type) -> Class {
        match ty {
            _ if ty.is_integer() => Class::Integer,
            Type::V128 | Type::V256 => Class::Vector,
            _ => Class::Float,
        }
    }
}

/// A set of the machine's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers(pub u64);

impl Registers {
    pub const EMPTY: Registers = Registers(0);

    pub const fn of(registers: &[Register]) -> Registers {
        match registers {
            [] => Registers::EMPTY,
            [first, rest @ ..] => Registers(1 << first.0 | Registers::of(rest).0),
        }
    }

    #[inline]
    pub fn contains(self, register: Register) -> bool {
        self.0 >> register.0 & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, register: Register) {
        self.0 |= 1 << register.0;
    }

    #[inline]
    pub fn remove(&mut self, register: Register) {
        self.0 &= !(1 << register.0);
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn first(self) -> Option<Register> {
        (self.0 != 0).then(|| Register(self.0.trailing_zeros()))
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Register> {
        std::iter::from_fn(move || self.first().inspect(|&register| self.remove(register)))
    }
}

impl BitOr for Registers {
    type Output = Registers;

    #[inline]
    fn bitor(self, other: Registers) -> Registers {
        Registers(self.0 | other.0)
    }
}

impl BitOrAssign for Registers {
    #[inline]
    fn bitor_assign(&mut self, other: Registers) {
        self.0 |= other.0;
    }
}

impl BitAnd for Registers {
    type Output = Registers;

    #[inline]
    fn bitand(self, other: Registers) -> Registers {
        Registers(self.0 & other.0)
    }
}

impl Not for Registers {
    type Output = Registers;

    #[inline]
    fn not(self) -> Registers {
        Registers(!self.0)
    }
}
