//! Errors, warnings and notes about a place in the source.
//!
//! Each stage declares its messages as [`Message`] constants. [`Diagnostics`] decides which are
//! shown and how severely, and collects their text for the caller to print.

mod render;
mod settings;
mod warning;

pub use render::Style;
pub use settings::{Change, WarningOptions};
pub use warning::Warning;

use crate::name::Names;
use crate::source::{Position, SourceMap};
use render::Renderer;
use settings::{State, Zones};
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
    /// A note that stands alone.
    Remark,
}

/// Declares [`Message`] constants, one a line: `NAME = warning(Overflow, "text");`.
#[macro_export]
macro_rules! messages {
    ($($visibility:vis $name:ident = $kind:ident($($warning:ident,)? $text:literal);)*) => {$(
        $visibility const $name: $crate::diagnostic::Message =
            $crate::diagnostic::Message::$kind($($crate::diagnostic::Warning::$warning,)? $text);
    )*};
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

    pub const fn remark(text: &'static str) -> Message {
        Message { kind: Kind::Remark, text }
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
    zones: Zones,
    renderer: Renderer,
    errors: usize,
    rejections: usize,
    stopped: bool,
    showing_notes: bool,
}

const TOO_MANY: Message = Message::fatal("stopping after {} errors");

impl Diagnostics {
    pub fn new(options: WarningOptions) -> Diagnostics {
        let (zones, renderer) = (Zones::new(&options), Renderer::new(options.style));
        Diagnostics { options, zones, renderer, ..Diagnostics::default() }
    }

    #[cold]
    pub fn report(&mut self, sources: &SourceMap, position: Position, message: Message, arguments: &[&dyn Display]) {
        self.report_naming(sources, None, position, message, arguments);
    }

    /// With `names`, the notes about macro expansions can say which macro.
    #[cold]
    pub(crate) fn report_naming(
        &mut self,
        sources: &SourceMap,
        names: Option<&Names>,
        position: Position,
        message: Message,
        arguments: &[&dyn Display],
    ) {
        let severity = self.severity(sources, position, message.kind).filter(|_| !self.stopped);
        self.showing_notes = severity.is_some();
        let Some(severity) = severity else { return };
        if severity == Severity::Error && self.options.most_errors == Some(self.errors) {
            return self.report(sources, Position::NOWHERE, TOO_MANY, &[&{ self.errors }]);
        }
        self.errors += usize::from(matches!(severity, Severity::Error | Severity::Fatal));
        self.rejections += usize::from(matches!(message.kind, Kind::Error | Kind::Fatal));
        self.stopped = severity == Severity::Fatal;
        self.renderer.diagnostic(sources, names, position, severity, message, arguments);
    }

    fn severity(&self, sources: &SourceMap, position: Position, kind: Kind) -> Option<Severity> {
        let warning = match kind {
            Kind::Fatal => return Some(Severity::Fatal),
            Kind::Error => return Some(Severity::Error),
            Kind::Note => return self.showing_notes.then_some(Severity::Note),
            Kind::Remark => return Some(Severity::Note),
            Kind::Warning(warning) | Kind::Violation(warning) => warning,
        };
        if !self.is_enabled(warning) {
            return None;
        }
        // A header that says `#warning`, or that calls a function with that attribute, means to be heard.
        if !matches!(warning, Warning::Cpp | Warning::AttributeWarning)
            && !self.is_enabled(Warning::SystemHeaders)
            && sources.is_system(position)
        {
            return None;
        }
        match self.zones.state(sources, position, warning) {
            State::Off => None,
            State::Error => Some(Severity::Error),
            State::On if self.options.pedantic_errors && kind == Kind::Violation(warning) => Some(Severity::Error),
            State::On | State::NeverError => Some(Severity::Warning),
        }
    }

    /// Whether `warning` can be shown at all: the test that lets a stage skip a check. A pragma may
    /// turn one on half-way through a file.
    #[inline]
    pub fn is_enabled(&self, warning: Warning) -> bool {
        self.zones.is_ever_enabled(warning)
    }

    /// The level that the command line gives a warning, if it gives one.
    pub fn level(&self, warning: Warning) -> Option<u8> {
        self.options.level(warning)
    }

    /// Obeys a `#pragma GCC diagnostic` for all that comes after `trail` (see [`SourceMap::trail`]).
    pub fn change(&mut self, trail: Vec<Position>, change: Change) {
        if !self.options.silent {
            self.zones.change(trail, change);
        }
    }

    #[inline]
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// How many errors there have been, apart from warnings that an option turned into errors.
    #[inline]
    pub fn rejections(&self) -> usize {
        self.rejections
    }

    /// Whether a fatal error has ended the compilation.
    #[inline]
    pub fn has_stopped(&self) -> bool {
        self.stopped
    }

    /// Adds text that takes its turn among the diagnostics, such as the lines of `-H`.
    pub fn print(&mut self, text: &[u8]) {
        self.renderer.text.extend_from_slice(text);
    }

    /// The text of all that has been reported since the last call.
    pub fn take_text(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.renderer.text)
    }
}
