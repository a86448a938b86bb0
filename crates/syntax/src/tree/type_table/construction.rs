//! Making types. A derived type is made once and then found again, so most equal types are one entry.

use super::{Entry, SEARCHED_FIELDS, Types};
use crate::tree::*;
use base::language::Language;
use base::name::Name;
use base::source::Position;
use base::{HashMap, Id};
use target::{FloatFormat, Target};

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
            nested_functions: IdVec::with_capacity(512),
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
        types.array_of(Type::CHAR, Length::Known(256));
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
            has_folded_length: false,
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
        self.intern(kind, |types| {
            types.add(kind, Shape::Vector, size, size.min(types.target.max_vector_align().into()) as u32)
        })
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
        let parts = self.type_lists[signature.parameters].iter().chain([&signature.result]);
        let nested = parts.fold(1, |count: u32, &part| count.saturating_add(self.nested_functions(part)));
        self.nested_functions.push(nested);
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
            member_qualifiers: Qualifiers::NONE,
            holds_flexible_member: false,
            nested_members: 0,
            variable_size: None,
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
        let mut whole = Record { is_being_defined: false, ..self.records[record] };
        for member in ids.clone().map(|id| self.fields[id].ty) {
            let nested = self.record(self.innermost(member)).map_or(0, |inner| inner.nested_members);
            whole.nested_members = whole.nested_members.saturating_add(nested).saturating_add(1);
            whole.member_qualifiers = whole.member_qualifiers.and(self.qualifiers_within(member));
            whole.holds_flexible_member |=
                if whole.is_union { self.holds_flexible_member(member) } else { self.is_unsized_array(member) };
        }
        self.records[record] = Record { fields: Some(self.field_lists.add(ids)), ..whole };
        self.complete(ty, Shape::Aggregate, size, align);
    }

    /// A new type with the members of a complete struct or union. Any other type is given back.
    pub(crate) fn twin_of_record(&mut self, ty: Type) -> Type {
        let Some(&Record { tag, position, is_union, fields: Some(_), variable_size: None, .. }) = self.record(ty)
        else {
            return ty;
        };
        let (twin, first) = (self.new_record(tag, position, is_union), self.fields.next_id());
        for id in self.fields_of(ty).to_vec() {
            self.fields.push(self.fields[id]);
        }
        self.complete_record(twin, first, self.size(ty), self.align(ty));
        twin.qualified(ty.qualifiers())
    }

    /// Gives a struct, union or enum its layout, under all the names that it has so far.
    pub(crate) fn complete(&mut self, ty: Type, shape: Shape, size: u64, align: u32) {
        self.change_variants(ty, |entry| {
            (entry.shape, entry.size, entry.align, entry.is_complete) = (shape, size, entry.align.max(align), true);
        });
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

    /// Records a use of the typedef name through which `ty` is spelt, and returns its attributes.
    #[inline]
    pub(crate) fn mention_typedef(&mut self, ty: Type) -> AttributeList {
        let id = self.entry(ty).typedef?;
        self.typedefs[id].awaits_use = false;
        self.typedefs[id].attributes
    }

    pub(crate) fn aligned(&mut self, ty: Type, align: u32) -> Type {
        self.variant(ty, |entry| entry.align = align)
    }

    pub(crate) fn with_folded_length(&mut self, array: Type) -> Type {
        self.variant(array, |entry| entry.has_folded_length = true)
    }

    pub(crate) fn aliasing(&mut self, ty: Type) -> Type {
        self.variant(ty, |entry| entry.may_alias = true)
    }

    /// For `may_alias` in the definition of a struct, which holds wherever the tag is used.
    pub(crate) fn let_alias(&mut self, ty: Type) {
        self.change_variants(ty, |entry| entry.may_alias = true);
    }

    pub(crate) fn set_variable_size(&mut self, ty: Type, size: LocalId) {
        let TypeKind::Record(record) = self.kind(ty) else { return };
        self.records[record].variable_size = Some(size);
        self.change_variants(ty, |entry| entry.is_variably_modified = true);
    }

    fn change_variants(&mut self, ty: Type, change: impl Fn(&mut Entry)) {
        let mut variant = self.plain(ty);
        while !variant.is_error() {
            change(&mut self.entries[variant.index()]);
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
