//! The builtins that are really syntax: they take a type or a member, or leave an argument unevaluated.

use super::Call;
use super::intrinsic::Special;
use crate::Parser;
use crate::constant::{Reading, Value};
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::*;
use base::language::Standard;
use preprocess::Kind;

messages! {
    NOT_VARIADIC = error("'va_start' used in a function with fixed arguments");
    NOT_LAST_PARAMETER = warning(Varargs, "the second argument of 'va_start' is not the last named parameter");
    PROMOTED = warning(Unnamed, "'{}' is promoted to '{}' when passed through '...'");
    BAD_TYPE = error("'{}' cannot give a value of type '{}'");
}

impl Parser<'_> {
    /// Reads what is between the parentheses. `None` after an error.
    pub(super) fn special_builtin(&mut self, special: Special, call: Call) -> Parsed<Option<ExpressionId>> {
        let (preludes, position) = (self.stacks.preludes.len(), call.position);
        let result = match special {
            Special::VaStart => self.va_start(call)?,
            Special::VaArg => {
                let (arguments, ty) = self.value_and_type()?;
                self.va_arg(Call { arguments: &arguments, ..call }, ty)
                    .map(|value| self.after_preludes(preludes, value))
            }
            Special::ConvertVector => {
                let (arguments, ty) = self.value_and_type()?;
                self.convert_vector(Call { arguments: &arguments, ..call }, ty)
            }
            Special::Offset => self.offset_of(call)?,
            Special::TypesCompatible => {
                let (first, second) = (self.type_name()?, self.expect(Kind::Comma).and_then(|_| self.type_name())?);
                Some(self.int(self.types().are_compatible_unqualified(first, second).into(), position))
            }
            Special::HasAttribute => self.attribute_question().map(|has| Some(self.int(has.into(), position)))?,
            Special::Choose => self.choose_expression()?,
            Special::IsConstant => Some(self.constant_p(call)?),
            Special::ClassifyType => {
                let operand = self.unevaluated_argument()?;
                Some(self.int(type_class(self.types(), self.type_of(operand)), position))
            }
            Special::ObjectSize => self.object_size(call)?,
            Special::TypeGenericMath => {
                let arguments = &self.argument_list()?;
                self.are_sound(arguments).then(|| self.type_generic_call(Call { arguments, ..call })).flatten()
            }
        };
        self.stacks.preludes.truncate(preludes);
        Ok(result)
    }

    fn value_argument(&mut self) -> Parsed<ExpressionId> {
        self.assignment_expression().map(|argument| self.value(argument))
    }

    fn unevaluated_argument(&mut self) -> Parsed<ExpressionId> {
        self.alternative(false).map(|argument| self.value(argument))
    }

    fn argument_list(&mut self) -> Parsed<Vec<ExpressionId>> {
        let mut arguments = vec![self.value_argument()?];
        while self.eat(Kind::Comma) {
            arguments.push(self.value_argument()?);
        }
        Ok(arguments)
    }

    /// assignment-expression "," type-name
    fn value_and_type(&mut self) -> Parsed<([ExpressionId; 1], Type)> {
        let value = self.value_argument()?;
        self.expect(Kind::Comma)?;
        Ok(([value], self.type_name()?.unqualified()))
    }

    /// Where `va_list` is an array, the argument has already decayed to its address.
    pub(super) fn va_list_address(&mut self, call: Call, index: usize) -> Option<ExpressionId> {
        let (list, va_list) = (call.arguments[index], self.predefined.va_list);
        let tag = self.types().element(va_list);
        self.argument_type(call, index, "a 'va_list'", |types, ty| match tag {
            Some(tag) => {
                ty.is_error() || types.pointee(ty).is_some_and(|pointee| types.are_compatible_unqualified(pointee, tag))
            }
            None => types.are_compatible_unqualified(ty, va_list),
        })?;
        Some(if tag.is_some() { list } else { self.address_of(list, call.position) })
    }

    /// Since C23 the last parameter need not be named.
    fn va_start(&mut self, call: Call) -> Parsed<Option<ExpressionId>> {
        let arguments = &self.argument_list()?;
        let allowed = if self.standard >= Standard::C23 { 1..=usize::MAX } else { 2..=2 };
        let signature = self.function.symbol.and_then(|symbol| self.types().signature(self.unit.symbols[symbol].ty));
        if !signature.is_some_and(|signature| signature.is_variadic) {
            self.report(call.position, NOT_VARIADIC, &[]);
        } else if self.check_argument_count(arguments.len(), allowed, Some(call.name), call.position)
            && self.standard < Standard::C23
            && !matches!(self.node(arguments[1]).kind, ExpressionKind::Local(local) if Some(local) == self.function.last_parameter)
        {
            self.report(call.position, NOT_LAST_PARAMETER, &[]);
        }
        let list = self.va_list_address(Call { arguments, ..call }, 0);
        Ok(list.map(|list| self.builtin_node(Builtin::VaStart, &[list], Type::VOID, call.position)))
    }

    fn va_arg(&mut self, call: Call, ty: Type) -> Option<ExpressionId> {
        let list = self.va_list_address(call, 0)?;
        let (types, passed) = (self.types(), self.types().promoted_argument(ty));
        if !types.is_complete(ty) || types.is_array(ty) {
            return Some(self.fail(call.position, BAD_TYPE, &[&call.name, &ty]));
        } else if types.has_variable_size(ty) {
            // Such a value is passed by reference.
            let pointer = self.unit.types.pointer_to(ty);
            let address = self.builtin_node(Builtin::VaArg, &[list], pointer, call.position);
            return Some(self.add(ExpressionKind::Dereference(address), ty, call.position));
        } else if types.size(passed) != types.size(ty) {
            self.report(call.position, PROMOTED, &[&ty, &passed]);
        }
        let value = self.builtin_node(Builtin::VaArg, &[list], passed, call.position);
        Some(self.convert(value, ty))
    }

    fn convert_vector(&mut self, call: Call, ty: Type) -> Option<ExpressionId> {
        let from = self.argument_type(call, 0, "a vector", Types::is_vector)?;
        if !self.types().is_vector(ty) || self.types().known_length(ty) != self.types().known_length(from) {
            return Some(self.fail(call.position, BAD_TYPE, &[&call.name, &ty]));
        }
        Some(self.builtin_node(Builtin::ConvertVector, call.arguments, ty, call.position))
    }

    /// type-name "," identifier ("." identifier | "[" expression "]")*
    ///
    /// It is the address of that member of an object at address 0.
    fn offset_of(&mut self, call: Call) -> Parsed<Option<ExpressionId>> {
        let pointer = self.type_name().map(|ty| self.unit.types.pointer_to(ty))?;
        self.expect(Kind::Comma)?;
        let origin = self.number(0, pointer, call.position);
        let (name, position) = self.identifier()?;
        let whole = self.dereference(origin, call.position);
        let first = self.member(whole, name, position);
        let member = self.postfix_operators(first)?;
        let address = self.address_of(member, call.position);
        let offset = self.conversion(address, self.types().size_type());
        self.unit.bodies.expressions[offset].flags = Flags::NONE;
        Ok(Some(offset))
    }

    /// constant-expression "," assignment-expression "," assignment-expression
    fn choose_expression(&mut self) -> Parsed<Option<ExpressionId>> {
        let is_first =
            self.integer_constant_expression("the condition of '__builtin_choose_expr'")?.map(|value| value != 0);
        let first = self.expect(Kind::Comma).and_then(|_| self.alternative(is_first == Some(true)))?;
        let second = self.expect(Kind::Comma).and_then(|_| self.alternative(is_first == Some(false)))?;
        Ok(is_first.map(|is_first| self.flagged(if is_first { first } else { second }, Flags::PARENTHESIZED)))
    }

    /// What is not constant as written may become so by inlining, so the optimizer has the last word.
    fn constant_p(&mut self, call: Call) -> Parsed<ExpressionId> {
        let operand = self.unevaluated_argument()?;
        let is_constant = matches!(
            self.unit.evaluate(operand, Reading::Literals),
            Some(Value::Number(_) | Value::Complex(..) | Value::Address(AddressBase::String(_), 0))
        );
        if is_constant || !self.context().language.is_optimized {
            return Ok(self.int(is_constant.into(), call.position));
        }
        Ok(self.builtin_node(Builtin::IsConstant, &[operand], Type::INT, call.position))
    }

    /// The bytes from a pointer to the end of its object, where the expression itself shows the object.
    /// Otherwise the optimizer is asked. Bit 0 of the mode asks about the nearest member, and bit 1
    /// for 0 instead of -1 when unsure.
    fn object_size(&mut self, call: Call) -> Parsed<Option<ExpressionId>> {
        let pointer = self.unevaluated_argument()?;
        self.expect(Kind::Comma)?;
        let Some(mode @ 0..=3) = self.integer_constant_expression("the mode of an object size")? else {
            return Ok(self.bad_argument(call, 1, "from 0 to 3"));
        };
        let unknown = if mode & 2 == 0 { self.types().size_max() } else { 0 };
        Ok(Some(match self.room_after(pointer, mode & 1 != 0) {
            None if mode < 2
                && self.context().language.is_optimized
                && self.types().is_pointer(self.type_of(pointer)) =>
            {
                self.builtin_node(Builtin::ObjectSize, &[pointer], self.types().size_type(), call.position)
            }
            room => self.size_constant(room.map_or(unknown, |room| room.max(0) as u64), call.position),
        }))
    }

    fn room_after(&self, expression: ExpressionId, is_nearest: bool) -> Option<i128> {
        let (Expression { kind, ty, .. }, types) = (*self.node(expression), self.types());
        let own_size = (types.size(ty) > 0).then(|| types.size(ty).into());
        let follow = |operand| self.room_after(operand, is_nearest);
        let is_object = |operand| {
            matches!(
                self.node(operand).kind,
                ExpressionKind::AddressOf(_) | ExpressionKind::PointerOffset { .. } | ExpressionKind::Convert(_)
            )
        };
        match kind {
            ExpressionKind::AddressOf(object) => follow(object),
            ExpressionKind::Convert(pointer) | ExpressionKind::Dereference(pointer) if is_object(pointer) => {
                follow(pointer)
            }
            ExpressionKind::PointerOffset { pointer, index, subtract } if is_object(pointer) => {
                let distance = self.unit.integer(index)?.checked_mul(types.size(types.pointee(ty)?).into())?;
                if subtract { follow(pointer)?.checked_add(distance) } else { follow(pointer)?.checked_sub(distance) }
            }
            ExpressionKind::Member { record, .. } if is_nearest => follow(record).and(own_size),
            ExpressionKind::Member { record, field } => {
                Some(follow(record)? - i128::from(types.fields[field].fixed_offset()?))
            }
            ExpressionKind::Local(_) | ExpressionKind::Symbol(_) | ExpressionKind::String(_)
                if !types.is_pointer(ty) && !self.has_flexible_member(ty) =>
            {
                own_size
            }
            _ => None,
        }
    }
}

/// gcc's numbers for the kinds of type, which `<tgmath.h>` tests.
fn type_class(types: &Types, ty: Type) -> i32 {
    match types.kind(ty) {
        TypeKind::Void => 0,
        TypeKind::Pointer(_) | TypeKind::NullPointer => 5,
        TypeKind::Float(_) => 8,
        TypeKind::Complex(_) => 9,
        TypeKind::Record(record) => 12 + i32::from(types.records[record].is_union),
        TypeKind::Vector { .. } => -1,
        _ => 1,
    }
}
