//! Comparisons that can be seen to be needless once registers have been allocated.

use super::{Arm, is_encodable, setting_flags};
use crate::code::{Action, Code, Ending};
use crate::load_store::merge;
use crate::load_store::operation::{Operation, Part, Plain};
use ir::Function;
use isa::arm::Mnemonic::{Cmp, Mov};
use isa::risc::Condition::{Eq, Mi, Ne, Pl};

type Instruction = crate::code::Instruction<Operation<Arm>>;

pub fn improve(function: &Function, code: &mut Code<Arm>) {
    for block in &code.blocks {
        // From last to first.
        let own = &mut code.instructions[block.instructions.start as usize..block.instructions.end as usize];
        if matches!(block.ending, Ending::Branch(branch) if matches!(branch.test, Eq | Ne | Mi | Pl)) {
            set_flags_earlier(function, own);
        }
        for index in 0..own.len() {
            if is_repeated(&own[index], &own[index + 1..]) {
                own[index] = Instruction::marker();
            }
        }
    }
    merge::merge_accesses(code);
}

fn plain(instruction: &Instruction) -> Option<&Plain> {
    if let Action::Machine(Operation::Plain(plain)) = &instruction.action { Some(plain) } else { None }
}

fn is_conditional(plain: &Plain) -> bool {
    plain.parts.iter().any(|part| matches!(part, Part::When(_)))
}

/// Whether an instruction leaves alone both the flags and what a comparison reads.
fn is_transparent(instruction: &Instruction, comparison: &Instruction) -> bool {
    let keeps_flags = match instruction.action {
        Action::Machine(Operation::Plain(plain)) => setting_flags(plain.mnemonic).is_some(),
        Action::Machine(operation) => matches!(operation, Operation::Access(_) | Operation::Number(_)),
        _ => true,
    };
    keeps_flags && !(instruction.roles[0].writes() && comparison.registers.contains(&instruction.registers[0]))
}

/// Several choices often hang on one comparison.
fn is_repeated(instruction: &Instruction, earlier: &[Instruction]) -> bool {
    let Some(own) = plain(instruction).filter(|own| own.mnemonic == Cmp.into() && !is_conditional(own)) else {
        return false;
    };
    earlier.iter().take(8).find(|other| !is_transparent(other, instruction)).is_some_and(|other| {
        let is_same =
            |first: &Plain| (first.mnemonic, first.parts, first.number) == (own.mnemonic, own.parts, own.number);
        other.registers == instruction.registers && plain(other).is_some_and(is_same)
    })
}

/// The instruction that computes a value can also say whether it is zero or negative.
fn set_flags_earlier(function: &Function, instructions: &mut [Instruction]) -> Option<()> {
    let (last, earlier) = instructions.split_first_mut()?;
    plain(last).filter(|test| test.mnemonic == Cmp.into() && test.parts[1..3] == [Part::Small(0), Part::None])?;
    let is_passed = |other: &Instruction| is_transparent(other, last) && plain(other).is_none();
    let source = earlier
        .iter_mut()
        .take(4)
        .find(|other| !is_passed(other))
        .filter(|source| source.registers[0] == last.registers[0])?;
    let Action::Machine(Operation::Plain(computed)) = &mut source.action else { return None };
    let takes_number = !computed.parts.contains(&Part::Number) || is_encodable(function, computed.number);
    let setting = setting_flags(computed.mnemonic)
        .filter(|_| takes_number && !is_conditional(computed) && computed.mnemonic != Mov.into())?;
    (computed.mnemonic, *last) = (setting.into(), Instruction::marker());
    Some(())
}
