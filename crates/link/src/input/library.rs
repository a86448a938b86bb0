//! Shared libraries.
//!
//! A program uses a handful of the C library's thousands of symbols. So a library's definitions
//! are not entered in the symbol table; names are looked up in its own hash table, as the dynamic
//! loader will do.

use super::{FileName, Source};
use crate::Bytes;
use crate::elf::{self, *};
use base::{HashMap, Result, define_id, error};
use std::sync::OnceLock;

define_id! {
    pub struct LibraryId;
}

const HIDDEN_VERSION: u16 = 0x8000;

pub struct Library {
    pub name: FileName,
    /// What a program that uses the library records.
    pub soname: Bytes,
    pub dependencies: Vec<Bytes>,
    pub run_path: Bytes,
    pub role: Role,
    /// `--copy-dt-needed-entries`: the libraries that it needs may define the output's symbols.
    pub lends_dependencies: bool,
    pub symbols: Table<SymbolEntry>,
    file: elf::File,
    names: Bytes,
    gnu_hash: Option<GnuHash>,
    /// For a library that has no GNU hash table: the symbols with each hash.
    own_index: OnceLock<HashMap<u32, Vec<u32>>>,
    symbol_versions: Bytes,
    version_definitions: Bytes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The output depends on it.
    Needed,
    /// It was named under `--as-needed`, and nothing needed it then.
    Unused,
    /// Only other libraries depend on it.
    Indirect,
}

/// A name to look up: `name`, or `name@version`.
#[derive(Clone, Copy)]
pub struct Query {
    name: Bytes,
    version: Option<Bytes>,
    hash: u32,
}

impl Query {
    pub fn new(text: Bytes) -> Query {
        let (name, version) = crate::symbols::split_version(text);
        Query { name, version, hash: gnu_hash(name) }
    }
}

struct GnuHash {
    first_symbol: u32,
    buckets: Bytes,
    chains: Bytes,
}

impl GnuHash {
    fn parse(bytes: Bytes, class: Class) -> Option<GnuHash> {
        let (bucket_count, first_symbol, filter_words) = (u32_at(bytes, 0)?, u32_at(bytes, 4)?, u32_at(bytes, 8)?);
        let after_filter = bytes.get(16 + filter_words as usize * class.word_size() as usize..)?;
        let (buckets, chains) = after_filter.split_at_checked(4 * bucket_count as usize)?;
        (bucket_count > 0).then_some(GnuHash { first_symbol, buckets, chains })
    }

    fn find(&self, hash: u32, accept: impl Fn(u32) -> bool) -> Option<u32> {
        let bucket = hash % (self.buckets.len() / 4) as u32;
        for index in u32_at(self.buckets, 4 * bucket as usize).filter(|first| *first != 0)?..u32::MAX {
            let link = u32_at(self.chains, 4 * index.checked_sub(self.first_symbol)? as usize)?;
            if link | 1 == hash | 1 && accept(index) {
                return Some(index);
            } else if link & 1 != 0 {
                break;
            }
        }
        None
    }
}

impl Library {
    /// `default_soname` serves if the library names none.
    pub fn parse(source: Source, default_soname: Bytes) -> Result<Library> {
        Library::read(source, default_soname)
            .ok_or_else(|| error!("{}: the library is truncated or malformed", source.name))
    }

    fn read(source: Source, soname: Bytes) -> Option<Library> {
        let file = elf::File::parse(source.bytes)?;
        let section = |kind| file.sections.iter().find(|section| section.kind == kind);
        let contents = |kind| section(kind).map_or(Some(&[][..]), |section| file.contents(&section));
        let names = file.contents_of(section(SHT_DYNAMIC)?.link)?;
        let mut library = Library {
            name: source.name,
            soname,
            dependencies: Vec::new(),
            run_path: &[],
            role: Role::Unused,
            lends_dependencies: false,
            symbols: Table::new(contents(SHT_DYNSYM)?, file.class),
            file,
            names,
            gnu_hash: GnuHash::parse(contents(SHT_GNU_HASH)?, file.class),
            own_index: OnceLock::new(),
            symbol_versions: contents(SHT_GNU_VERSYM)?,
            version_definitions: contents(SHT_GNU_VERDEF)?,
        };
        for entry in Table::<DynamicEntry>::new(contents(SHT_DYNAMIC)?, file.class).iter() {
            match entry.tag {
                DT_NULL => break,
                DT_SONAME => library.soname = string_at(names, entry.value as u32),
                DT_NEEDED => library.dependencies.push(string_at(names, entry.value as u32)),
                DT_RUNPATH | DT_RPATH => library.run_path = string_at(names, entry.value as u32),
                _ => {}
            }
        }
        Some(library)
    }

