//! The table of a unit's types: making them, and asking about them.
//!
//! A typedef name makes a variant: a copy of the entry that remembers the name, so that messages
//! and debuggers can use it while every question is still one array read.

use super::*;
use base::language::Language;
use base::name::Name;
use base::source::Position;
use base::{HashMap, Id};
use target::{FloatFormat, Target};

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
}

pub struct Types {
    entries: Vec<Entry>,
    derived: HashMap<TypeKind, Type>,
    /// The name of each field, apart from the rest so that a search reads little memory.
    field_names: Vec<Option<Name>>,
    indexed_fields: HashMap<(Type, Name), FieldId>,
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

/// Questions.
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
            return align.max(size as u32);
        }
        align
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

    /// Whether it is, or is derived from, an array of variable length.
    #[inline]
    pub fn is_variably_modified(&self, ty: Type) -> bool {
        self.entry(ty).is_variably_modified
    }

    /// Whether it is an array whose size is known only at run time.
    #[inline]
    pub fn has_variable_size(&self, ty: Type) -> bool {
        self.is_variably_modified(ty)
            && matches!(self.kind(ty), TypeKind::Array { element, length }
                if matches!(length, Length::Variable(_)) || self.has_variable_size(element))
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

    pub fn int(&self) -> Type {
        Type::INT
    }

    #[inline]
    pub fn size_type(&self) -> Type {
        Type::integer(if self.target.word_size == 8 { IntegerKind::UnsignedLong } else { IntegerKind::UnsignedInt })
    }

    #[inline]
    pub fn ptrdiff_type(&self) -> Type {
        if self.target.word_size == 8 { Type::LONG } else { Type::INT }
    }

    /// The size of the largest object.
    pub fn size_limit(&self) -> u64 {
        u64::MAX >> (65 - 8 * u32::from(self.target.word_size))
    }
}

/// Construction.
impl Types {
    pub(crate) fn new(target: &'static Target, language: &Language) -> Types {
        let mut types = Types {
            entries: Vec::with_capacity(1024),
            derived: HashMap::default(),
            field_names: Vec::new(),
            indexed_fields: HashMap::default(),
            target,
            records: IdVec::default(),
            fields: IdVec::with_capacity(256),
            enums: IdVec::default(),
            signatures: IdVec::with_capacity(512),
            typedefs: IdVec::with_capacity(256),
            field_lists: ListPool::default(),
            type_lists: ListPool::default(),
            enumerators: ListPool::default(),
        };
        types.add(TypeKind::Error, Shape::Integer { size: 4, bits: 32, signed: true }, 4, 4);
        types.add_incomplete(TypeKind::Void, Shape::Void, 1);
        types.add_integer(TypeKind::Bool, 1, false);
        types.add_integer(TypeKind::NullPointer, 8 * target.word_size, false);
        for kind in IntegerKind::ALL {
            let signed = match kind {
                IntegerKind::Char => language.signed_char.unwrap_or(target.char_is_signed),
                _ => kind == kind.with_sign(true),
            };
            types.add_integer(TypeKind::Integer(kind), integer_width(kind, target), signed);
        }
        FloatKind::ALL.into_iter().for_each(|kind| types.add_float(kind));
        types
    }

    fn add(&mut self, kind: TypeKind, shape: Shape, size: u64, align: u32) -> Type {
        let plain = Type::at(self.entries.len());
        self.entries.push(Entry {
            kind,
            shape,
            size,
            align,
            typedef: None,
            plain,
            pointers: [Type::ERROR; 2],
            next_variant: Type::ERROR,
            is_complete: true,
            is_variably_modified: false,
            may_alias: false,
        });
        plain
    }

    fn add_incomplete(&mut self, kind: TypeKind, shape: Shape, size: u64) -> Type {
        let ty = self.add(kind, shape, size, 1);
        self.entries[ty.index()].is_complete = false;
        ty
    }

    fn scalar_align(&self, size: u8) -> u32 {
        if size == 8 { self.target.eight_byte_align.into() } else { size.into() }
    }

    fn add_integer(&mut self, kind: TypeKind, bits: u8, signed: bool) -> Type {
        let size = bits.div_ceil(8).next_power_of_two();
        // The psABIs lay a wide `_BitInt` out as an array of words.
        let unit = if matches!(kind, TypeKind::BitInt { .. }) { size.min(8) } else { size };
        self.add(kind, Shape::Integer { size, bits, signed }, size.into(), self.scalar_align(unit))
    }

