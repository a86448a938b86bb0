//! Notes: small records, such as the build ID, whose meaning depends on their owner's name.

use super::*;
use object::read::elf::NoteIterator;

pub struct Note<'a> {
    pub owner: &'a [u8],
    pub kind: NoteType,
    pub description: &'a [u8],
}

impl<'a> Elf<'a> {
    /// The notes in the `bytes` of a section or segment with this alignment.
    pub fn notes(&self, bytes: &'a [u8], align: u64) -> Result<Vec<Note<'a>>> {
        // A note's header is the same in both classes.
        let notes = NoteIterator::<FileHeader64<_>>::new(self.endian, align, bytes).map_err(malformed)?;
        let notes = notes.map(|note| {
            note.map(|note| Note { owner: note.name(), kind: note.n_type(self.endian), description: note.desc() })
        });
        notes.collect::<object::Result<_>>().map_err(malformed)
    }
}
