//! What the assembler's core needs to know about an architecture.

use crate::Options;
use crate::risc::PendingId;
use base::{Result, error};
use isa::Modifier;
use isa::risc::{Family, SlotId};
use isa::x86::FieldKind;
use object::elf::{self, RelocationType};
use target::{Architecture, Target};

const MOST_RELOCATION_TYPES: u32 = 1100;

pub struct Machine {
    pub elf: elf::Machine,
    /// `None` for x86, which has an engine of its own.
    pub family: Option<Family>,
    pub comments: Comments,
    pub word_size: u8,
    /// Whether addends are in the relocations (RELA) or in the bytes that they patch (REL).
    pub has_addends: bool,
    pub relocation: fn(Request) -> Option<RelocationType>,
    /// The bits of a constant that a modifier asks for, if it can be applied to one.
    pub constant_part: fn(Modifier, i64) -> Option<i64>,
    pub unwinding: Unwinding,
}

/// What starts a comment, besides `/*`, and a `#` or `/` where a statement would start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comments {
    Hash,
    /// `//`
    Slashes,
    /// `@` or `//`
    At,
}

/// The psABI's conventions for unwind tables.
pub struct Unwinding {
    pub code_alignment: u8,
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
    Field(Field),
    /// From `.reloc`, which leaves everything to the linker.
    Explicit(RelocationType),
}

/// A field of an AArch64, RISC-V or ARM instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub slot: SlotId,
    pub is_thumb: bool,
    /// RISC-V's linker may rewrite the instruction.
    pub may_relax: bool,
    /// The whole instruction, if another encoding might suit a number that this field does not.
    pub pending: Option<PendingId>,
}

impl FixupKind {
    pub fn is_relative(self) -> bool {
        use FieldKind::*;
        match self {
            FixupKind::Field(field) => field.slot.get().reference.is_relative(),
            _ => matches!(self, FixupKind::X86(Relative | Target | ShortTarget | Rewritable { is_relative: true, .. })),
        }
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
            Architecture::Aarch64 => &crate::aarch64::MACHINE,
            Architecture::Riscv64 => &crate::riscv::MACHINE,
            Architecture::Arm => &crate::arm::MACHINE,
        }
    }

    /// For `.reloc`. `BFD_RELOC_32` and its like mean the same on every architecture.
    pub fn relocation_named(&self, name: &[u8]) -> Option<RelocationType> {
        let (is_relative, is_table, is_local) = Default::default();
        let data =
            |size| Request { size, kind: FixupKind::Data, modifier: Modifier::None, is_relative, is_table, is_local };
        match name.strip_prefix(b"BFD_RELOC_") {
            Some(b"NONE") => Some(RelocationType(0)),
            Some(bits) => (self.relocation)(data(str::from_utf8(bits).ok()?.parse::<u8>().ok()? / 8)),
            None => {
                let is_it =
                    |&kind: &RelocationType| elf::machine_names(self.elf).r.name(kind).map(str::as_bytes) == Some(name);
                (0..MOST_RELOCATION_TYPES).map(RelocationType).find(is_it)
            }
        }
    }

    pub fn apply_modifier(&self, modifier: Modifier, number: i64) -> Result<i64> {
        if modifier == Modifier::None {
            return Ok(number);
        }
        (self.constant_part)(modifier, number)
            .ok_or_else(|| error!("this relocation needs a symbol that is not a constant"))
    }
}
