//! Splitting a piece by region: choosing a register, and the junctions at which the value is in it.
//!
//! A block that uses the value pulls its junctions toward the register, and one where the register is
//! taken pushes them away. A block that merely carries the value ties its two junctions together. Each
//! force is the block's frequency, and the junctions settle where the forces leave them. The idea is
//! that of LLVM's greedy allocator.

use super::liveness::{Live, Span, Use};
use super::{Allocator, PieceId, Stage};
use crate::machine::Machine;
use crate::register::Register;
use base::HashMap;
use smallvec::SmallVec;

/// How many registers get the full calculation, after a first estimate for all.
const FINALISTS: usize = 4;

/// The piece's part in one block.
struct Visit {
    span: Span,
    frequency: f32,
    /// The junction on each side, if the piece reaches it.
    ends: [Option<usize>; 2],
    /// The first and last instructions that use it.
    uses: Option<(u32, u32)>,
}

/// The piece as a graph of junctions.
struct Network {
    visits: Vec<Visit>,
    /// For each junction, the visits that pass through to another without a use.
    passages: Vec<SmallVec<[usize; 2]>>,
}

/// For each visit, from the first point at which a register is taken to the last.
type Conflicts = Vec<Option<Span>>;

impl Visit {
    /// How much the block wants the value in the register at each end.
    fn pulls(&self, conflict: Option<Span>) -> [f32; 2] {
        let pull = |is_blocked: bool, is_clear: bool| match () {
            () if is_blocked => f32::NEG_INFINITY,
            () if is_clear => self.frequency,
            () => -self.frequency,
        };
        match (conflict, self.uses) {
            (None, None) => [0.0; 2],
            (None, Some(_)) => [self.frequency; 2],
            (Some(taken), uses) => [
                pull(taken.from < self.span.from + 2, uses.is_some_and(|(first, _)| 2 * first + 2 <= taken.from)),
                pull(taken.to > self.span.to - 2, uses.is_some_and(|(_, last)| taken.to <= 2 * last)),
            ],
        }
    }

    /// How often the block loads or stores the value, if it is in the register at these ends.
    fn cost(&self, conflict: Option<Span>, held: [bool; 2]) -> f32 {
        let pulls = self.pulls(conflict);
        let moves = match (conflict, self.uses) {
            (None, None) => usize::from(held[0] != held[1]),
            _ => {
                let reached = (0..2).filter(|&side| self.ends[side].is_some());
                let unmet = reached.map(|side| {
                    usize::from(held[side] != (pulls[side] > 0.0))
                        + usize::from(self.uses.is_some() && pulls[side] < 0.0)
                });
                let is_interrupted = conflict
                    .zip(self.uses)
                    .is_some_and(|(taken, (first, last))| taken.overlap(Span::around(first, last)).is_some());
                unmet.sum::<usize>() + usize::from(is_interrupted)
            }
        };
        self.frequency * moves as f32
    }

    fn held(&self, states: &[bool]) -> [bool; 2] {
        self.ends.map(|end| end.is_some_and(|junction| states[junction]))
    }

    /// The parts of the block in which the value is in the register.
    fn windows(&self, conflict: Option<Span>, held: [bool; 2], uses: &[Use]) -> [Option<Span>; 2] {
        let Span { from, to } = self.span;
        if held == [true; 2] && conflict.is_none() {
            return [Some(self.span), None];
        }
        let own = &uses[uses.partition_point(|mention| 2 * mention.instruction < from)
            ..uses.partition_point(|mention| 2 * mention.instruction < to)];
        let mut points = own.iter().map(|mention| 2 * mention.instruction);
        let last_clear = points.clone().rfind(|&point| point + 2 <= conflict.map_or(to, |taken| taken.from));
        let first_clear = points.find(|&point| point >= conflict.map_or(from, |taken| taken.to));
        let enters = first_clear.unwrap_or(if conflict.is_none() { from + 2 } else { to - 2 });
        [
            held[0].then_some(Span { from, to: last_clear.unwrap_or(from) + 2 }),
            held[1].then_some(Span { from: enters, to }),
        ]
    }
}

impl Network {
    fn cost(&self, conflicts: &Conflicts, states: &[bool]) -> f32 {
        self.visits.iter().zip(conflicts).map(|(visit, &conflict)| visit.cost(conflict, visit.held(states))).sum()
    }

    /// A floor under the cost, and so a cheap way to compare registers.
    fn estimate(&self, conflicts: &Conflicts) -> f32 {
        let at_best = |(visit, &conflict): (&Visit, &Option<Span>)| match visit.uses {
            Some(_) => visit.cost(conflict, visit.pulls(conflict).map(|pull| pull > 0.0)),
            None => conflict.map_or(0.0, |_| 0.1 * visit.frequency),
        };
        self.visits.iter().zip(conflicts).map(at_best).sum()
    }

