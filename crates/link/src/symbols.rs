//! The table of global symbols: one entry for each name that any input defines or uses.

use crate::Bytes;
use crate::elf::{STT_NOTYPE, STV_DEFAULT, SymbolType, SymbolVisibility};
use crate::input::library::LibraryId;
use crate::input::object::{GroupId, ObjectId};
use crate::synthetic::Synthetic;
use base::{IdVec, define_id};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use std::hash::{BuildHasher, Hasher};
use std::ops::{Deref, DerefMut};

define_id! {
    pub struct SymbolId;
}

/// A symbol that a relocation can name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SymbolRef {
    Local(ObjectId, u32),
    Global(SymbolId),
}

/// Bytes with their hash, which is computed once, by whichever thread first reads them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Name {
    pub hash: u32,
    pub text: Bytes,
}

impl Name {
    #[inline]
    pub fn new(text: Bytes) -> Name {
        Name { hash: hash(text), text }
    }

    /// `name@@version` defines plain `name`. `name@version` is a name of its own.
    pub fn of_definition(text: Bytes) -> Name {
        let at = memchr::memchr(b'@', text).filter(|at| text.get(at + 1) == Some(&b'@'));
        Name::new(&text[..at.unwrap_or(text.len())])
    }

    #[inline]
    pub fn table_hash(self) -> u64 {
        widen(self.hash)
    }
}

#[inline]
pub fn hash(text: &[u8]) -> u32 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    hasher.write(text);
    let hash = hasher.finish();
    (hash ^ hash >> 32) as u32
}

/// A table looks at both ends of a 64-bit hash.
#[inline]
pub fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Splits `name@version` or `name@@version`.
pub fn split_version(text: Bytes) -> (Bytes, Option<Bytes>) {
    let Some(at) = memchr::memchr(b'@', text) else { return (text, None) };
    let version = &text[at + 1..];
    (&text[..at], Some(version.strip_prefix(b"@").unwrap_or(version)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    Undefined,
    /// By the symbol at an index in an object.
    Object(ObjectId, u32),
    /// By a tentative definition, for which the linker finds space.
    Common(ObjectId, u32),
    Library(LibraryId, u32),
    /// By an assignment in a script.
    Script,
    Landmark(Landmark),
}

/// A place that the linker names of its own accord.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Landmark {
    FileHeader,
    ThreadLocalBlock,
    Synthetic(Synthetic),
    /// `__start_NAME`
    SectionStart,
    /// `__stop_NAME`
    SectionEnd,
}

impl Definition {
    /// Whether an input that is still to come could supply a better one.
    pub fn is_open(self) -> bool {
        matches!(self, Definition::Undefined | Definition::Common(..))
    }

    /// The object that has it, and its index there.
    #[inline]
    pub fn in_object(self) -> Option<(ObjectId, u32)> {
        let (Definition::Object(object, index) | Definition::Common(object, index)) = self else { return None };
        Some((object, index))
    }

    /// Whether the symbol is in the output.
    #[inline]
    pub fn is_own(self) -> bool {
        !matches!(self, Definition::Undefined | Definition::Library(..))
    }
}

bitflags::bitflags! {
    /// What has been seen of a symbol.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Marks: u16 {
        /// An object, a script or an option mentions it.
        const USED = 1;
        /// ...and not only weakly.
        const REQUIRED = 1 << 1;
        /// A library uses or defines it, so the loader must see a definition that the output has.
        const SHARED_WITH_LIBRARY = 1 << 2;
        const REQUIRED_BY_LIBRARY = 1 << 3;
        const WEAK_DEFINITION = 1 << 4;
        const ABSOLUTE = 1 << 5;
        /// It is on the list of symbols to look for.
        const SOUGHT = 1 << 6;
        /// References go to another symbol, under `--wrap`.
        const DIVERTED = 1 << 7;
        /// It counts as reached, whatever refers to it.
        const ROOT = 1 << 8;
        /// A reference says that it has a calling convention of its own.
        const VARIANT_CALL = 1 << 9;
        /// A script will define it, so no archive need.
        const ASSIGNED = 1 << 10;
    }
}

pub struct Symbol {
    pub name: Bytes,
    pub definition: Definition,
    /// The first object that left it undefined.
    pub first_user: Option<ObjectId>,
    /// The section group of this name that is in the link.
    pub group: Option<GroupId>,
    pub marks: Marks,
    pub kind: SymbolType,
    /// The strictest that any object gives it.
    pub visibility: SymbolVisibility,
    pub hash: u32,
}

impl Symbol {
    pub fn key(&self) -> Name {
        Name { hash: self.hash, text: self.name }
    }

    #[inline]
    pub fn restrict(&mut self, visibility: SymbolVisibility) {
        // Apart from the default, 0, a smaller number is stricter.
        if visibility.0.wrapping_sub(1) < self.visibility.0.wrapping_sub(1) {
            self.visibility = visibility;
        }
    }
}

#[derive(Default)]
pub struct Symbols {
    entries: IdVec<SymbolId, Symbol>,
    index: HashTable<(u32, SymbolId)>,
}

impl Symbols {
    pub fn reserve(&mut self, count: usize) {
        self.index.reserve(count, |(hash, _)| widen(*hash));
    }

    #[inline]
    pub fn intern(&mut self, name: Name) -> SymbolId {
        let is_same = |&(hash, id): &(u32, SymbolId)| hash == name.hash && self.entries[id].name == name.text;
        match self.index.entry(name.table_hash(), is_same, |(hash, _)| widen(*hash)) {
            Entry::Occupied(found) => found.get().1,
            Entry::Vacant(place) => {
                let id = self.entries.push(Symbol {
                    name: name.text,
                    definition: Definition::Undefined,
                    first_user: None,
                    group: None,
                    marks: Marks::empty(),
                    kind: STT_NOTYPE,
                    visibility: STV_DEFAULT,
                    hash: name.hash,
                });
                place.insert((name.hash, id));
                id
            }
        }
    }

    pub fn find(&self, name: &[u8]) -> Option<SymbolId> {
        let wanted = hash(name);
        let found = self.index.find(widen(wanted), |&(hash, id)| hash == wanted && self.entries[id].name == name);
        found.map(|(_, id)| *id)
    }

    /// All the symbols, in batches of a size worth giving to a thread.
    pub fn batches(&self) -> impl ExactSizeIterator<Item = impl Iterator<Item = SymbolId> + Send + use<>> + use<> {
        const BATCH: usize = 2048;
        let count = self.entries.len();
        (0..count).step_by(BATCH).map(move |start| (start..count.min(start + BATCH)).map(SymbolId::at))
    }
}

impl Deref for Symbols {
    type Target = IdVec<SymbolId, Symbol>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.entries
    }
}

impl DerefMut for Symbols {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.entries
    }
}
