//! Reading attributes: GNU's `__attribute__((...))` and C23's `[[...]]`.
//!
//! They are kept in linked lists, newest first, so that the declarators of one declaration can share
//! those of its specifiers. What they mean is decided when it is known what they are attached to.

use super::attribute_table::{self as table, Form, without_underscores};

use super::type_attribute::Mode;
use crate::Parser;
use crate::keyword::Keyword;
use crate::report::{UNSUPPORTED, messages};
use crate::tokens::Parsed;
use crate::tree::{AttributeList, Deprecation, Format, Objection, ResultUse, SymbolId};
use base::language::{Level, Standard};
use base::name::Name;
use base::source::Position;
use preprocess::Kind;
use target::{TlsModel, Visibility};

messages! {
    pub(super) IGNORED = warning(Attributes, "'{}' attribute ignored");
    MISPLACED = violation(Attributes, "the '{}' attribute cannot be applied here, and is ignored");
    EMPTY_ARGUMENTS = error("the '{}' attribute has parentheses with nothing in them");
}

/// What the attributes in `[[...]]` belong to, which depends on where they stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Function,
    FunctionType,
    /// A struct, union or enum that is being declared.
    Tag,
    /// A variable, parameter, member, typedef name or enumerator.
    OtherDeclaration,
    Label,
    EmptyStatement,
    /// A type, a statement or nothing at all, to which no standard attribute applies.
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct AttributeNode {
    pub attribute: Attribute,
    pub name: Name,
    pub position: Position,
    pub next: AttributeList,
    /// It is one of C23's, which has strict rules about where each may stand.
    pub is_standard: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Attribute {
    // Of types.
    Aligned(u32),
    Packed,
    VectorSize(u32),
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
    Copy(AttributeList),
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
    AlignsStack,
    Cold,
    Const,
    Pure,

    Cleanup(SymbolId),

    // For warnings.
    Deprecated(Deprecation),
    Format(Format),
    Nonnull(Positions),
    FormatArgument(Positions),
    Objection(Objection),
    Sentinel(u8),
    ResultUse(ResultUse),
    Unused,
    Fallthrough,

    // Checked, and then of no effect.
    /// `alloc_size` or `alloc_align`.
    Allocation(Positions),
    Access {
        writes: bool,
        pointer: u16,
        size: Option<u16>,
    },
    DesignatedInitializers,
    /// `unsequenced` or `reproducible`.
    Effectless,
    /// Stands for a `[[...]]` with no standard attribute in it, since even that may not be just anywhere.
    Brackets,
    Hint,
}

/// Some of a function's parameters.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Positions {
    /// A bit for each of the first sixteen.
    pub mask: u16,
    /// Counted from 1.
    pub last: u16,
}

impl Positions {
    pub(super) const ALL: Positions = Positions { mask: u16::MAX, last: 0 };
}

impl Attribute {
    pub(super) fn includes(self, other: Attribute) -> bool {
        match (self, other) {
            (Attribute::Nonnull(ours), Attribute::Nonnull(theirs)) => theirs.mask & !ours.mask == 0,
            _ => self == other,
        }
    }

    /// `copy` leaves out those that concern linkage, inlining or deprecation, and those that make new types.
    fn is_copied(self) -> bool {
        use Attribute::*;
        !matches!(self, Alias(_) | WeakReference(_) | Indirect(_) | Version(_) | Visibility(_) | Weak | Cleanup(_))
            && !matches!(self, AlwaysInline | NoInline | GnuInline | Deprecated(_))
            && !matches!(self, VectorSize(_) | Mode(_) | BigEndian(_) | TransparentUnion)
    }

    /// C23 6.7.13
    fn suits(self, subject: Subject) -> bool {
        use Subject::*;
        match self {
            Attribute::Fallthrough => subject == EmptyStatement,
            Attribute::NoReturn => subject == Function,
            Attribute::Effectless => subject == FunctionType,
            Attribute::ResultUse(_) => matches!(subject, Function | Tag),
            Attribute::Deprecated(_) => matches!(subject, Function | Tag | OtherDeclaration),
            Attribute::Unused => matches!(subject, Function | Tag | OtherDeclaration | Label),
            _ => true,
        }
    }
}

/// The options in an `optimize` attribute or pragma that Quartet acts on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Optimization {
    pub level: Option<Level>,
    pub wrapping: bool,
    pub no_strict_aliasing: bool,
    pub strict_floats: bool,
}

