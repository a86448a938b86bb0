//! The arithmetic and bitwise operators (C23 6.5.6 to 6.5.13), on numbers, pointers and vectors.

use super::conversion::VOID_VALUE;
use crate::Parser;
use crate::constant::{Outcome, integer};
use crate::report::messages;
use crate::tree::*;
use base::language::Standard;
use base::source::Position;

messages! {
    INVALID_OPERANDS = error("invalid operands to binary '{}': '{}' and '{}'");
    INCOMPLETE_POINTEE = error("arithmetic on a pointer to the incomplete type '{}'");
    SIZELESS_POINTEE = violation(PointerArith, "pointer of type '{}' used in arithmetic");
    EMPTY_POINTEE = error("subtraction of pointers to '{}', whose size is zero");
    TRUNCATED_SCALAR = error("converting the scalar '{}' to the vector '{}' would truncate it");
    OVERFLOW = warning(Overflow, "integer overflow in an expression of type '{}' results in {}");
    DIVISION_BY_ZERO = warning(DivByZero, "division by zero");
    POINTER_LENGTH = warning(SizeofPointerDiv, "dividing the size of the pointer '{}' does not give an array's length");
    NEGATIVE_SHIFT = warning(ShiftCountNegative, "shift count is negative");
    WIDE_SHIFT = warning(ShiftCountOverflow, "shift count is not less than the width of '{}'");
}

/// The operands of a binary operator, converted, and the type that it works in.
pub(super) struct Operands {
    pub left: ExpressionId,
    pub right: ExpressionId,
    pub ty: Type,
}

fn needs_integers(operator: BinaryOperator) -> bool {
    use BinaryOperator::*;
    !matches!(operator, Add | Subtract | Multiply | Divide)
}

fn is_shift(operator: BinaryOperator) -> bool {
    matches!(operator, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight)
}

