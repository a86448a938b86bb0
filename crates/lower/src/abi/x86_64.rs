//! The x86-64 System V calling convention (psABI 3.2.3 and 3.5.7).
//!
//! A value of up to 16 bytes is cut into eightbytes. One that holds only floats travels in the next
//! SSE register, and any other in the next integer register. If the registers run out, or the value
//! is larger or misaligned, the whole of it goes on the stack. `long double` goes on the stack, but
//! comes back in the x87's registers.

use super::{Abi, Allowed, Class, Cursor, MAX_ARGUMENT_BYTES, Passing, Piece};
use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::{Operand, float_type};
use ir::{Access, Argument, AssemblyOperand, Binary, Condition, Place, Type, Value};
use smallvec::{SmallVec, smallvec};
use syntax::tree::{self, Length, Shape, TypeKind, Types};
use target::FloatFormat;

pub struct SystemV;

// DWARF's register numbers.
const RAX: u8 = 0;
const RDX: u8 = 1;
/// rdi, rsi, rdx, rcx, r8 and r9.
const INTEGER_ARGUMENTS: &[u8] = &[5, 4, 1, 2, 8, 9];
const XMM0: u8 = 17;
const FLOAT_ARGUMENTS: u8 = 8;
const ST0: u8 = 33;

// The fields of a `va_list`.
const INTEGER_OFFSET: i32 = 0;
const FLOAT_OFFSET: i32 = 4;
const STACK_AREA: i32 = 8;
const REGISTER_AREA: i32 = 16;

/// The register area has eight bytes for each integer register, then sixteen for each SSE register.
const FLOATS_START: i64 = 48;
const FLOATS_END: i64 = 176;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Eightbyte {
    Empty,
    Integer,
    Sse,
    /// The upper half of an SSE register.
    SseUp,
    X87,
    X87Up,
    Memory,
}

impl Eightbyte {
    fn merge(&mut self, other: Eightbyte) {
        use Eightbyte::*;
        *self = match (*self, other) {
            (one, other) if one == other => one,
            (Empty, only) => only,
            (Memory, _) | (_, Memory) => Memory,
            (Integer, _) | (_, Integer) => Integer,
            (X87 | X87Up, _) | (_, X87 | X87Up) => Memory,
            _ => Sse,
        };
    }
}

/// Merges the classes of a part at `offset` into those of the whole.
fn classify(types: &Types, ty: tree::Type, offset: u64, whole: &mut [Eightbyte; 2]) {
    let size = types.size(ty);
    match types.kind(ty) {
        TypeKind::Record(record) => {
            let mut own = [Eightbyte::Empty; 2];
            for &field in &types.field_lists[types.records[record].fields.unwrap_or_default()] {
                let tree::Field { ty, bits, offset: start, .. } = types.fields[field];
                match bits {
                    None => classify(types, ty, offset + start, &mut own),
                    Some(bits) if bits.width == 0 => {}
                    Some(bits) => {
                        let last = offset + start + (u64::from(bits.shift) + u64::from(bits.width) - 1) / 8;
                        own[(offset + start) as usize / 8..=last as usize / 8]
                            .iter_mut()
                            .for_each(|class| class.merge(Eightbyte::Integer));
                    }
                }
            }
            whole
                .iter_mut()
                .zip(own)
                .filter(|(_, own)| *own != Eightbyte::Empty)
                .for_each(|(class, own)| class.merge(own));
        }
        TypeKind::Array { element, length: Length::Known(_) } if size > 0 => {
            // gcc classifies the first element, and repeats the answer over the array.
            let mut first = [Eightbyte::Empty; 2];
            classify(types, element, offset, &mut first);
            let (start, period) = (offset as usize / 8, (offset % 8 + types.size(element)).div_ceil(8) as usize);
            for index in (start..(offset + size).div_ceil(8) as usize).filter(|_| first != [Eightbyte::Empty; 2]) {
                whole[index].merge(first[start + (index - start) % period]);
            }
        }
        TypeKind::Array { .. } => {}
        TypeKind::Complex(part) => {
            [0, size / 2].into_iter().for_each(|start| classify(types, part, offset + start, whole))
        }
        _ if !offset.is_multiple_of(size.max(1)) => whole[offset as usize / 8].merge(Eightbyte::Memory),
        kind => {
            let is_small_integer_vector = matches!(kind, TypeKind::Vector { element, .. } if size < 8 && matches!(types.shape(element), Shape::Integer { .. }));
            let is_lone_float = matches!(kind, TypeKind::Vector { element, length: 1 } if matches!(types.shape(element), Shape::Float(_)));
            let classes = match types.shape(ty) {
                Shape::Float(FloatFormat::Extended) => [Eightbyte::X87, Eightbyte::X87Up],
                Shape::Vector if is_lone_float => [Eightbyte::Memory; 2],
                Shape::Float(_) | Shape::Vector if !is_small_integer_vector => [Eightbyte::Sse, Eightbyte::SseUp],
                _ => [Eightbyte::Integer; 2],
            };
            let covered = whole[offset as usize / 8..].iter_mut().take(size.div_ceil(8) as usize);
            covered.zip(classes).for_each(|(class, own)| class.merge(own));
        }
    }
}

