//! `long double`. The x87's registers form a stack that calls must find empty, so values are kept in
//! slots, and pass through that stack only to be worked on.

use crate::select::Selector;
use crate::x86::X86;
use crate::x86::operation::Operand::{Immediate, Memory, Read, Stacked, Update, Write};
use crate::x86::operation::{self, Address, Anchor};
use ir::{Binary, Op, Type, Unary, Value};
use isa::x86::Mnemonic::{self, *};

/// How many operations in a row may leave their results on the stack.
const MAX_CHAIN: u8 = 6;

impl Selector<'_, X86> {
    pub(super) fn extended(&mut self, value: Value) {
        self.compute_extended(value, MAX_CHAIN);
        self.pop_extended(value);
    }

    /// Takes the top of the stack as `value`.
    pub(super) fn pop_extended(&mut self, value: Value) {
        let slot = self.slot(value);
        self.emit(Fstp, [Memory(Address::at(Anchor::Slot(slot), 0), Type::F80)]);
    }

    pub(super) fn fetch_extended(&mut self, value: Value, address: Address) {
        self.emit(Fld, [Memory(address, Type::F80)]);
        self.pop_extended(value);
    }

    pub(super) fn push_extended(&mut self, value: Value) {
        self.push_chain(value, MAX_CHAIN);
    }

    fn push_chain(&mut self, value: Value, chain: u8) {
        let op = self.op(value);
        if self.foldable_load(value).is_some() || chain > 0 && op.is_computation() && self.is_private(value) {
            return self.compute_extended(value, chain.saturating_sub(1));
        }
        let anchor = if op.is_fixed() { Anchor::Constant(value) } else { Anchor::Slot(self.slot(value)) };
        self.emit(Fld, [Memory(Address::at(anchor, 0), Type::F80)]);
    }

    fn compute_extended(&mut self, value: Value, chain: u8) {
        match self.op(value) {
            Op::Load { address, offset, .. } => {
                let address = self.address(address, offset);
                self.emit(Fld, [Memory(address, Type::F80)]);
            }
            Op::Binary { operator, left, right, .. } => {
                self.push_chain(left, chain);
                self.push_chain(right, 0);
                let mnemonic = match operator {
                    Binary::FloatAdd => Faddp,
                    Binary::FloatSubtract => Fsubp,
                    Binary::FloatMultiply => Fmulp,
                    _ => Fdivp,
                };
                self.emit(mnemonic, [Stacked(1), Stacked(0)]);
            }
            Op::Unary(Unary::IntegerToFloat, operand) => self.push_converted(Fild, operand),
            Op::Unary(Unary::FloatToFloat, operand) => self.push_converted(Fld, operand),
            Op::Unary(operator, operand) => {
                self.push_chain(operand, chain);
                let mnemonic = match operator {
                    Unary::FloatNegate => Fchs,
                    Unary::FloatAbsolute => Fabs,
                    _ => Fsqrt,
                };
                self.emit(mnemonic, []);
            }
            _ => unreachable!("nothing else gives an f80"),
        }
    }

    fn scratch(&mut self) -> Address {
        Address::at(Anchor::Slot(self.code.new_slot(Type::I64)), 0)
    }

    /// The x87 converts as it loads, and loads only from memory.
    pub(super) fn push_converted(&mut self, mnemonic: Mnemonic, operand: Value) {
        let ty = self.ty(operand);
        let source = self.in_memory(operand).unwrap_or_else(|| {
            let (scratch, register) = (self.scratch(), self.register(operand));
            self.emit(operation::storer(ty), [Memory(scratch, ty), Read(register, ty)]);
            Memory(scratch, ty)
        });
        self.emit(mnemonic, [source]);
    }

    pub(super) fn convert_extended(&mut self, value: Value, operand: Value) {
        self.push_extended(operand);
        self.pop_converted(value);
    }

    /// Takes the top of the stack as `value`, which is an integer or a narrower float.
    pub(super) fn pop_converted(&mut self, value: Value) {
        let (result, ty, scratch) = (self.result(value), self.ty(value), self.scratch());
        if ty.is_integer() {
            self.truncate_into(scratch, ty)
        } else {
            self.emit(Fstp, [Memory(scratch, ty)])
        }
        self.emit(operation::storer(ty), [Write(result, ty), Memory(scratch, ty)]);
    }

    /// `fistp` rounds as the control word says, and C wants it to round toward zero.
    fn truncate_into(&mut self, destination: Address, ty: Type) {
        const TOWARD_ZERO: i32 = 0xc00;
        let (saved, word) = (self.scratch(), self.temporary(Type::I32));
        self.emit(Fnstcw, [Memory(saved, Type::I16)]);
        self.emit(Movzx, [Write(word, Type::I32), Memory(saved, Type::I16)]);
        self.emit(Or, [Update(word, Type::I32), Immediate(TOWARD_ZERO)]);
        self.emit(Mov, [Memory(saved.plus(2), Type::I16), Read(word, Type::I16)]);
        self.emit(Fldcw, [Memory(saved.plus(2), Type::I16)]);
        self.emit(Fistp, [Memory(destination, ty)]);
        self.emit(Fldcw, [Memory(saved, Type::I16)]);
    }

    pub(super) fn compare_extended(&mut self, first: Value, second: Value, signals: bool) {
        self.push_extended(second);
        self.push_extended(first);
        self.emit(if signals { Fcomip } else { Fucomip }, [Stacked(0), Stacked(1)]);
        self.emit(Fstp, [Stacked(0)]);
    }

    /// Going by way of fresh slots lets the parameters change all at once.
    pub(crate) fn pass_extended(&mut self, parameters_and_arguments: &[(Value, Value)]) {
        let Some((&(last_parameter, last_argument), others)) = parameters_and_arguments.split_last() else { return };
        let waiting: Vec<_> = others
            .iter()
            .map(|_| Memory(Address::at(Anchor::Slot(self.code.new_slot(Type::F80)), 0), Type::F80))
            .collect();
        for (&(_, argument), &place) in others.iter().zip(&waiting) {
            self.push_extended(argument);
            self.emit(Fstp, [place]);
        }
        self.push_extended(last_argument);
        self.pop_extended(last_parameter);
        for (&(parameter, _), &place) in others.iter().zip(&waiting) {
            self.emit(Fld, [place]);
            self.pop_extended(parameter);
        }
    }
}
