//! Binding symbols to shared libraries.

use super::{Resolver, Searchable};
use crate::elf::{FileHeader, STB_WEAK, STV_DEFAULT};
use crate::input::Source;
use crate::input::library::{Library, LibraryId, Query, Role};
use crate::options::InputMode;
use crate::symbols::{Definition, Marks, Name, SymbolId};
use crate::{Bytes, Link};
use base::{Result, bail};

impl Resolver<'_> {
    pub(super) fn library(&mut self, source: Source, default_soname: Bytes, mode: InputMode) -> Result<()> {
        let port = self.link.port;
        if let Some((class, header)) =
            FileHeader::of(source.bytes).filter(|(class, header)| !port.suits(*class, header))
        {
            bail!("{}: the library is {}", source.name, port.mismatch(class, &header));
        } else if mode.static_only || self.link.options.is_relocatable() {
            bail!("attempted static link of dynamic object `{}'", source.name);
        }
        let id = self.link.add_library(source, default_soname)?;
        self.link.libraries[id].lends_dependencies |= mode.copy_needed_entries;
        if mode.as_needed {
            return self.offer(Searchable::Library(id));
        }
        self.settle()?;
        self.use_library(id);
        Ok(())
    }

    /// A library is needed for a symbol that an object requires, or that a library requires
    /// without itself depending on this one.
    pub(super) fn use_library_if_needed(&mut self, id: LibraryId) {
        let library = &self.link.libraries[id];
        let is_dependency = self.link.needed_libraries().any(|(_, other)| other.dependencies.contains(&library.soname));
        let reasons = if is_dependency { Marks::REQUIRED } else { Marks::REQUIRED | Marks::REQUIRED_BY_LIBRARY };
        let is_supplied = |&(id, query): &(SymbolId, Option<Query>)| {
            let symbol = &self.link.symbols[id];
            let is_open = symbol.definition == Definition::Undefined && symbol.marks.intersects(reasons);
            is_open && library.find(query.unwrap_or_else(|| Query::new(symbol.name))).is_some()
        };
        if library.role != Role::Needed && self.sought.iter().any(is_supplied) {
            self.use_library(id);
        }
    }

    pub(super) fn use_library(&mut self, id: LibraryId) {
        if std::mem::replace(&mut self.link.libraries[id].role, Role::Needed) == Role::Needed {
            return;
        }
        self.link.library_order.push(id);
        for &(symbol, query) in &self.sought {
            self.link.bind_to_library(symbol, query.unwrap_or_else(|| Query::new(self.link.symbols[symbol].name)), id);
        }
        self.note_references(id);
    }

    pub(super) fn note_references(&mut self, id: LibraryId) {
        let library = &self.link.libraries[id];
        // A reference with a version was bound, when the library was made, to one of its dependencies.
        let references = library
            .references()
            .map(|(index, entry)| (library.name_of(&entry), entry.binding != STB_WEAK && !library.is_versioned(index)));
        for (name, is_required) in references.collect::<Vec<_>>() {
            let symbol = self.link.symbols.intern(Name::new(name));
            self.link.symbols[symbol].marks |= Marks::SHARED_WITH_LIBRARY;
            if is_required {
                self.seek(symbol, Marks::REQUIRED_BY_LIBRARY);
            }
        }
    }

    /// Looks in the libraries so far for the sought symbols from position `first` on, and takes
    /// those that have been defined off the list.
    pub(super) fn look_in_libraries(&mut self, first: usize) {
        let link = &mut *self.link;
        let settled = self.sought.extract_if(first.., |(id, query)| {
            if query.is_none() && !link.library_order.is_empty() && link.symbols[*id].definition.is_open() {
                let query = *query.insert(Query::new(link.symbols[*id].name));
                (0..link.library_order.len())
                    .for_each(|index| link.bind_to_library(*id, query, link.library_order[index]));
            }
            let symbol = &mut link.symbols[*id];
            let is_settled = !symbol.definition.is_open();
            symbol.marks.set(Marks::SOUGHT, !is_settled);
            is_settled
        });
        settled.for_each(drop);
    }
}

impl Link {
    /// Libraries with the same soname are the same library.
    pub(super) fn add_library(&mut self, source: Source, default_soname: Bytes) -> Result<LibraryId> {
        if let Some((id, _)) = self.libraries.enumerate().find(|(_, known)| known.name.path == source.name.path) {
            return Ok(id);
        }
        let library = Library::parse(source, default_soname)?;
        Ok(self.library_named(library.soname).unwrap_or_else(|| self.libraries.push(library)))
    }

    pub(super) fn library_named(&self, soname: Bytes) -> Option<LibraryId> {
        self.libraries.ids().find(|id| self.libraries[*id].soname == soname)
    }

    /// In the order in which the loader will search them.
    pub fn needed_libraries(&self) -> impl Iterator<Item = (LibraryId, &Library)> {
        self.library_order.iter().map(|id| (*id, &self.libraries[*id]))
    }

    fn bind_to_library(&mut self, id: SymbolId, query: Query, library: LibraryId) {
        let symbol = &mut self.symbols[id];
        if symbol.definition.is_open()
            && symbol.visibility == STV_DEFAULT
            && let Some(index) = self.libraries[library].find(query)
            && (symbol.definition == Definition::Undefined || self.libraries[library].beats_common(index))
        {
            (symbol.definition, symbol.kind) =
                (Definition::Library(library, index), self.libraries[library].symbol(index).kind);
        }
    }
}
