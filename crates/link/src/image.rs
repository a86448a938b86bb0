//! The finished plan of the output, from which any part of it can be written on any thread.

use crate::Link;
use crate::bind::Traits;
use crate::elf::*;
use crate::input::object::{Form, Home, ObjectId};
use crate::layout::{Layout, Location};
use crate::port::Slot;
use crate::symbols::{Definition, Marks, SymbolId, SymbolRef};
use crate::synthetic::{Synthetic, Tables};
use base::Id;

/// Stands for the address of a symbol whose section was dropped.
const NOWHERE: u64 = 0xdead_dead_dead_dead;

pub struct Image<'a> {
    pub link: &'a Link,
    pub tables: &'a Tables,
    pub layout: &'a Layout,
    /// For each global symbol, the address that code uses: for some, that of a stub or a copy.
    addresses: Vec<u64>,
    pub got_address: u64,
    pub global_pointer: Option<u64>,
    /// The address of the template for thread-local variables, and what their offsets count from.
    pub thread_block: u64,
    pub thread_pointer: u64,
}

impl<'a> Image<'a> {
    pub fn new(link: &'a Link, tables: &'a Tables, layout: &'a Layout) -> Image<'a> {
        let block = layout.segments.iter().find(|segment| segment.kind == PT_TLS);
        let (thread_block, thread_pointer) =
            block.map_or((0, 0), |block| (block.address, (link.port.thread_pointer)(block)));
        let got_address = layout.address_of(link.got_base());
        let global_pointer =
            link.global_pointer().and_then(|id| layout.locate_global(link, id)).map(|location| location.address);
        let mut image = Image {
            link,
            tables,
            layout,
            addresses: Vec::new(),
            got_address,
            global_pointer,
            thread_block,
            thread_pointer,
        };
        let address = |id: SymbolId| {
            let has_stub = link.bindings[id].traits.intersects(Traits::PREEMPTIBLE | Traits::INDIRECT);
            let stub = has_stub.then(|| image.stub_address(SymbolRef::Global(id))).flatten();
            stub.or_else(|| Some(layout.locate_global(link, id)?.address)).unwrap_or(NOWHERE)
        };
        image.addresses = link.crew.map(link.symbols.batches(), |ids| ids.map(address).collect::<Vec<_>>()).concat();
        image
    }

    /// What the offsets in this module's thread-local block count from.
    pub fn block_origin(&self) -> u64 {
        self.thread_block.wrapping_add(self.link.port.extras.block_bias)
    }

    /// Where a symbol is defined; `None` if its section was dropped. See [`Layout::locate`] for `addend`.
    #[inline(always)]
    pub fn locate(&self, symbol: SymbolRef, addend: i64) -> Option<Location> {
        match symbol {
            SymbolRef::Local(object, index) => self.layout.locate(self.link, object, index, addend),
            SymbolRef::Global(id) => self.layout.locate_global(self.link, id),
        }
    }

    /// The address that code uses for a symbol.
    #[inline(always)]
    pub fn address_of(&self, symbol: SymbolRef, traits: Traits, addend: i64) -> Option<u64> {
        match symbol {
            SymbolRef::Global(id) => Some(self.addresses[id.index()]).filter(|address| *address != NOWHERE),
            SymbolRef::Local(..) if traits.contains(Traits::INDIRECT) => self.stub_address(symbol),
            SymbolRef::Local(object, index) => Some(self.layout.locate(self.link, object, index, addend)?.address),
        }
    }

    pub fn stub_address(&self, symbol: SymbolRef) -> Option<u64> {
        self.tables.plt.stub_address(self, symbol)
    }

    pub fn slot_address(&self, symbol: SymbolRef, slot: Slot) -> u64 {
        let offset = self.tables.got.position(symbol, slot) * self.link.port.word_size();
        self.layout.address_of(Synthetic::Got).wrapping_add(offset)
    }

    /// For a symbol in the debug information of a duplicate group, the same place in the group that
    /// was kept. Tables of macros are shared this way.
    pub fn replacement(&self, id: ObjectId, index: u32) -> Option<Location> {
        let (object, symbol) = (&self.link.objects[id], self.link.objects[id].symbol(index));
        let Home::Section(index) = object.home_of(index, &symbol) else { return None };
        let section = Some(&object.sections[index as usize])
            .filter(|found| found.form == Form::Duplicate && !found.is_loaded())?;
        let kept = object.groups[section.group as usize].replaced_by?;
        let keeper = &self.link.objects[kept.object];
        let mut members = keeper.groups[kept.index as usize].members();
        let twin = members.find(|member| keeper.section_name(*member) == object.section_name(index))?;
        Some(self.layout.start_of(&keeper.sections[twin as usize])?.offset(symbol.value))
    }

    /// A symbol's entry in a symbol table, without its name.
    pub fn describe(&self, symbol: SymbolRef) -> SymbolEntry {
        let mut entry = match symbol {
            SymbolRef::Local(object, index) => self.link.objects[object].symbol(index),
            SymbolRef::Global(id) => self.describe_global(id),
        };
        if entry.section == SHN_UNDEF || entry.section == SHN_COMMON {
            return entry;
        }
        let location = self.locate(symbol, 0).unwrap_or_default();
        let section = location.output.map(|output| self.layout.nearest_index(output));
        entry.section = match (section, symbol) {
            (_, SymbolRef::Global(id)) if self.link.symbols[id].marks.contains(Marks::ABSOLUTE) => SHN_ABS,
            (Some(index), _) => SymbolSection(index as u16),
            (None, SymbolRef::Global(_)) => SymbolSection(1),
            (None, SymbolRef::Local(..)) => SHN_ABS,
        };
        entry.value = location.address.wrapping_sub(if entry.kind == STT_TLS { self.thread_block } else { 0 });
        entry
    }

    fn describe_global(&self, id: SymbolId) -> SymbolEntry {
        let (link, symbol) = (self.link, &self.link.symbols[id]);
        let binding = if symbol.marks.contains(Marks::REQUIRED) { STB_GLOBAL } else { STB_WEAK };
        let mut entry = match symbol.definition {
            Definition::Object(object, index) => link.objects[object].symbol(index),
            Definition::Library(library, index) if link.copies.contains_key(&id) => {
                link.libraries[library].symbol(index)
            }
            Definition::Library(..) if symbol.kind == STT_GNU_IFUNC => {
                SymbolEntry { binding, kind: STT_FUNC, ..Default::default() }
            }
            Definition::Library(..) | Definition::Undefined => {
                SymbolEntry { binding, kind: symbol.kind, ..Default::default() }
            }
            _ => SymbolEntry { binding: STB_GLOBAL, kind: symbol.kind, section: SHN_ABS, ..Default::default() },
        };
        if let Definition::Common(..) = symbol.definition {
            let common = link.commons[&id];
            entry.size = common.size;
            if !link.allocates_commons() {
                (entry.section, entry.value) = (SHN_COMMON, common.alignment);
            }
        }
        if link.bindings[id].traits.contains(Traits::HIDDEN) {
            entry.binding = STB_LOCAL;
        }
        SymbolEntry { other: entry.other & !3 | symbol.visibility.0 | link.variant_call_flag(id), ..entry }
    }
}
