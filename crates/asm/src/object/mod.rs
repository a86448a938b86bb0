//! The stream's reader that makes an ELF object.
//!
//! Bytes go straight into their section as they come. What cannot be known yet is noted beside them: a *gap*
//! where the size is in doubt (padding, a jump that may need its long form), and a *fixup* where only the value
//! is. At the end, [`layout`] sizes the gaps, and [`contents`] fills in each fixup or hands it on to the linker as
//! a relocation.

mod choice;
mod contents;
mod data;
mod elf_file;
mod expression;
mod field;
mod layout;
mod listing;
mod report;
mod section;
mod symbol;
mod symbol_table;

pub(crate) use choice::{Choice, ChoiceId};
pub(crate) use contents::{Contents, Relocation};
pub use data::write_leb128;
pub(crate) use data::{Fill, Fixup, GapKind, LARGEST_SECTION, fits};
pub(crate) use expression::{Base, MOST_STEPS, Operator, Resolved};
pub use listing::{Listed, assemble_and_list};
pub(crate) use report::Origin;
pub(crate) use section::{Group, PartId, Place, SectionId, SectionSpecification};
pub(crate) use symbol::{Definition, Distance, Version};

use crate::Options;
use crate::dwarf::{Frames, Lines, Position};
use crate::machine::Machine;
use crate::stream::{Directive, Stream, SymbolType};
use base::Result;
use base::timer::{self, Phase};
use isa::risc::Family;
use isa::x86::{Instruction, Mode};
use isa::{Symbol, Value};
use object::elf;
use target::Target;

pub struct ObjectWriter {
    pub(crate) machine: &'static Machine,
    pub(crate) options: Options,
    pub(crate) x86_mode: Mode,
    pub(crate) risc: crate::risc::State,
    pub(crate) sections: section::Sections,
    pub(crate) symbols: symbol::Symbols,
    pub(crate) lines: Lines,
    pub(crate) frames: Frames,
    pub(crate) report: report::Report,
    pub(crate) parser_state: Option<Box<crate::parse::State>>,
    pub(crate) listing: Option<listing::Listing>,
    pub(crate) layout: layout::Layout,
    /// How many bytes have come from `.fill`, `.incbin` and their kin.
    bulk: u64,
}

impl ObjectWriter {
    pub fn new(target: &Target, options: &Options) -> ObjectWriter {
        let machine = Machine::of(target, options);
        let mut writer = ObjectWriter {
            machine,
            options: options.clone(),
            x86_mode: crate::x86::mode(machine.word_size),
            risc: crate::risc::State::default(),
            sections: section::Sections::new(),
            symbols: symbol::Symbols::default(),
            lines: Lines::default(),
            frames: Frames::default(),
            report: report::Report::new(options.warnings),
            parser_state: None,
            listing: None,
            layout: layout::Layout::default(),
            bulk: 0,
        };
        writer.for_risc(ObjectWriter::start_risc);
        writer
    }

    fn for_risc(&mut self, step: fn(&mut Self, Family) -> Result<()>) {
        if let Some(Err(error)) = self.machine.family.map(|family| step(self, family)) {
            self.report.error(error);
        }
    }

    /// The object file. If there were errors, they have been printed.
    pub fn finish(&mut self) -> Result<Vec<u8>> {
        timer::time(Phase::Assemble, || {
            self.finish_reading();
            self.for_risc(ObjectWriter::finish_risc);
            self.mark_stack();
            self.define_section_symbols();
            self.symbols.inherit_types();
            self.report.status()?;
            self.lay_out();
            self.write_frames();
            self.write_lines();
            self.report.status()?;
            let file = self.write_file();
            self.report.status().map(|()| file)
        })
    }

    fn mark_stack(&mut self) {
        if let Some(is_executable) = self.options.executable_stack {
            let section = self.switch_to_named(b".note.GNU-stack");
            self.sections[section].flags = if is_executable { elf::SHF_EXECINSTR } else { elf::SectionFlags(0) };
        }
    }

