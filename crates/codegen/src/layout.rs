//! The order of blocks in optimized code. The edges that run most often become fall-throughs (Pettis and
//! Hansen, 1990), and what seldom runs goes to the end, out of the way of the rest.

use crate::code::{Code, CodeBlock, Ending};
use crate::machine::Machine;
use base::IdVec;
use ir::{Block, Exit, Flow, Frequencies, Function, Level};

/// Below this many runs for each run of the function, a block is cold.
const COLD: f32 = 0.02;
/// The longest computed goto's dispatch that is copied to each jump to it.
const MAX_DISPATCH: usize = 6;

pub fn lay_out<M: Machine>(function: &Function, flow: &Flow, frequencies: &Frequencies, code: &mut Code<M>) {
    skip_empty_blocks(function, code);
    let mut placed: IdVec<Block, Option<CodeBlock<M::Condition>>> = function.blocks.iter().map(|_| None).collect();
    for data @ CodeBlock { block, .. } in std::mem::take(&mut code.blocks) {
        placed[block] = (code.destination(block) == block).then_some(data);
    }
    copy_dispatch(function, code, &mut placed);
    let order = order(function, flow, frequencies, code, &placed);
    let mut is_aligned = IdVec::filled(function.blocks.len(), false);
    for (index, &block) in order.iter().enumerate().filter(|_| function.traits.level >= Level::Speed) {
        if flow.loops.is_header(block) && frequencies.blocks[block] > 2.0 {
            let is_latch = |&previous: &Block| flow.dominators.dominates(block, previous);
            is_aligned[order[..index].last().copied().filter(is_latch).unwrap_or(block)] = true;
        }
    }
    for block in order.into_iter().rev() {
        code.blocks.extend(placed[block].take().map(|data| CodeBlock { is_aligned: is_aligned[block], ..data }));
    }
}

/// Most of the blocks that were put on edges, in case they were needed for moves, were not.
fn skip_empty_blocks<M: Machine>(function: &Function, code: &mut Code<M>) {
    code.destinations = function.blocks.ids().collect();
    for block in &code.blocks {
        if block.instructions.is_empty()
            && matches!(block.ending, Ending::Jump)
            && block.block != function.entry()
            && Some(block.block) != code.frame_block
        {
            let onward = code.destination(function.blocks[block.block].edges[0].target);
            code.destinations[block.block] = onward;
        }
    }
}

/// With a jump of its own at each goto, the processor can learn where each one tends to lead.
fn copy_dispatch<M: Machine>(
    function: &Function,
    code: &mut Code<M>,
    placed: &mut IdVec<Block, Option<CodeBlock<M::Condition>>>,
) {
    for block in placed.ids() {
        let Some(CodeBlock { ending: Ending::Jump, instructions: own, .. }) = placed[block].clone() else { continue };
        let target = code.destination(function.blocks[block].edges[0].target);
        let is_dispatch = |dispatch: &CodeBlock<_>| {
            matches!(function.blocks[target].exit, Exit::Indirect { .. })
                && dispatch.instructions.len() <= MAX_DISPATCH
                // The prologue would not be copied with it.
                && Some(target) != code.frame_block
        };
        if let (Some(dispatch), Some(data)) = (placed[target].clone().filter(is_dispatch), &mut placed[block]) {
            let start = code.instructions.len() as u32;
            [dispatch.instructions, own]
                .into_iter()
                .for_each(|range| code.instructions.extend_from_within(range.start as usize..range.end as usize));
            (data.instructions, data.ending) = (start..code.instructions.len() as u32, Ending::None);
        }
    }
}

/// A latch that only follows a test of whether to go on is best placed just before its header. The test then jumps
/// to it, and a round has one jump instead of two.
fn leading_latches<Condition>(
    function: &Function,
    flow: &Flow,
    frequencies: &Frequencies,
    placed: &IdVec<Block, Option<CodeBlock<Condition>>>,
) -> impl Iterator<Item = (Block, Block)> {
    flow.loops.all.enumerate().filter(|_| function.traits.level >= Level::Speed).filter_map(|(id, data)| {
        let latches = flow.predecessors.blocks(data.header).filter(|&source| flow.loops.contains(id, source));
        let latch =
            latches.max_by(|&first, &second| frequencies.blocks[first].total_cmp(&frequencies.blocks[second]))?;
        let &[(test, _)] = flow.predecessors.edges(latch) else { return None };
        let can_leave = function.blocks[test].successors().any(|next| !flow.loops.contains(id, next));
        let is_usual = frequencies.blocks[latch] > 0.5 * frequencies.blocks[data.header];
        let is_own = placed[data.header].is_some() && matches!(placed[latch].as_ref()?.ending, Ending::Jump);
        (can_leave && is_usual && is_own).then_some((latch, data.header))
    })
}

fn order<M: Machine>(
    function: &Function,
    flow: &Flow,
    frequencies: &Frequencies,
    code: &Code<M>,
    placed: &IdVec<Block, Option<CodeBlock<M::Condition>>>,
) -> Vec<Block> {
    let is_cold = |block: Block| {
        frequencies.blocks[block]
            < COLD
                * flow
                    .loops
                    .innermost(block)
                    .map_or(1.0, |around| frequencies.blocks[flow.loops.all[around].header].min(1.0))
    };
    let mut edges = Vec::new();
    for data in placed.iter().flatten().filter(|data| matches!(data.ending, Ending::Jump | Ending::Branch(_))) {
        let targets = function.blocks[data.block].successors().map(|next| code.destination(next)).enumerate();
        // Going round a loop always takes a jump somewhere, and leaving one is no reason to break it up.
        let can_follow = |&(_, next): &(usize, Block)| {
            flow.dominators.rank(next) > flow.dominators.rank(data.block) && is_cold(next) == is_cold(data.block)
        };
        edges.extend(
            targets.filter(can_follow).map(|(edge, next)| (frequencies.edge(data.block, edge), data.block, next)),
        );
    }
    edges.sort_by(|first, second| second.0.total_cmp(&first.0));
    let (mut follower, mut is_following) = (IdVec::<Block, Option<Block>>::default(), IdVec::<Block, bool>::default());
    let mut is_latch = IdVec::<Block, bool>::default();
    for (latch, header) in leading_latches(function, flow, frequencies, placed) {
        (*follower.entry(latch), *is_following.entry(header), *is_latch.entry(latch)) = (Some(header), true, true);
    }
    for (_, block, next) in edges {
        if follower.entry(block).is_none() && !*is_following.entry(next) && !*is_latch.entry(next) {
            (follower[block], is_following[next]) = (Some(next), true);
        }
    }
    let mut heads: Vec<Block> = function
        .order
        .iter()
        .copied()
        .filter(|&block| placed[block].is_some() && is_following.get(block) != Some(&true))
        .collect();
    let leader = |head: Block| if is_latch.get(head) == Some(&true) { follower[head].unwrap_or(head) } else { head };
    heads[1..].sort_by_key(|&head| (is_cold(leader(head)), flow.dominators.rank(leader(head))));
    heads
        .into_iter()
        .flat_map(|head| std::iter::successors(Some(head), |&block| follower.get(block).copied().flatten()))
        .collect()
}
