//! Values that change by a constant on each round, and the number of rounds that follows from them.

use super::body::Body;
use super::{Attempt, patterns};
use base::HashMap;
use ir::Condition::{self, *};
use ir::{Binary, Builder, Function, Op, Type, Unary, Value};

#[derive(Clone, Copy)]
struct Step {
    by: i64,
    /// The program promises that the value never passes from the largest to the smallest, or back.
    is_exact: bool,
}

/// Knows the step of each value that has been asked about.
pub struct Steps {
    known: HashMap<Value, Option<Step>>,
    /// The varying values that have not been asked about.
    waiting: base::HashSet<Value>,
    /// Extensions that keep in step only while their operands do not wrap, which has to be checked.
    assumed: Vec<Value>,
}

/// The loop goes on while `counter condition bound`.
#[derive(Clone, Copy)]
pub struct Count {
    condition: Condition,
    counter: Value,
    bound: Value,
    step: i64,
}

impl Steps {
    pub fn new(function: &Function, body: &Body) -> Steps {
        let step_of = |parameter: Value, next: Value| match function.op(next) {
            Op::Binary { operator: Binary::Add, left, right, no_overflow } if left == parameter => {
                Some(Step { by: function.constant(right)?, is_exact: no_overflow })
            }
            _ => None,
        };
        let known = body.carried.iter().map(|carried| (carried.parameter, step_of(carried.parameter, carried.next)));
        let waiting = body.varying[body.carried.len()..].iter().copied().collect();
        Steps { known: known.collect(), waiting, assumed: Vec::new() }
    }

    pub fn of(&mut self, function: &Function, value: Value) -> Option<i64> {
        self.step(function, value).map(|step| step.by).filter(|by| by.unsigned_abs() < ir::MAX_OFFSET)
    }

    /// The step of a parameter, or of a value that has been asked about.
    pub fn known(&self, value: Value) -> Option<i64> {
        self.known.get(&value).map_or(Some(0), |step| step.map(|step| step.by))
    }

    fn step(&mut self, function: &Function, value: Value) -> Option<Step> {
        if self.waiting.remove(&value) {
            let step = self.derive(function, value);
            self.known.insert(value, step);
        }
        self.known.get(&value).copied().unwrap_or(Some(Step { by: 0, is_exact: true }))
    }

    fn derive(&mut self, function: &Function, value: Value) -> Option<Step> {
        let (by, is_exact) = match function.op(value) {
            Op::Unary(extension @ (Unary::SignExtend | Unary::ZeroExtend), narrow) => {
                let by = self.of(function, narrow)?;
                let is_promised = extension == Unary::SignExtend && self.step(function, narrow)?.is_exact;
                self.assumed.extend((!is_promised).then_some(value));
                (by, true)
            }
            Op::Unary(Unary::Truncate, wide) => (self.of(function, wide)?, false),
            Op::Unary(Unary::Negate | Unary::Not, operand) => (-self.of(function, operand)?, false),
            Op::Binary { operator, left, right, no_overflow } => {
                let (first, second) = (self.of(function, left)?, self.of(function, right)?);
                let by = match operator {
                    Binary::Add => first + second,
                    Binary::Subtract => first - second,
                    Binary::Multiply => first.checked_mul(function.constant(right)?)?,
                    Binary::ShiftLeft => {
                        first.checked_mul(1 << patterns::shift_count(function, left, right)?.min(62))?
                    }
                    _ => return None,
                };
                (by, no_overflow && self.step(function, left)?.is_exact && self.step(function, right)?.is_exact)
            }
            _ => return None,
        };
        (function.ty(value).wrap(by) == by).then_some(Step { by, is_exact })
    }

