//! Parameter lists, in prototypes and in the old style.
//!
//! Nobody knows whether a list belongs to a definition until after it has ended. So a list that might
//! is remembered in a [`Parameters`], from which the body's scope is rebuilt.

use super::declarator::{Declarator, Derivation, Naming};
use super::specifier::{Place, Specifiers};
use crate::Parser;
use crate::keyword::{Keyword, Storage};
use crate::report::messages;
use crate::scope::{Binding, Meaning, ScopeKind, Space};
use crate::tokens::Parsed;
use crate::tree::{ExpressionId, Local, LocalId, Signature, Type, TypeKind};
use base::Id;
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    VOID_NOT_ALONE = error("'void' must be the only parameter, and unqualified");
    VOID_PARAMETER = warning(Unnamed, "parameter '{}' has type 'void'");
    NO_NAMED_PARAMETER = error("before C23, '...' needs a named parameter before it");
    NAMES_WITHOUT_TYPES = violation(Unnamed, "parameter names without types in a function declaration");
    pub(super) NOT_PROTOTYPE = warning(StrictPrototypes, "function declaration is not a prototype");
    TAG_IN_PARAMETERS = warning(Unnamed, "'{}' declared inside a parameter list is not visible outside it");
    REPEATED_NAME = error("multiple parameters named '{}'");
    NO_SUCH_PARAMETER = error("declaration for parameter '{}' but no such parameter");
    INITIALIZED = error("parameter '{}' is initialized");
    DEFAULTS_TO_INT = violation(ImplicitInt, "the type of '{}' defaults to 'int'");
    NOTHING_DECLARED = violation(Unnamed, "declaration does not declare anything");
    ONLY_FORWARD = error("parameter '{}' has only a forward declaration");
    CONFLICTING_FORWARD = error("conflicting types for parameter '{}'");
}

/// What a function's body needs of its parameter list.
#[derive(Clone, Default)]
pub(super) struct Parameters {
    pub locals: Vec<LocalId>,
    /// Tags and enumerators too.
    pub bindings: Vec<Binding>,
    /// The lengths of their variable arrays.
    pub preludes: Vec<ExpressionId>,
    /// An old-style list.
    pub identifiers: Vec<(Name, Position)>,
    /// Where a `[*]` is, which a definition may not have.
    pub unspecified_length: Option<Position>,
}

impl Parameters {
    fn clear(&mut self) {
        self.locals.clear();
        self.bindings.clear();
        self.preludes.clear();
        self.identifiers.clear();
        self.unspecified_length = None;
    }
}

