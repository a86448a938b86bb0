//! Symbol tables: `.symtab` for the linker and debuggers, and `.dynsym` for the loader.

use super::*;
use object::read::elf::Sym;

#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub name: &'a [u8],
    pub value: u64,
    pub size: u64,
    pub kind: SymbolType,
    pub binding: SymbolBind,
    pub other: SymbolOther,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Undefined,
    Absolute,
    /// Space that the linker will find. The symbol's value is its alignment.
    Common,
    Section(u32),
    /// An index with a meaning for one processor or system.
    Reserved(SymbolSection),
}

impl Place {
    /// x86-64's medium code model has a second kind of common symbol.
    pub const LARGE_COMMON: Place = Place::Reserved(SymbolSection(0xff02));
}

impl Symbol<'_> {
    pub fn is_local(&self) -> bool {
        self.binding == STB_LOCAL
    }

    /// Whether the linker is to find it space, among the small variables or the large ones.
    pub fn is_common(&self) -> bool {
        matches!(self.place, Place::Common | Place::LARGE_COMMON)
    }

    pub fn is_defined(&self) -> bool {
        self.place != Place::Undefined
    }
}

impl<'a> Elf<'a> {
    /// The symbols of the table of this kind, if there is one. The first is always blank.
    pub fn symbols_of_kind(&self, kind: SectionType) -> Result<Vec<Symbol<'a>>> {
        self.section_of_kind(kind).map_or(Ok(Vec::new()), |table| self.symbols(table))
    }

    pub fn symbols(&self, table: &Section) -> Result<Vec<Symbol<'a>>> {
        if self.is_64 { self.symbols_as::<Sym64<_>>(table) } else { self.symbols_as::<Sym32<_>>(table) }
    }

    fn symbols_as<Raw: Sym<Endian = Endianness>>(&self, table: &Section) -> Result<Vec<Symbol<'a>>> {
        let (endian, names) = (self.endian, self.linked_strings(table)?);
        // Section indices past 16 bits are in a parallel table.
        let overflow = self.sections.iter().find(|other| other.kind == SHT_SYMTAB_SHNDX && other.link == table.index);
        let mut large_indices = self.numbers(overflow.map_or(Ok(&[][..]), |section| self.contents(section))?);
        let widen = |raw: &Raw| Symbol {
            name: string_at(names, raw.st_name(endian).into()),
            value: raw.st_value(endian).into(),
            size: raw.st_size(endian).into(),
            kind: raw.st_type(),
            binding: raw.st_bind(),
            other: raw.st_other(),
            place: match (raw.st_shndx(endian), large_indices.next()) {
                (SHN_UNDEF, _) => Place::Undefined,
                (SHN_ABS, _) => Place::Absolute,
                (SHN_COMMON, _) => Place::Common,
                (SHN_XINDEX, Some(index)) => Place::Section(index),
                (index, _) if index.is_reserved() => Place::Reserved(index),
                (index, _) => Place::Section(index.0.into()),
            },
        };
        Ok(records(self.contents(table)?).iter().map(widen).collect())
    }

    pub fn section_of(&self, symbol: &Symbol) -> Option<&Section<'a>> {
        if let Place::Section(index) = symbol.place { self.sections.get(index as usize) } else { None }
    }

    /// A symbol's name; one that stands for a section goes by the section's.
    pub fn name_of(&self, symbol: &Symbol<'a>) -> &'a [u8] {
        if symbol.kind == STT_SECTION && symbol.name.is_empty() {
            return self.section_of(symbol).map_or(symbol.name, |section| section.name);
        }
        symbol.name
    }
}
