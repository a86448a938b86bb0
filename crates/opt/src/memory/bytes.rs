//! Following each byte of an integer back through shifts and masks, to see if it has only been moved about.

use super::Location;
use ir::{Access, Binary, Function, LineId, Op, Type, Unary, Value};

pub const MAX_DEPTH: u8 = 12;

/// Where one byte of a value comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Byte {
    Zero,
    /// Of a value that is not looked into.
    Of(Value, u8),
}

pub type Bytes = [Byte; 8];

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

pub fn trace_operands(function: &Function, value: Value, depth: u8) -> Option<Bytes> {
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

/// The bytes of integers that lie side by side, the lowest first.
pub fn of_pieces(function: &Function, pieces: &[Value]) -> Option<Vec<Byte>> {
    let ty = Some(function.ty(pieces[0])).filter(|ty| ty.is_integer())?;
    Some(
        pieces
            .iter()
            .flat_map(|&piece| trace(function, piece, MAX_DEPTH).into_iter().take(ty.size() as usize))
            .collect(),
    )
}

/// An op that gives just these bytes, by one load or from one value, perhaps swapped. What it needs goes to `output`.
/// A load counts only if it `is_current`: if memory still holds what it read.
pub fn assemble(
    function: &mut Function,
    bytes: &[Byte],
    is_current: impl Fn(&Function, Value) -> bool,
    line: Option<LineId>,
    output: &mut Vec<Value>,
) -> Option<Op> {
    // Each byte as a base and an offset: in memory if it was loaded, or else in a register.
    let origin = |&byte: &Byte| {
        let Byte::Of(source, index) = byte else { return None };
        let is_whole = function.ty(source).size() as usize >= bytes.len();
        let loaded = Location::read_by(function, source).filter(|read| !is_whole && !read.access.is_volatile());
        let loaded = loaded.filter(|_| is_current(function, source));
        Some(loaded.map_or((false, source, index.into()), |read| (true, read.base, read.offset + i64::from(index))))
    };
    let origins: Vec<(bool, Value, i64)> = bytes.iter().map(origin).collect::<Option<_>>()?;
    let steps_by = |step: i64| origins.windows(2).all(|pair| pair[1] == (pair[0].0, pair[0].1, pair[0].2 + step));
    let (is_swapped, ty) = (steps_by(-1), Type::integer(bytes.len() as u32));
    let op = match origins[if is_swapped { bytes.len() - 1 } else { 0 }] {
        _ if !is_swapped && !steps_by(1) => return None,
        (true, address, offset) => Op::Load { address, offset: offset as i32, access: Access::ANY },
        (false, source, 0) if function.ty(source) > ty => Op::Unary(Unary::Truncate, source),
        (false, source, 0) => Op::same_as(source),
        _ => return None,
    };
    Some(if is_swapped {
        Op::Unary(Unary::ByteSwap, *output.push_mut(function.add_instruction(ty, op, line)))
    } else {
        op
    })
}
