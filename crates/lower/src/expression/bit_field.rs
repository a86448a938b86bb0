//! Bit-fields. Only the bytes that a field overlaps are touched, since its neighbours may belong to
//! another thread (C17 3.14) and a packed struct may end at any byte. A volatile one may be a device's register, so
//! where it can be, it is accessed at the width of its type, as Arm's ABIs require.

use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::{Integer, Operand};
use ir::{Binary, Type};
use smallvec::SmallVec;
use syntax::tree::{self, BinaryOperator, BitField, Field};

/// One load's worth of a field's bytes.
struct Chunk {
    offset: i32,
    ty: Type,
    /// Which bit of the field the chunk starts at. It is negative if the field starts inside it.
    first_bit: i32,
}

impl Body<'_> {
    /// Where the aligned integer of the field's type starts, if it holds all of the field, and no member that another
    /// thread may be using.
    pub fn container(&self, record: tree::Type, field: &Field, bits: BitField) -> Option<u64> {
        let (types, size) = (self.types, self.types.size(field.ty));
        let (start, is_union) = (field.offset / size * size, types.record(record)?.is_union);
        let is_in_the_way = |other: &Field| match other.bits {
            None => other.offset < start + size && other.offset + types.size(other.ty) > start,
            Some(bits) => bits.width == 0 && (start + 1..start + size).contains(&other.offset),
        };
        let is_plain = !field.is_reversed && field.origin.is_none() && size <= self.word.size().into();
        let is_aligned = u64::from(field.align) >= size && field.offset + bits.size() <= start + size;
        let is_alone = is_union || !types.fields_of(record).iter().any(|&id| is_in_the_way(&types.fields[id]));
        (is_plain && is_aligned && is_alone).then_some(start)
    }

    /// The integer to work in, and the chunks, widest first.
    fn chunks(&self, lvalue: Lvalue, field: BitField, declared: Integer) -> (Integer, SmallVec<[Chunk; 4]>) {
        let work = Integer::of(declared.size.max(4), false);
        let total = if lvalue.has_container { declared.size.into() } else { field.size() as u32 };
        let widest = self.word.size().min(work.size.into());
        let (mut chunks, mut offset) = (SmallVec::new(), 0);
        while offset < total {
            let size = widest.min(1 << (total - offset).ilog2());
            chunks.push(Chunk {
                offset: offset as i32,
                ty: Type::integer(size),
                first_bit: 8 * offset as i32 - i32::from(field.shift),
            });
            offset += size;
        }
        (work, chunks)
    }

    /// Shifts left by `count`, or right if that is negative.
    pub fn shift_by(&mut self, operand: Operand, count: i32, integer: Integer) -> Operand {
        if count == 0 {
            return operand;
        }
        let operator = if count > 0 { BinaryOperator::ShiftLeft } else { BinaryOperator::ShiftRight };
        let count = self.builder.constant(Type::I32, count.abs().into());
        self.wrapping(operator, operand, count.into(), integer)
    }

    pub fn load_bit_field(&mut self, lvalue: Lvalue, field: BitField, declared: Integer) -> Operand {
        let (work, chunks) = self.chunks(lvalue, field, declared);
        let mut bits = None;
        for chunk in chunks {
            let loaded = self.builder.load(chunk.ty, lvalue.address, lvalue.offset + chunk.offset, lvalue.raw_access());
            let widened = self.resize_integer(loaded.into(), false, work.size);
            let part = self.shift_by(widened, chunk.first_bit, work);
            bits = Some(bits.map_or(part, |bits| self.wrapping(BinaryOperator::Or, bits, part, work)));
        }
        let mut bits = bits.unwrap_or_else(|| self.integer_constant(work.size, 0));
        if declared.signed || lvalue.has_container || !(field.shift + field.width).is_multiple_of(8) {
            bits = self.narrow(bits, Integer { bits: field.width, signed: declared.signed, ..work });
        }
        self.resize_integer(bits, declared.signed, declared.size)
    }

    pub fn store_bit_field(&mut self, lvalue: Lvalue, field: BitField, declared: Integer, operand: Operand) {
        let (work, chunks) = self.chunks(lvalue, field, declared);
        let bits = self.resize_integer(operand, false, work.size);
        let ones = u128::MAX.unbounded_shr(128 - u32::from(field.width));
        for Chunk { offset, ty, first_bit } in chunks {
            let mask = ty.wrap((if first_bit < 0 { ones << -first_bit } else { ones >> first_bit }) as i64);
            let shifted = self.shift_by(bits, -first_bit, work).low();
            let mut part = self.builder.resize(shifted, ty, false);
            if mask != -1 {
                let old = self.builder.load(ty, lvalue.address, lvalue.offset + offset, lvalue.raw_access());
                let (kept, fresh) = (
                    self.builder.binary_with(Binary::And, old, !mask),
                    self.builder.binary_with(Binary::And, part, mask),
                );
                part = self.builder.binary(Binary::Or, kept, fresh);
            }
            self.builder.store(lvalue.address, lvalue.offset + offset, part, lvalue.raw_access());
        }
    }
}
