//! Prefix operators (C23 6.5.4).

use crate::Parser;
use crate::keyword::Keyword;
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::*;
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    WRONG_OPERAND = error("invalid operand of type '{}' to unary '{}'");
    NOT_ADDRESSABLE = error("an lvalue is required as the operand of '&'");
    BIT_FIELD_ADDRESS = error("cannot take the address of a bit-field");
    REGISTER_ADDRESS = error("the address of register variable '{}' is requested");
    REVERSED_ADDRESS = error("cannot take the address of a member that is stored in reverse order");
    VOID_DEREFERENCE = warning(Unnamed, "dereferencing a 'void *' pointer");
}

impl Parser<'_> {
    /// cast-expression: "(" type-name ")" cast-expression | prefix-operator cast-expression | postfix-expression
    #[inline(always)]
    pub(super) fn cast_expression(&mut self) -> Parsed<ExpressionId> {
        use Kind::*;
        let primary = match self.token.kind {
            LeftParenthesis => return self.parenthesis_expression(),
            Star | Ampersand | Plus | Minus | Tilde | Bang | PlusPlus | MinusMinus => return self.prefix_expression(),
            AmpersandAmpersand => return self.label_address(),
            Identifier if self.keyword.is_some() => return self.keyword_expression(),
            _ => self.primary_expression()?,
        };
        self.postfix_operators(primary)
    }

    /// The operand of a prefix operator or a cast.
    pub(super) fn operand(&mut self) -> Parsed<ExpressionId> {
        self.nested(Self::cast_expression)
    }

    #[inline(never)]
    fn prefix_expression(&mut self) -> Parsed<ExpressionId> {
        let (kind, position) = (self.token.kind, self.advance());
        let operand = self.operand()?;
        Ok(match kind {
            Kind::Star => self.dereference(operand, position),
            Kind::Ampersand => self.address_of(operand, position),
            Kind::Bang => self.not(operand, position),
            Kind::PlusPlus | Kind::MinusMinus => self.increment(kind, operand, false, position),
            _ => self.arithmetic_prefix(kind, operand, position),
        })
    }

    #[inline(never)]
    fn keyword_expression(&mut self) -> Parsed<ExpressionId> {
        match self.keyword {
            Some(Keyword::Sizeof) => self.sizeof_expression(),
            Some(Keyword::Alignof | Keyword::GnuAlignof) => self.alignof_expression(),
            Some(Keyword::Extension) => {
                self.advance();
                self.excused(Self::operand)
            }
            Some(keyword @ (Keyword::Real | Keyword::Imaginary)) => {
                let position = self.advance();
                self.operand().map(|operand| self.complex_part(operand, keyword == Keyword::Imaginary, position))
            }
            _ => self.primary_expression().and_then(|primary| self.postfix_operators(primary)),
        }
    }

    pub(crate) fn dereference(&mut self, pointer: ExpressionId, position: Position) -> ExpressionId {
        let pointer = self.value(pointer);
        let ty = self.type_of(pointer);
        let Some(pointee) = self.types().pointee(ty) else { return self.fail(position, WRONG_OPERAND, &[&ty, &"*"]) };
        if self.types().is_void(pointee) && self.surroundings.unevaluated == 0 {
            self.report(position, VOID_DEREFERENCE, &[]);
        }
        self.add_flagged(ExpressionKind::Dereference(pointer), pointee, position, Flags::LVALUE)
    }

    pub(crate) fn address_of(&mut self, object: ExpressionId, position: Position) -> ExpressionId {
        let Expression { ty, flags, .. } = *self.node(object);
        if !flags.has(Flags::LVALUE) {
            return self.fail(position, NOT_ADDRESSABLE, &[]);
        } else if self.is_bit_field(object) {
            return self.fail(position, BIT_FIELD_ADDRESS, &[]);
        } else if matches!(self.node(object).kind, ExpressionKind::Symbol(_))
            && self.types().is_void(ty)
            && ty.qualifiers().is_empty()
        {
            self.extension(position, "taking the address of a 'void' variable");
        }
        self.forbid_address(object);
        self.pointer_to_object(object, ty, position)
    }

    /// The object that `expression` is a member of, at any depth, and its offset in that.
    #[inline]
    pub(crate) fn whole_object(&self, mut expression: ExpressionId) -> (ExpressionKind, Option<u64>) {
        let mut offset = Some(0_u64);
        while let ExpressionKind::Member { record, field } = self.node(expression).kind {
            let step = self.types().fields[field].fixed_offset();
            (expression, offset) = (record, offset.zip(step).map(|(offset, step)| offset.wrapping_add(step)));
        }
        (self.node(expression).kind, offset)
    }

    #[inline]
    pub(crate) fn forbid_address(&mut self, object: ExpressionId) {
        let (whole, _) = self.whole_object(object);
        if matches!(self.node(object).kind, ExpressionKind::Member { field, .. } if self.types().fields[field].is_reversed)
            && !matches!(whole, ExpressionKind::Dereference(base) if self.unit.constant(base).is_some())
        {
            self.report(self.node(object).position, REVERSED_ADDRESS, &[]);
        }
        if let Some(name) = self.register_name(whole) {
            self.report(self.node(object).position, REGISTER_ADDRESS, &[&name]);
        }
    }

    /// The name of an object that is declared `register`. A compound literal has none.
    #[inline]
    fn register_name(&self, object: ExpressionKind) -> Option<Option<Name>> {
        match object {
            ExpressionKind::Local(local) | ExpressionKind::CompoundLiteral { local, .. } => {
                let local = &self.unit.bodies.locals[local];
                local.is_register.then_some(local.name)
            }
            ExpressionKind::Register(symbol) => Some(self.unit.symbols[symbol].name),
            ExpressionKind::Symbol(symbol) => {
                let symbol = &self.unit.symbols[symbol];
                symbol.history.is_formally_register.then_some(symbol.name)
            }
            _ => None,
        }
    }

    #[cold]
    pub(super) fn check_subscripted_array(&mut self, array: ExpressionId) {
        if self.register_name(self.whole_object(array).0).is_some() {
            self.extension(self.node(array).position, "subscripting a 'register' array");
        }
        self.check_array_is_lvalue(array);
    }

    #[inline]
    pub(super) fn check_array_is_lvalue(&mut self, array: ExpressionId) {
        if self.standard < Standard::C99 && !self.node(array).flags.has(Flags::LVALUE) {
            self.since(Standard::C99, self.node(array).position, "using an array that is not an lvalue");
        }
    }

    /// An address such as `&((T *)0)->member`, the old way to write `offsetof`, is a constant.
    #[inline]
    pub(super) fn pointer_to_object(
        &mut self,
        object: ExpressionId,
        pointee: Type,
        position: Position,
    ) -> ExpressionId {
        let ty = self.unit.types.pointer_to(pointee);
        if let (ExpressionKind::Dereference(pointer), Some(offset)) = self.whole_object(object)
            && let Some(base) = self.unit.constant(pointer)
        {
            let address = crate::constant::integer::wrap(self.types().shape(ty), base + u128::from(offset));
            return self.folded(address, ty, position, [pointer; 2]);
        }
        self.add(ExpressionKind::AddressOf(object), ty, position)
    }

    pub(crate) fn not(&mut self, operand: ExpressionId, position: Position) -> ExpressionId {
        let operand = self.condition(operand);
        self.unary(UnaryOperator::Not, operand, Type::INT, position)
    }

    /// `+`, `-` and `~`
    fn arithmetic_prefix(&mut self, kind: Kind, operand: ExpressionId, position: Position) -> ExpressionId {
        let operand = self.value(operand);
        let operand = self.promote(operand);
        let (ty, types) = (self.type_of(operand), self.types());
        let scalar = if types.is_vector(ty) { types.element(ty).unwrap_or(ty) } else { ty };
        match kind {
            Kind::Plus if types.is_arithmetic(scalar) => {
                let result = self.rvalue(operand);
                self.flagged(result, self.looseness_of(ty))
            }
            Kind::Minus if types.is_arithmetic(scalar) => self.unary(UnaryOperator::Negate, operand, ty, position),
            Kind::Tilde if types.is_integer(scalar) || types.is_complex(ty) => {
                if types.is_complex(ty) {
                    self.extension(position, "'~' for complex conjugation");
                }
                self.unary(UnaryOperator::Complement, operand, ty, position)
            }
            _ => self.fail(position, WRONG_OPERAND, &[&ty, &kind.punctuation().unwrap_or_default()]),
        }
    }

    #[inline]
    pub(crate) fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: ExpressionId,
        ty: Type,
        position: Position,
    ) -> ExpressionId {
        if self.type_of(operand).is_error() {
            return operand;
        }
        match self
            .unit
            .constant(operand)
            .and_then(|bits| self.types().unary_number(operator, bits, self.type_of(operand)))
        {
            Some(outcome) => self.folded_outcome(outcome, ty, position, [operand; 2]),
            None => self.add(ExpressionKind::Unary(operator, operand), ty, position),
        }
    }

    /// `__real__` and `__imag__`, which take real operands too.
    pub(crate) fn complex_part(&mut self, operand: ExpressionId, imaginary: bool, position: Position) -> ExpressionId {
        let Expression { ty, flags, .. } = *self.node(operand);
        match self.types().element(ty) {
            Some(part) if self.types().is_complex(ty) => {
                let kind = ExpressionKind::ComplexPart { operand, imaginary };
                self.add_flagged(
                    kind,
                    part.unqualified().qualified(ty.qualifiers().without(Qualifiers::ATOMIC)),
                    position,
                    flags.only(Flags::LVALUE),
                )
            }
            _ if !self.types().is_real(ty) => {
                self.fail(position, WRONG_OPERAND, &[&ty, &if imaginary { "__imag__" } else { "__real__" }])
            }
            _ if imaginary => {
                let zero = self.number(0, ty.unqualified(), position);
                self.sequence(self.unit.constant(operand).is_none().then_some(operand), zero)
            }
            _ => operand,
        }
    }
}
