//! The arithmetic of `#if` (C17 6.10.1), where every value is an `intmax_t` or a `uintmax_t`.

use crate::literal::{self, Encoding};
use crate::token::{Kind, Token};
use crate::{Preprocessor, message};
use base::diagnostic::Warning;
use base::language::Standard;

#[derive(Clone, Copy)]
pub struct Value {
    pub bits: u64,
    pub is_unsigned: bool,
}

impl Value {
    fn truth(holds: bool) -> Value {
        Value { bits: holds.into(), is_unsigned: false }
    }

    fn is_true(self) -> bool {
        self.bits != 0
    }

    /// The number that the bits stand for in a type of the given signedness.
    pub fn number(self, is_unsigned: bool) -> i128 {
        if is_unsigned { self.bits.into() } else { (self.bits as i64).into() }
    }
}

fn precedence(kind: Kind) -> u8 {
    match kind {
        Kind::Star | Kind::Slash | Kind::Percent => 12,
        Kind::Plus | Kind::Minus => 11,
        Kind::LessLess | Kind::GreaterGreater => 10,
        Kind::Less | Kind::Greater | Kind::LessEqual | Kind::GreaterEqual => 9,
        Kind::EqualEqual | Kind::BangEqual => 8,
        Kind::Ampersand => 7,
        Kind::Caret => 6,
        Kind::Bar => 5,
        Kind::AmpersandAmpersand => 4,
        Kind::BarBar => 3,
        Kind::Question => 2,
        Kind::Comma => 1,
        _ => 0,
    }
}

/// Its methods return `None` once they have reported an error.
struct Evaluator<'p, 'a> {
    preprocessor: &'p mut Preprocessor<'a>,
    next: Token,
    /// False in an operand that `&&`, `||` or `?:` passes over, where dividing by zero is no fault.
    is_evaluated: bool,
    /// It is the operand of an `#embed` parameter.
    is_count: bool,
}

impl Preprocessor<'_> {
    /// The rest of the line, as a condition. One that is in error is false.
    pub(crate) fn condition(&mut self) -> bool {
        self.evaluate_until(Kind::EndOfDirective).is_some_and(Value::is_true)
    }

    pub(crate) fn evaluate_until(&mut self, ending: Kind) -> Option<Value> {
        let next = self.expanded();
        let mut evaluator =
            Evaluator { preprocessor: self, next, is_evaluated: true, is_count: ending == Kind::RightParenthesis };
        let value = evaluator.binary(1)?;
        match evaluator.next {
            next if next.kind == ending => Some(value),
            next => self.refuse(next, message::EXPECTED_OPERATOR),
        }
    }
}

impl Evaluator<'_, '_> {
    #[inline]
    fn advance(&mut self) -> Token {
        std::mem::replace(&mut self.next, self.preprocessor.expanded())
    }

    fn expect(&mut self, kind: Kind) -> Option<Token> {
        if self.next.kind != kind {
            self.preprocessor.report(self.next.position, message::EXPECTED_IN_CONDITION, &[&kind.punctuation()?]);
            return None;
        }
        Some(self.advance())
    }

    /// Reads an operand one level down, and evaluates it only if it is `wanted`.
    fn operand(&mut self, wanted: bool, read: impl FnOnce(&mut Evaluator) -> Option<Value>) -> Option<Value> {
        let (next, is_evaluated, is_count) = (self.next, self.is_evaluated && wanted, self.is_count);
        let value;
        (value, self.next) = self.preprocessor.nested(|preprocessor| {
            let mut inner = Evaluator { preprocessor, next, is_evaluated, is_count };
            (read(&mut inner), inner.next)
        })?;
        value
    }

    /// binary: unary { operator binary }, for the operators that bind at least as tightly as `weakest`
    fn binary(&mut self, weakest: u8) -> Option<Value> {
        let mut left = self.unary()?;
        while precedence(self.next.kind) >= weakest {
            let operator = self.advance();
            let wanted = match operator.kind {
                Kind::Question => {
                    left = self.choice(left.is_true())?;
                    continue;
                }
                Kind::AmpersandAmpersand => left.is_true(),
                Kind::BarBar => !left.is_true(),
                _ => true,
            };
            let right = self.operand(wanted, |inner| inner.binary(precedence(operator.kind) + 1))?;
            left = self.apply(operator, left, right)?;
        }
        Some(left)
    }

