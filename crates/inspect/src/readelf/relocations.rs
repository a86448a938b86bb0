//! `readelf -r`: the relocations.

use super::{Report, entries, short_name};
use crate::names;
use base::Result;
use binary::Text;
use binary::elf::*;

/// The symbol table that a section of relocations refers to.
#[derive(Default)]
struct Referents<'a> {
    table: u32,
    symbols: Vec<Symbol<'a>>,
    versions: Versions<'a>,
}

impl<'a> Report<'a> {
    pub(super) fn relocations(&self, out: &mut Text) -> Result<()> {
        let is_listed =
            |section: &&Section| section.size != 0 && (section.holds_relocations() || section.kind == SHT_RELR);
        let mut sections = self.elf.sections.iter().filter(is_listed).peekable();
        if sections.peek().is_none() {
            out.put("\nThere are no relocations in this file.\n");
        }
        let mut referents = Referents::default();
        for section in sections {
            out.put("\nRelocation section '").put(short_name(section)).put("' at offset 0x").hex(section.offset, 0);
            out.put(" contains ").put(entries((section.size / section.entry_size.max(1)) as usize)).put(":\n");
            if section.kind == SHT_RELR {
                self.relative_relocations(section, out)?;
                continue;
            }
            if section.link != referents.table {
                referents = self.referents(section.link)?;
            }
            self.relocation_heading(section, out);
            for relocation in self.elf.relocations(section)? {
                self.relocation(&relocation, section.kind == SHT_RELA, &referents, out)?;
            }
        }
        Ok(())
    }

    fn referents(&self, table: u32) -> Result<Referents<'a>> {
        let section = self.elf.section(table)?;
        let versions = if section.kind == SHT_DYNSYM { self.elf.versions()? } else { Versions::default() };
        Ok(Referents { table, symbols: self.elf.symbols(section)?, versions })
    }

    fn relative_relocations(&self, section: &Section, out: &mut Text) -> Result<()> {
        let addresses = self.elf.relative_relocations(section)?;
        writeln!(out, "  {} offset{}", addresses.len(), if addresses.len() == 1 { "" } else { "s" });
        addresses.iter().for_each(|&address| out.hex(address, self.address_width()).end_line());
        Ok(())
    }

    fn relocation_heading(&self, section: &Section, out: &mut Text) {
        let has_addends = section.kind == SHT_RELA;
        out.put(match (self.elf.is_64, self.settings.wide) {
            (true, true) => "    Offset             Info             Type               Symbol's Value  Symbol's Name",
            (true, false) => "  Offset          Info           Type           Sym. Value    Sym. Name",
            (false, true) => " Offset     Info    Type                Sym. Value  Symbol's Name",
            (false, false) => " Offset     Info    Type            Sym.Value  Sym. Name",
        });
        out.put(if has_addends { " + Addend\n" } else { "\n" });
    }

    fn relocation(
        &self,
        relocation: &Relocation,
        has_addend: bool,
        referents: &Referents,
        out: &mut Text,
    ) -> Result<()> {
        let Relocation { offset, kind, symbol, addend } = *relocation;
        let (is_64, wide) = (self.elf.is_64, self.settings.wide);
        let width = if is_64 && !wide { 12 } else { self.address_width() };
        let info = u64::from(symbol) << if is_64 { 32 } else { 8 } | u64::from(kind.0);
        out.hex(offset, width).put("  ").hex(info, width).byte(b' ');
        match names::relocation(self.elf.header.machine, kind) {
            Some(name) if wide => _ = out.left(name, 22),
            Some(name) => _ = out.left(&name[..name.len().min(17)], 17),
            None => write!(out, "unrecognized: {:<7x}", kind.0),
        }
        let sign = if symbol == 0 {
            out.spaces(if has_addend { self.address_width() + 4 } else { 0 });
            ["", "-"]
        } else {
            self.referent(symbol as usize, referents, out)?;
            [" + ", " - "]
        };
        if has_addend {
            out.put(sign[usize::from(addend < 0)]).hex(addend.unsigned_abs(), 0);
        }
        out.end_line();
        Ok(())
    }

    fn referent(&self, index: usize, referents: &Referents, out: &mut Text) -> Result<()> {
        let symbol = referents.symbols.get(index).ok_or_else(|| malformed("a relocation names no symbol"))?;
        let name = self.settings.spelling.of(self.elf.name_of(symbol));
        let suffix = |out: &mut Text| {
            referents.versions.suffix(index, symbol).map(|version| _ = out.put(version.separator()).put(version.name))
        };
        out.byte(b' ');
        if symbol.kind == STT_GNU_IFUNC {
            // The value is what the symbol's function returns.
            let width = if self.elf.is_64 { 14 } else { 8 };
            let taken = self.fit(&name, width, out);
            suffix(out);
            out.put("()").spaces(1 + width.saturating_sub(taken));
        } else {
            out.hex(symbol.value, self.address_width()).put(if self.elf.is_64 { " " } else { "   " });
        }
        self.fit(if name.is_empty() { b"<null>" } else { &name }, 22, out);
        suffix(out);
        Ok(())
    }
}
