//! What the tools that inspect and edit binaries have in common: input files, ELF and archives as
//! plain data, command lines, and quick text output.
//!
//! Bytes go in and records come out, the same for ELF32 and ELF64, so no tool is generic over the
//! class. Nothing in a file is trusted: a bad offset or size is an error. This crate must not know
//! the compiler, nor what any tool prints.

pub mod archive;
mod command;
pub mod elf;
mod failures;
mod input;
mod text;

pub use command::{Command, Settings, number};
pub use failures::{Failures, in_file, in_member};
pub use input::Input;
pub use text::Text;
