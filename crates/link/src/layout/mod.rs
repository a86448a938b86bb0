//! Where everything goes.
//!
//! The sections that one rule of the script matches form a *run*, and an output section is a
//! list of runs. An input section's address is that of its run plus its own offset, so moving a run
//! costs nothing however long it is. Carrying out the script gives the addresses; it is repeated
//! until they stop changing, since a script may use a size or a symbol before it is known.

mod addresses;
pub mod appendix;
mod check;
mod evaluate;
mod gather;
mod link_order;
mod locate;
mod offsets;
mod orphans;
mod regions;
mod segments;
mod trailer;

use crate::elf::*;
use crate::input::object::{GroupId, SectionId};
use crate::relocate::shrink;
use crate::script::{OutputId, RuleId};
use crate::symbols::SymbolId;
use crate::synthetic::{Synthetic, Tables};
use crate::{Bytes, Link};
use base::{HashMap, IdVec, Result, bail};
use std::ops::Range;

/// Scripts settle in three or four passes, unless they define something in terms of itself.
const MOST_PASSES: usize = 30;

#[derive(Default)]
pub struct Layout {
    pub outputs: IdVec<OutputId, Output>,
    pub runs: IdVec<RuleId, Run>,
    /// The output sections that are not empty, in the order of their headers.
    pub order: Vec<OutputId>,
    pub segments: Vec<ProgramHeader>,
    pub regions: Vec<Region>,
    /// The symbols that the script has assigned.
    pub values: HashMap<SymbolId, Location>,
    /// The mode bit in each of those values that came from a function, and not from the expression's arithmetic.
    added_modes: HashMap<SymbolId, u64>,
    /// Where the table of section headers starts, and the file ends.
    pub section_table: u64,
    pub file_size: u64,
    /// Where the last segment ends in the file.
    loaded_size: u64,
    /// The run that holds each of the linker's own sections, and its position there.
    synthetic: HashMap<Synthetic, (RuleId, usize)>,
    /// The room for the file header and the program headers, and their address if they are loaded.
    header_size: u64,
    header_address: Option<u64>,
    relro: addresses::Relro,
    /// The values of `FLAGS` and `AT` for each entry of `PHDRS`.
    segment_settings: Vec<[Option<u64>; 2]>,
    region_aliases: Vec<(Bytes, Bytes)>,
    appendices: appendix::Appendices,
}

#[derive(Default)]
pub struct Output {
    pub name: Bytes,
    pub header: SectionHeader,
    pub load_address: u64,
    /// Its number in the file, or 0 if it is left out.
    pub index: u32,
    pub runs: Vec<RuleId>,
    /// Bytes that no input supplies, by address.
    pub data: Vec<(u64, Vec<u8>)>,
    /// The pattern that fills the gaps, from each address on.
    pub fills: Vec<(u64, Vec<u8>)>,
    has_parts: bool,
    /// Whether any of them is marked `SHF_LINK_ORDER`.
    has_link_order: bool,
    /// Its own number, or for one that is left out, that of the section before it.
    nearest_index: u32,
    relocations: Option<OutputId>,
}

impl Output {
    pub fn is_loaded(&self) -> bool {
        self.header.flags.contains(SHF_ALLOC)
    }

    fn end(&self) -> u64 {
        self.header.address.wrapping_add(self.header.size)
    }

    /// `.tbss` describes memory that each thread gets, and takes none in the image.
    fn takes_no_room(&self) -> bool {
        self.header.kind == SHT_NOBITS && self.header.flags.contains(SHF_TLS)
    }
}

