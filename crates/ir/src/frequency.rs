//! How often each block runs, guessed from the shape of the code (after Wu and Larus, 1994).

use crate::{Block, Callee, Condition, Exit, Flow, Function, Hint, Op};
use base::IdVec;
use smallvec::SmallVec;

/// The odds of an edge that the program says is unlikely, or that leads only to an abort.
const UNLIKELY: f32 = 0.01;
const DOOMED: f32 = 0.0005;
const LEAVES_LOOP: f32 = 0.08;
/// No loop is taken to go round more often than this.
const MAX_ROUNDS: f32 = 50.0;

pub struct Frequencies {
    /// Runs for each run of the function.
    pub blocks: IdVec<Block, f32>,
    /// The share of each block's runs that leave by each of its edges.
    pub edges: IdVec<Block, SmallVec<[f32; 2]>>,
}

impl Frequencies {
    /// The function's order must be reverse postorder.
    pub fn of(function: &Function, flow: &Flow) -> Frequencies {
        let mut is_doomed: IdVec<Block, bool> = function.blocks.iter().map(|_| false).collect();
        let mut edges: IdVec<Block, _> = function.blocks.iter().map(|_| SmallVec::new()).collect();
        for &block in function.order.iter().rev() {
            let data = &function.blocks[block];
            let calls_cold = data
                .instructions
                .iter()
                .any(|&value| matches!(function.op(value), Op::Call { traits, .. } if traits.callee == Callee::Cold));
            is_doomed[block] =
                calls_cold || !matches!(data.exit, Exit::Return(_)) && data.successors().all(|next| is_doomed[next]);
            edges[block] = shares(function, flow, &is_doomed, block);
        }
        let mut frequencies = Frequencies { blocks: function.blocks.iter().map(|_| 0.0).collect(), edges };
        let mut rounds: IdVec<Block, f32> = function.blocks.iter().map(|_| 1.0).collect();
        for data in flow.loops.all.iter().filter(|data| !data.blocks.is_empty()) {
            let returning = frequencies.spread(function, flow, &data.blocks, &rounds);
            rounds[data.header] = 1.0 / (1.0 - returning).max(1.0 / MAX_ROUNDS);
        }
        frequencies.spread(function, flow, &function.order, &rounds);
        frequencies
    }

    /// Sends one run into the first of `blocks`, and tells how much of it comes back there.
    fn spread(&mut self, function: &Function, flow: &Flow, blocks: &[Block], rounds: &IdVec<Block, f32>) -> f32 {
        blocks.iter().for_each(|&block| self.blocks[block] = 0.0);
        self.blocks[blocks[0]] = 1.0;
        let mut returning = 0.0;
        for &block in blocks {
            self.blocks[block] = (self.blocks[block] * rounds[block]).clamp(1e-9, 1e9);
            for (next, share) in function.blocks[block].successors().zip(&self.edges[block]) {
                let runs = self.blocks[block] * share;
                if next == blocks[0] {
                    returning += runs;
                } else if flow.dominators.rank(next) > flow.dominators.rank(block) {
                    self.blocks[next] += runs;
                }
            }
        }
        returning
    }

    pub fn edge(&self, block: Block, edge: usize) -> f32 {
        self.blocks[block] * self.edges[block][edge]
    }
}

fn shares(function: &Function, flow: &Flow, is_doomed: &IdVec<Block, bool>, block: Block) -> SmallVec<[f32; 2]> {
    let data = &function.blocks[block];
    let leaves = |next| flow.loops.innermost(block).is_some_and(|around| !flow.loops.contains(around, next));
    let odds_of = |next| match () {
        () if is_doomed[next] => DOOMED,
        () if leaves(next) => LEAVES_LOOP,
        () => 1.0,
    };
    let mut odds: SmallVec<[f32; 2]> = data.successors().map(odds_of).collect();
    match data.exit {
        Exit::Branch { hint: Hint::Likely, .. } => odds = [1.0, UNLIKELY.min(odds[1])].into(),
        Exit::Branch { hint: Hint::Unlikely, .. } => odds = [UNLIKELY.min(odds[0]), 1.0].into(),
        Exit::Branch { condition, .. } => odds[0] *= odds_of_holding(function, function.op(condition)),
        _ => {}
    }
    // A switch's range check should not make its default as frequent as all of its cases.
    for (odds, next) in odds.iter_mut().zip(data.successors()) {
        if let Exit::Table { .. } = function.blocks[next].exit {
            *odds *= function.blocks[next].edges.len() as f32;
        }
    }
    let total: f32 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}

/// Values are seldom equal, and seldom negative.
fn odds_of_holding(function: &Function, condition: Op) -> f32 {
    const SELDOM: f32 = 0.6;
    match condition {
        Op::Compare(Condition::Equal | Condition::FloatEqual | Condition::Unordered, ..) => SELDOM,
        Op::Compare(Condition::NotEqual | Condition::FloatNotEqual | Condition::Ordered, ..) => 1.0 / SELDOM,
        Op::Compare(Condition::Less, _, right) if function.constant(right) == Some(0) => SELDOM,
        Op::Compare(Condition::Greater, _, right) if function.constant(right) == Some(-1) => 1.0 / SELDOM,
        _ => 1.0,
    }
}
