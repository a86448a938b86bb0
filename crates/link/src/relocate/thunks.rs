//! Thunks: a few instructions that carry a branch to where it cannot go by itself, because the
//! place is too far away or is in the other instruction set.
//!
//! A thunk goes at the end of the section that first needs it, and serves every branch that can
//! reach it. Adding thunks moves code, which may put more branches out of reach, so the search is
//! repeated. None is ever taken away, so it ends.

use super::{Step, for_each_step, symbol_ref};
use crate::bind::Traits;
use crate::elf::{SHF_EXECINSTR, STT_FUNC, STT_GNU_IFUNC};
use crate::image::Image;
use crate::input::object::{Form, Object, ObjectId, SectionId};
use crate::layout::Layout;
use crate::layout::appendix::Addition;
use crate::port::{Branch, Operand};
use crate::symbols::SymbolRef;
use crate::{Bytes, Link};
use std::ops::RangeInclusive;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Thunk {
    pub is_thumb: bool,
    /// `None` for the code that calls a TLS descriptor.
    target: Option<Target>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Target {
    symbol: SymbolRef,
    traits: Traits,
    offset: i64,
    /// Only the address of a function says by itself that it is Thumb code.
    is_thumb_label: bool,
}

impl Target {
    fn address(&self, image: &Image) -> Option<u64> {
        let address = image.address_of(self.symbol, self.traits, self.offset)?;
        Some(address.wrapping_add_signed(self.offset) | u64::from(self.is_thumb_label))
    }
}

impl Thunk {
    pub fn write(&self, image: &Image, address: u64, code: &mut [u8]) {
        let destination = self.target.map(|target| target.address(image).unwrap_or(0));
        image.link.port.extras.thunks.iter().for_each(|style| (style.write)(code, self.is_thumb, address, destination));
    }

    pub fn name(&self, link: &Link) -> Bytes {
        let callee = match self.target.map(|target| target.symbol) {
            Some(SymbolRef::Global(id)) => link.symbols[id].name,
            Some(SymbolRef::Local(object, index)) => link.objects[object].label(index),
            None => b"tls_descriptor",
        };
        [b"__", callee, b"_veneer"].concat().leak()
    }
}

/// One branch, and where it wants to go.
pub(super) struct Route {
    section: SectionId,
    branch: Branch,
    /// The address that its distance counts from, and the distances that it can hold.
    origin: u64,
    reach: RangeInclusive<i64>,
    /// With the lowest bit set for Thumb code.
    destination: Option<u64>,
    thunk: Thunk,
}

impl Route {
    /// `None` if the symbol's section is not in the output.
    pub fn new(image: &Image, section: SectionId, step: &Step, branch: Branch, place: u64) -> Option<Route> {
        let target = (!branch.calls_descriptor).then(|| target_of(image.link, section, step, branch));
        let destination = match target {
            // A call to an undefined weak function does nothing.
            Some(_) if step.traits.contains(Traits::UNDEFINED | Traits::ABSOLUTE) => {
                Some(place.wrapping_add(step.recipe.field.size.into()) | u64::from(branch.is_thumb))
            }
            Some(target) => Some(target.address(image)?),
            None => None,
        };
        let (origin, reach) = (place.wrapping_add(branch.lead.into()), step.recipe.field.range());
        Some(Route { section, branch, origin, reach, destination, thunk: Thunk { is_thumb: branch.is_thumb, target } })
    }

    fn reaches(&self, address: u64) -> bool {
        self.reach.contains(&(address.wrapping_sub(self.origin) as i64))
    }

    fn direct(&self) -> Option<u64> {
        let can_enter = |address: u64| self.branch.can_switch || (address & 1 == 1) == self.branch.is_thumb;
        self.destination.filter(|address| can_enter(*address) && self.reaches(*address))
    }

    fn by_thunk(&self, layout: &Layout, link: &Link) -> Option<u64> {
        let mut entries =
            layout.thunk_addresses(link, self.thunk).map(|address| address | u64::from(self.thunk.is_thumb));
        entries.find(|address| self.reaches(*address))
    }

    /// The distance to put in the instruction; `None` if nothing that will do is in reach.
    pub fn distance(&self, image: &Image) -> Option<u64> {
        Some(self.direct().or_else(|| self.by_thunk(image.layout, image.link))?.wrapping_sub(self.origin))
    }

    /// The section at whose end a thunk is in reach: this one or, if it is very long, the one before.
    fn host(&self, layout: &Layout, link: &Link) -> Option<SectionId> {
        let output = layout.start_of(link.section(self.section))?.output?;
        let is_code = |id: &SectionId| link.section(*id).form == Form::Plain;
        if link.runs_on(self.section) {
            let is_piece = |id: &SectionId| is_code(id) && link.section(*id).rule == link.section(self.section).rule;
            return layout.inputs_of(output).filter(is_piece).last().filter(|host| self.suits(layout, link, *host));
        }
        let before = || layout.inputs_of(output).take_while(|id| *id != self.section).filter(is_code).last();
        let own = Some(self.section).filter(|host| self.suits(layout, link, *host));
        own.or_else(|| before().filter(|host| self.suits(layout, link, *host)))
    }

    fn suits(&self, layout: &Layout, link: &Link, host: SectionId) -> bool {
        self.reaches(layout.next_addition(link, host) | u64::from(self.thunk.is_thumb))
    }
}

fn target_of(link: &Link, section: SectionId, step: &Step, branch: Branch) -> Target {
    let object = &link.objects[section.object];
    let symbol = symbol_ref(section.object, object, step.symbol);
    let is_function = || {
        let kind =
            object.global(step.symbol).map_or_else(|| object.symbol(step.symbol).kind, |id| link.symbols[id].kind);
        matches!(kind, STT_FUNC | STT_GNU_IFUNC) || step.traits.contains(Traits::PREEMPTIBLE)
    };
    // Of any other label, the instruction is trusted to know.
    let switches = || {
        let code = &object.contents(section.index)[step.offset as usize..];
        branch.can_switch
            && link.port.extras.thunks.as_ref().is_some_and(|style| (style.switches)(code, branch.is_thumb))
    };
    let is_thumb_label = (branch.is_thumb || branch.can_switch) && !is_function() && branch.is_thumb != switches();
    Target { symbol, traits: step.traits, offset: step.addend.wrapping_add(branch.lead.into()), is_thumb_label }
}

/// The branches that cannot get where they are going.
pub struct Stranded(Vec<Route>);

impl Stranded {
    pub fn find(image: &Image) -> Stranded {
        Stranded(image.link.map_objects(|id, object| stranded_in(image, id, object)).into_iter().flatten().collect())
    }

    /// Returns whether any thunk was added. A branch that none can help is reported when it is written.
    pub fn add_thunks(self, link: &Link, layout: &mut Layout, size: u64) -> bool {
        let mut has_added = false;
        for route in self.0 {
            if route.by_thunk(layout, link).is_none()
                && let Some(host) = route.host(layout, link)
            {
                layout.append_to(link, host, Addition::Thunk(route.thunk), size);
                has_added = true;
            }
        }
        has_added
    }
}

fn stranded_in(image: &Image, id: ObjectId, object: &Object) -> Vec<Route> {
    let mut stranded = Vec::new();
    let code = object.live_sections().filter(|(_, section)| section.flags().contains(SHF_EXECINSTR));
    for (index, section) in code.filter(|(_, section)| section.form == Form::Plain && section.is_loaded()) {
        let (id, start) = (SectionId { object: id, index }, image.layout.start_of(section).unwrap_or_default());
        object.for_each_span(index, |span| {
            for_each_step(image.link, id, &span, object.contents(index), |step| {
                if let Operand::Branch(branch) = step.recipe.operand {
                    let route = Route::new(image, id, &step, branch, start.offset(step.offset).address);
                    stranded.extend(route.filter(|route| route.distance(image).is_none()));
                }
            });
        });
    }
    stranded
}
