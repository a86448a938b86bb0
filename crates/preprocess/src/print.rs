//! The text of `-E`.
//!
//! Each token is written on the line that it came from, so that a compiler which reads the text
//! reports the same places. Short gaps are filled with newlines; long ones, and changes of file, get
//! a line marker: `# LINE "FILE"`, then 1 for entering, 2 for returning and 3 for a system header.

use crate::event::{Event, Step};
use crate::macros::Form;
use crate::spelling::escape;
use crate::token::{Kind, Token, flag};
use crate::{Preprocessor, Syntax, scan};
use base::source::{Position, SourceMap};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// What the text shows.
#[derive(Clone, Copy, Default)]
pub struct Listing {
    /// `-P`.
    pub omits_markers: bool,
    /// `-C`.
    pub keeps_comments: bool,
    pub macros: Macros,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Macros {
    #[default]
    Hidden,
    /// `-dD`: each definition, in its place.
    InPlace,
    /// `-dM`: only the definitions that stand at the end.
    Only,
}

const CHUNK: usize = 128 << 10;
/// A gap of this many lines is cheaper as a marker.
const LONG_GAP: u32 = 8;

struct Printer {
    out: Vec<u8>,
    has_markers: bool,
    /// The source line that the output has reached, and whether anything is on it yet.
    line: u32,
    is_midline: bool,
    in_directive: bool,
    /// The end of a marker for the current file: its quoted name, and its system flags.
    file: Vec<u8>,
    is_system: bool,
    /// A place in the current file whose line is known, from which others are counted.
    landmark: (Position, u32),
    previous: Kind,
}

impl Preprocessor<'_> {
    /// Reads all the input and throws the tokens away, for the sake of its macros or dependencies.
    pub fn run_to_end(&mut self) {
        while self.next_token().kind != Kind::EndOfInput {}
    }

    /// Reads all the input and writes it as text.
    pub fn print(&mut self, listing: Listing, output: &mut dyn Write) -> io::Result<()> {
        if listing.macros == Macros::Only {
            self.run_to_end();
            return output.write_all(&self.all_definitions());
        }
        (self.is_printing, self.keeps_comments) = (true, listing.keeps_comments);
        self.files.records_macros |= listing.macros == Macros::InPlace;
        let mut printer = Printer::new(!listing.omits_markers, self.main_path());
        while self.ready.last().is_none_or(|last| last.kind != Kind::EndOfInput) {
            self.refill();
            printer.tokens(self, &self.ready);
            if printer.out.len() >= CHUNK {
                printer.flush(output)?;
            }
        }
        output.write_all(&printer.out)
    }

    fn all_definitions(&mut self) -> Vec<u8> {
        let mut text = Vec::new();
        for id in self.macros.all.ids() {
            let definition = &self.macros.all[id];
            if self.macros.named(definition.name) == Some(id) && matches!(definition.form, Form::Unread | Form::Read(_))
            {
                text.extend([b"#define ", &self.definition_text(id)[..], b"\n"].concat());
            }
        }
        text
    }
}

impl Printer {
    fn new(has_markers: bool, main_path: &Path) -> Printer {
        let (out, file, landmark) = (Vec::with_capacity(CHUNK + CHUNK / 4), Vec::new(), (Position::NOWHERE, 0));
        let previous = Kind::EndOfInput;
        let mut printer = Printer {
            out,
            has_markers,
            line: 0,
            is_midline: false,
            in_directive: false,
            file,
            is_system: false,
            landmark,
            previous,
        };
        for path in [main_path, Path::new("<built-in>"), Path::new("<command-line>")] {
            printer.change_file(path, false, 0, Step::Stay);
        }
        printer
    }

    /// Keeps the last byte, which the next token may need to be held apart from.
    fn flush(&mut self, output: &mut dyn Write) -> io::Result<()> {
        let written = self.out.len() - 1;
        output.write_all(&self.out[..written])?;
        self.out.drain(..written);
        Ok(())
    }