/// The offset and type of each piece, or `None` if the value stays in memory.
#[inline]
fn pieces(types: &Types, class: Class, cursor: &Cursor) -> Option<SmallVec<[(u8, Type); 2]>> {
    Some(match class {
        Class::Scalar(Shape::Integer { size: 16, .. }) => smallvec![(0, Type::I64), (8, Type::I64)],
        Class::Scalar(Shape::Integer { size, .. }) => smallvec![(0, Type::integer(size.into()).max(Type::I32))],
        Class::Scalar(Shape::Float(FloatFormat::Half)) => smallvec![(0, Type::F32)],
        Class::Scalar(Shape::Float(format)) => smallvec![(0, float_type(format))],
        Class::Scalar(_) => smallvec![],
        Class::Object(ty) if cursor.has_wide_vectors && is_wide_vector(types, ty) => smallvec![(0, Type::V256)],
        Class::Object(ty) => return object_pieces(types, ty),
    })
}

/// Whether the type is nothing but a vector of 32 bytes, which with AVX travels in a ymm register.
fn is_wide_vector(types: &Types, ty: tree::Type) -> bool {
    types.size(ty) == 32
        && match types.kind(ty) {
            TypeKind::Record(_) => {
                types.fields_of(ty).iter().all(|&field| is_wide_vector(types, types.fields[field].ty))
            }
            TypeKind::Array { element, .. } => is_wide_vector(types, element),
            kind => matches!(kind, TypeKind::Vector { element, .. } if types.size(element) <= 8),
        }
}

fn object_pieces(types: &Types, ty: tree::Type) -> Option<SmallVec<[(u8, Type); 2]>> {
    use Eightbyte::*;
    let size = types.size(ty);
    if let TypeKind::Complex(part) = types.kind(ty)
        && types.shape(part) == Shape::Float(FloatFormat::Extended)
    {
        return Some(smallvec![(0, Type::F80), (16, Type::F80)]);
    } else if size > 16 {
        return None;
    }
    let mut classes = [Empty; 2];
    classify(types, ty, 0, &mut classes);
    let piece = |(offset, class): (u8, Eightbyte)| match (class, size.saturating_sub(offset.into())) {
        (Integer, ..=4) => Some((offset, Type::I32)),
        (Integer, _) => Some((offset, Type::I64)),
        (_, ..=4) => Some((offset, Type::F32)),
        _ => Some((offset, Type::F64)),
    };
    match classes {
        [X87, X87Up] => Some(smallvec![(0, Type::F80)]),
        [Sse, SseUp] => Some(smallvec![(0, Type::V128)]),
        [Memory | X87 | X87Up, _] | [_, Memory | X87 | X87Up] => None,
        _ => [0, 8].into_iter().zip(classes).filter(|&(_, class)| class != Empty).map(piece).collect(),
    }
}

/// The integer and SSE registers that these pieces take as arguments, if they may use registers.
#[inline]
fn registers_needed(pieces: &[(u8, Type)]) -> Option<(u8, u8)> {
    let integers = pieces.iter().filter(|(_, ty)| ty.is_integer()).count();
    pieces.iter().all(|&(_, ty)| ty != Type::F80).then_some((integers as u8, (pieces.len() - integers) as u8))
}

