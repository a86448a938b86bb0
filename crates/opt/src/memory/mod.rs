//! Passes about memory, and the alias analysis that they share.

mod alias;
mod bytes;
mod dead_stores;
mod history;
mod location;
mod merge_loads;
mod merge_stores;
mod promote;
mod runs;
mod slots;
mod ssa;

pub use alias::Aliases;
pub use dead_stores::remove_dead_stores;
pub use history::{History, Point};
pub use location::Location;
pub use merge_loads::merge_loads;
pub use merge_stores::merge_stores;
pub use promote::{Layouts, promote};
pub use runs::{Run, Stretch, rewrite_runs};
pub use ssa::{Actions, PerBlock, Variable};

use ir::{Binary, Function, Op, Value};

pub fn has_slots(function: &Function) -> bool {
    function.slots.iter().any(|slot| slot.size > 0)
}

/// The operand and the mask of an op that may be aligning an address, as lowering does for a variable that is more
/// aligned than the stack.
fn rounded_address(function: &Function, op: Op) -> Option<(Value, i64)> {
    let Op::Binary { operator: Binary::And, left, right, .. } = op else { return None };
    function.constant(right).filter(|mask| matches!(mask, -32 | -64)).map(|mask| (left, mask))
}

/// Splits an address into a base and the constants that have been added to it.
pub fn split_address(function: &Function, mut address: Value, mut offset: i64) -> (Value, i64) {
    while let Op::Binary { operator: Binary::Add, left, right, .. } = function.op(address)
        && let Some(total) = function.constant(right).and_then(|number| number.checked_add(offset))
        && total.unsigned_abs() < ir::MAX_OFFSET
    {
        (address, offset) = (left, total);
    }
    (address, offset)
}