    pub fn count(&mut self, function: &Function, (test, goes_on): (Value, bool)) -> Attempt<Count> {
        let mut find = || {
            let Op::Compare(condition, left, right) = function.op(test) else { return None };
            let condition = if goes_on { condition } else { condition.negated() };
            let count = match (self.of(function, left)?, self.of(function, right)?) {
                (step, 0) => Count { condition, counter: left, bound: right, step },
                (0, step) => Count { condition: condition.swapped(), counter: right, bound: left, step },
                _ => return None,
            };
            let nears_bound = match count.condition {
                NotEqual => count.step != 0,
                Less | LessOrEqual | Below | BelowOrEqual => count.step > 0,
                Greater | GreaterOrEqual | Above | AboveOrEqual => count.step < 0,
                _ => false,
            };
            nears_bound.then_some(count)
        };
        find().ok_or("the number of its rounds is not known when it starts".into())
    }
}

/// Computes, before the loop, what values will be on its first round.
pub struct Start<'a> {
    steps: &'a Steps,
    values: HashMap<Value, Value>,
}

impl<'a> Start<'a> {
    pub fn new(body: &Body, steps: &'a Steps) -> Start<'a> {
        Start { steps, values: body.carried.iter().map(|carried| (carried.parameter, carried.start)).collect() }
    }

    pub fn of(&mut self, builder: &mut Builder, value: Value) -> Value {
        if let Some(&first) = self.values.get(&value) {
            return first;
        } else if !self.steps.known.contains_key(&value) {
            return value;
        }
        let ir::Instruction { mut op, ty, .. } = builder.function.values[value];
        op.each_operand_mut(|operand| *operand = self.of(builder, *operand));
        *self.values.entry(value).or_insert(builder.push(ty, op))
    }

    /// What a value that steps will be after some number of rounds.
    pub fn after(&mut self, builder: &mut Builder, value: Value, rounds: Value) -> Value {
        let (first, rounds) = (self.of(builder, value), builder.resize(rounds, builder.ty(value), false));
        let change = builder.binary_with(Binary::Multiply, rounds, self.steps.known(value).unwrap_or(0));
        builder.binary(Binary::Add, first, change)
    }

    /// The number of rounds after the first, as a word. It is right if all the `conditions` that this adds hold.
    pub fn repeats(&mut self, builder: &mut Builder, count: Count, word: Type, conditions: &mut Vec<Value>) -> Value {
        let Count { condition, step, .. } = count;
        let (first, bound) = (self.of(builder, count.counter), self.of(builder, count.bound));
        let (far, near) = if step > 0 { (bound, first) } else { (first, bound) };
        let distance = builder.binary(Binary::Subtract, far, near);
        let distance = builder.resize(distance, word, false);
        let slack = match condition {
            NotEqual => 0,
            Less | Below | Greater | Above => step.abs() - 1,
            _ => step.abs(),
        };
        let rounded = builder.binary_with(Binary::Add, distance, slack);
        let repeats = builder.binary_with(Binary::UnsignedDivide, rounded, step.abs());
        if condition != NotEqual {
            conditions.push(builder.compare(condition, first, bound));
        }
        // The counter could step over its bound, or wrap before it got there.
        if slack != 0 || step.abs() > 1 {
            let last = self.after(builder, count.counter, repeats);
            conditions.push(builder.compare(condition.negated(), last, bound));
        }
        repeats
    }

    /// Adds the conditions under which no narrow counter wraps.
    pub fn check_assumptions(&mut self, builder: &mut Builder, repeats: Value, conditions: &mut Vec<Value>) {
        for &wide in &self.steps.assumed {
            let Op::Unary(extension, narrow) = builder.function.op(wide) else { continue };
            let (last, narrow) = (self.after(builder, wide, repeats), builder.ty(narrow));
            let low = builder.resize(last, narrow, false);
            let again = builder.unary(extension, builder.ty(wide), low);
            let most = narrow.unsigned(-1) / self.steps.known(wide).unwrap_or(0).unsigned_abs().max(1);
            conditions.push(builder.compare(Equal, last, again));
            conditions.push(builder.compare_with(BelowOrEqual, repeats, most as i64));
        }
    }
}
