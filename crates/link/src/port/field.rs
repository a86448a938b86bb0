//! Where a relocation's value goes.
//!
//! In data, and in x86's code, a field is a few whole bytes. An instruction of fixed size has less
//! room, and keeps the value's bits wherever the rest of its encoding leaves a gap.

use std::ops::RangeInclusive;

/// A run of a value's bits, from the highest to the lowest, and the bit of the instruction that
/// takes the lowest. The instruction is read as one little-endian number.
pub type Bits = (u8, u8, u8);

#[derive(Clone, Copy)]
pub struct Field {
    pub size: u8,
    /// Whether it holds the value as it is, in whole bytes.
    pub is_plain: bool,
    /// The low bits that are not stored, and so must be zero.
    unstored: u8,
    least: i64,
    most: i64,
    bits: &'static [Bits],
    adapt: Option<Adapt>,
    coding: Option<&'static Coding>,
    variant: Option<Variant>,
}

/// Turns a value's bits into those that are stored, and back.
pub(super) struct Coding {
    /// `None` if nothing stands for the value.
    pub encode: fn(i64) -> Option<i64>,
    pub decode: fn(i64) -> i64,
}

/// Gives what to store for a value. It may read and change the place, which is the start of its slice.
type Adapt = fn(place: &mut [u8], value: u64) -> u64;

/// Gives the field that the instruction in a place has, where one relocation serves several.
type Variant = fn(place: &[u8]) -> &'static Field;

impl Field {
    pub(super) const NONE: Field = Field::bytes(0);
    pub(super) const WORD32: Field = Field::bytes(4);
    pub(super) const WORD64: Field = Field::bytes(8);

    /// Whole bytes, which keep what fits of any value.
    pub(super) const fn bytes(size: u8) -> Field {
        let (least, most) = (i64::MIN, i64::MAX);
        Field { size, is_plain: true, unstored: 0, least, most, bits: &[], adapt: None, coding: None, variant: None }
    }

    /// Some of the bits of an instruction, which keep what fits of any value.
    pub(super) const fn bits(size: u8, bits: &'static [Bits]) -> Field {
        Field { is_plain: false, bits, ..Field::bytes(size) }
    }

    pub(super) const fn within(self, least: i64, most: i64) -> Field {
        Field { least, most, ..self }
    }

    pub(super) const fn signed(self, width: u8) -> Field {
        self.within(-1 << (width - 1), (1 << (width - 1)) - 1)
    }

    pub(super) const fn unsigned(self, width: u8) -> Field {
        self.within(0, (1 << width) - 1)
    }

    /// For a field that the program may read as signed or as unsigned.
    pub(super) const fn either(self, width: u8) -> Field {
        self.within(-1 << (width - 1), (1 << width) - 1)
    }

    pub(super) const fn aligned(self, alignment: u8) -> Field {
        Field { unstored: alignment - 1, ..self }
    }

    pub(super) const fn adapted(self, adapt: Adapt) -> Field {
        Field { is_plain: false, adapt: Some(adapt), ..self }
    }

    pub(super) const fn coded(self, coding: &'static Coding) -> Field {
        Field { coding: Some(coding), ..self }
    }

    pub(super) const fn varying(self, variant: Variant) -> Field {
        Field { variant: Some(variant), ..self }
    }

    fn at(&self, place: &[u8]) -> &Field {
        self.variant.map_or(self, |variant| variant(place))
    }

    #[inline(always)]
    pub fn range(&self) -> RangeInclusive<i64> {
        self.least..=self.most
    }

    pub fn alignment(&self) -> u64 {
        u64::from(self.unstored) + 1
    }

    /// `place` starts with the field. Returns whether the value has the alignment or the form that it needs.
    #[inline(always)]
    pub fn store(&self, place: &mut [u8], value: u64) -> bool {
        if !self.is_plain {
            return self.encode(place, value);
        }
        write_number(&mut place[..self.size.into()], value);
        true
    }

    fn encode(&self, place: &mut [u8], value: u64) -> bool {
        let adapted = self.adapt.map_or(value, |adapt| adapt(place, value));
        self.store_addend(place, adapted as i64) && value as u8 & self.at(place).unstored == 0
    }

    /// The inverse of [`load`](Field::load). Returns whether the field has a code for the addend.
    pub fn store_addend(&self, place: &mut [u8], addend: i64) -> bool {
        let place = &mut place[..self.size.into()];
        let Some(value) = self.coding.map_or(Some(addend), |coding| (coding.encode)(addend)) else { return false };
        let (value, bits) = (value as u64, self.at(place).bits);
        let insert = |instruction: u64, &(high, low, at): &Bits| {
            let mask = (2 << (high - low)) - 1;
            instruction & !(mask << at) | (value >> low & mask) << at
        };
        write_number(place, if bits.is_empty() { value } else { bits.iter().fold(read_number(place), insert) });
        true
    }

    /// The addend of a relocation that has no explicit one. It is always signed.
    pub fn load(&self, place: &[u8]) -> i64 {
        let (stored, bits) = (read_number(&place[..self.size.into()]), self.at(place).bits);
        let extract = |value: u64, &(high, low, at): &Bits| value | (stored >> at & ((2 << (high - low)) - 1)) << low;
        let (value, width) = match bits.iter().map(|(high, ..)| high + 1).max() {
            Some(width) => (bits.iter().fold(0, extract), width),
            None => (stored, 8 * self.size.max(1)),
        };
        let value = (value << (64 - width)) as i64 >> (64 - width);
        self.coding.map_or(value, |coding| (coding.decode)(value))
    }

    /// A four-byte instruction with `value` in this field.
    pub(super) fn fill(&self, instruction: u32, value: u64) -> u32 {
        let mut bytes = instruction.to_le_bytes();
        self.store(&mut bytes, value);
        u32::from_le_bytes(bytes)
    }
}

pub(super) fn read_number(place: &[u8]) -> u64 {
    match *place {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => place.iter().rfold(0, |value, byte| value << 8 | u64::from(*byte)),
    }
}

#[inline(always)]
fn write_number(place: &mut [u8], value: u64) {
    match place.len() {
        4 => place.copy_from_slice(&(value as u32).to_le_bytes()),
        8 => place.copy_from_slice(&value.to_le_bytes()),
        size => place.copy_from_slice(&value.to_le_bytes()[..size]),
    }
}

/// Fills the start of `code` with four-byte instructions.
pub(super) fn write_instructions(code: &mut [u8], instructions: &[u32]) {
    code.as_chunks_mut().0.iter_mut().zip(instructions).for_each(|(place, word)| *place = word.to_le_bytes());
}
