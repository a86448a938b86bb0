//! Whether doing several rounds at once changes what a load sees, or which store comes last.
//!
//! Where that depends on addresses that are known only when the loop starts, it is checked then.

use super::access::LoopAccess;
use super::counting::Start;
use super::{Attempt, require};
use crate::memory::Aliases;
use ir::{Binary, Builder, Condition, Function, Op, Value};
use std::ops::Range;

/// The pairs of accesses that may conflict, the earlier one first.
pub struct Hazards(Vec<(LoopAccess, LoopAccess)>);

/// Something that must hold of two addresses.
pub enum Check {
    /// They move together, and the second less the first must not be in this range.
    Distance([Value; 2], Range<i64>),
    /// Whatever is touched from one, at these offsets, must be clear of whatever is touched from the other.
    Apart([(Value, i64, Range<i64>); 2]),
}

fn bytes(access: &LoopAccess) -> Range<i64> {
    access.offset..access.offset + i64::from(access.lane.size())
}

fn hull(first: &Range<i64>, second: &Range<i64>) -> Range<i64> {
    first.start.min(second.start)..first.end.max(second.end)
}

impl Hazards {
    pub fn of(function: &Function, aliases: &Aliases, accesses: &[LoopAccess]) -> Attempt<Hazards> {
        let mut pairs = Vec::new();
        for (index, &later) in accesses.iter().enumerate() {
            let conflicts = |earlier: &&LoopAccess| {
                let is_typed = earlier.stored.is_none() || later.step == 0;
                let first = if is_typed { earlier.original } else { earlier.original.untyped() };
                (earlier.stored.is_some() || later.stored.is_some())
                    && (earlier.original.base == later.original.base
                        || aliases.may_overlap(function, first, later.original))
            };
            pairs.extend(accesses[..index].iter().filter(conflicts).map(|&earlier| (earlier, later)));
        }
        // A load that is the same on every round is done before the checks, so its address must be good by then.
        let is_in_doubt = |load: Value| pairs.iter().any(|(_, later)| later.instruction == load);
        let is_chained = |access: &LoopAccess| access.step == 0 && depends_on(function, access.base, &is_in_doubt, 6);
        require(!accesses.iter().any(is_chained), "it follows a pointer that its stores might change")?;
        Ok(Hazards(pairs))
    }

    /// What has to be checked if `lanes` rounds are done at once.
    pub fn checks(&self, lanes: u32) -> Attempt<Vec<Check>> {
        let mut checks: Vec<Check> = Vec::new();
        for (earlier, later) in &self.0 {
            let check = if earlier.step != later.step {
                Check::Apart([earlier, later].map(|access| (access.base, access.step, bytes(access))))
            } else if earlier.base == later.base {
                let is_clear = forbidden(earlier, later, lanes).all(|distances| !distances.contains(&0));
                require(is_clear, "a round needs what a round just before it has stored")?;
                continue;
            } else if let Some(range) = forbidden(earlier, later, lanes).reduce(|all, one| hull(&all, &one)) {
                Check::Distance([earlier.base, later.base], range)
            } else {
                continue;
            };
            if !checks.iter_mut().any(|known| known.absorb(&check)) {
                checks.push(check);
            }
        }
        Ok(checks)
    }
}

/// Past `depth` steps, anything computed is taken to.
fn depends_on(function: &Function, value: Value, is_wanted: &impl Fn(Value) -> bool, depth: u8) -> bool {
    let op = function.op(value);
    is_wanted(value)
        || matches!(op, Op::Unary(..) | Op::Binary { .. } | Op::Compare(..) | Op::Select { .. })
            && op.any_operand(|operand| depth == 0 || depends_on(function, operand, is_wanted, depth - 1))
}

/// The distances between the two bases at which the order of two touches of one byte would change.
///
/// All the lanes of one access are done before any of the next. So the earlier access overtakes the later one's
/// previous rounds; unless it is a store that waits, and then it falls behind in the same and following rounds.
fn forbidden(earlier: &LoopAccess, later: &LoopAccess, lanes: u32) -> impl Iterator<Item = Range<i64>> {
    let (first, second, lanes) = (bytes(earlier), bytes(later), i64::from(lanes));
    let rounds_ahead = match earlier.turn.cmp(&later.turn) {
        std::cmp::Ordering::Less => 1..lanes,
        std::cmp::Ordering::Greater => 1 - lanes..1,
        std::cmp::Ordering::Equal => 0..0,
    };
    rounds_ahead
        .map(move |ahead| ahead * earlier.step)
        .map(move |by| by + first.start - second.end + 1..by + first.end - second.start)
}

impl Check {
    /// Widens this check to cover another of the same addresses.
    fn absorb(&mut self, other: &Check) -> bool {
        match (self, other) {
            (Check::Distance(bases, range), Check::Distance(others, more)) if bases == others => {
                *range = hull(range, more)
            }
            (Check::Apart(sides), Check::Apart(others))
                if [0, 1].iter().all(|&side| sides[side].0 == others[side].0) =>
            {
                sides.iter_mut().zip(others).for_each(|(side, other)| side.2 = hull(&side.2, &other.2))
            }
            _ => return false,
        }
        true
    }

    /// A comparison that holds if the check passes. The loop goes round again `repeats` times.
    pub fn condition(&self, builder: &mut Builder, start: &mut Start, repeats: Value) -> Value {
        match self {
            Check::Distance(bases, range) => {
                let [first, second] = bases.map(|base| start.of(builder, base));
                let distance = builder.binary(Binary::Subtract, second, first);
                let inside = builder.binary_with(Binary::Add, distance, -range.start);
                builder.compare_with(Condition::AboveOrEqual, inside, range.end - range.start)
            }
            Check::Apart(sides) => {
                let [first, second] = sides.each_ref().map(|(base, step, bytes)| {
                    let ends = [start.of(builder, *base), start.after(builder, *base, repeats)];
                    let (low, high) = if *step < 0 { (ends[1], ends[0]) } else { (ends[0], ends[1]) };
                    builder.binary_with(Binary::Add, low, bytes.start)
                        ..builder.binary_with(Binary::Add, high, bytes.end)
                });
                let is_before = builder.compare(Condition::BelowOrEqual, first.end, second.start);
                let is_after = builder.compare(Condition::BelowOrEqual, second.end, first.start);
                let is_apart = builder.binary(Binary::Or, is_before, is_after);
                // What stays in one place may be the loop's bound. If the loop overwrites that, `repeats` is no real
                // count, and the other side's span can go right round the address space.
                let (span, step) = match [sides[0].1, sides[1].1] {
                    [0, step] => (second, step),
                    [step, 0] => (first, step),
                    _ => return is_apart,
                };
                let most = builder.ty(repeats).unsigned(-1) / 2 / step.unsigned_abs();
                let is_short = builder.compare_with(Condition::BelowOrEqual, repeats, most as i64);
                let is_in_order = builder.compare(Condition::BelowOrEqual, span.start, span.end);
                let is_real = builder.binary(Binary::And, is_short, is_in_order);
                builder.binary(Binary::And, is_apart, is_real)
            }
        }
    }
}
