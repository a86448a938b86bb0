//! What an opening parenthesis can begin: a group, a cast (C23 6.5.5) or a compound literal (6.5.3.6).

use super::conversion::VOID_VALUE;
use crate::Parser;
use crate::declaration::LiteralType;
use crate::keyword::{Keyword, Storage};
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::*;
use base::diagnostic::Warning;
use base::language::Standard;
use base::source::Position;
use preprocess::Kind;

messages! {
    INVALID = error("cannot convert '{}' to '{}'");
    POINTER_TO_INTEGER = warning(PointerToIntCast, "cast from a pointer to an integer of a different size");
    INTEGER_TO_POINTER = warning(IntToPointerCast, "cast to a pointer from an integer of a different size");
    DISCARDS = warning(CastQual, "cast discards the '{}' qualifier from the pointer's target");
    VARIABLE_LITERAL = error("a compound literal cannot have a variable size");
    BAD_STORAGE = error("a compound literal cannot be {} here");
}

impl Parser<'_> {
    #[inline]
    pub(super) fn at_parenthesized_type(&mut self) -> bool {
        self.at(Kind::LeftParenthesis) && {
            let next = self.peek();
            self.begins_literal_type(next)
        }
    }

    #[inline]
    fn begins_literal_type(&self, token: preprocess::Token) -> bool {
        use Keyword::{Constexpr, ThreadLocal};
        self.begins_type_name(token)
            || self.standard >= Standard::C23
                && matches!(
                    self.keyword_of(token),
                    Some(Keyword::Storage(Storage::Static | Storage::Register) | Constexpr | ThreadLocal)
                )
    }

    /// "(" expression ")" | "(" compound-statement ")" | "(" type-name ")" (cast-expression | braced-initializer)
    #[inline(never)]
    pub(super) fn parenthesis_expression(&mut self) -> Parsed<ExpressionId> {
        let position = self.advance();
        if self.begins_literal_type(self.token) {
            return self.cast_or_literal(position);
        }
        let inner = if self.at(Kind::LeftBrace) { self.statement_expression(position)? } else { self.expression()? };
        self.expect(Kind::RightParenthesis)?;
        self.flagged(inner, Flags::PARENTHESIZED);
        self.postfix_operators(inner)
    }

    #[inline(never)]
    fn cast_or_literal(&mut self, position: Position) -> Parsed<ExpressionId> {
        let preludes = self.stacks.preludes.len();
        let name = self.literal_type_name()?;
        self.expect(Kind::RightParenthesis)?;
        if self.at(Kind::LeftBrace) {
            return self.compound_literal(name, preludes, position);
        } else if name.storage.is_some() || name.is_constexpr || name.is_thread_local {
            return Err(self.expected("'{'"));
        }
        let is_probe = name.ty == Type::VOID && self.eat_uncalled_intrinsic();
        let operand = if is_probe { self.int(0, position) } else { self.operand()? };
        let cast = self.cast(operand, name.ty.unqualified(), position);
        Ok(self.after_preludes(preludes, cast))
    }

    /// The braces of a compound literal, and any postfix operators after them.
    pub(super) fn compound_literal(
        &mut self,
        name: LiteralType,
        preludes: usize,
        position: Position,
    ) -> Parsed<ExpressionId> {
        self.since(Standard::C99, position, "compound literals");
        let mut ty = if name.is_constexpr { name.ty.qualified(Qualifiers::CONST) } else { name.ty };
        if self.types().has_variable_size(ty) {
            ty = self.fail_type(position, VARIABLE_LITERAL, &[]);
        } else if self.has_folded_size(ty) {
            self.report_folded_length(position);
        }
        let is_discarded = self.function.symbol.is_none() && self.surroundings.unevaluated > 0;
        let (is_static, is_register) = (name.storage == Some(Storage::Static), name.storage == Some(Storage::Register));
        if is_register && self.scopes.is_file() {
            self.report(position, BAD_STORAGE, &[&"'register'"]);
        } else if name.is_thread_local && !is_static && !self.scopes.is_file() {
            self.report(position, BAD_STORAGE, &[&"thread-local without being static"]);
        }
        let literal = if is_static || name.is_constexpr || self.scopes.is_file() && !is_discarded {
            let symbol = self.unit.symbols.push(Symbol::new(None, position, ty, Linkage::None));
            self.unit.symbols[symbol].is_thread_local = name.is_thread_local;
            self.note_written_storage(symbol, name.storage);
            self.initialize_symbol(symbol, name.is_constexpr, None)?;
            self.ready.push_back(Definition::Variable(symbol));
            self.symbol_node(symbol, position)
        } else {
            self.automatic_literal(ty, is_register, position)?
        };
        let literal = self.object_after_preludes(preludes, literal);
        self.postfix_operators(literal)
    }

    fn automatic_literal(&mut self, ty: Type, is_register: bool, position: Position) -> Parsed<ExpressionId> {
        let local = self.temporary(ty, position);
        self.unit.bodies.locals[local].is_register = is_register;
        let initializers = self.initialize_local(local, None)?;
        if let Some(varying) = self.scopes.is_file().then(|| self.first_varying(initializers)).flatten() {
            self.report(varying, crate::initializer::NOT_CONSTANT, &[]);
        }
        let kind = ExpressionKind::CompoundLiteral { local, initializers };
        Ok(self.add_flagged(kind, self.unit.bodies.locals[local].ty, position, Flags::LVALUE))
    }

    pub(crate) fn cast(&mut self, operand: ExpressionId, to: Type, position: Position) -> ExpressionId {
        let operand = self.value(operand);
        let (from, types) = (self.type_of(operand), self.types());
        let result = match types.shape(to) {
            Shape::Aggregate => self.aggregate_cast(operand, to, position),
            _ if self.is_castable(operand, from, to) => {
                self.check_pointer_cast(operand, from, to, position);
                self.conversion(operand, to)
            }
            _ if types.is_void(from) => self.fail(position, VOID_VALUE, &[]),
            _ => self.fail(position, INVALID, &[&from, &to]),
        };
        self.unit.bodies.expressions[result].position = position;
        self.flagged(result, Flags::CAST.and(self.looseness_of(to)))
    }

    #[inline]
    fn is_castable(&self, operand: ExpressionId, from: Type, to: Type) -> bool {
        use TypeKind::*;
        let types = self.types();
        let is_same_size =
            |other| types.size(from) == types.size(to) && (types.is_vector(other) || types.is_integer(other));
        match (types.kind(from), types.kind(to)) {
            (_, Void) | (Pointer(_) | NullPointer, Pointer(_) | Bool) => true,
            (_, NullPointer) => self.is_null_constant(operand),
            (Vector { .. }, _) => is_same_size(to),
            (_, Vector { .. }) => is_same_size(from),
            (Pointer(_), _) => types.is_integer(to) && types.is_complete(to),
            (_, Pointer(_)) => types.is_integer(from),
            _ => types.is_arithmetic(from) && types.is_arithmetic(to) && types.is_complete(to),
        }
    }

    #[inline]
    fn check_pointer_cast(&mut self, operand: ExpressionId, from: Type, to: Type, position: Position) {
        let types = self.types();
        let differs =
            |integer| matches!(types.kind(integer), TypeKind::Integer(_)) && types.size(from) != types.size(to);
        match (types.pointee(from), types.pointee(to)) {
            (Some(_), None) if differs(to) => _ = self.report(position, POINTER_TO_INTEGER, &[]),
            (None, Some(_)) if differs(from) && self.unit.constant(operand).is_none() => {
                _ = self.report(position, INTEGER_TO_POINTER, &[])
            }
            (Some(source), Some(target)) => {
                let lost = source.qualifiers().without(target.qualifiers()).without(Qualifiers::ATOMIC);
                if types.is_function(source) != types.is_function(target) && self.unit.constant(operand) != Some(0) {
                    self.extension(position, "conversion between a function pointer and an object pointer");
                } else if !lost.is_empty() && self.warns(Warning::CastQual) {
                    self.report(position, DISCARDS, &[&lost.show().trim_end()]);
                }
            }
            _ => {}
        }
    }

    /// GNU C lets a struct be cast to its own type, and any member's type to a union.
    fn aggregate_cast(&mut self, operand: ExpressionId, to: Type, position: Position) -> ExpressionId {
        let (from, types) = (self.type_of(operand), self.types());
        if types.record(to).is_some() && types.are_compatible_unqualified(from, to) {
            self.extension(position, "casting a struct or union to its own type");
            return self.rvalue(operand);
        }
        let is_union = types.record(to).is_some_and(|record| record.is_union && record.variable_size.is_none());
        let holds = |&field: &FieldId| is_union && types.are_compatible_unqualified(types.fields[field].ty, from);
        let Some(field) = types.fields_of(to).iter().copied().find(holds) else {
            return self.fail(position, INVALID, &[&from, &to]);
        };
        self.extension(position, "casts to a union type");
        self.union_holding(to, field, operand)
    }

    pub(super) fn union_holding(&mut self, ty: Type, field: FieldId, value: ExpressionId) -> ExpressionId {
        let (position, Field { ty: field_type, bits, is_reversed, .. }) =
            (self.node(value).position, self.types().fields[field]);
        let initializer = Initializer {
            offset: 0,
            bit_field: bits.map(|_| field),
            is_reversed,
            value: self.convert(value, field_type),
        };
        let (local, initializers) = (self.temporary(ty, position), self.unit.bodies.initializers.add([initializer]));
        self.add(ExpressionKind::CompoundLiteral { local, initializers }, ty, position)
    }
}
