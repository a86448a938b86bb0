//! A variable that stays in memory is read from there, so it must be hidden wherever a store to it is left out.

use super::revise;
use ir::debug::{Binding, Body, LocalId, ScopeId, Source};
use ir::{Block, Function, Slot, Value};

/// A slot that no longer holds what the program has put in it.
#[derive(Clone, Copy)]
pub enum Stale {
    /// In the last `instructions` of a block, and at its exit.
    AtEnd {
        slot: Slot,
        instructions: usize,
    },
    Everywhere(Slot),
}

/// Those that reach furthest back into the block come last.
pub fn hide_slots(function: &mut Function, block: Block, stale: &[Stale]) {
    revise(function, None, |reviser| {
        let mut done = base::HashSet::default();
        for &stale in stale.iter().rev() {
            let (Stale::AtEnd { slot, .. } | Stale::Everywhere(slot)) = stale;
            let Some(local) = done.insert(slot).then(|| reviser.body.local_in(reviser.function, slot)).flatten() else {
                continue;
            };
            let length = reviser.function.blocks[block].instructions.len();
            match stale {
                Stale::AtEnd { instructions, .. } => {
                    reviser.block(block, length.saturating_sub(instructions), hiding(local))
                }
                Stale::Everywhere(_) => reviser.body.locals[local].home = None,
            }
        }
    });
}

/// Hides a slot at some instructions that a store to it has been moved past.
pub fn hide_slot_during(function: &mut Function, slot: Slot, instructions: &[Value]) {
    revise(function, None, |reviser| {
        let Some(local) = reviser.body.local_in(reviser.function, slot) else { return };
        for &value in instructions {
            reviser.function.values[value].line = reviser.line(reviser.function.values[value].line, hiding(local));
        }
    });
}

fn hiding(local: LocalId) -> impl Fn(&Body, ScopeId, &mut Vec<Binding>) {
    move |_, _, bindings| {
        if bindings.iter().all(|binding| binding.local != local) {
            bindings.insert(0, Binding::new(local, 0, 0, Source::Unknown));
        }
    }
}
