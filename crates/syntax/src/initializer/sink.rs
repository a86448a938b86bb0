//! Where the values of an initializer go, and what happens when one overrides another.

use super::data::Image;
use super::{Level, Slot};
use crate::Parser;
use crate::report::messages;
use crate::tree::*;
use base::diagnostic::Warning;
use base::source::Position;
use base::{HashMap, HashSet};
use std::ops::Range;

messages! {
    TOO_LARGE = error("this initializer passes the limit of {} {}");
    OVERRIDDEN = warning(OverrideInit, "this initializer overrides an earlier one");
}

/// Initial values take memory while compiling, so there are limits, far above real use.
pub(super) const STATIC_LIMIT: u64 = 1 << 31;
const AUTOMATIC_REPETITION_LIMIT: u64 = 1 << 20;

pub(super) enum Destination {
    Static(Image),
    Automatic(Vec<Initializer>),
    Nowhere,
}

/// From a range designator.
#[derive(Clone, Copy)]
pub(super) struct Repetition {
    pub count: u64,
    pub stride: u64,
}

pub(super) struct Sink {
    pub destination: Destination,
    /// The ranges around the current value.
    pub ranges: Vec<Repetition>,
    /// Nothing has been stored from here on, so a list in rising order never has to undo anything.
    pub end: u64,
    /// The member that a designator last chose in the union of each offset and type.
    chosen: HashMap<(u64, Type), u64>,
    filled: Filled,
    pub has_missed_braces: bool,
    /// One has been seen in these braces or those around them, so members are left out on purpose.
    pub follows_designator: bool,
    /// Where the last member of the whole object starts: the only place for a flexible array to grow.
    pub tail: Option<u64>,
}

/// The bytes that have been given a value, for `-Woverride-init`.
#[derive(Default)]
struct Filled {
    /// The stores that came in rising order, joined where they touch.
    runs: Vec<Range<u64>>,
    /// Where the others start.
    strays: HashSet<u64>,
}

impl Filled {
    /// Returns whether it is the first store there.
    fn insert(&mut self, bytes: Range<u64>) -> bool {
        match self.runs.last_mut() {
            Some(last) if last.end == bytes.start => last.end = bytes.end,
            Some(last) if last.end > bytes.start => {
                let run = &self.runs[self.runs.partition_point(|run| run.end <= bytes.start)];
                return !run.contains(&bytes.start) && self.strays.insert(bytes.start);
            }
            _ => self.runs.push(bytes),
        }
        true
    }
}

impl Sink {
    pub(super) fn new(destination: Destination) -> Sink {
        Sink {
            destination,
            ranges: Vec::new(),
            end: 0,
            chosen: HashMap::default(),
            filled: Filled::default(),
            has_missed_braces: false,
            follows_designator: false,
            tail: None,
        }
    }

    #[inline]
    pub(super) fn is_static(&self) -> bool {
        matches!(self.destination, Destination::Static(_))
    }

    #[inline]
    pub(super) fn is_constexpr(&self) -> bool {
        matches!(&self.destination, Destination::Static(image) if image.is_constexpr)
    }

    /// Notes that these bytes have been given values.
    pub(super) fn extend(&mut self, bytes: Range<u64>) {
        self.end = self.end.max(bytes.end);
        self.filled.insert(bytes);
    }

    /// An element of a flexible array member counts whole, however little of it is given.
    #[inline]
    pub(super) fn note_extent(&mut self, level: &Level, types: &Types) {
        if let TypeKind::Array { element, length: Length::Unknown } = types.kind(level.whole.ty) {
            self.end =
                self.end.max(level.whole.offset.saturating_add((level.index + 1).saturating_mul(types.size(element))));
        }
    }
}

/// Every place that the ranges put a value whose last place is `offset`.
fn places(ranges: &[Repetition], offset: u64) -> impl Iterator<Item = u64> {
    let total = ranges.iter().map(|range| range.count).product();
    (0..total).rev().map(move |number: u64| {
        ranges
            .iter()
            .rev()
            .fold((offset, number), |(offset, number), range| {
                (offset - number % range.count * range.stride, number / range.count)
            })
            .0
    })
}

