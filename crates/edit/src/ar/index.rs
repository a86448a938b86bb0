//! An archive's index, by which a linker finds the member that defines a symbol.
//!
//! It is a count, the offset of a member for each symbol, then the symbols' names. The numbers are
//! big-endian on every machine.

use base::Result;
use binary::archive::Member;
use binary::elf::{Elf, SHT_SYMTAB, is_elf};
use binary::in_member;
use std::path::Path;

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
        for name in exported.map(|symbol| symbol.name) {
            self.owners.push(position);
            self.names.extend_from_slice(name);
            self.names.push(0);
        }
        Ok(())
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
