//! Lining the sections up in their runs, and giving each output section the type and flags of what
//! is in it.

use super::{Content, Layout, Location, Output, Part, Run};
use crate::elf::*;
use crate::input::FileName;
use crate::input::object::{Form, SectionId};
use crate::options::SectionOrder;
use crate::report::text;
use crate::script::{Command, Matcher, Rule, RuleId};
use crate::synthetic::{Synthetic, Tables};
use crate::{Bytes, Link};
use base::{Result, bail};

/// What scripts and messages call the file that the linker's own sections come from.
const LINKER: FileName = FileName { path: b"<linker>", member: None };

impl Part {
    pub(super) fn new(content: Content, size: u64, alignment: u64) -> Part {
        Part { content, offset: 0, size, alignment_power: alignment.max(1).ilog2() as u8 }
    }
}

impl Output {
    /// Takes on the type and flags of one more section.
    #[inline]
    fn absorb(&mut self, kind: SectionType, flags: SectionFlags, entry_size: u64) {
        let header = &mut self.header;
        if !std::mem::replace(&mut self.has_parts, true) {
            (header.kind, header.flags, header.entry_size) = (kind, flags, entry_size);
            return;
        }
        if header.kind == SHT_NOBITS || header.kind == SHT_PROGBITS && matches!(kind, SHT_INIT_ARRAY | SHT_FINI_ARRAY) {
            header.kind = kind;
        }
        let mergeable = SHF_MERGE | SHF_STRINGS;
        let is_alike = header.entry_size == entry_size && header.flags & mergeable == flags & mergeable;
        header.flags |= flags;
        if !is_alike {
            (header.flags, header.entry_size) = (header.flags.without(mergeable), 0);
        }
    }
}

impl Layout {
    pub fn gather(link: &Link) -> Layout {
        let mut layout = Layout::default();
        layout.follow_script(link);
        let is_relocatable = link.options.is_relocatable();
        let mut objects: Vec<_> = link.objects.enumerate().collect();
        if let Some(first) = link.startup_file {
            objects.sort_by_key(|(_, object)| object.name.path != first);
        }
        for (id, object) in objects {
            for (index, section) in (0..).zip(&object.sections) {
                let Some(rule) = section.rule else { continue };
                let (kind, flags, entry_size) = match section.form {
                    Form::Plain | Form::Frames if !is_relocatable => (SHT_PROGBITS, section.flags(), 0),
                    _ => {
                        let header = object.header(index);
                        (header.kind, header.flags, header.entry_size)
                    }
                };
                let part =
                    Part::new(Content::Input(SectionId { object: id, index }), section.size, section.alignment());
                layout.add(rule, part).absorb(kind, flags, entry_size);
            }
        }
        for (rule, run) in link.script.rules.iter().zip(layout.runs.iter_mut()) {
            sort(link, rule, &mut run.parts);
        }
        layout
    }

    /// Catches up with the rules and output sections that the script has gained.
    fn follow_script(&mut self, link: &Link) {
        for description in link.script.outputs.iter().skip(self.outputs.len()) {
            self.outputs.push(Output { name: description.name, ..Output::default() });
        }
        for rule in link.script.rules.iter().skip(self.runs.len()) {
            let start = Location { output: rule.output, address: 0 };
            let id = self.runs.push(Run { start, alignment: 1, ..Run::default() });
            rule.output.into_iter().for_each(|output| self.outputs[output].runs.push(id));
        }
    }

    #[inline]
    fn add(&mut self, rule: RuleId, part: Part) -> &mut Output {
        let run = &mut self.runs[rule];
        run.alignment = run.alignment.max(1 << part.alignment_power);
        run.parts.push(part);
        &mut self.outputs[run.start.output.expect("discarded sections have no rule")]
    }

    pub(super) fn add_synthetic_sections(&mut self, link: &mut Link, tables: &Tables) -> Result<()> {
        let matcher = Matcher::new(&link.script);
        let describe = |&section: &Synthetic| {
            let slices = Some(section.slices(link, tables)).filter(|slices| !slices.is_empty())?;
            let (name, header) = section.header(link, tables);
            Some((section, name, header, slices, matcher.find(LINKER, name, header.flags)))
        };
        for (section, name, header, slices, rule) in Synthetic::PLACED.iter().filter_map(describe).collect::<Vec<_>>() {
            let orphan_name: Bytes = if header.kind == SHT_NOBITS { b".bss" } else { name };
            match rule
                .or_else(|| link.adopt(LINKER, orphan_name, false))
                .filter(|rule| link.script.rules[*rule].output.is_some())
            {
                Some(rule) => {
                    self.follow_script(link);
                    self.add_slices(rule, section, &header, &slices);
                }
                None if matches!(section, Synthetic::Got | Synthetic::Plt | Synthetic::Commons | Synthetic::Copies) => {
                    bail!("the script discards {}, which the output needs", text(name));
                }
                None => {}
            }
        }
        Ok(())
    }

