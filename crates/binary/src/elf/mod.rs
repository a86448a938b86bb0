//! An ELF file, of either class and byte order.
//!
//! The file header points at two tables. Sections are the linker's view: named pieces, some of
//! which are tables of symbols or relocations. Segments are the loader's view: ranges of the file
//! to map. Both tables are read at once; everything else is read when asked for.

pub mod compression;
mod dynamic;
mod notes;
mod relocations;
mod segments;
mod symbols;
mod versions;

pub use dynamic::Dynamic;
pub use notes::Note;
pub use object::elf::*;
pub use relocations::Relocation;
pub use segments::Segment;
pub use symbols::{Place, Symbol};
pub use versions::{Definition, Need, NeededVersion, SymbolVersion, Versions};

use base::{Error, Result, bail, error};
use object::read::elf::{FileHeader, SectionHeader};
use object::{Endian, Endianness, Pod};

pub struct Elf<'a> {
    pub data: &'a [u8],
    pub endian: Endianness,
    pub is_64: bool,
    pub header: Header,
    pub sections: Vec<Section<'a>>,
    pub segments: Vec<Segment>,
}

#[derive(Clone, Copy)]
pub struct Header {
    pub ident: Ident,
    pub kind: FileType,
    pub machine: Machine,
    pub version: u32,
    pub entry: u64,
    pub flags: FileFlags,
    pub size: u16,
    pub segment_table: TablePlace,
    pub section_table: TablePlace,
    /// The section that holds the sections' names.
    pub names_index: u32,
}

#[derive(Clone, Copy, Default)]
pub struct TablePlace {
    pub offset: u64,
    pub entry_size: u16,
    /// As the header has it. A count too large for this field is kept in section 0.
    pub count: u16,
}

#[derive(Clone, Copy, Default)]
pub struct Section<'a> {
    pub index: u32,
    pub name: &'a [u8],
    pub kind: SectionType,
    pub flags: SectionFlags,
    pub address: u64,
    pub offset: u64,
    pub size: u64,
    pub link: u32,
    pub info: u32,
    pub align: u64,
    pub entry_size: u64,
}

pub fn is_elf(data: &[u8]) -> bool {
    data.starts_with(&ELFMAG)
}

impl<'a> Elf<'a> {
    pub fn parse(data: &'a [u8]) -> Result<Elf<'a>> {
        if !is_elf(data) {
            bail!("file format not recognized");
        } else if data.get(ELFMAG.len()) == Some(&ELFCLASS64.0) {
            Elf::parse_as::<FileHeader64<Endianness>>(data).map_err(malformed)
        } else {
            Elf::parse_as::<FileHeader32<Endianness>>(data).map_err(malformed)
        }
    }

    /// A little-endian object with nothing in it.
    pub fn blank(machine: Machine, is_64: bool) -> Elf<'a> {
        let (class, data) = (if is_64 { ELFCLASS64 } else { ELFCLASS32 }, ELFDATA2LSB);
        let ident = Ident {
            magic: ELFMAG,
            class,
            data,
            version: EV_CURRENT,
            os_abi: ELFOSABI_NONE,
            abi_version: 0,
            padding: [0; 7],
        };
        let (segment_table, section_table, flags) = Default::default();
        let header = Header {
            ident,
            kind: ET_REL,
            machine,
            version: 1,
            entry: 0,
            flags,
            size: 0,
            segment_table,
            section_table,
            names_index: 0,
        };
        Elf {
            data: &[],
            endian: Endianness::Little,
            is_64,
            header,
            sections: vec![Section::default()],
            segments: Vec::new(),
        }
    }

    fn parse_as<Raw: FileHeader<Endian = Endianness>>(data: &'a [u8]) -> object::Result<Elf<'a>> {
        let raw = Raw::parse(data)?;
        let endian = raw.endian()?;
        let sections = raw.section_headers(endian, data)?;
        let names_index = if sections.is_empty() { 0 } else { raw.shstrndx(endian, data).unwrap_or(0) };
        let names = sections.get(names_index as usize).map_or(Ok(&[][..]), |names| names.data(endian, data))?;
        Ok(Elf {
            data,
            endian,
            is_64: raw.is_type_64(),
            header: Header::widen(raw, endian, names_index),
            sections: sections.iter().zip(0..).map(|(raw, index)| Section::widen(raw, endian, index, names)).collect(),
            segments: raw.program_headers(endian, data)?.iter().map(|raw| Segment::widen(raw, endian)).collect(),
        })
    }

    pub fn is_relocatable(&self) -> bool {
        self.header.kind == ET_REL
    }

    /// The size of an address, in bytes.
    pub fn word_size(&self) -> usize {
        if self.is_64 { 8 } else { 4 }
    }

    pub fn section(&self, index: u32) -> Result<&Section<'a>> {
        self.sections.get(index as usize).ok_or_else(|| malformed(format_args!("there is no section {index}")))
    }

