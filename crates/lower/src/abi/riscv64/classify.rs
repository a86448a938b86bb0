//! Flattening a value into the one or two numbers that it holds, to see whether floating-point registers suit it.

use crate::abi::Class;
use crate::operand::float_type;
use ir::Type;
use smallvec::SmallVec;
use syntax::tree::{self, Length, Shape, TypeKind, Types};
use target::FloatFormat::{Double, Single};

/// The offset and type of each.
pub type Numbers = SmallVec<[(i32, Type); 2]>;

/// `None` unless it is one float, two floats, or a float and an integer.
#[inline]
pub fn flatten(types: &Types, class: Class) -> Option<Numbers> {
    let mut numbers = Numbers::new();
    match class {
        Class::Scalar(Shape::Float(format @ (Single | Double))) => numbers.push((0, float_type(format))),
        Class::Scalar(_) => return None,
        Class::Object(ty) => {
            // Whatever empty members are beside it, a number that fills an aligned struct travels alone.
            let member = types.filling_member(ty);
            let is_alone = types.is_floating_inside(ty) && types.align(ty) >= types.align(member);
            add(types, if is_alone { member } else { ty }, 0, &mut numbers)?
        }
    }
    numbers.iter().any(|(_, ty)| !ty.is_integer()).then_some(numbers)
}

fn add(types: &Types, ty: tree::Type, offset: u64, numbers: &mut Numbers) -> Option<()> {
    let mut repeat = |element, count| {
        (0..count).try_for_each(|index| add(types, element, offset + index * types.size(element), numbers))
    };
    match (types.kind(ty), types.shape(ty)) {
        (TypeKind::Record(_), _) if !types.record(ty)?.is_union => add_fields(types, ty, offset, numbers),
        (TypeKind::Array { element, length: Length::Known(length) }, _) if types.size(ty) > 0 => {
            repeat(element, length)
        }
        (TypeKind::Complex(part), _) if types.is_float(part) => repeat(part, 2),
        (_, Shape::Float(format @ (Single | Double))) => add_number(offset, float_type(format), numbers),
        (_, Shape::Integer { size: size @ ..=8, .. }) if types.is_integer(ty) => {
            add_number(offset, Type::integer(size.into()), numbers)
        }
        _ => None,
    }
}

fn add_fields(types: &Types, record: tree::Type, offset: u64, numbers: &mut Numbers) -> Option<()> {
    types.fields_of(record).iter().map(|&id| &types.fields[id]).try_for_each(|field| match field.bits {
        None => add(types, field.ty, offset + field.offset, numbers),
        Some(bits) if bits.width == 0 => Some(()),
        Some(bits) if bits.width > 64 => None,
        Some(bits) => add_number(offset + field.offset, Type::integer(bits.width.div_ceil(8).into()), numbers),
    })
}

fn add_number(offset: u64, ty: Type, numbers: &mut Numbers) -> Option<()> {
    numbers.push((offset.try_into().ok()?, ty));
    (numbers.len() <= 2).then_some(())
}
