//! `.debug_macro`. DWARF 5 took it over from GNU's extension to DWARF 4, so only the version differs.

use super::table::Table;
use gimli::constants::*;
use ir::debug::MacroEvent;
use isa::{Symbol, Value};

/// In the header: files are numbered as in the line table, whose place follows.
const HAS_LINE_TABLE: u8 = 2;

pub fn table(events: &[MacroEvent], version: u8, line_table: Symbol) -> Table {
    let mut table = Table::default();
    table.bytes(&[version, 0, HAS_LINE_TABLE]);
    table.value(4, Value::symbol(line_table), None);
    for event in events {
        let (kind, line) = match *event {
            MacroEvent::Enter { line, .. } => (DW_MACRO_start_file, Some(line)),
            MacroEvent::Leave => (DW_MACRO_end_file, None),
            MacroEvent::Define { line, .. } => (DW_MACRO_define, Some(line)),
            MacroEvent::Undefine { line, .. } => (DW_MACRO_undef, Some(line)),
        };
        table.byte(kind.0);
        line.into_iter().for_each(|line| table.unsigned(line.into()));
        match event {
            MacroEvent::Enter { file, .. } => table.unsigned((*file).into()),
            MacroEvent::Leave => {}
            MacroEvent::Define { text, .. } | MacroEvent::Undefine { name: text, .. } => table.string(text),
        }
    }
    table.byte(0);
    table
}
