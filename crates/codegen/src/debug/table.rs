//! The contents of one section, gathered as bytes so that they reach the stream in long runs.

use crate::unit::Unit;
use asm::stream::{Directive, Section, SectionKind};
use isa::{Symbol, Value};

#[derive(Default)]
pub struct Table {
    bytes: Vec<u8>,
    /// What only the assembler can fill in, by rising offset.
    holes: Vec<(usize, Hole)>,
}

#[derive(Clone, Copy)]
enum Hole {
    /// The table has zeros in its place.
    Integer {
        size: u8,
        value: Value,
        minus: Option<Symbol>,
    },
    /// Its size is not known, so offsets in the table mean nothing after one.
    Distance {
        value: Value,
        from: Symbol,
    },
    Label(Symbol),
}

impl Table {
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty() && self.holes.is_empty()
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.bytes.push(byte);
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    #[inline]
    pub fn string(&mut self, text: &[u8]) {
        self.bytes(text);
        self.byte(0);
    }

    #[inline]
    pub fn integer(&mut self, size: u8, number: u64) {
        self.bytes(&number.to_le_bytes()[..size.into()]);
    }

    #[inline]
    pub fn unsigned(&mut self, number: u64) {
        asm::write_leb128(&mut self.bytes, false, number as i64, 1);
    }

    #[inline]
    pub fn signed(&mut self, number: i64) {
        asm::write_leb128(&mut self.bytes, true, number, 1);
    }

    /// `size` bytes that hold `value - minus`.
    pub fn value(&mut self, size: u8, value: Value, minus: Option<Symbol>) {
        self.holes.push((self.len(), Hole::Integer { size, value, minus }));
        self.integer(size, 0);
    }

    /// `value - from`, in as few bytes as will hold it.
    pub fn distance(&mut self, value: Value, from: Symbol) {
        self.holes.push((self.len(), Hole::Distance { value, from }));
    }

    pub fn label(&mut self, label: Symbol) {
        self.holes.push((self.len(), Hole::Label(label)));
    }

    pub fn overwrite(&mut self, offset: usize, bytes: &[u8]) {
        self.bytes[offset..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Moves all of `other` to the end of this one.
    pub fn append(&mut self, other: &mut Table) {
        let start = self.len();
        self.holes.extend(other.holes.drain(..).map(|(offset, hole)| (start + offset, hole)));
        self.bytes.append(&mut other.bytes);
    }

    pub fn write(&self, unit: &mut Unit) {
        let mut done = 0;
        for &(offset, hole) in &self.holes {
            write_bytes(&self.bytes[done..offset], unit);
            let (directive, size) = match hole {
                Hole::Integer { size, value, minus } => (Directive::Integer { size, value, minus }, size),
                Hole::Distance { value, from } => (Directive::Leb128 { signed: false, value, minus: Some(from) }, 0),
                Hole::Label(label) => (Directive::Label(label), 0),
            };
            unit.directive(directive);
            done = offset + usize::from(size);
        }
        write_bytes(&self.bytes[done..], unit);
    }

    /// Writes the length of all that follows, which is how most tables start, and then `header` and the table.
    pub fn write_with_length(&self, header: &[u8], unit: &mut Unit) {
        let (start, end) = (unit.stream.temporary(), unit.stream.temporary());
        unit.directive(Directive::Integer { size: 4, value: Value::symbol(end), minus: Some(start) });
        unit.directive(Directive::Label(start));
        write_bytes(header, unit);
        self.write(unit);
        unit.directive(Directive::Label(end));
    }
}

fn write_bytes(bytes: &[u8], unit: &mut Unit) {
    if !bytes.is_empty() {
        unit.directive(Directive::Bytes(bytes));
    }
}

/// `label` marks the start of this unit's part of the section.
pub fn enter_section(name: &str, label: Option<Symbol>, unit: &mut Unit) {
    let kind = SectionKind::Contents;
    unit.switch_to(Section { name: name.as_bytes(), flags: Some(""), kind, entry_size: 0, group: None });
    label.into_iter().for_each(|label| unit.directive(Directive::Label(label)));
}