impl Optimization {
    pub(crate) fn and(self, other: Optimization) -> Optimization {
        Optimization {
            level: other.level.or(self.level),
            wrapping: self.wrapping || other.wrapping,
            no_strict_aliasing: self.no_strict_aliasing || other.no_strict_aliasing,
            strict_floats: self.strict_floats || other.strict_floats,
        }
    }
}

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
            if self.at(Kind::Identifier) {
                list = self.attribute(is_gnu, list)?;
            }
            if !self.eat(Kind::Comma) {
                self.expect(close)?;
                return self.expect(close).map(|end| if is_gnu { list } else { self.with_brackets(list, end) });
            }
        }
    }

    fn with_brackets(&mut self, next: AttributeList, position: Position) -> AttributeList {
        if self.starts_with_standard_attribute(next) {
            return next;
        }
        let (attribute, name) = (Attribute::Brackets, self.intern(b"[[]]"));
        Some(self.file.attributes.push(AttributeNode { attribute, name, position, next, is_standard: false }))
    }

    /// attribute: (word "::")? word ("(" arguments ")")?
    fn attribute(&mut self, is_gnu: bool, next: AttributeList) -> Parsed<AttributeList> {
        let (mut name, position, mut is_standard) = (self.token.name(), self.advance(), false);
        let attribute = if is_gnu {
            self.gnu_attribute(name, position)?
        } else if self.eat(Kind::ColonColon) || self.eat(Kind::Colon) && self.eat(Kind::Colon) {
            let is_gnu = without_underscores(self.bytes(name)) == b"gnu";
            name = self.word()?;
            if is_gnu { self.gnu_attribute(name, position)? } else { self.attribute_in_form(None, name, position)? }
        } else {
            is_standard = true;
            self.standard_attribute(name, position)?
        };
        Ok(match attribute {
            None => next,
            Some(Attribute::Copy(source)) => self.joined_attributes(next, source, Attribute::is_copied),
            Some(attribute) => {
                Some(self.file.attributes.push(AttributeNode { attribute, name, position, next, is_standard }))
            }
        })
    }

    #[inline]
    pub(super) fn gnu_attribute(&mut self, name: Name, position: Position) -> Parsed<Option<Attribute>> {
        self.attribute_in_form(table::gnu_attribute(self.bytes(name)), name, position)
    }

    fn standard_attribute(&mut self, name: Name, position: Position) -> Parsed<Option<Attribute>> {
        let form = table::standard_attribute(self.bytes(name)).map(|(form, _)| form);
        if form.is_some() && self.at(Kind::LeftParenthesis) && self.peek().kind == Kind::RightParenthesis {
            self.report(position, EMPTY_ARGUMENTS, &[&name]);
        } else if form.is_some() && self.at(Kind::LeftParenthesis) && self.peek().kind == Kind::LeftParenthesis {
            self.extension(position, "parentheses around the argument of a standard attribute");
        }
        self.file.has_standard_attributes = true;
        self.attribute_in_form(form, name, position)
    }

    fn attribute_in_form(&mut self, form: Option<Form>, name: Name, position: Position) -> Parsed<Option<Attribute>> {
        match form {
            None => _ = self.report(position, IGNORED, &[&name]),
            Some(Form::Refused) => {
                let what = format!("the '{}' attribute is", self.context().names.show(name));
                self.report(position, UNSUPPORTED, &[&what]);
            }
            Some(Form::Dropped) => {}
            Some(Form::Plain(attribute)) if !self.at(Kind::LeftParenthesis) => return Ok(Some(attribute)),
            Some(form) => return self.known_attribute(form, name, position),
        }
        if self.eat(Kind::LeftParenthesis) {
            self.skip_past(Kind::RightParenthesis);
        }
        Ok(matches!(form, Some(Form::Dropped)).then_some(Attribute::Hint))
    }

    /// Adds attributes that stand where they belong to a type.
    #[inline(always)]
    pub(super) fn type_attributes(&mut self, list: AttributeList) -> Parsed<AttributeList> {
        self.attributes_for(Subject::Other, list)
    }

    #[inline(always)]
    pub(super) fn attributes_for(&mut self, subject: Subject, list: AttributeList) -> Parsed<AttributeList> {
        let longer = self.attributes(list)?;
        if longer != list {
            self.confine_until(longer, list, subject);
        }
        Ok(longer)
    }

    /// Reports and disarms the standard attributes that cannot belong to `subject`.
    #[inline]
    pub(crate) fn confine_attributes(&mut self, list: AttributeList, subject: Subject) {
        if self.file.has_standard_attributes {
            self.confine_until(list, None, subject);
        }
    }

    #[inline(never)]
    fn confine_until(&mut self, mut list: AttributeList, end: AttributeList, subject: Subject) {
        while let Some(id) = list.filter(|_| list != end) {
            let AttributeNode { attribute, name, position, next, is_standard } = self.file.attributes[id];
            if is_standard && !attribute.suits(subject) {
                self.file.attributes[id].attribute = Attribute::Hint;
                self.report(position, MISPLACED, &[&name]);
            } else if attribute == Attribute::Effectless {
                // It has found its type, and is no concern of the declaration that shares the list.
                self.file.attributes[id].attribute = Attribute::Hint;
            }
            list = next;
        }
    }

    pub(crate) fn starts_with_standard_attribute(&self, list: AttributeList) -> bool {
        list.is_some_and(|id| self.file.attributes[id].is_standard)
    }

    /// An identifier or a keyword.
    pub(super) fn word(&mut self) -> Parsed<Name> {
        let name = self.at(Kind::Identifier).then(|| self.token.name()).ok_or_else(|| self.expected("identifier"))?;
        self.advance();
        Ok(name)
    }
}