#[derive(Default)]
pub struct Run {
    pub start: Location,
    pub parts: Vec<Part>,
    size: u64,
    alignment: u64,
    /// The offsets of the parts hold for any address with this remainder from the alignment.
    laid_out_for: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Part {
    pub content: Content,
    pub offset: u64,
    pub size: u64,
    alignment_power: u8,
}

#[derive(Clone, Copy)]
pub enum Content {
    Input(SectionId),
    /// A slice of one of the linker's own sections.
    Synthetic(Synthetic, u32),
    /// The relocations of an input section.
    Relocations(SectionId),
    Group(GroupId),
}

impl Content {
    #[inline]
    pub fn input(self) -> Option<SectionId> {
        if let Content::Input(id) = self { Some(id) } else { None }
    }
}

/// An entry of `MEMORY`.
#[derive(Clone, Copy)]
pub struct Region {
    pub name: Bytes,
    pub origin: u64,
    pub length: u64,
    /// Its first unused address.
    pub next: u64,
    /// The distance from address to load address of the last section put in it.
    load_offset: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Location {
    /// `None` for a plain number.
    pub output: Option<OutputId>,
    pub address: u64,
}

impl Location {
    #[inline(always)]
    pub fn offset(self, distance: u64) -> Location {
        Location { address: self.address.wrapping_add(distance), ..self }
    }
}

/// Rounds up. Addresses wrap around, as they do in a script.
fn align(address: u64, alignment: u64) -> u64 {
    match alignment {
        0 => address,
        _ if alignment.is_power_of_two() => address.wrapping_add(alignment - 1) & !(alignment - 1),
        _ => address.wrapping_add(alignment - 1) / alignment * alignment,
    }
}

impl Layout {
    /// Gives everything its address and its place in the file.
    pub fn arrange(&mut self, link: &mut Link, tables: &mut Tables) -> Result<()> {
        self.add_synthetic_sections(link, tables)?;
        self.finish_headers(link);
        orphans::place(link, self);
        let mut settled = self.settle(link, tables)?;
        let mut has_changed = shrink::code(link, tables, self) || self.extend_sections(link, tables);
        for round in 0.. {
            if !has_changed {
                break;
            } else if round == MOST_PASSES {
                bail!("the places of the thunks never settle");
            }
            self.remeasure(link);
            settled = self.settle(link, tables)?;
            has_changed = self.extend_sections(link, tables);
        }
        let (plans, errors) = settled;
        errors.iter().for_each(|error| link.report.error(error));
        self.check(link);
        self.add_trailer(link, tables)?;
        offsets::assign(link, self, plans);
        self.place_unloaded_sections(link);
        link.report.check()
    }

    /// Carries out the script until nothing moves. Returns the segments, and what is wrong with the result.
    fn settle(&mut self, link: &mut Link, tables: &Tables) -> Result<(Vec<segments::Plan>, Vec<String>)> {
        for _ in 0..MOST_PASSES {
            let outcome = addresses::Pass::run(link, self);
            let plans = segments::plan(link, tables, self)?;
            self.header_address = segments::header_address(link, self, &plans);
            let has_moved = self.make_room_for_headers(link, plans.len()) | self.follow_link_order(link);
            if outcome.is_settled && !has_moved {
                return Ok((plans, outcome.errors));
            }
        }
        bail!("the addresses in the script have not settled after {MOST_PASSES} passes")
    }

    pub fn loaded_with(&self, flag: SectionFlags) -> impl Iterator<Item = &Output> {
        segments::loaded(self).map(|(_, output)| output).filter(move |output| output.header.flags.contains(flag))
    }

    /// From the lowest address of any code to the highest.
    pub fn code_span(&self) -> Range<u64> {
        let start = self.loaded_with(SHF_EXECINSTR).map(|output| output.header.address).min().unwrap_or(0);
        start..self.loaded_with(SHF_EXECINSTR).map(Output::end).fold(start, u64::max)
    }

    fn make_room_for_headers(&mut self, link: &Link, segment_count: usize) -> bool {
        let size = link.port.class().headers_size(segment_count);
        let is_larger = size > self.header_size;
        self.header_size = self.header_size.max(size);
        is_larger
    }

    fn output_of(&self, section: Synthetic) -> Option<OutputId> {
        self.runs[self.synthetic.get(&section)?.0].start.output
    }

    pub fn index_of(&self, section: Synthetic) -> u32 {
        self.output_of(section).map_or(0, |output| self.outputs[output].index)
    }

    pub fn nearest_index(&self, output: OutputId) -> u32 {
        self.outputs[output].nearest_index.max(1)
    }

    /// The output section of that name, if any input section goes to it.
    pub fn filled_output(&self, name: &[u8]) -> Option<OutputId> {
        self.outputs.enumerate().find(|(_, output)| output.has_parts && output.name == name).map(|(id, _)| id)
    }

    fn output_named(&self, name: &[u8]) -> Option<OutputId> {
        self.filled_output(name).or_else(|| self.outputs.ids().find(|id| self.outputs[*id].name == name))
    }

    pub fn parts_of(&self, output: OutputId) -> impl Iterator<Item = (u64, &Part)> {
        let runs = self.outputs[output].runs.iter().map(|rule| &self.runs[*rule]);
        runs.flat_map(|run| run.parts.iter().map(|part| (run.start.offset(part.offset).address, part)))
    }

    pub fn inputs_of(&self, output: OutputId) -> impl Iterator<Item = SectionId> {
        self.parts_of(output).filter_map(|(_, part)| part.content.input())
    }
}
