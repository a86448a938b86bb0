//! Chooses where a function should set up its frame, so that a quick way through it need not.

use crate::module::Module;
use crate::{clone, uses};
use base::HashMap;
use ir::{Block, Exit, Flow, Frequencies, Function, Op, Place};

/// What runs before the frame has few registers to work with, so there must not be much of it.
const MAX_OUTSIDE: usize = 60;
const MAX_COPIED: usize = 6;

pub fn place_frame(function: &mut Function, _: &Module) -> bool {
    let flow = Flow::of(function);
    let Some(start) = choose(function, &flow) else { return false };
    // A return that paths with and without the frame share needs a copy for each.
    let mut copies: HashMap<Block, Block> = HashMap::default();
    for (source, edge) in ways_out(function, &flow, start) {
        let shared = function.blocks[source].edges[edge].target;
        function.blocks[source].edges[edge].target =
            *copies.entry(shared).or_insert_with(|| clone::copy_blocks(function, &[shared]).blocks[&shared]);
    }
    function.sort_blocks();
    function.traits.frame_block = Some(start);
    false
}

fn needs_frame(function: &Function, block: Block) -> bool {
    function.blocks[block].instructions.iter().any(|&value| {
        function.any_operand(value, |operand| matches!(function.op(operand), Op::Slot(_)))
            || matches!(function.op(value), Op::Call { traits, .. } if !traits.is_tail())
            || matches!(function.op(value), Op::Assembly { .. })
    })
}

/// The edges that leave the blocks that `start` dominates.
fn ways_out(function: &Function, flow: &Flow, start: Block) -> Vec<(Block, usize)> {
    let inside = function.order.iter().filter(|&&block| flow.dominators.dominates(start, block));
    let edges = inside.flat_map(|&block| {
        function.blocks[block].successors().enumerate().map(move |(edge, next)| (block, edge, next))
    });
    edges.filter(|&(.., next)| !flow.dominators.dominates(start, next)).map(|(block, edge, _)| (block, edge)).collect()
}

fn choose(function: &Function, flow: &Flow) -> Option<Block> {
    let is_needy = |&block: &Block| needs_frame(function, block) || flow.loops.innermost(block).is_some();
    let latest = function
        .order
        .iter()
        .copied()
        .filter(is_needy)
        .reduce(|first, second| flow.dominators.common(first, second))?;
    let is_small_return = |block: Block| {
        matches!(function.blocks[block].exit, Exit::Return(_))
            && uses::cost_of_blocks(function, &[block]) <= MAX_COPIED
            && clone::can_copy(function, block)
    };
    let is_closed = |&start: &Block| {
        flow.loops.innermost(start).is_none()
            && ways_out(function, flow, start)
                .into_iter()
                .all(|(source, edge)| is_small_return(function.blocks[source].edges[edge].target))
    };
    let start = std::iter::successors(Some(latest), |&block| flow.dominators.parent(block)).take(8).find(is_closed)?;
    let outside: Vec<Block> =
        function.order.iter().copied().filter(|&block| !flow.dominators.dominates(start, block)).collect();
    let has_quick_return = outside.iter().any(|&block| matches!(function.blocks[block].exit, Exit::Return(_)));
    let is_worthwhile = has_quick_return
        && uses::cost_of_blocks(function, &outside) <= MAX_OUTSIDE
        && Frequencies::of(function, flow).blocks[start] < 0.95;
    (is_worthwhile && function.parameters.iter().all(|place| matches!(place, Place::Register(_)))).then_some(start)
}
