//! The words of a script.
//!
//! What makes a word depends on where it stands: `a*b` is a product in an expression and a pattern
//! in a list of sections. So there is no stream of tokens; the parser asks for the kind it expects.

use crate::Bytes;
use base::{Error, Result, error};
use std::path::Path;

/// Real scripts nest a few levels deep. This keeps a malformed one from overflowing the stack.
const DEEPEST_NESTING: u32 = 500;

/// Scripts pasted from web pages have these. As part of a pattern, one would make it match nothing.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

#[derive(Clone, Copy)]
pub enum Word {
    /// A symbol, a number or a keyword.
    Symbol,
    /// The name of an output section.
    Section,
    /// A file's name or a pattern.
    Path,
    /// A pattern in a version script.
    Versioned,
}

impl Word {
    #[inline]
    fn allows(self, byte: u8) -> bool {
        byte.is_ascii_alphanumeric()
            || matches!(byte, b'_' | b'.' | b'$' | 0x80..)
            || match self {
                Word::Symbol => false,
                Word::Section => matches!(byte, b'/' | b'-' | b'+' | b'~' | b'\\' | b'*'),
                Word::Path => byte > b' ' && !matches!(byte, b'(' | b')' | b'{' | b'}' | b';' | b',' | b'"'),
                Word::Versioned => matches!(byte, b'*' | b'?' | b'[' | b']' | b'-' | b'!' | b'^' | b'\\'),
            }
    }
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    path: &'a Path,
    text: Bytes,
    /// What is still to be read. It never starts with a blank or a comment.
    pub rest: Bytes,
    depth: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(path: &'a Path, text: Bytes) -> Result<Lexer<'a>> {
        let rest = base::source::plain_text(text).map_err(|cause| Error::io("read", path, &cause))?;
        let mut lexer = Lexer { path, text, rest, depth: 0 };
        lexer.advance(0);
        Ok(lexer)
    }

    /// A lexer for a file that this one includes.
    pub fn include<'b>(&self, path: &'b Path, text: Bytes) -> Result<Lexer<'b>> {
        Ok(Lexer { depth: self.depth, ..Lexer::new(path, text)? })
    }

    pub fn advance(&mut self, length: usize) -> Bytes {
        let (taken, mut rest) = self.rest.split_at(length);
        loop {
            rest = rest.trim_ascii_start();
            let end = match rest {
                [b'/', b'*', comment @ ..] => comment.windows(2).position(|pair| pair == b"*/").map(|end| end + 4),
                [b'#', ..] => Some(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())),
                _ if rest.starts_with(NO_BREAK_SPACE) => Some(NO_BREAK_SPACE.len()),
                _ => None,
            };
            let Some(end) = end else { break };
            rest = &rest[end..];
        }
        self.rest = rest;
        taken
    }

    /// Takes the punctuation `mark`, if it is next.
    #[inline]
    pub fn eat(&mut self, mark: &str) -> bool {
        let found = self.rest.starts_with(mark.as_bytes());
        if found {
            self.advance(mark.len());
        }
        found
    }

    pub fn expect(&mut self, mark: &str) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("'{mark}'"))) }
    }

    #[inline]
    pub fn peek(&self, kind: Word) -> Bytes {
        let mut length = 0;
        loop {
            length += match self.rest[length..] {
                [b':', b':', ..] if matches!(kind, Word::Versioned) => 2,
                [byte, ..] if kind.allows(byte) && !self.rest[length..].starts_with(NO_BREAK_SPACE) => 1,
                _ => return &self.rest[..length],
            };
        }
    }

    #[inline]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.rest.starts_with(keyword.as_bytes()) && self.peek(Word::Symbol).len() == keyword.len() && self.eat(keyword)
    }

    pub fn at_quote(&self) -> bool {
        self.rest.starts_with(b"\"")
    }

    /// Takes a word, or anything in double quotes.
    pub fn word(&mut self, kind: Word) -> Result<Bytes> {
        if self.at_quote() {
            let length = memchr::memchr(b'"', &self.rest[1..]).ok_or_else(|| self.error("unterminated string"))?;
            return Ok(&self.advance(length + 2)[1..=length]);
        }
        match self.peek(kind).len() {
            0 => Err(self.unexpected("a name")),
            length => Ok(self.advance(length)),
        }
    }

    /// Runs `inner` one level deeper.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.deepen()?;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    pub fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            Err(self.error(&format!("the script nests more than {DEEPEST_NESTING} deep")))
        } else {
            Ok(())
        }
    }

    /// `( INNER )`
    pub fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let result = self.nested(inner)?;
        self.expect(")")?;
        Ok(result)
    }

    /// `OPEN ITEM... CLOSE`, with or without commas between the items.
    pub fn list(&mut self, [open, close]: [&str; 2], mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(open)?;
        while !self.eat(close) {
            if !self.eat(",") && !self.eat(";") {
                self.nested(&mut item)?;
            }
        }
        Ok(())
    }

    pub fn unexpected(&self, wanted: &str) -> Error {
        let found = &self.rest[..self.peek(Word::Path).len().clamp(1, 40).min(self.rest.len())];
        match found {
            [] => self.error(&format!("syntax error: expected {wanted} at the end of the script")),
            _ => self.error(&format!("syntax error: expected {wanted} before '{}'", found.escape_ascii())),
        }
    }

    pub fn error(&self, message: &str) -> Error {
        let line = 1 + memchr::memchr_iter(b'\n', &self.text[..self.text.len() - self.rest.len()]).count();
        error!("{}:{line}: {message}", self.path.display())
    }
}

pub const PARENTHESES: [&str; 2] = ["(", ")"];
pub const BRACES: [&str; 2] = ["{", "}"];
