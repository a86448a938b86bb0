//! Debug information, in DWARF 5 or 4.
//!
//! The assembler makes the line and unwind tables. All the rest is put together here while the functions are
//! written, and goes to the stream at the end of the unit. Addresses are labels and the distances between
//! them, so the text of `-S` says the same to any assembler.

mod entries;
mod expression;
mod function;
mod lists;
pub mod locations;
mod macros;
mod recorder;
mod table;
mod types;

pub use recorder::Recorder;

use crate::unit::Unit;
use asm::stream::Directive;
use base::{HashMap, IdVec};
use entries::{Entries, Offset};
use gimli::constants::*;
use ir::Item;
use ir::debug::{self, Global};
use isa::{Symbol, Value};
use lists::{Kind, Lists};
use std::ops::Range;
use table::{Table, enter_section};
use target::{Architecture, Target};

#[derive(Clone, Debug)]
pub struct DebugOptions {
    /// 4 or 5.
    pub version: u8,
    /// The folder of the compilation and the main source file, as they are to be recorded.
    pub folder: Vec<u8>,
    pub source: Vec<u8>,
    pub has_macros: bool,
}

#[derive(Clone, Copy)]
struct Format {
    version: u8,
    word_size: u8,
    architecture: Architecture,
    /// The assembler knows the distance between two labels in a function.
    has_distances: bool,
}

/// Describes one unit.
pub struct Writer {
    format: Format,
    entries: Entries,
    ranges: Lists,
    locations: Lists,
    /// The location expression being put together.
    expression: Table,
    labels: Labels,
    /// The stretches of code. Functions in the usual section share one.
    code: Vec<Range<Symbol>>,
    usual_code: Option<usize>,
    /// The optimizer drops what is not needed, and a reference from here must not ask for it back.
    is_defined: IdVec<ir::Symbol, bool>,
    /// The entry that the inlined copies of each function refer to.
    inlined: HashMap<debug::Name, Offset>,
}

/// The starts of this unit's parts of the sections, which are referred to before they are written.
struct Labels {
    abbreviations: Symbol,
    lines: Symbol,
    code: Symbol,
    macros: Option<Symbol>,
}

impl Writer {
    pub fn new(options: &DebugOptions, target: &Target, unit: &mut Unit) -> Writer {
        let format = Format {
            version: options.version,
            word_size: target.word_size,
            architecture: target.architecture,
            has_distances: !target.relaxes_code(),
        };
        if format.version >= 5 {
            unit.directive(Directive::LineFile { number: 0, folder: Some(&options.folder), name: &options.source });
        }
        let [abbreviations, lines, code, macros] = [(); 4].map(|()| unit.stream.temporary());
        let mut writer = Writer {
            format,
            entries: Entries::default(),
            ranges: Lists::new(Kind::Ranges, format),
            locations: Lists::new(Kind::Locations, format),
            expression: Table::default(),
            labels: Labels { abbreviations, lines, code, macros: options.has_macros.then_some(macros) },
            code: Vec::new(),
            usual_code: None,
            is_defined: IdVec::default(),
            inlined: HashMap::default(),
        };
        writer.header();
        writer.open_unit(options);
        writer
    }

    /// The length at its start is filled in at the end.
    fn header(&mut self) {
        let (Format { version, word_size, .. }, table) = (self.format, &mut self.entries.table);
        table.integer(4, 0);
        table.integer(2, version.into());
        if version >= 5 {
            table.bytes(&[DW_UT_compile.0, word_size]);
        }
        table.value(4, Value::symbol(self.labels.abbreviations), None);
        if version < 5 {
            table.byte(word_size);
        }
    }

