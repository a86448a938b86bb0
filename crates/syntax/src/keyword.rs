//! Keywords. They are interned before anything else, so a name's number is its row in this table.

use crate::tree::{FloatKind, Qualifiers};
use base::Id;
use base::language::{Language, Standard};
use base::name::{Name, Names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    // Those that can begin a type name.
    Word(TypeWord),
    Const,
    Volatile,
    Restrict,
    Atomic,
    Struct,
    Union,
    Enum,
    Typeof,
    TypeofUnqualified,
    BitInt,
    Alignas,
    Attribute,
    /// A type of gcc's that Quartet lacks.
    UnsupportedType,

    // The rest of those that can begin a declaration.
    Storage(Storage),
    ThreadLocal,
    Constexpr,
    Inline,
    Noreturn,
    AutoType,
    StaticAssert,

    // Statements.
    If,
    Else,
    While,
    Do,
    For,
    Switch,
    Case,
    Default,
    Goto,
    Break,
    Continue,
    Return,
    Asm,
    Label,

    // Expressions.
    Sizeof,
    Alignof,
    GnuAlignof,
    Generic,
    Extension,
    Real,
    Imaginary,
    True,
    False,
    Nullptr,
    FunctionName,
}

/// The words that combine into the name of a basic type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypeWord {
    Void,
    Bool,
    Char,
    Int,
    Int128,
    Float(FloatKind),
    Short,
    Long,
    Signed,
    Unsigned,
    Complex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
}

impl Keyword {
    #[inline]
    pub(crate) fn begins_type_name(self) -> bool {
        use Keyword::*;
        matches!(self, Word(_) | Const | Volatile | Restrict | Atomic | Struct | Union | Enum)
            || matches!(self, Typeof | TypeofUnqualified | BitInt | Alignas | Attribute | UnsupportedType)
    }

    #[inline]
    pub(crate) fn begins_declaration(self) -> bool {
        use Keyword::*;
        self.begins_type_name()
            || matches!(self, Storage(_) | ThreadLocal | Constexpr | Inline | Noreturn | AutoType | StaticAssert)
    }

    #[inline]
    pub(crate) fn qualifier(self) -> Option<Qualifiers> {
        match self {
            Keyword::Const => Some(Qualifiers::CONST),
            Keyword::Volatile => Some(Qualifiers::VOLATILE),
            Keyword::Restrict => Some(Qualifiers::RESTRICT),
            Keyword::Atomic => Some(Qualifiers::ATOMIC),
            _ => None,
        }
    }
}

/// The dialects in which a spelling is a keyword. In the others it is an identifier.
#[derive(Clone, Copy)]
enum Dialects {
    All,
    Gnu,
    Since(Standard),
    GnuOrSince(Standard),
}

