//! Assignment (C23 6.5.17), and its rules of conversion, which also govern initializers, arguments and
//! returned values.

use super::conversion::VOID_VALUE;
use super::operator::Operands;
use crate::Parser;
use crate::constant::integer;
use crate::report::{Argument, messages};
use crate::tree::*;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    NOT_LVALUE = error("an lvalue is required as the operand of {}");
    NOT_MODIFIABLE = error("{} of an expression of type '{}'");
    READ_ONLY = error("{} of read-only {}");
    INCOMPATIBLE = error("incompatible types in {}: expected '{}', have '{}'");
    INCOMPATIBLE_POINTERS = violation(IncompatiblePointerTypes, "incompatible pointer type in {}: expected '{}', have '{}'");
    POINTER_SIGN = violation(PointerSign, "pointer targets differ in signedness in {}: expected '{}', have '{}'");
    DISCARDS = violation(DiscardedQualifiers, "{} discards the '{}' qualifier from the pointer's target");
    MAKES_POINTER = violation(IntConversion, "{} makes the pointer '{}' from the integer '{}' without a cast");
    MAKES_INTEGER = violation(IntConversion, "{} makes the integer '{}' from the pointer '{}' without a cast");
    CHANGES_VALUE = warning(Overflow, "conversion from '{}' to '{}' changes the value {} to {}");
    FLOAT_OVERFLOW = warning(Overflow, "overflow in conversion from '{}' to '{}'");
    DISCARDS_FROM_ARRAY = warning(DiscardedQualifiers, "{} discards the '{}' qualifier from an array's elements");
}

/// Why a value is converted as if by assignment.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Assignment,
    Initialization,
    Return,
    Argument { number: u32, callee: Option<Name> },
}

impl Argument for Purpose {
    fn show(&self, parser: &Parser) -> Option<String> {
        Some(match *self {
            Purpose::Assignment => "assignment".to_owned(),
            Purpose::Initialization => "initialization".to_owned(),
            Purpose::Return => "return".to_owned(),
            Purpose::Argument { number, callee: None } => format!("passing argument {number}"),
            Purpose::Argument { number, callee } => format!("passing argument {number} of '{}'", callee.show(parser)?),
        })
    }
}

