//! Linker scripts.
//!
//! A script is a list of commands that are carried out in order while a location counter, `.`,
//! moves through the address space. Every link has one: without `-T`, it is the one in `default.ld`.

mod expression;
mod lexer;
mod matcher;
mod parse;
mod sections;
pub mod version;

pub use expression::{BinaryOperator, Expression, Function, UnaryOperator};
pub use matcher::Matcher;

use crate::Bytes;
use crate::elf::{ProgramType, SectionFlags, SectionType};
use crate::options::{Options, OutputKind, SectionOrder};
use crate::port::{PAGE, Port};
use base::{IdVec, define_id};

define_id! {
    pub struct RuleId;
    pub struct OutputId;
}

#[derive(Default)]
pub struct Script {
    pub commands: Vec<Command>,
    pub outputs: IdVec<OutputId, OutputDescription>,
    /// In the order in which they are tried.
    pub rules: IdVec<RuleId, Rule>,
    pub regions: Vec<Region>,
    pub region_aliases: Vec<(Bytes, Bytes)>,
    pub segments: Option<Vec<SegmentDescription>>,
    pub entry: Option<Bytes>,
    pub versions: Vec<version::Version>,
    pub insertions: Vec<Insertion>,
    /// Whether there is a `SECTIONS` that takes the place of the default one.
    pub is_complete: bool,
}

pub type Pattern = base::pattern::Pattern<'static>;

pub enum Command {
    Assign(Assignment),
    Assert(Expression, Bytes),
    /// An output section. Only at the top level.
    Output(OutputId),
    /// The input sections that a rule matches. This and the rest stand only inside an output section.
    Inputs(RuleId),
    /// `BYTE`, `SHORT`, `LONG` or `QUAD`, by its size.
    Data(u8, Expression),
    Fill(Fill),
}

pub struct Assignment {
    /// `None` for the location counter.
    pub name: Option<Bytes>,
    pub value: Expression,
    /// `PROVIDE`: it counts only if the symbol is used and nothing else defines it.
    pub is_fallback: bool,
    pub is_hidden: bool,
}

#[derive(Clone)]
pub enum Fill {
    Pattern(Bytes),
    Value(Expression),
}

#[derive(Default)]
pub struct OutputDescription {
    pub name: Bytes,
    pub address: Option<Expression>,
    pub load_address: Option<Expression>,
    pub alignment: Option<Expression>,
    pub input_alignment: Option<Expression>,
    /// `ALIGN_WITH_INPUT`: the load address gets the same padding as the address.
    pub pads_load_address_alike: bool,
    pub constraint: Option<Constraint>,
    /// `NOLOAD` or `TYPE`.
    pub kind: Option<SectionType>,
    /// The flags that `INFO` or `READONLY` takes away.
    pub removed_flags: SectionFlags,
    pub commands: Vec<Command>,
    pub region: Option<Bytes>,
    pub load_region: Option<Bytes>,
    pub segments: Vec<Bytes>,
    pub fill: Option<Fill>,
    /// The linker added it, for sections that no rule matches.
    pub is_orphan: bool,
}

/// What an output section's inputs must be for it to exist.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Constraint {
    /// `ONLY_IF_RO`
    ReadOnly,
    /// `ONLY_IF_RW`
    Writable,
}

/// `FILES(SECTIONS)`: which input sections go at one place in an output section.
pub struct Rule {
    /// `None` inside `/DISCARD/`.
    pub output: Option<OutputId>,
    pub files: Pattern,
    pub sorts_files: bool,
    pub sections: Vec<SectionPattern>,
    pub required_flags: SectionFlags,
    pub forbidden_flags: SectionFlags,
    /// `KEEP`: the sections count as reached.
    pub keeps: bool,
}

impl Rule {
    /// A rule that matches nothing by itself.
    pub fn new(output: Option<OutputId>) -> Rule {
        let none = SectionFlags(0);
        let (files, sections) = (Pattern::new(b"*"), Vec::new());
        Rule { output, files, sorts_files: false, sections, required_flags: none, forbidden_flags: none, keeps: false }
    }
}

pub struct SectionPattern {
    pub name: Pattern,
    pub excluded_files: Vec<Pattern>,
    /// The keys to sort by, most significant first.
    pub order: Vec<SectionOrder>,
}

/// An entry of `MEMORY`.
pub struct Region {
    pub name: Bytes,
    pub attributes: Bytes,
    pub origin: Expression,
    pub length: Expression,
}

/// An entry of `PHDRS`.
#[derive(Default)]
pub struct SegmentDescription {
    pub name: Bytes,
    pub kind: ProgramType,
    pub has_file_header: bool,
    pub has_segment_table: bool,
    pub load_address: Option<Expression>,
    pub flags: Option<Expression>,
}

/// `INSERT AFTER` or `INSERT BEFORE`.
pub struct Insertion {
    pub commands: Vec<Command>,
    pub anchor: Bytes,
    pub is_after: bool,
}

/// What a script asks of the code that reads the inputs.
pub enum Directive {
    File { name: Bytes, as_needed: bool },
    StartGroup,
    EndGroup,
    SearchFolder(Bytes),
    Extern(Bytes),
    Output(Bytes),
    Format(Bytes),
    InputFormat(Bytes),
    Startup(Bytes),
    DefineCommon,
    DissolveGroups,
}

impl Script {
    /// Every command, with those inside output sections, and whether it is inside one.
    pub fn all_commands(&self) -> impl Iterator<Item = (&Command, bool)> {
        let inserted = self.insertions.iter().flat_map(|insertion| &insertion.commands);
        self.commands.iter().chain(inserted).flat_map(|command| {
            let inner = if let Command::Output(output) = command { &self.outputs[*output].commands[..] } else { &[] };
            std::iter::once((command, false)).chain(inner.iter().map(|command| (command, true)))
        })
    }

    pub fn outputs_in_order(&self) -> impl Iterator<Item = OutputId> + Clone {
        self.commands.iter().filter_map(|command| if let Command::Output(id) = command { Some(*id) } else { None })
    }

    /// Where in [`commands`](Script::commands) the output section `name` stands.
    pub fn position_of(&self, name: &[u8]) -> Option<usize> {
        self.commands
            .iter()
            .position(|command| matches!(command, Command::Output(id) if self.outputs[*id].name == name))
    }
}

/// The script that lays the output out when the user gives none.
pub fn default_text(options: &Options, port: &Port) -> String {
    if options.is_relocatable() {
        return "SECTIONS { }\n".into();
    }
    let base = options.image_base.unwrap_or(if options.kind == OutputKind::Fixed { port.image_base } else { 0 });
    let separates_code = !options.no_separate_code && !options.unpaged;
    let mut text = String::with_capacity(4096);
    // In the template, the words between dollar signs are the parts that vary.
    for (index, part) in include_str!("default.ld").split('$').enumerate() {
        match part {
            _ if index % 2 == 0 => text += part,
            "base" => text += &format!("{base:#x}"),
            // Large pages would be mostly padding, so the file's page is mapped a second time instead.
            "new page" if separates_code && port.page_size > PAGE => text += ". += CONSTANT(MAXPAGESIZE);",
            "new page" if separates_code => text += ". = ALIGN(CONSTANT(MAXPAGESIZE));",
            "eager slots" if options.bind_now => text += "*(.got.plt)",
            _ => text.extend(port.extras.script.iter().filter(|(gap, _)| *gap == part).map(|(_, filling)| *filling)),
        }
    }
    text
}
