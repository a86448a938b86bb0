//! Where things end: words, numbers, quotes, comments and lines. These functions only look at bytes.
//!
//! Every text is followed by [`PADDING`](base::source::PADDING), so they read sixteen bytes at a
//! time and never test for the end: a newline or a zero stops each of them first.

use crate::token::Kind;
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

/// Steps over the comment or literal that starts at `at`, or the number that it is in, or else over one byte.
#[inline]
pub fn step(text: &[u8], at: usize, end: usize, dialect: Dialect) -> usize {
    match text[at] {
        b'/' => match comment(text, at, end) {
            Some(Comment::Line(_)) if !dialect.line_comments => at + 1,
            found => found.map_or(at + 1, |comment| comment.end_or(end)),
        },
        b'\''
            if dialect.c23
                && let Some(end) = number_around(text, at, dialect) =>
        {
            end
        }
        b'"' | b'\'' => spliced_quote_end(text, at),
        _ => at + 1,
    }
}

/// If the quote is the first digit separator in a number, the end of that number.
#[cold]
fn number_around(text: &[u8], quote: usize, dialect: Dialect) -> Option<usize> {
    let may_be_in_number = |byte: &&u8| is_word_byte(**byte) || matches!(byte, b'.' | b'+' | b'-');
    let mut at = quote - text[..quote].iter().rev().take_while(may_be_in_number).count();
    while at < quote {
        at = match text[at] {
            b'0'..=b'9' => number_end(text, at, dialect),
            _ => at + text[at..quote].iter().take_while(|&&byte| is_word_byte(byte)).count().max(1),
        };
    }
    (at > quote).then_some(at)
}

/// Where the `<` or `"` is, if a header's name comes next in the directive.
#[inline]
pub fn header_name_start(text: &[u8], at: usize, end: usize) -> Option<usize> {
    let mut at = indentation_end(text, at);
    loop {
        at = match text[at] {
            b'<' | b'"' => return Some(at),
            b'/' if let Some(Comment::Block(after)) = comment(text, at, end) => after,
            b'\\' => Some(after_splices(text, at)).filter(|&after| after > at)?,
            byte if is_blank(byte) => at + 1,
            _ => return None,
        };
    }
}

/// The end of the header's name at `open`, if it is closed. `take` is given each piece of it between the splices.
#[inline]
pub fn header_name_end(text: &[u8], open: usize, mut take: impl FnMut(&[u8])) -> Option<usize> {
    let (closer, mut at) = (if text[open] == b'<' { b'>' } else { b'"' }, open + 1);
    loop {
        let stop = find_any(text, at, [closer, b'\n']);
        if text[stop] == closer {
            take(&text[at..stop]);
            return Some(stop + 1);
        }
        take(&text[at..splice_start(text, stop)?]);
        at = stop + 1;
    }
}

/// The newline that ends the directive that `at` is in.
#[inline]
pub fn directive_end(text: &[u8], mut at: usize, end: usize, dialect: Dialect) -> usize {
    loop {
        at = find_any(text, at, *b"\n/\"'");
        if text[at] == b'\n' && splice_start(text, at).is_none() {
            return at;
        }
        at = step(text, at, end, dialect);
    }
}

/// The end of the list at `open`, if it is a few different names between commas and nothing else.
pub fn plain_parameters_end(text: &[u8], open: usize) -> Option<usize> {
    let (mut names, mut at): ([&[u8]; 8], _) = ([&[]; 8], open);
    for count in 0..names.len() {
        let start = indentation_end(text, at + 1);
        at = word_end(text, start);
        let name = &text[start..at];
        if name.first().is_none_or(u8::is_ascii_digit) || name.starts_with(b"__VA_") || names[..count].contains(&name) {
            return None;
        }
        names[count] = name;
        if text[at] != b',' {
            break;
        }
    }
    (text[at] == b')').then_some(at + 1)
}

