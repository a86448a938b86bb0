//! Homogeneous aggregates, which Arm's conventions pass in consecutive floating-point registers: those
//! that hold nothing but one to four floats of one format, or short vectors of one size.

use syntax::tree::{self, Length, Shape, TypeKind, Types};

const MAX_MEMBERS: u64 = 4;

#[derive(Clone, Copy, PartialEq)]
struct Member {
    size: u8,
    is_vector: bool,
}

/// The size of each member, and how many there are. A lone float or vector counts as one.
pub fn members(types: &Types, ty: tree::Type) -> Option<(u8, u8)> {
    let mut member = None;
    let count = count(types, ty, &mut member).filter(|&count| count > 0)?;
    Some((member?.size, count as u8))
}

fn count(types: &Types, ty: tree::Type, member: &mut Option<Member>) -> Option<u64> {
    let size = types.size(ty);
    let mut leaf = |is_vector| {
        let own = Member { size: size as u8, is_vector };
        (*member.get_or_insert(own) == own).then_some(1)
    };
    let total = match types.kind(ty) {
        TypeKind::Record(_) => count_fields(types, ty, member)?,
        TypeKind::Array { element, length: Length::Known(length @ 1..) } => {
            count(types, element, member)?.checked_mul(length)?
        }
        TypeKind::Complex(part) => 2 * count(types, part, member)?,
        TypeKind::Vector { .. } if size == 8 || size == 16 => leaf(true)?,
        _ if matches!(types.shape(ty), Shape::Float(_)) => leaf(false)?,
        _ => return None,
    };
    let has_no_padding = || size == total * member.map_or(0, |member| member.size.into());
    (total <= MAX_MEMBERS && has_no_padding()).then_some(total)
}

fn count_fields(types: &Types, record: tree::Type, member: &mut Option<Member>) -> Option<u64> {
    let is_union = types.record(record)?.is_union;
    let fields = types.fields_of(record).iter().map(|&id| &types.fields[id]);
    fields.filter(|field| is_union || field.bits.is_none_or(|bits| bits.width > 0)).try_fold(0, |total: u64, field| {
        let own = count(types, field.ty, member)?;
        Some(if is_union { total.max(own) } else { total + own })
    })
}

/// The alignment that decides where an argument goes. A struct's members count, but not an attribute on the struct itself.
pub fn natural_align(types: &Types, ty: tree::Type) -> u32 {
    if !matches!(types.kind(ty), TypeKind::Record(_)) {
        return types.align(types.plain(ty));
    }
    let fields = types.fields_of(ty).iter().map(|&id| &types.fields[id]);
    let aligns = fields.map(|field| field.bits.map_or(field.align, |_| field.align.max(types.align(field.ty))));
    aligns.max().unwrap_or(1)
}
