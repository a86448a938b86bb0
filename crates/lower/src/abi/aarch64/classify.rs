//! Which kind of register a value travels in (AAPCS64 6.8.2).

use crate::abi::{Class, homogeneous};
use crate::operand::float_type;
use ir::Type;
use syntax::tree::{Shape, Types};

#[derive(Clone, Copy)]
pub struct Argument {
    pub is_float: bool,
    /// How many registers it takes, and how many of its bytes go in each.
    pub count: u8,
    pub stride: u8,
    /// What each register holds.
    pub ty: Type,
    /// 8 or 16: the alignment that it has on the stack.
    pub align: u32,
}

impl Argument {
    pub const POINTER: Argument = Argument { is_float: false, count: 1, stride: 8, ty: Type::I64, align: 8 };

    pub fn size(self) -> u32 {
        u32::from(self.count * self.stride).next_multiple_of(8)
    }
}

/// `None` if the value is too large, so that its address travels in its stead.
#[inline]
pub fn classify(types: &Types, class: Class) -> Option<Argument> {
    let floats =
        |stride: u8, count, align| Argument { is_float: true, count, stride, ty: Type::vector(stride.into()), align };
    Some(match class {
        Class::Scalar(Shape::Integer { size: 16, .. }) => Argument { count: 2, align: 16, ..Argument::POINTER },
        Class::Scalar(Shape::Integer { size, .. }) => {
            Argument { ty: Type::integer(size.into()).max(Type::I32), ..Argument::POINTER }
        }
        Class::Scalar(Shape::Float(format)) => {
            let size = float_type(format).size();
            floats(size as u8, 1, size.max(8))
        }
        Class::Scalar(_) => Argument { count: 0, ..Argument::POINTER },
        Class::Object(ty) => {
            let align = homogeneous::natural_align(types, ty).clamp(8, 16);
            match (homogeneous::members(types, ty), types.size(ty)) {
                (Some((stride, count)), _) => floats(stride, count, align),
                (None, size @ ..=16) => Argument { count: size.div_ceil(8) as u8, align, ..Argument::POINTER },
                _ => return None,
            }
        }
    })
}
