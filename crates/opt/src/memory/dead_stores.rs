//! Removes stores that nothing can see: those overwritten later in their block, those to a slot that is
//! never read, and those to the frame just before it goes.

use super::{Aliases, Location};
use crate::debug::{self, Stale};
use crate::module::Module;
use base::IdVec;
use ir::{Block, Exit, Function, Op, Slot};

/// How many later stores to remember.
const WINDOW: usize = 24;

pub fn remove_dead_stores(function: &mut Function, module: &Module) -> bool {
    let aliases = Aliases::of(function, module);
    let mut is_read: IdVec<Slot, bool> = function.slots.iter().map(|_| false).collect();
    for read in function.instructions().filter_map(|value| Location::read_by(function, value)) {
        aliases.slot(function, read).into_iter().for_each(|slot| is_read[slot] = true);
    }
    let mut changed = false;
    for index in 0..function.order.len() {
        changed |= sweep(function, &aliases, &is_read, function.order[index]);
    }
    changed
}

fn sweep(function: &mut Function, aliases: &Aliases, is_read: &IdVec<Slot, bool>, block: Block) -> bool {
    let mut instructions = std::mem::take(&mut function.blocks[block].instructions);
    let (mut overwritten, before) = (Vec::<Location>::new(), instructions.len());
    let mut is_frame_dying = matches!(function.blocks[block].exit, Exit::Return(_));
    let (mut stale, mut kept) = (Vec::new(), 0);
    instructions.reverse();
    instructions.retain(|&value| {
        let op = function.op(value);
        if let Some(written) = Location::written_by(function, value).filter(|_| !op.is_volatile()) {
            let slot = aliases.slot(function, written);
            let unread = slot.filter(|&slot| !is_read[slot] && aliases.is_private(function, written));
            if unread.is_some()
                || slot.is_some() && is_frame_dying
                || overwritten.iter().any(|later| later.covers(written))
            {
                stale.extend(
                    unread.map(Stale::Everywhere).or(slot.map(|slot| Stale::AtEnd { slot, instructions: kept })),
                );
                return false;
            }
            overwritten.truncate(WINDOW);
            overwritten.insert(0, written);
        }
        if op.has_effect() && !matches!(op, Op::Store { .. } | Op::Clear { .. }) || matches!(op, Op::Load { .. }) {
            overwritten.retain(|&later| !aliases.may_read(function, value, later.untyped()));
            is_frame_dying = false;
        }
        kept += 1;
        true
    });
    instructions.reverse();
    function.blocks[block].instructions = instructions;
    debug::hide_slots(function, block, &stale);
    kept < before
}
