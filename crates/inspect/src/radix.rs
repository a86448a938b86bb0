//! The base in which nm and size print numbers.

use base::{Result, bail};
use binary::Text;
use std::ffi::OsStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Radix {
    Octal,
    Decimal,
    Hexadecimal,
}

impl Radix {
    pub fn named(name: &OsStr) -> Result<Radix> {
        Ok(match name.as_encoded_bytes() {
            b"o" | b"8" => Radix::Octal,
            b"d" | b"10" => Radix::Decimal,
            b"x" | b"16" => Radix::Hexadecimal,
            _ => bail!("invalid radix '{}'", name.display()),
        })
    }

    /// Prints at least `width` digits.
    pub fn print(self, value: u64, width: usize, out: &mut Text) {
        match self {
            Radix::Octal => write!(out, "{value:0width$o}"),
            Radix::Decimal => write!(out, "{value:0width$}"),
            Radix::Hexadecimal => _ = out.hex(value, width),
        }
    }

    /// A number as C would write it.
    pub fn literal(self, value: u64) -> String {
        match self {
            Radix::Octal => format!("0{value:o}"),
            Radix::Decimal => value.to_string(),
            Radix::Hexadecimal => format!("{value:#x}"),
        }
    }
}
