//! Where things end: words, numbers, quotes, comments and lines. These functions only look at bytes.
//!
//! Every text is followed by [`PADDING`](base::source::PADDING), so they read sixteen bytes at a
//! time and never test for the end: a newline or a zero stops each of them first.

mod skip;
mod token;

pub use skip::*;
pub use token::*;

use base::language::{Language, Standard};
use wide::u8x16;

/// The choices that change where one token ends and the next begins.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub digraphs: bool,
    /// `u"..."` and `U"..."`.
    pub unicode_prefixes: bool,
    /// Digit separators and `u8'x'`.
    pub c23: bool,
    pub scope_operator: bool,
    /// In assembly, `$` marks a constant and is no part of a name.
    pub dollars: bool,
    /// In assembly, `\ucafe` is a macro's argument.
    pub universal_names: bool,
    /// For text that is passed over without being made into tokens. Strict C89 has them only in system headers.
    pub line_comments: bool,
}

impl Dialect {
    pub fn new(language: &Language, assembly: bool) -> Dialect {
        let since = |standard| language.standard >= standard && !assembly;
        Dialect {
            digraphs: language.gnu || language.standard >= Standard::C95,
            unicode_prefixes: since(Standard::C11) || language.gnu && since(Standard::C99),
            c23: since(Standard::C23),
            scope_operator: language.gnu || since(Standard::C23),
            dollars: !assembly,
            universal_names: !assembly,
            line_comments: true,
        }
    }
}

#[inline(always)]
fn chunk(text: &[u8], at: usize) -> u8x16 {
    u8x16::from_array(text[at..at + 16].try_into().expect("the range is sixteen bytes long"))
}

#[inline(always)]
fn equal(chunk: u8x16, byte: u8) -> u8x16 {
    chunk.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn between(chunk: u8x16, low: u8, high: u8) -> u8x16 {
    equal((chunk - u8x16::splat(low)).saturating_sub(u8x16::splat(high - low)), 0)
}

/// The first byte from `at` on for which `stops` sets a bit.
#[inline(always)]
fn find(text: &[u8], mut at: usize, stops: impl Fn(u8x16) -> u32) -> usize {
    loop {
        match stops(chunk(text, at)) {
            0 => at += 16,
            found => return at + found.trailing_zeros() as usize,
        }
    }
}

#[inline(always)]
fn find_any<const N: usize>(text: &[u8], at: usize, bytes: [u8; N]) -> usize {
    find(text, at, |chunk| bytes.iter().fold(u8x16::ZERO, |found, &byte| found | equal(chunk, byte)).to_bitmask())
}

/// The end of a run of ASCII letters, digits and underscores.
#[inline(always)]
pub fn word_end(text: &[u8], at: usize) -> usize {
    find(text, at, |chunk| {
        let letters = between(chunk | u8x16::splat(0x20), b'a', b'z');
        (letters | between(chunk, b'0', b'9') | equal(chunk, b'_')).to_bitmask() ^ 0xffff
    })
}

/// The end of a run of spaces and tabs.
#[inline(always)]
pub fn indentation_end(text: &[u8], at: usize) -> usize {
    find(text, at, |chunk| (equal(chunk, b' ') | equal(chunk, b'\t')).to_bitmask() ^ 0xffff)
}

#[inline]
pub fn count_newlines(text: &[u8], start: usize, end: usize) -> u32 {
    let in_chunk = |at: usize| equal(chunk(text, at), b'\n').to_bitmask() & ((1 << (end - at).min(16)) - 1);
    (start..end).step_by(16).map(|at| in_chunk(at).count_ones()).sum()
}

#[inline]
fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | 0x0b | 0x0c)
}

#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || byte >= 0x80
}

/// Steps over any backslash-newlines at `at`. As in gcc, blanks may come between the two.
#[inline]
pub fn after_splices(text: &[u8], mut at: usize) -> usize {
    while text[at] == b'\\' {
        let newline = at + 1 + text[at + 1..].iter().take_while(|&&byte| is_blank(byte)).count();
        if text[newline] != b'\n' {
            break;
        }
        at = newline + 1;
    }
    at
}