/// Whether the text has no `#`, `%:`, `__VA_` or quote, which are what can go wrong in a macro's body.
pub fn has_only_plain_tokens(text: &[u8], mut at: usize, end: usize) -> bool {
    loop {
        at = find_any(text, at, *b"#%V\"'\n");
        match text[at] {
            _ if at >= end => return true,
            b'%' if text[at + 1] != b':' => {}
            b'V' if !text[at - 2..].starts_with(b"__VA_") => {}
            b'\n' => {}
            _ => return false,
        }
        at += 1;
    }
}

/// The first byte from `at` on that is not white space or in a comment.
pub fn next_significant(text: &[u8], mut at: usize, end: usize) -> usize {
    while at < end {
        at = match text[at] {
            byte if byte == b'\n' || is_blank(byte) => at + 1,
            b'/' if let Some(comment) = comment(text, at, end) => comment.end_or(end),
            _ => break,
        };
    }
    at
}

/// In a group that is being skipped: the place just after the next `#` that starts a line.
pub fn next_directive(text: &[u8], mut at: usize, end: usize, dialect: Dialect) -> Option<usize> {
    // The end of the last comment that had only blanks and comments before it on its line.
    let mut leading_comment_end = 0;
    while at < end {
        let found = find_any(text, at, *b"#/\"'%\0");
        at = step(text, found, end, dialect);
        match text[found] {
            b'#' if starts_line(text, found, leading_comment_end) => return Some(at),
            b'%' if dialect.digraphs && text[at] == b':' && starts_line(text, found, leading_comment_end) => {
                return Some(at + 1);
            }
            b'/' if at > found + 1 && starts_line(text, found, leading_comment_end) => leading_comment_end = at,
            _ => {}
        }
    }
    None
}

#[inline]
fn starts_line(text: &[u8], mut at: usize, leading_comment_end: usize) -> bool {
    loop {
        at = before_blanks(text, at);
        match splice_start(text, at - 1) {
            Some(backslash) => at = backslash,
            None => return text[at - 1] == b'\n' || at == leading_comment_end,
        }
    }
}

/// The kind and length of the punctuator that `bytes` start with, digraphs aside.
#[inline(always)]
pub const fn punctuator(bytes: [u8; 3]) -> (Kind, usize) {
    use Kind::*;
    match &bytes {
        b"..." => (Ellipsis, 3),
        b"<<=" => (LessLessEqual, 3),
        b">>=" => (GreaterGreaterEqual, 3),
        [b'-', b'>', _] => (Arrow, 2),
        [b'+', b'+', _] => (PlusPlus, 2),
        [b'-', b'-', _] => (MinusMinus, 2),
        [b'<', b'<', _] => (LessLess, 2),
        [b'>', b'>', _] => (GreaterGreater, 2),
        [b'&', b'&', _] => (AmpersandAmpersand, 2),
        [b'|', b'|', _] => (BarBar, 2),
        [b'#', b'#', _] => (HashHash, 2),
        [b':', b':', _] => (ColonColon, 2),
        [b'<', b'=', _] => (LessEqual, 2),
        [b'>', b'=', _] => (GreaterEqual, 2),
        [b'=', b'=', _] => (EqualEqual, 2),
        [b'!', b'=', _] => (BangEqual, 2),
        [b'+', b'=', _] => (PlusEqual, 2),
        [b'-', b'=', _] => (MinusEqual, 2),
        [b'*', b'=', _] => (StarEqual, 2),
        [b'/', b'=', _] => (SlashEqual, 2),
        [b'%', b'=', _] => (PercentEqual, 2),
        [b'&', b'=', _] => (AmpersandEqual, 2),
        [b'|', b'=', _] => (BarEqual, 2),
        [b'^', b'=', _] => (CaretEqual, 2),
        [first, ..] => (SINGLES[*first as usize], 1),
    }
}

/// The token that each byte is by itself.
static SINGLES: [Kind; 256] = {
    let (mut singles, mut kinds) = ([Kind::Stray; 256], Kind::ALL);
    while let [kind, rest @ ..] = kinds {
        if let Some(spelling) = kind.punctuation()
            && let [byte] = spelling.as_bytes()
        {
            singles[*byte as usize] = *kind;
        }
        kinds = rest;
    }
    singles
};

