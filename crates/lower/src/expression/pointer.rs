//! Pointer arithmetic, which counts in elements.

use crate::body::Body;
use ir::{Binary, Unary, Value};
use syntax::tree::{self, ExpressionId};

impl Body<'_> {
    pub fn pointee_type(&self, pointer: tree::Type) -> tree::Type {
        self.types.pointee(pointer).expect("the tree's types make this a pointer")
    }

    /// The distance in bytes that a pointer of type `pointer` moves for `index`.
    pub fn scaled(&mut self, index: Value, pointer: tree::Type, negate: bool) -> Value {
        let size = self.size_of(self.pointee_type(pointer));
        let bytes = self.multiply(index, size);
        match self.builder.function.constant(bytes) {
            _ if !negate => bytes,
            Some(bytes) => self.word_constant(bytes.wrapping_neg()),
            None => self.builder.unary(Unary::Negate, self.word, bytes),
        }
    }

    pub fn multiply(&mut self, count: Value, size: Value) -> Value {
        let function = &self.builder.function;
        match (function.constant(count), function.constant(size)) {
            (Some(count), Some(size)) => self.word_constant(count.wrapping_mul(size)),
            (_, Some(size @ 1..)) if size.count_ones() == 1 => {
                self.builder.binary_with(Binary::ShiftLeft, count, size.ilog2().into())
            }
            _ => self.builder.binary(Binary::Multiply, count, size),
        }
    }

    /// It is always an addition, which is how the optimizer tells it from the distance between pointers.
    pub(super) fn offset_pointer(&mut self, pointer: Value, index: Value, ty: tree::Type, subtract: bool) -> Value {
        let bytes = self.scaled(index, ty, subtract);
        self.builder.binary(Binary::Add, pointer, bytes)
    }

    pub(super) fn pointer_difference(&mut self, left: ExpressionId, right: ExpressionId) -> Value {
        let (end, start) = (self.value(left).scalar(), self.value(right).scalar());
        let bytes = self.builder.binary(Binary::Subtract, end, start);
        let size = self.size_of(self.pointee_type(self.type_of(left)));
        let Some(size @ 1..) = self.builder.function.constant(size) else {
            return self.builder.binary(Binary::SignedDivide, bytes, size);
        };
        // The division is exact, so it is a shift and then a product with the odd factor's inverse.
        // Each step of Newton's method doubles the inverse's correct bits.
        let (twos, odd) = (size.trailing_zeros(), size >> size.trailing_zeros());
        let shifted = self.builder.binary_with(Binary::SignedShiftRight, bytes, twos.into());
        if odd == 1 {
            return shifted;
        }
        let inverse = (0..5).fold(odd, |guess, _| guess.wrapping_mul(2i64.wrapping_sub(odd.wrapping_mul(guess))));
        self.builder.binary_with(Binary::Multiply, shifted, inverse)
    }
}
