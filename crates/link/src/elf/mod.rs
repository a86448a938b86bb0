//! ELF's records, with the difference between its 32-bit and 64-bit forms taken out.
//!
//! The two classes hold the same fields, in words of different width and sometimes in a different
//! order. Each record is decoded to one plain struct when it is looked at, so that the rest of the
//! linker is written, and compiled, once.

mod fields;
mod records;

pub use binary::elf::Segment as ProgramHeader;
pub use fields::{Reader, Writer, string_at, u16_at, u32_at};
pub use object::elf::*;
pub use records::{DynamicEntry, FileHeader, Relocation, SectionHeader, SymbolEntry};

use crate::Bytes;
use std::marker::PhantomData;
use std::ops::Range;

/// On AArch64 and RISC-V, the bit of `st_other` for a function with a calling convention of its own.
pub const VARIANT_CALL: u8 = 0x80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    Elf32,
    #[default]
    Elf64,
}

impl Class {
    #[inline(always)]
    pub fn word_size(self) -> u64 {
        4 << self as u64
    }

    pub fn size_of<T: Record>(self) -> u64 {
        T::SIZES[self as usize] as u64
    }

    /// That of the file header and the program headers that follow it.
    pub fn headers_size(self, segment_count: usize) -> u64 {
        self.size_of::<FileHeader>() + segment_count as u64 * self.size_of::<ProgramHeader>()
    }
}

/// A record of fixed size.
pub trait Record {
    /// In the 32-bit class and in the 64-bit class.
    const SIZES: [usize; 2];
    fn read(fields: Reader) -> Self;
    fn write(&self, fields: &mut Writer);
}

/// An array of records in an input file.
#[derive(Clone, Copy, Default)]
pub struct Table<T> {
    bytes: Bytes,
    class: Class,
    record: PhantomData<T>,
}

impl<T: Record + Copy> Table<T> {
    pub fn new(bytes: Bytes, class: Class) -> Self {
        Table { bytes, class, record: PhantomData }
    }

    pub fn len(self) -> usize {
        self.bytes.len() / T::SIZES[self.class as usize]
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<T> {
        // With the class a constant in each arm, decoding is a few loads.
        match self.class {
            Class::Elf32 => Some(T::read(Reader::of_record(self.bytes, index, T::SIZES[0], Class::Elf32)?)),
            Class::Elf64 => Some(T::read(Reader::of_record(self.bytes, index, T::SIZES[1], Class::Elf64)?)),
        }
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = T> {
        (0..).map_while(move |index| self.get(index))
    }
}

/// How a target writes relocations. Without explicit addends (REL, as against RELA), the addend is
/// whatever the place to be relocated holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RelocationFormat {
    pub class: Class,
    pub explicit_addends: bool,
}

impl RelocationFormat {
    #[inline(always)]
    pub fn size(self) -> u64 {
        self.class.word_size() * (2 + u64::from(self.explicit_addends))
    }

    pub fn section_type(self) -> SectionType {
        if self.explicit_addends { SHT_RELA } else { SHT_REL }
    }

    pub fn encode(self, relocations: &[Relocation]) -> Vec<u8> {
        let mut bytes = vec![0; relocations.len() * self.size() as usize];
        let mut table = Writer::new(&mut bytes, self.class);
        relocations.iter().for_each(|relocation| relocation.write(&mut table, self));
        bytes
    }

    pub fn section_prefix(self) -> &'static [u8] {
        if self.explicit_addends { b".rela" } else { b".rel" }
    }
}

/// An array of relocations in an input file.
#[derive(Clone, Copy)]
pub struct Relocations {
    pub bytes: Bytes,
    pub format: RelocationFormat,
}

impl Relocations {
    pub fn len(self) -> usize {
        self.bytes.len() / self.format.size() as usize
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<Relocation> {
        const USUAL: RelocationFormat = RelocationFormat { class: Class::Elf64, explicit_addends: true };
        if self.format == USUAL { self.read(index, USUAL) } else { self.read(index, self.format) }
    }

    #[inline(always)]
    fn read(self, index: usize, format: RelocationFormat) -> Option<Relocation> {
        let fields = Reader::of_record(self.bytes, index, format.size() as usize, format.class)?;
        Some(Relocation::read(fields, format.explicit_addends))
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Relocation> {
        (0..).map_while(move |index| self.get(index))
    }

    /// In a table that is in order, the index of the first at or after `offset`.
    pub fn first_from(self, offset: u64) -> usize {
        let mut range = 0..self.len();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            let is_before = self.get(middle).is_some_and(|found| found.offset < offset);
            range = if is_before { middle + 1..range.end } else { range.start..middle };
        }
        range.start
    }

    pub fn slice(self, range: Range<u32>) -> Relocations {
        let size = self.format.size() as usize;
        Relocations { bytes: &self.bytes[range.start as usize * size..range.end as usize * size], ..self }
    }
}

/// What objects and shared libraries have in common: a header and a table of sections.
#[derive(Clone, Copy)]
pub struct File {
    pub bytes: Bytes,
    pub class: Class,
    pub sections: Table<SectionHeader>,
    pub section_names: Bytes,
}

impl File {
    /// `None` if the file is cut short or its header makes no sense.
    pub fn parse(bytes: Bytes) -> Option<File> {
        let (class, header) = FileHeader::of(bytes)?;
        let rest = bytes.get(usize::try_from(header.section_table).ok()?..)?;
        // Numbers too large for the file header are kept in the otherwise unused first section.
        let first = Table::<SectionHeader>::new(rest, class).get(0).filter(|_| header.section_table != 0)?;
        let count = if header.section_count == 0 { first.size } else { header.section_count.into() };
        let names = if header.names_section == SHN_XINDEX.0 { first.link } else { header.names_section.into() };
        let size = usize::try_from(count.checked_mul(class.size_of::<SectionHeader>())?).ok()?;
        let file = File { bytes, class, sections: Table::new(rest.get(..size)?, class), section_names: &[] };
        Some(File { section_names: file.contents_of(names)?, ..file })
    }

    #[inline]
    pub fn contents(&self, section: &SectionHeader) -> Option<Bytes> {
        if section.kind == SHT_NOBITS {
            return Some(&[]);
        }
        self.bytes.get(usize::try_from(section.offset).ok()?..)?.get(..usize::try_from(section.size).ok()?)
    }

    #[inline]
    pub fn contents_of(&self, index: u32) -> Option<Bytes> {
        self.contents(&self.sections.get(index as usize)?)
    }
}

/// A note's type and contents.
pub type Note = (u32, Bytes);

/// The notes that the GNU tools own, in a section whose records are aligned to `alignment`.
pub fn gnu_notes(mut bytes: Bytes, alignment: usize) -> impl Iterator<Item = Note> {
    let notes = std::iter::from_fn(move || {
        let (name_size, size, kind) = (u32_at(bytes, 0)? as usize, u32_at(bytes, 4)? as usize, u32_at(bytes, 8)?);
        let start = (12 + name_size).next_multiple_of(alignment);
        let note = (bytes.get(12..12 + name_size)?, (kind, bytes.get(start..start + size)?));
        bytes = bytes.get((start + size).next_multiple_of(alignment)..).unwrap_or_default();
        Some(note)
    });
    notes.filter(|(owner, _)| *owner == b"GNU\0").map(|(_, note)| note)
}
