//! Segments, and which sections lie in them. ELF does not record that; it follows from addresses
//! and offsets.

use super::*;

#[derive(Clone, Copy, Default)]
pub struct Segment {
    pub kind: ProgramType,
    pub flags: ProgramFlags,
    pub offset: u64,
    pub address: u64,
    /// Where the contents are stored, which in firmware may be ROM.
    pub load_address: u64,
    pub file_size: u64,
    pub memory_size: u64,
    pub align: u64,
}

impl Segment {
    pub(super) fn widen<Raw: object::read::elf::ProgramHeader>(raw: &Raw, endian: Raw::Endian) -> Segment {
        Segment {
            kind: raw.p_type(endian),
            flags: raw.p_flags(endian),
            offset: raw.p_offset(endian).into(),
            address: raw.p_vaddr(endian).into(),
            load_address: raw.p_paddr(endian).into(),
            file_size: raw.p_filesz(endian).into(),
            memory_size: raw.p_memsz(endian).into(),
            align: raw.p_align(endian).into(),
        }
    }

    /// An empty section at the boundary between two segments belongs to the later one.
    pub fn contains(&self, section: &Section) -> bool {
        let within = |start: u64, base: u64, size: u64| {
            let Some(distance) = start.checked_sub(base) else { return false };
            let is_empty_at_start = section.size == 0 && distance == 0 && size != 0;
            (distance < size || size == 0)
                && distance.saturating_add(section.size) <= size
                && !(is_empty_at_start && matches!(self.kind, PT_DYNAMIC | PT_NOTE))
        };
        self.admits(section)
            && (section.kind == SHT_NOBITS || within(section.offset, self.offset, self.file_size))
            && (!section.is_allocated() || within(section.address, self.address, self.memory_size))
    }

    fn admits(&self, section: &Section) -> bool {
        let is_thread_local = section.flags.contains(SHF_TLS);
        match self.kind {
            PT_PHDR => false,
            PT_TLS => is_thread_local,
            // `.tbss` takes space in each thread's block, but none in the program's image.
            PT_LOAD | PT_GNU_RELRO => section.is_allocated() && !(is_thread_local && section.kind == SHT_NOBITS),
            PT_DYNAMIC | PT_GNU_EH_FRAME | PT_GNU_STACK => section.is_allocated() && !is_thread_local,
            _ => !is_thread_local,
        }
    }
}

impl<'a> Elf<'a> {
    pub fn segment_of_kind(&self, kind: ProgramType) -> Option<&Segment> {
        self.segments.iter().find(|segment| segment.kind == kind)
    }

    fn loaded_segments(&self) -> impl Iterator<Item = &Segment> {
        self.segments.iter().filter(|segment| segment.kind == PT_LOAD)
    }

    /// The dynamic loader that the file asks for.
    pub fn interpreter(&self) -> Option<&'a [u8]> {
        let segment = self.segment_of_kind(PT_INTERP)?;
        Some(string_at(self.range(segment.offset, segment.file_size).ok()?, 0))
    }

    /// The bytes that will be loaded from `address` to the end of its segment.
    pub(super) fn bytes_at(&self, address: u64) -> Option<&'a [u8]> {
        let holds = |segment: &&Segment| address.wrapping_sub(segment.address) < segment.file_size;
        let segment = self.loaded_segments().find(holds)?;
        self.range(segment.offset, segment.file_size).ok()?.get(address.wrapping_sub(segment.address) as usize..)
    }

    /// Where a section is stored, as opposed to where it runs.
    pub fn load_address(&self, section: &Section) -> u64 {
        let holds = |segment: &&Segment| matches!(segment.kind, PT_LOAD | PT_TLS) && segment.contains(section);
        // Some linkers leave all the load addresses zero.
        let are_given =
            self.loaded_segments().nth(1).is_none() || self.segments.iter().any(|segment| segment.load_address != 0);
        match self.segments.iter().find(holds) {
            Some(segment) if are_given => {
                section.address.wrapping_sub(segment.address).wrapping_add(segment.load_address)
            }
            _ => section.address,
        }
    }
}
