//! The table of a unit's types, and the questions that it answers.
//!
//! A typedef name makes a variant: a copy of the entry that remembers the name, so that messages
//! and debuggers can use it while every question is still one array read.

mod construction;

use super::*;
use base::name::Name;
use base::{HashMap, Id};
use target::Target;

/// The members of a struct with more than this many are found by hashing.
const SEARCHED_FIELDS: usize = 64;

#[derive(Clone, Copy)]
struct Entry {
    kind: TypeKind,
    shape: Shape,
    size: u64,
    align: u32,
    typedef: Option<TypedefId>,
    /// The entry that this is a variant of, or this one.
    plain: Type,
    /// The pointers to this type and to its `const` form, or `ERROR` until they are made.
    pointers: [Type; 2],
    /// Links the variants of an incomplete struct or enum, which are all completed together.
    next_variant: Type,
    is_complete: bool,
    is_variably_modified: bool,
    may_alias: bool,
    /// An array whose length is known, but is no integer constant expression.
    has_folded_length: bool,
}

pub struct Types {
    entries: Vec<Entry>,
    derived: HashMap<TypeKind, Type>,
    /// The name of each field, apart from the rest so that a search reads little memory.
    field_names: Vec<Option<Name>>,
    indexed_fields: HashMap<(Type, Name), FieldId>,
    nested_functions: IdVec<SignatureId, u32>,
    target: &'static Target,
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
    fn entry(&self, ty: Type) -> &Entry {
        &self.entries[ty.index()]
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        self.entry(ty).kind
    }

    #[inline]
    pub fn shape(&self, ty: Type) -> Shape {
        self.entry(ty).shape
    }

    /// In bytes: 1 for `void` and functions, as in GNU C, and 0 if incomplete or of variable length.
    #[inline]
    pub fn size(&self, ty: Type) -> u64 {
        self.entry(ty).size
    }

    #[inline]
    pub fn align(&self, ty: Type) -> u32 {
        let Entry { size, align, .. } = *self.entry(ty);
        // The machine's atomic instructions need natural alignment.
        if ty.is_atomic() && size.is_power_of_two() && size <= 16 && !self.is_array(ty) {
            return align.max((size as u32).min(self.target.max_align.into()));
        }
        align
    }

    /// The alignment of a whole variable. On i686, numbers of eight bytes have less inside a struct.
    pub fn preferred_align(&self, ty: Type) -> u32 {
        let number = match self.kind(self.innermost(ty)) {
            TypeKind::Complex(part) => part,
            _ => self.innermost(ty),
        };
        let is_lowered =
            self.is_real(number) && self.size(number) == 8 && self.align(ty) == self.target.eight_byte_align.into();
        if is_lowered { 8 } else { self.align(ty) }
    }

    /// The typedef name through which the program spelt this type.
    pub fn typedef(&self, ty: Type) -> Option<&Typedef> {
        self.entry(ty).typedef.map(|id| &self.typedefs[id])
    }

    /// Without qualifiers, typedef name or attributes. Equal arithmetic and tagged types have the same one.
    #[inline]
    pub fn plain(&self, ty: Type) -> Type {
        self.entry(ty).plain
    }

    /// Whether objects of this type have a size. `void` and functions have none.
    #[inline]
    pub fn is_complete(&self, ty: Type) -> bool {
        self.entry(ty).is_complete
    }

    /// Whether it is, or is derived from, a type of variable size.
    #[inline]
    pub fn is_variably_modified(&self, ty: Type) -> bool {
        self.entry(ty).is_variably_modified
    }

    /// Whether it is an array, or in GNU C a struct or union, whose size is known only at run time.
    #[inline]
    pub fn has_variable_size(&self, ty: Type) -> bool {
        self.is_variably_modified(ty)
            && match self.kind(ty) {
                TypeKind::Array { element, length } => {
                    matches!(length, Length::Variable(_)) || self.has_variable_size(element)
                }
                kind => matches!(kind, TypeKind::Record(_)),
            }
    }

    pub(crate) fn has_folded_length(&self, ty: Type) -> bool {
        self.entry(ty).has_folded_length
    }

