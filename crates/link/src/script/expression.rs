//! Expressions: C's operators, over numbers, symbols and facts about the layout.

use super::lexer::{Lexer, PARENTHESES, Word};
use crate::Bytes;
use base::Result;

#[derive(Clone)]
pub enum Expression {
    Number(u64),
    Dot,
    Symbol(Bytes),
    Unary(UnaryOperator, Box<Expression>),
    Binary(BinaryOperator, Box<[Expression; 2]>),
    Conditional(Box<[Expression; 3]>),
    /// A function of a section, a region or a symbol, by its name.
    Query(Function, Bytes),
    Assert(Box<Expression>, Bytes),
    /// `SEGMENT_START`: the address that an option gives the segment, or else a default.
    SegmentStart(Bytes, Box<Expression>),
    HeaderSize,
    MaxPageSize,
    CommonPageSize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnaryOperator {
    Negate,
    Complement,
    Not,
    Absolute,
    Log2Ceiling,
    /// `DATA_SEGMENT_ALIGN`, of the page size.
    DataSegmentStart,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BinaryOperator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Xor,
    Or,
    LogicalAnd,
    LogicalOr,
    Align,
    Maximum,
    Minimum,
    /// `DATA_SEGMENT_RELRO_END`, of an offset and an address.
    RelroEnd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Address,
    LoadAddress,
    Size,
    Alignment,
    Origin,
    Length,
    Defined,
}

use BinaryOperator::*;

/// With their precedence. A spelling comes before those that it starts with.
#[rustfmt::skip]
pub(super) const OPERATORS: &[(&str, BinaryOperator, u8)] = &[
    ("*", Multiply, 10), ("/", Divide, 10), ("%", Remainder, 10), ("+", Add, 9), ("-", Subtract, 9),
    ("<<", ShiftLeft, 8), (">>", ShiftRight, 8), ("<=", LessOrEqual, 7), (">=", GreaterOrEqual, 7),
    ("<", Less, 7), (">", Greater, 7), ("==", Equal, 6), ("!=", NotEqual, 6),
    ("&&", LogicalAnd, 2), ("||", LogicalOr, 1), ("&", And, 5), ("^", Xor, 4), ("|", Or, 3),
];

impl Expression {
    pub fn binary(operator: BinaryOperator, left: Expression, right: Expression) -> Expression {
        Expression::Binary(operator, Box::new([left, right]))
    }

