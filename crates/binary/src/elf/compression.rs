//! Compressed sections, as debug information often is: a header that gives the true size and
//! alignment, then a zlib or Zstandard stream.

use super::*;
use std::borrow::Cow;
use std::io::{Read, Write};

pub struct Compression<'a> {
    kind: CompressionType,
    pub size: u64,
    pub align: u64,
    stream: &'a [u8],
}

impl<'a> Elf<'a> {
    pub fn compression(&self, section: &Section) -> Option<Compression<'a>> {
        let bytes = self.contents(section).ok().filter(|_| section.flags.contains(SHF_COMPRESSED))?;
        let (header, stream) = bytes.split_at_checked(3 * self.word_size())?;
        let (kind, mut words) = (CompressionType(self.numbers(header).next()?), self.words(header).skip(1));
        Some(Compression { kind, size: words.next()?, align: words.next()?, stream })
    }

    /// A section's true contents.
    pub fn decompressed(&self, section: &Section) -> Result<Cow<'a, [u8]>> {
        let Some(Compression { kind, size, stream, .. }) = self.compression(section) else {
            return self.contents(section).map(Cow::Borrowed);
        };
        let bytes = decompress(kind, stream, size).ok_or_else(|| malformed("a section cannot be decompressed"))?;
        Ok(bytes.into())
    }
}

/// The `size` bytes in a stream; `None` if it is damaged or of an unknown kind.
pub fn decompress(kind: CompressionType, mut stream: &[u8], size: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    if kind == ELFCOMPRESS_ZLIB {
        flate2::bufread::ZlibDecoder::new(stream).take(size).read_to_end(&mut bytes).ok()?;
    }
    // A linker that compresses on several threads writes a frame for each shard.
    while kind == ELFCOMPRESS_ZSTD && !stream.is_empty() && (bytes.len() as u64) < size {
        let frame = ruzstd::decoding::StreamingDecoder::new(&mut stream).ok()?;
        frame.take(size).read_to_end(&mut bytes).ok()?;
    }
    (bytes.len() as u64 == size).then_some(bytes)
}

/// How hard zlib tries: a link is waited for, while a debug file is kept.
#[derive(Clone, Copy)]
pub enum Effort {
    Quick = 2,
    Thorough = 6,
}

/// Appends the stream for `contents` to a section's `header`.
pub fn compress(kind: CompressionType, effort: Effort, mut header: Vec<u8>, contents: &[u8]) -> Vec<u8> {
    if kind == ELFCOMPRESS_ZSTD {
        ruzstd::encoding::compress(contents, &mut header, ruzstd::encoding::CompressionLevel::Fastest);
        return header;
    }
    let mut encoder = flate2::write::ZlibEncoder::new(header, flate2::Compression::new(effort as u32));
    encoder.write_all(contents).and_then(|()| encoder.finish()).expect("a vector takes any bytes")
}
