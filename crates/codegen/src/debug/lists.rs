//! Lists of address ranges: where a scope's code is, or where a variable is while each range runs.
//!
//! In DWARF 5 each entry starts with its kind, and a range can be two short distances from a base. In DWARF 4
//! a range is a pair of addresses, and a pair of zeros ends the list.

use super::Format;
use super::table::{Table, enter_section};
use crate::unit::Unit;
use gimli::constants::*;
use isa::{Symbol, Value};
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Kind {
    Ranges,
    Locations,
}

pub struct Lists {
    kind: Kind,
    format: Format,
    table: Table,
    base: Option<Symbol>,
}

impl Lists {
    pub fn new(kind: Kind, format: Format) -> Lists {
        Lists { kind, format, table: Table::default(), base: None }
    }

    pub fn start(&mut self, label: Symbol) {
        self.table.label(label);
        self.base = None;
    }

    /// Writes a whole list of ranges, each of which comes with its base.
    pub fn list_ranges(&mut self, label: Symbol, ranges: impl Iterator<Item = (Symbol, Range<Symbol>)>) {
        self.start(label);
        ranges.for_each(|(base, range)| self.range(base, Value::symbol(range.start)..Value::symbol(range.end)));
        self.end();
    }

    /// `base` is a label at or before the range, in the same section.
    pub fn range(&mut self, base: Symbol, Range { start, end }: Range<Value>) {
        let (start_end, base_address, offset_pair) = match self.kind {
            Kind::Ranges => (DW_RLE_start_end.0, DW_RLE_base_address.0, DW_RLE_offset_pair.0),
            Kind::Locations => (DW_LLE_start_end.0, DW_LLE_base_address.0, DW_LLE_offset_pair.0),
        };
        if self.format.version < 5 || !self.format.has_distances {
            (self.format.version >= 5).then(|| self.table.byte(start_end));
            return [start, end].into_iter().for_each(|bound| self.table.value(self.format.word_size, bound, None));
        }
        if self.base.replace(base) != Some(base) {
            self.table.byte(base_address);
            self.table.value(self.format.word_size, Value::symbol(base), None);
        }
        self.table.byte(offset_pair);
        [start, end].into_iter().for_each(|bound| self.table.distance(bound, base));
    }

    /// Says where the variable is during the last range, and empties `expression`.
    pub fn location(&mut self, expression: &mut Table) {
        let length = expression.len() as u64;
        if self.format.version < 5 {
            self.table.integer(2, length)
        } else {
            self.table.unsigned(length)
        }
        self.table.append(expression);
    }

    pub fn end(&mut self) {
        let zeros = if self.format.version < 5 { 2 * self.format.word_size } else { 1 };
        (0..zeros).for_each(|_| self.table.byte(0));
    }

    pub fn write(&self, unit: &mut Unit) {
        let [old_name, name] = match self.kind {
            Kind::Ranges => [".debug_ranges", ".debug_rnglists"],
            Kind::Locations => [".debug_loc", ".debug_loclists"],
        };
        if self.table.is_empty() {
            return;
        } else if self.format.version < 5 {
            enter_section(old_name, None, unit);
            return self.table.write(unit);
        }
        enter_section(name, None, unit);
        // After the version and the size of an address: no segments, and no table of offsets.
        self.table.write_with_length(&[5, 0, self.format.word_size, 0, 0, 0, 0, 0], unit);
    }
}
