//! What the branches on the way to a block have shown, and which comparisons that settles.

use super::Simplifier;
use super::bits::ones;
use super::range::Range;
use base::{IdVec, define_id};
use ir::Condition::{self, *};
use ir::{Binary, Block, Exit, Function, Op, Type, Unary, Value};
use smallvec::SmallVec;

/// How many of the latest facts about a value are consulted.
const MAX_CONSULTED: usize = 6;

define_id! {
    struct FactId;
}

/// For each value, how it compares with others throughout the blocks that a given block dominates.
#[derive(Default)]
pub struct Facts {
    latest: IdVec<Value, Option<FactId>>,
    all: IdVec<FactId, Fact>,
}

#[derive(Clone, Copy)]
struct Fact {
    block: Block,
    condition: Condition,
    bound: Value,
    /// About the same value.
    earlier: Option<FactId>,
}

impl Facts {
    /// From the latest back.
    fn about(&self, value: Value) -> impl Iterator<Item = FactId> {
        std::iter::successors(self.latest.get(value).copied().flatten(), |&id| self.all[id].earlier)
    }
}

/// Two integers are equal, or else lie one way signed and one way unsigned: five cases, a bit for each.
fn cases(condition: Condition) -> u8 {
    match condition {
        Equal => 0b00001,
        Less => 0b00110,
        Greater => 0b11000,
        Below => 0b01010,
        Above => 0b10100,
        _ => !cases(condition.negated()) & 0b11111,
    }
}

/// One float is less than another, or greater, or equal, or else they are unordered: a bit for each.
fn float_cases(condition: Condition, is_swapped: bool) -> u8 {
    let less = if is_swapped { 0b0010 } else { 0b0001 };
    match condition {
        FloatLess => less,
        FloatAtMost => less | 0b0100,
        FloatEqual => 0b0100,
        Unordered => 0b1000,
        _ => !float_cases(condition.negated(), is_swapped) & 0b1111,
    }
}

/// What one test of a value says about another. A right side of `None` is zero.
pub fn implies(
    function: &Function,
    ty: Type,
    (held, bound): (Condition, Option<Value>),
    (asked, right): (Condition, Option<Value>),
) -> Option<bool> {
    let number = |side: Option<Value>| side.map_or(Some(0), |value| function.constant(value));
    match (number(bound), number(right)) {
        _ if held.is_float() || asked.is_float() => {
            (bound == right && (held == asked || held == asked.negated())).then_some(held == asked)
        }
        (Some(bound), Some(right)) => Range::satisfying(held, ty, bound)?.decides(asked, right),
        _ if bound != right => None,
        _ if cases(held) & !cases(asked) == 0 => Some(true),
        _ => (cases(held) & cases(asked) == 0).then_some(false),
    }
}

