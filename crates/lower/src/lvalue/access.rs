//! Reading and writing objects. Each access tells the optimizer what C's aliasing rules say of it.

use super::{Lvalue, Trust};
use crate::body::Body;
use crate::operand::{Integer, Operand, float_type};
use ir::{Access, AliasClass, Op, Type, Value};
use syntax::tree::{self, BitField, Shape, TypeKind};
use target::FloatFormat;

impl Body<'_> {
    #[inline(always)]
    fn access(&self, lvalue: Lvalue, ty: tree::Type, shape: Shape) -> Access {
        let class = match shape {
            _ if lvalue.is_volatile() => return Access::VOLATILE,
            _ if !self.has_strict_aliasing || self.types.may_alias(ty) => return Access::ANY,
            _ if lvalue.trust == Trust::Punned => AliasClass::Any,
            _ if matches!(self.types.kind(ty), TypeKind::Pointer(_) | TypeKind::NullPointer) => AliasClass::Pointer,
            Shape::Integer { size: 1, .. } if lvalue.member != 0 => AliasClass::Byte,
            Shape::Integer { size: 2, .. } => AliasClass::Short,
            Shape::Integer { size: 4, .. } => AliasClass::Int,
            Shape::Integer { size: 8, .. } => AliasClass::Long,
            Shape::Float(FloatFormat::Single) => AliasClass::Float,
            Shape::Float(FloatFormat::Double) => AliasClass::Double,
            _ => AliasClass::Any,
        };
        Access::typed(class, lvalue.member)
    }

    /// Only a machine with words of 32 bits has loads that ask for alignment.
    #[inline(always)]
    fn aligned_access(&self, lvalue: Lvalue, ty: tree::Type, shape: Shape) -> Access {
        self.access(lvalue, ty, shape)
            .unaligned_if(self.word == Type::I32 && (lvalue.is_packed || self.types.align(ty) < 4))
    }

    /// Reads an object of type `ty`, though not atomically.
    #[inline]
    pub fn load(&mut self, lvalue: Lvalue, ty: tree::Type) -> Operand {
        let lvalue = if lvalue.is_reversed { self.in_native_order(lvalue, ty) } else { lvalue };
        let shape = self.types.shape(ty);
        match lvalue.bits {
            Some(bits) => self.load_bit_field(lvalue, bits, self.integer(ty)),
            None if let Some(register) = self.vector_register(ty) => {
                self.builder.load(register, lvalue.address, lvalue.offset, lvalue.raw_access()).into()
            }
            None => self.load_shape(lvalue, shape, self.aligned_access(lvalue, ty, shape)),
        }
    }

    #[inline(always)]
    pub fn load_shape(&mut self, lvalue: Lvalue, shape: Shape, access: Access) -> Operand {
        let (word, Lvalue { address, offset, .. }) = (self.word, lvalue);
        let ty = match shape {
            Shape::Integer { size, .. } if self.is_double_word(size) => {
                let low = self.builder.load(word, address, offset, access);
                return Operand::Pair(low, self.builder.load(word, address, offset + word.size() as i32, access));
            }
            Shape::Integer { size, .. } => Type::integer(size.into()),
            Shape::Float(format) => float_type(format),
            Shape::Void => return Operand::Void,
            Shape::Function => return self.address_of(lvalue).into(),
            Shape::Aggregate | Shape::Complex | Shape::Vector => return Operand::Memory(lvalue),
        };
        self.builder.load(ty, address, offset, access).into()
    }

    /// Writes an object of type `ty`, though not atomically.
    #[inline]
    pub fn store(&mut self, lvalue: Lvalue, ty: tree::Type, operand: Operand) {
        match (lvalue.bits, operand) {
            _ if lvalue.is_reversed => self.store_reversed(lvalue, ty, operand),
            (Some(bits), _) => self.store_bit_field(lvalue, bits, self.integer(ty), operand),
            (None, Operand::Memory(source)) => {
                let size = self.size_of(ty);
                self.copy(lvalue, source, size);
            }
            (None, _) => self.store_scalar(lvalue, operand, self.aligned_access(lvalue, ty, self.types.shape(ty))),
        }
    }

    #[inline]
    fn store_scalar(&mut self, Lvalue { address, offset, .. }: Lvalue, operand: Operand, access: Access) {
        match operand {
            Operand::Scalar(value) => self.builder.store(address, offset, value, access),
            Operand::Pair(low, high) => {
                self.builder.store(address, offset, low, access);
                self.builder.store(address, offset + self.word.size() as i32, high, access);
            }
            Operand::Void | Operand::Memory(_) => {}
        }
    }

    pub fn copy(&mut self, target: Lvalue, source: Lvalue, size: Value) {
        let is_volatile = target.is_volatile() || source.is_volatile();
        let (to, from) = (self.address_of(target), self.address_of(source));
        match self.small_size(size) {
            Some(0) => {}
            Some(size) => self.builder.effect(Op::Copy { to, from, size, is_volatile }),
            None => self.call_with_words("memmove", &[to, from, size]),
        }
    }

    pub fn clear(&mut self, target: Lvalue, size: Value) {
        let address = self.address_of(target);
        match self.small_size(size) {
            Some(0) => {}
            Some(size) => self.builder.effect(Op::Clear { address, size, is_volatile: target.is_volatile() }),
            None => {
                let zero = self.word_constant(0);
                self.call_with_words("memset", &[address, zero, size]);
            }
        }
    }

    fn small_size(&self, size: Value) -> Option<u32> {
        self.builder.function.constant(size).filter(|&size| (size as u64) < ir::MAX_OFFSET).map(|size| size as u32)
    }

    /// A temporary copy of a number that is stored in reverse order.
    #[cold]
    fn in_native_order(&mut self, reversed: Lvalue, ty: tree::Type) -> Lvalue {
        let native = Lvalue { bits: reversed.bits, ..self.scratch(self.types.size(ty) + 1, self.types.align(ty)) };
        self.copy_reversed(native, reversed, ty);
        native
    }

    #[cold]
    fn store_reversed(&mut self, reversed: Lvalue, ty: tree::Type, operand: Operand) {
        let native = self.in_native_order(reversed, ty);
        self.store(native, ty, operand);
        self.copy_reversed(reversed, native, ty);
    }

    fn copy_reversed(&mut self, to: Lvalue, from: Lvalue, ty: tree::Type) {
        let size = from.bits.map_or(self.types.size(ty), BitField::size) as i32;
        for index in 0..size {
            let byte = self.builder.load(Type::I8, from.address, from.offset + index, from.raw_access());
            self.builder.store(to.address, to.offset + size - 1 - index, byte, to.raw_access());
        }
    }

    /// Reads `size` bytes, and none beyond them, into the low end of an integer.
    pub fn load_bytes(&mut self, lvalue: Lvalue, size: u8, integer: Integer) -> Operand {
        self.load_bit_field(lvalue, BitField { shift: 0, width: 8 * size }, integer)
    }

    pub fn store_bytes(&mut self, lvalue: Lvalue, size: u8, value: Value) {
        let integer = Integer::of(self.builder.ty(value).size() as u8, false);
        self.store_bit_field(lvalue, BitField { shift: 0, width: 8 * size }, integer, value.into());
    }
}
