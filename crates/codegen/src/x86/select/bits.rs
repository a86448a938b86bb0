//! Ordinary integer operations that some processors have better instructions for.

use crate::register::Register;
use crate::select::Selector;
use crate::x86::X86;
use crate::x86::operation::Operand::{Immediate, Read, Write};
use ir::{Binary, Type, Value};
use isa::x86::Mnemonic;
use target::Cpu;

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    pub(super) fn has_lzcnt(&self, ty: Type) -> bool {
        self.function.traits.cpu.includes(Cpu::LZCNT) && ty >= Type::I32
    }

    pub(super) fn lzcnt(&mut self, result: Register, operand: Value) {
        let source = self.register_or_memory(operand);
        self.emit_pair(Mnemonic::Lzcnt, Write(result, self.ty(operand)), source);
    }

    /// BMI2's shifts leave their operand alone, and take their count from any register.
    #[inline]
    pub(super) fn has_free_shift(&self, operator: Binary, ty: Type, count: Value) -> bool {
        self.function.traits.cpu.includes(Cpu::BMI2)
            && ty >= Type::I32
            && (operator == Binary::RotateLeft) == self.function.constant(count).is_some()
    }

    pub(super) fn free_shift(&mut self, operator: Binary, result: Register, left: Value, count: Value) {
        let ty = self.ty(left);
        let mnemonic = match operator {
            Binary::ShiftLeft => Mnemonic::Shlx,
            Binary::SignedShiftRight => Mnemonic::Sarx,
            Binary::UnsignedShiftRight => Mnemonic::Shrx,
            _ => Mnemonic::Rorx,
        };
        let count = match self.function.constant(count) {
            Some(leftward) if operator == Binary::RotateLeft => {
                Immediate((leftward as i32).wrapping_neg() & (ty.bits() as i32 - 1))
            }
            _ => Read(self.register(count), ty),
        };
        let source = self.register_or_memory(left);
        self.emit(mnemonic, [Write(result, ty), source, count]);
    }
}
