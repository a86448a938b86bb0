//! What relocations need from the linker's own sections and from the loader.

use crate::elf::RelocationType;
use crate::input::object::SectionId;
use crate::port::Slot;
use crate::symbols::{SymbolId, SymbolRef};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Slot(Slot),
    /// A stub in the PLT.
    Stub,
    /// A stub that is also the function's address, for every module.
    CanonicalStub,
    Copy,
    /// Only an entry in the dynamic symbol table.
    Name,
}

impl Need {
    pub(super) fn bit(self) -> u16 {
        1 << match self {
            Need::Stub => 0,
            Need::CanonicalStub => 1,
            Need::Copy => 2,
            Need::Name => 3,
            Need::Slot(slot) => 4 + slot as u8,
        }
    }
}

/// A word that the loader must fill in.
#[derive(Clone, Copy)]
pub struct Fixup {
    pub section: u32,
    pub symbol: u32,
    /// In what the section puts in the output.
    pub offset: u64,
    pub addend: i64,
}

/// A fixup for which the loader needs more than the address that it has put the output at.
pub struct Patch {
    pub fixup: Fixup,
    pub kind: RelocationType,
    /// What it looks up.
    pub symbol: Option<SymbolId>,
}

/// What one object needs.
#[derive(Default)]
pub struct Needs {
    pub symbols: Vec<(SymbolRef, Need)>,
    /// Addresses in the output, to which the loader adds where it has put it.
    pub relative: Vec<Fixup>,
    pub patches: Vec<Patch>,
    pub uses_got_address: bool,
    /// The first fixup in a read-only section.
    pub text_fixup: Option<(SectionId, u64)>,
    pub(super) undefined: Vec<(SymbolId, SectionId, u64)>,
    pub(super) errors: Vec<String>,
}
