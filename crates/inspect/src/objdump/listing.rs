//! `objdump -d`: the listing, for any architecture.
//!
//! A section is cut into blocks at its labels, and decoding starts afresh at each, so a stray byte
//! cannot spoil more than one function.

use super::Dump;
use super::debug::DebugSections;
use super::decode::{self, Decoder, Site};
use super::labels::{Label, Labels};
use super::mapping::Mapping;
use super::options::Part;
use super::source::Source;
use base::Result;
use binary::Text;
use binary::elf::*;
use std::ops::Range;

impl Dump<'_> {
    pub(super) fn disassemble(&self, out: &mut Text) -> Result<()> {
        let settings = self.settings;
        let takes_data = settings.data_as_code || !settings.sections.is_empty();
        let (labels, mut decoder) = (Labels::new(self)?, decode::decoder(self.elf, &self.symbols, settings.syntax)?);
        let mapping = Mapping::new(self);
        let debug = (settings.lines || settings.source).then(|| DebugSections::load(self)).transpose()?;
        let mut source = debug.as_ref().and_then(|debug| Source::new(debug, settings));
        for section in self.selected_sections().filter(|section| takes_data || section.is_code()) {
            let bytes = self.elf.decompressed(section)?;
            let (relocations, symbols) = self.listed_relocations(section)?;
            let end = section.address.wrapping_add(bytes.len() as u64);
            let mut listing = Listing {
                dump: self,
                labels: &labels,
                mapping: &mapping,
                decoder: &mut *decoder,
                source: source.as_mut(),
                section,
                bytes: &bytes,
                relocations: &relocations,
                symbols,
                // Enough groups of four digits to leave a blank before the last address.
                address_width: (((end | 1).ilog2() as usize + 4) / 16 * 4 + 4).min(self.address_width()),
                text: Text::default(),
            };
            listing.print(out);
        }
        Ok(())
    }

    /// Whether a branch that has yet to be linked is shown as going to its relocation's symbol.
    fn names_targets_by_relocations(&self) -> bool {
        self.elf.is_relocatable() && matches!(self.elf.header.machine, EM_AARCH64 | EM_ARM)
    }

    /// The relocations to show in a section, by offset, and the kind of table that has their symbols.
    fn listed_relocations(&self, section: &Section) -> Result<(Vec<Relocation>, SectionType)> {
        let (mut relocations, symbols) = match self.relocation_sections[section.index as usize] {
            _ if self.settings.shows(Part::DynamicRelocations) => {
                let rebase = |old: Relocation| Relocation { offset: old.offset.wrapping_sub(section.address), ..old };
                (self.dynamic_relocations()?.into_iter().map(rebase).collect(), SHT_DYNSYM)
            }
            Some(table) if self.settings.shows(Part::Relocations) || self.names_targets_by_relocations() => {
                (self.relocations_within(section, table)?, SHT_SYMTAB)
            }
            _ => (Vec::new(), SHT_SYMTAB),
        };
        relocations.sort_by_key(|relocation| relocation.offset);
        Ok((relocations, symbols))
    }
}

/// The listing of one section.
struct Listing<'a, 'd> {
    dump: &'a Dump<'a>,
    labels: &'a Labels<'a>,
    mapping: &'a Mapping,
    decoder: &'a mut dyn Decoder,
    source: Option<&'a mut Source<'d>>,
    section: &'a Section<'a>,
    bytes: &'a [u8],
    /// Those not yet printed.
    relocations: &'a [Relocation],
    symbols: SectionType,
    address_width: usize,
    /// The current instruction, which is decoded before its bytes can be printed.
    text: Text,
}

