//! GNU C's builtins. None is declared in advance: a name that has no declaration is looked up here
//! when it is met.
//!
//! A builtin becomes a constant, an expression of ordinary operators, one of the few nodes that
//! lowering knows, or a call to the library.

mod atomic;
mod floating;
mod fold;
mod generic;
mod intrinsic;
pub(crate) mod library;
mod library_call;
mod processor;
mod special;

use crate::Parser;
use crate::constant::float;
use crate::report::{UNSUPPORTED, messages};
use crate::tokens::Parsed;
use crate::tree::*;
use base::name::Name;
use base::source::Position;
use intrinsic::{Intrinsic, Typed};
use preprocess::Kind;

messages! {
    NEVER_NEGATIVE = warning(AbsoluteValue, "taking the absolute value of the unsigned type '{}' has no effect");
    WRONG_ABSOLUTE = warning(AbsoluteValue, "'{}' takes '{}', but is given '{}'");
    BAD_ARGUMENT = error("argument {} of '{}' must be {}");
    NOT_CALLED = error("the builtin '{}' must be called directly");
}

/// `__has_builtin`
pub(crate) fn exists(name: &[u8]) -> bool {
    intrinsic::named(name).is_some() || processor::exists(name) || library::find(without_prefix(name)).is_some()
}

fn without_prefix(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"__builtin_").unwrap_or(name)
}

/// A use of a builtin.
#[derive(Clone, Copy)]
struct Call<'a> {
    name: Name,
    position: Position,
    arguments: &'a [ExpressionId],
}