impl Simplifier<'_> {
    pub(super) fn learn_from_way_in(&mut self, block: Block) {
        let entries: SmallVec<[_; 2]> =
            self.ways_in(block).filter(|&(source, _)| !self.dominators.dominates(block, source)).take(2).collect();
        if let [(source, edge)] = entries[..]
            && let Exit::Branch { condition, .. } = self.function.blocks[source].exit
            && self.states[source] == super::State::Reached
        {
            self.learn(condition, edge == 0, 3);
        }
    }

    fn learn(&mut self, test: Value, holds: bool, depth: u8) {
        let Op::Compare(condition, left, right) = self.op(test) else { return };
        let condition = if holds { condition } else { condition.negated() };
        let earlier =
            self.facts.about(left).find(|&id| self.dominators.dominates(self.facts.all[id].block, self.block));
        let fact = Fact { block: self.block, condition, bound: right, earlier };
        *self.facts.latest.entry(left) = Some(self.facts.all.push(fact));
        let parts = match (condition, self.number(right)) {
            (NotEqual, Some(0)) => self.operands(left, Binary::And),
            (Equal, Some(0)) => self.operands(left, Binary::Or),
            _ => None,
        };
        for part in parts.into_iter().filter(|_| depth > 0).flat_map(<[Value; 2]>::from) {
            self.learn(part, condition == NotEqual, depth - 1);
        }
    }

    fn facts_about(&self, value: Value) -> impl Iterator<Item = (Condition, Value)> {
        let latest = self.facts.about(value).take(MAX_CONSULTED).map(|id| self.facts.all[id]);
        latest.filter(|fact| self.dominators.dominates(fact.block, self.block)).map(|fact| (fact.condition, fact.bound))
    }

    /// The value's number, if it is constant or has been tested equal to one.
    pub(super) fn known_number(&self, value: Value) -> Option<i64> {
        self.number(value).or_else(|| {
            self.facts_about(value).find_map(|(condition, bound)| self.number(bound).filter(|_| condition == Equal))
        })
    }

    /// The outcome of a comparison, if it is settled.
    pub(super) fn decide(&self, condition: Condition, left: Value, right: Value) -> Option<bool> {
        let ty = self.ty(left);
        let by_facts = || {
            self.facts_about(left)
                .find_map(|(held, bound)| implies(self.function, ty, (held, Some(bound)), (condition, Some(right))))
        };
        if condition.is_float() {
            return self
                .decide_floats(condition, left, right)
                .or_else(|| self.decide_ordered(condition, left, right))
                .or_else(by_facts);
        } else if left == right {
            return Some(cases(condition) & cases(Equal) != 0);
        }
        let by_range = |number| {
            let needs_impossible_bit =
                matches!(condition, Equal | NotEqual) && ty.unsigned(number) & !self.possible(left) != 0;
            if needs_impossible_bit { Some(condition == NotEqual) } else { self.range(left).decides(condition, number) }
        };
        self.number(right).and_then(by_range).or_else(by_facts)
    }

    /// A NaN fails every comparison, and a magnitude is never less than zero.
    fn decide_floats(&self, condition: Condition, left: Value, right: Value) -> Option<bool> {
        let number = |value| {
            crate::fold::float(self.ty(value), self.number(value)?).filter(|_| !self.function.traits.has_strict_floats)
        };
        let is_magnitude = matches!(self.op(left), Op::Unary(Unary::FloatAbsolute, _));
        match condition {
            _ if [left, right].into_iter().any(|side| number(side).is_some_and(f64::is_nan)) => {
                Some(matches!(condition, FloatNotEqual | FloatNotLess | FloatNotAtMost | Unordered))
            }
            FloatLess | FloatNotLess if is_magnitude && number(right) == Some(0.0) => Some(condition == FloatNotLess),
            _ => None,
        }
    }

    /// Puts together all that is known of two floats. Unless that rules out a NaN, comparing them may raise an exception.
    fn decide_ordered(&self, condition: Condition, left: Value, right: Value) -> Option<bool> {
        let known = |first, second, is_swapped| {
            let facts = self.facts_about(first).filter(move |&(_, bound)| bound == second);
            facts.map(move |(held, _)| float_cases(held, is_swapped))
        };
        let possible = known(left, right, false).chain(known(right, left, true)).fold(0b1111, |all, one| all & one);
        let holds = possible & float_cases(condition, false);
        (possible & float_cases(Unordered, false) == 0 && (holds == 0 || holds == possible)).then_some(holds != 0)
    }

    fn range(&self, value: Value) -> Range {
        let ty = self.ty(value);
        match self.op(value) {
            Op::Unary(Unary::SignExtend, narrow) => {
                Range::between(ty, -1 << (self.ty(narrow).bits() - 1), (ones(self.ty(narrow)) / 2) as i64)
            }
            Op::Slot(_) => Range::between(ty, 1, -1),
            Op::Address { symbol, offset: 0, .. } if self.module.facts[symbol].is_final => Range::between(ty, 1, -1),
            _ => Range::between(ty, 0, self.possible(value) as i64),
        }
    }

    /// Whether the value's bits or the tests on the way here show it not to be negative.
    pub(super) fn is_known_non_negative(&mut self, value: Value) -> bool {
        let zero = self.constant(self.ty(value), 0);
        self.decide(Less, value, zero) == Some(false)
    }
}
