//! objdump: headers, symbols, relocations, contents and, above all, disassembly.

mod debug;
mod decode;
mod headers;
mod labels;
mod listing;
mod mapping;
mod options;
mod plt;
mod source;
mod tables;

use crate::inputs::{Inspector, Object, inspect};
use crate::view;
use base::{Result, bail};
use binary::Text;
use binary::archive::Archive;
use binary::elf::*;
use options::{Objdump, Part};
use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;
use target::Target;

pub fn objdump(_: &'static Target, arguments: &[OsString]) -> Result<()> {
    options::OBJDUMP.run(arguments, |mut objdump, out| {
        if objdump.parts.is_empty() {
            bail!("say what to show, such as -d or -h; --help lists the choices");
        }
        objdump.parts.sort();
        objdump.parts.dedup();
        let files = std::mem::take(&mut objdump.files);
        inspect(&mut objdump, &files, out)?;
        match objdump.sections.first() {
            Some(name) if !objdump.found_section => {
                bail!("section '{}' mentioned in a -j option, but not found in any input file", name.display())
            }
            _ => Ok(()),
        }
    })
}

impl Inspector for Objdump {
    const NAME: &'static str = "objdump";

    fn archive(&mut self, path: &Path, _: &Archive, out: &mut Text) -> Result<()> {
        out.put("In archive ").path(path).put(":\n");
        Ok(())
    }

    fn object(&mut self, object: &Object, out: &mut Text) -> Result<()> {
        let elf = &object.elf;
        self.found_section |= elf.sections.iter().any(|section| self.selects(section.name));
        out.byte(b'\n').path(object.name()).put(":     file format ").put(view::format_names(elf).0).end_line();
        let dump = Dump::new(object, self)?;
        let (first, rest) = self.parts.split_at(self.parts.partition_point(|&part| part <= Part::Private));
        first.iter().try_for_each(|&part| dump.print(part, out))?;
        out.end_line();
        rest.iter().try_for_each(|&part| dump.print(part, out))
    }
}

/// What is printed of one file.
struct Dump<'a> {
    object: &'a Object<'a>,
    elf: &'a Elf<'a>,
    settings: &'a Objdump,
    symbols: Vec<Symbol<'a>>,
    dynamic_symbols: Vec<Symbol<'a>>,
    versions: Versions<'a>,
    /// For each section, the one that holds its relocations.
    relocation_sections: Vec<Option<&'a Section<'a>>>,
}

impl<'a> Dump<'a> {
    fn new(object: &'a Object<'a>, settings: &'a Objdump) -> Result<Dump<'a>> {
        let elf = &object.elf;
        let names_symbols = settings.parts.iter().any(|part| !matches!(part, Part::Sections | Part::Contents));
        let table = |kind| if names_symbols { elf.symbols_of_kind(kind) } else { Ok(Vec::new()) };
        let (symbols, dynamic_symbols) = (table(SHT_SYMTAB)?, table(SHT_DYNSYM)?);
        let (versions, relocation_sections) = (elf.versions()?, view::relocation_sections(elf));
        Ok(Dump { object, elf, settings, symbols, dynamic_symbols, versions, relocation_sections })
    }

    fn print(&self, part: Part, out: &mut Text) -> Result<()> {
        // A listing shows relocations under their instructions instead.
        let is_listing = self.settings.shows(Part::Disassembly);
        match part {
            Part::Member => self.member_header(out),
            Part::File => self.file_header(out),
            Part::Private => self.private_headers(out)?,
            Part::Sections => self.section_headers(out),
            Part::Symbols => self.symbol_table(SHT_SYMTAB, out),
            Part::DynamicSymbols => self.dynamic_symbol_table(out)?,
            Part::Relocations | Part::DynamicRelocations if is_listing => {}
            Part::Relocations => self.relocation_tables(out)?,
            Part::DynamicRelocations => self.dynamic_relocation_table(out)?,
            Part::Contents => self.contents(out)?,
            Part::Disassembly => self.disassemble(out)?,
        }
        Ok(())
    }

    fn address_width(&self) -> usize {
        2 * self.elf.word_size()
    }

    fn selected_sections(&self) -> impl Iterator<Item = &'a Section<'a>> {
        view::sections(self.elf).filter(|section| self.settings.selects(section.name))
    }

    /// The offsets among a section's `size` bytes that `--start-address` and `--stop-address` leave.
    fn window(&self, section: &Section, size: usize) -> Range<usize> {
        let offset = |address: u64| address.saturating_sub(section.address).min(size as u64) as usize;
        offset(self.settings.start)..self.settings.stop.map_or(size, offset)
    }

    /// The relocations that the loader applies.
    fn dynamic_relocations(&self) -> Result<Vec<Relocation>> {
        let Some(table) = self.elf.section_of_kind(SHT_DYNSYM) else { return Ok(Vec::new()) };
        let sections =
            self.elf.sections.iter().filter(|section| section.holds_relocations() && section.link == table.index);
        Ok(sections.map(|section| self.elf.relocations(section)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The version of a dynamic symbol, with "Base" for one that has none in a file that has some.
    fn version(&self, index: usize) -> Option<SymbolVersion<'a>> {
        let number = self.versions.indices.get(index)?;
        let base = SymbolVersion { name: b"Base", number: 1, is_needed: false, is_hidden: number.is_hidden() };
        if number.index().0 == 1 { Some(base) } else { self.versions.of_symbol(index) }
    }

    /// A symbol's name, and its version if it is the dynamic symbol at `dynamic_index`.
    fn print_name(&self, name: &[u8], dynamic_index: Option<usize>, out: &mut Text) {
        crate::notation::print_visibly(&self.settings.spelling.of(name), out);
        if let Some((index, version)) = dynamic_index.and_then(|index| Some((index, self.version(index)?))) {
            out.put(if self.dynamic_symbols[index].is_defined() { version.separator() } else { "@" }).put(version.name);
        }
    }
}
