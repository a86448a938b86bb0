//! The directives that put data, or room for it, in the current section.

use super::Parser;
use super::cursor::{Cursor, parse_integer, show};
use crate::object::{Fill, GapKind, LARGEST_SECTION};
use base::{Result, bail, error};
use isa::{Modifier, Value};
use rustc_apfloat::{Float, Round, Status};

/// How an alignment is written.
#[derive(Clone, Copy)]
pub enum Alignment {
    Bytes,
    Power,
}

impl Parser<'_> {
    #[inline]
    pub(crate) fn integers(&mut self, cursor: &mut Cursor, size: u8) -> Result<()> {
        self.list(cursor, |parser, cursor| parser.expression(cursor).and_then(|value| parser.out.integer(size, value)))
    }

    /// Only a plain number can be wider than 64 bits.
    pub(super) fn octaword(&mut self, cursor: &mut Cursor) -> Result<()> {
        let plain = cursor.attempt(|cursor| {
            let is_negative = cursor.eat(b'-');
            let number = parse_integer(cursor.word()).filter(|_| matches!(cursor.peek(), b',' | b'\n'))?;
            Some(if is_negative { number.wrapping_neg() } else { number })
        });
        let number = plain.map_or_else(|| self.constant(cursor).map(|number| number as u128), Ok)?;
        self.out.bytes(&number.to_le_bytes())
    }

    pub(super) fn leb128s(&mut self, cursor: &mut Cursor, signed: bool) -> Result<()> {
        self.list(cursor, |parser, cursor| parser.expression(cursor).and_then(|value| parser.out.leb128(signed, value)))
    }

    /// Strings with no comma between them are one string.
    pub(super) fn strings(&mut self, cursor: &mut Cursor, width: u8, is_terminated: bool) -> Result<()> {
        self.list(cursor, |parser, cursor| {
            let mut text = cursor.string()?;
            while cursor.peek() == b'"' {
                text.to_mut().extend_from_slice(&cursor.string()?);
            }
            match width {
                1 => parser.out.bytes(&text)?,
                _ => text.iter().try_for_each(|&byte| parser.out.integer(width, Value::number(byte.into())))?,
            }
            parser.out.bytes(&[0; 8][..usize::from(is_terminated) * usize::from(width)])
        })
    }

    /// A number may start with `0` and a letter for its type, as in `0f1.5`.
    pub(crate) fn float<F: Float>(&mut self, cursor: &mut Cursor) -> Result<()> {
        let written = cursor.take_while(|byte| byte != b',');
        let mut text = String::from_utf8_lossy(written).to_ascii_lowercase().replace(char::is_whitespace, "");
        if let [b'0', b'f' | b'd' | b'r' | b'e' | b't', _, ..] = text.as_bytes() {
            text.drain(..2);
        }
        let size = F::BITS / 8;
        let magnitude = match text.trim_start_matches(['+', '-']) {
            "inf" | "infinity" => F::INFINITY,
            // GNU's NaN has every bit of its significand set.
            "nan" | "qnan" => F::from_bits(u128::MAX >> (129 - F::BITS)),
            digits => {
                let parsed = F::from_str_r(digits, Round::NearestTiesToEven)
                    .ok()
                    .filter(|parsed| !parsed.status.contains(Status::OVERFLOW));
                parsed.ok_or_else(|| error!("bad floating-point number `{}'", show(written)))?.value
            }
        };
        let number = if text.starts_with('-') { -magnitude } else { magnitude };
        self.out.bytes(&number.to_bits().to_le_bytes()[..size])
    }

    /// `.skip count, value`
    pub(super) fn skip(&mut self, cursor: &mut Cursor, size: u8) -> Result<()> {
        let count = self.expression(cursor)?;
        let value = self.optional_number(cursor)?.unwrap_or(0);
        self.out.fill(count, Fill::pattern(size, value))
    }

    /// `.fill count, size, value`
    pub(super) fn fill(&mut self, cursor: &mut Cursor) -> Result<()> {
        let count = self.expression(cursor)?;
        let size = self.optional_number::<u64>(cursor)?.unwrap_or(1).min(8) as u8;
        let value = self.optional_number(cursor)?.unwrap_or(0);
        if size == 0 {
            return Ok(());
        } else if count.as_number() != Some(0) && self.out.would_lose(Fill::pattern(size, value)) {
            bail!("attempt to store a non-zero value in a section that holds only zeros");
        }
        self.out.fill(count, Fill::pattern(size, value))
    }

    /// `.org place, byte`
    pub(super) fn origin(&mut self, cursor: &mut Cursor) -> Result<()> {
        let place = self.expression(cursor)?;
        let byte = self.optional_number::<i64>(cursor)?.unwrap_or(0) as u8;
        let to = self.out.symbol_for(place);
        self.out.gap(GapKind::Advance { to, byte });
        Ok(())
    }

    /// `.balign alignment, pattern, most`
    pub(crate) fn align(&mut self, cursor: &mut Cursor, alignment: Alignment, pattern_size: u8) -> Result<()> {
        let amount: u64 = if cursor.is_at_end() { 0 } else { self.number(cursor)? };
        let bytes = match alignment {
            Alignment::Bytes => amount,
            Alignment::Power => 1 << amount.min(63),
        };
        let fill = self.optional_number(cursor)?.map(|pattern| Fill::pattern(pattern_size, pattern));
        let most = self.optional_number(cursor)?.filter(|&most| most != 0);
        self.out.align(bytes, most, fill)
    }

    /// `.incbin "file", skip, count`
    pub(super) fn include_bytes(&mut self, cursor: &mut Cursor) -> Result<()> {
        let name = cursor.string()?;
        let skip: u32 = self.optional_number(cursor)?.unwrap_or(0);
        let count: Option<u32> = self.optional_number(cursor)?.filter(|&count| count != 0);
        let (_, contents) = self.read_file(&name, u64::from(skip) + count.map_or(LARGEST_SECTION + 1, u64::from))?;
        match contents.get(skip as usize..) {
            Some(bytes) if count.is_none_or(|count| bytes.len() == count as usize) => {
                self.out.count_bulk(bytes.len() as u64)?;
                self.out.bytes(bytes)
            }
            _ => bail!("`{}' has only {} bytes", show(&name), contents.len()),
        }
    }

    /// `.reloc place, type, value`
    pub(super) fn relocation(&mut self, cursor: &mut Cursor) -> Result<()> {
        let place = self.expression(cursor)?;
        cursor.expect(b',')?;
        let name = cursor.word();
        let kind = self
            .out
            .machine
            .relocation_named(name)
            .ok_or_else(|| error!("unrecognized relocation type `{}'", show(name)))?;
        let value = if cursor.eat(b',') { self.expression(cursor)? } else { Value::number(0) };
        if value.modifier != Modifier::None {
            bail!("the relocation has its type already, so @{} is not allowed", value.modifier.name());
        }
        self.out.explicit_relocation(place, kind, value);
        Ok(())
    }
}
