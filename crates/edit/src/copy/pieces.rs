//! An output as pieces at offsets, so that neither the input's sections nor the gaps need be copied.

use base::{Result, bail};
use std::borrow::Cow;
use std::io::{self, Read, Write};

/// Where pieces overlap the earlier wins, and gaps get `filler`.
pub struct Pieces<'a> {
    pub pieces: Vec<(u64, Cow<'a, [u8]>)>,
    pub filler: u8,
}

impl Pieces<'_> {
    pub fn write_to(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.pieces.sort_by_key(|piece| piece.0);
        let mut position = 0;
        for (offset, bytes) in &self.pieces {
            if *offset > position {
                io::copy(&mut io::repeat(self.filler).take(offset - position), out)?;
            }
            out.write_all(bytes.get(position.saturating_sub(*offset) as usize..).unwrap_or_default())?;
            position = position.max(offset + bytes.len() as u64);
        }
        Ok(())
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).expect("a vector takes any bytes");
        bytes
    }
}

/// Refuses a stretch of filler so long that only a mistake or a damaged file would ask for it.
pub fn checked_size(size: u64) -> Result<u64> {
    if size > 1 << 32 {
        bail!("the output would have more than 4 GiB of padding");
    }
    Ok(size)
}
