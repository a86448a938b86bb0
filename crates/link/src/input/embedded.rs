//! Inputs that are not objects, dressed as objects so that the rest of the linker need not know.

use super::Source;
use crate::elf::*;
use crate::port::Port;
use base::{Result, error};

/// `-b binary`: the file becomes `.data`, between `_binary_NAME_start` and `_binary_NAME_end`.
pub fn data(source: Source, port: &Port) -> Source {
    let stem = source.name.path.iter().map(|byte| if byte.is_ascii_alphanumeric() { *byte } else { b'_' });
    let stem: Vec<u8> = b"_binary_".iter().copied().chain(stem).collect();
    let size = source.bytes.len() as u64;
    let symbols = [("_start", SymbolSection(1), 0), ("_end", SymbolSection(1), size), ("_size", SHN_ABS, size)];
    let symbols = symbols.map(|(suffix, section, value)| {
        ([&stem, suffix.as_bytes()].concat(), SymbolEntry { binding: STB_GLOBAL, section, value, ..Default::default() })
    });
    Source { bytes: object(source.bytes, &symbols, port).leak(), ..source }
}

/// `--just-symbols`: the file's global symbols become absolute ones.
pub fn addresses(source: Source, port: &Port) -> Result<Source> {
    let read = || {
        let file = File::parse(source.bytes)?;
        let table = file.sections.iter().find(|section| section.kind == SHT_SYMTAB)?;
        let (symbols, names) =
            (Table::<SymbolEntry>::new(file.contents(&table)?, file.class), file.contents_of(table.link)?);
        let defined = symbols.iter().filter(|symbol| symbol.binding != STB_LOCAL && symbol.section != SHN_UNDEF);
        let absolute = |symbol: SymbolEntry| SymbolEntry { section: SHN_ABS, ..symbol };
        Some(defined.map(|symbol| (string_at(names, symbol.name).to_vec(), absolute(symbol))).collect::<Vec<_>>())
    };
    let symbols = read().ok_or_else(|| error!("{}: the file has no symbols", source.name))?;
    Ok(Source { bytes: object(&[], &symbols, port).leak(), ..source })
}

/// An object with `data` as its section 1.
fn object(data: &[u8], symbols: &[(Vec<u8>, SymbolEntry)], port: &Port) -> Vec<u8> {
    let class = port.class();
    let mut names = b"\0.data\0".to_vec();
    let mut table = vec![0; (symbols.len() + 1) * class.size_of::<SymbolEntry>() as usize];
    let mut entries = Writer::new(&mut table, class);
    entries.record(&SymbolEntry::default());
    for (name, symbol) in symbols {
        entries.record(&SymbolEntry { name: names.len() as u32, ..*symbol });
        names.extend(name.iter().chain(&[0]));
    }
    let section = |kind| SectionHeader { kind, alignment: 1, ..Default::default() };
    let sections: [(SectionHeader, &[u8]); 4] = [
        (SectionHeader::default(), &[]),
        (SectionHeader { name: 1, flags: SHF_ALLOC | SHF_WRITE, ..section(SHT_PROGBITS) }, data),
        (SectionHeader { link: 3, info: 1, ..section(SHT_SYMTAB) }, &table),
        (section(SHT_STRTAB), &names),
    ];
    let section_table = class.size_of::<FileHeader>();
    let mut offset = section_table + 4 * class.size_of::<SectionHeader>();
    let mut file = vec![0; offset as usize];
    let mut headers = Writer::new(&mut file, class);
    let (kind, machine) = (ET_REL, port.machine);
    headers.record(&FileHeader {
        kind,
        machine,
        section_table,
        section_count: 4,
        names_section: 3,
        ..Default::default()
    });
    for (header, contents) in sections {
        headers.record(&SectionHeader { offset, size: contents.len() as u64, ..header });
        offset += contents.len() as u64;
    }
    [&file, data, &table, &names].concat()
}
