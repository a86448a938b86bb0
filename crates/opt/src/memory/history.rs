//! Whether memory can have changed between two points of a function.

use super::Location;
use super::alias::{self, Aliases};
use base::IdVec;
use ir::{Block, Function, Op, Predecessors, Value};

/// How many blocks and writes one question may look at before the answer is "it may have".
const BUDGET: usize = 400;

/// A point in a block: after this many of its writes.
#[derive(Clone, Copy)]
pub struct Point {
    pub block: Block,
    pub writes: u32,
}

pub struct History<'a> {
    pub aliases: Aliases<'a>,
    /// The instructions of each block that may write memory.
    pub writes: IdVec<Block, Vec<Value>>,
    /// The block that is being rewritten, and all the writes that it had before.
    rewriting: Option<(Block, Vec<Value>)>,
    /// The last question that each block was searched for.
    visits: IdVec<Block, u32>,
    question: u32,
    pending: Vec<Block>,
}

impl<'a> History<'a> {
    pub fn new(function: &Function, aliases: Aliases<'a>) -> History<'a> {
        let mut writes: IdVec<Block, Vec<Value>> = function.blocks.iter().map(|_| Vec::new()).collect();
        for &block in &function.order {
            writes[block].extend(
                function.blocks[block].instructions.iter().filter(|&&value| History::is_write(function.op(value))),
            );
        }
        History {
            aliases,
            writes,
            rewriting: None,
            visits: function.blocks.iter().map(|_| 0).collect(),
            question: 0,
            pending: Vec::new(),
        }
    }

    /// Empties a block's list, for the caller to fill again as it rewrites the block.
    pub fn enter(&mut self, block: Block) {
        self.rewriting = Some((block, std::mem::take(&mut self.writes[block])));
    }

    pub fn is_write(op: Op) -> bool {
        matches!(op, Op::Store { .. } | Op::Copy { .. } | Op::Clear { .. }) || alias::writes_anything(op)
    }

    /// Whether nothing on any path from `earlier` to `later`, which it dominates, may write `location`.
    /// With no location, whether nothing writes at all.
    pub fn is_unchanged(
        &mut self,
        function: &Function,
        predecessors: &Predecessors,
        location: Option<Location>,
        earlier: Point,
        later: Point,
    ) -> bool {
        let mut budget = BUDGET;
        let mut is_clear = |writes: &[Value]| {
            budget = budget.saturating_sub(1 + writes.len());
            budget > 0
                && !writes
                    .iter()
                    .rev()
                    .any(|&write| location.is_none_or(|location| self.aliases.may_write(function, write, location)))
        };
        let (start, end) = (earlier.writes as usize, later.writes as usize);
        if earlier.block == later.block {
            return is_clear(&self.writes[later.block][start..end]);
        } else if !is_clear(&self.writes[later.block][..end]) || !is_clear(&self.writes[earlier.block][start..]) {
            return false;
        }
        self.question += 1;
        self.visits[earlier.block] = self.question;
        self.pending.clear();
        self.pending.push(later.block);
        while let Some(block) = self.pending.pop() {
            for source in predecessors.blocks(block) {
                if std::mem::replace(&mut self.visits[source], self.question) != self.question {
                    let original = self.rewriting.as_ref().filter(|(block, _)| *block == source);
                    if !is_clear(original.map_or(&self.writes[source], |(_, writes)| writes)) {
                        return false;
                    }
                    self.pending.push(source);
                }
            }
        }
        true
    }
}