    fn add_float(&mut self, kind: FloatKind) {
        let target = self.target;
        let (format, size) = match kind {
            FloatKind::Float16 => (FloatFormat::Half, 2),
            FloatKind::Float | FloatKind::Float32 => (FloatFormat::Single, 4),
            FloatKind::Double | FloatKind::Float64 | FloatKind::Float32x => (FloatFormat::Double, 8),
            FloatKind::LongDouble | FloatKind::Float64x => (target.long_double_format, target.long_double.size),
            FloatKind::Float128 => (FloatFormat::Quad, 16),
        };
        let is_long = matches!(kind, FloatKind::LongDouble | FloatKind::Float64x);
        let align = if is_long { target.long_double.align.into() } else { self.scalar_align(size) };
        self.add(TypeKind::Float(kind), Shape::Float(format), size.into(), align);
    }

    fn intern(&mut self, kind: TypeKind, make: impl FnOnce(&mut Types) -> Type) -> Type {
        if let Some(&ty) = self.derived.get(&kind) {
            return ty;
        }
        let ty = make(self);
        self.derived.insert(kind, ty);
        ty
    }

    #[inline]
    pub(crate) fn pointer_to(&mut self, pointee: Type) -> Type {
        if !pointee.qualifiers().without(Qualifiers::CONST).is_empty() {
            return self.intern(TypeKind::Pointer(pointee), |types| types.add_pointer(pointee));
        }
        let slot = usize::from(pointee.is_const());
        if self.entry(pointee).pointers[slot].is_error() {
            self.entries[pointee.index()].pointers[slot] = self.add_pointer(pointee);
        }
        self.entry(pointee).pointers[slot]
    }

    #[inline(never)]
    fn add_pointer(&mut self, pointee: Type) -> Type {
        if pointee.is_error() {
            return Type::ERROR;
        }
        let size = self.target.word_size;
        let shape = Shape::Integer { size, bits: 8 * size, signed: false };
        let ty = self.add(TypeKind::Pointer(pointee), shape, size.into(), size.into());
        self.entries[ty.index()].is_variably_modified = self.is_variably_modified(pointee);
        ty
    }

    /// The caller has checked that the size is within [`size_limit`](Self::size_limit).
    pub(crate) fn array_of(&mut self, element: Type, length: Length) -> Type {
        let kind = TypeKind::Array { element, length };
        let ty = self.intern(kind, |types| {
            let count = if let Length::Known(count) = length { count } else { 0 };
            let ty = types.add(kind, Shape::Aggregate, types.size(element).saturating_mul(count), types.align(element));
            let is_variable = matches!(length, Length::Variable(_)) || types.is_variably_modified(element);
            let entry = &mut types.entries[ty.index()];
            (entry.is_complete, entry.is_variably_modified) = (length != Length::Unknown, is_variable);
            ty
        });
        ty.qualified(element.qualifiers())
    }

    pub(crate) fn vector_of(&mut self, element: Type, length: u32) -> Type {
        let (kind, size) = (TypeKind::Vector { element, length }, self.size(element) * u64::from(length));
        self.intern(kind, |types| types.add(kind, Shape::Vector, size, size.min(1 << 28) as u32))
    }

    pub(crate) fn complex_of(&mut self, element: Type) -> Type {
        let element = self.plain(element);
        let kind = TypeKind::Complex(element);
        self.intern(kind, |types| types.add(kind, Shape::Complex, 2 * types.size(element), types.align(element)))
    }

    pub(crate) fn bit_int(&mut self, bits: u8, signed: bool) -> Type {
        let kind = TypeKind::BitInt { bits, signed };
        self.intern(kind, |types| types.add_integer(kind, bits, signed))
    }

    pub(crate) fn function(&mut self, signature: Signature) -> Type {
        let id = self.signatures.push(signature);
        let ty = self.add_incomplete(TypeKind::Function(id), Shape::Function, 1);
        self.entries[ty.index()].is_variably_modified = self.is_variably_modified(signature.result);
        ty
    }

