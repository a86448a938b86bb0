//! `objdump -t`, `-T`, `-r`, `-R` and `-s`: symbols, relocations and contents.

use super::Dump;
use crate::names;
use crate::notation::{print_displacement, print_dump_row};
use crate::view;
use base::{Result, bail};
use binary::Text;
use binary::elf::*;

impl Dump<'_> {
    pub(super) fn dynamic_symbol_table(&self, out: &mut Text) -> Result<()> {
        self.symbol_table(SHT_DYNSYM, out.put("DYNAMIC "));
        self.require_dynamic()
    }

    fn require_dynamic(&self) -> Result<()> {
        if self.dynamic_symbols.is_empty() {
            bail!("not a dynamic object");
        }
        Ok(())
    }

    pub(super) fn symbol_table(&self, table: SectionType, out: &mut Text) {
        let symbols = if table == SHT_DYNSYM { &self.dynamic_symbols } else { &self.symbols };
        out.put("SYMBOL TABLE:\n").put(if symbols.len() <= 1 { "no symbols\n" } else { "" });
        for (index, symbol) in symbols.iter().enumerate().skip(1) {
            let is_hidden = !self.settings.special && view::is_special(self.elf, symbol);
            if !is_hidden && self.settings.selects(view::home_name(self.elf, symbol)) {
                self.symbol(symbol, (table == SHT_DYNSYM).then_some(index), out);
            }
        }
        out.put("\n\n");
    }

    fn symbol(&self, symbol: &Symbol, dynamic_index: Option<usize>, out: &mut Text) {
        let width = self.address_width();
        out.hex(view::address(self.elf, symbol), width).put(symbol_flags(symbol, dynamic_index.is_some()));
        out.put(view::home_name(self.elf, symbol)).byte(b'\t');
        out.hex(if symbol.place == Place::Common { symbol.value } else { symbol.size }, width);
        match dynamic_index.and_then(|index| self.version(index)) {
            Some(version) if version.is_hidden || version.is_needed => {
                out.put(" (").put(version.name).byte(b')').spaces(10usize.saturating_sub(version.name.len()))
            }
            Some(version) => out.put("  ").left(version.name, 11),
            None => out.spaces(if self.versions.indices.is_empty() { 0 } else { 13 }),
        };
        match ["", " .internal", " .hidden", " .protected"].get(usize::from(symbol.other.0)) {
            Some(visibility) => out.put(visibility),
            None => out.put(" 0x").hex(symbol.other.0.into(), 2),
        };
        out.byte(b' ').put(self.settings.spelling.of(self.elf.name_of(symbol))).end_line();
    }

    pub(super) fn relocation_tables(&self, out: &mut Text) -> Result<()> {
        for section in self.selected_sections() {
            if let Some(table) = self.relocation_sections[section.index as usize] {
                out.put("RELOCATION RECORDS FOR [").put(section.name).put("]:");
                self.relocation_table(&self.relocations_within(section, table)?, SHT_SYMTAB, out);
            }
        }
        Ok(())
    }

    /// A section's relocations, with offsets from its start even in a linked file.
    pub(super) fn relocations_within(&self, section: &Section, table: &Section) -> Result<Vec<Relocation>> {
        let mut relocations = self.elf.relocations(table)?;
        if !self.elf.is_relocatable() {
            relocations
                .iter_mut()
                .for_each(|relocation| relocation.offset = relocation.offset.wrapping_sub(section.address));
        }
        Ok(relocations)
    }

    pub(super) fn dynamic_relocation_table(&self, out: &mut Text) -> Result<()> {
        self.require_dynamic()?;
        self.relocation_table(&self.dynamic_relocations()?, SHT_DYNSYM, out.put("DYNAMIC RELOCATION RECORDS"));
        Ok(())
    }

    fn relocation_table(&self, relocations: &[Relocation], symbols: SectionType, out: &mut Text) {
        if relocations.is_empty() {
            return out.put(" (none)\n").end_line();
        }
        let (width, settings) = (self.address_width(), self.settings);
        out.byte(b'\n').left("OFFSET", width).put(" TYPE              VALUE\n");
        let window = settings.start..=settings.stop.unwrap_or(u64::MAX);
        for relocation in relocations.iter().filter(|relocation| window.contains(&relocation.offset)) {
            out.hex(relocation.offset, width).byte(b' ').left(self.relocation_name(relocation), 16).put("  ");
            self.print_referent(relocation, symbols, width, out);
            out.end_line();
        }
        out.put("\n\n");
    }

    pub(super) fn relocation_name(&self, relocation: &Relocation) -> &'static str {
        match (self.elf.header.machine, relocation.kind) {
            // Unlike readelf, objdump keeps these older names.
            (EM_ARM, R_ARM_GOTPC) => "R_ARM_GOTPC",
            (EM_ARM, R_ARM_GOT32) => "R_ARM_GOT32",
            (machine, kind) => names::relocation(machine, kind).unwrap_or("UNKNOWN"),
        }
    }

    /// A relocation's symbol, from the table of this kind, and its addend.
    pub(super) fn print_referent(&self, relocation: &Relocation, table: SectionType, width: usize, out: &mut Text) {
        let (index, is_dynamic) = (relocation.symbol as usize, table == SHT_DYNSYM);
        match if is_dynamic { &self.dynamic_symbols } else { &self.symbols }.get(index).filter(|_| index != 0) {
            Some(symbol) => self.print_name(self.elf.name_of(symbol), is_dynamic.then_some(index), out),
            None => _ = out.put("*ABS*"),
        }
        print_displacement(relocation.addend, width, out);
    }

    pub(super) fn contents(&self, out: &mut Text) -> Result<()> {
        for section in self.selected_sections() {
            let bytes = self.elf.contents(section)?;
            let window = self.window(section, bytes.len());
            if window.is_empty() {
                continue;
            }
            let address = |offset: usize| section.address.wrapping_add(offset as u64);
            let width = ((address(window.end - 1) | 1).ilog2() as usize / 4 + 1).max(4);
            out.put("Contents of section ").put(section.name).put(":\n");
            for (row, offset) in bytes[window.clone()].chunks(16).zip(window.step_by(16)) {
                print_dump_row(row, offset, 1, out.byte(b' ').hex(address(offset), width).byte(b' '))
                    .spaces(16 - row.len())
                    .end_line();
            }
        }
        Ok(())
    }
}

/// The column of letters, with a space on each side.
fn symbol_flags(symbol: &Symbol, is_dynamic: bool) -> [u8; 9] {
    let letter = |is_set: bool, letter: u8| if is_set { letter } else { b' ' };
    let scope = match symbol.binding {
        STB_LOCAL => b'l',
        STB_GLOBAL => letter(!matches!(symbol.place, Place::Undefined | Place::Common), b'g'),
        binding => letter(binding == STB_GNU_UNIQUE, b'u'),
    };
    let kind = match symbol.kind {
        STT_FUNC => b'F',
        STT_FILE => b'f',
        kind => letter(matches!(kind, STT_OBJECT | STT_COMMON), b'O'),
    };
    let (weak, indirect) = (letter(symbol.binding == STB_WEAK, b'w'), letter(symbol.kind == STT_GNU_IFUNC, b'i'));
    let audience = if view::is_marker(symbol) { b'd' } else { letter(is_dynamic, b'D') };
    [b' ', scope, weak, b' ', b' ', indirect, audience, kind, b' ']
}
