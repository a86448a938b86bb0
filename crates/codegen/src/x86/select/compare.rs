//! Comparisons. Each is made right before the branch, `set` or `cmov` that reads its flags.

use crate::select::Selector;
use crate::x86::X86;
use crate::x86::condition::Flags;
use crate::x86::operation::Operand::{Immediate, Memory, Read, Update, Write};
use crate::x86::operation::widened;
use ir::{Binary, Condition, Op, Type, Value};
use isa::x86::Mnemonic;

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    /// Sets the flags, and says how they show that `value` is not zero.
    pub(super) fn test(&mut self, value: Value) -> Flags {
        match self.op(value) {
            Op::Compare(condition, left, right) if self.is_near(value) => self.compare(condition, left, right),
            Op::Intrinsic { opcode, operands, .. } if opcode.condition().is_some() && self.is_near(value) => {
                self.intrinsic_test(opcode, operands)
            }
            Op::Select { .. } if let Some(ordering) = self.as_ordering(value) => self.compare_pairs(ordering),
            _ => {
                self.test_bits(value);
                Flags::NotEqual
            }
        }
    }

    fn test_bits(&mut self, value: Value) {
        if let Op::Binary { operator: Binary::And, left, right, .. } = self.op(value)
            && self.is_private(value)
        {
            let (left, right) = if self.foldable_load(right).is_some() { (right, left) } else { (left, right) };
            let (left, right) = match (self.register_or_memory(left), self.register_or_immediate(right)) {
                // A byte's mask makes a shorter instruction.
                (Memory(address, _), Immediate(mask @ 0..0x80)) => (Memory(address, Type::I8), Immediate(mask)),
                (Read(register, _), Immediate(mask @ 0..0x80)) if BITS == 64 => {
                    (Read(register, Type::I8), Immediate(mask))
                }
                wider => wider,
            };
            return self.emit_pair(Mnemonic::Test, left, right);
        }
        match self.register_or_memory(value) {
            register @ Read(..) => self.emit_pair(Mnemonic::Test, register, register),
            memory => self.emit_pair(Mnemonic::Cmp, memory, Immediate(0)),
        }
    }

    fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Flags {
        if condition.is_float() {
            self.compare_floats(condition, right, left);
            return Flags::of(condition);
        }
        let (condition, left, right) =
            if self.immediate(left).is_some() { (condition.swapped(), right, left) } else { (condition, left, right) };
        match (self.immediate(right), condition) {
            (Some(0), Condition::Equal | Condition::NotEqual) => {
                let flags = self.test(left);
                return if condition == Condition::Equal { flags.negated() } else { flags };
            }
            (Some(0), _) => self.test_bits(left),
            (Some(number), Condition::Equal | Condition::NotEqual)
                if let Some(difference) = self.known_difference(left, number.into()) =>
            {
                self.test_bits(difference)
            }
            (Some(number), _) => {
                let left = self.register_or_memory(left);
                self.emit_pair(Mnemonic::Cmp, left, Immediate(number));
            }
            (None, _) => {
                let (left, right) = match self.in_memory(right) {
                    Some(right) => (self.read(left), right),
                    None => (self.register_or_memory(left), self.read(right)),
                };
                self.emit_pair(Mnemonic::Cmp, left, right);
            }
        }
        Flags::of(condition)
    }

    /// An ordering must raise the invalid exception on any NaN, and an equality must not.
    fn compare_floats(&mut self, condition: Condition, first: Value, second: Value) {
        let signals = (Condition::FloatLess..=Condition::FloatNotAtMost).contains(&condition);
        let mnemonic = match (self.ty(first), signals) {
            (ty, _) if self.is_stacked(ty) => return self.compare_stacked(first, second, signals),
            (Type::F32, true) => Mnemonic::Comiss,
            (Type::F32, false) => Mnemonic::Ucomiss,
            (_, true) => Mnemonic::Comisd,
            (_, false) => Mnemonic::Ucomisd,
        };
        let (first, second) = (self.read(first), self.register_or_memory(second));
        self.emit_pair(mnemonic, first, second);
    }

    /// A comparison as 1 or 0.
    pub(super) fn truth(&mut self, value: Value) {
        let (flags, byte, result) = (self.test(value), self.temporary(Type::I8), self.result(value));
        self.emit(flags.set(), [Write(byte, Type::I8)]);
        if let Flags::FloatEqual | Flags::FloatNotEqual = flags {
            let (parity, mnemonic) = if flags == Flags::FloatEqual {
                (Flags::NoParity, Mnemonic::And)
            } else {
                (Flags::Parity, Mnemonic::Or)
            };
            let other = self.temporary(Type::I8);
            self.emit(parity.set(), [Write(other, Type::I8)]);
            self.emit(mnemonic, [Update(byte, Type::I8), Read(other, Type::I8)]);
        }
        self.emit(Mnemonic::Movzx, [Write(result, Type::I32), Read(byte, Type::I8)]);
    }

    /// Both values are in registers before the test, since making a zero changes the flags.
    pub(super) fn choose(&mut self, value: Value, condition: Value, then: Value, otherwise: Value) {
        let (result, ty) = (self.result(value), widened(self.ty(value)));
        let (then_register, otherwise_register) = (self.register(then), self.register(otherwise));
        let flags = self.test(condition);
        let prefers_then = flags != Flags::FloatNotEqual && self.op(then).is_fixed();
        let (flags, kept, moved) = match flags == Flags::FloatEqual || prefers_then {
            true => (flags.negated(), then_register, otherwise_register),
            false => (flags, otherwise_register, then_register),
        };
        self.copy(ty, result, kept);
        self.emit(flags.conditional_move(), [Update(result, ty), Read(moved, ty)]);
        if flags == Flags::FloatNotEqual {
            self.emit(Mnemonic::Cmovp, [Update(result, ty), Read(moved, ty)]);
        }
    }
}
