//! The sections that the linker makes itself.
//!
//! Each is planned before the layout, which needs its size, and written after. The script places
//! them by name like any other input. The large ones come in slices that threads can write apart.

pub mod attributes;
pub mod copies;
mod dynamic;
mod dynamic_symbols;
mod frame_index;
mod got;
mod hash;
mod loader_relocations;
pub mod notes;
mod plt;
mod symbol_table;
mod versions;

pub use symbol_table::SymbolTable;

use crate::elf::*;
use crate::image::Image;
use crate::layout::Layout;
use crate::relocate::{Need, Needs};
use crate::symbols::{Definition, Landmark, Marks, SymbolId, SymbolRef};
use crate::{Bytes, Link};
use base::Result;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Synthetic {
    Interpreter,
    Properties,
    BuildId,
    Package,
    SysvHash,
    GnuHash,
    DynamicSymbols,
    DynamicNames,
    SymbolVersions,
    DefinedVersions,
    NeededVersions,
    LoaderRelocations,
    PltRelocations,
    PackedRelocations,
    Plt,
    SecondPlt,
    FrameIndex,
    ReadOnlyCopies,
    Dynamic,
    Got,
    GotPlt,
    Copies,
    Commons,
    Signature,
    Attributes,
    StackNote,
    Symbols,
    SymbolNames,
}

use Synthetic::*;

/// A string table under construction.
pub struct Strings(pub Vec<u8>);

impl Default for Strings {
    fn default() -> Self {
        Strings(vec![0])
    }
}

impl Strings {
    pub fn add(&mut self, text: &[u8]) -> u32 {
        let offset = self.0.len() as u32;
        self.0.extend_from_slice(text);
        self.0.push(0);
        offset
    }
}

pub struct Tables {
    pub got: got::Got,
    pub plt: plt::Plt,
    pub notes: notes::Notes,
    pub dynamic_symbols: dynamic_symbols::DynamicSymbols,
    pub versions: versions::Versions,
    pub symbol_table: SymbolTable,
    pub attributes: attributes::Merged,
    pub loader_relocations: loader_relocations::LoaderRelocations,
    dynamic: dynamic::Dynamic,
    dynamic_names: Strings,
    storage: copies::Storage,
    frame_count: Option<usize>,
}

impl Tables {
    pub fn plan(link: &mut Link, needs: Vec<Needs>, layout: &Layout) -> Result<Tables> {
        let wanted: Vec<(SymbolRef, Need)> = needs.iter().flat_map(|needs| &needs.symbols).copied().collect();
        let storage = copies::Storage::allocate(link, &wanted)?;
        let needs_base = needs.iter().any(|needs| needs.uses_got_address) || link.names_got();
        let (notes, got) = (notes::Notes::plan(link), got::Got::plan(link, &wanted, needs_base));
        let plt = plt::Plt::plan(link, &wanted, notes.features, needs_base);
        let loader_relocations = loader_relocations::LoaderRelocations::plan(link, needs, &got, &plt, &storage);
        let mut dynamic_names = Strings::default();
        let dynamic_symbols = dynamic_symbols::DynamicSymbols::plan(link, &wanted, &plt, &mut dynamic_names);
        let versions =
            versions::Versions::plan(link, &dynamic_symbols, loader_relocations.is_packed(), &mut dynamic_names);
        let (dynamic, symbol_table) = Default::default();
        let frame_count = frame_index::count(link, layout);
        let mut tables = Tables {
            got,
            plt,
            notes,
            dynamic_symbols,
            versions,
            symbol_table,
            attributes: attributes::merge(link),
            loader_relocations,
            dynamic,
            dynamic_names,
            storage,
            frame_count,
        };
        if link.is_dynamic() {
            dynamic::plan(link, layout, &mut tables);
        }
        Ok(tables)
    }
}

impl Synthetic {
    /// Those that the script places. The symbol table always comes last.
    #[rustfmt::skip]
    pub const PLACED: &[Synthetic] = &[
        Interpreter, Properties, BuildId, Package, SysvHash, GnuHash, DynamicSymbols, DynamicNames, SymbolVersions,
        DefinedVersions, NeededVersions, LoaderRelocations, PltRelocations, PackedRelocations, Plt, SecondPlt,
        FrameIndex, ReadOnlyCopies, Dynamic, Got, GotPlt, Copies, Commons, Signature, Attributes, StackNote,
    ];

