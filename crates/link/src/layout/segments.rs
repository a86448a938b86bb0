//! Segments: what the kernel and the loader see of the file.
//!
//! A `PT_LOAD` maps a stretch of the file with one set of permissions, and its offset must equal
//! its address modulo the page size. The other kinds point at things within the loaded ones.

use super::{Layout, Output, align};
use crate::elf::*;
use crate::report::text;
use crate::script::{OutputId, SegmentDescription};
use crate::synthetic::{Synthetic, Tables};
use crate::{Bytes, Link};
use base::{Result, bail};

#[derive(Default)]
pub struct Plan {
    kind: ProgramType,
    sections: Vec<OutputId>,
    flags: Option<ProgramFlags>,
    load_address: Option<u64>,
    has_headers: bool,
}

impl Plan {
    fn new(kind: ProgramType, sections: impl IntoIterator<Item = OutputId>) -> Plan {
        Plan { kind, sections: sections.into_iter().collect(), ..Plan::default() }
    }
}

fn permissions(output: &Output) -> ProgramFlags {
    let granted = |flag, permission| if output.header.flags.contains(flag) { permission } else { PF_R };
    PF_R | granted(SHF_WRITE, PF_W) | granted(SHF_EXECINSTR, PF_X)
}

pub fn plan(link: &Link, tables: &Tables, layout: &Layout) -> Result<Vec<Plan>> {
    match &link.script.segments {
        _ if link.options.is_relocatable() => Ok(Vec::new()),
        Some(descriptions) => described(link, layout, descriptions),
        None => Ok(inferred(link, tables, layout)),
    }
}

fn loaded(layout: &Layout) -> impl Iterator<Item = (OutputId, &Output)> {
    layout.order.iter().map(|id| (*id, &layout.outputs[*id])).filter(|(_, output)| output.is_loaded())
}

/// Under `PHDRS`, a section that names no segment is in those of the section before it.
fn described(link: &Link, layout: &Layout, descriptions: &[SegmentDescription]) -> Result<Vec<Plan>> {
    let plan = |(description, [flags, load_address]): (&SegmentDescription, &[Option<u64>; 2])| Plan {
        flags: flags.map(|flags| ProgramFlags(flags as u32)),
        load_address: *load_address,
        has_headers: description.has_file_header || description.has_segment_table,
        ..Plan::new(description.kind, [])
    };
    let mut plans: Vec<Plan> = descriptions.iter().zip(&layout.segment_settings).map(plan).collect();
    let named = link.script.outputs_in_order().map(|id| (id, &link.script.outputs[id].segments[..]));
    let mut names: &[Bytes] = named.clone().map(|(_, names)| names).find(|names| !names.is_empty()).unwrap_or_default();
    for (id, own) in named {
        names = if own.is_empty() { names } else { own };
        for name in names
            .iter()
            .filter(|name| **name != b"NONE" && layout.outputs[id].is_loaded() && layout.outputs[id].header.size > 0)
        {
            let Some(position) = descriptions.iter().position(|description| description.name == *name) else {
                bail!("section `{}' assigned to non-existent phdr `{}'", text(layout.outputs[id].name), text(name));
            };
            if plans[position].kind == PT_LOAD || !link.script.outputs[id].is_orphan {
                plans[position].sections.push(id);
            }
        }
    }
    Ok(plans)
}

fn inferred(link: &Link, tables: &Tables, layout: &Layout) -> Vec<Plan> {
    let holding = |kind, section| layout.output_of(section).map(|output| Plan::new(kind, [output]));
    let those = |kind, accept: &dyn Fn(&Output) -> bool| {
        Some(Plan::new(kind, loaded(layout).filter(|(_, output)| accept(output)).map(|(id, _)| id)))
            .filter(|plan| !plan.sections.is_empty())
    };
    let (loads, interpreter) = (loads(link, layout), holding(PT_INTERP, Synthetic::Interpreter));
    let interpreter = interpreter.or_else(|| those(PT_INTERP, &|output| output.name == b".interp"));
    let has_table = interpreter.is_some() && loads.first().is_some_and(|first| first.has_headers);
    let mut plans: Vec<Plan> =
        has_table.then(|| Plan::new(PT_PHDR, [])).into_iter().chain(interpreter).chain(loads).collect();
    plans.extend(holding(PT_DYNAMIC, Synthetic::Dynamic));
    let notes: Vec<_> = loaded(layout).filter(|(_, output)| output.header.kind == SHT_NOTE).collect();
    let adjacent = notes.chunk_by(|(_, left), (_, right)| {
        (left.end(), left.header.alignment) == (right.header.address, right.header.alignment)
    });
    plans.extend(adjacent.map(|notes| Plan::new(PT_NOTE, notes.iter().map(|(id, _)| *id))));
    plans.extend(
        those(PT_TLS, &|output| output.header.flags.contains(SHF_TLS)).map(|plan| Plan { flags: Some(PF_R), ..plan }),
    );
    plans.extend(those(PT_GNU_PROPERTY, &|output| output.name == b".note.gnu.property"));
    plans.extend(holding(PT_GNU_EH_FRAME, Synthetic::FrameIndex));
    let stack = if tables.notes.executable_stack { PF_R | PF_W | PF_X } else { PF_R | PF_W };
    plans.push(Plan { flags: Some(stack), ..Plan::new(PT_GNU_STACK, []) });
    let is_relro = |output: &Output| {
        (layout.relro.start..layout.relro.end).contains(&output.header.address) && !output.takes_no_room()
    };
    plans.extend(those(PT_GNU_RELRO, &is_relro).map(|plan| Plan { flags: Some(PF_R), ..plan }));
    plans
}

