//! Declarators (C23 6.7.7): the stars, brackets and parentheses around a name.
//!
//! A declarator reads from the name outward: in `*(*f)[3]`, `f` is a pointer to an array of pointers.
//! We stack the prefixes on the way in to the name, list the derivations on the way out, and then
//! apply the list backward to the base type. Nothing recurses.

use super::specifier::Specifiers;
use super::{AttributeList, Subject};
use crate::Parser;
use crate::keyword::{Keyword, Storage};
use crate::report::messages;
use crate::scope::ScopeKind;
use crate::tokens::{NESTING_LIMIT, Parsed};
use crate::tree::{ExpressionId, Flags, Length, Qualifiers, Signature, StringId, Type};
use base::diagnostic::Warning;
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

/// Comparing or naming a type visits every function type in it, and each typedef can double their number.
const FUNCTION_LIMIT: u32 = 1 << 16;

messages! {
    pub(crate) TOO_LARGE = error("the type is too large");
    LENGTH_NOT_INTEGER = error("the size of an array has non-integer type '{}'");
    NEGATIVE_LENGTH = error("the size of an array is negative");
    VARIABLE_AT_FILE_SCOPE = error("variably modified type at file scope");
    VARIABLE_LENGTH = warning(Vla, "a variable-length array is used");
    STAR_OUTSIDE_PROTOTYPE = error("'[*]' is allowed only in a function prototype");
    QUALIFIED_BRACKETS = error("'static' or qualifiers in an array declarator that is not a parameter's outermost");
    INCOMPLETE_ELEMENT = error("array has incomplete element type '{}'");
    ARRAY_OF_FUNCTIONS = error("array of functions of type '{}'");
    OVERALIGNED_ELEMENT = error("the size of '{}' is not a multiple of its alignment, so it cannot be an array's element");
    TOO_MANY_FUNCTIONS = error("written out in full, this type has more than {} function types in it");
    BAD_RESULT = error("a function cannot return '{}'");
    IGNORED_QUALIFIERS = warning(IgnoredQualifiers, "type qualifiers are ignored on a function's return type");
}

/// Whether a declarator has a name, and what it declares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Declaration,
    Member,
    Parameter,
    Abstract,
}

#[derive(Clone, Copy)]
pub(crate) enum Prefix {
    Pointer(Qualifiers),
    Parenthesis,
}

#[derive(Clone, Copy)]
pub(crate) enum Derivation {
    Pointer(Qualifiers),
    /// `bracketed` is the qualifiers inside the brackets, if they hold any or `static`.
    Array {
        length: Length,
        bracketed: Option<Qualifiers>,
        is_folded: bool,
    },
    /// With no result type yet.
    Function(Signature),
}

#[derive(Clone, Copy)]
pub(super) struct Declarator {
    pub name: Option<Name>,
    pub position: Position,
    pub ty: Type,
    /// Those of the specifiers too.
    pub attributes: AttributeList,
    /// `asm("name")`
    pub assembly_name: Option<StringId>,
    /// The derivation next to the name.
    pub outermost: Option<Derivation>,
}

