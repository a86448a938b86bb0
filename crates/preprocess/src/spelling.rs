//! From text to a token that is spelt so, and from tokens back to text.

use crate::token::{Kind, LONG, Token, flag};
use crate::{Preprocessor, literal, message, scan};
use base::Id;
use base::source::Position;
use std::ops::Range;

impl Preprocessor<'_> {
    /// A token whose spelling is in no file, or not in one piece.
    pub(crate) fn make_token(&mut self, kind: Kind, position: Position, spelling: &[u8]) -> Token {
        if let Some(usual) = kind.punctuation() {
            let flags = if usual.as_bytes() == spelling { 0 } else { flag::DIGRAPH };
            return Token { flags, ..Token::new(kind, position, 0) };
        } else if kind == Kind::Identifier {
            let name = match spelling.contains(&b'\\') {
                true => self.decode_identifier(spelling, position),
                false => self.context.names.intern(spelling),
            };
            return Token::new(kind, position, name.index() as u32);
        }
        let range = self.store(position, &[spelling]);
        self.spelt_at(kind, position, range)
    }

    /// Adds text that belongs to no file to the source map.
    pub(crate) fn store(&mut self, position: Position, pieces: &[&[u8]]) -> Range<u32> {
        let stored = self.context.sources.add_text_with(|text| {
            pieces.iter().for_each(|piece| text.extend_from_slice(piece));
            Ok(())
        });
        stored.unwrap_or_else(|cause| {
            self.stop(position, message::OUT_OF_ROOM, &[&cause]);
            0..0
        })
    }

    /// Universal character names become UTF-8, so that either spelling gives the same name.
    fn decode_identifier(&mut self, mut rest: &[u8], position: Position) -> base::name::Name {
        let mut decoded = Vec::new();
        while let [first, after @ ..] = rest {
            let Some((code, length)) = literal::universal_name(after).filter(|_| *first == b'\\') else {
                decoded.push(*first);
                rest = after;
                continue;
            };
            match literal::universal_character(code).filter(|&character| scan::may_be_in_identifier(character)) {
                Some(
                    '\u{300}'..='\u{36f}' | '\u{1dc0}'..='\u{1dff}' | '\u{20d0}'..='\u{20ff}' | '\u{fe20}'..='\u{fe2f}',
                ) if decoded.is_empty() => {
                    self.report(position, message::NOT_AT_START, &[&after[..length].escape_ascii()]);
                    decoded.push(b'_');
                }
                Some(character) => decoded.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                None => self.report(position, message::NOT_IN_IDENTIFIER, &[&after[..length].escape_ascii()]),
            }
            rest = &after[length..];
        }
        self.context.names.intern(&decoded)
    }

    pub(crate) fn spelt_at(&mut self, kind: Kind, position: Position, range: Range<u32>) -> Token {
        if range.len() < usize::from(LONG) {
            return Token { length: range.len() as u16, ..Token::new(kind, position, range.start) };
        }
        self.long_spellings.push(range);
        Token { length: LONG, ..Token::new(kind, position, self.long_spellings.len() as u32 - 1) }
    }

    /// How the token is written, without splices. For [`Kind::Embedded`], the bytes themselves.
    #[inline]
    pub fn spelling(&self, token: Token) -> &[u8] {
        match token.kind {
            Kind::Identifier => self.context.names.bytes(token.name()),
            Kind::Number | Kind::Character | Kind::String | Kind::Embedded | Kind::Stray | Kind::Comment => {
                let range = match token.length {
                    LONG => self.long_spellings[token.data as usize].clone(),
                    length => token.data..token.data + u32::from(length),
                };
                &self.context.sources.text()[range.start as usize..range.end as usize]
            }
            _ => token.punctuation().as_bytes(),
        }
    }

    pub(crate) fn show(&self, token: Token) -> String {
        String::from_utf8_lossy(self.spelling(token)).into_owned()
    }

    /// Appends a token as source text.
    #[inline]
    pub(crate) fn write_token(&self, token: Token, out: &mut Vec<u8>) {
        if token.kind != Kind::Embedded {
            return out.extend_from_slice(self.spelling(token));
        }
        for byte in self.spelling(token) {
            let digits = [byte / 100, byte / 10 % 10, byte % 10].map(|digit| b'0' + digit);
            out.extend_from_slice(&digits[usize::from(*byte < 100) + usize::from(*byte < 10)..]);
            out.push(b',');
        }
        out.pop();
    }

    /// Tokens as text, with one space wherever they have any.
    pub(crate) fn text_of(&self, tokens: &[Token]) -> Vec<u8> {
        let mut text = Vec::new();
        for &token in tokens {
            if token.has(flag::SPACE) && !text.is_empty() {
                text.push(b' ');
            }
            self.write_token(token, &mut text);
        }
        text
    }

    /// The contents of a plain string literal, with its escapes decoded.
    pub(crate) fn string_value(&self, token: Token) -> Option<Vec<u8>> {
        let spelling = self.spelling(token);
        (token.kind == Kind::String && spelling[0] == b'"').then(|| {
            let mut value = Vec::new();
            literal::string(spelling, 1, &mut value, &mut Vec::new());
            value
        })
    }
}

/// Appends `text` as it must be written between double quotes.
pub fn escape(text: &[u8], out: &mut Vec<u8>) {
    for &byte in text {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            b'\n' => out.extend(b"\\n"),
            _ => out.push(byte),
        }
    }
}
