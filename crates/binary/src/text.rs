//! Text on its way to standard output.
//!
//! Listings run to millions of lines, and `format!` would be most of their cost, so the columns of
//! a row have methods of their own. `write!` serves for headings. Neither can fail: the first error
//! is kept for [`Text::finish`].

use base::{Error, Result};
use std::fmt;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// What a pipe holds.
const FLUSH_SIZE: usize = 64 << 10;
const DIGITS: &[u8; 16] = b"0123456789abcdef";

/// The default one only gathers its text, for [`Text::bytes`].
#[derive(Default)]
pub struct Text {
    bytes: Vec<u8>,
    is_output: bool,
    failure: Option<io::Error>,
}

impl Text {
    pub(crate) fn standard_output() -> Text {
        Text { bytes: Vec::with_capacity(FLUSH_SIZE + 4096), is_output: true, failure: None }
    }

    /// The text that has not been written out.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
    }

    #[inline]
    pub fn put(&mut self, text: impl AsRef<[u8]>) -> &mut Text {
        self.bytes.extend_from_slice(text.as_ref());
        self
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) -> &mut Text {
        self.bytes.push(byte);
        self
    }

    pub fn path(&mut self, path: &Path) -> &mut Text {
        self.put(path.as_os_str().as_bytes())
    }

    #[inline]
    pub fn spaces(&mut self, count: usize) -> &mut Text {
        self.fill(b' ', count)
    }

    #[inline]
    fn fill(&mut self, byte: u8, count: usize) -> &mut Text {
        // One store of a fixed size beats a call to memset.
        let end = self.bytes.len() + count;
        self.bytes.extend_from_slice(&[byte; 32]);
        self.bytes.resize(end, byte);
        self
    }

    /// `%-*s`
    #[inline]
    pub fn left(&mut self, text: impl AsRef<[u8]>, width: usize) -> &mut Text {
        self.put(&text).spaces(width.saturating_sub(text.as_ref().len()))
    }

    /// `%*s`
    #[inline]
    pub fn right(&mut self, text: impl AsRef<[u8]>, width: usize) -> &mut Text {
        self.spaces(width.saturating_sub(text.as_ref().len())).put(text)
    }

    /// `%0*x`, for widths up to 16.
    #[inline]
    pub fn hex(&mut self, value: u64, width: usize) -> &mut Text {
        let length = hex_length(value).max(width);
        let (end, leading) = (self.bytes.len() + length, value << (64 - 4 * length));
        self.put(hex_digits((leading >> 32) as u32)).put(hex_digits(leading as u32));
        self.bytes.truncate(end);
        self
    }

    /// `%*x`
    #[inline]
    pub fn spaced_hex(&mut self, value: u64, width: usize) -> &mut Text {
        self.spaces(width.saturating_sub(hex_length(value))).hex(value, 0)
    }

    /// Two digits for each byte.
    #[inline]
    pub fn hex_bytes(&mut self, bytes: &[u8]) -> &mut Text {
        for &byte in bytes {
            self.put([DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]]);
        }
        self
    }

    /// The bytes that are printable ASCII, with a dot for each of the others.
    pub fn printable(&mut self, bytes: &[u8]) -> &mut Text {
        self.bytes.extend(bytes.iter().map(|&byte| if (b' '..=b'~').contains(&byte) { byte } else { b'.' }));
        self
    }

    /// `%*u`
    #[inline]
    pub fn decimal(&mut self, mut value: u64, width: usize) -> &mut Text {
        let length = value.checked_ilog10().map_or(1, |power| power as usize + 1);
        self.spaces(length.max(width));
        for digit in self.bytes.iter_mut().rev().take(length) {
            *digit = b'0' + (value % 10) as u8;
            value /= 10;
        }
        self
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.bytes.push(b'\n');
        if self.bytes.len() >= FLUSH_SIZE {
            self.flush();
        }
    }

    /// What `write!` calls.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        self.bytes.write_fmt(arguments).expect("a vector takes any text");
    }

    /// Writes out what has gathered. If the reader has gone, as `head` does, the process ends.
    pub fn flush(&mut self) {
        if !self.is_output || self.bytes.is_empty() {
            return;
        }
        let mut stream = io::stdout().lock();
        match stream.write_all(&self.bytes).and_then(|()| stream.flush()) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
            Err(cause) => self.failure = Some(cause),
            Ok(()) => {}
        }
        self.bytes.clear();
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.flush();
        self.failure.map_or(Ok(()), |cause| Err(Error::io("write", Path::new("standard output"), &cause)))
    }
}

#[inline]
fn hex_length(value: u64) -> usize {
    (value | 1).ilog2() as usize / 4 + 1
}

/// All eight digits at once: spreads each nibble into a byte of its own, then adds `'0'` to every
/// byte, and the distance from there to `'a'` to those past nine.
#[inline]
fn hex_digits(value: u32) -> [u8; 8] {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let mut spread = u64::from(value);
    spread = (spread | spread << 16) & 0x0000_ffff_0000_ffff;
    spread = (spread | spread << 8) & 0x00ff_00ff_00ff_00ff;
    spread = (spread | spread << 4) & (15 * EACH);
    let letters = (spread + 6 * EACH) >> 4 & EACH;
    (spread + u64::from(b'0') * EACH + letters * u64::from(b'a' - b'0' - 10)).to_be_bytes()
}
