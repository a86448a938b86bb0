//! Symbol versions, which let a library keep an old `memcpy` beside the new one.
//!
//! A file lists the versions that it defines, and those that it needs of each library. Both lists
//! are chains of records that share one numbering, and a third table gives each dynamic symbol's
//! number.

use super::*;

#[derive(Default)]
pub struct Versions<'a> {
    pub definitions: Vec<Definition<'a>>,
    pub needs: Vec<Need<'a>>,
    /// One for each dynamic symbol.
    pub indices: Vec<VersymIndex>,
    by_number: Vec<Option<SymbolVersion<'a>>>,
}

pub struct Definition<'a> {
    pub offset: usize,
    pub revision: u16,
    pub flags: VersionFlags,
    pub number: u16,
    pub hash: u32,
    pub name: &'a [u8],
    /// The versions that this one succeeds, each with its record's offset.
    pub parents: Vec<(usize, &'a [u8])>,
}

pub struct Need<'a> {
    pub offset: usize,
    pub revision: u16,
    pub library: &'a [u8],
    pub versions: Vec<NeededVersion<'a>>,
}

pub struct NeededVersion<'a> {
    pub offset: usize,
    pub flags: VersionFlags,
    pub number: u16,
    pub hash: u32,
    pub name: &'a [u8],
}

#[derive(Clone, Copy)]
pub struct SymbolVersion<'a> {
    pub name: &'a [u8],
    pub number: u16,
    /// Whether another file defines the version.
    pub is_needed: bool,
    /// Whether new links pass this symbol over, for a later version of it.
    pub is_hidden: bool,
}

impl SymbolVersion<'_> {
    /// What stands between a symbol and its version: `@@` marks the default one.
    pub fn separator(&self) -> &'static str {
        if self.is_needed || self.is_hidden { "@" } else { "@@" }
    }
}

impl<'a> Versions<'a> {
    pub fn numbered(&self, index: VersymIndex) -> Option<SymbolVersion<'a>> {
        let version = (*self.by_number.get(usize::from(index.index().0))?)?;
        Some(SymbolVersion { is_hidden: index.is_hidden(), ..version })
    }

    /// The version of a dynamic symbol. Number 1 stands for the file itself, and is no version.
    pub fn of_symbol(&self, index: usize) -> Option<SymbolVersion<'a>> {
        self.numbered(*self.indices.get(index)?).filter(|version| version.number > 1)
    }

    /// The version to print after a symbol's name. Each version has a symbol of its own name,
    /// which needs none.
    pub fn suffix(&self, index: usize, symbol: &Symbol) -> Option<SymbolVersion<'a>> {
        self.of_symbol(index).filter(|version| version.is_needed || version.name != symbol.name)
    }

    fn number_them(&mut self) {
        let defined = self.definitions.iter().map(|version| (version.name, version.number, false));
        let needed =
            self.needs.iter().flat_map(|need| &need.versions).map(|version| (version.name, version.number, true));
        for (name, number, is_needed) in defined.chain(needed) {
            self.by_number.resize(self.by_number.len().max(usize::from(number) + 1), None);
            self.by_number[usize::from(number)] = Some(SymbolVersion { name, number, is_needed, is_hidden: false });
        }
    }
}

/// A section of chained records.
struct Chains<'a> {
    bytes: &'a [u8],
    strings: &'a [u8],
    endian: Endianness,
    count: u32,
    /// How many more bytes of records there can be, unless chains overlap.
    unread: usize,
}

impl<'a> Chains<'a> {
    /// Up to `count` records from `offset` on; `next` gives the distance from one to the next.
    fn follow<T: Pod>(
        &mut self,
        mut offset: usize,
        count: u32,
        next: impl Fn(&T) -> u32,
    ) -> Result<Vec<(usize, &'a T)>> {
        let mut found = Vec::new();
        for _ in 0..count {
            let record = self.bytes.get(offset..).and_then(|rest| records::<T>(rest).first());
            let (Some(record), Some(unread)) = (record, self.unread.checked_sub(size_of::<T>())) else {
                return Err(malformed("a chain of versions is broken"));
            };
            self.unread = unread;
            found.push((offset, record));
            match next(record) {
                0 => break,
                distance => offset += distance as usize,
            }
        }
        Ok(found)
    }

    fn name(&self, offset: object::U32<Endianness>) -> &'a [u8] {
        string_at(self.strings, offset.get(self.endian).into())
    }

    fn definitions(mut self) -> Result<Vec<Definition<'a>>> {
        let endian = self.endian;
        let chain = self.follow(0, self.count, |raw: &Verdef<_>| raw.vd_next.get(endian))?;
        let widen = |(offset, raw): (usize, &Verdef<_>)| {
            let (first, count) = (offset + raw.vd_aux.get(endian) as usize, raw.vd_cnt.get(endian).into());
            let names = self.follow(first, count, |raw: &Verdaux<_>| raw.vda_next.get(endian))?;
            let mut names = names.into_iter().map(|(offset, raw)| (offset, self.name(raw.vda_name)));
            Ok(Definition {
                offset,
                revision: raw.vd_version.get(endian),
                flags: raw.vd_flags.get(endian),
                number: raw.vd_ndx.get(endian).0,
                hash: raw.vd_hash.get(endian),
                name: names.next().unwrap_or_default().1,
                parents: names.collect(),
            })
        };
        chain.into_iter().map(widen).collect()
    }

    fn needs(mut self) -> Result<Vec<Need<'a>>> {
        let endian = self.endian;
        let chain = self.follow(0, self.count, |raw: &Verneed<_>| raw.vn_next.get(endian))?;
        let widen = |(offset, raw): (usize, &Verneed<_>)| {
            let (first, count) = (offset + raw.vn_aux.get(endian) as usize, raw.vn_cnt.get(endian).into());
            let versions = self.follow(first, count, |raw: &Vernaux<_>| raw.vna_next.get(endian))?;
            let versions = versions.into_iter().map(|(offset, raw)| NeededVersion {
                offset,
                flags: raw.vna_flags.get(endian),
                number: raw.vna_other(endian).index().0,
                hash: raw.vna_hash.get(endian),
                name: self.name(raw.vna_name),
            });
            let (revision, library) = (raw.vn_version.get(endian), self.name(raw.vn_file));
            Ok(Need { offset, revision, library, versions: versions.collect() })
        };
        chain.into_iter().map(widen).collect()
    }
}

impl<'a> Elf<'a> {
    pub fn versions(&self) -> Result<Versions<'a>> {
        let mut versions = Versions::default();
        for section in &self.sections {
            match section.kind {
                SHT_GNU_VERDEF => versions.definitions = self.chains(section)?.definitions()?,
                SHT_GNU_VERNEED => versions.needs = self.chains(section)?.needs()?,
                SHT_GNU_VERSYM => {
                    let indices = records::<Versym<_>>(self.contents(section)?);
                    versions.indices = indices.iter().map(|index| index.0.get(self.endian)).collect();
                }
                _ => {}
            }
        }
        versions.number_them();
        Ok(versions)
    }

    fn chains(&self, section: &Section) -> Result<Chains<'a>> {
        let (bytes, strings) = (self.contents(section)?, self.linked_strings(section)?);
        // Two definitions may share the record of their name, so allow some overlap.
        Ok(Chains { bytes, strings, endian: self.endian, count: section.info, unread: 2 * bytes.len() })
    }
}
