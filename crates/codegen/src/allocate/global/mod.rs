//! The allocator for optimized code.
//!
//! Each virtual register has a live range. Ranges joined by copies are merged, and then given machine
//! registers, longest first; a range that is used more densely may evict another. One that still finds
//! no register is split: it gets one in the region where that pays best, and waits on the stack
//! elsewhere. Last, moves are written where one piece of a range meets the next.

mod assign;
mod check;
mod coalesce;
mod liveness;
mod occupancy;
mod program;
mod region;
mod rewrite;
mod spill;

use crate::code::Code;
use crate::machine::Machine;
use crate::register::{Register, Registers};
use base::{IdVec, define_id};
use ir::{Frequencies, Function, Slot, Value};
use liveness::{Live, Span};
use occupancy::Occupancy;
use program::Program;
use std::collections::BinaryHeap;

define_id! {
    struct PieceId;
}

/// Part of one virtual register's live range, which has one place throughout.
struct Piece {
    register: Register,
    live: Live,
    place: Place,
    /// How much it would lose without a register, for each instruction that it would keep one.
    weight: f32,
    stage: Stage,
    /// How many splits it has come from.
    generation: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Undecided,
    Register(Register),
    /// Or nowhere, for a constant.
    Stack,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    /// It found no register, and has waited for all the rest to have theirs before it is split.
    Waited,
    /// A few neighbouring uses of a value that is otherwise on the stack.
    Local,
    /// A single instruction, which must have a register.
    Final,
}

/// What all the pieces of a virtual register share.
#[derive(Clone, Copy, Default)]
struct Shared {
    /// From the first point of its range to the last.
    hull: Span,
    /// It always holds this fixed value, so it can be made again instead of being saved.
    constant: Option<Value>,
    slot: Option<Slot>,
    /// The machine register that one of its pieces was last given.
    latest: Option<Register>,
}

struct Allocator<'a, M: Machine> {
    code: &'a mut Code<M>,
    program: Program<M>,
    pieces: IdVec<PieceId, Piece>,
    shared: IdVec<Register, Shared>,
    occupancy: Occupancy,
    queue: BinaryHeap<(u64, PieceId)>,
    usable: Registers,
    /// The machine register given so far to each of the first two operands of each instruction.
    given: Vec<[u8; 2]>,
    /// Spill slots, each with the hulls of the registers that use it.
    slots: Vec<(Slot, Vec<Span>)>,
    /// Work that splitting by region may still do. It keeps huge functions from taking quadratic time.
    fuel: usize,
}

/// The function must have no critical edges, and its order must be reverse postorder.
pub fn allocate<M: Machine>(function: &Function, frequencies: &Frequencies, code: &mut Code<M>, usable: Registers) {
    let mut program = Program::new(function, frequencies, code);
    let original = cfg!(debug_assertions).then(|| program.instructions.clone());
    let mut ranges = liveness::of_virtual_registers(&program, code.registers.len());
    coalesce::coalesce(&mut program, &mut ranges, code);
    let mut allocator = Allocator {
        occupancy: Occupancy::new(liveness::of_machine_registers(&program, code)),
        given: vec![[Register::NONE.0 as u8; 2]; program.instructions.len()],
        fuel: 200_000 + 400 * program.instructions.len(),
        shared: ranges.iter().map(|live| program.shared_by(live)).collect(),
        pieces: IdVec::with_capacity(ranges.len()),
        queue: BinaryHeap::new(),
        slots: Vec::new(),
        usable,
        program,
        code,
    };
    allocator.start(ranges);
    allocator.assign_all();
    let moves = allocator.rewrite();
    if let Some(original) = original {
        let rewritten = rewrite::merged(&allocator.program, &moves);
        assert_eq!(check::check(&allocator.program, allocator.code, &original, &rewritten), Ok(()));
    }
    let Allocator { program, code, .. } = { allocator };
    rewrite::hand_back(program, &moves, code);
}
