//! The parser for GNU syntax. It works a statement at a time, with no tokens and no tree: a statement is any
//! number of labels and then an assignment, a directive, a macro's invocation or an instruction.
//!
//! It needs answers that a plain stream cannot give (`.if end - start > 8`), so it writes to the object writer.

mod conditions;
pub mod cursor;
mod data;
mod debug;
mod directive;
mod expression;
mod macro_text;
mod macros;
mod sections;
mod statements;
mod symbols;

pub use data::Alignment;
pub use expression::{DEEPEST_EXPRESSION, Precedence};

use crate::object::{ObjectWriter, Origin};
use base::timer::{self, Phase};
use base::{HashMap, Result, bail};
use cursor::Cursor;
use statements::Statements;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// How deep macros, repeats and included files may nest.
const DEEPEST_NESTING: u32 = 200;
/// How much text they may add up to.
const MOST_EXPANDED_BYTES: usize = 1 << 28;

/// What one piece of text leaves for the next. One `asm` statement may use a macro that another defined.
#[derive(Default)]
pub struct State {
    pub x86: crate::x86::syntax::State,
    pub risc: crate::risc::syntax::State,
    /// The text may name the code generator's temporaries.
    pub is_inline: bool,
    conditions: conditions::Conditions,
    macros: macros::Macros,
    sections: sections::History,
    numbered_labels: HashMap<u32, symbols::NumberedLabel>,
    /// From `.eqv`: expressions that are worked out afresh at each use.
    formulas: HashMap<Vec<u8>, Vec<u8>>,
    /// The flag of `.loc` that holds until it is changed.
    is_not_statement: bool,
    nesting: u32,
    expanded_bytes: usize,
    expression_depth: u32,
    stop: Option<Stop>,
}

/// A reason to leave the rest of the text unread.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    ExitMacro,
    End,
}

pub struct Parser<'a> {
    pub out: &'a mut ObjectWriter,
    pub state: &'a mut State,
}

impl ObjectWriter {
    pub(crate) fn read_file(&mut self, path: &Path, text: &[u8]) {
        let name = if path == "-" { b"{standard input}" } else { path.as_os_str().as_bytes() };
        match readable(text) {
            Ok(text) => timer::time(Phase::Assemble, || self.read(text, name, 1, false)),
            Err(cause) => {
                let origin = Origin { file: Some(self.report.files.intern(name)), line: 1 };
                self.report.error_at(origin, cause);
            }
        }
    }

    /// Assembles text that starts at this line of this file.
    pub(crate) fn read(&mut self, text: &[u8], file: &[u8], line: u32, is_inline: bool) {
        let outer_origin = self.report.origin;
        let origin = Origin { file: Some(self.report.files.intern(file)), line };
        let mut state = self.parser_state.take().unwrap_or_else(|| self.first_state(origin));
        (state.is_inline, state.stop) = (is_inline, None);
        Parser { out: self, state: &mut state }.read(Statements::new(text, origin, false));
        (self.parser_state, self.report.origin) = (Some(state), outer_origin);
    }

    fn first_state(&mut self, origin: Origin) -> Box<State> {
        let mut state = Box::<State>::default();
        state.x86 = crate::x86::syntax::State::new(self.options.x86);
        state.macros.is_alternate = self.options.alternate_macros;
        for definition in self.options.definitions.clone() {
            Parser { out: self, state: &mut state }.read(Statements::new(definition.as_bytes(), origin, true));
        }
        state
    }

    /// Reports what the text left unfinished.
    pub(crate) fn finish_reading(&mut self) {
        if let Some(mut state) = self.parser_state.take() {
            let mut parser = Parser { out: self, state: &mut state };
            parser.check_conditions_closed();
            parser.check_numbered_labels();
        }
    }
}

