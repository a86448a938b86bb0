//! Joins two branches in a row that test one value against constants and share a destination, as in
//! `c >= 'a' && c <= 'z'`, when a single comparison can do the work of both.

use crate::module::Module;
use crate::simplify::tested_range;
use crate::uses;
use ir::{Binary, Block, Condition, Exit, Function, Hint, Op, Predecessors, Type};
use smallvec::smallvec;

pub fn merge_tests(function: &mut Function, _: &Module) -> bool {
    let (predecessors, mut changed) = (Predecessors::of(function), false);
    for index in (0..function.order.len()).rev() {
        let block = function.order[index];
        changed |= (0..2).any(|onward| merge(function, &predecessors, block, onward).is_some());
    }
    function.sort_blocks();
    changed
}

/// `onward` is the edge of `first` that leads to the second test.
fn merge(function: &mut Function, predecessors: &Predecessors, first: Block, onward: usize) -> Option<()> {
    let Exit::Branch { condition: first_test, hint: Hint::None } = function.blocks[first].exit else { return None };
    let (second, shared) =
        (function.blocks[first].edges[onward].target, function.blocks[first].edges[1 - onward].clone());
    let data = &function.blocks[second];
    let Exit::Branch { condition: second_test, hint: Hint::None } = data.exit else { return None };
    let is_only_a_test = data.instructions.len() <= 2
        && data.instructions.iter().all(|&value| uses::is_speculable(function, function.op(value)));
    let to_shared = data
        .edges
        .iter()
        .position(|edge| *edge == shared)
        .filter(|_| is_only_a_test && data.parameters.is_empty() && predecessors.edges(second).len() == 1)?;
    let (subject, first_range) = tested_range(function, first_test, onward == 1)?;
    let (_, second_range) =
        tested_range(function, second_test, to_shared == 0).filter(|&(other, _)| other == subject)?;
    let (range, rest, work) =
        (first_range.union(second_range)?, data.edges[1 - to_shared].clone(), data.instructions.clone());
    let (ty, line) = (function.ty(subject), data.exit_line);
    let [start, extent] =
        [range.first.wrapping_neg(), range.extent].map(|number| function.add_constant(ty, number as i64));
    let index = function.add_instruction(ty, Op::binary(Binary::Add, subject, start), line);
    let condition = function.add_instruction(Type::I32, Op::Compare(Condition::BelowOrEqual, index, extent), line);
    let data = &mut function.blocks[first];
    data.instructions.extend(work.into_iter().chain([index, condition]));
    (data.exit, data.edges) = (Exit::Branch { condition, hint: Hint::None }, smallvec![shared, rest]);
    Some(())
}
