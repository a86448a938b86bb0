//! Where the members of a struct go. The rules are the System V psABIs', with gcc's additions:
//!
//! - A member starts at the next multiple of its alignment, and the struct is as aligned as any member.
//! - A bit-field takes the next free bits, unless it would then straddle a unit of its declared type.
//! - A bit-field of width 0 skips to the next such unit. An unnamed bit-field aligns the struct only on Arm.
//! - `packed` drops a member's alignment to 1, and `#pragma pack` caps it. Either lets bit-fields straddle.

use super::declarator::TOO_LARGE;
use crate::Parser;
use crate::tree::{AttributeList, BitField, Field, Type, Types};
use base::name::Name;
use base::source::Position;

/// A member that has been declared and not yet placed.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub name: Option<Name>,
    pub position: Position,
    pub ty: Type,
    pub width: Option<u8>,
    /// From `aligned` or `_Alignas`.
    pub align: Option<u32>,
    pub is_packed: bool,
    pub attributes: AttributeList,
}

impl Member {
    pub(crate) fn plain(name: Option<Name>, position: Position, ty: Type) -> Member {
        Member { name, position, ty, width: None, align: None, is_packed: false, attributes: None }
    }
}

/// What the program says about the layout of a whole struct.
#[derive(Clone, Copy, Default)]
pub(crate) struct Packing {
    /// From `#pragma pack`.
    pub limit: Option<u32>,
    pub is_packed: bool,
    pub align: Option<u32>,
    /// Its numbers are big-endian, and its bit-fields are taken from the top of each byte down.
    pub is_reversed: bool,
}

pub(super) struct Layout {
    packing: Packing,
    pub is_union: bool,
    unnamed_bit_fields_align: bool,
    /// In bits.
    pub size: u128,
    pub align: u32,
    /// gcc lets bit-fields straddle once it cannot know where the units begin.
    pub is_adrift: bool,
}

fn align_bits(bits: u128, align: u32) -> u128 {
    let mask = 8 * u128::from(align) - 1;
    (bits + mask) & !mask
}

/// Whether a bit-field would touch more units of alignment than its type does. A typedef can make the
/// unit larger than the type, and then that is always so; but gcc lets a whole, aligned integer stay.
fn straddles(start: u128, width: u128, unit: u128, type_bits: u128) -> bool {
    (start % unit + width).div_ceil(unit) > type_bits / unit && !is_whole_integer(start, width)
}

fn is_whole_integer(start: u128, width: u128) -> bool {
    width >= 8 && width.is_power_of_two() && start.is_multiple_of(width)
}

impl Layout {
    pub(super) fn place(&mut self, member: Member, types: &Types) -> Field {
        let is_packed = member.is_packed || self.packing.is_packed;
        let (natural, type_bits) = (types.align(member.ty), 8 * u128::from(types.size(member.ty)));
        let capped = |align: u32| align.min(self.packing.limit.unwrap_or(align));
        let keeps_natural = !is_packed || member.width.is_some() && self.packing.limit.is_some();
        let align = capped(member.align.unwrap_or(1).max(if keeps_natural { natural } else { 1 }));
        let free = if self.is_union { 0 } else { self.size };
        let start = match member.width {
            None => align_bits(free, align),
            Some(0) => align_bits(free, natural.max(member.align.unwrap_or(1))),
            Some(width) => {
                let start = member.align.map_or(free, |align| align_bits(free, capped(align)));
                let straddles = straddles(start, width.into(), 8 * u128::from(natural), type_bits);
                let may_straddle = is_packed || self.is_adrift || self.packing.limit.is_some();
                if straddles && !may_straddle { align_bits(start, natural) } else { start }
            }
        };
        self.size = self.size.max(start + member.width.map_or(type_bits, u128::from));
        if member.name.is_some() || member.width.is_none() {
            // A whole integer gets back the alignment that a typedef took from it.
            let whole = member.width.filter(|&width| !is_packed && is_whole_integer(free, width.into()));
            let regained = whole.map_or(1, |width| types.align(types.plain(member.ty)).min(u32::from(width) / 8));
            self.align = self.align.max(align).max(capped(regained));
        } else if self.unnamed_bit_fields_align {
            self.align = self.align.max(if member.width == Some(0) { align.max(natural) } else { align });
        }
        let Member { name, position, ty, attributes, .. } = member;
        let number = types.innermost(ty);
        let is_reversed =
            self.packing.is_reversed && types.is_real(number) && (member.width.is_some() || types.size(number) > 1);
        let shift = |width: u8| if is_reversed { (start + u128::from(width)).wrapping_neg() % 8 } else { start % 8 };
        let bits = member.width.map(|width| BitField { shift: shift(width) as u8, width });
        Field { name, position, ty, offset: (start / 8) as u64, align, bits, is_reversed, origin: None, attributes }
    }
}

impl Parser<'_> {
    pub(super) fn start_layout(&self, ty: Type, packing: Packing) -> Layout {
        let is_union = self.types().record(ty).is_some_and(|record| record.is_union);
        let unnamed_bit_fields_align = self.target.unnamed_bit_fields_align();
        Layout {
            packing,
            is_union,
            unnamed_bit_fields_align,
            size: 0,
            align: packing.align.unwrap_or(1),
            is_adrift: false,
        }
    }

    /// Completes a struct or union with the members on the stack from `first` on.
    pub(crate) fn lay_out(&mut self, ty: Type, first: usize, packing: Packing) {
        let (mut layout, types) = (self.start_layout(ty, packing), &mut self.unit.types);
        let position = types.record(ty).map_or(Position::NOWHERE, |record| record.position);
        let first_field = types.fields.next_id();
        for member in self.stacks.members.drain(first..) {
            let field = layout.place(member, types);
            types.fields.push(field);
        }
        let size =
            u64::try_from(align_bits(layout.size, layout.align) / 8).ok().filter(|&size| size <= types.size_limit());
        types.complete_record(ty, first_field, size.unwrap_or(0), layout.align);
        if size.is_none() {
            self.report(position, TOO_LARGE, &[]);
        }
    }
}
