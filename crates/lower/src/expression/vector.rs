//! GNU's vector types. What the processor cannot do to a whole vector is done in memory, a lane at a time.

use super::Typed;
use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::Operand;
use ir::{Binary, Condition, Type, Unary};
use syntax::tree::{self, BinaryOperator, Comparison, ExpressionId, Shape, TypeKind, UnaryOperator};

impl Body<'_> {
    pub(super) fn element(&mut self, whole: Lvalue, ty: tree::Type, index: u64) -> Operand {
        let lvalue = self.displaced(whole.punned(), (index * self.types.size(ty)) as i64);
        self.load(lvalue, ty)
    }

    /// A new vector or complex number, whose elements `make` computes from their indices.
    pub(super) fn make_elements(
        &mut self,
        ty: tree::Type,
        element: tree::Type,
        mut make: impl FnMut(&mut Self, u64) -> Operand,
    ) -> Operand {
        let (whole, size) = (self.temporary(ty), self.types.size(element));
        for index in 0..self.types.size(ty) / size {
            let (operand, lvalue) = (make(self, index), self.displaced(whole, (index * size) as i64));
            self.store(lvalue, element, operand);
        }
        self.load(whole, ty)
    }

    pub(super) fn lane_type(&self, ty: tree::Type) -> tree::Type {
        if let TypeKind::Vector { element, .. } = self.types.kind(ty) { element } else { ty }
    }

    /// A scalar, such as a shift count, is the same in every lane.
    fn lane(&mut self, (operand, ty): Typed, index: u64) -> Typed {
        let Operand::Memory(whole) = operand else { return (operand, ty) };
        (self.element(whole, self.lane_type(ty), index), self.lane_type(ty))
    }

    /// Puts a vector in memory, where its lanes can be reached.
    fn unpacked(&mut self, (operand, ty): Typed) -> Typed {
        (if self.types.is_vector(ty) { Operand::Memory(self.in_memory(operand, ty)) } else { operand }, ty)
    }

    fn make_vector(&mut self, ty: tree::Type, make: impl FnMut(&mut Self, u64) -> Operand) -> Operand {
        self.make_elements(ty, self.lane_type(ty), make)
    }

    pub(super) fn splat(&mut self, element: ExpressionId, ty: tree::Type) -> Operand {
        let element = self.value(element);
        self.packed_splat(element, ty).map_or_else(|| self.make_vector(ty, |_, _| element), Operand::Scalar)
    }

    pub(super) fn vector_unary(&mut self, operator: UnaryOperator, operand: Operand, ty: tree::Type) -> Operand {
        if let Some(result) = self.packed_unary(operator, operand, ty) {
            return result.into();
        }
        let operand = self.unpacked((operand, ty));
        self.make_vector(ty, |body, index| {
            let (lane, ty) = body.lane(operand, index);
            body.unary(operator, lane, ty)
        })
    }

    pub(super) fn vector_binary(
        &mut self,
        operator: BinaryOperator,
        left: Typed,
        right: Typed,
        ty: tree::Type,
    ) -> Operand {
        if let Some(result) = self.packed_binary(operator, (left.0, ty), right) {
            return result.into();
        }
        let (left, right) = (self.unpacked(left), self.unpacked(right));
        self.make_vector(ty, |body, index| {
            let (left, right) = (body.lane(left, index), body.lane(right, index));
            match body.types.shape(left.1) {
                Shape::Integer { .. } => body.wrapping(operator, left.0, right.0, body.integer(left.1)),
                _ => body.binary(operator, left, right, left.1),
            }
        })
    }

    pub(super) fn vector_compare(
        &mut self,
        comparison: Comparison,
        left: Typed,
        right: Typed,
        ty: tree::Type,
    ) -> Operand {
        if let Some(result) = self.packed_compare(comparison, left, right) {
            return result.into();
        }
        let (left, right) = (self.unpacked(left), self.unpacked(right));
        self.make_vector(ty, |body, index| {
            let (left, right) = (body.lane(left, index), body.lane(right, index));
            let truth = body.compare(comparison, left, right);
            let mask = body.builder.unary(Unary::Negate, Type::I32, truth);
            body.resize_integer(mask.into(), true, body.types.size(body.lane_type(ty)) as u8)
        })
    }

    pub fn convert_vector(&mut self, vector: Typed, ty: tree::Type) -> Operand {
        let vector = self.unpacked(vector);
        self.make_vector(ty, |body, index| {
            let (lane, from) = body.lane(vector, index);
            body.convert(lane, from, body.lane_type(ty))
        })
    }

    pub fn shuffle(&mut self, first: Typed, second: Typed, mask: Typed, ty: tree::Type) -> Operand {
        let [first, second, mask] = [first, second, mask].map(|vector| self.unpacked(vector));
        let lane_size = self.types.size(self.lane_type(ty));
        let [first_lanes, second_lanes] = [first, second].map(|(_, ty)| (self.types.size(ty) / lane_size) as i64);
        let [first, second] = [first, second].map(|(vector, _)| self.address_of(vector.memory()));
        let second = self.builder.binary_with(Binary::Add, second, -first_lanes * lane_size as i64);
        self.make_vector(ty, |body, index| {
            let chosen = body.lane(mask, index).0.low();
            let chosen = body.builder.resize(chosen, body.word, false);
            let (total, size) = (body.word_constant(first_lanes + second_lanes), body.word_constant(lane_size as i64));
            let chosen =
                body.wrapping(BinaryOperator::Remainder, chosen.into(), total.into(), body.word_integer()).scalar();
            let is_in_first = body.builder.compare_with(Condition::Below, chosen, first_lanes);
            let (start, offset) = (body.builder.select(is_in_first, first, second), body.multiply(chosen, size));
            let address = body.builder.binary(Binary::Add, start, offset);
            body.load(Lvalue::untyped(address), body.lane_type(ty))
        })
    }
}
