//! Works out whether a function writes, or even reads, any memory that its callers can see, and whether it is sure to return.

use super::Module;
use crate::memory::{Aliases, Location};
use ir::{Effect, Exit, Function, Level, Op};

pub fn infer(function: &Function, module: &Module) -> Effect {
    let of_op = |value| match function.op(value) {
        Op::Call { traits, .. } => traits.effect,
        op @ (Op::Load { .. } | Op::Store { .. } | Op::Copy { .. } | Op::Clear { .. }) if !op.is_volatile() => {
            Effect::None
        }
        op if op.has_effect() || matches!(op, Op::Special(_)) => Effect::Writes,
        _ => Effect::None,
    };
    let effect = function.instructions().map(of_op).fold(Effect::None, Effect::max);
    if effect == Effect::Writes
        || function.traits.level == Level::None
        || function.traits.inlining == ir::Inlining::Never
        || function.order.iter().any(|&block| function.blocks[block].exit == Exit::Unreachable)
    {
        return Effect::Writes;
    }
    let aliases = Aliases::of(function, module);
    let is_shared =
        |location: &Location| aliases.slot(function, *location).is_none() && !aliases.is_constant(function, *location);
    let of_access = |value| match (
        Location::written_by(function, value).filter(is_shared),
        Location::read_by(function, value).filter(is_shared),
    ) {
        (Some(_), _) => Effect::Writes,
        (_, Some(_)) => Effect::Reads,
        _ => Effect::None,
    };
    function.instructions().map(of_access).fold(effect, Effect::max)
}

/// C lets a loop be assumed to end only if its condition is not a constant (C17 6.8.5p6), and the IR does not say.
pub fn may_loop(function: &Function) -> bool {
    function.has_backward_edge()
        || function
            .instructions()
            .any(|value| matches!(function.op(value), Op::Call { traits, .. } if traits.must_run()))
}
