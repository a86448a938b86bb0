//! Which section each thing goes in.

use super::Unit;
use asm::stream::{Directive, Section, SectionKind};
use base::{HashMap, Result, bail};
use ir::Definition;

/// The kinds of things that have standard sections.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    Code,
    Data,
    Zeros,
    ReadOnly,
    /// Read-only once the loader has filled in its addresses.
    Relocated,
    ThreadData,
    ThreadZeros,
    Strings,
    /// Of this many bytes each.
    Constants(u32),
    ExceptionTables,
    /// Notes that tell the linker which protections the code is fit for.
    Properties,
    /// An empty section that tells the linker whether the stack must be executable.
    StackNote {
        is_executable: bool,
    },
}

#[derive(Default)]
pub struct Sections {
    /// The standard section that the stream is in, if it is known to be in one.
    current: Option<Contents>,
    /// The flags of each section that the program names.
    named: HashMap<Box<[u8]>, &'static str>,
}

impl Sections {
    pub fn forget_current(&mut self) {
        self.current = None;
    }
}

impl Contents {
    fn section(self) -> Section<'static> {
        use SectionKind::{Contents as Bytes, Note, Zeros};
        let (name, flags, kind, entry_size) = match self {
            Contents::Code => (".text", "ax", Bytes, 0),
            Contents::Data => (".data", "aw", Bytes, 0),
            Contents::Zeros => (".bss", "aw", Zeros, 0),
            Contents::ReadOnly => (".rodata", "a", Bytes, 0),
            Contents::Relocated => (".data.rel.ro", "aw", Bytes, 0),
            Contents::ThreadData => (".tdata", "awT", Bytes, 0),
            Contents::ThreadZeros => (".tbss", "awT", Zeros, 0),
            Contents::Strings => (".rodata.str1.1", "aMS", Bytes, 1),
            Contents::Constants(4) => (".rodata.cst4", "aM", Bytes, 4),
            Contents::Constants(8) => (".rodata.cst8", "aM", Bytes, 8),
            Contents::Constants(32) => (".rodata.cst32", "aM", Bytes, 32),
            Contents::Constants(_) => (".rodata.cst16", "aM", Bytes, 16),
            Contents::ExceptionTables => (".gcc_except_table", "a", Bytes, 0),
            Contents::Properties => (".note.gnu.property", "a", Note, 0),
            Contents::StackNote { is_executable } => {
                (".note.GNU-stack", if is_executable { "x" } else { "" }, Bytes, 0)
            }
        };
        Section { name: name.as_bytes(), flags: Some(flags), kind, entry_size, group: None }
    }
}

impl Unit<'_> {
    pub fn switch_to(&mut self, section: Section) {
        self.directive(Directive::Section(section));
        self.sections.current = None;
    }

    pub fn enter(&mut self, contents: Contents) {
        if self.sections.current != Some(contents) {
            let section = contents.section();
            let is_well_known =
                matches!(contents, Contents::Code | Contents::Data | Contents::Zeros | Contents::ReadOnly);
            self.switch_to(Section { flags: section.flags.filter(|_| !is_well_known), ..section });
            self.sections.current = Some(contents);
        }
    }

    pub fn enter_for(&mut self, definition: &Definition, contents: Contents) -> Result<()> {
        let wants_own =
            if contents == Contents::Code { self.options.function_sections } else { self.options.data_sections };
        match &definition.section {
            Some(name) => return self.enter_named(name, definition, contents),
            None if wants_own || definition.is_retained => self.enter_own(definition, contents),
            None => self.enter(contents),
        }
        Ok(())
    }

    pub(super) fn enter_companion(&mut self, owner: &Definition, contents: Contents) {
        if self.options.function_sections { self.enter_own(owner, contents) } else { self.enter(contents) }
    }

    /// A section such as `.text.main`, which the linker can keep or drop by itself.
    fn enter_own(&mut self, definition: &Definition, contents: Contents) {
        let Some(symbol) = &self.names[definition.symbol] else { return self.enter(contents) };
        let standard = contents.section();
        let name = [standard.name, b".", symbol].concat();
        self.switch_retaining(Section { name: &name, ..standard }, definition);
    }

    fn switch_retaining(&mut self, section: Section, definition: &Definition) {
        let flags = [section.flags.unwrap_or_default(), if definition.is_retained { "R" } else { "" }].concat();
        self.switch_to(Section { flags: Some(&flags), ..section });
    }

    /// A section that the program names. Its first occupant sets its flags.
    fn enter_named(&mut self, name: &[u8], definition: &Definition, contents: Contents) -> Result<()> {
        let wanted = contents.section().flags.unwrap_or_default();
        let flags = *self.sections.named.entry(name.into()).or_insert(wanted);
        if !wanted.chars().all(|flag| flags.contains(flag)) || flags.contains('T') != wanted.contains('T') {
            let symbol = self.spelling(definition.symbol);
            bail!("'{}' causes a section type conflict in '{}'", symbol.escape_ascii(), name.escape_ascii());
        }
        let is_named =
            |prefix: &str| name.strip_prefix(prefix.as_bytes()).is_some_and(|rest| matches!(rest, [] | [b'.', ..]));
        let (kind, flags) = match () {
            () if is_named(".init_array") => (SectionKind::InitArray, "aw"),
            () if is_named(".fini_array") => (SectionKind::FiniArray, "aw"),
            () if is_named(".preinit_array") => (SectionKind::PreinitArray, "aw"),
            () if is_named(".note") => (SectionKind::Note, flags),
            () if is_named(".bss") || is_named(".tbss") || is_named(".noinit") => (SectionKind::Zeros, flags),
            () => (SectionKind::Contents, flags),
        };
        self.switch_retaining(Section { name, flags: Some(flags), kind, entry_size: 0, group: None }, definition);
        Ok(())
    }

    /// The linker sorts these sections by the priority in their names.
    pub(super) fn enter_initializers(&mut self, priority: u16, at_exit: bool) {
        let (stem, kind) =
            if at_exit { (".fini_array", SectionKind::FiniArray) } else { (".init_array", SectionKind::InitArray) };
        let name = if priority == u16::MAX { stem.to_owned() } else { format!("{stem}.{priority:05}") };
        self.switch_to(Section { name: name.as_bytes(), flags: Some("aw"), kind, entry_size: 0, group: None });
    }
}
