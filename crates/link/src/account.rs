//! The link's decisions as plain records, for `quartet explain`. They are read off the link's own tables when it is
//! over, so a link that nobody asks about does nothing for them.

use crate::Link;
use crate::elf::{Relocation, RelocationType, STT_SECTION};
use crate::image::Image;
use crate::input::object::{Form, Home, ObjectId, SectionId};
use crate::layout::Part;
use crate::port::Port;
use crate::report::text;
use crate::symbols::{Definition, Marks, SymbolId, SymbolRef};
use base::{HashMap, IdVec};
use std::collections::VecDeque;
use std::ops::Range;
use std::path::Path;
use target::Target;

pub use crate::relocate::arithmetic::{Filling, Term};

pub struct Account<'a> {
    pub(crate) link: &'a Link,
    /// `None` if the link failed.
    pub(crate) image: Option<&'a Image<'a>>,
}

/// A global symbol that some object defines or uses.
pub struct BoundSymbol {
    pub name: String,
    pub supplier: Supplier,
    /// Empty unless the supplier is a file.
    pub file: String,
    /// The other objects that mention it.
    pub users: Vec<String>,
    pub address: Option<u64>,
}

#[derive(Clone, Copy)]
pub enum Supplier {
    Object,
    Archive,
    Library,
    Linker,
    Nobody,
    /// Every reference to it is weak.
    NobodyNeeded,
}

pub struct Member {
    pub name: String,
    /// The symbol that it was taken for, and the first object to ask for that. `--whole-archive` needs no reason.
    pub reason: Option<(String, Option<String>)>,
}

/// An input section's share of an output section.
pub struct Contribution {
    /// `None` for what the linker made itself.
    pub file: Option<String>,
    pub section: String,
    pub address: u64,
    pub size: u64,
}

/// An entry of the PLT.
pub struct Stub {
    pub symbol: String,
    pub address: u64,
    pub slot: u64,
}

/// A symbol on the way from the entry point to another.
pub struct Step {
    pub symbol: String,
    pub file: String,
    pub address: u64,
    /// The global symbols that its section refers to.
    pub references: Vec<String>,
}

/// An input object, and what became of its bytes.
pub struct LinkedObject<'a> {
    image: &'a Image<'a>,
    id: ObjectId,
}

impl Supplier {
    pub fn name(self) -> &'static str {
        match self {
            Supplier::Object => "object",
            Supplier::Archive => "archive",
            Supplier::Library => "library",
            Supplier::Linker => "linker",
            Supplier::Nobody => "missing",
            Supplier::NobodyNeeded => "optional",
        }
    }
}

/// A relocation's name, how many bytes it fills, and its addend, which may be kept in `contents`.
pub fn field(
    target: &Target,
    kind: RelocationType,
    offset: u64,
    addend: i64,
    contents: &[u8],
) -> Option<(&'static str, u8, i64)> {
    let port = Port::of(target);
    let recipe = port.recipe(kind)?;
    Some((recipe.name, recipe.field.size, port.addend_of(&Relocation { offset, kind, symbol: 0, addend }, contents)))
}

impl<'a> Account<'a> {
    pub fn is_complete(&self) -> bool {
        self.image.is_some()
    }

    pub fn output(&self) -> &Path {
        self.link.output_path()
    }

    pub fn object_count(&self) -> usize {
        self.link.objects.len()
    }

