//! The `va_list` (AAPCS64, appendix B). A variadic function saves its argument registers in two areas of its
//! frame. The list holds the end of each, and a negative offset that rises to zero as the area is used up.

use super::classify::{Argument, classify};
use super::{REGISTERS, V0, X0};
use crate::abi::{Cursor, contiguous};
use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::Operand;
use ir::{Access, Binary, Condition, Place, Type, Value};
use smallvec::{SmallVec, smallvec};
use syntax::tree;

struct Area {
    /// The fields of the `va_list` that describe it. The first field of all points at the stack.
    end_field: i32,
    offset_field: i32,
    /// Where it ends in the memory that the two share.
    end: i32,
    first_register: u8,
    ty: Type,
}

const INTEGERS: Area = Area { end_field: 8, offset_field: 24, end: 64, first_register: X0, ty: Type::I64 };
const FLOATS: Area = Area { end_field: 16, offset_field: 28, end: 192, first_register: V0, ty: Type::V128 };

impl Area {
    fn offset_of(&self, index: u8) -> i32 {
        -i32::from(REGISTERS - index) * self.ty.size() as i32
    }
}

pub fn save_registers(body: &mut Body, named: Cursor) -> SmallVec<[Value; 2]> {
    let memory = body.scratch(FLOATS.end as u64, 16).address;
    for (area, used) in [(INTEGERS, named.integers), (FLOATS, named.floats)] {
        for index in used..REGISTERS {
            let value = body.incoming(area.ty, Place::Register(area.first_register + index));
            body.builder.store(memory, area.end + area.offset_of(index), value, Access::ANY);
        }
    }
    smallvec![memory, body.incoming(Type::I64, Place::Object { offset: named.stack, size: 0 })]
}

pub fn start(body: &mut Body, list: Value, named: Cursor, areas: &[Value]) {
    body.builder.store(list, 0, areas[1], Access::ANY);
    for (area, used) in [(INTEGERS, named.integers), (FLOATS, named.floats)] {
        let end = body.builder.binary_with(Binary::Add, areas[0], area.end.into());
        let offset = body.builder.constant(Type::I32, area.offset_of(used).into());
        body.builder.store(list, area.end_field, end, Access::ANY);
        body.builder.store(list, area.offset_field, offset, Access::ANY);
    }
}

pub fn next(body: &mut Body, list: Value, ty: tree::Type) -> Lvalue {
    match classify(body.types, body.class(ty)) {
        Some(argument) => next_by_value(body, list, argument),
        None => {
            let pointer = next_by_value(body, list, Argument::POINTER);
            Lvalue::untyped(body.builder.load(Type::I64, pointer.address, pointer.offset, Access::ANY))
        }
    }
}

fn next_by_value(body: &mut Body, list: Value, argument: Argument) -> Lvalue {
    let area = if argument.is_float { FLOATS } else { INTEGERS };
    let offset = body.builder.load(Type::I32, list, area.offset_field, Access::ANY);
    let is_paired = !argument.is_float && argument.count == 2 && argument.align == 16;
    let offset = if is_paired { body.round_up(offset, 16) } else { offset };
    let after = body.builder.binary_with(Binary::Add, offset, i64::from(argument.count) * i64::from(area.ty.size()));
    let fits = body.builder.compare_with(Condition::LessOrEqual, after, 0);
    let from_registers = |body: &mut Body| {
        body.builder.store(list, area.offset_field, after, Access::ANY);
        let (end, offset) = (
            body.builder.load(Type::I64, list, area.end_field, Access::ANY),
            body.builder.resize(offset, Type::I64, true),
        );
        let first = body.builder.binary(Binary::Add, end, offset);
        Operand::Memory(if argument.is_float && argument.count > 1 {
            gather(body, first, argument)
        } else {
            Lvalue::untyped(first)
        })
    };
    let from_stack = |body: &mut Body| {
        let used_up = body.builder.constant(Type::I32, 0);
        body.builder.store(list, area.offset_field, used_up, Access::ANY);
        Operand::Memory(Lvalue::untyped(contiguous::next(body, list, argument.size(), argument.align)))
    };
    body.choose(fits, from_registers, from_stack).memory()
}

/// The members of an aggregate were in a register each, so they have been saved sixteen bytes apart.
fn gather(body: &mut Body, first: Value, Argument { count, stride, ty, .. }: Argument) -> Lvalue {
    let (whole, ty) = (body.scratch((count * stride).into(), 16), if stride == 2 { Type::I16 } else { ty });
    for index in 0..i32::from(count) {
        let member = body.builder.load(ty, first, 16 * index, Access::ANY);
        body.builder.store(whole.address, i32::from(stride) * index, member, Access::ANY);
    }
    whole
}
