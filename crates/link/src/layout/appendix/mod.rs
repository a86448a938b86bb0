//! What the linker adds to the end of an input section, once it has seen where things are.
//!
//! Such additions must lie near a certain section, wherever the script has put it. As part of that
//! section they need no place of their own: it only grows, and the layout is done again.

mod detours;
mod unwind_index;

use super::{Content, Layout, Location};
use crate::Link;
use crate::elf::SHF_EXECINSTR;
use crate::image::Image;
use crate::input::object::SectionId;
use crate::port::PAGE;
use crate::relocate::thunks::{Stranded, Thunk};
use crate::symbols::Marks;
use crate::synthetic::Tables;
use base::HashMap;

const ALIGNMENT: u64 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Addition {
    Thunk(Thunk),
    /// An entry of ARM's unwind index, which ends the reach of the one before it. Without it, code
    /// that has no entry would be unwound by its neighbour's rules.
    CannotUnwind,
    /// The instruction at an offset, moved here to break up a sequence that a processor gets wrong.
    Detour(u64),
}

#[derive(Default)]
pub struct Appendices {
    by_host: HashMap<SectionId, Appendix>,
    thunks: HashMap<Thunk, Vec<(SectionId, u64)>>,
}

#[derive(Default)]
struct Appendix {
    /// Offsets count from the start of the section.
    additions: Vec<(u64, Addition)>,
    end: u64,
}

impl Layout {
    /// Adds what the present addresses call for. Returns whether there was anything.
    pub(super) fn extend_sections(&mut self, link: &Link, tables: &Tables) -> bool {
        let extras = &link.port.extras;
        if link.options.is_relocatable() {
            return false;
        }
        let mut has_grown = extras.has_unwind_index && self.close_unwind_ranges(link);
        if let Some(style) = &extras.thunks
            && (self.code_span().end - self.code_span().start >= style.least_span || link.may_call_outside())
        {
            has_grown |= Stranded::find(&Image::new(link, tables, self)).add_thunks(link, self, style.size);
        }
        let erratum = extras.erratum.as_ref().filter(|_| link.options.avoid_erratum);
        has_grown || erratum.is_some_and(|erratum| self.add_detours(link, erratum))
    }

    fn end_offset(&self, link: &Link, host: SectionId) -> u64 {
        let appendix = self.appendices.by_host.get(&host);
        appendix.map_or(link.section(host).size, |appendix| appendix.end).next_multiple_of(ALIGNMENT)
    }

    fn within(&self, link: &Link, host: SectionId, offset: u64) -> Location {
        self.start_of(link.section(host)).unwrap_or_default().offset(offset)
    }

    /// The address that the next addition to `host` would have.
    pub fn next_addition(&self, link: &Link, host: SectionId) -> u64 {
        self.within(link, host, self.end_offset(link, host)).address
    }

    pub fn append_to(&mut self, link: &Link, host: SectionId, addition: Addition, size: u64) {
        let offset = self.end_offset(link, host);
        let appendix = self.appendices.by_host.entry(host).or_default();
        appendix.additions.push((offset, addition));
        appendix.end = offset + size;
        if let Addition::Thunk(thunk) = addition {
            self.appendices.thunks.entry(thunk).or_default().push((host, offset));
        }
    }

    fn additions_to(&self, host: SectionId) -> &[(u64, Addition)] {
        self.appendices.by_host.get(&host).map_or(&[], |appendix| &appendix.additions)
    }

    /// Returns whether it was not there yet.
    fn append_once(&mut self, link: &Link, host: SectionId, addition: Addition) -> bool {
        let is_new = self.additions_to(host).iter().all(|(_, known)| *known != addition);
        if is_new {
            self.append_to(link, host, addition, 8);
        }
        is_new
    }

    pub fn thunk_addresses(&self, link: &Link, thunk: Thunk) -> impl Iterator<Item = u64> {
        let places = self.appendices.thunks.get(&thunk).into_iter().flatten();
        places.map(|&(host, offset)| self.within(link, host, offset).address)
    }

    /// Every addition, in order of address.
    pub fn additions(&self, link: &Link) -> Vec<(Location, Addition)> {
        let mut all = Vec::new();
        for (&host, appendix) in &self.appendices.by_host {
            all.extend(
                appendix.additions.iter().map(|&(offset, addition)| (self.within(link, host, offset), addition)),
            );
        }
        all.sort_by_key(|(location, _)| (location.address, location.output));
        all
    }

    /// Brings the sizes of the parts up to date with those of their sections.
    pub(super) fn remeasure(&mut self, link: &Link) {
        for run in self.runs.iter_mut() {
            run.laid_out_for = None;
            for part in &mut run.parts {
                let Content::Input(id) = part.content else { continue };
                part.size = link.section(id).size;
                let Some(appendix) = self.appendices.by_host.get(&id) else { continue };
                // Whole pages keep later code where it is in its page, so that one cure causes no more cases.
                let has_detour = appendix.additions.iter().any(|(_, addition)| matches!(addition, Addition::Detour(_)));
                part.size += (appendix.end - part.size).next_multiple_of(if has_detour { PAGE } else { 1 });
                part.alignment_power = part.alignment_power.max(ALIGNMENT.ilog2() as u8);
                run.alignment = run.alignment.max(ALIGNMENT);
            }
        }
    }

    /// The parts that hold code, in order of address.
    fn code_parts(&self) -> Vec<(u64, Content)> {
        let outputs = self.order.iter().filter(|id| self.outputs[**id].header.flags.contains(SHF_EXECINSTR));
        let parts = outputs.flat_map(|id| self.parts_of(*id)).filter(|(_, part)| part.size > 0);
        let mut parts: Vec<_> = parts.map(|(address, part)| (address, part.content)).collect();
        parts.sort_by_key(|(address, _)| *address);
        parts
    }
}

impl Link {
    /// Whether control runs on from the end of this section into the next, so that nothing can go between.
    pub fn runs_on(&self, id: SectionId) -> bool {
        matches!(self.objects[id.object].section_name(id.index), b".init" | b".fini")
    }

    /// Whether a branch may lead to a fixed address, outside the output's code.
    fn may_call_outside(&self) -> bool {
        self.symbols.iter().any(|symbol| symbol.marks.contains(Marks::ABSOLUTE))
    }
}

/// `output` holds the section, already relocated, and the room after it.
#[cold]
pub fn write(image: &Image, host: SectionId, output: &mut [u8]) {
    let (link, layout) = (image.link, image.layout);
    for &(offset, addition) in layout.additions_to(host) {
        let (address, at) = (layout.within(link, host, offset).address, offset as usize);
        let words = match addition {
            Addition::Thunk(thunk) => {
                thunk.write(image, address, &mut output[at..]);
                continue;
            }
            Addition::CannotUnwind => unwind_index::cannot_unwind(image, host, address),
            Addition::Detour(from) => detours::detour(link, host, from, offset, output),
        };
        output[at..at + 8].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
    }
}
