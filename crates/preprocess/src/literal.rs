//! What constants and string literals mean. `#if` and the parser both ask here.
//!
//! Every function takes a token's spelling. Text in the source is UTF-8, and so is the execution
//! character set; other bytes pass through narrow literals untouched.

use crate::message;
use base::Context;
use base::diagnostic::Message;
use base::language::{Language, Standard};
use base::source::Position;
use target::Target;

/// Something wrong with a spelling. Decoding goes on after a warning.
pub struct Problem {
    message: Message,
    argument: String,
}

impl Problem {
    fn new(message: Message, argument: &[u8]) -> Problem {
        Problem { message, argument: String::from_utf8_lossy(argument).into_owned() }
    }

    #[cold]
    pub fn report(&self, context: &mut Context, position: Position) {
        if context.language.standard < Standard::C23 || self.message.text != message::BASIC_UNIVERSAL.text {
            context.report(position, self.message, &[&self.argument]);
        }
    }
}

/// An integer constant (C23 6.4.4.2), before it is given a type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Integer {
    pub value: u128,
    /// The digits do not fit in 128 bits, and `value` has wrapped.
    pub overflowed: bool,
    /// 2, 8, 10 or 16.
    pub radix: u32,
    pub unsigned: bool,
    pub length: Length,
    /// GNU's `i` or `j`.
    pub imaginary: bool,
}

/// The suffix that asks for a wider type: none, `l`, `ll` or `wb`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Length {
    #[default]
    Int,
    Long,
    LongLong,
    BitPrecise,
}

#[inline]
fn split_radix(spelling: &[u8]) -> (u32, &[u8]) {
    match spelling {
        [b'0', b'x' | b'X', first, ..] if first.is_ascii_hexdigit() || *first == b'.' => (16, &spelling[2..]),
        [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, &spelling[2..]),
        [b'0', _, ..] => (8, spelling),
        _ => (10, spelling),
    }
}

/// Whether a [`Number`](crate::Kind::Number) has a fraction or an exponent.
#[inline]
pub fn is_floating(spelling: &[u8]) -> bool {
    let (radix, digits) = split_radix(spelling);
    let is_digit = |byte: u8| byte.is_ascii_digit() || byte == b'\'' || radix == 16 && byte.is_ascii_hexdigit();
    let exponent = if radix == 16 { b'p' } else { b'e' };
    digits.iter().find(|&&byte| !is_digit(byte)).is_some_and(|&byte| byte == b'.' || byte | 0x20 == exponent)
}

/// Decodes a number that is not [floating](is_floating).
#[inline]
pub fn integer(spelling: &[u8]) -> Result<Integer, Problem> {
    let (radix, mut rest) = split_radix(spelling);
    let mut integer = Integer { radix, ..Integer::default() };
    let digit_of = |byte: u8| char::from(byte).to_digit(radix.max(10));
    while let [byte, after @ ..] = rest {
        match digit_of(*byte) {
            Some(digit) if digit < radix => integer.push_digit(digit),
            Some(_) => return Err(Problem::new(message::INVALID_DIGIT, &[*byte])),
            None if *byte == b'\'' && after.first().is_some_and(|&next| digit_of(next).is_some()) => {}
            None => return integer.with_suffix(rest).ok_or_else(|| Problem::new(message::INVALID_SUFFIX, rest)),
        }
        rest = after;
    }
    Ok(integer)
}

impl Integer {
    #[inline]
    fn push_digit(&mut self, digit: u32) {
        if let Ok(small) = u64::try_from(self.value) {
            self.value = u128::from(small) * u128::from(self.radix) + u128::from(digit);
            return;
        }
        let (shifted, lost) = self.value.overflowing_mul(self.radix.into());
        let (value, carried) = shifted.overflowing_add(digit.into());
        self.value = value;
        self.overflowed |= lost || carried;
    }

