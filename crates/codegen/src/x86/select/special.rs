//! What hangs from the special registers: thread-local variables, and room on the stack.

use crate::code::{Action, Implicit, Instruction, Role};
use crate::register::{Register, Registers};
use crate::select::Selector;
use crate::x86::X86;
use crate::x86::operation::Operand::{Memory, Update, Write};
use crate::x86::operation::{Address, Anchor, Operation};
use crate::x86::registers::{CLOBBERED_BY_CALLS, RAX, RSP};
use ir::{Special, Symbol, Type, Value};
use isa::Modifier;
use isa::x86::Mnemonic;
use target::TlsModel;

impl Selector<'_, X86> {
    /// The first word of a thread's block holds the block's own address.
    fn load_thread_pointer(&mut self, result: Register) {
        self.load_from(result, Address::at(Anchor::ThreadPointer, 0), Type::I64);
    }

    pub(super) fn thread_local(&mut self, value: Value, symbol: Symbol, model: TlsModel) {
        let result = self.result(value);
        match model {
            TlsModel::LocalExec => {
                self.load_thread_pointer(result);
                self.emit(
                    Mnemonic::Lea,
                    [
                        Write(result, Type::I64),
                        Memory(
                            Address { base: Some(result), ..Address::at(Anchor::Symbol(symbol, Modifier::TpOff), 0) },
                            Type::Void,
                        ),
                    ],
                );
            }
            TlsModel::InitialExec => {
                self.load_thread_pointer(result);
                self.emit(
                    Mnemonic::Add,
                    [
                        Update(result, Type::I64),
                        Memory(Address::at(Anchor::Symbol(symbol, Modifier::GotTpOff), 0), Type::I64),
                    ],
                );
            }
            TlsModel::GlobalDynamic | TlsModel::LocalDynamic => {
                self.code.needs.makes_calls = true;
                self.push(Instruction::on_one(
                    Action::Machine(Operation::FindThreadLocal(symbol)),
                    Register::NONE,
                    Role::Unused,
                ));
                self.implies(Implicit { reads: Registers::EMPTY, writes: CLOBBERED_BY_CALLS });
                self.copy(Type::I64, result, RAX);
            }
        }
    }

    pub(super) fn special(&mut self, value: Value, special: Special) {
        let result = self.result(value);
        self.code.needs.frame_pointer |= special == Special::FramePointer;
        match special {
            Special::ThreadPointer => self.load_thread_pointer(result),
            Special::StackPointer => self.take_address(result, Type::I64, Address::at(Anchor::StackPointer, 0)),
            Special::FramePointer => self.take_address(result, Type::I64, Address::at(Anchor::FramePointer, 0)),
        }
    }

    pub(super) fn allocate(&mut self, value: Value, size: Value) {
        self.code.needs.moves_stack = true;
        if self.options.probe_stack {
            let remaining = self.temporary(Type::I64);
            self.copy_value(remaining, size);
            self.push(Instruction::on_one(Action::Machine(Operation::ProbeStack), remaining, Role::Update));
        } else {
            let size = self.register_or_immediate(size);
            self.emit_pair(Mnemonic::Sub, Update(RSP, Type::I64), size);
        }
        let result = self.result(value);
        self.take_address(result, Type::I64, Address::at(Anchor::AboveOutgoing, 0));
    }

    pub(super) fn restore_stack(&mut self, saved: Value) {
        self.code.needs.moves_stack = true;
        let saved = self.read(saved);
        self.emit_pair(Mnemonic::Mov, Write(RSP, Type::I64), saved);
    }
}
