//! Constants and string literals (C23 6.4.4, 6.4.5): giving a spelling its type.

use crate::Parser;
use crate::constant::{float, integer};
use crate::report::{UNSUPPORTED, messages};
use crate::tokens::{Abandoned, Parsed};
use crate::tree::*;
use base::language::Standard;
use base::source::Position;
use preprocess::Kind;
use preprocess::literal::{self, Encoding, Problem};

messages! {
    TOO_LARGE = violation(Unnamed, "integer constant is too large for its type");
    SO_LARGE = violation(Unnamed, "integer constant is so large that it is unsigned");
    TOO_WIDE = error("integer constant is too large for a '_BitInt' of {} bits");
    BAD_FLOAT = error("invalid floating constant '{}'");
    FLOAT_RANGE = warning(Overflow, "floating constant exceeds the range of '{}'");
    MIXED_STRINGS = error("string literals with different prefixes cannot be joined");
    WIDE_STRING = error("a wide string is not allowed here");
    TRUNCATED = warning(Overflow, "floating constant is truncated to zero");
}

/// Most numbers are a few decimal or hexadecimal digits, with no suffix, and need no checks.
#[inline]
pub(crate) fn plain_number(spelling: &[u8]) -> Option<u32> {
    let read = |digits: &[u8], radix| {
        digits.iter().try_fold(0, |value, &digit| Some(radix * value + char::from(digit).to_digit(radix)?))
    };
    match spelling {
        [b'0', b'x' | b'X', digits @ ..] if (1..=8).contains(&digits.len()) => read(digits, 16),
        [b'0', _, ..] => None,
        _ if spelling.len() <= 9 => read(spelling, 10),
        _ => None,
    }
}

/// Splits a floating constant after its exponent. `None` if that is missing or malformed.
fn split_suffix(spelling: &str) -> Option<(&str, &str)> {
    let is_hexadecimal = spelling.starts_with("0x") || spelling.starts_with("0X");
    let (radix, marks) = if is_hexadecimal { (16, ['p', 'P']) } else { (10, ['e', 'E']) };
    let mut rest = spelling[if is_hexadecimal { 2 } else { 0 }..]
        .trim_start_matches(|digit: char| digit.is_digit(radix) || digit == '.');
    if let Some(exponent) = rest.strip_prefix(marks) {
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        rest = digits.trim_start_matches(|digit: char| digit.is_ascii_digit());
        if rest.len() == digits.len() {
            return None;
        }
    } else if is_hexadecimal {
        return None;
    }
    Some(spelling.split_at(spelling.len() - rest.len()))
}

/// Drops each `'` that stands between two digits. Any other is left, to be reported.
fn without_separators(spelling: &str) -> String {
    let exponent = spelling.find(['x', 'X']).map_or(0, |_| spelling.find(['p', 'P']).unwrap_or(spelling.len()));
    let is_digit = |at: usize| {
        spelling
            .as_bytes()
            .get(at)
            .is_some_and(|byte| byte.is_ascii_digit() || at < exponent && byte.is_ascii_hexdigit())
    };
    let separates = |at: usize, letter| letter == '\'' && is_digit(at - 1) && is_digit(at + 1);
    spelling.char_indices().filter(|&(at, letter)| !separates(at, letter)).map(|(_, letter)| letter).collect()
}

fn float_kind(suffix: &str) -> Option<FloatKind> {
    Some(match suffix {
        "" | "d" | "D" => FloatKind::Double,
        "f" | "F" => FloatKind::Float,
        "l" | "L" | "w" | "W" => FloatKind::LongDouble,
        "q" | "Q" => FloatKind::Float128,
        _ => FloatKind::numbered(suffix.strip_prefix(['f', 'F'])?.as_bytes())?,
    })
}

