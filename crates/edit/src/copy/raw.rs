//! The formats with no structure: a memory image, as bytes or as Intel's hexadecimal records.

use super::image::{Entry, Image, Part};
use super::layout::{Pieces, checked_size};
use super::plan::{Format, Plan};
use super::sections::lookup;
use base::{Result, bail};
use binary::elf::*;
use std::borrow::Cow;
use std::path::Path;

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
    records.finish(image.elf.header.entry as u32);
    Ok(Pieces { pieces: vec![(0, records.text.into_bytes().into())], filler: 0 })
}

/// A record has a 16-bit address. The rest comes from an earlier record: an 8086 segment within the
/// first mebibyte, and the upper half of the address beyond it.
#[derive(Default)]
struct Records {
    text: String,
    base: u32,
}

enum Record {
    Data = 0,
    End = 1,
    Segment = 2,
    SegmentedStart = 3,
    UpperHalf = 4,
    Start = 5,
}

const SEGMENTED_LIMIT: u32 = 1 << 20;

impl Records {
    fn push(&mut self, kind: Record, address: u16, data: &[u8]) {
        let mut bytes = [&[data.len() as u8][..], &address.to_be_bytes(), &[kind as u8], data].concat();
        bytes.push(bytes.iter().fold(0, |checksum: u8, &byte| checksum.wrapping_sub(byte)));
        self.text.push(':');
        self.text.extend(
            bytes
                .iter()
                .flat_map(|byte| [byte >> 4, byte & 15])
                .map(|digit| char::from(b"0123456789ABCDEF"[usize::from(digit)])),
        );
        self.text.push_str("\r\n");
    }

    fn data(&mut self, mut address: u32, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            self.set_base(address & !0xffff);
            let (line, rest) = bytes.split_at(bytes.len().min(16).min(0x10000 - (address as usize & 0xffff)));
            self.push(Record::Data, address as u16, line);
            (address, bytes) = (address.wrapping_add(line.len() as u32), rest);
        }
    }

    fn set_base(&mut self, base: u32) {
        match std::mem::replace(&mut self.base, base) {
            old if old == base => {}
            _ if base < SEGMENTED_LIMIT => self.push(Record::Segment, 0, &[(base >> 12) as u8, 0]),
            old => {
                if (1..SEGMENTED_LIMIT).contains(&old) {
                    self.push(Record::Segment, 0, &[0, 0]);
                }
                self.push(Record::UpperHalf, 0, &base.to_be_bytes()[..2]);
            }
        }
    }

    fn finish(&mut self, entry: u32) {
        match entry {
            0 => {}
            1..SEGMENTED_LIMIT => {
                self.push(Record::SegmentedStart, 0, &(entry >> 16 << 28 | entry & 0xffff).to_be_bytes())
            }
            _ => self.push(Record::Start, 0, &entry.to_be_bytes()),
        }
        self.push(Record::End, 0, &[]);
    }
}

/// An object whose `.data` holds `bytes`, with the symbols `_binary_NAME_start`, `_end` and `_size`.
pub fn wrap(path: &Path, bytes: &[u8], format: Option<Format>) -> Result<Vec<u8>> {
    let elf = match format {
        Some(Format::Elf { machine, is_64 }) => Elf::blank(machine, is_64),
        _ => Elf::blank(EM_NONE, true),
    };
    let mut image = Image::read(&elf)?;
    image.add(
        b".data",
        Section { kind: SHT_PROGBITS, flags: SHF_ALLOC | SHF_WRITE, align: 1, ..Section::default() },
        bytes.to_vec(),
    );
    let legal = |byte: &u8| if byte.is_ascii_alphanumeric() { char::from(*byte) } else { '_' };
    let (stem, size): (String, _) =
        (path.as_os_str().as_encoded_bytes().iter().map(legal).collect(), bytes.len() as u64);
    image.symbols.push(None);
    for (suffix, place, value) in
        [("start", Place::Section(1), 0), ("end", Place::Section(1), size), ("size", Place::Absolute, size)]
    {
        let symbol =
            Symbol { name: b"", value, size: 0, kind: STT_NOTYPE, binding: STB_GLOBAL, other: SymbolOther(0), place };
        image.symbols.push(Some(Entry { symbol, name: format!("_binary_{stem}_{suffix}").into_bytes().into() }));
    }
    super::layout::write(image).map(Pieces::into_bytes)
}
