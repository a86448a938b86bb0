//! What each machine register holds, and when.

use super::PieceId;
use super::liveness::{Fixed, Span};
use crate::register::Register;
use base::Id;
use std::collections::BTreeMap;

pub struct Occupancy {
    pub fixed: Fixed,
    /// The pieces that have been given it: by the end of each span, its start and its owner.
    given: Vec<BTreeMap<u32, (u32, PieceId)>>,
}

impl Occupancy {
    pub fn new(fixed: Fixed) -> Occupancy {
        Occupancy { given: vec![BTreeMap::new(); Register::PHYSICAL], fixed }
    }

    pub fn given_in(&self, register: Register, span: Span) -> impl Iterator<Item = (Span, PieceId)> {
        let later = self.given[register.index()].range(span.from + 1..);
        later.map_while(move |(&to, &(from, piece))| Some((Span { from, to }.overlap(span)?, piece)))
    }

    pub fn is_fixed(&self, register: Register, spans: &[Span]) -> bool {
        spans.iter().any(|&span| self.fixed.within(register, span).next().is_some())
    }

    pub fn is_free(&self, register: Register, spans: &[Span]) -> bool {
        spans.iter().all(|&span| {
            self.fixed.within(register, span).next().is_none() && self.given_in(register, span).next().is_none()
        })
    }

    pub fn has_been_given(&self, register: Register) -> bool {
        !self.given[register.index()].is_empty()
    }

    pub fn give(&mut self, register: Register, spans: &[Span], piece: PieceId) {
        self.given[register.index()].extend(spans.iter().map(|span| (span.to, (span.from, piece))));
    }

    pub fn take_back(&mut self, register: Register, spans: &[Span]) {
        spans.iter().for_each(|span| _ = self.given[register.index()].remove(&span.to));
    }
}