impl Parser<'_> {
    /// parameter-list: "(" (identifier-list | parameter ("," parameter)* ("," "...")?)? ")"
    #[inline(never)]
    pub(super) fn parameter_list(&mut self, may_define: bool) -> Parsed<Signature> {
        let position = self.advance();
        let may_define = may_define && self.scopes.kind() != ScopeKind::Prototype;
        if may_define {
            self.file.parameters.clear();
        }
        let has_prototype = !self.at(Kind::RightParenthesis) || self.standard >= Standard::C23;
        let mut signature = Signature { has_prototype, ..Signature::unprototyped(Type::INT) };
        if self.at_identifier_list() {
            signature.has_prototype = false;
            self.identifier_list(may_define)?;
        } else if !self.at(Kind::RightParenthesis) {
            self.nested(|parser| parser.prototype_scope(&mut signature, may_define))?;
        } else if !has_prototype && !may_define {
            self.report(position, NOT_PROTOTYPE, &[]);
        }
        self.expect(Kind::RightParenthesis)?;
        Ok(signature)
    }

    #[inline]
    fn at_identifier_list(&mut self) -> bool {
        self.at_identifier().is_some_and(|name| self.scopes.typedef(name).is_none())
            && matches!(self.peek().kind, Kind::Comma | Kind::RightParenthesis)
    }

    /// identifier-list: identifier ("," identifier)*
    fn identifier_list(&mut self, may_define: bool) -> Parsed<()> {
        if !may_define {
            self.report(self.position(), NAMES_WITHOUT_TYPES, &[]);
        }
        loop {
            if self.at_type_name() {
                return Err(self.expected("')'"));
            }
            let identifier = self.identifier()?;
            if may_define {
                self.file.parameters.identifiers.push(identifier);
            }
            if !self.eat(Kind::Comma) {
                return Ok(());
            }
        }
    }

    /// Checks the declarator of a function that turned out not to be defined here.
    #[inline]
    pub(super) fn check_function_declaration(&mut self, declarator: &Declarator) {
        let Some(Derivation::Function(signature)) = declarator.outermost else { return };
        self.file.parameters.locals.drain(..).for_each(|local| self.unit.bodies.locals[local].may_be_unused = true);
        if !signature.has_prototype {
            let is_empty = self.file.parameters.identifiers.is_empty();
            self.report(declarator.position, if is_empty { NOT_PROTOTYPE } else { NAMES_WITHOUT_TYPES }, &[]);
        }
    }

    fn prototype_scope(&mut self, signature: &mut Signature, may_define: bool) -> Parsed<()> {
        let (types, preludes) = (self.stacks.types.len(), self.stacks.preludes.len());
        let (first_local, outer_star) = (self.unit.bodies.locals.next_id(), self.file.unspecified_length.take());
        let outer = self.scopes.enter(ScopeKind::Prototype);
        let mut announced = Vec::new();
        let result = self.parameter_declarations(signature, may_define, &mut announced);
        for local in announced.into_iter().filter(|_| result.is_ok()) {
            let Local { name, position, .. } = self.unit.bodies.locals[local];
            self.report(position, ONLY_FORWARD, &[&name]);
        }
        signature.parameters = self.unit.types.type_lists.add(self.stacks.types.drain(types..));
        let star = std::mem::replace(&mut self.file.unspecified_length, outer_star);
        self.report_parameter_tags();
        if may_define {
            let parameters = &mut self.file.parameters;
            parameters.bindings.extend_from_slice(self.scopes.here());
            parameters.preludes.extend(self.stacks.preludes.drain(preludes..));
            parameters.unspecified_length = star;
        } else if self.stacks.preludes.len() == preludes && star.is_none() {
            self.unit.bodies.locals.truncate(first_local.index());
        }
        self.stacks.preludes.truncate(preludes);
        self.scopes.leave(outer);
        result
    }

    #[inline]
    fn report_parameter_tags(&mut self) {
        for index in 0..self.scopes.here().len() {
            if let Binding { meaning: Meaning::Tag(ty), position, .. } = self.scopes.here()[index]
                && (self.standard < Standard::C23 || !self.types().is_complete(ty))
            {
                self.report(position, TAG_IN_PARAMETERS, &[&ty]);
            }
        }
    }

    /// In GNU C, those before a semicolon are only `announced`, so that the types of others can name them.
    fn parameter_declarations(
        &mut self,
        signature: &mut Signature,
        may_define: bool,
        announced: &mut Vec<LocalId>,
    ) -> Parsed<()> {
        let first = self.stacks.types.len();
        loop {
            let is_first = self.stacks.types.len() == first;
            if self.at(Kind::Ellipsis) {
                if is_first && self.standard < Standard::C23 {
                    self.report(self.position(), NO_NAMED_PARAMETER, &[]);
                }
                signature.is_variadic = self.eat(Kind::Ellipsis);
                return Ok(());
            }
            if let Some(local) = self.parameter(is_first, announced)? {
                let ty = self.unit.bodies.locals[local].ty;
                self.stacks.types.push(if ty.is_atomic() { ty } else { ty.unqualified() });
                if may_define {
                    self.file.parameters.locals.push(local);
                }
            }
            if self.eat(Kind::Comma) {
                continue;
            } else if !self.at(Kind::Semicolon) || !self.announce_parameters(first, may_define, announced) {
                return Ok(());
            }
        }
    }

    /// Returns false if the semicolon is more likely to follow a forgotten parenthesis.
    #[cold]
    fn announce_parameters(&mut self, first: usize, may_define: bool, announced: &mut Vec<LocalId>) -> bool {
        let next = self.peek();
        if !self.begins_type_name(next) && self.keyword_of(next) != Some(Keyword::Storage(Storage::Register)) {
            return false;
        }
        let position = self.advance();
        self.extension(position, "forward declarations of parameters");
        self.stacks.types.truncate(first);
        if may_define {
            self.file.parameters.locals.clear();
        }
        let local = |binding: &Binding| if let Meaning::Local(local) = binding.meaning { Some(local) } else { None };
        *announced = self.scopes.here().iter().filter_map(local).collect();
        true
    }

    /// parameter: specifiers declarator
    ///
    /// `None` for the `void` that stands for no parameters.
    fn parameter(&mut self, is_first: bool, announced: &mut Vec<LocalId>) -> Parsed<Option<LocalId>> {
        let specifiers = self.specifiers(Place::Parameter, None)?;
        if specifiers.is_empty {
            if specifiers.has_attributes && is_first && self.at(Kind::RightParenthesis) {
                return Ok(None);
            }
            if !specifiers.has_attributes {
                return Err(self.expected("a parameter's type or '...'"));
            }
        }
        let declarator = self.declarator(&specifiers, Naming::Parameter)?;
        if self.types().is_void(declarator.ty) {
            if declarator.name.is_none() {
                let is_plain = declarator.ty.qualifiers().is_empty() && specifiers.storage.is_none();
                if !(is_first && is_plain && self.at(Kind::RightParenthesis)) {
                    self.report(declarator.position, VOID_NOT_ALONE, &[]);
                }
                return Ok(None);
            }
            self.report(declarator.position, VOID_PARAMETER, &[&declarator.name]);
        }
        Ok(Some(self.declare_parameter(&specifiers, &declarator, announced)))
    }

    #[inline]
    fn declare_parameter(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        announced: &mut Vec<LocalId>,
    ) -> LocalId {
        self.check_implicit_int(specifiers, declarator);
        self.forbid_object_specifiers("parameter", specifiers, declarator);
        self.forbid_function_specifiers("parameter", specifiers, declarator);
        let ty = self.adjusted_parameter_type(declarator);
        let mut local = Local::new(declarator.name, declarator.position, ty, self.types().align(ty));
        local.is_register = specifiers.storage == Some(Storage::Register);
        local.is_array_parameter = self.types().is_array(declarator.ty);
        local.may_be_unused = self.has_attribute(declarator.attributes, super::Attribute::Unused);
        local.attributes = declarator.attributes;
        if let Some(index) = announced.iter().position(|&id| self.unit.bodies.locals[id].name == local.name) {
            return self.fulfil_announcement(announced.remove(index), local);
        }
        let local = self.unit.bodies.locals.push(local);
        if let Some(name) = declarator.name {
            self.declare(name, Meaning::Local(local), declarator.position);
        }
        local
    }

    #[cold]
    fn fulfil_announcement(&mut self, id: LocalId, local: Local) -> LocalId {
        let earlier = self.unit.bodies.locals[id];
        if let Some(name) = local.name.filter(|_| !self.types().are_compatible(earlier.ty, local.ty)) {
            self.report_clash(local.position, CONFLICTING_FORWARD, name, earlier.position);
        }
        self.unit.bodies.locals[id] = Local { mentions: earlier.mentions, ..local };
        id
    }

    /// Arrays and functions are passed as pointers (C23 6.7.7.4).
    #[inline]
    fn adjusted_parameter_type(&mut self, declarator: &Declarator) -> Type {
        let ty = declarator.ty;
        match (self.types().kind(ty), declarator.outermost) {
            (TypeKind::Array { element, .. }, outermost) => {
                let qualifiers =
                    if let Some(Derivation::Array { bracketed, .. }) = outermost { bracketed } else { None };
                self.unit.types.pointer_to(element.qualified(ty.qualifiers())).qualified(qualifiers.unwrap_or_default())
            }
            (TypeKind::Function(_), _) => self.unit.types.pointer_to(ty),
            _ => ty,
        }
    }

    /// The declarations between an old-style parameter list and the body. Fills in the locals.
    pub(super) fn old_style_parameters(&mut self, parameters: &mut Parameters) -> Parsed<()> {
        let preludes = self.stacks.preludes.len();
        while !self.at(Kind::LeftBrace) {
            self.old_style_declaration(&parameters.identifiers)?;
        }
        parameters.preludes.extend(self.stacks.preludes.drain(preludes..));
        for &(name, position) in &parameters.identifiers {
            let local = match self.scopes.find_here(Space::Ordinary, name) {
                Some(Binding { meaning: Meaning::Local(local), .. }) => local,
                _ => {
                    self.report_since_c99(position, DEFAULTS_TO_INT, &[&name]);
                    let local = Local::new(Some(name), position, Type::INT, self.types().align(Type::INT));
                    let local = self.unit.bodies.locals.push(local);
                    self.declare(name, Meaning::Local(local), position);
                    local
                }
            };
            if parameters.locals.contains(&local) {
                self.report(position, REPEATED_NAME, &[&name]);
            }
            parameters.locals.push(local);
        }
        Ok(())
    }

    fn old_style_declaration(&mut self, identifiers: &[(Name, Position)]) -> Parsed<()> {
        if !self.at_declaration() || self.at_keyword(Keyword::StaticAssert) {
            return Err(self.expected("a parameter's declaration or '{'"));
        }
        let specifiers = self.specifiers(Place::Parameter, None)?;
        if self.at(Kind::Semicolon) {
            self.report(specifiers.position, NOTHING_DECLARED, &[]);
        }
        while !self.at(Kind::Semicolon) {
            let declarator = self.declarator(&specifiers, Naming::Parameter)?;
            if !identifiers.iter().any(|&(name, _)| Some(name) == declarator.name) {
                self.report(declarator.position, NO_SUCH_PARAMETER, &[&declarator.name]);
            }
            self.declare_parameter(&specifiers, &declarator, &mut Vec::new());
            if self.eat(Kind::Equal) {
                self.report(declarator.position, INITIALIZED, &[&declarator.name]);
                self.skip_initializer()?;
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::Semicolon).map(drop)
    }
}