    pub(crate) fn new_record(&mut self, tag: Option<Name>, position: Position, is_union: bool) -> Type {
        let record = self.records.push(Record {
            tag,
            position,
            is_union,
            fields: None,
            is_transparent: false,
            has_const_member: false,
            is_being_defined: false,
        });
        self.add_incomplete(TypeKind::Record(record), Shape::Aggregate, 0)
    }

    pub(crate) fn new_enum(&mut self, tag: Option<Name>, position: Position) -> Type {
        let underlying = Type::UNSIGNED;
        let id = self.enums.push(Enum { tag, position, underlying, enumerators: List::EMPTY, has_fixed_type: false });
        self.add_incomplete(TypeKind::Enum(id), self.shape(underlying), 0)
    }

    /// Completes a struct or union with the fields from `first` on.
    pub(crate) fn complete_record(&mut self, ty: Type, first: FieldId, size: u64, align: u32) {
        let TypeKind::Record(record) = self.kind(ty) else { return };
        let ids = (first.index()..self.fields.len()).map(FieldId::new);
        self.field_names.extend(ids.clone().map(|id| self.fields[id].name));
        if ids.len() > SEARCHED_FIELDS {
            self.indexed_fields.extend(ids.clone().filter_map(|id| Some(((ty, self.fields[id].name?), id))));
        }
        let has_const_member = ids.clone().any(|id| self.is_partly_const(self.fields[id].ty));
        let fields = Some(self.field_lists.add(ids));
        self.records[record] = Record { fields, has_const_member, is_being_defined: false, ..self.records[record] };
        self.complete(ty, Shape::Aggregate, size, align);
    }

    fn is_partly_const(&self, ty: Type) -> bool {
        ty.is_const() || self.record(self.innermost(ty)).is_some_and(|record| record.has_const_member)
    }

    /// Gives a struct, union or enum its layout, under all the names that it has so far.
    pub(crate) fn complete(&mut self, ty: Type, shape: Shape, size: u64, align: u32) {
        let mut variant = self.plain(ty);
        while !variant.is_error() {
            let entry = &mut self.entries[variant.index()];
            (entry.shape, entry.size, entry.align, entry.is_complete) = (shape, size, entry.align.max(align), true);
            variant = entry.next_variant;
        }
    }

    fn variant(&mut self, ty: Type, change: impl FnOnce(&mut Entry)) -> Type {
        if ty.is_error() {
            return ty;
        }
        let variant = Type::at(self.entries.len());
        let mut entry = Entry { pointers: [Type::ERROR; 2], ..*self.entry(ty) };
        change(&mut entry);
        self.entries[ty.index()].next_variant = variant;
        self.entries.push(entry);
        variant.qualified(ty.qualifiers())
    }

    pub(crate) fn named(&mut self, typedef: Typedef) -> Type {
        let meaning = typedef.meaning;
        let id = self.typedefs.push(typedef);
        self.variant(meaning, |entry| entry.typedef = Some(id))
    }

    /// Records a use of the typedef name through which `ty` is spelt, and returns its deprecation.
    #[inline]
    pub(crate) fn mention_typedef(&mut self, ty: Type) -> Option<Deprecation> {
        let id = self.entry(ty).typedef?;
        self.typedefs[id].awaits_use = false;
        self.typedefs[id].deprecation
    }

    pub(crate) fn aligned(&mut self, ty: Type, align: u32) -> Type {
        self.variant(ty, |entry| entry.align = align)
    }

    pub(crate) fn aliasing(&mut self, ty: Type) -> Type {
        self.variant(ty, |entry| entry.may_alias = true)
    }

    /// For `may_alias` in the definition of a struct, which holds wherever the tag is used.
    pub(crate) fn let_alias(&mut self, ty: Type) {
        let mut variant = self.plain(ty);
        while !variant.is_error() {
            self.entries[variant.index()].may_alias = true;
            variant = self.entry(variant).next_variant;
        }
    }
}

fn integer_width(kind: IntegerKind, target: &Target) -> u8 {
    match kind.with_sign(true) {
        IntegerKind::Short => 16,
        IntegerKind::Int => 32,
        IntegerKind::Long => 8 * target.word_size,
        IntegerKind::LongLong => 64,
        IntegerKind::Int128 => 128,
        _ => 8,
    }
}
