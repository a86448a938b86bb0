//! Merging equal strings and constants.
//!
//! A section marked `SHF_MERGE` is a list of pieces, any of which may be replaced by an equal one.
//! The first section to hold a piece keeps it, and the later ones shrink. Threads cut and hash the
//! sections while one thread, taking them in order, decides who keeps what.

use crate::elf::{SHF_MERGE, SHF_STRINGS, SHF_WRITE};
use crate::input::object::{Form, Object, ObjectId, Section, SectionId};
use crate::report::text;
use crate::script::RuleId;
use crate::{Bytes, Link, symbols};
use base::{HashMap, Result, error};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// The bytes of input that share an entry of [`Pieces::index`].
const STRIDE: usize = 32;

pub struct Pieces {
    /// In order, and then one that marks the end.
    pieces: Vec<Piece>,
    /// The piece that each stride starts in. Debug information looks up a piece for every name.
    index: Vec<u32>,
    /// The ones that this section keeps.
    kept: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Piece {
    start: u32,
    /// The section that keeps it, and where.
    keeper: SectionId,
    offset: u32,
}

impl Pieces {
    /// Where the byte at `offset` of the input went.
    #[inline]
    pub fn find(&self, offset: u64) -> (SectionId, u64) {
        let mut position = self.index[(offset as usize / STRIDE).min(self.index.len() - 1)] as usize;
        while position + 2 < self.pieces.len() && u64::from(self.pieces[position + 1].start) <= offset {
            position += 1;
        }
        let piece = self.pieces[position];
        (piece.keeper, u64::from(piece.offset).wrapping_add(offset).wrapping_sub(piece.start.into()))
    }

    #[inline]
    fn bytes(&self, position: usize, contents: Bytes) -> Bytes {
        &contents[self.pieces[position].start as usize..self.pieces[position + 1].start as usize]
    }

    pub fn write(&self, contents: Bytes, output: &mut [u8]) {
        for &position in &self.kept {
            let bytes = self.bytes(position as usize, contents);
            output[self.pieces[position as usize].offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
    }

    /// Until they are merged, the pieces hold their hash in place of an offset.
    fn cut(object: &Object, id: SectionId) -> Option<Pieces> {
        let (contents, header) = (object.contents(id.index), object.header(id.index));
        let (width, is_text) = (header.entry_size as usize, header.flags.contains(SHF_STRINGS));
        let mut pieces = Vec::with_capacity(contents.len() / if is_text { 24 } else { width } + 2);
        let (mut index, mut start) = (Vec::with_capacity(contents.len().div_ceil(STRIDE)), 0);
        let mut add = |end: usize| {
            index.resize(end.div_ceil(STRIDE), pieces.len() as u32);
            pieces.push(Piece { start: start as u32, keeper: id, offset: symbols::hash(&contents[start..end]) });
            start = end;
        };
        if is_text && width == 1 {
            memchr::memchr_iter(0, contents).for_each(|last| add(last + 1));
        } else {
            let units = contents.chunks_exact(width).zip(1..);
            units
                .filter(|(unit, _)| !is_text || unit.iter().all(|byte| *byte == 0))
                .for_each(|(_, count)| add(count * width));
        }
        pieces.push(Piece { start: start as u32, keeper: id, offset: 0 });
        (start == contents.len()).then_some(Pieces { pieces, index, kept: Vec::new() })
    }
}

/// The distinct pieces that go to one place.
#[derive(Default)]
struct Pool {
    table: HashTable<(u32, u32)>,
    kept: Vec<Kept>,
}

struct Kept {
    bytes: Bytes,
    keeper: SectionId,
    offset: u32,
    alignment: u32,
}

impl Pool {
    /// Returns the size of what the section keeps.
    fn absorb(&mut self, pieces: &mut Pieces, contents: Bytes, section_alignment: u64) -> u64 {
        let mut size = 0u32;
        for position in 0..pieces.pieces.len() - 1 {
            let bytes = pieces.bytes(position, contents);
            let piece = &mut pieces.pieces[position];
            let (hash, alignment) =
                (piece.offset, 1 << (u64::from(piece.start) | section_alignment).trailing_zeros().min(31));
            let serves = |kept: &Kept| kept.bytes == bytes && kept.alignment >= alignment;
            let is_same = |&(other, index): &(u32, u32)| other == hash && serves(&self.kept[index as usize]);
            match self.table.entry(symbols::widen(hash), is_same, |(hash, _)| symbols::widen(*hash)) {
                Entry::Occupied(found) => {
                    let kept = &self.kept[found.get().1 as usize];
                    (piece.keeper, piece.offset) = (kept.keeper, kept.offset);
                }
                Entry::Vacant(place) => {
                    piece.offset = (size + alignment - 1) & !(alignment - 1);
                    size = piece.offset + bytes.len() as u32;
                    place.insert((hash, self.kept.len() as u32));
                    self.kept.push(Kept { bytes, keeper: piece.keeper, offset: piece.offset, alignment });
                    pieces.kept.push(position as u32);
                }
            }
        }
        size.into()
    }
}

fn is_mergeable(object: &Object, index: u32, section: &Section) -> bool {
    let is_constant = section.flags() & (SHF_MERGE | SHF_WRITE) == SHF_MERGE && section.relocations == 0;
    is_constant
        && section.form == Form::Plain
        && (1..1 << 31).contains(&section.size)
        && object.header(index).entry_size > 0
}

fn cut_object(id: ObjectId, object: &Object) -> Result<Vec<(SectionId, Pieces)>> {
    let mergeable = object.live_sections().filter(|(index, section)| is_mergeable(object, *index, section));
    let cut = |(index, _)| {
        let id = SectionId { object: id, index };
        let malformed =
            || error!("{}: the last entry of {} is incomplete", object.name, text(object.section_name(index)));
        Ok((id, Pieces::cut(object, id).ok_or_else(malformed)?))
    };
    mergeable.map(cut).collect()
}

pub fn merge(link: &mut Link) -> Result<()> {
    if link.options.is_relocatable() {
        return Ok(());
    }
    let (mut pools, mut merged) = (HashMap::<Option<RuleId>, Pool>::default(), Vec::new());
    let absorb = |sections: Result<Vec<(SectionId, Pieces)>>| {
        for (id, mut pieces) in sections? {
            let (section, contents) = (link.section(id), link.objects[id.object].contents(id.index));
            let size = pools.entry(section.rule).or_default().absorb(&mut pieces, contents, section.alignment());
            merged.push((id, pieces, size));
        }
        Ok(())
    };
    link.crew.pipeline(link.objects.ids(), |id| cut_object(id, &link.objects[id]), absorb)?;
    for (id, pieces, size) in merged {
        let object = &mut link.objects[id.object];
        let section = &mut object.sections[id.index as usize];
        (section.form, section.extra, section.size) = (Form::Merged, object.pieces.len() as u32, size);
        object.pieces.push(pieces);
    }
    Ok(())
}
