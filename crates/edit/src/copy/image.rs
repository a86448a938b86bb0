//! An ELF file in a form that can be edited.

use base::{Result, bail};
use binary::elf::*;
use std::borrow::Cow;

pub struct Image<'a> {
    pub elf: &'a Elf<'a>,
    /// The original sections, at their original indices, then the added ones.
    pub parts: Vec<Part<'a>>,
    /// The entries of `.symtab`, at their original indices; `None` once removed.
    pub symbols: Vec<Option<Entry<'a>>>,
    /// Whether the program itself is left out, as it is from a separate debug file.
    pub is_hollow: bool,
}

/// A section. The header's name, size and offset are those of the original.
pub struct Part<'a> {
    pub header: Section<'a>,
    pub name: Cow<'a, [u8]>,
    pub contents: Cow<'a, [u8]>,
    pub role: Role,
    pub is_kept: bool,
}

/// The writer makes the contents of all but [`Role::Plain`] sections anew.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    Relocations,
    Group,
    /// The null section, the symbol table and the string tables.
    Table,
}

pub struct Entry<'a> {
    pub symbol: Symbol<'a>,
    pub name: Cow<'a, [u8]>,
}

impl<'a> Image<'a> {
    pub fn read(elf: &'a Elf<'a>) -> Result<Image<'a>> {
        let is_table = elf.table_test();
        let part = |section: &Section<'a>| {
            let role = match section.kind {
                _ if is_table(section) => Role::Table,
                SHT_CREL => bail!("compact relocations (SHT_CREL) are not supported"),
                SHT_GROUP => Role::Group,
                _ if elf.holds_static_relocations(section) => Role::Relocations,
                _ => Role::Plain,
            };
            let (name, contents) = (section.name.into(), elf.contents(section)?.into());
            Ok(Part { header: *section, name, contents, role, is_kept: role != Role::Table })
        };
        let symbols =
            elf.symbols_of_kind(SHT_SYMTAB)?.into_iter().map(|symbol| Some(Entry { symbol, name: symbol.name.into() }));
        let parts = elf.sections.iter().map(part).collect::<Result<_>>()?;
        Ok(Image { elf, parts, symbols: symbols.collect(), is_hollow: false })
    }

    pub fn kept(&self) -> impl Iterator<Item = &Part<'a>> {
        self.parts.iter().filter(|part| part.is_kept)
    }

    pub fn keeps(&self, index: u32) -> bool {
        self.parts.get(index as usize).is_some_and(|part| part.is_kept)
    }

    /// The sections of a group that are still there.
    pub fn members(&self, group: &Part) -> Vec<u32> {
        self.elf
            .numbers(self.elf.contents(&group.header).unwrap_or_default())
            .skip(1)
            .filter(|&index| self.keeps(index))
            .collect()
    }

    /// Whether the loader maps a section, so that it cannot move or grow.
    pub fn is_pinned(&self, part: &Part) -> bool {
        let original = self.elf.sections.get(part.header.index as usize);
        original.is_some_and(|section| section.is_allocated()) && !self.elf.segments.is_empty()
    }

    pub fn add(&mut self, name: impl Into<Cow<'a, [u8]>>, header: Section<'a>, contents: Vec<u8>) {
        let header = Section { index: self.parts.len() as u32, ..header };
        self.parts.push(Part {
            header,
            name: name.into(),
            contents: contents.into(),
            role: Role::Plain,
            is_kept: true,
        });
    }
}