impl Parser<'_> {
    /// declarator: ("*" qualifiers)* (identifier | "(" declarator ")")? (array-suffix | parameter-list)*
    pub(super) fn declarator(&mut self, specifiers: &Specifiers, naming: Naming) -> Parsed<Declarator> {
        let (prefixes, derivations) = (self.stacks.prefixes.len(), self.stacks.derivations.len());
        let mut declarator = Declarator {
            name: None,
            position: specifiers.position,
            ty: specifiers.ty,
            attributes: specifiers.attributes,
            assembly_name: None,
            outermost: None,
        };
        self.prefixes_and_name(&mut declarator, naming)?;
        if self.stacks.prefixes.len() - prefixes > NESTING_LIMIT as usize {
            return Err(self.too_deep());
        }
        self.suffixes(&mut declarator, naming, prefixes, derivations)?;
        if naming == Naming::Declaration && self.eat_keyword(Keyword::Asm) {
            declarator.assembly_name = Some(self.parenthesized(Self::narrow_string)?);
        }
        declarator.attributes = self.attributes(declarator.attributes)?;
        self.derive_type(&mut declarator, naming, derivations);
        Ok(declarator)
    }

    #[inline]
    fn prefixes_and_name(&mut self, declarator: &mut Declarator, naming: Naming) -> Parsed<()> {
        loop {
            if self.eat(Kind::Star) {
                let qualifiers = self.qualifier_list(&mut declarator.attributes)?;
                self.stacks.prefixes.push(Prefix::Pointer(qualifiers));
            } else if self.at(Kind::LeftParenthesis) && self.parenthesis_groups(naming) {
                self.advance();
                self.stacks.prefixes.push(Prefix::Parenthesis);
            } else if self.at_keyword(Keyword::Attribute) {
                declarator.attributes = self.attributes(declarator.attributes)?;
            } else {
                break;
            }
        }
        match (naming, self.at_identifier()) {
            (Naming::Abstract, _) | (Naming::Parameter, None) => {}
            (_, Some(name)) => (declarator.name, declarator.position) = (Some(name), self.advance()),
            (_, None) => return Err(self.expected("identifier or '('")),
        }
        Ok(())
    }

    /// Where the name is optional, `(` may open a parameter list instead (C23 6.7.7.4).
    #[inline(never)]
    fn parenthesis_groups(&mut self, naming: Naming) -> bool {
        if matches!(naming, Naming::Declaration | Naming::Member) {
            return true;
        }
        let next = self.peek_past_attributes();
        match next.kind {
            Kind::Identifier => {
                naming == Naming::Parameter && self.keyword_of(next).is_none() && !self.begins_type_name(next)
            }
            kind => matches!(kind, Kind::Star | Kind::LeftParenthesis | Kind::LeftBracket),
        }
    }

    /// The token after the current one and any `__attribute__((...))` that follow it.
    fn peek_past_attributes(&mut self) -> preprocess::Token {
        let next = self.peek();
        if self.keyword_of(next) != Some(Keyword::Attribute) {
            return next;
        }
        let (mut skipped, mut depth) = (vec![self.token], 0);
        self.advance();
        while !self.at(Kind::EndOfInput) && (depth > 0 || self.at_keyword(Keyword::Attribute)) {
            let is_keyword = depth == 0;
            for _ in 0..if is_keyword { 2 } else { 1 } {
                depth += i32::from(self.at(Kind::LeftParenthesis)) - i32::from(self.at(Kind::RightParenthesis));
                skipped.push(self.token);
                self.advance();
            }
        }
        let next = self.token;
        self.put_back(&skipped);
        next
    }

    #[inline]
    fn qualifier_list(&mut self, attributes: &mut AttributeList) -> Parsed<Qualifiers> {
        let mut qualifiers = Qualifiers::NONE;
        loop {
            *attributes = self.type_attributes(*attributes)?;
            if self.keyword.and_then(Keyword::qualifier).is_none() {
                return Ok(qualifiers);
            }
            qualifiers = self.qualifier(qualifiers);
        }
    }

    #[inline]
    fn suffixes(&mut self, declarator: &mut Declarator, naming: Naming, prefixes: usize, first: usize) -> Parsed<()> {
        loop {
            let derivation = if self.at(Kind::LeftParenthesis) {
                let may_define = naming == Naming::Declaration && self.stacks.derivations.len() == first;
                Derivation::Function(self.parameter_list(may_define)?)
            } else if self.at_standard_attributes() {
                let (list, is_after_name) =
                    (declarator.attributes, declarator.name.is_some() && self.follows(Kind::Identifier));
                let is_function = matches!(self.stacks.derivations[first..], [.., Derivation::Function(_)]);
                let subject = if is_function { Subject::FunctionType } else { Subject::Other };
                declarator.attributes =
                    if is_after_name { self.attributes(list)? } else { self.attributes_for(subject, list)? };
                continue;
            } else if self.at(Kind::LeftBracket) {
                self.array_suffix()?
            } else if self.stacks.prefixes.len() <= prefixes {
                return Ok(());
            } else if let Some(Prefix::Pointer(qualifiers)) = self.stacks.prefixes.pop() {
                Derivation::Pointer(qualifiers)
            } else {
                self.expect(Kind::RightParenthesis)?;
                continue;
            };
            self.stacks.derivations.push(derivation);
            if self.stacks.derivations.len() - first > NESTING_LIMIT as usize {
                return Err(self.too_deep());
            }
        }
    }

    /// array-suffix: "[" "static"? qualifiers "static"? (assignment-expression | "*")? "]"
    #[inline(never)]
    fn array_suffix(&mut self) -> Parsed<Derivation> {
        let position = self.advance();
        let mut is_static = self.eat_keyword(Keyword::Storage(Storage::Static));
        let qualifiers = self.qualifier_list(&mut None)?;
        is_static = is_static || self.eat_keyword(Keyword::Storage(Storage::Static));
        let bracketed = (is_static || !qualifiers.is_empty()).then_some(qualifiers);
        if bracketed.is_some() {
            self.since(Standard::C99, position, "'static' or qualifiers in an array declarator");
        }
        let mut is_folded = false;
        let length = if self.at(Kind::RightBracket) && !is_static {
            Length::Unknown
        } else if self.at(Kind::Star) && !is_static && self.peek().kind == Kind::RightBracket {
            self.unspecified_length()
        } else {
            let length = self.assignment_expression()?;
            is_folded = self.note_folded_length(length);
            self.array_length(length)
        };
        self.expect(Kind::RightBracket)?;
        Ok(Derivation::Array { length, bracketed, is_folded })
    }

    /// `[*]`
    fn unspecified_length(&mut self) -> Length {
        let position = self.advance();
        self.since(Standard::C99, position, "'[*]'");
        if self.scopes.kind() != ScopeKind::Prototype {
            self.report(position, STAR_OUTSIDE_PROTOTYPE, &[]);
        }
        self.file.unspecified_length = Some(position);
        Length::Variable(self.temporary(self.types().size_type(), position))
    }

    pub(super) fn forbid_unspecified_length(&mut self, position: Option<Position>) {
        if let Some(position) = position {
            self.report(position, STAR_OUTSIDE_PROTOTYPE, &[]);
        }
    }

    fn array_length(&mut self, length: ExpressionId) -> Length {
        let length = self.value(length);
        let (ty, position) = (self.type_of(length), self.node(length).position);
        if !self.types().is_integer(ty) {
            self.report(position, LENGTH_NOT_INTEGER, &[&ty]);
            return Length::Known(1);
        }
        let constant = if self.scopes.is_file() { self.folded_integer(length) } else { self.unit.integer(length) };
        let Some(constant) = constant else { return self.variable_length(length, position) };
        if self.scopes.is_file() && (self.unit.integer(length).is_none() || self.node(length).flags.has(Flags::LOOSE)) {
            self.report_folded_length(position);
        }
        match u64::try_from(constant) {
            Ok(0) => self.extension(position, "zero-size arrays"),
            Ok(length) if length <= self.types().size_limit() => {}
            _ => {
                let is_negative = constant < 0 && self.types().is_signed(ty);
                self.report(position, if is_negative { NEGATIVE_LENGTH } else { TOO_LARGE }, &[]);
                return Length::Known(1);
            }
        }
        Length::Known(constant as u64)
    }

    /// Keeps the length in a hidden local, as the expression may have another value later.
    fn variable_length(&mut self, length: ExpressionId, position: Position) -> Length {
        if self.scopes.is_file() && self.surroundings.unevaluated == 0 {
            self.report(position, VARIABLE_AT_FILE_SCOPE, &[]);
            return Length::Known(1);
        }
        self.since(Standard::C99, position, "variable-length arrays");
        self.report(position, VARIABLE_LENGTH, &[]);
        let size_type = self.types().size_type();
        let (local, length) = (self.temporary(size_type, position), self.convert(length, size_type));
        let assignment = self.set_temporary(local, length);
        self.stacks.preludes.push(assignment);
        Length::Variable(local)
    }

    #[inline]
    fn derive_type(&mut self, declarator: &mut Declarator, naming: Naming, first: usize) {
        let position = declarator.position;
        if declarator.attributes.is_some() {
            declarator.ty = self.with_base_attributes(declarator.ty, declarator.attributes);
        }
        while self.stacks.derivations.len() > first
            && let Some(derivation) = self.stacks.derivations.pop()
        {
            declarator.outermost = Some(derivation);
            declarator.ty = match derivation {
                Derivation::Pointer(qualifiers) => {
                    let pointer = self.unit.types.pointer_to(declarator.ty);
                    self.qualify(pointer, qualifiers, position)
                }
                Derivation::Array { length, bracketed, is_folded } => {
                    if bracketed.is_some() && (naming != Naming::Parameter || self.stacks.derivations.len() > first) {
                        self.report(position, QUALIFIED_BRACKETS, &[]);
                    }
                    let array = self.array_type(declarator.ty, length, position);
                    if is_folded { self.unit.types.with_folded_length(array) } else { array }
                }
                Derivation::Function(signature) => self.function_type(declarator.ty, signature, position),
            };
        }
        if declarator.attributes.is_some() {
            let is_function = self.types().is_function(declarator.ty) && naming == Naming::Declaration;
            self.confine_attributes(
                declarator.attributes,
                if is_function { Subject::Function } else { Subject::OtherDeclaration },
            );
            declarator.ty = self.with_declared_attributes(declarator.ty, declarator.attributes);
        }
    }

    #[inline(never)]
    pub(crate) fn array_type(&mut self, element: Type, length: Length, position: Position) -> Type {
        let types = self.types();
        let (size, count) = (types.size(element), if let Length::Known(count) = length { count } else { 1 });
        let complaint = if types.is_function(element) {
            ARRAY_OF_FUNCTIONS
        } else if !types.is_complete(element) || element.is_error() {
            INCOMPLETE_ELEMENT
        } else if !size.is_multiple_of(types.align(element).into()) {
            OVERALIGNED_ELEMENT
        } else if size.checked_mul(count).is_none_or(|size| size > types.size_limit()) {
            TOO_LARGE
        } else {
            if self.warns(Warning::Pedantic) && self.types().holds_flexible_member(element) {
                self.extension(position, "arrays of structures with a flexible array member");
            }
            return self.unit.types.array_of(element, length);
        };
        self.fail_type(position, complaint, &[&element])
    }

    fn function_type(&mut self, mut result: Type, signature: Signature, position: Position) -> Type {
        if self.types().is_array(result) || self.types().is_function(result) {
            result = self.fail_type(position, BAD_RESULT, &[&result]);
        } else if result.is_const() || result.is_volatile() {
            self.report(position, IGNORED_QUALIFIERS, &[]);
        }
        // Since C11, as corrected by DR 423, only `_Atomic` is part of the result's type.
        let result = if self.standard < Standard::C11 { result } else { result.atomic_like(result) };
        let function = self.unit.types.function(Signature { result, ..signature });
        if self.types().nested_functions(function) > FUNCTION_LIMIT {
            return self.fail_type(position, TOO_MANY_FUNCTIONS, &[&FUNCTION_LIMIT]);
        }
        function
    }
}
