//! Compressing and decompressing the sections of debug information.

use super::image::Part;
use base::Result;
use binary::elf::*;
use object::Endian;

pub fn decompress<'a>(part: &mut Part<'a>, elf: &Elf<'a>) -> Result<()> {
    if let Some(compression) = elf.compression(&part.header) {
        part.contents = elf.decompressed(&part.header)?;
        (part.header.flags, part.header.align) = (part.header.flags.without(SHF_COMPRESSED), compression.align);
    }
    Ok(())
}

/// A section that would not shrink is left as it is.
pub fn compress(part: &mut Part, kind: CompressionType, elf: &Elf) {
    let mut header = elf.endian.write_u32(kind.0).to_vec();
    header.resize(elf.word_size(), 0);
    for word in [part.contents.len() as u64, part.header.align] {
        if elf.is_64 {
            header.extend(elf.endian.write_u64(word))
        } else {
            header.extend(elf.endian.write_u32(word as u32))
        }
    }
    let compressed = compression::compress(kind, compression::Effort::Thorough, header, &part.contents);
    if compressed.len() < part.contents.len() {
        (part.contents, part.header.align) = (compressed.into(), elf.word_size() as u64);
        part.header.flags |= SHF_COMPRESSED;
    }
}
