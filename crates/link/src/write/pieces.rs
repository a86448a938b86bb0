//! The file as a list of pieces, each of which can be made without the others.

use super::headers;
use crate::elf::{SHT_NOBITS, Writer};
use crate::image::Image;
use crate::layout::{Content, Output};
use crate::relocate::{apply, emit};
use crate::script::OutputId;

/// Long stretches of padding come in pieces of this size, so that no buffer need hold them whole.
const LONGEST_FILL: u64 = 1 << 20;

pub struct Piece<'a> {
    pub offset: u64,
    size: u64,
    source: Source<'a>,
}

enum Source<'a> {
    FileHeader,
    SectionHeaders,
    Part(Content),
    Bytes(&'a [u8]),
    /// A pattern, repeated.
    Fill(&'a [u8]),
}

/// In order of offset. What no piece covers is zero.
pub fn of_file<'a>(image: &Image<'a>) -> Vec<Piece<'a>> {
    let (layout, class) = (image.layout, image.link.port.class());
    let mut pieces = Vec::with_capacity(layout.runs.iter().map(|run| 2 * run.parts.len()).sum());
    if !image.link.options.flat_binary {
        let size = class.headers_size(layout.segments.len());
        pieces.push(Piece { offset: 0, size, source: Source::FileHeader });
    }
    let mut stored: Vec<_> = layout.order.iter().filter_map(|id| Some((offset_of(image, *id)?, *id))).collect();
    stored.sort_unstable();
    let mut end = pieces.first().map_or(0, |header| header.size);
    for (offset, id) in stored {
        let Output { name, header, .. } = &layout.outputs[id];
        if offset < end
            || header.size > crate::LARGEST_SIZE
            || offset.checked_add(header.size).is_none_or(|end| end > 1 << 62)
        {
            image.link.report.error(format_args!("section {} has no room in the file", name.escape_ascii()));
            return pieces;
        }
        of_section(image, id, offset, &mut pieces);
        end = offset + header.size;
    }
    if !image.link.options.flat_binary {
        pieces.push(Piece {
            offset: layout.section_table,
            size: layout.file_size - layout.section_table,
            source: Source::SectionHeaders,
        });
    }
    pieces
}

/// Where a section's bytes are in the file, if it has any.
pub fn offset_of(image: &Image, id: OutputId) -> Option<u64> {
    let (layout, has_bytes) =
        (image.layout, |output: &&Output| output.header.kind != SHT_NOBITS && output.header.size > 0);
    let output = Some(&layout.outputs[id]).filter(has_bytes)?;
    if !image.link.options.flat_binary {
        return Some(output.header.offset);
    }
    let loaded = layout.order.iter().map(|id| &layout.outputs[*id]).filter(has_bytes).filter(|other| other.is_loaded());
    let lowest = loaded.map(|other| other.load_address).min()?;
    output.is_loaded().then(|| output.load_address - lowest)
}

/// Appends the pieces of the section that starts at `offset`.
pub fn of_section<'a>(image: &Image<'a>, id: OutputId, offset: u64, pieces: &mut Vec<Piece<'a>>) {
    let (output, layout) = (&image.layout.outputs[id], image.layout);
    let start = output.header.address;
    let mut next = 0;
    let mut add = |position: u64, size: u64, source: Option<Source<'a>>| {
        while next < position {
            let starts = || output.fills.iter().map(|(from, pattern)| (from.wrapping_sub(start), &pattern[..]));
            let pattern = starts().rfind(|(from, _)| *from <= next).map(|(_, pattern)| pattern);
            let end = starts().find(|(from, _)| *from > next).map_or(position, |(from, _)| from.min(position));
            // A gap of zeros is left to the file system, except for the section's last byte.
            let first = if pattern.is_none() { end - 1 } else { next };
            let size = (end - first).min(LONGEST_FILL);
            if pattern.is_some() || source.is_none() || next == 0 {
                pieces.push(Piece { offset: offset + first, size, source: Source::Fill(pattern.unwrap_or(&[0])) });
            }
            next = first + size;
        }
        pieces.extend(source.map(|source| Piece { offset: offset + position, size, source }));
        next = position + size;
    };
    let mut data = output.data.iter().map(|(address, bytes)| (address.wrapping_sub(start), &bytes[..])).peekable();
    let parts = layout.parts_of(id).filter(|(_, part)| part.size > 0);
    let parts = parts.map(|(address, part)| (address.wrapping_sub(start), part.size, Some(Source::Part(part.content))));
    for (position, size, source) in parts.chain([(output.header.size, 0, None)]) {
        while let Some((position, bytes)) = data.next_if(|(earlier, _)| *earlier < position) {
            add(position, bytes.len() as u64, Some(Source::Bytes(bytes)));
        }
        add(position, size, source);
    }
}

/// The bytes from the start of the first piece to the end of the last.
pub fn render(image: &Image, pieces: &[Piece]) -> Vec<u8> {
    let (Some(first), Some(last)) = (pieces.first(), pieces.last()) else { return Vec::new() };
    let mut bytes = vec![0; (last.offset + last.size - first.offset) as usize];
    for piece in pieces {
        let place = &mut bytes[(piece.offset - first.offset) as usize..][..piece.size as usize];
        piece.source.write(image, place);
    }
    bytes
}

impl Source<'_> {
    #[inline]
    fn write(&self, image: &Image, place: &mut [u8]) {
        let fields = |place| Writer::new(place, image.link.port.class());
        match *self {
            Source::Part(Content::Input(id)) => apply::write_section(image, id, place),
            Source::Part(Content::Synthetic(section, slice)) => {
                section.write(image, slice as usize, &mut fields(place))
            }
            Source::Part(Content::Relocations(id)) => emit::write_relocations(image, id, &mut fields(place)),
            Source::Part(Content::Group(id)) => emit::write_group(image, id, &mut fields(place)),
            Source::Bytes(given) => place.copy_from_slice(given),
            Source::Fill(&[byte]) => place.fill(byte),
            Source::Fill(pattern) => {
                place.iter_mut().zip(pattern.iter().cycle()).for_each(|(byte, value)| *byte = *value)
            }
            Source::FileHeader => headers::write_file_header(image, &mut fields(place)),
            Source::SectionHeaders => headers::write_section_headers(image, &mut fields(place)),
        }
    }
}
