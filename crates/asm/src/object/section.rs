//! Sections, and places in them.
//!
//! A section is made of *parts*, GNU's subsections, which are written independently and end up in the order of
//! their numbers. Nearly every section has just one.

use super::data::{Fixup, Gap};
use super::{ObjectWriter, Origin};
use crate::dwarf::Row;
use crate::risc::InstructionSet;
use crate::stream::{self, SectionKind};
use base::name::{Name, Names};
use base::{HashMap, IdVec, Result, bail, define_id};
use isa::{Symbol, Value};
use object::elf::{self, SectionFlags, SectionType};
use smallvec::SmallVec;
use std::ops::{Index, IndexMut};

define_id! {
    pub struct SectionId;
    pub struct PartId;
}

pub struct Section {
    pub name: Name,
    pub kind: SectionType,
    pub flags: SectionFlags,
    pub align: u64,
    pub entry_size: u64,
    pub group: Option<Group>,
    /// For `SHF_LINK_ORDER`, a symbol in the section that this one goes with.
    pub linked_to: Option<Symbol>,
    /// In order, with their numbers.
    pub parts: SmallVec<[(u32, PartId); 1]>,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Group {
    pub signature: Symbol,
    /// The linker keeps only one group with this signature.
    pub is_comdat: bool,
}

pub struct Part {
    pub section: SectionId,
    /// All but the gaps.
    pub data: Vec<u8>,
    /// In a section that takes no room in the file, the zeros are only counted.
    pub zeros: Option<u64>,
    pub gaps: Vec<Gap>,
    pub fixups: Vec<Fixup>,
    /// From `.reloc`, each with its place.
    pub explicit_relocations: Vec<(Value, Fixup)>,
    pub rows: Vec<Row>,
    /// The function between `.cfi_startproc` and `.cfi_endproc`.
    pub open_frame: Option<usize>,
    /// Except on x86, where the last instruction ended, and what set it was of.
    pub code_end: Option<(InstructionSet, Place)>,
}

/// A position that stays good whatever size the gaps turn out to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub part: PartId,
    /// How many gaps come before it.
    pub gaps: u32,
    /// How many bytes do, besides those.
    pub offset: u64,
}

/// What `.section` can say. Whatever it leaves out follows from the name.
#[derive(Default)]
pub struct SectionSpecification<'a> {
    pub name: &'a [u8],
    pub flags: SectionFlags,
    pub kind: Option<SectionType>,
    pub entry_size: u64,
    pub group: Option<Group>,
    pub linked_to: Option<Symbol>,
    /// Tells apart sections that are otherwise the same.
    pub unique: Option<u32>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    name: Name,
    signature: Option<Symbol>,
    linked_to: Option<Symbol>,
    unique: Option<u32>,
    is_retained: bool,
}

pub struct Sections {
    pub all: IdVec<SectionId, Section>,
    pub parts: IdVec<PartId, Part>,
    pub current: PartId,
    pub names: Names,
    by_key: HashMap<Key, SectionId>,
}

const FLAG_LETTERS: [(u8, SectionFlags); 11] = [
    (b'a', elf::SHF_ALLOC),
    (b'w', elf::SHF_WRITE),
    (b'x', elf::SHF_EXECINSTR),
    (b'M', elf::SHF_MERGE),
    (b'S', elf::SHF_STRINGS),
    (b'G', elf::SHF_GROUP),
    (b'T', elf::SHF_TLS),
    (b'o', elf::SHF_LINK_ORDER),
    (b'R', elf::SHF_GNU_RETAIN),
    (b'e', elf::SHF_EXCLUDE),
    // SHF_X86_64_LARGE
    (b'l', SectionFlags(0x1000_0000)),
];