    /// choice: "?" binary ":" binary
    fn choice(&mut self, condition: bool) -> Option<Value> {
        let first = self.operand(condition, |inner| inner.binary(1))?;
        self.expect(Kind::Colon)?;
        let second = self.operand(!condition, |inner| inner.binary(precedence(Kind::Question)))?;
        let bits = if condition { first.bits } else { second.bits };
        Some(Value { bits, is_unsigned: first.is_unsigned || second.is_unsigned })
    }

    /// Works in 128 bits, where the result is exact and an overflow is plain to see.
    fn apply(&mut self, operator: Token, left: Value, right: Value) -> Option<Value> {
        let is_unsigned = left.is_unsigned || right.is_unsigned;
        let (a, b) = (left.number(is_unsigned), right.number(is_unsigned));
        let exact = match operator.kind {
            Kind::AmpersandAmpersand => return Some(Value::truth(a != 0 && b != 0)),
            Kind::BarBar => return Some(Value::truth(a != 0 || b != 0)),
            Kind::Less => return Some(Value::truth(a < b)),
            Kind::Greater => return Some(Value::truth(a > b)),
            Kind::LessEqual => return Some(Value::truth(a <= b)),
            Kind::GreaterEqual => return Some(Value::truth(a >= b)),
            Kind::EqualEqual => return Some(Value::truth(a == b)),
            Kind::BangEqual => return Some(Value::truth(a != b)),
            Kind::LessLess | Kind::GreaterGreater => return Some(self.shift(operator, left, right)),
            Kind::Slash | Kind::Percent if b == 0 && self.is_evaluated => {
                return self.preprocessor.refuse(operator, message::DIVISION_BY_ZERO);
            }
            Kind::Slash => a.checked_div(b).unwrap_or(0),
            Kind::Percent => a.checked_rem(b).unwrap_or(0),
            Kind::Star => a.wrapping_mul(b),
            Kind::Plus => a + b,
            Kind::Minus => a - b,
            Kind::Ampersand => a & b,
            Kind::Caret => a ^ b,
            Kind::Bar => a | b,
            _ => {
                if self.is_evaluated {
                    self.preprocessor.report(operator.position, message::COMMA_IN_CONDITION, &[]);
                }
                return Some(right);
            }
        };
        Some(self.narrow(operator, exact, is_unsigned))
    }

    /// As in gcc, a negative count shifts the other way.
    fn shift(&mut self, operator: Token, left: Value, right: Value) -> Value {
        let (number, count) = (left.number(left.is_unsigned), right.number(right.is_unsigned));
        let distance = count.unsigned_abs().min(64) as u32;
        let goes_left = (operator.kind == Kind::LessLess) == (count >= 0);
        self.narrow(operator, if goes_left { number << distance } else { number >> distance }, left.is_unsigned)
    }

    fn narrow(&mut self, operator: Token, exact: i128, is_unsigned: bool) -> Value {
        if !is_unsigned && self.is_evaluated && i64::try_from(exact).is_err() {
            self.preprocessor.report(operator.position, message::OVERFLOW, &[]);
        }
        Value { bits: exact as u64, is_unsigned }
    }

    /// unary: ( "+" | "-" | "~" | "!" ) unary | "(" binary ")" | constant | identifier
    fn unary(&mut self) -> Option<Value> {
        match self.next.kind {
            Kind::Identifier if self.next.name() == self.preprocessor.macros.known.defined => self.defined(),
            Kind::Identifier => Some(self.identifier()),
            Kind::Number => self.number(),
            Kind::Hash => {
                let holds = self.preprocessor.test_assertion(self.next.position)?;
                self.advance();
                Some(Value::truth(holds))
            }
            Kind::Character => Some(self.character()),
            Kind::LeftParenthesis => {
                self.advance();
                let value = self.operand(true, |inner| inner.binary(1))?;
                self.expect(Kind::RightParenthesis).map(|_| value)
            }
            Kind::Bang | Kind::Minus | Kind::Plus | Kind::Tilde => {
                let operator = self.advance();
                let value = self.operand(true, |inner| inner.unary())?;
                Some(match operator.kind {
                    Kind::Bang => Value::truth(!value.is_true()),
                    Kind::Minus => self.narrow(operator, -value.number(value.is_unsigned), value.is_unsigned),
                    Kind::Tilde => Value { bits: !value.bits, ..value },
                    _ => value,
                })
            }
            Kind::EndOfDirective => self.preprocessor.refuse(self.next, message::MISSING_OPERAND),
            _ => self.preprocessor.refuse(self.next, message::INVALID_OPERAND),
        }
    }

