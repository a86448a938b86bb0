//! Moves out of each loop what comes out the same on every round.

use super::{Shape, shapes, with_preheaders};
use crate::memory::{Aliases, History, Location};
use crate::module::Module;
use crate::uses::{self, Homes};
use ir::{Block, Frequencies, Function, Op, Value};

/// A load is checked against every write in its loop, if there are no more than this.
const MAX_WRITES: usize = 200;
/// More values than this, held all round one loop, would only be spilled.
const MAX_HOISTED: usize = 48;

struct Hoister<'a> {
    shape: Shape<'a>,
    aliases: &'a Aliases<'a>,
    writes: Vec<Value>,
    /// What is read or written on every round before anything could stop it, and so is safe to read.
    touched: Vec<Location>,
}

/// The loop's own blocks that run more often than it is entered.
pub(super) fn busy_blocks<'a>(shape: &'a Shape, frequencies: &'a Frequencies) -> impl Iterator<Item = Block> {
    let is_busy = |&block: &Block| {
        shape.flow.loops.innermost(block) == Some(shape.id)
            && frequencies.blocks[block] > frequencies.blocks[shape.preheader]
    };
    shape.data.blocks.iter().copied().filter(is_busy)
}

pub fn hoist(function: &mut Function, module: &Module) -> bool {
    let Some(flow) = with_preheaders(function) else { return false };
    let (frequencies, aliases, mut homes, mut changed) =
        (Frequencies::of(function, &flow), Aliases::of(function, module), Homes::of(function), false);
    for shape in shapes(&flow) {
        let (hoister, mut hoisted) = (Hoister::new(function, shape, &aliases), Vec::new());
        let last_certain = shape.last_certain_block(function);
        for block in busy_blocks(&shape, &frequencies) {
            let is_certain = flow.dominators.dominates(block, last_certain);
            let mut instructions = std::mem::take(&mut function.blocks[block].instructions);
            instructions.retain(|&value| {
                let is_harmless = is_certain || !uses::may_raise(function, function.op(value));
                let moves =
                    hoisted.len() < MAX_HOISTED && is_harmless && hoister.can_move(function, module, &homes, value);
                if moves {
                    homes.set(*hoisted.push_mut(value), shape.preheader);
                }
                !moves
            });
            function.blocks[block].instructions = instructions;
        }
        changed |= !hoisted.is_empty();
        function.blocks[shape.preheader].instructions.extend(hoisted);
    }
    changed
}

impl<'a> Hoister<'a> {
    fn new(function: &Function, shape: Shape<'a>, aliases: &'a Aliases<'a>) -> Hoister<'a> {
        let instructions = |block: &Block| function.blocks[*block].instructions.iter().copied();
        let writes = shape.instructions(function).filter(|&value| History::is_write(function.op(value))).collect();
        let may_stop = |value: Value| {
            function.op(value).has_effect()
                && !matches!(
                    function.op(value),
                    Op::Store { .. } | Op::Load { .. } | Op::Copy { .. } | Op::Clear { .. }
                )
        };
        let (last, mut touched) = (shape.last_certain_block(function), Vec::new());
        for block in &shape.data.blocks {
            if shape.flow.dominators.dominates(*block, last) {
                let accesses = instructions(block).take_while(|&value| !may_stop(value));
                touched.extend(
                    accesses.filter_map(|value| Location::touched_by(function, value)).take(MAX_WRITES - touched.len()),
                );
            }
            if instructions(block).any(may_stop) {
                break;
            }
        }
        Hoister { shape, aliases, writes, touched }
    }

    fn can_move(&self, function: &Function, module: &Module, homes: &Homes, value: Value) -> bool {
        let op = function.op(value);
        match op {
            _ if op.any_operand(|operand| !self.shape.is_invariant(homes, operand)) => false,
            // A branch would have to test the result again, which costs what the comparison did.
            Op::Compare(..) => false,
            Op::Load { access, .. } if !access.is_volatile() && self.writes.len() <= MAX_WRITES => {
                Location::read_by(function, value).is_some_and(|read| {
                    self.is_readable(function, module, read)
                        && !self.writes.iter().any(|&write| self.aliases.may_write(function, write, read))
                })
            }
            _ => uses::is_speculable(function, op),
        }
    }

    fn is_readable(&self, function: &Function, module: &Module, read: Location) -> bool {
        let size = module.bytes_at(function, read.base);
        read.offset >= 0 && read.end() as u64 <= size || self.touched.iter().any(|known| known.covers(read))
    }
}
