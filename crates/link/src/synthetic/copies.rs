//! Space for variables that no input section holds: common symbols, and a program's copies of its
//! libraries' variables.
//!
//! The loader fills a copy from the library at start-up. The program exports it, so the library
//! then uses the copy too; and so it must under every other name that the variable has.

use super::Synthetic;
use crate::bind::{Binding, Traits, UNVERSIONED};
use crate::elf::{STT_OBJECT, SymbolEntry};
use crate::input::library::LibraryId;
use crate::relocate::Need;
use crate::symbols::{Definition, Marks, Name, SymbolId, SymbolRef};
use crate::{LARGEST_SIZE, Link};
use base::{Result, bail};

#[derive(Clone, Copy)]
pub struct Copy {
    pub section: Synthetic,
    pub offset: u64,
}

#[derive(Default)]
pub struct Area {
    size: u64,
    /// 0 while nothing is in it.
    pub alignment: u64,
}

impl Area {
    fn allocate(&mut self, size: u64, alignment: u64) -> u64 {
        let offset = self.size.next_multiple_of(alignment);
        (self.size, self.alignment) = (offset + size, self.alignment.max(alignment));
        offset
    }

    pub fn slices(&self) -> Vec<u64> {
        if self.alignment == 0 { Vec::new() } else { vec![self.size] }
    }
}

#[derive(Default)]
pub struct Storage {
    pub commons: Area,
    pub writable: Area,
    pub read_only: Area,
    /// One name for each copy.
    pub copied: Vec<SymbolId>,
}

impl Link {
    pub fn allocates_commons(&self) -> bool {
        !self.options.is_relocatable() || self.options.define_common
    }
}

impl Storage {
    pub fn area(&self, section: Synthetic) -> &Area {
        match section {
            Synthetic::Commons => &self.commons,
            Synthetic::Copies => &self.writable,
            _ => &self.read_only,
        }
    }

    pub fn allocate(link: &mut Link, wanted: &[(SymbolRef, Need)]) -> Result<Storage> {
        let mut storage = Storage::default();
        if link.allocates_commons() {
            let is_common = |id: SymbolId| matches!(link.symbols[id].definition, Definition::Common(..));
            let mut commons: Vec<SymbolId> = link.commons.keys().copied().filter(|id| is_common(*id)).collect();
            // Large data comes last, so that it pushes nothing out of the code's reach.
            commons.sort_unstable_by_key(|id| (link.bindings[*id].traits.contains(Traits::DISTANT), *id));
            for id in commons {
                let common = link.commons.entry(id).or_default();
                common.offset = storage.commons.allocate(common.size, common.alignment);
            }
        }
        for &(symbol, need) in wanted {
            if let (SymbolRef::Global(id), Need::Copy) = (symbol, need)
                && let Definition::Library(library, index) = link.symbols[id].definition
                && !link.copies.contains_key(&id)
            {
                storage.copy(link, id, library, link.libraries[library].symbol(index))?;
            }
        }
        Ok(storage)
    }

    fn copy(&mut self, link: &mut Link, id: SymbolId, library: LibraryId, original: SymbolEntry) -> Result<()> {
        if original.size > LARGEST_SIZE {
            bail!("{}: `{}' is too large to copy", link.libraries[library].name, link.shown(link.symbols[id].name));
        }
        let copy = match link.libraries[library].storage_of(&original) {
            (alignment, true) => {
                Copy { section: Synthetic::ReadOnlyCopies, offset: self.read_only.allocate(original.size, alignment) }
            }
            (alignment, false) => {
                Copy { section: Synthetic::Copies, offset: self.writable.allocate(original.size, alignment) }
            }
        };
        self.copied.push(id);
        link.copies.insert(id, copy);
        for alias in aliases(link, library, &original) {
            link.copies.insert(alias, copy);
        }
        Ok(())
    }
}

/// Imports the names that the library has for a variable, except those that mean something else here.
fn aliases(link: &mut Link, id: LibraryId, original: &SymbolEntry) -> Vec<SymbolId> {
    let library = &link.libraries[id];
    let is_alias = |symbol: &SymbolEntry| {
        (symbol.value, symbol.section, symbol.kind) == (original.value, original.section, STT_OBJECT)
    };
    let names = library.definitions().filter(|(index, symbol)| is_alias(symbol) && library.is_default(*index));
    let import = |(index, entry): (u32, SymbolEntry)| {
        let alias = link.symbols.intern(Name::new(library.name_of(&entry)));
        let symbol = &mut link.symbols[alias];
        if symbol.definition != Definition::Undefined && symbol.definition != Definition::Library(id, index) {
            return None;
        }
        (symbol.definition, symbol.kind) = (Definition::Library(id, index), entry.kind);
        symbol.marks |= Marks::USED;
        *link.bindings.entry(alias) = Binding { traits: Traits::IMPORTED | Traits::PREEMPTIBLE, version: UNVERSIONED };
        Some(alias)
    };
    names.filter_map(import).collect()
}
