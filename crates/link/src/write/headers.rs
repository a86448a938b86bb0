//! The file header, the program headers that follow it, and the section headers that end the file.

use crate::elf::*;
use crate::image::Image;
use crate::layout::Output;
use crate::options::OutputKind;
use crate::report::text;
use crate::symbols::SymbolRef;

pub fn write_file_header(image: &Image, output: &mut Writer) {
    let (link, layout) = (image.link, image.layout);
    output.record(&FileHeader {
        os_abi: if uses_gnu_extensions(image) { ELFOSABI_GNU.0 } else { ELFOSABI_NONE.0 },
        kind: match link.options.kind {
            OutputKind::Fixed => ET_EXEC,
            OutputKind::Pie | OutputKind::Shared => ET_DYN,
            OutputKind::Relocatable => ET_REL,
        },
        machine: link.port.machine,
        entry: entry_point(image),
        segment_table: if layout.segments.is_empty() { 0 } else { output.class.size_of::<FileHeader>() },
        section_table: layout.section_table,
        flags: image.tables.attributes.flags,
        segment_count: layout.segments.len() as u16,
        section_count: layout.order.len() as u16 + 1,
        names_section: layout.order.len() as u16,
    });
    layout.segments.iter().for_each(|segment| output.record(segment));
}

/// GNU's tools heed their own kinds of symbol and flag only in a file that is marked as theirs.
fn uses_gnu_extensions(image: &Image) -> bool {
    let is_retained = |output: &Output| output.header.flags.contains(SHF_GNU_RETAIN);
    image.tables.symbol_table.has_gnu_symbols || image.layout.outputs.iter().any(is_retained)
}

/// The entry may be given as a symbol or as a number. Failing both, it is the start of the code,
/// or none for a library.
fn entry_point(image: &Image) -> u64 {
    let link = image.link;
    let Some(name) = link.entry_name().filter(|_| !link.options.is_relocatable()) else { return 0 };
    let symbol = link.symbols.find(name).filter(|id| link.symbols[*id].definition.is_own());
    let address = symbol.and_then(|id| image.locate(SymbolRef::Global(id), 0)).map(|location| location.address);
    let is_optional = link.options.kind == OutputKind::Shared && link.options.entry.is_none();
    let number = || binary::number(text(name).as_ref().as_ref()).ok();
    address.or_else(number).or(is_optional.then_some(0)).unwrap_or_else(|| {
        let start = image.layout.filled_output(b".text").map_or(0, |code| image.layout.outputs[code].header.address);
        if link.options.entry.or(link.script.entry).is_some() || !link.script.is_complete {
            link.report.warn(format_args!("cannot find entry symbol {}; defaulting to {start:016x}", text(name)));
        }
        start
    })
}

pub fn write_section_headers(image: &Image, output: &mut Writer) {
    output.record(&SectionHeader::default());
    image.layout.order.iter().for_each(|id| output.record(&image.layout.outputs[*id].header));
}
