//! Laying out and writing an edited ELF file.
//!
//! Whatever the loader maps stays at its offset, so a program cannot be changed by being stripped.
//! The other sections are packed after that, and the section table comes last.

use super::image::{Image, Part};
use super::pieces::Pieces;
use super::tables::{self, intern};
use base::{Result, bail, error};
use binary::elf::*;
use object::Endianness;
use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, ProgramHeader, SectionHeader};
use std::borrow::Cow;

pub fn write<'a>(mut image: Image<'a>) -> Result<Pieces<'a>> {
    let elf = image.elf;
    if elf.sections.is_empty() {
        if !image.parts.is_empty() {
            bail!("the file has no section table to add to");
        }
        return Ok(Pieces { pieces: vec![(0, elf.data.into())], filler: 0 });
    }
    let encoder = Encoder::new(elf.endian, elf.is_64, elf.header.machine);
    tables::renumber(&mut image, encoder)?;
    let name_offsets = add_section_names(&mut image);
    let mapped_end = mapped_end(&image, encoder)?;
    let layout = FileHeaderLayout {
        e_phoff: if elf.segments.is_empty() { 0 } else { elf.header.segment_table.offset },
        segment_num: elf.segments.len() as u32,
        e_shoff: place_sections(&mut image, mapped_end)?.next_multiple_of(encoder.address_size()),
        section_num: name_offsets.len() as u32 + 1,
        shstrtab_index: name_offsets.len() as u32,
    };
    let mut pieces = vec![
        (0, file_header(&elf.header, &layout, encoder)?.into()),
        (layout.e_phoff, segment_table(&image, mapped_end, encoder).into()),
        (layout.e_shoff, section_table(&image, &name_offsets, &layout, encoder).into()),
    ];
    if !image.is_hollow && !elf.segments.is_empty() {
        pieces.extend(unclaimed(elf, mapped_end)?);
    }
    let parts = image.parts.into_iter().filter(|part| part.is_kept && !part.contents.is_empty());
    pieces.extend(parts.map(|part| (part.header.offset, part.contents)));
    Ok(Pieces { pieces, filler: 0 })
}

/// Appends `.shstrtab`, and gives the offset in it of each section's name.
fn add_section_names(image: &mut Image) -> Vec<u32> {
    const NAME: &[u8] = b".shstrtab";
    let mut names = vec![0];
    let offsets = image.kept().map(|part| &*part.name).chain([NAME]).map(|name| intern(&mut names, name)).collect();
    image.add(NAME, Section { kind: SHT_STRTAB, align: 1, ..Section::default() }, names);
    offsets
}

/// Where the part of the file that cannot move ends.
fn mapped_end(image: &Image, encoder: Encoder<Endianness>) -> Result<u64> {
    let (elf, table) = (image.elf, image.elf.header.segment_table);
    let segments = elf.segments.iter().filter(|segment| !image.is_hollow && segment.file_size != 0);
    let sections = image.kept().filter(|part| image.is_pinned(part) && !part.contents.is_empty());
    let mut ranges = (segments.map(|segment| (segment.offset, segment.file_size)))
        .chain(sections.map(|part| (part.header.offset, part.header.size)))
        .chain(elf.segments.first().map(|_| (table.offset, elf.segments.len() as u64 * encoder.program_header_size())));
    ranges.try_fold(encoder.file_header_size(), |end, (offset, size)| {
        elf.range(offset, size).map(|_| end.max(offset + size))
    })
}

