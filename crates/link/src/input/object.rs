//! Relocatable objects: sections of code and data, symbols that name places in them, and
//! relocations that say which bytes depend on where a symbol ends up.
//!
//! Parsing checks every index and size that later steps rely on.

use super::{FileName, Source, compressed};
use crate::elf::{self, *};
use crate::port::Port;
use crate::script::RuleId;
use crate::split::{frames::Frames, strings::Pieces};
use crate::symbols::{Name, SymbolId};
use crate::{Bytes, LARGEST_ALIGNMENT, LARGEST_SIZE};
use base::{Error, HashMap, Result, bail, define_id, error};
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

#[inline(always)]
fn excess(size: u64, alignment: u64) -> Option<&'static str> {
    let too_large = (size > LARGEST_SIZE).then_some("is too large: the limit is 1 TiB");
    too_large.or((alignment > LARGEST_ALIGNMENT).then_some("is aligned too strictly: the limit is 4 GiB"))
}

impl Object {
    /// Returns the object, and the names of its global symbols.
    pub fn parse(source: Source, port: &Port) -> Result<(Object, Vec<Name>)> {
        if source.bytes.starts_with(b"BC\xc0\xde") {
            bail!("{}: the file holds only compiler IR; compile it without -flto", source.name);
        }
        let malformed = || error!("{}: the object is truncated or malformed", source.name);
        let (class, header) = FileHeader::of(source.bytes).ok_or_else(malformed)?;
        if !port.suits(class, &header) {
            bail!("{}: the object is {}", source.name, port.mismatch(class, &header));
        } else if header.kind != ET_REL {
            bail!("{}: a linked program cannot be an input to a link", source.name);
        }
        let mut object = Object::new(source.name, elf::File::parse(source.bytes).ok_or_else(malformed)?, port);
        let names = object.read_sections().and_then(|()| object.read_symbols());
        let names = names.ok_or_else(|| object.excess().unwrap_or_else(malformed))?;
        if port.extras.shorten.is_some() {
            object.sort_relocations();
        }
        Ok((object, names))
    }

    fn new(name: FileName, file: elf::File, port: &Port) -> Object {
        Object {
            name,
            taken_for: None,
            file,
            sections: Vec::new(),
            symbols: Table::default(),
            first_global: 0,
            globals: Vec::new(),
            has_versioned_names: false,
            has_large_data: false,
            groups: Vec::new(),
            cuts: Vec::new(),
            pieces: Vec::new(),
            frames: Vec::new(),
            symbol_names: &[],
            large_section_numbers: &[],
            replaced: HashMap::default(),
            relocation_format: port.relocation_format,
        }
    }

    fn read_sections(&mut self) -> Option<()> {
        self.sections = vec![Section::default(); self.file.sections.len()];
        for (index, header) in (0..).zip(self.file.sections.iter()).skip(1) {
            let contents = self.file.contents(&header)?;
            match header.kind {
                SHT_SYMTAB => {
                    (self.symbols, self.first_global) = (Table::new(contents, self.file.class), header.info);
                    self.symbol_names = self.file.contents_of(header.link)?;
                }
                SHT_SYMTAB_SHNDX => self.large_section_numbers = contents,
                SHT_GROUP => self.groups.push(Group { signature: header.info, words: contents, replaced_by: None }),
                SHT_STRTAB if !header.flags.contains(SHF_ALLOC) => {}
                SHT_REL | SHT_RELA if header.kind != self.relocation_format.section_type() => return None,
                SHT_REL | SHT_RELA => self.sections.get_mut(header.info as usize)?.relocations = index,
                _ if excess(header.size, header.alignment).is_some() => return None,
                _ => {
                    self.has_large_data |= header.flags.contains(SHF_X86_64_LARGE);
                    let section = &mut self.sections[index as usize];
                    *section = Section { relocations: section.relocations, ..Section::new(&header) };
                }
            }
        }
        for (index, group) in (0..).zip(&self.groups) {
            self.symbols.get(group.signature as usize)?;
            group
                .members()
                .try_for_each(|member| self.sections.get_mut(member as usize).map(|section| section.group = index))?;
        }
        Some(())
    }

    fn read_symbols(&mut self) -> Option<Vec<Name>> {
        let mut names = Vec::with_capacity(self.symbols.len().checked_sub(self.first_global as usize)?);
        self.has_versioned_names = memchr::memchr(b'@', self.symbol_names).is_some();
        for (index, symbol) in (0..).zip(self.symbols.iter()) {
            self.has_large_data |= symbol.section == SHN_LARGE_COMMON;
            match self.home_of(index, &symbol) {
                Home::Section(section) if section as usize >= self.sections.len() => return None,
                Home::Common if excess(symbol.size, symbol.value).is_some() => return None,
                _ if index < self.first_global => {}
                _ if self.has_versioned_names => names.push(Name::of_definition(self.symbol_name(&symbol))),
                _ => names.push(Name::new(self.symbol_name(&symbol))),
            }
        }
        Some(names)
    }

    /// The error for a section or a common symbol that is past the limits, if there is one.
    #[cold]
    fn excess(&self) -> Option<Error> {
        let whole = self.file.sections.iter().filter(|header| self.file.contents(header).is_some());
        let sections = whole
            .map(|header| ("section", string_at(self.file.section_names, header.name), header.size, header.alignment));
        let commons =
            (0..).zip(self.symbols.iter()).filter(|(index, symbol)| self.home_of(*index, symbol) == Home::Common);
        let commons =
            commons.map(|(_, symbol)| ("common symbol", self.symbol_name(&symbol), symbol.size, symbol.value));
        sections.chain(commons).find_map(|(kind, name, size, alignment)| {
            excess(size, alignment).map(|problem| error!("{}: {kind} {} {problem}", self.name, name.escape_ascii()))
        })
    }

    /// Code can be shortened only from front to back.
    fn sort_relocations(&mut self) {
        for index in 0..self.sections.len() {
            let (section, relocations) = (self.sections[index], self.relocations(index as u32));
            if section.is_loaded() && !relocations.iter().is_sorted_by_key(|relocation| relocation.offset) {
                let mut sorted: Vec<Relocation> = relocations.iter().collect();
                sorted.sort_by_key(|relocation| relocation.offset);
                self.replace(section.relocations, relocations.format.encode(&sorted));
            }
        }
    }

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
    pub fn is_link_once(&self, home: Home) -> bool {
        matches!(home, Home::Section(section) if self.section_name(section).starts_with(b".gnu.linkonce."))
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
