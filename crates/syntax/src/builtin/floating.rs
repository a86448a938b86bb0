//! The builtins behind `<math.h>`'s macros, written as comparisons that raise no exception.

use super::Call;
use super::intrinsic::Class;
use crate::Parser;
use crate::constant::float;
use crate::tree::*;
use base::source::Position;
use target::FloatFormat;

impl Parser<'_> {
    pub(super) fn float_constant(
        &mut self,
        value: impl FnOnce(FloatFormat) -> u128,
        ty: Type,
        position: Position,
    ) -> ExpressionId {
        match self.types().shape(ty) {
            Shape::Float(format) => self.number(value(format), ty, position),
            _ => self.error_node(position),
        }
    }

    /// The string spells the payload as an integer constant does.
    pub(super) fn not_a_number(
        &mut self,
        text: ExpressionId,
        is_quiet: bool,
        ty: Type,
        position: Position,
    ) -> Option<ExpressionId> {
        let payload = preprocess::literal::integer(self.known_text(text)?).ok()?.value;
        Some(self.float_constant(|format| float::not_a_number(format, payload, is_quiet), ty, position))
    }

    pub(super) fn integer_power(&mut self, call: Call, ty: Type) -> Option<ExpressionId> {
        let (TypeKind::Float(real), Shape::Float(format)) = (self.types().kind(ty), self.types().shape(ty)) else {
            return None;
        };
        let mode = ["hf", "sf", "df", "xf", "tf"][format as usize];
        Some(self.support_call(&format!("__powi{mode}2"), "rri", real, call.arguments, call.position))
    }

    fn quiet(&mut self, comparison: Comparison, value: ExpressionId, bound: fn(FloatFormat) -> u128) -> ExpressionId {
        let (ty, position) = (self.type_of(value), self.node(value).position);
        let bound = self.float_constant(bound, ty, position);
        self.builtin_node(Builtin::QuietCompare(comparison), &[value, bound], Type::INT, position)
    }

    pub(super) fn classify(&mut self, class: Class, call: Call) -> Option<ExpressionId> {
        let last = call.arguments.len() - 1;
        if !self.types().is_float(self.type_of(call.arguments[last])) {
            return self.bad_argument(call, last, "of a real floating type");
        }
        if let Some(index) = call.arguments[..last].iter().position(|&answer| self.unit.constant(answer).is_none()) {
            return self.bad_argument(call, index, "a constant");
        }
        let (first, value) = self.saved(call.arguments[last]);
        let result = self.class_test(class, value, call);
        Some(self.sequence(first, result))
    }

    /// `value` may be evaluated many times.
    fn class_test(&mut self, class: Class, value: ExpressionId, call: Call) -> ExpressionId {
        let position = call.position;
        let magnitude = self.builtin_node(Builtin::AbsoluteValue, &[value], self.type_of(value), position);
        match class {
            Class::NotANumber => self.builtin_node(Builtin::IsUnordered, &[value, value], Type::INT, position),
            Class::Negative => self.builtin_node(Builtin::SignBit, &[value], Type::INT, position),
            Class::Infinite => self.quiet(Comparison::Greater, magnitude, float::largest),
            Class::Finite => self.quiet(Comparison::LessOrEqual, magnitude, float::largest),
            Class::SignedInfinite => {
                let above = self.quiet(Comparison::Greater, value, float::largest);
                let below = self.quiet(Comparison::Less, value, |format| float::negate(format, float::largest(format)));
                self.binary(BinaryOperator::Subtract, above, below, position)
            }
            Class::Normal => {
                let is_finite = self.class_test(Class::Finite, value, call);
                let is_large = self.quiet(Comparison::GreaterOrEqual, magnitude, float::smallest_normal);
                self.logical(true, is_finite, is_large, position)
            }
            // The other arguments are the answers for a NaN, an infinity, a normal number, a subnormal and zero.
            Class::Any => {
                let [is_nan, is_infinite, is_normal] = [Class::NotANumber, Class::Infinite, Class::Normal]
                    .map(|class| self.class_test(class, value, call));
                let tests = [is_nan, is_infinite, is_normal, self.quiet(Comparison::Greater, magnitude, |_| 0)];
                let cases = tests.into_iter().zip(call.arguments).rev();
                cases.fold(call.arguments[4], |otherwise, (test, &answer)| {
                    self.choice(test, answer, otherwise, position)
                })
            }
        }
    }

    /// `isless` and its kin. `NotEqual` stands for `islessgreater`, which is false of a NaN.
    pub(super) fn quiet_comparison(&mut self, comparison: Option<Comparison>, call: Call) -> Option<ExpressionId> {
        let (types, &[left, right], position) = (self.types(), call.arguments.first_chunk()?, call.position);
        let both = [self.type_of(left), self.type_of(right)];
        if !both.iter().all(|&ty| types.is_real(ty)) || !both.iter().any(|&ty| types.is_float(ty)) {
            return self.bad_argument(call, 0, "of a real floating type");
        }
        let ty = self.common_type(left, right);
        let operands = [self.convert(left, ty), self.convert(right, ty)];
        if comparison != Some(Comparison::NotEqual) {
            return Some(self.builtin_node(
                comparison.map_or(Builtin::IsUnordered, Builtin::QuietCompare),
                &operands,
                Type::INT,
                position,
            ));
        }
        let [(first, left), (second, right)] = operands.map(|operand| self.saved(operand));
        let [less, greater] = [Comparison::Less, Comparison::Greater].map(|comparison| {
            self.builtin_node(Builtin::QuietCompare(comparison), &[left, right], Type::INT, position)
        });
        let either = self.binary(BinaryOperator::Or, less, greater, position);
        let either = self.sequence(second, either);
        Some(self.sequence(first, either))
    }

    /// `__builtin_tgmath(functions..., arguments...)` calls the function that suits the arguments (C23 7.27).
    pub(super) fn type_generic_call(&mut self, call: Call) -> Option<ExpressionId> {
        let types = self.types();
        let signature = |&function: &ExpressionId| types.signature(types.pointee(self.type_of(function))?);
        let count = call.arguments.first().and_then(signature).map_or(0, |signature| signature.parameters.len());
        let (functions, arguments) = call.arguments.split_at(call.arguments.len().saturating_sub(count));
        let signatures: Option<Vec<Signature>> = functions.iter().map(signature).collect();
        let Some(signatures) = signatures.filter(|all| {
            count > 0 && all.len() >= 2 && all.iter().all(|each| each.parameters.len() == count && !each.is_variadic)
        }) else {
            return self.bad_argument(call, 0, "one of several functions with the same number of parameters");
        };
        let parameter =
            |signature: &Signature, index: usize| types.plain(types.type_lists[signature.parameters][index]);
        let varying: Vec<usize> = (0..count)
            .filter(|&index| signatures.iter().any(|each| parameter(each, index) != parameter(&signatures[0], index)))
            .collect();
        let given = varying.iter().map(|&index| self.type_of(arguments[index]));
        let is_complex = given.clone().any(|ty| types.is_complex(ty));
        let part = |ty| types.element(ty).unwrap_or(ty);
        let real = given
            .map(|ty| if types.is_float(part(ty)) { part(ty) } else { Type::DOUBLE })
            .reduce(|a, b| types.common_real(a, b));
        let Some(real) = real else {
            return self.bad_argument(call, 0, "a function whose parameters differ from the others'");
        };
        let offers = signatures.iter().map(|signature| parameter(signature, varying[0])).zip(functions);
        let suitable =
            offers.filter(|&(ty, _)| (types.is_complex(ty) || !is_complex) && types.size(part(ty)) >= types.size(real));
        match suitable.min_by_key(|&(ty, _)| (types.plain(part(ty)) != types.plain(real), types.is_complex(ty))) {
            Some((_, &function)) => Some(self.call_with(function, arguments, call.position)),
            None => self.bad_argument(call, functions.len(), "of a type that one of the functions takes"),
        }
    }
}
