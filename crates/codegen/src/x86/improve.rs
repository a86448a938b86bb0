//! Small improvements to instructions that can be seen only once registers have been allocated.

use super::X86;
use super::condition::Flags;
use super::operation::{Anchor, Operation, Plain};
use super::registers;
use crate::code::{Action, Code, Ending, Instruction, Role};
use crate::register::Register;
use ir::{Slot, Type};
use isa::x86::Mnemonic::{self, *};
use isa::x86::{Operand, RegisterClass};

fn plain(instruction: &Instruction<Operation>) -> Option<&Plain> {
    if let Action::Machine(Operation::Plain(plain)) = &instruction.action { Some(plain) } else { None }
}

pub fn is_byte(instruction: &Instruction<Operation>, operand: usize) -> bool {
    let byte = Operand::Register(isa::x86::Register { class: RegisterClass::Byte, number: operand as u8 });
    plain(instruction).is_some_and(|plain| plain.operands.contains(&byte))
}

pub fn slot_in(instruction: &Instruction<Operation>) -> Option<Slot> {
    if let Anchor::Slot(slot) = plain(instruction)?.anchor { Some(slot) } else { None }
}

pub fn slot_written_by(instruction: &Instruction<Operation>) -> Option<Slot> {
    plain(instruction).filter(|plain| plain.operands[0] == Operand::Memory && !only_reads_first(plain.mnemonic))?;
    slot_in(instruction)
}

fn only_reads_first(mnemonic: Mnemonic) -> bool {
    matches!(mnemonic, Cmp | Test | Div | Idiv | Mul | Imul)
}

/// The instruction with a slot in the place of one of its registers, if there is such a form.
pub fn with_slot(
    instruction: &Instruction<Operation>,
    index: usize,
    slot: Slot,
    ty: Type,
    word: Type,
) -> Option<Instruction<Operation>> {
    if ty >= Type::V128 {
        return super::vector::with_slot(instruction, *plain(instruction)?, index, slot, ty);
    }
    let mut plain = *plain(instruction).filter(|plain| index < 2 && !plain.operands.contains(&Operand::Memory))?;
    let class = plain.operands[index].register()?.class;
    let accessed = [Type::I8, Type::I16, Type::I32, Type::I64]
        .into_iter()
        .find(|&ty| registers::part_for(ty) == class)
        .unwrap_or(ty);
    let is_possible = match (index, instruction.roles[index]) {
        (1, Role::Read) => reads_second_from_memory(plain.mnemonic),
        (0, Role::Read) => only_reads_first(plain.mnemonic),
        // A narrower update would leave stale bits above it, which a register would have cleared.
        (0, Role::Update) => matches!(plain.mnemonic, Add | Adc | Sub | Sbb | And | Or | Xor) && accessed == word,
        _ => false,
    };
    (plain.operands[index], plain.anchor, plain.memory_size) =
        (Operand::Memory, Anchor::Slot(slot), accessed.size() as u8);
    let mut folded = Instruction { action: Action::Machine(Operation::Plain(plain)), ..*instruction };
    (folded.registers[index], folded.roles[index]) = (Register::NONE, Role::Unused);
    is_possible.then_some(folded)
}

fn reads_second_from_memory(mnemonic: Mnemonic) -> bool {
    matches!(mnemonic, Mov | Movzx | Movsx | Movsxd | Add | Adc | Sub | Sbb | And | Or | Xor | Cmp | Imul | Bsr | Tzcnt)
        || matches!(
            mnemonic,
            Addss | Addsd | Subss | Subsd | Mulss | Mulsd | Divss | Divsd | Comiss | Comisd | Ucomiss | Ucomisd
        )
        || Flags::is_conditional_move(mnemonic)
}

pub fn needs_frame(operation: &Operation) -> bool {
    match operation {
        Operation::Plain(plain) => matches!(
            plain.anchor,
            Anchor::Slot(_) | Anchor::Incoming | Anchor::StackPointer | Anchor::AboveOutgoing | Anchor::FramePointer
        ),
        Operation::Call { traits, .. } => !traits.is_tail(),
        Operation::ZeroVector => false,
        _ => true,
    }
}

/// Arithmetic has already set the zero flag, so a branch on its result needs no test.
pub fn improve<const BITS: u32>(code: &mut Code<X86<BITS>>) {
    for index in 0..code.blocks.len() {
        let block = &code.blocks[index];
        if let (Ending::Branch(Flags::Equal | Flags::NotEqual), [test, arithmetic, ..]) =
            (block.ending, code.of_block(block))
            && let (Some(tested), Some(computed)) = (plain(test), plain(arithmetic))
            && tested.mnemonic == Test
            && matches!(computed.mnemonic, Add | Sub | And | Or | Xor | Neg | Inc | Dec)
            && tested.operands[0] == computed.operands[0]
            && test.registers[..2] == [arithmetic.registers[0]; 2]
            && tested.operands[..2].iter().all(|operand| operand.register().is_some())
        {
            code.blocks[index].instructions.start += 1;
        }
    }
}
