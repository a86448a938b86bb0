//! Addressing modes. One operand can hold `base + index * scale + displacement`.

use crate::register::Register;
use crate::select::Selector;
use crate::x86::X86;
use crate::x86::operation::Operand::{Memory, Write};
use crate::x86::operation::{Address, Anchor};
use ir::{Binary, Op, Reach, Type, Value};
use isa::Modifier;
use isa::x86::Mnemonic;
use target::{CodeModel, TlsModel};

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    /// The operand for `value + offset`, which does as much of the arithmetic as it can.
    #[inline]
    pub(super) fn address(&mut self, value: Value, offset: i32) -> Address {
        match self.op(value) {
            Op::Slot(slot) => Address::at(Anchor::Slot(slot), offset),
            Op::Load { .. } => Address::based(self.register(value), offset),
            _ => self.computed_address(value, offset),
        }
    }

    fn computed_address(&mut self, value: Value, mut offset: i32) -> Address {
        let value = self.without_constant(value, &mut offset);
        match self.op(value) {
            Op::Binary { operator: Binary::Add, left, right, .. } if self.is_worth_folding(value) => {
                self.sum(left, right, offset)
            }
            _ => self.base(value, offset, true),
        }
    }

    /// The operand for `left + right + offset`.
    pub(super) fn sum(&mut self, left: Value, right: Value, mut offset: i32) -> Address {
        if let Some(number) = self.immediate(right).filter(|&number| is_small(i64::from(number) + i64::from(offset))) {
            return self.address(left, offset + number);
        }
        let [left, right] = [left, right].map(|term| self.unkept(self.without_constant(term, &mut offset)));
        let should_swap = self.op(right).is_fixed() || self.scaled(left).1 > 1 && self.scaled(right).1 == 1;
        let (base, index) = if should_swap { (right, left) } else { (left, right) };
        let (address, (index, scale)) = (self.base(base, offset, false), self.scaled(index));
        Address { index: Some(self.register(index)), scale, ..address }
    }

    /// 32-bit code can add a symbol to an index, and so gains nothing by keeping its address in a register.
    fn unkept(&self, value: Value) -> Value {
        match self.op(value) {
            Op::Unary(ir::Unary::Keep, fixed)
                if BITS == 32 && matches!(self.op(fixed), Op::Address { reach: Reach::Direct, .. }) =>
            {
                fixed
            }
            _ => value,
        }
    }

    /// Folding a value that is computed anyway would only keep its operands alive for longer.
    fn is_worth_folding(&self, value: Value) -> bool {
        self.is_near(value) && !self.is_wanted(value)
    }

    /// Moves an added constant from the value to `offset`.
    fn without_constant(&self, value: Value, offset: &mut i32) -> Value {
        let Op::Binary { operator: Binary::Add, left, right, .. } = self.op(value) else { return value };
        let total = self.immediate(right).map(|number| i64::from(number) + i64::from(*offset));
        let is_free = matches!(self.op(left), Op::Slot(_)) || !self.is_wanted(value);
        let Some(total) = total.filter(|&total| is_free && is_small(total)) else { return value };
        *offset = total as i32;
        left
    }

    fn scaled(&self, value: Value) -> (Value, u8) {
        match self.op(value) {
            Op::Binary { operator: Binary::ShiftLeft, left, right, .. } if self.is_worth_folding(value) => {
                match self.immediate(right) {
                    Some(count @ 1..=3) => (left, 1 << count),
                    _ => (value, 1),
                }
            }
            _ => (value, 1),
        }
    }

    /// An address relative to the instruction cannot have an index.
    fn base(&mut self, value: Value, offset: i32, is_alone: bool) -> Address {
        match self.op(value) {
            Op::Slot(slot) => {
                self.code.needs.exposes_slot |= !is_alone;
                Address::at(Anchor::Slot(slot), offset)
            }
            Op::Address { symbol, reach: Reach::Direct, offset: own }
                if is_alone || BITS == 32 || self.options.code_model == CodeModel::Fixed =>
            {
                self.anchored(Anchor::Symbol(symbol, Modifier::None), offset + own)
            }
            _ => Address::based(self.register(value), offset),
        }
    }

    /// As [`address`](Self::address), for an instruction that reads or writes there. Unlike `lea`, such a
    /// one can add the thread pointer.
    pub(super) fn accessed_address(&mut self, value: Value, offset: i32) -> Address {
        match self.op(value) {
            Op::ThreadLocal { symbol, model: TlsModel::LocalExec } => Address::at(Anchor::ThreadLocal(symbol), offset),
            _ => self.address(value, offset),
        }
    }

    /// Sets `result` to an address without reading what is there.
    pub(super) fn take_address(&mut self, result: Register, ty: Type, address: Address) {
        self.code.needs.exposes_slot |= matches!(address.anchor, Anchor::Slot(_));
        self.emit(Mnemonic::Lea, [Write(result, ty), Memory(address, Type::Void)]);
    }
}

fn is_small(offset: i64) -> bool {
    offset.unsigned_abs() < ir::MAX_OFFSET
}
