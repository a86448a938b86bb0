//! Live ranges: the points at which a register holds a value that is still to be read.

use super::program::{self, Program};
use crate::code::{Code, Role};
use crate::machine::Machine;
use crate::register::{Register, Registers};
use base::{Id, IdVec};
use smallvec::SmallVec;

/// The points from `from` up to `to`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub from: u32,
    pub to: u32,
}

impl Span {
    pub fn overlap(self, other: Span) -> Option<Span> {
        Some(Span { from: self.from.max(other.from), to: self.to.min(other.to) }).filter(|both| both.from < both.to)
    }

    /// From the start of one instruction to the end of another.
    pub fn around(first: u32, last: u32) -> Span {
        Span { from: 2 * first, to: 2 * last + 2 }
    }
}

#[derive(Clone, Copy)]
pub struct Use {
    pub instruction: u32,
    pub operand: u8,
    pub role: Role,
}

/// Both lists are in order.
#[derive(Clone, Default)]
pub struct Live {
    pub spans: SmallVec<[Span; 2]>,
    pub uses: SmallVec<[Use; 3]>,
}

impl Live {
    pub fn hull(&self) -> Span {
        self.spans
            .first()
            .zip(self.spans.last())
            .map_or(Span::default(), |(first, last)| Span { from: first.from, to: last.to })
    }

    pub fn length(&self) -> u32 {
        self.spans.iter().map(|span| span.to - span.from).sum()
    }

    pub fn add(&mut self, span: Span) {
        match self.spans.last_mut() {
            Some(last) if last.to >= span.from => last.to = last.to.max(span.to),
            _ => self.spans.push(span),
        }
    }

    /// The part that lies in `window`, which starts and ends between instructions.
    pub fn within(&self, window: Span) -> Live {
        let spans = &self.spans[self.spans.partition_point(|span| span.to <= window.from)..];
        let uses = &self.uses[self.uses.partition_point(|mention| 2 * mention.instruction < window.from)..];
        Live {
            spans: spans.iter().map_while(|span| span.overlap(window)).collect(),
            uses: uses.iter().copied().take_while(|mention| 2 * mention.instruction < window.to).collect(),
        }
    }

    /// What lies in the sorted `windows`, and what does not.
    pub fn divide(&self, windows: impl IntoIterator<Item = Span>) -> (Live, Live) {
        let (mut inside, mut outside, mut from) = (Live::default(), Live::default(), 0);
        for window in windows.into_iter().chain([Span { from: u32::MAX, to: u32::MAX }]) {
            for (part, window) in [(&mut outside, Span { from, to: window.from }), (&mut inside, window)] {
                let more = self.within(window);
                more.spans.into_iter().for_each(|span| part.add(span));
                part.uses.extend(more.uses);
            }
            from = window.to;
        }
        (inside, outside)
    }
}

/// Each mark holds the last register that it was set for, so that none has to be cleared.
#[derive(Clone, Copy)]
struct Marks {
    is_written: Register,
    is_live_in: Register,
    is_live_out: Register,
}

pub fn of_virtual_registers<M: Machine>(program: &Program<M>, count: usize) -> IdVec<Register, Live> {
    let mut ranges: IdVec<Register, Live> = std::iter::repeat_n(Live::default(), count).collect();
    for (instruction, operand, register, role) in program.virtual_operands() {
        // An instruction reads before it writes.
        let uses = &mut ranges[register].uses;
        let position = uses.len()
            - usize::from(
                !role.writes() && uses.last().is_some_and(|last| last.instruction == instruction && last.role.writes()),
            );
        uses.insert(position, Use { instruction, operand: operand as u8, role });
    }
    let none = Register::NONE;
    let (mut marks, mut blocks) =
        (vec![Marks { is_written: none, is_live_in: none, is_live_out: none }; program.blocks.len()], Vec::new());
    for register in ranges.ids() {
        find_blocks(program, register, &ranges[register].uses, &mut marks, &mut blocks);
        let mut live = std::mem::take(&mut ranges[register]);
        let all_uses = std::mem::take(&mut live.uses);
        let mut rest = &all_uses[..];
        for &block in &blocks {
            let own = rest
                .split_off(..rest.iter().take_while(|mention| program.block_at(mention.instruction) == block).count())
                .unwrap_or_default();
            let Marks { is_live_in, is_live_out, .. } = marks[block as usize];
            add_block(
                &mut live,
                program.blocks[block as usize].span,
                own,
                is_live_in == register,
                is_live_out == register,
            );
        }
        ranges[register] = Live { uses: all_uses, ..live };
    }
    ranges
}

