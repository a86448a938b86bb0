//! What the linker needs to know about an architecture.
//!
//! Nearly every relocation of every architecture says the same thing: take an *operand* (the
//! symbol's address, or that of its slot in the GOT, or its offset from the thread pointer), add the
//! addend, measure from an *origin* (zero, the place itself, the GOT), and store the result in a
//! *field*. A port lists its relocations in those terms, and the shared code does the rest: it
//! decides what needs a slot, a stub or the loader's help, and does the arithmetic.

mod x86_64;

use crate::elf::{self, Class, Relocation, RelocationFormat, RelocationType};
use std::ops::RangeInclusive;
use target::{Architecture, Target};

static PORTS: &[&Port] = &[&x86_64::PORT];

pub struct Port {
    pub architecture: Architecture,
    pub machine: elf::Machine,
    /// The name that `-m` takes.
    pub emulation: &'static str,
    /// The name that `OUTPUT_FORMAT` takes.
    pub format_name: &'static str,
    pub relocation_format: RelocationFormat,
    pub page_size: u64,
    /// Where a program at a fixed address starts.
    pub image_base: u64,
    /// What fills the gaps in code. `.init` is pieced together from several files and runs through them.
    pub code_padding: &'static [u8],
    /// The relocations that objects may hold, indexed by their number.
    pub recipes: &'static [Option<Recipe>],
    pub loader_relocations: LoaderRelocations,
    /// Rewrites the instructions around a relocation to take a shortcut, if they are of a known form.
    pub relax: fn(&Relocation, code: &[u8], Shortcut) -> Option<Rewrite>,
    /// The address in the thread pointer, if the TLS block were at the address of its template.
    pub thread_pointer: fn(template: &elf::ProgramHeader) -> u64,
    /// The form of the PLT, given the features that all the inputs support.
    pub plt: fn(features: u32) -> &'static PltStyle,
    /// The property in `.note.gnu.property` whose bits are those features.
    pub features_property: u32,
    /// How the values of a processor-specific property combine.
    pub property_rule: fn(property: u32) -> Option<PropertyRule>,
}

impl Port {
    pub fn of(target: &Target) -> &'static Port {
        PORTS.iter().find(|port| port.architecture == target.architecture).expect("every target has a port")
    }

    /// The target that `-m` means, when the linker was started for `current`.
    pub fn target(&self, current: &'static Target) -> &'static Target {
        let mut targets = [current].into_iter().chain(target::ALL.iter().copied());
        targets.find(|target| target.architecture == self.architecture).expect("every port has a target")
    }

    pub fn all() -> impl Iterator<Item = &'static Port> {
        PORTS.iter().copied()
    }

    pub fn class(&self) -> Class {
        self.relocation_format.class
    }

    pub fn word_size(&self) -> u64 {
        self.class().word_size()
    }

    /// A relocation's addend, wherever it is kept. `contents` are those of its section.
    #[inline(always)]
    pub fn addend_of(&self, relocation: &Relocation, contents: &[u8]) -> i64 {
        let implicit = || {
            let field = self.recipe(relocation.kind)?.field;
            Some(field.load(contents.get(relocation.offset as usize..)?.get(..field.size.into())?))
        };
        if self.relocation_format.explicit_addends { relocation.addend } else { implicit().unwrap_or(0) }
    }

    #[inline(always)]
    pub fn recipe(&self, kind: RelocationType) -> Option<&'static Recipe> {
        self.recipes.get(kind.0 as usize)?.as_ref()
    }
}

/// How to compute and store one kind of relocation.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub name: &'static str,
    pub operand: Operand,
    pub origin: Origin,
    pub field: Field,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Nothing,
    /// The symbol's address.
    Symbol,
    /// Somewhere that a call reaches the symbol through: itself, or its stub in the PLT.
    Callee,
    /// The address of a slot in the GOT.
    Slot(Slot),
    /// The address of the GOT.
    Got,
    /// The symbol's size.
    Size,
    /// A thread-local symbol's offset from the thread pointer.
    ThreadOffset,
    /// A thread-local symbol's offset in its module's block.
    BlockOffset,
    /// The offset of that block from the thread pointer.
    BlockThreadOffset,
    /// No value: it marks the call through a TLS descriptor, so that a shortcut can remove it.
    DescriptorCall,
}

/// What a slot in the GOT holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Address,
    /// For the initial-exec model of TLS.
    ThreadOffset,
    /// For the general-dynamic model: a module's number, and an offset in its block.
    ModuleAndOffset,
    /// For the local-dynamic model: this module's number, and zero.
    Module,
    /// A function that finds a thread-local variable, and its argument.
    Descriptor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Zero,
    Place,
    Got,
}

/// Where a relocation's value goes: so many bytes, and the values that fit them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub size: u8,
    least: i64,
    most: i64,
}

impl Field {
    const NONE: Field = Field { size: 0, least: i64::MIN, most: i64::MAX };
    const WORD64: Field = Field { size: 8, ..Field::NONE };

    const fn signed(size: u8) -> Field {
        Field { size, least: -1 << (8 * size - 1), most: (1 << (8 * size - 1)) - 1 }
    }

    const fn unsigned(size: u8) -> Field {
        Field { size, least: 0, most: (1 << (8 * size)) - 1 }
    }

    /// A field that the program may read as signed or as unsigned.
    const fn either(size: u8) -> Field {
        Field { most: Field::unsigned(size).most, ..Field::signed(size) }
    }

    #[inline(always)]
    pub fn range(&self) -> RangeInclusive<i64> {
        self.least..=self.most
    }

    /// `place` must be [`size`](Field::size) bytes long.
    #[inline(always)]
    pub fn store(&self, place: &mut [u8], value: u64) {
        match place.len() {
            4 => place.copy_from_slice(&(value as u32).to_le_bytes()),
            8 => place.copy_from_slice(&value.to_le_bytes()),
            size => place.copy_from_slice(&value.to_le_bytes()[..size]),
        }
    }

    /// The addend of a relocation that has no explicit one.
    pub fn load(&self, place: &[u8]) -> i64 {
        let sign = place.last().map_or(0, |last| i64::from(*last as i8) >> 8);
        place.iter().rfold(sign, |value, byte| value << 8 | i64::from(*byte))
    }
}

/// The relocations that the linker leaves for the dynamic loader.
pub struct LoaderRelocations {
    pub word: RelocationType,
    pub relative: RelocationType,
    pub indirect: RelocationType,
    pub copy: RelocationType,
    pub got_slot: RelocationType,
    pub plt_slot: RelocationType,
    pub module: RelocationType,
    pub block_offset: RelocationType,
    pub thread_offset: RelocationType,
    pub descriptor: RelocationType,
}

/// A cheaper way to reach a symbol, which the compiler could not know to be possible.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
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

/// The code of the PLT.
pub struct PltStyle {
    pub header_size: u64,
    pub write_header: fn(code: &mut [u8], address: u64, got_plt: u64),
    pub entry_size: u64,
    pub write_entry: fn(code: &mut [u8], &PltEntry),
    /// Where an entry's slot points before the loader has bound it, from the start of the entry.
    pub unbound_offset: u64,
    /// If there is one, calls go to a second table, and the first serves only for lazy binding.
    pub write_second_entry: Option<fn(code: &mut [u8], &PltEntry)>,
}

pub struct PltEntry {
    pub index: u32,
    pub address: u64,
    pub header: u64,
    pub slot: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PropertyRule {
    /// A bit is set if every input sets it.
    All,
    /// A bit is set if any input sets it.
    Any,
    /// The same, but the property is dropped unless every input has it.
    AnyIfKnown,
}
