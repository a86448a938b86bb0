//! Dropping what passes have left behind. A value, block or line that has gone still has its id, and every side
//! table has an entry for it; after the first clean-up that is most of a function.
//!
//! Values keep their order, so nothing that compares their ids can tell that this has been done. Blocks are put in the
//! order in which passes visit them, so that a function too large for the cache is read from start to end.

use crate::debug::{Binding, Body, Home, Source};
use crate::{Block, BlockData, Exit, Function, LineId, Op, Value};
use base::{Id, IdVec, List, ListPool};
use std::mem::take;

/// The new id of everything that is kept.
struct Renumbering<I>(IdVec<I, Option<I>>);

impl<I: Id> Renumbering<I> {
    fn new(count: usize, list_kept: impl FnOnce(&mut dyn FnMut(I))) -> Renumbering<I> {
        let mut ids = IdVec::filled(count, None);
        list_kept(&mut |id| ids[id] = Some(id));
        ids.iter_mut().flatten().enumerate().for_each(|(index, id)| *id = I::new(index));
        Renumbering(ids)
    }

    fn of(&self, old: I) -> I {
        self.0[old].expect("whatever is mentioned has been kept")
    }

    fn sift<T>(&self, items: &mut IdVec<I, T>) {
        items.compact(|id| self.0[id].is_some());
    }
}

impl Function {
    pub fn compact(&mut self) {
        self.compact_blocks();
        self.compact_lists();
        let values = Renumbering::new(self.values.len(), |keep| self.each_value(keep));
        self.compact_lines();
        if let Some(mut body) = self.debug.take() {
            self.renumber_bindings(&mut body, &values);
            self.debug = Some(body);
        }
        self.map_all_operands(|value| values.of(value));
        for data in self.blocks.iter_mut() {
            data.parameters.iter_mut().chain(&mut data.instructions).for_each(|value| *value = values.of(*value));
        }
        values.sift(&mut self.values);
    }

    fn each_value(&self, visit: &mut dyn FnMut(Value)) {
        for &block in &self.order {
            self.blocks[block].parameters.iter().for_each(|&parameter| visit(parameter));
            for &value in &self.blocks[block].instructions {
                visit(value);
                self.each_operand(value, &mut *visit);
            }
            self.each_exit_operand(block, &mut *visit);
        }
    }

    /// A named block that cannot be reached keeps its name, and nothing else.
    fn compact_blocks(&mut self) {
        let mut blocks = Renumbering(IdVec::filled(self.blocks.len(), None));
        let (mut old, room) = (take(&mut self.blocks), self.order.len() + self.labels.len());
        self.blocks = IdVec::with_capacity(room);
        self.order.iter().for_each(|&block| blocks.0[block] = Some(self.blocks.push(take(&mut old[block]))));
        for &(_, block) in &self.labels {
            blocks.0[block].get_or_insert_with(|| self.blocks.push(BlockData::default()));
        }
        let targets = self.blocks.iter_mut().flat_map(|data| &mut data.edges).map(|edge| &mut edge.target);
        let labels = self.labels.iter_mut().map(|(_, block)| block);
        targets.chain(labels).chain(&mut self.order).for_each(|block: &mut Block| *block = blocks.of(*block));
        self.traits.frame_block = self.traits.frame_block.and_then(|block| blocks.0[block]);
    }

    fn compact_lists(&mut self) {
        let (old, arguments) = (take(&mut self.arguments), &mut self.arguments);
        let mut keep = |list: &mut List<_>| *list = arguments.add(old[*list].iter().copied());
        for data in self.blocks.iter_mut() {
            for &value in &data.instructions {
                if let Op::Call { arguments, .. } | Op::Assembly { arguments, .. } = &mut self.values[value].op {
                    keep(arguments);
                }
            }
            if let Exit::Return(results) = &mut data.exit {
                keep(results);
            }
        }
    }

    fn compact_lines(&mut self) {
        if self.lines.is_empty() {
            return;
        }
        let lines = Renumbering::new(self.lines.len(), |keep| {
            let of_exits = self.blocks.iter().map(|data| data.exit_line);
            let used = self.instructions().map(|value| self.values[value].line).chain(of_exits);
            used.flatten().chain([LineId::new(0)]).for_each(keep)
        });
        let of_exits = self.blocks.iter_mut().map(|data| &mut data.exit_line);
        for line in self.values.iter_mut().map(|value| &mut value.line).chain(of_exits) {
            *line = line.and_then(|old| lines.0[old]);
        }
        lines.sift(&mut self.lines);
    }

    /// A variable whose value has gone may still follow from one that stays.
    fn renumber_bindings(&mut self, body: &mut Body, values: &Renumbering<Value>) {
        let (mut pool, mut list, mut last) = (ListPool::default(), Vec::new(), List::EMPTY);
        for line in self.lines.ids() {
            let renumber = |&binding: &Binding| {
                let binding = body.trace(self, binding, |value| values.0[value].is_some());
                let Source::Value(value) = binding.source else { return binding };
                Binding { source: Source::Value(values.of(value)), ..binding }
            };
            list.clear();
            list.extend(body.bindings[self.lines[line].bindings].iter().map(renumber));
            if pool[last] != list[..] {
                last = pool.add(list.iter().copied());
            }
            self.lines[line].bindings = last;
        }
        for local in body.locals.ids() {
            body.locals[local].home = match body.current_home(self, local) {
                Some(Home::At(address)) => values.0[address].map(Home::At),
                other => other,
            };
        }
        body.start_afresh(pool);
    }
}
