//! `--gc-sections`: dropping the sections that nothing reaches.
//!
//! The roots are the entry point, the exported symbols, and whatever the script keeps. Relocations
//! are the edges. Unwind tables run the other way: a function keeps alive what its record names,
//! such as its exception table, while the record keeps nothing alive by itself.

use crate::Link;
use crate::bind::Traits;
use crate::elf::*;
use crate::input::object::{Form, Home, Object, ObjectId, SectionId};
use crate::report::text;
use crate::resolve::provided::is_identifier;
use crate::symbols::{Definition, Marks, SymbolId};
use base::{IdVec, Result, bail};
use std::sync::atomic::{AtomicBool, Ordering};

/// How many sections a thread visits before it shares what it has found.
const VISITS_PER_TURN: usize = 512;

struct Graph<'a> {
    link: &'a Link,
    nodes: IdVec<ObjectId, Nodes>,
}

struct Nodes {
    reached: Vec<AtomicBool>,
    /// The edges that are not a section's own relocations, sorted by where they start.
    edges: Vec<(u32, Edge)>,
}

#[derive(Clone, Copy)]
enum Edge {
    ToSection(u32),
    ToSymbol(u32),
}

pub fn garbage(link: &mut Link) -> Result<()> {
    if !link.options.collect_garbage {
        return Ok(());
    }
    let has_root =
        || link.options.keep_exported || link.symbols.iter().any(|symbol| symbol.marks.contains(Marks::ROOT));
    if link.options.is_relocatable() && !has_root() {
        bail!("--gc-sections with -r would drop everything; name a symbol to keep with -e or -u");
    }
    let graph = Graph { link, nodes: link.map_objects(|_, object| Nodes::of(object)).into_iter().collect() };
    let mut frontier = graph.roots();
    while !frontier.is_empty() {
        let share = frontier.len().div_ceil(16);
        frontier = link.crew.map(frontier.chunks(share), |sections| graph.explore(sections.to_vec())).concat();
    }
    let nodes = graph.nodes;
    sweep(link, &nodes);
    Ok(())
}

fn sweep(link: &mut Link, nodes: &IdVec<ObjectId, Nodes>) {
    for (object, nodes) in link.objects.iter_mut().zip(nodes.iter()) {
        for (index, reached) in nodes.reached.iter().enumerate() {
            let section = &mut object.sections[index];
            let is_garbage = !reached.load(Ordering::Relaxed) && section.is_loaded() && section.form != Form::Frames;
            if is_garbage && section.rule.take().is_some() && section.size > 0 && link.options.print_collected {
                let name = text(object.section_name(index as u32));
                link.report.note(format_args!("removing unused section '{name}' in file '{}'", object.name));
            }
        }
    }
}

impl Nodes {
    fn of(object: &Object) -> Nodes {
        let mut edges = Vec::new();
        for (index, section) in object.live_sections() {
            if section.flags().contains(SHF_LINK_ORDER) {
                edges.push((object.header(index).link, Edge::ToSection(index)));
            } else if section.form == Form::Frames {
                let uses = object.frames[section.extra as usize].uses(object.relocations(index));
                edges.extend(uses.map(|(function, symbol)| (function, Edge::ToSymbol(symbol))));
            }
        }
        for group in object.groups.iter().filter(|group| group.replaced_by.is_none()) {
            // A group lives or dies as one, so its members form a ring.
            let members = || group.members().filter(|member| object.sections[*member as usize].is_loaded());
            let ring = members().zip(members().cycle().skip(1)).filter(|(from, to)| from != to);
            edges.extend(ring.map(|(from, to)| (from, Edge::ToSection(to))));
        }
        edges.sort_by_key(|(from, _)| *from);
        Nodes { reached: object.sections.iter().map(|_| AtomicBool::new(false)).collect(), edges }
    }
}

