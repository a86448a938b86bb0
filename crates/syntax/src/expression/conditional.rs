//! The operators that may skip an operand: `&&`, `||` and `?:` (C23 6.5.14 to 6.5.16). An operand
//! that a constant condition skips is left out of the tree.

use crate::Parser;
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::*;
use base::diagnostic::Warning;
use base::language::Standard;
use base::source::Position;
use preprocess::Kind;

messages! {
    MISMATCH = error("type mismatch in a conditional expression: '{}' and '{}'");
    POINTER_MISMATCH = violation(Unnamed, "pointer type mismatch in a conditional expression: '{}' and '{}'");
    POINTER_AND_INTEGER = violation(Unnamed, "pointer and integer mixed in a conditional expression");
}

impl Parser<'_> {
    /// `left` is already a condition.
    pub(crate) fn logical(
        &mut self,
        is_and: bool,
        left: ExpressionId,
        right: ExpressionId,
        position: Position,
    ) -> ExpressionId {
        let right = self.condition(right);
        match (self.constant_truth(left), self.constant_truth(right)) {
            (Some(first), Some(second)) => self.folded(
                if is_and { first && second } else { first || second }.into(),
                Type::INT,
                position,
                [left, right],
            ),
            (Some(first), None) if first != is_and => {
                let constant = self.int(first.into(), position);
                let flags = self.flags_after_skipping(left, right);
                self.flagged(constant, flags)
            }
            _ => self.add(
                if is_and { ExpressionKind::And(left, right) } else { ExpressionKind::Or(left, right) },
                Type::INT,
                position,
            ),
        }
    }

    /// What follows the `?`. In GNU's `a ?: b`, the condition is the middle operand too.
    pub(super) fn conditional(&mut self, condition: ExpressionId, position: Position) -> Parsed<ExpressionId> {
        let mut condition = self.condition(condition);
        let truth = self.constant_truth(condition);
        let (first, then) = if self.at(Kind::Colon) {
            self.extension(position, "omitting the middle operand of '?:'");
            let ty = if self.is_bit_field(condition) { self.promoted_type(condition) } else { self.type_of(condition) };
            let value = self.convert(condition, ty);
            let saved = self.saved(value);
            condition = saved.1;
            saved
        } else {
            (None, self.unevaluated_if(truth == Some(false), Self::expression)?)
        };
        self.expect(Kind::Colon)?;
        let otherwise = self.unevaluated_if(truth == Some(true), Self::conditional_expression)?;
        let choice = self.choice(condition, then, otherwise, position);
        Ok(self.sequence(first, choice))
    }

    pub(crate) fn choice(
        &mut self,
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
        position: Position,
    ) -> ExpressionId {
        let (then, otherwise) = (self.value(then), self.value(otherwise));
        let Some(ty) = self.choice_type(then, otherwise, position) else {
            return self.fail(position, MISMATCH, &[&self.type_of(then), &self.type_of(otherwise)]);
        };
        let Some(truth) = self.constant_truth(condition) else {
            let (then, otherwise) = (self.convert(then, ty), self.convert(otherwise, ty));
            return self.add(ExpressionKind::Conditional { condition, then, otherwise }, ty, position);
        };
        let (chosen, skipped) = if truth { (then, otherwise) } else { (otherwise, then) };
        let is_same = self.types().plain(self.type_of(chosen)) == self.types().plain(ty);
        let result = if is_same { self.rvalue(chosen) } else { self.conversion(chosen, ty) };
        let flags = self.flags_after_skipping(condition, skipped).and(self.looseness_of(ty));
        self.flagged(result, flags.and(Flags::SYNTHETIC))
    }

    /// How good a constant is left when a constant `condition` has skipped an operand. C89 forbids an operator with
    /// effects even there.
    fn flags_after_skipping(&self, condition: ExpressionId, skipped: ExpressionId) -> Flags {
        use ExpressionKind::{Assign, Call, Comma, Update};
        let has_effect =
            |node: &Expression| matches!(node.kind, Assign { .. } | Update { .. } | Call { .. } | Comma(..));
        if self.standard < Standard::C99
            && self.warns(Warning::Pedantic)
            && self.find_node(skipped, has_effect).is_some()
        {
            return Flags::INHERITED;
        }
        let is_strict = self.types().is_integer(self.type_of(condition)) && self.has_constant_form(skipped);
        self.node(condition).flags.only(Flags::INHERITED).and(if is_strict { Flags::NONE } else { Flags::LOOSE })
    }

    /// `n ? 8 / n + 1 : 0` is an integer constant expression even when `n` is 0.
    fn has_constant_form(&self, expression: ExpressionId) -> bool {
        use ExpressionKind::*;
        let is_foreign = |node: &Expression| match node.kind {
            Integer(_) | WideConstant(_) => node.flags.has(Flags::LOOSE),
            Unary(..) | Binary(..) | Compare(..) | And(..) | Or(..) | Conditional { .. } | Convert(_) | Comma(..) => {
                !self.types().is_integer(node.ty)
            }
            _ => true,
        };
        let node = self.node(expression);
        !is_foreign(node) && (matches!(node.kind, Integer(_)) || self.find_node(expression, is_foreign).is_none())
    }

    fn choice_type(&mut self, then: ExpressionId, otherwise: ExpressionId, position: Position) -> Option<Type> {
        let (types, ours, theirs) = (self.types(), self.type_of(then), self.type_of(otherwise));
        match (types.pointee(ours), types.pointee(theirs)) {
            _ if types.is_arithmetic(ours) && types.is_arithmetic(theirs) => Some(self.common_type(then, otherwise)),
            _ if ours.is_error() || theirs.is_error() => None,
            _ if types.is_void(ours) || types.is_void(theirs) => {
                if types.is_void(ours) != types.is_void(theirs) {
                    self.extension(position, "a conditional expression with only one void side");
                }
                Some(Type::VOID)
            }
            (Some(_), _) if self.is_null_constant(otherwise) => Some(ours),
            (_, Some(_)) if self.is_null_constant(then) => Some(theirs),
            (Some(_), Some(_)) => self.merged_pointer(ours, theirs, position),
            (Some(_), None) | (None, Some(_)) if types.is_integer(ours) || types.is_integer(theirs) => {
                let pointer = if types.is_pointer(ours) { ours } else { theirs };
                self.report(position, POINTER_AND_INTEGER, &[]);
                Some(pointer)
            }
            _ => {
                (types.are_compatible(ours, theirs) || types.are_interchangeable_vectors(ours, theirs)).then_some(ours)
            }
        }
    }

    /// It points to a type with the qualifiers of both, which is `void` if either's is.
    fn merged_pointer(&mut self, ours: Type, theirs: Type, position: Position) -> Option<Type> {
        let types = self.types();
        let (first, second) = (types.pointee(ours)?, types.pointee(theirs)?);
        let mut qualifiers = first.qualifiers().and(second.qualifiers());
        let pointee = if types.are_compatible_pointees(first, second) {
            self.check_array_qualifiers(first, second, position);
            self.unit.types.composite(first, second)
        } else {
            if !types.is_plain_void(first) && !types.is_plain_void(second) {
                self.report(position, POINTER_MISMATCH, &[&ours, &theirs]);
                qualifiers = Qualifiers::NONE;
            } else if types.is_function(first) || types.is_function(second) {
                self.extension(position, "a conditional expression between 'void *' and a function pointer");
            } else if self.standard < Standard::C23 && (types.is_array(first) || types.is_array(second)) {
                qualifiers = if types.is_array(first) { second } else { first }.qualifiers();
            }
            qualifiers = qualifiers.without(Qualifiers::ATOMIC);
            Type::VOID
        };
        Some(self.unit.types.pointer_to(pointee.qualified(qualifiers)))
    }
}
