//! Type specifiers (C23 6.7.3): how words such as `unsigned long` add up to a type.

use crate::Parser;
use crate::keyword::{Keyword, TypeWord};
use crate::report::{UNSUPPORTED, messages};
use crate::tokens::Parsed;
use crate::tree::{Flags, FloatKind, IntegerKind, Qualifiers, Type, TypeKind};
use base::diagnostic::Warning;
use base::language::Standard;
use base::source::Position;
use preprocess::Kind;

messages! {
    pub(crate) LONG_LONG = violation(LongLong, "ISO C90 does not support 'long long'");
    UNPORTABLE_LONG_LONG = warning(LongLong, "ISO C90 does not support 'long long'");
    TWO_TYPES = error("two or more data types in declaration specifiers");
    BAD_COMBINATION = error("invalid combination of type specifiers");
    REPEATED = error("'{}' repeats or contradicts an earlier specifier");
    BIT_INT_WIDTH = error("the width of this '_BitInt' must be from {} to {}");
    TYPEOF_BIT_FIELD = error("'typeof' applied to a bit-field");
    QUALIFIED_ATOMIC = error("'_Atomic' applied to the qualified type '{}'");
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Base {
    #[default]
    Missing,
    Word(TypeWord),
    BitInt(u8),
    /// A typedef name, a tagged type or a `typeof`.
    Named(Type),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Size {
    #[default]
    Plain,
    Short,
    Long,
    LongLong,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct TypeSpecifiers {
    base: Base,
    size: Size,
    signed: Option<bool>,
    is_complex: bool,
}

impl TypeSpecifiers {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.base == Base::Missing && !self.is_modified()
    }

    #[inline]
    fn is_modified(&self) -> bool {
        self.size != Size::Plain || self.signed.is_some() || self.is_complex
    }

    pub(super) fn named(&self) -> Option<Type> {
        if let Base::Named(ty) = self.base { Some(ty) } else { None }
    }

    #[inline]
    pub(super) fn set_named(&mut self, ty: Type) {
        self.base = Base::Named(ty);
    }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn type_word(&mut self, words: &mut TypeSpecifiers, word: TypeWord) {
        let (name, position) = (self.token.name(), self.advance());
        match (word, words.size) {
            (TypeWord::Short, Size::Plain) => words.size = Size::Short,
            (TypeWord::Long, Size::Plain) => words.size = Size::Long,
            (TypeWord::Long, Size::Long) => {
                words.size = Size::LongLong;
                self.check_long_long(position);
            }
            (TypeWord::Signed | TypeWord::Unsigned, _) if words.signed.is_none() => {
                words.signed = Some(word == TypeWord::Signed)
            }
            (TypeWord::Complex, _) if !words.is_complex => words.is_complex = true,
            (TypeWord::Short | TypeWord::Long | TypeWord::Signed | TypeWord::Unsigned | TypeWord::Complex, _) => {
                self.report(position, REPEATED, &[&name]);
            }
            _ => self.set_base(words, Base::Word(word), position),
        }
    }

    #[inline]
    pub(crate) fn check_long_long(&mut self, position: Position) {
        if self.standard < Standard::C99 {
            self.report(position, LONG_LONG, &[]);
        } else if self.warns(Warning::LongLong) {
            self.report(position, UNPORTABLE_LONG_LONG, &[]);
        }
    }

    #[inline]
    fn set_base(&mut self, words: &mut TypeSpecifiers, base: Base, position: Position) {
        if !matches!(std::mem::replace(&mut words.base, base), Base::Missing | Base::Named(Type::ERROR)) {
            self.report(position, TWO_TYPES, &[]);
        }
    }

    /// A type specifier that is more than one word.
    #[inline(never)]
    pub(super) fn type_specifier(&mut self, words: &mut TypeSpecifiers, is_first: bool) -> Parsed<()> {
        let position = self.position();
        let base = match self.keyword {
            Some(Keyword::Struct | Keyword::Union) => Base::Named(self.record_specifier(is_first)?),
            Some(Keyword::Enum) => Base::Named(self.enum_specifier()?),
            Some(Keyword::Typeof) => Base::Named(self.typeof_specifier()?),
            Some(Keyword::TypeofUnqualified) => {
                let ty = self.typeof_specifier()?;
                Base::Named(self.wholly_unqualified(ty))
            }
            Some(Keyword::Atomic) => Base::Named(self.atomic_specifier()?),
            Some(Keyword::BitInt) => self.bit_int_specifier()?,
            _ => {
                let what = format!("the type '{}' is", self.context().names.show(self.token.name()));
                self.advance();
                Base::Named(self.fail_type(position, UNSUPPORTED, &[&what]))
            }
        };
        self.set_base(words, base, position);
        Ok(())
    }

    /// Takes the qualifiers from an array's elements too.
    fn wholly_unqualified(&mut self, ty: Type) -> Type {
        match self.types().kind(ty) {
            TypeKind::Array { element, length } if !ty.qualifiers().is_empty() => {
                let element = self.wholly_unqualified(element);
                self.unit.types.array_of(element, length)
            }
            _ => ty.unqualified(),
        }
    }

    /// typeof-specifier: "typeof" "(" (type-name | expression) ")"
    fn typeof_specifier(&mut self) -> Parsed<Type> {
        let position = self.advance();
        self.parenthesized(|parser| {
            if parser.at_type_name() {
                return parser.type_name();
            }
            let operand = parser.type_operand(Self::expression, |types, ty| types.is_variably_modified(ty))?;
            let node = *parser.node(operand);
            if parser.is_bit_field(operand) {
                parser.report(position, TYPEOF_BIT_FIELD, &[]);
            }
            if parser.types().is_variably_modified(node.ty) {
                let evaluation = parser.decayed(operand);
                parser.stacks.preludes.push(evaluation);
            }
            Ok(if node.flags.has(Flags::LVALUE) { node.ty } else { node.ty.unqualified() })
        })
    }

    /// atomic-specifier: "_Atomic" "(" type-name ")"
    fn atomic_specifier(&mut self) -> Parsed<Type> {
        let position = self.advance();
        self.since(Standard::C11, position, "'_Atomic'");
        let ty = self.parenthesized(Self::type_name)?;
        if !ty.qualifiers().is_empty() {
            self.report(position, QUALIFIED_ATOMIC, &[&ty]);
        }
        Ok(self.qualify(ty, Qualifiers::ATOMIC, position))
    }

    /// "_BitInt" "(" constant-expression ")"
    fn bit_int_specifier(&mut self) -> Parsed<Base> {
        let position = self.advance();
        self.since(Standard::C23, position, "'_BitInt'");
        self.expect(Kind::LeftParenthesis)?;
        let width = self.integer_constant_expression("the width of a '_BitInt'")?;
        self.expect(Kind::RightParenthesis)?;
        Ok(match width {
            Some(width @ 1..) if width <= self.target.widest_integer().into() => Base::BitInt(width as u8),
            Some(_) => Base::Named(self.fail_type(position, BIT_INT_WIDTH, &[&1_u32, &self.target.widest_integer()])),
            None => Base::Named(Type::ERROR),
        })
    }

    #[inline]
    pub(super) fn specified_type(&mut self, words: &TypeSpecifiers, position: Position) -> Type {
        match words.base {
            Base::Named(ty) if !words.is_modified() || ty.is_error() => ty,
            _ if words.is_complex => self.complex_type(words, position),
            _ => self.real_type(words, position),
        }
    }

    #[inline(never)]
    fn complex_type(&mut self, words: &TypeSpecifiers, position: Position) -> Type {
        self.since(Standard::C99, position, "complex types");
        let words = TypeSpecifiers { is_complex: false, ..*words };
        let element = if words.is_empty() { Type::DOUBLE } else { self.real_type(&words, position) };
        match self.types().kind(element) {
            TypeKind::Float(_) if !words.is_empty() => {}
            TypeKind::Float(_) => self.extension(position, "plain '_Complex' for 'double _Complex'"),
            TypeKind::Integer(_) => self.extension(position, "complex integer types"),
            TypeKind::Error => return element,
            _ => return self.fail_type(position, BAD_COMBINATION, &[]),
        }
        self.unit.types.complex_of(element)
    }

    fn real_type(&mut self, words: &TypeSpecifiers, position: Position) -> Type {
        let integer =
            |kind: IntegerKind| Type::integer(if words.signed == Some(false) { kind.with_sign(false) } else { kind });
        match (words.base, words.size, words.signed) {
            (Base::Missing | Base::Word(TypeWord::Int), size, _) => integer(match size {
                Size::Plain => IntegerKind::Int,
                Size::Short => IntegerKind::Short,
                Size::Long => IntegerKind::Long,
                Size::LongLong => IntegerKind::LongLong,
            }),
            (Base::Word(TypeWord::Char), Size::Plain, None) => Type::CHAR,
            (Base::Word(TypeWord::Char), Size::Plain, _) => integer(IntegerKind::SignedChar),
            (Base::Word(TypeWord::Void), Size::Plain, None) => Type::VOID,
            (Base::Word(TypeWord::Float(FloatKind::Double)), Size::Long, None) => Type::LONG_DOUBLE,
            (Base::Word(TypeWord::Float(FloatKind::Float16)), Size::Plain, None) if !self.target.has_float16() => {
                self.fail_type(position, UNSUPPORTED, &[&"on this target, '_Float16' is"])
            }
            (Base::Word(TypeWord::Float(FloatKind::Float128 | FloatKind::Float64x)), ..)
                if self.target.long_double.size == 8 =>
            {
                self.fail_type(position, UNSUPPORTED, &[&"on this target, a floating type wider than 'double' is"])
            }
            (Base::Word(TypeWord::Float(kind)), Size::Plain, None) => {
                if !matches!(kind, FloatKind::Float | FloatKind::Double) {
                    self.since(Standard::C23, position, "the '_FloatN' types");
                }
                Type::float(kind)
            }
            (Base::Word(TypeWord::Bool), Size::Plain, None) => {
                self.since(Standard::C99, position, "boolean types");
                Type::BOOL
            }
            (Base::Word(TypeWord::Int128), Size::Plain, _) if self.target.word_size < 8 => {
                self.fail_type(position, UNSUPPORTED, &[&"on this target, '__int128' is"])
            }
            (Base::Word(TypeWord::Int128), Size::Plain, _) => {
                self.extension(position, "'__int128'");
                integer(IntegerKind::Int128)
            }
            (Base::BitInt(1), Size::Plain, None | Some(true)) => {
                self.fail_type(position, BIT_INT_WIDTH, &[&2_u32, &self.target.widest_integer()])
            }
            (Base::BitInt(bits), Size::Plain, signed) => self.unit.types.bit_int(bits, signed != Some(false)),
            _ => self.fail_type(position, BAD_COMBINATION, &[]),
        }
    }
}