pub fn digraph(text: &[u8]) -> Option<(Kind, usize)> {
    Some(match text {
        [b'%', b':', b'%', b':', ..] => (Kind::HashHash, 4),
        [b'%', b':', ..] => (Kind::Hash, 2),
        [b'<', b':', ..] => (Kind::LeftBracket, 2),
        [b':', b'>', ..] => (Kind::RightBracket, 2),
        [b'<', b'%', ..] => (Kind::LeftBrace, 2),
        [b'%', b'>', ..] => (Kind::RightBrace, 2),
        _ => return None,
    })
}

/// The kind and length of the token at the start of `text`, which has no splices.
pub fn measure(text: &[u8], dialect: Dialect) -> (Kind, usize) {
    if let Some(quote) = opening_quote(text, dialect) {
        return match quoted_end(text, quote) {
            Ok(end) => (if text[quote] == b'"' { Kind::String } else { Kind::Character }, end),
            Err(newline) => (Kind::Stray, newline),
        };
    }
    match text {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_end(text, 0, dialect)),
        _ if let end @ 1.. = identifier_end(text, dialect) => (Kind::Identifier, end),
        _ if let Some(digraph) = digraph(text).filter(|_| dialect.digraphs) => digraph,
        [b':', b':', ..] if !dialect.scope_operator => (Kind::Colon, 1),
        _ => punctuator([text[0], text[1], text[2]]),
    }
}

fn opening_quote(text: &[u8], dialect: Dialect) -> Option<usize> {
    match text {
        [b'"' | b'\'', ..] => Some(0),
        [b'L', b'"' | b'\'', ..] => Some(1),
        [b'u' | b'U', b'"' | b'\'', ..] if dialect.unicode_prefixes => Some(1),
        [b'u', b'8', b'"', ..] if dialect.unicode_prefixes => Some(2),
        [b'u', b'8', b'\'', ..] if dialect.c23 => Some(2),
        _ => None,
    }
}

fn identifier_end(text: &[u8], dialect: Dialect) -> usize {
    let mut at = 0;
    loop {
        at = word_end(text, at);
        let extra = match text[at] {
            b'$' if dialect.dollars => Some(1),
            b'\\' if dialect.universal_names => {
                crate::literal::universal_name(&text[at + 1..]).map(|(_, length)| length + 1)
            }
            0x80.. => first_character(&text[at..at + 4]).filter(|&c| may_be_in_identifier(c)).map(char::len_utf8),
            _ => None,
        };
        let Some(length) = extra else { return at };
        at += length;
    }
}

fn first_character(bytes: &[u8]) -> Option<char> {
    bytes.utf8_chunks().next()?.valid().chars().next()
}

/// C17 annex D.1.
pub fn may_be_in_identifier(character: char) -> bool {
    let code = u32::from(character);
    matches!(code, 0x24 | 0xa8 | 0xaa | 0xad | 0xaf | 0xb2..=0xb5 | 0xb7..=0xba | 0xbc..=0xbe | 0xc0..=0xd6)
        || matches!(code, 0xd8..=0xf6 | 0xf8..=0x167f | 0x1681..=0x180d | 0x180f..=0x1fff | 0x200b..=0x200d)
        || matches!(code, 0x202a..=0x202e | 0x203f | 0x2040 | 0x2054 | 0x2060..=0x218f | 0x2460..=0x24ff)
        || matches!(code, 0x2776..=0x2793 | 0x2c00..=0x2dff | 0x2e80..=0x2fff | 0x3004..=0x3007 | 0x3021..=0x302f)
        || matches!(code, 0x3031..=0xd7ff | 0xf900..=0xfd3d | 0xfd40..=0xfdcf | 0xfdf0..=0xfe44 | 0xfe47..=0xfffd)
        || (0x1_0000..0xf_0000).contains(&code) && code & 0xffff <= 0xfffd
}

/// The character that `??` and `third` stand for (C17 5.2.1.1).
pub fn trigraph(third: u8) -> Option<u8> {
    b"=(/)'<!>-".iter().position(|&byte| byte == third).map(|index| b"#[\\]^{|}~"[index])
}
