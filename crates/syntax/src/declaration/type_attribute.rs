//! The attributes that make one type of another: `vector_size`, `mode`, `aligned` and their kin.

use super::attribute::IGNORED;
use super::{Attribute, AttributeList};
use crate::Parser;
use crate::report::messages;
use crate::tree::{Convention, FloatKind, Signature, Type, TypeKind};
use base::source::Position;
use target::{Architecture, FloatFormat, Target};

messages! {
    BAD_VECTOR_ELEMENT = error("a vector cannot have elements of type '{}'");
    BAD_VECTOR_SIZE = error("a vector of {} bytes does not hold a power of two of '{}'");
    TOO_MANY_LANES = error("a vector cannot have more than {} lanes");
    CONVENTIONS_CLASH = error("these calling conventions cannot be combined");
    BAD_MODE = error("this mode cannot be applied to '{}'");
    NOT_STRUCT = error("the 'designated_init' attribute needs a struct, not '{}'");
}

const LANE_LIMIT: u64 = 1 << 24;

/// One of gcc's machine modes, which names a type by its representation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Mode {
    scalar: Scalar,
    lanes: Option<u16>,
}

#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Integer { size: u8 },
    Float(FloatKind),
    Complex(FloatKind),
}

impl Mode {
    /// `SI` is a 4-byte integer, `DF` a `double`, `DC` its complex type and `V4SI` a vector.
    pub(super) fn named(name: &[u8], target: &Target) -> Option<Mode> {
        let digits = name.iter().skip(1).take_while(|byte| byte.is_ascii_digit()).count();
        let (lanes, name) = match name {
            [b'V', rest @ ..] => (Some(str::from_utf8(&rest[..digits]).ok()?.parse().ok()?), &rest[digits..]),
            _ => (None, name),
        };
        let float = |letter| match (letter, target.long_double_format) {
            (b'H', _) if target.has_float16() => Some(FloatKind::Float16),
            (b'S', _) => Some(FloatKind::Float),
            (b'D', _) => Some(FloatKind::Double),
            (b'X', FloatFormat::Extended) | (b'T', FloatFormat::Quad) => Some(FloatKind::LongDouble),
            (b'T', FloatFormat::Extended) => Some(FloatKind::Float128),
            _ => None,
        };
        let scalar = match *name {
            [b'T', b'I'] if target.word_size < 8 => return None,
            [letter, b'I'] => Scalar::Integer { size: 1 << b"QHSDT".iter().position(|&known| known == letter)? },
            [letter, b'F'] => Scalar::Float(float(letter)?),
            [letter, b'C'] => Scalar::Complex(float(letter)?),
            _ if name == b"byte" => Scalar::Integer { size: 1 },
            _ if matches!(name, b"word" | b"pointer" | b"unwind_word") => Scalar::Integer { size: target.word_size },
            _ => return None,
        };
        Some(Mode { scalar, lanes })
    }
}

