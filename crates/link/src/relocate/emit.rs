//! Passing relocations on to the output, for `-r` and `--emit-relocs`.
//!
//! Offsets move with their section, and symbols are renumbered. The symbol of an input section
//! becomes that of the output section, with the difference added to the addend.

use super::{report_malformed, symbol_ref};
use crate::elf::{Relocation, STT_SECTION, Writer};
use crate::image::Image;
use crate::input::object::{GroupId, Object, SectionId, Span};

pub fn count(object: &Object, index: u32) -> u64 {
    let mut count = 0;
    object.for_each_span(index, |span| count += span.relocations.len() as u64);
    count
}

pub fn write_relocations(image: &Image, id: SectionId, output: &mut Writer) {
    let (link, object) = (image.link, &image.link.objects[id.object]);
    let address = image.layout.start_of(link.section(id)).map_or(0, |start| start.address);
    object.for_each_span(id.index, |span| {
        for relocation in span.relocations.iter() {
            if relocation.symbol as usize >= object.symbols.len() {
                report_malformed(link, id, &relocation);
            }
            let offset = span.moved(relocation.offset);
            let moved = Relocation { offset: address.wrapping_add(offset), ..renumber(image, id, relocation) };
            moved.write(output, link.port.relocation_format);
        }
    });
}

/// A relocation against a section that was dropped becomes one that does nothing.
fn renumber(image: &Image, id: SectionId, relocation: Relocation) -> Relocation {
    let object = &image.link.objects[id.object];
    let symbol = symbol_ref(id.object, object, relocation.symbol);
    if relocation.symbol == 0 {
        return relocation;
    } else if let Some(index) = image.tables.symbol_table.index_of(symbol) {
        return Relocation { symbol: index, ..relocation };
    }
    let bias = if object.symbol(relocation.symbol).kind == STT_SECTION { relocation.addend } else { 0 };
    let location = image.locate(symbol, bias).or_else(|| image.replacement(id.object, relocation.symbol));
    let Some((output, address)) = location.and_then(|found| Some((found.output?, found.address))) else {
        return Relocation::default();
    };
    let addend =
        relocation.addend.wrapping_add(address.wrapping_sub(image.layout.outputs[output].header.address) as i64);
    Relocation { symbol: image.tables.symbol_table.index_of_section(output).unwrap_or(0), addend, ..relocation }
}

/// Where addends are kept in the section's contents, that is where they must be changed.
pub fn adjust_implicit_addends(image: &Image, id: SectionId, span: &Span, output: &mut [u8]) {
    let (link, port) = (image.link, image.link.port);
    for relocation in span.relocations.iter().take_while(|_| !port.relocation_format.explicit_addends) {
        let Some(field) = port.recipe(relocation.kind).map(|recipe| &recipe.field).filter(|field| field.size > 0)
        else {
            continue;
        };
        let start = span.moved(relocation.offset) as usize;
        if let Some(place) = output.get_mut(start..).and_then(|rest| rest.get_mut(..field.size.into())) {
            let addend = renumber(image, id, Relocation { addend: field.load(place), ..relocation }).addend;
            field.store_addend(place, addend);
            if field.load(place) != i64::from(addend as i32) {
                let place = link.place(id, relocation.offset);
                link.report.error(format_args!("{place}: the addend {addend:#x} does not fit in its instruction"));
            }
        }
    }
}

/// A section group: its flags, then the new numbers of its members.
pub fn write_group(image: &Image, id: GroupId, output: &mut Writer) {
    output.u32(image.link.objects[id.object].groups[id.index as usize].is_comdat().into());
    image.layout.group_members(image.link, id).for_each(|member| output.u32(image.layout.outputs[member].index));
}
