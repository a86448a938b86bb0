//! What is particular to vector instructions once they have been chosen: their VEX forms, and which
//! of their operands may be in memory. The assembler's table is asked, so nothing is listed twice.

use super::operation::{self, Anchor, Operand, Operation, Plain};
use super::registers;
use crate::code::{Action, Instruction, Role};
use crate::register::Register;
use ir::{Slot, Type};
use isa::x86::form::Scheme;
use isa::x86::{self, Mnemonic, Mode, RegisterClass};

/// The operand that follows those of a [`Plain`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fourth {
    None,
    Immediate,
    /// The instruction's last register, as wide as its first.
    Register,
}

/// As [`operation::instruction`], for up to four operands. With no memory operand, all may be registers.
pub fn instruction(mnemonic: Mnemonic, operands: &[Operand]) -> Instruction<Operation> {
    let (mut instruction, last) = match *operands {
        [] => return operation::instruction(mnemonic, []),
        [only] => return operation::instruction(mnemonic, [only]),
        [first, second] => return operation::instruction(mnemonic, [first, second]),
        [first, second, third] => return operation::instruction(mnemonic, [first, second, third]),
        [first, second, third, last, ..] => (operation::instruction(mnemonic, [first, second, third]), last),
    };
    match (&mut instruction.action, last) {
        (Action::Machine(Operation::Plain(plain)), Operand::Immediate(number)) => {
            (plain.fourth, plain.immediate) = (Fourth::Immediate, number)
        }
        (Action::Machine(Operation::Plain(plain)), Operand::Read(register, _)) => {
            (plain.fourth, instruction.registers[3], instruction.roles[3]) = (Fourth::Register, register, Role::Read)
        }
        _ => unreachable!("a fourth operand is an immediate or a source register"),
    }
    instruction
}

/// The mnemonic with a "v" before it, if there is one.
pub fn vex_form(mnemonic: Mnemonic) -> Option<Mnemonic> {
    let (name, mut spelling) = (mnemonic.name().as_bytes(), [b'v'; 32]);
    spelling[1..=name.len()].copy_from_slice(name);
    Mnemonic::named(&spelling[..=name.len()])
}

/// Whether the instruction exists without AVX-512. A `memory_size` of 0 allows any.
pub fn exists(mnemonic: Mnemonic, operands: &[x86::Operand], memory_size: u8) -> bool {
    let mut instruction = x86::Instruction::new(mnemonic, Default::default());
    let Some(used) = instruction.operands.get_mut(..operands.len()) else { return false };
    used.copy_from_slice(operands);
    instruction.memory = x86::Memory { size: memory_size, base: Some(any_register(Type::I64)), ..Default::default() };
    x86::form_for(&instruction, Mode::Bits64).is_some_and(|form| form.scheme != Scheme::Evex)
}

/// A register that no form asks for by name.
pub fn any_register(ty: Type) -> x86::Register {
    registers::named(Register(3), ty)
}

/// Completes an instruction of a function that may use AVX. Mixing in the older encodings would cost
/// Intel's processors dearly, since those keep the upper halves of their registers.
pub fn convert_to_vex(instruction: &mut x86::Instruction) {
    let is_vector = |register: x86::Register| matches!(register.class, RegisterClass::Xmm | RegisterClass::Ymm);
    let has_vectors = instruction.operands.iter().any(|operand| operand.register().is_some_and(is_vector));
    let Some(mnemonic) = has_vectors.then(|| vex_form(instruction.mnemonic)).flatten() else { return };
    let [first, second, third, _] = instruction.operands;
    instruction.mnemonic = mnemonic;
    if !exists(mnemonic, &instruction.operands, instruction.memory.size) {
        instruction.operands = [first, first, second, third];
    }
}

impl Fourth {
    pub fn operand(self, first: x86::Operand, registers: &[Register; 4]) -> x86::Operand {
        match (self, first) {
            (Fourth::Immediate, _) => x86::Operand::Immediate,
            (Fourth::Register, x86::Operand::Register(first)) => {
                x86::Operand::Register(x86::Register { number: registers[3].0 as u8 & 15, ..first })
            }
            _ => x86::Operand::None,
        }
    }
}

/// The instruction with a spilled vector's slot, which is aligned, in the place of its last register.
pub fn with_slot(
    instruction: &Instruction<Operation>,
    mut plain: Plain,
    index: usize,
    slot: Slot,
    ty: Type,
) -> Option<Instruction<Operation>> {
    let is_last = index < 3 && instruction.roles[index + 1] == Role::Unused && instruction.roles[index] == Role::Read;
    if !is_last || index == 0 || plain.operands.contains(&x86::Operand::Memory) {
        return None;
    }
    let is_whole = plain.operands[index].register()?.class == registers::part_for(ty);
    (plain.operands[index], plain.anchor, plain.memory_size) =
        (x86::Operand::Memory, Anchor::Slot(slot), ty.size() as u8);
    let [first, second, third] = plain.operands;
    let operands = [first, second, third, plain.fourth.operand(first, &instruction.registers)];
    let mut folded = Instruction { action: Action::Machine(Operation::Plain(plain)), ..*instruction };
    (folded.registers[index], folded.roles[index]) = (Register::NONE, Role::Unused);
    (is_whole && exists(plain.mnemonic, &operands, plain.memory_size)).then_some(folded)
}
