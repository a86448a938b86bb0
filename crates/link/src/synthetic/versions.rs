//! Symbol versions: the ones that the output defines, the ones that it needs from each library,
//! and a number for each dynamic symbol that picks among them all.

use super::dynamic_symbols::DynamicSymbols;
use super::{Strings, Synthetic};
use crate::bind::{FIRST_VERSION, UNVERSIONED};
use crate::elf::{self, Class, VER_FLG_BASE, Writer};
use crate::input::library::LibraryId;
use crate::symbols::Definition;
use crate::{Bytes, Link};

const DEFINITION_SIZE: usize = 20;
const NAME_SIZE: usize = 8;
const NEED_SIZE: usize = 16;

#[derive(Default)]
pub struct Versions {
    numbers: Vec<u8>,
    definitions: Vec<u8>,
    needs: Vec<u8>,
    definition_count: u32,
    library_count: u32,
}

/// Appends a record of `size` bytes.
fn extend(table: &mut Vec<u8>, size: usize) -> Writer<'_> {
    let start = table.len();
    table.resize(start + size, 0);
    Writer::new(&mut table[start..], Class::Elf32)
}

impl Versions {
    pub fn plan(link: &Link, symbols: &DynamicSymbols, packs_relocations: bool, names: &mut Strings) -> Versions {
        let mut versions = Versions::default();
        if !link.is_dynamic() {
            return versions;
        }
        let first_needed = FIRST_VERSION + link.defined_versions().count() as u16;
        let mut needed: Vec<(LibraryId, Bytes)> = Vec::new();
        let mut number_of = |wanted| {
            let position = needed.iter().position(|known| *known == wanted).unwrap_or(needed.len());
            needed.extend((position == needed.len()).then_some(wanted));
            first_needed + position as u16
        };
        let numbers = symbols.entries.iter().map(|entry| match link.symbols[entry.id].definition {
            Definition::Library(id, index) => {
                link.libraries[id].version_of(index).map_or(UNVERSIONED, |name| number_of((id, name)))
            }
            _ => link.bindings[entry.id].version,
        });
        let numbers: Vec<u8> = [0].into_iter().chain(numbers).flat_map(u16::to_le_bytes).collect();
        // This keeps a loader that would skip packed relocations from running the program.
        if let Some((glibc, _)) =
            link.needed_libraries().find(|(_, library)| packs_relocations && library.soname == b"libc.so.6")
        {
            number_of((glibc, b"GLIBC_ABI_DT_RELR"));
        }
        versions.define(link, names);
        versions.need(link, &needed, first_needed, names);
        if versions.definition_count + versions.library_count > 0 {
            versions.numbers = numbers;
        }
        versions
    }

    fn define(&mut self, link: &Link, names: &mut Strings) {
        let count = link.defined_versions().count() as u16 + 1;
        if count == 1 {
            return;
        }
        let named = link.defined_versions().map(|version| (version.name, &version.parents[..]));
        for ((name, parents), number) in [(link.base_version(), &[][..])].into_iter().chain(named).zip(1..) {
            let size = DEFINITION_SIZE + NAME_SIZE * (1 + parents.len());
            let mut fields = extend(&mut self.definitions, size);
            let flags = if number == 1 { VER_FLG_BASE.0 } else { 0 };
            [1, flags, number, 1 + parents.len() as u16].into_iter().for_each(|field| fields.u16(field));
            let next = if number == count { 0 } else { size as u32 };
            [elf::hash(name), DEFINITION_SIZE as u32, next].into_iter().for_each(|field| fields.u32(field));
            for (position, name) in [name].iter().chain(parents).enumerate() {
                fields.u32(names.add(name));
                fields.u32(if position == parents.len() { 0 } else { NAME_SIZE as u32 });
            }
        }
        self.definition_count = count.into();
    }

    fn need(&mut self, link: &Link, needed: &[(LibraryId, Bytes)], first_number: u16, names: &mut Strings) {
        let mut numbered: Vec<_> =
            needed.iter().zip(first_number..).map(|(&(library, name), number)| (library, name, number)).collect();
        numbered.sort_by_key(|(library, ..)| *library);
        let mut libraries = numbered.chunk_by(|left, right| left.0 == right.0).peekable();
        while let Some(versions) = libraries.next() {
            let size = NEED_SIZE * (1 + versions.len());
            let mut fields = extend(&mut self.needs, size);
            fields.u16(1);
            fields.u16(versions.len() as u16);
            let (file, next) =
                (names.add(link.libraries[versions[0].0].soname), libraries.peek().map_or(0, |_| size as u32));
            [file, NEED_SIZE as u32, next].into_iter().for_each(|field| fields.u32(field));
            for (remaining, &(_, name, number)) in (0..versions.len()).rev().zip(versions) {
                fields.u32(elf::hash(name));
                fields.u16(0);
                fields.u16(number);
                fields.u32(names.add(name));
                fields.u32(if remaining == 0 { 0 } else { NEED_SIZE as u32 });
            }
            self.library_count += 1;
        }
    }

    pub fn definition_count(&self) -> u32 {
        self.definition_count
    }

    pub fn library_count(&self) -> u32 {
        self.library_count
    }

    pub fn contents(&self, section: Synthetic) -> &[u8] {
        match section {
            Synthetic::DefinedVersions => &self.definitions,
            Synthetic::NeededVersions => &self.needs,
            _ => &self.numbers,
        }
    }
}