impl SectionSpecification<'_> {
    /// Whether the name by itself gives the section any flags.
    pub fn has_known_name(&self) -> bool {
        !conventions(self.name).1.is_empty()
    }

    /// Flags that are left out follow from the name, unless those that are given disagree with it:
    /// `.section .data.fast, "ax"` is code, and not writable.
    fn flags_beside(&self, usual_letters: &[u8]) -> SectionFlags {
        let usual = SectionSpecification::flags_from(usual_letters).unwrap_or_default();
        let telling = elf::SHF_ALLOC | elf::SHF_WRITE | elf::SHF_EXECINSTR | elf::SHF_TLS;
        let disagrees =
            self.group.is_some() && self.flags.intersects(telling) || self.flags.without(usual).intersects(telling);
        if disagrees { self.flags } else { self.flags | usual }
    }

    pub fn flags_from(letters: &[u8]) -> Result<SectionFlags> {
        letters.iter().try_fold(SectionFlags(0), |flags, &letter| {
            match FLAG_LETTERS.iter().find(|row| row.0 == letter) {
                Some(&(_, flag)) => Ok(flags | flag),
                None => bail!("unknown section flag `{}'", letter.escape_ascii()),
            }
        })
    }
}

/// The type and flags that go with a name, by the ELF specification and by custom.
fn conventions(name: &[u8]) -> (SectionType, &'static [u8]) {
    let stem_length = name.iter().skip(1).position(|&byte| byte == b'.').map_or(name.len(), |length| length + 1);
    match (&name[..stem_length], name) {
        (b".text", _) | (_, b".init" | b".fini" | b".plt") => (elf::SHT_PROGBITS, b"ax"),
        (b".data" | b".sdata" | b".persistent", _) | (_, b".data1" | b".got") => (elf::SHT_PROGBITS, b"aw"),
        (b".rodata", _) | (_, b".rodata1") => (elf::SHT_PROGBITS, b"a"),
        (b".bss" | b".sbss" | b".noinit", _) => (elf::SHT_NOBITS, b"aw"),
        (b".gnu", _) if name.starts_with(b".gnu.linkonce.b.") => (elf::SHT_NOBITS, b"aw"),
        (b".tdata", _) => (elf::SHT_PROGBITS, b"awT"),
        (b".tbss", _) => (elf::SHT_NOBITS, b"awT"),
        (b".ldata", _) => (elf::SHT_PROGBITS, b"awl"),
        (b".lrodata", _) => (elf::SHT_PROGBITS, b"al"),
        (b".lbss", _) => (elf::SHT_NOBITS, b"awl"),
        (b".init_array", _) => (elf::SHT_INIT_ARRAY, b"aw"),
        (b".fini_array", _) => (elf::SHT_FINI_ARRAY, b"aw"),
        (b".preinit_array", _) => (elf::SHT_PREINIT_ARRAY, b"aw"),
        (_, b".comment") => (elf::SHT_PROGBITS, b"MS"),
        (_, b".note.GNU-stack") => (elf::SHT_PROGBITS, b""),
        (b".note", _) => (elf::SHT_NOTE, b""),
        _ => (elf::SHT_PROGBITS, b""),
    }
}

impl Section {
    pub fn has(&self, flag: SectionFlags) -> bool {
        self.flags.0 & flag.0 != 0
    }

    pub fn is_array(&self) -> bool {
        is_array(self.kind)
    }
}

fn is_array(kind: SectionType) -> bool {
    matches!(kind, elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY | elf::SHT_PREINIT_ARRAY)
}

impl Part {
    #[inline]
    pub fn length(&self) -> u64 {
        self.data.len() as u64 + self.zeros.unwrap_or(0)
    }
}

impl Sections {
    /// Every object has `.text`, `.data` and `.bss`, and starts in the first.
    pub fn new() -> Sections {
        let (all, parts, names, by_key) = Default::default();
        let mut sections = Sections { all, parts, current: PartId::at(0), names, by_key };
        for name in [".text", ".data", ".bss"] {
            let specification = SectionSpecification { name: name.as_bytes(), ..Default::default() };
            sections.find_or_add(&specification, Origin::default());
        }
        sections
    }

    pub fn find_or_add(&mut self, specification: &SectionSpecification, origin: Origin) -> SectionId {
        let &SectionSpecification { name, flags, kind, entry_size, group, linked_to, unique } = specification;
        let is_retained = flags.contains(elf::SHF_GNU_RETAIN);
        let key = Key {
            name: self.names.intern(name),
            signature: group.map(|group| group.signature),
            linked_to,
            unique,
            is_retained,
        };
        if let Some(&section) = self.by_key.get(&key) {
            // The three sections that every object has are blamed on the line that first names them.
            if self.all[section].origin.file.is_none() {
                self.all[section].origin = origin;
            }
            return section;
        }
        let (usual_kind, usual_letters) = conventions(name);

        // Compilers once called the arrays @progbits, and GNU as corrects them.
        let kind = kind.filter(|_| !is_array(usual_kind)).unwrap_or(usual_kind);
        let entry_size = entry_size.max((name == b".comment").into());
        let (flags, parts) = (specification.flags_beside(usual_letters), SmallVec::new());
        let section = self.all.push(Section {
            name: key.name,
            kind,
            flags,
            align: 1,
            entry_size,
            group,
            linked_to,
            parts,
            origin,
        });
        self.by_key.insert(key, section);
        self.part_of(section, 0);
        section
    }

