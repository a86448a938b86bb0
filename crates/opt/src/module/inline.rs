//! Which calls to inline. A call is worth its callee's size if that is small beside what the call costs
//! or could reveal, or if the callee then need not exist at all.

use super::{Module, splice};
use crate::remarks::{Outcome, Topic};
use crate::uses;
use base::IdVec;
use ir::{Argument, Binding, Block, Callee, Flow, Frequencies, Function, Inlining, Level, Op, Place, Value};

/// A function stops taking in others, except those that insist, once it has grown to this cost.
const MAX_CALLER: usize = 12_000;
/// Each link of a chain of functions that are called once would otherwise be optimized again in all its callers.
const MAX_DEPTH: u8 = 8;
/// The most stack that a callee may add to its caller's frame.
const MAX_FRAME: u64 = 1024;
/// A call that runs less often than this, for each run of its function, is cold.
const COLD: f32 = 0.002;

pub fn inline(function: &mut Function, module: &Module) -> bool {
    let calls_known =
        |value| matches!(function.op(value), Op::Call { callee, .. } if callee_of(function, module, callee).is_some());
    if !function.instructions().any(calls_known) {
        return false;
    }
    let laid_out = function.order.clone();
    function.sort_blocks();
    let frequencies = Frequencies::of(function, &Flow::of(function));
    let (mut cost, mut chosen) =
        (uses::cost_of_blocks(function, &function.order), IdVec::<Value, Option<&Function>>::default());
    let mut blocks: Vec<Block> = Vec::new();
    for &block in &function.order {
        for &value in &function.blocks[block].instructions {
            if let Some(Ok(callee)) = judge(function, module, value, frequencies.blocks[block], cost) {
                remark(function, module, value, Outcome::Optimized, "");
                cost += module.facts[callee.definition.symbol].cost;
                *chosen.entry(value) = Some(callee);
                blocks.extend((blocks.last() != Some(&block)).then_some(block));
            }
        }
    }
    if blocks.is_empty() {
        function.order = laid_out;
        return false;
    }
    let deepest = chosen.iter().flatten().map(|callee| callee.traits.inlined_depth.saturating_add(1));
    function.traits.inlined_depth = deepest.fold(function.traits.inlined_depth, u8::max);
    splice::splice_calls(function, &blocks, module.options.word, |call| chosen.get(call).copied().flatten());
    true
}

/// When a body that is only for inlining calls its own name, it means the real definition.
pub fn mark_calls_to_original(function: &mut Function) {
    let own = function.definition.symbol;
    for value in function.values.ids() {
        if let Op::Call { callee, arguments, traits } = function.op(value)
            && matches!(function.op(callee), Op::Address { symbol, .. } if symbol == own)
        {
            let traits = ir::CallTraits { callee: Callee::Original, ..traits };
            function.values[value].op = Op::Call { callee, arguments, traits };
        }
    }
}

/// A function that says `inline` is taken at its word, even if the loader could replace it.
fn callee_of<'a>(function: &Function, module: &'a Module, address: Value) -> Option<&'a Function> {
    let Op::Address { symbol, offset: 0, .. } = function.op(address) else { return None };
    module.function(symbol).filter(|callee| {
        module.facts[symbol].is_final
            || callee.traits.inlining >= Inlining::Suggested && callee.definition.binding != Binding::Weak
    })
}

/// The callee, or why it is not to be inlined. `None` if this is no call.
fn judge<'a>(
    caller: &Function,
    module: &'a Module,
    call: Value,
    frequency: f32,
    caller_cost: usize,
) -> Option<Result<&'a Function, &'static str>> {
    let Op::Call { callee: address, arguments, traits } = caller.op(call) else { return None };
    let Some(callee) = callee_of(caller, module, address) else {
        return Some(Err(why_unknown(caller, module, address)));
    };
    let (arguments, cost) = (&caller.arguments[arguments], module.facts[callee.definition.symbol].cost);
    Some(Err(match callee.traits.inlining {
        Inlining::Never => "it is marked 'noinline'",
        _ if traits.catches() => "a cleanup must run if it throws",
        _ if traits.callee == Callee::Original => "this call is to its real definition",
        _ if let Some(obstacle) = obstacle(caller, callee, arguments) => obstacle,
        Inlining::Always => return Some(Ok(callee)),
        _ if !module.options.inline => "-fno-inline forbids it",
        _ if caller.traits.level.min(callee.traits.level) == Level::None => "one of the two is not optimized",
        _ if callee.traits.has_strict_floats && !caller.traits.has_strict_floats => "its floating-point options differ",
        _ if caller_cost >= MAX_CALLER => "the caller has grown too large",
        _ if cost > allowance(caller, module, callee, arguments, frequency) => {
            if frequency < COLD {
                "this call seldom runs"
            } else {
                "it is too large for what that would save"
            }
        }
        _ if !fits_in_a_frame(callee) => "it needs a stack frame of its own",
        _ => return Some(Ok(callee)),
    }))
}

