//! Merges instructions once registers have been allocated: two accesses to neighbouring memory become a pair, and
//! an access takes over the addition that moves its base on.

use super::LoadStore;
use super::operation::{Access, Anchor, Mode, Operation, Part};
use crate::code::{self, Action, Code, Role};
use crate::register::Register;

type Instruction<M> = code::Instruction<Operation<M>>;

/// How far from an access to look for the addition.
const REACH: usize = 12;

pub fn merge_accesses<M: LoadStore>(code: &mut Code<M>) {
    for block in &code.blocks {
        // From last to first.
        let own = &mut code.instructions[block.instructions.start as usize..block.instructions.end as usize];
        for index in (1..own.len()).rev() {
            if let Some(pair) = pair(&own[index], &own[index - 1]) {
                (own[index], own[index - 1]) = (pair, Instruction::marker());
            } else if let Some((merged, addition)) = write_back(&own[index], &own[..index]) {
                (own[index], own[addition]) = (merged, Instruction::marker());
            }
        }
    }
}

fn simple_access<M: LoadStore>(instruction: &Instruction<M>) -> Option<Access<M>> {
    let Action::Machine(Operation::Access(access)) = instruction.action else { return None };
    (access.mode == Mode::Offset && !matches!(access.anchor, Anchor::Symbol(_) | Anchor::Constant(_))).then_some(access)
}

fn pair<M: LoadStore>(first: &Instruction<M>, second: &Instruction<M>) -> Option<Instruction<M>> {
    let (one, other) = (simple_access(first)?, simple_access(second)?);
    let (low, access, high) = if one.offset < other.offset { (first, one, second) } else { (second, other, first) };
    let [data, _, base, _] = first.registers;
    let are_alike =
        (one.mnemonic, one.ty, one.anchor, base) == (other.mnemonic, other.ty, other.anchor, second.registers[2]);
    let are_adjacent = one.offset.abs_diff(other.offset) == one.ty.size();
    let are_independent = first.roles[0] != Role::Write || data != base && data != second.registers[0];
    let mnemonic = M::paired(&access)
        .filter(|_| are_alike && are_adjacent && are_independent && !one.is_volatile && !other.is_volatile)?;
    let mut pair = Instruction {
        action: Action::Machine(Operation::Access(Access { mnemonic, mode: Mode::Pair, ..access })),
        ..*low
    };
    (pair.registers[1], pair.roles[1]) = (high.registers[0], high.roles[0]);
    Some(pair)
}

/// The merged access, and the place among the `later` instructions of the addition that it makes needless.
fn write_back<M: LoadStore>(instruction: &Instruction<M>, later: &[Instruction<M>]) -> Option<(Instruction<M>, usize)> {
    let (access, [data, _, base, _]) = (simple_access(instruction)?, instruction.registers);
    let touches_base = |other: &Instruction<M>| other.implicit.is_some() || other.registers.contains(&base);
    let distance = later
        .iter()
        .rev()
        .take(REACH)
        .position(touches_base)
        .filter(|_| base != Register::NONE && data != base && M::writes_back(access.ty))?;
    let position = later.len() - 1 - distance;
    let step = step(&later[position]).filter(|_| later[position].registers[..2] == [base; 2])?;
    let mode = if access.offset == 0 { Mode::After } else { (access.offset == step).then_some(Mode::Before)? };
    let mut merged = Instruction {
        action: Action::Machine(Operation::Access(Access { mode, offset: step, ..access })),
        ..*instruction
    };
    (merged.registers[1], merged.roles[1]) = (base, Role::Update);
    Some((merged, position))
}

/// The small number that an instruction adds to a word.
fn step<M: LoadStore>(instruction: &Instruction<M>) -> Option<i32> {
    let Action::Machine(Operation::Plain(plain)) = instruction.action else { return None };
    let [Part::Register(ty), _, Part::Small(number), Part::None, _, Part::None] = plain.parts else { return None };
    let (_, sign) = M::ADD_AND_SUBTRACT
        .filter(|_| ty == M::WORD)?
        .into_iter()
        .zip([1, -1])
        .find(|&(mnemonic, _)| plain.mnemonic == mnemonic.into())?;
    Some(sign * i32::from(number))
}
