//! Expressions. The operators are C's, but not their precedence: `a + b & c` is `a + (b & c)`.

use super::Parser;
use super::cursor::{Cursor, parse_digits, parse_integer, show};
use crate::object::Operator;
use crate::x86::syntax::size_named;
use base::{Result, bail, error};
use isa::risc::Family;
use isa::{Modifier, Value};

pub const DEEPEST_EXPRESSION: u32 = 500;

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    None,
    Or,
    And,
    Comparison,
    Sum,
    Bitwise,
    Product,
}

/// Intel syntax has these as words too.
const WORD_OPERATORS: [(&str, Operator); 12] = [
    ("mod", Operator::Remainder),
    ("shl", Operator::ShiftLeft),
    ("shr", Operator::ShiftRight),
    ("and", Operator::And),
    ("or", Operator::Or),
    ("xor", Operator::Xor),
    ("eq", Operator::Equal),
    ("ne", Operator::NotEqual),
    ("lt", Operator::Less),
    ("le", Operator::LessOrEqual),
    ("gt", Operator::Greater),
    ("ge", Operator::GreaterOrEqual),
];

fn precedence(operator: Operator) -> Precedence {
    use Operator::*;
    match operator {
        Multiply | Divide | Remainder | ShiftLeft | ShiftRight => Precedence::Product,
        And | Or | OrNot | Xor => Precedence::Bitwise,
        Add | Subtract => Precedence::Sum,
        Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => Precedence::Comparison,
        LogicalAnd => Precedence::And,
        LogicalOr => Precedence::Or,
    }
}

