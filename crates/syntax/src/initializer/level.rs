//! Walking the parts of an object in the order in which values fill them.

use crate::tree::{FieldId, Type, TypeKind, Types};

/// A part of the object being initialized.
#[derive(Clone, Copy)]
pub struct Slot {
    pub ty: Type,
    pub offset: u64,
    pub bit_field: Option<FieldId>,
    pub is_reversed: bool,
    /// It is the whole object, or a member that ends it.
    pub is_last: bool,
}

/// An aggregate, and the element or member of it that is next.
#[derive(Clone, Copy)]
pub struct Level {
    pub whole: Slot,
    pub index: u64,
}

pub type Levels = smallvec::SmallVec<[Level; 4]>;

impl Level {
    /// The next part, passing over unnamed bit-fields. `None` if there are no more.
    #[inline]
    pub fn slot(&mut self, types: &Types) -> Option<Slot> {
        let Slot { ty, offset, .. } = self.whole;
        match types.kind(ty) {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
                let offset = offset.saturating_add(self.index.saturating_mul(types.size(element)));
                types.known_length(ty).is_none_or(|length| self.index < length).then_some(Slot {
                    ty: element,
                    offset,
                    is_last: false,
                    ..self.whole
                })
            }
            TypeKind::Record(_) => loop {
                let id = *types.fields_of(ty).get(usize::try_from(self.index).ok()?)?;
                let field = &types.fields[id];
                if field.name.is_some() || field.bits.is_none() {
                    return Some(Slot {
                        ty: field.ty,
                        offset: offset + field.offset,
                        bit_field: field.bits.map(|_| id),
                        is_reversed: field.is_reversed,
                        is_last: self.whole.is_last
                            && (types.fields_of(ty).last() == Some(&id) || types.record(ty)?.is_union),
                    });
                }
                self.index += 1;
            },
            TypeKind::Error => Some(self.whole),
            _ => (self.index == 0).then_some(self.whole),
        }
    }

    /// A union takes only one value.
    #[inline]
    pub fn step(&mut self, types: &Types) {
        let is_union = types.record(self.whole.ty).is_some_and(|record| record.is_union);
        self.index = if is_union { u64::MAX } else { self.index.saturating_add(1) };
    }
}
