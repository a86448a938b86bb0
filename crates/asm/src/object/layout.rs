//! Sizes the gaps, which gives every place its address.
//!
//! Every jump starts short. Each pass walks a section's gaps, lengthens the jumps that do not reach and works the
//! padding out afresh, until a pass changes nothing. Jumps never shrink, so that comes about. The answer is not
//! unique, and the guesses about targets further on are made as GNU as makes them, so as to find the same one.

use super::data::{Gap, LARGEST_ZERO_SECTION, leb128_size};
use super::{Choice, GapKind, ObjectWriter, PartId, Place, SectionId};
use crate::stream::Binding;
use base::{IdVec, Result, bail};
use isa::{Modifier, Symbol, Value};
use object::elf;
use target::Visibility;

/// After this many passes, jumps stop being given a chance and numbers stop shrinking.
const PATIENCE: u32 = 100;

/// Between two gaps lies a *run* of fixed bytes. Runs are numbered through the whole object, and each gap has the
/// number of the run before it.
#[derive(Default)]
pub struct Layout {
    first_runs: IdVec<PartId, u32>,
    /// For each run, what to add to an offset in it to get an address.
    shifts: Vec<u64>,
    reaches: Vec<Reach>,
    /// Except on x86, the alignments' numbers and powers of two.
    alignments: Vec<(u32, u8)>,
    /// The numbers of the gaps that follow code that the linker may shorten.
    relaxables: Vec<u32>,
}

/// What is known about a jump.
#[derive(Clone, Copy)]
pub enum Reach {
    /// It may still be short. If there is padding on the way, growth before the jump may not move the target.
    Short {
        run: u32,
        offset: i32,
        crosses_padding: bool,
    },
    Long,
    /// The target is the linker's to find.
    Elsewhere,
}

impl Layout {
    #[inline]
    pub fn run(&self, part: PartId, gaps: u32) -> usize {
        (self.first_runs[part] + gaps) as usize
    }

    /// A part that was started after layout has no gaps.
    #[inline]
    pub fn address(&self, place: Place) -> u64 {
        let shift = self.first_runs.get(place.part).map_or(0, |&first| self.shifts[(first + place.gaps) as usize]);
        shift.wrapping_add(place.offset)
    }

    pub fn has_relaxable_between(&self, one: Place, other: Place) -> bool {
        let count_before = |place: Place| {
            let run = self.first_runs.get(place.part)? + place.gaps;
            Some(self.relaxables.partition_point(|&relaxable| relaxable < run))
        };
        count_before(one).zip(count_before(other)).is_some_and(|(one, other)| one != other)
    }

    #[inline]
    pub fn gap(&self, run: usize) -> (u64, Reach) {
        (self.shifts[run + 1].wrapping_sub(self.shifts[run]), self.reaches[run])
    }
}

impl ObjectWriter {
    pub(super) fn lay_out(&mut self) {
        self.number_runs();
        // Most sections depend on no other, and are settled first.
        let mut entangled = Vec::new();
        for section in self.sections.all.ids() {
            self.find_targets(section);
            self.pass(section, 0);
            if self.has_computed_gap(section) {
                entangled.push(section);
            } else {
                self.settle(&[section]);
            }
        }
        self.settle(&entangled);
    }

    pub(crate) fn address(&self, place: Place) -> u64 {
        self.layout.address(place)
    }

    pub(crate) fn size_of(&self, section: SectionId) -> u64 {
        self.address(self.sections.end_of(section))
    }

    fn number_runs(&mut self) {
        let mut count = 0;
        self.layout.first_runs.reset(self.sections.parts.len(), 0);
        for part in self.sections.all.ids().flat_map(|section| self.sections.parts_of(section)) {
            self.layout.first_runs[part] = count as u32;
            count += self.sections.parts[part].gaps.len() + 1;
        }
        self.layout.shifts = vec![0; count];
        self.layout.reaches = Vec::with_capacity(count);
        if self.machine.family.is_some() {
            self.index_gaps();
        }
    }

    /// To begin with, GNU as takes every run to start at address 0.
    fn index_gaps(&mut self) {
        for part in self.sections.all.ids().flat_map(|section| self.sections.parts_of(section)) {
            for (run, gap) in (self.layout.first_runs[part]..).zip(&self.sections.parts[part].gaps) {
                self.layout.shifts[run as usize + 1] = gap.offset.wrapping_neg();
                match gap.kind {
                    GapKind::Align { power, .. } => self.layout.alignments.push((run, power)),
                    GapKind::Relaxable => self.layout.relaxables.push(run),
                    _ => {}
                }
            }
        }
    }

