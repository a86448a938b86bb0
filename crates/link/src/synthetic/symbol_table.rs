//! `.symtab` and `.strtab`, for debuggers and for later links. ELF wants the local symbols first.

use super::Synthetic;
use crate::bind::Traits;
use crate::elf::*;
use crate::image::Image;
use crate::input::object::{Home, Object, ObjectId};
use crate::layout::appendix::Addition;
use crate::layout::{Layout, Location};
use crate::options::Discard;
use crate::script::OutputId;
use crate::symbols::{Definition, Marks, SymbolId, SymbolRef};
use crate::{Bytes, Link};
use base::{HashMap, HashSet, Result};

#[derive(Default)]
pub struct SymbolTable {
    /// The first is empty: it stands for the null symbol, those of the sections, and the markers.
    slices: Vec<Slice>,
    /// The output sections that have a symbol, which they do when relocations are kept.
    sections: Vec<OutputId>,
    section_indices: HashMap<OutputId, u32>,
    markers: Vec<Marker>,
    pub first_global: u32,
    /// Only when relocations are kept.
    indices: HashMap<SymbolRef, u32>,
    /// Whether any symbol is of a kind that only GNU's loader knows.
    pub has_gnu_symbols: bool,
}

#[derive(Default)]
struct Slice {
    symbols: Vec<(SymbolRef, Bytes)>,
    names_start: u64,
    names_size: u64,
    has_gnu_symbols: bool,
}

impl Slice {
    fn add(&mut self, symbol: SymbolRef, name: Bytes, entry: &SymbolEntry) {
        self.symbols.push((symbol, name));
        self.names_size += name.len() as u64 + 1;
        self.has_gnu_symbols |= entry.kind == STT_GNU_IFUNC || entry.binding == STB_GNU_UNIQUE;
    }
}

/// A local symbol for code that the linker has written.
struct Marker {
    name: Bytes,
    location: Location,
    kind: SymbolType,
    size: u64,
}

/// Names each thunk, and tells disassemblers which instruction set the linker's code is in.
fn markers(link: &Link, layout: &Layout) -> Vec<Marker> {
    let Some(usual) = link.port.extras.code_marker else { return Vec::new() };
    let code = |location, is_thumb| Marker {
        name: if is_thumb { b"$t" } else { usual.as_bytes() },
        location,
        kind: STT_NOTYPE,
        size: 0,
    };
    let mut markers: Vec<Marker> = layout.find(Synthetic::Plt).map(|start| code(start, false)).into_iter().collect();
    let size = link.port.extras.thunks.as_ref().map_or(0, |style| style.size);
    for (location, addition) in layout.additions(link) {
        match addition {
            Addition::Thunk(thunk) => {
                let entry = location.offset(thunk.is_thumb.into());
                let named = Marker { name: thunk.name(link), location: entry, kind: STT_FUNC, size };
                markers.extend([code(location, thunk.is_thumb), named]);
            }
            Addition::Detour(_) => markers.push(code(location, false)),
            Addition::CannotUnwind => {}
        }
    }
    markers
}

struct Chooser<'a> {
    link: &'a Link,
    retained: Option<HashSet<Bytes>>,
}

impl SymbolTable {
    pub fn plan(link: &mut Link, layout: &Layout) -> Result<SymbolTable> {
        let list = link.options.retained_symbols_file.clone().map(|path| link.files.read(&path)).transpose()?;
        let chooser = Chooser { link, retained: list.map(|list| list.bytes.split(u8::is_ascii_whitespace).collect()) };
        let markers = markers(link, layout);
        let names_size = 1 + markers.iter().map(|marker| marker.name.len() as u64 + 1).sum::<u64>();
        let mut slices = vec![Slice { names_size, ..Slice::default() }];
        slices.extend(link.map_objects(|id, object| chooser.locals(id, object)));
        let (hidden, global): (Vec<_>, Vec<_>) =
            link.crew.map(link.symbols.batches(), |ids| chooser.globals(ids)).into_iter().unzip();
        slices.extend(hidden);
        let sections = if link.options.keeps_relocations() { layout.order.clone() } else { Vec::new() };
        let (first_named, section_indices) =
            ((1 + sections.len() + markers.len()) as u32, sections.iter().copied().zip(1..).collect());
        let first_global = first_named + slices.iter().map(|slice| slice.symbols.len() as u32).sum::<u32>();
        slices.extend(global);
        let mut names_size = 0;
        for slice in &mut slices {
            slice.names_start = names_size;
            names_size += slice.names_size;
        }
        let numbered = slices.iter().flat_map(|slice| &slice.symbols).map(|(symbol, _)| *symbol).zip(first_named..);
        let indices = if link.options.keeps_relocations() { numbered.collect() } else { HashMap::default() };
        let has_gnu_symbols = slices.iter().any(|slice| slice.has_gnu_symbols);
        Ok(SymbolTable { slices, sections, section_indices, markers, first_global, indices, has_gnu_symbols })
    }