impl Parser<'_> {
    /// If a name with no declaration is a builtin, reads its arguments.
    pub(crate) fn builtin(&mut self, name: Name, position: Position) -> Parsed<Option<ExpressionId>> {
        let spelling = self.bytes(name);
        let intrinsic = intrinsic::named(spelling);
        if let Some(intrinsic) = intrinsic.filter(|_| self.at(Kind::LeftParenthesis)) {
            return self.intrinsic(intrinsic, name, None, position).map(Some);
        }
        let function = spelling.starts_with(b"__builtin_").then(|| self.library_equivalent(name, position)).flatten();
        let known = function.or_else(|| intrinsic.map(|_| self.fail(position, NOT_CALLED, &[&name])));
        known.map_or_else(|| self.processor_builtin(name, position), |known| Ok(Some(known)))
    }

    /// Reads the arguments of a builtin that the program has declared as the function `callee`.
    pub(crate) fn declared_builtin(
        &mut self,
        name: Name,
        callee: ExpressionId,
        position: Position,
    ) -> Parsed<ExpressionId> {
        match intrinsic::named(self.bytes(name)).or_else(|| intrinsic::for_library(self.bytes(name))) {
            Some(intrinsic) => self.intrinsic(intrinsic, name, Some(callee), position),
            None => Ok(callee),
        }
    }

    fn library_equivalent(&mut self, name: Name, position: Position) -> Option<ExpressionId> {
        let spelling = without_prefix(self.bytes(name));
        let (function, spelling) = (library::find(spelling)?, spelling.to_vec());
        Some(self.library_node(&spelling, function, position))
    }

    fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        name: Name,
        callee: Option<ExpressionId>,
        position: Position,
    ) -> Parsed<ExpressionId> {
        let result = match intrinsic {
            Intrinsic::Special(special) => {
                self.parenthesized(|parser| parser.special_builtin(special, Call { name, position, arguments: &[] }))?
            }
            Intrinsic::Generic(generic, least, most) => {
                let arguments = &self.arguments()?;
                let is_sound =
                    self.check_argument_count(arguments.len(), least.into()..=most.into(), Some(name), position)
                        && self.are_sound(arguments);
                is_sound.then(|| self.generic_builtin(generic, Call { name, position, arguments })).flatten()
            }
            Intrinsic::Typed(typed, letters, real) => {
                let (arguments, signature) = (&mut self.arguments()?, self.lettered_signature(letters, real));
                if let Some(callee) =
                    callee.filter(|_| arguments.len() != signature.parameters.len() && !signature.is_variadic)
                {
                    return Ok(self.call_with(callee, arguments, position));
                }
                if let (Typed::IntegerAbsolute | Typed::Node(Builtin::AbsoluteValue), &[number]) =
                    (typed, &arguments[..])
                {
                    self.check_absolute_value(name, number, signature.result);
                }
                let is_sound =
                    self.pass_arguments(signature, arguments, Some(name), position) && self.are_sound(arguments);
                let call = Call { name, position, arguments };
                match is_sound.then(|| self.typed_builtin(typed, call, signature.result)) {
                    Some(None) => return Ok(self.unexpanded(call, callee)),
                    expanded => expanded.flatten(),
                }
            }
        };
        Ok(result.map(|result| self.flagged(result, Flags::SYNTHETIC)).unwrap_or_else(|| self.error_node(position)))
    }

    fn are_sound(&self, arguments: &[ExpressionId]) -> bool {
        arguments.iter().all(|&argument| !self.type_of(argument).is_error())
    }

    /// Leaves to the library what could not be done here.
    fn unexpanded(&mut self, call: Call, callee: Option<ExpressionId>) -> ExpressionId {
        match callee.or_else(|| self.library_equivalent(call.name, call.position)) {
            Some(callee) => self.call_with(callee, call.arguments, call.position),
            None => self.fail(
                call.position,
                UNSUPPORTED,
                &[&format!("'{}' with these arguments is", self.context().names.show(call.name))],
            ),
        }
    }

    /// Returns `None`, for `?`.
    #[cold]
    fn bad_argument<T>(&mut self, call: Call, index: usize, requirement: &str) -> Option<T> {
        let position = call.arguments.get(index).map_or(call.position, |&argument| self.node(argument).position);
        self.report(position, BAD_ARGUMENT, &[&(index + 1), &call.name, &requirement]);
        None
    }

    pub(crate) fn builtin_node(
        &mut self,
        builtin: Builtin,
        arguments: &[ExpressionId],
        ty: Type,
        position: Position,
    ) -> ExpressionId {
        if let Some(bits) = self.fold_builtin(builtin, arguments) {
            return self.number(bits, ty, position);
        }
        self.unfolded_node(builtin, arguments, ty, position)
    }

    fn unfolded_node(&mut self, builtin: Builtin, arguments: &[ExpressionId], ty: Type, at: Position) -> ExpressionId {
        let arguments = self.unit.bodies.expression_lists.add(arguments.iter().copied());
        self.add(ExpressionKind::Builtin { builtin, arguments }, ty, at)
    }

    /// Evaluates `ignored` for whatever effects they have, and then `value`.
    fn after_ignoring(&mut self, ignored: &[ExpressionId], value: ExpressionId) -> ExpressionId {
        ignored
            .iter()
            .rev()
            .fold(value, |value, &first| self.sequence(self.unit.constant(first).is_none().then_some(first), value))
    }

    /// `None` if only the library can do it.
    fn typed_builtin(&mut self, typed: Typed, call: Call, ty: Type) -> Option<ExpressionId> {
        let Call { arguments, position, .. } = call;
        Some(match typed {
            Typed::Node(Builtin::LongJump) => self.builtin_node(Builtin::LongJump, &arguments[..1], ty, position),
            Typed::Node(builtin) => self.builtin_node(builtin, arguments, ty, position),
            Typed::Levelled(builtin) => {
                self.unit.integer(arguments[0]).map(|_| self.builtin_node(builtin, arguments, ty, position))?
            }
            Typed::Expect if self.unit.constant(arguments[0]).is_some() => {
                self.after_ignoring(&arguments[1..], arguments[0])
            }
            Typed::Expect => self.builtin_node(Builtin::Expect, &arguments[..2], ty, position),
            Typed::AlignedAlloca => {
                let bits = self.unit.integer(arguments[1]).filter(|&bits| bits >= 8 && bits % 8 == 0)?;
                let align =
                    self.alignment(bits / 8, position).map(|align| self.size_constant(align.into(), position))?;
                self.builtin_node(Builtin::Alloca, &[arguments[0], align], ty, position)
            }
            Typed::Prefetch => {
                let option = |index, default, most| {
                    arguments
                        .get(index)
                        .map_or(Some(default), |&option| self.unit.integer(option))
                        .map(|value| value.clamp(0, most) as i32)
                };
                let [for_writing, locality] =
                    [option(1, 0, 1)?, option(2, 3, 3)?].map(|value| self.int(value, position));
                self.builtin_node(Builtin::Prefetch, &[arguments[0], for_writing, locality], ty, position)
            }
            Typed::AssumeAligned
                if arguments.len() > 2
                    && (arguments.len() > 3 || !self.types().is_integer(self.type_of(arguments[2]))) =>
            {
                self.bad_argument::<()>(call, 2, "an integer, and the last");
                self.error_node(position)
            }
            Typed::Identity | Typed::AssumeAligned => {
                let value = self.conversion(arguments[0], ty);
                self.after_ignoring(&arguments[1..], value)
            }
            Typed::Infinity => self.float_constant(float::infinity, ty, position),
            Typed::NotANumber { is_quiet } => self.not_a_number(arguments[0], is_quiet, ty, position)?,
            Typed::IntegerAbsolute => self.integer_absolute(arguments[0], ty, position),
            Typed::StringLength => self
                .known_text(arguments[0])
                .map(<[u8]>::len)
                .map(|length| self.size_constant(length as u64, position))?,
            Typed::StringCompare => {
                self.int(self.known_text(arguments[0])?.cmp(self.known_text(arguments[1])?) as i32, position)
            }
            Typed::Part { imaginary } => {
                let part = self.complex_part(arguments[0], imaginary, position);
                self.rvalue(part)
            }
            Typed::Conjugate => self.unary(UnaryOperator::Complement, arguments[0], ty, position),
            Typed::IntegerPower => self.integer_power(call, ty)?,
            Typed::ClearCache => {
                let arguments = [arguments[0], arguments[1], self.int(0, position)];
                self.support_call(self.target.cache_flusher(), "vppi", FloatKind::Double, &arguments, position)
            }
            Typed::Line => self.int(self.context().sources.locate(position)?.line as i32, position),
            Typed::File => {
                let path = self.context().sources.locate(position)?.path.to_owned();
                self.text_pointer(path.as_os_str().as_encoded_bytes(), position)
            }
            Typed::Function => {
                let name = self.function.symbol.and_then(|symbol| self.unit.symbols[symbol].name);
                self.text_pointer(&name.map(|name| self.bytes(name).to_vec()).unwrap_or_default(), position)
            }
        })
    }

    fn check_absolute_value(&mut self, function: Name, number: ExpressionId, taken: Type) {
        let (types, Expression { ty: given, position, .. }) = (self.types(), *self.node(number));
        if !types.is_real(given) || self.surroundings.unevaluated > 0 {
            return;
        }
        if types.is_float(given) != types.is_float(taken) || types.size(given) > types.size(taken) {
            self.report(position, WRONG_ABSOLUTE, &[&function, &taken, &given]);
        } else if types.is_integer(given) && !types.is_signed(given) && types.size(given) == types.size(taken) {
            self.report(position, NEVER_NEGATIVE, &[&given]);
        }
    }

    fn integer_absolute(&mut self, value: ExpressionId, ty: Type, position: Position) -> ExpressionId {
        let ((first, value), zero) = (self.saved(value), self.int(0, position));
        let is_negative = self.compare(Comparison::Less, value, zero, position);
        let negated = self.unevaluated_if(true, |parser| parser.unary(UnaryOperator::Negate, value, ty, position));
        let result = self.choice(is_negative, negated, value, position);
        self.sequence(first, result)
    }

    /// The characters of a literal, up to the first zero.
    fn known_text(&self, pointer: ExpressionId) -> Option<&[u8]> {
        self.unit.bytes[self.unit.strings[self.string_of(pointer)?]].split(|&byte| byte == 0).next()
    }

    fn text_pointer(&mut self, text: &[u8], position: Position) -> ExpressionId {
        let string = self.add_string(&[text, b"\0"].concat());
        let array = self.string_node(string, Type::CHAR.qualified(Qualifiers::CONST), text.len() as u64 + 1, position);
        self.decayed(array)
    }
}
