//! An archive's index, by which a linker finds the member that defines a symbol.
//!
//! It is a count, the offset of a member for each symbol, then the symbols' names. The numbers are
//! big-endian on every machine.

use base::Result;
use binary::archive::Member;
use binary::elf::{Elf, SHT_SYMTAB, is_elf, malformed, string_at};
use binary::in_member;
use std::path::Path;

/// The only ELF symbol of an object from `gcc -flto`, which holds no machine code.
const LTO_MARK: &[u8] = b"__gnu_lto_slim";

#[derive(Default)]
pub struct Index {
    /// For each symbol, the position of its member.
    owners: Vec<usize>,
    names: Vec<u8>,
    pub has_objects: bool,
}

impl Index {
    pub fn of(archive: &Path, members: &[Member]) -> Result<Index> {
        let mut index = Index::default();
        for (position, member) in members.iter().enumerate() {
            let contents = member.read()?;
            if is_elf(&contents) {
                index.add_object(position, &contents).map_err(in_member(archive, &member.name))?;
            }
        }
        Ok(index)
    }

    fn add_object(&mut self, position: usize, contents: &[u8]) -> Result<()> {
        let elf = Elf::parse(contents)?;
        self.has_objects = true;
        let symbols = elf.symbols_of_kind(SHT_SYMTAB)?;
        let exported = symbols.iter().filter(|symbol| symbol.is_defined() && !symbol.is_local());
        for symbol in exported {
            if symbol.name == LTO_MARK {
                lto_definitions(&elf)?.into_iter().for_each(|name| self.add(position, name));
            } else {
                self.add(position, symbol.name);
            }
        }
        Ok(())
    }

    fn add(&mut self, position: usize, name: &[u8]) {
        self.owners.push(position);
        self.names.extend_from_slice(name);
        self.names.push(0);
    }

    pub fn size(&self) -> usize {
        if self.has_objects { (4 + 4 * self.owners.len() + self.names.len()).next_multiple_of(2) } else { 0 }
    }

    pub fn encode(&self, offsets: &[u32]) -> Vec<u8> {
        let numbers = [self.owners.len() as u32].into_iter().chain(self.owners.iter().map(|&owner| offsets[owner]));
        let mut bytes: Vec<u8> = numbers.flat_map(u32::to_be_bytes).collect();
        bytes.extend_from_slice(&self.names);
        bytes.resize(self.size(), 0);
        bytes
    }
}

/// The names that gcc's own table of symbols defines. Each entry is a name and a group's name, both ending in a zero,
/// then a kind, a visibility, a size and a slot.
fn lto_definitions<'a>(elf: &Elf<'a>) -> Result<Vec<&'a [u8]>> {
    const FIELDS_SIZE: usize = 1 + 1 + 8 + 4;
    const UNDEFINED_KINDS: [u8; 2] = [2, 3];
    let mut names = Vec::new();
    for table in elf.sections.iter().filter(|section| section.name.starts_with(b".gnu.lto_.symtab")) {
        let mut rest = elf.contents(table)?;
        while !rest.is_empty() {
            let name = string_at(rest, 0);
            let group = string_at(rest, name.len() as u64 + 1);
            let entry = rest.get(name.len() + group.len() + 2..).and_then(<[u8]>::split_first_chunk::<FIELDS_SIZE>);
            let ([kind, ..], next) = entry.ok_or_else(|| malformed("gcc's table of symbols is cut short"))?;
            names.extend((!UNDEFINED_KINDS.contains(kind)).then_some(name));
            rest = next;
        }
    }
    Ok(names)
}
