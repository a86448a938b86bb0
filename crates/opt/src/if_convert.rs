//! Replaces a branch around a few cheap computations with selects, which cannot be mispredicted.

use crate::module::Module;
use crate::uses;
use ir::{Binary, Block, Edge, Exit, Function, Hint, Op, Predecessors, Value};

/// The most instructions, selects included, that are worth doing on both paths.
const MAX_COST: usize = 5;

pub fn if_convert(function: &mut Function, module: &Module) -> bool {
    // Where a select is itself a branch around a copy, only a lone one is no loss.
    let budget = if module.options.target.has_conditional_moves() { MAX_COST } else { 1 };
    let predecessors = Predecessors::of(function);
    let mut changed = false;
    for index in (0..function.order.len()).rev() {
        changed |= convert(function, &predecessors, function.order[index], budget).is_some();
    }
    function.sort_blocks();
    changed
}

/// One side of a branch: what it computes, and the edge that it ends with.
fn arm<'a>(function: &'a Function, predecessors: &Predecessors, edge: &'a Edge) -> (&'a [Value], &'a Edge) {
    let data = &function.blocks[edge.target];
    let is_cheap = |&value: &Value| match function.op(value) {
        Op::Binary { operator, .. } if operator.is_division() || operator >= Binary::FloatAdd => false,
        op => uses::is_speculable(function, op) && function.ty(value).is_integer() && !uses::may_raise(function, op),
    };
    let is_own = predecessors.edges(edge.target).len() == 1 && data.parameters.is_empty();
    if is_own && data.exit == Exit::Jump && data.instructions.iter().all(is_cheap) {
        (&data.instructions, &data.edges[0])
    } else {
        (&[], edge)
    }
}

fn convert(function: &mut Function, predecessors: &Predecessors, block: Block, budget: usize) -> Option<()> {
    let data = &function.blocks[block];
    let Exit::Branch { condition, hint: Hint::None } = data.exit else { return None };
    let ((then_work, then), (otherwise_work, otherwise)) =
        (arm(function, predecessors, &data.edges[0]), arm(function, predecessors, &data.edges[1]));
    let pairs: Vec<(Value, Value)> = then.arguments.iter().copied().zip(otherwise.arguments.iter().copied()).collect();
    let differing = || pairs.iter().filter(|(first, second)| first != second);
    let work = [then_work, otherwise_work].concat();
    let cost = work.iter().map(|&value| uses::cost(function.op(value))).sum::<usize>() + differing().count();
    if then.target != otherwise.target
        || cost > budget
        || !differing().all(|&(value, _)| function.ty(value).is_integer())
    {
        return None;
    }
    let (target, line) = (then.target, data.exit_line);
    for &value in &work {
        // It was promised not to overflow only on its own path.
        if let Op::Binary { no_overflow, .. } = &mut function.values[value].op {
            *no_overflow = false;
        }
    }
    function.blocks[block].instructions.extend(work);
    let mut choose = |(then, otherwise)| {
        if then == otherwise {
            return then;
        }
        let select = function.add_instruction(function.ty(then), Op::Select { condition, then, otherwise }, line);
        *function.blocks[block].instructions.push_mut(select)
    };
    let arguments = pairs.iter().copied().map(&mut choose).collect();
    function.set_jump(block, Edge { target, arguments });
    Some(())
}
