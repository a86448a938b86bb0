//! The sum that filled each hole, in words. The numbers are those that [`Filler`] stores.

use super::apply::Filler;
use super::{Step, for_each_step, symbol_ref};
use crate::bind::Traits;
use crate::image::Image;
use crate::input::object::SectionId;
use crate::port::{Operand, Origin, Slot, page_of};

#[derive(Clone)]
pub struct Filling {
    pub address: u64,
    /// They add up to the value.
    pub terms: Vec<Term>,
    pub value: i64,
    pub remark: Option<&'static str>,
}

#[derive(Clone)]
pub struct Term {
    pub meaning: String,
    pub value: i64,
}

pub fn of_section(image: &Image, id: SectionId) -> Vec<Filling> {
    let (object, section) = (&image.link.objects[id.object], image.link.section(id));
    let (filler, mut fillings) = (Filler { image, object, id, is_loaded: section.is_loaded() }, Vec::new());
    let Some(start) = image.layout.start_of(section).filter(|_| !image.link.options.is_relocatable()) else {
        return fillings;
    };
    object.for_each_span(id.index, |span| {
        for_each_step(image.link, id, &span, object.contents(id.index), |step| {
            if step.recipe.field.size > 0 || step.rewrite.is_some() {
                fillings.push(filler.filling(&step, start.offset(span.moved(step.offset)).address));
            }
        });
    });
    fillings.sort_by_key(|filling| filling.address);
    fillings
}

impl Filler<'_> {
    fn filling(&self, step: &Step, place: u64) -> Filling {
        let (operand, value) = (self.operand(step, place).unwrap_or(0), self.value(step, place) as i64);
        let meaning = self.operand_meaning(step, operand);
        let (meaning, operand, addend) = match step.recipe.origin {
            Origin::Page => (format!("page of {meaning}"), page_of(operand.wrapping_add_signed(step.addend)) as i64, 0),
            _ => (meaning, operand as i64, step.addend),
        };
        let origin = (origin_meaning(step.recipe.origin), value.wrapping_sub(operand).wrapping_sub(addend));
        let later = [("addend", addend), origin].into_iter().filter(|(_, value)| *value != 0);
        let mut terms = vec![Term { meaning, value: operand }];
        terms.extend(later.map(|(meaning, value)| Term { meaning: meaning.into(), value }));
        Filling { address: place, terms, value, remark: self.remark(step) }
    }

    fn operand_meaning(&self, step: &Step, operand: u64) -> String {
        let (image, symbol) = (self.image, symbol_ref(self.id.object, self.object, step.symbol));
        let name = image.link.name_of(symbol);
        // The lowest bits of an address of code may say which instruction set it is in.
        let is_at = |address: Option<u64>| address.is_some_and(|address| address.abs_diff(operand) < 4);
        match step.recipe.operand {
            Operand::Symbol if self.waits_for_loader(step) => format!("{name}, not known yet"),
            Operand::Symbol | Operand::Callee | Operand::Branch(_) if is_at(image.stub_address(symbol)) => {
                format!("PLT stub of {name}")
            }
            Operand::Branch(_) if !is_at(image.address_of(symbol, step.traits, step.addend)) => {
                format!("way to {name}")
            }
            Operand::Symbol | Operand::Callee | Operand::Branch(_) | Operand::Term => name,
            Operand::Partner => "the distance whose high part is loaded above".into(),
            Operand::Slot(Slot::Address) => format!("GOT slot of {name}"),
            Operand::Slot(_) => format!("thread-local GOT slot of {name}"),
            Operand::Got => "the GOT".into(),
            Operand::Size => format!("size of {name}"),
            Operand::ThreadOffset => format!("{name} from the thread pointer"),
            Operand::BlockOffset => format!("{name} in its thread-local block"),
            Operand::BlockThreadOffset => "the thread-local block from the thread pointer".into(),
            Operand::Nothing | Operand::DescriptorCall => "nothing".into(),
        }
    }

    fn waits_for_loader(&self, step: &Step) -> bool {
        step.recipe.operand == Operand::Symbol
            && step.traits.contains(Traits::PREEMPTIBLE)
            && self.is_left_to_loader(step)
    }

    fn remark(&self, step: &Step) -> Option<&'static str> {
        let (link, recipe) = (self.image.link, step.recipe);
        let is_address = recipe.operand == Operand::Symbol && recipe.is_word_from(Origin::Zero, link.port);
        if step.rewrite.is_some() {
            Some("The linker knew a shorter way, and rewrote the instruction.")
        } else if self.waits_for_loader(step) {
            Some("The loader will look the symbol up, and fill this in.")
        } else if is_address && link.options.kind.is_position_independent() && !step.traits.contains(Traits::ABSOLUTE) {
            Some("The load address is added at start-up.")
        } else {
            None
        }
    }
}

fn origin_meaning(origin: Origin) -> &'static str {
    match origin {
        Origin::Zero => "zero",
        Origin::Place => "this place",
        Origin::Got => "the GOT",
        Origin::Page => "this page",
        Origin::OwnPage => "its page",
        Origin::GotPage => "the GOT's page",
        Origin::GlobalPointer => "the global pointer",
    }
}
