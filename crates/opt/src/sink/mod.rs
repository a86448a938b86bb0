//! Moves computations down to the blocks that use them, so that paths which do not need them skip
//! them and their results occupy registers for less long.

mod steps;

use crate::module::Module;
use crate::uses::Homes;
use base::IdVec;
use ir::{Block, Exit, Flow, Frequencies, Function, Op, Value};

pub fn sink(function: &mut Function, _: &Module) -> bool {
    repeat_tests(function);
    split_edges_with_arguments(function);
    let flow = Flow::of(function);
    let frequencies = Frequencies::of(function, &flow);
    let mut sinker = Sinker {
        flow,
        frequencies,
        homes: Homes::of(function),
        needed_by: function.values.iter().map(|_| None).collect(),
    };
    let mut arrivals: IdVec<Block, Vec<Value>> = function.blocks.iter().map(|_| Vec::new()).collect();
    // Users come before what they use, so a whole expression follows its last step down.
    for index in (0..function.order.len()).rev() {
        let block = function.order[index];
        function.each_exit_operand(block, |operand| sinker.note_use(operand, block));
        let (mut kept, mut is_memory_unchanged) = (std::mem::take(&mut function.blocks[block].instructions), true);
        kept.reverse();
        kept.retain(|&value| {
            let destination = sinker.destination(function, value, block, is_memory_unchanged);
            function.each_operand(value, |operand| sinker.note_use(operand, destination));
            is_memory_unchanged &= !function.op(value).has_effect();
            if destination != block {
                arrivals[destination].push(value);
            }
            destination == block
        });
        kept.reverse();
        function.blocks[block].instructions = kept;
    }
    for (block, arrived) in arrivals.enumerate().filter(|(_, arrived)| !arrived.is_empty()) {
        function.blocks[block].instructions.splice(0..0, arrived.iter().rev().copied());
    }
    (0..function.order.len()).for_each(|index| steps::delay_steps(function, function.order[index]));
    false
}

/// Comparing with a constant again costs no more than testing the earlier result, which then need not be kept.
fn repeat_tests(function: &mut Function) {
    let homes = Homes::of(function);
    for index in 0..function.order.len() {
        let block = function.order[index];
        if let Exit::Branch { condition, hint } = function.blocks[block].exit
            && let test @ Op::Compare(_, left, right) = function.op(condition)
            && homes.get(condition) != Some(block)
            && function.constant(right).is_some()
            && function.ty(left).is_integer()
        {
            let condition = function.add_instruction(function.ty(condition), test, function.blocks[block].exit_line);
            function.blocks[block].instructions.push(condition);
            function.blocks[block].exit = Exit::Branch { condition, hint };
        }
    }
}

/// What only one edge passes on can then be computed on that edge.
fn split_edges_with_arguments(function: &mut Function) {
    for index in 0..function.order.len() {
        let block = function.order[index];
        for edge in 0..function.blocks[block].edges.len() {
            if function.blocks[block].edges.len() > 1 && !function.blocks[block].edges[edge].arguments.is_empty() {
                function.split_edge(block, edge);
            }
        }
    }
    function.sort_blocks();
}

struct Sinker {
    flow: Flow,
    frequencies: Frequencies,
    homes: Homes,
    /// The nearest block that dominates all of a value's uses.
    needed_by: IdVec<Value, Option<Block>>,
}

impl Sinker {
    fn note_use(&mut self, value: Value, block: Block) {
        // Once the uses have met in the value's own block, no later one can matter.
        if self.homes.get(value).is_some() && self.needed_by[value] != self.homes.get(value) {
            self.needed_by[value] =
                Some(self.needed_by[value].map_or(block, |other| self.flow.dominators.common(other, block)));
        }
    }

    fn destination(&self, function: &Function, value: Value, block: Block, is_memory_unchanged: bool) -> Block {
        const MAX_CLIMB: usize = 64;
        let (op, dominators) = (function.op(value), &self.flow.dominators);
        let is_load = matches!(op, Op::Load { .. }) && !op.has_effect() && is_memory_unchanged;
        let Some(latest) = self.needed_by[value].filter(|_| is_load || op.is_computation()) else { return block };
        let between = std::iter::successors(Some(latest), |&below| dominators.parent(below))
            .take(MAX_CLIMB)
            .take_while(|&above| above != block);
        let is_suitable = |&candidate: &Block| {
            let is_next = matches!(self.flow.predecessors.edges(candidate), &[(only, _)] if only == block);
            let is_in_no_new_loop =
                self.flow.loops.innermost(candidate).is_none_or(|around| self.flow.loops.contains(around, block));
            // Work moved onto a back edge would cost the loop a second jump.
            let is_latch = function.blocks[candidate].instructions.is_empty()
                && function.blocks[candidate].successors().any(|next| dominators.dominates(next, candidate));
            (is_next || !is_load)
                && is_in_no_new_loop
                && !is_latch
                && self.frequencies.blocks[candidate] < 0.8 * self.frequencies.blocks[block]
        };
        between
            .filter(is_suitable)
            .min_by(|&first, &second| self.frequencies.blocks[first].total_cmp(&self.frequencies.blocks[second]))
            .unwrap_or(block)
    }
}