const TABLE: &[(&str, Keyword, Dialects)] = {
    use self::Storage::*;
    use Dialects::*;
    use Keyword::*;
    use Standard::{C23, C99};
    use TypeWord::*;
    &[
        ("void", Word(Void), All),
        ("_Bool", Word(Bool), All),
        ("bool", Word(Bool), Since(C23)),
        ("char", Word(Char), All),
        ("int", Word(Int), All),
        ("__int128", Word(Int128), All),
        ("__int128__", Word(Int128), All),
        ("float", Word(Float(FloatKind::Float)), All),
        ("double", Word(Float(FloatKind::Double)), All),
        ("_Float16", Word(Float(FloatKind::Float16)), All),
        ("_Float32", Word(Float(FloatKind::Float32)), All),
        ("_Float64", Word(Float(FloatKind::Float64)), All),
        ("_Float128", Word(Float(FloatKind::Float128)), All),
        ("_Float32x", Word(Float(FloatKind::Float32x)), All),
        ("_Float64x", Word(Float(FloatKind::Float64x)), All),
        ("short", Word(Short), All),
        ("long", Word(Long), All),
        ("signed", Word(Signed), All),
        ("__signed", Word(Signed), All),
        ("__signed__", Word(Signed), All),
        ("unsigned", Word(Unsigned), All),
        ("_Complex", Word(Complex), All),
        ("__complex", Word(Complex), All),
        ("__complex__", Word(Complex), All),
        ("const", Const, All),
        ("__const", Const, All),
        ("__const__", Const, All),
        ("volatile", Volatile, All),
        ("__volatile", Volatile, All),
        ("__volatile__", Volatile, All),
        ("restrict", Restrict, Since(C99)),
        ("__restrict", Restrict, All),
        ("__restrict__", Restrict, All),
        ("_Atomic", Atomic, All),
        ("struct", Struct, All),
        ("union", Union, All),
        ("enum", Enum, All),
        ("typeof", Typeof, GnuOrSince(C23)),
        ("__typeof", Typeof, All),
        ("__typeof__", Typeof, All),
        ("typeof_unqual", TypeofUnqualified, Since(C23)),
        ("__typeof_unqual", TypeofUnqualified, All),
        ("__typeof_unqual__", TypeofUnqualified, All),
        ("_BitInt", BitInt, All),
        ("_Alignas", Alignas, All),
        ("alignas", Alignas, Since(C23)),
        ("__attribute", Attribute, All),
        ("__attribute__", Attribute, All),
        ("_Decimal32", UnsupportedType, All),
        ("_Decimal64", UnsupportedType, All),
        ("_Decimal128", UnsupportedType, All),
        ("_Imaginary", UnsupportedType, All),
        ("typedef", Storage(Typedef), All),
        ("extern", Storage(Extern), All),
        ("static", Storage(Static), All),
        ("auto", Storage(Auto), All),
        ("register", Storage(Register), All),
        ("_Thread_local", ThreadLocal, All),
        ("__thread", ThreadLocal, All),
        ("thread_local", ThreadLocal, Since(C23)),
        ("constexpr", Constexpr, Since(C23)),
        ("inline", Inline, GnuOrSince(C99)),
        ("__inline", Inline, All),
        ("__inline__", Inline, All),
        ("_Noreturn", Noreturn, All),
        ("__auto_type", AutoType, All),
        ("_Static_assert", StaticAssert, All),
        ("static_assert", StaticAssert, Since(C23)),
        ("if", If, All),
        ("else", Else, All),
        ("while", While, All),
        ("do", Do, All),
        ("for", For, All),
        ("switch", Switch, All),
        ("case", Case, All),
        ("default", Default, All),
        ("goto", Goto, All),
        ("break", Break, All),
        ("continue", Continue, All),
        ("return", Return, All),
        ("asm", Asm, Gnu),
        ("__asm", Asm, All),
        ("__asm__", Asm, All),
        ("__label__", Label, All),
        ("sizeof", Sizeof, All),
        ("_Alignof", Alignof, All),
        ("alignof", Alignof, Since(C23)),
        ("__alignof", GnuAlignof, All),
        ("__alignof__", GnuAlignof, All),
        ("_Generic", Generic, All),
        ("__extension__", Extension, All),
        ("__real", Real, All),
        ("__real__", Real, All),
        ("__imag", Imaginary, All),
        ("__imag__", Imaginary, All),
        ("true", True, Since(C23)),
        ("false", False, Since(C23)),
        ("nullptr", Nullptr, Since(C23)),
        ("__func__", FunctionName, All),
        ("__FUNCTION__", FunctionName, All),
        ("__PRETTY_FUNCTION__", FunctionName, All),
    ]
};

pub(crate) fn intern(names: &mut Names) {
    for (row, (spelling, ..)) in TABLE.iter().enumerate() {
        assert_eq!(names.intern(spelling.as_bytes()).index(), row, "keywords are the first names");
    }
}

/// The keywords of one dialect.
pub(crate) struct Keywords([Option<Keyword>; TABLE.len()]);

impl Keywords {
    pub(crate) fn new(language: &Language) -> Keywords {
        let is_active = |dialects| match dialects {
            Dialects::All => true,
            Dialects::Gnu => language.gnu,
            Dialects::Since(standard) => language.standard >= standard,
            Dialects::GnuOrSince(standard) => language.gnu || language.standard >= standard,
        };
        Keywords(std::array::from_fn(|row| is_active(TABLE[row].2).then_some(TABLE[row].1)))
    }

    #[inline]
    pub(crate) fn get(&self, name: Name) -> Option<Keyword> {
        *self.0.get(name.index())?
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (Name, Keyword)> {
        self.0.iter().enumerate().filter_map(|(row, keyword)| Some((Name::new(row), (*keyword)?)))
    }
}
