//! Declaration specifiers: the words before the first declarator, in any order.

use super::AttributeList;
use super::attribute::{Attribute, AttributeNode, Subject};
use super::declarator::Declarator;
use super::type_specifier::TypeSpecifiers;
use crate::Parser;
use crate::keyword::{Keyword, Storage};
use crate::report::messages;
use crate::scope::{Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::{Qualifiers, Type};
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    pub(super) NOT_ALLOWED = error("'{}' is not allowed here");
    MULTIPLE_STORAGE_CLASSES = error("multiple storage classes in declaration specifiers");
    UNKNOWN_TYPE = error("unknown type name '{}'{}");
    MISSING_TAG_KEYWORD = error("unknown type name '{}'; write '{}'");
    IMPLICIT_INT = violation(ImplicitInt, "type defaults to 'int' in the declaration of '{}'");
    BAD_RESTRICT = error("'restrict' needs a pointer to an object, not '{}'");
    BAD_ATOMIC = error("'_Atomic' cannot be applied to '{}'");
    REPEATED_QUALIFIER = warning(DuplicateDeclSpecifier, "duplicate '{}' declaration specifier");
    LATE_STORAGE_CLASS = warning(OldStyleDeclaration, "'{}' is not at the beginning of the declaration");
}

/// What the specifiers begin, which decides the ones allowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Declaration,
    Parameter,
    Member,
    TypeName,
}

#[derive(Clone, Copy)]
pub(super) struct Specifiers {
    pub position: Position,
    pub ty: Type,
    pub storage: Option<Storage>,
    pub attributes: AttributeList,
    /// From `_Alignas`, whose 0 asks for nothing.
    pub align: Option<u32>,
    pub is_thread_local: bool,
    pub is_constexpr: bool,
    pub is_inline: bool,
    pub is_no_return: bool,
    /// `__auto_type` or C23's `auto`: only the qualifiers of `ty` count.
    pub is_inferred: bool,
    pub is_gnu_inferred: bool,
    pub is_implicit_int: bool,
    pub has_typeof: bool,
    /// Even ones that were dropped.
    pub has_attributes: bool,
    /// There was nothing but attributes.
    pub is_empty: bool,
}

impl Specifiers {
    fn new(position: Position, attributes: AttributeList) -> Specifiers {
        Specifiers {
            position,
            ty: Type::INT,
            storage: None,
            attributes,
            align: None,
            is_thread_local: false,
            is_constexpr: false,
            is_inline: false,
            is_no_return: false,
            is_inferred: false,
            is_gnu_inferred: false,
            is_implicit_int: false,
            has_typeof: false,
            is_empty: true,
            has_attributes: attributes.is_some(),
        }
    }

    #[inline]
    pub(super) fn function_word(&self) -> Option<&'static str> {
        if self.is_inline { Some("inline") } else { self.is_no_return.then_some("_Noreturn") }
    }
}

