//! Unrolling. The copies keep their exit tests, so it is right whatever the loop does; where the count
//! is known, the simplifier then settles every test and the loop itself is never reached.

use super::{Shape, isolate_loops, shapes, with_preheaders};
use crate::constants::chosen_edge;
use crate::module::Module;
use crate::remarks::{Outcome, Topic};
use crate::{clone, fold, uses};
use base::HashMap;
use ir::{Block, Function, Level, Op, Value};

pub fn unroll_fully(function: &mut Function, module: &Module) -> bool {
    let (most_rounds, most_cost) = if function.traits.level == Level::Aggressive { (32, 400) } else { (16, 130) };
    replicate(function, module, true, |function, shape| count_rounds(function, shape, most_rounds, most_cost))
}

pub fn unroll(function: &mut Function, module: &Module) -> bool {
    const MAX_COST: usize = 80;
    let copies = |function: &Function, shape: &Shape| {
        [3, 1].into_iter().find(|copies| (copies + 1) * uses::cost_of_blocks(function, &shape.data.blocks) <= MAX_COST)
    };
    module.options.unroll_loops && replicate(function, module, false, copies)
}

/// Chains copies of innermost loops' bodies: in front of each loop, or else inside it.
fn replicate(
    function: &mut Function,
    module: &Module,
    in_front: bool,
    copies: impl Fn(&Function, &Shape) -> Option<usize>,
) -> bool {
    let Some(flow) = with_preheaders(function) else { return false };
    let is_suitable = |shape: &Shape| {
        shape.data.height == 0 && shape.data.blocks.iter().all(|&block| clone::can_copy(function, block))
    };
    let chosen: Vec<(Shape, usize)> =
        shapes(&flow).filter(is_suitable).filter_map(|shape| Some((shape, copies(function, &shape)?))).collect();
    if chosen.is_empty() {
        return false;
    }
    isolate_loops(function, module, chosen.iter().map(|(shape, _)| shape));
    for (shape, count) in chosen {
        let text =
            || if in_front { "loop unrolled completely".into() } else { format!("loop unrolled {} times", count + 1) };
        module.remark(function, shape.line(function), Topic::Loops, Outcome::Optimized, text);
        let first = (0..count).fold(shape.data.header, |next, _| copy_round(function, &shape, next));
        let ways_in: Vec<(Block, usize)> =
            if in_front { vec![(shape.preheader, 0)] } else { shape.back_edges().collect() };
        ways_in.into_iter().for_each(|(source, edge)| function.blocks[source].edges[edge].target = first);
    }
    function.sort_blocks();
    true
}

/// Copies the body so that it goes on to `next`, and gives the copy's first block.
fn copy_round(function: &mut Function, shape: &Shape, next: Block) -> Block {
    let copies = clone::copy_blocks(function, &shape.data.blocks);
    for &copy in copies.blocks.values() {
        for edge in &mut function.blocks[copy].edges {
            edge.target = if edge.target == shape.data.header {
                next
            } else {
                copies.blocks.get(&edge.target).copied().unwrap_or(edge.target)
            };
        }
    }
    copies.blocks[&shape.data.header]
}

/// Runs the loop on what is known of it, to see whether it ends soon and how much code that would leave.
fn count_rounds(function: &Function, shape: &Shape, most_rounds: usize, most_cost: usize) -> Option<usize> {
    let mut back_edges = shape.back_edges();
    let (Some((latch, edge)), None) = (back_edges.next(), back_edges.next()) else { return None };
    let parameters = &function.blocks[shape.data.header].parameters;
    let (mut known, mut arguments, mut cost) =
        (HashMap::<Value, i64>::default(), &function.blocks[shape.preheader].edges[0].arguments, 0);
    let number = |known: &HashMap<Value, i64>, value| function.constant(value).or_else(|| known.get(&value).copied());
    for round in 1..=most_rounds {
        known = parameters
            .iter()
            .zip(arguments)
            .filter_map(|(&parameter, &argument)| Some((parameter, number(&known, argument)?)))
            .collect();
        for &block in &shape.data.blocks {
            let data = &function.blocks[block];
            for &value in &data.instructions {
                match (
                    fold::evaluate(function, function.op(value), function.ty(value), |operand| number(&known, operand)),
                    function.op(value),
                ) {
                    (Some(result), _) => _ = known.insert(value, result),
                    // An address with a known index costs nothing.
                    (None, Op::Binary { operator: ir::Binary::Add, left, right, .. })
                        if known.contains_key(&left) || known.contains_key(&right) => {}
                    (None, op) => cost += uses::cost(op) + 4 * usize::from(matches!(op, Op::Call { .. })),
                }
            }
            let chosen =
                data.exit.operand().and_then(|chooser| chosen_edge(function, data.exit, number(&known, chooser)?));
            cost += usize::from(chosen.is_none() && data.edges.len() > 1);
            if cost > most_cost || known.is_empty() {
                return None;
            } else if chosen.is_some_and(|edge| !shape.contains(data.edges[edge].target))
                && shape.flow.dominators.dominates(block, latch)
            {
                return Some(round);
            }
        }
        arguments = &function.blocks[latch].edges[edge].arguments;
    }
    None
}
