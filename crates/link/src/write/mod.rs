//! Writing the file.
//!
//! The output is cut into chunks small enough to stay in a core's cache. A thread assembles a chunk
//! in a buffer, relocating as it copies, hashes it for the build ID, and hands it to the kernel.
//! That is quicker than faulting in the pages of a mapped file, and takes almost no memory.

mod headers;
mod pieces;

use crate::elf::SHF_COMPRESSED;
use crate::image::Image;
use crate::input::compressed;
use crate::layout::Layout;
use crate::options::BuildId;
use crate::synthetic::notes::NOTE_HEADER_SIZE;
use crate::synthetic::{Synthetic, Tables};
use crate::{Link, classify};
use base::output::{Kind, Output};
use base::{Error, Result};
use pieces::Piece;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

const CHUNK_SIZE: u64 = 256 << 10;

pub fn output(image: &Image) -> Result<()> {
    let (link, path) = (image.link, image.link.output_path());
    let pieces = pieces::of_file(image);
    let chunks = cut(&pieces);
    link.report.check()?;
    let output = Output::create(path, if link.options.is_relocatable() { Kind::Data } else { Kind::Program })?;
    let is_scattered = output.is_seekable() && chunks.len() > 1;
    let written = if is_scattered {
        write_in_any_order(image, &chunks, &output)
    } else {
        write_in_order(image, &chunks, &output)
    };
    written.map_err(|cause| Error::io("write", path, &cause))?;
    link.report.check()?;
    output.commit()
}

fn cut<'a>(mut pieces: &'a [Piece<'a>]) -> Vec<&'a [Piece<'a>]> {
    let mut chunks = Vec::new();
    while let Some(first) = pieces.first() {
        let count = pieces.partition_point(|piece| piece.offset - first.offset < CHUNK_SIZE);
        chunks.extend(pieces.split_off(..count));
    }
    chunks
}

fn digest(image: &Image, bytes: &[u8]) -> [u8; 16] {
    if matches!(image.link.options.build_id, BuildId::Hash(_)) { xxh3_128(bytes).to_le_bytes() } else { [0; 16] }
}

/// Where the build ID goes, and its bytes, given the digests of the chunks.
fn build_id(image: &Image, digests: &[[u8; 16]]) -> Option<(u64, Vec<u8>)> {
    let BuildId::Hash(size) = image.link.options.build_id else { return None };
    let note = image.layout.find(Synthetic::BuildId)?;
    let offset =
        pieces::offset_of(image, note.output?)? + note.address - image.layout.outputs[note.output?].header.address;
    let bytes = (0..).flat_map(|seed| xxh3_128_with_seed(digests.as_flattened(), seed).to_le_bytes());
    Some((offset + NOTE_HEADER_SIZE, bytes.take(size).collect()))
}

fn write_in_any_order(image: &Image, chunks: &[&[Piece]], output: &Output) -> io::Result<()> {
    let write = |chunk: &&[Piece]| {
        let bytes = pieces::render(image, chunk);
        output.file().write_all_at(&bytes, chunk[0].offset).map(|()| digest(image, &bytes))
    };
    let digests = image.link.crew.map(chunks.iter(), write).into_iter().collect::<io::Result<Vec<_>>>()?;
    build_id(image, &digests).map_or(Ok(()), |(offset, id)| output.file().write_all_at(&id, offset))
}

/// For a pipe or a device, and for a small file, which then takes one system call.
fn write_in_order(image: &Image, chunks: &[&[Piece]], output: &Output) -> io::Result<()> {
    let mut rendered = image.link.crew.map(chunks.iter(), |chunk| (chunk[0].offset, pieces::render(image, chunk)));
    let digests: Vec<_> = rendered.iter().map(|(_, bytes)| digest(image, bytes)).collect();
    if let Some((offset, id)) = build_id(image, &digests)
        && let Some((start, bytes)) = rendered.iter_mut().rfind(|(start, _)| *start <= offset)
    {
        bytes[(offset - *start) as usize..][..id.len()].copy_from_slice(&id);
    }
    let (mut file, mut position) = (output.file(), 0);
    for (offset, bytes) in rendered {
        if offset > position {
            io::copy(&mut io::repeat(0).take(offset - position), &mut file)?;
        }
        file.write_all(&bytes)?;
        position = offset + bytes.len() as u64;
    }
    Ok(())
}

/// `--compress-debug-sections`. They come after everything that is loaded, so no address changes.
pub fn compress_debug_sections(link: &Link, tables: &Tables, layout: &mut Layout) {
    let Some(format) = link.options.compress_debug else { return };
    let image = Image::new(link, tables, layout);
    let is_debug = |output: &crate::layout::Output| !output.is_loaded() && classify::is_debug_section(output.name);
    let chosen: Vec<_> = layout.order.iter().copied().filter(|id| is_debug(&layout.outputs[*id])).collect();
    let compressed = link.crew.map(chosen.iter(), |&id| {
        let (mut pieces, header) = (Vec::new(), layout.outputs[id].header);
        pieces::of_section(&image, id, 0, &mut pieces);
        let mut contents = pieces::render(&image, &pieces);
        contents.resize(header.size as usize, 0);
        compressed::compress(&contents, header.alignment, format, link.port.class())
    });
    for (id, bytes) in chosen.into_iter().zip(compressed) {
        let output = &mut layout.outputs[id];
        if (bytes.len() as u64) < output.header.size {
            (output.header.size, output.header.alignment) = (bytes.len() as u64, link.port.word_size());
            output.header.flags |= SHF_COMPRESSED;
            (output.runs, output.fills, output.data) = (Vec::new(), Vec::new(), vec![(output.header.address, bytes)]);
        }
    }
    layout.place_unloaded_sections(link);
}
