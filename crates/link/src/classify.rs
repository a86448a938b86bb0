//! Giving each input section to the first rule of the script that matches it.
//!
//! A few sections are messages to the linker, and are read here. A section that no rule matches is
//! an *orphan*: it gets a new rule, in an output section of its own name.

use crate::elf::*;
use crate::input::FileName;
use crate::input::object::{Form, Object, ObjectId};
use crate::options::{Options, Severity, Strip};
use crate::report::text;
use crate::script::{Command, Matcher, OutputDescription, OutputId, Rule, RuleId, Script};
use crate::split::frames::Frames;
use crate::synthetic::attributes::SHT_ATTRIBUTES;
use crate::{Bytes, Link};
use base::{HashMap, Result, bail, declarations, error};

/// Tables for other linkers, which would be wrong if they were copied.
const SHT_LLVM_ADDRSIG: SectionType = SectionType(0x6fff_4c03);
const SHT_LLVM_CALL_GRAPH_PROFILE: SectionType = SectionType(0x6fff_4c09);

/// What the objects have told the linker.
#[derive(Default)]
pub struct Notes {
    /// The objects that say whether they need an executable stack, and what they say.
    pub stack_requests: Vec<(ObjectId, bool)>,
    pub properties: Vec<(ObjectId, Bytes)>,
    pub attributes: Vec<(ObjectId, Bytes)>,
    /// What the compiler has recorded of the names that each object shares.
    pub declarations: Vec<(ObjectId, Bytes)>,
    /// A symbol, and what to tell those who use it.
    pub symbol_warnings: Vec<(Bytes, Bytes)>,
    orphans: Vec<u32>,
    /// Whether any section is marked `SHF_LINK_ORDER`.
    has_descriptions: bool,
}

#[derive(Default)]
pub struct Orphans {
    rules: HashMap<Bytes, RuleId>,
    /// The output sections made for them, which have no place in the script yet.
    pub outputs: Vec<OutputId>,
    described_outputs: usize,
}

pub fn input_sections(link: &mut Link) -> Result<()> {
    link.orphans.described_outputs = link.script.outputs.len();
    let (matcher, options) = (Matcher::new(&link.script), &link.options);
    let objects = link.objects.ids().zip(link.objects.iter_mut());
    let results = link.crew.map(objects, |(id, object)| classify_object(id, object, &matcher, options));
    for (id, notes) in link.objects.ids().zip(results) {
        let notes = notes?;
        for index in notes.orphans {
            let (object, section) = (&link.objects[id], &link.objects[id].sections[index as usize]);
            let is_alone =
                link.options.is_relocatable() && section.flags().intersects(link.flags_kept_apart(object, index));
            link.objects[id].sections[index as usize].rule =
                link.adopt(object.name, object.section_name(index), is_alone);
        }
        if notes.has_descriptions {
            drop_stray_descriptions(&mut link.objects[id]);
        }
        link.notes.stack_requests.extend(notes.stack_requests);
        link.notes.properties.extend(notes.properties);
        link.notes.attributes.extend(notes.attributes);
        link.notes.declarations.extend(notes.declarations);
        link.notes.symbol_warnings.extend(notes.symbol_warnings);
    }
    Ok(())
}

fn classify_object(id: ObjectId, object: &mut Object, matcher: &Matcher, options: &Options) -> Result<Notes> {
    let mut notes = Notes::default();
    for index in 0..object.sections.len() as u32 {
        if matches!(object.sections[index as usize].form, Form::Ignored | Form::Duplicate) {
            continue;
        }
        let (name, header) = (object.section_name(index), object.header(index));
        if notes.read(id, name, &header, || object.contents(index), options) || is_left_out(name, &header, options) {
            continue;
        }
        notes.has_descriptions |= header.flags.contains(SHF_LINK_ORDER);
        let keeps_group = options.is_relocatable() && !options.dissolve_groups && header.flags.contains(SHF_GROUP);
        let rule = matcher.find(object.name, name, header.flags);
        match rule {
            Some(rule) if matcher.script.rules[rule].output.is_none() => continue,
            Some(rule) if !keeps_group => object.sections[index as usize].rule = Some(rule),
            _ => notes.orphans.push(index),
        }
        if header.flags.contains(SHF_COMPRESSED) {
            object.expand(index)?;
        } else if name.starts_with(b".zdebug") {
            bail!("{}: .zdebug sections are not supported; compile with -gz=zlib", object.name);
        }
        if rule.is_some_and(|rule| changes_direction(matcher.script, name, rule)) && !options.is_relocatable() {
            object.reverse_words(index)?;
        }
        if name == b".eh_frame" && header.kind != SHT_NOBITS {
            Frames::attach(object, index).ok_or_else(|| error!("{}: the unwind tables are malformed", object.name))?;
        }
    }
    Ok(notes)
}

