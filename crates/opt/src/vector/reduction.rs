//! Reductions: sums, and the like, to which each round contributes. Each lane keeps one of its own, and they are
//! combined when the loop is over.

use super::body::{Body, Carried};
use super::packing::{Packer, Registers};
use super::patterns::{self, Extreme};
use super::spread::row_for;
use super::{Attempt, require};
use base::HashSet;
use ir::{Binary, Function, Op, Type, Unary, Value};
use smallvec::smallvec;

const ENTANGLED: &str = "a round needs a result of the round before";

#[derive(Clone, Copy, PartialEq)]
pub enum Combiner {
    Operator(Binary),
    Extreme(Extreme),
}

pub struct Reduction {
    pub carried: Carried,
    pub combiner: Combiner,
    /// Its partial sums, if no lane's own sum is ever looked at.
    pub totals: Vec<Value>,
}

impl Reduction {
    /// Follows the parameter through the round. Whatever it reaches must go on to the next round, and nowhere else.
    pub fn of(function: &Function, body: &Body, carried: Carried, options: &crate::Options) -> Attempt<Reduction> {
        let ty = function.ty(carried.parameter);
        let (mut partial, mut tests) = (HashSet::from_iter([carried.parameter]), HashSet::<Value>::default());
        let (mut combiners, mut is_plain) = (Vec::new(), true);
        for &value in &body.varying {
            let mut reached = Vec::new();
            function.each_operand(value, |operand| reached.extend(partial.contains(&operand).then_some(operand)));
            match (function.op(value), &reached[..]) {
                (Op::Select { condition, .. }, &[_]) if tests.contains(&condition) => {
                    combiners.push(Combiner::Extreme(patterns::extreme(function, value).ok_or(ENTANGLED)?.0));
                }
                (op, _) if op.any_operand(|operand| tests.contains(&operand)) => return Err(ENTANGLED.into()),
                (_, []) => continue,
                (Op::Compare(_, left, _), [_]) if function.ty(left) == ty => {
                    tests.insert(value);
                    continue;
                }
                (Op::Binary { operator, left, .. }, &[only]) => combiners.push(combiner(operator, only == left)?),
                (Op::Unary(Unary::SignExtend | Unary::ZeroExtend | Unary::Truncate, _), _)
                    if function.ty(value) >= ty =>
                {
                    is_plain = false
                }
                (Op::Select { then, otherwise, .. }, _) if reached == [then, otherwise] => is_plain = false,
                _ => return Err(ENTANGLED.into()),
            }
            partial.insert(value);
        }
        let is_own = |other: &Carried| partial.contains(&other.next) == (other.parameter == carried.parameter);
        require(body.carried.iter().all(|other| is_own(other) && !tests.contains(&other.next)), ENTANGLED)?;
        let combiner =
            *combiners.first().filter(|first| combiners.iter().all(|other| other == *first)).ok_or(ENTANGLED)?;
        let may_reorder =
            if let Combiner::Extreme(_) = combiner { options.has_ordered_floats() } else { options.loose_floats };
        require(ty.is_integer() || may_reorder, "reordering its floating arithmetic needs -ffast-math")?;
        let is_total = is_plain && combiner == Combiner::Operator(Binary::Add);
        Ok(Reduction { carried, combiner, totals: partial.into_iter().filter(|_| is_total).collect() })
    }

    /// What the lanes start with.
    pub fn initial(&self, packer: &mut Packer) -> Attempt<Registers> {
        let ty = packer.builder.ty(self.carried.start);
        let identity = match self.combiner {
            Combiner::Extreme(_) => return packer.splat(self.carried.start),
            Combiner::Operator(Binary::And) => -1,
            Combiner::Operator(Binary::Multiply) => 1,
            Combiner::Operator(Binary::FloatMultiply) => crate::fold::float_bits(ty, 1.0).ok_or(ENTANGLED)?,
            Combiner::Operator(_) => 0,
        };
        Ok(packer.constant(ty, identity))
    }

    pub fn result(&self, packer: &mut Packer, vector: Registers) -> Attempt<Value> {
        let combined = self.combiner.across(packer, packer.builder.ty(self.carried.start), vector)?;
        Ok(match self.combiner {
            Combiner::Operator(operator) => packer.builder.binary(operator, combined, self.carried.start),
            Combiner::Extreme(_) => combined,
        })
    }
}

fn combiner(operator: Binary, is_on_left: bool) -> Attempt<Combiner> {
    use Binary::*;
    Ok(Combiner::Operator(match operator {
        Add | Multiply | And | Or | Xor | FloatAdd | FloatMultiply => operator,
        Subtract if is_on_left => Add,
        FloatSubtract if is_on_left => FloatAdd,
        _ => return Err(ENTANGLED.into()),
    }))
}

impl Combiner {
    fn pair(self, packer: &mut Packer, lane: Type, left: Value, right: Value) -> Attempt<Value> {
        let (left, right) = (smallvec![left], smallvec![right]);
        Ok(match self {
            Combiner::Operator(operator) => packer.each(row_for(operator, lane)?, &[&left, &right])?[0],
            Combiner::Extreme(extreme) => packer.extreme(extreme, lane, &left, &right)?[0],
        })
    }

    /// Combines all the lanes into a scalar, by folding the vector in half again and again.
    pub fn across(self, packer: &mut Packer, lane: Type, vector: Registers) -> Attempt<Value> {
        let mut folded =
            vector[1..].iter().try_fold(vector[0], |so_far, &next| self.pair(packer, lane, so_far, next))?;
        let mut bytes = packer.packing.bytes(lane).min(packer.packing.width);
        while bytes > lane.size() {
            bytes /= 2;
            let upper = packer.follow_named(&format!("upper.{bytes}"), &[folded])?;
            let lower = packer.builder.cast(folded, Type::V128);
            folded = self.pair(packer, lane, lower, upper)?;
        }
        if lane.is_integer() {
            folded = packer.follow_named(if lane == Type::I64 { "first.i64" } else { "first.i32" }, &[folded])?;
        }
        Ok(packer.builder.cast(folded, lane))
    }
}
