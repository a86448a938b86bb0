//! What each machine register holds, and when.

use super::PieceId;
use super::liveness::Span;
use crate::register::Register;
use base::Id;
use std::collections::BTreeMap;

pub struct Occupancy {
    /// Where instructions need the register by name.
    fixed: Vec<Vec<Span>>,
    /// The pieces that have been given it: by the end of each span, its start and its owner.
    given: Vec<BTreeMap<u32, (u32, PieceId)>>,
}

impl Occupancy {
    pub fn new(fixed: Vec<Vec<Span>>) -> Occupancy {
        Occupancy { given: vec![BTreeMap::new(); fixed.len()], fixed }
    }

    pub fn fixed_in(&self, register: Register, span: Span) -> impl Iterator<Item = Span> {
        let all = &self.fixed[register.index()];
        all[all.partition_point(|fixed| fixed.to <= span.from)..].iter().map_while(move |fixed| fixed.overlap(span))
    }

    pub fn given_in(&self, register: Register, span: Span) -> impl Iterator<Item = (Span, PieceId)> {
        let later = self.given[register.index()].range(span.from + 1..);
        later.map_while(move |(&to, &(from, piece))| Some((Span { from, to }.overlap(span)?, piece)))
    }

    pub fn is_fixed(&self, register: Register, spans: &[Span]) -> bool {
        spans.iter().any(|&span| self.fixed_in(register, span).next().is_some())
    }

    pub fn is_free(&self, register: Register, spans: &[Span]) -> bool {
        spans.iter().all(|&span| {
            self.fixed_in(register, span).next().is_none() && self.given_in(register, span).next().is_none()
        })
    }

    pub fn has_been_given(&self, register: Register) -> bool {
        !self.given[register.index()].is_empty()
    }

    /// Keeps every piece out of the register in these spans.
    pub fn forbid(&mut self, register: Register, spans: &[Span]) {
        let fixed = &mut self.fixed[register.index()];
        fixed.retain(|known| spans.iter().all(|span| span.overlap(*known).is_none()));
        fixed.extend(spans);
        fixed.sort_unstable();
    }

    pub fn give(&mut self, register: Register, spans: &[Span], piece: PieceId) {
        self.given[register.index()].extend(spans.iter().map(|span| (span.to, (span.from, piece))));
    }

    pub fn take_back(&mut self, register: Register, spans: &[Span]) {
        spans.iter().for_each(|span| _ = self.given[register.index()].remove(&span.to));
    }
}
