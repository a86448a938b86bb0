//! Reads the words, numbers and strings of one statement.

use super::statements::{character_length, quoted_length};
use base::{Error, Result, bail, error};
use std::borrow::Cow;

const IS_IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0u8);
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$');
        byte += 1;
    }
    table
};

#[inline]
pub fn is_in_name(byte: u8) -> bool {
    IS_IN_NAME[usize::from(byte)]
}

/// What is left of a statement. Every method skips the spaces before what it reads.
#[derive(Clone, Copy)]
pub struct Cursor<'s> {
    pub rest: &'s [u8],
}

impl<'s> Cursor<'s> {
    #[inline]
    pub fn new(text: &'s [u8]) -> Cursor<'s> {
        Cursor { rest: text }
    }

    /// The next byte, or a new line at the end.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        loop {
            match self.rest {
                [b' ' | b'\t' | b'\r' | b'\x0c', rest @ ..] => self.rest = rest,
                [byte, ..] => return *byte,
                [] => return b'\n',
            }
        }
    }

    #[inline]
    pub fn is_at_end(&mut self) -> bool {
        self.peek() == b'\n'
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> &'s [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    #[inline]
    pub fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'s [u8] {
        self.peek();
        self.take(self.rest.iter().position(|&byte| !is_wanted(byte)).unwrap_or(self.rest.len()))
    }

    pub fn take_rest(&mut self) -> &'s [u8] {
        self.take(self.rest.len()).trim_ascii()
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == byte;
        self.take(is_there.into());
        is_there
    }

    /// Takes the next word if it is this one, in either case.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.attempt(|cursor| cursor.word().eq_ignore_ascii_case(word.as_bytes()).then_some(())).is_some()
    }

    /// Moves on only if `read` finds what it is after.
    #[inline]
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Cursor<'s>) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(&format!("`{}'", char::from(byte)))) }
    }

    #[inline]
    pub fn expect_end(&mut self) -> Result<()> {
        if self.is_at_end() { Ok(()) } else { Err(error!("junk `{}' at end of line", show(self.rest))) }
    }

    #[cold]
    pub fn expected(&mut self, what: &str) -> Error {
        if self.is_at_end() {
            error!("expected {what} at end of line")
        } else {
            error!("expected {what} before `{}'", show(self.rest))
        }
    }

    /// Letters, digits and the other bytes of a name; perhaps none.
    #[inline]
    pub fn word(&mut self) -> &'s [u8] {
        self.take_while(is_in_name)
    }

    /// A symbol's name, which may be in quotes.
    #[inline]
    pub fn name(&mut self) -> Result<Cow<'s, [u8]>> {
        match self.peek() {
            b'"' => self.string(),
            first if is_in_name(first) && !first.is_ascii_digit() => Ok(self.word().into()),
            _ => Err(self.expected("a symbol's name")),
        }
    }

    /// A string, or everything up to a comma or a space.
    pub fn loose_name(&mut self) -> Result<Cow<'s, [u8]>> {
        match self.peek() {
            b'"' => self.string(),
            b'\n' | b',' => Err(self.expected("a name")),
            _ => Ok(self.take_while(|byte| byte != b',' && !byte.is_ascii_whitespace()).into()),
        }
    }

    /// A whole number, written as in C or with `0b` for binary.
    #[inline]
    pub fn integer(&mut self) -> Result<u128> {
        let word = self.word();
        parse_integer(word).ok_or_else(|| error!("bad number `{}'", show(word)))
    }

    /// Takes a short number that no operator follows, which is what most expressions are.
    #[inline]
    pub fn lone_number(&mut self) -> Option<i64> {
        let is_negative = self.peek() == b'-';
        let (radix, digits) = match &self.rest[is_negative.into()..] {
            [b'0', b'x', digits @ ..] => (16, digits),
            [b'0', b'0'..=b'9', ..] => return None,
            digits => (10, digits),
        };
        let (mut number, mut length) = (0, 0);
        while let Some(digit) =
            digits.get(length).and_then(|&digit| char::from(digit).to_digit(radix)).filter(|_| length < 15)
        {
            (number, length) = (number * i64::from(radix) + i64::from(digit), length + 1);
        }
        let rest = &digits[length..];
        let is_alone = length > 0 && matches!(rest, [] | [b',' | b'(' | b']', ..] | [b' ', b'0'..=b'9', ..]);
        is_alone.then(|| {
            self.rest = rest;
            if is_negative { -number } else { number }
        })
    }

    pub fn character(&mut self) -> Result<u8> {
        match *self.take(character_length(self.rest)) {
            [_, b'\\', escaped, ..] => Ok(unescape(escaped)),
            [_, byte, ..] => Ok(byte),
            _ => bail!("expected a character after the quote"),
        }
    }

    pub fn string(&mut self) -> Result<Cow<'s, [u8]>> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let Some(inside) = self.take(quoted_length(self.rest))[1..].strip_suffix(b"\"") else {
            bail!("unterminated string")
        };
        if !inside.contains(&b'\\') {
            return Ok(inside.into());
        }
        let (mut bytes, mut inside) = (Vec::with_capacity(inside.len()), Cursor::new(inside));
        while let [byte, rest @ ..] = inside.rest {
            inside.rest = rest;
            bytes.push(if *byte == b'\\' { inside.escape()? } else { *byte });
        }
        Ok(bytes.into())
    }

    fn escape(&mut self) -> Result<u8> {
        let (skipped, radix, most) = match self.rest {
            [] => bail!("unterminated string"),
            [b'0'..=b'7', ..] => (0, 8, 3),
            [b'x' | b'X', ..] => (1, 16, usize::MAX),
            _ => return Ok(unescape(self.take(1)[0])),
        };
        let digits = self.rest[skipped..].iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
        let (count, value) = digits.fold((0, 0u32), |(count, value), digit| (count + 1, (value * radix + digit) % 256));
        self.take(skipped + count);
        Ok(value as u8)
    }
}

fn unescape(letter: u8) -> u8 {
    b"btnvfr".iter().position(|&known| known == letter).map_or(letter, |index| 8 + index as u8)
}

#[inline]
pub fn parse_integer(mut word: &[u8]) -> Option<u128> {
    while let [rest @ .., b'u' | b'U' | b'l' | b'L'] = word {
        word = rest;
    }
    match word {
        [b'0', b'x' | b'X', digits @ ..] => parse_digits(digits, 16),
        [b'0', b'b' | b'B', digits @ ..] => parse_digits(digits, 2),
        [b'0', ..] => parse_digits(word, 8),
        _ => parse_digits(word, 10),
    }
}

#[inline]
pub fn parse_digits(digits: &[u8], radix: u32) -> Option<u128> {
    let digit = |byte: &u8| char::from(*byte).to_digit(radix);
    match digits.len() {
        0 => None,
        1..=16 => digits
            .iter()
            .try_fold(0u64, |value, byte| Some(value * u64::from(radix) + u64::from(digit(byte)?)))
            .map(u128::from),
        _ => digits
            .iter()
            .try_fold(0u128, |value, byte| value.checked_mul(radix.into())?.checked_add(digit(byte)?.into())),
    }
}

/// Source text for a message, cut short if need be.
pub fn show(text: &[u8]) -> String {
    const LONGEST: usize = 80;
    let shown = String::from_utf8_lossy(text[..text.len().min(LONGEST)].trim_ascii());
    shown.replace(char::is_control, " ") + if text.len() > LONGEST { "..." } else { "" }
}
