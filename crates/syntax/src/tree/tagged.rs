//! Structs, unions and enums, and their members.

use super::{AttributeList, FieldId, LocalId, Qualifiers, Type};
use base::List;
use base::name::Name;
use base::source::Position;

/// A struct or a union.
pub struct Record {
    pub tag: Option<Name>,
    pub position: Position,
    pub is_union: bool,
    /// `None` while the type is incomplete. Unnamed bit-fields are included.
    pub fields: Option<List<FieldId>>,
    /// `transparent_union`: as an argument, it travels as its first member would.
    pub is_transparent: bool,
    /// Those of its members, at any depth. With `const` among them, the whole cannot be assigned.
    pub member_qualifiers: Qualifiers,
    /// It ends in a flexible array member, or it is a union with a member that holds one.
    pub(crate) holds_flexible_member: bool,
    /// How many members a walk to every depth would meet, taking one element of each array.
    pub(crate) nested_members: u64,
    /// The hidden local that holds its size, if a member's size is variable.
    pub variable_size: Option<LocalId>,
    /// Its closing brace has not been reached yet.
    pub(crate) is_being_defined: bool,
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
    /// `scalar_storage_order`: the bytes of this number, or of each number in this array, lie in reverse
    /// order. Once they are turned round, a bit-field among them is like any other.
    pub is_reversed: bool,
    /// After a member of variable size, `offset` counts from the offset in this hidden `size_t` local.
    pub origin: Option<LocalId>,
    pub(crate) attributes: AttributeList,
}

impl Field {
    /// Its offset from the start of the struct, if that is a constant.
    #[inline]
    pub fn fixed_offset(&self) -> Option<u64> {
        self.origin.is_none().then_some(self.offset)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BitField {
    /// The lowest bit's place in its byte: 0 to 7.
    pub shift: u8,
    pub width: u8,
}

impl BitField {
    /// The byte and the bit in it of each of its bits, from the lowest up.
    pub fn places(self, is_reversed: bool) -> impl Iterator<Item = (u64, u8)> {
        (self.shift..self.shift + self.width).map(move |bit| {
            let byte = u64::from(bit / 8);
            (if is_reversed { self.size() - 1 - byte } else { byte }, bit % 8)
        })
    }

    /// How many bytes it touches.
    pub fn size(self) -> u64 {
        (u64::from(self.shift) + u64::from(self.width)).div_ceil(8)
    }
}

pub struct Enum {
    pub tag: Option<Name>,
    pub position: Position,
    pub underlying: Type,
    pub enumerators: List<Enumerator>,
    /// `enum e : short`
    pub has_fixed_type: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Name,
    pub value: i128,
}
