//! Which symbols mention which: what can be dropped, and what must be optimized first.

use super::{Module, definition_in, is_inline_only};
use crate::uses;
use base::IdVec;
use ir::{Binding, Function, Item, Op, Symbol};

pub(super) fn mentioned_by(function: &Function) -> Box<[Symbol]> {
    let mut symbols = Vec::new();
    uses::each_use(function, |value, _| {
        symbols.extend(if let Op::Address { symbol, .. } = function.op(value) { Some(symbol) } else { None })
    });
    symbols.extend(
        function.instructions().filter_map(|value| {
            if let Op::ThreadLocal { symbol, .. } = function.op(value) { Some(symbol) } else { None }
        }),
    );
    symbols.into()
}

/// Whether an item stays even if nothing here mentions it.
pub(super) fn is_root(item: &Item) -> bool {
    definition_in(item).is_none_or(|definition| {
        !is_inline_only(item) && (definition.binding != Binding::Local || definition.is_used || definition.is_retained)
    })
}

/// A function on the path of the search.
struct Step {
    symbol: Symbol,
    unvisited: Vec<Symbol>,
    wave: usize,
}

impl Module<'_> {
    fn mentions_in(&self, index: usize) -> Vec<Symbol> {
        match &self.items[index] {
            Some(Item::Function(function)) => self.facts[function.definition.symbol].mentioned.to_vec(),
            Some(Item::Variable(variable)) => variable
                .references
                .iter()
                .flat_map(|reference| [Some(reference.symbol), reference.minus])
                .flatten()
                .collect(),
            Some(Item::Alias(alias)) => vec![alias.target],
            Some(Item::Initializer { function, .. }) => vec![*function],
            _ => Vec::new(),
        }
    }

    /// Drops the functions and variables that nothing can reach, and counts the mentions of the rest.
    pub fn drop_unused(&mut self) {
        // A label's address keeps its function.
        let mut owners: IdVec<Symbol, Option<usize>> = self.facts.iter().map(|facts| facts.item).collect();
        for function in self.functions() {
            function.labels.iter().for_each(|&(label, _)| owners[label] = self.facts[function.definition.symbol].item);
        }
        let mut is_reached: Vec<bool> = self.items.iter().map(|item| item.as_ref().is_some_and(is_root)).collect();
        let mut pending: Vec<usize> = (0..self.items.len()).filter(|&index| is_reached[index]).collect();
        self.facts.iter_mut().for_each(|facts| facts.mentions = facts.item.map_or(1, |index| is_reached[index].into()));
        while let Some(index) = pending.pop() {
            for symbol in self.mentions_in(index) {
                self.facts[symbol].mentions += 1;
                pending.extend(owners[symbol].filter(|&owner| !std::mem::replace(&mut is_reached[owner], true)));
            }
        }
        self.items.iter_mut().zip(is_reached).filter(|(_, is_reached)| !is_reached).for_each(|(item, _)| *item = None);
    }

    /// Takes mentions off the count. A function that has lost its last, by being inlined, need not wait to go.
    pub(super) fn forget_mentions(&mut self, mut symbols: Vec<Symbol>) {
        while let Some(symbol) = symbols.pop() {
            self.facts[symbol].mentions -= 1;
            let is_unnamed = self.function(symbol).is_some_and(|function| function.labels.is_empty());
            if is_unnamed && self.facts[symbol].mentions == 0 {
                drop(self.take(symbol));
                symbols.extend(std::mem::take(&mut self.facts[symbol].mentioned));
            }
        }
    }

    /// The functions in groups, each after the groups of those that it mentions, recursion aside.
    pub fn waves(&self) -> Vec<Vec<Symbol>> {
        // How many waves must pass before a function is ready. It is 0 for one that is still on the path.
        let (mut ready_after, mut waves) = (IdVec::<Symbol, Option<usize>>::default(), Vec::<Vec<Symbol>>::new());
        let all: Vec<Symbol> = self.functions().map(|function| function.definition.symbol).collect();
        let (mut path, mut roots) = (Vec::<Step>::new(), all.into_iter());
        loop {
            let next = match path.last_mut() {
                Some(step) => step.unvisited.pop(),
                None if let Some(root) = roots.next() => Some(root),
                None => return waves,
            };
            let wait = match next {
                Some(symbol) if ready_after.entry(symbol).is_none() && self.function(symbol).is_some() => {
                    path.push(Step { symbol, unvisited: self.facts[symbol].mentioned.to_vec(), wave: 0 });
                    *ready_after[symbol].insert(0)
                }
                Some(symbol) => ready_after[symbol].unwrap_or(0),
                None => path.pop().map_or(0, |Step { symbol, wave, .. }| {
                    waves.resize(waves.len().max(wave + 1), Vec::new());
                    waves[wave].push(symbol);
                    *ready_after[symbol].insert(wave + 1)
                }),
            };
            path.last_mut().into_iter().for_each(|step| step.wave = step.wave.max(wait));
        }
    }
}
