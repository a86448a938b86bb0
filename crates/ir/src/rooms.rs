//! Slots whose lifetimes never meet share a *room* in the frame.
//!
//! They stay separate slots while the function is optimized, so that each can be promoted and described by itself.
//! But nothing in the IR says where a lifetime ends, so passes must take the slots of one room to overlap.

use crate::debug::{Home, Source};
use crate::{Function, Op, Slot};
use base::IdVec;

/// How many of the most recently vacated rooms a slot may choose from.
const MAX_CHOICES: usize = 64;

#[derive(Clone, Copy)]
pub struct Room {
    /// The slot that it was made for, and is known by.
    pub first: Slot,
    size: u64,
}

/// A point in the order in which rooms are vacated.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Epoch(u32);

/// The rooms whose slots have all died.
#[derive(Default)]
pub struct Vacancies {
    rooms: Vec<(Room, Epoch)>,
    now: Epoch,
}

impl Vacancies {
    #[inline]
    pub fn now(&self) -> Epoch {
        self.now
    }

    /// Gives a slot that has been alive `since` then the room that fits it best, or else one of its own.
    pub fn occupy(&mut self, function: &mut Function, slot: Slot, since: Epoch) -> Room {
        let size = function.slots[slot].size;
        let recent = self.rooms.iter().enumerate().rev().take(MAX_CHOICES);
        let best = recent
            .filter(|(_, (_, vacated))| *vacated <= since)
            .min_by_key(|(_, (room, _))| (size.saturating_sub(room.size), room.size));
        let Some((index, _)) = best.filter(|_| !function.traits.keeps_slots_apart) else {
            return Room { first: slot, size };
        };
        let (room, _) = self.rooms.remove(index);
        *function.rooms.entry(slot) = Some(room.first);
        Room { size: size.max(room.size), ..room }
    }

    #[cold]
    pub fn vacate(&mut self, rooms: impl DoubleEndedIterator<Item = Room>) {
        self.now.0 += 1;
        self.rooms.extend(rooms.rev().map(|room| (room, self.now)));
    }
}

impl Function {
    /// The first slot of the room that this one is in.
    #[inline]
    pub fn room_of(&self, slot: Slot) -> Slot {
        self.rooms.get(slot).copied().flatten().unwrap_or(slot)
    }

    /// Makes one slot of those that are left in each room.
    pub fn merge_rooms(&mut self) {
        if self.rooms.is_empty() {
            return;
        }
        let mut survivors: IdVec<Slot, Option<Slot>> = IdVec::filled(self.slots.len(), None);
        let mut merged: IdVec<Slot, Slot> = self.slots.ids().collect();
        for slot in self.slots.ids() {
            let data = self.slots[slot];
            if data.size > 0 {
                merged[slot] = *survivors[self.room_of(slot)].get_or_insert(slot);
                self.slots[slot].size = 0;
                let all = &mut self.slots[merged[slot]];
                (all.size, all.align) = (all.size.max(data.size), all.align.max(data.align));
                all.is_buffer |= data.is_buffer;
            }
        }
        self.rooms = IdVec::default();
        self.rename_slots(&merged);
    }

    fn rename_slots(&mut self, names: &IdVec<Slot, Slot>) {
        for value in self.values.iter_mut() {
            if let Op::Slot(slot) = &mut value.op {
                *slot = names[*slot];
            }
        }
        let Some(body) = &mut self.debug else { return };
        for local in body.locals.iter_mut() {
            if let Some(Home::Slot(slot)) = &mut local.home {
                *slot = names[*slot];
            }
        }
        for line in self.lines.iter() {
            for binding in &mut body.bindings[line.bindings] {
                if let Source::SlotAddress(slot) = &mut binding.source {
                    *slot = names[*slot];
                }
            }
        }
    }
}