    /// Those of its header.
    pub fn flags(&self) -> u32 {
        FileHeader::flags_of(self.file.bytes)
    }

    /// Assembly code often gives a function neither a type nor a size.
    pub fn is_function(&self, symbol: &SymbolEntry) -> bool {
        let is_in_code =
            || self.file.sections.get(symbol.section.0.into()).is_some_and(|found| found.flags.contains(SHF_EXECINSTR));
        matches!(symbol.kind, STT_FUNC | STT_GNU_IFUNC) || symbol.kind == STT_NOTYPE && symbol.size == 0 && is_in_code()
    }

    /// Whether it is an initialized variable, which a common symbol of the same name gives way to.
    pub fn beats_common(&self, index: u32) -> bool {
        let symbol = self.symbol(index);
        let has_contents =
            self.file.sections.get(symbol.section.0.into()).is_some_and(|found| found.kind != SHT_NOBITS);
        has_contents && symbol.binding != STB_WEAK && symbol.kind != STT_TLS && !self.is_function(&symbol)
    }

    pub fn symbol(&self, index: u32) -> SymbolEntry {
        self.symbols.get(index as usize).unwrap_or_default()
    }

    pub fn name_of(&self, symbol: &SymbolEntry) -> Bytes {
        string_at(self.names, symbol.name)
    }

    /// The symbol that answers `query`. A plain name means the default version.
    pub fn find(&self, query: Query) -> Option<u32> {
        let accept = |index| {
            let symbol = self.symbol(index);
            let has_version =
                || query.version.map_or(self.is_default(index), |wanted| self.version_of(index) == Some(wanted));
            is_definition(&symbol) && self.name_of(&symbol) == query.name && has_version()
        };
        match &self.gnu_hash {
            Some(table) => table.find(query.hash, accept),
            None => self.own_index().get(&query.hash)?.iter().copied().find(|index| accept(*index)),
        }
    }

    fn own_index(&self) -> &HashMap<u32, Vec<u32>> {
        self.own_index.get_or_init(|| {
            let mut index = HashMap::<u32, Vec<u32>>::default();
            for (position, symbol) in self.definitions() {
                index.entry(gnu_hash(self.name_of(&symbol))).or_default().push(position);
            }
            index
        })
    }

    pub fn definitions(&self) -> impl Iterator<Item = (u32, SymbolEntry)> {
        (0..).zip(self.symbols.iter()).filter(|(_, symbol)| is_definition(symbol))
    }

    /// The symbols that the library leaves undefined. They come before those in the hash table.
    pub fn references(&self) -> impl Iterator<Item = (u32, SymbolEntry)> {
        let hashed = self.gnu_hash.as_ref().filter(|table| !table.chains.is_empty());
        let end = hashed.map_or(u32::MAX, |table| table.first_symbol);
        (0..end).zip(self.symbols.iter()).skip(1).filter(|(_, symbol)| symbol.section == SHN_UNDEF)
    }

    fn version_number(&self, index: u32) -> u16 {
        u16_at(self.symbol_versions, 2 * index as usize).unwrap_or(1)
    }

    pub fn is_default(&self, index: u32) -> bool {
        (1..HIDDEN_VERSION).contains(&self.version_number(index))
    }

    pub fn is_versioned(&self, index: u32) -> bool {
        self.version_number(index) & !HIDDEN_VERSION > 1
    }

    /// The version of a symbol that the library defines.
    pub fn version_of(&self, index: u32) -> Option<Bytes> {
        let number = Some(self.version_number(index) & !HIDDEN_VERSION).filter(|number| *number > 1)?;
        let mut definition = self.version_definitions;
        while u16_at(definition, 4)? != number {
            definition = definition.get(u32_at(definition, 16).filter(|next| *next != 0)? as usize..)?;
        }
        Some(string_at(self.names, u32_at(definition, u32_at(definition, 12)? as usize)?))
    }

    /// The alignment that a copy of the variable must keep, and whether it is read-only.
    pub fn storage_of(&self, symbol: &SymbolEntry) -> (u64, bool) {
        let section = self.file.sections.get(symbol.section.0.into()).unwrap_or_default();
        let alignment = 1 << (symbol.value | section.alignment.max(1) | 4096).trailing_zeros();
        let is_relro = string_at(self.file.section_names, section.name) == b".data.rel.ro";
        (alignment, is_relro || !section.flags.contains(SHF_WRITE))
    }
}

fn is_definition(symbol: &SymbolEntry) -> bool {
    symbol.section != SHN_UNDEF && symbol.binding != STB_LOCAL
}
