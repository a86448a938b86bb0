//! Keeping what debuggers are told true while the code changes.
//!
//! Each line says which value each variable has there, as [`ir::debug`] explains. Most passes move, delete or
//! replace instructions, and for them it is enough that replacements are noted. Only four things need more:
//! taking a variable out of memory, copying blocks, inlining, and leaving out or delaying a store.

mod copies;
mod inlining;
mod promotion;
mod stale;

pub use copies::{copy_lines, isolate_bindings};
pub use inlining::{Renaming, adopt_lines};
pub use promotion::{Promotion, bind_variables};
pub use stale::{Stale, hide_slot_during, hide_slots};

use crate::uses::Homes;
use base::List;
use ir::debug::{Binding, Body, MAX_BINDINGS, ScopeId};
use ir::{Block, Function, Line, LineId};
use std::ops::Range;

/// Gives instructions new lines, with other bindings.
struct Reviser<'a> {
    function: &'a mut Function,
    body: &'a mut Body,
    /// If given, values that are no longer computed are traced to those that are.
    homes: Option<&'a Homes>,
    bindings: Vec<Binding>,
    /// The line that was revised last, and what it became. Neighbours tend to share a line, or at least a list.
    last: Option<(LineId, LineId)>,
    last_list: List<Binding>,
}

/// Does nothing unless the function has variables to describe.
fn revise(function: &mut Function, homes: Option<&Homes>, work: impl FnOnce(&mut Reviser)) {
    if let Some(mut body) = function.debug.take_if(|body| !body.locals.is_empty()) {
        work(&mut Reviser::new(function, &mut body, homes));
        function.debug = Some(body);
    }
}

impl<'a> Reviser<'a> {
    fn new(function: &'a mut Function, body: &'a mut Body, homes: Option<&'a Homes>) -> Reviser<'a> {
        Reviser { function, body, homes, bindings: Vec::new(), last: None, last_list: List::EMPTY }
    }

    /// The line with its bindings brought up to date and then edited. Clear `last` when the edit changes.
    fn line(&mut self, id: Option<LineId>, edit: impl FnOnce(&Body, ScopeId, &mut Vec<Binding>)) -> Option<LineId> {
        let (id, line) = (id?, self.function.lines[id?]);
        if let Some((_, revised)) = self.last.filter(|&(last, _)| last == id) {
            return Some(revised);
        }
        let current = |&old: &Binding| {
            self.body.trace(self.function, old, |value| self.homes.is_none_or(|homes| homes.get(value).is_some()))
        };
        self.bindings.clear();
        self.bindings.extend(self.body.bindings[line.bindings].iter().map(current));
        edit(self.body, line.scope, &mut self.bindings);
        self.bindings.truncate(MAX_BINDINGS);
        let is_unchanged = self.body.bindings[line.bindings] == self.bindings[..];
        let bindings = (!is_unchanged).then(|| self.list());
        let revised = bindings.map_or(id, |bindings| self.function.lines.push(Line { bindings, ..line }));
        self.last = Some((id, revised));
        Some(revised)
    }

    /// A list of the bindings that have been gathered.
    fn list(&mut self) -> List<Binding> {
        if self.body.bindings[self.last_list] != self.bindings[..] {
            self.last_list = self.body.bindings.add(self.bindings.iter().copied());
        }
        self.last_list
    }

    /// Makes one edit to the lines of some of a block's instructions.
    fn instructions(&mut self, block: Block, indices: Range<usize>, edit: impl Fn(&Body, ScopeId, &mut Vec<Binding>)) {
        self.last = None;
        for index in indices {
            let value = self.function.blocks[block].instructions[index];
            self.function.values[value].line = self.line(self.function.values[value].line, &edit);
        }
    }

    /// Makes one edit to the lines of a block's instructions from `first` on, and to that of its exit.
    fn block(&mut self, block: Block, first: usize, edit: impl Fn(&Body, ScopeId, &mut Vec<Binding>)) {
        self.instructions(block, first..self.function.blocks[block].instructions.len(), &edit);
        self.function.blocks[block].exit_line = self.line(self.function.blocks[block].exit_line, &edit);
    }
}
