//! Keeps in a register, for the length of a loop, a variable in memory that the loop keeps changing.
//! It is loaded before the loop and stored at each way out.
//!
//! Types cannot show that a store may be put off past another. Where only they keep the two apart, the variable is read
//! from its register but still stored on every round.

use super::{Shape, shapes, with_preheaders};
use crate::clone;
use crate::debug::{self, Stale};
use crate::memory::{Aliases, Location};
use crate::module::Module;
use crate::uses::Homes;
use ir::{Access, Block, Exit, Function, Op, Type, Value};

const MAX_ACCESSES: usize = 200;
const MAX_VARIABLES: usize = 6;

struct Variable {
    /// Its loads and stores, a store first.
    accesses: Vec<Value>,
    /// Its stores can wait for the loop to end.
    is_delayed: bool,
}

pub fn keep_in_registers(function: &mut Function, module: &Module) -> bool {
    let Some(flow) = with_preheaders(function) else { return false };
    let (aliases, homes) = (Aliases::of(function, module), Homes::of(function));
    let innermost = shapes(&flow).filter(|shape| shape.data.height == 0);
    let plans: Vec<_> = innermost
        .map(|shape| (shape, find_variables(function, &shape, &aliases, &homes)))
        .filter(|(_, variables)| !variables.is_empty())
        .collect();
    for (shape, variables) in &plans {
        let slots = variables
            .iter()
            .filter(|variable| variable.is_delayed)
            .filter_map(|variable| aliases.slot(function, Location::written_by(function, variable.accesses[0])?));
        let stale: Vec<_> = slots.map(|slot| Stale::AtEnd { slot, instructions: usize::MAX }).collect();
        shape.data.blocks.iter().for_each(|&block| debug::hide_slots(function, block, &stale));
        let exits = split_exits(function, shape);
        variables.iter().for_each(|variable| {
            move_to_slot(function, &homes, shape.preheader, &exits, variable, module.options.word)
        });
    }
    function.sort_blocks();
    !plans.is_empty()
}

fn find_variables(function: &Function, shape: &Shape, aliases: &Aliases, homes: &Homes) -> Vec<Variable> {
    let touches_memory = |value: &Value| match function.op(*value) {
        Op::Prefetch { .. } => false,
        op => op.has_effect() || matches!(op, Op::Load { .. }),
    };
    let accesses: Vec<Value> = shape.instructions(function).filter(touches_memory).collect();
    let is_plain = |&value: &Value| matches!(function.op(value), Op::Load { access, .. } | Op::Store { access, .. } if !access.is_volatile());
    let is_computed_goto = |&block: &Block| matches!(function.blocks[block].exit, Exit::Indirect { .. });
    if accesses.len() > MAX_ACCESSES || !accesses.iter().all(is_plain) || shape.data.blocks.iter().any(is_computed_goto)
    {
        return Vec::new();
    }
    // Only a store that the loop is sure to make may be made at its end: another thread could tell.
    let last = shape.last_certain_block(function);
    let is_certain = |store: Value| homes.get(store).is_some_and(|block| shape.flow.dominators.dominates(block, last));
    let place = |value| match function.op(value) {
        Op::Store { value: stored, .. } => Some((Location::written_by(function, value)?, function.ty(stored))),
        _ => Some((Location::read_by(function, value)?, function.ty(value))),
    };
    let is_store = |value: &Value| function.ty(*value) == Type::Void;
    // Only what a certain store dominates can come after it in a round.
    let follows = |value: Value, store: Value| match (homes.get(store), homes.get(value)) {
        (Some(first), Some(second)) if first != second => shape.flow.dominators.dominates(first, second),
        _ => accesses.iter().find(|&&either| either == value || either == store) == Some(&store),
    };
    let mut variables: Vec<Variable> = Vec::new();
    for store in accesses.iter().copied().filter(|value| is_store(value) && is_certain(*value)) {
        let Some((location, ty)) = place(store) else { continue };
        let related = || {
            accesses.iter().copied().filter(|&other| {
                place(other).is_some_and(|(touched, _)| aliases.may_overlap(function, touched, location))
            })
        };
        let is_same = |other| {
            place(other).is_some_and(|(touched, other_type)| {
                touched.covers(location) && other_type == ty && touched.access == location.access
            })
        };
        if shape.is_invariant(homes, location.base)
            && variables.len() < MAX_VARIABLES
            && !variables.iter().any(|known| known.accesses.contains(&store))
            && related().all(is_same)
        {
            let own: Vec<Value> = std::iter::once(store).chain(related().filter(|&other| other != store)).collect();
            let latest = own.iter().copied().rfind(|value| is_store(value) && is_certain(*value)).unwrap_or(store);
            let overwrites = |&other: &Value| {
                aliases.may_write(function, other, location.untyped()) && !is_same(other) && follows(other, latest)
            };
            let is_delayed = !accesses.iter().any(overwrites);
            if is_delayed || !own.iter().all(is_store) {
                variables.push(Variable { accesses: own, is_delayed });
            }
        }
    }
    variables
}

fn split_exits(function: &mut Function, shape: &Shape) -> Vec<Block> {
    let mut exits = Vec::new();
    for &block in &shape.data.blocks {
        for edge in 0..function.blocks[block].edges.len() {
            if !shape.contains(function.blocks[block].edges[edge].target) {
                exits.push(function.split_edge(block, edge));
            }
        }
    }
    exits
}

/// A slot stands in for the variable, and promotion then turns the slot into a register.
fn move_to_slot(
    function: &mut Function,
    homes: &Homes,
    preheader: Block,
    exits: &[Block],
    kept: &Variable,
    word: Type,
) {
    let Variable { accesses, is_delayed } = kept;
    let (Some(Location { base, offset, access, .. }), Op::Store { value, .. }) =
        (Location::written_by(function, accesses[0]), function.op(accesses[0]))
    else {
        return;
    };
    let ty = function.ty(value);
    let (variable, slot) = ((base, offset as i32, access), (clone::new_slot(function, ty, word), 0, Access::ANY));
    let mut transfer = |block: Block, to: (Value, i32, Access), from: (Value, i32, Access)| {
        let value = function.add_value(ty, Op::Load { address: from.0, offset: from.1, access: from.2 });
        let store = function.add_value(Type::Void, Op::Store { address: to.0, offset: to.1, value, access: to.2 });
        function.blocks[block].instructions.extend([value, store]);
    };
    transfer(preheader, slot, variable);
    exits.iter().filter(|_| *is_delayed).for_each(|&exit| transfer(exit, variable, slot));
    for &value in accesses {
        if !is_delayed && function.ty(value) == Type::Void {
            repeat(function, homes, value);
        }
        if let Op::Load { address, offset, access } | Op::Store { address, offset, access, .. } =
            &mut function.values[value].op
        {
            (*address, *offset, *access) = slot;
        }
    }
}

/// Puts a copy of an instruction beside it.
fn repeat(function: &mut Function, homes: &Homes, value: Value) {
    let (copy, Some(block)) = (function.values.push(function.values[value]), homes.get(value)) else { return };
    let instructions = &mut function.blocks[block].instructions;
    instructions.insert(instructions.iter().position(|&other| other == value).unwrap_or(0), copy);
}
