//! Variables that are read where no store can have come before.
//!
//! A read is suspect if the text has no store before it. A store further on clears it when control can
//! come back from there: both are in one loop, or the read follows a label. Whether a store on one path
//! covers a read on another depends on how their conditions are related, so we do not ask.

use super::{Flow, Reach};
use base::source::Position;
use base::{Id, messages};
use syntax::tree::{Expression, Function, LocalId};

messages! {
    CERTAIN = warning(Uninitialized, "'{}' is used uninitialized");
    POSSIBLE = warning(MaybeUninitialized, "'{}' may be used uninitialized");
    DECLARED_HERE = note("'{}' was declared here");
}

#[derive(Clone, Copy, Default)]
enum State {
    /// Nothing is wrong with it, or nothing can be known.
    #[default]
    Trusted,
    Unset,
    Suspect(Read),
}

#[derive(Clone, Copy)]
struct Read {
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
}

impl Variables {
    pub fn new(function: &Function) -> Variables {
        let first = function.locals.start.index();
        let states = vec![State::Trusted; function.locals.end.index() - first];
        Variables { first, states, cycle: Cycle::None, open_loops: 0, loops_seen: 0 }
    }

    #[inline]
    fn state(&mut self, local: LocalId) -> Option<&mut State> {
        self.states.get_mut(local.index().wrapping_sub(self.first))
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

    /// `part` is the variable, or a member or an element of it. Copying a whole struct is harmless.
    #[inline]
    pub(super) fn read(&mut self, local: LocalId, part: &Expression) {
        let read = Read { position: part.position, is_certain: self.is_certain(), cycle: self.variables.cycle };
        if let Some(state @ State::Unset) = self.variables.state(local)
            && self.reach > Reach::Never
            && self.check.types.is_scalar(part.ty)
        {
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
