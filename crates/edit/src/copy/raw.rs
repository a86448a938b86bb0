//! The formats with no structure: a memory image, as bytes or as Intel's hexadecimal records.

use super::image::{Image, Part};
use super::intel_hex::Records;
use super::names::lookup;
use super::pieces::{Pieces, checked_size};
use super::plan::Plan;
use base::{Result, bail};
use std::borrow::Cow;

/// The contents that are stored in memory before the program starts, by load address.
fn stored<'a>(image: &Image<'a>, plan: &Plan) -> Result<Vec<(u64, Cow<'a, [u8]>)>> {
    let is_stored = |part: &&Part| {
        let is_withheld = lookup(&plan.section_flags, part.header.name).is_some_and(|given| given.is_withheld);
        part.header.is_allocated() && !part.contents.is_empty() && !is_withheld
    };
    // A section that has been given contents no longer looks as if its segment held it.
    let original = |part: &Part<'a>| image.elf.sections.get(part.header.index as usize).copied().unwrap_or(part.header);
    let piece = |part: &Part<'a>| (image.elf.load_address(&original(part)), part.contents.clone());
    let mut pieces: Vec<_> = image.kept().filter(is_stored).map(piece).collect();
    pieces.sort_by_key(|piece| piece.0);
    if let Some((start, last)) = pieces.first().zip(pieces.last()).map(|(first, last)| (first.0, last.0)) {
        checked_size(last.max(plan.pad_to) - start)?;
        pieces.extend((plan.pad_to > last).then(|| (plan.pad_to, Cow::default())));
    }
    Ok(pieces)
}

/// Memory from the lowest address on.
pub fn binary<'a>(image: &Image<'a>, plan: &Plan) -> Result<Pieces<'a>> {
    Ok(from_lowest(stored(image, plan)?, plan))
}

fn from_lowest<'a>(mut pieces: Vec<(u64, Cow<'a, [u8]>)>, plan: &Plan) -> Pieces<'a> {
    let start = pieces.first().map_or(0, |piece| piece.0);
    pieces.iter_mut().for_each(|piece| piece.0 -= start);
    Pieces { pieces, filler: plan.gap_fill.unwrap_or(0) }
}

pub fn intel_hex<'a>(image: &Image<'a>, plan: &Plan) -> Result<Pieces<'a>> {
    let mut pieces = stored(image, plan)?;
    if let Some(&(start, _)) = pieces.first().filter(|_| plan.gap_fill.is_some() || plan.pad_to != 0) {
        pieces = vec![(start, from_lowest(pieces, plan).into_bytes().into())];
    }
    let mut records = Records::default();
    for (address, bytes) in pieces {
        if address.saturating_add(bytes.len() as u64) > 1 << 32 {
            bail!("the address {address:#x} is out of range for Intel hex");
        }
        records.data(address as u32, &bytes);
    }
    let text = records.finish(image.elf.header.entry as u32);
    Ok(Pieces { pieces: vec![(0, text.into_bytes().into())], filler: 0 })
}
