//! Instructions that the program has asked for by name.
//!
//! The IR gives a mnemonic and its sources. Where the result goes is found by asking the assembler's
//! table which forms exist: one with a destination of its own, as most have with AVX; one that
//! overwrites its first source; or one that also takes its last source from xmm0.

use crate::code::Implicit;
use crate::register::Registers;
use crate::select::Selector;
use crate::x86::condition::Flags;
use crate::x86::operation::Anchor;
use crate::x86::operation::Operand::{self, Immediate, Memory, Read, Update, Write};
use crate::x86::registers::{RAX, RCX, RDX, XMM0};
use crate::x86::{X86, vector};
use base::error;
use intrinsics::{Opcode, OperandKind};
use ir::{Argument, Op, Type, Value};
use isa::x86::{self, Mnemonic};
use smallvec::SmallVec;
use target::Cpu;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Register(Value),
    /// A load or a constant, which the instruction reads for itself.
    Folded(Value),
    /// The memory at an address.
    Pointed(Value),
    Immediate(u8),
    /// An integer that goes in a vector register.
    Count(Value),
}

/// An instruction whose form is being chosen.
struct Choice {
    mnemonic: Mnemonic,
    is_vex: bool,
    /// The type of its destination operand, if it has one.
    destination: Option<Type>,
    sources: SmallVec<[Source; 3]>,
}

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    pub(super) fn intrinsic(&mut self, value: Value, opcode: Opcode, operands: [Option<Value>; 3]) {
        if let (Opcode::CAST, Some(operand)) = (opcode, operands[0]) {
            let result = self.result(value);
            return self.copy_value(result, operand);
        } else if opcode.condition().is_some() {
            return self.truth(value);
        }
        let (mut choice, ty) = (self.choice(opcode, operands), self.ty(value));
        choice.destination = Some(ty).filter(|&ty| ty != Type::Void);
        match choice.mnemonic {
            Mnemonic::Rdtsc | Mnemonic::Xgetbv => self.read_halves(value, choice.mnemonic, operands[0]),
            Mnemonic::Vzeroupper | Mnemonic::Vzeroall => self.clear_vectors(choice.mnemonic, Registers::EMPTY),
            _ if ty == Type::Void => self.finish(choice, None),
            _ if self.exists(&choice) => {
                let result = self.result(value);
                self.finish(choice, Some(Write(result, ty)));
            }
            _ => self.overwrite_first(value, choice),
        }
    }

    /// Emits an instruction that only sets the flags.
    pub(super) fn intrinsic_test(&mut self, opcode: Opcode, operands: [Option<Value>; 3]) -> Flags {
        let choice = self.choice(opcode, operands);
        self.finish(choice, None);
        match opcode.condition() {
            Some("b") => Flags::Below,
            Some("a") => Flags::Above,
            _ => Flags::Equal,
        }
    }

    fn choice(&mut self, opcode: Opcode, operands: [Option<Value>; 3]) -> Choice {
        let plain = Mnemonic::named(opcode.mnemonic().as_bytes()).expect("the table names only real instructions");
        let mnemonic = vector::vex_form(plain).filter(|_| self.function.traits.cpu.includes(Cpu::AVX)).unwrap_or(plain);
        let kinds = opcode.operands().zip(operands.into_iter().flatten());
        let mut sources: SmallVec<_> = kinds.map(|(kind, operand)| self.source(opcode, kind, operand)).collect();
        let is_vex = mnemonic.name().starts_with('v');
        if let (true, &[Source::Register(left), Source::Register(right)]) = (opcode.is_commutative(), &sources[..]) {
            let rank = |value| match () {
                () if self.can_fold(value, is_vex) => 3,
                () if self.goes_round(value) => 0,
                () => 1 + u8::from(!self.is_private(value)),
            };
            if rank(left) > rank(right) {
                sources.swap(0, 1);
            }
        }
        Choice { mnemonic, is_vex, destination: None, sources }
    }

    fn source(&mut self, opcode: Opcode, kind: OperandKind, operand: Value) -> Source {
        match (kind, self.function.constant(operand)) {
            (OperandKind::Register, _) => Source::Register(operand),
            (OperandKind::Memory, _) => Source::Pointed(operand),
            (OperandKind::Count, Some(count)) => Source::Immediate(count.try_into().unwrap_or(u8::MAX)),
            (OperandKind::Count, None) => Source::Count(operand),
            (OperandKind::Immediate, Some(number @ -128..=255)) => Source::Immediate(number as u8),
            (OperandKind::Immediate, _) => {
                let (file, name) = (self.options.source.escape_ascii(), opcode.mnemonic());
                self.error = Some(error!("in {file}, the intrinsic for '{name}' needs a constant of 8 bits"));
                Source::Immediate(0)
            }
        }
    }

    fn overwrite_first(&mut self, value: Value, mut choice: Choice) {
        let Source::Register(first) = choice.sources.remove(0) else { unreachable!("a first source is a register") };
        // The result may be only the low lane of what the instruction works on.
        let (ty, result) = (self.ty(value).max(self.ty(first)), self.result(value));
        let working = if ty == self.ty(value) { result } else { self.temporary(ty) };
        self.copy_value(working, first);
        let in_xmm0 = if self.exists(&choice) { None } else { choice.sources.pop() };
        if let Some(Source::Register(last)) = in_xmm0 {
            self.copy_value(XMM0, last);
        }
        self.finish(choice, Some(Update(working, ty)));
        if in_xmm0.is_some() {
            self.implies(Implicit { reads: Registers::of(&[XMM0]), writes: Registers::EMPTY });
        }
        if working != result {
            self.copy(ty, result, working);
        }
    }

    fn finish(&mut self, mut choice: Choice, destination: Option<Operand>) {
        self.fold_last_source(&mut choice);
        let sources = choice.sources.iter().map(|&source| self.operand_for(source));
        let operands: SmallVec<[Operand; 4]> = destination.into_iter().chain(sources).collect();
        self.push(vector::instruction(choice.mnemonic, &operands));
    }

    /// An address takes two of an instruction's four registers.
    fn fold_last_source(&self, choice: &mut Choice) {
        let Some(index) = choice.sources.iter().rposition(|source| !matches!(source, Source::Immediate(_))) else {
            return;
        };
        if let Source::Register(last) = choice.sources[index]
            && index + usize::from(choice.destination.is_some()) <= 2
            && !choice.sources.iter().any(|source| matches!(source, Source::Pointed(_)))
            && self.can_fold(last, choice.is_vex)
        {
            choice.sources[index] = Source::Folded(last);
            if !self.exists(choice) {
                choice.sources[index] = Source::Register(last);
            }
        }
    }

    /// Without VEX, a vector in memory must be aligned.
    fn can_fold(&self, value: Value, is_vex: bool) -> bool {
        let is_aligned = |(address, offset): (Value, i32)| {
            matches!(self.op(address), Op::Slot(slot) if self.function.slots[slot].align >= 16) && offset % 16 == 0
        };
        match self.op(value) {
            Op::WideConstant(id) => self.function.wide_constants[id] != [0; 2],
            _ => {
                self.foldable_load(value).is_some_and(|load| is_vex || self.ty(value) < Type::V128 || is_aligned(load))
            }
        }
    }

    fn exists(&self, choice: &Choice) -> bool {
        let (register, mut memory_size) = (|ty| x86::Operand::Register(vector::any_register(ty)), 0);
        let sources = choice.sources.iter().map(|&source| match source {
            Source::Register(value) => register(self.ty(value)),
            Source::Count(_) => register(Type::V128),
            Source::Immediate(_) => x86::Operand::Immediate,
            Source::Pointed(_) => x86::Operand::Memory,
            Source::Folded(value) => {
                memory_size = self.ty(value).size() as u8;
                x86::Operand::Memory
            }
        });
        let operands: SmallVec<[_; 4]> = choice.destination.map(register).into_iter().chain(sources).collect();
        vector::exists(choice.mnemonic, &operands, memory_size)
    }

    fn operand_for(&mut self, source: Source) -> Operand {
        match source {
            Source::Register(value) => self.read(value),
            Source::Folded(value) => self
                .in_memory(value)
                .unwrap_or_else(|| Memory(self.anchored(Anchor::Constant(value), 0), self.ty(value))),
            Source::Pointed(address) => Memory(self.address(address, 0), Type::Void),
            Source::Immediate(number) => Immediate(number.into()),
            Source::Count(value) => {
                let (vector, count) = (self.temporary(Type::V128), self.read(value));
                self.emit_pair(Mnemonic::Movd, Write(vector, Type::V128), count);
                Read(vector, Type::V128)
            }
        }
    }

    /// These take their operand, if any, in ecx, and leave their result in edx and eax.
    fn read_halves(&mut self, value: Value, mnemonic: Mnemonic, operand: Option<Value>) {
        operand.into_iter().for_each(|operand| self.copy_value(RCX, operand));
        self.emit(mnemonic, []);
        let reads = if operand.is_some() { Registers::of(&[RCX]) } else { Registers::EMPTY };
        self.implies(Implicit { reads, writes: Registers::of(&[RAX, RDX]) });
        if BITS == 32 {
            return self.take_words(value, &[RAX, RDX]);
        }
        let (result, high) = (self.result(value), self.temporary(Type::I64));
        self.copy(Type::I64, result, RAX);
        self.copy(Type::I64, high, RDX);
        self.emit(Mnemonic::Shl, [Update(high, Type::I64), Immediate(32)]);
        self.emit(Mnemonic::Or, [Update(result, Type::I64), Read(high, Type::I64)]);
    }

    /// Code without AVX runs slowly while any ymm register has its upper half in use, so those are
    /// cleared before control leaves a function, unless one is being passed. `used` hold what is.
    #[inline]
    pub(super) fn clear_upper_halves(&mut self, passed: &[Argument], used: Registers) {
        if self.code.needs.wide_vectors && passed.iter().all(|argument| self.ty(argument.value) != Type::V256) {
            self.clear_vectors(Mnemonic::Vzeroupper, used);
        }
    }

    fn clear_vectors(&mut self, mnemonic: Mnemonic, kept: Registers) {
        self.emit(mnemonic, []);
        self.implies(Implicit { reads: Registers::EMPTY, writes: X86::<BITS>::VECTOR & !kept });
    }
}
