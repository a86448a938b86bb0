//! Merges two parameters of a loop when one is always a step ahead of the other. Rotating `while (n--)` makes such a
//! pair, which would take two registers and hide the counter.

use crate::module::Module;
use crate::uses::Replacements;
use ir::{Binary, Block, Function, Op, Predecessors, Value};

/// A block with more parameters than this is not searched.
const MAX_PARAMETERS: usize = 24;

pub fn merge_twins(function: &mut Function, _: &Module) -> bool {
    let (predecessors, mut replacements, mut changed) = (Predecessors::of(function), Replacements::default(), false);
    for block in function.order.clone() {
        let count = function.blocks[block].parameters.len();
        let pairs = (0..count).flat_map(|behind| (0..count).map(move |ahead| (behind, ahead)));
        let mut pairs = pairs.filter(|(behind, ahead)| behind != ahead);
        if (2..=MAX_PARAMETERS).contains(&count)
            && predecessors.edges(block).len() == 2
            && let Some((ahead, op)) = pairs.find_map(|pair| lead(function, &predecessors, block, pair))
        {
            let sum = function.add_value(function.ty(ahead), op);
            function.blocks[block].instructions.insert(0, sum);
            replacements.set(ahead, sum);
            changed = true;
        }
    }
    replacements.apply(function);
    changed
}

/// The parameter that is ahead, and how it follows from the other, if every way in passes the same constant more.
fn lead(
    function: &Function,
    predecessors: &Predecessors,
    block: Block,
    (behind, ahead): (usize, usize),
) -> Option<(Value, Op)> {
    let step_on = |&(source, edge): &(Block, u32)| {
        let [first, second] = [behind, ahead].map(|index| function.argument((source, edge as usize), index));
        match function.op(second) {
            Op::Binary { operator: Binary::Add, left, right, no_overflow } if left == first => {
                Some((right, function.constant(right)?, no_overflow))
            }
            _ => None,
        }
    };
    let (first, second) = (step_on(&predecessors.edges(block)[0])?, step_on(&predecessors.edges(block)[1])?);
    let ((right, step, is_exact), (_, other_step, is_other_exact)) = (first, second);
    let parameters = &function.blocks[block].parameters;
    let op =
        Op::Binary { operator: Binary::Add, left: parameters[behind], right, no_overflow: is_exact && is_other_exact };
    (step == other_step).then_some((parameters[ahead], op))
}
