//! Reading attributes: GNU's `__attribute__((...))` and C23's `[[...]]`.
//!
//! They are kept in linked lists, newest first, so that the declarators of one declaration can share
//! those of its specifiers. What they mean is decided when it is known what they are attached to.

use super::attribute_table::{self as table, Form, without_underscores};
use super::specifier::Specifiers;
use super::type_attribute::Mode;
use crate::Parser;
use crate::keyword::Keyword;
use crate::report::{UNSUPPORTED, messages};
use crate::tokens::Parsed;
use crate::tree::{Deprecation, Format, ResultUse, SymbolId, Type};
use base::define_id;
use base::language::{Level, Standard};
use base::name::Name;
use base::source::Position;
use preprocess::Kind;
use target::{TlsModel, Visibility};

messages! {
    pub(super) IGNORED = warning(Attributes, "'{}' attribute ignored");
    REDUCED_ALIGNMENT = error("'_Alignas' cannot reduce the alignment of '{}'");
}

define_id! {
    pub(crate) struct AttributeId;
}

pub(crate) type AttributeList = Option<AttributeId>;

#[derive(Clone, Copy)]
pub(super) struct AttributeNode {
    attribute: Attribute,
    position: Position,
    next: AttributeList,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Attribute {
    // Of types.
    Aligned(u32),
    Packed,
    VectorSize(u64),
    Mode(Mode),
    MayAlias,
    TransparentUnion,
    BigEndian(bool),
    Convention(crate::tree::Convention),

    // Of symbols.
    Section(Name),
    Alias(Name),
    WeakReference(Option<Name>),
    Indirect(Name),
    Version(Name),
    Visibility(Visibility),
    TlsModel(TlsModel),
    Constructor(u16),
    Destructor(u16),
    Common(bool),
    Optimize(Optimization),
    Target(Name),
    Copy(SymbolId),
    Weak,
    Used,
    Retain,
    Naked,
    NoReturn,
    ReturnsTwice,
    AlwaysInline,
    NoInline,
    GnuInline,
    NoInstrumentFunction,
    NoStackProtector,
    Cold,
    Const,
    Pure,

    Cleanup(SymbolId),

    // For warnings.
    Deprecated(Deprecation),
    Format(Format),
    Nonnull(u16),
    FormatArgument(u16),
    Sentinel(u8),
    ResultUse(ResultUse),
    Unused,
    Fallthrough,
}

/// The options in an `optimize` attribute or pragma that Quartet acts on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Optimization {
    pub level: Option<Level>,
    pub wrapping: bool,
    pub no_strict_aliasing: bool,
}

impl Optimization {
    pub(crate) fn and(self, other: Optimization) -> Optimization {
        Optimization {
            level: other.level.or(self.level),
            wrapping: self.wrapping || other.wrapping,
            no_strict_aliasing: self.no_strict_aliasing || other.no_strict_aliasing,
        }
    }
}

