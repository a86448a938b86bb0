//! The global offset table: words of data that hold what code cannot know, so that the loader
//! never has to write to the code.

use super::Synthetic;
use crate::Link;
use crate::bind::Traits;
use crate::elf::RelocationType;
use crate::image::Image;
use crate::options::OutputKind;
use crate::port::Slot;
use crate::relocate::Need;
use crate::symbols::{SymbolId, SymbolRef};
use base::HashMap;

#[derive(Default)]
pub struct Got {
    pub words: Vec<Word>,
    positions: HashMap<(Option<SymbolRef>, Slot), u32>,
    /// Whether a library's variables must be at a fixed offset from the thread pointer.
    pub has_static_tls: bool,
}

pub struct Word {
    content: Content,
    /// What the loader does to it, and the symbol that it looks up. The content is the addend.
    pub relocation: Option<(RelocationType, Option<SymbolId>)>,
}

enum Content {
    Number(u64),
    Address(SymbolRef, Traits),
    /// What the loader adds to the start of the module's thread-local block.
    InBlock(SymbolRef),
    /// What code passes to `__tls_get_addr`.
    BlockOffset(SymbolRef),
    ThreadOffset(SymbolRef),
    NegatedInBlock(SymbolRef),
    NegatedThreadOffset(SymbolRef),
    DynamicSection,
}

impl Word {
    pub fn value(&self, image: &Image) -> u64 {
        let own_address = |symbol| image.locate(symbol, 0).unwrap_or_default().address;
        match self.content {
            Content::Number(number) => number,
            Content::Address(symbol, traits) => image.address_of(symbol, traits, 0).unwrap_or(0),
            Content::InBlock(symbol) => own_address(symbol).wrapping_sub(image.thread_block),
            Content::BlockOffset(symbol) => own_address(symbol).wrapping_sub(image.block_origin()),
            Content::DynamicSection => image.layout.address_of(Synthetic::Dynamic),
            Content::ThreadOffset(symbol) => own_address(symbol).wrapping_sub(image.thread_pointer),
            Content::NegatedInBlock(symbol) => image.thread_block.wrapping_sub(own_address(symbol)),
            Content::NegatedThreadOffset(symbol) => image.thread_pointer.wrapping_sub(own_address(symbol)),
        }
    }
}

/// All of a module's variables share one [`Slot::Module`].
fn key(symbol: SymbolRef, slot: Slot) -> (Option<SymbolRef>, Slot) {
    ((slot != Slot::Module).then_some(symbol), slot)
}

impl Got {
    pub fn plan(link: &Link, wanted: &[(SymbolRef, Need)], needs_base: bool) -> Got {
        let mut got = Got::default();
        if needs_base && link.port.extras.got_is_base {
            got.words.push(Word { content: Content::DynamicSection, relocation: None });
        }
        for &(symbol, need) in wanted {
            let (Need::Slot(slot), next) = (need, got.words.len() as u32) else { continue };
            if *got.positions.entry(key(symbol, slot)).or_insert(next) == next {
                got.add(link, symbol, slot);
            }
        }
        got
    }

    /// Only loaded sections are scanned, so a slot that any other asks for is taken to be the first.
    pub fn position(&self, symbol: SymbolRef, slot: Slot) -> u64 {
        self.positions.get(&key(symbol, slot)).map_or(0, |position| u64::from(*position))
    }

    fn add(&mut self, link: &Link, symbol: SymbolRef, slot: Slot) {
        let (kinds, is_shared) = (&link.port.loader_relocations, link.options.kind == OutputKind::Shared);
        let fixed = |content| Word { content, relocation: None };
        let unnamed = |kind, content| Word { content, relocation: Some((kind, None)) };
        let named = |kind, id| Word { content: Content::Number(0), relocation: Some((kind, Some(id))) };
        // A program is always module 1.
        let own_module = if is_shared { unnamed(kinds.module, Content::Number(0)) } else { fixed(Content::Number(1)) };
        let (zero, in_block) = (fixed(Content::Number(0)), Content::InBlock(symbol));
        let negated = || link.port.extras.negated_thread_offset.expect("a port that has the slot has its relocation");
        self.has_static_tls |= is_shared && matches!(slot, Slot::ThreadOffset | Slot::NegatedThreadOffset);
        match (slot, link.preemptible(symbol)) {
            (Slot::Address, Some(id)) => self.words.push(named(kinds.got_slot, id)),
            (Slot::Address, None) => {
                let traits = match symbol {
                    SymbolRef::Global(id) => link.bindings[id].traits,
                    SymbolRef::Local(object, index) => link.traits_of(&link.objects[object], index).unwrap_or_default(),
                };
                let moves = link.options.kind.is_position_independent() && !traits.contains(Traits::ABSOLUTE);
                let address = Content::Address(symbol, traits);
                self.words.push(if moves { unnamed(kinds.relative, address) } else { fixed(address) });
            }
            (Slot::ThreadOffset, Some(id)) => self.words.push(named(kinds.thread_offset, id)),
            (Slot::ThreadOffset, None) if is_shared => self.words.push(unnamed(kinds.thread_offset, in_block)),
            (Slot::ThreadOffset, None) => self.words.push(fixed(Content::ThreadOffset(symbol))),
            (Slot::NegatedThreadOffset, Some(id)) => self.words.push(named(negated(), id)),
            (Slot::NegatedThreadOffset, None) if is_shared => {
                self.words.push(unnamed(negated(), Content::NegatedInBlock(symbol)))
            }
            (Slot::NegatedThreadOffset, None) => self.words.push(fixed(Content::NegatedThreadOffset(symbol))),
            (Slot::ModuleAndOffset, Some(id)) => {
                self.words.extend([named(kinds.module, id), named(kinds.block_offset, id)])
            }
            (Slot::ModuleAndOffset, None) => self.words.extend([own_module, fixed(Content::BlockOffset(symbol))]),
            (Slot::Module, _) => self.words.extend([own_module, zero]),
            (Slot::Descriptor, Some(id)) => self.words.extend([named(kinds.descriptor, id), zero]),
            (Slot::Descriptor, None) if link.port.extras.descriptor_addend_is_second => {
                self.words.extend([unnamed(kinds.descriptor, Content::Number(0)), fixed(in_block)])
            }
            (Slot::Descriptor, None) => self.words.extend([unnamed(kinds.descriptor, in_block), zero]),
        }
    }
}
