//! Builtins that look at a float's sign, or compare floats without raising an exception.

use crate::body::Body;
use crate::expression::Typed;
use crate::operand::Operand;
use ir::{Binary, Condition, Value};
use syntax::tree::{self, Builtin, Shape};

impl Body<'_> {
    pub(super) fn float_builtin(&mut self, builtin: Builtin, operands: &[Typed], ty: tree::Type) -> Operand {
        let Shape::Float(format) = self.types.shape(operands[0].1) else {
            unreachable!("the parser allows only real operands")
        };
        let (first, second) = (operands[0].0.scalar(), operands[operands.len() - 1].0.scalar());
        let truth = match builtin {
            Builtin::AbsoluteValue => return self.absolute_float(first, format).into(),
            Builtin::CopySign => return self.copy_sign(first, second).into(),
            Builtin::SignBit => {
                let (top, _) = self.top_bits(first);
                self.is_negative(top.into())
            }
            Builtin::QuietCompare(comparison) => {
                let is_unordered = self.float_test(Condition::Unordered, first, second, format);
                let if_unordered =
                    |body: &mut Self| body.integer_constant(4, (comparison == tree::Comparison::NotEqual).into());
                self.choose(is_unordered, if_unordered, |body| {
                    body.float_compare(comparison, first, second, format).into()
                })
                .scalar()
            }
            _ => self.float_test(Condition::Unordered, first, second, format),
        };
        self.truth_as(truth, ty)
    }

    fn copy_sign(&mut self, magnitude: Value, signed: Value) -> Value {
        let (donor, _) = self.top_bits(signed);
        self.edit_sign(magnitude, |body, top, sign| {
            let (rest, sign) =
                (body.builder.binary_with(Binary::And, top, !sign), body.builder.binary_with(Binary::And, donor, sign));
            body.builder.binary(Binary::Or, rest, sign)
        })
    }
}
