//! How wide each value's lanes must be.
//!
//! C does all its arithmetic on `int`, but a register holds twice as many lanes of half the width. Narrow lanes will
//! do for a value if its users look only at its low bits, or if it is known to be small.

use super::bounds::Bounds;
use super::patterns;
use base::HashMap;
use ir::{Binary, Function, Op, Type, Unary, Value};

/// Covers the values that differ from lane to lane. Any other is the same in all.
pub struct Widths(HashMap<Value, Width>);

#[derive(Clone, Copy)]
struct Width {
    range: Bounds,
    /// The narrowest lanes that any of its sources come in. Narrowing all of those would cost more than it saves.
    /// `None` if it comes only from counters and the like, which can be made in any lanes.
    source: Option<Type>,
    /// How many of its low bits are looked at.
    needed: u32,
    /// The lanes that it is computed in; for a comparison, those that its operands are compared in.
    lane: Type,
}

/// Stands for the width of whichever operand it is asked of.
const ALL_BITS: u32 = u32::MAX;

fn holding(bits: u32) -> Type {
    Type::integer(bits.div_ceil(8))
}

impl Widths {
    /// `varying` has operands before their users. All the bits of the `results` are needed.
    pub fn of(function: &Function, varying: &[Value], results: impl IntoIterator<Item = Value>) -> Widths {
        let mut widths = Widths(HashMap::default());
        for &value in varying {
            let (ty, range) = (function.ty(value), Bounds::of(function, value, |other| widths.range(function, other)));
            widths.0.insert(value, Width { range, source: widths.source_of(function, value), needed: 0, lane: ty });
        }
        results.into_iter().for_each(|result| widths.need(result, function.ty(result).bits()));
        for &value in varying.iter().rev() {
            if widths.is_needed(value) {
                let lane = widths.settle(function, value);
                widths.0.entry(value).and_modify(|width| width.lane = lane);
            }
        }
        widths
    }

    pub fn varies(&self, value: Value) -> bool {
        self.0.contains_key(&value)
    }

    /// One that varies is not needed if it only goes into addresses.
    pub fn is_needed(&self, value: Value) -> bool {
        self.0.get(&value).is_some_and(|width| width.needed > 0)
    }

    pub fn lane(&self, value: Value) -> Type {
        self.0[&value].lane
    }

    pub fn range(&self, function: &Function, value: Value) -> Bounds {
        self.0.get(&value).map_or_else(|| Bounds::glimpsed(function, value, 2), |width| width.range)
    }

    /// Whether lanes of this type need their signs to become wider ones.
    pub fn widens_with_sign(&self, value: Value, lane: Type) -> bool {
        self.0[&value].range.may_be_negative() && self.0[&value].needed > lane.bits()
    }

    /// Whether the value can be had in lanes of this type without narrowing it.
    pub fn comes_in(&self, value: Value, lane: Type) -> bool {
        self.0.get(&value).is_none_or(|width| width.source.is_some_and(|source| source <= lane))
    }

    fn source_of(&self, function: &Function, value: Value) -> Option<Type> {
        let mut narrowest = None;
        let note = |operand| {
            narrowest = self.0.get(&operand).and_then(|width| width.source).into_iter().chain(narrowest).min()
        };
        match function.op(value) {
            Op::Load { .. } => return Some(function.ty(value)),
            Op::Select { then, otherwise, .. } => [then, otherwise].into_iter().for_each(note),
            op => op.each_operand(note),
        }
        narrowest.map(|narrowest| function.ty(value).min(narrowest))
    }

    fn need(&mut self, value: Value, bits: u32) {
        self.0.entry(value).and_modify(|width| width.needed = width.needed.max(bits));
    }

    /// Chooses the value's lanes, and passes on to its operands what it needs of them.
    fn settle(&mut self, function: &Function, value: Value) -> Type {
        let (ty, Width { range, source, needed, .. }) = (function.ty(value), self.0[&value]);
        let least = source.map_or(holding(needed).min(ty), |source| holding(needed).min(range.holder()).max(source));
        let (lane, bits) = match function.op(value) {
            Op::Load { .. } => return ty,
            Op::Compare(_, left, right) => self.for_ordering(function, left, right),
            Op::Select { .. } if let Some((_, left, right)) = patterns::extreme(function, value) => {
                self.for_ordering(function, left, right)
            }
            _ if !ty.is_integer() => (ty, ALL_BITS),
            Op::Parameter => return least,
            Op::Unary(Unary::SignExtend | Unary::ZeroExtend | Unary::Truncate, operand) => {
                let lane = ty.min(function.ty(operand));
                (lane, needed.min(lane.bits()))
            }
            Op::Binary { operator, left, right, .. } if operator.is_shift() => {
                self.for_shift(function, operator, left, right, needed, least)
            }
            Op::Binary { operator: Binary::Multiply, .. } => (least.max(Type::I16), needed),
            Op::Binary {
                operator: Binary::Add | Binary::Subtract | Binary::And | Binary::Or | Binary::Xor, ..
            }
            | Op::Unary(Unary::Negate | Unary::Not, _) => (least, needed),
            Op::Select { condition, then, otherwise } => {
                [then, otherwise].into_iter().for_each(|arm| self.need(arm, needed.min(least.bits())));
                self.need(condition, function.ty(condition).bits());
                return least;
            }
            _ => (ty, ALL_BITS),
        };
        let bits = |operand| if bits == ALL_BITS { function.ty(operand).bits() } else { bits.min(lane.bits()) };
        function.op(value).each_operand(|operand| self.need(operand, bits(operand)));
        lane
    }

    /// Lanes that hold both values whole.
    fn for_ordering(&self, function: &Function, left: Value, right: Value) -> (Type, u32) {
        let (ty, both) = (function.ty(left), self.range(function, left).union(self.range(function, right)));
        let sources = [left, right].into_iter().filter_map(|side| self.0.get(&side)?.source);
        let lane = if ty.is_integer() { both.holder().max(sources.min().unwrap_or(ty)) } else { ty };
        (lane, lane.bits())
    }

    /// Few machines shift bytes. Shifting right needs either the bits that come down, or the whole value.
    fn for_shift(
        &self,
        function: &Function,
        operator: Binary,
        left: Value,
        right: Value,
        needed: u32,
        least: Type,
    ) -> (Type, u32) {
        let (ty, shifted) = (function.ty(left), self.range(function, left));
        let Some(count) = patterns::shift_count(function, left, right) else { return (ty, ALL_BITS) };
        let least = least.max(holding(count + 1)).max(Type::I16);
        let lane = least.max(holding(needed + count).min(shifted.holder()));
        match operator {
            Binary::ShiftLeft => (least, needed),
            _ if operator == Binary::RotateLeft || ty == Type::I8 => (ty, ALL_BITS),
            Binary::UnsignedShiftRight if needed + count > lane.bits() && shifted.may_be_negative() => (ty, ALL_BITS),
            _ => (lane, needed + count),
        }
    }
}
