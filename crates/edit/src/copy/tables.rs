//! Renumbering. Sections and symbols refer to each other by index, so once some have gone, the
//! symbol table, the relocations and the groups are all written afresh.

use super::image::{Entry, Image, Part, Role};
use base::Result;
use binary::elf::*;
use object::write::elf::{Encoder, Rel, Sym};
use object::{Endian, Endianness};

struct Numbering {
    encoder: Encoder<Endianness>,
    /// New indices by old ones; zero for what is gone.
    sections: Vec<u32>,
    symbols: Vec<u32>,
    /// The new index of the symbol table, which follows the other sections.
    symbol_table: u32,
}

/// Adds a name to a string table, and gives its offset.
pub fn intern(table: &mut Vec<u8>, name: &[u8]) -> u32 {
    if name.is_empty() {
        return 0;
    }
    table.extend_from_slice(name);
    table.push(0);
    (table.len() - name.len() - 1) as u32
}

/// Brings every index in `image` up to date, and appends its symbol table.
pub fn renumber(image: &mut Image, encoder: Encoder<Endianness>) -> Result<()> {
    // ELF wants the local symbols first.
    let mut order: Vec<(usize, Entry)> =
        image.symbols.iter_mut().enumerate().skip(1).filter_map(|(old, entry)| Some((old, entry.take()?))).collect();
    order.sort_by_key(|(_, entry)| !entry.symbol.is_local());
    let numbering = Numbering {
        encoder,
        sections: new_indices(image.parts.len(), image.kept().map(|part| part.header.index as usize)),
        symbols: new_indices(image.symbols.len(), order.iter().map(|entry| entry.0)),
        symbol_table: image.kept().count() as u32 + 1,
    };
    numbering.rewrite_groups(image);
    for part in image.parts.iter_mut().filter(|part| part.is_kept) {
        numbering.rewrite(part, image.elf)?;
    }
    if !order.is_empty() || image.kept().any(|part| part.role != Role::Plain) {
        numbering.add_symbol_table(image, &order);
    }
    Ok(())
}

fn new_indices(count: usize, survivors: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut indices = vec![0; count];
    survivors.zip(1..).for_each(|(old, new)| indices[old] = new);
    indices
}

impl Numbering {
    fn section(&self, old: u32) -> u32 {
        self.sections.get(old as usize).copied().unwrap_or(0)
    }

    fn rewrite_groups(&self, image: &mut Image) {
        let mut is_member = vec![false; image.parts.len()];
        for index in 0..image.parts.len() {
            let group = &image.parts[index];
            if group.is_kept && group.role == Role::Group {
                let members = image.members(group).into_iter().inspect(|&old| is_member[old as usize] = true);
                let numbers = image.elf.numbers(&group.contents).take(1).chain(members.map(|old| self.section(old)));
                image.parts[index].contents = numbers.flat_map(|number| image.elf.endian.write_u32(number)).collect();
            }
        }
        for (part, _) in image.parts.iter_mut().zip(is_member).filter(|(_, is_member)| !is_member) {
            part.header.flags = part.header.flags.without(SHF_GROUP);
        }
    }

    fn rewrite(&self, part: &mut Part, elf: &Elf) -> Result<()> {
        let old = part.header;
        match part.role {
            Role::Relocations => part.contents = self.relocations(&old, elf)?.into(),
            Role::Group => part.header.info = self.symbols[old.info as usize],
            _ if old.kind == SHT_DYNSYM => self.move_dynamic_symbols(part, elf)?,
            _ => {}
        }
        part.header.link = if part.role == Role::Plain { self.section(old.link) } else { self.symbol_table };
        if old.holds_relocations() || old.flags.contains(SHF_INFO_LINK) {
            part.header.info = self.section(old.info);
        }
        Ok(())
    }

    fn relocations(&self, section: &Section, elf: &Elf) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(section.size as usize);
        for Relocation { offset, kind, symbol, addend } in elf.relocations(section)? {
            let record = Rel { r_offset: offset, r_sym: self.symbols[symbol as usize], r_type: kind, r_addend: addend };
            // Only `--strip-all` takes a relocation's symbol away, and the relocation goes with it.
            if symbol == 0 || record.r_sym != 0 {
                self.encoder.relocation(&mut bytes, section.kind == SHT_RELA, &record);
            }
        }
        Ok(bytes)
    }

    /// Dynamic symbols stay as they are, but for the index of their section.
    fn move_dynamic_symbols(&self, part: &mut Part, elf: &Elf) -> Result<()> {
        let (size, field) = if elf.is_64 { (24, 6) } else { (16, 14) };
        for (record, symbol) in part.contents.to_mut().chunks_exact_mut(size).zip(elf.symbols(&part.header)?) {
            if let Place::Section(old) = symbol.place
                && let new @ 1.. = self.section(old)
            {
                record[field..field + 2].copy_from_slice(&elf.endian.write_u16(new as u16));
            }
        }
        Ok(())
    }

    fn add_symbol_table(&self, image: &mut Image, entries: &[(usize, Entry)]) {
        let (encoder, mut table, mut names, mut large_indices) = (self.encoder, Vec::new(), vec![0], vec![0; 4]);
        encoder.null_symbol(&mut table);
        for (_, entry) in entries {
            let large = encoder.symbol(&mut table, &self.symbol(&entry.symbol, intern(&mut names, &entry.name)));
            large_indices.extend(encoder.endian().write_u32(large.unwrap_or(0)));
        }
        let header = |kind, link, align, entry_size| Section { kind, link, align, entry_size, ..Section::default() };
        let info = 1 + entries.partition_point(|(_, entry)| entry.symbol.is_local()) as u32;
        let symbols = header(SHT_SYMTAB, self.symbol_table + 1, encoder.address_size(), encoder.sym_size());
        image.add(b".symtab", Section { info, ..symbols }, table);
        image.add(b".strtab", header(SHT_STRTAB, 0, 1, 0), names);
        if self.symbol_table > SHN_LORESERVE.into() {
            image.add(b".symtab_shndx", header(SHT_SYMTAB_SHNDX, self.symbol_table, 4, 4), large_indices);
        }
    }

    fn symbol(&self, symbol: &Symbol, st_name: u32) -> Sym {
        let (section, st_shndx) = match symbol.place {
            Place::Section(old) => (Some(self.section(old)), SHN_UNDEF),
            Place::Undefined => (None, SHN_UNDEF),
            Place::Absolute => (None, SHN_ABS),
            Place::Common => (None, SHN_COMMON),
            Place::Reserved(index) => (None, index),
        };
        let st_info = SymbolInfo::new(symbol.binding, symbol.kind);
        Sym {
            section,
            st_name,
            st_info,
            st_other: symbol.other,
            st_shndx,
            st_value: symbol.value,
            st_size: symbol.size,
        }
    }
}
