//! Bytes to tokens, in two tiers.
//!
//! The quick scanner takes the tokens that make up nearly all of any program, and calls everything
//! else [`Unusual`](Kind::Unusual). The careful one then copies the text without its splices, and
//! measures the copy with the whole grammar of tokens.

use crate::scan::{self, Comment};
use crate::token::{Kind, LONG, Token, flag};
use crate::{BATCH, Preprocessor, Syntax, message};
use base::Id;
use base::diagnostic::Warning;
use base::language::Standard;
use base::name::Names;
use base::source::{PADDING, Position};
use std::ops::Range;

/// The place being read in a file.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub at: usize,
    pub end: usize,
    /// What has been passed since the last token.
    pub flags: u8,
    /// A newline ends the directive, and is not passed.
    pub in_directive: bool,
}

impl Cursor {
    pub fn at_start_of(range: Range<u32>) -> Cursor {
        Cursor { at: range.start as usize, end: range.end as usize, flags: flag::SPACING, in_directive: false }
    }

    /// For reading the rest of a directive, or text that stands for one.
    fn inside_directive(range: Range<u32>) -> Cursor {
        Cursor { flags: 0, in_directive: true, ..Cursor::at_start_of(range) }
    }

    pub fn position(self) -> Position {
        Position(self.at as u32)
    }
}

/// What the quick scanner does with a token's first byte.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Letter,
    /// A punctuator, unless the next byte joins it.
    Punctuator,
    Newline,
    Blank,
    Digit,
    Quote,
    Other,
}

#[derive(Clone, Copy)]
struct Byte {
    class: Class,
    alone: Kind,
    /// As a first byte: a bit for each group of bytes that might continue the token.
    joins: u8,
    /// As a following byte: its group's bit.
    group: u8,
}

/// The groups of bytes that can continue a token, and the first bytes of the tokens they continue.
const JOINS: [(&[u8], &[u8]); 6] = [
    (b"=\\", b"<>=!+-*/%&|^:.#"),
    (b"<>:%", b"<>:%-"),
    (b"+-&|#", b"+-&|#"),
    (b"/*", b"/"),
    (b".0123456789", b"."),
    (b"\"'$\\", b""),
];

/// The group of the bytes that may continue a word.
const AFTER_WORD: u8 = 1 << 5;

static BYTES: [Byte; 256] = {
    let mut bytes = [Byte { class: Class::Other, alone: Kind::Stray, joins: 0, group: 0 }; 256];
    let mut index = 0;
    while index < 256 {
        bytes[index] = describe(index as u8);
        index += 1;
    }
    bytes
};

const fn describe(byte: u8) -> Byte {
    const fn holds(bytes: &[u8], byte: u8) -> bool {
        matches!(bytes, [first, rest @ ..] if *first == byte || holds(rest, byte))
    }
    let (alone, _) = scan::punctuator([byte, 0, 0]);
    let class = match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => Class::Letter,
        b'0'..=b'9' => Class::Digit,
        b'\n' => Class::Newline,
        b' ' | b'\t' | b'\r' | 0x0b | 0x0c => Class::Blank,
        b'"' | b'\'' => Class::Quote,
        b'#' => Class::Other,
        _ if matches!(alone, Kind::Stray) => Class::Other,
        _ => Class::Punctuator,
    };
    let (mut joins, mut group, mut bit) = (0, if byte >= 0x80 { AFTER_WORD } else { 0 }, 0);
    while bit < JOINS.len() {
        group |= (holds(JOINS[bit].0, byte) as u8) << bit;
        joins |= (holds(JOINS[bit].1, byte) as u8) << bit;
        bit += 1;
    }
    Byte { class, alone, joins, group }
}

