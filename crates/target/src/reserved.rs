//! The registers in which a program may keep a global variable.

use crate::{Architecture, Target};

impl Target {
    /// A bit for the DWARF number of the register, which the code generator must then leave alone; or 0 for one that
    /// it never allocates, such as the stack pointer. `None` if calls or the code generator itself need it.
    pub fn registers_reserved_by(&self, name: &str) -> Option<u32> {
        let name = name.trim_start_matches('%');
        let digits = name.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let number = match (self.architecture, &name[..name.len() - digits.len()], digits.parse::<u32>().ok()) {
            (_, "sp", None) | (Architecture::X86_64 | Architecture::I686, "rsp" | "esp", None) => return Some(0),
            (Architecture::Arm, "r", Some(13)) | (Architecture::Riscv64, "gp" | "tp", None) => return Some(0),
            (Architecture::X86_64, "rbx" | "ebx", None) => 3,
            (Architecture::X86_64, "r", Some(number @ 12..=15)) => number,
            (Architecture::Aarch64, "x" | "r", Some(number @ 19..=28)) => number,
            (Architecture::Arm, "r", Some(number @ 8..=10)) => number,
            (Architecture::Riscv64, "s", Some(1)) => 9,
            (Architecture::Riscv64, "s", Some(number @ 2..=11)) => 16 + number,
            (Architecture::Riscv64, "x", Some(number @ (9 | 18..=27))) => number,
            _ => return None,
        };
        Some(1 << number)
    }
}
