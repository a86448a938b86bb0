//! When slots become SSA variables, each line is told what the variables in its scope hold.
//!
//! This is the walk that SSA construction makes, with one difference. Where assignments meet and the variable is
//! not read again, no parameter is made for it, and from there on its value is not known.

use super::{Reviser, revise};
use crate::memory::{Actions, Layouts, PerBlock, Variable};
use base::IdVec;
use ir::debug::{Binding, Body, Home, LocalId, MAX_BINDINGS, ScopeId, Source};
use ir::{Block, Dominators, Function, LineId, Op, Slot};
use smallvec::SmallVec;

/// SSA construction, when the parameters have been placed and the loads and stores are still there.
pub struct Promotion<'a> {
    pub layouts: &'a Layouts,
    pub actions: &'a Actions,
    pub dominators: &'a Dominators,
    pub frontiers: &'a PerBlock<Block>,
    /// The variables that each block's last parameters stand for.
    pub merged: &'a PerBlock<Variable>,
}

struct Binder<'a> {
    promotion: &'a Promotion<'a>,
    /// The locals of each scope that are leaving memory.
    locals: IdVec<ScopeId, SmallVec<[(LocalId, Slot); 2]>>,
    current: IdVec<Variable, Source>,
    undo: Vec<(Block, Variable, Source)>,
}

pub fn bind_variables(function: &mut Function, variables: usize, promotion: &Promotion) {
    revise(function, None, |reviser| {
        let meetings = meeting_places(reviser.function, variables, promotion);
        let current = std::iter::repeat_n(Source::Unknown, variables).collect();
        let mut binder =
            Binder { promotion, locals: promoted_locals(reviser, promotion.layouts), current, undo: Vec::new() };
        for &block in &promotion.dominators.preorder {
            binder.enter(block, &meetings[block], reviser.function);
            binder.walk(block, reviser);
        }
    });
}

fn promoted_locals(reviser: &Reviser, layouts: &Layouts) -> IdVec<ScopeId, SmallVec<[(LocalId, Slot); 2]>> {
    let mut locals: IdVec<ScopeId, SmallVec<_>> = reviser.body.scopes.iter().map(|_| SmallVec::new()).collect();
    for (id, local) in reviser.body.locals.enumerate() {
        if let Some(Home::Slot(slot)) = reviser.body.current_home(reviser.function, id)
            && layouts[slot].as_ref().is_some_and(|pieces| !pieces.is_empty())
        {
            locals[local.scope].push((id, slot));
        }
    }
    locals
}

/// The variables whose assignments meet at each block, whether or not they are read again. Outside the blocks
/// that a common dominator of its assignments dominates, a variable has no known value to lose.
fn meeting_places(function: &Function, variables: usize, promotion: &Promotion) -> PerBlock<Variable> {
    let Promotion { dominators, frontiers, .. } = *promotion;
    let mut writers: IdVec<Variable, Vec<Block>> = IdVec::filled(variables, Vec::new());
    for &block in &function.order {
        let stores =
            function.blocks[block].instructions.iter().filter(|&&value| matches!(function.op(value), Op::Store { .. }));
        let written = stores.filter_map(|&store| *promotion.actions.get(store)?);
        written.chain(promotion.merged[block].iter().copied()).for_each(|variable| writers[variable].push(block));
    }
    let mut meetings: PerBlock<Variable> = IdVec::filled(function.blocks.len(), SmallVec::new());
    for variable in writers.ids() {
        let top = writers[variable].iter().copied().reduce(|first, second| dominators.common(first, second));
        while let Some((block, top)) = writers[variable].pop().zip(top) {
            for &meeting in frontiers[block].iter().filter(|&&meeting| dominators.dominates(top, meeting)) {
                if meetings[meeting].last() != Some(&variable) {
                    meetings[meeting].push(variable);
                    writers[variable].push(meeting);
                }
            }
        }
    }
    meetings
}

impl Binder<'_> {
    fn assign(&mut self, block: Block, variable: Variable, source: Source) {
        self.undo.push((block, variable, std::mem::replace(&mut self.current[variable], source)));
    }

    fn enter(&mut self, block: Block, meeting: &[Variable], function: &Function) {
        let Promotion { dominators, merged, .. } = *self.promotion;
        while let Some((_, variable, older)) = self.undo.pop_if(|(writer, ..)| !dominators.dominates(*writer, block)) {
            self.current[variable] = older;
        }
        meeting.iter().for_each(|&variable| self.assign(block, variable, Source::Unknown));
        for (&variable, &parameter) in merged[block].iter().rev().zip(function.blocks[block].parameters.iter().rev()) {
            self.assign(block, variable, Source::Value(parameter));
        }
    }

    fn walk(&mut self, block: Block, reviser: &mut Reviser) {
        reviser.last = None;
        for index in 0..reviser.function.blocks[block].instructions.len() {
            let value = reviser.function.blocks[block].instructions[index];
            match (self.promotion.actions.get(value), reviser.function.op(value)) {
                (Some(&Some(variable)), Op::Store { value, .. }) => {
                    self.assign(block, variable, Source::Value(value));
                    reviser.last = None;
                }
                (Some(Some(_)), _) => {}
                _ => reviser.function.values[value].line = self.line(reviser.function.values[value].line, reviser),
            }
        }
        reviser.function.blocks[block].exit_line = self.line(reviser.function.blocks[block].exit_line, reviser);
    }

    fn line(&self, line: Option<LineId>, reviser: &mut Reviser) -> Option<LineId> {
        reviser.line(line, |body, scope, bindings| {
            bindings.iter_mut().for_each(|binding| self.settle(binding));
            self.add_locals(body, scope, bindings);
        })
    }

    fn settle(&self, binding: &mut Binding) {
        if let Source::Contents(slot) = binding.source
            && let Some(pieces) = &self.promotion.layouts[slot]
        {
            binding.source = if let [(_, variable)] = pieces[..] { self.current[variable] } else { Source::Unknown };
        }
    }

    /// What the line already says of a variable stands.
    fn add_locals(&self, body: &Body, scope: ScopeId, bindings: &mut Vec<Binding>) {
        let known = bindings.len();
        for &(local, slot) in body.enclosing(scope).flat_map(|scope| self.locals[scope].iter().rev()).take(MAX_BINDINGS)
        {
            if bindings[..known].iter().all(|binding| binding.local != local) {
                let bound = self.promotion.layouts[slot].iter().flatten().filter_map(|&(piece, variable)| {
                    let (offset, size) = (piece.offset.try_into().ok()?, piece.ty.size() as u8);
                    Some(Binding::new(local, offset, size, self.current[variable]))
                });
                bindings.extend(bound.filter(|binding| binding.source != Source::Unknown));
            }
        }
    }
}
