//! Removing bytes from code, where the architecture leaves that to the linker.
//!
//! The port decides once, from a layout with everything at full length. Cuts only bring things
//! closer, except that padding between sections may grow, so each distance is given with an
//! allowance for that. Then each object is edited as if it had been assembled that way: its code,
//! its relocations and its symbols. No later step knows that anything happened.

use super::{find_partner, symbol_ref};
use crate::Link;
use crate::bind::Traits;
use crate::elf::*;
use crate::image::Image;
use crate::input::object::{Form, Home, Object, ObjectId, SectionId};
use crate::layout::Layout;
use crate::options::OutputKind;
use crate::symbols::{Definition, SymbolRef};
use crate::synthetic::Tables;
use base::HashMap;
use std::ops::Range;

/// The stretches that leave a section, in order, each with the bytes removed up to its end.
#[derive(Default)]
pub struct Cuts(Vec<(Range<u64>, u64)>);

impl Cuts {
    /// Where the byte at `offset` goes.
    pub fn moved(&self, offset: u64) -> u64 {
        let earlier = self.0[..self.0.partition_point(|(cut, _)| cut.start < offset)].last();
        earlier.map_or(offset, |(cut, removed)| offset.max(cut.end) - removed)
    }
}

/// A section as it is being edited. Offsets stay those of the input until the end.
pub struct Draft {
    code: Vec<u8>,
    pub relocations: Vec<Relocation>,
    cuts: Cuts,
}

impl Draft {
    pub fn instruction(&self, offset: u64) -> Option<u32> {
        u32_at(&self.code, offset as usize)
    }

    pub fn put(&mut self, offset: u64, bytes: &[u8]) {
        self.code[offset as usize..].iter_mut().zip(bytes).for_each(|(old, new)| *old = *new);
    }

    /// Returns whether it could be done: the stretch must be in the section, and after the last.
    pub fn cut(&mut self, start: u64, length: u64) -> bool {
        let (earliest, removed) = self.cuts.0.last().map_or((0, 0), |(cut, removed)| (cut.end, *removed));
        let is_possible = start >= earliest && start.saturating_add(length) <= self.code.len() as u64;
        self.cuts.0.extend(is_possible.then(|| (start..start + length, removed + length)));
        is_possible
    }

    pub fn moved(&self, offset: u64) -> u64 {
        self.cuts.moved(offset)
    }

    fn finish(mut self, format: RelocationFormat) -> Edited {
        let (mut code, mut next) = (Vec::with_capacity(self.code.len()), 0);
        for (cut, _) in &self.cuts.0 {
            code.extend_from_slice(&self.code[std::mem::replace(&mut next, cut.end as usize)..cut.start as usize]);
        }
        code.extend_from_slice(&self.code[next..]);
        self.relocations.iter_mut().for_each(|relocation| relocation.offset = self.cuts.moved(relocation.offset));
        Edited { code, relocations: format.encode(&self.relocations), cuts: self.cuts }
    }
}

struct Edited {
    code: Vec<u8>,
    relocations: Vec<u8>,
    cuts: Cuts,
}

/// What is known of the whole output.
struct Bearings<'a> {
    image: Image<'a>,
    code: Range<u64>,
    /// How much further apart two places in code may yet move, and two in writable data.
    code_allowance: u64,
    data_allowance: u64,
    thread_block: u64,
    /// Only a program at a fixed address has one that code may rely on.
    global_pointer: Option<u64>,
}

impl<'a> Bearings<'a> {
    fn take(link: &'a Link, tables: &'a Tables, layout: &'a Layout) -> Bearings<'a> {
        let strictest = |flag| layout.loaded_with(flag).map(|output| output.header.alignment).max().unwrap_or(0);
        let (image, code, options) = (Image::new(link, tables, layout), layout.code_span(), &link.options);
        // A script may hold one part of the code still while the rest shrinks away from it.
        let is_scripted = link.script.is_complete || !options.section_addresses.is_empty();
        let code_size = layout.loaded_with(SHF_EXECINSTR).map(|output| output.header.size).fold(0, u64::saturating_add);
        let is_usable = options.kind == OutputKind::Fixed && !options.no_relax && !options.no_global_pointer;
        Bearings {
            code_allowance: strictest(SHF_EXECINSTR).saturating_add(if is_scripted { code_size } else { 0 }),
            data_allowance: strictest(SHF_WRITE),
            thread_block: layout.loaded_with(SHF_TLS).next().map_or(0, |output| output.header.address),
            global_pointer: image.global_pointer.filter(|_| is_usable),
            image,
            code,
        }
    }
}

/// What a port may ask about one section.
pub struct Survey<'a> {
    bearings: &'a Bearings<'a>,
    object: &'a Object,
    id: SectionId,
    address: u64,
    pub relocations: Relocations,
    /// Those of the object's header.
    pub flags: u32,
}

