//! The sections that are not copied whole, because the linker understands what is in them.

pub mod frames;
pub mod strings;
