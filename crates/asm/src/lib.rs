//! A stream of instructions and directives in; an object file or assembly text out. The parser for
//! GNU syntax is here too, and feeds the same stream.
//!
//! This crate must not know of IR.

mod dwarf;
mod machine;
mod object;
mod options;
pub mod stream;
mod text;
mod x86;

pub use dwarf::Rule;
pub use machine::FixupKind;
pub use object::{GapKind, ObjectWriter, Operator};
pub use options::Options;
pub use text::TextPrinter;