impl Parser<'_> {
    pub(crate) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
        position: Position,
    ) -> ExpressionId {
        let (left, right) = (self.value(left), self.value(right));
        let Some(Operands { left, right, ty }) = self.arithmetic_operands(operator, left, right, position) else {
            return self.pointer_arithmetic(operator, left, right, position);
        };
        let constants = self.unit.constant(right).and_then(|right| Some((self.unit.constant(left)?, right)));
        match constants.and_then(|(left, right)| self.types().binary_number(operator, left, right, ty)) {
            // A floating exception is something that the program can see, so it has to happen.
            Some(outcome) if !(outcome.is_exceptional && self.types().is_float(ty) || self.rounds_at_run_time(ty)) => {
                let constant = self.folded_outcome(outcome, ty, position, [left, right]);
                if operator == BinaryOperator::ShiftLeft
                    && self.surroundings.unevaluated == 0
                    && constants.is_some_and(|(value, count)| self.is_undefined_shift(value, count, ty))
                {
                    self.flagged(constant, Flags::INHERITED);
                }
                constant
            }
            _ => self.add(ExpressionKind::Binary(operator, left, right), ty, position),
        }
    }

    /// Since C99, no set bit of a signed value may be shifted into the sign or beyond.
    fn is_undefined_shift(&self, value: u128, count: u128, ty: Type) -> bool {
        let needed = u128::from(128 - value.leading_zeros()) + count;
        self.types().is_signed(ty)
            && self.standard >= Standard::C99
            && needed >= self.types().width(ty).into()
            && !((value as i128) < 0 && self.context().language.wrapping)
    }

    #[inline]
    pub(super) fn folded_outcome(
        &mut self,
        outcome: Outcome,
        ty: Type,
        position: Position,
        operands: [ExpressionId; 2],
    ) -> ExpressionId {
        let constant = self.folded(outcome.bits, ty, position, operands);
        if outcome.is_exceptional && self.surroundings.unevaluated == 0 {
            if !self.context().language.wrapping {
                self.report(position, OVERFLOW, &[&ty, &(outcome.bits as i128)]);
            }
            self.flagged(constant, Flags::INHERITED);
        }
        constant
    }

    /// `None` unless both are numbers or vectors that suit the operator.
    #[inline]
    pub(super) fn arithmetic_operands(
        &mut self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
        position: Position,
    ) -> Option<Operands> {
        let (types, both) = (self.types(), [self.type_of(left), self.type_of(right)]);
        if both.iter().all(|&ty| types.is_integer(ty)) {
            let operands = if is_shift(operator) {
                let (left, right) = (self.promote(left), self.promote(right));
                Operands { left, right, ty: self.type_of(left) }
            } else {
                self.balanced(left, right)
            };
            self.check_right_operand(operator, &operands, position);
            Some(operands)
        } else if both.iter().all(|&ty| types.is_arithmetic(ty)) {
            (!needs_integers(operator)).then(|| self.mixed_operands(left, right))
        } else {
            let operands = self.vector_operands(left, right, is_shift(operator))?;
            let element = self.types().element(operands.ty)?;
            (self.types().is_integer(element) || !needs_integers(operator)).then_some(operands)
        }
    }

    /// The usual arithmetic conversions.
    #[inline]
    pub(super) fn balanced(&mut self, left: ExpressionId, right: ExpressionId) -> Operands {
        let ty = self.common_type(left, right);
        Operands { left: self.convert(left, ty), right: self.convert(right, ty), ty }
    }

    /// Like [`balanced`](Self::balanced), but a real operand stays real beside a complex one.
    #[inline(never)]
    fn mixed_operands(&mut self, left: ExpressionId, right: ExpressionId) -> Operands {
        let ty = self.common_type(left, right);
        let part = self.types().element(ty).unwrap_or(ty);
        let [left, right] = [left, right].map(|operand| {
            let is_complex = self.types().is_complex(self.type_of(operand));
            self.convert(operand, if is_complex { ty } else { part })
        });
        Operands { left, right, ty }
    }

    #[inline]
    fn check_right_operand(&mut self, operator: BinaryOperator, operands: &Operands, position: Position) {
        let message = match (operator, self.unit.integer(operands.right)) {
            (BinaryOperator::Divide | BinaryOperator::Remainder, Some(0)) => DIVISION_BY_ZERO,
            (BinaryOperator::Divide, Some(_)) => return self.check_length_idiom(operands, position),
            (_, Some(..0)) if is_shift(operator) => NEGATIVE_SHIFT,
            (_, Some(count)) if is_shift(operator) && count >= self.types().width(operands.ty).into() => WIDE_SHIFT,
            _ => return,
        };
        if self.surroundings.unevaluated == 0 {
            self.report(position, message, &[&operands.ty]);
        }
    }

    /// `sizeof p / sizeof *p`
    fn check_length_idiom(&mut self, operands: &Operands, position: Position) {
        let measured = |size| self.node(size).origin.filter(|_| self.node(size).flags.has(Flags::SIZE));
        let Some((whole, part)) = measured(operands.left).zip(measured(operands.right)) else { return };
        let (types, pointer) = (self.types(), self.type_of(whole));
        let is_parameter = matches!(self.node(whole).kind, ExpressionKind::Local(local) if self.unit.bodies.locals[local].is_array_parameter);
        let is_element =
            types.pointee(pointer).is_some_and(|it| types.are_compatible_unqualified(it, self.type_of(part)));
        if is_element && !is_parameter && self.surroundings.unevaluated == 0 {
            self.report(position, POINTER_LENGTH, &[&pointer]);
        }
    }

    /// Two vectors must have lanes alike but for their sign. A scalar goes into every lane.
    #[inline(never)]
    pub(super) fn vector_operands(
        &mut self,
        left: ExpressionId,
        right: ExpressionId,
        is_shift: bool,
    ) -> Option<Operands> {
        let (types, ours, theirs) = (self.types(), self.type_of(left), self.type_of(right));
        match (types.kind(ours), types.kind(theirs)) {
            (TypeKind::Vector { element, length }, TypeKind::Vector { element: other, length: other_length }) => {
                let are_alike = length == other_length
                    && types.size(element) == types.size(other)
                    && types.is_float(element) == types.is_float(other);
                let ty = if is_shift || types.is_signed(other) || !types.is_signed(element) { ours } else { theirs };
                are_alike.then(|| Operands { left: self.convert(left, ty), right: self.convert(right, ty), ty })
            }
            (TypeKind::Vector { .. }, _) => {
                Some(Operands { left, right: self.splat(right, ours, is_shift)?, ty: ours })
            }
            (_, TypeKind::Vector { .. }) => {
                Some(Operands { left: self.splat(left, theirs, false)?, right, ty: theirs })
            }
            _ => None,
        }
    }

    fn splat(&mut self, scalar: ExpressionId, vector: Type, may_truncate: bool) -> Option<ExpressionId> {
        let (types, Expression { ty, position, .. }) = (self.types(), *self.node(scalar));
        let element = types.element(vector)?;
        if !(types.is_integer(ty) || types.is_float(ty) && types.is_float(element)) {
            return None;
        }
        let survives = |bits, through| {
            types.convert_number(bits, ty, through).and_then(|there| types.convert_number(there, through, ty))
                == Some(bits)
        };
        let is_exact = match self.unit.constant(scalar) {
            Some(bits) => [true, false].into_iter().any(|signed| survives(bits, types.with_sign(element, signed))),
            None => types.size(ty) + u64::from(types.is_float(element) && !types.is_float(ty)) <= types.size(element),
        };
        if !is_exact && !may_truncate {
            self.report(position, TRUNCATED_SCALAR, &[&ty, &vector]);
        }
        let lane = self.convert(scalar, element);
        Some(self.add(ExpressionKind::Splat(lane), vector, position))
    }

    fn pointer_arithmetic(
        &mut self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
        position: Position,
    ) -> ExpressionId {
        let (types, ours, theirs) = (self.types(), self.type_of(left), self.type_of(right));
        match (operator, types.pointee(ours), types.pointee(theirs)) {
            (BinaryOperator::Add | BinaryOperator::Subtract, Some(_), None) if types.is_integer(theirs) => {
                self.pointer_offset(left, right, operator == BinaryOperator::Subtract, position)
            }
            (BinaryOperator::Add, None, Some(_)) if types.is_integer(ours) => {
                self.pointer_offset(right, left, false, position)
            }
            (BinaryOperator::Subtract, Some(ours), Some(theirs)) if types.are_compatible_pointees(ours, theirs) => {
                if types.is_unsized_array(theirs) && types.is_complete(ours) {
                    return self.fail(position, INCOMPLETE_POINTEE, &[&theirs]);
                }
                self.check_array_qualifiers(ours, theirs, position);
                self.pointer_difference(left, right, position)
            }
            _ => self.invalid_operands(operator.spelling(), left, right, position),
        }
    }

    #[cold]
    pub(super) fn invalid_operands(
        &mut self,
        operator: &str,
        left: ExpressionId,
        right: ExpressionId,
        position: Position,
    ) -> ExpressionId {
        let (ours, theirs) = (self.type_of(left), self.type_of(right));
        if self.types().is_void(ours) || self.types().is_void(theirs) {
            return self.fail(position, VOID_VALUE, &[]);
        }
        self.fail(position, INVALID_OPERANDS, &[&operator, &ours, &theirs])
    }

    /// The distance between neighbours that a pointer of this type points to, if it is a constant.
    #[inline]
    pub(super) fn stride(&mut self, pointer: Type, position: Position) -> Option<u64> {
        let types = self.types();
        let pointee = types.pointee(pointer)?;
        if types.is_void(pointee) || types.is_function(pointee) {
            self.report(position, SIZELESS_POINTEE, &[&pointer]);
        } else if !types.is_complete(pointee) {
            self.report(position, INCOMPLETE_POINTEE, &[&pointee]);
            return None;
        }
        (!self.types().has_variable_size(pointee)).then(|| self.types().size(pointee))
    }

    #[inline]
    pub(super) fn pointer_offset(
        &mut self,
        pointer: ExpressionId,
        index: ExpressionId,
        subtract: bool,
        position: Position,
    ) -> ExpressionId {
        let (ty, index) = (self.type_of(pointer), self.convert(index, self.types().ptrdiff_type()));
        if let (Some(stride), Some(base)) = (self.stride(ty, position), self.unit.constant(pointer))
            && let Some(count) = self.unit.constant(index)
        {
            let distance = if subtract { count.wrapping_neg() } else { count }.wrapping_mul(stride.into());
            return self.folded(
                integer::wrap(self.types().shape(ty), base.wrapping_add(distance)),
                ty,
                position,
                [pointer, index],
            );
        }
        self.add(ExpressionKind::PointerOffset { pointer, index, subtract }, ty, position)
    }

    fn pointer_difference(&mut self, left: ExpressionId, right: ExpressionId, position: Position) -> ExpressionId {
        let (pointer, ty) = (self.type_of(left), self.types().ptrdiff_type());
        match (self.stride(pointer, position), self.unit.constant(left), self.unit.constant(right)) {
            (Some(0), ..) => self.fail(position, EMPTY_POINTEE, &[&self.types().pointee(pointer).unwrap_or(pointer)]),
            (Some(stride), Some(to), Some(from)) => {
                let distance = integer::wrap(self.types().shape(ty), to.wrapping_sub(from)) as i128;
                self.folded((distance / i128::from(stride)) as u128, ty, position, [left, right])
            }
            _ => self.add(ExpressionKind::PointerDifference(left, right), ty, position),
        }
    }
}
