//! Jump threading. If the way into a small block settles which way it will leave, that way in gets its
//! own copy of the block, without the test.

use crate::constants::chosen_edge;
use crate::module::Module;
use crate::simplify::implies;
use crate::{clone, fold, uses};
use base::{HashMap, Id, IdVec};
use ir::{Block, Condition, Exit, Flow, Function, Level, Op, Value};
use smallvec::SmallVec;

/// How many blocks back to look for a test that has been made already.
const MAX_LOOK_BACK: usize = 4;
/// Copies that lead to one another, beside their originals, make a ladder, whose dominance frontiers are quadratic.
const MAX_CHAIN: u8 = 12;

struct Thread {
    source: Block,
    edge: usize,
    block: Block,
    leaves_by: usize,
}

pub fn thread_jumps(function: &mut Function, module: &Module) -> bool {
    let threads = find(function, &Flow::of(function));
    if threads.is_empty() {
        return false;
    }
    let mut is_copied: IdVec<Block, bool> = function.blocks.iter().map(|_| false).collect();
    threads.iter().for_each(|thread| is_copied[thread.block] = true);
    clone::isolate(function, module.options.word, |block| is_copied[block].then_some(block.index() as u32));
    // Ways in that leave by the same edge share a copy. Later blocks go first, so that a copy inherits
    // what has been done to its original's edges.
    let (mut copies, mut chains) = (HashMap::<(Block, usize), Block>::default(), IdVec::<Block, u8>::default());
    for Thread { source, edge, block, leaves_by } in threads.into_iter().rev() {
        let chain = *chains.entry(function.blocks[block].edges[leaves_by].target);
        if chain < MAX_CHAIN {
            function.blocks[source].edges[edge].target = *copies.entry((block, leaves_by)).or_insert_with(|| {
                let copy = clone::copy_blocks(function, &[block]).blocks[&block];
                function.keep_edge(copy, leaves_by);
                *chains.entry(copy) = chain + 1;
                copy
            });
        }
    }
    function.sort_blocks();
    true
}

fn find(function: &Function, flow: &Flow) -> Vec<Thread> {
    let most = if function.traits.level == Level::Size { 2 } else { 10 };
    let mut threads = Vec::new();
    // Threading through a loop's header would give the loop a second entrance.
    for &block in
        function.order.iter().filter(|&&block| flow.predecessors.edges(block).len() > 1 && !flow.loops.is_header(block))
    {
        let data = &function.blocks[block];
        let is_candidate =
            matches!(data.exit, Exit::Branch { .. } | Exit::Table { .. }) && data.instructions.len() <= 2 * most;
        if !is_candidate
            || uses::cost_of_blocks(function, &[block]) > most + data.edges.len()
            || !clone::can_copy(function, block)
        {
            continue;
        }
        for &(source, edge) in flow.predecessors.edges(block) {
            if let Some(leaves_by) = outcome(function, flow, source, edge as usize) {
                threads.push(Thread { source, edge: edge as usize, block, leaves_by });
            }
        }
    }
    threads
}

/// A comparison. A bare integer is tested against zero, which is `None`.
type Test = (Condition, Value, Option<Value>);

fn as_test(function: &Function, value: Value) -> Test {
    match function.op(value) {
        Op::Compare(condition, left, right) => {
            (condition, left, Some(right).filter(|&right| function.constant(right) != Some(0)))
        }
        _ => (Condition::NotEqual, value, None),
    }
}

/// What is known to hold on an edge, from the branches just before it.
fn known_tests(function: &Function, flow: &Flow, source: Block, edge: usize) -> SmallVec<[Test; MAX_LOOK_BACK]> {
    let earlier = |&(block, _): &(Block, usize)| match flow.predecessors.edges(block) {
        &[(only, edge)] => Some((only, edge as usize)),
        _ => None,
    };
    let test_on = |(block, edge): (Block, usize)| {
        let Exit::Branch { condition, .. } = function.blocks[block].exit else { return None };
        let (condition, left, right) = as_test(function, condition);
        Some((if edge == 0 { condition } else { condition.negated() }, left, right))
    };
    std::iter::successors(Some((source, edge)), earlier).take(MAX_LOOK_BACK).filter_map(test_on).collect()
}

/// The edge by which the target of an edge will leave, if that can be told.
fn outcome(function: &Function, flow: &Flow, source: Block, edge: usize) -> Option<usize> {
    let way_in = &function.blocks[source].edges[edge];
    let (data, tests) = (&function.blocks[way_in.target], known_tests(function, flow, source, edge));
    let passed = |value| function.before_edge(way_in, value);
    let decide = |(condition, left, right): Test| {
        // What was learnt of this block's own values is about an earlier time through it.
        let is_stale = |value| data.instructions.contains(&value);
        let wanted = (condition, passed(left), right.map(passed));
        (!is_stale(left) && !right.is_some_and(is_stale)).then(|| decide(function, wanted, &tests))?
    };
    let mut known: SmallVec<[(Value, i64); 8]> = SmallVec::new();
    let number = |known: &[(Value, i64)], value| {
        function.constant(passed(value)).or_else(|| known.iter().find(|pair| pair.0 == value).map(|pair| pair.1))
    };
    for &value in &data.instructions {
        let (op, ty) = (function.op(value), function.ty(value));
        let by_tests =
            || matches!(op, Op::Compare(..)).then(|| decide(as_test(function, value))).flatten().map(i64::from);
        known.extend(
            fold::evaluate(function, op, ty, |operand| number(&known, operand))
                .or_else(by_tests)
                .map(|result| (value, result)),
        );
    }
    let chooser = data.exit.operand()?;
    let by_tests = || {
        matches!(data.exit, Exit::Branch { .. })
            .then(|| decide((Condition::NotEqual, chooser, None)))
            .flatten()
            .map(i64::from)
    };
    chosen_edge(function, data.exit, number(&known, chooser).or_else(by_tests)?)
}

fn decide(function: &Function, (condition, left, right): Test, known: &[Test]) -> Option<bool> {
    if let (Op::Slot(_), None, Condition::Equal | Condition::NotEqual) = (function.op(left), right, condition) {
        return Some(condition == Condition::NotEqual);
    }
    known
        .iter()
        .filter(|test| test.1 == left)
        .find_map(|&(held, _, bound)| implies(function, function.ty(left), (held, bound), (condition, right)))
}
