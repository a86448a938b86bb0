//! A stream of instructions and directives in; an object file or assembly text out. The parser for
//! GNU syntax is here too, and feeds the same object writer.
//!
//! This crate must not know of IR.

mod aarch64;
mod arm;
mod dwarf;
mod line_notes;
mod machine;
mod object;
mod options;
mod parse;
mod risc;
mod riscv;
pub mod stream;
mod text;
mod tool;
mod x86;

pub use line_notes::LineNotes;
pub use object::{Listed, ObjectWriter, assemble_and_list, write_leb128};
pub use options::Options;
pub use text::TextPrinter;
pub use tool::{answer_queries, run};
pub use x86::protection::protection_note;

use std::path::Path;
use target::Target;

/// Turns assembly text into an object file. Errors are printed, with `path` for their file; `-` is standard input.
pub fn assemble(target: &Target, options: &Options, path: &Path, text: &[u8]) -> base::Result<Vec<u8>> {
    let mut writer = ObjectWriter::new(target, options);
    writer.read_file(path, text);
    writer.finish()
}
