//! Compressed sections: a header that gives the format and the full size, then the stream.

use crate::Bytes;
use crate::elf::{Class, ELFCOMPRESS_ZLIB, ELFCOMPRESS_ZSTD, Reader, Record, Table, Writer};
use crate::options::Compression;
use std::io::{Read, Write};

#[derive(Clone, Copy)]
struct Header {
    format: u32,
    size: u64,
    alignment: u64,
}

impl Record for Header {
    const SIZES: [usize; 2] = [12, 24];

    fn read(mut fields: Reader) -> Self {
        Header { format: fields.word() as u32, size: fields.word(), alignment: fields.word() }
    }

    fn write(&self, fields: &mut Writer) {
        [self.format.into(), self.size, self.alignment].into_iter().for_each(|word| fields.word(word));
    }
}

/// The section's true contents and alignment.
pub fn expand(section: Bytes, class: Class) -> Option<(Bytes, u64)> {
    let header = Table::<Header>::new(section, class).get(0)?;
    let (mut stream, mut contents) = (&section[class.size_of::<Header>() as usize..], Vec::new());
    if header.format == ELFCOMPRESS_ZLIB.0 {
        flate2::bufread::ZlibDecoder::new(stream).take(header.size).read_to_end(&mut contents).ok()?;
    }
    while header.format == ELFCOMPRESS_ZSTD.0 && !stream.is_empty() && (contents.len() as u64) < header.size {
        let frame = ruzstd::decoding::StreamingDecoder::new(&mut stream).ok()?;
        frame.take(header.size).read_to_end(&mut contents).ok()?;
    }
    (contents.len() as u64 == header.size).then(|| (&*contents.leak(), header.alignment))
}

pub fn compress(contents: &[u8], alignment: u64, format: Compression, class: Class) -> Vec<u8> {
    let mut section = vec![0; class.size_of::<Header>() as usize];
    let number = if format == Compression::Zlib { ELFCOMPRESS_ZLIB } else { ELFCOMPRESS_ZSTD };
    Writer::new(&mut section, class).record(&Header { format: number.0, size: contents.len() as u64, alignment });
    if format == Compression::Zstd {
        ruzstd::encoding::compress(contents, &mut section, ruzstd::encoding::CompressionLevel::Fastest);
        return section;
    }
    let mut encoder = flate2::write::ZlibEncoder::new(section, flate2::Compression::new(2));
    encoder.write_all(contents).and_then(|()| encoder.finish()).expect("a vector takes any bytes")
}
