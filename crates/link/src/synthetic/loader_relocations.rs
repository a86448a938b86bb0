//! The relocations that are left for the loader.
//!
//! Most only add the address that the output was loaded at. They come first and are counted, so
//! that the loader can run through them without looking at their kind. Under
//! `-z pack-relative-relocs` they shrink to bitmaps, at about a bit each.

use super::Synthetic;
use super::copies::Storage;
use super::got::Got;
use super::plt::Plt;
use crate::Link;
use crate::elf::{Relocation, RelocationType, SHF_EXECINSTR, Writer};
use crate::image::Image;
use crate::input::object::{ObjectId, SectionId};
use crate::relocate::{Fixup, Needs, Patch, symbol_ref};
use crate::symbols::SymbolRef;
use base::{Id, IdVec};

pub struct LoaderRelocations {
    objects: IdVec<ObjectId, Needs>,
    /// For each section, offsets in it (even) and bitmaps of the words that follow them (odd).
    packed: Vec<(SectionId, Vec<u64>)>,
    relative_slots: usize,
    named: usize,
}

impl LoaderRelocations {
    pub fn plan(link: &Link, mut needs: Vec<Needs>, got: &Got, plt: &Plt, storage: &Storage) -> LoaderRelocations {
        let mut packed = Vec::new();
        if link.options.pack_relative_relocations {
            link.objects.ids().zip(&mut needs).for_each(|(id, needs)| pack(link, id, &mut needs.relative, &mut packed));
        }
        let kinds = || got.words.iter().filter_map(|word| word.relocation).map(|(kind, _)| kind);
        let relative_slots = kinds().filter(|kind| *kind == link.port.loader_relocations.relative).count();
        let patches: usize = needs.iter().map(|needs| needs.patches.len()).sum();
        let named = kinds().count() - relative_slots + patches + storage.copied.len() + plt.unlisted_count();
        LoaderRelocations { objects: needs.into_iter().collect(), packed, relative_slots, named }
    }

    /// Follows the words of an object whose code has been shortened.
    pub fn move_fixups(&mut self, object: ObjectId, moved: impl Fn(u32, u64) -> Option<u64>) {
        let needs = &mut self.objects[object];
        for fixup in needs.relative.iter_mut().chain(needs.patches.iter_mut().map(|patch| &mut patch.fixup)) {
            fixup.offset = moved(fixup.section, fixup.offset).unwrap_or(fixup.offset);
        }
    }

    pub fn is_packed(&self) -> bool {
        !self.packed.is_empty()
    }

    pub fn packed_words(&self) -> u64 {
        self.packed.iter().map(|(_, words)| words.len() as u64).sum()
    }

    pub fn relative_count(&self) -> usize {
        self.objects.iter().map(|needs| needs.relative.len()).sum::<usize>() + self.relative_slots
    }

    pub fn changes_code(&self) -> bool {
        self.objects.iter().any(|needs| needs.text_fixup.is_some())
    }

    pub fn has_patch(&self, kind: RelocationType) -> bool {
        self.objects.iter().flat_map(|needs| &needs.patches).any(|patch| patch.kind == kind)
    }

    /// Each object's relative relocations, then the GOT's, then all the others.
    pub fn slices(&self, link: &Link) -> Vec<u64> {
        let counts = self.objects.iter().map(|needs| needs.relative.len()).chain([self.relative_slots, self.named]);
        let is_empty = self.relative_count() + self.named == 0;
        counts.filter(|_| !is_empty).map(|count| count as u64 * link.port.relocation_format.size()).collect()
    }

    pub fn write(&self, image: &Image, slice: usize, output: &mut Writer) {
        let (link, kinds) = (image.link, &image.link.port.loader_relocations);
        let mut emit = |relocation: Relocation| relocation.write(output, link.port.relocation_format);
        if slice < self.objects.len() {
            let id = ObjectId::new(slice);
            self.objects[id].relative.iter().for_each(|fixup| emit(relative(image, id, fixup)));
        } else if slice == self.objects.len() {
            of_slots(image, |kind| kind == kinds.relative).for_each(emit);
        } else {
            of_slots(image, |kind| kind != kinds.relative).for_each(&mut emit);
            for (id, needs) in self.objects.enumerate() {
                needs.patches.iter().for_each(|patch| emit(of_patch(image, id, patch)));
            }
            for &id in &image.tables.storage.copied {
                let offset = image.locate(SymbolRef::Global(id), 0).unwrap_or_default().address;
                emit(Relocation {
                    offset,
                    kind: kinds.copy,
                    symbol: image.tables.dynamic_symbols.index_of(id),
                    addend: 0,
                });
            }
            image.tables.plt.unlisted_relocations(image).for_each(emit);
        }
    }

