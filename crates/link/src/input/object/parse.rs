//! Reading an object, and checking every index and size that later steps rely on.

use super::{Group, Home, Object, SHF_X86_64_LARGE, SHN_LARGE_COMMON, Section};
use crate::elf::{self, *};
use crate::input::{FileName, Source};
use crate::port::Port;
use crate::symbols::Name;
use crate::{LARGEST_ALIGNMENT, LARGEST_SIZE};
use base::{Error, HashMap, Result, bail, error};

impl Object {
    /// Returns the object, and the names of its global symbols.
    pub fn parse(source: Source, port: &Port) -> Result<(Object, Vec<Name>)> {
        if source.bytes.starts_with(b"BC\xc0\xde") {
            bail!("{}: the file holds only compiler IR; compile it without -flto", source.name);
        }
        let malformed = || error!("{}: the object is truncated or malformed", source.name);
        let (class, header) = FileHeader::of(source.bytes).ok_or_else(malformed)?;
        if !port.suits(class, &header) {
            bail!("{}: the object is {}", source.name, port.mismatch(class, &header));
        } else if header.kind != ET_REL {
            bail!("{}: a linked program cannot be an input to a link", source.name);
        }
        let mut object = Object::new(source.name, elf::File::parse(source.bytes).ok_or_else(malformed)?, port);
        let names = object.read_sections().and_then(|()| object.read_symbols());
        let names = names.ok_or_else(|| object.excess().unwrap_or_else(malformed))?;
        if port.extras.shorten.is_some() {
            object.sort_relocations();
        }
        Ok((object, names))
    }

    fn new(name: FileName, file: elf::File, port: &Port) -> Object {
        Object {
            name,
            taken_for: None,
            file,
            sections: Vec::new(),
            symbols: Table::default(),
            first_global: 0,
            globals: Vec::new(),
            has_versioned_names: false,
            has_large_data: false,
            groups: Vec::new(),
            cuts: Vec::new(),
            pieces: Vec::new(),
            frames: Vec::new(),
            symbol_names: &[],
            large_section_numbers: &[],
            replaced: HashMap::default(),
            relocation_format: port.relocation_format,
        }
    }

    fn read_sections(&mut self) -> Option<()> {
        self.sections = vec![Section::default(); self.file.sections.len()];
        for (index, header) in (0..).zip(self.file.sections.iter()).skip(1) {
            let contents = self.file.contents(&header)?;
            match header.kind {
                SHT_SYMTAB => {
                    (self.symbols, self.first_global) = (Table::new(contents, self.file.class), header.info);
                    self.symbol_names = self.file.contents_of(header.link)?;
                }
                SHT_SYMTAB_SHNDX => self.large_section_numbers = contents,
                SHT_GROUP => self.groups.push(Group { signature: header.info, words: contents, replaced_by: None }),
                SHT_STRTAB if !header.flags.contains(SHF_ALLOC) => {}
                SHT_REL | SHT_RELA if header.kind != self.relocation_format.section_type() => return None,
                SHT_REL | SHT_RELA => self.sections.get_mut(header.info as usize)?.relocations = index,
                _ if excess(header.size, header.alignment).is_some() => return None,
                _ => {
                    self.has_large_data |= header.flags.contains(SHF_X86_64_LARGE);
                    let section = &mut self.sections[index as usize];
                    *section = Section { relocations: section.relocations, ..Section::new(&header) };
                }
            }
        }
        for (index, group) in (0..).zip(&self.groups) {
            self.symbols.get(group.signature as usize)?;
            group
                .members()
                .try_for_each(|member| self.sections.get_mut(member as usize).map(|section| section.group = index))?;
        }
        Some(())
    }

    fn read_symbols(&mut self) -> Option<Vec<Name>> {
        let mut names = Vec::with_capacity(self.symbols.len().checked_sub(self.first_global as usize)?);
        self.has_versioned_names = memchr::memchr(b'@', self.symbol_names).is_some();
        for (index, symbol) in (0..).zip(self.symbols.iter()) {
            self.has_large_data |= symbol.section == SHN_LARGE_COMMON;
            match self.home_of(index, &symbol) {
                Home::Section(section) if section as usize >= self.sections.len() => return None,
                Home::Common if excess(symbol.size, symbol.value).is_some() => return None,
                _ if index < self.first_global => {}
                _ if self.has_versioned_names => names.push(Name::of_definition(self.symbol_name(&symbol))),
                _ => names.push(Name::new(self.symbol_name(&symbol))),
            }
        }
        Some(names)
    }

    /// The error for a section or a common symbol that is past the limits, if there is one.
    #[cold]
    fn excess(&self) -> Option<Error> {
        let whole = self.file.sections.iter().filter(|header| self.file.contents(header).is_some());
        let sections = whole
            .map(|header| ("section", string_at(self.file.section_names, header.name), header.size, header.alignment));
        let commons =
            (0..).zip(self.symbols.iter()).filter(|(index, symbol)| self.home_of(*index, symbol) == Home::Common);
        let commons =
            commons.map(|(_, symbol)| ("common symbol", self.symbol_name(&symbol), symbol.size, symbol.value));
        sections.chain(commons).find_map(|(kind, name, size, alignment)| {
            excess(size, alignment).map(|problem| error!("{}: {kind} {} {problem}", self.name, name.escape_ascii()))
        })
    }

    /// Code can be shortened only from front to back.
    fn sort_relocations(&mut self) {
        for index in 0..self.sections.len() {
            let (section, relocations) = (self.sections[index], self.relocations(index as u32));
            if section.is_loaded() && !relocations.iter().is_sorted_by_key(|relocation| relocation.offset) {
                let mut sorted: Vec<Relocation> = relocations.iter().collect();
                sorted.sort_by_key(|relocation| relocation.offset);
                self.replace(section.relocations, relocations.format.encode(&sorted));
            }
        }
    }
}

#[inline(always)]
fn excess(size: u64, alignment: u64) -> Option<&'static str> {
    let too_large = (size > LARGEST_SIZE).then_some("is too large: the limit is 1 TiB");
    too_large.or((alignment > LARGEST_ALIGNMENT).then_some("is aligned too strictly: the limit is 4 GiB"))
}
