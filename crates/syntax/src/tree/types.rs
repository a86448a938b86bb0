//! Types, and how their values lie in memory.

use super::{AttributeList, LocalId};
use base::name::Name;
use base::source::Position;
use base::{List, define_id};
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

/// A struct or a union.
pub struct Record {
    pub tag: Option<Name>,
    pub position: Position,
    pub is_union: bool,
    /// `None` while the type is incomplete. Unnamed bit-fields are included.
    pub fields: Option<List<FieldId>>,
    /// `transparent_union`: as an argument, it travels as its first member would.
    pub is_transparent: bool,
    /// Those of its members, at any depth. With `const` among them, the whole cannot be assigned.
    pub member_qualifiers: Qualifiers,
    /// It ends in a flexible array member, or it is a union with a member that holds one.
    pub(crate) holds_flexible_member: bool,
    /// How many members a walk to every depth would meet, taking one element of each array.
    pub(crate) nested_members: u64,
    /// The hidden local that holds its size, if a member's size is variable.
    pub variable_size: Option<LocalId>,
    /// Its closing brace has not been reached yet.
    pub(crate) is_being_defined: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: Option<Name>,
    pub position: Position,
    pub ty: Type,
    /// In bytes. For a bit-field, the byte that holds its lowest bit.
    pub offset: u64,
    /// Less than the type's own if the field is packed.
    pub align: u32,
    pub bits: Option<BitField>,
    /// `scalar_storage_order`: the bytes of this number, or of each number in this array, lie in reverse
    /// order. Once they are turned round, a bit-field among them is like any other.
    pub is_reversed: bool,
    /// After a member of variable size, `offset` counts from the offset in this hidden `size_t` local.
    pub origin: Option<LocalId>,
    pub(crate) attributes: AttributeList,
}

impl Field {
    /// Its offset from the start of the struct, if that is a constant.
    #[inline]
    pub fn fixed_offset(&self) -> Option<u64> {
        self.origin.is_none().then_some(self.offset)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BitField {
    /// The lowest bit's place in its byte: 0 to 7.
    pub shift: u8,
    pub width: u8,
}

impl BitField {
    /// The byte and the bit in it of each of its bits, from the lowest up.
    pub fn places(self, is_reversed: bool) -> impl Iterator<Item = (u64, u8)> {
        (self.shift..self.shift + self.width).map(move |bit| {
            let byte = u64::from(bit / 8);
            (if is_reversed { self.size() - 1 - byte } else { byte }, bit % 8)
        })
    }

    /// How many bytes it touches.
    pub fn size(self) -> u64 {
        (u64::from(self.shift) + u64::from(self.width)).div_ceil(8)
    }
}

pub struct Enum {
    pub tag: Option<Name>,
    pub position: Position,
    pub underlying: Type,
    pub enumerators: List<Enumerator>,
    /// `enum e : short`
    pub has_fixed_type: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Name,
    pub value: i128,
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub result: Type,
    /// After adjustment: no arrays or functions.
    pub parameters: List<Type>,
    pub is_variadic: bool,
    /// False for `int f()` before C23.
    pub has_prototype: bool,
    /// `noreturn` was said of a pointer to this type. A function's own attribute is in its symbol.
    pub no_return: bool,
    pub convention: Convention,
}

/// The calling conventions of 32-bit x86, each with how many words of arguments it passes in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// As `regparm` and `stdcall` change it.
    Usual { registers: u8, callee_pops: bool },
    /// `fastcall` or `thiscall`.
    Fast { registers: u8 },
}

impl Default for Convention {
    fn default() -> Convention {
        Convention::Usual { registers: 0, callee_pops: false }
    }
}

impl Convention {
    /// The convention that two attributes give together, if they can.
    pub(crate) fn and(self, other: Convention) -> Option<Convention> {
        match (self, other) {
            (
                Convention::Usual { registers, callee_pops },
                Convention::Usual { registers: more, callee_pops: also },
            ) => Some(Convention::Usual { registers: registers.max(more), callee_pops: callee_pops || also }),
            _ => (self == other || self == Convention::default()).then_some(other),
        }
    }
}

impl Signature {
    /// That of `result f()` before C23.
    pub(crate) fn unprototyped(result: Type) -> Signature {
        Signature {
            result,
            parameters: List::EMPTY,
            is_variadic: false,
            has_prototype: false,
            no_return: false,
            convention: Convention::default(),
        }
    }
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
