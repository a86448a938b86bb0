//! Watches a function's lines go by as its instructions are written. It makes the rows of the line table, and
//! puts a label wherever the scope changes or a variable moves.

use super::locations::{Piece, Views};
use crate::unit::Unit;
use asm::stream::Directive;
use base::{Id, IdVec};
use ir::debug::{Body, LocalId, ScopeId};
use ir::{Function, Level, Line, LineId};
use isa::{Symbol, Value};
use smallvec::SmallVec;
use std::ops::Range;

pub struct Recorder<'a> {
    pub(super) function: &'a Function,
    pub(super) body: &'a Body,
    pub(super) start: Symbol,
    /// The stretches of code in each scope, and so in those around it.
    pub(super) extents: IdVec<ScopeId, SmallVec<[Range<Symbol>; 1]>>,
    /// Each address at which a variable moves, and where it is from then on. No pieces means its home.
    pub(super) moves: IdVec<LocalId, Vec<(Value, &'a [Piece])>>,
    views: &'a Views,
    view: &'a [Piece],
    scope: ScopeId,
    /// The file, line and column of the last row.
    row: Option<[u32; 3]>,
    is_in_prologue: bool,
}

impl<'a> Recorder<'a> {
    /// `None` if the function is not to be described.
    pub fn start(function: &'a Function, views: &'a Views, unit: &mut Unit) -> Option<Recorder<'a>> {
        let body = function.debug.as_deref().filter(|_| unit.debug.is_some())?;
        Some(Recorder {
            function,
            body,
            start: unit.label_here(),
            extents: body.scopes.iter().map(|_| SmallVec::new()).collect(),
            moves: IdVec::default(),
            views,
            view: &[],
            scope: ScopeId::FUNCTION,
            row: None,
            is_in_prologue: true,
        })
    }

    /// The next instruction belongs to this line.
    pub fn reach(&mut self, id: LineId, unit: &mut Unit) {
        let Line { file, line, column, scope, .. } = self.function.lines[self.views.line_of(id)];
        let mut label = self.row.is_none().then_some(self.start);
        let mut here = || *label.get_or_insert_with(|| unit.label_here());
        if scope != self.scope {
            self.change_scope(scope, here());
        }
        if let Some((before, during)) = self.views.get(id) {
            self.change_view(before, || Value::symbol(here()));
            self.change_view(during, || Value::symbol(here()).plus(1));
        }
        // The parameters of an optimized function can be read from its very start.
        let ends_prologue = self.is_in_prologue && (id.index() > 0 || self.function.traits.level > Level::None);
        self.is_in_prologue &= !ends_prologue;
        if self.row.replace([file, line, column]) != self.row || ends_prologue {
            unit.directive(Directive::Line { file, line, column, is_statement: true, ends_prologue });
        }
    }

    /// Padding or a prologue comes before the first instruction of a block, which belongs to this line.
    pub fn approach(&mut self, id: Option<LineId>, unit: &mut Unit) {
        if let Some((before, _)) = id.and_then(|id| self.views.get(id)) {
            self.change_view(before, || Value::symbol(unit.label_here()));
        }
    }

    /// An inner scope has a higher number, so stepping out from the higher of two brings them together.
    pub(super) fn change_scope(&mut self, mut entered: ScopeId, here: Symbol) {
        let mut left = std::mem::replace(&mut self.scope, entered);
        let parent = |scope: ScopeId| self.body.scopes[scope].parent.unwrap_or(ScopeId::FUNCTION);
        while left != entered {
            if left > entered {
                self.extents[left].last_mut().expect("it was entered").end = here;
                left = parent(left);
            } else {
                self.extents[entered].push(here..here);
                entered = parent(entered);
            }
        }
    }

    /// Both views are sorted by variable, so they can be compared in one pass.
    fn change_view(&mut self, mut new: &'a [Piece], here: impl FnOnce() -> Value) {
        let mut old = std::mem::replace(&mut self.view, new);
        if old == new {
            return;
        }
        let here = here();
        while let Some(local) = [old.first(), new.first()].into_iter().flatten().map(|piece| piece.local).min() {
            let [before, after] = [&mut old, &mut new].map(|rest| {
                let count = rest.iter().take_while(|piece| piece.local == local).count();
                rest.split_off(..count).unwrap_or_default()
            });
            if before != after {
                self.moves.entry(local).push((here, after));
            }
        }
    }
}