impl Parser<'_> {
    /// specifiers: (storage-class | type-specifier | qualifier | function-specifier | alignment | attributes)*
    pub(super) fn specifiers(&mut self, place: Place, attributes: AttributeList) -> Parsed<Specifiers> {
        let mut specifiers = Specifiers::new(self.position(), attributes);
        let (mut words, mut qualifiers) = (TypeSpecifiers::default(), Qualifiers::NONE);
        loop {
            let keyword = self.keyword;
            match keyword {
                Some(Keyword::Word(word)) => self.type_word(&mut words, word),
                Some(Keyword::Atomic) if self.peek().kind == Kind::LeftParenthesis => {
                    self.type_specifier(&mut words, specifiers.is_empty)?
                }
                Some(Keyword::Const | Keyword::Volatile | Keyword::Restrict | Keyword::Atomic) => {
                    qualifiers = self.qualifier(qualifiers);
                }
                Some(Keyword::Attribute) => {
                    (specifiers.attributes, specifiers.has_attributes) =
                        (self.attributes(specifiers.attributes)?, true);
                    continue;
                }
                Some(Keyword::Alignas) => specifiers.align = specifiers.align.max(Some(self.alignment_specifier()?)),
                Some(keyword) if keyword.begins_type_name() => {
                    specifiers.has_typeof = matches!(keyword, Keyword::Typeof | Keyword::TypeofUnqualified);
                    self.type_specifier(&mut words, specifiers.is_empty)?
                }
                Some(Keyword::StaticAssert) => break,
                Some(keyword) if keyword.begins_declaration() => {
                    if matches!(keyword, Keyword::Storage(_) | Keyword::Inline)
                        && !(words.is_empty() && qualifiers.is_empty())
                    {
                        self.report(self.position(), LATE_STORAGE_CLASS, &[&self.token.name()]);
                    }
                    self.storage_specifier(&mut specifiers, keyword, place)
                }
                None if self.at(Kind::Identifier) && words.is_empty() && !specifiers.is_inferred => {
                    let Some(ty) = self.typedef_name(place) else { break };
                    words.set_named(ty);
                }
                None if self.at_standard_attributes() => {
                    let list = specifiers.attributes;
                    specifiers.attributes = if specifiers.is_empty {
                        self.attributes(list)?
                    } else {
                        self.closing_attributes(list, &words)?
                    };
                    specifiers.has_attributes = true;
                    continue;
                }
                _ => break,
            }
            specifiers.is_empty = false;
        }
        self.settle_type(&mut specifiers, &words, qualifiers);
        Ok(specifiers)
    }

    /// Those in `[[...]]` that end the specifiers, and belong to the type.
    #[cold]
    fn closing_attributes(&mut self, list: AttributeList, words: &TypeSpecifiers) -> Parsed<AttributeList> {
        let is_function = words.named().is_some_and(|ty| self.types().is_function(ty));
        let list = self.attributes_for(if is_function { Subject::FunctionType } else { Subject::Other }, list)?;
        if self.keyword.is_some_and(Keyword::begins_declaration) {
            self.extension(self.position(), "'[[]]' attributes between specifiers");
        }
        Ok(list)
    }

    #[inline]
    fn settle_type(&mut self, specifiers: &mut Specifiers, words: &TypeSpecifiers, qualifiers: Qualifiers) {
        let position = specifiers.position;
        if words.is_empty() {
            if self.standard >= Standard::C23 && specifiers.storage == Some(Storage::Auto) {
                (specifiers.is_inferred, specifiers.storage) = (true, None);
            }
            specifiers.is_implicit_int = !specifiers.is_inferred;
        } else if std::mem::take(&mut specifiers.is_inferred) {
            self.report(position, MULTIPLE_STORAGE_CLASSES, &[]);
        }
        let ty = self.specified_type(words, position);
        let is_checked = !specifiers.is_inferred;
        specifiers.ty = if is_checked { self.qualify(ty, qualifiers, position) } else { ty.qualified(qualifiers) };
    }

    /// Takes the qualifier that is the current token.
    #[inline]
    pub(super) fn qualifier(&mut self, so_far: Qualifiers) -> Qualifiers {
        let qualifier = self.keyword.and_then(Keyword::qualifier).unwrap_or_default();
        let position = self.advance();
        if so_far.has(qualifier) {
            self.since(Standard::C99, position, "repeated qualifiers");
            if !position.is_in_macro() && self.standard >= Standard::C99 {
                self.report(position, REPEATED_QUALIFIER, &[&qualifier.show().trim_end()]);
            }
        } else if qualifier == Qualifiers::ATOMIC {
            self.since(Standard::C11, position, "'_Atomic'");
        }
        so_far.and(qualifier)
    }

    #[inline]
    pub(super) fn qualify(&mut self, ty: Type, qualifiers: Qualifiers, position: Position) -> Type {
        if qualifiers.is_empty() { ty } else { self.qualify_checked(ty, qualifiers, position) }
    }

    #[inline(never)]
    fn qualify_checked(&mut self, ty: Type, qualifiers: Qualifiers, position: Position) -> Type {
        let types = self.types();
        if qualifiers.has(Qualifiers::RESTRICT)
            && types.pointee(types.innermost(ty)).is_none_or(|pointee| types.is_function(pointee))
        {
            return self.fail_type(position, BAD_RESTRICT, &[&ty]);
        }
        if qualifiers.has(Qualifiers::ATOMIC)
            && (types.is_array(ty) || types.is_function(ty) || types.has_variable_size(ty))
        {
            return self.fail_type(position, BAD_ATOMIC, &[&ty]);
        }
        if types.is_function(ty) {
            self.extension(position, "qualified function types");
            return ty;
        }
        if self.standard < Standard::C99 && ty.qualifiers().has(qualifiers) && types.typedef(ty).is_some() {
            self.since(Standard::C99, position, "repeated qualifiers");
        }
        ty.qualified(qualifiers)
    }

    #[inline(never)]
    fn storage_specifier(&mut self, specifiers: &mut Specifiers, keyword: Keyword, place: Place) {
        let (word, position) = (self.token.name(), self.advance());
        let is_allowed = match place {
            Place::Declaration => true,
            Place::Parameter => {
                matches!(keyword, Keyword::Storage(Storage::Register) | Keyword::Inline | Keyword::Noreturn)
            }
            Place::Member | Place::TypeName => false,
        };
        if !is_allowed {
            self.report(position, NOT_ALLOWED, &[&word]);
            return;
        }
        let is_repeated = match keyword {
            Keyword::Storage(storage) => self.storage_class(specifiers, storage),
            Keyword::ThreadLocal => std::mem::replace(&mut specifiers.is_thread_local, true),
            Keyword::Constexpr => std::mem::replace(&mut specifiers.is_constexpr, true),
            Keyword::AutoType => {
                specifiers.is_gnu_inferred = true;
                std::mem::replace(&mut specifiers.is_inferred, true)
            }
            Keyword::Inline => {
                specifiers.is_inline = true;
                false
            }
            _ => {
                specifiers.is_no_return = true;
                let (name, next) = (self.intern(b"noreturn"), specifiers.attributes);
                let node = AttributeNode { attribute: Attribute::NoReturn, name, position, next, is_standard: false };
                specifiers.attributes = Some(self.file.attributes.push(node));
                false
            }
        };
        if is_repeated {
            self.report(position, MULTIPLE_STORAGE_CLASSES, &[]);
        }
        if self.standard < Standard::C11 && matches!(self.bytes(word), b"_Noreturn" | b"_Thread_local") {
            self.since(Standard::C11, position, &format!("'{}'", self.context().names.show(word)));
        }
    }

    /// Returns whether it clashes with one before. C23's `auto` may stand beside another, to infer a type.
    fn storage_class(&self, specifiers: &mut Specifiers, storage: Storage) -> bool {
        match (specifiers.storage, storage) {
            (None, _) => specifiers.storage = Some(storage),
            (Some(Storage::Auto), other) | (Some(other), Storage::Auto)
                if self.standard >= Standard::C23 && !matches!(other, Storage::Auto | Storage::Typedef) =>
            {
                (specifiers.storage, specifiers.is_inferred) = (Some(other), true);
            }
            _ => return true,
        }
        false
    }

    /// Takes the current identifier if it names a type, or must have been meant to.
    #[inline]
    fn typedef_name(&mut self, place: Place) -> Option<Type> {
        let name = self.token.name();
        let Some(ty) = self.scopes.typedef(name) else { return self.unknown_type_name(name, place) };
        let position = self.advance();
        let attributes = self.unit.types.mention_typedef(ty);
        if let Some(deprecation) = self.deprecation(attributes) {
            self.report_deprecated(position, name, deprecation);
        }
        Some(ty)
    }

    #[cold]
    fn unknown_type_name(&mut self, name: Name, place: Place) -> Option<Type> {
        let next = self.peek();
        let is_word =
            next.kind == Kind::Identifier && !matches!(self.keyword_of(next), Some(Keyword::Attribute | Keyword::Asm));
        if !(is_word || next.kind == Kind::Star || place == Place::TypeName) {
            return None;
        }
        let position = self.advance();
        if let Some(Meaning::Tag(ty)) = self.scopes.find(Space::Tag, name) {
            self.report(position, MISSING_TAG_KEYWORD, &[&name, &ty]);
            return Some(ty);
        }
        self.report_unknown(position, UNKNOWN_TYPE, name, |meaning| matches!(meaning, Meaning::Typedef(_)));
        Some(Type::ERROR)
    }

    #[inline]
    pub(super) fn check_implicit_int(&mut self, specifiers: &Specifiers, declarator: &Declarator) {
        if specifiers.is_implicit_int {
            self.report_since_c99(declarator.position, IMPLICIT_INT, &[&declarator.name]);
        }
    }

    /// alignment-specifier: "_Alignas" "(" (type-name | constant-expression) ")"
    #[inline(never)]
    fn alignment_specifier(&mut self) -> Parsed<u32> {
        let position = self.advance();
        self.since(Standard::C11, position, "'_Alignas'");
        self.parenthesized(|parser| {
            if parser.at_type_name() {
                let ty = parser.type_name()?;
                let align = parser.checked_alignment_of(ty, position);
                return Ok(if parser.types().is_complete(ty) { align } else { 0 });
            }
            let value = parser.integer_constant_expression("an alignment")?;
            Ok(value.filter(|&value| value != 0).and_then(|value| parser.alignment(value, position)).unwrap_or(0))
        })
    }
}
