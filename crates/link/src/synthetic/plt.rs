//! The procedure linkage table: a stub for each function whose address is found at run time.
//!
//! A stub jumps through its slot in `.got.plt`. At first the slot leads back into the PLT, to code
//! that asks the loader to look the function up and correct the slot. An IFUNC gets a stub too,
//! whose slot is filled at start-up by calling the function's resolver.

use super::Synthetic;
use crate::Link;
use crate::elf::{Relocation, Writer};
use crate::image::Image;
use crate::port::{PltEntry, PltStyle};
use crate::relocate::Need;
use crate::symbols::{Definition, Landmark, SymbolRef};
use base::{HashMap, HashSet};

/// The address of `.dynamic`, and two words for the loader.
const RESERVED_SLOTS: u64 = 3;

pub struct Plt {
    pub style: &'static PltStyle,
    functions: Vec<SymbolRef>,
    positions: HashMap<SymbolRef, u32>,
    canonical: HashSet<SymbolRef>,
    has_slots: bool,
}

impl Plt {
    pub fn plan(link: &Link, wanted: &[(SymbolRef, Need)], features: u32, uses_got_address: bool) -> Plt {
        let with = |kind| wanted.iter().filter(move |(_, need)| *need == kind).map(|(symbol, _)| *symbol);
        let mut seen = HashSet::default();
        let mut functions: Vec<SymbolRef> =
            with(Need::Stub).chain(with(Need::CanonicalStub)).filter(|symbol| seen.insert(*symbol)).collect();
        // Resolvers may call other functions, so they come last.
        functions.sort_by_key(|symbol| link.preemptible(*symbol).is_none());
        let landmark = Definition::Landmark(Landmark::Synthetic(Synthetic::GotPlt));
        let is_named =
            link.symbols.find(b"_GLOBAL_OFFSET_TABLE_").is_some_and(|id| link.symbols[id].definition == landmark);
        Plt {
            style: (link.port.plt)(features | link.options.plt_features),
            positions: functions.iter().copied().zip(0..).collect(),
            canonical: with(Need::CanonicalStub).collect(),
            has_slots: uses_got_address || is_named || !functions.is_empty(),
            functions,
        }
    }

    pub fn is_canonical(&self, symbol: SymbolRef) -> bool {
        self.canonical.contains(&symbol)
    }

    pub fn size_of(&self, section: Synthetic, link: &Link) -> u64 {
        let count = self.functions.len() as u64;
        match section {
            Synthetic::GotPlt if self.has_slots => (RESERVED_SLOTS + count) * link.port.word_size(),
            Synthetic::Plt if count > 0 => self.style.header_size + count * self.style.entry_size,
            Synthetic::SecondPlt if self.style.write_second_entry.is_some() => count * self.style.entry_size,
            Synthetic::PltRelocations => count * link.port.relocation_format.size(),
            _ => 0,
        }
    }

    fn entry(&self, image: &Image, table: Synthetic, index: u32) -> PltEntry {
        let header_size = if table == Synthetic::Plt { self.style.header_size } else { 0 };
        PltEntry {
            index,
            address: image
                .layout
                .address_of(table)
                .wrapping_add(header_size + u64::from(index) * self.style.entry_size),
            header: image.layout.address_of(Synthetic::Plt),
            slot: image.got_address.wrapping_add((RESERVED_SLOTS + u64::from(index)) * image.link.port.word_size()),
        }
    }

    fn entries(&self, image: &Image, table: Synthetic) -> impl Iterator<Item = (SymbolRef, PltEntry)> {
        self.functions.iter().zip(0..).map(move |(symbol, index)| (*symbol, self.entry(image, table, index)))
    }

    pub fn stub_address(&self, image: &Image, symbol: SymbolRef) -> Option<u64> {
        let table = if self.style.write_second_entry.is_some() { Synthetic::SecondPlt } else { Synthetic::Plt };
        Some(self.entry(image, table, *self.positions.get(&symbol)?).address)
    }

    pub fn write_stubs(&self, image: &Image, output: &mut Writer) {
        let (style, address) = (self.style, image.layout.address_of(Synthetic::Plt));
        (style.write_header)(output.take(style.header_size as usize), address, image.got_address);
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
        [image.layout.address_of(Synthetic::Dynamic), 0, 0].into_iter().for_each(|word| output.word(word));
        for (symbol, entry) in self.entries(image, Synthetic::Plt) {
            let unbound = entry.address.wrapping_add(self.style.unbound_offset);
            output.word(if image.link.preemptible(symbol).is_some() { unbound } else { resolver(image, symbol) });
        }
    }

    pub fn write_relocations(&self, image: &Image, output: &mut Writer) {
        let port = image.link.port;
        for (symbol, entry) in self.entries(image, Synthetic::Plt) {
            let (kind, symbol, addend) = match image.link.preemptible(symbol) {
                Some(id) => (port.loader_relocations.plt_slot, image.tables.dynamic_symbols.index_of(id), 0),
                None => (port.loader_relocations.indirect, 0, resolver(image, symbol) as i64),
            };
            Relocation { offset: entry.slot, kind, symbol, addend }.write(output, port.relocation_format);
        }
    }
}

fn resolver(image: &Image, symbol: SymbolRef) -> u64 {
    image.locate(symbol, 0).unwrap_or_default().address
}
