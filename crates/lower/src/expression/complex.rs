//! Complex numbers: two parts in memory. A real operand has no imaginary part at all, rather than a
//! zero one, which matters for infinities and for the sign of zero (C17 annex G).

use super::Typed;
use super::float::float_mode;
use crate::abi::Class;
use crate::body::Body;
use crate::operand::Operand;
use ir::{Effect, Value};
use syntax::tree::BinaryOperator::{self, Add, Divide, Multiply, Subtract};
use syntax::tree::{self, Comparison, Shape, TypeKind, UnaryOperator};

impl Body<'_> {
    /// The type of each part, or a real type itself.
    pub fn real_type(&self, ty: tree::Type) -> tree::Type {
        if let TypeKind::Complex(part) = self.types.kind(ty) { part } else { ty }
    }

    fn parts(&mut self, (operand, ty): Typed) -> (Operand, Option<Operand>) {
        let Operand::Memory(whole) = operand else { return (operand, None) };
        let part = self.real_type(ty);
        (self.element(whole, part, 0), Some(self.element(whole, part, 1)))
    }

    fn both_parts(&mut self, typed: Typed) -> [Operand; 2] {
        let (real, imaginary) = self.parts(typed);
        [real, imaginary.unwrap_or_else(|| self.constant(self.types.shape(self.real_type(typed.1)), 0))]
    }

    pub fn make_complex(&mut self, parts: [Operand; 2], ty: tree::Type) -> Operand {
        self.make_elements(ty, self.real_type(ty), |_, index| parts[index as usize])
    }

    pub(super) fn convert_complex(&mut self, operand: Operand, from: tree::Type, to: tree::Type) -> Operand {
        let (source, target) = (self.real_type(from), self.real_type(to));
        let parts = self.both_parts((operand, from)).map(|part| self.convert(part, source, target));
        if self.types.shape(to) == Shape::Complex { self.make_complex(parts, to) } else { parts[0] }
    }

    pub(super) fn complex_unary(&mut self, operator: UnaryOperator, operand: Operand, ty: tree::Type) -> Operand {
        let ([real, imaginary], part) = (self.both_parts((operand, ty)), self.real_type(ty));
        let real = if operator == UnaryOperator::Negate { self.unary(operator, real, part) } else { real };
        let imaginary = self.unary(UnaryOperator::Negate, imaginary, part);
        self.make_complex([real, imaginary], ty)
    }

    pub(super) fn complex_binary(
        &mut self,
        operator: BinaryOperator,
        left: Typed,
        right: Typed,
        ty: tree::Type,
    ) -> Operand {
        let part = self.real_type(ty);
        let ((a, b), (c, d)) = (self.parts(left), self.parts(right));
        let apply = |body: &mut Self, left, right| body.binary(operator, (left, part), (right, part), part);
        let imaginary = match (operator, b, d) {
            (Add | Subtract, Some(b), Some(d)) => apply(self, b, d),
            (Add | Subtract, Some(only), None) | (Add, None, Some(only)) => only,
            (Subtract, None, Some(d)) => self.unary(UnaryOperator::Negate, d, part),
            (Multiply | Divide, Some(b), None) => apply(self, b, c),
            (Multiply, None, Some(d)) => apply(self, a, d),
            (_, None, None) => self.constant(self.types.shape(part), 0),
            _ => {
                let zero = self.constant(self.types.shape(part), 0);
                return self.complex_product(operator, [a, b.unwrap_or(zero), c, d.unwrap_or(zero)], ty);
            }
        };
        let real = apply(self, a, c);
        self.make_complex([real, imaginary], ty)
    }

    /// Multiplies or divides `a + bi` and `c + di`. For floats, libgcc sees to infinities and overflow.
    fn complex_product(&mut self, operator: BinaryOperator, [a, b, c, d]: [Operand; 4], ty: tree::Type) -> Operand {
        let part = self.real_type(ty);
        if let shape @ Shape::Float(format) = self.types.shape(part) {
            let name = format!("__{}{}c3", if operator == Multiply { "mul" } else { "div" }, float_mode(format));
            return self.call_support(
                &name,
                &[a, b, c, d].map(|part| (part, Class::Scalar(shape))),
                Class::Object(ty),
                Effect::None,
            );
        }
        let apply = |body: &mut Self, operator, left, right| body.binary(operator, (left, part), (right, part), part);
        let sum_of_products = |body: &mut Self, sign, [p, q, r, s]: [Operand; 4]| {
            let (first, second) = (apply(body, Multiply, p, q), apply(body, Multiply, r, s));
            apply(body, sign, first, second)
        };
        let parts = if operator == Multiply {
            [sum_of_products(self, Subtract, [a, c, b, d]), sum_of_products(self, Add, [a, d, b, c])]
        } else {
            let norm = sum_of_products(self, Add, [c, c, d, d]);
            [sum_of_products(self, Add, [a, c, b, d]), sum_of_products(self, Subtract, [b, c, a, d])]
                .map(|part| apply(self, Divide, part, norm))
        };
        self.make_complex(parts, ty)
    }

    pub(super) fn complex_compare(&mut self, comparison: Comparison, left: Typed, right: Typed) -> Value {
        let (part, left, right) = (self.real_type(left.1), self.both_parts(left), self.both_parts(right));
        let [real, imaginary] = [0, 1].map(|index| self.compare(comparison, (left[index], part), (right[index], part)));
        if comparison == Comparison::Equal { self.both(real, imaginary) } else { self.either(real, imaginary) }
    }
}
