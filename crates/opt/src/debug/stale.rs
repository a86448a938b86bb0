//! A variable that stays in memory is read from there, so it must be hidden wherever a store to it is left out.

use super::{Reviser, revise};
use base::{HashMap, HashSet};
use ir::debug::{Binding, Body, LocalId, MAX_BINDINGS, ScopeId, Source};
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
        let (mut done, mut starts) = (HashSet::default(), Vec::new());
        let length = reviser.function.blocks[block].instructions.len();
        for &stale in stale.iter().rev() {
            let (Stale::AtEnd { slot, .. } | Stale::Everywhere(slot)) = stale;
            let Some(local) = done.insert(slot).then(|| reviser.body.local_in(reviser.function, slot)).flatten() else {
                continue;
            };
            match stale {
                Stale::AtEnd { instructions, .. } => starts.push((length.saturating_sub(instructions), local)),
                Stale::Everywhere(_) => reviser.body.locals[local].home = None,
            }
        }
        hide_from(reviser, block, &starts);
    });
}

/// Hides each local from an instruction on, in one sweep. A line is told only of those that are in its scope.
fn hide_from(reviser: &mut Reviser, block: Block, starts: &[(usize, LocalId)]) {
    let mut hidden: HashMap<ScopeId, Vec<LocalId>> = HashMap::default();
    for (index, &(first, local)) in starts.iter().enumerate() {
        hidden.entry(reviser.body.locals[local].scope).or_default().push(local);
        let edit = |body: &Body, scope, bindings: &mut Vec<Binding>| {
            let in_scope = body.enclosing(scope).filter_map(|scope| hidden.get(&scope));
            in_scope.flat_map(|locals| locals.iter().rev()).take(MAX_BINDINGS).for_each(|&local| hide(local, bindings));
        };
        match starts.get(index + 1) {
            Some(&(next, _)) => reviser.instructions(block, first..next, edit),
            None => reviser.block(block, first, edit),
        }
    }
}

/// Hides a slot at some instructions that a store to it has been moved past.
pub fn hide_slot_during(function: &mut Function, slot: Slot, instructions: &[Value]) {
    revise(function, None, |reviser| {
        let Some(local) = reviser.body.local_in(reviser.function, slot) else { return };
        for &value in instructions {
            reviser.function.values[value].line =
                reviser.line(reviser.function.values[value].line, |_, _, bindings| hide(local, bindings));
        }
    });
}

fn hide(local: LocalId, bindings: &mut Vec<Binding>) {
    if bindings.iter().all(|binding| binding.local != local) {
        bindings.insert(0, Binding::new(local, 0, 0, Source::Unknown));
    }
}
