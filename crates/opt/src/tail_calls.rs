//! Marks the calls that can be jumps: those whose results are returned as they are, from a function
//! whose frame the callee cannot need.

use crate::memory::Aliases;
use crate::module::Module;
use ir::{Argument, Block, Exit, Function, Op, Place, Type, Value};

pub fn mark(function: &mut Function, module: &Module) -> bool {
    let uses_frame = |value| matches!(function.op(value), Op::Allocate(_) | Op::Special(_));
    let has_objects = function.parameters.iter().any(|place| matches!(place, Place::Object { .. }));
    if !module.options.tail_calls
        || has_objects
        || function.instructions().any(uses_frame)
        || Aliases::of(function, module).any_slot_escapes()
    {
        return false;
    }
    let room = if module.options.target.tail_calls_reuse_arguments() { argument_stack(function) } else { 0 };
    for index in 0..function.order.len() {
        let block = function.order[index];
        let Some(results) = returned_by(function, block) else { continue };
        if let Some(call) = final_call(function, block, &results, room) {
            if let Op::Call { traits, .. } = &mut function.values[call].op {
                traits.returns = ir::Return::Tail;
            }
            let results = function.arguments.add(results);
            (function.blocks[block].exit, function.blocks[block].edges) = (Exit::Return(results), Default::default());
        }
    }
    function.sort_blocks();
    false
}

/// How many bytes of the stack the function's parameters take.
fn argument_stack(function: &Function) -> u32 {
    let parameters = function.blocks[function.entry()].parameters.iter().zip(&function.parameters);
    parameters.filter_map(|(&value, &place)| stack_end(function, Argument { value, place })).max().unwrap_or(0)
}

fn stack_end(function: &Function, Argument { value, place }: Argument) -> Option<u32> {
    if let Place::Stack(offset) = place { Some(offset + function.ty(value).size()) } else { None }
}

/// What the block returns, itself or by jumping to a block that does nothing else.
fn returned_by(function: &Function, block: Block) -> Option<Vec<Argument>> {
    let data = &function.blocks[block];
    if let Exit::Return(results) = data.exit {
        return Some(function.arguments[results].to_vec());
    }
    let edge = data.edges.first().filter(|_| data.exit == Exit::Jump)?;
    let next = &function.blocks[edge.target];
    let Exit::Return(results) = next.exit else { return None };
    let passed = |value| function.before_edge(edge, value);
    next.instructions.is_empty().then(|| {
        function.arguments[results].iter().map(|&result| Argument { value: passed(result.value), ..result }).collect()
    })
}

fn final_call(function: &Function, block: Block, results: &[Argument], room: u32) -> Option<Value> {
    let instructions = &function.blocks[block].instructions;
    let position = instructions.iter().rposition(|&value| !matches!(function.op(value), Op::Result(_)))?;
    let (call, own_results) = (instructions[position], &instructions[position + 1..]);
    let Op::Call { arguments, traits, .. } = function.op(call) else { return None };
    let is_unchanged = |result: &Argument| matches!((function.op(result.value), result.place), (Op::Result(from), Place::Register(to)) if from == to && own_results.contains(&result.value));
    let fits = |&argument: &Argument| {
        matches!(argument.place, Place::Register(_)) || stack_end(function, argument).is_some_and(|end| end <= room)
    };
    let uses_x87 = own_results.iter().any(|&value| function.ty(value) == Type::F80);
    (function.arguments[arguments].iter().all(fits)
        && !traits.catches()
        && !uses_x87
        && results.iter().all(is_unchanged))
    .then_some(call)
}