    /// defined: "defined" ( identifier | "(" identifier ")" )
    fn defined(&mut self) -> Option<Value> {
        let (operator, preprocessor) = (self.next, &mut *self.preprocessor);
        let is_parenthesized = preprocessor.finds_parenthesis();
        let name = preprocessor.unexpanded();
        if name.kind != Kind::Identifier || is_parenthesized && preprocessor.unexpanded().kind != Kind::RightParenthesis
        {
            return preprocessor.refuse(operator, message::MALFORMED_DEFINED);
        } else if self.is_count {
            preprocessor.report(operator.position, message::DEFINED_IN_COUNT, &[]);
        } else if operator.position.is_in_macro() {
            preprocessor.report(operator.position, message::DEFINED_FROM_MACRO, &[]);
        }
        preprocessor.check_variadic_name(name);
        let value = Value::truth(preprocessor.is_defined(name));
        self.advance();
        Some(value)
    }

    fn identifier(&mut self) -> Value {
        let (name, context) = (self.advance(), &*self.preprocessor.context);
        let word = context.names.bytes(name.name());
        if context.language.standard >= Standard::C23 && matches!(word, b"true" | b"false") {
            return Value::truth(word == b"true");
        } else if self.is_evaluated && context.diagnostics.is_enabled(Warning::Undef) {
            self.preprocessor.report_token(name, message::UNDEFINED_IN_CONDITION);
        }
        Value::truth(false)
    }

    fn number(&mut self) -> Option<Value> {
        let token = self.advance();
        let spelling = self.preprocessor.spelling(token);
        let integer = match literal::integer(spelling) {
            Ok(integer) if !integer.imaginary => integer,
            Err(problem) if !literal::is_floating(spelling) => {
                problem.report(self.preprocessor.context, token.position);
                return None;
            }
            _ => return self.preprocessor.refuse(token, message::NOT_AN_INTEGER),
        };
        if integer.radix == 2 && self.preprocessor.context.language.standard < Standard::C23 {
            self.preprocessor.report(token.position, message::BINARY_CONSTANT, &[]);
        }
        if integer.length == literal::Length::LongLong {
            let is_standard = self.preprocessor.context.language.standard >= Standard::C99;
            let message = if is_standard { message::UNPORTABLE_LONG_LONG } else { message::LONG_LONG };
            self.preprocessor.report(token.position, message, &[]);
        }
        let bits = integer.value as u64;
        let needs_unsigned = i64::try_from(bits).is_err();
        if integer.overflowed || integer.value != bits.into() {
            self.preprocessor.report(token.position, message::CONSTANT_TOO_LARGE, &[]);
        } else if needs_unsigned && !integer.unsigned && integer.radix == 10 {
            self.preprocessor.report(token.position, message::CONSTANT_IS_UNSIGNED, &[]);
        }
        Some(Value { bits, is_unsigned: integer.unsigned || needs_unsigned })
    }

    fn character(&mut self) -> Value {
        let (token, mut problems) = (self.advance(), Vec::new());
        let preprocessor = &mut *self.preprocessor;
        let (spelling, language) = (preprocessor.spelling(token), &preprocessor.context.language);
        let bits = literal::character(spelling, language, preprocessor.target, &mut problems) as u64;
        let encoding = Encoding::of(spelling);
        // As in gcc, one plain character has the sign of `char`, and several that of `int`.
        let is_single = || {
            let mut bytes = Vec::new();
            literal::string(spelling, 1, &mut bytes, &mut Vec::new());
            bytes.len() == 1
        };
        let is_unsigned =
            !encoding.is_signed(language, preprocessor.target) && (encoding != Encoding::Plain || is_single());
        problems.iter().for_each(|problem| problem.report(preprocessor.context, token.position));
        Value { bits, is_unsigned }
    }
}