/// Reading.
impl Parser<'_> {
    #[inline(always)]
    pub(crate) fn at_standard_attributes(&mut self) -> bool {
        self.at(Kind::LeftBracket) && self.peek().kind == Kind::LeftBracket
    }

    #[inline(always)]
    fn at_attributes(&mut self) -> bool {
        self.at_keyword(Keyword::Attribute) || self.at_standard_attributes()
    }

    /// attributes: ("__attribute__" "(" "(" attribute-list ")" ")" | "[" "[" attribute-list "]" "]")*
    ///
    /// Adds them to `list`.
    #[inline(always)]
    pub(crate) fn attributes(&mut self, mut list: AttributeList) -> Parsed<AttributeList> {
        while self.at_attributes() {
            list = self.attribute_specifier(list)?;
        }
        Ok(list)
    }

    #[inline(never)]
    fn attribute_specifier(&mut self, mut list: AttributeList) -> Parsed<AttributeList> {
        let is_gnu = self.eat_keyword(Keyword::Attribute);
        if !is_gnu {
            self.since(Standard::C23, self.position(), "'[[]]' attributes");
        }
        let (open, close) = if is_gnu {
            (Kind::LeftParenthesis, Kind::RightParenthesis)
        } else {
            (Kind::LeftBracket, Kind::RightBracket)
        };
        self.expect(open)?;
        self.expect(open)?;
        loop {
            let position = self.position();
            if self.at(Kind::Identifier)
                && let Some(attribute) = self.attribute(is_gnu)?
            {
                list = Some(self.file.attributes.push(AttributeNode { attribute, position, next: list }));
            }
            if !self.eat(Kind::Comma) {
                self.expect(close)?;
                return self.expect(close).map(|_| list);
            }
        }
    }

    /// attribute: (word "::")? word ("(" arguments ")")?
    fn attribute(&mut self, is_gnu: bool) -> Parsed<Option<Attribute>> {
        let (mut name, position) = (self.token.name(), self.advance());
        let form = if is_gnu {
            table::gnu_attribute(self.bytes(name))
        } else if self.eat(Kind::ColonColon) || self.eat(Kind::Colon) && self.eat(Kind::Colon) {
            let is_gnu = without_underscores(self.bytes(name)) == b"gnu";
            name = self.word()?;
            table::gnu_attribute(self.bytes(name)).filter(|_| is_gnu)
        } else {
            table::standard_attribute(self.bytes(name)).map(|(form, _)| form)
        };
        match form {
            None => _ = self.report(position, IGNORED, &[&name]),
            Some(Form::Refused) => {
                self.report(
                    position,
                    UNSUPPORTED,
                    &[&format!("the '{}' attribute is", self.context().names.show(name))],
                );
            }
            Some(Form::Dropped) => {}
            Some(form) => return self.known_attribute(form, name, position),
        }
        if self.eat(Kind::LeftParenthesis) {
            self.skip_past(Kind::RightParenthesis);
        }
        Ok(None)
    }

    /// An identifier or a keyword.
    pub(super) fn word(&mut self) -> Parsed<Name> {
        let name = self.at(Kind::Identifier).then(|| self.token.name()).ok_or_else(|| self.expected("identifier"))?;
        self.advance();
        Ok(name)
    }
}

/// Asking what a list holds.
impl Parser<'_> {
    /// The first attribute of a list, where it was written, and the rest of the list.
    #[inline]
    pub(super) fn split_attributes(&self, list: AttributeList) -> Option<(Attribute, Position, AttributeList)> {
        list.map(|id| self.file.attributes[id]).map(|node| (node.attribute, node.position, node.next))
    }

    #[inline]
    pub(super) fn each_attribute(&self, mut list: AttributeList) -> impl Iterator<Item = (Attribute, Position)> {
        std::iter::from_fn(move || {
            let (attribute, position, rest) = self.split_attributes(list)?;
            list = rest;
            Some((attribute, position))
        })
    }

    #[inline]
    pub(crate) fn has_attribute(&self, list: AttributeList, wanted: Attribute) -> bool {
        self.each_attribute(list).any(|(attribute, _)| attribute == wanted)
    }

    #[inline]
    pub(super) fn deprecation(&self, list: AttributeList) -> Option<Deprecation> {
        self.each_attribute(list).find_map(|(attribute, _)| match attribute {
            Attribute::Deprecated(deprecation) => Some(deprecation),
            _ => None,
        })
    }

    #[inline]
    pub(super) fn attribute_alignment(&self, list: AttributeList) -> Option<u32> {
        let requests = self.each_attribute(list).map(|(attribute, _)| match attribute {
            Attribute::Aligned(align) => Some(align),
            _ => None,
        });
        requests.max().flatten()
    }

    /// The alignment that `_Alignas` and `aligned` ask for, for an object or a member of type `ty`.
    #[inline]
    pub(super) fn requested_alignment(
        &mut self,
        ty: Type,
        specifiers: &Specifiers,
        list: AttributeList,
        position: Position,
    ) -> Option<u32> {
        let specified = specifiers.align.filter(|&align| align != 0);
        if specified.is_some_and(|align| align < self.types().align(ty)) {
            self.report(position, REDUCED_ALIGNMENT, &[&ty]);
        }
        specified.max(self.attribute_alignment(list))
    }
}
