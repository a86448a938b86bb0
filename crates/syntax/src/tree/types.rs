//! Types, and how their values lie in memory.

use super::LocalId;
use base::name::Name;
use base::source::Position;
use base::{IdVec, List, ListPool, define_id};
use target::FloatFormat;

define_id! {
    pub struct RecordId;
    pub struct FieldId;
    pub struct EnumId;
    pub struct SignatureId;
    pub struct TypedefId;
}

/// An index into [`Types`], with the qualifiers in its low bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

impl Type {
    const CONST: u32 = 1;
    const VOLATILE: u32 = 2;
    const RESTRICT: u32 = 4;
    const ATOMIC: u32 = 8;
    const QUALIFIER_BITS: u32 = 4;

    pub fn is_const(self) -> bool {
        self.0 & Type::CONST != 0
    }

    pub fn is_volatile(self) -> bool {
        self.0 & Type::VOLATILE != 0
    }

    pub fn is_restrict(self) -> bool {
        self.0 & Type::RESTRICT != 0
    }

    pub fn is_atomic(self) -> bool {
        self.0 & Type::ATOMIC != 0
    }

    /// Numbers the types from 0, qualifiers aside, for side tables.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> Type::QUALIFIER_BITS) as usize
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Known(u64),
    Unknown,
    /// The number of elements is in this hidden `size_t` local. The assignment to it is in the tree,
    /// at the place where C evaluates the length.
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

struct Entry {
    kind: TypeKind,
    shape: Shape,
    size: u64,
    align: u32,
    typedef: Option<TypedefId>,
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
}

#[derive(Clone, Copy, Debug)]
pub struct BitField {
    /// The lowest bit's place in its byte: 0 to 7.
    pub shift: u8,
    pub width: u8,
}

pub struct Enum {
    pub tag: Option<Name>,
    pub position: Position,
    pub underlying: Type,
    pub enumerators: List<Enumerator>,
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
}

pub struct Typedef {
    pub name: Name,
    pub position: Position,
    pub meaning: Type,
}

pub struct Types {
    entries: Vec<Entry>,
    pub records: IdVec<RecordId, Record>,
    pub fields: IdVec<FieldId, Field>,
    pub enums: IdVec<EnumId, Enum>,
    pub signatures: IdVec<SignatureId, Signature>,
    pub typedefs: IdVec<TypedefId, Typedef>,
    pub field_lists: ListPool<FieldId>,
    pub type_lists: ListPool<Type>,
    pub enumerators: ListPool<Enumerator>,
}

impl Types {
    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        self.entries[ty.index()].kind
    }

    #[inline]
    pub fn shape(&self, ty: Type) -> Shape {
        self.entries[ty.index()].shape
    }

    /// In bytes: 1 for `void` and functions, as in GNU C, and 0 if incomplete or of variable length.
    #[inline]
    pub fn size(&self, ty: Type) -> u64 {
        self.entries[ty.index()].size
    }

    #[inline]
    pub fn align(&self, ty: Type) -> u32 {
        self.entries[ty.index()].align
    }

    /// The typedef name through which the program spelt this type.
    pub fn typedef(&self, ty: Type) -> Option<&Typedef> {
        self.entries[ty.index()].typedef.map(|id| &self.typedefs[id])
    }
}
