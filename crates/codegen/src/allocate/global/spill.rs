//! Leaving a piece on the stack. Each cluster of its uses then asks for a register by itself, unless an
//! instruction can work on the slot directly.

use super::liveness::{Live, Span, Use};
use super::{Allocator, PieceId, Place, Stage};
use crate::code::{Action, Instruction, Role};
use crate::machine::Machine;
use crate::register::Register;
use ir::Slot;

/// How many slots to consider sharing, and how many registers may share one.
const MAX_SHARING: usize = 32;

impl<M: Machine> Allocator<'_, M> {
    pub(super) fn spill(&mut self, id: PieceId) {
        let (register, stage, generation) =
            (self.pieces[id].register, self.pieces[id].stage, self.pieces[id].generation);
        let mut live = std::mem::take(&mut self.pieces[id].live);
        if self.shared[register].constant.is_some() {
            // Whichever piece next has a register will make the constant for itself.
            live.uses
                .iter()
                .filter(|mention| mention.role.writes())
                .for_each(|mention| self.program.instructions[mention.instruction as usize] = Instruction::marker());
            live.uses.retain(|mention| !mention.role.writes());
        }
        let mut windows = Vec::new();
        for cluster in self.clusters(&live.uses, stage) {
            let (first, last) = (cluster[0].instruction, cluster[cluster.len() - 1].instruction);
            if !matches!(cluster, &[only] if self.fold(register, only)) {
                let window = *windows.push_mut(Span::around(first, last));
                self.enqueue_new(
                    register,
                    live.within(window),
                    if first == last { Stage::Final } else { Stage::Local },
                    generation,
                );
            }
        }
        (self.pieces[id].live, self.pieces[id].place) =
            (Live { uses: Default::default(), ..live.divide(windows).1 }, Place::Stack);
    }

    /// Uses in one block with no call between them; or, if those found no register, half as many.
    fn clusters<'a>(&self, uses: &'a [Use], stage: Stage) -> Vec<&'a [Use]> {
        if stage != Stage::Local {
            let are_close = |first: &Use, second: &Use| {
                self.program.block_at(first.instruction) == self.program.block_at(second.instruction)
                    && !self.program.has_call(first.instruction, second.instruction)
            };
            return uses.chunk_by(are_close).collect();
        }
        let gap = |&index: &usize| uses[index].instruction - uses[index - 1].instruction;
        let widest = |indices: std::ops::Range<usize>| indices.filter(|index| gap(index) > 0).max_by_key(gap);
        let middle = widest(uses.len() / 4 + 1..uses.len() - uses.len() / 4).or_else(|| widest(1..uses.len()));
        middle.map_or(vec![uses], |middle| vec![&uses[..middle], &uses[middle..]])
    }

    /// Makes an instruction use the register's slot, or its constant, if it can.
    fn fold(&mut self, register: Register, Use { instruction: index, operand, .. }: Use) -> bool {
        let (instruction, ty) = (self.program.instructions[index as usize], self.code.registers[register].ty);
        let other = instruction.registers[usize::from(operand == 0)];
        let folded = match (instruction.action, self.shared[register].constant) {
            (Action::Copy(_), Some(value)) => {
                Instruction::on_one(Action::Materialize { value, keeps_flags: true }, other, Role::Write)
            }
            (Action::Copy(_), None) if operand == 0 => Instruction::spill(self.slot_of(register), ty, other),
            (Action::Copy(_), None) => {
                Instruction::on_one(Action::Reload(self.slot_of(register), ty), other, Role::Write)
            }
            (Action::Machine(_), None)
                if let Some(folded) = M::with_slot(&instruction, operand.into(), self.slot_of(register), ty) =>
            {
                folded
            }
            _ => return false,
        };
        self.program.instructions[index as usize] = Instruction { line: instruction.line, ..folded };
        true
    }

    /// Registers whose ranges lie apart share a slot.
    pub(super) fn slot_of(&mut self, register: Register) -> Slot {
        if let Some(slot) = self.shared[register].slot {
            return slot;
        }
        let (hull, ty) = (self.shared[register].hull, self.code.registers[register].ty);
        let is_vacant = |(slot, users): &(Slot, Vec<Span>)| {
            self.code.slots[*slot].size >= ty.size().into()
                && users.len() < MAX_SHARING
                && users.iter().all(|user| user.overlap(hull).is_none())
        };
        let vacant = (0..self.slots.len()).rev().take(MAX_SHARING).find(|&index| is_vacant(&self.slots[index]));
        let (slot, users) = match vacant {
            Some(index) => &mut self.slots[index],
            None => self.slots.push_mut((self.code.new_slot(ty), Vec::new())),
        };
        users.push(hull);
        *self.shared[register].slot.insert(*slot)
    }
}
