//! Places for the operands of an `asm` statement.

use crate::assembly::{self, IMPOSSIBLE, Outcome, Pool, tied_to};
use crate::code::{Action, Instruction, Role};
use crate::machine::Machine;
use crate::register::{Register, Registers};
use crate::select::Selector;
use crate::x86::X86;
use crate::x86::assembly::{Bound, Statement, register_named};
use crate::x86::operation::Operand::{Read, Stacked, Write};
use crate::x86::operation::{Address, Anchor, Operation};
use crate::x86::registers::{LETTERED, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP, XMM0};
use ir::{Assembly, AssemblyId, AssemblyOperand, Op, Reach, Type, Value};
use isa::Modifier;
use isa::x86::Mnemonic;

const IDLE_CLOBBERS: &[&str] = &["flags", "fpsr", "fpcr", "dirflag", "st", "mm", "k", "xmm", "ymm", "zmm"];

const X87_DEPTH: u8 = 8;

/// The registers that a constraint allows.
fn allowed_registers<const BITS: u32>(operand: &AssemblyOperand, has_vectors: bool) -> Registers {
    let (all, vector) = (X86::<BITS>::GENERAL, if has_vectors { X86::<BITS>::VECTOR } else { Registers::EMPTY });
    let with_bytes = if BITS == 64 { all } else { LETTERED };
    let needs_byte = operand.ty == Type::I8 || operand.letters.starts_with("@cc");
    if let Some(name) = assembly::named_by(operand) {
        return Registers::of(register_named(name).as_slice()) & (all | vector | Registers::of(&[RSP]));
    }
    let is_pair = BITS == 64 && operand.ty == Type::V128 && !operand.letters.contains(['x', 'v', 'g', 'X']);
    let general = if operand.ty.size() <= 8 || is_pair {
        (if needs_byte { with_bytes } else { all }) & !Registers::of(&[RBP])
    } else {
        Registers::EMPTY
    };
    if operand.in_memory || operand.letters.is_empty() || operand.letters.starts_with("@cc") {
        return general;
    }
    let of = |letter| match letter {
        'A' if operand.ty.size() == 2 * BITS / 8 => Registers::of(&[RAX, RDX]),
        'a' | 'A' => Registers::of(&[RAX]),
        'b' => Registers::of(&[RBX]),
        'c' => Registers::of(&[RCX]),
        'd' => Registers::of(&[RDX]),
        'S' => Registers::of(&[RSI]),
        'D' => Registers::of(&[RDI]),
        'Q' => LETTERED,
        'q' => general & with_bytes,
        'R' => Registers::of(&[RAX, RBX, RCX, RDX, RSI, RDI]),
        'r' | 'l' | 'p' => general,
        'g' | 'X' if !general.is_empty() => general,
        'U' => general & !X86::<BITS>::PRESERVED,
        'z' => vector & Registers::of(&[XMM0]),
        'x' | 'v' | 'g' | 'X' if operand.ty != Type::F80 => vector,
        _ => Registers::EMPTY,
    };
    operand.letters.chars().map(of).fold(Registers::EMPTY, |all, one| all | one)
}