#[inline]
fn in_registers(pieces: &[(u8, Type)], integers: &[u8], cursor: &mut Cursor) -> Passing {
    let mut place = |&(offset, ty): &(u8, Type)| {
        let (number, taken) = match ty {
            Type::F80 => (ST0 + cursor.floats, &mut cursor.floats),
            _ if ty.is_integer() => (integers[usize::from(cursor.integers)], &mut cursor.integers),
            _ => (XMM0 + cursor.floats, &mut cursor.floats),
        };
        *taken += 1;
        Piece { offset, ty, place: Place::Register(number) }
    };
    Passing::Pieces(pieces.iter().map(&mut place).collect())
}

/// The size and alignment of an argument on the stack. A typedef cannot raise a scalar's alignment.
fn stack_layout(types: &Types, class: Class) -> (u32, u32) {
    match class {
        Class::Object(ty) => {
            (types.size(ty).min(MAX_ARGUMENT_BYTES.into()) as u32, types.align(types.plain(ty)).max(8))
        }
        Class::Scalar(Shape::Integer { size: 16, .. } | Shape::Float(FloatFormat::Extended | FloatFormat::Quad)) => {
            (16, 16)
        }
        Class::Scalar(_) => (8, 8),
    }
}

impl Abi for SystemV {
    fn argument(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing {
        let pieces = pieces(types, class, cursor);
        if let Some(pieces) = &pieces
            && let Some((integers, floats)) = registers_needed(pieces)
            && usize::from(cursor.integers + integers) <= INTEGER_ARGUMENTS.len()
            && cursor.floats + floats <= FLOAT_ARGUMENTS
        {
            return in_registers(pieces, INTEGER_ARGUMENTS, cursor);
        }
        let (size, align) = stack_layout(types, class);
        let start = cursor.stack.next_multiple_of(align);
        cursor.stack = MAX_ARGUMENT_BYTES.min(start + size.next_multiple_of(8));
        cursor.stack_align = cursor.stack_align.max(align);
        let on_stack =
            |&(offset, ty): &(u8, Type)| Piece { offset, ty, place: Place::Stack(start + u32::from(offset)) };
        match (class, pieces) {
            (Class::Scalar(_), Some(pieces)) => Passing::Pieces(pieces.iter().map(on_stack).collect()),
            _ => Passing::Copy(Place::Object { offset: start, size }),
        }
    }

    fn result(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing {
        let Some(pieces) = pieces(types, class, cursor) else {
            cursor.integers += 1;
            return Passing::Reference(Place::Register(INTEGER_ARGUMENTS[0]));
        };
        in_registers(&pieces, &[RAX, RDX], &mut Cursor::default())
    }

    fn returned_address(&self) -> Option<Place> {
        Some(Place::Register(RAX))
    }

    /// al says how many SSE registers hold arguments.
    fn variadic_marker(&self, body: &mut Body, cursor: Cursor) -> Option<Argument> {
        Some(Argument { value: body.builder.constant(Type::I32, cursor.floats.into()), place: Place::Register(RAX) })
    }

    fn save_variadic_arguments(&self, body: &mut Body, named: Cursor) -> SmallVec<[Value; 2]> {
        let area = body.scratch(FLOATS_END as u64, 16).address;
        let integers = (0..)
            .zip(INTEGER_ARGUMENTS)
            .skip(named.integers.into())
            .map(|(index, &number)| (Type::I64, number, 8 * index));
        let floats = (named.floats..FLOAT_ARGUMENTS)
            .map(|index| (Type::V128, XMM0 + index, FLOATS_START as i32 + 16 * i32::from(index)));
        for (ty, number, offset) in integers.chain(floats) {
            let value = body.incoming(ty, Place::Register(number));
            body.builder.store(area, offset, value, Access::ANY);
        }
        smallvec![area, body.incoming(Type::I64, Place::Object { offset: named.stack, size: 0 })]
    }

    fn argument_registers(&self) -> Vec<(Type, u8)> {
        let integers = INTEGER_ARGUMENTS.iter().chain(&[RAX]).map(|&number| (Type::I64, number));
        integers.chain((XMM0..XMM0 + FLOAT_ARGUMENTS).map(|number| (Type::V128, number))).collect()
    }

    fn result_registers(&self) -> Vec<(Type, u8)> {
        vec![(Type::I64, RAX), (Type::I64, RDX), (Type::V128, XMM0), (Type::V128, XMM0 + 1)]
    }

    fn va_list_size(&self) -> u8 {
        24
    }

    fn va_start(&self, body: &mut Body, list: Value, named: Cursor, areas: &[Value]) {
        let integers = body.builder.constant(Type::I32, 8 * i64::from(named.integers));
        let floats = body.builder.constant(Type::I32, FLOATS_START + 16 * i64::from(named.floats));
        for (field, value) in
            [(INTEGER_OFFSET, integers), (FLOAT_OFFSET, floats), (STACK_AREA, areas[1]), (REGISTER_AREA, areas[0])]
        {
            body.builder.store(list, field, value, Access::ANY);
        }
    }

    fn va_arg(&self, body: &mut Body, list: Value, ty: tree::Type) -> Lvalue {
        let pieces =
            pieces(body.types, body.class(ty), &Cursor::default()).unwrap_or_else(|| smallvec![(0, Type::F80)]);
        let Some((integers, floats)) = registers_needed(&pieces) else { return next_on_stack(body, list, ty) };
        let mut fits = body.builder.constant(Type::I32, 1);
        for (field, bytes, end) in
            [(INTEGER_OFFSET, 8 * integers, FLOATS_START), (FLOAT_OFFSET, 16 * floats, FLOATS_END)]
        {
            if bytes > 0 {
                let used = body.builder.load(Type::I32, list, field, Access::ANY);
                let has_room = body.builder.compare_with(Condition::BelowOrEqual, used, end - i64::from(bytes));
                fits = if integers > 0 && floats > 0 {
                    body.builder.binary(Binary::And, fits, has_room)
                } else {
                    has_room
                };
            }
        }
        let from_registers = |body: &mut Body| Operand::Memory(next_in_registers(body, list, ty, &pieces));
        body.choose(fits, from_registers, |body| Operand::Memory(next_on_stack(body, list, ty))).memory()
    }

    /// An array of 16 bytes or more is aligned for SSE (psABI 3.1.2).
    fn variable_align(&self, types: &Types, ty: tree::Type) -> u32 {
        if types.size(ty) >= 16 && matches!(types.kind(ty), TypeKind::Array { .. }) { 16 } else { 1 }
    }

    fn constraint(&self, letter: u8) -> Option<Allowed> {
        let register = b"abcdSDAqQRlUxvYzftuyk".contains(&letter);
        let constant = b"IJKLMNOeZGC".contains(&letter);
        (register || constant).then_some(Allowed { register, memory: false, constant })
    }

    fn nonlocal_jump(&self, is_set: bool) -> ir::Assembly {
        let operand = |letters: &str, is_written: bool, ty| AssemblyOperand {
            letters: letters.into(),
            in_memory: false,
            is_read: !is_written,
            is_written,
            is_early: is_written,
            ty,
        };
        let (template, clobbers) = match is_set {
            true => (
                "leaq 1f(%%rip), %q0\n\tmovq %%rbp, (%1)\n\tmovq %q0, 8(%1)\n\tmovq %%rsp, 16(%1)\n\txorl %0, %0\n1:",
                "rbx rcx rdx rsi r8 r9 r10 r11 r12 r13 r14 r15 memory",
            ),
            false => (
                "movl $1, %0\n\tmovq 8(%1), %%rcx\n\tmovq (%1), %%rbp\n\tmovq 16(%1), %%rsp\n\tjmp *%%rcx",
                "rcx memory",
            ),
        };
        let clobbers =
            clobbers.split(' ').map(String::from).chain((0..16).map(|number| format!("xmm{number}"))).collect();
        let operands =
            vec![operand("a", true, Type::I32), AssemblyOperand { is_written: true, ..operand("D", false, Type::I64) }];
        ir::Assembly {
            template: template.into(),
            is_basic: false,
            operands,
            clobbers,
            labels: 0,
            origin: Default::default(),
        }
    }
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
        body.store_piece(whole, ty, &Piece { offset, ty: piece, place: Place::Stack(0) }, value);
    }
    whole
}

fn next_on_stack(body: &mut Body, list: Value, ty: tree::Type) -> Lvalue {
    let (size, align) = stack_layout(body.types, body.class(ty));
    let next = body.builder.load(Type::I64, list, STACK_AREA, Access::ANY);
    let start = if align > 8 { body.round_up(next, align) } else { next };
    let end = body.builder.binary_with(Binary::Add, start, size.next_multiple_of(8).into());
    body.builder.store(list, STACK_AREA, end, Access::ANY);
    Lvalue::untyped(start)
}
