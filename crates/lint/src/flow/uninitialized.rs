//! Variables that are read where no store can have come before.
//!
//! A read is suspect if the text has no store before it. A store further on clears it when control can
//! come back from there: both are in one loop, or the read follows a label. Whether a store on one path
//! covers a read on another depends on how their conditions are related, so only [`partial`](super::partial) asks.
//!
//! A variable that is tested twice may make a place unreachable, as in `c && !c`. Reads there are let pass.

use super::{Flow, Reach};
use base::source::Position;
use base::{Id, messages};
use syntax::tree::{Expression, ExpressionId, Function, LocalId};

messages! {
    CERTAIN = warning(Uninitialized, "'{}' is used uninitialized");
    POSSIBLE = warning(MaybeUninitialized, "'{}' may be used uninitialized");
    DECLARED_HERE = note("'{}' was declared here");
}

#[derive(Clone, Copy, Default)]
pub enum State {
    /// Nothing is wrong with it, or nothing can be known.
    #[default]
    Trusted,
    /// A parameter that nothing has touched yet.
    Pristine,
    Unset,
    /// Some paths have set it, and one that can certainly be taken has not.
    Partial,
    Suspect(Read),
}

#[derive(Clone, Copy)]
pub struct Read {
    position: Position,
    is_certain: bool,
    cycle: Cycle,
}

/// The stretch of code from which control may come back to a place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cycle {
    None,
    /// The outermost loop around it. They are numbered in order.
    Loop(u32),
    RestOfFunction,
}

pub struct Variables {
    first: usize,
    states: Vec<State>,
    cycle: Cycle,
    open_loops: u32,
    loops_seen: u32,
    /// Whether each has been read in a condition.
    tested: Vec<bool>,
    open_tests: u32,
    /// How often the conditions around this place have read a variable that was tested before.
    pub doubts: u32,
    /// This place is inside a statement that can certainly be skipped.
    pub is_optional: bool,
}

impl Variables {
    pub fn new(function: &Function) -> Variables {
        let first = function.locals.start.index();
        let mut states = vec![State::Trusted; function.locals.end.index() - first];
        function.parameters.iter().for_each(|parameter| states[parameter.local.index() - first] = State::Pristine);
        let tested = vec![false; states.len()];
        Variables {
            first,
            states,
            cycle: Cycle::None,
            open_loops: 0,
            loops_seen: 0,
            tested,
            open_tests: 0,
            doubts: 0,
            is_optional: false,
        }
    }

    #[inline]
    pub fn state(&mut self, local: LocalId) -> Option<&mut State> {
        self.states.get_mut(local.index().wrapping_sub(self.first))
    }

    pub fn runs_once(&self) -> bool {
        self.cycle == Cycle::None
    }

    pub fn enter_loop(&mut self) {
        (self.open_loops, self.loops_seen) = (self.open_loops + 1, self.loops_seen + 1);
        if self.cycle == Cycle::None {
            self.cycle = Cycle::Loop(self.loops_seen);
        }
    }

    pub fn leave_loop(&mut self) {
        self.open_loops -= 1;
        if self.open_loops == 0 && self.cycle != Cycle::RestOfFunction {
            self.cycle = Cycle::None;
        }
    }

    /// A label or a `setjmp`: any later code may jump back here.
    pub fn may_come_again(&mut self) {
        self.cycle = Cycle::RestOfFunction;
    }

    pub fn write(&mut self, local: LocalId) {
        let here = self.cycle;
        let comes_back =
            |read: Read| read.cycle != Cycle::None && (read.cycle == here || here == Cycle::RestOfFunction);
        if !matches!(self.state(local), Some(&mut State::Suspect(read)) if !comes_back(read)) {
            self.forget(local);
        }
    }

    pub fn forget(&mut self, local: LocalId) {
        if let Some(state) = self.state(local) {
            *state = State::Trusted;
        }
    }
}

impl Flow<'_, '_> {
    pub(super) fn declare_unset(&mut self, id: LocalId) {
        let local = &self.check.bodies.locals[id];
        let is_fixed = !local.ty.is_volatile() && !self.check.types.has_variable_size(local.ty);
        let is_ordinary = local.name.is_some() && local.register.is_none() && !local.is_captured && is_fixed;
        if let Some(state) = self.variables.state(id).filter(|_| is_ordinary) {
            *state = State::Unset;
        }
    }

    /// Follows a condition.
    #[inline]
    pub(super) fn test(&mut self, condition: ExpressionId) -> Option<bool> {
        self.variables.open_tests += 1;
        let truth = self.value(condition);
        self.variables.open_tests -= 1;
        truth
    }

    /// `part` is the variable, or a member or an element of it. Copying a whole struct is harmless.
    #[inline]
    pub(super) fn read(&mut self, local: LocalId, part: &Expression) {
        match self.variables.state(local) {
            Some(state @ State::Pristine) => *state = State::Trusted,
            Some(State::Unset) if self.check.types.is_scalar(part.ty) => {
                self.suspect(local, part.position, self.is_certain())
            }
            Some(_) => {}
            None => return,
        }
        let variables = &mut self.variables;
        if variables.open_tests > 0 {
            variables.doubts +=
                u32::from(std::mem::replace(&mut variables.tested[local.index() - variables.first], true));
        }
    }

    pub(super) fn suspect(&mut self, local: LocalId, position: Position, is_certain: bool) {
        let read = Read { position, is_certain, cycle: self.variables.cycle };
        let is_sound = self.reach > Reach::Never && (self.variables.doubts == 0 || self.is_certain());
        if let Some(state) = self.variables.state(local).filter(|_| is_sound) {
            *state = State::Suspect(read);
        }
    }

    /// `sum += x` in a loop is no first store, though gcc sees that only when it optimizes.
    pub(super) fn update(&mut self, local: LocalId, part: &Expression) {
        self.read(local, part);
        if !self.is_optimizing {
            self.variables.write(local);
        }
    }

    pub(super) fn report_uninitialized(&mut self) {
        for (index, state) in (self.variables.first..).zip(&self.variables.states) {
            let State::Suspect(read) = state else { continue };
            let local = &self.check.bodies.locals[LocalId::new(index)];
            let (message, note) = (if read.is_certain { CERTAIN } else { POSSIBLE }, (local.position, DECLARED_HERE));
            self.check.report_with_note(read.position, message, &[&self.check.show_name(local.name)], Some(note));
        }
    }
}
