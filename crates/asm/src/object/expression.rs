//! Arithmetic on values that may not be known yet.
//!
//! Whatever can be worked out at once is. The rest becomes a nameless symbol that stands for the operation, so
//! that a [`Value`] is always enough to carry an expression, and is resolved once the sections are laid out.

use super::{Definition, ObjectWriter, Place, SectionId};
use base::{Result, bail, define_id, error};
use isa::risc::Family;
use isa::{Modifier, Symbol, Value};
use std::cell::Cell;

define_id! {
    pub struct ExpressionId;
}

/// The most symbols that one value may depend on, counting repeats. A symbol that depends on itself gets there too.
pub const MOST_STEPS: u32 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    OrNot,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    LogicalAnd,
    LogicalOr,
}

/// An operation that is waiting for its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expression {
    /// `left + addend - right`. Jump tables and debug information are made of these, so they are kept short.
    Difference {
        left: Symbol,
        addend: i32,
        right: Symbol,
    },
    Other(ExpressionId),
}

/// What an address is counted from. Only the linker knows where that is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Section(SectionId),
    External(Symbol),
}

/// `plus - minus + offset`.
#[derive(Clone, Copy, Default)]
pub struct Resolved {
    pub plus: Option<Base>,
    pub minus: Option<Base>,
    pub offset: i64,
    /// The symbol by which `plus` was reached.
    pub via: Option<Symbol>,
}

impl Operator {
    /// As in GNU as, a true comparison gives -1, and a right shift is unsigned.
    fn apply(self, left: i64, right: i64) -> Result<i64> {
        let shift = u32::try_from(right).unwrap_or(u32::MAX);
        Ok(match self {
            Operator::Add => left.wrapping_add(right),
            Operator::Subtract => left.wrapping_sub(right),
            Operator::Multiply => left.wrapping_mul(right),
            Operator::Divide | Operator::Remainder if right == 0 => bail!("division by zero"),
            Operator::Divide => left.wrapping_div(right),
            Operator::Remainder => left.wrapping_rem(right),
            Operator::ShiftLeft => left.unbounded_shl(shift),
            Operator::ShiftRight => (left as u64).unbounded_shr(shift) as i64,
            Operator::And => left & right,
            Operator::Or => left | right,
            Operator::OrNot => left | !right,
            Operator::Xor => left ^ right,
            Operator::Equal => -i64::from(left == right),
            Operator::NotEqual => -i64::from(left != right),
            Operator::Less => -i64::from(left < right),
            Operator::LessOrEqual => -i64::from(left <= right),
            Operator::Greater => -i64::from(left > right),
            Operator::GreaterOrEqual => -i64::from(left >= right),
            Operator::LogicalAnd => i64::from(left != 0 && right != 0),
            Operator::LogicalOr => i64::from(left != 0 || right != 0),
        })
    }

    /// Whether moving both operands by the same amount leaves the result as it is.
    fn ignores_base(self) -> bool {
        use Operator::*;
        matches!(self, Subtract | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }
}

impl Resolved {
    pub fn as_number(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.offset)
    }

    fn negated(self) -> Resolved {
        Resolved { plus: self.minus, minus: self.plus, offset: self.offset.wrapping_neg(), via: None }
    }

    fn add(mut self, mut other: Resolved) -> Option<Resolved> {
        if self.plus == other.minus {
            (self.plus, self.via, other.minus) = (None, None, None);
        }
        if other.plus == self.minus {
            (other.plus, other.via, self.minus) = (None, None, None);
        }
        let either =
            |first: Option<Base>, second: Option<Base>| first.and(second).is_none().then_some(first.or(second));
        let (plus, minus) = (either(self.plus, other.plus)?, either(self.minus, other.minus)?);
        Some(Resolved { plus, minus, offset: self.offset.wrapping_add(other.offset), via: self.via.or(other.via) })
    }
}

impl ObjectWriter {
    /// The value of a symbol, as a number if it is known to be one.
    #[inline]
    pub(crate) fn value_of(&self, symbol: Symbol) -> Value {
        match self.symbols.definition(symbol) {
            Definition::Alias(None, number) => Value::number(number),
            _ => Value::symbol(symbol),
        }
    }

