//! What the linker says. Errors keep GNU ld's wording, which people search for and tools parse.

use crate::elf::{STT_FILE, STT_FUNC};
use crate::input::FileName;
use crate::input::library::Library;
use crate::input::object::{Home, ObjectId, SectionId};
use crate::options::{Options, Severity};
use crate::symbols::{Definition, SymbolId};
use crate::{Link, advice};
use base::{Error, Result};
use std::fmt::Display;
use std::sync::atomic::{AtomicUsize, Ordering};

/// After this many, errors are only counted.
const MOST_ERRORS: usize = 200;
const MOST_EXPLAINED_DUPLICATES: usize = 5;

pub struct Report {
    errors: AtomicUsize,
    warnings: Severity,
    ignores_errors: bool,
    pub lines: advice::lines::Lines,
}

impl Report {
    pub fn new(options: &Options) -> Report {
        let warnings = match (options.no_warnings, options.fatal_warnings) {
            (true, _) => Severity::Ignore,
            (_, true) => Severity::Error,
            _ => Severity::Warn,
        };
        Report {
            errors: AtomicUsize::new(0),
            lines: Default::default(),
            warnings,
            ignores_errors: options.write_despite_errors,
        }
    }

    pub fn note(&self, message: impl Display) {
        base::stderr::print(format!("ld: {message}\n"));
    }

    /// Says what to do about an error.
    pub fn advise(&self, cure: impl Display) {
        self.note(format_args!("note: {cure}"));
    }

    pub fn error(&self, message: impl Display) {
        match self.errors.fetch_add(1, Ordering::Relaxed) {
            ..MOST_ERRORS => self.note(message),
            MOST_ERRORS => self.note("more errors follow"),
            _ => {}
        }
    }

    pub fn warn(&self, message: impl Display) {
        match self.warnings {
            Severity::Ignore => {}
            Severity::Warn => self.note(format_args!("warning: {message}")),
            Severity::Error => self.error(format_args!("warning, treated as an error: {message}")),
        }
    }

    pub fn complain(&self, severity: Severity, message: impl Display) {
        match severity {
            Severity::Ignore => {}
            Severity::Warn => self.warn(message),
            Severity::Error => self.error(message),
        }
    }

    /// Fails if there has been an error.
    pub fn check(&self) -> Result<()> {
        if self.errors.load(Ordering::Relaxed) == 0 || self.ignores_errors { Ok(()) } else { Err(Error::Reported) }
    }

    /// For `--trace` and `--verbose`.
    pub fn announce(&self, file: &FileName, is_verbose: bool) {
        let _ = print(&if is_verbose { format!("attempt to open {file} succeeded\n") } else { format!("{file}\n") });
    }
}

pub fn print(text: &str) -> Result<()> {
    base::output::write("-".as_ref(), base::output::Kind::Data, text.as_bytes())
}

pub fn demangle(name: &[u8]) -> Option<String> {
    cpp_demangle::Symbol::new(name.starts_with(b"_Z").then_some(name)?).ok()?.demangle().ok()
}

pub fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

impl Link {
    /// A symbol's name as its author wrote it.
    pub fn shown(&self, name: &[u8]) -> String {
        demangle(name).filter(|_| !self.options.no_demangle).unwrap_or_else(|| text(name).into())
    }

    /// `x.c:3`, or without debug information `x.c:(.text+0x5)`
    pub fn short_place(&self, section: SectionId, offset: u64) -> String {
        if let Some(line) = self.source_line(section, offset) {
            return line;
        }
        let object = &self.objects[section.object];
        let file = object.symbols.iter().find(|symbol| symbol.kind == STT_FILE);
        let source = file.map(|file| format!("{}:", text(object.symbol_name(&file)))).unwrap_or_default();
        format!("{source}({}+{offset:#x})", text(object.section_name(section.index)))
    }

    /// The same, after the object and the function.
    pub fn place(&self, section: SectionId, offset: u64) -> String {
        let object = &self.objects[section.object];
        let function = (0..).zip(object.symbols.iter()).find(|(index, symbol)| {
            let start = symbol.value & !self.port.extras.mode_bit;
            let covers = offset.checked_sub(start).is_some_and(|distance| distance < symbol.size.max(1));
            symbol.kind == STT_FUNC && covers && object.home_of(*index, symbol) == Home::Section(section.index)
        });
        let heading = |(_, function)| format!(" in function `{}':\n", self.shown(object.symbol_name(&function)));
        format!("{}:{}{}", object.name, function.map(heading).unwrap_or_default(), self.short_place(section, offset))
    }

    pub fn report_duplicate(&self, id: SymbolId, first: (ObjectId, u32), second: (ObjectId, u32)) {
        let describe = |(id, index): (ObjectId, u32), is_brief: bool| {
            let (object, symbol) = (&self.objects[id], self.objects[id].symbol(index));
            let Home::Section(index) = object.home_of(index, &symbol) else { return object.name.to_string() };
            let section = SectionId { object: id, index };
            if is_brief {
                format!("{}:{}", object.name, self.short_place(section, symbol.value))
            } else {
                self.place(section, symbol.value)
            }
        };
        self.report.error(std::fmt::from_fn(|formatter| {
            let (name, here, there) =
                (self.shown(self.symbols[id].name), describe(second, false), describe(first, true));
            write!(formatter, "{here}: multiple definition of `{name}'; {there}: first defined here")
        }));
        // Each later one is most likely the same mistake.
        if self.report.errors.load(Ordering::Relaxed) <= MOST_EXPLAINED_DUPLICATES {
            advice::cure_for_duplicate(self, [first, second]).into_iter().for_each(|cure| self.report.advise(cure));
        }
    }

    fn undefined_severity(&self) -> Severity {
        if self.options.undefined_is_warning { Severity::Warn } else { Severity::Error }
    }

    /// `earlier` counts the references to the same symbol that have been reported.
    pub fn report_undefined(&self, id: SymbolId, section: SectionId, offset: u64, earlier: usize) {
        const MOST_PER_SYMBOL: usize = 5;
        let name = || self.shown(self.symbols[id].name);
        let message = std::fmt::from_fn(|formatter| match earlier {
            MOST_PER_SYMBOL => write!(formatter, "more undefined references to `{}' follow", name()),
            _ => write!(formatter, "{}: undefined reference to `{}'", self.place(section, offset), name()),
        });
        if earlier <= MOST_PER_SYMBOL {
            self.report.complain(self.undefined_severity(), message);
        }
    }

    pub fn report_undefined_in_library(&self, library: &Library, id: SymbolId) {
        let (library, name) = (library.name, self.shown(self.symbols[id].name));
        let message = match self.symbols[id].definition {
            Definition::Undefined => format!("{library}: undefined reference to `{name}'"),
            _ => format!("hidden symbol `{name}' is referenced by DSO {library}"),
        };
        self.report.complain(self.undefined_severity(), message);
    }
}
