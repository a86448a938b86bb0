//! The formats with no structure: a memory image, as bytes or as Intel's hexadecimal records.

use super::image::{Image, Part};
use super::intel_hex::Records;
use super::names::lookup;
use super::pieces::{Pieces, checked_size};
use super::plan::Plan;
use base::{Result, bail};
use std::borrow::Cow;

/// A load address, and what is stored there.
type Block<'a> = (u64, &'a [u8]);

/// The contents that are stored in memory before the program starts, in the order of their sections.
fn stored<'a>(image: &'a Image, plan: &Plan) -> Vec<Block<'a>> {
    let is_stored = |part: &&Part| {
        let is_withheld = lookup(&plan.section_flags, part.header.name).is_some_and(|given| given.is_withheld);
        part.header.is_allocated() && !part.contents.is_empty() && !is_withheld
    };
    // A section that has been given contents no longer looks as if its segment held it.
    let address = |part: &Part| {
        image.elf.load_address(image.elf.sections.get(part.header.index as usize).unwrap_or(&part.header))
    };
    image.kept().filter(is_stored).map(|part| (address(part), &*part.contents)).collect()
}

/// The blocks by address, then an empty one where `--pad-to` says to end.
fn by_address<'a>(mut blocks: Vec<Block<'a>>, plan: &Plan) -> Result<Vec<Block<'a>>> {
    blocks.sort_by_key(|block| block.0);
    if let Some((&(start, _), &(last, _))) = blocks.first().zip(blocks.last()) {
        checked_size(last.max(plan.pad_to) - start)?;
        blocks.extend((plan.pad_to > last).then_some((plan.pad_to, &[][..])));
    }
    Ok(blocks)
}

/// Memory from the lowest address on. Where sections overlap, as all of an object's do, the later one shows.
pub fn binary<'a>(image: &'a Image, plan: &Plan) -> Result<Pieces<'a>> {
    let blocks = stored(image, plan);
    let lowest = blocks.iter().map(|block| block.0).min().unwrap_or(0);
    let mut pieces: Vec<(u64, Cow<[u8]>)> = Vec::new();
    for (address, bytes) in by_address(blocks.clone(), plan)? {
        match pieces.last_mut().map(|(start, piece)| ((address - lowest - *start) as usize, piece)) {
            Some((within, piece)) if within < piece.len() => {
                let length = piece.len().max(within + bytes.len());
                piece.to_mut().resize(length, 0);
            }
            _ => pieces.push((address - lowest, bytes.into())),
        }
    }
    for (address, bytes) in blocks {
        let holder = pieces.partition_point(|piece| piece.0 <= address - lowest) - 1;
        if let (start, Cow::Owned(shared)) = &mut pieces[holder] {
            shared[(address - lowest - *start) as usize..][..bytes.len()].copy_from_slice(bytes);
        }
    }
    Ok(Pieces { pieces, filler: plan.gap_fill.unwrap_or(0) })
}

/// The gaps between sections get records only on request, since a device's programmer leaves the rest of memory alone.
pub fn intel_hex(image: &Image, plan: &Plan) -> Result<Pieces<'static>> {
    let (mut records, mut end) = (Records::default(), None);
    for (address, bytes) in by_address(stored(image, plan), plan)? {
        if address.saturating_add(bytes.len() as u64) > 1 << 32 {
            bail!("the address {address:#x} is out of range for Intel hex");
        }
        let filler = plan.gap_fill.or(bytes.is_empty().then_some(0));
        if let Some((filler, gap)) = filler.zip(end.filter(|&end| end < address)) {
            records.data(gap as u32, &vec![filler; (address - gap) as usize]);
        }
        records.data(address as u32, bytes);
        end = end.max(Some(address + bytes.len() as u64));
    }
    let text = records.finish(image.elf.header.entry as u32);
    Ok(Pieces { pieces: vec![(0, text.into_bytes().into())], filler: 0 })
}