impl Survey<'_> {
    fn link(&self) -> &Link {
        self.bearings.image.link
    }

    pub fn may_relax(&self) -> bool {
        !self.link().options.no_relax
    }

    pub fn alignment(&self) -> u64 {
        self.link().section(self.id).alignment()
    }

    pub fn report(&self, offset: u64, problem: &str) {
        self.link().report.error(format_args!("{}: {problem}", self.link().place(self.id, offset)));
    }

    /// The relocation's symbol, if it is somewhere in the output.
    fn symbol(&self, relocation: &Relocation) -> Option<(SymbolRef, Traits)> {
        let traits = self.link().traits_of(self.object, relocation.symbol)?;
        let symbol = symbol_ref(self.id.object, self.object, relocation.symbol);
        (!traits.contains(Traits::ABSOLUTE)).then_some((symbol, traits))
    }

    /// The most that the distance from a call to its callee can come to.
    pub fn distance(&self, relocation: &Relocation) -> Option<u64> {
        let (symbol, traits) = self.symbol(relocation)?;
        let callee = self.bearings.image.address_of(symbol, traits, relocation.addend)?;
        let callee =
            Some(callee.wrapping_add_signed(relocation.addend)).filter(|at| self.bearings.code.contains(at))?;
        let is_inside = callee.wrapping_sub(self.address) < self.link().section(self.id).size;
        let allowance = if is_inside { 0 } else { self.bearings.code_allowance };
        Some(callee.abs_diff(self.address.wrapping_add(relocation.offset)).saturating_add(allowance))
    }

    /// The address of a variable in a section that has `flag`.
    fn variable(&self, relocation: &Relocation, flag: SectionFlags) -> Option<u64> {
        let (image, (symbol, _)) = (&self.bearings.image, self.symbol(relocation)?);
        let location = image.locate(symbol, relocation.addend)?;
        let is_there = image.layout.outputs[location.output?].header.flags.contains(flag);
        is_there.then(|| location.address.wrapping_add_signed(relocation.addend))
    }

    /// The most that the distance from the global pointer to a variable can come to.
    pub fn distance_from_global_pointer(&self, relocation: &Relocation) -> Option<u64> {
        let global_pointer = self.bearings.global_pointer?;
        // The code that sets the pointer must not rely on it.
        let address = self.variable(relocation, SHF_WRITE).filter(|address| *address != global_pointer)?;
        Some(address.abs_diff(global_pointer).saturating_add(self.bearings.data_allowance))
    }

    pub fn thread_offset(&self, relocation: &Relocation) -> Option<u64> {
        self.variable(relocation, SHF_TLS)?.checked_sub(self.bearings.thread_block)
    }

    /// That of the section that defines the relocation's symbol.
    pub fn alignment_of_symbol(&self, relocation: &Relocation) -> u64 {
        let link = self.link();
        let (object, index) = match self.object.global(relocation.symbol).map(|id| link.symbols[id].definition) {
            None => (self.object, relocation.symbol),
            Some(Definition::Object(object, index)) => (&link.objects[object], index),
            Some(_) => return self.bearings.data_allowance,
        };
        let Home::Section(section) = object.home_of(index, &object.symbol(index)) else { return 0 };
        object.sections[section as usize].alignment()
    }

    /// The relocation whose value this one shares, and the one after that. It matters only with a global pointer.
    pub fn partner(&self, relocation: &Relocation) -> Option<(Relocation, Option<Relocation>)> {
        let index = self.bearings.global_pointer.and_then(|_| find_partner(self.link(), self.id, relocation.symbol))?;
        Some((self.relocations.get(index)?, self.relocations.get(index + 1)))
    }
}

/// Returns whether any section may have changed its size.
pub fn code(link: &mut Link, tables: &mut Tables, layout: &Layout) -> bool {
    let Some(shorten) = link.port.extras.shorten.filter(|_| !link.options.is_relocatable()) else { return false };
    let bearings = Bearings::take(link, tables, layout);
    let edits = link.map_objects(|id, object| {
        let sections = edit_sections(&bearings, id, object, shorten);
        (move_symbols(object, &sections), sections)
    });
    for (id, (symbols, sections)) in link.objects.ids().zip(edits) {
        let object = &mut link.objects[id];
        object.symbols = symbols;
        tables.loader_relocations.move_fixups(id, |section, offset| Some(sections.get(&section)?.cuts.moved(offset)));
        for (index, edited) in sections {
            object.replace(index, edited.code);
            object.replace(object.sections[index as usize].relocations, edited.relocations);
            object.cuts.push((index, edited.cuts));
        }
    }
    true
}

fn edit_sections(
    bearings: &Bearings,
    id: ObjectId,
    object: &Object,
    shorten: fn(&Survey, &mut Draft),
) -> HashMap<u32, Edited> {
    let flags = FileHeader::flags_of(object.file.bytes);
    let code = object.live_sections().filter(|(_, section)| {
        section.form == Form::Plain && section.flags().contains(SHF_EXECINSTR) && section.relocations != 0
    });
    let edit = |(index, section)| {
        let (address, relocations) =
            (bearings.image.layout.start_of(section).unwrap_or_default().address, object.relocations(index));
        let survey = Survey { bearings, object, id: SectionId { object: id, index }, address, relocations, flags };
        let (code, cuts) = (object.contents(index).to_vec(), Cuts::default());
        let mut draft = Draft { code, relocations: Vec::with_capacity(relocations.len()), cuts };
        shorten(&survey, &mut draft);
        (index, draft.finish(relocations.format))
    };
    code.map(edit).collect()
}

fn move_symbols(object: &Object, sections: &HashMap<u32, Edited>) -> Table<SymbolEntry> {
    if sections.values().all(|edited| edited.cuts.0.is_empty()) {
        return object.symbols;
    }
    let class = object.file.class;
    let table = vec![0; object.symbols.len() * class.size_of::<SymbolEntry>() as usize].leak();
    let mut entries = Writer::new(table, class);
    for (index, mut symbol) in (0..).zip(object.symbols.iter()) {
        if let Home::Section(section) = object.home_of(index, &symbol)
            && let Some(Edited { cuts, .. }) = sections.get(&section)
        {
            let start = cuts.moved(symbol.value);
            if symbol.size != 0 {
                symbol.size = cuts.moved(symbol.value.saturating_add(symbol.size)) - start;
            }
            symbol.value = start;
        }
        entries.record(&symbol);
    }
    Table::new(table, class)
}
