//! The kind and length of the token that some text starts with.

use super::*;
use crate::token::Kind;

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