#[inline]
fn before_blanks(text: &[u8], at: usize) -> usize {
    at - text[..at].iter().rev().take_while(|&&byte| is_blank(byte)).count()
}

/// Where the backslash is, if the byte at `newline` ends a splice.
#[inline]
fn splice_start(text: &[u8], newline: usize) -> Option<usize> {
    let backslash = before_blanks(text, newline).checked_sub(1)?;
    (text[newline] == b'\n' && text[backslash] == b'\\').then_some(backslash)
}

pub fn number_end(text: &[u8], start: usize, dialect: Dialect) -> usize {
    let mut at = start + 1;
    loop {
        at = word_end(text, at);
        match text[at] {
            b'.' | 0x80.. => {}
            b'$' if dialect.dollars => {}
            b'+' | b'-'
                if matches!(text[at - 1], b'e' | b'E' | b'p' | b'P') && text[..at - 1].last() != Some(&b'\'') => {}
            b'\'' if dialect.c23 && (text[at + 1].is_ascii_alphanumeric() || text[at + 1] == b'_') => {}
            _ => return at,
        }
        at += 1;
    }
}

/// The end of the literal whose opening quote is at `start`, or else the newline that cuts it short.
#[inline]
pub fn quoted_end(text: &[u8], start: usize) -> Result<usize, usize> {
    let (quote, mut at) = (text[start], start + 1);
    loop {
        at = find_any(text, at, [quote, b'\\', b'\n']);
        match text[at] {
            b'\n' => return Err(at),
            b'\\' => at += 1 + usize::from(text[at + 1] != b'\n'),
            _ => return Ok(at + 1),
        }
    }
}

/// Like [`quoted_end`], but goes on over splices, and takes the end of the line for a missing quote.
fn spliced_quote_end(text: &[u8], start: usize) -> usize {
    let unspliced = match quoted_end(text, start) {
        Err(newline) if splice_start(text, newline).is_some() => None,
        Ok(end) | Err(end) => Some(end),
    };
    unspliced.unwrap_or_else(|| {
        let (mut at, mut escaped) = (after_splices(text, start + 1), false);
        while text[at] != b'\n' && (escaped || text[at] != text[start]) {
            escaped = !escaped && text[at] == b'\\';
            at = after_splices(text, at + 1);
        }
        at + usize::from(text[at] != b'\n')
    })
}

pub enum Comment {
    /// Ends before this newline.
    Line(usize),
    Block(usize),
    Unterminated,
}

/// The comment that the slash at `start` opens, if it opens one. The file stops at `end`.
#[inline]
pub fn comment(text: &[u8], start: usize, end: usize) -> Option<Comment> {
    let second = after_splices(text, start + 1);
    match text[second] {
        b'*' => Some(block_comment_end(text, second + 1, end).map_or(Comment::Unterminated, Comment::Block)),
        b'/' => Some(Comment::Line(logical_line_end(text, second))),
        _ => None,
    }
}

impl Comment {
    #[inline]
    pub fn end_or(&self, end_of_file: usize) -> usize {
        match *self {
            Comment::Line(end) | Comment::Block(end) => end,
            Comment::Unterminated => end_of_file,
        }
    }
}

/// Comments are full of stars but have few slashes, so the search is for the slash.
fn block_comment_end(text: &[u8], inside: usize, end: usize) -> Option<usize> {
    let mut from = inside;
    loop {
        let slash = from + memchr::memchr(b'/', text.get(from..end)?)?;
        let mut before = slash - 1;
        while text[before] == b'\n'
            && let Some(backslash) = splice_start(text, before)
        {
            before = backslash - 1;
        }
        if text[before] == b'*' && before >= inside {
            return Some(slash + 1);
        }
        from = slash + 1;
    }
}

fn logical_line_end(text: &[u8], mut at: usize) -> usize {
    loop {
        at = find_any(text, at, *b"\n");
        if splice_start(text, at).is_none() {
            return at;
        }
        at += 1;
    }
}