fn accepts_constant(letters: &str, op: Op) -> bool {
    letters.chars().any(|letter| match (letter, op) {
        ('i' | 's' | 'X', Op::Address { .. }) | ('i' | 'n' | 'X', Op::Constant(_)) => true,
        ('g' | 'e', Op::Constant(number)) => i32::try_from(number).is_ok(),
        ('Z', Op::Constant(number)) => u32::try_from(number).is_ok(),
        ('I', Op::Constant(0..32)) | ('J', Op::Constant(0..64)) | ('K', Op::Constant(-128..128)) => true,
        ('M', Op::Constant(0..4)) | ('N', Op::Constant(0..256)) | ('O', Op::Constant(0..128)) => true,
        ('L', Op::Constant(0xff | 0xffff | 0xffff_ffff)) => true,
        _ => false,
    }) && !letters.starts_with('{')
}

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    pub(super) fn select_assembly(&mut self, id: AssemblyId, values: &[Value]) -> Outcome<()> {
        let assembly = &self.function.assemblies[id];
        let named = |name: &str| register_named(name).map(|register| Registers::of(&[register]));
        let mut pool = Pool::new::<X86<BITS>>(self.function, assembly, named, IDLE_CLOBBERS)?;
        let operands = self.bind_operands(assembly, values, &mut pool)?;
        let outcome = (assembly.labels > 0)
            .then(|| pool.take(X86::<BITS>::GENERAL & !Registers::of(&[RBP]), true, true))
            .transpose()?;
        let reads = self.load_inputs(assembly, values, &operands);
        self.push(Instruction::on_one(
            Action::Machine(Operation::Assembly(self.code.extra.statements.len() as u32)),
            Register::NONE,
            Role::Unused,
        ));
        self.statement_uses(id, reads, &pool);
        self.take_outputs(assembly, &operands, outcome);
        self.code.extra.statements.push(Statement { id, operands, outcome });
        Ok(())
    }

    fn allowed_registers(&self, operand: &AssemblyOperand) -> Registers {
        allowed_registers::<BITS>(operand, !self.is_stacked(Type::V128))
    }

    /// The choosiest operands are served first, then those that could do with memory, and tied inputs last.
    fn bind_operands(&mut self, assembly: &Assembly, values: &[Value], pool: &mut Pool) -> Outcome<Vec<Bound>> {
        let order = assembly::serving_order(assembly, |operand| {
            (may_be_in_memory(operand), self.allowed_registers(operand).0.count_ones())
        });
        let mut bound = vec![Bound::Stacked(0); values.len()];
        for index in order {
            let operand = &assembly.operands[index];
            bound[index] = match tied_to(operand).map(|output| bound.get(output).copied()) {
                Some(Some(Bound::Register(register, _))) => Bound::Register(register, operand.ty),
                Some(output) => output.ok_or(IMPOSSIBLE)?,
                None => self.bind(operand, values[index], assembly::is_needed_early(assembly, index), pool)?,
            };
        }
        stack_free_inputs(assembly, &mut bound);
        Ok(bound)
    }

    fn bind(
        &mut self,
        operand: &AssemblyOperand,
        value: Value,
        is_needed_early: bool,
        pool: &mut Pool,
    ) -> Outcome<Bound> {
        let allowed = self.allowed_registers(operand);
        if operand.in_memory {
            return Ok(Bound::Memory(match self.op(value) {
                Op::Slot(slot) => Address::at(Anchor::Slot(slot), 0),
                Op::Address { symbol, reach: Reach::Direct, offset } if !self.uses_table() => {
                    Address::at(Anchor::Symbol(symbol, Modifier::None), offset)
                }
                _ => Address::based(pool.take(allowed, true, true)?, 0),
            }));
        } else if !operand.is_written && accepts_constant(&operand.letters, assembly::fixed_op(self.function, value)) {
            return Ok(Bound::Fixed(value));
        } else if allowed.is_empty() && operand.letters.contains(['t', 'u', 'f']) && !operand.ty.is_integer() {
            return Ok(Bound::Stacked(u8::from(operand.letters.contains('u'))));
        }
        let mut take = |allowed| pool.take(allowed, is_needed_early, operand.is_written);
        let bound = take(allowed).and_then(|register| match () {
            () if operand.letters.starts_with("@cc") => Ok(Bound::Flag(register)),
            () if register < XMM0 && operand.ty.size() > Self::WORD.size() => {
                // "A" wants the low word in eax.
                let other = take(allowed & X86::<BITS>::GENERAL)?;
                Ok(Bound::Pair([register.min(other), register.max(other)]))
            }
            () => Ok(Bound::Register(register, operand.ty)),
        });
        bound.or_else(|problem| {
            may_be_in_memory(operand).then(|| Bound::Memory(self.scratch(operand.ty))).ok_or(problem)
        })
    }

    fn load_inputs(&mut self, assembly: &Assembly, values: &[Value], bound: &[Bound]) -> Registers {
        let inputs = || {
            (0..values.len()).filter(|&index| assembly.operands[index].is_read || assembly.operands[index].in_memory)
        };
        for index in inputs().filter(|&index| !assembly.operands[index].in_memory) {
            if let Bound::Memory(address) = bound[index] {
                self.store_to(address, values[index]);
            }
        }
        for depth in (0..X87_DEPTH).rev() {
            for value in inputs()
                .filter(|&index| matches!(bound[index], Bound::Stacked(own) if own == depth))
                .map(|index| values[index])
            {
                self.push_alone(value);
            }
        }
        let mut reads = Registers::EMPTY;
        let mut moves = Vec::new();
        for index in inputs() {
            let registers = registers_of(&bound[index]);
            if self.goes_by_words(registers, self.ty(values[index])) {
                moves.extend(registers.iter().copied().zip(self.words_of(values[index]).into_iter().map(Source::Word)));
            } else {
                moves.extend(registers.iter().map(|&register| (register, Source::Value(values[index]))));
            }
        }
        moves.sort_by_key(|&(register, _)| Self::is_scratch(register));
        for (register, source) in moves {
            match source {
                Source::Value(value) => self.move_value(register, value),
                Source::Word(word) => self.copy(Self::WORD, register, word),
            }
            reads.insert(register);
        }
        reads
    }

    /// Whether a float, or a value of two words, gets to general registers by way of memory.
    fn goes_by_words(&self, registers: &[Register], ty: Type) -> bool {
        (BITS == 32 || registers.len() == 2) && !ty.is_integer() && registers.first().is_some_and(|&first| first < XMM0)
    }

    /// The quick allocator prefers these, so they are the last to be filled and the first to be emptied.
    fn is_scratch(register: Register) -> bool {
        register < XMM0 && !X86::<BITS>::PRESERVED.contains(register)
    }

    /// An operand may be in a register of the other class: a float's bits as an integer, say.
    fn move_value(&mut self, register: Register, value: Value) {
        let ty = self.ty(value);
        if ty.is_integer() == (register < XMM0) {
            return self.copy_value(register, value);
        }
        let source = self.register(value);
        self.cross_classes(register, source, ty, register >= XMM0);
    }

    fn cross_classes(&mut self, to: Register, from: Register, ty: Type, is_into_vector: bool) {
        let (mnemonic, bits) = if ty.size() == 8 { (Mnemonic::Movq, Type::I64) } else { (Mnemonic::Movd, Type::I32) };
        let (written, read) = if is_into_vector { (Type::F64, bits) } else { (bits, Type::F64) };
        self.emit(mnemonic, [Write(to, written), Read(from, read)]);
    }

    fn take_outputs(&mut self, assembly: &Assembly, bound: &[Bound], outcome: Option<Register>) {
        let (mut stacked, mut in_memory) = (Vec::new(), Vec::new());
        let registers = |number: u8| bound.get(usize::from(number)).map_or(&[][..], registers_of);
        self.results.sort_by_key(|&(number, _)| registers(number).iter().copied().any(Self::is_scratch));
        while let Some((number, value)) = self.results.pop() {
            match bound.get(usize::from(number)).copied().or(outcome.map(Bound::Flag)) {
                _ if self.goes_by_words(registers(number), self.ty(value)) => self.take_words(value, registers(number)),
                Some(Bound::Memory(address)) => in_memory.push((value, address)),
                Some(Bound::Register(register, ty)) if ty.is_integer() != (register < XMM0) => {
                    let result = self.result(value);
                    self.cross_classes(result, register, ty, register < XMM0);
                }
                Some(Bound::Register(register, _) | Bound::Flag(register)) => self.receive(value, register),
                Some(Bound::Stacked(depth)) => stacked.push((depth, value)),
                _ => {}
            }
        }
        stacked.sort_unstable();
        for &(_, value) in &stacked {
            self.pop(value);
        }
        in_memory.into_iter().for_each(|(value, address)| self.fetch(value, address));
        // An input stays on the x87's stack unless an output replaced it or a clobber says that it was popped.
        let is_left = |&(operand, bound): &(&AssemblyOperand, &Bound)| match *bound {
            Bound::Stacked(depth) => {
                let is_named = |name: &str| name == format!("st({depth})") || depth == 0 && name == "st";
                let is_popped = assembly.clobbers.iter().any(|clobber| is_named(clobber.trim_start_matches('%')));
                !operand.is_written && tied_to(operand).is_none() && !is_popped
            }
            _ => false,
        };
        for _ in assembly.operands.iter().zip(bound).filter(is_left) {
            self.emit(Mnemonic::Fstp, [Stacked(0)]);
        }
    }
}

