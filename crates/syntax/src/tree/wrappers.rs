//! Types that travel as one of their members.

use super::{Shape, Type, TypeKind, Types};

impl Types {
    /// What gcc sees in a type: a struct or an array is seen as the one member that fills it, however deep that lies.
    pub fn filling_member(&self, ty: Type) -> Type {
        let fills = |&part: &Type| self.size(part) == self.size(ty) && self.size(ty) > 0;
        let part = match self.kind(ty) {
            TypeKind::Record(record) if !self.records[record].is_union && !self.holds_flexible_member(ty) => {
                let fields = self.fields_of(ty).iter().map(|&id| &self.fields[id]);
                fields.filter(|field| field.bits.is_none()).map(|field| field.ty).find(fills)
            }
            TypeKind::Array { element, .. } => Some(element).filter(fills),
            _ => None,
        };
        part.map_or(ty, |part| self.filling_member(part))
    }

    /// Whether gcc sees a float or a vector in the type.
    pub fn is_floating_inside(&self, ty: Type) -> bool {
        matches!(self.shape(self.filling_member(ty)), Shape::Float(_) | Shape::Complex | Shape::Vector)
    }

    /// As an argument, a transparent union travels as its first member would.
    #[inline]
    pub fn transparent_member(&self, ty: Type) -> Option<Type> {
        self.record(ty).filter(|record| record.is_transparent)?;
        self.fields_of(ty).first().map(|&id| self.fields[id].ty)
    }
}