impl Parser<'_> {
    #[inline(never)]
    pub(super) fn number_literal(&mut self) -> ExpressionId {
        let constant =
            match plain_number(self.preprocessor.spelling(self.token)).and_then(|plain| plain.try_into().ok()) {
                Some(value) => self.int(value, self.position()),
                None => self.other_number(),
            };
        self.advance();
        constant
    }

    #[inline(never)]
    fn other_number(&mut self) -> ExpressionId {
        let (spelling, position) = (self.preprocessor.spelling(self.token), self.position());
        if literal::is_floating(spelling) {
            return self.floating_literal(position);
        }
        match literal::integer(spelling) {
            Ok(integer) => self.integer_literal(integer, position),
            Err(problem) => {
                self.report_problems([problem], position);
                self.error_node(position)
            }
        }
    }

    fn report_problems(&mut self, problems: impl IntoIterator<Item = Problem>, position: Position) {
        problems.into_iter().for_each(|problem| problem.report(self.preprocessor.context_mut(), position));
    }

    fn integer_literal(&mut self, integer: literal::Integer, position: Position) -> ExpressionId {
        if integer.radix == 2 {
            self.since(Standard::C23, position, "binary constants");
        }
        let first = match integer.length {
            literal::Length::Int => IntegerKind::Int,
            literal::Length::Long => IntegerKind::Long,
            literal::Length::LongLong => {
                self.check_long_long(position);
                IntegerKind::LongLong
            }
            literal::Length::BitPrecise => return self.bit_precise_literal(integer, position),
        };
        if integer.overflowed || integer.value > u64::MAX.into() {
            self.report(position, TOO_LARGE, &[]);
        }
        let value = integer.value as u64;
        let ty = self.integer_literal_type(first, value, integer, position);
        let constant = self.number(value.into(), ty, position);
        if integer.imaginary { self.imaginary(constant) } else { constant }
    }

    /// The first type from `first` up that holds the value. Since C99 a plain decimal constant is never unsigned.
    #[inline]
    fn integer_literal_type(
        &mut self,
        first: IntegerKind,
        value: u64,
        integer: literal::Integer,
        position: Position,
    ) -> Type {
        let types = self.types();
        let candidates =
            IntegerKind::ALL[first as usize..IntegerKind::Int128 as usize].iter().map(|&kind| Type::integer(kind));
        let is_allowed = |&ty: &Type| match types.is_signed(ty) {
            true => !integer.unsigned,
            false => integer.unsigned || integer.radix != 10 || self.standard < Standard::C99 && ty != Type::UNSIGNED,
        };
        candidates.filter(is_allowed).find(|&ty| integer::fits(types.shape(ty), value.into())).unwrap_or_else(|| {
            self.report(position, SO_LARGE, &[]);
            let is_wide = self.target.word_size == 8 && self.standard >= Standard::C99;
            Type::integer(if is_wide { IntegerKind::Int128 } else { IntegerKind::UnsignedLongLong })
        })
    }

    #[inline(never)]
    fn bit_precise_literal(&mut self, integer: literal::Integer, position: Position) -> ExpressionId {
        self.since(Standard::C23, position, "'_BitInt' constants");
        let bits = (128 - integer.value.leading_zeros()).max(1) + u32::from(!integer.unsigned);
        if integer.overflowed || bits > self.target.widest_integer() {
            return self.fail(position, TOO_WIDE, &[&self.target.widest_integer()]);
        }
        let ty = self.unit.types.bit_int(bits as u8, !integer.unsigned);
        self.number(integer.value, ty, position)
    }

    #[inline(never)]
    fn floating_literal(&mut self, position: Position) -> ExpressionId {
        let mut spelling = String::from_utf8_lossy(self.preprocessor.spelling(self.token)).into_owned();
        if spelling.contains('\'') {
            spelling = without_separators(&spelling);
        }
        let Some((digits, suffix)) = split_suffix(&spelling) else {
            return self.fail(position, BAD_FLOAT, &[&spelling]);
        };
        let marks = ['i', 'I', 'j', 'J'];
        let real_suffix = suffix.strip_prefix(marks).or(suffix.strip_suffix(marks));
        if ["df", "dd", "dl"].iter().any(|decimal| suffix.eq_ignore_ascii_case(decimal)) {
            return self.fail(position, UNSUPPORTED, &[&"decimal floating types are"]);
        }
        let ty = float_kind(real_suffix.unwrap_or(suffix)).map_or(Type::ERROR, Type::float);
        let Shape::Float(format) = self.types().shape(ty) else { return self.fail(position, BAD_FLOAT, &[&spelling]) };
        let Some(bits) = float::parse(format, digits) else { return self.fail(position, BAD_FLOAT, &[&spelling]) };
        let constant = self.number(bits, ty, position);
        self.check_floating_literal(constant, digits, real_suffix.unwrap_or(suffix));
        if real_suffix.is_some() { self.imaginary(constant) } else { constant }
    }

    fn check_floating_literal(&mut self, constant: ExpressionId, digits: &str, suffix: &str) {
        let (Expression { ty, position, .. }, is_hexadecimal) = (*self.node(constant), digits.contains(['x', 'X']));
        let Shape::Float(format) = self.types().shape(ty) else { return };
        let significand =
            || digits.split(if is_hexadecimal { ['p', 'P'] } else { ['e', 'E'] }).next().unwrap_or(digits);
        match self.unit.constant(constant) {
            Some(0) if significand().contains(|digit| !"0.xX".contains(digit)) => {
                _ = self.report(position, TRUNCATED, &[])
            }
            bits if bits == Some(float::infinity(format)) => _ = self.report(position, FLOAT_RANGE, &[&ty]),
            _ => {}
        }
        if is_hexadecimal {
            self.since(Standard::C99, position, "hexadecimal floating constants");
        }
        if suffix.contains(['d', 'D', 'q', 'Q', 'w', 'W']) {
            self.extension(position, "this suffix on a floating constant");
        } else if suffix.len() > 1 {
            self.since(Standard::C23, position, "the suffixes of the '_FloatN' types");
        }
    }

    #[inline(never)]
    fn imaginary(&mut self, coefficient: ExpressionId) -> ExpressionId {
        let Expression { ty, position, .. } = *self.node(coefficient);
        self.extension(position, "imaginary constants");
        let (zero, ty) = (self.number(0, ty, position), self.unit.types.complex_of(ty));
        self.builtin_node(Builtin::Complex, &[zero, coefficient], ty, position)
    }

    #[inline(never)]
    pub(super) fn character_literal(&mut self) -> ExpressionId {
        let (spelling, mut problems) = (self.preprocessor.spelling(self.token), Vec::new());
        let value = literal::character(spelling, &self.context().language, self.target, &mut problems);
        let ty = match Encoding::of(spelling) {
            Encoding::Plain => Type::INT,
            encoding => self.character_type(encoding),
        };
        let position = self.advance();
        self.report_problems(problems, position);
        self.number(integer::wrap(self.types().shape(ty), value as u128), ty, position)
    }

    /// string-literal: string+
    pub(crate) fn string_literal(&mut self) -> Parsed<ExpressionId> {
        let position = self.position();
        let mut pieces = smallvec::SmallVec::<[preprocess::Token; 8]>::new();
        let mut encoding = Encoding::Plain;
        while self.at(Kind::String) {
            match Encoding::of(self.preprocessor.spelling(self.token)) {
                Encoding::Plain => {}
                other if encoding == Encoding::Plain || encoding == other => encoding = other,
                _ => _ = self.report(self.position(), MIXED_STRINGS, &[]),
            }
            pieces.push(self.token);
            self.advance();
        }
        if pieces.is_empty() {
            return Err(self.expected("a string literal"));
        }
        let (unit_size, mut problems) = (encoding.unit_size(&self.context().language), Vec::new());
        self.stacks.text.clear();
        for piece in pieces {
            literal::string(self.preprocessor.spelling(piece), unit_size, &mut self.stacks.text, &mut problems);
            self.report_problems(problems.drain(..), piece.position);
        }
        self.stacks.text.extend(&[0; 4][..unit_size]);
        let string = self.unit.strings.push(self.unit.bytes.add(self.stacks.text.iter().copied()));
        Ok(self.string_node(
            string,
            self.character_type(encoding),
            (self.stacks.text.len() / unit_size) as u64,
            position,
        ))
    }

    /// A string that is text for the toolchain, not data for the program.
    pub(crate) fn narrow_string(&mut self) -> Parsed<StringId> {
        let mut parentheses = 0;
        while self.eat(Kind::LeftParenthesis) {
            parentheses += 1;
        }
        let literal = self.string_literal()?;
        (0..parentheses).try_for_each(|_| self.expect(Kind::RightParenthesis).map(drop))?;
        let Expression { ty, position, .. } = *self.node(literal);
        if self.types().element(ty).is_some_and(|element| self.types().size(element) > 1) {
            self.report(position, WIDE_STRING, &[]);
        }
        self.string_of(literal).ok_or(Abandoned)
    }
}