    pub fn index_of(&self, symbol: SymbolRef) -> Option<u32> {
        self.indices.get(&symbol).copied()
    }

    pub fn index_of_section(&self, output: OutputId) -> Option<u32> {
        self.section_indices.get(&output).copied()
    }

    pub fn entry_slices(&self, class: Class) -> Vec<u64> {
        let counts = self.slices.iter().skip(1).map(|slice| slice.symbols.len() as u64);
        [(1 + self.sections.len() + self.markers.len()) as u64]
            .into_iter()
            .chain(counts)
            .map(|count| count * class.size_of::<SymbolEntry>())
            .collect()
    }

    pub fn name_slices(&self) -> Vec<u64> {
        self.slices.iter().map(|slice| slice.names_size).collect()
    }

    pub fn write_entries(&self, image: &Image, slice: usize, output: &mut Writer) {
        if slice == 0 {
            return self.write_first_entries(image.layout, output);
        }
        let mut name = self.slices[slice].names_start as u32;
        for &(symbol, text) in &self.slices[slice].symbols {
            output.record(&SymbolEntry { name, ..image.describe(symbol) });
            name += text.len() as u32 + 1;
        }
    }

    fn write_first_entries(&self, layout: &Layout, output: &mut Writer) {
        output.record(&SymbolEntry::default());
        for described in self.sections.iter().map(|id| &layout.outputs[*id]) {
            let (section, value) = (SymbolSection(described.index as u16), described.header.address);
            output.record(&SymbolEntry { kind: STT_SECTION, section, value, ..SymbolEntry::default() });
        }
        let mut name = 1;
        for &Marker { name: text, location, kind, size } in &self.markers {
            let section = SymbolSection(location.output.map_or(0, |id| layout.outputs[id].index as u16));
            output.record(&SymbolEntry {
                name,
                kind,
                section,
                value: location.address,
                size,
                ..SymbolEntry::default()
            });
            name += text.len() as u32 + 1;
        }
    }

    pub fn write_names(&self, slice: usize, output: &mut Writer) {
        if slice == 0 {
            output.string(b"");
            self.markers.iter().for_each(|marker| output.string(marker.name));
        }
        self.slices[slice].symbols.iter().for_each(|(_, name)| output.string(name));
    }
}

fn is_live(object: &Object, index: u32, entry: &SymbolEntry) -> bool {
    match object.home_of(index, entry) {
        Home::Section(section) => object.sections[section as usize].rule.is_some(),
        home => home == Home::Absolute,
    }
}

impl Chooser<'_> {
    fn is_retained(&self, name: Bytes) -> bool {
        self.link.options.keeps_relocations() || self.retained.as_ref().is_none_or(|names| names.contains(name))
    }

    fn locals(&self, id: ObjectId, object: &Object) -> Slice {
        let (mut slice, options) = (Slice::default(), &self.link.options);
        let discard = if options.keeps_relocations() { Discard::Nothing } else { options.discard };
        let end = if discard == Discard::All { 0 } else { object.first_global };
        for (index, entry) in (0..end).zip(object.symbols.iter()) {
            if entry.kind != STT_SECTION && is_live(object, index, &entry) {
                let name = object.symbol_name(&entry);
                if (discard == Discard::Nothing || !name.starts_with(b".L")) && self.is_retained(name) {
                    slice.add(SymbolRef::Local(id, index), name, &entry);
                }
            }
        }
        slice
    }

    /// Those that have become local, and the others.
    fn globals(&self, ids: impl Iterator<Item = SymbolId>) -> (Slice, Slice) {
        let (mut hidden, mut global) = (Slice::default(), Slice::default());
        for id in ids {
            let symbol = &self.link.symbols[id];
            let (mut name, mut entry) = (symbol.name, SymbolEntry::default());
            if let Definition::Object(object, index) = symbol.definition {
                let object = &self.link.objects[object];
                entry = object.symbol(index);
                if !is_live(object, index, &entry) {
                    continue;
                } else if object.has_versioned_names {
                    name = object.symbol_name(&entry);
                }
            }
            if symbol.marks.contains(Marks::USED) && self.is_retained(name) {
                let slice =
                    if self.link.bindings[id].traits.contains(Traits::HIDDEN) { &mut hidden } else { &mut global };
                slice.add(SymbolRef::Global(id), name, &entry);
            }
        }
        (hidden, global)
    }
}