impl Parser<'_> {
    fn read(&mut self, mut source: Statements) {
        source.comments = self.out.machine.comments;
        while self.state.stop.is_none() && !self.out.report.has_given_up() {
            let Some((text, origin)) = source.next(&mut self.out.report.files) else { break };
            self.out.report.origin = origin;
            if self.out.listing.is_some() && self.state.nesting == 0 {
                self.out.mark_statement(source.start);
            }
            let cursor = &mut Cursor::new(&text);
            let result = if self.state.conditions.is_skipping() {
                self.skipped_statement(cursor)
            } else {
                self.statement(cursor, &mut source)
            };
            if let Err(error) = result {
                let has_false_space = memchr::memmem::find(&text, "\u{a0}".as_bytes()).is_some();
                let hint = if has_false_space { " (the line has a no-break space, U+00A0)" } else { "" };
                self.out.report.error(format_args!("{error}{hint}"));
            }
        }
    }

    /// Reads an included file or an expansion.
    fn read_nested(&mut self, source: Statements) {
        if self.state.nesting >= DEEPEST_NESTING {
            return self
                .out
                .report
                .give_up(format_args!("macros, repeats and includes nest more than {DEEPEST_NESTING} deep"));
        }
        if self.may_expand(source.text.len()) {
            self.state.expanded_bytes += source.text.len() + 1;
            self.state.nesting += 1;
            self.read(source);
            self.state.nesting -= 1;
        }
    }

    /// Whether there is room for so much more text. If not, the assembly is over.
    fn may_expand(&mut self, bytes: usize) -> bool {
        if self.state.expanded_bytes.saturating_add(bytes) > MOST_EXPANDED_BYTES {
            self.out
                .report
                .give_up(format_args!("macros, repeats and includes expand to more than {MOST_EXPANDED_BYTES} bytes"));
        }
        !self.out.report.has_given_up()
    }

    #[inline]
    fn statement(&mut self, cursor: &mut Cursor, source: &mut Statements) -> Result<()> {
        loop {
            let start = *cursor;
            let quoted;
            let word = match cursor.peek() {
                b'\n' | b'/' | b'#' => return Ok(()),
                b'"' => {
                    quoted = cursor.string()?;
                    &quoted
                }
                _ => cursor.word(),
            };
            match (word, cursor.peek()) {
                ([_, ..], b':') => {
                    cursor.take(1);
                    self.label(word)?;
                    continue;
                }
                ([_, ..], b'=') => self.assignment(word, cursor)?,
                ([b'.', ..], _) if self.directive(word, cursor, source)? => {}
                _ if self.invoke_macro(word, cursor)? => {}
                ([b'.', ..], _) => bail!("unknown pseudo-op: `{}'", cursor::show(word)),
                _ => match self.out.machine.family {
                    None => self.x86_instruction(word, cursor, start.rest)?,
                    Some(family) => self.risc_instruction(family, word, cursor, start.rest)?,
                },
            }
            return cursor.expect_end();
        }
    }
}

/// The text of a file, unless it was saved in a form that we would misread.
fn readable(contents: &[u8]) -> io::Result<&[u8]> {
    let text = base::source::plain_text(contents)?;
    // A carriage return counts as a space, so a first comment would swallow such a file whole.
    if memchr::memchr(b'\n', text).is_none() && text.trim_ascii_end().contains(&b'\r') {
        return Err(io::Error::other("the lines end in carriage returns; save the file with LF or CRLF"));
    }
    Ok(text)
}

/// A name in lower case, if it is short enough to be a directive's.
#[inline]
pub fn lowered<'b>(word: &[u8], buffer: &'b mut [u8; 24]) -> &'b [u8] {
    let name = buffer.get_mut(..word.len()).unwrap_or_default();
    name.iter_mut().zip(word).for_each(|(slot, letter)| *slot = letter.to_ascii_lowercase());
    name
}

/// The first word of a statement that is not a label, and what stands before it.
fn word_after_labels<'s>(cursor: &mut Cursor<'s>) -> (&'s [u8], &'s [u8]) {
    let whole = cursor.rest;
    loop {
        let labels = &whole[..whole.len() - cursor.rest.len()];
        let word = cursor.take_while(|byte| cursor::is_in_name(byte) || matches!(byte, b'\\' | b'@'));
        if word.is_empty() || !cursor.eat(b':') {
            return (word, labels);
        }
    }
}
