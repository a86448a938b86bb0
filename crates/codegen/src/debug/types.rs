//! The entries for types.

use super::entries::{Entries, Offset};
use gimli::constants::*;
use ir::debug::{Encoding, Member, Qualifier, Signature, Spelling, Type, TypeId, Unit};

impl Entries {
    pub fn type_entry(&mut self, ty: &Type, unit: &Unit, word_size: u8) -> Offset {
        let spelt = |name: Spelling| (!name.is_empty()).then(|| &unit.spellings[name]);
        match *ty {
            Type::Basic { name, size, encoding } => self.leaf(DW_TAG_base_type, |entry| {
                entry.string(DW_AT_name, &unit.spellings[name]);
                entry.number(DW_AT_byte_size, size);
                entry.attribute(DW_AT_encoding, DW_FORM_data1).byte(encoding_of(encoding).0);
            }),
            Type::Pointer(target) => self.pointer(word_size, |entry| entry.of_type(target)),
            Type::Qualified(qualifier, inner) => self.leaf(tag_of(qualifier), |entry| entry.of_type(inner)),
            Type::Typedef { name, origin, meaning } => self.leaf(DW_TAG_typedef, |entry| {
                entry.declared(spelt(name), origin);
                entry.of_type(meaning);
            }),
            Type::Array { element, length, is_vector } => {
                let attributes = |entry: &mut Entries| {
                    entry.flag(DW_AT_GNU_vector, is_vector);
                    entry.of_type(element);
                };
                self.array(attributes, |bounds| bounds.length(length))
            }
            Type::Function { signature, parameters } => self.function_type(signature, &unit.parameters[parameters]),
            Type::Record { tag, origin, is_union, is_complete, size, members } => {
                let offset = self.open(if is_union { DW_TAG_union_type } else { DW_TAG_structure_type }, |entry| {
                    entry.declared(spelt(tag), origin);
                    if is_complete { entry.number(DW_AT_byte_size, size) } else { entry.flag(DW_AT_declaration, true) }
                });
                unit.members[members].iter().for_each(|member| self.member(spelt(member.name), member));
                self.close();
                offset
            }
            Type::Enum { tag, origin, size, underlying, values } => {
                let offset = self.open(DW_TAG_enumeration_type, |entry| {
                    entry.declared(spelt(tag), origin);
                    entry.number(DW_AT_byte_size, size.into());
                    entry.of_type(underlying);
                });
                unit.enumerators[values]
                    .iter()
                    .for_each(|&(name, value)| self.enumerator(&unit.spellings[name], value));
                self.close();
                offset
            }
        }
    }

    pub fn pointer(&mut self, word_size: u8, target: impl FnOnce(&mut Entries)) -> Offset {
        self.leaf(DW_TAG_pointer_type, |entry| {
            entry.number(DW_AT_byte_size, word_size.into());
            target(entry);
        })
    }

    pub fn array(&mut self, element: impl FnOnce(&mut Entries), bounds: impl FnOnce(&mut Entries)) -> Offset {
        let offset = self.open(DW_TAG_array_type, element);
        self.leaf(DW_TAG_subrange_type, bounds);
        self.close();
        offset
    }

    pub fn length(&mut self, length: Option<u64>) {
        length.into_iter().for_each(|length| self.number(DW_AT_count, length));
    }

    /// The attributes that functions and their types share.
    pub fn signature(&mut self, signature: Signature) {
        self.attribute(DW_AT_prototyped, DW_FORM_flag).byte(signature.has_prototype.into());
        self.of_type(signature.result);
    }

    /// Ends the children of a function or of its type.
    pub fn close_function(&mut self, signature: Signature) {
        if signature.is_variadic {
            self.leaf(DW_TAG_unspecified_parameters, |_| {});
        }
        self.close();
    }

    fn function_type(&mut self, signature: Signature, parameters: &[Option<TypeId>]) -> Offset {
        let offset = self.open(DW_TAG_subroutine_type, |entry| entry.signature(signature));
        for &parameter in parameters {
            self.leaf(DW_TAG_formal_parameter, |entry| entry.of_type(parameter));
        }
        self.close_function(signature);
        offset
    }

    fn member(&mut self, name: Option<&[u8]>, member: &Member) {
        self.leaf(DW_TAG_member, |entry| {
            entry.declared(name, member.origin);
            entry.of_type(member.ty);
            let Some((shift, width)) = member.bits else {
                return entry.number(DW_AT_data_member_location, member.offset);
            };
            entry.number(DW_AT_bit_size, width.into());
            entry.number(DW_AT_data_bit_offset, 8 * member.offset + u64::from(shift));
        });
    }

    fn enumerator(&mut self, name: &[u8], value: i128) {
        self.leaf(DW_TAG_enumerator, |entry| {
            entry.string(DW_AT_name, name);
            match u64::try_from(value) {
                Ok(value) => entry.number(DW_AT_const_value, value),
                Err(_) => entry.attribute(DW_AT_const_value, DW_FORM_sdata).signed(value as i64),
            }
        });
    }
}

fn encoding_of(encoding: Encoding) -> DwAte {
    match encoding {
        Encoding::Boolean => DW_ATE_boolean,
        Encoding::Integer { signed: true } => DW_ATE_signed,
        Encoding::Integer { signed: false } => DW_ATE_unsigned,
        Encoding::Character { signed: true } => DW_ATE_signed_char,
        Encoding::Character { signed: false } => DW_ATE_unsigned_char,
        Encoding::Float => DW_ATE_float,
        Encoding::ComplexFloat => DW_ATE_complex_float,
        // DWARF has nothing for these, and this is what gcc writes.
        Encoding::ComplexInteger => DW_ATE_lo_user,
    }
}

fn tag_of(qualifier: Qualifier) -> DwTag {
    match qualifier {
        Qualifier::Const => DW_TAG_const_type,
        Qualifier::Volatile => DW_TAG_volatile_type,
        Qualifier::Restrict => DW_TAG_restrict_type,
        Qualifier::Atomic => DW_TAG_atomic_type,
    }
}
