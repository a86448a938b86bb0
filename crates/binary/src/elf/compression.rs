//! Compressed sections, as debug information often is: a header that gives the true size and
//! alignment, then a zlib or Zstandard stream.

use super::*;
use std::borrow::Cow;
use std::io::Read;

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
        let decoder: Box<dyn Read> = match kind {
            ELFCOMPRESS_ZLIB => Box::new(flate2::bufread::ZlibDecoder::new(stream)),
            ELFCOMPRESS_ZSTD => Box::new(ruzstd::decoding::StreamingDecoder::new(stream).map_err(malformed)?),
            _ => return Err(malformed("a section is compressed in an unknown way")),
        };
        let mut bytes = Vec::new();
        if decoder.take(size).read_to_end(&mut bytes).map_err(malformed)? as u64 != size {
            return Err(malformed("a compressed section is cut short"));
        }
        Ok(bytes.into())
    }
}
