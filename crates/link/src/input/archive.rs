//! Archives: objects end to end, after an index of the symbols that they define.

use super::{FileName, Files, Source};
use crate::symbols::Name;
use base::{Error, HashSet, Result, as_path, bail, error};
use hashbrown::HashTable;
use object::read::archive::{ArchiveFile, ArchiveMember, ArchiveOffset};
use std::path::Path;

pub struct Archive {
    pub name: FileName,
    source: Source,
    file: ArchiveFile<'static>,
    /// Each symbol, and the offset of the member that defines it.
    entries: Vec<(Name, u64)>,
    positions: HashTable<u32>,
    taken: HashSet<u64>,
}

fn unreadable(Source { name, bytes }: Source) -> Error {
    error!("{name}: {}", binary::archive::nesting_complaint(bytes).unwrap_or("the archive is truncated or malformed"))
}

/// The symbols in the index, if `bytes` are an archive.
pub fn listed_names(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let symbols = ArchiveFile::parse(bytes).ok().and_then(|file| file.symbols().ok()?);
    symbols.into_iter().flatten().map_while(|symbol| Some(symbol.ok()?.name()))
}

/// `None` if `bytes` are not an archive that holds its members.
pub fn first_member(bytes: &[u8]) -> Option<&[u8]> {
    ArchiveFile::parse(bytes).ok()?.members().next()?.ok()?.data(bytes).ok()
}

impl Archive {
    pub fn parse(source: Source) -> Result<Archive> {
        let (name, positions, taken) = (source.name, HashTable::new(), HashSet::default());
        let file = ArchiveFile::parse(source.bytes).map_err(|_| unreadable(source))?;
        Ok(Archive { name, source, file, entries: Vec::new(), positions, taken })
    }

    pub fn read_index(&mut self) -> Result<()> {
        if !self.entries.is_empty() {
            return Ok(());
        }
        let Some(symbols) = self.file.symbols().map_err(|_| unreadable(self.source))? else {
            return self.check_without_index();
        };
        self.entries.reserve(symbols.size_hint().0);
        for symbol in symbols {
            let symbol = symbol.map_err(|_| unreadable(self.source))?;
            self.entries.push((Name::of_definition(symbol.name()), symbol.offset().0));
        }
        let entries = &self.entries;
        let hash = |position: &u32| entries[*position as usize].0.table_hash();
        self.positions.reserve(entries.len(), hash);
        (0..entries.len() as u32)
            .for_each(|position| _ = self.positions.insert_unique(hash(&position), position, hash));
        Ok(())
    }

    fn check_without_index(&self) -> Result<()> {
        match self.file.members().next() {
            None => Ok(()),
            Some(Err(_)) => Err(unreadable(self.source)),
            Some(Ok(_)) => bail!("{}: the archive has no index; run ranlib to add one", self.name),
        }
    }

    /// The places in the index where `name` is listed.
    pub fn positions_of(&self, name: Name) -> impl Iterator<Item = u32> {
        let candidates = self.positions.iter_hash(name.table_hash()).copied();
        candidates.filter(move |position| self.entries[*position as usize].0 == name)
    }

    /// The member that the index names at `position`, unless it is in the link already.
    pub fn member_at(&self, position: u32, files: &mut Files) -> Result<Option<Source>> {
        let offset = self.entries[position as usize].1;
        if self.taken.contains(&offset) {
            return Ok(None);
        }
        self.source_of(self.file.member(ArchiveOffset(offset)), files).map(Some)
    }

    pub fn mark_taken(&mut self, position: u32) {
        self.taken.insert(self.entries[position as usize].1);
    }

    pub fn all_members(&self, files: &mut Files) -> Result<Vec<Source>> {
        self.file.members().map(|member| self.source_of(member, files)).collect()
    }

    fn source_of(&self, member: object::Result<ArchiveMember<'static>>, files: &mut Files) -> Result<Source> {
        let member = member.map_err(|_| unreadable(self.source))?;
        let bytes = if member.is_thin() {
            let folder = as_path(self.name.path).parent().unwrap_or(Path::new(""));
            files.read(&folder.join(as_path(member.name())))?.bytes
        } else {
            member.data(self.source.bytes).map_err(|_| unreadable(self.source))?
        };
        Ok(Source { name: FileName { member: Some(member.name()), ..self.name }, bytes })
    }
}