/// What goes into a register before the statement.
enum Source {
    Value(Value),
    Word(Register),
}

fn registers_of(bound: &Bound) -> &[Register] {
    match bound {
        Bound::Register(register, _) | Bound::Flag(register) => std::slice::from_ref(register),
        Bound::Pair(both) => both,
        Bound::Memory(address) => address.base.as_slice(),
        _ => &[],
    }
}

/// Whether a value can wait in a slot, if the registers run out.
fn may_be_in_memory(operand: &AssemblyOperand) -> bool {
    !operand.in_memory && !operand.letters.starts_with(['{', '@']) && operand.letters.contains(['m', 'g', 'o', 'X'])
}

/// Inputs that may be anywhere on the x87's stack go under those that must be on top.
fn stack_free_inputs(assembly: &Assembly, bound: &mut [Bound]) {
    let stacked = assembly
        .operands
        .iter()
        .zip(bound)
        .filter(|(operand, bound)| operand.is_read && matches!(bound, Bound::Stacked(_)));
    let (fixed, free): (Vec<_>, Vec<_>) =
        stacked.partition(|(operand, _)| operand.letters.contains(['t', 'u']) || tied_to(operand).is_some());
    for (depth, (_, bound)) in (fixed.len() as u8..X87_DEPTH).zip(free) {
        *bound = Bound::Stacked(depth);
    }
}
