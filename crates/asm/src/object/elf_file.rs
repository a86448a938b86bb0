//! The ELF file: a header, the sections' contents, the tables that describe them, and the section headers.

use super::contents::{Relocation, Target};
use super::data::LARGEST_SECTION;
use super::expression::Base;
use super::symbol_table::{SectionNumbers, SymbolTable};
use super::{ObjectWriter, SectionId};
use base::{HashMap, IdVec};
use isa::Value;
use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, Rel, SectionHeader};
use object::{LittleEndian, elf};

struct File {
    encoder: Encoder<LittleEndian>,
    bytes: Vec<u8>,
    /// Header 0 is a stand-in for the null one.
    headers: Vec<SectionHeader>,
    section_names: Vec<u8>,
}

impl File {
    /// Makes the header for a section whose contents `write` appends.
    fn section(
        &mut self,
        name: &[&[u8]],
        header: SectionHeader,
        write: impl FnOnce(&mut Vec<u8>, Encoder<LittleEndian>),
    ) -> SectionHeader {
        let sh_name = self.section_names.len() as u32;
        name.iter().chain([&&b"\0"[..]]).for_each(|piece| self.section_names.extend_from_slice(piece));
        // In memory a section is aligned as it asks; in the file, only as far as a reader could care.
        let start = self.bytes.len().next_multiple_of(header.sh_addralign.clamp(1, 64) as usize);
        self.bytes.resize(start, 0);
        write(&mut self.bytes, self.encoder);
        SectionHeader { sh_name, sh_offset: start as u64, sh_size: (self.bytes.len() - start) as u64, ..header }
    }

    fn append(&mut self, name: &[u8], header: SectionHeader, write: impl FnOnce(&mut Vec<u8>, Encoder<LittleEndian>)) {
        let header = self.section(&[name], header, write);
        self.headers.push(header);
    }

    fn symbols(&mut self, table: &SymbolTable) {
        let number = self.headers.len() as u32;
        // A symbol has 16 bits for its section's number. Larger numbers go in a table of their own.
        let mut large_numbers = (number >= elf::SHN_LORESERVE.into()).then(|| vec![0u32]);
        self.append(
            b".symtab",
            self.encoder.symtab_section_header(number + 1, table.first_global),
            |bytes, encoder| {
                encoder.null_symbol(bytes);
                for symbol in &table.symbols {
                    let large_number = encoder.symbol(bytes, symbol);
                    large_numbers.iter_mut().for_each(|numbers| numbers.push(large_number.unwrap_or(0)));
                }
            },
        );
        self.append(b".strtab", self.encoder.strtab_section_header(), |bytes, _| {
            bytes.extend_from_slice(&table.strings)
        });
        if let Some(numbers) = large_numbers {
            self.append(b".symtab_shndx", self.encoder.symtab_shndx_section_header(number), |bytes, _| {
                write_words(bytes, &numbers)
            });
        }
    }

    fn finish(mut self, header: &FileHeader) -> Vec<u8> {
        let names = [&self.section_names, &b".shstrtab\0"[..]].concat();
        self.append(b".shstrtab", self.encoder.strtab_section_header(), |bytes, _| bytes.extend(names));
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
        let section_num = self.headers.len() as u32;
        let layout = FileHeaderLayout {
            e_shoff: self.bytes.len() as u64,
            section_num,
            shstrtab_index: section_num - 1,
            ..Default::default()
        };
        self.encoder.null_section_header(&mut self.bytes, &layout);
        self.headers[1..].iter().for_each(|header| self.encoder.section_header(&mut self.bytes, header));
        self.encoder.file_header(&mut &mut self.bytes[..], header, &layout).expect("an object has no segments");
        self.bytes
    }
}

