//! Takes out of a small loop a test that comes out the same on every round, by making a copy of the loop for each
//! outcome.

use super::{Shape, isolate_loops, shapes, with_preheaders};
use crate::module::Module;
use crate::remarks::{Outcome, Topic};
use crate::uses::Homes;
use crate::{clone, uses};
use ir::{Block, Edge, Exit, Frequencies, Function, Hint, Level, Op};

pub fn unswitch(function: &mut Function, module: &Module) -> bool {
    let Some(flow) = with_preheaders(function) else { return false };
    let most = if function.traits.level == Level::Aggressive { 160 } else { 40 };
    let is_suitable = |shape: &Shape| {
        shape.data.height == 0
            && shape.data.blocks.len() > 1
            && uses::cost_of_blocks(function, &shape.data.blocks) <= most
            && shape.data.blocks.iter().all(|&block| clone::can_copy(function, block))
            && !shape.instructions(function).any(|value| matches!(function.op(value), Op::Call { .. }))
    };
    let suitable: Vec<Shape> = shapes(&flow).filter(is_suitable).collect();
    if suitable.is_empty() {
        return false;
    }
    let (homes, frequencies) = (Homes::of(function), Frequencies::of(function, &flow));
    let chosen: Vec<(Shape, Block)> = suitable
        .into_iter()
        .filter_map(|shape| Some((shape, steady_test(function, &homes, &frequencies, &shape)?)))
        .collect();
    for &(shape, block) in &chosen {
        move_test(function, &shape, block);
        let text = || "loop copied, so that a test in it is made only once".into();
        module.remark(function, shape.line(function), Topic::Loops, Outcome::Optimized, text);
    }
    if !chosen.is_empty() {
        isolate_loops(function, module, chosen.iter().map(|(shape, _)| shape));
        chosen.iter().for_each(|&(shape, block)| split(function, &shape, block));
        function.sort_blocks();
    }
    !chosen.is_empty()
}

/// A block that often runs, and that branches on values from outside the loop.
fn steady_test(function: &Function, homes: &Homes, frequencies: &Frequencies, shape: &Shape) -> Option<Block> {
    let is_steady = |value| shape.is_invariant(homes, value);
    shape.data.blocks.iter().copied().find(|&block| {
        let Exit::Branch { condition, hint: Hint::None } = function.blocks[block].exit else { return false };
        matches!(function.op(condition), Op::Compare(test, left, right) if !test.is_float() && is_steady(left) && is_steady(right))
            && frequencies.blocks[block] > 0.4 * frequencies.blocks[shape.data.header]
    })
}

/// Both ways out of the preheader lead to the one loop, for now.
fn move_test(function: &mut Function, shape: &Shape, block: Block) {
    let Some(test) = function.blocks[block].exit.operand() else { return };
    let condition = function.add_value(function.ty(test), function.op(test));
    let data = &mut function.blocks[shape.preheader];
    data.instructions.push(condition);
    data.edges.push(data.edges[0].clone());
    data.exit = Exit::Branch { condition, hint: Hint::None };
}

fn split(function: &mut Function, shape: &Shape, block: Block) {
    let copies = clone::copy_blocks(function, &shape.data.blocks);
    let redirect = |edge: &mut Edge| edge.target = copies.blocks.get(&edge.target).copied().unwrap_or(edge.target);
    copies.blocks.values().for_each(|&copy| function.blocks[copy].edges.iter_mut().for_each(redirect));
    redirect(&mut function.blocks[shape.preheader].edges[1]);
    function.keep_edge(block, 0);
    function.keep_edge(copies.blocks[&block], 1);
}