    fn open_unit(&mut self, options: &DebugOptions) {
        let is_current = self.format.version >= 5;
        self.entries.open(DW_TAG_compile_unit, |entry| {
            entry.string(DW_AT_producer, base::SIGNATURE.as_bytes());
            entry.number(DW_AT_language, if is_current { DW_LANG_C11 } else { DW_LANG_C99 }.0.into());
            entry.string(DW_AT_name, &options.source);
            entry.string(DW_AT_comp_dir, &options.folder);
            // The addresses in lists count from this.
            entry.attribute(DW_AT_low_pc, DW_FORM_addr).integer(self.format.word_size, 0);
            entry.section_offset(DW_AT_ranges, self.labels.code);
            entry.section_offset(DW_AT_stmt_list, self.labels.lines);
            if let Some(macros) = self.labels.macros {
                entry.section_offset(if is_current { DW_AT_macros } else { DW_AT_GNU_macros }, macros);
            }
        });
    }

    /// A function's static variables come after it, but always in the same batch.
    pub fn note_definitions(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Function(function) => *self.is_defined.entry(function.definition.symbol) = true,
                Item::Variable(variable) => *self.is_defined.entry(variable.definition.symbol) = true,
                Item::Alias(alias) if alias.kind == ir::AliasKind::Plain => {
                    *self.is_defined.entry(alias.definition.symbol) = true
                }
                _ => {}
            }
        }
    }

    fn note_code(&mut self, code: Range<Symbol>, is_in_usual_section: bool) {
        match self.usual_code.filter(|_| is_in_usual_section) {
            Some(shared) => self.code[shared].end = code.end,
            None => {
                self.usual_code = self.usual_code.or(is_in_usual_section.then_some(self.code.len()));
                self.code.push(code);
            }
        }
    }

    pub fn finish(mut self, description: &debug::Unit, unit: &mut Unit) {
        description.globals.iter().for_each(|global| self.global(&description.spellings[global.name], global, unit));
        let types = description
            .types
            .iter()
            .map(|ty| self.entries.type_entry(ty, description, self.format.word_size))
            .collect();
        self.entries.resolve_types(&types);
        self.entries.close();
        let length = self.entries.table.len() as u32 - 4;
        self.entries.table.overwrite(0, &length.to_le_bytes());
        self.ranges.list_ranges(self.labels.code, self.code.iter().map(|code| (code.start, code.clone())));
        self.write_sections(&description.macros, unit);
    }

    fn global(&mut self, name: &[u8], global: &Global, unit: &mut Unit) {
        let has_address = global.home.is_some_and(|home| self.static_address(home, unit).is_some());
        self.entries.leaf(DW_TAG_variable, |entry| {
            entry.declared(Some(name), global.origin);
            entry.of_type(global.ty);
            entry.flag(DW_AT_external, global.is_external);
            entry.flag(DW_AT_declaration, global.home.is_none());
            if has_address {
                entry.expression(DW_AT_location, &mut self.expression);
            }
        });
    }

    fn write_sections(&self, macros: &[debug::MacroEvent], unit: &mut Unit) {
        let entries = unit.stream.temporary();
        enter_section(".debug_info", Some(entries), unit);
        self.entries.table.write(unit);
        enter_section(".debug_abbrev", Some(self.labels.abbreviations), unit);
        self.entries.abbreviations().write(unit);
        self.locations.write(unit);
        self.ranges.write(unit);
        self.write_address_index(entries, unit);
        if let Some(label) = self.labels.macros {
            enter_section(".debug_macro", Some(label), unit);
            macros::table(macros, self.format.version, self.labels.lines).write(unit);
        }
        enter_section(".debug_line", Some(self.labels.lines), unit);
    }

    /// `.debug_aranges`, by which tools go from an address to its unit without reading every unit.
    fn write_address_index(&self, entries: Symbol, unit: &mut Unit) {
        let (mut table, word_size) = (Table::default(), self.format.word_size);
        table.value(4, Value::symbol(entries), None);
        // No segments, and padding to a multiple of a pair's size.
        table.bytes(&[word_size, 0, 0, 0, 0, 0]);
        for code in &self.code {
            table.value(word_size, Value::symbol(code.start), None);
            table.value(word_size, Value::symbol(code.end), Some(code.start));
        }
        (0..2).for_each(|_| table.integer(word_size, 0));
        enter_section(".debug_aranges", None, unit);
        table.write_with_length(&2u16.to_le_bytes(), unit);
    }
}
