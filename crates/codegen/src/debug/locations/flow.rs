//! What is known at the start of each block: whatever holds on every way in.
//!
//! A loop is first entered with all that holds before it, and facts are then struck out until a round changes
//! nothing. No value is anywhere when the function starts, so one that is found was computed on every path,
//! and what is found is never left over from an earlier round of a loop.

use super::contents::Contents;
use super::definitions::Definitions;
use crate::code::{Code, Ending, Instruction};
use crate::machine::Machine;
use base::IdVec;
use ir::{Block, Exit, Function};

pub fn contents_on_entry<M: Machine>(
    function: &Function,
    code: &Code<M>,
    definitions: &Definitions,
) -> IdVec<Block, Option<Contents>> {
    let bodies = bodies(function, code);
    let mut entries: IdVec<Block, Option<Contents>> = function.blocks.iter().map(|_| None).collect();
    let mut is_waiting: IdVec<Block, bool> = function.blocks.iter().map(|_| false).collect();
    (entries[function.entry()], is_waiting[function.entry()]) = (Some(Contents::on_arrival::<M>(function)), true);
    while is_waiting.contains(&true) {
        for &block in &function.order {
            if !std::mem::take(&mut is_waiting[block]) {
                continue;
            }
            let mut contents = entries[block].clone().unwrap_or_default();
            bodies[block].iter().rev().for_each(|instruction| contents.run(instruction, function, code, definitions));
            for edge in &function.blocks[block].edges {
                let arriving = contents.across(edge, function);
                is_waiting[edge.target] |= match &mut entries[edge.target] {
                    Some(known) => known.meet(&arriving),
                    unvisited => unvisited.replace(arriving).is_none(),
                };
            }
        }
    }
    entries
}

/// Each block's own instructions, from last to first. Layout has dropped the blocks that have none, and has
/// copied a computed goto's dispatch to the end of others.
fn bodies<'a, M: Machine>(function: &Function, code: &'a Code<M>) -> IdVec<Block, &'a [Instruction<M::Operation>]> {
    let mut bodies: IdVec<Block, &[_]> = function.blocks.iter().map(|_| &[][..]).collect();
    code.blocks.iter().for_each(|block| bodies[block.block] = code.of_block(block));
    for block in code.blocks.iter().filter(|block| matches!(block.ending, Ending::None)) {
        if let data = &function.blocks[block.block]
            && data.exit == Exit::Jump
        {
            let copied = bodies[code.destination(data.edges[0].target)].len();
            bodies[block.block] = &bodies[block.block][copied..];
        }
    }
    bodies
}
