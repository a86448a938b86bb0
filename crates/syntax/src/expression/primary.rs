//! Primary expressions (C23 6.5.2): names, constants and generic selections.

use crate::Parser;
use crate::keyword::Keyword;
use crate::report::messages;
use crate::scope::{Constant, Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::*;
use base::diagnostic::{Message, Warning};
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    UNDECLARED = error("'{}' undeclared{}");
    IMPLICIT_DECLARATION = violation(ImplicitFunctionDeclaration, "implicit declaration of function '{}'{}");
    UNKNOWN_BUILTIN = error("the builtin '{}' is not supported");
    OUTSIDE_FUNCTION = violation(Unnamed, "'__func__' is not defined outside a function");
    BAD_ASSOCIATION = error("a '_Generic' association cannot have type '{}'");
    REPEATED_ASSOCIATION = error("'_Generic' has two associations for '{}'");
    NO_ASSOCIATION = error("'_Generic' has no association for type '{}'");
    INCOMPATIBLE_IMPLICIT = error("the implicit declaration of '{}' conflicts with an earlier one");
}

impl Parser<'_> {
    /// primary-expression: identifier | constant | string-literal | generic-selection
    ///
    /// Parentheses are read with casts, which they resemble.
    #[inline(always)]
    pub(super) fn primary_expression(&mut self) -> Parsed<ExpressionId> {
        match self.token.kind {
            Kind::Identifier if self.keyword.is_none() => self.name_expression(),
            Kind::Number => Ok(self.number_literal()),
            Kind::Character => Ok(self.character_literal()),
            Kind::String => self.string_literal(),
            _ => self.other_primary_expression(),
        }
    }

    #[inline(never)]
    fn other_primary_expression(&mut self) -> Parsed<ExpressionId> {
        let position = self.position();
        let constant = match self.keyword {
            Some(Keyword::Generic) => return self.generic_selection(),
            Some(Keyword::True) => self.number(1, Type::BOOL, position),
            Some(Keyword::False) => self.number(0, Type::BOOL, position),
            Some(Keyword::Nullptr) => self.number(0, Type::NULL_POINTER, position),
            Some(Keyword::FunctionName) => self.function_name(position),
            None if self.at(Kind::Embedded) => {
                let byte = self.embedded_bytes().first().copied().unwrap_or(0);
                self.advance_embedded(1);
                return Ok(self.int(byte.into(), position));
            }
            _ => return Err(self.expected("an expression")),
        };
        self.advance();
        Ok(constant)
    }

    fn function_name(&mut self, position: Position) -> ExpressionId {
        let name = self.function.symbol.and_then(|symbol| self.unit.symbols[symbol].name);
        if name.is_none() && self.spelling(self.token) == b"__func__" {
            self.report(position, OUTSIDE_FUNCTION, &[]);
        }
        if self.standard < Standard::C99 && self.spelling(self.token) == b"__func__" {
            self.since(Standard::C99, position, "'__func__'");
        }
        let text = [name.map_or(&[][..], |name| self.bytes(name)), b"\0"].concat();
        let string = self.function.name.unwrap_or_else(|| self.add_string(&text));
        self.function.name = Some(string);
        self.string_node(string, Type::CHAR.qualified(Qualifiers::CONST), text.len() as u64, position)
    }

    #[inline(always)]
    fn name_expression(&mut self) -> Parsed<ExpressionId> {
        let name = self.token.name();
        match self.scopes.find(Space::Ordinary, name) {
            Some(Meaning::Local(local)) => {
                let position = self.advance();
                self.unit.bodies.locals[local].mentions += 1;
                Ok(self.local_node(local, position))
            }
            meaning => self.nonlocal_name(name, meaning),
        }
    }

    #[inline(never)]
    fn nonlocal_name(&mut self, name: Name, meaning: Option<Meaning>) -> Parsed<ExpressionId> {
        if let Some(Meaning::Typedef(_)) = meaning {
            return Err(self.expected("an expression"));
        }
        let position = self.advance();
        let (node, deprecation) = match meaning {
            Some(Meaning::Symbol(symbol)) => {
                let node = self.symbol_node(symbol, position);
                if self.unit.symbols[symbol].linkage == Linkage::Internal {
                    self.note_static_in_function(name, position);
                }
                let Symbol { history, advice, .. } = &self.unit.symbols[symbol];
                if history.has_views {
                    self.unit.bodies.expressions[node].ty = self.view(symbol, name);
                } else if history.is_register {
                    self.unit.bodies.expressions[node].kind = ExpressionKind::Register(symbol);
                }
                if history.is_builtin && self.at(Kind::LeftParenthesis) {
                    return self.declared_builtin(name, node, position);
                }
                (node, advice.deprecation)
            }
            Some(Meaning::Constant(constant)) => {
                let Constant { value, ty, deprecation } = self.scopes.constants[constant];
                (self.number(value as u128, ty, position), deprecation)
            }
            Some(_) => return Ok(self.error_node(position)),
            None => return self.undeclared_name(name, position),
        };
        if let Some(deprecation) = deprecation {
            self.report_deprecated(position, name, deprecation);
        }
        Ok(node)
    }

    #[inline(never)]
    fn undeclared_name(&mut self, name: Name, position: Position) -> Parsed<ExpressionId> {
        if let Some(builtin) = self.builtin(name, position)? {
            return Ok(builtin);
        }
        if !self.at(Kind::LeftParenthesis) {
            self.report_unknown(position, UNDECLARED, name, |meaning| {
                matches!(meaning, Meaning::Local(_) | Meaning::Symbol(_) | Meaning::Constant(_))
            });
        } else if self.bytes(name).starts_with(b"__builtin_") {
            self.report(position, UNKNOWN_BUILTIN, &[&name]);
        } else {
            let function = self.implicit_function(name, position);
            let node = self.symbol_node(function, position);
            return if self.unit.symbols[function].history.is_builtin {
                self.declared_builtin(name, node, position)
            } else {
                Ok(node)
            };
        }
        self.scopes.bind(name, Meaning::Undeclared, position);
        Ok(self.error_node(position))
    }

    /// Calling an unknown name declares it as `int name()`. Like gcc, we know better for the library's.
    #[cold]
    fn implicit_function(&mut self, name: Name, position: Position) -> SymbolId {
        let earlier = self.linked_symbol(name).filter(|&symbol| self.types().is_function(self.unit.symbols[symbol].ty));
        match earlier.map(|symbol| (symbol, self.unit.symbols[symbol].history)) {
            Some((_, history)) if history.is_implicit => {}
            Some((symbol, history)) if !history.is_assumed => self.check_implicit_redeclaration(symbol, name, position),
            _ => self.report_implicit(name, position),
        }
        let symbol = earlier.unwrap_or_else(|| match self.library_type(name) {
            Some(ty) => self.assume_function(name, Position::NOWHERE, ty),
            None => {
                let ty = self.unit.types.function(Signature::unprototyped(Type::INT));
                self.assume_function(name, position, ty)
            }
        });
        self.unit.symbols[symbol].history.is_implicit = true;
        self.scopes.bind(name, Meaning::Symbol(symbol), position);
        symbol
    }

    fn report_implicit(&mut self, name: Name, position: Position) {
        let message = match self.standard {
            Standard::C23 => Message::error(IMPLICIT_DECLARATION.text),
            _ => self.relaxed_before_c99(IMPLICIT_DECLARATION),
        };
        if self.standard == Standard::C23 || self.warns(Warning::ImplicitFunctionDeclaration) {
            self.report_unknown(position, message, name, |meaning| matches!(meaning, Meaning::Symbol(_)));
        }
        if !self.scopes.is_file() {
            self.check_nested_extern(name, position);
        }
    }

    /// The function has been declared in a block that has ended.
    fn check_implicit_redeclaration(&mut self, symbol: SymbolId, name: Name, position: Position) {
        self.report_implicit(name, position);
        let implied = self.unit.types.function(Signature::unprototyped(Type::INT));
        let Symbol { ty, position: earlier, .. } = self.unit.symbols[symbol];
        if !self.types().are_compatible(ty, implied) && self.library_type(name).is_none() {
            self.report_clash(position, INCOMPATIBLE_IMPLICIT, name, earlier);
        }
    }

    /// An operand that is wanted for its type. It is evaluated only if `is_evaluated` says so of that.
    pub(crate) fn type_operand(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Parsed<ExpressionId>,
        is_evaluated: fn(&Types, Type) -> bool,
    ) -> Parsed<ExpressionId> {
        let (wanted, awaited) = (self.file.wanted.len(), self.file.awaited.len());
        let operand = self.unevaluated_if(true, rule)?;
        if !is_evaluated(self.types(), self.type_of(operand)) {
            self.file.wanted.truncate(wanted);
            self.file.awaited.drain(awaited..).for_each(|id| self.unit.symbols[id].history.is_only_measured = true);
        }
        Ok(operand)
    }

    /// An assignment-expression, which does not count as a reference to anything unless it `is_chosen`.
    pub(crate) fn alternative(&mut self, is_chosen: bool) -> Parsed<ExpressionId> {
        if is_chosen {
            self.assignment_expression()
        } else {
            self.type_operand(Self::assignment_expression, |_, _| false)
        }
    }

    /// generic-selection: "_Generic" "(" assignment-expression ("," (type-name | "default") ":" assignment-expression)+ ")"
    fn generic_selection(&mut self) -> Parsed<ExpressionId> {
        let position = self.advance();
        self.since(Standard::C11, position, "'_Generic'");
        self.expect(Kind::LeftParenthesis)?;
        let selector = self.alternative(false)?;
        let selector = self.value(selector);
        let selector = self.type_of(selector);
        let (mut seen, mut chosen, mut default) = (Vec::new(), None, None);
        self.expect(Kind::Comma)?;
        loop {
            let association = self.association_type(&mut seen)?;
            let matches = association.is_some_and(|ty| self.types().are_compatible(ty, selector));
            let value = self.alternative(chosen.is_none() && (matches || association.is_none()))?;
            (chosen, default) =
                (chosen.or(matches.then_some(value)), default.or(association.is_none().then_some(value)));
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::RightParenthesis)?;
        let result = chosen.or(default).filter(|_| !selector.is_error());
        Ok(result
            .map(|result| self.flagged(result, Flags::PARENTHESIZED))
            .unwrap_or_else(|| self.fail(position, NO_ASSOCIATION, &[&selector])))
    }

    /// `None` for `default`.
    fn association_type(&mut self, seen: &mut Vec<Option<Type>>) -> Parsed<Option<Type>> {
        let position = self.position();
        let association = if self.eat_keyword(Keyword::Default) { None } else { Some(self.type_name()?) };
        let types = self.types();
        match association {
            None if seen.contains(&None) => _ = self.report(position, REPEATED_ASSOCIATION, &[&"default"]),
            Some(ty) if !types.is_complete(ty) || types.is_variably_modified(ty) => {
                _ = self.report(position, BAD_ASSOCIATION, &[&ty])
            }
            Some(ty) if seen.iter().flatten().any(|&other| !other.is_error() && types.are_compatible(ty, other)) => {
                self.report(position, REPEATED_ASSOCIATION, &[&ty]);
            }
            Some(ty) if self.is_derived_from_folded(ty) => self.report_folded_length(position),
            _ => {}
        }
        seen.push(association);
        self.expect(Kind::Colon).map(|_| association)
    }
}
