//! Passes over loops. Each first gives every loop a preheader: a block that does nothing but enter it,
//! where work that is taken out of the loop can go.

mod addresses;
mod constants;
mod hoist;
mod induction;
mod pointers;
mod registers;
mod rotate;
mod twins;
mod unroll;
mod unswitch;

pub use addresses::regroup_addresses;
pub use constants::{hoist_constants, needs_register};
pub use hoist::hoist;
pub use induction::rewrite_induction;
pub use pointers::step_pointers;
pub use registers::keep_in_registers;
pub use rotate::rotate;
pub use twins::merge_twins;
pub use unroll::{unroll, unroll_fully};
pub use unswitch::unswitch;

use crate::clone;
use crate::module::Module;
use crate::uses::Homes;
use base::{Id, IdVec};
use ir::{Block, Edge, Exit, Flow, Function, LineId, Loop, LoopData, Value};

/// The function's analyses, once its loops have preheaders; or `None` if it has no loops.
pub fn with_preheaders(function: &mut Function) -> Option<Flow> {
    let flow = function.has_backward_edge().then(|| Flow::of(function)).filter(|flow| !flow.loops.all.is_empty())?;
    let mut changed = false;
    for (id, data) in flow.loops.all.enumerate() {
        let entries: Vec<(Block, u32)> = flow
            .predecessors
            .edges(data.header)
            .iter()
            .copied()
            .filter(|&(source, _)| !flow.loops.contains(id, source))
            .collect();
        if matches!(entries[..], [(only, _)] if function.blocks[only].exit == Exit::Jump) {
            continue;
        }
        let (preheader, parameters) = (function.add_block(), function.blocks[data.header].parameters.clone());
        let arguments = match entries[..] {
            [(source, edge)] => std::mem::take(&mut function.blocks[source].edges[edge as usize].arguments),
            _ => {
                parameters.iter().map(|&parameter| function.add_parameter(preheader, function.ty(parameter))).collect()
            }
        };
        function.set_jump(preheader, Edge { target: data.header, arguments });
        entries.iter().for_each(|&(source, edge)| function.blocks[source].edges[edge as usize].target = preheader);
        changed = true;
    }
    if changed {
        function.sort_blocks();
    }
    Some(if changed { Flow::of(function) } else { flow })
}

/// One loop, with the questions that passes ask of it.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub flow: &'a Flow,
    pub id: Loop,
    pub data: &'a LoopData,
    pub preheader: Block,
}

/// The loops that are not too deep to work on, inner ones first.
pub fn shapes(flow: &Flow) -> impl Iterator<Item = Shape<'_>> {
    let listed = flow.loops.all.enumerate().filter(|(_, data)| !data.blocks.is_empty());
    listed.filter_map(move |(id, data)| Some(Shape { flow, id, data, preheader: flow.dominators.parent(data.header)? }))
}

/// Readies innermost loops for being copied.
fn isolate_loops<'a>(function: &mut Function, module: &Module, loops: impl Iterator<Item = &'a Shape<'a>>) {
    let mut regions = IdVec::filled(function.blocks.len(), None);
    loops.for_each(|shape| shape.data.blocks.iter().for_each(|&block| regions[block] = Some(shape.id.index() as u32)));
    clone::isolate(function, module.options.word, |block| regions[block]);
}

impl Shape<'_> {
    pub fn instructions(&self, function: &Function) -> impl Iterator<Item = Value> {
        self.data.blocks.iter().flat_map(|&block| &function.blocks[block].instructions).copied()
    }

    pub fn contains(&self, block: Block) -> bool {
        self.flow.loops.contains(self.id, block)
    }

    /// Whether the value comes from outside the loop.
    pub fn is_invariant(&self, homes: &Homes, value: Value) -> bool {
        homes.get(value).is_none_or(|home| !self.contains(home))
    }

    /// The edges that go back to the header.
    pub fn back_edges(&self) -> impl Iterator<Item = (Block, usize)> {
        let edges = self.flow.predecessors.edges(self.data.header).iter();
        edges.filter(|&&(source, _)| source != self.preheader).map(|&(source, edge)| (source, edge as usize))
    }

    pub fn can_leave_from(&self, function: &Function, block: Block) -> bool {
        function.blocks[block].successors().any(|next| !self.contains(next))
    }

    /// The line of its test.
    pub fn line(&self, function: &Function) -> Option<LineId> {
        let mut blocks = self.back_edges().map(|(latch, _)| latch).chain([self.data.header]);
        blocks.find_map(|block| function.blocks[block].exit_line)
    }

    /// The last block that every round gets through, whether it goes on or leaves.
    fn last_certain_block(&self, function: &Function) -> Block {
        let exiting = self.data.blocks.iter().copied().filter(|&block| self.can_leave_from(function, block));
        let ends = exiting.chain(self.back_edges().map(|(latch, _)| latch));
        ends.reduce(|first, second| self.flow.dominators.common(first, second)).unwrap_or(self.data.header)
    }
}
