//! The procedure linkage table: a stub for each function whose address is found at run time.
//!
//! A stub jumps through its slot in `.got.plt`. At first the slot leads back into the PLT, to code
//! that asks the loader to look the function up and correct the slot. An IFUNC gets a stub too,
//! whose slot is filled at start-up by calling the function's resolver.

use super::Synthetic;
use crate::Link;
use crate::elf::{DynamicTag, Relocation, Writer};
use crate::image::Image;
use crate::port::{PltEntry, PltStyle};
use crate::relocate::Need;
use crate::symbols::SymbolRef;
use base::{HashMap, HashSet};

pub struct Plt {
    pub style: &'static PltStyle,
    functions: Vec<SymbolRef>,
    positions: HashMap<SymbolRef, u32>,
    canonical: HashSet<SymbolRef>,
    has_slots: bool,
    /// How many of the functions are looked up by name. The others are IFUNCs.
    named: usize,
    /// How many have their relocations in the PLT's own table.
    listed: usize,
}

impl Plt {
    pub fn plan(link: &Link, wanted: &[(SymbolRef, Need)], features: u32, needs_base: bool) -> Plt {
        let with = |kind| wanted.iter().filter(move |(_, need)| *need == kind).map(|(symbol, _)| *symbol);
        let mut seen = HashSet::default();
        let mut functions: Vec<SymbolRef> =
            with(Need::Stub).chain(with(Need::CanonicalStub)).filter(|symbol| seen.insert(*symbol)).collect();
        // Resolvers may call other functions, so they come last.
        functions.sort_by_key(|symbol| link.preemptible(*symbol).is_none());
        let (extras, named) =
            (&link.port.extras, functions.partition_point(|symbol| link.preemptible(*symbol).is_some()));
        Plt {
            style: (link.port.plt)(features | link.options.plt_features, link.options.kind),
            named,
            listed: if extras.resolves_indirect_eagerly && link.is_dynamic() { named } else { functions.len() },
            positions: functions.iter().copied().zip(0..).collect(),
            canonical: with(Need::CanonicalStub).collect(),
            has_slots: needs_base && !extras.got_is_base || !functions.is_empty(),
            functions,
        }
    }

    pub fn is_canonical(&self, symbol: SymbolRef) -> bool {
        self.canonical.contains(&symbol)
    }

    /// What the dynamic section must say about the stubs.
    pub fn tags(&self, link: &Link) -> impl Iterator<Item = DynamicTag> {
        let is_variant =
            |symbol: &SymbolRef| link.preemptible(*symbol).is_some_and(|id| link.variant_call_flag(id) != 0);
        let variant = link.port.extras.variant_call_tag.filter(|_| self.functions.iter().any(is_variant));
        self.style.tag.into_iter().chain(variant)
    }

    pub fn size_of(&self, section: Synthetic, link: &Link) -> u64 {
        let count = self.functions.len() as u64;
        match section {
            Synthetic::GotPlt if self.has_slots => (self.style.reserved_slots + count) * link.port.word_size(),
            Synthetic::Plt if count > 0 => self.style.header_size + count * self.style.entry_size,
            Synthetic::SecondPlt if self.style.write_second_entry.is_some() => count * self.style.entry_size,
            Synthetic::PltRelocations => self.listed as u64 * link.port.relocation_format.size(),
            _ => 0,
        }
    }

    fn entry(&self, image: &Image, table: Synthetic, index: u32) -> PltEntry {
        let header_size = if table == Synthetic::Plt { self.style.header_size } else { 0 };
        let (start, got_plt) = (image.layout.address_of(table), image.layout.address_of(Synthetic::GotPlt));
        PltEntry {
            index,
            got_plt,
            is_indirect: index as usize >= self.named,
            address: start.wrapping_add(header_size + u64::from(index) * self.style.entry_size),
            header: image.layout.address_of(Synthetic::Plt),
            slot: got_plt.wrapping_add((self.style.reserved_slots + u64::from(index)) * image.link.port.word_size()),
        }
    }

    fn entries(&self, image: &Image, table: Synthetic) -> impl Iterator<Item = (SymbolRef, PltEntry)> {
        self.functions.iter().zip(0..).map(move |(symbol, index)| (*symbol, self.entry(image, table, index)))
    }

    /// Each function, and the address of the slot that its stub jumps through.
    pub fn slots(&self, image: &Image) -> impl Iterator<Item = (SymbolRef, u64)> {
        self.entries(image, Synthetic::Plt).map(|(symbol, entry)| (symbol, entry.slot))
    }

    /// What stands for the address of a function that has a stub.
    pub fn stub_address(&self, image: &Image, symbol: SymbolRef) -> Option<u64> {
        let table = if self.style.write_second_entry.is_some() { Synthetic::SecondPlt } else { Synthetic::Plt };
        let entry = self.entry(image, table, *self.positions.get(&symbol)?);
        Some(entry.address.wrapping_add(if entry.is_indirect { self.style.pointer_offset } else { 0 }))
    }

    pub fn write_stubs(&self, image: &Image, output: &mut Writer) {
        let (style, address) = (self.style, image.layout.address_of(Synthetic::Plt));
        (style.write_header)(
            output.take(style.header_size as usize),
            address,
            image.layout.address_of(Synthetic::GotPlt),
        );
        for (_, entry) in self.entries(image, Synthetic::Plt) {
            (style.write_entry)(output.take(style.entry_size as usize), &entry);
        }
    }

    pub fn write_second_stubs(&self, image: &Image, output: &mut Writer) {
        let Some(write) = self.style.write_second_entry else { return };
        self.entries(image, Synthetic::SecondPlt)
            .for_each(|(_, entry)| write(output.take(self.style.entry_size as usize), &entry));
    }

    pub fn write_slots(&self, image: &Image, output: &mut Writer) {
        output.word(image.layout.address_of(Synthetic::Dynamic));
        (1..self.style.reserved_slots).for_each(|_| output.word(0));
        for (symbol, entry) in self.entries(image, Synthetic::Plt) {
            let unbound = self.style.unbound_offset.map_or(entry.header, |offset| entry.address.wrapping_add(offset));
            output.word(if entry.is_indirect { resolver(image, symbol) } else { unbound });
        }
    }

    fn relocations(&self, image: &Image) -> impl Iterator<Item = Relocation> {
        let kinds = &image.link.port.loader_relocations;
        self.entries(image, Synthetic::Plt).map(|(symbol, entry)| {
            let (kind, symbol, addend) = match image.link.preemptible(symbol) {
                Some(id) => (kinds.plt_slot, image.tables.dynamic_symbols.index_of(id), 0),
                None => (kinds.indirect, 0, resolver(image, symbol) as i64),
            };
            Relocation { offset: entry.slot, kind, symbol, addend }
        })
    }

    pub fn write_relocations(&self, image: &Image, output: &mut Writer) {
        let format = image.link.port.relocation_format;
        self.relocations(image).take(self.listed).for_each(|relocation| relocation.write(output, format));
    }

    /// How many relocations must go among the loader's others.
    pub fn unlisted_count(&self) -> usize {
        self.functions.len() - self.listed
    }

    pub fn unlisted_relocations(&self, image: &Image) -> impl Iterator<Item = Relocation> {
        self.relocations(image).skip(self.listed).take(self.unlisted_count())
    }
}

fn resolver(image: &Image, symbol: SymbolRef) -> u64 {
    image.locate(symbol, 0).unwrap_or_default().address
}
