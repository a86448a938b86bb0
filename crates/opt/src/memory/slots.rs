//! Which slots can be kept in registers, and in what pieces.

use super::{rounded_address, split_address};
use base::IdVec;
use ir::{Binary, Function, Op, Slot, Type, Value};

/// A struct that is copied as a whole is taken apart only if it is this small.
const MAX_COPIED: u64 = 96;
const MAX_PIECES: usize = 64;

/// A scalar at an offset in a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub offset: u32,
    pub ty: Type,
}

impl Piece {
    pub fn end(self) -> u32 {
        self.offset + self.ty.size()
    }
}

/// The loads and stores of each slot, or `None` if its address is used in any other way than to load,
/// store, copy or clear at a known offset.
pub struct Accesses(pub IdVec<Slot, Option<Vec<Piece>>>);

pub fn slot_and_offset(function: &Function, address: Value, offset: i32) -> Option<(Slot, i64)> {
    let (base, offset) = split_address(function, address, offset.into());
    match function.op(base) {
        Op::Slot(slot) => Some((slot, offset)),
        // If the slot is promoted, it may as well have been aligned to begin with.
        op => {
            let (address, mask) = rounded_address(function, op)?;
            let (room, slack) = split_address(function, address, 0);
            let Op::Slot(slot) = function.op(room) else { return None };
            Some((slot, (slack & mask) + offset))
        }
    }
}

impl Accesses {
    pub fn of(function: &Function) -> Accesses {
        let mut accesses = Accesses(function.slots.iter().map(|_| Some(Vec::new())).collect());
        for &block in &function.order {
            function.blocks[block].instructions.iter().for_each(|&value| accesses.instruction(function, value));
            function.each_exit_operand(block, |operand| accesses.escape(function, operand));
        }
        for pieces in accesses.0.iter_mut().flatten() {
            pieces.sort_unstable();
            pieces.dedup();
        }
        accesses
    }

    fn instruction(&mut self, function: &Function, value: Value) {
        match function.op(value) {
            Op::Load { address, offset, access } if !access.is_volatile() => {
                self.scalar(function, address, offset, function.ty(value))
            }
            Op::Store { address, offset, value, access } if !access.is_volatile() => {
                self.scalar(function, address, offset, function.ty(value));
                self.escape(function, value);
            }
            Op::Copy { to, from, size, is_volatile: false } => {
                [to, from].into_iter().for_each(|address| self.block(function, address, size))
            }
            Op::Clear { address, size, is_volatile: false } => self.block(function, address, size),
            Op::Binary { operator: Binary::Add | Binary::And, .. } if slot_and_offset(function, value, 0).is_some() => {
            }
            _ => function.each_operand(value, |operand| self.escape(function, operand)),
        }
    }

    fn escape(&mut self, function: &Function, address: Value) {
        if let Some((slot, _)) = slot_and_offset(function, address, 0) {
            self.0[slot] = None;
        }
    }

    fn scalar(&mut self, function: &Function, address: Value, offset: i32, ty: Type) {
        let Some((slot, offset)) = slot_and_offset(function, address, offset) else { return };
        let is_inside = offset >= 0 && offset as u64 + u64::from(ty.size()) <= function.slots[slot].size;
        let piece = Piece { offset: offset as u32, ty };
        match &mut self.0[slot] {
            Some(pieces) if is_inside && ty != Type::F80 => {
                pieces.extend((pieces.last() != Some(&piece)).then_some(piece))
            }
            other => *other = None,
        }
    }

    fn block(&mut self, function: &Function, address: Value, size: u32) {
        if let Some((slot, offset)) = slot_and_offset(function, address, 0)
            && (offset < 0
                || offset as u64 + u64::from(size) > function.slots[slot].size
                || u64::from(size) > MAX_COPIED)
        {
            self.0[slot] = None;
        }
    }
}

/// Covers `start..end` with integers, each as wide as its alignment allows.
pub fn fill(mut start: u32, end: u32, word: Type, pieces: &mut Vec<Piece>) {
    while start < end {
        let size = word.size().min(1 << (end - start).ilog2()).min(1 << start.trailing_zeros().min(8));
        pieces.push(Piece { offset: start, ty: Type::integer(size) });
        start += size;
    }
}

/// Pieces that do not overlap, such that each of the sorted accesses is part of one or is made of several.
pub fn partition(accesses: &[Piece], word: Type) -> Option<Vec<Piece>> {
    let (mut pieces, mut rest) = (Vec::new(), accesses);
    while let Some(&first) = rest.first() {
        let (mut count, mut end) = (1, first.end());
        while let Some(next) = rest.get(count).filter(|next| next.offset < end) {
            (count, end) = (count + 1, end.max(next.end()));
        }
        let group = rest.split_off(..count)?;
        if count == 1 {
            pieces.push(first);
        } else if group.iter().any(|access| access.ty.size() > word.size()) {
            return None;
        } else if group.iter().all(|access| access.offset == first.offset) {
            // A union. If its widest member is a float, keep it where floats are kept.
            pieces.extend(group.iter().max_by_key(|access| (access.ty.size(), access.ty.is_integer())));
        } else {
            cut_at_every_edge(group, word, &mut pieces);
        }
    }
    (pieces.len() <= MAX_PIECES).then_some(pieces)
}

fn cut_at_every_edge(group: &[Piece], word: Type, pieces: &mut Vec<Piece>) {
    let mut edges: Vec<u32> = group.iter().flat_map(|access| [access.offset, access.end()]).collect();
    edges.sort_unstable();
    edges.dedup();
    for pair in edges.windows(2) {
        match group.iter().find(|access| [access.offset, access.end()] == pair) {
            Some(&exact) => pieces.push(exact),
            None => fill(pair[0], pair[1], word, pieces),
        }
    }
}
