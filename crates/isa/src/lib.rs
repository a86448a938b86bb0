//! Instruction sets. For each architecture, one table drives encoding, parsing and printing.
//!
//! This crate must not know of IR.

mod value;
pub mod x86;

pub use value::{Modifier, Symbol, Value};