    pub fn object(&self, path: &Path) -> Option<LinkedObject<'a>> {
        let (path, mut objects) = (path.as_os_str().as_encoded_bytes(), self.link.objects.enumerate());
        let (id, _) = objects.find(|(_, object)| object.name.path == path && object.name.member.is_none())?;
        Some(LinkedObject { image: self.image?, id })
    }

    pub fn symbols(&self) -> Vec<BoundSymbol> {
        let mut mentions = IdVec::<SymbolId, Vec<ObjectId>>::default();
        for (id, object) in self.link.objects.enumerate() {
            object.globals.iter().for_each(|&symbol| mentions.entry(symbol).push(id));
        }
        let mentioned = mentions.enumerate().filter(|(_, objects)| !objects.is_empty());
        mentioned.map(|(id, objects)| self.symbol(id, objects)).collect()
    }

    fn symbol(&self, id: SymbolId, mentions: &[ObjectId]) -> BoundSymbol {
        let (link, symbol) = (self.link, &self.link.symbols[id]);
        let (supplier, file, owner) = match symbol.definition {
            Definition::Object(object, _) | Definition::Common(object, _) => {
                let name = link.objects[object].name;
                (
                    if name.member.is_some() { Supplier::Archive } else { Supplier::Object },
                    name.to_string(),
                    Some(object),
                )
            }
            Definition::Library(library, _) => (Supplier::Library, link.libraries[library].name.to_string(), None),
            Definition::Script | Definition::Landmark(_) => (Supplier::Linker, String::new(), None),
            Definition::Undefined if symbol.marks.contains(Marks::REQUIRED) => (Supplier::Nobody, String::new(), None),
            Definition::Undefined => (Supplier::NobodyNeeded, String::new(), None),
        };
        let users =
            mentions.iter().filter(|&&user| Some(user) != owner).map(|&user| link.objects[user].name.to_string());
        BoundSymbol { name: link.shown(symbol.name), supplier, file, users: users.collect(), address: self.address(id) }
    }

    fn address(&self, id: SymbolId) -> Option<u64> {
        let image =
            self.image.filter(|_| self.link.symbols[id].definition.is_own() || self.link.copies.contains_key(&id))?;
        Some(image.locate(SymbolRef::Global(id), 0)?.address)
    }

    /// The members of archives that were taken, in order.
    pub fn members(&self) -> Vec<Member> {
        let link = self.link;
        let reason = |id: SymbolId| {
            (
                link.shown(link.symbols[id].name),
                link.symbols[id].first_user.map(|user| link.objects[user].name.to_string()),
            )
        };
        let members = link.objects.iter().filter(|object| object.name.member.is_some());
        members.map(|object| Member { name: object.name.to_string(), reason: object.taken_for.map(reason) }).collect()
    }

    /// What makes up the section with this number in the output.
    pub fn contributions(&self, section: u32) -> Vec<Contribution> {
        let Some(layout) = self.image.map(|image| image.layout) else { return Vec::new() };
        let outputs = layout.order.iter().filter(|id| layout.outputs[**id].index == section);
        let parts = outputs.flat_map(|id| layout.parts_of(*id)).filter(|(_, part)| part.size > 0);
        let contribution = |(address, part): (u64, &Part)| {
            let input = part.content.input().map(|id| (&self.link.objects[id.object], id.index));
            let (file, section) =
                input.map(|(object, index)| (object.name.to_string(), text(object.section_name(index)).into())).unzip();
            Contribution { file, section: section.unwrap_or_default(), address, size: part.size }
        };
        parts.map(contribution).collect()
    }

    pub fn stubs(&self) -> Vec<Stub> {
        let Some(image) = self.image else { return Vec::new() };
        let stub = |(symbol, slot)| {
            Some(Stub { symbol: self.link.name_of(symbol), address: image.stub_address(symbol)?, slot })
        };
        image.tables.plt.slots(image).filter_map(stub).collect()
    }

    /// The shortest chain of references from the entry point to `goal`, or the entry point alone if there is none.
    pub fn route_to(&self, goal: &[u8]) -> Vec<Step> {
        let symbols = &self.link.symbols;
        let Some(entry) = self.link.entry_name().and_then(|name| symbols.find(name)) else { return Vec::new() };
        let (goal, mut reached_from) = (symbols.find(goal), HashMap::from_iter([(entry, None)]));
        let mut waiting = VecDeque::from([entry]);
        while let Some(symbol) = waiting.pop_front().filter(|symbol| Some(*symbol) != goal) {
            waiting.extend(
                self.references(symbol).into_iter().filter(|&next| reached_from.try_insert(next, Some(symbol)).is_ok()),
            );
        }
        let last = goal.filter(|goal| reached_from.contains_key(goal)).unwrap_or(entry);
        let route: Vec<SymbolId> = std::iter::successors(Some(last), |symbol| reached_from[symbol]).collect();
        route.into_iter().rev().map(|id| self.step(id)).collect()
    }

    fn step(&self, id: SymbolId) -> Step {
        let BoundSymbol { name, file, address, .. } = self.symbol(id, &[]);
        let references = self.references(id).into_iter().map(|id| self.link.name_of(SymbolRef::Global(id))).collect();
        Step { symbol: name, file, address: address.unwrap_or(0), references }
    }

    /// The global symbols that the section of `symbol` refers to, each once.
    fn references(&self, symbol: SymbolId) -> Vec<SymbolId> {
        let Definition::Object(id, index) = self.link.symbols[symbol].definition else { return Vec::new() };
        let object = &self.link.objects[id];
        let Home::Section(section) = object.home_of(index, &object.symbol(index)) else { return Vec::new() };
        let mut symbols: Vec<_> =
            object.relocations(section).iter().filter_map(|found| object.global(found.symbol)).collect();
        symbols.sort_unstable();
        symbols.dedup();
        symbols
    }
}

impl Link {
    pub(crate) fn name_of(&self, symbol: SymbolRef) -> String {
        match symbol {
            SymbolRef::Global(id) => self.shown(self.symbols[id].name),
            SymbolRef::Local(id, index) if self.objects[id].symbol(index).kind == STT_SECTION => {
                format!("{} of {}", text(self.objects[id].label(index)), self.objects[id].name)
            }
            SymbolRef::Local(id, index) => self.shown(self.objects[id].label(index)),
        }
    }
}

impl LinkedObject<'_> {
    /// Where these bytes of a section will be in memory, if anywhere. The linker may have made them fewer.
    pub fn addresses(&self, section: u32, bytes: Range<u64>) -> Option<Range<u64>> {
        let Image { link, layout, .. } = self.image;
        let object = &link.objects[self.id];
        let cuts = object.cuts.iter().find(|(index, _)| *index == section);
        let bytes = cuts.map_or(bytes.clone(), |(_, cuts)| cuts.moved(bytes.start)..cuts.moved(bytes.end));
        let section = object.sections.get(section as usize).filter(|section| section.is_loaded())?;
        let start = match section.form {
            Form::Merged => {
                let (keeper, offset) = object.pieces[section.extra as usize].find(bytes.start);
                layout.start_of(link.section(keeper))?.address + offset
            }
            Form::Frames => return None,
            _ => layout.start_of(section)?.address + bytes.start,
        };
        Some(start..start + (bytes.end - bytes.start))
    }

    /// How each hole in a section was filled, in order.
    pub fn fillings(&self, section: u32) -> Vec<Filling> {
        crate::relocate::arithmetic::of_section(self.image, SectionId { object: self.id, index: section })
    }
}
