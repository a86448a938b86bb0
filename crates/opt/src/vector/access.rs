//! How a loop's loads and stores move through memory.
//!
//! One that steps by its own size touches a plain vector. One that steps by two or four times that takes one field
//! of each small record: a load reads the records whole and picks the field out, and stores must fill them.

use super::body::Body;
use super::counting::Steps;
use super::{Attempt, require};
use crate::memory::{self, Location};
use ir::{Function, Op, Type, Value};

const SCATTERED: &str = "the elements that it touches are not next to one another";

#[derive(Clone, Copy)]
pub struct LoopAccess {
    pub instruction: Value,
    /// What the original touches, which is what alias analysis knows about.
    pub original: Location,
    /// The address is `base + offset`, and `base` changes by `step` on each round.
    pub base: Value,
    pub offset: i64,
    pub step: i64,
    pub lane: Type,
    pub stored: Option<Value>,
    /// Which field of its record it touches.
    pub field: u32,
    /// The index of the access in whose place it is done. A record's stores all wait for the last.
    pub turn: usize,
}

impl LoopAccess {
    /// How many fields a record has.
    pub fn fields(&self) -> u32 {
        self.step.unsigned_abs() as u32 / self.lane.size()
    }

    pub fn record_offset(&self) -> i64 {
        self.offset - i64::from(self.field * self.lane.size())
    }

    fn is_like(&self, other: &LoopAccess) -> bool {
        self.base == other.base && self.lane == other.lane && self.stored.is_some() == other.stored.is_some()
    }

    pub fn shares_record_with(&self, other: &LoopAccess) -> bool {
        self.is_like(other) && self.record_offset() == other.record_offset()
    }
}

pub fn survey(function: &Function, body: &Body, steps: &mut Steps) -> Attempt<Vec<LoopAccess>> {
    let mut accesses = Vec::new();
    for (turn, &(instruction, original)) in body.accesses.iter().enumerate() {
        let (address, offset, stored) = match function.op(instruction) {
            Op::Store { address, offset, value, .. } => (address, offset, Some(value)),
            Op::Load { address, offset, .. } => (address, offset, None),
            _ => continue,
        };
        let (base, offset) = memory::split_address(function, address, offset.into());
        let (step, lane) = (steps.of(function, base).ok_or(SCATTERED)?, function.ty(stored.unwrap_or(instruction)));
        let is_regular = [1, 2, 4].into_iter().any(|fields| step.abs() == fields * i64::from(lane.size()));
        require(lane < Type::F80, "its elements are too wide")?;
        require(stored.is_none() || step != 0, "it stores to the same place on every round")?;
        require(is_regular || step == 0 && body.uniform.contains(&instruction), SCATTERED)?;
        accesses.push(LoopAccess { instruction, original, base, offset, step, lane, stored, field: 0, turn });
    }
    let goes = |sign: i64| accesses.iter().any(|access| access.step.signum() == sign);
    require(!(goes(1) && goes(-1)), "it goes up one array and down another")?;
    find_fields(&mut accesses);
    complete_records(&mut accesses)?;
    require(!goes_down_with_gaps(&accesses), SCATTERED)?;
    Ok(accesses)
}

fn find_fields(accesses: &mut [LoopAccess]) {
    for index in 0..accesses.len() {
        let (access, size) = (accesses[index], i64::from(accesses[index].lane.size()));
        let alike = accesses.iter().filter(|other| access.is_like(other) && (access.offset - other.offset) % size == 0);
        let lowest = alike.map(|other| other.offset).fold(access.offset, i64::min);
        accesses[index].field = ((access.offset - lowest) / size) as u32 % access.fields().max(1);
    }
}

fn complete_records(accesses: &mut [LoopAccess]) -> Attempt<()> {
    for index in 0..accesses.len() {
        let access = accesses[index];
        if access.stored.is_some() && access.fields() > 1 {
            let record = || accesses.iter().enumerate().filter(|(_, other)| access.shares_record_with(other));
            let filled = record().fold(0u32, |filled, (_, other)| filled | 1 << other.field);
            require(filled.count_ones() == access.fields() && record().count() as u32 == access.fields(), SCATTERED)?;
            accesses[index].turn = record().map(|(index, _)| index).fold(index, usize::max);
        }
    }
    Ok(())
}

/// Whether some load of whole records reads past the last field that the program reads.
pub fn reads_ahead(accesses: &[LoopAccess]) -> bool {
    let reads_last_field = |access: &LoopAccess| {
        accesses.iter().any(|other| access.shares_record_with(other) && other.field + 1 == access.fields())
    };
    accesses.iter().any(|access| access.fields() > 1 && !reads_last_field(access))
}

/// Going up, one more round vouches for the bytes after the last field. Going down, nothing does.
fn goes_down_with_gaps(accesses: &[LoopAccess]) -> bool {
    accesses.iter().any(|access| access.step < 0) && reads_ahead(accesses)
}
