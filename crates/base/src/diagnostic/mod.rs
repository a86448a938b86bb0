//! Errors, warnings and notes about a place in the source.
//!
//! Each stage declares its messages as [`Message`] constants. [`Diagnostics`] decides which are
//! shown and how severely, and collects their text for the caller to print.

mod render;
mod warning;

pub use warning::{Warning, WarningOptions};

use crate::source::{Position, SourceMap};
use std::fmt::Display;

/// Something that a stage can say. Each `{}` in the text takes one argument.
#[derive(Clone, Copy)]
pub struct Message {
    pub kind: Kind,
    pub text: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An error after which the stage stops, and nothing more is shown.
    Fatal,
    Error,
    Warning(Warning),
    /// A diagnostic that the standard requires but gcc lets pass: a warning, or an error under
    /// `-pedantic-errors`.
    Violation(Warning),
    /// More about the message before it, and shown only if that one was.
    Note,
}

impl Message {
    pub const fn fatal(text: &'static str) -> Message {
        Message { kind: Kind::Fatal, text }
    }

    pub const fn error(text: &'static str) -> Message {
        Message { kind: Kind::Error, text }
    }

    pub const fn warning(warning: Warning, text: &'static str) -> Message {
        Message { kind: Kind::Warning(warning), text }
    }

    pub const fn violation(warning: Warning, text: &'static str) -> Message {
        Message { kind: Kind::Violation(warning), text }
    }

    pub const fn note(text: &'static str) -> Message {
        Message { kind: Kind::Note, text }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Severity {
    Note,
    Warning,
    Error,
    Fatal,
}

#[derive(Default)]
pub struct Diagnostics {
    options: WarningOptions,
    text: Vec<u8>,
    errors: usize,
    stopped: bool,
    showing_notes: bool,
}

impl Diagnostics {
    pub fn new(options: WarningOptions) -> Diagnostics {
        Diagnostics { options, ..Diagnostics::default() }
    }

    #[cold]
    pub fn report(&mut self, sources: &SourceMap, position: Position, message: Message, arguments: &[&dyn Display]) {
        let severity = self.severity(sources, position, message.kind).filter(|_| !self.stopped);
        self.showing_notes = severity.is_some();
        let Some(severity) = severity else { return };
        self.errors += usize::from(matches!(severity, Severity::Error | Severity::Fatal));
        self.stopped = severity == Severity::Fatal;
        render::diagnostic(&mut self.text, sources, position, severity, message, arguments);
    }

    fn severity(&self, sources: &SourceMap, position: Position, kind: Kind) -> Option<Severity> {
        match kind {
            Kind::Fatal => Some(Severity::Fatal),
            Kind::Error => Some(Severity::Error),
            Kind::Note => self.showing_notes.then_some(Severity::Note),
            Kind::Warning(warning) | Kind::Violation(warning) => {
                (self.is_enabled(warning) && !sources.is_system(position)).then_some(Severity::Warning)
            }
        }
    }

    /// Whether `warning` can be shown at all: the test that lets a stage skip a check.
    #[inline]
    pub fn is_enabled(&self, warning: Warning) -> bool {
        self.options.is_enabled(warning)
    }

    #[inline]
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether a fatal error has ended the compilation.
    #[inline]
    pub fn has_stopped(&self) -> bool {
        self.stopped
    }

    /// The text of all that has been reported since the last call.
    pub fn take_text(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.text)
    }
}