impl Parser<'_> {
    /// Wherever `vector_size` is written, it applies to the type that the specifiers give, in its `mode`.
    pub(super) fn with_base_attributes(&mut self, mut ty: Type, list: AttributeList) -> Type {
        let mut rest = list;
        while let Some((attribute, position, next)) = self.split_attributes(rest) {
            if let Attribute::VectorSize(size) = attribute {
                let element = self.with_declared_attributes(ty, list);
                ty = self.vector_type(element, size.into(), position);
            }
            rest = next;
        }
        ty
    }

    fn vector_type(&mut self, element: Type, size: u64, position: Position) -> Type {
        let types = self.types();
        if !types.is_real(element) || !types.is_complete(element) || types.is_bool(element) {
            return self.fail_type(position, BAD_VECTOR_ELEMENT, &[&element]);
        }
        let length = size / types.size(element);
        if length > LANE_LIMIT {
            return self.fail_type(position, TOO_MANY_LANES, &[&LANE_LIMIT]);
        } else if !length.is_power_of_two() || length * types.size(element) != size {
            return self.fail_type(position, BAD_VECTOR_SIZE, &[&size, &element]);
        }
        let plain = types.plain(types.underlying(element));
        self.unit.types.vector_of(plain, length as u32).qualified(element.qualifiers())
    }

    /// Applies the attributes that change the type of whatever is declared.
    pub(super) fn with_declared_attributes(&mut self, mut ty: Type, mut list: AttributeList) -> Type {
        while let Some((attribute, position, rest)) = self.split_attributes(list) {
            match attribute {
                Attribute::Mode(mode) => ty = self.with_mode(ty, mode, position).qualified(ty.qualifiers()),
                // gcc ignores these on every other target.
                Attribute::Convention(convention) if self.target.architecture == Architecture::I686 => {
                    ty = self.with_convention(ty, convention, position)
                }
                Attribute::NoReturn => ty = self.pointer_to_no_return(ty).unwrap_or(ty),
                _ => {}
            }
            list = rest;
        }
        ty
    }

    /// It belongs to the function that the declarator names, or that pointers and arrays lead to.
    fn with_convention(&mut self, ty: Type, convention: Convention, position: Position) -> Type {
        let changed = match (self.types().kind(ty), self.types().signature(ty)) {
            (TypeKind::Pointer(inner), _) => {
                let inner = self.with_convention(inner, convention, position);
                self.unit.types.pointer_to(inner)
            }
            (TypeKind::Array { element, length }, _) => {
                let element = self.with_convention(element, convention, position);
                self.unit.types.array_of(element, length)
            }
            (_, Some(signature)) => match signature.convention.and(convention) {
                Some(convention) => self.unit.types.function(Signature { convention, ..signature }),
                None => self.fail_type(position, CONVENTIONS_CLASH, &[]),
            },
            _ => ty,
        };
        changed.qualified(ty.qualifiers())
    }

    fn pointer_to_no_return(&mut self, ty: Type) -> Option<Type> {
        let types = &mut self.unit.types;
        let function = types.function(Signature { no_return: true, ..types.signature(types.pointee(ty)?)? });
        Some(types.pointer_to(function).qualified(ty.qualifiers()))
    }

    fn with_mode(&mut self, ty: Type, mode: Mode, position: Position) -> Type {
        let types = &mut self.unit.types;
        let given = if types.is_vector(ty) { types.element(ty).unwrap_or(ty) } else { ty };
        let scalar = match (mode.scalar, types.kind(given)) {
            (Scalar::Integer { size }, TypeKind::Pointer(_) | TypeKind::Enum(_))
                if u64::from(size) == types.size(ty) =>
            {
                Some(ty)
            }
            (Scalar::Integer { size }, TypeKind::Integer(_) | TypeKind::Enum(_)) => {
                types.integer_of_size(size.into(), types.is_signed(given))
            }
            (Scalar::Float(kind), TypeKind::Float(_)) => Some(Type::float(kind)),
            (Scalar::Complex(kind), TypeKind::Complex(_)) => Some(types.complex_of(Type::float(kind))),
            _ => None,
        };
        let Some(scalar) = scalar else { return self.fail_type(position, BAD_MODE, &[&ty]) };
        match mode.lanes.map(u64::from).or(types.known_length(ty)) {
            Some(lanes) => self.vector_type(scalar, lanes * self.types().size(scalar), position),
            None => scalar,
        }
    }

    pub(super) fn check_designated(&mut self, ty: Type, position: Position) {
        if self.types().record(ty).is_none_or(|record| record.is_union) {
            self.report(position, NOT_STRUCT, &[&ty]);
        }
    }

    /// The size that an integer `mode` gives an enum.
    pub(super) fn mode_size(&self, list: AttributeList) -> Option<u64> {
        self.each_attribute(list).find_map(|(attribute, _)| match attribute {
            Attribute::Mode(Mode { scalar: Scalar::Integer { size }, .. }) => Some(size.into()),
            _ => None,
        })
    }

    /// In a typedef or a type name these belong to the type. Elsewhere they would belong to the object.
    #[inline]
    pub(super) fn with_typedef_attributes(&mut self, mut ty: Type, mut list: AttributeList) -> Type {
        if let Some(align) = self.attribute_alignment(list) {
            ty = self.unit.types.aligned(ty, align);
        }
        while let Some((attribute, position, rest)) = self.split_attributes(list) {
            match attribute {
                Attribute::MayAlias => ty = self.unit.types.aliasing(ty),
                Attribute::TransparentUnion => {
                    ty = self.unit.types.twin_of_record(ty);
                    self.make_transparent(ty, position);
                }
                Attribute::BigEndian(_) => {
                    _ = self.report(
                        position,
                        crate::report::UNSUPPORTED,
                        &[&"a storage order outside a struct's definition is"],
                    )
                }
                Attribute::Packed => _ = self.report(position, IGNORED, &[&"packed"]),
                Attribute::DesignatedInitializers => self.check_designated(ty, position),
                _ => {}
            }
            list = rest;
        }
        ty
    }
}
