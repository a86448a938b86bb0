//! Prologues and epilogues, with the unwind rules that describe them and the checks that harden them.

use super::X86;
use super::operation::Operand::{Immediate, Memory, Read, Update, Write};
use super::operation::{Address, Anchor};
use super::registers::{R11, RBP, RBX, RSI, RSP};
use crate::emit::Emitter;
use crate::prologue::PAGE;
use crate::register::Register;
use asm::stream::{Directive, Frame};
use ir::Type::Void;
use isa::x86::Mnemonic;

impl<const BITS: u32> Emitter<'_, '_, X86<BITS>> {
    const WORD_SIZE: i64 = BITS as i64 / 8;
    /// Where the C library keeps the canary's value, from the thread pointer.
    const CANARY_OFFSET: i32 = 5 * Self::WORD_SIZE as i32;
    /// A register for the edges of a function. In 32-bit code, the selector has had it saved.
    pub(super) const SCRATCH: Register = if BITS == 64 { R11 } else { RSI };

    pub(super) fn landing(&mut self) {
        if self.unit.options.protect_branches {
            self.bare(if BITS == 64 { Mnemonic::Endbr64 } else { Mnemonic::Endbr32 });
        }
    }

    pub(super) fn prologue(&mut self) {
        let mut depth = Self::WORD_SIZE;
        if self.frame.has_frame_pointer {
            self.save(RBP, &mut depth, true);
            self.write(Mnemonic::Mov, [Write(RBP, Self::WORD), Read(RSP, Self::WORD)]);
            self.unwind(Frame::CfaRegister(X86::<BITS>::to_dwarf(RBP)));
        }
        self.frame.saved.iter().for_each(|register| self.save(register, &mut depth, !self.frame.has_frame_pointer));
        self.grow_stack();
        if let Some(canary) = self.canary() {
            self.load(Self::SCRATCH, Address::at(Anchor::ThreadPointer, Self::CANARY_OFFSET), Self::WORD);
            self.write(Mnemonic::Mov, [Memory(canary, Self::WORD), Read(Self::SCRATCH, Self::WORD)]);
            self.write(Mnemonic::Xor, [Write(Self::SCRATCH, Self::WORD), Read(Self::SCRATCH, Self::WORD)]);
        }
    }

    fn save(&mut self, register: Register, depth: &mut i64, moves_cfa: bool) {
        self.write(Mnemonic::Push, [Read(register, Self::WORD)]);
        *depth += Self::WORD_SIZE;
        if moves_cfa {
            self.unwind(Frame::CfaOffset(*depth));
        }
        self.unwind(Frame::Offset { register: X86::<BITS>::to_dwarf(register), offset: -*depth });
    }

    pub(super) fn describe_frame(&mut self, has_frame: bool) {
        let (base, offset) = if has_frame { self.in_frame(0) } else { (RSP, Self::WORD_SIZE as i32) };
        self.define_cfa(base, offset);
        let pushed = self.frame.has_frame_pointer.then_some(RBP).into_iter().chain(self.frame.saved.iter());
        self.describe_saves(pushed.zip((2..).map(|depth| -(Self::WORD_SIZE as i32) * depth)), has_frame);
    }

    fn grow_stack(&mut self) {
        let bytes = self.frame.size - self.frame.pushed;
        if self.probes_in_loop(bytes) {
            self.write(Mnemonic::Mov, [Write(Self::SCRATCH, Self::WORD), Immediate(bytes as i32)]);
            return self.probe_stack(Self::SCRATCH);
        }
        let lower = |emitter: &mut Self, bytes: u32| {
            emitter.write(Mnemonic::Sub, [Update(RSP, Self::WORD), Immediate(bytes as i32)]);
            bytes
        };
        self.lower_stack(self.frame.pushed, lower, Self::touch_stack);
    }

    fn touch_stack(&mut self) {
        self.write(Mnemonic::Or, [Memory(Address::at(Anchor::StackPointer, 0), Self::WORD), Immediate(0)]);
    }