/// The quick scanner. The cursor stays at the start of an unusual token.
#[inline(always)]
fn scan_token(text: &[u8], names: &mut Names, cursor: &mut Cursor, dialect: scan::Dialect) -> Token {
    let (mut start, mut flags) = (cursor.at, cursor.flags);
    // One space or none is a coin toss, so it must not be a branch.
    let space = text[start] == b' ';
    (start, flags) = (start + usize::from(space), flags | (u8::from(space) * flag::SPACE));
    let (kind, end, data) = loop {
        let first = BYTES[usize::from(text[start])];
        if first.class == Class::Punctuator {
            if first.joins & BYTES[usize::from(text[start + 1])].group == 0 {
                break (first.alone, start + 1, 0);
            }
            let (kind, length) = compound_punctuator(text, start);
            break (kind, start + length, 0);
        } else if first.class == Class::Letter {
            let end = scan::word_end(text, start);
            if BYTES[usize::from(text[end])].group & AFTER_WORD != 0 || end - start >= usize::from(LONG) {
                break (Kind::Unusual, start, 0);
            }
            break (Kind::Identifier, end, names.intern_prefix(&text[start..], end - start).index() as u32);
        } else if first.class == Class::Newline {
            if cursor.in_directive {
                break (Kind::EndOfDirective, start, 0);
            }
            (start, flags) = (scan::indentation_end(text, start + 1), flag::SPACING);
        } else if first.class == Class::Blank {
            (start, flags) = (scan::indentation_end(text, start + 1), flags | flag::SPACE);
        } else {
            let (kind, end) = simple_literal(text, start, dialect).unwrap_or((Kind::Unusual, start));
            break (kind, end, start as u32);
        }
    };
    (cursor.at, cursor.flags) = (end, 0);
    Token { kind, flags: flags | flag::IN_PLACE, length: (end - start) as u16, position: Position(start as u32), data }
        .whole()
}

#[inline]
fn compound_punctuator(text: &[u8], start: usize) -> (Kind, usize) {
    match text[start..start + 3] {
        [b'/', b'*' | b'/', _] | [b'.' | b':', ..] | [b'<' | b'%', b':' | b'%' | b'>', _] => (Kind::Unusual, 0),
        [_, b'\\', _] | [_, _, b'\\'] => (Kind::Unusual, 0),
        [first, second, third] => scan::punctuator([first, second, third]),
        _ => (Kind::Unusual, 0),
    }
}

#[inline]
fn simple_literal(text: &[u8], start: usize, dialect: scan::Dialect) -> Option<(Kind, usize)> {
    let (kind, end) = match text[start] {
        b'0'..=b'9' => (Kind::Number, scan::number_end(text, start, dialect)),
        b'"' => (Kind::String, scan::quoted_end(text, start).ok()?),
        b'\'' => (Kind::Character, scan::quoted_end(text, start).ok()?),
        _ => return None,
    };
    (end - start < usize::from(LONG) && !matches!(text[end], b'\\' | b'\'')).then_some((kind, end))
}

