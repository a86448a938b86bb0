//! Declarations (C23 6.7 and 6.9).
//!
//! A declaration is specifiers, which give a base type and a storage class, and then declarators,
//! each of which derives a type from the base and gives it a name.

mod attribute;
mod attribute_argument;
mod attribute_check;
mod attribute_list;
mod attribute_table;
mod constexpr;
mod declarator;
mod deferred;
mod enumeration;
mod folded_length;
mod function;
mod layout;
mod member;
mod nested;
mod parameter;
mod record;
mod register;
mod specifier;
mod symbol;
mod symbol_attribute;
mod tag;
mod type_attribute;
mod type_name;
mod type_specifier;
mod unit;
mod variable;
mod variable_layout;
mod view;

pub(crate) use crate::tree::AttributeList;
pub(crate) use attribute::{Attribute, Optimization, Subject};
pub(crate) use attribute_table::{gnu_attribute_version, standard_attribute_version};
pub(crate) use declarator::{Derivation, Prefix};
pub(crate) use layout::Member;
pub(crate) use type_name::LiteralType;
pub(crate) use unit::FileState;

use crate::Parser;
use crate::keyword::{Keyword, Storage};
use crate::report::messages;
use crate::scope::{Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::{Type, TypeKind, Typedef};
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use declarator::{Declarator, Naming};
use preprocess::Kind;
use specifier::{Place, Specifiers};

messages! {
    EMPTY = violation(Unnamed, "declaration does not declare anything");
    USELESS_SPECIFIER = warning(Unnamed, "useless storage class or qualifier in an empty declaration");
    NO_TYPE_OR_STORAGE = violation(Unnamed, "data definition has no type or storage class");
    ASSERTION_FAILED = error("static assertion failed{}");
    INITIALIZED = error("{} '{}' is initialized like a variable");
    MISPLACED_SPECIFIER = error("{} '{}' cannot be declared {}");
    MISPLACED_FUNCTION_SPECIFIER = violation(Unnamed, "{} '{}' declared '{}'");
    CONFLICTING_TYPEDEF = error("conflicting types for '{}': '{}' here, '{}' before");
    REDEFINED_VARIABLE_TYPEDEF = error("redefinition of typedef '{}' with a variably modified type");
    SEVERAL_INFERRED = error("a declaration with an inferred type may have only one declarator");
}

impl Parser<'_> {
    #[inline]
    pub(crate) fn at_type_name(&self) -> bool {
        self.begins_type_name(self.token)
    }

    #[inline]
    pub(crate) fn begins_type_name(&self, token: preprocess::Token) -> bool {
        match self.keyword_of(token) {
            Some(keyword) => keyword.begins_type_name(),
            None => token.kind == Kind::Identifier && self.scopes.typedef(token.name()).is_some(),
        }
    }

    /// A name that means nothing, but stands where only a type could, is taken for one.
    #[inline]
    pub(crate) fn at_declaration(&mut self) -> bool {
        match (self.keyword, self.at_identifier()) {
            (Some(keyword), _) => keyword.begins_declaration(),
            (None, Some(name)) => match self.scopes.find(Space::Ordinary, name) {
                Some(meaning) => matches!(meaning, Meaning::Typedef(_)),
                None => matches!(self.peek().kind, Kind::Identifier | Kind::Star),
            },
            (None, None) => false,
        }
    }

    /// declaration: static-assertion | specifiers init-declarator-list? ";" | function-definition
    ///
    /// In a block, what it has to do at run time goes on the statement stack.
    pub(crate) fn declaration(&mut self, attributes: AttributeList) -> Parsed<()> {
        if self.at_keyword(Keyword::StaticAssert) {
            if attributes.is_some() {
                self.extension(self.position(), "attributes on a static assertion");
            }
            return self.static_assertion();
        }
        let (preludes, known_records) = (self.stacks.preludes.len(), self.types().records.len());
        let specifiers = self.specifiers(Place::Declaration, attributes)?;
        if self.at(Kind::Semicolon) {
            self.check_empty_declaration(&specifiers, known_records);
            self.run_preludes(preludes);
            return self.expect(Kind::Semicolon).map(drop);
        }
        let start = (self.unit.bodies.locals.len(), self.unit.bodies.expressions.len());
        let mut declarator = self.declarator(&specifiers, Naming::Declaration)?;
        if self.at_function_body(&declarator) {
            return match declarator.name.filter(|_| self.function.symbol.is_some()) {
                Some(name) => {
                    self.run_preludes(preludes);
                    self.nested_definition(name, &specifiers, &declarator, start)
                }
                None => self.function_definition(&specifiers, &declarator),
            };
        }
        if specifiers.is_empty && self.scopes.is_file() {
            self.report(declarator.position, NO_TYPE_OR_STORAGE, &[]);
        }
        loop {
            self.run_preludes(preludes);
            self.init_declarator(&specifiers, &declarator)?;
            if !self.eat(Kind::Comma) {
                return self.expect(Kind::Semicolon).map(drop);
            } else if specifiers.is_inferred {
                self.report(self.position(), SEVERAL_INFERRED, &[]);
            }
            declarator = self.declarator(&specifiers, Naming::Declaration)?;
        }
    }

    /// The first `known_records` structs and unions were there before it.
    fn check_empty_declaration(&mut self, specifiers: &Specifiers, known_records: usize) {
        self.confine_attributes(specifiers.attributes, Subject::Other);
        let has_extras =
            specifiers.storage.is_some() || specifiers.align.is_some() || !specifiers.ty.qualifiers().is_empty();
        let types = self.types();
        let declares_tag = types.typedef(specifiers.ty).is_none()
            && match types.kind(specifiers.ty) {
                TypeKind::Record(record) => {
                    let is_mere_mention = (has_extras || specifiers.has_typeof)
                        && base::Id::index(record) < known_records
                        && !self.follows(Kind::RightBrace);
                    types.records[record].tag.is_some() && !is_mere_mention
                }
                kind => matches!(kind, TypeKind::Enum(_) | TypeKind::Error),
            };
        if let Some(word) = specifiers.function_word().or(specifiers.is_constexpr.then_some("constexpr")) {
            self.report(specifiers.position, specifier::NOT_ALLOWED, &[&word]);
        } else if specifiers.is_inferred {
            self.report(specifiers.position, specifier::NOT_ALLOWED, &[&"auto"]);
        } else if !(declares_tag || specifiers.is_empty && specifiers.has_attributes) {
            self.report(specifiers.position, EMPTY, &[]);
        } else if self.scopes.is_file() && matches!(specifiers.storage, Some(Storage::Auto | Storage::Register)) {
            self.report(specifiers.position, specifier::NOT_ALLOWED, &[&"auto or register"]);
        } else if has_extras {
            self.report(specifiers.position, USELESS_SPECIFIER, &[]);
        } else if !specifiers.is_empty && self.has_attribute(specifiers.attributes, Attribute::Brackets) {
            self.extension(specifiers.position, "attributes on a declaration with no declarator");
        }
    }

    /// init-declarator: declarator ("=" initializer)?
    fn init_declarator(&mut self, specifiers: &Specifiers, declarator: &Declarator) -> Parsed<()> {
        let Some(name) = declarator.name else { return Ok(()) };
        self.check_implicit_int(specifiers, declarator);
        self.check_function_declaration(declarator);
        let what = if specifiers.storage == Some(Storage::Typedef) {
            self.declare_typedef(name, specifiers, declarator);
            "typedef"
        } else if self.types().is_function(declarator.ty) {
            match (specifiers.storage, self.function.symbol) {
                (Some(Storage::Auto), Some(_)) => self.declare_nested(name, specifiers, declarator),
                _ => self.declare_function(name, specifiers, declarator, false),
            };
            "function"
        } else {
            return self.variable(name, specifiers, declarator);
        };
        if self.eat(Kind::Equal) {
            self.report(declarator.position, INITIALIZED, &[&what, &name]);
            self.skip_initializer()?;
        }
        Ok(())
    }

    /// Refuses the specifiers that only a variable may have.
    #[inline]
    fn forbid_object_specifiers(&mut self, what: &str, specifiers: &Specifiers, declarator: &Declarator) {
        let word = match specifiers {
            Specifiers { align: Some(_), .. } => "with an alignment",
            Specifiers { is_thread_local: true, .. } => "thread-local",
            Specifiers { is_constexpr: true, .. } => "constexpr",
            Specifiers { is_inferred: true, .. } => "with an inferred type",
            _ => return,
        };
        self.report(declarator.position, MISPLACED_SPECIFIER, &[&what, &declarator.name, &word]);
    }

    #[inline]
    fn forbid_function_specifiers(&mut self, what: &str, specifiers: &Specifiers, declarator: &Declarator) {
        if let Some(word) = specifiers.function_word() {
            self.report(declarator.position, MISPLACED_FUNCTION_SPECIFIER, &[&what, &declarator.name, &word]);
        }
    }

    fn declare_typedef(&mut self, name: Name, specifiers: &Specifiers, declarator: &Declarator) {
        self.forbid_object_specifiers("typedef", specifiers, declarator);
        self.forbid_function_specifiers("typedef", specifiers, declarator);
        let (position, attributes) = (declarator.position, declarator.attributes);
        let meaning = self.with_typedef_attributes(declarator.ty, attributes);
        let awaits_use = !self.scopes.is_file();
        let may_be_unused = self.has_attribute(attributes, Attribute::Unused);
        let ty = self.unit.types.named(Typedef { name, position, meaning, awaits_use, may_be_unused, attributes });
        self.forbid_jumps_past(ty);
        match self.scopes.find_here(Space::Ordinary, name) {
            Some(earlier) if let Meaning::Typedef(before) = earlier.meaning => {
                self.check_repeated_typedef(name, position, meaning, before, earlier.position);
                // gcc keeps the greatest alignment that any of the declarations asks for.
                let keeps_earlier = self
                    .types()
                    .typedef(before)
                    .is_some_and(|before| self.attribute_alignment(before.attributes) > Some(self.types().align(ty)));
                self.unit.types.mention_typedef(if keeps_earlier { ty } else { before });
                self.scopes.bind(name, Meaning::Typedef(if keeps_earlier { before } else { ty }), position);
            }
            _ => self.declare(name, Meaning::Typedef(ty), position),
        }
    }

    fn check_repeated_typedef(&mut self, name: Name, position: Position, ty: Type, before: Type, earlier: Position) {
        let types = self.types();
        let before = types.typedef(before).map_or(before, |typedef| typedef.meaning);
        let is_same = types.are_compatible(ty, before) && types.say_the_same(ty, before);
        if earlier == Position::NOWHERE {
            // A program may give its own meaning to a name such as `__int128_t`.
        } else if !is_same {
            if self.report(position, CONFLICTING_TYPEDEF, &[&name, &ty, &before]) {
                self.note_earlier(name, earlier);
            }
        } else if types.is_variably_modified(ty) {
            self.report_clash(position, REDEFINED_VARIABLE_TYPEDEF, name, earlier);
        } else if self.is_derived_from_folded(ty) || self.is_derived_from_folded(before) {
            self.report_folded_length(position);
        } else if self.standard < Standard::C11 && !self.context().sources.is_system(earlier) {
            self.since(Standard::C11, position, "redefinition of a typedef");
        }
    }

    /// static-assertion: "_Static_assert" "(" constant-expression ("," string-literal)? ")" ";"
    fn static_assertion(&mut self) -> Parsed<()> {
        let position = self.advance();
        self.since(Standard::C11, position, "'_Static_assert'");
        self.expect(Kind::LeftParenthesis)?;
        let condition = self.integer_constant_expression("the condition of a static assertion")?;
        let reason = if self.eat(Kind::Comma) {
            let reason = self.string_literal()?;
            self.string_of(reason)
        } else {
            self.since(Standard::C23, position, "a static assertion with no message");
            None
        };
        self.expect(Kind::RightParenthesis)?;
        if condition == Some(0) {
            let reason = reason.map(|reason| format!(": \"{}\"", String::from_utf8_lossy(self.unit.text(reason))));
            self.report(position, ASSERTION_FAILED, &[&reason.unwrap_or_default()]);
        }
        self.expect(Kind::Semicolon).map(drop)
    }
}
