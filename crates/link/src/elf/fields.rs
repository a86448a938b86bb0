//! Little-endian fields, read and written one after another.

use super::{Class, Record};
use crate::Bytes;

#[inline]
pub fn u16_at(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

#[inline]
pub fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

/// The string at `offset` in a string table; empty if there is none.
#[inline]
pub fn string_at(table: Bytes, offset: u32) -> Bytes {
    let rest = table.get(offset as usize..).unwrap_or_default();
    &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
}

/// The fields of one record that is known to be whole.
pub struct Reader {
    bytes: Bytes,
    pub class: Class,
}

impl Reader {
    #[inline(always)]
    pub fn of_record(table: Bytes, index: usize, size: usize, class: Class) -> Option<Reader> {
        Some(Reader { bytes: table.get(index * size..)?.get(..size)?, class })
    }

    #[inline(always)]
    pub fn take<const N: usize>(&mut self) -> [u8; N] {
        let (field, rest) = self.bytes.split_first_chunk().expect("a record is as long as its fields");
        self.bytes = rest;
        *field
    }

    #[inline(always)]
    pub fn u16(&mut self) -> u16 {
        u16::from_le_bytes(self.take())
    }

    #[inline(always)]
    pub fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.take())
    }

    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        match self.class {
            Class::Elf32 => self.u32().into(),
            Class::Elf64 => u64::from_le_bytes(self.take()),
        }
    }

    #[inline(always)]
    pub fn signed_word(&mut self) -> i64 {
        match self.class {
            Class::Elf32 => (self.u32() as i32).into(),
            Class::Elf64 => self.word() as i64,
        }
    }
}

/// Fills a zeroed buffer whose size was worked out beforehand.
pub struct Writer<'a> {
    rest: &'a mut [u8],
    pub class: Class,
}

impl<'a> Writer<'a> {
    pub fn new(buffer: &'a mut [u8], class: Class) -> Self {
        Writer { rest: buffer, class }
    }

    /// Hands over the next `size` bytes.
    #[inline(always)]
    pub fn take(&mut self, size: usize) -> &'a mut [u8] {
        self.rest.split_off_mut(..size).expect("a section is as large as its contents")
    }

    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.take(bytes.len()).copy_from_slice(bytes);
    }

    /// Writes `text` and its terminator.
    #[inline]
    pub fn string(&mut self, text: &[u8]) {
        self.take(text.len() + 1)[..text.len()].copy_from_slice(text);
    }

    #[inline(always)]
    pub fn u16(&mut self, value: u16) {
        self.bytes(&value.to_le_bytes());
    }

    #[inline(always)]
    pub fn u32(&mut self, value: u32) {
        self.bytes(&value.to_le_bytes());
    }

    #[inline(always)]
    pub fn word(&mut self, value: u64) {
        match self.class {
            Class::Elf32 => self.u32(value as u32),
            Class::Elf64 => self.bytes(&value.to_le_bytes()),
        }
    }

    #[inline(always)]
    pub fn record(&mut self, record: &impl Record) {
        record.write(self);
    }
}
