//! `.eh_frame_hdr`: the unwind records sorted by the address of their function, so that throwing
//! an exception takes a binary search for each frame.

use super::Synthetic;
use crate::Link;
use crate::elf::{Writer, u32_at};
use crate::image::Image;
use crate::input::object::{Form, SectionId};
use crate::layout::Layout;

/// DWARF's codes for how a field is stored.
const UNSIGNED_4: u8 = 0x03;
const FROM_PLACE_4: u8 = 0x1b;
const FROM_TABLE_4: u8 = 0x3b;

fn frame_sections(link: &Link, layout: &Layout) -> impl Iterator<Item = SectionId> {
    let inputs = layout.filled_output(b".eh_frame").into_iter().flat_map(|output| layout.inputs_of(output));
    inputs.filter(|id| link.section(*id).form == Form::Frames)
}

/// How many records there are to index; `None` if there is to be no index.
pub fn count(link: &Link, layout: &Layout) -> Option<usize> {
    layout.filled_output(b".eh_frame").filter(|_| link.options.frame_index && !link.options.is_relocatable())?;
    let frames =
        frame_sections(link, layout).map(|id| &link.objects[id.object].frames[link.section(id).extra as usize]);
    Some(frames.map(|frames| frames.function_count).sum())
}

pub fn size(count: usize) -> u64 {
    12 + 8 * count as u64
}

pub fn write(image: &Image, output: &mut Writer) {
    let (link, layout, start) = (image.link, image.layout, image.layout.address_of(Synthetic::FrameIndex));
    let mut entries = Vec::with_capacity(image.tables.frame_count.unwrap_or(0));
    for id in frame_sections(link, layout) {
        let (object, section) = (&link.objects[id.object], link.section(id));
        let (records, relocations) = (layout.start_of(section).unwrap_or_default(), object.relocations(id.index));
        for (offset, relocation) in object.frames[section.extra as usize].functions() {
            let relocation = relocations.get(relocation as usize).unwrap_or_default();
            let addend = link.port.addend_of(&relocation, object.contents(id.index));
            let function =
                layout.locate(link, id.object, relocation.symbol, 0).unwrap_or_default().offset(addend as u64);
            let has_code = u32_at(object.contents(id.index), relocation.offset as usize + 4) != Some(0);
            let places = [function, records.offset(offset.into())];
            entries.push((places.map(|place| place.address.wrapping_sub(start) as i32), has_code));
        }
    }
    // Of the entries for one address an unwinder takes the last, which must not be an empty function's.
    entries.sort_by_key(|&([function, _], has_code)| (function, has_code));
    let frames = layout.filled_output(b".eh_frame").map_or(0, |frames| layout.outputs[frames].header.address);
    output.bytes(&[1, FROM_PLACE_4, UNSIGNED_4, FROM_TABLE_4]);
    output.u32(frames.wrapping_sub(start).wrapping_sub(4) as u32);
    output.u32(entries.len() as u32);
    entries.iter().flat_map(|(places, _)| places).for_each(|distance| output.u32(*distance as u32));
}