    /// The section's name, and the parts of its header that do not depend on the layout.
    #[rustfmt::skip]
    pub fn header(self, link: &Link, tables: &Tables) -> (Bytes, SectionHeader) {
        let (class, format, word) = (link.port.class(), link.port.relocation_format, link.port.word_size());
        let (none, read, data, code) = (SectionFlags(0), SHF_ALLOC, SHF_ALLOC | SHF_WRITE, SHF_ALLOC | SHF_EXECINSTR);
        let (symbol, rel, rel_size) = (class.size_of::<SymbolEntry>(), format.section_type(), format.size());
        let either = |explicit, implicit| if format.explicit_addends { explicit } else { implicit };
        let plt_relocations = if link.is_dynamic() { either(".rela.plt", ".rel.plt") } else { either(".rela.iplt", ".rel.iplt") };
        let stack = if tables.notes.executable_stack { SHF_EXECINSTR } else { none };
        let attributes_name = link.port.extras.abi.as_ref().map_or("", |abi| abi.section_name);
        let (name, kind, flags, alignment, entry_size) = match self {
            Interpreter       => (".interp",            SHT_PROGBITS,    read,  1,    0),
            Properties        => (".note.gnu.property", SHT_NOTE,        read,  word, 0),
            BuildId           => (".note.gnu.build-id", SHT_NOTE,        read,  4,    0),
            Package           => (".note.package",      SHT_NOTE,        read,  4,    0),
            SysvHash          => (".hash",              SHT_HASH,        read,  word, 4),
            GnuHash           => (".gnu.hash",          SHT_GNU_HASH,    read,  word, 0),
            DynamicSymbols    => (".dynsym",            SHT_DYNSYM,      read,  word, symbol),
            DynamicNames      => (".dynstr",            SHT_STRTAB,      read,  1,    0),
            SymbolVersions    => (".gnu.version",       SHT_GNU_VERSYM,  read,  2,    2),
            DefinedVersions   => (".gnu.version_d",     SHT_GNU_VERDEF,  read,  word, 0),
            NeededVersions    => (".gnu.version_r",     SHT_GNU_VERNEED, read,  word, 0),
            LoaderRelocations => (either(".rela.dyn", ".rel.dyn"), rel,  read,  word, rel_size),
            PltRelocations    => (plt_relocations,      rel,             read,  word, rel_size),
            PackedRelocations => (".relr.dyn",          SHT_RELR,        read,  word, word),
            Plt               => (".plt",               SHT_PROGBITS,    code,  16,   tables.plt.style.entry_size),
            SecondPlt         => (".plt.sec",           SHT_PROGBITS,    code,  16,   tables.plt.style.entry_size),
            FrameIndex        => (".eh_frame_hdr",      SHT_PROGBITS,    read,  4,    0),
            ReadOnlyCopies    => (".data.rel.ro",       SHT_PROGBITS,    data,  tables.storage.read_only.alignment, 0),
            Dynamic           => (".dynamic",           SHT_DYNAMIC,     data,  word, 2 * word),
            Got               => (".got",               SHT_PROGBITS,    data,  word, word),
            GotPlt            => (".got.plt",           SHT_PROGBITS,    data,  word, word),
            Copies            => (".dynbss",            SHT_NOBITS,      data,  tables.storage.writable.alignment, 0),
            Commons           => ("COMMON",             SHT_NOBITS,      data,  tables.storage.commons.alignment, 0),
            Signature         => (".comment",           SHT_PROGBITS,    SHF_MERGE | SHF_STRINGS, 1, 1),
            Attributes        => (attributes_name,      attributes::SHT_ATTRIBUTES, none, 1, 0),
            StackNote         => (".note.GNU-stack",    SHT_PROGBITS,    stack, 1,    0),
            Symbols           => (".symtab",            SHT_SYMTAB,      none,  word, symbol),
            SymbolNames       => (".strtab",            SHT_STRTAB,      none,  1,    0),
        };
        (name.as_bytes(), SectionHeader { kind, flags, alignment, entry_size, ..SectionHeader::default() })
    }

    /// What the header's `link` and `info` fields hold.
    pub fn connections(self, tables: &Tables) -> (Option<Synthetic>, u32) {
        match self {
            SysvHash | GnuHash | SymbolVersions | LoaderRelocations | PltRelocations => (Some(DynamicSymbols), 0),
            DynamicSymbols => (Some(DynamicNames), 1),
            DefinedVersions => (Some(DynamicNames), tables.versions.definition_count()),
            NeededVersions => (Some(DynamicNames), tables.versions.library_count()),
            Dynamic => (Some(DynamicNames), 0),
            Symbols => (Some(SymbolNames), tables.symbol_table.first_global),
            _ => (None, 0),
        }
    }