    /// The result keeps the modifier of either operand: it says how the whole is to be relocated.
    pub(crate) fn combine(&mut self, operator: Operator, left: Value, right: Value) -> Result<Value> {
        let modifier = if left.modifier == Modifier::None { right.modifier } else { left.modifier };
        let value = match (operator, left.as_number(), right.as_number()) {
            (_, Some(left), Some(right)) => Value::number(operator.apply(left, right)?),
            (Operator::Add, _, Some(number)) => left.plus(number),
            (Operator::Add, Some(number), _) => right.plus(number),
            (Operator::Subtract, _, Some(number)) => left.plus(number.wrapping_neg()),
            _ => match self.distance(left, right).filter(|_| operator.ignores_base()) {
                Some(distance) => Value::number(operator.apply(distance, 0)?),
                None => {
                    let expression = self.postpone(operator, left, right);
                    Value::symbol(self.symbols.unnamed(Definition::Expression(expression)))
                }
            },
        };
        Ok(Value { modifier, ..value })
    }

    fn postpone(&mut self, operator: Operator, left: Value, right: Value) -> Expression {
        match (operator, left.symbol.zip(right.symbol), left.addend.try_into(), right.addend) {
            (Operator::Subtract, Some((left, right)), Ok(addend), 0) => Expression::Difference { left, addend, right },
            _ => Expression::Other(self.symbols.expressions.push((operator, left, right))),
        }
    }

    pub(crate) fn parts_of(&self, expression: Expression) -> (Operator, Value, Value) {
        match expression {
            Expression::Difference { left, addend, right } => {
                (Operator::Subtract, Value::symbol(left).plus(addend.into()), Value::symbol(right))
            }
            Expression::Other(id) => self.symbols.expressions[id],
        }
    }

    /// The value, if the symbols that were missing when it was written have since made it a number.
    pub(crate) fn reconsider(&mut self, value: Value) -> Option<i64> {
        self.recombine(value, &mut { MOST_STEPS })?.as_number()
    }

    fn recombine(&mut self, value: Value, steps: &mut u32) -> Option<Value> {
        *steps = steps.checked_sub(1)?;
        let base = match value.symbol.map(|symbol| self.symbols.definition(symbol)) {
            Some(Definition::Alias(symbol, addend)) => {
                self.recombine(Value { symbol, ..Value::number(addend) }, steps)?
            }
            Some(Definition::Expression(expression)) => {
                let (operator, left, right) = self.parts_of(expression);
                let (left, right) = (self.recombine(left, steps)?, self.recombine(right, steps)?);
                self.combine(operator, left, right).ok()?
            }
            _ => return Some(value),
        };
        Some(base.plus(value.addend))
    }

    /// `left - right`, if no gap lies between them.
    fn distance(&self, left: Value, right: Value) -> Option<i64> {
        if left.symbol == right.symbol {
            return Some(left.addend.wrapping_sub(right.addend));
        }
        // The address of a Thumb function is odd, which is allowed for when the field is filled.
        let is_arm = self.machine.family == Some(Family::Arm);
        if is_arm && left.symbol.is_some_and(|symbol| self.is_thumb_function(symbol) == Some(true)) {
            return None;
        }
        let (left, right) = (self.place_of(left)?, self.place_of(right)?);
        (left.part == right.part && left.gaps == right.gaps).then_some(left.offset.wrapping_sub(right.offset) as i64)
    }

    /// The label that `value` counts from, moved by as much.
    #[inline]
    pub(crate) fn place_of(&self, value: Value) -> Option<Place> {
        self.symbols.aliases(value).find_map(|(symbol, offset)| match self.symbols.definition(symbol) {
            Definition::Label(place) => Some(Place { offset: place.offset.wrapping_add_signed(offset), ..place }),
            _ => None,
        })
    }

    /// The operation that `value` counts from, and by how much.
    pub(crate) fn as_expression(&self, value: Value) -> Option<(Expression, i64)> {
        let (symbol, offset) = self.symbols.aliases(value).last()?;
        let Definition::Expression(expression) = self.symbols.definition(symbol) else { return None };
        Some((expression, offset))
    }

    /// The two sides of a value that is a difference, with its addend on the first.
    pub(crate) fn as_difference(&self, value: Value) -> Option<(Value, Value)> {
        let (expression, offset) = self.as_expression(value)?;
        let (operator, left, right) = self.parts_of(expression);
        (operator == Operator::Subtract).then_some((left.plus(offset), right))
    }

    /// The value, under the present layout.
    #[inline]
    pub(crate) fn resolve(&self, value: Value) -> Result<Resolved> {
        self.resolve_value(value, &Cell::new(MOST_STEPS))
    }

