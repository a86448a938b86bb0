//! `readelf -s`: the symbol tables.

use super::{Part, Report, entries};
use crate::names;
use base::Result;
use binary::Text;
use binary::elf::*;

impl Report<'_> {
    pub(super) fn symbols(&self, out: &mut Text) -> Result<()> {
        let (elf, both) = (self.elf, self.settings.shows(Part::Symbols));
        if elf.sections.is_empty() && both {
            out.put("\nDynamic symbol information is not available for displaying symbols.\n");
        }
        for table in elf.sections.iter().filter(|table| table.kind == SHT_DYNSYM || both && table.kind == SHT_SYMTAB) {
            let symbols = elf.symbols(table)?;
            let versions = if table.kind == SHT_DYNSYM { elf.versions()? } else { Versions::default() };
            out.put("\nSymbol table '").put(table.name).put("' contains ").put(entries(symbols.len())).put(":\n");
            out.put("   Num:    Value").spaces(self.address_width() - 6).put("Size Type    Bind   Vis      Ndx Name\n");
            for (index, symbol) in symbols.iter().enumerate() {
                self.symbol_columns(index, symbol, out);
                self.symbol_name(symbol, versions.suffix(index, symbol), out);
                out.end_line();
            }
        }
        Ok(())
    }

    fn symbol_columns(&self, index: usize, symbol: &Symbol, out: &mut Text) {
        let is_gnu = self.elf.header.ident.os_abi == ELFOSABI_GNU;
        out.decimal(index as u64, 6).put(": ").hex(symbol.value, self.address_width()).byte(b' ');
        if symbol.size < 100_000 {
            out.decimal(symbol.size, 5)
        } else {
            out.put("0x").hex(symbol.size, 0)
        };
        out.byte(b' ').left(&*names::symbol_type(symbol.kind, is_gnu), 7);
        out.byte(b' ').left(&*names::symbol_binding(symbol.binding, is_gnu), 6);
        out.put([" DEFAULT", " INTERNAL", " HIDDEN ", " PROTECTED"][usize::from(symbol.other.0 & 3)]);
        match (symbol.other.0 & !3, self.elf.header.machine) {
            (0, _) => {}
            (0x80, EM_AARCH64) => write!(out, " [VARIANT_PCS] "),
            (0x80, EM_RISCV) => write!(out, " [VARIANT_CC] "),
            (other, _) => write!(out, " [<other>: {other:x}] "),
        }
        match symbol.place {
            Place::Undefined => out.put("  UND "),
            Place::Absolute => out.put("  ABS "),
            Place::Common => out.put("  COM "),
            Place::Section(index) => out.byte(b' ').decimal(index.into(), 4).byte(b' '),
            Place::LARGE_COMMON if self.elf.header.machine == EM_X86_64 => out.put(" LARGE_COM "),
            Place::Reserved(index) => out.put(" RSV[0x").hex(index.0.into(), 4).put("] "),
        };
    }

    fn symbol_name(&self, symbol: &Symbol, version: Option<SymbolVersion>, out: &mut Text) {
        const WIDTH: usize = 21;
        let name = self.settings.spelling.of(self.elf.name_of(symbol));
        let Some(version) = version else {
            self.fit(&name, WIDTH, out);
            return;
        };
        let number = if version.is_needed { format!(" ({})", version.number) } else { String::new() };
        // When the version overflows the column, binutils pads the name by the excess.
        let suffix_length = version.separator().len() + version.name.len() + number.len();
        let taken = self.fit(&name, WIDTH.abs_diff(suffix_length), out);
        out.spaces(if self.settings.wide { 0 } else { suffix_length.saturating_sub(WIDTH + taken) });
        out.put(version.separator()).put(version.name).put(number);
    }
}
