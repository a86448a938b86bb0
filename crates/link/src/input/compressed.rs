//! Compressed sections: a header that gives the format and the full size, then the stream.

use crate::Bytes;
use crate::elf::{Class, CompressionType, Reader, Record, Table, Writer};
use binary::elf::compression::{self, Effort};

#[derive(Clone, Copy)]
struct Header {
    format: CompressionType,
    size: u64,
    alignment: u64,
}

impl Record for Header {
    const SIZES: [usize; 2] = [12, 24];

    fn read(mut fields: Reader) -> Self {
        Header { format: CompressionType(fields.word() as u32), size: fields.word(), alignment: fields.word() }
    }

    fn write(&self, fields: &mut Writer) {
        [self.format.0.into(), self.size, self.alignment].into_iter().for_each(|word| fields.word(word));
    }
}

/// The section's true contents and alignment.
pub fn expand(section: Bytes, class: Class) -> Option<(Vec<u8>, u64)> {
    let header = Table::<Header>::new(section, class).get(0)?;
    let stream = &section[class.size_of::<Header>() as usize..];
    Some((compression::decompress(header.format, stream, header.size)?, header.alignment))
}

pub fn compress(contents: &[u8], alignment: u64, format: CompressionType, class: Class) -> Vec<u8> {
    let mut header = vec![0; class.size_of::<Header>() as usize];
    Writer::new(&mut header, class).record(&Header { format, size: contents.len() as u64, alignment });
    compression::compress(format, Effort::Quick, header, contents)
}