    /// The size of each slice. A section that the output does not have has none.
    pub fn slices(self, link: &Link, tables: &Tables) -> Vec<u64> {
        let (word, symbols) = (link.port.word_size(), &tables.dynamic_symbols);
        let size = match self {
            LoaderRelocations => return tables.loader_relocations.slices(link),
            Symbols => return tables.symbol_table.entry_slices(link.port.class()),
            SymbolNames => return tables.symbol_table.name_slices(),
            StackNote if link.options.is_relocatable() => return vec![0],
            StackNote => 0,
            Attributes => tables.attributes.section.len() as u64,
            Interpreter => link.interpreter().map_or(0, |path| path.len() as u64 + 1),
            Properties | BuildId | Package | Signature => tables.notes.contents(self).len() as u64,
            SysvHash | GnuHash | DynamicSymbols | DynamicNames if !link.is_dynamic() => 0,
            SysvHash => u64::from(link.options.sysv_hash) * hash::sysv_size(symbols),
            GnuHash => u64::from(!link.options.no_gnu_hash) * hash::gnu_size(symbols, word),
            DynamicSymbols => symbols.count() * link.port.class().size_of::<SymbolEntry>(),
            DynamicNames => tables.dynamic_names.0.len() as u64,
            SymbolVersions | DefinedVersions | NeededVersions => tables.versions.contents(self).len() as u64,
            PackedRelocations => tables.loader_relocations.packed_words() * word,
            Plt | SecondPlt | GotPlt | PltRelocations => tables.plt.size_of(self, link),
            FrameIndex => tables.frame_count.map_or(0, frame_index::size),
            Dynamic => tables.dynamic.count() * 2 * word,
            Got => tables.got.words.len() as u64 * word,
            ReadOnlyCopies | Copies | Commons => return tables.storage.area(self).slices(),
        };
        if size == 0 { Vec::new() } else { vec![size] }
    }

    pub fn write(self, image: &Image, slice: usize, output: &mut Writer) {
        let tables = image.tables;
        match self {
            Interpreter => output.string(image.link.interpreter().unwrap_or_default()),
            Properties | BuildId | Package | Signature => output.bytes(tables.notes.contents(self)),
            Attributes => output.bytes(&tables.attributes.section),
            SysvHash => hash::write_sysv(image, output),
            GnuHash => hash::write_gnu(&tables.dynamic_symbols, output),
            DynamicSymbols => tables.dynamic_symbols.write(image, output),
            DynamicNames => output.bytes(&tables.dynamic_names.0),
            SymbolVersions | DefinedVersions | NeededVersions => output.bytes(tables.versions.contents(self)),
            LoaderRelocations => tables.loader_relocations.write(image, slice, output),
            PackedRelocations => tables.loader_relocations.write_packed(image, output),
            PltRelocations => tables.plt.write_relocations(image, output),
            Plt => tables.plt.write_stubs(image, output),
            SecondPlt => tables.plt.write_second_stubs(image, output),
            GotPlt => tables.plt.write_slots(image, output),
            FrameIndex => frame_index::write(image, output),
            Dynamic => tables.dynamic.write(image, output),
            Got => tables.got.words.iter().for_each(|word| output.word(word.value(image))),
            Symbols => tables.symbol_table.write_entries(image, slice, output),
            SymbolNames => tables.symbol_table.write_names(slice, output),
            ReadOnlyCopies | Copies | Commons | StackNote => {}
        }
    }
}

impl Link {
    fn interpreter(&self) -> Option<Bytes> {
        let is_wanted = self.options.kind.is_program() && self.has_loader();
        is_wanted.then(|| self.options.interpreter.unwrap_or(self.target.loader.as_bytes()))
    }

    /// The section that `_GLOBAL_OFFSET_TABLE_` is the start of.
    pub fn got_base(&self) -> Synthetic {
        if self.port.extras.got_is_base { Got } else { GotPlt }
    }

    fn names_got(&self) -> bool {
        let landmark = Definition::Landmark(Landmark::Synthetic(self.got_base()));
        self.symbols.find(b"_GLOBAL_OFFSET_TABLE_").is_some_and(|id| self.symbols[id].definition == landmark)
    }

    /// [`VARIANT_CALL`], if the function's definition or a reference to it has that.
    #[inline]
    pub fn variant_call_flag(&self, id: SymbolId) -> u8 {
        match self.port.extras.variant_call_tag {
            None => 0,
            Some(_) if self.symbols[id].marks.contains(Marks::VARIANT_CALL) => VARIANT_CALL,
            Some(_) => self.defining_entry(SymbolRef::Global(id)).map_or(0, |entry| entry.other & VARIANT_CALL),
        }
    }
}
