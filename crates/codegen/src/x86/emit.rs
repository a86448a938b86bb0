//! From allocated instructions to the assembler's.

use super::X86;
use super::condition::Flags;
use super::operation::{self, Address, Anchor, Operand, Operation, Plain, widened};
use super::registers::{self, RAX, RBP, RBX, RCX, RDI, RSP};
use super::vector::{self, Fourth};
use crate::code::{Action, Instruction};
use crate::emit::{CallSite, Emitter};
use crate::machine::Machine;
use crate::register::Register;
use asm::stream::{Directive, Frame};
use base::Result;
use ir::{CallTraits, Op, Reach, Type};
use isa::x86::{self, Memory, Mnemonic, RegisterClass};
use isa::{Modifier, Symbol, Value};
use target::{CodeModel, Cpu};

const RIP: x86::Register = x86::Register { class: RegisterClass::InstructionPointer, number: 0 };

/// Where the exception is left by a call that catches one.
pub const EXCEPTION: Register = RCX;

impl<const BITS: u32> Emitter<'_, '_, X86<BITS>> {
    pub(super) const WORD: Type = X86::<BITS>::WORD;
    /// fs or gs, which starts at the thread pointer.
    const THREAD: x86::Register =
        x86::Register { class: RegisterClass::Segment, number: if BITS == 64 { 4 } else { 5 } };
    #[inline]
    pub(super) fn instruction(&mut self, instruction: &Instruction<Operation>) -> Result<()> {
        let [first, second, ..] = instruction.registers;
        match instruction.action {
            Action::Machine(Operation::Plain(ref plain)) => self.plain(plain, &instruction.registers),
            Action::Copy(ty) => {
                let mnemonic = if ty.is_integer() { Mnemonic::Mov } else { Mnemonic::Movaps };
                self.write(mnemonic, [Operand::Write(first, widened(ty)), Operand::Read(second, widened(ty))]);
            }
            Action::Materialize { value, keeps_flags } => self.materialize(first, value, keeps_flags),
            Action::Spill(slot, ty) => {
                let (address, ty) = (Address::at(Anchor::Slot(slot), 0), ty.max(Self::WORD));
                self.write(operation::storer(ty), [Operand::Memory(address, ty), Operand::Read(second, ty)]);
            }
            Action::Reload(slot, ty) => self.load(first, Address::at(Anchor::Slot(slot), 0), ty.max(Self::WORD)),
            Action::Machine(Operation::Call { symbol, traits, popped }) => self.call(symbol, first, traits, popped),
            Action::Machine(Operation::FindTable) => self.find_table(first),
            Action::Machine(Operation::FindThreadLocal(symbol)) => self.find_thread_local(symbol),
            Action::Machine(Operation::ProbeStack) => self.probe_stack(first),
            Action::Machine(Operation::Assembly(index)) => {
                return self.assembly(&self.code.extra.statements[index as usize]);
            }
            Action::Machine(Operation::ZeroVector) => self.zero_vector(first),
            Action::Marker => {}
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn write<const N: usize>(&mut self, mnemonic: Mnemonic, operands: [Operand; N]) {
        let instruction = operation::instruction(mnemonic, operands);
        if let Action::Machine(Operation::Plain(plain)) = &instruction.action {
            self.plain(plain, &instruction.registers);
        }
    }

    pub(super) fn bare(&mut self, mnemonic: Mnemonic) {
        self.write(mnemonic, []);
    }

    pub(super) fn load(&mut self, register: Register, address: Address, ty: Type) {
        self.write(operation::storer(ty), [Operand::Write(register, ty), Operand::Memory(address, ty)]);
    }

    fn plain(&mut self, plain: &Plain, registers: &[Register; 4]) {
        let mut output = x86::Instruction::new(
            plain.mnemonic,
            [plain.operands[0], plain.operands[1], plain.operands[2], x86::Operand::None],
        );
        (output.prefixes, output.immediate) = (plain.prefixes, Value::number(plain.immediate.into()));
        let mut has_memory = false;
        for operand in &mut output.operands[..3] {
            match operand {
                x86::Operand::Register(register) if register.class != RegisterClass::X87 => {
                    register.number = registers[usize::from(register.number & 3)].0 as u8 & 15;
                }
                _ => has_memory |= *operand == x86::Operand::Memory,
            }
        }
        if has_memory {
            let [base, index] =
                [registers[2], registers[3]].map(|register| (register != Register::NONE).then_some(register));
            let address =
                Address { anchor: plain.anchor, base, index, scale: plain.scale, displacement: plain.displacement };
            output.memory = Memory { size: plain.memory_size, ..self.memory(address) };
        }
        if plain.fourth != Fourth::None {
            output.operands[3] = plain.fourth.operand(output.operands[0], registers);
        }
        if self.function.traits.cpu.includes(Cpu::AVX) {
            vector::convert_to_vex(&mut output);
        }
        self.unit.stream.x86(&output);
    }

    #[inline]
    pub(super) fn memory(&mut self, address: Address) -> Memory {
        let whole = |register| registers::named(register, Self::WORD);
        let (base, index, number) =
            (address.base.map(whole), address.index.map(whole), i64::from(address.displacement));
        let mut memory =
            Memory { base, index, scale: address.scale, displacement: Value::number(number), ..Memory::default() };
        let (register, offset) = match address.anchor {
            Anchor::None => return memory,
            Anchor::Slot(slot) => self.in_frame(self.frame.slots[slot]),
            Anchor::Incoming => self.in_frame(0),
            Anchor::StackPointer => (RSP, 0),
            Anchor::AboveOutgoing => (RSP, self.frame.outgoing as i32),
            Anchor::FramePointer => (RBP, 0),
            anchor => return self.outside_frame(anchor, memory),
        };
        memory.base = Some(whole(register));
        memory.displacement.addend += i64::from(offset);
        memory
    }

    /// The register and displacement for an offset from the CFA.
    #[inline]
    pub(super) fn in_frame(&self, offset: i32) -> (Register, i32) {
        if self.frame.has_frame_pointer {
            (RBP, offset + 2 * Self::WORD.size() as i32)
        } else {
            (RSP, offset + self.frame.size as i32)
        }
    }

    fn outside_frame(&mut self, anchor: Anchor, memory: Memory) -> Memory {
        let (symbol, modifier) = match anchor {
            Anchor::Symbol(symbol, modifier) => (self.unit.symbol(symbol), modifier),
            Anchor::ThreadLocal(symbol) => {
                (self.unit.symbol(symbol), if BITS == 64 { Modifier::TpOff } else { Modifier::NtpOff })
            }
            Anchor::Constant(value) => (self.constant(value), Modifier::None),
            Anchor::SignMask { ty, inverted } => {
                let sign = 1u128 << (ty.bits() - 1);
                (self.unit.constant([if inverted { !sign } else { sign }, 0], 16), Modifier::None)
            }
            Anchor::JumpTable(block) => (self.jump_table(block), Modifier::None),
            _ => return Memory { segment: Some(Self::THREAD), ..memory },
        };
        let is_from_table =
            BITS == 32 && modifier == Modifier::None && self.unit.options.code_model != CodeModel::Fixed;
        let modifier = if is_from_table { Modifier::GotOff } else { modifier };
        let memory = Memory { displacement: Value { symbol: Some(symbol), modifier, ..memory.displacement }, ..memory };
        match anchor {
            Anchor::ThreadLocal(_) => Memory { segment: Some(Self::THREAD), ..memory },
            _ if BITS == 32 || memory.base.is_some() || memory.index.is_some() => memory,
            _ => Memory { base: Some(RIP), ..memory },
        }
    }

    fn constant(&mut self, value: ir::Value) -> Symbol {
        self.unit.constant(self.function.bits(value), self.function.ty(value).size().next_power_of_two())
    }

    fn materialize(&mut self, register: Register, value: ir::Value, keeps_flags: bool) {
        let ty = self.function.ty(value);
        let lea = |emitter: &mut Self, address| {
            emitter.write(Mnemonic::Lea, [Operand::Write(register, Self::WORD), Operand::Memory(address, Type::Void)])
        };
        match self.function.op(value) {
            Op::Undefined => {}
            Op::Constant(number) if ty.is_integer() => self.integer(
                register,
                if ty == Type::I64 { number } else { Type::I32.unsigned(number) as i64 },
                keeps_flags,
            ),
            Op::Constant(0) => self.zero_vector(register),
            Op::WideConstant(id) if self.function.wide_constants[id] == [0; 2] => self.zero_vector(register),
            Op::Slot(slot) => lea(self, Address::at(Anchor::Slot(slot), 0)),
            Op::Parameter => {
                let offset =
                    self.function.stack_offset_of(value).expect("only a parameter on the stack is fetched again");
                self.load(register, Address::at(Anchor::Incoming, offset as i32), widened(ty));
            }
            Op::Address { symbol, reach, offset } if reach == Reach::Direct || BITS == 32 => {
                lea(self, Address::at(Anchor::Symbol(symbol, Modifier::None), offset))
            }
            Op::Address { symbol, offset, .. } => {
                self.load(register, Address::at(Anchor::Symbol(symbol, Modifier::GotPcRel), 0), Self::WORD);
                if offset != 0 {
                    lea(self, Address::based(register, offset));
                }
            }
            _ => self.load(register, Address::at(Anchor::Constant(value), 0), ty),
        }
    }

    fn zero_vector(&mut self, register: Register) {
        self.write(Mnemonic::Xorps, [Operand::Write(register, Type::V128), Operand::Read(register, Type::V128)]);
    }

    /// Writing 32 bits clears the other 32, in a shorter instruction.
    fn integer(&mut self, register: Register, number: i64, keeps_flags: bool) {
        if number == 0 && !keeps_flags {
            return self
                .write(Mnemonic::Xor, [Operand::Write(register, Type::I32), Operand::Read(register, Type::I32)]);
        }
        let (ty, number) =
            u32::try_from(number).map_or((Type::I64, number), |short| (Type::I32, (short as i32).into()));
        self.with_immediate(Mnemonic::Mov, registers::named(register, ty), Value::number(number));
    }

    fn with_immediate(&mut self, mnemonic: Mnemonic, register: x86::Register, immediate: Value) {
        let operands =
            [x86::Operand::Register(register), x86::Operand::Immediate, x86::Operand::None, x86::Operand::None];
        self.unit.stream.x86(&x86::Instruction { immediate, ..x86::Instruction::new(mnemonic, operands) });
    }

    /// Only a call can tell 32-bit code where it is. The assembler measures the table's distance from the
    /// start of the addition, which is one byte on.
    pub(super) fn find_table(&mut self, register: Register) {
        let next = self.unit.stream.temporary();
        self.jump(Mnemonic::Call, next);
        self.unit.directive(Directive::Label(next));
        self.describe_stack(4);
        self.write(Mnemonic::Pop, [Operand::Write(register, Self::WORD)]);
        self.describe_stack(0);
        let table = Value::symbol(self.unit.stream.symbol(b"_GLOBAL_OFFSET_TABLE_"));
        self.with_immediate(Mnemonic::Add, registers::named(register, Self::WORD), table.plus(1));
    }

    /// Tells the unwinder that the stack pointer is this far below its usual place.
    fn describe_stack(&mut self, extra: i64) {
        if !self.frame.has_frame_pointer {
            self.unwind(Frame::CfaOffset(i64::from(self.frame.size) + extra));
        }
    }

    pub(super) fn jump(&mut self, mnemonic: Mnemonic, target: Symbol) {
        self.transfer(mnemonic, Value::symbol(target));
    }

    fn transfer(&mut self, mnemonic: Mnemonic, immediate: Value) {
        let operands = [x86::Operand::Target, x86::Operand::None, x86::Operand::None, x86::Operand::None];
        self.unit.stream.x86(&x86::Instruction { immediate, ..x86::Instruction::new(mnemonic, operands) });
    }

    pub(super) fn branch(&mut self, flags: Flags, target: Symbol) {
        let unordered = match flags {
            Flags::FloatEqual => self.unit.stream.temporary(),
            Flags::FloatNotEqual => target,
            _ => return self.jump(flags.jump(), target),
        };
        self.jump(Mnemonic::Jp, unordered);
        self.jump(flags.jump(), target);
        if unordered != target {
            self.unit.directive(Directive::Label(unordered));
        }
    }

    fn call(&mut self, symbol: Option<(ir::Symbol, Reach)>, register: Register, traits: CallTraits, popped: u16) {
        let transfer = |emitter: &mut Self, mnemonic| match symbol {
            None => emitter.write(mnemonic, [Operand::Read(register, Self::WORD)]),
            Some((symbol, _)) if register != Register::NONE => {
                let entry = Address { base: Some(register), ..Address::at(Anchor::Symbol(symbol, Modifier::Got), 0) };
                emitter.write(mnemonic, [Operand::Memory(entry, Self::WORD)]);
            }
            Some((symbol, Reach::Indirect)) if BITS == 64 && emitter.unit.options.no_plt => {
                emitter.write(
                    mnemonic,
                    [Operand::Memory(Address::at(Anchor::Symbol(symbol, Modifier::GotPcRel), 0), Self::WORD)],
                );
            }
            Some((symbol, reach)) => {
                let modifier = if reach == Reach::Direct { Modifier::None } else { Modifier::Plt };
                let target = Value { modifier, ..Value::symbol(emitter.unit.symbol(symbol)) };
                emitter.transfer(mnemonic, target);
            }
        };
        if traits.is_tail() {
            // r11 holds an indirect callee, and r10 may hold a direct one's static chain.
            let scratch = if symbol.is_some() || BITS == 32 { Self::SCRATCH } else { registers::R10 };
            return self.leave(scratch, |emitter| transfer(emitter, Mnemonic::Jmp));
        }
        let start = traits.catches().then(|| self.unit.label_here());
        transfer(self, Mnemonic::Call);
        if self.function.traits.calls_returns_twice {
            self.landing();
        }
        if popped > 0 {
            self.describe_stack(-i64::from(popped));
            self.write(Mnemonic::Sub, [Operand::Update(RSP, Self::WORD), Operand::Immediate(popped.into())]);
            self.describe_stack(0);
        }
        if let Some(start) = start {
            self.catch(start);
        }
    }

    /// The unwinder restores the preserved registers before it lands, so an exception looks just like a
    /// return, except for what it leaves in rax.
    fn catch(&mut self, start: Symbol) {
        let (end, joined) = (self.unit.label_here(), self.unit.stream.temporary());
        self.integer(EXCEPTION, 0, false);
        self.jump(Mnemonic::Jmp, joined);
        let landing = self.unit.label_here();
        self.landing();
        self.write(Mnemonic::Mov, [Operand::Write(EXCEPTION, Self::WORD), Operand::Read(RAX, Self::WORD)]);
        self.unit.directive(Directive::Label(joined));
        self.call_sites.push(CallSite { start, end, landing });
    }

    pub(super) fn call_by_name(&mut self, name: &str) {
        let modifier = if self.unit.options.code_model == CodeModel::Fixed { Modifier::None } else { Modifier::Plt };
        let target = Value { modifier, ..Value::symbol(self.unit.stream.symbol(name.as_bytes())) };
        self.transfer(Mnemonic::Call, target);
    }

    /// The pair is padded to the length that a linker needs to replace it with a quicker one.
    fn find_thread_local(&mut self, symbol: ir::Symbol) {
        if BITS == 32 {
            let argument = Address { index: Some(RBX), ..Address::at(Anchor::Symbol(symbol, Modifier::TlsGd), 0) };
            self.write(Mnemonic::Lea, [Operand::Write(RAX, Self::WORD), Operand::Memory(argument, Type::Void)]);
            let routine = Value::symbol(self.unit.stream.symbol(b"___tls_get_addr"));
            return self.transfer(Mnemonic::Call, Value { modifier: Modifier::Plt, ..routine });
        }
        self.unit.directive(Directive::Bytes(&[0x66]));
        let argument = Address::at(Anchor::Symbol(symbol, Modifier::TlsGd), 0);
        self.write(Mnemonic::Lea, [Operand::Write(RDI, Self::WORD), Operand::Memory(argument, Type::Void)]);
        self.unit.directive(Directive::Bytes(&[0x66, 0x66, 0x48]));
        self.call_by_name("__tls_get_addr");
    }
}