fn why_unknown(caller: &Function, module: &Module, address: Value) -> &'static str {
    match caller.op(address) {
        Op::Address { symbol, .. } if symbol == caller.definition.symbol => "it is recursive",
        Op::Address { symbol, .. } if module.facts[symbol].item.is_none() => "its body is not in this file",
        Op::Address { symbol, .. } if module.facts[symbol].is_final => "it is recursive",
        Op::Address { .. } => "the linker or the loader may choose another definition",
        _ => "the call is through a pointer",
    }
}

/// For `-fopt-info`, says why each call that is left is left.
pub fn explain_calls(function: &Function, module: &Module) {
    if module.options.remarks.wants(Topic::Inlining, Outcome::Missed) {
        let (frequencies, cost) =
            (Frequencies::of(function, &Flow::of(function)), uses::cost_of_blocks(function, &function.order));
        for (block, &value) in function
            .order
            .iter()
            .flat_map(|&block| function.blocks[block].instructions.iter().map(move |value| (block, value)))
        {
            if let Some(verdict) = judge(function, module, value, frequencies.blocks[block], cost) {
                remark(function, module, value, Outcome::Missed, verdict.err().unwrap_or("it came to light too late"));
            }
        }
    }
}

fn remark(function: &Function, module: &Module, call: Value, outcome: Outcome, reason: &str) {
    let Op::Call { callee, .. } = function.op(call) else { return };
    module.remark(function, function.values[call].line, Topic::Inlining, outcome, || {
        let quoted = |symbol| format!("'{}'", String::from_utf8_lossy(module.name(symbol)));
        let callee =
            if let Op::Address { symbol, .. } = function.op(callee) { quoted(symbol) } else { "function".into() };
        match (outcome, quoted(function.definition.symbol)) {
            (Outcome::Optimized, caller) => format!("{callee} inlined into {caller}"),
            (Outcome::Missed, caller) => format!("{callee} not inlined into {caller}: {reason}"),
        }
    });
}

/// The largest callee that is worth inlining at this call.
fn allowance(caller: &Function, module: &Module, callee: &Function, arguments: &[Argument], frequency: f32) -> usize {
    let call = 3 + arguments.len();
    let is_only_call =
        module.facts[callee.definition.symbol].mentions == 1 && callee.definition.binding == Binding::Local;
    let fixed =
        arguments.iter().filter(|argument| matches!(caller.op(argument.value), Op::Constant(_) | Op::Slot(_))).count();
    let usual = match caller.traits.level {
        Level::None | Level::Debug => return call,
        _ if frequency < COLD => return call,
        _ if is_only_call && callee.traits.inlined_depth < MAX_DEPTH => return 3000,
        Level::Size => return call,
        Level::Basic => 8,
        Level::Speed => 24,
        Level::Aggressive => 50,
    };
    let eagerness =
        2 + 3 * usize::from(callee.traits.inlining == Inlining::Suggested) + 2 * usize::from(frequency > 2.0);
    call + usual * eagerness / 2 + 6 * fixed
}

fn fits_in_a_frame(callee: &Function) -> bool {
    let needs_own = |value| matches!(callee.op(value), Op::Allocate(_) | Op::Special(_));
    callee.slots.iter().map(|slot| slot.size).sum::<u64>() <= MAX_FRAME && !callee.instructions().any(needs_own)
}

/// A call through a mistaken declaration may not match its callee at all.
fn obstacle(caller: &Function, callee: &Function, arguments: &[Argument]) -> Option<&'static str> {
    let mut parameters = callee.blocks[callee.entry()].parameters.iter().zip(&callee.parameters).enumerate();
    let matches = |(index, (&parameter, &place)): (usize, (&Value, &Place))| {
        let is_variadic_area = matches!(place, Place::Object { size: 0, .. });
        arguments
            .get(index)
            .is_some_and(|argument| argument.place == place && caller.ty(argument.value) == callee.ty(parameter))
            && !is_variadic_area
    };
    Some(match () {
        () if !caller.traits.cpu.includes(callee.traits.cpu) => "it uses processor features that the caller may not",
        () if !callee.labels.is_empty() => "it takes the address of a label",
        () if callee.traits.calls_returns_twice => "it calls 'setjmp' or the like",
        () if callee.traits.is_naked => "it is naked",
        () if !parameters.all(matches) => "it is variadic, or the call does not match it",
        () => return None,
    })
}
