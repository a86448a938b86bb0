//! Where values are defined and how often they are used, and a way to replace them.

use base::IdVec;
use ir::{Block, Function, Op, Value};

/// The block of each parameter and instruction. Fixed values have none.
pub struct Homes(IdVec<Value, Option<Block>>);

impl Homes {
    pub fn of(function: &Function) -> Homes {
        let mut homes: IdVec<Value, _> = function.values.iter().map(|_| None).collect();
        for &block in &function.order {
            let data = &function.blocks[block];
            data.parameters.iter().chain(&data.instructions).for_each(|&value| homes[value] = Some(block));
        }
        Homes(homes)
    }

    #[inline]
    pub fn get(&self, value: Value) -> Option<Block> {
        self.0.get(value).copied().flatten()
    }

    pub fn set(&mut self, value: Value, block: Block) {
        *self.0.entry(value) = Some(block);
    }
}

/// Visits every use in the function, with the block that it is in.
pub fn each_use(function: &Function, mut visit: impl FnMut(Value, Block)) {
    for &block in &function.order {
        function.blocks[block]
            .instructions
            .iter()
            .for_each(|&user| function.each_operand(user, |value| visit(value, block)));
        function.each_exit_operand(block, |value| visit(value, block));
    }
}

pub fn count_uses(function: &Function) -> IdVec<Value, u32> {
    let mut counts: IdVec<Value, u32> = function.values.iter().map(|_| 0).collect();
    each_use(function, |value, _| counts[value] += 1);
    counts
}

/// Values that are to be read as other values.
#[derive(Default)]
pub struct Replacements(IdVec<Value, Option<Value>>);

impl Replacements {
    pub fn set(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if old != new {
            *self.0.entry(old) = Some(new);
        }
    }

    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&Some(next)) = self.0.get(value) {
            value = next;
        }
        value
    }

    pub fn apply(&self, function: &mut Function) {
        if !self.0.is_empty() {
            function.map_all_operands(|value| self.resolve(value));
            function.debug.iter_mut().for_each(|body| body.note_replacements(&self.0));
        }
    }
}

/// Roughly how many machine instructions an op becomes.
pub fn cost(op: Op) -> usize {
    match op {
        Op::Result(_) | Op::Unary(ir::Unary::Truncate | ir::Unary::Keep, _) => 0,
        Op::Call { arguments, .. } => 2 + arguments.len(),
        Op::Copy { size, .. } | Op::Clear { size, .. } => 2 + (size as usize / 16).min(8),
        Op::Assembly { .. } => 4,
        _ => 1,
    }
}

pub fn cost_of_blocks(function: &Function, blocks: &[Block]) -> usize {
    let of_block = |&block: &Block| {
        let data = &function.blocks[block];
        data.instructions.iter().map(|&value| cost(function.op(value))).sum::<usize>()
            + data.edges.len().saturating_sub(1)
    };
    blocks.iter().map(of_block).sum()
}

/// Whether a computation can be done on a path that did not ask for it.
pub fn is_speculable(function: &Function, op: Op) -> bool {
    match op {
        Op::Binary { operator, right, .. } if operator.is_division() => {
            function.constant(right).is_some_and(|divisor| divisor != 0 && divisor != -1)
        }
        // It may be a call.
        Op::ThreadLocal { .. } => false,
        _ => op.is_computation(),
    }
}

/// Anything that reads a float may raise an exception.
pub fn may_raise(function: &Function, op: Op) -> bool {
    op.any_operand(|operand| !function.ty(operand).is_integer())
}
