//! Keeps in a register, for the length of a loop, a variable in memory that the loop keeps changing.
//! It is loaded before the loop and stored at each way out.

use super::{Shape, shapes, with_preheaders};
use crate::clone;
use crate::debug::{self, Stale};
use crate::memory::{Aliases, Location};
use crate::module::Module;
use crate::uses::Homes;
use ir::{Access, Block, Exit, Function, Op, Type, Value};

const MAX_ACCESSES: usize = 200;
const MAX_VARIABLES: usize = 6;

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
            .filter_map(|accesses| aliases.slot(function, Location::written_by(function, accesses[0])?));
        let stale: Vec<_> = slots.map(|slot| Stale::AtEnd { slot, instructions: usize::MAX }).collect();
        shape.data.blocks.iter().for_each(|&block| debug::hide_slots(function, block, &stale));
        let exits = split_exits(function, shape);
        variables
            .iter()
            .for_each(|accesses| move_to_slot(function, shape.preheader, &exits, accesses, module.options.word));
    }
    function.sort_blocks();
    !plans.is_empty()
}

/// The loads and stores of each variable that can be kept, a store first.
fn find_variables(function: &Function, shape: &Shape, aliases: &Aliases, homes: &Homes) -> Vec<Vec<Value>> {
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
    let mut variables: Vec<Vec<Value>> = Vec::new();
    for &store in accesses.iter().filter(|&&value| function.ty(value) == Type::Void && is_certain(value)) {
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
        let is_invariant = homes.get(location.base).is_none_or(|home| !shape.contains(home));
        if is_invariant
            && variables.len() < MAX_VARIABLES
            && !variables.iter().any(|known| known.contains(&store))
            && related().all(is_same)
        {
            variables.push(std::iter::once(store).chain(related().filter(|&other| other != store)).collect());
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
fn move_to_slot(function: &mut Function, preheader: Block, exits: &[Block], accesses: &[Value], word: Type) {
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
    exits.iter().for_each(|&exit| transfer(exit, variable, slot));
    for &value in accesses {
        if let Op::Load { address, offset, access } | Op::Store { address, offset, access, .. } =
            &mut function.values[value].op
        {
            (*address, *offset, *access) = slot;
        }
    }
}
