//! The tables that only an assembler can write, because they depend on the size of every instruction: how to
//! unwind from each address, and which source line it came from. They are written after layout.

mod frame;
mod frame_table;
mod line;
mod unit;

pub use frame::{Frames, Rule, Tables};
pub use line::{Lines, Position, Row};

use crate::machine::FixupKind;
use crate::object::{ObjectWriter, Operator, Place, SectionId, SectionSpecification, write_leb128};
use isa::Value;
use object::elf;

/// The means to write a table at the end of a section. None of them makes a gap.
impl ObjectWriter {
    fn start_table(&mut self, name: &str, flags: elf::SectionFlags, align: u8) -> SectionId {
        let kind = Some(elf::SHT_PROGBITS);
        let section =
            self.switch_to(&SectionSpecification { name: name.as_bytes(), flags, kind, ..Default::default() });
        self.sections[section].align = self.sections[section].align.max(align.into());
        self.sections.current = self.sections.end_of(section).part;
        section
    }

    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.part().data.extend_from_slice(bytes);
    }

    #[inline]
    fn put_integer(&mut self, size: u8, value: u64) {
        self.put(&value.to_le_bytes()[..size.into()]);
    }

    #[inline]
    fn put_unsigned(&mut self, value: u64) {
        write_leb128(&mut self.part().data, false, value as i64, 1);
    }

    #[inline]
    fn put_signed(&mut self, value: i64) {
        write_leb128(&mut self.part().data, true, value, 1);
    }

    fn put_string(&mut self, text: &[u8]) {
        self.put(text);
        self.put(b"\0");
    }

    fn put_value(&mut self, size: u8, value: Value) {
        self.put_integer(size, 0);
        self.fixup(size, size, FixupKind::Data, value);
    }

    fn put_place(&mut self, size: u8, place: Place) {
        let label = Value::symbol(self.label_for(place));
        self.put_value(size, label);
    }

    /// On RISC-V, the linker may have the last word.
    fn put_distance(&mut self, size: u8, from: Place, to: Place) {
        if !self.is_distance_open(from, to) {
            return self.put_integer(size, self.address(to).wrapping_sub(self.address(from)));
        }
        let [from, to] = [from, to].map(|place| Value::symbol(self.label_for(place)));
        let distance = self.combine(Operator::Subtract, to, from).expect("labels can be subtracted");
        self.put_value(size, distance);
    }

    /// Writes what `write` does, after four bytes that say how long that is.
    fn put_with_length(&mut self, write: impl FnOnce(&mut Self)) {
        self.put_integer(4, 0);
        let start = self.part().data.len();
        write(self);
        let data = &mut self.part().data;
        let length = (data.len() - start) as u32;
        data[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }
}