    /// Tokens that stand side by side in the file are copied from it in one piece.
    fn tokens(&mut self, preprocessor: &Preprocessor, mut tokens: &[Token]) {
        let text = preprocessor.context.sources.text();
        while let [first, rest @ ..] = tokens {
            tokens = rest;
            if !first.has(flag::IN_PLACE) || first.is_control() {
                self.token(preprocessor, *first);
                continue;
            }
            let start = first.position.0 as usize;
            self.separate(preprocessor, *first, text[start]);
            let (mut last, mut end) = (first, start + usize::from(first.length));
            while let [next, rest @ ..] = tokens
                && let gap = u8::from(text[end] == b' ')
                && next.flags & (flag::IN_PLACE | flag::SPACING) == flag::IN_PLACE | (gap * flag::SPACE)
                && next.position.0 as usize == end + usize::from(gap)
            {
                (last, end, tokens) = (next, next.position.0 as usize + usize::from(next.length), rest);
            }
            self.out.extend_from_slice(&text[start..end]);
            self.previous = last.kind;
        }
    }

    /// A comment, a splice or a macro call may have spanned lines. An expansion itself stays on one,
    /// and so does a line of assembly, which a newline would end.
    #[inline]
    fn is_on_later_line(&mut self, preprocessor: &Preprocessor, token: Token) -> bool {
        token.flags & (flag::SPACE | flag::IN_PLACE | flag::ARGUMENT) == flag::SPACE | flag::IN_PLACE
            && self.has_markers
            && !self.in_directive
            && preprocessor.options.syntax != Syntax::Assembly
            && self.line_of(&preprocessor.context.sources, token.position) > self.line
    }

    /// Writes what must come between the last token and this one, whose text starts with `first`.
    #[inline]
    fn separate(&mut self, preprocessor: &Preprocessor, token: Token, first: u8) {
        if token.has(flag::LINE_START) || !self.is_midline || self.is_on_later_line(preprocessor, token) {
            self.start_line(&preprocessor.context.sources, token);
        } else if token.has(flag::SPACE) || self.would_join(token.kind, first) {
            self.out.push(b' ');
        }
    }

    #[inline]
    fn token(&mut self, preprocessor: &Preprocessor, token: Token) {
        let sources = &preprocessor.context.sources;
        match token.kind {
            Kind::Event => return self.event(preprocessor, &preprocessor.files.events[token.data as usize]),
            Kind::Pragma => return self.directive(sources, token.position, b"#pragma"),
            Kind::EndOfDirective | Kind::EndOfInput => return self.end_line(),
            _ => {}
        }
        let spelling = preprocessor.spelling(token);
        self.separate(preprocessor, token, spelling.first().copied().unwrap_or_default());
        match *spelling {
            [only] => self.out.push(only),
            _ => preprocessor.write_token(token, &mut self.out),
        }
        self.previous = token.kind;
        if token.kind == Kind::Comment {
            self.line += memchr::memchr_iter(b'\n', spelling).count() as u32;
        }
    }

    /// Whether the token, written right after the last, would be read back as something else.
    #[inline]
    fn would_join(&self, kind: Kind, first: u8) -> bool {
        let Some(&last) = self.out.last().filter(|_| !matches!(kind, Kind::LeftParenthesis | Kind::RightParenthesis))
        else {
            return false;
        };
        let is_word = kind == Kind::Embedded || scan::is_word_byte(first) && kind != Kind::Stray;
        match self.previous {
            Kind::Identifier => is_word || matches!((last, first), (b'L' | b'u' | b'U' | b'8', b'"' | b'\'')),
            Kind::Number | Kind::Embedded => {
                is_word
                    || first == b'.'
                    || kind == Kind::Character
                    || matches!((last | 0x20, first), (b'e' | b'p', b'+' | b'-'))
            }
            Kind::Dot => first == b'.' || first.is_ascii_digit(),
            Kind::Slash => matches!(first, b'/' | b'*' | b'='),
            Kind::Less | Kind::Percent | Kind::Colon if scan::digraph(&[last, first]).is_some() => true,
            Kind::Hash if (last, first) == (b':', b'%') => true,
            Kind::Pragma => true,
            kind => kind.punctuation().is_some_and(|before| match *before.as_bytes() {
                [only] => scan::punctuator([only, first, 0]).1 > 1,
                [one, two] => scan::punctuator([one, two, first]).1 > 2,
                _ => false,
            }),
        }
    }

