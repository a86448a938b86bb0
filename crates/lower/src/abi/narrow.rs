//! What the conventions of the 32-bit machines share.

use super::{Class, Passing, Piece};
use crate::operand::float_type;
use ir::{Place, Type};
use smallvec::{SmallVec, smallvec};
use syntax::tree::Shape;

#[inline]
pub(super) fn words(count: u8, place: impl Fn(u8) -> Place) -> SmallVec<[Piece; 2]> {
    (0..count).map(|index| Piece::new(4 * index, Type::I32, place(index))).collect()
}

/// A value of `size` bytes that goes on the stack at `offset`.
#[inline]
pub(super) fn on_stack(class: Class, size: u32, offset: u32) -> Passing {
    match class {
        Class::Object(_) => Passing::Copy(Place::Object { offset, size }),
        Class::Scalar(Shape::Float(format)) => {
            Passing::Pieces(smallvec![Piece::new(0, float_type(format), Place::Stack(offset))])
        }
        Class::Scalar(_) => {
            Passing::Pieces(words(size.div_ceil(4) as u8, |index| Place::Stack(offset + 4 * u32::from(index))))
        }
    }
}