    fn gaps_of(&self, section: SectionId) -> impl Iterator<Item = Option<&Gap>> {
        self.sections.parts_of(section).flat_map(|part| self.sections.parts[part].gaps.iter().map(Some).chain([None]))
    }

    fn has_computed_gap(&self, section: SectionId) -> bool {
        self.gaps_of(section)
            .flatten()
            .any(|gap| matches!(gap.kind, GapKind::Repeat { .. } | GapKind::Advance { .. } | GapKind::Leb128 { .. }))
    }

    fn find_targets(&mut self, section: SectionId) {
        let first = self.layout.reaches.len();
        let mut paddings = 0;
        let paddings_before: Vec<u32> = (self.gaps_of(section))
            .map(|gap| {
                let is_padding =
                    gap.is_some_and(|gap| matches!(gap.kind, GapKind::Align { .. } | GapKind::Advance { .. }));
                let after = paddings + u32::from(is_padding);
                std::mem::replace(&mut paddings, after)
            })
            .collect();
        let mut reaches = std::mem::take(&mut self.layout.reaches);
        self.gaps_of(section).zip(&paddings_before).for_each(|(gap, &before)| {
            let place = match gap.map(|gap| gap.kind) {
                Some(GapKind::Branch { target, modifier, .. }) => self.local_target(section, target, modifier),
                Some(GapKind::Choice(id)) => self.choice_target(section, &self.risc.choices[id]),
                _ => return reaches.push(Reach::Long),
            };
            reaches.push(place.map_or(Reach::Elsewhere, |place| {
                let run = self.layout.run(place.part, place.gaps);
                let crosses_padding = paddings_before[run - first] != before;
                i32::try_from(place.offset as i64).map_or(Reach::Long, |offset| Reach::Short {
                    run: run as u32,
                    offset,
                    crosses_padding,
                })
            }));
        });
        self.layout.reaches = reaches;
    }

    /// A jump goes straight to a global symbol too, unless it asks for the PLT; but never to a weak one.
    #[inline]
    fn local_target(&self, section: SectionId, target: Symbol, modifier: Modifier) -> Option<Place> {
        let place = self.place_of(Value::symbol(target))?;
        let is_certain = self.symbols.attributes_along_aliases(target).next().is_none_or(|attributes| {
            let may_be_replaced = attributes.is_exported() && attributes.visibility == Visibility::Default;
            let is_weak = attributes.binding == Some(Binding::Weak);
            !is_weak && attributes.kind != elf::STT_GNU_IFUNC && !(may_be_replaced && modifier != Modifier::None)
        });
        (is_certain && self.sections.parts[place.part].section == section).then_some(place)
    }

    /// A narrow Thumb instruction cannot be sent through the PLT, change to A32, or make an odd address.
    fn choice_target(&self, section: SectionId, choice: &Choice) -> Option<Place> {
        let (symbol, reference) = (choice.target.symbol?, choice.long.slot.get().reference);
        let modifier = if choice.is_thumb && reference.is_branch() { Modifier::Plt } else { Modifier::None };
        let place = self.local_target(section, symbol, modifier)?;
        let is_unfit = choice.is_thumb && self.is_thumb_function(symbol) == Some(!reference.is_branch());
        (!is_unfit).then_some(Place { offset: place.offset.wrapping_add_signed(choice.target.addend), ..place })
    }

    fn settle(&mut self, sections: &[SectionId]) {
        for number in 1.. {
            let Some(origin) = sections.iter().fold(None, |changed, &section| self.pass(section, number).or(changed))
            else {
                break;
            };
            if number > 2 * PATIENCE {
                return self.report.error_at(origin, "this size depends on itself and never settles");
            }
        }
    }

