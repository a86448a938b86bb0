//! A stream of instructions and directives in; an object file or assembly text out. The parser for
//! GNU syntax is here too, and feeds the same stream.
//!
//! This crate must not know of IR.

pub mod stream;
