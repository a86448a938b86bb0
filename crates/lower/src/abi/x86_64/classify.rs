//! Cutting a value into the pieces that travel in registers (psABI 3.2.3). Each eightbyte gets a class,
//! merged from those of all the scalars that overlap it.

use crate::abi::{Class, Cursor};
use crate::operand::float_type;
use ir::Type;
use smallvec::{SmallVec, smallvec};
use syntax::tree::{self, Length, Shape, TypeKind, Types};
use target::FloatFormat;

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

/// The offset and type of each piece, or `None` if the value stays in memory.
#[inline]
pub fn pieces(types: &Types, class: Class, cursor: &Cursor) -> Option<SmallVec<[(u8, Type); 2]>> {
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

/// Whether the type is a vector of 32 bytes, which with AVX travels in a ymm register, and nothing else but what would
/// travel in the low end of that register.
fn is_wide_vector(types: &Types, ty: tree::Type) -> bool {
    let shares_register = |member| {
        let pieces = object_pieces(types, member);
        pieces.is_some_and(|pieces| matches!(pieces[..], [] | [(0, Type::F32 | Type::F64 | Type::V128)]))
    };
    types.size(ty) == 32
        && match types.kind(ty) {
            TypeKind::Record(_) => {
                let members = types.fields_of(ty).iter().map(|&field| types.fields[field].ty);
                let mut narrow = members.clone().filter(|&member| !is_wide_vector(types, member));
                members.clone().any(|member| types.size(member) == 32) && narrow.all(shares_register)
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

/// Merges the classes of a part at `offset` into those of the whole.
fn classify(types: &Types, ty: tree::Type, offset: u64, whole: &mut [Eightbyte; 2]) {
    let size = types.size(ty);
    match types.kind(ty) {
        TypeKind::Record(_) => classify_record(types, ty, offset, whole),
        TypeKind::Array { element, length: Length::Known(_) } if size > 0 => {
            classify_array(types, element, offset..offset + size, whole)
        }
        // gcc classifies the first element even of an empty array, if that starts within an eightbyte.
        TypeKind::Array { element, length: Length::Known(_) }
            if !offset.is_multiple_of(8) && types.is_integer(element) =>
        {
            whole[offset as usize / 8].merge(Eightbyte::Integer)
        }
        TypeKind::Array { .. } => {}
        TypeKind::Complex(part) => {
            [0, size / 2].into_iter().for_each(|start| classify(types, part, offset + start, whole))
        }
        _ if !offset.is_multiple_of(size.max(1)) => whole[offset as usize / 8].merge(Eightbyte::Memory),
        _ => {
            let covered = whole[offset as usize / 8..].iter_mut().take(size.div_ceil(8) as usize);
            covered.zip(scalar_classes(types, ty)).for_each(|(class, own)| class.merge(own));
        }
    }
}

fn classify_record(types: &Types, record: tree::Type, offset: u64, whole: &mut [Eightbyte; 2]) {
    let (mut own, is_union) = ([Eightbyte::Empty; 2], types.record(record).is_some_and(|record| record.is_union));
    for field in types.fields_of(record).iter().map(|&id| &types.fields[id]) {
        let start = offset + field.offset;
        match field.bits {
            None => classify(types, field.ty, start, &mut own),
            Some(bits) if bits.width == 0 && (!is_union || types.size(record) == 0) => {}
            Some(bits) => {
                let last = start + (u64::from(bits.shift) + u64::from(bits.width)).saturating_sub(1) / 8;
                let covered = &mut own[start as usize / 8..=last as usize / 8];
                covered.iter_mut().for_each(|class| class.merge(Eightbyte::Integer));
            }
        }
    }
    let filled = whole.iter_mut().zip(own).filter(|&(_, own)| own != Eightbyte::Empty);
    filled.for_each(|(class, own)| class.merge(own));
}

/// gcc classifies the first element, and repeats the answer over the array.
fn classify_array(types: &Types, element: tree::Type, bytes: std::ops::Range<u64>, whole: &mut [Eightbyte; 2]) {
    let mut first = [Eightbyte::Empty; 2];
    classify(types, element, bytes.start, &mut first);
    if first == [Eightbyte::Empty; 2] {
        return;
    }
    let (start, end) = (bytes.start as usize / 8, bytes.end.div_ceil(8) as usize);
    let period = (bytes.start % 8 + types.size(element)).div_ceil(8) as usize;
    (start..end).for_each(|index| whole[index].merge(first[start + (index - start) % period]));
}

/// The classes of a number, a pointer or a vector. The second counts only if it is large enough.
fn scalar_classes(types: &Types, ty: tree::Type) -> [Eightbyte; 2] {
    use Eightbyte::*;
    if let TypeKind::Vector { element, length } = types.kind(ty) {
        return match types.shape(element) {
            Shape::Float(_) if length == 1 => [Memory; 2],
            Shape::Integer { .. } if types.size(ty) < 8 => [Integer; 2],
            _ => [Sse, SseUp],
        };
    }
    match types.shape(ty) {
        Shape::Float(FloatFormat::Extended) => [X87, X87Up],
        Shape::Float(_) => [Sse, SseUp],
        _ => [Integer; 2],
    }
}
