//! Integer sums of many like terms, such as a loop leaves when it is unrolled.

use super::patterns;
use super::reduction::Combiner;
use super::spread::Spreader;
use super::tree::Seed;
use crate::memory::Location;
use crate::module::Module;
use base::{HashMap, IdVec};
use ir::{Binary, Function, Op, Value};

/// A sum is worth a vector if it has from this many terms to that.
const TERMS: std::ops::RangeInclusive<usize> = 8..=64;

pub fn vectorize_sums(function: &mut Function, module: &Module, uses: &IdVec<Value, u32>, block: ir::Block) -> bool {
    let is_sum = |function: &Function, value| patterns::operands(function, value, Binary::Add).is_some();
    if function.blocks[block].instructions.iter().filter(|&&value| is_sum(function, value)).count() + 1 < *TERMS.start()
    {
        return false;
    }
    // Values with no effect between them have the same epoch.
    let (old, mut epochs, mut epoch) =
        (function.blocks[block].instructions.clone(), HashMap::<Value, u32>::default(), 0);
    for &value in &old {
        epochs.insert(value, epoch);
        epoch += u32::from(function.op(value).has_effect());
    }
    let (mut inner, mut output) = (base::HashSet::default(), Vec::with_capacity(old.len()));
    for &value in old.iter().rev() {
        output.push(value);
        if is_sum(function, value) && !inner.contains(&value) {
            let is_movable = |_: &Function, other| epochs.get(&other) == epochs.get(&value);
            let (terms, sums) =
                terms_of(function, value, |other| uses.get(other) == Some(&1) && is_movable(function, other));
            let seed = Seed { lanes: &terms, roots: &sums, line: function.values[value].line, is_movable: &is_movable };
            output.extend(vectorize_sum(function, module, uses, seed).into_iter().flatten().rev());
            inner.extend(sums);
        }
    }
    output.reverse();
    std::mem::replace(&mut function.blocks[block].instructions, output).len()
        < function.blocks[block].instructions.len()
}

/// The terms of a sum, oldest first, and the additions that it is made of, the outermost first.
fn terms_of(function: &Function, sum: Value, is_private: impl Fn(Value) -> bool) -> (Vec<Value>, Vec<Value>) {
    let (mut terms, mut sums, mut pending) = (Vec::new(), Vec::new(), vec![sum]);
    while let Some(value) = pending.pop() {
        match patterns::operands(function, value, Binary::Add).filter(|_| value == sum || is_private(value)) {
            Some(operands) if sums.len() <= *TERMS.end() => {
                sums.push(value);
                pending.extend(operands);
            }
            _ => terms.push(value),
        }
    }
    terms.sort_by_cached_key(|&term| (first_load(function, term, 5).map(|read| (read.base, read.offset)), term));
    (terms, sums)
}

/// Terms are put in the order of what they load.
fn first_load(function: &Function, value: Value, depth: u8) -> Option<Location> {
    let mut first = Location::read_by(function, value);
    if let (true, Some(depth)) = (function.op(value).is_computation(), depth.checked_sub(1)) {
        function.each_operand(value, |operand| {
            first = first
                .into_iter()
                .chain(first_load(function, operand, depth))
                .min_by_key(|read| (read.base, read.offset));
        });
    }
    first
}

/// The last terms go into a vector, and any others are added as they are.
fn vectorize_sum(function: &mut Function, module: &Module, uses: &IdVec<Value, u32>, seed: Seed) -> Option<Vec<Value>> {
    let (count, sum) = (Some(1 << seed.lanes.len().ilog2()).filter(|count| TERMS.contains(count))?, seed.roots[0]);
    let ((others, lanes), ty) = (seed.lanes.split_at(seed.lanes.len() - count), function.ty(sum));
    let total = |spreader: &mut Spreader, root| {
        let vector = spreader.partial_sums(root, ty).map_or_else(|| spreader.whole(root), Ok)?;
        let total = Combiner::Operator(Binary::Add).across(&mut spreader.packer, ty, vector)?;
        Ok(others.iter().fold(total, |total, &other| spreader.packer.builder.binary(Binary::Add, total, other)))
    };
    let (instructions, total) = Seed { lanes, ..seed }.grow(function, module, uses, total)?;
    function.values[sum].op = Op::same_as(total);
    Some(instructions)
}