    pub(super) fn probe_stack(&mut self, bytes: Register) {
        let (again, rest) = (self.unit.label_here(), self.unit.stream.temporary());
        self.write(Mnemonic::Cmp, [Read(bytes, Self::WORD), Immediate(PAGE as i32)]);
        self.jump(Mnemonic::Jb, rest);
        self.write(Mnemonic::Sub, [Update(RSP, Self::WORD), Immediate(PAGE as i32)]);
        self.touch_stack();
        self.write(Mnemonic::Sub, [Update(bytes, Self::WORD), Immediate(PAGE as i32)]);
        self.jump(Mnemonic::Jmp, again);
        self.unit.directive(Directive::Label(rest));
        self.write(Mnemonic::Sub, [Update(RSP, Self::WORD), Read(bytes, Self::WORD)]);
        self.touch_stack();
    }

    fn canary(&self) -> Option<Address> {
        self.frame.canary.map(|offset| Address::at(Anchor::Incoming, offset))
    }

    pub(super) fn return_to_caller(&mut self) {
        self.leave(Self::SCRATCH, |emitter| match emitter.code.extra.popped {
            0 => emitter.bare(Mnemonic::Ret),
            bytes => emitter.write(Mnemonic::Ret, [Immediate(bytes.into())]),
        });
    }

    /// Takes the frame down, and has `depart` write the return or the tail call, which must not need `scratch`.
    pub(super) fn leave(&mut self, scratch: Register, depart: impl FnOnce(&mut Self)) {
        if !self.has_frame {
            return depart(self);
        } else if let Some(canary) = self.canary() {
            let smashed = self.smashed_stack_label();
            self.load(scratch, canary, Self::WORD);
            self.write(
                Mnemonic::Sub,
                [
                    Update(scratch, Self::WORD),
                    Memory(Address::at(Anchor::ThreadPointer, Self::CANARY_OFFSET), Self::WORD),
                ],
            );
            self.jump(Mnemonic::Jne, smashed);
        }
        self.epilogue(|emitter| {
            if emitter.frame.has_frame_pointer {
                emitter.drop_anchored_frame()
            } else {
                emitter.drop_floating_frame()
            }
            depart(emitter);
        });
    }

    fn drop_anchored_frame(&mut self) {
        if self.frame.saved.is_empty() && (self.frame.size > self.frame.pushed || self.code.needs.moves_stack) {
            self.bare(Mnemonic::Leave);
        } else {
            if self.frame.size > self.frame.pushed || self.code.needs.moves_stack {
                self.write(
                    Mnemonic::Lea,
                    [Write(RSP, Self::WORD), Memory(Address::at(Anchor::Incoming, -(self.frame.pushed as i32)), Void)],
                );
            }
            for register in self.saved_in_reverse().chain([RBP]) {
                self.write(Mnemonic::Pop, [Write(register, Self::WORD)]);
            }
        }
        self.define_cfa(RSP, Self::WORD_SIZE as i32);
    }

    fn drop_floating_frame(&mut self) {
        let mut depth = i64::from(self.frame.pushed);
        if self.frame.size > self.frame.pushed {
            self.write(
                Mnemonic::Add,
                [Update(RSP, Self::WORD), Immediate((self.frame.size - self.frame.pushed) as i32)],
            );
            self.unwind(Frame::CfaOffset(depth));
        }
        for register in self.saved_in_reverse() {
            self.write(Mnemonic::Pop, [Write(register, Self::WORD)]);
            depth -= Self::WORD_SIZE;
            self.unwind(Frame::CfaOffset(depth));
        }
    }

    fn saved_in_reverse(&self) -> impl Iterator<Item = Register> + use<BITS> {
        let saved = self.frame.saved;
        (0..16).rev().map(Register).filter(move |&register| saved.contains(register))
    }

    pub(super) fn report_smashed_stack(&mut self) {
        if let Some(label) = self.stack_smashed {
            self.unit.directive(Directive::Label(label));
            if BITS == 32 && self.unit.options.code_model != target::CodeModel::Fixed {
                self.find_table(RBX);
            }
            self.call_by_name("__stack_chk_fail");
        }
    }
}