fn write_words(bytes: &mut Vec<u8>, words: &[u32]) {
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

impl ObjectWriter {
    pub(super) fn write_file(&mut self) -> Vec<u8> {
        let encoder = Encoder::new(LittleEndian, self.machine.word_size == 8, self.machine.elf);
        let mut file = File {
            encoder,
            bytes: Vec::with_capacity(self.likely_size()),
            headers: Vec::new(),
            section_names: vec![0],
        };
        file.bytes.resize(encoder.file_header_size() as usize, 0);

        let sections: IdVec<SectionId, _> =
            self.sections.all.ids().map(|section| self.write_section(section, &mut file)).collect();
        let (numbers, symbol_table_number) = self.number_sections(&sections);
        self.settle_listing(&numbers);
        let table = self.symbol_table(&numbers, &named_sections(&sections));

        file.headers.push(SectionHeader::default());
        self.write_groups(&mut file, &sections, &numbers, &table, symbol_table_number);
        for (id, (header, relocations)) in sections.enumerate() {
            file.headers.push(SectionHeader { sh_link: self.linked_section(id, &numbers), ..header.clone() });
            if !relocations.is_empty() {
                self.write_relocations(&mut file, id, relocations, &table, symbol_table_number);
            }
        }
        file.symbols(&table);
        let is_gnu =
            table.has_gnu_extension() || self.sections.all.iter().any(|section| section.has(elf::SHF_GNU_RETAIN));
        let os_abi = if is_gnu { elf::ELFOSABI_GNU } else { elf::ELFOSABI_NONE };
        let e_flags = elf::FileFlags(self.elf_flags());
        file.finish(&FileHeader {
            os_abi,
            e_flags,
            e_type: elf::ET_REL,
            e_machine: self.machine.elf,
            ..Default::default()
        })
    }

    /// Enough that the file is seldom copied to a larger buffer.
    fn likely_size(&self) -> usize {
        let parts =
            self.sections.parts.iter().map(|part| part.data.len() + 8 * part.gaps.len() + 24 * part.fixups.len() + 256);
        (parts.sum::<usize>() + 48 * self.symbols.by_name.len() + 1024).min(LARGEST_SECTION as usize)
    }

    fn write_section(&mut self, id: SectionId, file: &mut File) -> (SectionHeader, Vec<Relocation>) {
        let section = &self.sections[id];
        let header = SectionHeader {
            sh_type: section.kind,
            sh_flags: if section.group.is_some() { section.flags | elf::SHF_GROUP } else { section.flags },
            sh_addralign: section.align,
            sh_entsize: if section.is_array() { self.machine.word_size.into() } else { section.entry_size },
            ..SectionHeader::default()
        };
        let (name, mut relocations) = (self.sections.names.bytes(section.name).to_vec(), Vec::new());
        let header = file.section(&[&name], header, |bytes, _| relocations = self.write_contents(id, bytes));
        (SectionHeader { sh_size: self.size_of(id), ..header }, relocations)
    }

    /// Groups come first, and each section is followed by its relocations. Also returns the next number.
    fn number_sections(&self, sections: &IdVec<SectionId, (SectionHeader, Vec<Relocation>)>) -> (SectionNumbers, u32) {
        let mut groups = HashMap::default();
        for group in self.sections.all.iter().filter_map(|section| section.group) {
            let number = groups.len() as u32 + 1;
            groups.entry(group.signature).or_insert(number);
        }
        let mut next = groups.len() as u32 + 1;
        let number = |(_, relocations): &(_, Vec<_>)| {
            let after = next + 1 + u32::from(!relocations.is_empty());
            std::mem::replace(&mut next, after)
        };
        (SectionNumbers { sections: sections.iter().map(number).collect(), groups }, next)
    }

    fn write_groups(
        &mut self,
        file: &mut File,
        sections: &IdVec<SectionId, (SectionHeader, Vec<Relocation>)>,
        numbers: &SectionNumbers,
        table: &SymbolTable,
        sh_link: u32,
    ) {
        let mut groups = vec![(0, Vec::new()); numbers.groups.len()];
        for (id, group) in self.sections.all.enumerate().filter_map(|(id, section)| Some((id, section.group?))) {
            let (signature, words) = &mut groups[numbers.groups[&group.signature] as usize - 1];
            *signature = table.number(Target::Symbol(self.symbols.name_of(group.signature)));
            if words.is_empty() {
                words.push(if group.is_comdat { elf::GRP_COMDAT.0 } else { 0 });
            }
            words.extend((numbers.sections[id]..).take(if sections[id].1.is_empty() { 1 } else { 2 }));
        }
        for (sh_info, words) in groups {
            let header = SectionHeader { sh_link, sh_info, ..file.encoder.comdat_section_header() };
            file.append(b".group", header, |bytes, _| write_words(bytes, &words));
        }
    }

    fn linked_section(&mut self, id: SectionId, numbers: &SectionNumbers) -> u32 {
        let Some(symbol) = self.sections[id].linked_to else { return 0 };
        if let Ok(Some(Base::Section(section))) = self.resolve(Value::symbol(symbol)).map(|resolved| resolved.plus) {
            return numbers.sections[section];
        }
        let message = format!("the linked-to symbol `{}' is not defined", self.symbols.show(symbol));
        self.report.error_at(self.sections[id].origin, message);
        0
    }

    fn write_relocations(
        &self,
        file: &mut File,
        id: SectionId,
        relocations: &[Relocation],
        table: &SymbolTable,
        sh_link: u32,
    ) {
        let (section, has_addends) = (&self.sections[id], self.machine.has_addends);
        let header = SectionHeader {
            sh_flags: if section.group.is_some() { elf::SHF_INFO_LINK | elf::SHF_GROUP } else { elf::SHF_INFO_LINK },
            sh_link,
            sh_info: file.headers.len() as u32 - 1,
            ..file.encoder.relocation_section_header(has_addends)
        };
        let prefix: &[u8] = if has_addends { b".rela" } else { b".rel" };
        let header = file.section(&[prefix, self.sections.names.bytes(section.name)], header, |bytes, encoder| {
            for &Relocation { address, kind, target, addend } in relocations {
                let r_sym = target.map_or(0, |target| table.number(target));
                encoder.relocation(
                    bytes,
                    has_addends,
                    &Rel { r_offset: address, r_sym, r_type: kind, r_addend: addend },
                );
            }
        });
        file.headers.push(header);
    }
}

/// Which sections need a symbol of their own.
fn named_sections(sections: &IdVec<SectionId, (SectionHeader, Vec<Relocation>)>) -> IdVec<SectionId, bool> {
    let mut is_named: IdVec<SectionId, bool> = sections.iter().map(|_| false).collect();
    for relocation in sections.iter().flat_map(|(_, relocations)| relocations) {
        if let Some(Target::Section(section)) = relocation.target {
            is_named[section] = true;
        }
    }
    is_named
}
