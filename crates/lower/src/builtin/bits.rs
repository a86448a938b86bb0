//! Counting and rearranging an integer's bits.

use crate::body::Body;
use crate::expression::Typed;
use crate::operand::{Integer, Operand};
use ir::{Binary, Type, Unary, Value};
use syntax::tree::{self, BinaryOperator, Builtin};

impl Body<'_> {
    pub(super) fn bit_builtin(&mut self, builtin: Builtin, (operand, from): Typed, ty: tree::Type) -> Operand {
        if builtin == Builtin::ByteSwap {
            let mut swap = |value| self.builder.unary(Unary::ByteSwap, self.builder.ty(value), value);
            return if let Operand::Pair(low, high) = operand {
                Operand::Pair(swap(high), swap(low))
            } else {
                swap(operand.scalar()).into()
            };
        }
        let declared = self.integer(from);
        let integer = Integer::of(declared.size.max(4), false);
        let operand = self.resize_integer(operand, declared.signed, integer.size);
        let spare = i64::from(integer.bits - declared.bits);
        let count = match builtin {
            Builtin::CountLeadingZeros => {
                let zeros = self.count_zeros(Unary::LeadingZeros, operand);
                self.builder.binary_with(Binary::Add, zeros, -spare)
            }
            Builtin::CountTrailingZeros => self.count_zeros(Unary::TrailingZeros, operand),
            Builtin::CountOnes => self.count_ones(operand),
            Builtin::Parity => {
                let ones = self.count_ones(operand);
                self.builder.binary_with(Binary::And, ones, 1)
            }
            Builtin::FindFirstSet => self.find_first_set(operand, integer),
            _ => {
                let repeats = self.count_redundant_sign_bits(operand, integer);
                self.builder.binary_with(Binary::Add, repeats, -spare)
            }
        };
        self.resize_integer(count.into(), true, self.integer(ty).size)
    }

    fn find_first_set(&mut self, operand: Operand, integer: Integer) -> Value {
        let zeros = self.count_zeros(Unary::TrailingZeros, operand);
        let (place, none) = (self.builder.binary_with(Binary::Add, zeros, 1), self.builder.constant(Type::I32, 0));
        let zero = self.integer_constant(integer.size, 0);
        let has_any = self.integer_compare(tree::Comparison::NotEqual, operand, zero, false);
        self.builder.select(has_any, place, none)
    }

    /// A bit differs from the one below it first at the end of the run of sign bits.
    fn count_redundant_sign_bits(&mut self, operand: Operand, integer: Integer) -> Value {
        let (raised, one) = (self.shift_by(operand, 1, integer), self.integer_constant(integer.size, 1));
        let changes = self.wrapping(BinaryOperator::Xor, operand, raised, integer);
        let marked = self.wrapping(BinaryOperator::Or, changes, one, integer);
        self.count_zeros(Unary::LeadingZeros, marked)
    }

    fn count_zeros(&mut self, operator: Unary, operand: Operand) -> Value {
        let Operand::Pair(low, high) = operand else {
            let count = self.builder.unary(operator, self.builder.ty(operand.scalar()), operand.scalar());
            return self.builder.resize(count, Type::I32, false);
        };
        let (near, far) = if operator == Unary::LeadingZeros { (high, low) } else { (low, high) };
        let [in_near, in_far] = [near, far].map(|word| self.count_zeros(operator, word.into()));
        let past_near = self.builder.binary_with(Binary::Add, in_far, self.word.bits().into());
        self.builder.select(near, in_near, past_near)
    }

    /// Adds neighbouring bits, then pairs, then nibbles; a multiplication sums the bytes into the top one.
    fn count_ones(&mut self, operand: Operand) -> Value {
        if let Operand::Pair(low, high) = operand {
            let [low, high] = [low, high].map(|word| self.count_ones(word.into()));
            return self.builder.binary(Binary::Add, low, high);
        }
        let name = if self.builder.ty(operand.scalar()) == Type::I64 { "count_ones.i64" } else { "count_ones.i32" };
        if let Some(count) = self.builder.follow(name, &[operand.scalar()]) {
            return self.builder.resize(count, Type::I32, false);
        }
        let (builder, mut counts) = (&mut self.builder, operand.scalar());
        for (width, mask) in [(1, 0x5555_5555_5555_5555), (2, 0x3333_3333_3333_3333), (4, 0x0f0f_0f0f_0f0f_0f0f)] {
            let upper = builder.binary_with(Binary::UnsignedShiftRight, counts, width);
            let [upper, lower] = [upper, counts].map(|half| builder.binary_with(Binary::And, half, mask));
            counts = builder.binary(Binary::Add, upper, lower);
        }
        let sums = builder.binary_with(Binary::Multiply, counts, 0x0101_0101_0101_0101);
        let total = builder.binary_with(Binary::UnsignedShiftRight, sums, i64::from(builder.ty(sums).bits()) - 8);
        builder.resize(total, Type::I32, false)
    }
}
