//! The tools that look inside binaries: nm, size, readelf, objdump, file and ldd.
//!
//! Files go in and text comes out. Scripts parse that text, so it is binutils' own, column for
//! column. readelf shows a file as it is; nm, size and objdump share the simpler [`view`] that
//! binutils gives them. This crate must not know the compiler.

mod demangle;
mod file;
mod inputs;
mod ldd;
mod names;
mod nm;
mod notation;
mod objdump;
mod radix;
mod readelf;
mod size;
mod view;

pub use file::file;
pub use ldd::ldd;
pub use names::relocation as relocation_name;
pub use nm::nm;
pub use objdump::objdump;
pub use readelf::readelf;
pub use size::size;
