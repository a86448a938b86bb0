//! Relocatable objects: sections of code and data, symbols that name places in them, and
//! relocations that say which bytes depend on where a symbol ends up.

mod parse;

use super::{FileName, compressed};
use crate::elf::{self, *};
use crate::script::RuleId;
use crate::split::{frames::Frames, strings::Pieces};
use crate::symbols::SymbolId;
use crate::{Bytes, LARGEST_ALIGNMENT};
use base::{HashMap, Result, bail, define_id};
use std::ops::Range;

define_id! {
    pub struct ObjectId;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SectionId {
    pub object: ObjectId,
    pub index: u32,
}

pub struct Object {
    pub name: FileName,
    /// For a member of an archive, the symbol that it was taken for.
    pub taken_for: Option<SymbolId>,
    pub file: elf::File,
    /// One for each section header.
    pub sections: Vec<Section>,
    pub symbols: Table<SymbolEntry>,
    /// Local symbols come first.
    pub first_global: u32,
    /// Which symbol of the link each of the others is.
    pub globals: Vec<SymbolId>,
    /// Whether any name has an `@` in it.
    pub has_versioned_names: bool,
    /// Whether anything in it may be more than 2 GiB from the code, as in x86-64's medium model.
    has_large_data: bool,
    pub groups: Vec<Group>,
    /// What the linker has cut out of each section of code, by the section's number.
    pub cuts: Vec<(u32, crate::relocate::shrink::Cuts)>,
    pub pieces: Vec<Pieces>,
    pub frames: Vec<Frames>,
    symbol_names: Bytes,
    /// The section numbers that are too large for their symbols' entries.
    large_section_numbers: Bytes,
    /// The sections whose bytes are not those in the file.
    replaced: HashMap<u32, Bytes>,
    relocation_format: RelocationFormat,
}

/// What the link has decided about an input section, and the parts of its header that are read most.
#[derive(Clone, Copy, Default)]
pub struct Section {
    /// In the output.
    pub size: u64,
    /// From the start of the sections that its rule matched.
    pub offset: u64,
    /// `None` if the section is not in the output.
    pub rule: Option<RuleId>,
    /// The section that holds its relocations, or 0.
    pub relocations: u32,
    /// The group that it is in, if its flags say that it is in one.
    pub group: u32,
    /// For [`Form::Merged`] and [`Form::Frames`], its entry in the object's list of those.
    pub extra: u32,
    flags: u16,
    alignment_power: u8,
    pub form: Form,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    /// A table that describes the other sections, or one that the linker leaves out.
    #[default]
    Ignored,
    /// Bytes to copy.
    Plain,
    /// The same, with a type that the output section inherits.
    Typed,
    Zeroed,
    /// Strings or constants, each of which the output holds once.
    Merged,
    /// Unwind tables.
    Frames,
    /// A member of a group that an earlier object has supplied.
    Duplicate,
}

impl Section {
    pub fn new(header: &SectionHeader) -> Section {
        let form = match header.kind {
            SHT_NULL | SHT_SYMTAB | SHT_SYMTAB_SHNDX | SHT_GROUP => Form::Ignored,
            SHT_PROGBITS => Form::Plain,
            SHT_NOBITS => Form::Zeroed,
            _ => Form::Typed,
        };
        let alignment_power = header.alignment.max(1).ilog2() as u8;
        Section { size: header.size, flags: header.flags.0 as u16, alignment_power, form, ..Section::default() }
    }

    /// The flags that mean the same on every system.
    #[inline]
    pub fn flags(&self) -> SectionFlags {
        SectionFlags(self.flags.into())
    }

    #[inline]
    pub fn is_loaded(&self) -> bool {
        self.flags().contains(SHF_ALLOC)
    }

    #[inline]
    pub fn alignment(&self) -> u64 {
        1 << self.alignment_power
    }

    pub fn set_alignment(&mut self, alignment: u64) {
        self.alignment_power = alignment.clamp(1, LARGEST_ALIGNMENT).ilog2() as u8;
    }
}

/// Sections that are kept or dropped together, such as an inline function and its data.
pub struct Group {
    /// The symbol that names it.
    pub signature: u32,
    /// Its flags, then the numbers of its sections.
    pub words: Bytes,
    /// The group of the same name that was kept in its place.
    pub replaced_by: Option<GroupId>,
}

#[derive(Clone, Copy)]
pub struct GroupId {
    pub object: ObjectId,
    pub index: u32,
}

impl Group {
    pub fn is_comdat(&self) -> bool {
        u32_at(self.words, 0).is_some_and(|flags| flags & GRP_COMDAT.0 != 0)
    }

    pub fn members(&self) -> impl Iterator<Item = u32> + Clone + use<> {
        self.words.as_chunks().0.iter().skip(1).map(|word| u32::from_le_bytes(*word))
    }
}

/// A stretch of an input section that goes to the output in one piece.
pub struct Span {
    pub input: Range<usize>,
    /// From the start of what the section puts in the output.
    pub output: usize,
    pub relocations: Relocations,
}

impl Span {
    /// Where the byte at `offset` in the input goes.
    #[inline(always)]
    pub fn moved(&self, offset: u64) -> u64 {
        offset.wrapping_add(self.output.wrapping_sub(self.input.start) as u64)
    }
}

/// Where an object says that a symbol is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Undefined,
    Absolute,
    Common,
    Section(u32),
}

