//! The tools that change objects and archives: ar, ranlib, strip and objcopy.
//!
//! Each reads its input whole, edits a model of it, and writes a new file, which replaces the old
//! one only when it is complete. This crate must not know the compiler.

mod ar;
mod copy;
mod save;

pub use ar::{ar, ranlib};
pub use copy::{objcopy, strip};
