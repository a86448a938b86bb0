//! What hangs from the special registers: thread-local variables, and room on the stack.

use crate::code::{Action, Implicit, Instruction, Role};
use crate::register::{Register, Registers};
use crate::select::Selector;
use crate::x86::X86;
use crate::x86::operation::Operand::{Memory, Update, Write};
use crate::x86::operation::{Address, Anchor, Operation};
use crate::x86::registers::{RAX, RBX, RSP};
use ir::{Special, Symbol, Value};
use isa::Modifier;
use isa::x86::Mnemonic;
use target::TlsModel;

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    /// The first word of a thread's block holds the block's own address.
    fn load_thread_pointer(&mut self, result: Register) {
        self.load_from(result, Address::at(Anchor::ThreadPointer, 0), Self::WORD);
    }

    pub(super) fn thread_local(&mut self, value: Value, symbol: Symbol, model: TlsModel) {
        let result = self.result(value);
        match model {
            TlsModel::LocalExec => {
                let offset =
                    Address::at(Anchor::Symbol(symbol, if BITS == 64 { Modifier::TpOff } else { Modifier::NtpOff }), 0);
                self.load_thread_pointer(result);
                self.take_address(result, Self::WORD, Address { base: Some(result), ..offset });
            }
            TlsModel::InitialExec => {
                let modifier = match BITS {
                    64 => Modifier::GotTpOff,
                    _ if self.uses_table() => Modifier::GotNtpOff,
                    _ => Modifier::IndNtpOff,
                };
                let entry = self.anchored(Anchor::Symbol(symbol, modifier), 0);
                self.load_thread_pointer(result);
                self.emit(Mnemonic::Add, [Update(result, Self::WORD), Memory(entry, Self::WORD)]);
            }
            TlsModel::GlobalDynamic | TlsModel::LocalDynamic => {
                let reads = if BITS == 32 { self.table_for_plt() } else { Registers::EMPTY };
                self.code.needs.makes_calls = true;
                self.push(Instruction::on_one(
                    Action::Machine(Operation::FindThreadLocal(symbol)),
                    Register::NONE,
                    Role::Unused,
                ));
                self.implies(Implicit { reads, writes: X86::<BITS>::CLOBBERED_BY_CALLS });
                self.copy(Self::WORD, result, RAX);
            }
        }
    }

    /// The PLT of 32-bit code expects to find the table in ebx.
    pub(super) fn table_for_plt(&mut self) -> Registers {
        let table = self.table();
        self.copy(Self::WORD, RBX, table);
        Registers::of(&[RBX])
    }

    pub(super) fn special(&mut self, value: Value, special: Special) {
        let result = self.result(value);
        self.code.needs.frame_pointer |= special == Special::FramePointer;
        match special {
            Special::ThreadPointer => self.load_thread_pointer(result),
            Special::StackPointer => self.take_address(result, Self::WORD, Address::at(Anchor::StackPointer, 0)),
            Special::FramePointer => self.take_address(result, Self::WORD, Address::at(Anchor::FramePointer, 0)),
        }
    }

    pub(super) fn allocate(&mut self, value: Value, size: Value) {
        self.code.needs.moves_stack = true;
        if self.options.probe_stack {
            let remaining = self.temporary(Self::WORD);
            self.copy_value(remaining, size);
            self.push(Instruction::on_one(Action::Machine(Operation::ProbeStack), remaining, Role::Update));
        } else {
            let size = self.register_or_immediate(size);
            self.emit_pair(Mnemonic::Sub, Update(RSP, Self::WORD), size);
        }
        let result = self.result(value);
        self.take_address(result, Self::WORD, Address::at(Anchor::AboveOutgoing, 0));
    }

    pub(super) fn restore_stack(&mut self, saved: Value) {
        self.code.needs.moves_stack = true;
        let saved = self.read(saved);
        self.emit_pair(Mnemonic::Mov, Write(RSP, Self::WORD), saved);
    }
}
