//! Types. One gets its number when something first has it, and is described at the end of the unit, when a
//! struct that was only declared at first may have members.

use crate::Lowerer;
use base::name::Name;
use base::{Context, IdVec};
use ir::debug::{self, Encoding, Member, Qualifier, Spelling, TypeId};
use syntax::tree::{EnumId, Field, IntegerKind, Qualifiers, Record, Signature, Type, TypeKind, Types};

const QUALIFIERS: [(Qualifiers, Qualifier); 4] = [
    (Qualifiers::CONST, Qualifier::Const),
    (Qualifiers::VOLATILE, Qualifier::Volatile),
    (Qualifiers::RESTRICT, Qualifier::Restrict),
    (Qualifiers::ATOMIC, Qualifier::Atomic),
];

/// The types that have been asked for.
#[derive(Default)]
pub struct Wanted {
    /// By a type's index: the last of its qualified forms to be asked for.
    latest: Vec<Option<TypeId>>,
    /// Each with the form before it.
    types: IdVec<TypeId, (Type, Option<TypeId>)>,
    omitted: Qualifiers,
}

impl Wanted {
    pub fn without(omitted: Qualifiers) -> Wanted {
        Wanted { omitted, ..Wanted::default() }
    }

    pub fn id(&mut self, types: &Types, ty: Type) -> Option<TypeId> {
        let bare = if types.typedef(ty).is_some() { ty.unqualified() } else { types.plain(ty) };
        let ty = bare.qualified(ty.qualifiers().without(self.omitted));
        (ty != Type::VOID).then(|| self.find(ty).unwrap_or_else(|| self.add(ty)))
    }

    fn find(&self, ty: Type) -> Option<TypeId> {
        std::iter::successors(*self.latest.get(ty.index())?, |&id| self.types[id].1).find(|&id| self.types[id].0 == ty)
    }

    fn add(&mut self, ty: Type) -> TypeId {
        self.latest.resize(self.latest.len().max(ty.index() + 1), None);
        let latest = &mut self.latest[ty.index()];
        *latest.insert(self.types.push((ty, *latest)))
    }

    pub fn signature(&mut self, types: &Types, signature: Option<Signature>) -> debug::Signature {
        debug::Signature {
            result: signature.and_then(|signature| self.id(types, signature.result)),
            is_variadic: signature.is_some_and(|signature| signature.is_variadic),
            has_prototype: signature.is_some_and(|signature| signature.has_prototype),
        }
    }
}

struct Describer<'a> {
    lowerer: &'a mut Lowerer,
    types: &'a Types,
    context: &'a Context,
    unit: &'a mut debug::Unit,
}

impl Lowerer {
    /// Describing one type asks for those that it is made of, which join the end of the queue.
    pub(super) fn describe_types(&mut self, types: &Types, context: &Context, unit: &mut debug::Unit) {
        let (mut describer, mut described) = (Describer { lowerer: self, types, context, unit }, IdVec::default());
        let (constants, mut is_done) = (describer.enums_in_main_file(), IdVec::filled(types.enums.len(), false));
        while let Some(&(ty, _)) = describer.lowerer.notes.types.types.get(described.next_id()) {
            described.push(describer.describe(ty));
            if let TypeKind::Enum(id) = types.kind(ty) {
                is_done[id] |= types.plain(ty) == ty;
            }
        }
        for id in constants.into_iter().filter(|&id| !is_done[id]) {
            described.push(describer.enumeration(id));
        }
        unit.types = described;
    }
}