impl Graph<'_> {
    fn roots(&self) -> Vec<SectionId> {
        let (link, options) = (self.link, &self.link.options);
        let mut roots = link.map_objects(|id, object| self.roots_in(id, object)).concat();
        let named = [link.entry_name(), options.init.or(Some(b"_init")), options.fini.or(Some(b"_fini"))];
        let named = named.into_iter().flatten().filter_map(|name| link.symbols.find(name));
        let is_root = |id: &SymbolId| {
            let traits = link.bindings[*id].traits;
            let is_visible = options.keep_exported && !traits.contains(Traits::HIDDEN);
            traits.contains(Traits::EXPORTED) || is_visible || link.symbols[*id].marks.contains(Marks::ROOT)
        };
        link.symbols.ids().filter(is_root).chain(named).for_each(|id| self.reach_global(id, &mut roots));
        roots
    }

    fn roots_in(&self, id: ObjectId, object: &Object) -> Vec<SectionId> {
        let mut roots = Vec::new();
        for (index, section) in object.live_sections().filter(|(_, section)| section.is_loaded()) {
            let header = object.header(index);
            let is_kept = section.rule.is_some_and(|rule| self.link.script.rules[rule].keeps)
                || header.flags.contains(SHF_GNU_RETAIN)
                || matches!(header.kind, SHT_INIT_ARRAY | SHT_FINI_ARRAY | SHT_PREINIT_ARRAY)
                || header.kind == SHT_NOTE && !header.flags.contains(SHF_GROUP)
                || !header.flags.contains(SHF_LINK_ORDER) && self.has_used_bounds(object, &header);
            if is_kept {
                self.reach(SectionId { object: id, index }, &mut roots);
            }
        }
        roots
    }

    /// Whether anything mentions the section's `__start_` or `__stop_` symbol.
    fn has_used_bounds(&self, object: &Object, header: &SectionHeader) -> bool {
        if self.link.options.bounds_keep_nothing || object.file.section_names.get(header.name as usize) == Some(&b'.') {
            return false;
        }
        let name = string_at(object.file.section_names, header.name);
        let is_used = |prefix: &str| self.link.symbols.find(&[prefix.as_bytes(), name].concat()).is_some();
        is_identifier(name) && (is_used("__start_") || is_used("__stop_"))
    }

    /// Returns the sections that it has reached but not yet visited.
    fn explore(&self, mut pending: Vec<SectionId>) -> Vec<SectionId> {
        for _ in 0..pending.len() + VISITS_PER_TURN {
            let Some(SectionId { object, index }) = pending.pop() else { break };
            for relocation in self.link.objects[object].relocations(index).iter() {
                self.reach_symbol(object, relocation.symbol, &mut pending);
            }
            let edges = &self.nodes[object].edges;
            for (_, edge) in
                edges[edges.partition_point(|(from, _)| *from < index)..].iter().take_while(|(from, _)| *from == index)
            {
                match *edge {
                    Edge::ToSection(index) => self.reach(SectionId { object, index }, &mut pending),
                    Edge::ToSymbol(symbol) => self.reach_symbol(object, symbol, &mut pending),
                }
            }
        }
        pending
    }

    #[inline]
    fn reach_symbol(&self, object: ObjectId, index: u32, pending: &mut Vec<SectionId>) {
        match self.link.objects[object].global(index) {
            Some(id) => self.reach_global(id, pending),
            None => self.reach_home(object, index, pending),
        }
    }

    #[inline]
    fn reach_global(&self, id: SymbolId, pending: &mut Vec<SectionId>) {
        let definition = match self.link.symbols[id].definition {
            Definition::Script => self.link.assigned[&id].overridden,
            definition => definition,
        };
        if let Definition::Object(object, index) = definition {
            self.reach_home(object, index, pending);
        }
    }

    #[inline]
    fn reach_home(&self, id: ObjectId, index: u32, pending: &mut Vec<SectionId>) {
        let object = &self.link.objects[id];
        if let Home::Section(index) = object.home_of(index, &object.symbol(index)) {
            self.reach(SectionId { object: id, index }, pending);
        }
    }

    #[inline]
    fn reach(&self, id: SectionId, pending: &mut Vec<SectionId>) {
        let reached = &self.nodes[id.object].reached[id.index as usize];
        if !reached.load(Ordering::Relaxed) && !reached.swap(true, Ordering::Relaxed) {
            let section = self.link.section(id);
            if section.rule.is_some() && section.is_loaded() && section.form != Form::Frames {
                pending.push(id);
            }
        }
    }
}