fn loads(link: &Link, layout: &Layout) -> Vec<Plan> {
    let mut sections: Vec<_> = loaded(layout).filter(|(_, output)| !output.takes_no_room()).collect();
    sections.sort_by_key(|(_, output)| output.header.address);
    let page = link.page_size();
    let segments = sections.chunk_by(|(_, left), (_, right)| share_segment(link, left, right));
    let mut plans: Vec<Plan> =
        segments.map(|sections| Plan::new(PT_LOAD, sections.iter().map(|(id, _)| *id))).collect();
    if let Some((_, first)) = sections.first() {
        plans[0].has_headers = first.header.address.min(first.load_address) % page >= layout.header_size;
    }
    plans
}

fn share_segment(link: &Link, before: &Output, after: &Output) -> bool {
    let load_offset = |output: &Output| output.load_address.wrapping_sub(output.header.address);
    let (end, start, page) = (before.end(), after.header.address, link.page_size().max(link.port.page_size));
    if load_offset(before) != load_offset(after) || start < end || start / page > end.div_ceil(page) {
        return false;
    }
    // A page has one set of permissions, so sections that share a page must share a segment.
    let needs_padding = before.header.kind == SHT_NOBITS && after.header.kind != SHT_NOBITS;
    end.wrapping_sub(1) / page == start / page
        || link.options.unpaged
        || permissions(before) == permissions(after) && !needs_padding
}

/// The address of the file's first byte, if a segment loads it.
pub fn header_address(link: &Link, layout: &Layout, plans: &[Plan]) -> Option<u64> {
    let first = plans.iter().find(|plan| plan.kind == PT_LOAD && plan.has_headers)?.sections.first()?;
    Some(layout.outputs[*first].header.address.checked_sub(layout.header_size)? & !(link.page_size() - 1))
}

pub fn assign_offsets(link: &Link, layout: &mut Layout, plans: Vec<Plan>) {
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
    for id in layout.order.clone() {
        // Readers work out which segment `.tbss` is in from its offset.
        if layout.outputs[id].takes_no_room() && !link.options.is_relocatable() {
            let address = layout.outputs[id].header.address;
            let neighbour = loaded(layout)
                .map(|(_, other)| other.header)
                .filter(|other| other.offset != 0)
                .min_by_key(|other| other.address.abs_diff(address));
            layout.outputs[id].header.offset =
                neighbour.map_or(0, |other| other.offset.wrapping_add(address.wrapping_sub(other.address)));
        }
    }
    layout.segments = plans.iter().map(|plan| header_of(link, layout, plan, plans.len() as u64)).collect();
    let is_unsafe = |segment: &ProgramHeader| segment.kind == PT_LOAD && segment.flags.contains(PF_W | PF_X);
    if layout.segments.iter().any(is_unsafe) && !link.options.no_segment_warning && !link.options.flat_binary {
        link.report.warn(format_args!("{} has a LOAD segment with RWX permissions", link.output_path().display()));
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
        ProgramHeader { kind: plan.kind, flags, alignment: alignment_of(link, layout, plan), ..Default::default() };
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
            let alignment = class.word_size();
            ProgramHeader {
                offset,
                address,
                load_address: address,
                file_size: size,
                memory_size: size,
                alignment,
                ..header
            }
        }
        PT_GNU_STACK => ProgramHeader { memory_size: link.options.stack_size, alignment: 16, ..header },
        PT_GNU_RELRO if layout.relro.end > header.address => {
            ProgramHeader { memory_size: layout.relro.end - header.address, alignment: 1, ..header }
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
                end = output.header.offset.wrapping_add(if output.header.kind == SHT_NOBITS {
                    0
                } else {
                    output.header.size
                });
            }
        }
        let class = link.port.class();
        self.section_table = align(end, class.word_size());
        self.file_size =
            self.section_table.wrapping_add((self.order.len() as u64 + 1) * class.size_of::<SectionHeader>());
    }
}
