//! x86, in its 64-bit, 32-bit and 16-bit modes.
//!
//! One table of [forms](form), made at build time, says which operands each mnemonic takes and how each
//! combination is encoded. Where there is a choice, it makes the one that GNU as makes.

mod address;
mod encode;
pub mod form;
mod instruction;
mod print;
mod register;
mod select;
mod table;

pub use encode::{BUFFER_SIZE, EncodeError, Encoding, Field, FieldKind, encode};
pub use form::{Mode, RegisterClass, Spelling};
pub use instruction::{Extras, Instruction, Memory, Operand, Preference, Prefixes, Rounding};
pub use print::print;
pub use register::Register;
pub use select::form_for;
pub use table::{Mnemonic, forms};
