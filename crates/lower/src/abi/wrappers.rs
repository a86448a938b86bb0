//! Types that travel as one of their members.

use syntax::tree::{Type, TypeKind, Types};

/// What gcc sees in a type: a struct or an array is seen as the one member that fills it, however deep that lies.
pub fn filling_member(types: &Types, ty: Type) -> Type {
    let fills = |&part: &Type| types.size(part) == types.size(ty) && types.size(ty) > 0;
    let part = match types.kind(ty) {
        TypeKind::Record(record) if !types.records[record].is_union => {
            let fields = types.fields_of(ty).iter().map(|&id| &types.fields[id]);
            let mut members = fields.filter(|field| field.bits.is_none()).map(|field| field.ty);
            let is_flexible = members.clone().any(|member| types.is_unsized_array(member));
            members.find(fills).filter(|_| !is_flexible)
        }
        TypeKind::Array { element, .. } => Some(element).filter(fills),
        _ => None,
    };
    part.map_or(ty, |part| filling_member(types, part))
}

/// As an argument, a transparent union travels as its first member would.
#[inline]
pub fn transparent_member(types: &Types, ty: Type) -> Option<Type> {
    types.record(ty).filter(|record| record.is_transparent)?;
    types.fields_of(ty).first().map(|&id| types.fields[id].ty)
}
