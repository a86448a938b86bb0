//! Interned spellings. Each is hashed once, as it is scanned; from then on it is an index, and each
//! stage keeps what it knows about a name in a vector of its own.
//!
//! Nine identifiers in ten fit in sixteen bytes, so an entry holds that much of its spelling itself,
//! and finding it takes one multiplication and one comparison, with no loop over its bytes.

use crate::{IdVec, define_id};
use std::borrow::Cow;

define_id! {
    /// A spelling in [`Names`]. Equal spellings have equal names, numbered in order of first sight.
    pub struct Name;
}

const HEAD: usize = 16;

pub struct Names {
    /// Open addressing. The length is a power of two, and at least a quarter of the slots are free.
    slots: Vec<Slot>,
    entries: IdVec<Name, Entry>,
    /// The spellings that are longer than a head, in full.
    long_text: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    name: Option<Name>,
}

struct Entry {
    /// The first bytes, padded with zeros.
    head: [u8; HEAD],
    length: u32,
    long_start: u32,
}

/// A spelling, made ready to be looked up.
#[derive(Clone, Copy)]
struct Key<'a> {
    spelling: &'a [u8],
    head: u128,
    hash: u32,
}

/// For each length, the bits of a head that it covers.
static MASKS: [u128; HEAD + 1] = {
    let (mut masks, mut length) = ([u128::MAX; HEAD + 1], 0);
    while length < HEAD {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

/// Folds sixteen bytes into a hash. The constants are digits of pi.
#[inline(always)]
fn mix(hash: u64, chunk: u128) -> u64 {
    let (low, high) = (chunk as u64 ^ 0x243f_6a88_85a3_08d3, (chunk >> 64) as u64 ^ 0x9319_8a2e_0370_7345 ^ hash);
    let product = u128::from(low) * u128::from(high);
    product as u64 ^ (product >> 64) as u64
}

impl<'a> Key<'a> {
    /// The key of the first `length` bytes of `text`. Bytes after those are read, and masked off.
    #[inline(always)]
    fn new(text: &'a [u8], length: usize) -> Key<'a> {
        let spelling = &text[..length];
        let first = text.first_chunk().copied().unwrap_or_else(|| padded(spelling));
        let head = u128::from_le_bytes(first) & MASKS[length.min(HEAD)];
        let mut hash = mix(0, head);
        let mut rest = spelling;
        while let Some((before, last)) = rest.split_last_chunk().filter(|_| rest.len() > HEAD) {
            (hash, rest) = (mix(hash, u128::from_le_bytes(*last)), before);
        }
        Key { spelling, head, hash: hash as u32 }
    }
}

#[cold]
fn padded(spelling: &[u8]) -> [u8; HEAD] {
    let mut head = [0; HEAD];
    head[..spelling.len()].copy_from_slice(spelling);
    head
}

impl Default for Names {
    fn default() -> Names {
        Names::with_capacity(64)
    }
}

impl Names {
    pub fn with_capacity(names: usize) -> Names {
        let slots = vec![Slot::default(); (2 * names).next_power_of_two().max(4)];
        Names { slots, entries: IdVec::with_capacity(names), long_text: Vec::with_capacity(4 * names) }
    }

    pub fn intern(&mut self, spelling: &[u8]) -> Name {
        self.intern_prefix(spelling, spelling.len())
    }

    /// Interns the first `length` bytes of `text`. It is quickest when `text` runs on past them.
    #[inline(always)]
    pub fn intern_prefix(&mut self, text: &[u8], length: usize) -> Name {
        let key = Key::new(text, length);
        self.find(key).unwrap_or_else(|slot| self.insert(key.spelling, key.head, key.hash, slot))
    }

    /// The name with this spelling, if it has been seen.
    pub fn get(&self, spelling: &[u8]) -> Option<Name> {
        self.find(Key::new(spelling, spelling.len())).ok()
    }

    /// The key's name, or else the free slot where it belongs.
    #[inline(always)]
    fn find(&self, key: Key) -> Result<Name, usize> {
        let mut index = key.hash as usize;
        loop {
            index &= self.slots.len() - 1;
            let Slot { hash, name: Some(name) } = self.slots[index] else { return Err(index) };
            if hash == key.hash && self.is_spelt(name, key) {
                return Ok(name);
            }
            index += 1;
        }
    }

    #[inline(always)]
    fn is_spelt(&self, name: Name, key: Key) -> bool {
        let entry = &self.entries[name];
        u128::from_le_bytes(entry.head) == key.head
            && entry.length as usize == key.spelling.len()
            && (key.spelling.len() <= HEAD || self.bytes(name) == key.spelling)
    }

    #[inline(never)]
    fn insert(&mut self, spelling: &[u8], head: u128, hash: u32, slot: usize) -> Name {
        let (length, long_start) = (spelling.len() as u32, self.long_text.len() as u32);
        if spelling.len() > HEAD {
            self.long_text.extend_from_slice(spelling);
        }
        let name = self.entries.push(Entry { head: head.to_le_bytes(), length, long_start });
        self.slots[slot] = Slot { hash, name: Some(name) };
        let quarters_allowed = if self.is_small() { 2 } else { 3 };
        if 4 * self.entries.len() > quarters_allowed * self.slots.len() {
            self.grow();
        }
        name
    }

    /// A small table grows early and in long steps to save time, and a large one late and in short steps to save memory.
    fn is_small(&self) -> bool {
        self.slots.len() < 1 << 17
    }

    #[cold]
    fn grow(&mut self) {
        let factor = if self.is_small() { 4 } else { 2 };
        let mut slots = vec![Slot::default(); factor * self.slots.len()];
        let mask = slots.len() - 1;
        for slot in self.slots.iter().filter(|slot| slot.name.is_some()) {
            let mut index = slot.hash as usize & mask;
            while slots[index].name.is_some() {
                index = (index + 1) & mask;
            }
            slots[index] = *slot;
        }
        self.slots = slots;
    }

    #[inline]
    pub fn bytes(&self, name: Name) -> &[u8] {
        let entry = &self.entries[name];
        let length = entry.length as usize;
        entry.head.get(..length).unwrap_or_else(|| &self.long_text[entry.long_start as usize..][..length])
    }

    /// The spelling as text for a message.
    pub fn show(&self, name: Name) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(name))
    }

    /// Every name so far.
    pub fn all(&self) -> impl ExactSizeIterator<Item = Name> + use<> {
        self.entries.ids()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_every_length_keep_their_names_as_the_table_grows() {
        let spellings: Vec<String> = (0..3000).map(|number| format!("{number:_>0$}", number % 70)).collect();
        let mut names = Names::default();
        let interned: Vec<Name> = spellings.iter().map(|spelling| names.intern(spelling.as_bytes())).collect();
        for (spelling, name) in spellings.iter().zip(interned) {
            let followed = format!("{spelling} = some_other_identifier");
            assert_eq!(names.intern_prefix(followed.as_bytes(), spelling.len()), name);
            assert_eq!(names.bytes(name), spelling.as_bytes());
        }
        assert_eq!(names.all().len(), spellings.len());
    }
}
