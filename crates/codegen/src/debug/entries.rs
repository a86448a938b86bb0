//! The tree of entries in `.debug_info`.
//!
//! An entry is a tag with attributes. To save space it holds only their values, after the number of an
//! *abbreviation* in `.debug_abbrev` that gives the tag and each attribute's name and form. Here an entry's
//! abbreviation is put together while its values are written, and entries of one shape then share a number.

use super::table::Table;
use base::name::Names;
use base::{Id, IdVec};
use gimli::constants::*;
use ir::debug::{Origin, TypeId};
use isa::{Symbol, Value};

/// Where an entry is, from the start of the unit.
#[derive(Clone, Copy)]
pub struct Offset(u32);

#[derive(Default)]
pub struct Entries {
    pub table: Table,
    abbreviations: Names,
    /// The abbreviation of the entry being written.
    shape: Vec<u8>,
    /// The places that refer to types, which are written last.
    type_references: Vec<(Offset, TypeId)>,
}

impl Entries {
    /// Writes an entry with no children.
    #[inline]
    pub fn leaf(&mut self, tag: DwTag, attributes: impl FnOnce(&mut Entries)) -> Offset {
        self.entry(tag, DW_CHILDREN_no, attributes)
    }

    /// Writes an entry whose children follow it, up to a [`close`](Entries::close).
    #[inline]
    pub fn open(&mut self, tag: DwTag, attributes: impl FnOnce(&mut Entries)) -> Offset {
        self.entry(tag, DW_CHILDREN_yes, attributes)
    }

    pub fn close(&mut self) {
        self.table.byte(0);
    }

    #[inline]
    fn entry(&mut self, tag: DwTag, children: DwChildren, attributes: impl FnOnce(&mut Entries)) -> Offset {
        let start = self.table.len();
        self.table.byte(0);
        self.shape.clear();
        self.shape.extend([tag.0 as u8, children.0]);
        attributes(self);
        let number = self.abbreviations.intern(&self.shape).index() + 1;
        assert!(number < 0x80, "each attribute has so few forms that one byte numbers every shape");
        self.table.overwrite(start, &[number as u8]);
        Offset(start as u32)
    }

    /// Gives the table to write the value in.
    #[inline]
    pub fn attribute(&mut self, name: DwAt, form: DwForm) -> &mut Table {
        asm::write_leb128(&mut self.shape, false, name.0.into(), 1);
        self.shape.push(form.0 as u8);
        &mut self.table
    }

    pub fn number(&mut self, name: DwAt, number: u64) {
        self.attribute(name, DW_FORM_udata).unsigned(number);
    }

    pub fn flag(&mut self, name: DwAt, is_set: bool) {
        if is_set {
            self.attribute(name, DW_FORM_flag_present);
        }
    }

    /// Strings are kept in place. In `.debug_str` each would cost a relocation, and the linker a look-up.
    pub fn string(&mut self, name: DwAt, text: &[u8]) {
        self.attribute(name, DW_FORM_string).string(text);
    }

    /// The name, and where it was declared.
    pub fn declared(&mut self, name: Option<&[u8]>, origin: Origin) {
        name.into_iter().for_each(|name| self.string(DW_AT_name, name));
        self.number(DW_AT_decl_file, origin.file.into());
        self.number(DW_AT_decl_line, origin.line.into());
    }

    pub fn reference(&mut self, name: DwAt, entry: Offset) {
        self.attribute(name, DW_FORM_ref4).integer(4, entry.0.into());
    }

    /// `void` is said by saying nothing.
    pub fn of_type(&mut self, ty: Option<TypeId>) {
        if let Some(ty) = ty {
            self.type_references.push((Offset(self.table.len() as u32), ty));
            self.reference(DW_AT_type, Offset(0));
        }
    }

    /// A place in another section.
    pub fn section_offset(&mut self, name: DwAt, label: Symbol) {
        self.attribute(name, DW_FORM_sec_offset).value(4, Value::symbol(label), None);
    }

    /// Empties `expression`.
    pub fn expression(&mut self, name: DwAt, expression: &mut Table) {
        self.attribute(name, DW_FORM_exprloc).unsigned(expression.len() as u64);
        self.table.append(expression);
    }

    pub fn resolve_types(&mut self, offsets: &IdVec<TypeId, Offset>) {
        for (place, ty) in std::mem::take(&mut self.type_references) {
            self.table.overwrite(place.0 as usize, &offsets[ty].0.to_le_bytes());
        }
    }

    pub fn abbreviations(&self) -> Table {
        let mut table = Table::default();
        for shape in self.abbreviations.all() {
            table.unsigned(shape.index() as u64 + 1);
            table.bytes(self.abbreviations.bytes(shape));
            table.bytes(&[0, 0]);
        }
        table.byte(0);
        table
    }
}