    /// Returns where the last gap to change came from. Pass 0 only makes a first guess.
    fn pass(&mut self, section: SectionId, number: u32) -> Option<super::Origin> {
        let (mut shift, mut changed) = (0u64, None);
        for id in self.sections.parts_of(section) {
            let (part, first) = (&self.sections.parts[id], self.layout.run(id, 0));
            let mut old_shift = std::mem::replace(&mut self.layout.shifts[first], shift);
            for (run, gap) in (first..).zip(&part.gaps) {
                let old_next = self.layout.shifts[run + 1];
                let (address, old_size) = (shift.wrapping_add(gap.offset), old_next.wrapping_sub(old_shift));
                let size = match gap.kind {
                    GapKind::Branch { growth, .. } => {
                        let is_short =
                            self.layout.keeps_short(run, address, shift.wrapping_sub(old_shift) as i64, number);
                        if is_short { 0 } else { growth.into() }
                    }
                    GapKind::Choice(id) => {
                        let stretch = shift.wrapping_sub(old_shift) as i64;
                        self.layout.choose(&self.risc.choices[id], run, address, stretch, number)
                    }
                    GapKind::Relaxable => 0,
                    GapKind::Align { power, most, .. } => Some(address.wrapping_neg() & ((1 << power) - 1))
                        .filter(|&size| size <= most.into())
                        .unwrap_or(0),
                    _ if number == 0 => matches!(gap.kind, GapKind::Leb128 { .. }).into(),
                    GapKind::Leb128 { .. } if number > PATIENCE => {
                        self.computed_size(section, gap, address).unwrap_or(1).max(old_size)
                    }
                    _ => self.computed_size(section, gap, address).unwrap_or(0),
                };
                if size != old_size {
                    changed = Some(gap.origin);
                }
                (shift, old_shift) = (shift.wrapping_add(size), old_next);
                self.layout.shifts[run + 1] = shift;
            }
            shift = shift.wrapping_add(part.length());
        }
        changed
    }

    /// The size of a gap at `address` that is neither a jump's nor an alignment's. An error may yet go away in a
    /// later pass, so it is only reported when the gap is filled.
    pub(super) fn computed_size(&self, section: SectionId, gap: &Gap, address: u64) -> Result<u64> {
        let size = match gap.kind {
            GapKind::Repeat { count, fill } => (self.resolve_number(count)?.max(0) as u64).saturating_mul(fill.unit()),
            GapKind::Leb128 { value, signed } => leb128_size(signed, self.resolve_number(value)?),
            GapKind::Advance { to, .. } => {
                let to = self.offset_in(section, Value::symbol(to))?;
                let Ok(size) = u64::try_from(to.wrapping_sub(address as i64)) else {
                    bail!("attempt to move .org backwards")
                };
                size
            }
            GapKind::Branch { .. } | GapKind::Align { .. } | GapKind::Choice(_) | GapKind::Relaxable => 0,
        };
        if size > LARGEST_ZERO_SECTION {
            bail!("a size of {size} bytes is too large");
        }
        Ok(size)
    }
}

impl Layout {
    /// The size of an instruction that starts at `address`.
    fn choose(&mut self, choice: &Choice, own_run: usize, address: u64, stretch: i64, pass: u32) -> u64 {
        let (run, offset) = match self.reaches[own_run] {
            _ if choice.is_thumb && pass == 0 => return 2,
            Reach::Short { run, offset, .. } => (run, offset),
            _ => return choice.largest_size(),
        };
        let mut target = self.shifts[run as usize].wrapping_add_signed(offset.into());
        if choice.is_thumb && run as usize > own_run && stretch != 0 {
            target = target.wrapping_add_signed(self.stretch_past_alignments(stretch, own_run as u32, run));
        }
        let size = choice.size(address, target);
        // Once nothing before it grows, or patience runs out, it stays large.
        if size > 2 && (choice.is_thumb && stretch <= 0 || pass > PATIENCE) {
            self.reaches[own_run] = Reach::Long;
            return choice.largest_size();
        }
        size
    }

    /// How far a later run is likely to move. No narrow instruction reaches across very many alignments.
    fn stretch_past_alignments(&self, stretch: i64, from: u32, to: u32) -> i64 {
        let later = &self.alignments[self.alignments.partition_point(|&(run, _)| run < from)..];
        let power = later.iter().take(256).take_while(|&&(run, _)| run < to).map(|&(_, power)| power).max();
        stretch - stretch % (1 << power.unwrap_or(0))
    }

    /// Decides about the jump that ends at `address`. Everything before it has moved by `stretch` in this pass.
    #[inline]
    fn keeps_short(&mut self, own_run: usize, address: u64, stretch: i64, pass: u32) -> bool {
        let Reach::Short { run, offset, crosses_padding } = self.reaches[own_run] else { return false };
        let mut distance = self.shifts[run as usize].wrapping_sub(address).wrapping_add_signed(offset.into()) as i64;
        if run as usize > own_run && stretch != 0 {
            distance = if stretch < 0 || !crosses_padding { distance.wrapping_add(stretch) } else { distance.max(0) };
        }
        let is_short = pass == 0 || pass <= PATIENCE && i8::try_from(distance).is_ok();
        if !is_short {
            self.reaches[own_run] = Reach::Long;
        }
        is_short
    }
}
