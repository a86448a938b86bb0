//! What the assembler's core needs to know about an architecture.

use crate::Options;
use isa::Modifier;
use isa::x86::FieldKind;
use object::elf::{self, RelocationType};
use target::{Architecture, Target};

pub struct Machine {
    pub elf: elf::Machine,
    pub word_size: u8,
    /// Whether addends are in the relocations (RELA) or in the bytes that they patch (REL).
    pub has_addends: bool,
    pub relocation: fn(Request) -> Option<RelocationType>,
    pub relocation_named: fn(&[u8]) -> Option<RelocationType>,
    pub unwinding: Unwinding,
}

/// The psABI's conventions for unwind tables.
pub struct Unwinding {
    pub data_alignment: i64,
    pub return_address: u16,
    /// The rules that hold on entry to every function.
    pub initial: &'static [crate::stream::Frame],
}

/// A field whose value only the linker will know.
#[derive(Clone, Copy)]
pub struct Request {
    pub size: u8,
    pub kind: FixupKind,
    pub modifier: Modifier,
    /// The field's own address is subtracted.
    pub is_relative: bool,
    /// The symbol is `_GLOBAL_OFFSET_TABLE_`.
    pub is_table: bool,
    /// The relocation will name the symbol's section and not the symbol.
    pub is_local: bool,
}

/// How a field holds its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixupKind {
    Data,
    X86(FieldKind),
    /// From `.reloc`, which leaves everything to the linker.
    Explicit(RelocationType),
}

impl FixupKind {
    pub fn is_relative(self) -> bool {
        use FieldKind::*;
        matches!(self, FixupKind::X86(Relative | Target | ShortTarget | Rewritable { is_relative: true, .. }))
    }

    pub fn is_signed(self) -> bool {
        self.is_relative() || self == FixupKind::X86(FieldKind::Signed)
    }
}

impl Machine {
    pub fn of(target: &Target, options: &Options) -> &'static Machine {
        match target.architecture {
            Architecture::X86_64 | Architecture::I686 => {
                crate::x86::machine(options.x86.word_size.unwrap_or(target.word_size))
            }
            other => unreachable!("{other:?} has no assembler yet"),
        }
    }
}
