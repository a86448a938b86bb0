//! Position-independent code on the 32-bit machine. It has no addresses relative to the instruction, so
//! a function that needs any keeps the address of the GOT in a register, and measures from there.

use crate::code::{Action, Instruction, Role};
use crate::register::Register;
use crate::select::Selector;
use crate::x86::X86;
use crate::x86::operation::{Address, Anchor, Operation};
use ir::{Op, Reach, Value};
use isa::Modifier;
use target::CodeModel;

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    #[inline]
    pub(super) fn uses_table(&self) -> bool {
        BITS == 32 && self.options.code_model != CodeModel::Fixed
    }

    pub(super) fn table(&mut self) -> Register {
        let table = self.code.extra.table.unwrap_or_else(|| self.temporary(Self::WORD));
        self.code.registers[table].is_global = true;
        *self.code.extra.table.insert(table)
    }

    /// The entry is selected last, so by then it is known whether anything needs the table.
    pub(super) fn find_table(&mut self) {
        if let Some(table) = self.code.extra.table {
            self.push(Instruction::on_one(Action::Machine(Operation::FindTable), table, Role::Write));
        }
    }

    /// The operand for something in this module.
    #[inline]
    pub(super) fn anchored(&mut self, anchor: Anchor, displacement: i32) -> Address {
        Address { base: self.uses_table().then(|| self.table()), ..Address::at(anchor, displacement) }
    }

    /// Puts a fixed value in a register, and says so, if that takes the table.
    pub(crate) fn materialize_from_table(&mut self, register: Register, value: Value) -> bool {
        match self.op(value) {
            _ if !self.uses_table() => return false,
            Op::Address { symbol, reach: Reach::Direct, offset } => {
                let address = self.anchored(Anchor::Symbol(symbol, Modifier::None), offset);
                self.take_address(register, Self::WORD, address);
            }
            Op::Address { symbol, offset, .. } => {
                let entry = self.anchored(Anchor::Symbol(symbol, Modifier::Got), 0);
                let start = if offset == 0 { register } else { self.temporary(Self::WORD) };
                self.load_from(start, entry, Self::WORD);
                if offset != 0 {
                    self.take_address(register, Self::WORD, Address::based(start, offset));
                }
            }
            Op::Constant(0) | Op::Undefined => return false,
            _ if self.ty(value).is_integer() => return false,
            _ => {
                let address = self.anchored(Anchor::Constant(value), 0);
                self.load_from(register, address, self.ty(value));
            }
        }
        true
    }
}
