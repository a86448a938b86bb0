//! Recognises an integer that is put together from bytes, such as `p[0] << 8 | p[1]`, and makes it one
//! load, or one byte swap, or both.

use super::History;
use super::bytes::{self, Byte};
use crate::module::Module;
use base::IdVec;
use ir::{Binary, Function, Op, Type, Unary, Value};

pub fn merge_loads(function: &mut Function, module: &Module) -> bool {
    if !module.options.target.has_fast_unaligned_access() {
        return false;
    }
    // Loads with no write between them have the same epoch.
    let (mut epochs, mut epoch, mut changed) = (IdVec::<Value, u32>::default(), 0, false);
    for index in 0..function.order.len() {
        let block = function.order[index];
        let mut output = Vec::with_capacity(function.blocks[block].instructions.len());
        epoch += 1;
        for value in std::mem::take(&mut function.blocks[block].instructions) {
            *epochs.entry(value) = epoch;
            epoch += u32::from(History::is_write(function.op(value)));
            if let Op::Binary { operator: Binary::Or | Binary::Add, .. } = function.op(value) {
                let is_current = |load: Value| epochs.get(load) == Some(&epoch);
                changed |= merge(function, value, is_current, &mut output).is_some();
            }
            output.push(value);
        }
        function.blocks[block].instructions = output;
    }
    changed
}

fn merge(
    function: &mut Function,
    value: Value,
    is_current: impl Fn(Value) -> bool,
    output: &mut Vec<Value>,
) -> Option<()> {
    let (bytes, ir::Instruction { ty, line, .. }) =
        (bytes::trace_operands(function, value, bytes::MAX_DEPTH)?, function.values[value]);
    let size = bytes[..ty.size() as usize].iter().rposition(|&byte| byte != Byte::Zero).map(|last| last + 1);
    let size = size.filter(|size| matches!(size, 2 | 4 | 8))?;
    let mut op = bytes::assemble(function, &bytes[..size], |_, load| is_current(load), line, output)?;
    if size < ty.size() as usize {
        op = Op::Unary(
            Unary::ZeroExtend,
            *output.push_mut(function.add_instruction(Type::integer(size as u32), op, line)),
        );
    }
    function.values[value].op = op;
    Some(())
}