impl Parser<'_> {
    #[inline]
    pub fn expression(&mut self, cursor: &mut Cursor) -> Result<Value> {
        match cursor.lone_number() {
            Some(number) => Ok(Value::number(number)),
            None => self.general_expression(cursor),
        }
    }

    fn general_expression(&mut self, cursor: &mut Cursor) -> Result<Value> {
        let value = self.expression_above(Precedence::None, cursor)?;
        if value.modifier != Modifier::None && value.symbol.is_none() {
            bail!("@{} needs a symbol that is not a constant", value.modifier.name());
        }
        Ok(value)
    }

    /// An expression whose value is known here and now.
    #[inline]
    pub fn constant(&mut self, cursor: &mut Cursor) -> Result<i64> {
        let value = self.expression(cursor)?;
        value
            .as_number()
            .or_else(|| self.out.reconsider(value))
            .ok_or_else(|| error!("the expression must be a constant that is known here"))
    }

    /// A constant that must fit in a `T`.
    #[inline]
    pub fn number<T: TryFrom<i64>>(&mut self, cursor: &mut Cursor) -> Result<T> {
        let number = self.constant(cursor)?;
        T::try_from(number).map_err(|_| error!("{number} is out of range"))
    }

    /// A comma and a constant, either of which may be left out.
    pub fn optional_number<T: TryFrom<i64>>(&mut self, cursor: &mut Cursor) -> Result<Option<T>> {
        (cursor.eat(b',') && !matches!(cursor.peek(), b',' | b'\n')).then(|| self.number(cursor)).transpose()
    }

    /// Reads on for as long as the operators bind tighter than `floor`.
    pub fn expression_above(&mut self, floor: Precedence, cursor: &mut Cursor) -> Result<Value> {
        let mut left = self.operand(cursor)?;
        while !matches!(cursor.peek(), b'\n' | b',' | b'(') {
            let next = |cursor: &mut Cursor| self.operator(cursor).filter(|&operator| precedence(operator) > floor);
            let Some(operator) = cursor.attempt(next) else { break };
            let right = self.expression_above(precedence(operator), cursor)?;
            left = self.out.combine(operator, left, right)?;
        }
        Ok(left)
    }

    fn operator(&self, cursor: &mut Cursor) -> Option<Operator> {
        let is_intel = self.state.x86.is_intel;
        let (operator, length) = match cursor.rest {
            // In `[4 * rax]`, the product is the operand parser's business.
            [b'*', rest @ ..] if is_intel && self.x86_register(&mut Cursor::new(rest)).is_some() => return None,
            [b'<', b'<', ..] => (Operator::ShiftLeft, 2),
            [b'>', b'>', ..] => (Operator::ShiftRight, 2),
            [b'=', b'=', ..] => (Operator::Equal, 2),
            [b'!', b'=', ..] | [b'<', b'>', ..] => (Operator::NotEqual, 2),
            [b'<', b'=', ..] => (Operator::LessOrEqual, 2),
            [b'>', b'=', ..] => (Operator::GreaterOrEqual, 2),
            [b'&', b'&', ..] => (Operator::LogicalAnd, 2),
            [b'|', b'|', ..] => (Operator::LogicalOr, 2),
            [b'!', b'!', ..] => (Operator::Xor, 2),
            [b'+', ..] => (Operator::Add, 1),
            [b'-', ..] => (Operator::Subtract, 1),
            [b'*', ..] => (Operator::Multiply, 1),
            [b'/', ..] => (Operator::Divide, 1),
            [b'%', ..] => (Operator::Remainder, 1),
            [b'&', ..] => (Operator::And, 1),
            [b'|', ..] => (Operator::Or, 1),
            [b'!', ..] => (Operator::OrNot, 1),
            [b'^', ..] => (Operator::Xor, 1),
            [b'<', ..] => (Operator::Less, 1),
            [b'>', ..] => (Operator::Greater, 1),
            _ => {
                return WORD_OPERATORS
                    .iter()
                    .find(|(word, _)| is_intel && cursor.eat_word(word))
                    .map(|&(_, operator)| operator);
            }
        };
        cursor.take(length);
        Some(operator)
    }

    /// operand: (number | symbol | '(' expression ')' | unary-operator operand) ('@' modifier)?
    #[inline]
    fn operand(&mut self, cursor: &mut Cursor) -> Result<Value> {
        let mut value = match cursor.peek() {
            b'0'..=b'9' => self.number_or_label(cursor.word())?,
            first if super::cursor::is_in_name(first) && !self.has_special_names() => self.symbol_value(cursor.word()),
            _ => self.nested(|parser| parser.compound_operand(cursor))?,
        };
        if cursor.eat(b'@') {
            let name = cursor.word();
            value.modifier = Modifier::named(name).ok_or_else(|| error!("unknown relocation `@{}'", show(name)))?;
        } else if self.out.machine.family == Some(Family::Arm) {
            value.modifier = Self::arm_modifier(cursor).unwrap_or(value.modifier);
        }
        Ok(value)
    }

    /// Whether a name might be something other than a symbol.
    #[inline]
    fn has_special_names(&self) -> bool {
        self.state.x86.has_named_registers() || !self.state.formulas.is_empty()
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.state.expression_depth >= DEEPEST_EXPRESSION {
            bail!("the expression nests more than {DEEPEST_EXPRESSION} deep");
        }
        self.state.expression_depth += 1;
        let value = read(self);
        self.state.expression_depth -= 1;
        value
    }

    fn compound_operand(&mut self, cursor: &mut Cursor) -> Result<Value> {
        let is_intel = self.state.x86.is_intel;
        let (operator, left) = match cursor.peek() {
            b'-' => (Operator::Subtract, 0),
            b'+' => (Operator::Add, 0),
            b'~' => (Operator::Xor, -1),
            b'!' => {
                cursor.take(1);
                let operand = self.operand(cursor)?;
                return self
                    .out
                    .combine(Operator::LogicalAnd, Value::number(1), operand)
                    .and_then(|truth| self.out.combine(Operator::Xor, truth, Value::number(1)));
            }
            b'(' => return self.bracketed(cursor, b')'),
            b'[' if !is_intel => return self.bracketed(cursor, b']'),
            b'\'' => return Ok(Value::number(cursor.character()?.into())),
            _ if is_intel && cursor.eat_word("not") => {
                return self
                    .operand(cursor)
                    .and_then(|operand| self.out.combine(Operator::Xor, operand, Value::number(-1)));
            }
            _ => return self.name_operand(cursor),
        };
        cursor.take(1);
        let operand = self.operand(cursor)?;
        self.out.combine(operator, Value::number(left), operand)
    }

    fn bracketed(&mut self, cursor: &mut Cursor, close: u8) -> Result<Value> {
        cursor.take(1);
        let value = self.expression_above(Precedence::None, cursor)?;
        cursor.expect(close).map(|()| value)
    }

    fn name_operand(&mut self, cursor: &mut Cursor) -> Result<Value> {
        let start = cursor.rest;
        if let Some(register) = self.x86_register(cursor) {
            // A condition can ask whether two registers are the same.
            if !self.state.conditions.is_testing {
                let name = &start[..start.len() - cursor.rest.len()];
                bail!("the register `{}' cannot be part of an expression", show(name));
            }
            return Ok(Value::number(i64::MIN + ((register.class as i64) << 8 | i64::from(register.number))));
        }
        if let Some(size) =
            self.state.x86.is_intel.then(|| cursor.attempt(|cursor| size_named(cursor.word()))).flatten()
        {
            return Ok(Value::number(size.into()));
        }
        let name = cursor.name().map_err(|_| cursor.expected("an expression"))?;
        match self.state.formulas.get(&*name).cloned() {
            Some(formula) => self.formula_value(&formula),
            None if self.state.x86.is_intel && *name == *b"$" => Ok(self.symbol_value(b".")),
            None => Ok(self.symbol_value(&name)),
        }
    }

    fn formula_value(&mut self, formula: &[u8]) -> Result<Value> {
        // Formulas that use each other twice over would take for ever, so they are charged like macros.
        self.state.expanded_bytes += 8 * formula.len();
        if !self.may_expand(0) {
            return Err(base::Error::Reported);
        }
        let cursor = &mut Cursor::new(formula);
        let value = self.expression(cursor)?;
        cursor.expect_end().map(|()| value)
    }

    #[inline]
    fn symbol_value(&mut self, name: &[u8]) -> Value {
        let symbol = if name == b"." { self.out.here() } else { self.symbol(name) };
        self.out.value_of(symbol)
    }

    /// `1f` and `1b` are the next and the last label `1`.
    #[inline]
    fn number_or_label(&mut self, word: &[u8]) -> Result<Value> {
        let number = parse_integer(word).or_else(|| match word {
            [digits @ .., b'h' | b'H'] if self.state.x86.is_intel => parse_digits(digits, 16),
            _ => None,
        });
        match (number.map(u64::try_from), word) {
            (Some(Ok(number)), _) => Ok(Value::number(number as i64)),
            (Some(Err(_)), _) => bail!("the number `{}' does not fit in 64 bits", show(word)),
            (None, [digits @ .., b'f']) => self.next_numbered_label(digits).map(Value::symbol),
            (None, [digits @ .., b'b']) => self.last_numbered_label(digits).map(Value::symbol),
            (None, _) => bail!("bad number `{}'", show(word)),
        }
    }
}