/// x86-64's medium code model has a second kind of common symbol.
const SHN_LARGE_COMMON: SymbolSection = SymbolSection(0xff02);
const SHF_X86_64_LARGE: SectionFlags = SectionFlags(0x1000_0000);

impl Object {
    #[inline(always)]
    pub fn header(&self, index: u32) -> SectionHeader {
        self.file.sections.get(index as usize).unwrap_or_default()
    }

    #[inline]
    pub fn section_name(&self, index: u32) -> Bytes {
        string_at(self.file.section_names, self.header(index).name)
    }

    #[inline]
    pub fn contents(&self, index: u32) -> Bytes {
        let replaced = if self.replaced.is_empty() { None } else { self.replacement(index) };
        replaced.or_else(|| self.file.contents_of(index)).unwrap_or_default()
    }

    #[inline(never)]
    fn replacement(&self, index: u32) -> Option<Bytes> {
        self.replaced.get(&index).copied()
    }

    pub fn replace(&mut self, index: u32, contents: Vec<u8>) {
        self.sections[index as usize].size = contents.len() as u64;
        self.replaced.insert(index, contents.leak());
    }

    /// Makes a compressed section look like any other.
    pub fn expand(&mut self, index: u32) -> Result<()> {
        let Some((contents, alignment)) = compressed::expand(self.contents(index), self.file.class) else {
            bail!("{}: cannot decompress {}", self.name, self.section_name(index).escape_ascii());
        };
        self.sections[index as usize].set_alignment(alignment);
        self.replace(index, contents);
        Ok(())
    }

    /// Turns a table of addresses back to front, with its relocations.
    pub fn reverse_words(&mut self, index: u32) -> Result<()> {
        let (contents, relocations, word) =
            (self.contents(index), self.relocations(index), self.file.class.word_size());
        let size = contents.len() as u64;
        let is_entry = |relocation: Relocation| relocation.offset < size && relocation.offset.is_multiple_of(word);
        if !size.is_multiple_of(word) || !relocations.iter().all(is_entry) {
            bail!("{}: {} is not a table of addresses", self.name, self.section_name(index).escape_ascii());
        }
        let mirror = |relocation: Relocation| Relocation { offset: size - word - relocation.offset, ..relocation };
        let mirrored: Vec<Relocation> = relocations.iter().map(mirror).collect();
        self.replace(index, contents.rchunks(word as usize).flatten().copied().collect());
        self.replace(self.sections[index as usize].relocations, relocations.format.encode(&mirrored));
        Ok(())
    }

