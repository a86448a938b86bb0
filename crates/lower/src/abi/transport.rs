//! Taking a value apart into the pieces that a convention asks for, and putting it together again.

use super::{Class, Passing, Piece};
use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::{Integer, Operand, float_type};
use ir::{Access, Argument, Place, Type, Unary, Value};
use smallvec::SmallVec;
use syntax::tree::{self, Shape};
use target::FloatFormat;

impl Body<'_> {
    /// Takes a value apart for its journey.
    #[inline]
    pub fn send(&mut self, passing: &Passing, class: Class, operand: Operand, placed: &mut SmallVec<[Argument; 8]>) {
        match (passing, class) {
            (Passing::Pieces(pieces), Class::Scalar(Shape::Float(_))) if pieces.len() > 1 => {
                let whole = self.scratch(16, 16).address;
                self.builder.store(whole, 0, operand.scalar(), Access::ANY);
                for &Piece { offset, ty, place, .. } in pieces {
                    placed.push(Argument { value: self.builder.load(ty, whole, offset, Access::ANY), place });
                }
            }
            (Passing::Pieces(pieces), _) => {
                for piece in pieces {
                    placed.push(Argument { value: self.piece_of(operand, class, piece), place: piece.place });
                }
            }
            (&Passing::Copy(place), Class::Object(ty)) => {
                let object = self.in_memory(operand, ty);
                placed.push(Argument { value: self.address_of(object), place })
            }
            (&Passing::Divided(ref pieces, place), Class::Object(ty)) => {
                let whole = self.in_memory(operand, ty);
                self.send(&Passing::Pieces(pieces.clone()), class, Operand::Memory(whole), placed);
                let rest = self.displaced(whole, pieces.len() as i64 * i64::from(self.word.size()));
                placed.push(Argument { value: self.address_of(rest), place })
            }
            (Passing::Copy(_) | Passing::Divided(..), _) => unreachable!("scalars go in pieces"),
            (&Passing::Reference(place), Class::Object(ty)) => {
                placed.push(Argument { value: self.copy_of(operand, ty).address, place })
            }
            (Passing::Reference(_), Class::Scalar(_)) => unreachable!("scalars are passed by value"),
        }
    }

    #[inline]
    fn piece_of(&mut self, operand: Operand, class: Class, piece: &Piece) -> Value {
        match (operand, class) {
            (Operand::Scalar(value), Class::Scalar(Shape::Integer { signed, .. })) => {
                self.builder.resize(value, piece.ty, signed)
            }
            (Operand::Scalar(bits), Class::Scalar(Shape::Float(FloatFormat::Half))) => self.integer_as(bits, piece.ty),
            (Operand::Scalar(float), Class::Scalar(Shape::Float(_))) if piece.ty.is_integer() => {
                let bits = self.as_integer(float);
                self.builder.resize(bits, piece.ty, false)
            }
            (Operand::Scalar(float), Class::Scalar(Shape::Float(format))) if piece.ty == Type::F80 => {
                self.float_to_float(float, format, FloatFormat::Extended)
            }
            (Operand::Pair(low, high), _) => [low, high][usize::from(piece.offset > 0)],
            (Operand::Memory(whole), Class::Object(ty)) => self.load_piece(whole, ty, piece),
            _ => operand.scalar(),
        }
    }

    fn load_piece(&mut self, whole: Lvalue, ty: tree::Type, piece: &Piece) -> Value {
        let part = self.place_of_piece(whole, ty, piece);
        let Some(size) = self.short_piece(ty, piece) else {
            return self.builder.load(piece.ty, part.address, part.offset, part.raw_access());
        };
        let bits = self.load_bytes(part, size, Integer::of(piece.ty.size() as u8, false)).scalar();
        self.integer_as(bits, piece.ty)
    }

    pub fn store_piece(&mut self, whole: Lvalue, ty: tree::Type, piece: &Piece, value: Value) {
        let part = self.place_of_piece(whole, ty, piece);
        match self.short_piece(ty, piece) {
            Some(size) => {
                let bits = self.as_integer(value);
                self.store_bytes(part, size, bits);
            }
            None => self.builder.store(part.address, part.offset, value, part.raw_access()),
        }
    }

    fn place_of_piece(&mut self, mut whole: Lvalue, ty: tree::Type, piece: &Piece) -> Lvalue {
        whole.is_packed |= self.types.align(ty) < 4;
        self.displaced(whole, piece.offset.into())
    }

    /// The bytes that are left for a piece, if they do not fill it.
    fn short_piece(&self, ty: tree::Type, piece: &Piece) -> Option<u8> {
        let left = (self.types.size(ty) - piece.offset as u64).min(piece.size.into());
        (left < piece.ty.size().into()).then_some(left as u8)
    }

    /// A value of type `ty` with these bits at its low end.
    pub fn integer_as(&mut self, bits: Value, ty: Type) -> Value {
        let bits = self.builder.resize(bits, Type::integer(ty.size()), false);
        if ty.is_integer() { bits } else { self.builder.unary(Unary::Reinterpret, ty, bits) }
    }

    pub fn as_integer(&mut self, value: Value) -> Value {
        let ty = self.builder.ty(value);
        if ty.is_integer() { value } else { self.builder.unary(Unary::Reinterpret, Type::integer(ty.size()), value) }
    }

    /// Puts together a value whose parts `fetch` supplies.
    pub fn receive(
        &mut self,
        passing: &Passing,
        ty: tree::Type,
        fetch: fn(&mut Self, Type, Place) -> Value,
    ) -> Operand {
        match *passing {
            Passing::Pieces(ref pieces) => {
                let values: SmallVec<[Value; 2]> =
                    pieces.iter().map(|piece| fetch(self, piece.ty, piece.place)).collect();
                self.assemble(passing, self.class(ty), &values)
            }
            Passing::Divided(ref pieces, place) => {
                let values: SmallVec<[Value; 2]> =
                    pieces.iter().map(|piece| fetch(self, piece.ty, piece.place)).collect();
                let (whole, rest) = (self.temporary(ty), Lvalue::untyped(fetch(self, self.word, place)));
                pieces.iter().zip(values).for_each(|(piece, value)| self.store_piece(whole, ty, piece, value));
                let start = pieces.len() as i64 * i64::from(self.word.size());
                let (to, size) = (self.displaced(whole, start), self.word_constant(self.types.size(ty) as i64 - start));
                self.copy(to, rest, size);
                Operand::Memory(whole)
            }
            Passing::Copy(place) | Passing::Reference(place) => {
                let address = fetch(self, self.word, place);
                let copy = self.load(Lvalue::untyped(address), ty);
                let offset = if let Place::Object { offset, .. } = place { offset } else { 0 };
                let is_over_aligned = self.types.align(ty).ilog2() > (offset | self.frame_align()).trailing_zeros();
                if is_over_aligned && matches!(copy, Operand::Memory(_)) {
                    Operand::Memory(self.copy_of(copy, ty))
                } else {
                    copy
                }
            }
        }
    }

    #[inline]
    pub fn assemble(&mut self, passing: &Passing, class: Class, values: &[Value]) -> Operand {
        match (class, values) {
            (Class::Object(ty), &[vector]) if self.vector_register(ty) == Some(self.builder.ty(vector)) => {
                vector.into()
            }
            (Class::Object(ty), _) => {
                let whole = self.temporary(ty);
                if let Passing::Pieces(pieces) = passing {
                    pieces.iter().zip(values).for_each(|(piece, &value)| self.store_piece(whole, ty, piece, value));
                }
                Operand::Memory(whole)
            }
            (Class::Scalar(Shape::Float(format)), &[low, high]) => {
                let whole = self.scratch(16, 16).address;
                self.builder.store(whole, 0, low, Access::ANY);
                self.builder.store(whole, self.word.size() as i32, high, Access::ANY);
                self.builder.load(float_type(format), whole, 0, Access::ANY).into()
            }
            (_, &[low, high]) => Operand::Pair(low, high),
            (Class::Scalar(Shape::Integer { size, .. }), &[value]) => {
                self.builder.resize(value, Type::integer(size.into()), false).into()
            }
            (Class::Scalar(Shape::Float(FloatFormat::Half)), &[value]) => {
                let bits = self.as_integer(value);
                self.builder.resize(bits, Type::I16, false).into()
            }
            (Class::Scalar(Shape::Float(format)), &[bits]) if self.builder.ty(bits).is_integer() => {
                self.integer_as(bits, float_type(format)).into()
            }
            (Class::Scalar(Shape::Float(format)), &[value]) if self.builder.ty(value) == Type::F80 => {
                self.float_to_float(value, FloatFormat::Extended, format).into()
            }
            (_, &[value]) => value.into(),
            _ => Operand::Void,
        }
    }
}
