//! How long arrays and structs last, so that those which are never alive together can share stack.
//!
//! A variable or a compound literal lasts for its whole block, even the part before it, to which a `goto` can lead back
//! (C17 6.2.4p6). A temporary is given its whole statement. So are the variables of a statement expression, whose
//! value may lie in one of them.

use super::Home;
use crate::body::Body;
use ir::{Epoch, Op, Room, Vacancies};
use syntax::tree::{LocalId, Shape, Type};

/// Anything smaller would save next to nothing.
const MIN_SHARED: u64 = 16;

#[derive(Default)]
pub struct Lifetimes {
    vacancies: Vacancies,
    blocks: Occupants,
    statements: Occupants,
}

/// What lives in the blocks that are open, or in the statements.
#[derive(Default)]
struct Occupants {
    rooms: Vec<Room>,
    /// When the innermost one began.
    since: Epoch,
}

/// What to go back to when a block or a statement ends.
pub struct Outer {
    rooms: usize,
    since: Epoch,
}

impl Occupants {
    #[inline]
    fn open(&mut self, now: Epoch) -> Outer {
        Outer { rooms: self.rooms.len(), since: std::mem::replace(&mut self.since, now) }
    }

    #[inline]
    fn close(&mut self, outer: Outer, leave: impl FnOnce(std::vec::Drain<Room>)) {
        self.since = outer.since;
        if self.rooms.len() > outer.rooms {
            leave(self.rooms.drain(outer.rooms..));
        }
    }
}

impl Lifetimes {
    #[inline]
    pub fn open_block(&mut self) -> Outer {
        self.blocks.open(self.vacancies.now())
    }

    #[inline]
    pub fn close_block(&mut self, outer: Outer) {
        self.blocks.close(outer, |rooms| self.vacancies.vacate(rooms));
    }

    /// Closes the block of a statement expression.
    pub fn close_block_with_value(&mut self, outer: Outer) {
        self.blocks.close(outer, |rooms| self.statements.rooms.extend(rooms));
    }

    #[inline]
    pub fn open_statement(&mut self) -> Outer {
        self.statements.open(self.vacancies.now())
    }

    #[inline]
    pub fn close_statement(&mut self, outer: Outer) {
        self.statements.close(outer, |rooms| self.vacancies.vacate(rooms));
    }
}

impl Body<'_> {
    /// The home of a local that lasts until the innermost block ends. One that a nested function uses has had its home
    /// since the function began, and keeps it to itself.
    #[inline]
    pub fn home_in_block(&mut self, id: LocalId) -> Home {
        let (is_new, home) = (self.lowerer.homes.entry(id).is_none(), self.home(id));
        if is_new && let Some(room) = self.find_room(home, self.tree.locals[id].ty, self.lifetimes.blocks.since) {
            self.lifetimes.blocks.rooms.push(room);
        }
        home
    }

    /// A home that lasts until the innermost statement ends.
    pub fn home_in_statement(&mut self, ty: Type) -> Home {
        let home = self.new_home(self.types.size(ty), self.types.align(ty), false);
        let room = self.find_room(home, ty, self.lifetimes.statements.since);
        self.lifetimes.statements.rooms.extend(room);
        home
    }

    /// Gives the temporaries that `lower` makes their rooms for good. C ends `f().text` with its statement, but
    /// programs keep pointers to it, and gcc lets them.
    #[inline]
    pub fn keeping_temporaries<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.lifetimes.statements.rooms.len();
        let result = lower(self);
        self.lifetimes.statements.rooms.truncate(earlier);
        result
    }

    #[inline]
    fn find_room(&mut self, home: Home, ty: Type, since: Epoch) -> Option<Room> {
        let function = &mut self.builder.function;
        let (Home::At(address) | Home::Aligned { room: address, .. }) = home else { return None };
        let Op::Slot(slot) = function.op(address) else { return None };
        (function.slots[slot].size >= MIN_SHARED && self.types.shape(ty) == Shape::Aggregate)
            .then(|| self.lifetimes.vacancies.occupy(function, slot, since))
    }
}
