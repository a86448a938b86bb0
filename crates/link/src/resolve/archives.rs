//! Choosing members from an archive.
//!
//! GNU ld reads the index from top to bottom, again and again, until a pass takes nothing. Which
//! of two definitions is taken, and the order of constructors, depend on that. Here the same
//! members are taken in the same order, but only the entries for wanted symbols are visited.

use super::{Resolver, Searchable};
use crate::Bytes;
use crate::elf::{ELFMAG, STB_WEAK, STT_FUNC};
use crate::input::Source;
use crate::input::archive::Archive;
use crate::input::object::{Home, Object};
use crate::options::InputMode;
use crate::symbols::{Definition, Marks, Name, Symbol, SymbolId};
use base::Result;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// When a reader who goes through the index in passes reaches an entry.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    pass: u32,
    position: u32,
}

impl Resolver<'_> {
    pub(super) fn archive(&mut self, source: Source, mode: InputMode) -> Result<()> {
        if mode.whole_archive {
            let members = Archive::parse(source)?.all_members(&mut self.link.files)?;
            // Rust's libraries hold metadata among their objects.
            let is_object = |member: &Source| member.bytes.starts_with(&ELFMAG) || member.bytes.starts_with(b"BC");
            return self.enqueue(members.into_iter().filter(is_object));
        }
        if !self.archives.contains_key(source.name.path) {
            self.archives.insert(source.name.path, Archive::parse(source)?);
        }
        self.offer(Searchable::Archive(source.name.path))
    }

    pub(super) fn search_archive(&mut self, path: Bytes) -> Result<()> {
        let mut archive = self.archives.remove(path).expect("an archive is parsed before it is offered");
        let result = self.take_members(&mut archive);
        self.archives.insert(path, archive);
        result
    }

    fn take_members(&mut self, archive: &mut Archive) -> Result<()> {
        if !self.sought.iter().any(|(id, _)| is_wanted(&self.link.symbols[*id])) {
            return Ok(());
        }
        archive.read_index()?;
        let (mut agenda, mut now) = (BinaryHeap::new(), Moment::default());
        let mut fresh: Vec<SymbolId> = self.sought.iter().map(|(id, _)| *id).collect();
        loop {
            for id in fresh.drain(..).filter(|id| is_wanted(&self.link.symbols[*id])) {
                for position in archive.positions_of(self.link.symbols[id].key()) {
                    agenda
                        .push(Reverse((Moment { pass: now.pass + u32::from(position < now.position), position }, id)));
                }
            }
            let Some(Reverse((moment, id))) = agenda.pop() else { return Ok(()) };
            now = moment;
            if self.take_member(archive, now.position, id)? {
                fresh.extend(self.link.objects.last().into_iter().flat_map(|object| &object.globals));
            }
        }
    }

    /// Takes the member that the index lists at `position`, if `symbol` is still wanted.
    fn take_member(&mut self, archive: &mut Archive, position: u32, symbol: SymbolId) -> Result<bool> {
        let wanted = &self.link.symbols[symbol];
        if !is_wanted(wanted) {
            return Ok(false);
        }
        let Some(source) = archive.member_at(position, &mut self.link.files)? else { return Ok(false) };
        let (mut object, names) = Object::parse(source, self.link.port)?;
        if wanted.definition != Definition::Undefined && !defines_variable(&object, &names, wanted.key()) {
            return Ok(false);
        }
        archive.mark_taken(position);
        object.taken_for = Some(symbol);
        let already_sought = self.sought.len();
        self.weigh(source.bytes.len());
        self.add_object((object, names))?;
        self.look_in_libraries(already_sought);
        Ok(true)
    }
}

fn is_wanted(symbol: &Symbol) -> bool {
    match symbol.definition {
        _ if symbol.marks.contains(Marks::ASSIGNED) => false,
        Definition::Undefined => symbol.marks.intersects(Marks::REQUIRED | Marks::REQUIRED_BY_LIBRARY),
        Definition::Common(..) => true,
        _ => false,
    }
}

/// A common symbol pulls in a member only for a real definition, such as Fortran's block data.
fn defines_variable(object: &Object, names: &[Name], wanted: Name) -> bool {
    (object.first_global..).zip(names).filter(|(_, name)| **name == wanted).any(|(index, _)| {
        let symbol = object.symbol(index);
        matches!(object.home_of(index, &symbol), Home::Section(_))
            && symbol.binding != STB_WEAK
            && symbol.kind != STT_FUNC
    })
}