    /// Layout asks for each distance between two labels in every pass, so those are worked out directly.
    pub(crate) fn resolve_number(&self, symbol: Symbol) -> Result<i64> {
        if let Definition::Expression(Expression::Difference { left, addend, right }) = self.symbols.definition(symbol)
            && let [Definition::Label(left), Definition::Label(right)] =
                [left, right].map(|side| self.symbols.definition(side))
            && left.part == right.part
        {
            return Ok((self.address(left).wrapping_sub(self.address(right)) as i64).wrapping_add(addend.into()));
        }
        self.resolve(Value::symbol(symbol))?.as_number().ok_or_else(|| error!("the expression is not a constant"))
    }

    /// A place in `section`, which a plain number counts from the start of.
    pub(super) fn offset_in(&self, section: SectionId, place: Value) -> Result<i64> {
        match self.resolve(place)? {
            Resolved { plus, minus: None, offset, .. } if plus.is_none_or(|base| base == Base::Section(section)) => {
                Ok(offset)
            }
            _ => bail!("the place must be in the current section"),
        }
    }

    #[inline]
    fn resolve_value(&self, value: Value, steps: &Cell<u32>) -> Result<Resolved> {
        let resolved = match value.symbol.map(|symbol| (symbol, self.symbols.definition(symbol))) {
            None => Resolved::default(),
            Some((symbol, Definition::Label(place))) => {
                let plus = Some(Base::Section(self.sections.parts[place.part].section));
                Resolved { plus, minus: None, offset: self.layout.address(place) as i64, via: Some(symbol) }
            }
            Some((symbol, definition)) => self.resolve_definition(symbol, definition, steps)?,
        };
        Ok(Resolved { offset: resolved.offset.wrapping_add(value.addend), ..resolved })
    }

    fn resolve_definition(&self, symbol: Symbol, definition: Definition, steps: &Cell<u32>) -> Result<Resolved> {
        let left = steps.get().checked_sub(1);
        steps.set(
            left.ok_or_else(|| error!("a symbol is defined in terms of itself, or of more than {MOST_STEPS} others"))?,
        );
        match definition {
            Definition::Alias(base, addend) => {
                let mut resolved = self.resolve_value(Value { symbol: base, ..Value::number(addend) }, steps)?;
                let is_address = matches!(resolved, Resolved { plus: Some(Base::Section(_)), minus: None, .. });
                if is_address && self.symbols.entries[symbol].name.is_some() {
                    resolved.via = Some(symbol);
                }
                Ok(resolved)
            }
            Definition::WeakReference(target) => {
                let resolved = self.resolve_value(Value::symbol(target), steps)?;
                Ok(if let Some(Base::External(_)) = resolved.plus {
                    Resolved { via: Some(symbol), ..resolved }
                } else {
                    resolved
                })
            }
            Definition::Expression(expression) => {
                let (operator, left, right) = self.parts_of(expression);
                self.operate(operator, self.resolve_value(left, steps)?, self.resolve_value(right, steps)?)
            }
            _ => Ok(Resolved { plus: Some(Base::External(symbol)), via: Some(symbol), ..Resolved::default() }),
        }
    }

    fn operate(&self, operator: Operator, left: Resolved, right: Resolved) -> Result<Resolved> {
        let number = |offset| Some(Resolved { offset, ..Resolved::default() });
        let same_base = (left.plus, left.minus) == (right.plus, right.minus);
        let result = match operator {
            Operator::Add => left.add(right),
            Operator::Subtract => left.add(right.negated()),
            _ if same_base && (operator.ignores_base() || left.as_number().is_some()) => {
                number(operator.apply(left.offset, right.offset)?)
            }
            Operator::Equal => number(0),
            Operator::NotEqual => number(-1),
            Operator::Multiply if right.as_number() == Some(1) => Some(left),
            Operator::Multiply if left.as_number() == Some(1) => Some(right),
            Operator::Or | Operator::Xor | Operator::ShiftLeft | Operator::ShiftRight
                if right.as_number() == Some(0) =>
            {
                Some(left)
            }
            _ => None,
        };
        result
            .ok_or_else(|| error!("invalid operands ({} and {})", self.describe(left.plus), self.describe(right.plus)))
    }

    pub(super) fn describe(&self, base: Option<Base>) -> String {
        match base {
            None => "a number".into(),
            Some(Base::Section(section)) => {
                format!("an address in {}", self.sections.names.show(self.sections[section].name))
            }
            Some(Base::External(symbol)) => format!("the undefined symbol `{}'", self.symbols.show(symbol)),
        }
    }
}
