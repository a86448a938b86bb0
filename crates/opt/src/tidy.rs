//! Straightens the control-flow graph: skips empty blocks, drops choices that make no difference, and
//! joins each block to a successor that nothing else leads to.

use crate::module::Module;
use crate::uses::{self, Replacements};
use base::{HashMap, IdVec};
use ir::{Block, BlockData, Edge, Exit, Function, Predecessors, Value};

pub fn tidy(function: &mut Function, _: &Module) -> bool {
    let before = function.order.len();
    function.sort_blocks();
    let is_shortened = skip_empty_blocks(function);
    let mut changed = false;
    for index in 0..function.order.len() {
        changed |= drop_idle_choice(function, function.order[index]);
    }
    // Merging the edges of a table counts as no change, but may put them in another order.
    let has_tables = || function.order.iter().any(|&block| matches!(function.blocks[block].exit, Exit::Table { .. }));
    if is_shortened || changed || has_tables() {
        function.sort_blocks();
    }
    join_chains(function);
    changed || function.order.len() < before
}

/// Later blocks go first, so that an edge skips a whole run of empty ones in one step.
fn skip_empty_blocks(function: &mut Function) -> bool {
    let is_empty = |data: &BlockData| data.instructions.is_empty() && data.exit == Exit::Jump;
    let empty_blocks =
        || function.order[1..].iter().map(|&block| &function.blocks[block]).filter(|data| is_empty(data));
    if empty_blocks().next().is_none() {
        return false;
    }
    let (mut is_used_elsewhere, mut has_skipped) = (IdVec::<Block, bool>::default(), false);
    if empty_blocks().any(|data| !data.parameters.is_empty()) {
        let homes = uses::Homes::of(function);
        uses::each_use(function, |value, block| {
            if let Some(home) = homes.get(value).filter(|&home| home != block) {
                *is_used_elsewhere.entry(home) = true;
            }
        });
    }
    for index in (0..function.order.len()).rev() {
        let block = function.order[index];
        if matches!(function.blocks[block].exit, Exit::Indirect { .. }) {
            continue;
        }
        for edge in 0..function.blocks[block].edges.len() {
            let inward @ Edge { target, .. } = &function.blocks[block].edges[edge];
            let middle = &function.blocks[*target];
            if is_empty(middle) && is_used_elsewhere.get(*target) != Some(&true) {
                let passed = |&value: &Value| function.before_edge(inward, value);
                let onward = Edge {
                    target: middle.edges[0].target,
                    arguments: middle.edges[0].arguments.iter().map(passed).collect(),
                };
                function.blocks[block].edges[edge] = onward;
                has_skipped = true;
            }
        }
    }
    has_skipped
}

/// An edge to a block that is promised never to run is no choice at all.
fn drop_idle_choice(function: &mut Function, block: Block) -> bool {
    let data = &function.blocks[block];
    if !matches!(data.exit, Exit::Branch { .. } | Exit::Table { .. }) {
        return false;
    }
    let is_possible = |edge: &Edge| {
        function.blocks[edge.target].exit != Exit::Unreachable || !function.blocks[edge.target].instructions.is_empty()
    };
    let kept = data.edges.iter().position(is_possible).unwrap_or(0);
    if data.edges.iter().all(|edge| !is_possible(edge) || *edge == data.edges[kept]) {
        function.keep_edge(block, kept);
        return true;
    }
    merge_table_edges(function, block);
    false
}

fn merge_table_edges(function: &mut Function, block: Block) {
    let data = &mut function.blocks[block];
    let Exit::Table { entries, .. } = data.exit else { return };
    let (old, mut numbers) = (std::mem::take(&mut data.edges), HashMap::<(Block, &[Value]), u32>::default());
    for entry in &mut function.tables[entries] {
        let edge = &old[*entry as usize];
        *entry = *numbers.entry((edge.target, &edge.arguments)).or_insert_with(|| {
            data.edges.push(edge.clone());
            data.edges.len() as u32 - 1
        });
    }
}

fn join_chains(function: &mut Function) {
    let (predecessors, mut replacements) = (Predecessors::of(function), Replacements::default());
    let mut has_joined = false;
    for index in 0..function.order.len() {
        let block = function.order[index];
        while function.blocks[block].exit == Exit::Jump
            && let next = function.blocks[block].edges[0].target
            && next != block
            && predecessors.edges(next).len() == 1
        {
            let absorbed = std::mem::take(&mut function.blocks[next]);
            let data = &mut function.blocks[block];
            absorbed
                .parameters
                .iter()
                .zip(&data.edges[0].arguments)
                .for_each(|(&parameter, &argument)| replacements.set(parameter, argument));
            data.instructions.extend(absorbed.instructions);
            (data.exit, data.exit_line, data.edges) = (absorbed.exit, absorbed.exit_line, absorbed.edges);
            has_joined = true;
        }
    }
    if has_joined {
        function.sort_blocks();
        replacements.apply(function);
    }
}
