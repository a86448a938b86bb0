//! Relational and equality operators (C23 6.5.9, 6.5.10).

use super::operator::Operands;
use crate::Parser;
use crate::report::messages;
use crate::tree::*;
use base::language::Standard;
use base::source::Position;

messages! {
    DISTINCT_POINTERS = violation(CompareDistinctPointerTypes, "comparison of the distinct pointer types '{}' and '{}' lacks a cast");
    POINTER_AND_INTEGER = violation(Unnamed, "comparison between a pointer and an integer");
    ORDERED_WITH_ZERO = warning(Extra, "ordered comparison of a pointer with integer zero");
}

impl Parser<'_> {
    pub(crate) fn compare(
        &mut self,
        comparison: Comparison,
        left: ExpressionId,
        right: ExpressionId,
        position: Position,
    ) -> ExpressionId {
        let (left, right) = (self.value(left), self.value(right));
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let (types, both) = (self.types(), [self.type_of(left), self.type_of(right)]);
        let operands = if both.iter().all(|&ty| types.is_real(ty) || is_equality && types.is_complex(ty)) {
            Some(self.balanced(left, right))
        } else if both.iter().any(|&ty| types.is_vector(ty)) {
            self.vector_operands(left, right, false)
        } else {
            self.pointer_operands(is_equality, left, right, position)
        };
        let Some(Operands { left, right, ty }) = operands else {
            return self.invalid_operands(comparison.spelling(), left, right, position);
        };
        if let Some(second) = self.unit.constant(right)
            && let Some(first) = self.unit.constant(left)
        {
            return self.folded(
                self.types().compare_numbers(comparison, first, second, ty).into(),
                Type::INT,
                position,
                [left, right],
            );
        }
        let result = self.truth_type(ty);
        self.add(ExpressionKind::Compare(comparison, left, right), result, position)
    }

    /// Comparing vectors gives a vector of signed integers as wide as their lanes.
    #[inline]
    fn truth_type(&mut self, ty: Type) -> Type {
        let types = &mut self.unit.types;
        let TypeKind::Vector { element, length } = types.kind(ty) else { return Type::INT };
        types.vector_of(types.integer_of_size(types.size(element), true).unwrap_or(Type::INT), length)
    }

    #[inline(never)]
    fn pointer_operands(
        &mut self,
        is_equality: bool,
        left: ExpressionId,
        right: ExpressionId,
        position: Position,
    ) -> Option<Operands> {
        let (types, ours, theirs) = (self.types(), self.type_of(left), self.type_of(right));
        let (ty, other) = match (types.pointee(ours), types.pointee(theirs)) {
            (Some(first), Some(second)) => {
                self.check_compared_pointers(is_equality, [(left, first), (right, second)], position);
                return Some(Operands { left, right, ty: ours });
            }
            (Some(_), None) => (ours, right),
            (None, Some(_)) => (theirs, left),
            _ if is_equality && self.is_null_constant(left) && self.is_null_constant(right) => {
                (Type::NULL_POINTER, left)
            }
            _ => return None,
        };
        match (self.is_null_constant(other), self.types().is_integer(self.type_of(other))) {
            (true, _) if is_equality => {}
            (true, true) => {
                self.extension(position, "ordered comparison of a pointer with integer zero");
                self.report(position, ORDERED_WITH_ZERO, &[]);
            }
            (false, true) => _ = self.report(position, POINTER_AND_INTEGER, &[]),
            (_, false) => return None,
        }
        Some(Operands { left: self.convert(left, ty), right: self.convert(right, ty), ty })
    }

    /// Before C23 the qualifiers belong to an array's elements, so these pointees are not even compatible.
    #[inline]
    pub(super) fn check_array_qualifiers(&mut self, first: Type, second: Type, position: Position) {
        if first.qualifiers() != second.qualifiers() && self.types().is_array(first) {
            self.since(Standard::C23, position, "mixing pointers to arrays with different qualifiers");
        }
    }

    #[inline]
    fn check_compared_pointers(&mut self, is_equality: bool, sides: [(ExpressionId, Type); 2], position: Position) {
        let (types, [(left, first), (right, second)]) = (self.types(), sides);
        let has_function = types.is_function(first) || types.is_function(second);
        if types.are_compatible_pointees(first, second) {
            if has_function && !is_equality {
                self.extension(position, "ordered comparisons of pointers to functions");
            } else if !is_equality && types.is_complete(first) != types.is_complete(second) {
                self.since(Standard::C11, position, "ordering pointers to a complete and an incomplete type");
            }
            self.check_array_qualifiers(first, second, position);
        } else if !is_equality || !(types.is_plain_void(first) || types.is_plain_void(second)) {
            self.report(position, DISTINCT_POINTERS, &[&self.type_of(left), &self.type_of(right)]);
        } else if has_function && !self.is_null_constant(left) && !self.is_null_constant(right) {
            self.extension(position, "comparing 'void *' with a function pointer");
        }
    }
}