    pub fn section_named(&self, name: &[u8]) -> Option<&Section<'a>> {
        self.sections.iter().find(|section| section.name == name)
    }

    pub fn section_of_kind(&self, kind: SectionType) -> Option<&Section<'a>> {
        self.sections.iter().find(|section| section.kind == kind)
    }

    /// A test for the sections that are ELF's own bookkeeping: the null one, `.symtab`, and the names of
    /// symbols and sections.
    pub fn table_test(&self) -> impl Fn(&Section) -> bool + use<> {
        let names = [Some(self.header.names_index), self.section_of_kind(SHT_SYMTAB).map(|table| table.link)];
        move |section| match section.kind {
            SHT_STRTAB => names.contains(&Some(section.index)),
            kind => matches!(kind, SHT_NULL | SHT_SYMTAB | SHT_SYMTAB_SHNDX),
        }
    }

    /// A section's bytes as they lie in the file.
    pub fn contents(&self, section: &Section) -> Result<&'a [u8]> {
        if !section.has_contents() || section.size == 0 {
            return Ok(&[]);
        }
        self.range(section.offset, section.size)
    }

    pub fn range(&self, offset: u64, size: u64) -> Result<&'a [u8]> {
        let bytes = self.data.get(offset as usize..).and_then(|rest| rest.get(..size as usize));
        bytes.ok_or_else(|| malformed("contents lie past the end of the file"))
    }

    /// The string table that a section's `link` names.
    fn linked_strings(&self, section: &Section) -> Result<&'a [u8]> {
        self.contents(self.section(section.link)?)
    }

    /// The 32-bit numbers in `bytes`.
    pub fn numbers(&self, bytes: &'a [u8]) -> impl Iterator<Item = u32> + use<'a> {
        let endian = self.endian;
        bytes.as_chunks().0.iter().map(move |&number| endian.read_u32(number))
    }

    /// The address-sized numbers in `bytes`.
    pub fn words(&self, bytes: &'a [u8]) -> impl Iterator<Item = u64> + use<'a> {
        let endian = self.endian;
        bytes.chunks_exact(self.word_size()).map(move |word| match *word {
            [a, b, c, d] => endian.read_u32([a, b, c, d]).into(),
            _ => endian.read_u64(word.try_into().unwrap_or_default()),
        })
    }
}

impl Header {
    fn widen<Raw: FileHeader>(raw: &Raw, endian: Raw::Endian, names_index: u32) -> Header {
        let table = |offset: Raw::Word, entry_size, count| TablePlace { offset: offset.into(), entry_size, count };
        Header {
            ident: *raw.e_ident(),
            kind: raw.e_type(endian),
            machine: raw.e_machine(endian),
            version: raw.e_version(endian),
            entry: raw.e_entry(endian).into(),
            flags: raw.e_flags(endian),
            size: raw.e_ehsize(endian),
            segment_table: table(raw.e_phoff(endian), raw.e_phentsize(endian), raw.e_phnum(endian)),
            section_table: table(raw.e_shoff(endian), raw.e_shentsize(endian), raw.e_shnum(endian)),
            names_index,
        }
    }
}

impl<'a> Section<'a> {
    fn widen<Raw: SectionHeader>(raw: &Raw, endian: Raw::Endian, index: u32, names: &'a [u8]) -> Section<'a> {
        Section {
            index,
            name: string_at(names, raw.sh_name(endian).into()),
            kind: raw.sh_type(endian),
            flags: raw.sh_flags(endian),
            address: raw.sh_addr(endian).into(),
            offset: raw.sh_offset(endian).into(),
            size: raw.sh_size(endian).into(),
            link: raw.sh_link(endian),
            info: raw.sh_info(endian),
            align: raw.sh_addralign(endian).into(),
            entry_size: raw.sh_entsize(endian).into(),
        }
    }

    pub fn has_contents(&self) -> bool {
        !matches!(self.kind, SHT_NOBITS | SHT_NULL)
    }

    /// Whether the section takes memory in the running program.
    pub fn is_allocated(&self) -> bool {
        self.flags.contains(SHF_ALLOC)
    }

    pub fn is_code(&self) -> bool {
        self.flags.contains(SHF_EXECINSTR)
    }

    pub fn is_writable(&self) -> bool {
        self.flags.contains(SHF_WRITE)
    }

    pub fn holds_relocations(&self) -> bool {
        matches!(self.kind, SHT_REL | SHT_RELA)
    }

    /// Whether the section is for debuggers, which only its name can tell.
    pub fn is_debugging(&self) -> bool {
        let prefixes =
            [".debug", ".zdebug", ".gnu.debuglto_.debug_", ".gnu.linkonce.wi.", ".line", ".stab", ".gdb_index"];
        !self.is_allocated() && prefixes.iter().any(|prefix| self.name.starts_with(prefix.as_bytes()))
    }
}

/// The string that starts at `offset` in a string table.
pub fn string_at(table: &[u8], offset: u64) -> &[u8] {
    let Some(rest) = table.get(offset as usize..) else { return b"<corrupt>" };
    &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
}

/// As many whole records as `bytes` holds.
fn records<T: Pod>(bytes: &[u8]) -> &[T] {
    object::pod::slice_from_bytes(bytes, bytes.len() / size_of::<T>()).map_or(&[], |(records, _)| records)
}

/// The error for a file that breaks the format's rules.
pub fn malformed(cause: impl std::fmt::Display) -> Error {
    error!("truncated or malformed ELF file ({cause})")
}
