//! Compressing and decompressing the sections of debug information.

use super::image::Part;
use base::Result;
use binary::elf::*;
use object::Endian;

pub fn decompress<'a>(part: &mut Part<'a>, elf: &Elf<'a>) -> Result<()> {
    if let Some(compression) = elf.compression(&part.header) {
        part.contents = elf.decompressed(&part.header)?;
        (part.header.flags, part.header.align) = (part.header.flags.without(SHF_COMPRESSED), compression.align);
    } else if let Some(topic) = part.header.name.strip_prefix(b".zdebug")
        && let Some((size, stream)) = part.contents.strip_prefix(b"ZLIB").and_then(<[u8]>::split_first_chunk)
    {
        // GNU's older format is marked by the name, and its header is the same on every machine.
        let plain = compression::decompress(ELFCOMPRESS_ZLIB, stream, u64::from_be_bytes(*size));
        part.contents = plain.ok_or_else(|| malformed("a section cannot be decompressed"))?.into();
        part.name = [b".debug", topic].concat().into();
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
