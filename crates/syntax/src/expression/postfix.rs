//! Postfix operators (C23 6.5.3): subscripts and members here, calls and `++` in their own files.

use crate::Parser;
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::*;
use base::diagnostic::Warning;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    pub(crate) NO_MEMBER = error("'{}' has no member named '{}'{}");
    NOT_SUBSCRIPTABLE = error("a value of type '{}' cannot be subscripted");
    BAD_SUBSCRIPT = error("array subscript has non-integer type '{}'");
    NOT_RECORD = error("request for member '{}' in '{}', which is not a struct or union{}");
    NOT_POINTER = error("the left side of '->' has type '{}', which is not a pointer{}");
    INCOMPLETE_RECORD = error("request for member '{}' in the incomplete type '{}'");
    ATOMIC_MEMBER = warning(Unnamed, "accessing member '{}' of an atomic struct or union");
}

impl Parser<'_> {
    /// postfix-operator: "[" expression "]" | "(" arguments ")" | ("." | "->") identifier | "++" | "--"
    #[inline(always)]
    pub(crate) fn postfix_operators(&mut self, mut operand: ExpressionId) -> Parsed<ExpressionId> {
        use Kind::*;
        while matches!(self.token.kind, LeftBracket | LeftParenthesis | Dot | Arrow | PlusPlus | MinusMinus) {
            operand = self.postfix_operator(operand)?;
        }
        Ok(operand)
    }

    #[inline(never)]
    fn postfix_operator(&mut self, operand: ExpressionId) -> Parsed<ExpressionId> {
        if self.at(Kind::LeftParenthesis) {
            return self.call(operand);
        }
        let (kind, position) = (self.token.kind, self.advance());
        Ok(match kind {
            Kind::LeftBracket => {
                let index = self.expression()?;
                self.expect(Kind::RightBracket)?;
                self.subscript(operand, index, position)
            }
            Kind::Dot => self.identifier().map(|(name, _)| self.member(operand, name, position))?,
            Kind::Arrow => self.identifier().map(|(name, _)| self.pointed_member(operand, name, position))?,
            _ => self.increment(kind, operand, true, position),
        })
    }

    pub(crate) fn subscript(&mut self, base: ExpressionId, index: ExpressionId, position: Position) -> ExpressionId {
        let is_lvalue = self.node(base).flags.has(Flags::LVALUE) || !self.types().is_vector(self.type_of(base));
        let (mut pointer, mut index) = (self.first_element(base), self.value(index));
        if self.types().is_pointer(self.type_of(index)) && self.types().is_integer(self.type_of(pointer)) {
            (pointer, index) = (index, pointer);
        }
        let (pointer_type, index_type) = (self.type_of(pointer), self.type_of(index));
        let Some(element) = self.types().pointee(pointer_type).filter(|&element| !self.types().is_function(element))
        else {
            return self.fail(position, NOT_SUBSCRIPTABLE, &[&pointer_type]);
        };
        if !self.types().is_integer(index_type) {
            return self.fail(position, BAD_SUBSCRIPT, &[&index_type]);
        }
        let address = self.pointer_offset(pointer, index, false, position);
        let flags = if is_lvalue { Flags::SUBSCRIPT.and(Flags::LVALUE) } else { Flags::SUBSCRIPT };
        self.add_flagged(ExpressionKind::Dereference(address), element, position, flags)
    }

    /// A vector is subscripted as if it were an array, and so is an array declared `register`.
    #[inline]
    fn first_element(&mut self, base: ExpressionId) -> ExpressionId {
        let Expression { ty, position, .. } = *self.node(base);
        match self.types().element(ty) {
            Some(element) if !self.types().is_complex(ty) => {
                if self.warns(Warning::Pedantic) && self.types().is_array(ty) {
                    self.check_subscripted_array(base);
                }
                self.pointer_to_object(base, element, position)
            }
            _ => self.value(base),
        }
    }

    #[inline]
    fn pointed_member(&mut self, pointer: ExpressionId, name: Name, position: Position) -> ExpressionId {
        let pointer = self.value(pointer);
        let ty = self.type_of(pointer);
        let Some(pointee) = self.types().pointee(ty) else {
            let hint = if self.types().record(ty).is_some() { "; did you mean '.'?" } else { "" };
            return self.fail(position, NOT_POINTER, &[&ty, &hint]);
        };
        let record = self.add_flagged(ExpressionKind::Dereference(pointer), pointee, position, Flags::LVALUE);
        self.member(record, name, position)
    }

    #[inline]
    pub(crate) fn member(&mut self, record: ExpressionId, name: Name, position: Position) -> ExpressionId {
        let ty = self.node(record).ty;
        if ty.is_atomic() {
            self.report(position, ATOMIC_MEMBER, &[&name]);
        }
        match self.types().field_named(ty, name) {
            Some(field) => self.field_node(record, field, position),
            None => match self.member_path(ty, name) {
                Some(path) => path.into_iter().fold(record, |record, field| self.field_node(record, field, position)),
                None => {
                    self.report_missing_member(ty, name, position);
                    self.error_node(position)
                }
            },
        }
    }

    #[inline(always)]
    fn field_node(&mut self, record: ExpressionId, field: FieldId, position: Position) -> ExpressionId {
        let Field { ty, attributes, .. } = self.types().fields[field];
        if attributes.is_some() {
            self.check_deprecated_member(field, position);
        }
        let whole = self.node(record);
        let ty = ty.qualified(whole.ty.qualifiers().without(Qualifiers::ATOMIC));
        self.add_flagged(
            ExpressionKind::Member { record, field },
            ty,
            position,
            whole.flags.only(Flags::LVALUE.and(Flags::CONSTEXPR)),
        )
    }

    #[cold]
    fn check_deprecated_member(&mut self, field: FieldId, position: Position) {
        let Field { name, attributes, .. } = self.types().fields[field];
        if let Some((name, deprecation)) = name.zip(self.deprecation(attributes)) {
            self.report_deprecated(position, name, deprecation);
        }
    }

    #[cold]
    pub(crate) fn report_missing_member(&mut self, ty: Type, name: Name, position: Position) {
        let types = self.types();
        if types.record(ty).is_none() {
            let is_pointer = types.pointee(ty).is_some_and(|pointee| types.record(pointee).is_some());
            self.report(position, NOT_RECORD, &[&name, &ty, &if is_pointer { "; did you mean '->'?" } else { "" }]);
        } else if !types.is_complete(ty) {
            self.report(position, INCOMPLETE_RECORD, &[&name, &ty]);
        } else {
            let members: Vec<Name> = types.fields_of(ty).iter().filter_map(|&field| types.fields[field].name).collect();
            let suggestion = self.did_you_mean(name, &members);
            self.report(position, NO_MEMBER, &[&ty, &name, &suggestion]);
        }
    }
}