    pub fn write_packed(&self, image: &Image, output: &mut Writer) {
        for (section, words) in &self.packed {
            let start = image.layout.start_of(image.link.section(*section)).unwrap_or_default();
            words.iter().for_each(|&word| output.word(if word & 1 == 0 { start.offset(word).address } else { word }));
        }
    }
}

#[inline]
fn place_of(image: &Image, object: ObjectId, fixup: &Fixup) -> u64 {
    let section = image.link.section(SectionId { object, index: fixup.section });
    image.layout.start_of(section).unwrap_or_default().offset(fixup.offset).address
}

fn relative(image: &Image, id: ObjectId, fixup: &Fixup) -> Relocation {
    let (link, object) = (image.link, &image.link.objects[id]);
    let traits = link.traits_of(object, fixup.symbol).unwrap_or_default();
    let address = image.address_of(symbol_ref(id, object, fixup.symbol), traits, fixup.addend).unwrap_or(0);
    let (kind, addend) = (link.port.loader_relocations.relative, fixup.addend.wrapping_add(address as i64));
    Relocation { offset: place_of(image, id, fixup), kind, symbol: 0, addend }
}

fn of_patch(image: &Image, id: ObjectId, &Patch { ref fixup, kind, symbol }: &Patch) -> Relocation {
    let symbol = symbol.map_or(0, |id| image.tables.dynamic_symbols.index_of(id));
    Relocation { offset: place_of(image, id, fixup), kind, symbol, addend: fixup.addend }
}

fn of_slots(image: &Image, is_wanted: impl Fn(RelocationType) -> bool) -> impl Iterator<Item = Relocation> {
    let start = image.layout.address_of(Synthetic::Got);
    image.tables.got.words.iter().zip(0..).filter_map(move |(word, position)| {
        let (kind, symbol) = word.relocation.filter(|(kind, _)| is_wanted(*kind))?;
        let symbol = symbol.map_or(0, |id| image.tables.dynamic_symbols.index_of(id));
        let offset = start.wrapping_add(position * image.link.port.word_size());
        Some(Relocation { offset, kind, symbol, addend: word.value(image) as i64 })
    })
}

/// Moves the aligned fixups in data to `packed`. Each section is encoded by itself, so that the size of
/// the table does not depend on the layout.
fn pack(link: &Link, object: ObjectId, fixups: &mut Vec<Fixup>, packed: &mut Vec<(SectionId, Vec<u64>)>) {
    let word = link.port.word_size();
    let id = |fixup: &Fixup| SectionId { object, index: fixup.section };
    let is_aligned = |fixup: &mut Fixup| {
        let section = link.section(id(fixup));
        (fixup.offset | section.alignment()).is_multiple_of(word) && !section.flags().contains(SHF_EXECINSTR)
    };
    let mut aligned: Vec<Fixup> = fixups.extract_if(.., is_aligned).collect();
    aligned.sort_unstable_by_key(|fixup| (fixup.section, fixup.offset));
    for run in aligned.chunk_by(|left, right| left.section == right.section) {
        packed.push((id(&run[0]), encode(run.iter().map(|fixup| fixup.offset), word)));
    }
}

fn encode(offsets: impl Iterator<Item = u64>, word: u64) -> Vec<u64> {
    let (mut offsets, mut words, reach) = (offsets.peekable(), Vec::new(), (8 * word - 1) * word);
    while let Some(first) = offsets.next() {
        words.push(first);
        for base in (first + word..).step_by(reach as usize) {
            let covered = std::iter::from_fn(|| offsets.next_if(|offset| (base..base + reach).contains(offset)));
            match covered.fold(0, |bitmap, offset| bitmap | 2 << ((offset - base) / word)) {
                0 => break,
                bitmap => words.push(bitmap | 1),
            }
        }
    }
    words
}