    pub fn part_of(&mut self, section: SectionId, number: u32) -> PartId {
        let Section { parts, kind, .. } = &mut self.all[section];
        let position = parts.binary_search_by_key(&number, |part| part.0).unwrap_or_else(|position| {
            let (data, gaps, fixups, explicit_relocations, rows, open_frame, code_end) = Default::default();
            let zeros = (*kind == elf::SHT_NOBITS).then_some(0);
            let part = Part { section, data, zeros, gaps, fixups, explicit_relocations, rows, open_frame, code_end };
            parts.insert(position, (number, self.parts.push(part)));
            position
        });
        parts[position].1
    }

    pub fn parts_of(&self, section: SectionId) -> impl DoubleEndedIterator<Item = PartId> + use<> {
        self.all[section].parts.clone().into_iter().map(|(_, part)| part)
    }

    #[inline]
    pub fn end_of_part(&self, id: PartId) -> Place {
        let part = &self.parts[id];
        Place { part: id, gaps: part.gaps.len() as u32, offset: part.length() }
    }

    pub fn start_of(&self, section: SectionId) -> Place {
        Place { part: self.all[section].parts[0].1, gaps: 0, offset: 0 }
    }

    pub fn end_of(&self, section: SectionId) -> Place {
        let parts = &self.all[section].parts;
        self.end_of_part(parts[parts.len() - 1].1)
    }

    pub fn current_section(&self) -> SectionId {
        self.parts[self.current].section
    }

    /// The first section with this name.
    pub fn named(&self, name: &[u8]) -> Option<SectionId> {
        let name = self.names.get(name)?;
        self.all.enumerate().find(|(_, section)| section.name == name).map(|(id, _)| id)
    }
}

impl Index<SectionId> for Sections {
    type Output = Section;

    fn index(&self, section: SectionId) -> &Section {
        &self.all[section]
    }
}

impl IndexMut<SectionId> for Sections {
    fn index_mut(&mut self, section: SectionId) -> &mut Section {
        &mut self.all[section]
    }
}

impl ObjectWriter {
    /// The part that is being written.
    #[inline(always)]
    pub(crate) fn part(&mut self) -> &mut Part {
        &mut self.sections.parts[self.sections.current]
    }

    #[inline]
    pub(crate) fn place(&self) -> Place {
        self.sections.end_of_part(self.sections.current)
    }

    pub(crate) fn switch_to(&mut self, specification: &SectionSpecification) -> SectionId {
        let section = self.sections.find_or_add(specification, self.report.origin);
        self.sections.current = self.sections.part_of(section, 0);
        section
    }

    pub(crate) fn switch_to_named(&mut self, name: &[u8]) -> SectionId {
        self.switch_to(&SectionSpecification { name, ..Default::default() })
    }

    pub(super) fn switch_to_described(&mut self, section: stream::Section) -> Result<()> {
        let group = section.group.map(|signature| Group { signature: self.symbols.named(signature), is_comdat: true });
        let kind = section.flags.map(|_| match section.kind {
            SectionKind::Contents => elf::SHT_PROGBITS,
            SectionKind::Zeros => elf::SHT_NOBITS,
            SectionKind::Note => elf::SHT_NOTE,
            SectionKind::InitArray => elf::SHT_INIT_ARRAY,
            SectionKind::FiniArray => elf::SHT_FINI_ARRAY,
            SectionKind::PreinitArray => elf::SHT_PREINIT_ARRAY,
        });
        let flags = SectionSpecification::flags_from(section.flags.unwrap_or("").as_bytes())?;
        let entry_size = section.entry_size.into();
        self.switch_to(&SectionSpecification {
            name: section.name,
            flags,
            kind,
            entry_size,
            group,
            ..Default::default()
        });
        Ok(())
    }
}
