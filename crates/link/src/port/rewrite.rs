//! Shortcuts: the shared code says which one a relocation could take, and the port rewrites its instructions.

use super::Recipe;
use crate::elf::Relocation;

/// A cheaper way to reach a symbol, which the compiler could not know to be possible.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
    /// There is none, but what the relocation means may depend on its instruction.
    None,
    /// The symbol is weak and undefined, so its address is zero wherever the code is.
    Zero,
    /// The symbol is in this module, so its address need not be loaded from the GOT.
    Direct,
    /// The variable is in a library that is loaded at start-up, so the GOT can hold its offset.
    InitialExec,
    /// The variable is in the program, so its offset is a constant.
    LocalExec,
}

/// New instructions, and the relocation that they need in place of the old one.
pub struct Rewrite {
    pub start: u64,
    pub code: [u8; 24],
    pub length: u8,
    pub recipe: &'static Recipe,
    pub offset: u64,
    pub addend: i64,
    /// The instructions replaced held the next relocation too.
    pub covers_next: bool,
}

impl Rewrite {
    /// New code and a new recipe at the relocation's own place.
    pub(super) fn in_place(relocation: &Relocation, instructions: &[u8], recipe: &'static Recipe) -> Rewrite {
        let (&Relocation { offset, addend, .. }, mut code) = (relocation, [0; 24]);
        code[..instructions.len()].copy_from_slice(instructions);
        Rewrite { start: offset, code, length: instructions.len() as u8, recipe, offset, addend, covers_next: false }
    }
}