impl Preprocessor<'_> {
    /// The next token of the file.
    #[inline(never)]
    pub(crate) fn lex(&mut self) -> Token {
        loop {
            let token =
                scan_token(self.context.sources.text(), &mut self.context.names, &mut self.cursor, self.dialect);
            if token.kind != Kind::Unusual {
                return token;
            } else if let Some(token) = self.lex_unusual(token.flags) {
                return token;
            }
        }
    }

    /// Sends tokens straight from the file to the output, and returns the first that needs thought
    /// or has no room. Most of the time spent on a program's own text is spent here.
    #[inline(never)]
    pub(crate) fn lex_plain_run(&mut self) -> Token {
        loop {
            let (text, names) = (self.context.sources.text(), &mut self.context.names);
            let mut cursor = Cursor { in_directive: false, ..self.cursor };
            let token = loop {
                let token = scan_token(text, names, &mut cursor, self.dialect);
                let is_macro = token.kind == Kind::Identifier && self.macros.named(token.name()).is_some();
                if is_macro || token.kind == Kind::Unusual || self.ready.len() >= BATCH {
                    break token;
                }
                self.ready.push(token);
            };
            self.cursor = cursor;
            if token.kind != Kind::Unusual {
                return token;
            } else if let Some(token) = self.lex_unusual(token.flags) {
                return token;
            }
        }
    }

    /// Reads a token, or else passes a comment or a splice.
    fn lex_unusual(&mut self, flags: u8) -> Option<Token> {
        let (text, Cursor { at, end, .. }, flags) = (self.context.sources.text(), self.cursor, flags & flag::SPACING);
        let token = |kind| Token::new(kind, Position(at as u32), 0).with_flags(flags);
        match text[at] {
            b'#' if flags & flag::LINE_START != 0 && !matches!(text[at + 1], b'#' | b'\\') => {
                self.cursor.at += 1;
                return Some(token(Kind::Directive));
            }
            b'/' if let Some(comment) = scan::comment(text, at, end) => return self.comment(comment, flags),
            b'\\'
                if let after = scan::after_splices(text, at)
                    && after > at =>
            {
                (self.cursor.at, self.cursor.flags) = (after, flags);
            }
            0 if at >= end => return Some(Token { position: Position(end as u32), ..token(Kind::EndOfInput) }),
            0 => {
                self.cursor.at += text[at..end].iter().take_while(|&&byte| byte == 0).count();
                self.cursor.flags = flags | flag::SPACE;
                self.report(Position(at as u32), message::NULL_CHARACTER, &[]);
            }
            _ => return Some(self.lex_carefully(flags)),
        }
        None
    }

    #[inline]
    fn comment(&mut self, comment: Comment, flags: u8) -> Option<Token> {
        let (start, end) = (self.cursor.at, comment.end_or(self.cursor.end));
        let position = Position(start as u32);
        let language = &self.context.language;
        match comment {
            Comment::Unterminated => self.report(position, message::UNTERMINATED_COMMENT, &[]),
            // A macro's body may be read long after its file was left.
            Comment::Line(_) if language.standard < Standard::C99 && !self.context.sources.is_system(position) => {
                // In strict C89 this is a division, and a comment may well follow it.
                let may_divide = self.context.sources.text()[start + 2] == b'*' || self.cursor.in_directive;
                if may_divide && !language.gnu {
                    return Some(self.lex_carefully(flags));
                }
                let message = if language.gnu { message::GNU_LINE_COMMENT } else { message::LINE_COMMENT };
                if !std::mem::replace(&mut self.has_met_line_comment, true) {
                    self.report(position, message, &[]);
                }
            }
            _ if self.context.diagnostics.is_enabled(Warning::Comment) && !self.in_system_file() => {
                self.check_comment(&comment, start..end);
            }
            _ => {}
        }
        self.cursor.at = end;
        if self.keeps_comments && !self.cursor.in_directive {
            return Some(Token { flags, ..self.spelt_at(Kind::Comment, position, start as u32..end as u32) });
        }
        self.cursor.flags = flags | flag::SPACE;
        None
    }

    fn check_comment(&mut self, comment: &Comment, range: Range<usize>) {
        let inside = &self.context.sources.text()[range.start + 2..range.end];
        let opens = |&slash: &usize| inside.get(slash + 1) == Some(&b'*') && inside.get(slash + 2) != Some(&b'/');
        if let Comment::Line(_) = comment {
            if memchr::memchr(b'\n', inside).is_some() {
                self.report(Position(range.start as u32), message::CONTINUED_COMMENT, &[]);
            }
        } else if let Some(offset) = memchr::memchr_iter(b'/', inside).find(opens) {
            self.report(Position((range.start + 2 + offset) as u32), message::NESTED_COMMENT, &[]);
        }
    }

    /// The careful scanner.
    fn lex_carefully(&mut self, flags: u8) -> Token {
        let (start, position) = (self.cursor.at, self.cursor.position());
        let mut copy = std::mem::take(&mut self.spelling_buffer);
        let (kind, length) = self.measure_unspliced(&mut copy);
        let text = self.context.sources.text();
        let end = (0..length).fold(start, |at, _| scan::after_splices(text, at) + 1);
        self.cursor.at = end;
        let mut token = match kind {
            Kind::Number | Kind::Character | Kind::String | Kind::Stray if end - start == length => {
                self.spelt_at(kind, position, start as u32..end as u32)
            }
            _ => self.make_token(kind, position, &copy[..length]),
        };
        if kind == Kind::Stray
            && self.options.syntax != Syntax::Assembly
            && let Some(&quote) = copy[..length].iter().find(|&&byte| byte == b'"' || byte == b'\'')
        {
            self.report(position, message::UNTERMINATED_QUOTE, &[&char::from(quote)]);
        }
        self.spelling_buffer = copy;
        token.flags |= flags;
        if kind == Kind::Hash && flags & flag::LINE_START != 0 {
            Token { kind: Kind::Directive, ..token }
        } else {
            token
        }
    }

    /// Copies ever more of the line, until the first token ends well before the copy does.
    fn measure_unspliced(&self, copy: &mut Vec<u8>) -> (Kind, usize) {
        /// A universal character name, which is the furthest that the end of a token depends on.
        const LOOKAHEAD: usize = 10;
        let (text, mut at, mut wanted) = (self.context.sources.text(), self.cursor.at, 16);
        copy.clear();
        loop {
            while copy.len() < wanted && text[at] != b'\n' {
                copy.push(text[at]);
                at = scan::after_splices(text, at + 1);
            }
            let copied = copy.len();
            copy.extend_from_slice(PADDING);
            let (kind, length) = scan::measure(copy, self.dialect);
            if length + LOOKAHEAD <= copied || text[at] == b'\n' {
                return (kind, length);
            }
            copy.truncate(copied);
            wanted *= 4;
        }
    }

    /// Runs `read` on the directive in `range`, then goes back to where the file had got to.
    pub(crate) fn reading<R>(&mut self, range: Range<u32>, read: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.cursor, Cursor::inside_directive(range));
        let result = read(self);
        self.cursor = outer;
        result
    }
}
