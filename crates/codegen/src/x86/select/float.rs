//! `float` and `double`, in SSE registers.

use crate::select::Selector;
use crate::x86::X86;
use crate::x86::operation::Anchor;
use crate::x86::operation::Operand::{Memory, Update, Write};
use ir::{Binary, Type, Unary, Value};
use isa::x86::Mnemonic::{self, *};

/// The single-precision instruction or the double-precision one.
fn for_type(ty: Type, single: Mnemonic, double: Mnemonic) -> Mnemonic {
    if ty == Type::F32 { single } else { double }
}

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    pub(super) fn float_binary(&mut self, value: Value, operator: Binary, left: Value, right: Value) {
        let (result, ty) = (self.result(value), self.ty(value));
        let mnemonic = match operator {
            Binary::FloatAdd => for_type(ty, Addss, Addsd),
            Binary::FloatSubtract => for_type(ty, Subss, Subsd),
            Binary::FloatMultiply => for_type(ty, Mulss, Mulsd),
            _ => for_type(ty, Divss, Divsd),
        };
        let (left, right) = if operator.is_commutative() { self.in_best_order(left, right) } else { (left, right) };
        let source = self.register_or_memory(right);
        self.copy_value(result, left);
        self.emit_pair(mnemonic, Update(result, ty), source);
    }

    pub(super) fn float_unary(&mut self, value: Value, operator: Unary, operand: Value) {
        let (from, ty) = (self.ty(operand), self.ty(value));
        if self.is_stacked(from) || matches!(operator, Unary::LongToFloat | Unary::FloatToLong) {
            return self.convert_through_memory(value, operator, operand);
        }
        let result = self.result(value);
        match operator {
            Unary::FloatNegate | Unary::FloatAbsolute => {
                let inverted = operator == Unary::FloatAbsolute;
                let mask = self.anchored(Anchor::SignMask { ty, inverted }, 0);
                self.copy_value(result, operand);
                self.emit(if inverted { Andps } else { Xorps }, [Update(result, ty), Memory(mask, Type::V128)]);
            }
            Unary::FloatToInteger => {
                let source = self.register_or_memory(operand);
                self.emit_pair(for_type(from, Cvttss2si, Cvttsd2si), Write(result, ty), source);
            }
            Unary::Reinterpret => {
                let source = self.read(operand);
                self.emit_pair(if ty.size() == 4 { Movd } else { Movq }, Write(result, ty), source);
            }
            Unary::IntegerToFloat => self.write_low_lane(for_type(ty, Cvtsi2ss, Cvtsi2sd), value, operand),
            Unary::SquareRoot => self.write_low_lane(for_type(ty, Sqrtss, Sqrtsd), value, operand),
            _ => self.write_low_lane(for_type(from, Cvtss2sd, Cvtsd2ss), value, operand),
        }
    }

    /// These instructions keep the rest of the register, so they would wait for whatever last wrote it
    /// unless it were cleared first.
    fn write_low_lane(&mut self, mnemonic: Mnemonic, value: Value, operand: Value) {
        let (result, ty, source) = (self.result(value), self.ty(value), self.register_or_memory(operand));
        self.zero_vector(result);
        self.emit_pair(mnemonic, Update(result, ty), source);
    }
}
