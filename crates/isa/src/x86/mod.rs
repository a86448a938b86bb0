//! x86, in its 64-bit and 32-bit modes.

mod instruction;

pub use instruction::{Instruction, Memory, Operand, Prefixes, Register, RegisterClass};

/// Named as in Intel's manual, whatever the operands' sizes: `Mov`, `Movzx`, `Cqo`, `Jne`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mnemonic {
    Nop,
}