impl Parser<'_> {
    /// `value` has the slot's type.
    #[inline]
    pub(super) fn store(&mut self, sink: &mut Sink, slot: Slot, mut value: ExpressionId) {
        let size = slot.bit_field.map_or(self.types().size(slot.ty), |field| self.bit_field_size(field));
        sink.end = sink.end.max(slot.offset.saturating_add(size));
        let is_tracked = self.warns(Warning::OverrideInit) && slot.bit_field.is_none() && size > 0;
        if is_tracked && !sink.filled.insert(slot.offset..slot.offset.saturating_add(size)) {
            self.report(self.node(value).position, OVERRIDDEN, &[]);
        }
        if !sink.ranges.is_empty() || sink.end > STATIC_LIMIT {
            value = self.repeatable(sink, value);
        }
        let initializer =
            Initializer { offset: slot.offset, bit_field: slot.bit_field, is_reversed: slot.is_reversed, value };
        match &mut sink.destination {
            Destination::Static(image) if sink.ranges.is_empty() => _ = self.store_constant(image, initializer),
            Destination::Static(image) => {
                places(&sink.ranges, slot.offset)
                    .all(|offset| self.store_constant(image, Initializer { offset, ..initializer }));
            }
            Destination::Automatic(stores) => {
                stores.extend(places(&sink.ranges, slot.offset).map(|offset| Initializer { offset, ..initializer }))
            }
            Destination::Nowhere => {}
        }
    }

    fn bit_field_size(&self, field: FieldId) -> u64 {
        self.types().fields[field].bits.map_or(0, BitField::size)
    }

    /// Checks the limits, and sees that a value in a range is evaluated only once.
    #[cold]
    fn repeatable(&mut self, sink: &mut Sink, value: ExpressionId) -> ExpressionId {
        let Expression { ty, position, .. } = *self.node(value);
        let copies: u64 = sink.ranges.iter().map(|range| range.count).product();
        let excess = match sink.destination {
            Destination::Static(_) if sink.end > STATIC_LIMIT => (STATIC_LIMIT, "bytes"),
            Destination::Automatic(_) if copies > AUTOMATIC_REPETITION_LIMIT => {
                (AUTOMATIC_REPETITION_LIMIT, "repetitions")
            }
            Destination::Automatic(_) if copies > 1 && !self.types().is_array(ty) => {
                let (first, value) = self.saved(value);
                self.stacks.preludes.extend(first);
                return value;
            }
            _ => return value,
        };
        self.report(position, TOO_LARGE, &[&excess.0, &excess.1]);
        sink.destination = Destination::Nowhere;
        value
    }

    /// Forgets what has been stored in a part, which is about to be initialized afresh.
    #[inline]
    pub(super) fn clear(&mut self, sink: &mut Sink, slot: Slot, position: Position) {
        if slot.bit_field.is_some() || slot.offset >= sink.end && sink.ranges.is_empty() {
            return;
        }
        let size = self.types().size(slot.ty);
        for offset in places(&sink.ranges, slot.offset).take_while(|&offset| offset < sink.end) {
            match &mut sink.destination {
                Destination::Static(image) => image.clear(offset, size),
                Destination::Automatic(stores) => self.clear_stores(stores, offset, size, position),
                Destination::Nowhere => return,
            }
        }
    }

    /// A store that covers more than the part stays, and zeros are stored over it.
    fn clear_stores(&mut self, stores: &mut Vec<Initializer>, offset: u64, size: u64, position: Position) {
        let end_of = |store: &Initializer| {
            store.offset
                + store
                    .bit_field
                    .map_or(self.types().size(self.type_of(store.value)), |field| self.bit_field_size(field))
        };
        stores.retain(|store| store.offset < offset || end_of(store) > offset + size);
        if stores.iter().any(|store| store.offset < offset + size && end_of(store) > offset) {
            let zeros = self.add_string(&vec![0; size as usize]);
            stores.push(Initializer::at(offset, self.string_node(zeros, Type::CHAR, size, position)));
        }
    }

    /// Naming another member of a union starts the union afresh.
    pub(super) fn choose_member(&mut self, sink: &mut Sink, level: Level, position: Position) {
        let types = self.types();
        if types.record(level.whole.ty).is_some_and(|record| record.is_union)
            && sink.chosen.insert((level.whole.offset, types.plain(level.whole.ty)), level.index).unwrap_or(0)
                != level.index
        {
            self.clear(sink, level.whole, position);
        }
    }
}