impl Parser<'_> {
    pub(crate) fn assign(&mut self, target: ExpressionId, value: ExpressionId, position: Position) -> ExpressionId {
        if !self.is_modifiable(target, "assignment", position) {
            return self.error_node(position);
        }
        let (ty, value) = (self.type_of(target), self.value(value));
        let value = self.assigned(value, ty, Purpose::Assignment);
        self.add(ExpressionKind::Assign { target, value }, ty, position)
    }

    /// `++` and `--`
    pub(super) fn increment(
        &mut self,
        token: Kind,
        target: ExpressionId,
        postfix: bool,
        position: Position,
    ) -> ExpressionId {
        let operator = if token == Kind::PlusPlus { BinaryOperator::Add } else { BinaryOperator::Subtract };
        if self.types().is_complex(self.type_of(target)) {
            self.extension(position, "'++' and '--' on complex types");
        }
        let one = self.int(1, position);
        let one = self.flagged(one, Flags::SYNTHETIC);
        self.update(operator, target, one, postfix, position)
    }

    /// A compound assignment.
    pub(crate) fn update(
        &mut self,
        operator: BinaryOperator,
        target: ExpressionId,
        value: ExpressionId,
        postfix: bool,
        position: Position,
    ) -> ExpressionId {
        if !self.is_modifiable(
            target,
            if self.node(value).flags.has(Flags::SYNTHETIC) { "increment or decrement" } else { "assignment" },
            position,
        ) {
            return self.error_node(position);
        }
        let (ty, value) = (self.type_of(target), self.value(value));
        let is_step = matches!(operator, BinaryOperator::Add | BinaryOperator::Subtract)
            && self.types().is_integer(self.type_of(value));
        let (value, computation) = if is_step && self.types().is_pointer(ty) {
            self.stride(ty, position);
            (self.convert(value, self.types().ptrdiff_type()), ty)
        } else {
            match self.arithmetic_operands(operator, target, value, position) {
                Some(Operands { right, ty: computation, .. }) if !self.types().is_vector(computation) => {
                    (right, computation)
                }
                Some(Operands { right, .. }) if self.types().is_vector(ty) => (self.convert(right, ty), ty),
                _ => return self.unusual_update(operator, target, value, position),
            }
        };
        self.add(ExpressionKind::Update { operator, target, value, computation, postfix }, ty, position)
    }

    /// gcc takes `n += p` and `p -= q` for the assignments that they abbreviate, and only warns.
    #[cold]
    fn unusual_update(
        &mut self,
        operator: BinaryOperator,
        target: ExpressionId,
        value: ExpressionId,
        position: Position,
    ) -> ExpressionId {
        if self.is_bit_field(target) || !self.types().is_pointer(self.type_of(value)) {
            return self.invalid_operands(operator.spelling(), target, value, position);
        }
        if self.types().is_bool(self.type_of(target)) {
            self.extension(position, "adding a pointer to a boolean");
        }
        let address = self.pointer_to_object(target, self.node(target).ty, position);
        let (first, address) = self.saved(address);
        let target = self.dereference(address, position);
        let result = self.binary(operator, target, value, position);
        let assignment = self.assign(target, result, position);
        self.sequence(first, assignment)
    }

    #[inline(always)]
    pub(crate) fn is_modifiable(&mut self, target: ExpressionId, action: &str, position: Position) -> bool {
        let Expression { ty, flags, .. } = self.node(target);
        flags.has(Flags::LVALUE) && !ty.is_const() && self.types().is_scalar(*ty)
            || self.check_modifiable(target, action, position)
    }

    #[inline(never)]
    fn check_modifiable(&mut self, target: ExpressionId, action: &str, position: Position) -> bool {
        let (Expression { ty, flags, kind, .. }, types) = (*self.node(target), self.types());
        if !flags.has(Flags::LVALUE) {
            self.report(position, NOT_LVALUE, &[&action]);
        } else if types.is_array(ty) || !types.is_complete(ty) {
            self.report(position, NOT_MODIFIABLE, &[&action, &ty]);
        } else if ty.is_const()
            || types.record(ty).is_some_and(|record| record.member_qualifiers.has(Qualifiers::CONST))
        {
            let (what, name) = match kind {
                ExpressionKind::Local(local) => ("variable", self.unit.bodies.locals[local].name),
                ExpressionKind::Symbol(symbol) => ("variable", self.unit.symbols[symbol].name),
                ExpressionKind::Member { field, .. } => ("member", types.fields[field].name),
                _ => ("location", None),
            };
            let what = name.map_or(what.to_owned(), |name| format!("{what} '{}'", self.context().names.show(name)));
            self.report(position, READ_ONLY, &[&action, &what]);
        } else {
            return true;
        }
        false
    }

    /// Converts a value as assignment does, with the complaints that go with that.
    #[inline(always)]
    pub(crate) fn assigned(&mut self, value: ExpressionId, to: Type, purpose: Purpose) -> ExpressionId {
        let types = self.types();
        if types.plain(self.node(value).ty) == types.plain(to) && types.is_complete(to) {
            return value;
        }
        self.assigned_across_types(value, to.unqualified(), purpose)
    }

    #[inline(never)]
    fn assigned_across_types(&mut self, value: ExpressionId, to: Type, purpose: Purpose) -> ExpressionId {
        let (from, position, types) = (self.type_of(value), self.node(value).position, self.types());
        match (types.kind(to), types.kind(from)) {
            (TypeKind::Pointer(target), TypeKind::Pointer(source)) => {
                self.check_assigned_pointer(value, to, (target, source), purpose);
                return value;
            }
            (_, TypeKind::Void) => return self.fail(position, VOID_VALUE, &[]),
            _ if types.is_arithmetic(to) && types.is_arithmetic(from) && types.is_complete(to) => {
                self.check_assigned_constant(value, to)
            }
            (TypeKind::Pointer(_) | TypeKind::NullPointer, _) if self.is_null_constant(value) => {}
            (TypeKind::Bool, TypeKind::Pointer(_) | TypeKind::NullPointer) => {}
            (TypeKind::Pointer(_), _) if types.is_integer(from) => {
                _ = self.report(position, MAKES_POINTER, &[&purpose, &to, &from])
            }
            (_, TypeKind::Pointer(_)) if types.is_integer(to) => {
                _ = self.report(position, MAKES_INTEGER, &[&purpose, &to, &from])
            }
            _ if types.are_interchangeable_vectors(to, from) => {}
            (TypeKind::Record(_), _)
                if matches!(purpose, Purpose::Argument { .. })
                    && let Some(field) = self.transparent_member(to, value) =>
            {
                return self.union_holding(to, field, value);
            }
            _ => return self.fail(position, INCOMPATIBLE, &[&purpose, &to, &from]),
        }
        self.conversion(value, to)
    }

    #[inline]
    fn check_assigned_pointer(
        &mut self,
        value: ExpressionId,
        to: Type,
        (target, source): (Type, Type),
        purpose: Purpose,
    ) {
        let (types, Expression { ty: from, position, .. }) = (self.types(), *self.node(value));
        let lost = source.qualifiers().without(target.qualifiers()).without(Qualifiers::ATOMIC);
        let is_same = types.are_compatible_pointees(target, source);
        if is_same || types.is_plain_void(target) || types.is_plain_void(source) {
            if !lost.is_empty() {
                let message = if types.is_array(source) && !is_same { DISCARDS_FROM_ARRAY } else { DISCARDS };
                self.report(position, message, &[&purpose, &lost.show().trim_end()]);
            } else if is_same {
                self.check_array_qualifiers(target, source, position);
            } else if (types.is_function(target) || types.is_function(source)) && !self.is_null_constant(value) {
                self.extension(position, "converting between a function pointer and 'void *'");
            }
        } else {
            let is_sign = types.is_integer(target)
                && types.with_sign(target, false) == types.with_sign(source, false)
                && target.is_atomic() == source.is_atomic();
            self.report(position, if is_sign { POINTER_SIGN } else { INCOMPATIBLE_POINTERS }, &[&purpose, &to, &from]);
        }
    }

    /// A constant that fits the type, or would if its sign were the other, draws no warning.
    #[inline]
    fn check_assigned_constant(&mut self, value: ExpressionId, to: Type) {
        let Some(bits) = self.unit.constant(value).filter(|_| self.surroundings.unevaluated == 0) else { return };
        let (types, Expression { ty: from, position, .. }) = (self.types(), *self.node(value));
        let Shape::Integer { size, bits: width @ 2.., signed } = types.shape(to) else { return };
        if types.is_float(from) {
            if self.is_out_of_range(value, to) {
                self.report(position, FLOAT_OVERFLOW, &[&from, &to]);
            }
        } else if types.width(from) > width.into()
            && ![signed, !signed]
                .into_iter()
                .any(|signed| integer::fits(Shape::Integer { size, bits: width, signed }, bits as i128))
        {
            let result = integer::wrap(types.shape(to), bits) as i128;
            self.report(position, CHANGES_VALUE, &[&from, &to, &(bits as i128), &result]);
        }
    }

    /// The member of a transparent union that can take `value`.
    fn transparent_member(&self, union: Type, value: ExpressionId) -> Option<FieldId> {
        let (types, from) = (self.types(), self.type_of(value));
        let takes = |ty: Type| match (types.pointee(ty), types.pointee(from)) {
            (Some(target), Some(source)) => {
                types.is_void(target) || types.is_void(source) || types.are_compatible_unqualified(target, source)
            }
            (Some(_), None) => self.is_null_constant(value),
            _ => types.are_compatible_unqualified(ty, from),
        };
        types.record(union).filter(|record| record.is_transparent)?;
        types.fields_of(union).iter().copied().find(|&field| takes(types.fields[field].ty))
    }
}
