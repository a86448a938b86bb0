//! Regroups the sums that make up addresses in a loop, so that what does not change is added up beforehand.
//!
//! `a[i * n + j]` is `a + 4 * extend(i * n + j)`. Signed arithmetic is promised not to overflow, so the extension can
//! be done to each term instead, and the loop over `j` is left with `row + 4 * extend(j)`.

use super::{Shape, shapes, with_preheaders};
use crate::module::Module;
use crate::uses::Homes;
use base::{HashMap, HashSet};
use ir::{Binary, Builder, Function, Op, Unary, Value};
use smallvec::SmallVec;

const MAX_DEPTH: u8 = 8;
/// Each takes a register for the whole loop.
const MAX_BASES: usize = 8;

/// A value, extended by its sign if it is narrow, and what it is multiplied by.
type Terms = SmallVec<[(Value, i64); 4]>;

#[derive(Default)]
struct Sum {
    steady: Terms,
    changing: Terms,
    constant: i64,
    /// Some extension has been moved inward.
    is_distributed: bool,
}

struct Reader<'a> {
    function: &'a Function,
    is_steady: &'a dyn Fn(Value) -> bool,
    sum: Sum,
}

impl Reader<'_> {
    /// Alias analysis follows a pointer only through additions, so a difference of words is left whole.
    fn add(&mut self, value: Value, factor: i64, is_narrow: bool, depth: u8) {
        let function = self.function;
        let parts = match function.op(value) {
            Op::Constant(number) => {
                return self.sum.constant = self.sum.constant.wrapping_add(number.wrapping_mul(factor));
            }
            _ if depth == 0 || (self.is_steady)(value) && !is_narrow => None,
            Op::Unary(Unary::SignExtend, narrow) if !is_narrow => return self.add(narrow, factor, true, depth - 1),
            Op::Binary { operator, left, right, no_overflow } if no_overflow || !is_narrow => {
                match (operator, function.constant(right)) {
                    (Binary::Add, _) => Some((left, factor, Some((right, factor)))),
                    (Binary::Subtract, _) if is_narrow => Some((left, factor, Some((right, factor.wrapping_neg())))),
                    (Binary::Multiply, Some(number)) => Some((left, factor.wrapping_mul(number), None)),
                    (Binary::ShiftLeft, Some(count @ 0..31)) => Some((left, factor << count, None)),
                    _ => None,
                }
            }
            _ => None,
        };
        let Some((first, factor, second)) = parts else {
            return if (self.is_steady)(value) { &mut self.sum.steady } else { &mut self.sum.changing }
                .push((value, factor));
        };
        self.sum.is_distributed |= is_narrow;
        [(first, factor)]
            .into_iter()
            .chain(second)
            .for_each(|(part, factor)| self.add(part, factor, is_narrow, depth - 1));
    }
}

impl Sum {
    /// With several changing terms, the program's own way of adding them is as good as any.
    fn is_worth_regrouping(&self) -> bool {
        let is_small = self.constant.unsigned_abs() < ir::MAX_OFFSET / 2;
        is_small
            && self.changing.len() == 1
            && (self.steady.len() > 1 || self.is_distributed && !self.steady.is_empty())
    }
}

fn total(builder: &mut Builder, terms: &Terms, word: ir::Type) -> Value {
    let zero = builder.constant(word, 0);
    terms.iter().fold(zero, |total, &(value, factor)| {
        let wide = builder.resize(value, word, true);
        let scaled = if factor == 1 { wide } else { builder.binary_with(Binary::Multiply, wide, factor) };
        if total == zero { scaled } else { builder.binary(Binary::Add, total, scaled) }
    })
}

pub fn regroup_addresses(function: &mut Function, module: &Module) -> bool {
    let Some(flow) = with_preheaders(function) else { return false };
    let homes = Homes::of(function);
    shapes(&flow)
        .filter(|shape| shape.data.height == 0)
        .fold(false, |changed, shape| changed | regroup(function, module, &homes, &shape))
}

fn regroup(function: &mut Function, module: &Module, homes: &Homes, shape: &Shape) -> bool {
    let is_steady = |value| shape.is_invariant(homes, value);
    let mut sums: HashMap<Value, Sum> = HashMap::default();
    for value in shape.instructions(function) {
        match function.op(value) {
            Op::Call { .. } => return false,
            Op::Load { address, .. } | Op::Store { address, .. } => {
                let mut reader = Reader { function, is_steady: &is_steady, sum: Sum::default() };
                reader.add(address, 1, false, MAX_DEPTH);
                reader.sum.steady.sort_unstable();
                sums.extend(reader.sum.is_worth_regrouping().then_some((address, reader.sum)));
            }
            _ => {}
        }
    }
    if sums.is_empty() || sums.values().map(|sum| &sum.steady).collect::<HashSet<_>>().len() > MAX_BASES {
        return false;
    }
    let (target, word) = (module.options.target, module.options.word);
    for &block in &shape.data.blocks {
        for value in std::mem::take(&mut function.blocks[block].instructions) {
            if let Some(sum) = sums.get(&value) {
                let (before, base) =
                    Builder::aside(function, target, None, |builder| total(builder, &sum.steady, word));
                let (here, op) = Builder::aside(function, target, function.values[value].line, |builder| {
                    let index = total(builder, &sum.changing, word);
                    Op::binary(
                        Binary::Add,
                        builder.binary(Binary::Add, base, index),
                        builder.constant(word, sum.constant),
                    )
                });
                function.blocks[shape.preheader].instructions.extend(before);
                function.blocks[block].instructions.extend(here);
                function.values[value].op = op;
            }
            function.blocks[block].instructions.push(value);
        }
    }
    true
}
