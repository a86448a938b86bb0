//! Recognizing arithmetic on two words. The IR spells it out a word at a time, so that the optimizer can
//! work on each half; here the halves are found again, for machines that have a carry flag or
//! instructions with two results.

use crate::machine::Machine;
use crate::register::Register;
use crate::select::Selector;
use ir::{Binary, Condition, Op, Unary, Value};

/// How many instructions apart two halves may lie.
const REACH: usize = 12;

/// An operand of a comparison. The optimizer's rewriting can leave a number that is no value's.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Value(Value),
    Number(i32),
}

/// The high word of a sum or a difference.
pub struct Carry {
    pub is_borrow: bool,
    /// The high word's operands.
    pub high: (Value, Option<Value>),
    /// There is a carry if the first is below the second.
    pub below: (Term, Term),
    /// The register and operands of the low word, if the selector must now compute that too. Doing so
    /// gives the carry.
    pub low: Option<(Register, Value, Value)>,
}

/// Whether one pair of words is less than another.
pub struct Ordering {
    pub low: (Term, Term),
    pub high: (Term, Term),
    pub is_signed: bool,
}

/// The high word of a pair that has been shifted left by `count`.
pub struct Funnel {
    pub high: Value,
    pub low: Value,
    pub count: u32,
}

impl<M: Machine> Selector<'_, M> {
    fn as_term(&self, value: Value) -> Term {
        self.function.constant(value).and_then(|number| number.try_into().ok()).map_or(Term::Value(value), Term::Number)
    }

    pub fn term_in_register(&mut self, term: Term) -> Register {
        match term {
            Term::Value(value) => self.register(value),
            Term::Number(number) => {
                let register = self.temporary(M::WORD);
                M::select_number(self, register, number);
                register
            }
        }
    }

    /// A comparison of words as `first < second`, and whether that is signed.
    fn as_less(&self, value: Value) -> Option<((Term, Term), bool)> {
        let Op::Compare(condition, left, right) = self.op(value) else { return None };
        let (first, second) = (self.as_term(left), self.as_term(right));
        Some(match (condition, second) {
            _ if self.ty(left) != M::WORD || !self.is_near(value) => return None,
            (Condition::Below, _) | (Condition::NotEqual, Term::Number(-1)) => ((first, second), false),
            (Condition::Above, _) | (Condition::NotEqual, Term::Number(0)) => ((second, first), false),
            (Condition::Equal, Term::Number(0)) => ((first, Term::Number(1)), false),
            (Condition::Less, _) => ((first, second), true),
            (Condition::Greater, _) => ((second, first), true),
            _ => return None,
        })
    }

    /// `high words equal ? low words in order : high words in order`.
    pub fn as_ordering(&self, value: Value) -> Option<Ordering> {
        let Op::Select { condition, then, otherwise } = self.op(value) else { return None };
        let Op::Compare(Condition::Equal, left, right) = self.op(condition) else { return None };
        let ((low, is_low_signed), (high, is_signed)) = (self.as_less(then)?, self.as_less(otherwise)?);
        let (left, right) = (self.as_term(left), self.as_term(right));
        let is_match = !is_low_signed && (high == (left, right) || high == (right, left));
        is_match.then_some(Ordering { low, high, is_signed })
    }

    /// Looks for a carry among the operands of the addition or subtraction being selected.
    #[inline]
    pub fn carry_into(&mut self, operator: Binary, left: Value, right: Value) -> Option<Carry> {
        let may_be = |value| matches!(self.op(value), Op::Compare(..) | Op::Unary(Unary::ZeroExtend, _));
        let (right_may_be, left_may_be) = (may_be(right), operator == Binary::Add && may_be(left));
        let carry = if right_may_be { self.carry(operator, left, right) } else { None };
        carry.or_else(|| if left_may_be { self.carry(operator, right, left) } else { None })
    }

    fn carry(&mut self, operator: Binary, rest: Value, carry: Value) -> Option<Carry> {
        let test = if let Op::Unary(Unary::ZeroExtend, test) = self.op(carry) { test } else { carry };
        let (below, _) = self.as_less(test).filter(|&(_, is_signed)| !is_signed && self.ty(rest) == M::WORD)?;
        let high = self.private_binary(rest, operator).map_or((rest, None), |(left, right)| (left, Some(right)));
        let is_only_user = self.is_private(carry) && self.is_private(test);
        let low =
            self.low_half(operator, below).filter(|&(low, ..)| is_only_user && self.is_idle_since(low, Some(test)));
        let low = low.filter(|&(low, ..)| low != rest).map(|(low, left, right)| (self.take_over(low), left, right));
        Some(Carry { is_borrow: operator == Binary::Subtract, high, below, low })
    }

    /// A sum carries if it is below an addend, and a difference borrows if its operands are in that order.
    fn low_half(&self, operator: Binary, below: (Term, Term)) -> Option<(Value, Value, Value)> {
        self.recent().find_map(|value| {
            let Op::Binary { operator: own, left, right, .. } = self.op(value) else { return None };
            let terms = (self.as_term(left), self.as_term(right));
            let is_match = match operator {
                Binary::Add => below.0 == Term::Value(value) && (below.1 == terms.0 || below.1 == terms.1),
                _ => below == terms,
            };
            (own == operator && is_match && self.ty(value) == M::WORD).then_some((value, left, right))
        })
    }

    /// The register of an earlier operation on the same operands, such as a quotient's remainder, which
    /// the caller must now compute.
    pub fn take_partner(&mut self, operator: Binary, left: Value, right: Value) -> Option<Register> {
        let wanted = (self.as_term(left), self.as_term(right));
        let is_partner = |&value: &Value| match self.op(value) {
            Op::Binary { operator: own, left: first, right: second, .. } if own == operator => {
                let terms = (self.as_term(first), self.as_term(second));
                self.ty(value) == self.ty(left)
                    && (terms == wanted || operator.is_commutative() && (terms.1, terms.0) == wanted)
            }
            _ => false,
        };
        let partner = self.recent().find(is_partner).filter(|&value| self.is_wanted(value))?;
        self.is_idle_since(partner, None).then(|| self.take_over(partner))
    }

    /// For a test of whether a value equals a number, their difference if that has just been computed. Testing that
    /// for zero may take no instruction, and lets a counter be stepped in place.
    pub fn known_difference(&self, value: Value, number: i64) -> Option<Value> {
        let is_difference = |&other: &Value| match self.op(other) {
            Op::Binary { operator: Binary::Add, left, right, .. } => {
                left == value && self.function.constant(right) == Some(number.wrapping_neg())
            }
            _ => false,
        };
        let is_worth_seeking = number != 0 && self.function.traits.level > ir::Level::None;
        is_worth_seeking
            .then(|| self.recent().find(is_difference))
            .flatten()
            .filter(|&difference| self.is_wanted(difference))
    }

    fn recent(&self) -> impl Iterator<Item = Value> {
        self.earlier.iter().rev().take(REACH).copied()
    }

    /// Whether nothing between a recent value and the instruction being selected uses it, but `exception`.
    fn is_idle_since(&self, value: Value, exception: Option<Value>) -> bool {
        let mut is_used = false;
        for user in self.recent().take_while(|&user| user != value).filter(|&user| Some(user) != exception) {
            self.function.each_operand(user, |operand| is_used |= operand == value);
        }
        !is_used
    }

    /// `high << count | low >> (width - count)`, from the operands of the "or".
    pub fn as_funnel(&self, left: Value, right: Value) -> Option<Funnel> {
        let shifted = |value, operator| {
            let (word, count) = self.private_binary(value, operator)?;
            Some((word, u32::try_from(self.function.constant(count)?).ok().filter(|&count| count > 0)?))
        };
        let join = |up, down| {
            let ((high, count), (low, rest)) =
                (shifted(up, Binary::ShiftLeft)?, shifted(down, Binary::UnsignedShiftRight)?);
            (count.checked_add(rest) == Some(M::WORD.bits()) && self.ty(high) == M::WORD).then_some(Funnel {
                high,
                low,
                count,
            })
        };
        join(left, right).or_else(|| join(right, left))
    }
}
