//! Bytes in, tokens out: macros, includes and conditionals.
//!
//! This crate must not know C's grammar, not even its keywords.

mod token;

pub use token::{Kind, Token};
