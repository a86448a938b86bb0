//! Variables in blocks that are copied. Their values are treated just as operands are, but without asking
//! for anything to be kept.

use super::revise;
use crate::clone::Copies;
use crate::uses::Homes;
use base::IdVec;
use ir::debug::Source;
use ir::{Block, Function, Op, Value};

/// A value that `leaves` its region is read from its slot, if it has one. One that is no longer computed must
/// go, since it would not be copied along with its operands.
pub fn isolate_bindings(
    function: &mut Function,
    homes: &Homes,
    slots: &IdVec<Value, Option<Value>>,
    leaves: impl Fn(Value, Block) -> bool,
) {
    revise(function, Some(homes), |reviser| {
        let ops: IdVec<Value, _> =
            slots.iter().map(|address| address.map(|address| reviser.function.op(address))).collect();
        let source = |value, block| match ops.get(value) {
            _ if !leaves(value, block) => Source::Value(value),
            Some(&Some(Op::Slot(slot))) => Source::Contents(slot),
            _ => Source::Unknown,
        };
        for block in reviser.function.order.clone() {
            reviser.block(block, 0, |_, _, bindings| {
                for binding in bindings {
                    if let Source::Value(value) = binding.source {
                        binding.source = source(value, block);
                    }
                }
            });
        }
    });
}

/// Makes the lines of the copies of `blocks` speak of the copied values.
pub fn copy_lines(function: &mut Function, blocks: &[Block], copies: &Copies) {
    revise(function, None, |reviser| {
        for block in blocks {
            reviser.block(copies.blocks[block], 0, |_, _, bindings| {
                for binding in bindings {
                    if let Source::Value(value) = &mut binding.source {
                        *value = copies.value(*value);
                    }
                }
            });
        }
    });
}
