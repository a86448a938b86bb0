//! Instruction sets. For each architecture, one table drives encoding, parsing and printing, and except on x86
//! decoding too.
//!
//! This crate must not know of IR.

pub mod aarch64;
pub mod arm;
pub mod risc;
pub mod riscv;
mod value;
pub mod x86;

pub use value::{Modifier, Symbol, Value};

/// Defines a static array of the rows that the build script wrote to a file.
macro_rules! table {
    ($name:ident: $row:ty = $file:expr) => {
        #[allow(unsafe_code)]
        static $name: [$row; include_bytes!(concat!(env!("OUT_DIR"), $file)).len() / size_of::<$row>()] =
            // SAFETY: the build script wrote rows of this very type, and the compiler checks that every field
            // of a static is valid.
            unsafe { std::mem::transmute(*include_bytes!(concat!(env!("OUT_DIR"), $file))) };
    };
}

use table;

/// The number at the end of a register's name, if it is below `limit`.
#[inline]
fn register_number(digits: &[u8], limit: u8) -> Option<u8> {
    match *digits {
        [only @ b'0'..=b'9'] => Some(only - b'0'),
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => Some((tens - b'0') * 10 + (ones - b'0')),
        _ => None,
    }
    .filter(|&number| number < limit)
}