    fn start_line(&mut self, sources: &SourceMap, token: Token) {
        let position = self.move_to(sources, token.position);
        let before = sources.text()[..position.0 as usize].iter().rev();
        let indentation = before.take_while(|&&byte| byte == b' ' || byte == b'\t').count();
        // A `#` that a macro made must not be taken for a directive.
        let least = usize::from(token.kind == Kind::Hash && token.position.is_in_macro());
        self.out.resize(self.out.len() + indentation.max(least), b' ');
        self.is_midline = true;
    }

    fn end_line(&mut self) {
        self.in_directive = false;
        if std::mem::take(&mut self.is_midline) {
            self.out.push(b'\n');
            self.line = self.line.wrapping_add(1);
        }
    }

    /// Starts a new line that stands for the one where `position` is. Returns its place in the file.
    fn move_to(&mut self, sources: &SourceMap, position: Position) -> Position {
        self.end_line();
        let position = sources.outermost(position);
        if self.has_markers {
            let line = self.line_of(sources, position);
            match line.checked_sub(self.line) {
                Some(gap @ 0..LONG_GAP) => self.out.resize(self.out.len() + gap as usize, b'\n'),
                _ => self.marker(line, Step::Stay),
            }
            self.line = line;
        }
        position
    }

    fn line_of(&mut self, sources: &SourceMap, position: Position) -> u32 {
        let (known, line) = self.landmark;
        if position < known {
            return sources.locate(position).map_or(line, |location| location.line);
        }
        let newlines = scan::count_newlines(sources.text(), known.0 as usize, position.0 as usize);
        self.landmark = (position, line.wrapping_add(newlines));
        self.landmark.1
    }

    fn marker(&mut self, line: u32, step: Step) {
        self.line = line;
        if self.has_markers {
            let step = match step {
                Step::Stay => "",
                Step::Enter => " 1",
                Step::Return => " 2",
            };
            let ending = if self.is_system { " 3 4\n" } else { "\n" };
            for piece in
                [b"# ", line.to_string().as_bytes(), b" \"", &self.file, b"\"", step.as_bytes(), ending.as_bytes()]
            {
                self.out.extend_from_slice(piece);
            }
        }
    }

    fn change_file(&mut self, path: &Path, is_system: bool, line: u32, step: Step) {
        self.end_line();
        self.file.clear();
        escape(path.as_os_str().as_bytes(), &mut self.file);
        self.is_system = is_system;
        self.marker(line, step);
    }

    fn directive(&mut self, sources: &SourceMap, position: Position, text: &[u8]) {
        self.move_to(sources, position);
        self.out.extend_from_slice(text);
        (self.is_midline, self.in_directive, self.previous) = (true, true, Kind::Pragma);
    }

    fn event(&mut self, preprocessor: &Preprocessor, event: &Event) {
        let (sources, names) = (&preprocessor.context.sources, &preprocessor.context.names);
        match *event {
            Event::Move { step, from, to } => self.move_between_files(preprocessor, step, from, to),
            Event::Define { position, ref text } => {
                self.directive(sources, position, &[b"#define ", &text[..]].concat())
            }
            Event::Undefine { position, name } => {
                self.directive(sources, position, &[b"#undef ", names.bytes(name)].concat())
            }
            Event::Verbatim { position, ref text } => self.directive(sources, position, text),
        }
        self.end_line();
    }

    fn move_between_files(&mut self, preprocessor: &Preprocessor, step: Step, from: Position, to: Position) {
        let sources = &preprocessor.context.sources;
        if step == Step::Enter && from != Position::NOWHERE {
            self.move_to(sources, from);
        }
        let Some(location) = sources.locate(to) else {
            return self.change_file(Path::new("<command-line>"), false, 0, step);
        };
        self.landmark = (to, location.line);
        // The opening markers have named the two sources of predefined macros already.
        let is_predefinition =
            from == Position::NOWHERE && step == Step::Stay && location.path != preprocessor.main_path();
        if !is_predefinition || preprocessor.files.records_macros {
            self.change_file(location.path, location.is_system && !is_predefinition, location.line, step);
        }
    }
}