    /// Whether the value is in the register at each junction.
    fn settle(&self, conflicts: &Conflicts) -> Vec<bool> {
        let mut biases = vec![0.0; self.passages.len()];
        for (visit, &conflict) in self.visits.iter().zip(conflicts) {
            visit
                .ends
                .into_iter()
                .zip(visit.pulls(conflict))
                .filter_map(|(end, pull)| Some((end?, pull)))
                .for_each(|(junction, pull)| biases[junction] += pull);
        }
        let neighbours = |junction: usize| {
            let clear = self.passages[junction]
                .iter()
                .filter(|&&index| conflicts[index].is_none())
                .map(|&index| &self.visits[index]);
            clear.filter_map(move |visit| {
                Some((visit.ends.into_iter().flatten().find(|&end| end != junction)?, visit.frequency))
            })
        };
        // A junction leans to the register (1), to the stack (-1), or neither way yet.
        let mut leanings: Vec<f32> =
            biases.iter().map(|&bias| if bias == 0.0 { 0.0 } else { f32::signum(bias) }).collect();
        let mut pending: std::collections::VecDeque<usize> = (0..biases.len()).collect();
        for _ in 0..10 * biases.len() {
            let Some(junction) = pending.pop_front() else { break };
            let force =
                biases[junction] + neighbours(junction).map(|(other, weight)| weight * leanings[other]).sum::<f32>();
            let leaning = if force == 0.0 { leanings[junction] } else { force.signum() };
            if std::mem::replace(&mut leanings[junction], leaning) != leaning {
                pending
                    .extend(neighbours(junction).map(|(other, _)| other).filter(|&other| leanings[other] != leaning));
            }
        }
        leanings.into_iter().map(|leaning| leaning > 0.0).collect()
    }
}

impl<M: Machine> Allocator<'_, M> {
    /// Says whether it found a region worth having.
    pub(super) fn split_by_region(&mut self, id: PieceId) -> bool {
        if self.fuel == 0 {
            return false;
        }
        let network = self.network(&self.pieces[id].live);
        let Some((register, conflicts, states)) = self.best_region(id, &network) else { return false };
        let (piece, generation) = (&self.pieces[id], self.pieces[id].generation + 1);
        let windows = network
            .visits
            .iter()
            .zip(conflicts)
            .flat_map(|(visit, conflict)| visit.windows(conflict, visit.held(&states), &piece.live.uses));
        let (value, (inside, outside)) = (piece.register, piece.live.divide(windows.flatten()));
        self.pieces[id].live = Live::default();
        let held = self.add_piece(value, inside, Stage::New, generation);
        self.give(held, register);
        self.enqueue_new(value, outside, Stage::New, generation);
        true
    }

    fn best_region(&mut self, id: PieceId, network: &Network) -> Option<(Register, Conflicts, Vec<bool>)> {
        let mut candidates = Vec::new();
        for register in self
            .choices(id)
            .into_iter()
            .filter(|&register| !M::PRESERVED.contains(register) || self.occupancy.has_been_given(register))
        {
            let (conflicts, work) = self.conflicts(&self.pieces[id].live, network, register);
            self.fuel = self.fuel.saturating_sub(work + network.visits.len());
            candidates.push((network.estimate(&conflicts), register, conflicts));
        }
        candidates.sort_by(|first, second| first.0.total_cmp(&second.0));
        let (mut best, mut least) =
            (None, 0.95 * network.cost(&vec![None; network.visits.len()], &vec![false; network.passages.len()]));
        for (_, register, conflicts) in candidates.into_iter().take(FINALISTS) {
            let states = network.settle(&conflicts);
            let cost = network.cost(&conflicts, &states);
            if cost < least && states.contains(&true) {
                (best, least) = (Some((register, conflicts, states)), cost);
            }
        }
        best
    }

    fn network(&self, live: &Live) -> Network {
        let (mut network, mut numbers) =
            (Network { visits: Vec::new(), passages: Vec::new() }, HashMap::<u32, usize>::default());
        for span in &live.spans {
            for block in &self.program.blocks
                [self.program.block_at(span.from / 2) as usize..=self.program.block_at((span.to - 1) / 2) as usize]
            {
                if network.visits.last().is_none_or(|last| last.span != block.span) {
                    network.visits.push(Visit {
                        span: block.span,
                        frequency: block.frequency,
                        ends: [None; 2],
                        uses: None,
                    });
                }
                let reached =
                    [(span.from <= block.span.from, block.junction_in), (span.to >= block.span.to, block.junction_out)];
                for (side, (_, junction)) in reached.into_iter().enumerate().filter(|(_, (is_reached, _))| *is_reached)
                {
                    let (next, last) = (numbers.len(), network.visits.len() - 1);
                    network.visits[last].ends[side] = Some(*numbers.entry(junction).or_insert(next));
                }
            }
        }
        network.passages.resize(numbers.len(), SmallVec::new());
        let mut uses = live.uses.iter().map(|mention| mention.instruction).peekable();
        for (index, visit) in network.visits.iter_mut().enumerate() {
            while let Some(instruction) = uses.next_if(|&instruction| 2 * instruction < visit.span.to) {
                visit.uses = Some((visit.uses.map_or(instruction, |(first, _)| first), instruction));
            }
            visit
                .ends
                .into_iter()
                .flatten()
                .filter(|_| visit.uses.is_none())
                .for_each(|junction| network.passages[junction].push(index));
        }
        network
    }

    /// Also says how much work it was.
    fn conflicts(&self, live: &Live, network: &Network, register: Register) -> (Conflicts, usize) {
        let (mut conflicts, mut work): (Conflicts, _) = (vec![None; network.visits.len()], 0);
        let fixed = live.spans.iter().flat_map(|&span| self.occupancy.fixed.within(register, span));
        let given = live.spans.iter().flat_map(|&span| self.occupancy.given_in(register, span)).map(|(span, _)| span);
        for taken in fixed.chain(given) {
            let first = network.visits.partition_point(|visit| visit.span.to <= taken.from);
            for (conflict, part) in conflicts[first..]
                .iter_mut()
                .zip(network.visits[first..].iter().map_while(|visit| visit.span.overlap(taken)))
            {
                *conflict = Some(
                    conflict.map_or(part, |known| Span { from: known.from.min(part.from), to: known.to.max(part.to) }),
                );
                work += 1;
            }
        }
        (conflicts, work)
    }
}
