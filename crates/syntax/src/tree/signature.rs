//! What a function type says: its result, its parameters and its calling convention.

use super::Type;
use base::List;

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub result: Type,
    /// After adjustment: no arrays or functions.
    pub parameters: List<Type>,
    pub is_variadic: bool,
    /// False for `int f()` before C23.
    pub has_prototype: bool,
    /// `noreturn` was said of a pointer to this type. A function's own attribute is in its symbol.
    pub no_return: bool,
    pub convention: Convention,
}

/// The calling conventions of 32-bit x86, each with how many words of arguments it passes in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// As `regparm` and `stdcall` change it.
    Usual { registers: u8, callee_pops: bool },
    /// `fastcall` or `thiscall`.
    Fast { registers: u8 },
}

impl Default for Convention {
    fn default() -> Convention {
        Convention::Usual { registers: 0, callee_pops: false }
    }
}

impl Convention {
    /// The convention that two attributes give together, if they can.
    pub(crate) fn and(self, other: Convention) -> Option<Convention> {
        match (self, other) {
            (
                Convention::Usual { registers, callee_pops },
                Convention::Usual { registers: more, callee_pops: also },
            ) => Some(Convention::Usual { registers: registers.max(more), callee_pops: callee_pops || also }),
            _ => (self == other || self == Convention::default()).then_some(other),
        }
    }
}

impl Signature {
    /// That of `result f()` before C23.
    pub(crate) fn unprototyped(result: Type) -> Signature {
        Signature {
            result,
            parameters: List::EMPTY,
            is_variadic: false,
            has_prototype: false,
            no_return: false,
            convention: Convention::default(),
        }
    }
}
