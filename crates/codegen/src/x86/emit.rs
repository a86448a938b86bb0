//! From allocated instructions to the assembler's.

use super::X86;
use super::condition::Flags;
use super::operation::{self, Address, Anchor, Operand, Operation, Plain, widened};
use super::registers::{self, RAX, RBP, RCX, RDI, RSP};
use super::vector::{self, Fourth};
use crate::code::{Action, Instruction};
use crate::emit::{CallSite, Emitter};
use crate::register::Register;
use asm::stream::Directive;
use base::Result;
use ir::{CallTraits, Op, Reach, Type};
use isa::x86::{self, Memory, Mnemonic, RegisterClass};
use isa::{Modifier, Symbol, Value};
use target::{CodeModel, Cpu};

const RIP: x86::Register = x86::Register { class: RegisterClass::InstructionPointer, number: 0 };
const FS: x86::Register = x86::Register { class: RegisterClass::Segment, number: 4 };

/// Where the exception is left by a call that catches one.
pub const EXCEPTION: Register = RCX;

impl Emitter<'_, '_, X86> {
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
                let (address, ty) = (Address::at(Anchor::Slot(slot), 0), ty.max(Type::I64));
                self.write(operation::storer(ty), [Operand::Memory(address, ty), Operand::Read(second, ty)]);
            }
            Action::Reload(slot, ty) => self.load(first, Address::at(Anchor::Slot(slot), 0), ty.max(Type::I64)),
            Action::Machine(Operation::Call { symbol, traits }) => self.call(symbol, first, traits),
            Action::Machine(Operation::FindThreadLocal(symbol)) => self.find_thread_local(symbol),
            Action::Machine(Operation::ProbeStack) => self.probe_stack(first),
            Action::Machine(Operation::Assembly(index)) => return self.assembly(&self.code.extra[index as usize]),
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
        let whole = |register| registers::named(register, Type::I64);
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
        if self.frame.has_frame_pointer { (RBP, offset + 16) } else { (RSP, offset + self.frame.size as i32) }
    }

    fn outside_frame(&mut self, anchor: Anchor, memory: Memory) -> Memory {
        let (symbol, modifier) = match anchor {
            Anchor::Symbol(symbol, modifier) => (self.unit.symbol(symbol), modifier),
            Anchor::ThreadLocal(symbol) => (self.unit.symbol(symbol), Modifier::TpOff),
            Anchor::Constant(value) => (self.constant(value), Modifier::None),
            Anchor::SignMask { ty, inverted } => {
                let sign = 1u128 << (ty.bits() - 1);
                (self.unit.constant([if inverted { !sign } else { sign }, 0], 16), Modifier::None)
            }
            Anchor::JumpTable(block) => (self.jump_table(block), Modifier::None),
            _ => return Memory { segment: Some(FS), ..memory },
        };
        let memory = Memory { displacement: Value { symbol: Some(symbol), modifier, ..memory.displacement }, ..memory };
        match anchor {
            Anchor::ThreadLocal(_) => Memory { segment: Some(FS), ..memory },
            _ if memory.base.is_some() || memory.index.is_some() => memory,
            _ => Memory { base: Some(RIP), ..memory },
        }
    }

    fn constant(&mut self, value: ir::Value) -> Symbol {
        let ty = self.function.ty(value);
        let bits = match self.function.op(value) {
            Op::Constant(bits) => [ty.unsigned(bits).into(), 0],
            Op::WideConstant(id) => self.function.wide_constants[id],
            _ => [0; 2],
        };
        self.unit.constant(bits, ty.size().next_power_of_two())
    }

    fn materialize(&mut self, register: Register, value: ir::Value, keeps_flags: bool) {
        let ty = self.function.ty(value);
        let lea = |emitter: &mut Self, address| {
            emitter.write(Mnemonic::Lea, [Operand::Write(register, Type::I64), Operand::Memory(address, Type::Void)])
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
            Op::Address { symbol, reach: Reach::Direct, offset } => {
                lea(self, Address::at(Anchor::Symbol(symbol, Modifier::None), offset))
            }
            Op::Address { symbol, offset, .. } => {
                self.load(register, Address::at(Anchor::Symbol(symbol, Modifier::GotPcRel), 0), Type::I64);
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
        let operands = [
            x86::Operand::Register(registers::named(register, ty)),
            x86::Operand::Immediate,
            x86::Operand::None,
            x86::Operand::None,
        ];
        self.unit.stream.x86(&x86::Instruction {
            immediate: Value::number(number),
            ..x86::Instruction::new(Mnemonic::Mov, operands)
        });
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

    fn call(&mut self, symbol: Option<(ir::Symbol, Reach)>, register: Register, traits: CallTraits) {
        let transfer = |emitter: &mut Self, mnemonic| match symbol {
            None => emitter.write(mnemonic, [Operand::Read(register, Type::I64)]),
            Some((symbol, Reach::Indirect)) if emitter.unit.options.no_plt => {
                emitter.write(
                    mnemonic,
                    [Operand::Memory(Address::at(Anchor::Symbol(symbol, Modifier::GotPcRel), 0), Type::I64)],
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
            let scratch = if symbol.is_some() { super::registers::R11 } else { super::registers::R10 };
            return self.leave(scratch, |emitter| transfer(emitter, Mnemonic::Jmp));
        }
        let start = traits.catches().then(|| self.unit.label_here());
        transfer(self, Mnemonic::Call);
        if self.function.traits.calls_returns_twice {
            self.landing();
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
        self.write(Mnemonic::Mov, [Operand::Write(EXCEPTION, Type::I64), Operand::Read(RAX, Type::I64)]);
        self.unit.directive(Directive::Label(joined));
        self.call_sites.push(CallSite { start, end, landing });
    }

    pub(super) fn call_by_name(&mut self, name: &str) {
        let modifier = if self.unit.options.code_model == CodeModel::Fixed { Modifier::None } else { Modifier::Plt };
        let target = Value { modifier, ..Value::symbol(self.unit.stream.symbol(name.as_bytes())) };
        self.transfer(Mnemonic::Call, target);
    }

    /// The prefixes pad the pair to the sixteen bytes that a linker needs to replace it with a quicker one.
    fn find_thread_local(&mut self, symbol: ir::Symbol) {
        self.unit.directive(Directive::Bytes(&[0x66]));
        let argument = Address::at(Anchor::Symbol(symbol, Modifier::TlsGd), 0);
        self.write(Mnemonic::Lea, [Operand::Write(RDI, Type::I64), Operand::Memory(argument, Type::Void)]);
        self.unit.directive(Directive::Bytes(&[0x66, 0x66, 0x48]));
        self.call_by_name("__tls_get_addr");
    }
}
