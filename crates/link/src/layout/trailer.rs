//! The sections that describe the others, and so come after them: the symbol table, the names of
//! the sections, and in an object that will be linked again, its relocations and groups.

use super::{Content, Layout, Location, Output, Part, Run};
use crate::elf::*;
use crate::input::object::GroupId;
use crate::options::Strip;
use crate::relocate::{emit, symbol_ref};
use crate::script::{OutputId, RuleId};
use crate::synthetic::{Strings, SymbolTable, Synthetic, Tables};
use crate::{Bytes, Link};
use base::{Result, bail};

impl Layout {
    pub(super) fn add_trailer(&mut self, link: &mut Link, tables: &mut Tables) -> Result<()> {
        let described = self.order.clone();
        tables.symbol_table = SymbolTable::plan(link, self)?;
        if link.options.keeps_relocations() {
            described.iter().for_each(|id| self.add_relocations(link, *id));
        }
        let groups = self.add_groups(link);
        if link.options.strip != Strip::All || link.options.keeps_relocations() {
            for section in [Synthetic::Symbols, Synthetic::SymbolNames] {
                let (name, header) = section.header(link, tables);
                let rule = self.append(name, header, Vec::new());
                self.add_slices(rule, section, &header, &section.slices(link, tables));
                self.pack(rule);
            }
        }
        self.add_section_names();
        if self.order.len() >= usize::from(SHN_LORESERVE) {
            bail!("the output would have {} sections; the limit is {}", self.order.len(), SHN_LORESERVE - 1);
        }
        self.number_sections(groups.len());
        self.connect(link, tables, &groups);
        Ok(())
    }

    fn append(&mut self, name: Bytes, header: SectionHeader, parts: Vec<Part>) -> RuleId {
        let start = Location { output: Some(self.outputs.next_id()), address: 0 };
        let rule = self.runs.push(Run { start, parts, ..Run::default() });
        self.order.push(self.outputs.push(Output { name, header, runs: vec![rule], ..Output::default() }));
        self.pack(rule);
        rule
    }

    /// Puts a run's parts end to end, as the whole of their output section.
    fn pack(&mut self, rule: RuleId) {
        let run = &mut self.runs[rule];
        let size = run.parts.iter_mut().fold(0, |offset, part| {
            part.offset = offset;
            offset + part.size
        });
        run.start.output.into_iter().for_each(|output| self.outputs[output].header.size = size);
    }

    fn add_relocations(&mut self, link: &Link, id: OutputId) {
        let format = link.port.relocation_format;
        let sizes = self
            .inputs_of(id)
            .map(|input| (input, emit::count(&link.objects[input.object], input.index) * format.size()));
        let parts: Vec<Part> = sizes
            .filter(|(_, size)| *size > 0)
            .map(|(input, size)| Part::new(Content::Relocations(input), size, 1))
            .collect();
        if !parts.is_empty() {
            let flags = SHF_INFO_LINK | self.outputs[id].header.flags & SHF_GROUP;
            let (kind, alignment, entry_size) = (format.section_type(), format.class.word_size(), format.size());
            let name = [format.section_prefix(), self.outputs[id].name].concat().leak();
            self.outputs[id].relocations = Some(self.outputs.next_id());
            self.append(name, SectionHeader { kind, flags, alignment, entry_size, ..Default::default() }, parts);
        }
    }

    pub fn group_members(&self, link: &Link, id: GroupId) -> impl Iterator<Item = OutputId> {
        let object = &link.objects[id.object];
        let starts = object.groups[id.index as usize]
            .members()
            .filter_map(|member| self.start_of(&object.sections[member as usize]));
        starts
            .filter_map(|start| start.output)
            .flat_map(|output| [Some(output), self.outputs[output].relocations])
            .flatten()
    }

    fn add_groups(&mut self, link: &Link) -> Vec<(OutputId, GroupId)> {
        let objects =
            link.objects.enumerate().filter(|_| link.options.is_relocatable() && !link.options.dissolve_groups);
        let ids = objects
            .flat_map(|(id, object)| (0..object.groups.len() as u32).map(move |index| GroupId { object: id, index }));
        let header = SectionHeader { kind: SHT_GROUP, alignment: 4, entry_size: 4, ..Default::default() };
        let add = |id| {
            let (count, output) =
                (Some(self.group_members(link, id).count() as u64).filter(|count| *count > 0)?, self.outputs.next_id());
            self.append(b".group", header, vec![Part::new(Content::Group(id), 4 + 4 * count, 1)]);
            Some((output, id))
        };
        ids.filter_map(add).collect()
    }

    fn add_section_names(&mut self) {
        let (mut names, id) = (Strings::default(), self.outputs.next_id());
        self.append(b".shstrtab", SectionHeader { kind: SHT_STRTAB, alignment: 1, ..Default::default() }, Vec::new());
        self.order.iter().for_each(|id| self.outputs[*id].header.name = names.add(self.outputs[*id].name));
        self.outputs[id].header.size = names.0.len() as u64;
        self.outputs[id].data.push((0, names.0));
    }

    /// A group's header must come before those of its members.
    fn number_sections(&mut self, group_count: usize) {
        self.order.sort_by_key(|id| self.outputs[*id].header.kind != SHT_GROUP);
        self.outputs.iter_mut().for_each(|output| output.nearest_index += group_count as u32);
        self.order.iter().zip(1..).for_each(|(id, index)| self.outputs[*id].index = index);
    }

    /// Fills in the fields by which section headers refer to each other.
    fn connect(&mut self, link: &Link, tables: &Tables, groups: &[(OutputId, GroupId)]) {
        let symbols = self.index_of(Synthetic::Symbols);
        let set = |layout: &mut Layout, id: OutputId, fields| {
            let header = &mut layout.outputs[id].header;
            (header.link, header.info) = fields;
        };
        for &section in Synthetic::PLACED.iter().chain(&[Synthetic::Symbols]) {
            if let (Some(id), (Some(other), info)) = (self.output_of(section), section.connections(tables)) {
                set(self, id, (self.index_of(other), info));
            }
        }
        for id in self.order.clone() {
            if let Some(relocations) = self.outputs[id].relocations {
                set(self, relocations, (symbols, self.outputs[id].index));
            }
            if self.outputs[id].header.flags.contains(SHF_LINK_ORDER) {
                set(self, id, (self.linked_index(link, id).unwrap_or(0), 0));
            }
        }
        for &(id, group) in groups {
            let object = &link.objects[group.object];
            let signature = object.groups[group.index as usize].signature;
            let of_section =
                || tables.symbol_table.index_of_section(self.locate(link, group.object, signature, 0)?.output?);
            let index = tables.symbol_table.index_of(symbol_ref(group.object, object, signature)).or_else(of_section);
            set(self, id, (symbols, index.unwrap_or(0)));
        }
    }

    fn linked_index(&self, link: &Link, id: OutputId) -> Option<u32> {
        let input = self.inputs_of(id).next()?;
        let linked = link.objects[input.object].described_by(input.index)?;
        Some(self.outputs[self.start_of(linked)?.output?].index)
    }
}
