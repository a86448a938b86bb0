//! Copying an input section to the output, and filling in its relocations.

use super::{Step, describe, for_each_step, symbol_ref};
use crate::bind::Traits;
use crate::image::Image;
use crate::input::object::{Form, Object, SectionId};
use crate::port::{Operand, Origin};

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
        let position = |offset: u64| offset as usize - span.input.start + span.output;
        for_each_step(image.link, id, &span, contents, |step| {
            if let Some(rewrite) = step.rewrite {
                let code = &rewrite.code[..rewrite.length.into()];
                output[position(rewrite.start)..][..code.len()].copy_from_slice(code);
            }
            let (at, field) = (position(step.offset), &step.recipe.field);
            field.store(
                &mut output[at..at + usize::from(field.size)],
                filler.value(&step, address.wrapping_add(at as u64)),
            );
        });
    });
    if section.form == Form::Frames {
        object.frames[section.extra as usize].correct_pointers(output);
    }
}

struct Filler<'a> {
    image: &'a Image<'a>,
    object: &'a Object,
    id: SectionId,
    is_loaded: bool,
}

impl Filler<'_> {
    #[inline(always)]
    fn value(&self, step: &Step, place: u64) -> u64 {
        let Some(operand) = self.operand(step) else { return self.stand_in(step) };
        let origin = match step.recipe.origin {
            Origin::Zero => 0,
            Origin::Place => place,
            Origin::Got => self.image.got_address,
        };
        let value = operand.wrapping_add_signed(step.addend).wrapping_sub(origin);
        if !step.recipe.field.range().contains(&(value as i64)) {
            self.report_overflow(step, value);
        }
        value
    }

    /// `None` if the symbol's section is not in the output.
    #[inline(always)]
    fn operand(&self, step: &Step) -> Option<u64> {
        let (image, symbol) = (self.image, symbol_ref(self.id.object, self.object, step.symbol));
        let own_address = || image.locate(symbol, step.addend).map(|location| location.address);
        Some(match step.recipe.operand {
            // Debug information describes the output's own definition, not a stub that leads to it.
            Operand::Symbol if !self.is_loaded && step.traits.intersects(Traits::PREEMPTIBLE | Traits::INDIRECT) => {
                own_address()?
            }
            Operand::Symbol if self.is_left_to_loader(step) => 0,
            Operand::Symbol | Operand::Callee => image.address_of(symbol, step.traits, step.addend)?,
            Operand::Slot(slot) => image.slot_address(symbol, slot),
            Operand::Got => image.got_address,
            Operand::Size => image.describe(symbol).size,
            Operand::ThreadOffset => own_address()?.wrapping_sub(image.thread_pointer),
            Operand::BlockOffset => own_address()?.wrapping_sub(image.thread_block),
            Operand::BlockThreadOffset => image.thread_block.wrapping_sub(image.thread_pointer),
            Operand::Nothing | Operand::DescriptorCall => 0,
        })
    }

    /// The place must then hold the addend alone, for a loader that reads it from there.
    #[inline(always)]
    fn is_left_to_loader(&self, step: &Step) -> bool {
        let link = self.image.link;
        step.traits.contains(Traits::PREEMPTIBLE)
            && step.recipe.origin == Origin::Zero
            && (link.options.kind.is_position_independent()
                || link.section(self.id).flags().contains(crate::elf::SHF_WRITE))
            && u64::from(step.recipe.field.size) == link.port.word_size()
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
        // Nothing calls an undefined weak function, so how far away zero is does not matter.
        if !(step.traits.contains(Traits::UNDEFINED) && step.recipe.operand == Operand::Callee) {
            let bits = 8 * step.recipe.field.size;
            let cure = "recompile with -mcmodel=medium or -mcmodel=large";
            self.report(step, &format!("is truncated to fit: {value:#x} is out of range for {bits} bits; {cure}"));
        }
    }

    #[cold]
    fn report(&self, step: &Step, problem: &str) {
        let link = self.image.link;
        link.report
            .error(std::fmt::from_fn(|formatter| write!(formatter, "{} {problem}", describe(link, self.id, step))));
    }
}
