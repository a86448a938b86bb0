//! Segments: what the kernel and the loader see of the file.
//!
//! A `PT_LOAD` maps a stretch of the file with one set of permissions. The other kinds point at
//! things within the loaded ones.

use super::{Layout, Output};
use crate::elf::*;
use crate::report::text;
use crate::script::{OutputId, SegmentDescription};
use crate::synthetic::{Synthetic, Tables};
use crate::{Bytes, Link};
use base::{Result, bail};

#[derive(Default)]
pub struct Plan {
    pub kind: ProgramType,
    pub sections: Vec<OutputId>,
    pub flags: Option<ProgramFlags>,
    pub load_address: Option<u64>,
    pub has_headers: bool,
}

impl Plan {
    fn new(kind: ProgramType, sections: impl IntoIterator<Item = OutputId>) -> Plan {
        Plan { kind, sections: sections.into_iter().collect(), ..Plan::default() }
    }
}

pub fn permissions(output: &Output) -> ProgramFlags {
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

pub fn loaded(layout: &Layout) -> impl Iterator<Item = (OutputId, &Output)> {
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
    if link.port.extras.has_unwind_index {
        plans.extend(those(PT_ARM_EXIDX, &|output| output.header.kind == SHT_ARM_EXIDX));
    }
    plans.extend(layout.attributes_segment(link).map(|(kind, _)| Plan::new(kind, [])));
    let stack = if tables.notes.executable_stack { PF_R | PF_W | PF_X } else { PF_R | PF_W };
    plans.push(Plan { flags: Some(stack), ..Plan::new(PT_GNU_STACK, []) });
    let is_relro = |output: &Output| {
        (layout.relro.start..layout.relro.end).contains(&output.header.address) && !output.takes_no_room()
    };
    plans.extend(those(PT_GNU_RELRO, &is_relro).map(|plan| Plan { flags: Some(PF_R), ..plan }));
    plans
}

impl Layout {
    /// The one segment whose section is not loaded. GNU strip wrecks a program that has no room for it.
    pub(super) fn attributes_segment(&self, link: &Link) -> Option<(ProgramType, OutputId)> {
        Some((link.port.extras.abi.as_ref()?.segment?, self.output_of(Synthetic::Attributes)?))
    }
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
    let (end, start, page) = (before.end(), after.header.address, link.page_size().max(crate::port::PAGE));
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
