//! A file's DWARF, as `objdump -l` and `-S` need it.

use super::Dump;
use base::Result;
use binary::elf::*;
use gimli::{Dwarf, DwarfSections, EndianSlice, LittleEndian};
use std::borrow::Cow;
use std::ops::Range;

pub type Reader<'d> = EndianSlice<'d, LittleEndian>;

pub struct DebugSections<'a> {
    sections: DwarfSections<Cow<'a, [u8]>>,
    /// The address of each section. Those of an object all claim zero, so we spread them out.
    addresses: Vec<u64>,
}

impl<'a> DebugSections<'a> {
    pub fn load(dump: &Dump<'a>) -> Result<DebugSections<'a>> {
        let (elf, mut next) = (dump.elf, 0x1000u64);
        let place = |section: &Section| {
            let start = next;
            next = next.wrapping_add(section.size);
            if elf.is_relocatable() && section.is_allocated() { start } else { section.address }
        };
        let addresses: Vec<u64> = elf.sections.iter().map(place).collect();
        let sections = DwarfSections::load(|id| match elf.section_named(id.name().as_bytes()) {
            Some(section) => relocated(dump, section, &addresses),
            None => Ok(Cow::default()),
        })?;
        Ok(DebugSections { sections, addresses })
    }

    pub fn dwarf(&self) -> Dwarf<Reader<'_>> {
        self.sections.borrow(|bytes| EndianSlice::new(bytes, LittleEndian))
    }

    pub fn address(&self, section: &Section, offset: u64) -> u64 {
        self.addresses[section.index as usize].wrapping_add(offset)
    }
}

/// A debug section with its addresses and offsets filled in, as the linker would leave it.
fn relocated<'a>(dump: &Dump<'a>, section: &Section, addresses: &[u64]) -> Result<Cow<'a, [u8]>> {
    let mut bytes = dump.elf.decompressed(section)?;
    let table = dump.relocation_sections[section.index as usize].filter(|_| dump.elf.is_relocatable());
    for relocation in table.map_or(Ok(Vec::new()), |table| dump.elf.relocations(table))? {
        let size = match (dump.elf.header.machine, relocation.kind) {
            (EM_X86_64, R_X86_64_64) => 8,
            (EM_X86_64, R_X86_64_32) | (EM_386, R_386_32) => 4,
            _ => continue,
        };
        let field = bytes.to_mut().get_mut(relocation.offset as usize..).and_then(|rest| rest.get_mut(..size));
        let (Some(field), Some(symbol)) = (field, dump.symbols.get(relocation.symbol as usize)) else { continue };
        let base = dump.elf.section_of(symbol).map_or(0, |home| addresses[home.index as usize]);
        let stored = field.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        let value = [base, symbol.value, relocation.addend as u64].into_iter().fold(stored, u64::wrapping_add);
        field.copy_from_slice(&value.to_le_bytes()[..size]);
    }
    Ok(bytes)
}

/// The numbers that tell apart the blocks of one source line, such as the three parts of a `for`.
/// `addr2line` does not keep them.
#[derive(Default)]
pub struct Discriminators(Vec<(Range<u64>, u64)>);

impl Discriminators {
    pub fn read(dwarf: &Dwarf<Reader>) -> gimli::Result<Discriminators> {
        let (mut blocks, mut units) = (Vec::new(), dwarf.units());
        while let Some(header) = units.next()? {
            let Some(program) = dwarf.unit(header)?.line_program else { continue };
            let (mut rows, mut open) = (program.rows(), None);
            while let Some((_, row)) = rows.next_row()? {
                let closed = open.map(|(start, number)| (start..row.address(), number));
                blocks.extend(closed.filter(|(range, _)| !range.is_empty()));
                open = (row.discriminator() != 0 && !row.end_sequence()).then(|| (row.address(), row.discriminator()));
            }
        }
        blocks.sort_by_key(|(range, _)| range.start);
        Ok(Discriminators(blocks))
    }

    /// 0 if the address has none.
    pub fn at(&self, address: u64) -> u64 {
        let last = self.0[..self.0.partition_point(|(range, _)| range.start <= address)].last();
        last.filter(|(range, _)| range.contains(&address)).map_or(0, |(_, number)| *number)
    }
}
