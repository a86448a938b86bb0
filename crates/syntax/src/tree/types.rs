//! Types, and how their values lie in memory.

use super::{AttributeList, LocalId};
use base::define_id;
use base::name::Name;
use base::source::Position;
use target::FloatFormat;

define_id! {
    pub struct RecordId;
    pub struct FieldId;
    pub struct EnumId;
    pub struct SignatureId;
    pub struct TypedefId;
}

/// An index into [`Types`](super::Types), with the qualifiers in its low bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

/// A set of `const`, `volatile`, `restrict` and `_Atomic`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers(u32);

impl Qualifiers {
    pub const NONE: Qualifiers = Qualifiers(0);
    pub const CONST: Qualifiers = Qualifiers(1);
    pub const VOLATILE: Qualifiers = Qualifiers(2);
    pub const RESTRICT: Qualifiers = Qualifiers(4);
    pub const ATOMIC: Qualifiers = Qualifiers(8);
    const BITS: u32 = 4;

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn has(self, other: Qualifiers) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn and(self, other: Qualifiers) -> Qualifiers {
        Qualifiers(self.0 | other.0)
    }

    #[inline]
    pub fn without(self, other: Qualifiers) -> Qualifiers {
        Qualifiers(self.0 & !other.0)
    }
}

impl Type {
    // Every unit's table starts with these, then the integer types, then the floating types.
    pub const ERROR: Type = Type::at(0);
    pub const VOID: Type = Type::at(1);
    pub const BOOL: Type = Type::at(2);
    pub const NULL_POINTER: Type = Type::at(3);
    pub const CHAR: Type = Type::integer(IntegerKind::Char);
    pub const INT: Type = Type::integer(IntegerKind::Int);
    pub const UNSIGNED: Type = Type::integer(IntegerKind::UnsignedInt);
    pub const LONG: Type = Type::integer(IntegerKind::Long);
    pub const LONG_LONG: Type = Type::integer(IntegerKind::LongLong);
    pub const FLOAT: Type = Type::float(FloatKind::Float);
    pub const DOUBLE: Type = Type::float(FloatKind::Double);
    pub const LONG_DOUBLE: Type = Type::float(FloatKind::LongDouble);

    /// An array that no calling convention fits into registers.
    pub const BULK: Type = Type::at(4 + IntegerKind::ALL.len() + FloatKind::ALL.len());

    pub const fn integer(kind: IntegerKind) -> Type {
        Type::at(4 + kind as usize)
    }

    pub const fn float(kind: FloatKind) -> Type {
        Type::at(4 + IntegerKind::ALL.len() + kind as usize)
    }

    pub(super) const fn at(index: usize) -> Type {
        Type((index as u32) << Qualifiers::BITS)
    }

    /// Numbers the types from 0, qualifiers aside, for side tables.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> Qualifiers::BITS) as usize
    }

    /// An array has the qualifiers of its elements.
    #[inline]
    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers(self.0 & ((1 << Qualifiers::BITS) - 1))
    }

    #[inline]
    pub fn qualified(self, qualifiers: Qualifiers) -> Type {
        Type(self.0 | qualifiers.0)
    }

    #[inline]
    pub fn unqualified(self) -> Type {
        Type::at(self.index())
    }

    /// With `_Atomic` as its only qualifier if `other` has that, and otherwise with none.
    #[inline]
    pub(crate) fn atomic_like(self, other: Type) -> Type {
        Type(self.unqualified().0 | other.0 & Qualifiers::ATOMIC.0)
    }

    #[inline]
    pub fn is_const(self) -> bool {
        self.qualifiers().has(Qualifiers::CONST)
    }

    #[inline]
    pub fn is_volatile(self) -> bool {
        self.qualifiers().has(Qualifiers::VOLATILE)
    }

    #[inline]
    pub fn is_restrict(self) -> bool {
        self.qualifiers().has(Qualifiers::RESTRICT)
    }

    #[inline]
    pub fn is_atomic(self) -> bool {
        self.qualifiers().has(Qualifiers::ATOMIC)
    }

    #[inline]
    pub fn is_error(self) -> bool {
        self.index() == Type::ERROR.index()
    }
}

/// What a type is, with typedef names seen through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Bool,
    Integer(IntegerKind),
    /// `_BitInt(bits)`, up to 128. Also gcc's type for a bit-field wider than `int`.
    BitInt {
        bits: u8,
        signed: bool,
    },
    Float(FloatKind),
    /// Of a floating type or, in GNU C, an integer type.
    Complex(Type),
    /// C23's `nullptr_t`.
    NullPointer,
    Pointer(Type),
    Array {
        element: Type,
        length: Length,
    },
    Vector {
        element: Type,
        length: u32,
    },
    Function(SignatureId),
    Record(RecordId),
    Enum(EnumId),
    /// The type of something already reported as wrong, which draws no further errors.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntegerKind {
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
}

impl IntegerKind {
    /// By rising rank. After `char`, each signed type is followed by its unsigned twin.
    pub const ALL: [IntegerKind; 13] = {
        use IntegerKind::*;
        [
            Char,
            SignedChar,
            UnsignedChar,
            Short,
            UnsignedShort,
            Int,
            UnsignedInt,
            Long,
            UnsignedLong,
            LongLong,
            UnsignedLongLong,
            Int128,
            UnsignedInt128,
        ]
    };

    pub fn with_sign(self, signed: bool) -> IntegerKind {
        IntegerKind::ALL[((self as usize).saturating_sub(1) | 1) + usize::from(!signed)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    Float,
    Double,
    LongDouble,
    Float16,
    Float32,
    Float64,
    Float128,
    Float32x,
    Float64x,
}

impl FloatKind {
    pub const ALL: [FloatKind; 9] = {
        use FloatKind::*;
        [Float, Double, LongDouble, Float16, Float32, Float64, Float128, Float32x, Float64x]
    };

    /// The type whose name is `_Float` and then `number`.
    pub(crate) fn numbered(number: &[u8]) -> Option<FloatKind> {
        FloatKind::ALL.into_iter().find(|kind| kind.name().as_bytes().strip_prefix(b"_Float") == Some(number))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Known(u64),
    Unknown,
    /// The number of elements is in this hidden `size_t` local. The assignment to it is in the tree,
    /// at the place where C evaluates the length. In a [`Signature`]'s parameters the local means nothing.
    Variable(LocalId),
}

/// A type as the machine sees it: all that most of lowering needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Void,
    /// Enums, pointers and `_Bool` (the one with `bits` of 1) too. When `bits` is less than the
    /// size holds, a value is kept extended to the whole size.
    Integer {
        size: u8,
        bits: u8,
        signed: bool,
    },
    Float(FloatFormat),
    Complex,
    Vector,
    /// A struct, a union or an array.
    Aggregate,
    Function,
}

pub struct Typedef {
    pub name: Name,
    pub position: Position,
    pub meaning: Type,
    /// It is declared in a function, and nothing has named it yet.
    pub awaits_use: bool,
    /// `__attribute__((unused))`, which excuses variables of the type too.
    pub may_be_unused: bool,
    pub(crate) attributes: AttributeList,
}
