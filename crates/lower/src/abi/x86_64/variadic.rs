//! The `va_list` (psABI 3.5.7). A variadic function saves its argument registers in an area of its frame.
//! The list says how much of that area has been used, and where the arguments on the stack go on.

use super::classify::pieces;
use super::{FLOAT_ARGUMENTS, INTEGER_ARGUMENTS, XMM0, registers_needed, stack_layout};
use crate::abi::{Class, Cursor, Piece, contiguous};
use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::Operand;
use ir::{Access, Binary, Condition, Place, Type, Value};
use smallvec::{SmallVec, smallvec};
use syntax::tree;

// The fields of a `va_list`.
const INTEGER_OFFSET: i32 = 0;
const FLOAT_OFFSET: i32 = 4;
const STACK_AREA: i32 = 8;
const REGISTER_AREA: i32 = 16;

/// The register area has eight bytes for each integer register, then sixteen for each SSE register.
const FLOATS_START: i64 = 48;
const FLOATS_END: i64 = 176;

pub fn save_registers(body: &mut Body, named: Cursor) -> SmallVec<[Value; 2]> {
    let area = body.scratch(FLOATS_END as u64, 16).address;
    let integers =
        (0..).zip(INTEGER_ARGUMENTS).skip(named.integers.into()).map(|(index, &number)| (Type::I64, number, 8 * index));
    let floats = (named.floats..FLOAT_ARGUMENTS)
        .map(|index| (Type::V128, XMM0 + index, FLOATS_START as i32 + 16 * i32::from(index)));
    for (ty, number, offset) in integers.chain(floats) {
        let value = body.incoming(ty, Place::Register(number));
        body.builder.store(area, offset, value, Access::ANY);
    }
    smallvec![area, body.incoming(Type::I64, Place::Object { offset: named.stack, size: 0 })]
}

pub fn start(body: &mut Body, list: Value, named: Cursor, areas: &[Value]) {
    let integers = body.builder.constant(Type::I32, 8 * i64::from(named.integers));
    let floats = body.builder.constant(Type::I32, FLOATS_START + 16 * i64::from(named.floats));
    for (field, value) in
        [(INTEGER_OFFSET, integers), (FLOAT_OFFSET, floats), (STACK_AREA, areas[1]), (REGISTER_AREA, areas[0])]
    {
        body.builder.store(list, field, value, Access::ANY);
    }
}

pub fn next(body: &mut Body, list: Value, ty: tree::Type) -> Lvalue {
    // What stays in memory is fetched as a `long double` is.
    let pieces = pieces(body.types, body.class(ty), &Cursor::default()).unwrap_or_else(|| smallvec![(0, Type::F80)]);
    let Some((integers, floats)) = registers_needed(&pieces) else { return next_on_stack(body, list, ty) };
    let mut fits = body.builder.constant(Type::I32, 1);
    for (field, bytes, end) in [(INTEGER_OFFSET, 8 * integers, FLOATS_START), (FLOAT_OFFSET, 16 * floats, FLOATS_END)] {
        if bytes > 0 {
            let used = body.builder.load(Type::I32, list, field, Access::ANY);
            let has_room = body.builder.compare_with(Condition::BelowOrEqual, used, end - i64::from(bytes));
            fits = if integers > 0 && floats > 0 { body.builder.binary(Binary::And, fits, has_room) } else { has_room };
        }
    }
    let from_registers = |body: &mut Body| Operand::Memory(next_in_registers(body, list, ty, &pieces));
    body.choose(fits, from_registers, |body| Operand::Memory(next_on_stack(body, list, ty))).memory()
}

fn next_in_registers(body: &mut Body, list: Value, ty: tree::Type, pieces: &[(u8, Type)]) -> Lvalue {
    let next = |body: &mut Body, piece: Type| {
        let (field, step) = if piece.is_integer() { (INTEGER_OFFSET, 8) } else { (FLOAT_OFFSET, 16) };
        let used = body.builder.load(Type::I32, list, field, Access::ANY);
        let now_used = body.builder.binary_with(Binary::Add, used, step);
        body.builder.store(list, field, now_used, Access::ANY);
        let (area, used) = (
            body.builder.load(Type::I64, list, REGISTER_AREA, Access::ANY),
            body.builder.resize(used, Type::I64, false),
        );
        body.builder.binary(Binary::Add, area, used)
    };
    if let (Class::Scalar(_), &[(_, only)]) = (body.class(ty), pieces) {
        return Lvalue::untyped(next(body, only));
    }
    let whole = body.temporary(ty);
    for &(offset, piece) in pieces {
        let address = next(body, piece);
        let value = body.builder.load(piece, address, 0, Access::ANY);
        body.store_piece(whole, ty, &Piece::new(offset, piece, Place::Stack(0)), value);
    }
    whole
}

fn next_on_stack(body: &mut Body, list: Value, ty: tree::Type) -> Lvalue {
    let (size, align) = stack_layout(body.types, body.class(ty));
    let field = body.builder.binary_with(Binary::Add, list, STACK_AREA.into());
    Lvalue::untyped(contiguous::next(body, field, size, align))
}
