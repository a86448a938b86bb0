//! The conversions that C makes without being asked (C23 6.3).

use crate::Parser;
use crate::constant::{Reading, Value};
use crate::report::messages;
use crate::tree::*;

messages! {
    pub(super) VOID_VALUE = error("a void value is not ignored as it ought to be");
    INCOMPLETE = error("invalid use of the incomplete type '{}'");
    NOT_SCALAR = error("a scalar is required here, not '{}'");
}

impl Parser<'_> {
    /// Readies an operand to be read: arrays and functions become pointers.
    #[inline(always)]
    pub(crate) fn value(&mut self, expression: ExpressionId) -> ExpressionId {
        let node = self.node(expression);
        let is_ready =
            matches!(self.types().kind(node.ty), TypeKind::Integer(_) | TypeKind::Pointer(_) | TypeKind::Float(_));
        if is_ready && !node.flags.has(Flags::CONSTEXPR) { expression } else { self.other_value(expression) }
    }

    #[inline(never)]
    fn other_value(&mut self, expression: ExpressionId) -> ExpressionId {
        let Expression { ty, position, flags, .. } = *self.node(expression);
        match self.types().kind(ty) {
            TypeKind::Array { .. } | TypeKind::Function(_) => self.decayed(expression),
            TypeKind::Record(_) | TypeKind::Enum(_) if !self.types().is_complete(ty) => {
                self.fail(position, INCOMPLETE, &[&ty])
            }
            _ if flags.has(Flags::CONSTEXPR) => match self.unit.evaluate(expression, Reading::Literals) {
                Some(Value::Number(bits)) => self.number(bits, ty.unqualified(), position),
                _ => expression,
            },
            _ => expression,
        }
    }

    #[inline(always)]
    pub(crate) fn decayed(&mut self, expression: ExpressionId) -> ExpressionId {
        let Expression { ty, position, .. } = *self.node(expression);
        let pointee = match self.types().kind(ty) {
            TypeKind::Array { element, .. } => {
                self.forbid_address(expression);
                self.check_array_is_lvalue(expression);
                element.qualified(ty.qualifiers())
            }
            TypeKind::Function(_) => ty,
            _ => return expression,
        };
        self.pointer_to_object(expression, pointee, position)
    }

    /// The type of an operand after the integer promotions. gcc goes by the width of a bit-field, not
    /// by its declared type, and computes in that width if it is more than an `int`'s.
    #[inline(always)]
    pub(crate) fn promoted_type(&mut self, expression: ExpressionId) -> Type {
        let ty = self.type_of(expression);
        match self.unit.bit_field(expression) {
            Some(bits) if u32::from(bits.width) < self.types().width(ty) => self.promoted_bit_field(ty, bits.width),
            _ => self.types().promoted(ty),
        }
    }

    #[inline(never)]
    fn promoted_bit_field(&mut self, ty: Type, width: u8) -> Type {
        let signed = self.types().is_signed(ty);
        match width {
            _ if matches!(self.types().kind(ty), TypeKind::BitInt { .. }) => ty,
            ..32 => Type::INT,
            32 | 64 => self.types().integer_of_size(u64::from(width / 8), signed).unwrap_or(ty),
            _ => self.unit.types.bit_int(width, signed),
        }
    }

    #[inline]
    pub(crate) fn promote(&mut self, expression: ExpressionId) -> ExpressionId {
        let ty = self.promoted_type(expression);
        self.convert(expression, ty)
    }

    /// The usual arithmetic conversions' result, for two arithmetic operands.
    #[inline]
    pub(crate) fn common_type(&mut self, left: ExpressionId, right: ExpressionId) -> Type {
        let (left, right) = (self.promoted_type(left), self.promoted_type(right));
        let types = &mut self.unit.types;
        match (types.element(left), types.element(right)) {
            (None, None) => types.common_real(left, right),
            (ours, theirs) => {
                let part = types.common_real(ours.unwrap_or(left), theirs.unwrap_or(right));
                types.complex_of(part)
            }
        }
    }

    /// Converts a value whose type is known to allow it. Nothing needs doing between pointers.
    #[inline(always)]
    pub(crate) fn convert(&mut self, expression: ExpressionId, to: Type) -> ExpressionId {
        let (types, from) = (self.types(), self.node(expression).ty);
        if types.plain(from) == types.plain(to) || types.is_pointer(from) && types.is_pointer(to) {
            return expression;
        }
        self.conversion(expression, to.unqualified())
    }

    /// Always a new node.
    #[inline(never)]
    pub(crate) fn conversion(&mut self, expression: ExpressionId, to: Type) -> ExpressionId {
        let Expression { ty: from, position, flags, .. } = *self.node(expression);
        if from.is_error() || to.is_error() {
            return self.error_node(position);
        }
        if let Some(bits) = self.unit.constant(expression).and_then(|bits| self.types().convert_number(bits, from, to))
            && (!self.rounds_at_run_time(to) || self.unit.converts_exactly(expression, to))
        {
            let constant = self.number(bits, to, position);
            let flags = flags.only(Flags::INHERITED).and(match self.types().kind(from) {
                TypeKind::Pointer(_) => Flags::LOOSE,
                TypeKind::Float(_) if self.is_out_of_range(expression, to) => Flags::INHERITED,
                _ => Flags::NONE,
            });
            self.unit.bodies.expressions[constant].origin = Some(expression);
            return self.flagged(constant, flags);
        }
        let is_vector = (self.types().is_vector(from) || self.types().is_vector(to)) && !self.types().is_void(to);
        self.add(
            if is_vector { ExpressionKind::Reinterpret(expression) } else { ExpressionKind::Convert(expression) },
            to,
            position,
        )
    }

    /// Whether a floating constant is too large for the integer type `to`.
    pub(super) fn is_out_of_range(&self, constant: ExpressionId, to: Type) -> bool {
        self.unit.constant(constant).is_some_and(|bits| self.types().is_out_of_range(bits, self.type_of(constant), to))
    }

    /// Makes an operand the result of an operator that has nothing to do at run time.
    pub(crate) fn rvalue(&mut self, expression: ExpressionId) -> ExpressionId {
        let node = *self.node(expression);
        if self.unit.bit_field(expression).is_some() {
            return self.conversion(expression, node.ty.unqualified());
        }
        let flags = node.flags.without(Flags::LVALUE).and(Flags::PARENTHESIZED);
        self.unit.bodies.expressions.push(Expression { flags, ..node })
    }

    /// Readies an operand to be tested against zero.
    #[inline(always)]
    pub(crate) fn condition(&mut self, expression: ExpressionId) -> ExpressionId {
        let expression = self.value(expression);
        let Expression { ty, position, .. } = *self.node(expression);
        match self.types().shape(ty) {
            Shape::Integer { .. } | Shape::Float(_) | Shape::Complex => expression,
            Shape::Void => self.fail(position, VOID_VALUE, &[]),
            _ => self.fail(position, NOT_SCALAR, &[&ty]),
        }
    }

    #[inline]
    pub(crate) fn constant_truth(&self, condition: ExpressionId) -> Option<bool> {
        self.unit.constant(condition).map(|bits| self.types().is_true(bits, self.type_of(condition)))
    }

    /// An integer constant expression of value 0, alone or cast to `void *`; or a `nullptr` (C23 6.3.2.3).
    #[inline]
    pub(crate) fn is_null_constant(&self, expression: ExpressionId) -> bool {
        let (node, types) = (self.node(expression), self.types());
        match types.kind(node.ty) {
            TypeKind::NullPointer => true,
            _ if self.unit.constant(expression) != Some(0) => false,
            TypeKind::Pointer(pointee) => {
                types.is_void(pointee) && pointee.qualifiers().is_empty() && !node.flags.has(Flags::LOOSE)
            }
            _ => types.is_integer(node.ty) && !node.flags.has(Flags::LOOSE),
        }
    }
}
