//! Copying an input section to the output, and filling in its relocations.

use super::thunks::Route;
use super::{Step, describe, find_partner, for_each_step, is_loaders_distance, symbol_ref};
use crate::bind::Traits;
use crate::elf::{Class, SHF_WRITE};
use crate::image::Image;
use crate::input::object::{Form, Object, SectionId, Span};
use crate::layout::appendix;
use crate::options::OutputKind;
use crate::port::{Branch, Operand, Origin, PAGE, page_of};
use crate::symbols::SymbolRef;

/// `output` is the section's place in the file, zeroed.
pub fn write_section(image: &Image, id: SectionId, output: &mut [u8]) {
    let (object, section) = (&image.link.objects[id.object], image.link.section(id));
    let contents = object.contents(id.index);
    if section.form == Form::Merged {
        return object.pieces[section.extra as usize].write(contents, output);
    }
    let filler = Filler { image, object, id, is_loaded: section.is_loaded() };
    let address = image.layout.start_of(section).map_or(0, |start| start.address);
    object.for_each_span(id.index, |span| {
        output[span.output..][..span.input.len()].copy_from_slice(&contents[span.input.clone()]);
        if image.link.options.is_relocatable() {
            return super::emit::adjust_implicit_addends(image, id, &span, output);
        }
        for_each_step(image.link, id, &span, contents, |step| {
            if let Some(rewrite) = step.rewrite {
                let code = &rewrite.code[..rewrite.length.into()];
                output[span.moved(rewrite.start) as usize..][..code.len()].copy_from_slice(code);
            }
            let at = span.moved(step.offset) as usize;
            let value = filler.value(&step, address.wrapping_add(at as u64));
            if !step.recipe.field.store(&mut output[at..], value) {
                filler.report_misfit(&step);
            }
        });
    });
    if section.form == Form::Frames {
        object.frames[section.extra as usize].correct_pointers(output);
    } else if output.len() as u64 > section.size {
        appendix::write(image, id, output);
    }
}

pub(super) struct Filler<'a> {
    pub image: &'a Image<'a>,
    pub object: &'a Object,
    pub id: SectionId,
    pub is_loaded: bool,
}