/// `.ctors` runs from its end and `.init_array` from its start; with destructors it is the reverse.
fn changes_direction(script: &Script, name: Bytes, rule: RuleId) -> bool {
    let is_old_table = matches!(name.strip_prefix(b".ctors").or(name.strip_prefix(b".dtors")), Some([] | [b'.', ..]));
    let is_new_table = |output: OutputId| matches!(script.outputs[output].name, b".init_array" | b".fini_array");
    is_old_table && script.rules[rule].output.is_some_and(is_new_table)
}

/// A section that describes another is of no use once that one has been discarded.
fn drop_stray_descriptions(object: &mut Object) {
    for index in 0..object.sections.len() {
        if object.described_by(index as u32).is_some_and(|described| described.rule.is_none()) {
            object.sections[index].rule = None;
        }
    }
}

impl Notes {
    /// Returns whether the section is a message, and nothing more.
    fn read(
        &mut self,
        id: ObjectId,
        name: Bytes,
        header: &SectionHeader,
        contents: impl Fn() -> Bytes,
        options: &Options,
    ) -> bool {
        match name {
            b".note.GNU-stack" => self.stack_requests.push((id, header.flags.contains(SHF_EXECINSTR))),
            b".note.gnu.property" => self.properties.push((id, contents())),
            _ if name == declarations::SECTION.as_bytes() && !options.is_relocatable() => {
                self.declarations.push((id, contents()))
            }
            _ if header.kind == SHT_ATTRIBUTES => self.attributes.push((id, contents())),
            _ => match name.strip_prefix(b".gnu.warning.").filter(|_| !options.is_relocatable()) {
                Some(symbol) => self.symbol_warnings.push((symbol, string_at(contents(), 0))),
                None => return false,
            },
        }
        true
    }
}

pub fn is_debug_section(name: &[u8]) -> bool {
    name.starts_with(b".debug") || name.starts_with(b".zdebug") || name.starts_with(b".stab")
}

fn is_left_out(name: Bytes, header: &SectionHeader, options: &Options) -> bool {
    if header.flags.contains(SHF_ALLOC) {
        return name == b".note.gnu.build-id" && options.build_id != crate::options::BuildId::None;
    }
    let is_compiler_ir = || name.starts_with(b".gnu.lto_") || name.starts_with(b".gnu.debuglto_");
    matches!(header.kind, SHT_LLVM_ADDRSIG | SHT_LLVM_CALL_GRAPH_PROFILE)
        || header.flags.contains(SHF_EXCLUDE) && (!options.is_relocatable() || is_compiler_ir())
        || options.strip != Strip::Nothing && is_debug_section(name)
}

impl Link {
    /// In an object that will be linked again, a section with one of these flags keeps its own header.
    fn flags_kept_apart(&self, object: &Object, index: u32) -> SectionFlags {
        let group = if self.options.dissolve_groups { SectionFlags(0) } else { SHF_GROUP };
        // ARM's unwind indices are named after their code, and are joined as it is.
        let is_index = self.port.extras.has_unwind_index && object.header(index).kind == SHT_ARM_EXIDX;
        if is_index { group } else { group | SHF_LINK_ORDER }
    }

    /// Finds a rule for an orphan. One that `is_alone` shares its output section with nothing.
    pub fn adopt(&mut self, file: FileName, name: Bytes, is_alone: bool) -> Option<RuleId> {
        if self.options.discard_orphans {
            return None;
        } else if self.options.orphans != Severity::Ignore {
            self.report.complain(self.options.orphans, format_args!("orphan section `{}' from `{file}'", text(name)));
        }
        if let Some(rule) = self.orphans.rules.get(name).filter(|_| !is_alone) {
            return Some(*rule);
        }
        let is_namesake = |id: &OutputId| !is_alone && self.script.outputs[*id].name == name;
        let described = self.script.outputs.ids().take(self.orphans.described_outputs).find(is_namesake);
        let output = described.unwrap_or_else(|| {
            self.orphans.outputs.push(self.script.outputs.next_id());
            self.script.outputs.push(OutputDescription { name, is_orphan: true, ..Default::default() })
        });
        let rule = self.script.rules.push(Rule::new(Some(output)));
        self.script.outputs[output].commands.push(Command::Inputs(rule));
        if !is_alone {
            self.orphans.rules.insert(name, rule);
        }
        Some(rule)
    }
}
