//! Runs of stores to neighbouring addresses, which one wider store could do in the place of the last.

use super::{Aliases, Location};
use crate::debug;
use crate::module::Module;
use ir::{Access, Block, Function, Op, Type, Value};
use std::cell::OnceCell;

/// A long block is taken this many instructions at a time.
const MAX_STRETCH: usize = 400;

/// Instructions among which there is nothing but arithmetic, loads and stores.
pub struct Stretch<'a> {
    pub block: Block,
    instructions: Vec<Value>,
    module: &'a Module<'a>,
    aliases: &'a OnceCell<Aliases<'a>>,
}

/// Stores of one type, by rising address.
pub struct Run<'a> {
    pub stores: &'a [Value],
    pub values: Vec<Value>,
    /// All that they write.
    pub place: Location,
    /// The store that comes last.
    pub last: Value,
}

impl Stretch<'_> {
    fn position(&self, value: Value) -> Option<usize> {
        self.instructions.iter().position(|&own| own == value)
    }

    fn aliases(&self, function: &Function) -> &Aliases<'_> {
        self.aliases.get_or_init(|| Aliases::of(function, self.module))
    }

    /// Whether a load or store can wait until the run is stored.
    pub fn can_wait(&self, function: &Function, access: Value, run: &Run) -> bool {
        let (Some(from), Some(until), Some(place)) =
            (self.position(access), self.position(run.last), Location::touched_by(function, access))
        else {
            return false;
        };
        // A later store may give the memory another type.
        let (untyped, is_store) = (place.untyped(), function.ty(access) == Type::Void);
        let conflicts = |other: Value| match function.op(other) {
            Op::Store { .. } => {
                !run.stores.contains(&other) && self.aliases(function).may_write(function, other, untyped)
            }
            Op::Load { .. } => is_store && self.aliases(function).may_read(function, other, place),
            _ => false,
        };
        !self.instructions[from..until.max(from)].iter().skip(1).any(|&other| conflicts(other))
    }

    fn replace(&mut self, function: &mut Function, run: &Run, replacement: Vec<Value>) {
        let positions = || run.stores.iter().filter_map(|&store| self.position(store));
        let (Some(first), Some(last)) = (positions().min(), positions().max()) else { return };
        if let Some(slot) = function.debug.as_ref().and_then(|_| self.aliases(function).slot(function, run.place)) {
            debug::hide_slot_during(function, slot, &[&self.instructions[first..last], &replacement].concat());
        }
        self.instructions.splice(last..last, replacement);
        self.instructions.retain(|value| !run.stores.contains(value));
    }

    fn rewrite(&mut self, function: &mut Function, sizes: &[u32], rewrite: &mut impl Rewrite) -> bool {
        let describe = |&store: &Value| {
            let (Op::Store { value, .. }, Some(place)) = (function.op(store), Location::written_by(function, store))
            else {
                return None;
            };
            (function.ty(value) < Type::F80).then_some((place.base, function.ty(value), place.offset, store))
        };
        let (mut stores, mut changed): (Vec<_>, _) = (self.instructions.iter().filter_map(describe).collect(), false);
        stores.sort_unstable();
        for neighbours in
            stores.chunk_by(|low, high| (low.0, low.1, low.2 + i64::from(low.1.size())) == (high.0, high.1, high.2))
        {
            let (size, all): (_, Vec<Value>) =
                (neighbours[0].1.size(), neighbours.iter().map(|found| found.3).collect());
            let mut rest = &all[..];
            while rest.len() > 1 {
                let mut counts = sizes
                    .iter()
                    .map(|bytes| (bytes / size) as usize)
                    .filter(|&count| (2..=rest.len()).contains(&count));
                let done = counts.find(|&count| self.attempt(function, &rest[..count], rewrite).is_some());
                (rest, changed) = (&rest[done.unwrap_or(1)..], changed || done.is_some());
            }
        }
        changed
    }

    fn attempt(&mut self, function: &mut Function, stores: &[Value], rewrite: &mut impl Rewrite) -> Option<()> {
        let stored = |&store: &Value| if let Op::Store { value, .. } = function.op(store) { Some(value) } else { None };
        let (lowest, last) =
            (Location::written_by(function, stores[0])?, *stores.iter().max_by_key(|&&store| self.position(store))?);
        let place = Location { size: lowest.size * stores.len() as u32, access: Access::ANY, ..lowest };
        let run = Run { stores, values: stores.iter().filter_map(stored).collect(), place, last };
        stores.iter().all(|&store| self.can_wait(function, store, &run)).then_some(())?;
        let replacement = rewrite(function, self, &run)?;
        self.replace(function, &run, replacement);
        Some(())
    }
}

/// Gives the instructions that do a run's work, if it knows better ones.
pub trait Rewrite: FnMut(&mut Function, &Stretch, &Run) -> Option<Vec<Value>> {}

impl<F: FnMut(&mut Function, &Stretch, &Run) -> Option<Vec<Value>>> Rewrite for F {}

/// Offers each run of one of these sizes in bytes, trying them in turn.
pub fn rewrite_runs(function: &mut Function, module: &Module, sizes: &[u32], mut rewrite: impl Rewrite) -> bool {
    let (aliases, mut changed, mut rewritten) = (OnceCell::new(), false, Vec::new());
    let is_plain = |op: Op| !op.has_effect() || matches!(op, Op::Store { .. }) && !op.is_volatile();
    for block in function.order.clone() {
        let instructions = &function.blocks[block].instructions;
        if instructions.iter().filter(|&&value| matches!(function.op(value), Op::Store { .. })).nth(1).is_none() {
            continue;
        }
        let runs =
            instructions.chunk_by(|&first, &second| is_plain(function.op(first)) && is_plain(function.op(second)));
        let stretches: Vec<Vec<Value>> = runs.flat_map(|run| run.chunks(MAX_STRETCH)).map(Vec::from).collect();
        let mut output = Vec::with_capacity(instructions.len());
        for instructions in stretches {
            let mut stretch = Stretch { block, instructions, module, aliases: &aliases };
            changed |= stretch.rewrite(function, sizes, &mut rewrite);
            output.extend(stretch.instructions);
        }
        rewritten.push((block, output));
    }
    // The alias analysis may be made at any moment, and must find the function as it was.
    rewritten.into_iter().for_each(|(block, output)| function.blocks[block].instructions = output);
    changed
}