/// The mapped bytes that belong to no section or header, such as the padding between sections.
fn unclaimed<'a>(elf: &Elf<'a>, mapped_end: u64) -> Result<Vec<(u64, Cow<'a, [u8]>)>> {
    let (table, mapped) = (elf.header.segment_table, elf.range(0, mapped_end)?);
    let sections =
        elf.sections.iter().filter(|section| section.has_contents()).map(|section| (section.offset, section.size));
    let headers = [(0, elf.header.size.into()), (table.offset, u64::from(table.count) * u64::from(table.entry_size))];
    let mut claims: Vec<(u64, u64)> = sections.chain(headers).chain([(mapped_end, 0)]).collect();
    claims.sort_unstable();
    let (mut gaps, mut position) = (Vec::new(), 0);
    for (offset, size) in claims {
        let gap = mapped.get(position as usize..offset as usize).filter(|gap| !gap.is_empty());
        gaps.extend(gap.map(|bytes| (position, bytes.into())));
        position = position.max(offset.saturating_add(size));
    }
    Ok(gaps)
}

/// Gives each section its offset and size, and returns the end of the last.
fn place_sections(image: &mut Image, mut end: u64) -> Result<u64> {
    // In a file, a section needs no more alignment than readers that map it can use.
    const MOST_ALIGNMENT: u64 = 4096;
    let (pinned, mapped_end): (Vec<bool>, _) = (image.parts.iter().map(|part| image.is_pinned(part)).collect(), end);
    for (Part { header, contents, name, .. }, is_pinned) in
        image.parts.iter_mut().zip(pinned).filter(|(part, _)| part.is_kept)
    {
        let size = contents.len() as u64;
        let was_stored = image.elf.sections.get(header.index as usize).is_some_and(Section::has_contents);
        if is_pinned && size > if was_stored { header.size } else { 0 } {
            bail!("section '{}' is loaded with the program, so it cannot grow", name.escape_ascii());
        } else if !is_pinned {
            header.offset = end.next_multiple_of(header.align.clamp(1, MOST_ALIGNMENT));
            end = header.offset + size;
        } else if image.is_hollow {
            header.offset = header.offset.min(mapped_end);
        }
        header.size = if header.has_contents() { size } else { header.size };
    }
    Ok(end)
}

fn file_header(header: &Header, layout: &FileHeaderLayout, encoder: Encoder<Endianness>) -> Result<Vec<u8>> {
    let Header { ident: Ident { os_abi, abi_version, .. }, kind, machine, entry, flags, .. } = *header;
    let header = FileHeader { os_abi, abi_version, e_type: kind, e_machine: machine, e_entry: entry, e_flags: flags };
    let mut bytes = Vec::new();
    encoder.file_header(&mut bytes, &header, layout).map_err(|cause| error!("{cause}"))?;
    Ok(bytes)
}

fn segment_table(image: &Image, mapped_end: u64, encoder: Encoder<Endianness>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for segment in &image.elf.segments {
        let mut header = ProgramHeader {
            p_type: segment.kind,
            p_flags: segment.flags,
            p_offset: segment.offset,
            p_vaddr: segment.address,
            p_paddr: segment.load_address,
            p_filesz: segment.file_size.min(mapped_end.saturating_sub(segment.offset)),
            p_memsz: segment.memory_size,
            p_align: segment.align,
        };
        if image.is_hollow && (header.p_filesz == 0 || segment.kind == PT_INTERP) {
            (header.p_offset, header.p_filesz) = (segment.offset % segment.align.max(1), 0);
        }
        encoder.program_header(&mut bytes, &header);
    }
    bytes
}

fn section_table(
    image: &Image,
    name_offsets: &[u32],
    layout: &FileHeaderLayout,
    encoder: Encoder<Endianness>,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.null_section_header(&mut bytes, layout);
    for (Part { header, .. }, &sh_name) in image.kept().zip(name_offsets) {
        let header = SectionHeader {
            sh_name,
            sh_type: header.kind,
            sh_flags: header.flags,
            sh_addr: header.address,
            sh_offset: header.offset,
            sh_size: header.size,
            sh_link: header.link,
            sh_info: header.info,
            sh_addralign: header.align,
            sh_entsize: header.entry_size,
        };
        encoder.section_header(&mut bytes, &header);
    }
    bytes
}