    fn with_suffix(mut self, mut suffix: &[u8]) -> Option<Integer> {
        loop {
            let plain = self.length == Length::Int;
            match suffix {
                [] => return Some(self),
                [b'u' | b'U', rest @ ..] if !self.unsigned => (self.unsigned, suffix) = (true, rest),
                [b'i' | b'I' | b'j' | b'J', rest @ ..] if !self.imaginary => (self.imaginary, suffix) = (true, rest),
                [b'l', b'l', rest @ ..] | [b'L', b'L', rest @ ..] if plain => {
                    (self.length, suffix) = (Length::LongLong, rest);
                }
                [b'w', b'b', rest @ ..] | [b'W', b'B', rest @ ..] if plain => {
                    (self.length, suffix) = (Length::BitPrecise, rest);
                }
                [b'l' | b'L', rest @ ..] if plain => (self.length, suffix) = (Length::Long, rest),
                _ => return None,
            }
        }
    }
}

/// The prefix of a character constant or string literal: none, `u8`, `u`, `U` or `L`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    Utf8,
    Utf16,
    Utf32,
    Wide,
}

impl Encoding {
    #[inline]
    pub fn of(spelling: &[u8]) -> Encoding {
        match spelling {
            [b'u', b'8', ..] => Encoding::Utf8,
            [b'u', ..] => Encoding::Utf16,
            [b'U', ..] => Encoding::Utf32,
            [b'L', ..] => Encoding::Wide,
            _ => Encoding::Plain,
        }
    }

    /// The size of one element, in bytes.
    #[inline]
    pub fn unit_size(self, language: &Language) -> usize {
        match self {
            Encoding::Plain | Encoding::Utf8 => 1,
            Encoding::Utf16 => 2,
            Encoding::Wide if language.short_wchar => 2,
            Encoding::Utf32 | Encoding::Wide => 4,
        }
    }

    /// Whether one element is of a signed type.
    pub fn is_signed(self, language: &Language, target: &Target) -> bool {
        match self {
            Encoding::Plain => language.signed_char.unwrap_or(target.char_is_signed),
            Encoding::Wide => target.wchar_is_signed && !language.short_wchar,
            Encoding::Utf8 | Encoding::Utf16 | Encoding::Utf32 => false,
        }
    }
}

/// Appends a string literal's elements to `out`, each of `unit_size` bytes with the least
/// significant first, and no terminator. The size is the caller's to choose, as neighbouring
/// literals decide it together.
pub fn string(spelling: &[u8], unit_size: usize, out: &mut Vec<u8>, problems: &mut Vec<Problem>) {
    let open = spelling.iter().position(|&byte| byte == b'"' || byte == b'\'').unwrap_or(0);
    let mut rest = spelling.get(open + 1..spelling.len() - 1).unwrap_or_default();
    let mut decoder = Decoder { unit_size, out, problems };
    while let Some(backslash) = memchr::memchr(b'\\', rest) {
        decoder.text(&rest[..backslash]);
        rest = decoder.escape(&rest[backslash + 1..]);
    }
    decoder.text(rest);
}

/// The value of a character constant. Its type is `int` if it is [plain](Encoding::Plain), and
/// otherwise that of its encoding's elements.
pub fn character(spelling: &[u8], language: &Language, target: &Target, problems: &mut Vec<Problem>) -> i64 {
    if let [b'\'', byte @ 0..0x80, b'\''] = *spelling {
        return byte.into();
    }
    let encoding = Encoding::of(spelling);
    let (unit_size, mut bytes) = (encoding.unit_size(language), Vec::new());
    string(spelling, unit_size, &mut bytes, problems);
    let mut complain = |message| problems.push(Problem::new(message, spelling));
    match (encoding, bytes.len() / unit_size) {
        (_, 0) => complain(message::EMPTY_CHARACTER),
        (_, 1) => {}
        (Encoding::Plain, count) => {
            complain(if count > 4 { message::LONG_CHARACTER } else { message::MULTIPLE_CHARACTERS });
            return bytes.iter().fold(0, |value: i32, &byte| value << 8 | i32::from(byte)).into();
        }
        (Encoding::Utf8, _) => complain(message::LONG_UTF8_CHARACTER),
        _ => complain(message::LONG_CHARACTER),
    }
    let last = bytes.iter().rev().take(unit_size).fold(0, |value, &byte| value << 8 | i64::from(byte));
    let spare_bits = 64 - 8 * unit_size;
    if encoding.is_signed(language, target) { last << spare_bits >> spare_bits } else { last }
}

