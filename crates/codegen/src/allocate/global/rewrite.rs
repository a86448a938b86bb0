//! Puts the chosen registers into the instructions, and writes the moves between pieces.

use super::liveness::Span;
use super::program::Program;
use super::{Allocator, PieceId, Place};
use crate::code::{Action, Code, Instruction, Role};
use crate::machine::Machine;
use crate::register::{Class, Register};
use base::HashSet;

/// An instruction, with its index in the program unless the allocator added it.
pub type Rewritten<Operation> = (Option<u32>, Instruction<Operation>);

/// An instruction that the allocator has added, with the index of the one that it goes before.
type Added<Operation> = (u32, Instruction<Operation>);

/// Something to do for a virtual register just before an instruction.
#[derive(Clone, Copy)]
struct Move {
    before: u32,
    register: Register,
    from: Place,
    to: Place,
}

/// Where one piece hands over to the next.
struct Handover {
    before: u32,
    from: PieceId,
    to: PieceId,
}

impl<M: Machine> Allocator<'_, M> {
    pub(super) fn rewrite(&mut self) -> Vec<Added<M::Operation>> {
        let mut by_register: Vec<PieceId> =
            self.pieces.ids().filter(|&id| !self.pieces[id].live.spans.is_empty()).collect();
        by_register.sort_by_key(|&id| self.pieces[id].register);
        let mut moves = Vec::new();
        for family in by_register
            .chunk_by(|&first, &second| self.pieces[first].register == self.pieces[second].register)
            .filter(|family| family.len() > 1)
        {
            self.add_moves(family, &mut moves);
        }
        for piece in self.pieces.iter() {
            let Place::Register(register) = piece.place else { continue };
            piece.live.uses.iter().for_each(|mention| {
                self.program.instructions[mention.instruction as usize].registers[usize::from(mention.operand)] =
                    register
            });
        }
        moves.sort_by_key(|step| step.before);
        let mut added = Vec::with_capacity(moves.len());
        for here in moves.chunk_by(|first, second| first.before == second.before) {
            added.extend(self.in_sequence(here).into_iter().map(|instruction| (here[0].before, instruction)));
        }
        added
    }

    /// Pieces meet at the start of a block only by chance of layout, and at an odd point only where the
    /// register is written afresh.
    fn handovers(&self, family: &[PieceId]) -> Vec<Handover> {
        let mut spans: Vec<(Span, PieceId)> =
            family.iter().flat_map(|&id| self.pieces[id].live.spans.iter().map(move |&span| (span, id))).collect();
        spans.sort_unstable();
        let is_inside_block = |point: u32| point.is_multiple_of(2) && !self.program.is_last_in_block(point / 2 - 1);
        let meetings = spans.windows(2).filter(|pair| pair[0].0.to == pair[1].0.from && is_inside_block(pair[0].0.to));
        let mut handovers: Vec<_> =
            meetings.map(|pair| Handover { before: pair[0].0.to / 2, from: pair[0].1, to: pair[1].1 }).collect();
        handovers.sort_by_key(|handover| handover.from);
        handovers
    }

    /// A value is stored either whenever it is written or whenever it leaves a register that may differ
    /// from its slot, whichever happens less often.
    fn add_moves(&self, family: &[PieceId], moves: &mut Vec<Move>) {
        let (register, handovers) = (self.pieces[family[0]].register, self.handovers(family));
        let as_move = |handover: &Handover| Move {
            before: handover.before,
            register,
            from: self.pieces[handover.from].place,
            to: self.pieces[handover.to].place,
        };
        moves.extend(handovers.iter().map(as_move).filter(|step| step.to != Place::Stack && step.to != step.from));
        if self.shared[register].constant.is_none() {
            let changed = self.changed_pieces(family, &handovers);
            let on_leaving: Vec<Move> = handovers
                .iter()
                .filter(|handover| changed.contains(&handover.from))
                .map(as_move)
                .filter(|step| step.to == Place::Stack)
                .collect();
            let on_writing: Vec<Move> = family.iter().flat_map(|&id| self.stores_after_writes(id)).collect();
            let cost = |stores: &[Move]| stores.iter().map(|store| self.program.frequency(store.before)).sum::<f32>();
            moves.extend(if cost(&on_writing) < cost(&on_leaving) { on_writing } else { on_leaving });
        }
    }

    /// The pieces that may hold something newer than the slot does.
    fn changed_pieces(&self, family: &[PieceId], handovers: &[Handover]) -> HashSet<PieceId> {
        let mut pending: Vec<PieceId> = family
            .iter()
            .copied()
            .filter(|&id| self.pieces[id].live.uses.iter().any(|mention| mention.role.writes()))
            .collect();
        let mut changed = HashSet::default();
        while let Some(id) = pending.pop() {
            if self.pieces[id].place != Place::Stack && changed.insert(id) {
                let later = &handovers[handovers.partition_point(|handover| handover.from < id)..];
                pending.extend(later.iter().take_while(|handover| handover.from == id).map(|handover| handover.to));
            }
        }
        changed
    }

    /// A write that the very next instruction overwrites needs no store.
    fn stores_after_writes(&self, id: PieceId) -> impl Iterator<Item = Move> {
        let piece = &self.pieces[id];
        let is_written_at = move |instruction| {
            piece.live.within(Span::around(instruction, instruction)).uses.iter().any(|mention| mention.role.writes())
        };
        let writes = piece
            .live
            .uses
            .iter()
            .filter(move |mention| mention.role.writes() && !is_written_at(mention.instruction + 1));
        writes.map(|mention| Move {
            before: mention.instruction + 1,
            register: piece.register,
            from: piece.place,
            to: Place::Stack,
        })
    }

    /// Moves that take place at once, one after another: stores, then copies in an order that overwrites
    /// nothing still needed, then loads. A cycle of copies is broken through the stack.
    fn in_sequence(&mut self, moves: &[Move]) -> Vec<Instruction<M::Operation>> {
        let (mut output, mut loads, mut copies) = (Vec::new(), Vec::new(), Vec::new());
        for &Move { register, from, to, .. } in moves {
            match (from, to) {
                (Place::Register(from), Place::Register(to)) => copies.push((register, from, to)),
                (Place::Register(from), _) => output.push(self.store(register, from)),
                (_, Place::Register(to)) => loads.push((register, to)),
                _ => {}
            }
        }
        while !copies.is_empty() {
            let ready = copies.iter().position(|&(.., to)| copies.iter().all(|&(_, from, _)| from != to));
            let (register, from, to) = copies.swap_remove(ready.unwrap_or(0));
            let ty = self.code.registers[register].ty;
            match ready {
                Some(_) => {
                    output.push(Instruction::copy(if Class::of(ty) == Class::Integer { M::WORD } else { ty }, to, from))
                }
                None => {
                    output.extend(self.shared[register].constant.is_none().then(|| self.store(register, from)));
                    loads.push((register, to));
                }
            }
        }
        output.extend(loads.into_iter().map(|(register, to)| self.load(register, to)));
        output
    }

    fn store(&mut self, register: Register, from: Register) -> Instruction<M::Operation> {
        Instruction::spill(self.slot_of(register), self.code.registers[register].ty, from)
    }

    fn load(&mut self, register: Register, to: Register) -> Instruction<M::Operation> {
        let action = match self.shared[register].constant {
            Some(value) => Action::Materialize { value, keeps_flags: true },
            None => Action::Reload(self.slot_of(register), self.code.registers[register].ty),
        };
        Instruction::on_one(action, to, Role::Write)
    }
}