    /// Visits the name of every symbol whose value the expression uses.
    pub fn for_each_symbol(&self, visit: &mut impl FnMut(Bytes)) {
        match self {
            Expression::Symbol(name) => visit(name),
            Expression::Unary(_, operand) | Expression::Assert(operand, _) | Expression::SegmentStart(_, operand) => {
                operand.for_each_symbol(visit)
            }
            Expression::Binary(_, operands) => operands.iter().for_each(|operand| operand.for_each_symbol(visit)),
            Expression::Conditional(operands) => operands.iter().for_each(|operand| operand.for_each_symbol(visit)),
            _ => {}
        }
    }
}

impl Lexer<'_> {
    /// expression = binary ("?" expression ":" expression)?
    pub fn expression(&mut self) -> Result<Expression> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        Ok(Expression::Conditional(Box::new([condition, then, self.nested(Self::expression)?])))
    }

    fn binary(&mut self, outer_precedence: u8) -> Result<Expression> {
        let first = self.unary()?;
        self.binary_after(first, outer_precedence)
    }

    fn binary_after(&mut self, left: Expression, outer_precedence: u8) -> Result<Expression> {
        if matches!(self.rest, [b')' | b';' | b',', ..]) || self.rest.starts_with(b"/DISCARD/") {
            return Ok(left);
        }
        match OPERATORS.iter().find(|(spelling, ..)| self.rest.starts_with(spelling.as_bytes())) {
            Some(&(spelling, operator, precedence)) if precedence > outer_precedence => self.nested(|lexer| {
                lexer.advance(spelling.len());
                let right = lexer.binary(precedence)?;
                lexer.binary_after(Expression::binary(operator, left, right), outer_precedence)
            }),
            _ => Ok(left),
        }
    }

    /// unary = ("-" | "+" | "~" | "!") unary | "(" expression ")" | primary
    fn unary(&mut self) -> Result<Expression> {
        let operator = match self.rest.first() {
            Some(b'(') => return self.parenthesized(Self::expression),
            Some(b'-') => Some(UnaryOperator::Negate),
            Some(b'~') => Some(UnaryOperator::Complement),
            Some(b'!') => Some(UnaryOperator::Not),
            Some(b'+') => None,
            Some(b'"') => return self.word(Word::Symbol).map(Expression::Symbol),
            _ => return self.primary(),
        };
        self.advance(1);
        let operand = self.nested(Self::unary)?;
        Ok(match operator {
            Some(operator) => Expression::Unary(operator, operand.into()),
            None => operand,
        })
    }

    fn primary(&mut self) -> Result<Expression> {
        let word = self.word(Word::Symbol).map_err(|_| self.unexpected("an expression"))?;
        let function = match word {
            b"." => return Ok(Expression::Dot),
            [b'0'..=b'9', ..] => {
                return number(word).map(Expression::Number).ok_or_else(|| self.error("invalid number"));
            }
            b"SIZEOF_HEADERS" => return Ok(Expression::HeaderSize),
            b"ASSERT" => return self.assertion().map(|(test, message)| Expression::Assert(test.into(), message)),
            b"CONSTANT" => return self.parenthesized(Self::constant),
            b"ADDR" => Function::Address,
            b"LOADADDR" => Function::LoadAddress,
            b"SIZEOF" => Function::Size,
            b"ALIGNOF" => Function::Alignment,
            b"ORIGIN" => Function::Origin,
            b"LENGTH" => Function::Length,
            b"DEFINED" => Function::Defined,
            _ => return self.call_or_symbol(word),
        };
        Ok(Expression::Query(function, self.parenthesized(|lexer| lexer.word(Word::Section))?))
    }

    fn constant(&mut self) -> Result<Expression> {
        match self.word(Word::Symbol)? {
            b"MAXPAGESIZE" => Ok(Expression::MaxPageSize),
            b"COMMONPAGESIZE" => Ok(Expression::CommonPageSize),
            _ => Err(self.error("the constants are MAXPAGESIZE and COMMONPAGESIZE")),
        }
    }

    fn call_or_symbol(&mut self, name: Bytes) -> Result<Expression> {
        // In `.bss start (NOLOAD) :` the parenthesis belongs to the section.
        if !self.rest.starts_with(b"(") || self.at_section_type() {
            return Ok(Expression::Symbol(name));
        }
        let mut arguments = Vec::new();
        self.list(PARENTHESES, |lexer| lexer.expression().map(|argument| arguments.push(argument)))?;
        let mut arguments = arguments.into_iter();
        let unary = |operator, operand: Expression| Expression::Unary(operator, operand.into());
        Ok(match (name, arguments.next(), arguments.next()) {
            (b"ALIGN" | b"BLOCK" | b"NEXT", Some(step), None) => Expression::binary(Align, Expression::Dot, step),
            (b"ALIGN", Some(value), Some(step)) => Expression::binary(Align, value, step),
            (b"MAX", Some(left), Some(right)) => Expression::binary(Maximum, left, right),
            (b"MIN", Some(left), Some(right)) => Expression::binary(Minimum, left, right),
            (b"ABSOLUTE", Some(value), None) => unary(UnaryOperator::Absolute, value),
            (b"LOG2CEIL", Some(value), None) => unary(UnaryOperator::Log2Ceiling, value),
            (b"DATA_SEGMENT_ALIGN", Some(page), Some(_)) => unary(UnaryOperator::DataSegmentStart, page),
            (b"DATA_SEGMENT_RELRO_END", Some(offset), Some(end)) => Expression::binary(RelroEnd, offset, end),
            (b"DATA_SEGMENT_END", Some(value), None) => value,
            (b"SEGMENT_START", Some(Expression::Symbol(segment)), Some(default)) => {
                Expression::SegmentStart(segment, default.into())
            }
            _ => return Err(self.error(&format!("no function {} takes these arguments", name.escape_ascii()))),
        })
    }

    /// What follows `ASSERT`: "(" expression "," message ")"
    pub fn assertion(&mut self) -> Result<(Expression, Bytes)> {
        self.parenthesized(|lexer| {
            let test = lexer.expression()?;
            lexer.expect(",")?;
            Ok((test, lexer.word(Word::Path)?))
        })
    }
}

fn number(word: &[u8]) -> Option<u64> {
    let (digits, scale) = match word {
        [digits @ .., b'K' | b'k'] => (digits, 1 << 10),
        [digits @ .., b'M' | b'm'] => (digits, 1 << 20),
        _ => (word, 1),
    };
    let (digits, radix) = match digits {
        [b'0', b'x' | b'X', digits @ ..] | [digits @ .., b'h' | b'H'] => (digits, 16),
        [digits @ .., b'b' | b'B'] => (digits, 2),
        [digits @ .., b'd' | b'D'] => (digits, 10),
        [digits @ .., b'o' | b'O'] => (digits, 8),
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    u64::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?.checked_mul(scale)
}