struct Decoder<'a> {
    unit_size: usize,
    out: &'a mut Vec<u8>,
    problems: &'a mut Vec<Problem>,
}

impl Decoder<'_> {
    fn unit(&mut self, value: u32) {
        self.out.extend_from_slice(&value.to_le_bytes()[..self.unit_size]);
    }

    fn code_point(&mut self, character: char) {
        match self.unit_size {
            1 => self.out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            2 => character.encode_utf16(&mut [0; 2]).iter().for_each(|&unit| self.unit(unit.into())),
            _ => self.unit(character.into()),
        }
    }

    fn text(&mut self, text: &[u8]) {
        if self.unit_size == 1 {
            return self.out.extend_from_slice(text);
        }
        match str::from_utf8(text) {
            Ok(text) => text.chars().for_each(|character| self.code_point(character)),
            Err(_) => self.problems.push(Problem::new(message::NOT_UTF8, b"")),
        }
    }

    /// Decodes what follows a backslash, and returns what follows that.
    fn escape<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        let Some((&letter, rest)) = text.split_first() else { return text };
        let value = match letter {
            b'0'..=b'7' => return self.numeric_escape(text, 8, 3),
            b'x' => return self.numeric_escape(rest, 16, usize::MAX),
            b'u' | b'U' => return self.universal_escape(text),
            b'a' => 7,
            b'b' => 8,
            b't' => 9,
            b'n' => 10,
            b'v' => 11,
            b'f' => 12,
            b'r' => 13,
            b'\\' | b'\'' | b'"' | b'?' => letter,
            b'e' | b'E' | b'(' | b'[' | b'{' | b'%' => {
                self.problems.push(Problem::new(message::GNU_ESCAPE, &[letter]));
                if letter.is_ascii_alphabetic() { 27 } else { letter }
            }
            _ => {
                self.problems.push(Problem::new(message::UNKNOWN_ESCAPE, &[letter]));
                return text;
            }
        };
        self.unit(value.into());
        rest
    }

    fn numeric_escape<'a>(&mut self, text: &'a [u8], radix: u32, most_digits: usize) -> &'a [u8] {
        let (mut value, mut count, mut too_large) = (0_u64, 0, false);
        for digit in text.iter().take(most_digits).map_while(|&byte| char::from(byte).to_digit(radix)) {
            (value, count) = (value.wrapping_mul(radix.into()) | u64::from(digit), count + 1);
            too_large |= value >> (8 * self.unit_size) != 0;
        }
        if count == 0 {
            self.problems.push(Problem::new(message::EMPTY_HEX_ESCAPE, b""));
        } else if too_large {
            self.problems.push(Problem::new(message::ESCAPE_RANGE, if radix == 8 { b"octal" } else { b"hex" }));
        }
        self.unit(value as u32);
        &text[count..]
    }

    fn universal_escape<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        let Some((code, length)) = universal_name(text) else {
            self.problems.push(Problem::new(message::INCOMPLETE_UNIVERSAL, &text[..1]));
            self.unit(0);
            return &text[1..];
        };
        let character = char::from_u32(code);
        if universal_character(code).is_none() {
            let message = if character.is_some() { message::BASIC_UNIVERSAL } else { message::INVALID_UNIVERSAL };
            self.problems.push(Problem::new(message, &text[..length]));
        }
        self.code_point(character.unwrap_or('?'));
        &text[length..]
    }
}

/// The number in `uXXXX` or `UXXXXXXXX` at the start of `text`, and the length of that.
pub(crate) fn universal_name(text: &[u8]) -> Option<(u32, usize)> {
    let length = match text.first()? {
        b'u' => 5,
        b'U' => 9,
        _ => return None,
    };
    let code = text.get(1..length)?.iter().try_fold(0, |code, &byte| Some(code << 4 | char::from(byte).to_digit(16)?));
    Some((code?, length))
}

/// C17 6.4.3: a universal name may not stand for a surrogate or for a character of the basic set.
pub(crate) fn universal_character(code: u32) -> Option<char> {
    char::from_u32(code).filter(|&character| character >= '\u{a0}' || matches!(character, '$' | '@' | '`'))
}