    /// The section that one marked `SHF_LINK_ORDER` describes.
    pub fn described_by(&self, index: u32) -> Option<&Section> {
        let is_ordered = self.sections[index as usize].flags().contains(SHF_LINK_ORDER);
        self.sections.get(is_ordered.then(|| self.header(index).link).filter(|link| *link != 0)? as usize)
    }

    #[inline]
    pub fn relocations(&self, index: u32) -> Relocations {
        let holder = Some(self.sections[index as usize].relocations).filter(|holder| *holder != 0);
        let bytes = holder.map(|holder| self.contents(holder)).unwrap_or_default();
        Relocations { bytes, format: self.relocation_format }
    }

    /// Visits what is left of a section, with the relocations of each stretch.
    #[inline]
    pub fn for_each_span(&self, index: u32, mut visit: impl FnMut(Span)) {
        let (section, relocations) = (&self.sections[index as usize], self.relocations(index));
        match section.form {
            Form::Frames => self.frames[section.extra as usize].spans(relocations).for_each(visit),
            Form::Plain | Form::Typed => visit(Span { input: 0..section.size as usize, output: 0, relocations }),
            _ => {}
        }
    }

    /// The sections that go to the output.
    pub fn live_sections(&self) -> impl Iterator<Item = (u32, &Section)> {
        (0..).zip(&self.sections).filter(|(_, section)| section.rule.is_some())
    }

    #[inline(always)]
    pub fn symbol(&self, index: u32) -> SymbolEntry {
        self.symbols.get(index as usize).unwrap_or_default()
    }

    #[inline]
    pub fn symbol_name(&self, symbol: &SymbolEntry) -> Bytes {
        string_at(self.symbol_names, symbol.name)
    }

    /// The same, where the symbol that stands for a section has the section's name.
    pub fn label(&self, index: u32) -> Bytes {
        let symbol = self.symbol(index);
        match self.home_of(index, &symbol) {
            Home::Section(section) if symbol.kind == STT_SECTION => self.section_name(section),
            _ => self.symbol_name(&symbol),
        }
    }

    #[inline(always)]
    pub fn home_of(&self, index: u32, symbol: &SymbolEntry) -> Home {
        match symbol.section {
            SHN_UNDEF => Home::Undefined,
            SHN_ABS => Home::Absolute,
            SHN_COMMON | SHN_LARGE_COMMON => Home::Common,
            SHN_XINDEX => Home::Section(u32_at(self.large_section_numbers, 4 * index as usize).unwrap_or(u32::MAX)),
            section => Home::Section(section.0.into()),
        }
    }

    /// Whether the symbol at `index` may be out of reach of a 32-bit distance.
    #[inline]
    pub fn is_large_data(&self, index: u32) -> bool {
        self.has_large_data
            && match self.home_of(index, &self.symbol(index)) {
                Home::Section(section) => self.header(section).flags.contains(SHF_X86_64_LARGE),
                _ => self.symbol(index).section == SHN_LARGE_COMMON,
            }
    }

    /// Before there were groups, a section's name said that other objects may have a copy of it.
    pub fn link_once_name(&self, home: Home) -> Option<Bytes> {
        let Home::Section(section) = home else { return None };
        self.section_name(section).strip_prefix(b".gnu.linkonce.")
    }

    /// The signature of the COMDAT group that `home` is in.
    pub fn comdat_signature(&self, home: Home) -> Option<Bytes> {
        let Home::Section(section) = home else { return None };
        let section = &self.sections[section as usize];
        let group = self.groups.get(section.group as usize).filter(|_| section.flags().contains(SHF_GROUP))?;
        group.is_comdat().then(|| self.label(group.signature))
    }

    /// The global symbols: each one's index in the object, and its identity in the link.
    pub fn global_symbols(&self) -> impl Iterator<Item = (u32, SymbolId)> {
        (self.first_global..).zip(self.globals.iter().copied())
    }

    /// The symbol of the link that `index` stands for, unless it is local.
    #[inline(always)]
    pub fn global(&self, index: u32) -> Option<SymbolId> {
        self.globals.get(index.wrapping_sub(self.first_global) as usize).copied()
    }
}
