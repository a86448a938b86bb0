//! Moves `x + 1` down its block past the other uses of `x`, so that the two can share a register.

use ir::{Binary, Block, Function, Op, Unary, Value};

const MAX_DISTANCE: usize = 60;

pub fn delay_steps(function: &mut Function, block: Block) {
    let mut instructions = std::mem::take(&mut function.blocks[block].instructions);
    let reads = |user: Value, value: Value| function.any_operand(user, |operand| operand == value);
    // An address is worked out by the instruction that uses it.
    let needs = |user: Value, value: Value| match function.op(user) {
        Op::Load { address, .. } | Op::Store { address, .. } if function.op(address).is_computation() => {
            reads(user, value)
                || reads(address, value)
                || function.any_operand(address, |part| function.op(part).is_computation() && reads(part, value))
        }
        _ => reads(user, value),
    };
    for position in (0..instructions.len()).rev() {
        let step = instructions[position];
        let can_pass = |&&later: &&Value| {
            !reads(later, step) && !matches!(function.op(later), Op::Call { .. } | Op::Assembly { .. })
        };
        let passed = instructions[position + 1..].iter().take(MAX_DISTANCE).take_while(can_pass).zip(1..);
        let last = match function.op(step) {
            Op::Binary { operator: Binary::Add, left, right, .. } if function.constant(right).is_some() => {
                passed.filter(|&(&later, _)| needs(later, left)).last()
            }
            // These cost nothing where they stand, and would hold a step back.
            Op::Unary(Unary::Truncate, _) => passed.last(),
            Op::Compare(..) if function.blocks[block].exit.operand() == Some(step) => passed.last(),
            _ => None,
        };
        let distance = last.map_or(0, |(_, distance)| distance);
        instructions[position..=position + distance].rotate_left(1);
    }
    function.blocks[block].instructions = instructions;
}
