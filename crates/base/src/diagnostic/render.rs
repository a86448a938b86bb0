//! The text of a diagnostic: the includes that led to it, gcc's first line, which editors parse, the
//! source with a caret, and the macros that were being expanded.

use super::{Kind, Message, Severity};
use crate::name::Names;
use crate::source::{Location, Position, SourceMap};
use std::fmt::Display;
use std::os::unix::ffi::OsStrExt;

#[derive(Clone, Copy, Default)]
pub struct Style {
    /// `-fdiagnostics-color`.
    pub colour: bool,
    /// `-fno-diagnostics-show-caret`.
    pub hide_source: bool,
    /// `-fno-diagnostics-show-option`.
    pub hide_option: bool,
}

const BOLD: &str = "01";
const TAB_STOP: usize = 8;
/// How much of a long line is shown on each side of the caret.
const MOST_CONTEXT: usize = 200;
/// How many of the innermost, and of the outermost, macro expansions get a note.
const MOST_EXPANSIONS: usize = 5;

impl Severity {
    fn label_and_colour(self) -> (&'static str, &'static str) {
        match self {
            Severity::Note => ("note: ", "01;36"),
            Severity::Warning => ("warning: ", "01;35"),
            Severity::Error => ("error: ", "01;31"),
            Severity::Fatal => ("fatal error: ", "01;31"),
        }
    }
}

#[derive(Default)]
pub(super) struct Renderer {
    pub(super) text: Vec<u8>,
    style: Style,
    /// The `#include` whose chain was shown last. It is not repeated.
    last_include: Option<Position>,
}

impl Renderer {
    pub(super) fn new(style: Style) -> Renderer {
        Renderer { style, ..Renderer::default() }
    }

    pub(super) fn diagnostic(
        &mut self,
        sources: &SourceMap,
        names: Option<&Names>,
        mut position: Position,
        severity: Severity,
        message: Message,
        arguments: &[&dyn Display],
    ) {
        // The insides of a system macro are not the user's to change.
        while let Some(expansion) = sources.expansion(position).filter(|_| sources.is_system(position)) {
            position = expansion.invocation;
        }
        let text = fill(message.text, arguments) + &self.option_tag(message.kind, severity);
        self.located(sources, position, severity, &text);
        let outward = std::iter::successors(sources.expansion(position), |inner| sources.expansion(inner.invocation));
        let expansions: Vec<_> = outward.collect();
        for (depth, expansion) in expansions.iter().enumerate() {
            if depth < MOST_EXPANSIONS || depth + MOST_EXPANSIONS >= expansions.len() {
                let name = names.map(|names| format!(" '{}'", names.show(expansion.name))).unwrap_or_default();
                self.located(sources, expansion.invocation, Severity::Note, &format!("in expansion of macro{name}"));
            }
        }
    }

    fn option_tag(&self, kind: Kind, severity: Severity) -> String {
        let (Kind::Warning(warning) | Kind::Violation(warning)) = kind else { return String::new() };
        match (warning.name(), severity) {
            _ if self.style.hide_option => String::new(),
            ("", Severity::Error) => " [-Werror]".into(),
            ("", _) => String::new(),
            (name, Severity::Error) => format!(" [-Werror={name}]"),
            (name, _) => format!(" [-W{name}]"),
        }
    }

    fn located(&mut self, sources: &SourceMap, position: Position, severity: Severity, text: &str) {
        let position = sources.spelling(position);
        let (label, colour) = severity.label_and_colour();
        let location = sources.locate(position);
        let excerpt = location.map(|location| Excerpt::new(sources.line_text(position), location));
        match location.zip(excerpt.as_ref()) {
            Some((location, excerpt)) => {
                self.include_chain(sources, location.included_from);
                self.place(location, &format!(":{}:", excerpt.column));
            }
            None => self.paint(BOLD, b"cc1:"),
        }
        self.text.push(b' ');
        self.paint(colour, label.as_bytes());
        self.text.extend(text.bytes().chain(*b"\n"));
        if let Some(excerpt) = excerpt.filter(|_| !self.style.hide_source) {
            self.excerpt(&excerpt, colour);
        }
    }

    fn include_chain(&mut self, sources: &SourceMap, included_from: Option<Position>) {
        if std::mem::replace(&mut self.last_include, included_from) == included_from {
            return;
        }
        let mut next = included_from.and_then(|position| sources.locate(position));
        let mut lead = "In file included from ";
        while let Some(location) = next {
            next = location.included_from.and_then(|position| sources.locate(position));
            self.text.extend(std::mem::replace(&mut lead, "                 from ").bytes());
            self.place(location, "");
            self.text.extend(if next.is_some() { b",\n" } else { b":\n" });
        }
    }

    fn place(&mut self, location: Location, rest: &str) {
        let rest = format!(":{}{rest}", location.line);
        self.paint(BOLD, &[location.path.as_os_str().as_bytes(), rest.as_bytes()].concat());
    }

    fn excerpt(&mut self, Excerpt { line, before, marked, after, .. }: &Excerpt, colour: &str) {
        let margin = format!("{line:5}");
        self.text.extend(format!("{margin} | {before}").bytes());
        self.paint(colour, marked.as_bytes());
        self.text.extend(format!("{after}\n{0:1$} | {0:2$}", "", margin.len(), before.chars().count()).bytes());
        self.paint(colour, format!("{:~<1$}", "^", marked.chars().count()).as_bytes());
        self.text.push(b'\n');
    }

    fn paint(&mut self, colour: &str, text: &[u8]) {
        match self.style.colour {
            true => self.text.extend([b"\x1b[", colour.as_bytes(), b"m", text, b"\x1b[m"].concat()),
            false => self.text.extend(text),
        }
    }
}

/// A source line as a terminal shows it, split around the word that is meant.
struct Excerpt {
    line: u32,
    /// In characters, from 1.
    column: usize,
    before: String,
    marked: String,
    after: String,
}

impl Excerpt {
    fn new(text: &[u8], location: Location) -> Excerpt {
        let (before, rest) = text.split_at(text.len().min(location.column as usize - 1));
        let (hidden, before) = before.split_at(before.len().saturating_sub(MOST_CONTEXT));
        let rest = &rest[..rest.len().min(MOST_CONTEXT)];
        let word = rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80);
        let (marked, after) = rest.split_at(word.count().max(1).min(rest.len()));
        let before = displayed(before, 0);
        let width = before.chars().count();
        let (marked, after) = (displayed(marked, width), displayed(after, width + marked.len()));
        Excerpt { line: location.line, column: hidden.len() + width + 1, before, marked, after }
    }
}

/// Turns tabs into spaces, and keeps other control characters away from the terminal.
fn displayed(text: &[u8], mut column: usize) -> String {
    let mut shown = String::new();
    for character in String::from_utf8_lossy(text).chars() {
        let width = if character == '\t' { TAB_STOP - column % TAB_STOP } else { 1 };
        shown.extend(std::iter::repeat_n(if character.is_control() { ' ' } else { character }, width));
        column += width;
    }
    shown
}

/// A template may leave its last arguments out.
fn fill(template: &str, arguments: &[&dyn Display]) -> String {
    let (mut pieces, mut arguments) = (template.split("{}"), arguments.iter().map(ToString::to_string));
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + &arguments.next().unwrap_or_default() + piece)
}