/// Each of `count` indices, with what is added before it.
fn with_added<Operation>(
    count: usize,
    mut added: &[Added<Operation>],
) -> impl Iterator<Item = (u32, &[Added<Operation>])> {
    (0..count as u32).map(move |index| {
        (index, added.split_off(..added.iter().take_while(|(before, _)| *before == index).count()).unwrap_or_default())
    })
}

/// The program's instructions with the added ones among them.
pub fn merged<M: Machine>(program: &Program<M>, added: &[Added<M::Operation>]) -> Vec<Rewritten<M::Operation>> {
    let all = with_added(program.instructions.len(), added).flat_map(|(index, steps)| {
        steps.iter().map(|&(_, step)| (None, step)).chain([(Some(index), program.instructions[index as usize])])
    });
    all.collect()
}

/// Puts the instructions in the code, from last to first, without those that do nothing.
pub fn hand_back<M: Machine>(mut program: Program<M>, added: &[Added<M::Operation>], code: &mut Code<M>) {
    let (mut instructions, mut kept, mut ends) = (std::mem::take(&mut program.instructions), 0, vec![0]);
    // With room in front for all that is added, writing never catches up with reading.
    instructions.reserve_exact(added.len());
    instructions.splice(..0, std::iter::repeat_n(Instruction::marker(), added.len()));
    for (index, steps) in with_added(instructions.len() - added.len(), added) {
        for instruction in steps.iter().map(|&(_, step)| step).chain([instructions[added.len() + index as usize]]) {
            if !is_idle(&instruction) {
                code.written |= code.fixed_by(&instruction).writes;
                (instructions[kept], kept) = (instruction, kept + 1);
            }
        }
        ends.extend(program.is_last_in_block(index).then_some(kept as u32));
    }
    instructions.truncate(kept);
    instructions.reverse();
    instructions.shrink_to_fit();
    code.instructions = instructions;
    for (block, bounds) in code.blocks.iter_mut().rev().zip(ends.windows(2)) {
        block.instructions = kept as u32 - bounds[1]..kept as u32 - bounds[0];
    }
}

fn is_idle<Operation>(instruction: &Instruction<Operation>) -> bool {
    match instruction.action {
        Action::Copy(_) => instruction.registers[0] == instruction.registers[1],
        ref action => matches!(action, Action::Marker),
    }
}