    #[inline]
    pub(crate) fn obey(&mut self, directive: Directive) -> Result<()> {
        match directive {
            Directive::Section(section) => self.switch_to_described(section)?,
            Directive::Label(symbol) => self.label(symbol)?,
            Directive::Align { bytes, most } => self.align(bytes, most, None)?,
            Directive::Binding(symbol, binding) => self.symbols.bind(symbol, binding),
            Directive::Visibility(symbol, visibility) => self.symbols.attributes(symbol).visibility = visibility,
            Directive::Type(symbol, kind) => {
                self.symbols.attributes(symbol).kind = match kind {
                    SymbolType::Function => elf::STT_FUNC,
                    SymbolType::Object => elf::STT_OBJECT,
                    SymbolType::IndirectFunction => elf::STT_GNU_IFUNC,
                }
            }
            Directive::Size(symbol, size) => self.set_size(symbol, Value::number(size as i64)),
            Directive::SizeToHere(symbol) => {
                let here = self.here();
                let size = self.combine(Operator::Subtract, Value::symbol(here), Value::symbol(symbol))?;
                self.set_size(symbol, size);
            }
            Directive::Set(symbol, value) => self.set(symbol, value)?,
            Directive::WeakReference { alias, target } => self.define(alias, Definition::WeakReference(target))?,
            Directive::Common { symbol, size, align } => self.common(symbol, size, align, Distance::Near)?,
            Directive::Bytes(bytes) => self.bytes(bytes)?,
            Directive::Zeros(count) => self.fill(Value::number(count as i64), Fill::ZEROS)?,
            // A modifier stands for something other than the symbol's own place, even if that is in this section.
            Directive::Integer { size, value, minus: Some(label) } if !value.modifier.is_address() => {
                let here = Value::symbol(self.here());
                let distance = self.difference(here, Some(label))?;
                let value = self.combine(Operator::Add, value, distance)?;
                self.integer(size, value)?;
            }
            Directive::Integer { size, value, minus } => {
                let value = self.difference(value, minus)?;
                self.integer(size, value)?;
            }
            Directive::Leb128 { signed, value, minus } => {
                let value = self.difference(value, minus)?;
                self.leb128(signed, value)?;
            }
            Directive::SourceFile(name) => self.symbols.source_files.push(name.into()),
            Directive::LineFile { number, folder, name } => self.lines.declare_file(number, folder, name)?,
            Directive::Line { file, line, column, is_statement, ends_prologue } => {
                self.locate(Position { file, line, column, is_statement, ends_prologue, ..Position::default() })?;
            }
            Directive::Frame(frame) => self.frame(frame)?,
            Directive::Machine(directive) => self.machine_directive(directive)?,
            Directive::Identification(text) => self.identify(text)?,
            Directive::InlineAssembly { text, origin: (file, line) } => self.read(text, file, line, true),
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn difference(&mut self, value: Value, minus: Option<Symbol>) -> Result<Value> {
        minus.map_or(Ok(value), |minus| self.combine(Operator::Subtract, value, Value::symbol(minus)))
    }

    fn identify(&mut self, text: &[u8]) -> Result<()> {
        let previous = self.sections.current;
        self.switch_to_named(b".comment");
        let separator: &[u8] = if self.part().data.is_empty() { b"\0" } else { b"" };
        let result = self.bytes(&[separator, text, b"\0"].concat());
        self.sections.current = previous;
        result
    }
}

impl Stream for ObjectWriter {
    #[inline]
    fn symbol(&mut self, name: &[u8]) -> Symbol {
        self.symbols.named(name)
    }

    #[inline]
    fn temporary(&mut self) -> Symbol {
        self.symbols.unnamed(Definition::Undefined)
    }

    #[inline]
    fn x86(&mut self, instruction: &Instruction) {
        if let Err(error) = self.encode_x86(instruction) {
            self.report.error(format_args!("{error} for {instruction:?}"));
        }
    }

    fn risc(&mut self, instruction: &isa::risc::Instruction) {
        if let Err(error) = self.encode_risc(instruction) {
            let mut text = Vec::new();
            if let Some(family) = self.machine.family {
                family.print(instruction, &mut text, |at, text| family.print_operand(instruction.operands()[at], text));
            }
            self.report.error(format_args!("{error} in `{}'", crate::parse::cursor::show(&text)));
        }
    }

    fn directive(&mut self, directive: Directive) {
        if let Err(error) = self.obey(directive) {
            self.report.error(error);
        }
    }
}