impl<'a> Listing<'a, '_> {
    fn address(&self, offset: usize) -> u64 {
        self.section.address.wrapping_add(offset as u64)
    }

    fn offset(&self, address: u64) -> usize {
        address.saturating_sub(self.section.address) as usize
    }

    fn print(&mut self, out: &mut Text) {
        let mut window = self.dump.window(self.section, self.bytes.len());
        if window.is_empty() {
            return;
        }
        out.put("\nDisassembly of section ").put(self.section.name).put(":\n");
        let mut chosen = None;
        if let Some(name) = &self.dump.settings.function {
            let Some(function) = self.labels.named(name.as_encoded_bytes(), self.section) else { return };
            let next = self.labels.around(function.address, self.section).1.map_or(u64::MAX, |next| next.address);
            let end =
                if function.symbol.size == 0 { next } else { function.address.saturating_add(function.symbol.size) };
            window = window.start.max(self.offset(function.address))..window.end.min(self.offset(end));
            chosen = Some(function);
        }
        self.take_relocations(window.start);
        while !window.is_empty() {
            let (label, next) = self.labels.around(self.address(window.start), self.section);
            let end = next.map_or(window.end, |next| self.offset(next.address).clamp(window.start + 1, window.end));
            self.block(chosen.take().or(label), window.start..end, out);
            window.start = end;
        }
    }

    fn block(&mut self, label: Option<&Label>, range: Range<usize>, out: &mut Text) {
        let (settings, address) = (self.dump.settings, self.address(range.start));
        out.byte(b'\n');
        if !settings.no_addresses {
            out.hex(address, self.dump.address_width()).byte(b' ');
        }
        self.labels.print(label, address, self.section, out);
        out.put(":\n");
        let label = label.filter(|label| label.address <= address);
        let is_data = !settings.data_as_code && label.is_some_and(|label| label.symbol.kind == STT_OBJECT);
        let function = label.filter(|_| settings.lines).and_then(|label| self.labels.function_name(label));
        let mut offset = range.start;
        while offset < range.end {
            let rest = &self.bytes[offset..range.end];
            if let Some(source) = &mut self.source {
                source.annotate(self.section, offset as u64, function, out);
            }
            offset += match self.skippable_zeros(rest) {
                0 if is_data => self.data(offset, rest, out),
                0 => self.instruction(offset, rest, out),
                zeros => {
                    out.put("\t...");
                    zeros
                }
            };
            self.print_relocations(offset, out);
            out.end_line();
        }
    }

    /// Long runs of zeros are left out, and so are the few that pad the end of a block.
    fn skippable_zeros(&self, rest: &[u8]) -> usize {
        if rest[0] != 0 || self.dump.settings.zeros {
            return 0;
        }
        match rest.iter().take_while(|&&byte| byte == 0).count() {
            zeros @ (..3 | 8..) if zeros == rest.len() => zeros,
            // The last few may start an instruction.
            zeros @ 8.. => zeros & !3,
            _ => 0,
        }
    }

    /// Prints a line's address and bytes, and returns the columns to fill for `room` bytes.
    fn start_line(&self, offset: usize, bytes: &[u8], room: usize, unit: usize, out: &mut Text) -> usize {
        if !self.dump.settings.no_addresses {
            out.spaced_hex(self.address(offset), self.address_width).byte(b':');
        }
        out.byte(b'\t');
        for number in bytes.chunks(unit) {
            number.rchunks(1).for_each(|byte| _ = out.hex_bytes(byte));
            out.byte(b' ');
        }
        (2 * unit + 1) * room.saturating_sub(bytes.len()).div_ceil(unit)
    }

    fn data(&self, offset: usize, rest: &[u8], out: &mut Text) -> usize {
        let bytes = &rest[..rest.len().min(16)];
        if self.dump.settings.no_bytes {
            self.start_line(offset, &[], 0, 1, out);
        } else {
            let gap = self.start_line(offset, bytes, 16, 1, out);
            out.spaces(gap + 4);
        }
        out.printable(bytes);
        bytes.len()
    }

    fn instruction(&mut self, offset: usize, rest: &[u8], out: &mut Text) -> usize {
        self.text.clear();
        let (settings, address) = (self.dump.settings, self.address(offset));
        let relocation = self
            .relocations
            .first()
            .filter(|next| next.offset == offset as u64 && self.dump.names_targets_by_relocations());
        let content = self.mapping.content(self.section, address);
        let decoded = self
            .decoder
            .decode(&Site { bytes: rest, address, content, is_relocated: relocation.is_some() }, &mut self.text);
        let room = settings.bytes_per_line.unwrap_or(self.decoder.bytes_per_line());
        let shown = if settings.no_bytes { &[] } else { &rest[..decoded.length] };
        let (first, overflow) = shown.split_at(if settings.wide { shown.len() } else { shown.len().min(room) });
        let gap = self.start_line(offset, first, room, decoded.unit, out);
        if !settings.no_bytes {
            out.spaces(gap).byte(b'\t');
        }
        out.put(self.text.bytes());
        if let Some(reference) = decoded.reference {
            match relocation.and_then(|relocation| self.dump.symbols.get(relocation.symbol as usize)) {
                Some(symbol) => self.labels.print_relocated(reference, symbol, self.section, out),
                None => self.labels.print_reference(reference, self.section, out),
            }
        }
        out.put(decoded.ending);
        for (line, bytes) in overflow.chunks(room).enumerate() {
            self.start_line(offset + (line + 1) * room, bytes, room, decoded.unit, out.byte(b'\n'));
        }
        decoded.length
    }

    fn print_relocations(&mut self, end: usize, out: &mut Text) {
        for relocation in self.take_relocations(end) {
            if self.symbols == SHT_SYMTAB && !self.dump.settings.shows(Part::Relocations) {
                break;
            }
            out.put(if self.dump.settings.wide { "\t" } else { "\n\t\t\t" });
            if !self.dump.settings.no_addresses {
                out.hex(self.address(relocation.offset as usize), 0).put(": ");
            }
            out.put(self.dump.relocation_name(relocation)).byte(b'\t');
            self.dump.print_referent(relocation, self.symbols, 0, out);
        }
    }

    fn take_relocations(&mut self, end: usize) -> &'a [Relocation] {
        let count = self.relocations.iter().take_while(|relocation| relocation.offset < end as u64).count();
        self.relocations.split_off(..count).unwrap_or_default()
    }
}
