//! Recognises an integer that is put together from bytes, such as `p[0] << 8 | p[1]`, and makes it one
//! load, or one byte swap, or both.

use super::{History, Location};
use crate::module::Module;
use base::IdVec;
use ir::{Access, Binary, Function, Op, Type, Unary, Value};

const MAX_DEPTH: u8 = 12;

/// Where one byte of a value comes from.
#[derive(Clone, Copy, PartialEq)]
enum Byte {
    Zero,
    /// Of a value that is not looked into.
    Of(Value, u8),
}

type Bytes = [Byte; 8];

pub fn merge_loads(function: &mut Function, _: &Module) -> bool {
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

/// Gives up on what it cannot follow, and so visits few values unless they really are shuffled bytes.
fn trace(function: &Function, value: Value, depth: u8) -> Bytes {
    let size = function.ty(value).size() as usize;
    let mut bytes = depth
        .checked_sub(1)
        .and_then(|depth| trace_operands(function, value, depth))
        .unwrap_or_else(|| std::array::from_fn(|index| Byte::Of(value, index as u8)));
    bytes[size..].fill(Byte::Zero);
    bytes
}

fn trace_operands(function: &Function, value: Value, depth: u8) -> Option<Bytes> {
    let (operator, left, right) = match function.op(value) {
        Op::Unary(Unary::ZeroExtend | Unary::Truncate, operand) => return Some(trace(function, operand, depth)),
        Op::Unary(Unary::ByteSwap, operand) => {
            let mut bytes = trace(function, operand, depth);
            bytes[..function.ty(value).size() as usize].reverse();
            return Some(bytes);
        }
        Op::Binary { operator, left, right, .. } => (operator, left, right),
        _ => return None,
    };
    let moved = |by: isize| {
        let bytes = trace(function, left, depth);
        std::array::from_fn(|index| {
            index.checked_add_signed(by).and_then(|from| bytes.get(from)).copied().unwrap_or(Byte::Zero)
        })
    };
    match (operator, function.constant(right)) {
        (Binary::ShiftLeft, Some(count @ 0..64)) if count % 8 == 0 => Some(moved(-count as isize / 8)),
        (Binary::UnsignedShiftRight, Some(count @ 0..64)) if count % 8 == 0 => Some(moved(count as isize / 8)),
        (Binary::And, Some(mask)) if mask.to_le_bytes().iter().all(|&byte| byte == 0 || byte == 0xff) => {
            let bytes = moved(0);
            Some(std::array::from_fn(|index| if mask.to_le_bytes()[index] == 0 { Byte::Zero } else { bytes[index] }))
        }
        (Binary::Or | Binary::Add, None) => {
            let second = Some(trace(function, right, depth))
                .filter(|bytes| bytes[..function.ty(value).size() as usize].contains(&Byte::Zero))?;
            let first = moved(0);
            let are_disjoint = (0..8).all(|index| first[index] == Byte::Zero || second[index] == Byte::Zero);
            are_disjoint.then(|| {
                std::array::from_fn(|index| if first[index] == Byte::Zero { second[index] } else { first[index] })
            })
        }
        _ => None,
    }
}

fn merge(
    function: &mut Function,
    value: Value,
    is_current: impl Fn(Value) -> bool,
    output: &mut Vec<Value>,
) -> Option<()> {
    let bytes = trace_operands(function, value, MAX_DEPTH)?;
    let (ty, line) = (function.ty(value), function.values[value].line);
    let size = bytes[..ty.size() as usize].iter().rposition(|&byte| byte != Byte::Zero)? + 1;
    // Each byte as a base and an offset: in memory if it was loaded, or else in a register.
    let origin = |&byte: &Byte| {
        let Byte::Of(source, index) = byte else { return None };
        let loaded =
            Location::read_by(function, source).filter(|read| !read.access.is_volatile() && is_current(source));
        Some(loaded.map_or((false, source, index.into()), |read| (true, read.base, read.offset + i64::from(index))))
    };
    let origins: Vec<(bool, Value, i64)> =
        bytes[..size].iter().map(origin).collect::<Option<_>>().filter(|_| matches!(size, 2 | 4 | 8))?;
    let steps_by = |step: i64| origins.windows(2).all(|pair| pair[1] == (pair[0].0, pair[0].1, pair[0].2 + step));
    let (is_swapped, narrow) = (steps_by(-1), Type::integer(size as u32));
    let mut op = match origins[if is_swapped { size - 1 } else { 0 }] {
        (true, address, offset) if is_swapped || steps_by(1) => {
            Op::Load { address, offset: offset as i32, access: Access::ANY }
        }
        (false, source, 0) if is_swapped && function.ty(source) > narrow => Op::Unary(Unary::Truncate, source),
        (false, source, 0) if is_swapped => {
            Op::Binary { operator: Binary::Or, left: source, right: source, no_overflow: false }
        }
        _ => return None,
    };
    for step in
        [is_swapped.then_some(Unary::ByteSwap), (narrow < ty).then_some(Unary::ZeroExtend)].into_iter().flatten()
    {
        op = Op::Unary(step, *output.push_mut(function.add_instruction(narrow, op, line)));
    }
    function.values[value].op = op;
    Some(())
}
