//! `objdump -l` and `-S`: the source lines behind the instructions, from DWARF's line tables.

use super::Dump;
use super::options::Objdump;
use base::{HashMap, Result};
use binary::elf::*;
use binary::{Input, Text};
use gimli::{DwarfSections, EndianSlice, LittleEndian};
use std::borrow::Cow;
use std::path::Path;

/// How many lines to show before the one that an instruction is from.
const CONTEXT: usize = 5;

/// A file's DWARF, made ready to read.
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

/// Follows a listing, and speaks whenever the place in the source changes.
pub struct Source<'d> {
    context: addr2line::Context<EndianSlice<'d, LittleEndian>>,
    addresses: &'d [u64],
    settings: &'d Objdump,
    function: Vec<u8>,
    place: (String, usize),
    files: HashMap<String, SourceFile>,
}

impl<'d> Source<'d> {
    /// `None` if the debug information is unreadable; the listing is of use without it.
    pub fn new(debug: &'d DebugSections, settings: &'d Objdump) -> Option<Source<'d>> {
        let context =
            addr2line::Context::from_dwarf(debug.sections.borrow(|bytes| EndianSlice::new(bytes, LittleEndian)));
        let (function, place, files) = Default::default();
        Some(Source { context: context.ok()?, addresses: &debug.addresses, settings, function, place, files })
    }

    pub fn annotate(&mut self, section: &Section, offset: u64, label: Option<&[u8]>, out: &mut Text) {
        let address = self.addresses[section.index as usize].wrapping_add(offset);
        if self.settings.lines {
            self.name_function(address, label, out);
        }
        let Ok(Some(addr2line::Location { file: Some(file), line: Some(line), .. })) =
            self.context.find_location(address)
        else {
            return;
        };
        let line = line as usize;
        if (self.place.0.as_str(), self.place.1) == (file, line) {
            return;
        }
        self.place = (file.to_owned(), line);
        if self.settings.lines {
            writeln!(out, "{file}:{line}");
        }
        if self.settings.source {
            self.files.entry_ref(file).or_insert_with(|| SourceFile::read(file)).show(line, out);
        }
    }

    /// Names the innermost function, which may be an inlined one.
    fn name_function(&mut self, address: u64, label: Option<&[u8]>, out: &mut Text) {
        let frame =
            self.context.find_frames(address).skip_all_loads().ok().and_then(|mut frames| frames.next().ok()?);
        let name = frame.and_then(|frame| frame.function).map(|function| function.name.slice()).or(label);
        if let Some(name) = name.filter(|name| *name != self.function) {
            let shown = self.settings.spelling.of(name);
            out.put(&shown).put(if *shown == *name { "():\n" } else { ":\n" });
            self.function = name.to_vec();
        }
    }
}

struct SourceFile {
    /// Empty if the file cannot be read.
    lines: Vec<Vec<u8>>,
    furthest_shown: usize,
}

impl SourceFile {
    fn read(path: &str) -> SourceFile {
        let split = |input: Input| {
            let lines = base::source::without_byte_order_mark(&input).split_inclusive(|&byte| byte == b'\n');
            lines.map(|line| line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line).to_vec()).collect()
        };
        SourceFile { lines: Input::open(Path::new(path)).map(split).unwrap_or_default(), furthest_shown: 0 }
    }

    /// Shows a line, after those just before it that have not been shown.
    fn show(&mut self, line: usize, out: &mut Text) {
        let first = line.saturating_sub(CONTEXT).max(self.furthest_shown + 1).min(line);
        self.lines.iter().take(line).skip(first.saturating_sub(1)).for_each(|text| out.put(text).end_line());
        self.furthest_shown = self.furthest_shown.max(line);
    }
}
