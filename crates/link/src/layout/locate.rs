//! Where a section or a symbol has ended up.

use super::{Layout, Location};
use crate::elf::{SHF_TLS, STT_SECTION};
use crate::input::object::{Form, Home, ObjectId, Section};
use crate::symbols::{Definition, Landmark, SymbolId};
use crate::synthetic::Synthetic;
use crate::{Bytes, Link};

impl Layout {
    #[inline(always)]
    pub fn start_of(&self, section: &Section) -> Option<Location> {
        Some(self.runs[section.rule?].start.offset(section.offset))
    }

    /// Where the symbol at `index` in an object is; `None` if its section was dropped.
    ///
    /// A relocation may name a string by its section and an `addend`. The strings have moved apart,
    /// so the result is then the location that gives the right string once the addend is added.
    #[inline(always)]
    pub fn locate(&self, link: &Link, id: ObjectId, index: u32, addend: i64) -> Option<Location> {
        let (object, symbol) = (&link.objects[id], link.objects[id].symbol(index));
        let Home::Section(section) = object.home_of(index, &symbol) else {
            return Some(Location { output: None, address: symbol.value });
        };
        let section = &object.sections[section as usize];
        if section.form != Form::Merged {
            return Some(self.start_of(section)?.offset(symbol.value));
        }
        let bias = if symbol.kind == STT_SECTION { addend as u64 } else { 0 };
        let (keeper, offset) = object.pieces[section.extra as usize].find(symbol.value.wrapping_add(bias));
        Some(self.start_of(link.section(keeper))?.offset(offset.wrapping_sub(bias)))
    }

    #[inline]
    pub fn locate_global(&self, link: &Link, id: SymbolId) -> Option<Location> {
        self.locate_definition(link, id, link.symbols[id].definition)
    }

    #[inline]
    pub(super) fn locate_definition(&self, link: &Link, id: SymbolId, definition: Definition) -> Option<Location> {
        let within = |section, offset| self.find(section).unwrap_or_default().offset(offset);
        Some(match definition {
            Definition::Object(object, index) => self.locate(link, object, index, 0)?,
            Definition::Common(..) => within(Synthetic::Commons, link.commons[&id].offset),
            Definition::Library(..) => {
                link.copies.get(&id).map(|copy| within(copy.section, copy.offset)).unwrap_or_default()
            }
            Definition::Script => self.values.get(&id).copied().unwrap_or_default(),
            Definition::Landmark(landmark) => self.locate_landmark(landmark, link.symbols[id].name).unwrap_or_default(),
            Definition::Undefined => Location::default(),
        })
    }

    fn locate_landmark(&self, landmark: Landmark, name: Bytes) -> Option<Location> {
        let start = |id| Location { output: Some(id), address: self.outputs[id].header.address };
        match landmark {
            Landmark::Synthetic(section) => self.find(section),
            Landmark::FileHeader => {
                Some(Location { output: self.order.first().copied(), address: self.header_address? })
            }
            Landmark::ThreadLocalBlock => {
                self.order.iter().copied().find(|id| self.outputs[*id].header.flags.contains(SHF_TLS)).map(start)
            }
            Landmark::SectionStart => self.output_named(name.strip_prefix(b"__start_")?).map(start),
            Landmark::SectionEnd => self
                .output_named(name.strip_prefix(b"__stop_")?)
                .map(|id| start(id).offset(self.outputs[id].header.size)),
        }
    }

    pub fn find(&self, section: Synthetic) -> Option<Location> {
        let &(rule, position) = self.synthetic.get(&section)?;
        Some(self.runs[rule].start.offset(self.runs[rule].parts[position].offset))
    }

    /// 0 if the output has no such section.
    pub fn address_of(&self, section: Synthetic) -> u64 {
        self.find(section).unwrap_or_default().address
    }
}
