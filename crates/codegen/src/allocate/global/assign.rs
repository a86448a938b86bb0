//! The main loop: finding a register for each piece in turn.

use super::liveness::{Live, Span};
use super::program::Block;
use super::{Allocator, Piece, PieceId, Place, Stage};
use crate::code::Action;
use crate::machine::Machine;
use crate::register::{Class, Register, Registers};
use base::IdVec;
use smallvec::SmallVec;

/// Saving and restoring a preserved register costs this much for each run of the function.
const SAVE_COST: f32 = 1.9;
/// A piece evicts no more than this many others.
const MAX_EVICTED: usize = 12;
const MAX_GENERATION: u8 = 3;

impl<M: Machine> Allocator<'_, M> {
    /// What lies outside the frame is a piece of its own, which is kept out of the preserved registers.
    pub(super) fn start(&mut self, mut ranges: IdVec<Register, Live>) {
        let is_entrance =
            |block: &Block| block.predecessors.iter().any(|&source| !self.program.blocks[source as usize].has_frame);
        let outside = |block: &Block| match block.has_frame {
            true => is_entrance(block).then_some(Span { to: block.span.from + 2, ..block.span }),
            false => Some(block.span),
        };
        let frameless: Vec<Span> = self.program.blocks.iter().filter_map(outside).collect();
        M::PRESERVED.iter().for_each(|register| self.occupancy.fixed.forbid(register, &frameless));
        for register in ranges.ids() {
            let live = std::mem::take(&mut ranges[register]);
            let parts = if frameless.is_empty() {
                [live, Live::default()]
            } else {
                live.divide(frameless.iter().copied()).into()
            };
            parts.into_iter().for_each(|part| self.enqueue_new(register, part, Stage::New, 0));
        }
    }

    pub(super) fn add_piece(&mut self, register: Register, live: Live, stage: Stage, generation: u8) -> PieceId {
        // A constant costs nothing to save, and little to bring back.
        let share = if self.shared[register].constant.is_some() { 0.4 } else { 1.0 };
        let is_minimal = stage == Stage::Final;
        let weight =
            if is_minimal { f32::INFINITY } else { share * self.cost_of_uses(&live) / (live.length() + 40) as f32 };
        self.pieces.push(Piece { register, live, place: Place::Undecided, weight, stage, generation })
    }

    pub(super) fn enqueue_new(&mut self, register: Register, live: Live, stage: Stage, generation: u8) {
        if !live.spans.is_empty() {
            let piece = self.add_piece(register, live, stage, generation);
            self.enqueue(piece);
        }
    }

    fn cost_of_uses(&self, live: &Live) -> f32 {
        live.uses
            .iter()
            .map(|mention| self.program.frequency(mention.instruction) * (mention.role as u8).count_ones() as f32)
            .sum()
    }

    /// Pieces that span blocks go first, longest first; then the rest in the order that they start,
    /// which colours a straight run of code perfectly.
    fn enqueue(&mut self, id: PieceId) {
        let Piece { live, stage, .. } = &self.pieces[id];
        let (rank, key) = match stage {
            Stage::Waited => (0, live.length()),
            _ if self.is_in_one_block(live) => (1, !live.hull().from),
            _ => (2, live.length()),
        };
        self.queue.push((rank << 32 | u64::from(key), id));
    }

    fn is_in_one_block(&self, live: &Live) -> bool {
        let Span { from, to } = live.hull();
        self.program.block_at(from / 2) == self.program.block_at((to - 1) / 2)
    }

    pub(super) fn assign_all(&mut self) {
        while let Some((_, id)) = self.queue.pop() {
            let choices = self.choices(id);
            let free =
                choices.iter().copied().find(|&register| self.occupancy.is_free(register, &self.pieces[id].live.spans));
            match free {
                Some(register) if self.is_worth_saving(id, register) => self.give(id, register),
                None if self.pieces[id].stage != Stage::Waited && self.evict_for(id, &choices) => {}
                _ => self.do_without(id),
            }
        }
    }

    fn do_without(&mut self, id: PieceId) {
        let Piece { live, stage, generation, .. } = &self.pieces[id];
        assert!(*stage != Stage::Final, "no instruction needs all the registers of a class");
        if *stage == Stage::New && !live.uses.is_empty() {
            self.pieces[id].stage = Stage::Waited;
            self.enqueue(id);
        } else if *generation >= MAX_GENERATION
            || self.is_in_one_block(live)
            || live.uses.is_empty()
            || !self.split_by_region(id)
        {
            self.spill(id);
        }
    }

    pub(super) fn usable_for(&self, id: PieceId) -> Registers {
        let Piece { register, live, .. } = &self.pieces[id];
        let all = M::registers(Class::of(self.code.registers[*register].ty)) & self.usable;
        live.uses.iter().fold(all, |usable, mention| {
            let instruction = self.program.instructions.get(mention.instruction as usize);
            instruction.map_or(usable, |instruction| usable & M::allowed_for(instruction, mention.operand.into()))
        })
    }

    /// The registers to try: those that would make copies vanish, then those that cost nothing to use.
    pub(super) fn choices(&self, id: PieceId) -> SmallVec<[Register; 24]> {
        let (piece, mut rest) = (&self.pieces[id], self.usable_for(id));
        let mut hints: SmallVec<[(Register, f32); 4]> =
            self.shared[piece.register].latest.map(|register| (register, 0.0)).into_iter().collect();
        for mention in
            piece.live.uses.iter().filter(|mention| {
                matches!(self.program.instructions[mention.instruction as usize].action, Action::Copy(_))
            })
        {
            let (index, other) = (mention.instruction as usize, usize::from(1 - mention.operand));
            let named = self.program.instructions[index].registers[other];
            let (partner, frequency) = (
                if named.is_virtual() { Register(self.given[index][other].into()) } else { named },
                self.program.frequency(mention.instruction),
            );
            match hints.iter_mut().find(|(known, _)| *known == partner) {
                Some((_, total)) => *total += frequency,
                None => hints.push((partner, frequency)),
            }
        }
        hints.sort_by(|first, second| second.1.total_cmp(&first.1));
        let mut choices: SmallVec<[Register; 24]> =
            hints.into_iter().map(|(register, _)| register).filter(|&register| rest.contains(register)).collect();
        choices.iter().for_each(|&register| rest.remove(register));
        choices.extend((rest & !M::PRESERVED).iter());
        for is_used in [true, false] {
            choices.extend(
                (rest & M::PRESERVED).iter().filter(|&register| self.occupancy.has_been_given(register) == is_used),
            );
        }
        choices
    }

    /// Whether the piece gains more from a preserved register than the prologue pays for it. It does not
    /// if it is seldom used, or if the calls that it has to outlast are seldom made.
    fn is_worth_saving(&self, id: PieceId, register: Register) -> bool {
        let piece = &self.pieces[id];
        if !M::PRESERVED.contains(register) || self.occupancy.has_been_given(register) || piece.stage == Stage::Final {
            return true;
        }
        let (cost, witness) = (SAVE_COST * self.frame_frequency(), M::CLOBBERED_ONLY_BY_CALLS);
        let calls = piece.live.spans.iter().flat_map(|&span| self.occupancy.fixed.within(witness, span));
        let around_calls: f32 = calls.map(|span| 2.0 * self.program.frequency(span.from / 2)).sum();
        let are_calls_rare = around_calls > 0.0 && around_calls < 0.25 * cost && piece.generation == 0;
        self.cost_of_uses(&piece.live) > cost && !are_calls_rare
    }

    /// How often the prologue runs.
    fn frame_frequency(&self) -> f32 {
        self.program.blocks.iter().find(|block| block.has_frame).map_or(1.0, |block| block.frequency)
    }

    pub(super) fn give(&mut self, id: PieceId, register: Register) {
        let piece = &mut self.pieces[id];
        piece.place = Place::Register(register);
        self.occupancy.give(register, &piece.live.spans, id);
        self.shared[piece.register].latest = Some(register);
        for mention in piece.live.uses.iter().filter(|mention| mention.operand < 2) {
            self.given[mention.instruction as usize][usize::from(mention.operand)] = register.0 as u8;
        }
    }

    /// Takes the register whose weightiest holder matters least, if that is less than this piece does.
    fn evict_for(&mut self, id: PieceId, choices: &[Register]) -> bool {
        let (mut best, mut limit) = (None, self.pieces[id].weight);
        for &register in choices {
            if let Some(holders) = self.holders_lighter_than(id, register, limit) {
                limit = holders.iter().map(|&holder| self.pieces[holder].weight).fold(0.0, f32::max);
                best = Some((register, holders));
            }
        }
        let Some((register, holders)) = best else { return false };
        for holder in holders {
            self.occupancy.take_back(register, &self.pieces[holder].live.spans);
            self.pieces[holder].place = Place::Undecided;
            self.enqueue(holder);
        }
        self.give(id, register);
        true
    }

    fn holders_lighter_than(&self, id: PieceId, register: Register, limit: f32) -> Option<SmallVec<[PieceId; 4]>> {
        let (spans, mut holders) = (&self.pieces[id].live.spans, SmallVec::new());
        for (_, holder) in spans.iter().flat_map(|&span| self.occupancy.given_in(register, span)) {
            if self.pieces[holder].weight >= limit || holders.len() > MAX_EVICTED {
                return None;
            }
            holders.extend((!holders.contains(&holder)).then_some(holder));
        }
        (!self.occupancy.is_fixed(register, spans)).then_some(holders)
    }
}