    pub(super) fn add_slices(&mut self, rule: RuleId, section: Synthetic, header: &SectionHeader, slices: &[u64]) {
        self.synthetic.insert(section, (rule, self.runs[rule].parts.len()));
        for (slice, &size) in (0..).zip(slices).filter(|(slice, size)| *slice == 0 || **size > 0) {
            let part =
                Part::new(Content::Synthetic(section, slice), size, if slice == 0 { header.alignment } else { 1 });
            self.add(rule, part).absorb(header.kind, header.flags, header.entry_size);
        }
    }

    /// Applies what the script says of each output section.
    pub(super) fn finish_headers(&mut self, link: &Link) {
        let only_for_objects = SHF_GROUP | SHF_LINK_ORDER | SHF_GNU_RETAIN | SHF_INFO_LINK;
        let dropped = match (link.options.is_relocatable(), link.options.dissolve_groups) {
            (true, false) => SHF_COMPRESSED,
            (true, true) => SHF_COMPRESSED | SHF_GROUP,
            (false, _) => SHF_COMPRESSED | only_for_objects,
        };
        for (output, description) in self.outputs.iter_mut().zip(link.script.outputs.iter()) {
            let (header, has_data) =
                (&mut output.header, description.commands.iter().any(|command| matches!(command, Command::Data(..))));
            if !output.has_parts {
                (header.kind, header.flags) =
                    if has_data { (SHT_PROGBITS, SHF_ALLOC) } else { (SHT_NOBITS, SHF_ALLOC | SHF_WRITE) };
            } else if has_data && header.kind == SHT_NOBITS {
                header.kind = SHT_PROGBITS;
            }
            if link.options.writable_code && header.flags.contains(SHF_EXECINSTR) {
                header.flags |= SHF_WRITE;
            }
            output.has_link_order = header.flags.contains(SHF_LINK_ORDER);
            header.kind = description.kind.unwrap_or(header.kind);
            // Tools that edit a program expect ARM's unwind index to say still which code it is for.
            let is_index = link.port.extras.has_unwind_index && header.kind == SHT_ARM_EXIDX;
            let dropped = if is_index { dropped.without(SHF_LINK_ORDER) } else { dropped };
            header.flags = header.flags.without(description.removed_flags | dropped);
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Number(u64),
    Text(Bytes),
}

fn sort(link: &Link, rule: &Rule, parts: &mut [Part]) {
    let fallback = link.options.section_order.as_slice();
    if parts.len() < 2
        || !rule.sorts_files && fallback.is_empty() && rule.sections.iter().all(|pattern| pattern.order.is_empty())
    {
        return;
    }
    parts.sort_by_cached_key(|part| {
        let Content::Input(id) = part.content else { return Vec::new() };
        let (object, name) = (&link.objects[id.object], link.objects[id.object].section_name(id.index));
        let pattern = rule.sections.iter().find(|pattern| pattern.name.matches(name));
        let order = pattern.map_or(&[][..], |pattern| if pattern.order.is_empty() { fallback } else { &pattern.order });
        let file = [object.name.path, object.name.member.unwrap_or_default()]
            .into_iter()
            .filter(|_| rule.sorts_files)
            .map(Key::Text);
        let keys = order.iter().map(|order| match order {
            SectionOrder::Name => Key::Text(name),
            SectionOrder::Alignment => Key::Number((!part.alignment_power).into()),
            SectionOrder::Priority => Key::Number(priority(name)),
            SectionOrder::Input => Key::Number(0),
        });
        file.chain(keys).collect()
    });
}

/// The number that ends `.init_array.N`. The older `.ctors.N` ran backwards, and so counts down.
fn priority(name: Bytes) -> u64 {
    let digits = name.rsplit(|byte| *byte == b'.').next().unwrap_or_default();
    match str::from_utf8(digits).ok().and_then(|digits| digits.parse::<u16>().ok()) {
        Some(number) if name.starts_with(b".ctors") || name.starts_with(b".dtors") => (u16::MAX - number).into(),
        Some(number) => number.into(),
        None => u64::MAX,
    }
}