impl Filler<'_> {
    #[inline(always)]
    pub fn value(&self, step: &Step, place: u64) -> u64 {
        let Some(operand) = self.operand(step, place) else { return self.stand_in(step) };
        let sum = operand.wrapping_add_signed(step.addend);
        let value = match step.recipe.origin {
            Origin::Zero => sum,
            Origin::Place => sum.wrapping_sub(place),
            origin => self.measure(origin, sum, place),
        };
        if !step.recipe.field.range().contains(&(value as i64)) {
            self.report_overflow(step, value);
        }
        value
    }

    #[inline(never)]
    fn measure(&self, origin: Origin, address: u64, place: u64) -> u64 {
        let (to, from) = match origin {
            Origin::Zero => (address, 0),
            Origin::Place => (address, place),
            Origin::Got => (address, self.image.got_address),
            Origin::Page => (page_of(address), page_of(place)),
            Origin::OwnPage => (address, page_of(address)),
            Origin::GotPage => (address, page_of(self.image.got_address)),
            Origin::GlobalPointer => (address, self.image.global_pointer.unwrap_or(0)),
        };
        to.wrapping_sub(from)
    }

    /// `None` if the symbol's section is not in the output.
    #[inline(always)]
    pub fn operand(&self, step: &Step, place: u64) -> Option<u64> {
        let (image, symbol) = (self.image, symbol_ref(self.id.object, self.object, step.symbol));
        let own_address = || image.locate(symbol, step.addend).map(|location| location.address);
        Some(match step.recipe.operand {
            Operand::Symbol if step.traits.intersects(Traits::PREEMPTIBLE | Traits::INDIRECT) => {
                self.late_bound_address(step, symbol, place)?
            }
            Operand::Callee if step.traits.contains(Traits::INDIRECT) => {
                image.address_of(symbol, step.traits, 0)?.wrapping_sub(image.tables.plt.style.pointer_offset)
            }
            Operand::Symbol | Operand::Callee => image.address_of(symbol, step.traits, step.addend)?,
            Operand::Branch(branch) => self.branch_operand(step, branch, place)?,
            Operand::Term => own_address()?,
            Operand::Partner => self.partner_value(step),
            Operand::Slot(slot) => image.slot_address(symbol, slot),
            Operand::Got => image.got_address,
            Operand::Size if step.traits.contains(Traits::IMPORTED) => image.link.defining_entry(symbol)?.size,
            Operand::Size => image.describe(symbol).size,
            // In a library, this is the addend of what the loader will fill in.
            Operand::ThreadOffset if image.link.options.kind == OutputKind::Shared => {
                if step.traits.contains(Traits::PREEMPTIBLE) {
                    0
                } else {
                    own_address()?.wrapping_sub(image.thread_block)
                }
            }
            Operand::ThreadOffset => own_address()?.wrapping_sub(image.thread_pointer),
            Operand::BlockOffset => own_address()?.wrapping_sub(image.block_origin()),
            Operand::BlockThreadOffset => image.thread_block.wrapping_sub(image.thread_pointer),
            Operand::Nothing | Operand::DescriptorCall => 0,
        })
    }

    fn late_bound_address(&self, step: &Step, symbol: SymbolRef, place: u64) -> Option<u64> {
        if !self.is_loaded || step.means_own_definition() {
            // Debug information describes the output's own definition, not a stub that leads to it.
            Some(self.image.locate(symbol, step.addend)?.address)
        } else if step.traits.contains(Traits::PREEMPTIBLE) && self.is_left_to_loader(step) {
            // A loader may read the addend from the place, which must then hold nothing else.
            Some(if step.recipe.origin == Origin::Place { place } else { 0 })
        } else if step.traits.contains(Traits::UNDEFINED) {
            // It may have a stub for its callers, who first test its address.
            Some(0)
        } else {
            self.image.address_of(symbol, step.traits, step.addend)
        }
    }

    pub fn is_left_to_loader(&self, step: &Step) -> bool {
        let link = self.image.link;
        let is_patched =
            link.options.kind.is_position_independent() || link.section(self.id).flags().contains(SHF_WRITE);
        is_patched && step.recipe.is_word_from(Origin::Zero, link.port) || is_loaders_distance(link, step.recipe)
    }

    /// What gives the right distance once the addend is added and the place is taken away.
    #[inline(never)]
    fn branch_operand(&self, step: &Step, branch: Branch, place: u64) -> Option<u64> {
        let distance =
            Route::new(self.image, self.id, step, branch, place)?.distance(self.image).unwrap_or_else(|| {
                self.report(step, "is truncated to fit: no thunk is in reach; recompile with -ffunction-sections");
                0
            });
        Some(place.wrapping_add(distance).wrapping_sub(step.addend as u64))
    }

    #[inline(never)]
    fn partner_value(&self, step: &Step) -> u64 {
        let (link, section) = (self.image.link, self.image.link.section(self.id));
        let Some(index) = find_partner(link, self.id, step.symbol).map(|index| index as u32) else {
            self.report(step, "does not name an instruction that holds the high part");
            return 0;
        };
        let (contents, relocations) = (self.object.contents(self.id.index), self.object.relocations(self.id.index));
        let span = Span { input: 0..contents.len(), output: 0, relocations: relocations.slice(index..index + 1) };
        let (start, mut value) = (self.image.layout.start_of(section).unwrap_or_default(), 0);
        for_each_step(link, self.id, &span, contents, |high| {
            let place = start.offset(high.offset).address;
            let sum = self.operand(&high, place).unwrap_or(0).wrapping_add_signed(high.addend);
            value = self.measure(high.recipe.origin, sum, place);
        });
        let high_part = |distance: u64| page_of(distance.wrapping_add(PAGE / 2));
        if high_part(value) != high_part(value.wrapping_add_signed(step.addend)) {
            self.report(step, "has an addend that would change the high part; put the addend there");
        }
        value
    }

    /// What a reference to a dropped section becomes.
    fn stand_in(&self, step: &Step) -> u64 {
        if let Some(twin) = self.image.replacement(self.id.object, step.symbol).filter(|_| !self.is_loaded) {
            return twin.address.wrapping_add_signed(step.addend);
        }
        match self.object.section_name(self.id.index) {
            // In these lists a pair of zeros is the end.
            b".debug_ranges" | b".debug_loc" => return 1,
            name if !self.is_loaded || name == b".eh_frame" || name.starts_with(b".gcc_except_table") => {}
            _ => self.report(step, "refers to a discarded section"),
        }
        0
    }

    #[cold]
    fn report_overflow(&self, step: &Step, value: u64) {
        let range = step.recipe.field.range();
        // Nothing calls an undefined weak function, or uses such a thread-local variable.
        let is_unused = step.traits.contains(Traits::UNDEFINED)
            && matches!(step.recipe.operand, Operand::Callee | Operand::ThreadOffset);
        let wraps_around = self.image.link.port.class() == Class::Elf32 && range.contains(&(value as i32).into());
        if is_unused || wraps_around {
            return;
        }
        let bits = (range.end().abs_diff(*range.start()) + 1).ilog2();
        let cure = match (step.recipe.origin, step.recipe.operand) {
            (Origin::GlobalPointer, _) => "relink with --no-relax",
            (Origin::GotPage, _) => "recompile with -fPIC rather than -fpic",
            (_, Operand::Callee) if bits < 32 => "use a longer form of branch",
            _ => "recompile with a larger -mcmodel",
        };
        self.report(step, &format!("is truncated to fit: {value:#x} is out of range for {bits} bits; {cure}"));
    }

    #[cold]
    fn report_misfit(&self, step: &Step) {
        match step.recipe.field.alignment() {
            1 => self.report(step, "has a value that its instruction cannot hold"),
            alignment => self.report(step, &format!("needs an address that is a multiple of {alignment}")),
        }
    }

    #[cold]
    fn report(&self, step: &Step, problem: &str) {
        let link = self.image.link;
        link.report
            .error(std::fmt::from_fn(|formatter| write!(formatter, "{} {problem}", describe(link, self.id, step))));
    }
}