impl Describer<'_> {
    /// These are described even if no variable has them, for the sake of their constants.
    fn enums_in_main_file(&mut self) -> Vec<EnumId> {
        let (sources, enums) = (&self.context.sources, &self.types.enums);
        let is_own = |&id: &EnumId| sources.locate(enums[id].position).is_some_and(|at| at.included_from.is_none());
        enums.ids().filter(is_own).inspect(|&id| _ = self.id(enums[id].underlying)).collect()
    }

    fn id(&mut self, ty: Type) -> Option<TypeId> {
        self.lowerer.notes.types.id(self.types, ty)
    }

    fn spelling(&mut self, name: Option<Name>) -> Spelling {
        self.unit.spellings.add(name.map_or(&[][..], |name| self.context.names.bytes(name)).iter().copied())
    }

    fn describe(&mut self, ty: Type) -> debug::Type {
        let typedef = self.types.typedef(ty);
        // An array's qualifiers go to its elements, and a typedef has its own inside it.
        let unsaid = match typedef {
            Some(typedef) => ty.qualifiers().without(typedef.meaning.qualifiers()),
            None if self.types.is_array(ty) => Qualifiers::NONE,
            None => ty.qualifiers(),
        };
        if let Some(&(bit, qualifier)) = QUALIFIERS.iter().find(|(bit, _)| unsaid.has(*bit)) {
            return debug::Type::Qualified(
                qualifier,
                self.id(ty.unqualified().qualified(ty.qualifiers().without(bit))),
            );
        }
        let Some(typedef) = typedef else { return self.structure_of(ty) };
        let (name, origin) = (self.spelling(Some(typedef.name)), self.lowerer.origin(self.context, typedef.position));
        debug::Type::Typedef { name, origin, meaning: self.id(typedef.meaning) }
    }

    fn structure_of(&mut self, ty: Type) -> debug::Type {
        let types = self.types;
        match types.kind(ty) {
            TypeKind::Pointer(target) => debug::Type::Pointer(self.id(target)),
            TypeKind::NullPointer => debug::Type::Pointer(None),
            TypeKind::Array { .. } | TypeKind::Vector { .. } => debug::Type::Array {
                element: types.element(ty).and_then(|element| self.id(element)),
                length: types.known_length(ty),
                is_vector: types.is_vector(ty),
            },
            TypeKind::Function(id) => {
                let (wanted, signature) = (&mut self.lowerer.notes.types, types.signatures[id]);
                debug::Type::Function {
                    signature: wanted.signature(types, Some(signature)),
                    parameters: self
                        .unit
                        .parameters
                        .add(types.type_lists[signature.parameters].iter().map(|&ty| wanted.id(types, ty))),
                }
            }
            TypeKind::Record(id) => self.record(ty, &types.records[id]),
            TypeKind::Enum(id) => self.enumeration(id),
            _ => self.basic(ty),
        }
    }

    fn basic(&mut self, ty: Type) -> debug::Type {
        use IntegerKind::{Char, SignedChar, UnsignedChar};
        let (signed, name) = (self.types.is_signed(ty), self.types.show(ty, &self.context.names));
        let encoding = match self.types.kind(ty) {
            TypeKind::Bool => Encoding::Boolean,
            TypeKind::Integer(Char | SignedChar | UnsignedChar) => Encoding::Character { signed },
            TypeKind::Float(_) => Encoding::Float,
            TypeKind::Complex(part) if self.types.is_float(part) => Encoding::ComplexFloat,
            TypeKind::Complex(_) => Encoding::ComplexInteger,
            _ => Encoding::Integer { signed },
        };
        // gdb tells the complex types of one size apart by these names.
        let name = self.unit.spellings.add(name.replace("_Complex", "complex").bytes());
        debug::Type::Basic { name, size: self.types.size(ty), encoding }
    }

    fn record(&mut self, ty: Type, record: &Record) -> debug::Type {
        let fields = self.types.fields_of(ty).iter().map(|&id| &self.types.fields[id]);
        let is_padding = |field: &Field| field.name.is_none() && field.bits.is_some();
        let (tag, origin) = (self.spelling(record.tag), self.lowerer.origin(self.context, record.position));
        let shown = fields.filter(|field| !is_padding(field) && field.fixed_offset().is_some());
        let members: Vec<Member> = shown.map(|field| self.member(field)).collect();
        debug::Type::Record {
            tag,
            origin,
            is_union: record.is_union,
            is_complete: record.fields.is_some(),
            size: self.types.size(ty),
            members: self.unit.members.add(members),
        }
    }

    fn member(&mut self, field: &Field) -> Member {
        Member {
            name: self.spelling(field.name),
            origin: self.lowerer.origin(self.context, field.position),
            ty: self.id(field.ty),
            offset: field.offset,
            bits: field.bits.map(|bits| (bits.shift, bits.width)),
        }
    }

    fn enumeration(&mut self, id: EnumId) -> debug::Type {
        let data = &self.types.enums[id];
        let enumerators = self.types.enumerators[data.enumerators].iter();
        let values: Vec<_> = enumerators.map(|constant| (self.spelling(Some(constant.name)), constant.value)).collect();
        debug::Type::Enum {
            tag: self.spelling(data.tag),
            origin: self.lowerer.origin(self.context, data.position),
            size: self.types.size(data.underlying) as u8,
            underlying: self.id(data.underlying),
            values: self.unit.enumerators.add(values),
        }
    }
}
