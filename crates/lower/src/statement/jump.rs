//! Labels and `goto`.
//!
//! Every computed goto in a function goes through one dispatch block, so that the edges number the
//! gotos plus the labels and not their product.

use crate::Lowerer;
use crate::body::Body;
use base::Id;
use ir::{Block, Edge, Exit};
use syntax::tree::{ExpressionId, LabelId};

#[derive(Clone, Copy, Default)]
pub struct LabelState {
    block: Option<Block>,
    symbol: Option<ir::Symbol>,
    is_placed: bool,
}

#[derive(Default)]
pub struct Jumps {
    dispatch: Option<Block>,
}

impl Lowerer {
    pub(crate) fn label_symbol(&mut self, label: LabelId) -> ir::Symbol {
        let symbol = self.labels.entry(label).symbol.unwrap_or_else(|| self.declare(None));
        *self.labels[label].symbol.insert(symbol)
    }
}

impl Body<'_> {
    pub fn label_block(&mut self, label: LabelId) -> Block {
        *self.lowerer.labels.entry(label).block.get_or_insert_with(|| self.builder.new_block())
    }

    pub(super) fn label(&mut self, label: LabelId) {
        let block = self.label_block(label);
        self.lowerer.labels[label].is_placed = true;
        self.builder.start(block);
    }

    pub(super) fn goto(&mut self, label: LabelId) {
        if self.inlining.is_empty() && self.tree.labels[label].function != Some(self.function.symbol) {
            return self.jump_outwards(label);
        }
        self.end_guards_from(self.guards_kept_at(label));
        let block = self.label_block(label);
        self.builder.jump(block);
    }

    /// How many of the guards in force are also in force at `label`. The label may have others of its
    /// own, since gcc lets a jump enter a cleanup's scope.
    fn guards_kept_at(&self, label: LabelId) -> usize {
        let outside = self.inlining.last().map_or(0, |call| call.guards);
        std::iter::successors(self.tree.labels[label].guard, |&inner| self.tree.locals[inner].outer_guard)
            .find_map(|guard| self.exits.guards.iter().rposition(|&active| active == guard))
            .map_or(outside, |index| index + 1)
    }

    pub(super) fn computed_goto(&mut self, address: ExpressionId) {
        let address = self.value(address).scalar();
        let dispatch = *self.jumps.dispatch.get_or_insert_with(|| {
            let block = self.builder.new_block();
            self.builder.function.add_parameter(block, self.word);
            block
        });
        self.builder.jump(Edge::passing(dispatch, address));
    }

    /// Leaves out those of nested functions.
    pub fn own_labels(&self) -> impl Iterator<Item = LabelId> {
        let all = (self.function.labels.start.index()..self.function.labels.end.index()).map(LabelId::new);
        all.filter(|&label| self.tree.labels[label].function == Some(self.function.symbol))
    }

    /// Names the labels whose addresses are taken. Each gets a landing block for the dispatch alone.
    pub fn connect_computed_gotos(&mut self) {
        let taken: Vec<LabelId> = self.own_labels().filter(|&label| self.tree.labels[label].address_taken).collect();
        for &label in &taken {
            // It was in an operand that has been folded away.
            if !self.lowerer.labels.entry(label).is_placed {
                self.label(label);
                self.builder.exit(Exit::Unreachable, Default::default());
            }
        }
        let mut landings: Vec<Block> = taken.iter().map(|&label| self.label_block(label)).collect();
        if let Some(dispatch) = self.jumps.dispatch {
            let targets = std::mem::replace(&mut landings, taken.iter().map(|_| self.builder.new_block()).collect());
            self.builder.start(dispatch);
            let address = self.builder.function.blocks[dispatch].parameters[0];
            self.builder.exit(Exit::Indirect { address }, landings.iter().map(|&landing| landing.into()).collect());
            for (&landing, target) in landings.iter().zip(targets) {
                self.builder.start(landing);
                self.builder.jump(target);
            }
        }
        for (label, block) in taken.into_iter().zip(landings) {
            let symbol = self.lowerer.label_symbol(label);
            self.builder.function.labels.push((symbol, block));
        }
    }
}
