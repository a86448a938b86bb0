//! Where each section goes in the file, and the program headers that say so.
//!
//! The kernel maps whole pages, so a segment's offset must equal its address modulo the page size.

use super::segments::{Plan, loaded, permissions};
use super::{Layout, Output, align};
use crate::Link;
use crate::elf::*;
use crate::report::text;

pub fn assign(link: &Link, layout: &mut Layout, plans: Vec<Plan>) {
    let mut end = layout.header_size;
    for plan in plans.iter().filter(|plan| plan.kind == PT_LOAD && !plan.sections.is_empty()) {
        let start = layout.outputs[plan.sections[0]].header.address;
        let offset = match layout.header_address {
            Some(base) if plan.has_headers => start.wrapping_sub(base),
            _ => end.wrapping_add(start.wrapping_sub(end) & (alignment_of(link, layout, plan) - 1)),
        };
        for &id in &plan.sections {
            let header = &mut layout.outputs[id].header;
            header.offset = offset.wrapping_add(header.address.wrapping_sub(start));
            if header.address < start {
                link.report
                    .error(format_args!("section {} is below the start of its segment", text(layout.outputs[id].name)));
            } else if header.kind != SHT_NOBITS {
                end = end.max(header.offset.wrapping_add(header.size));
            }
        }
    }
    layout.loaded_size = end;
    if !link.options.is_relocatable() {
        place_thread_zeros(layout);
    }
    layout.segments = plans.iter().map(|plan| header_of(link, layout, plan, plans.len() as u64)).collect();
    let is_unsafe = |segment: &ProgramHeader| segment.kind == PT_LOAD && segment.flags.contains(PF_W | PF_X);
    if layout.segments.iter().any(is_unsafe) && !link.options.no_segment_warning && !link.options.flat_binary {
        link.report.warn(format_args!("{} has a LOAD segment with RWX permissions", link.output_path().display()));
    }
}

/// `.tbss` has no bytes in the file, but readers work out which segment it is in from its offset.
fn place_thread_zeros(layout: &mut Layout) {
    for id in layout.order.clone() {
        if layout.outputs[id].takes_no_room() {
            let address = layout.outputs[id].header.address;
            let neighbour = loaded(layout)
                .map(|(_, other)| other.header)
                .filter(|other| other.offset != 0)
                .min_by_key(|other| other.address.abs_diff(address));
            layout.outputs[id].header.offset =
                neighbour.map_or(0, |other| other.offset.wrapping_add(address.wrapping_sub(other.address)));
        }
    }
}

fn alignment_of(link: &Link, layout: &Layout, plan: &Plan) -> u64 {
    let least = if plan.kind == PT_LOAD { link.page_size() } else { 1 };
    plan.sections.iter().map(|id| layout.outputs[*id].header.alignment).fold(least, u64::max)
}

fn header_of(link: &Link, layout: &Layout, plan: &Plan, count: u64) -> ProgramHeader {
    let sections = || {
        plan.sections
            .iter()
            .map(|id| &layout.outputs[*id])
            .filter(|output| plan.kind == PT_TLS || !output.takes_no_room())
    };
    let flags = plan.flags.unwrap_or_else(|| sections().map(permissions).fold(PF_R, |all, one| all | one));
    let mut header =
        ProgramHeader { kind: plan.kind, flags, align: alignment_of(link, layout, plan), ..Default::default() };
    if let Some(first) = sections().next() {
        let lead = if plan.has_headers && layout.header_address.is_some() { first.header.offset } else { 0 };
        (header.offset, header.address) = (first.header.offset - lead, first.header.address.wrapping_sub(lead));
        header.load_address = plan.load_address.unwrap_or(first.load_address.wrapping_sub(lead));
        let reach = |output: &Output| output.end().wrapping_sub(header.address);
        header.memory_size = sections().map(reach).fold(lead, u64::max);
        header.file_size = sections().filter(|output| output.header.kind != SHT_NOBITS).map(reach).fold(lead, u64::max);
    }
    let class = link.port.class();
    match plan.kind {
        PT_PHDR => {
            let (offset, size) = (class.size_of::<FileHeader>(), count * class.size_of::<ProgramHeader>());
            let address = layout.header_address.unwrap_or(0).wrapping_add(offset);
            ProgramHeader {
                offset,
                address,
                load_address: address,
                file_size: size,
                memory_size: size,
                align: class.word_size(),
                ..header
            }
        }
        PT_GNU_STACK => ProgramHeader { memory_size: link.options.stack_size, align: 16, ..header },
        PT_GNU_RELRO if layout.relro.end > header.address => {
            ProgramHeader { memory_size: layout.relro.end - header.address, align: 1, ..header }
        }
        PT_LOAD => {
            // With nothing after it, the protected part still reaches to the end of its page.
            let is_relro = (layout.relro.start..layout.relro.end).contains(&header.address);
            let memory_size = header.memory_size.max(if is_relro { layout.relro.end - header.address } else { 0 });
            ProgramHeader { memory_size, ..header }
        }
        _ => header,
    }
}

impl Layout {
    /// Puts the sections that are in no segment after those that are, and the section headers last.
    pub fn place_unloaded_sections(&mut self, link: &Link) {
        let mut end = self.loaded_size;
        for &id in &self.order {
            let output = &mut self.outputs[id];
            if output.header.offset == 0 || !output.is_loaded() {
                output.header.offset = align(end, output.header.alignment);
                let stored = if output.header.kind == SHT_NOBITS { 0 } else { output.header.size };
                end = output.header.offset.wrapping_add(stored);
            }
        }
        if let Some((kind, id)) = self.attributes_segment(link)
            && let Some(segment) = self.segments.iter_mut().find(|segment| segment.kind == kind)
        {
            (segment.offset, segment.file_size) = (self.outputs[id].header.offset, self.outputs[id].header.size);
        }
        let class = link.port.class();
        self.section_table = align(end, class.word_size());
        self.file_size =
            self.section_table.wrapping_add((self.order.len() as u64 + 1) * class.size_of::<SectionHeader>());
    }
}
