//! `-I binary`: any file as the data of an object.

use super::image::{Entry, Image};
use super::pieces::Pieces;
use super::plan::Format;
use base::Result;
use binary::elf::*;
use std::path::Path;

/// An object whose `.data` holds `bytes`, with the symbols `_binary_NAME_start`, `_end` and `_size`.
pub fn wrap(path: &Path, bytes: &[u8], format: Option<Format>) -> Result<Vec<u8>> {
    let elf = match format {
        Some(Format::Elf { machine, is_64 }) => Elf::blank(machine, is_64),
        _ => Elf::blank(EM_NONE, true),
    };
    let mut image = Image::read(&elf)?;
    image.add(
        b".data",
        Section { kind: SHT_PROGBITS, flags: SHF_ALLOC | SHF_WRITE, align: 1, ..Section::default() },
        bytes.to_vec(),
    );
    let legal = |byte: &u8| if byte.is_ascii_alphanumeric() { char::from(*byte) } else { '_' };
    let (stem, size): (String, _) =
        (path.as_os_str().as_encoded_bytes().iter().map(legal).collect(), bytes.len() as u64);
    image.symbols.push(None);
    for (suffix, place, value) in
        [("start", Place::Section(1), 0), ("end", Place::Section(1), size), ("size", Place::Absolute, size)]
    {
        let symbol =
            Symbol { name: b"", value, size: 0, kind: STT_NOTYPE, binding: STB_GLOBAL, other: SymbolOther(0), place };
        image.symbols.push(Some(Entry { symbol, name: format!("_binary_{stem}_{suffix}").into_bytes().into() }));
    }
    super::layout::write(image).map(Pieces::into_bytes)
}