/// Walks back from each block that reads the register before writing it, and lists all that it is live in.
fn find_blocks<M: Machine>(
    program: &Program<M>,
    register: Register,
    uses: &[Use],
    marks: &mut [Marks],
    blocks: &mut Vec<u32>,
) {
    let mut pending: SmallVec<[u32; 8]> = SmallVec::new();
    blocks.clear();
    for mention in uses {
        let block = program.block_at(mention.instruction);
        if blocks.last() != Some(&block) {
            blocks.push(block);
            pending.extend(mention.role.reads().then_some(block));
        }
        if mention.role.writes() {
            marks[block as usize].is_written = register;
        }
    }
    while let Some(block) = pending.pop() {
        marks[block as usize].is_live_in = register;
        for &source in &program.blocks[block as usize].predecessors {
            if std::mem::replace(&mut marks[source as usize].is_live_out, register) != register {
                blocks.push(source);
                pending.extend((marks[source as usize].is_written != register).then_some(source));
            }
        }
    }
    blocks.sort_unstable();
    blocks.dedup();
}

fn add_block(live: &mut Live, block: Span, uses: &[Use], is_live_in: bool, is_live_out: bool) {
    let mut current = is_live_in.then_some(Span { from: block.from, to: block.from + 1 });
    for &Use { instruction, role, .. } in uses {
        let to = 2 * instruction + 1 + u32::from(role.writes());
        match &mut current {
            Some(span) if role.reads() => span.to = to,
            _ => current.replace(Span { from: to - 1, to }).into_iter().for_each(|finished| live.add(finished)),
        }
    }
    current.into_iter().for_each(|span| live.add(if is_live_out { Span { to: block.to, ..span } } else { span }));
}

/// Where instructions use machine registers by name. Such a use never crosses from block to block.
pub struct Fixed {
    own: Vec<Vec<Span>>,
    /// The calls, which would otherwise be in the list of every register that they `clobber`.
    calls: Vec<Span>,
    clobbered: Registers,
}

impl Fixed {
    pub fn within(&self, register: Register, span: Span) -> impl Iterator<Item = Span> {
        let calls = if self.clobbered.contains(register) { &self.calls[..] } else { &[] };
        [calls, &self.own[register.index()]].into_iter().flat_map(move |all| {
            all[all.partition_point(|fixed| fixed.to <= span.from)..].iter().map_while(move |fixed| fixed.overlap(span))
        })
    }

    /// Keeps every piece out of the register in these spans.
    pub fn forbid(&mut self, register: Register, spans: &[Span]) {
        let own = &mut self.own[register.index()];
        own.retain(|known| spans.iter().all(|span| span.overlap(*known).is_none()));
        own.extend(spans);
        own.sort_unstable();
    }
}

pub fn of_machine_registers<M: Machine>(program: &Program<M>, code: &Code<M>) -> Fixed {
    let (mut spans, mut needed_until) = (vec![Vec::new(); Register::PHYSICAL], [0; Register::PHYSICAL]);
    let (mut calls, mut needed) = (Vec::new(), Registers::EMPTY);
    let clobbered = program::clobbered::<M>();
    for (index, instruction) in program.instructions.iter().enumerate().rev() {
        let (fixed, point) = (code.fixed_by(instruction), 2 * index as u32 + 1);
        let is_call = fixed.writes & clobbered == clobbered;
        calls.extend(is_call.then_some(Span { from: point, to: point + 1 }));
        let listed = if is_call { fixed.writes & (needed | !clobbered) } else { fixed.writes };
        needed = needed & !fixed.writes | fixed.reads;
        for register in listed.iter() {
            spans[register.index()]
                .push(Span { from: point, to: std::mem::take(&mut needed_until[register.index()]).max(point + 1) });
        }
        fixed
            .reads
            .iter()
            .for_each(|register| needed_until[register.index()] = needed_until[register.index()].max(point));
    }
    for (spans, to) in spans.iter_mut().zip(needed_until) {
        spans.extend((to > 0).then_some(Span { from: 0, to }));
        spans.reverse();
    }
    calls.reverse();
    Fixed { own: spans, calls, clobbered }
}
