//! Gives a register, outside the loop, to each constant that would take an instruction on every round.
//! If registers turn out to be short, the allocator simply makes the constant again.

use super::hoist::busy_blocks;
use super::{shapes, with_preheaders};
use crate::module::Module;
use base::HashMap;
use ir::{Binary, Frequencies, Function, Op, Type, Unary, Value};

pub fn hoist_constants(function: &mut Function, module: &Module) -> bool {
    let Some(flow) = with_preheaders(function) else { return false };
    let frequencies = Frequencies::of(function, &flow);
    for shape in shapes(&flow) {
        let mut kept: HashMap<(Op, Type), Value> = HashMap::default();
        let users: Vec<Value> =
            busy_blocks(&shape, &frequencies).flat_map(|block| &function.blocks[block].instructions).copied().collect();
        for user in users {
            let (mut op, original) = (function.op(user), function.op(user));
            op.each_operand_mut(|operand| {
                if function.op(*operand).is_fixed() && (module.options.needs_register)(function, original, *operand) {
                    let ir::Instruction { op, ty, .. } = function.values[*operand];
                    *operand = *kept.entry((op, ty)).or_insert_with(|| {
                        let value = function.add_value(ty, Op::Unary(Unary::Keep, *operand));
                        *function.blocks[shape.preheader].instructions.push_mut(value)
                    });
                }
            });
            function.values[user].op = op;
        }
    }
    false
}

pub fn needs_register(function: &Function, user: Op, operand: Value) -> bool {
    match (user, function.op(operand)) {
        (Op::Binary { operator: Binary::Add, right, .. }, Op::Address { .. }) => function.constant(right).is_none(),
        (Op::Load { .. } | Op::Store { .. }, Op::Address { reach, .. }) => reach == ir::Reach::Indirect,
        (Op::Binary { .. } | Op::Compare(..), Op::Constant(number)) => {
            function.ty(operand).is_integer() && i32::try_from(number).is_err()
        }
        (Op::Intrinsic { .. }, Op::WideConstant(_)) => true,
        _ => false,
    }
}
