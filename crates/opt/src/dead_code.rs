//! Removes instructions and block parameters whose values reach no effect. Everything is presumed dead
//! until something live uses it, so a counter that only feeds itself goes too.

use crate::module::Module;
use base::IdVec;
use ir::{Block, Function, Op, Predecessors, Type, Value};

/// What else becomes live when a value does, besides its operands.
#[derive(Clone, Copy)]
enum Source {
    Nothing,
    Edges { block: Block, index: u32 },
    Call(Value),
}

pub fn remove(function: &mut Function, _: &Module) -> bool {
    let is_live = find_live(function);
    let mut changed = false;
    for index in 0..function.order.len() {
        let block = function.order[index];
        let mut edges = std::mem::take(&mut function.blocks[block].edges);
        for edge in &mut edges {
            let mut parameters = function.blocks[edge.target].parameters.iter();
            edge.arguments.retain(|_| parameters.next().is_some_and(|&parameter| is_live[parameter]));
        }
        let data = &mut function.blocks[block];
        let before = data.instructions.len();
        data.instructions.retain(|&value| is_live[value]);
        changed |= data.instructions.len() < before;
        data.edges = edges;
    }
    for &block in &function.order[1..] {
        function.blocks[block].parameters.retain(|&mut parameter| is_live[parameter]);
    }
    changed
}

fn must_run(op: Op) -> bool {
    match op {
        Op::Call { traits, .. } => traits.must_run(),
        _ => op.has_effect(),
    }
}

fn find_live(function: &Function) -> IdVec<Value, bool> {
    let mut sources: IdVec<Value, Source> = function.values.iter().map(|_| Source::Nothing).collect();
    let (mut pending, mut extended_results) = (Vec::new(), Vec::new());
    for &block in &function.order {
        let data = &function.blocks[block];
        (0..).zip(&data.parameters).for_each(|(index, &parameter)| sources[parameter] = Source::Edges { block, index });
        let mut call = None;
        for &value in &data.instructions {
            match (function.op(value), call) {
                (Op::Result(_), Some(call)) => {
                    sources[value] = Source::Call(call);
                    extended_results.extend((function.ty(value) == Type::F80).then_some((value, call)));
                }
                (op, _) => {
                    call = Some(value);
                    pending.extend(must_run(op).then_some(value));
                }
            }
        }
        pending.extend(data.exit.operand());
        pending.extend(function.arguments[data.exit.results()].iter().map(|result| result.value));
    }
    let (predecessors, mut is_live): (_, IdVec<Value, bool>) =
        (Predecessors::of(function), function.values.iter().map(|_| false).collect());
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut is_live[value], true) {
            continue;
        }
        function.each_operand(value, |operand| pending.push(operand));
        match sources[value] {
            Source::Nothing => {}
            Source::Call(call) => pending.push(call),
            Source::Edges { block, index } => {
                let argument =
                    |&(source, edge): &(Block, u32)| function.argument((source, edge as usize), index as usize);
                pending.extend(predecessors.edges(block).iter().map(argument));
            }
        }
    }
    // What a call leaves on the x87's stack has to be taken off, wanted or not.
    extended_results.into_iter().for_each(|(result, call)| is_live[result] = is_live[call]);
    is_live
}
