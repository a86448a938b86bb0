//! Interned spellings. Each is hashed once, as it is scanned; from then on it is an index, and each
//! stage keeps what it knows about a name in a vector of its own.

use crate::{IdVec, define_id};
use hashbrown::HashTable;
use std::borrow::Cow;
use std::hash::{BuildHasher, Hasher};

define_id! {
    /// A spelling in [`Names`]. Equal spellings have equal names, numbered in order of first sight.
    pub struct Name;
}

#[derive(Default)]
pub struct Names {
    table: HashTable<Name>,
    spans: IdVec<Name, Span>,
    text: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    #[inline]
    fn of(self, text: &[u8]) -> &[u8] {
        &text[self.start as usize..self.end as usize]
    }
}

#[inline]
fn hash(spelling: &[u8]) -> u64 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    hasher.write(spelling);
    hasher.finish()
}

impl Names {
    pub fn with_capacity(names: usize) -> Names {
        let text = Vec::with_capacity(16 * names);
        Names { table: HashTable::with_capacity(names), spans: IdVec::with_capacity(names), text }
    }

    #[inline]
    pub fn intern(&mut self, spelling: &[u8]) -> Name {
        let hash = hash(spelling);
        self.find(hash, spelling).unwrap_or_else(|| self.insert(hash, spelling))
    }

    /// The name with this spelling, if it has been seen.
    pub fn get(&self, spelling: &[u8]) -> Option<Name> {
        self.find(hash(spelling), spelling)
    }

    #[inline]
    fn find(&self, hash: u64, spelling: &[u8]) -> Option<Name> {
        self.table.find(hash, |&name| self.bytes(name) == spelling).copied()
    }

    fn insert(&mut self, spelling_hash: u64, spelling: &[u8]) -> Name {
        let start = self.text.len() as u32;
        self.text.extend_from_slice(spelling);
        let name = self.spans.push(Span { start, end: self.text.len() as u32 });
        self.table.insert_unique(spelling_hash, name, |&name| hash(self.spans[name].of(&self.text)));
        name
    }

    #[inline]
    pub fn bytes(&self, name: Name) -> &[u8] {
        self.spans[name].of(&self.text)
    }

    /// The spelling as text for a message.
    pub fn show(&self, name: Name) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(name))
    }

    /// Every name so far.
    pub fn all(&self) -> impl ExactSizeIterator<Item = Name> + use<> {
        self.spans.ids()
    }
}
