//! Merges the two sides of a copy into one register wherever they are never both live. The copies that
//! run most often get the first chance.

use super::liveness::{Live, Span};
use super::program::Program;
use crate::code::{Action, Code, Instruction};
use crate::machine::Machine;
use crate::register::Register;
use base::IdVec;
use std::collections::BTreeMap;

/// The spans of a group of merged registers: from each start to its end.
type Group = BTreeMap<u32, u32>;

pub fn coalesce<M: Machine>(program: &mut Program<M>, ranges: &mut IdVec<Register, Live>, code: &mut Code<M>) {
    let (mut leaders, mut groups): (IdVec<Register, Register>, IdVec<Register, Option<Group>>) =
        (ranges.ids().collect(), ranges.iter().map(|_| None).collect());
    for (first, second) in candidates(program, ranges) {
        let (first, second) = (leader(&mut leaders, first), leader(&mut leaders, second));
        if first == second {
            continue;
        }
        let mut pair = [first, second].map(|register| {
            (
                register,
                groups[register]
                    .take()
                    .unwrap_or_else(|| ranges[register].spans.iter().map(|span| (span.from, span.to)).collect()),
            )
        });
        pair.sort_by_key(|(_, group)| group.len());
        let [(small, few), (large, mut many)] = pair;
        if few.iter().any(|(&from, &to)| many.range(..to).next_back().is_some_and(|(_, &end)| end > from)) {
            groups[small] = Some(few);
        } else {
            many.extend(few);
            leaders[small] = large;
            code.registers[large].ty = code.registers[large].ty.max(code.registers[small].ty);
        }
        groups[large] = Some(many);
    }
    rename(program, &mut leaders);
    merge_ranges(program, ranges, &mut leaders, &groups);
}

/// A block's last instruction leaves no room for a move after it, so its operands keep their short ranges.
fn candidates<M: Machine>(program: &Program<M>, ranges: &IdVec<Register, Live>) -> Vec<(Register, Register)> {
    let can_merge = |register: Register| {
        register.is_virtual()
            && !ranges[register].uses.last().is_some_and(|last| program.is_last_in_block(last.instruction))
    };
    let is_candidate = |(_, instruction): &(u32, &Instruction<M::Operation>)| {
        matches!(instruction.action, Action::Copy(_))
            && instruction.registers[..2].iter().all(|&register| can_merge(register))
    };
    let mut copies: Vec<_> = (0..).zip(&program.instructions).filter(is_candidate).collect();
    copies.sort_by(|first, second| program.frequency(second.0).total_cmp(&program.frequency(first.0)));
    copies.into_iter().map(|(_, copy)| (copy.registers[0], copy.registers[1])).collect()
}

fn leader(leaders: &mut IdVec<Register, Register>, mut register: Register) -> Register {
    while leaders[register] != register {
        leaders[register] = leaders[leaders[register]];
        register = leaders[register];
    }
    register
}

fn rename<M: Machine>(program: &mut Program<M>, leaders: &mut IdVec<Register, Register>) {
    for instruction in &mut program.instructions {
        instruction.registers = instruction.registers.map(|register| leader(leaders, register));
        if matches!(instruction.action, Action::Copy(_)) && instruction.registers[0] == instruction.registers[1] {
            *instruction = Instruction::marker();
        }
    }
}

fn merge_ranges<M: Machine>(
    program: &Program<M>,
    ranges: &mut IdVec<Register, Live>,
    leaders: &mut IdVec<Register, Register>,
    groups: &IdVec<Register, Option<Group>>,
) {
    for register in ranges.ids().filter(|&register| leaders[register] != register).collect::<Vec<_>>() {
        let merged = std::mem::take(&mut ranges[register]);
        ranges[leader(leaders, register)].uses.extend(merged.uses);
    }
    for (register, group) in groups.enumerate().filter_map(|(register, group)| Some((register, group.as_ref()?))) {
        let live = &mut ranges[register];
        live.spans.clear();
        group.iter().for_each(|(&from, &to)| live.add(Span { from, to }));
        live.uses
            .retain(|mention| !matches!(program.instructions[mention.instruction as usize].action, Action::Marker));
        live.uses.sort_by_key(|mention| (mention.instruction, mention.role.writes()));
    }
}