    /// The `may_alias` attribute: like `char`, it may be used to reach an object of any type.
    pub fn may_alias(&self, ty: Type) -> bool {
        self.entry(ty).may_alias
    }

    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    /// The element of an array, a vector or a complex type, with the qualifiers of the whole.
    #[inline]
    pub fn element(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } | TypeKind::Complex(element) => {
                Some(element.qualified(ty.qualifiers()))
            }
            _ => None,
        }
    }

    /// What an array of any number of dimensions is made of; any other type is its own.
    pub fn innermost(&self, ty: Type) -> Type {
        self.element(ty).filter(|_| self.is_array(ty)).map_or(ty, |element| self.innermost(element))
    }

    /// `ty`, then its element, pointee or result, and so on.
    pub(crate) fn derivation(&self, ty: Type) -> impl Iterator<Item = Type> {
        std::iter::successors(Some(ty), |&ty| match self.kind(ty) {
            TypeKind::Array { element: source, .. } | TypeKind::Pointer(source) => Some(source),
            _ => self.signature(ty).map(|signature| signature.result),
        })
    }

    /// How many function types it has, when written out with no typedef names.
    pub(crate) fn nested_functions(&self, mut ty: Type) -> u32 {
        loop {
            ty = match self.kind(ty) {
                TypeKind::Array { element: source, .. } | TypeKind::Pointer(source) => source,
                TypeKind::Function(signature) => return self.nested_functions[signature],
                _ => return 0,
            }
        }
    }

    /// Its own qualifiers, and those of its members at any depth.
    pub(crate) fn qualifiers_within(&self, ty: Type) -> Qualifiers {
        let members = self.record(self.innermost(ty)).map(|record| record.member_qualifiers);
        ty.qualifiers().and(members.unwrap_or_default())
    }

    pub(crate) fn holds_flexible_member(&self, ty: Type) -> bool {
        self.record(ty).is_some_and(|record| record.holds_flexible_member)
    }

    /// The signature of a function type.
    #[inline]
    pub fn signature(&self, ty: Type) -> Option<Signature> {
        match self.kind(ty) {
            TypeKind::Function(signature) => Some(self.signatures[signature]),
            _ => None,
        }
    }

    #[inline]
    pub fn record(&self, ty: Type) -> Option<&Record> {
        match self.kind(ty) {
            TypeKind::Record(record) => Some(&self.records[record]),
            _ => None,
        }
    }

    /// The members of a complete struct or union; none for any other type.
    #[inline]
    pub fn fields_of(&self, ty: Type) -> &[FieldId] {
        &self.field_lists[self.record(ty).and_then(|record| record.fields).unwrap_or_default()]
    }

    /// A direct member of a struct or union.
    #[inline]
    pub fn field_named(&self, ty: Type, name: Name) -> Option<FieldId> {
        let fields = self.fields_of(ty);
        if fields.len() > SEARCHED_FIELDS {
            return self.indexed_fields.get(&(self.plain(ty), name)).copied();
        }
        let names = &self.field_names[fields.first()?.index()..][..fields.len()];
        names.iter().position(|&known| known == Some(name)).map(|index| fields[index])
    }

    #[inline]
    pub fn is_void(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Void)
    }

    #[inline]
    pub fn is_bool(&self, ty: Type) -> bool {
        self.plain(self.underlying(ty)) == Type::BOOL
    }

    #[inline]
    pub fn is_integer(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Bool | TypeKind::Integer(_) | TypeKind::BitInt { .. } | TypeKind::Enum(_))
    }

    #[inline]
    pub fn is_float(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Float(_))
    }

    #[inline]
    pub fn is_complex(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Complex(_))
    }

    #[inline]
    pub fn is_real(&self, ty: Type) -> bool {
        self.is_integer(ty) || self.is_float(ty)
    }

    #[inline]
    pub fn is_arithmetic(&self, ty: Type) -> bool {
        self.is_real(ty) || self.is_complex(ty)
    }

    #[inline]
    pub fn is_pointer(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Pointer(_))
    }

    #[inline]
    pub fn is_scalar(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Shape::Integer { .. } | Shape::Float(_) | Shape::Complex)
    }

    #[inline]
    pub fn is_array(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array { .. })
    }

    pub fn is_unsized_array(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array { length: Length::Unknown, .. })
    }

    #[inline]
    pub fn is_vector(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Vector { .. })
    }

    #[inline]
    pub fn is_function(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Function(_))
    }

    #[inline]
    pub fn is_signed(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Shape::Integer { signed: true, .. })
    }

    /// The bits in a value of an integer or pointer type, with the sign.
    #[inline]
    pub fn width(&self, ty: Type) -> u32 {
        match self.shape(ty) {
            Shape::Integer { bits, .. } => bits.into(),
            _ => 0,
        }
    }

    /// The integer type behind an enum; any other type is its own.
    #[inline]
    pub fn underlying(&self, ty: Type) -> Type {
        match self.kind(ty) {
            TypeKind::Enum(id) => self.enums[id].underlying,
            _ => ty,
        }
    }

    /// The signed or unsigned twin of an integer type.
    pub fn with_sign(&self, ty: Type, signed: bool) -> Type {
        match self.kind(self.underlying(ty)) {
            TypeKind::Integer(kind) => Type::integer(kind.with_sign(signed)),
            _ => ty,
        }
    }

    /// The standard integer type of this many bytes, preferring `int` to `long` to `long long`.
    pub fn integer_of_size(&self, size: u64, signed: bool) -> Option<Type> {
        let mut candidates = IntegerKind::ALL[1..].iter().map(|&kind| Type::integer(kind));
        candidates.find(|&ty| self.size(ty) == size && self.is_signed(ty) == signed)
    }

    #[inline]
    pub fn size_type(&self) -> Type {
        Type::integer(if self.target.word_size == 8 { IntegerKind::UnsignedLong } else { IntegerKind::UnsignedInt })
    }

    #[inline]
    pub fn ptrdiff_type(&self) -> Type {
        if self.target.word_size == 8 { Type::LONG } else { Type::INT }
    }

    /// `SIZE_MAX`
    pub(crate) fn size_max(&self) -> u64 {
        u64::MAX >> (64 - 8 * u32::from(self.target.word_size))
    }

    /// The size of the largest object.
    pub(crate) fn size_limit(&self) -> u64 {
        self.size_max() / 2
    }
}
