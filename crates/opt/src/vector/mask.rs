//! Conditions. A vector of them is a mask: each lane is all ones or all zeros.

use super::Attempt;
use super::packing::{Packer, Registers, Row, bits_of, double_of, half_of};
use super::patterns::{self, Extreme};
use super::spread::{Spreader, row_for};
use ir::Condition::{self, *};
use ir::{Binary, Op, Type, Unary, Value};

/// How far to look for comparisons inside a logical expression.
const MAX_LOGIC: u8 = 6;

/// Machines have few comparisons, and a mask's user can mostly do as well with its opposite.
#[derive(Clone)]
pub struct Mask {
    pub vector: Registers,
    pub is_inverted: bool,
}

impl Packer<'_> {
    fn upright(&mut self, mask: Mask, lane: Type) -> Attempt<Registers> {
        if !mask.is_inverted {
            return Ok(mask.vector);
        }
        let ones = self.constant(lane, -1);
        self.each(Row::bits("xor"), &[&mask.vector, &ones])
    }

    fn resize_mask(&mut self, mut vector: Registers, mut from: Type, to: Type) -> Attempt<Registers> {
        while from < to {
            (vector, from) = (self.grow(Row::new("interleave", from), from, &[&vector, &vector])?, double_of(from));
        }
        while from > to {
            (vector, from) = (self.shrink(Row::new("narrow_mask", from), &vector)?, half_of(from));
        }
        Ok(vector)
    }

    pub fn extreme(&mut self, extreme: Extreme, lane: Type, left: &Registers, right: &Registers) -> Attempt<Registers> {
        let row = |name| Row::new(name, lane).signed_if(extreme.is_signed);
        self.each(row(if extreme.is_maximum { "maximum" } else { "minimum" }), &[left, right]).or_else(|_| {
            let is_less = self.each(row("less"), &[left, right])?;
            let (then, otherwise) = if extreme.is_maximum { (right, left) } else { (left, right) };
            self.each(Row::bits("select"), &[&is_less, then, otherwise])
        })
    }
}

impl Spreader<'_> {
    /// The lanes in which the value is not zero.
    pub(super) fn mask(&mut self, value: Value, lane: Type) -> Attempt<Mask> {
        if let Some(known) = self.masks.get(&(value, lane)) {
            return Ok(known.clone());
        }
        let mask = match self.function().op(value) {
            _ if !self.widths.varies(value) => self.uniform_mask(value, lane)?,
            Op::Compare(condition, left, right) => {
                self.compare(condition, left, right, self.widths.lane(value), lane)?
            }
            Op::Binary { operator, left, right, .. } if patterns::is_truth(self.function(), value, MAX_LOGIC) => {
                self.logic(operator, left, right, lane)?
            }
            _ => {
                let ty = self.function().ty(value);
                let zero = self.packer.builder.constant(ty, 0);
                self.compare(NotEqual, value, zero, ty, lane)?
            }
        };
        self.masks.insert((value, lane), mask.clone());
        Ok(mask)
    }

    fn uniform_mask(&mut self, value: Value, lane: Type) -> Attempt<Mask> {
        let builder = &mut *self.packer.builder;
        let truth = builder.compare_with(NotEqual, value, 0);
        let ones = builder.unary(Unary::Negate, Type::I32, truth);
        let ones = builder.resize(ones, lane.min(Type::I32), true);
        let vector = self.packer.longer(lane.size().div_ceil(4)).splat(ones)?;
        Ok(Mask { vector, is_inverted: false })
    }

    fn logic(&mut self, operator: Binary, left: Value, right: Value, lane: Type) -> Attempt<Mask> {
        let left = self.mask(left, lane)?;
        if operator == Binary::Xor && self.function().constant(right) == Some(1) {
            return Ok(Mask { is_inverted: !left.is_inverted, ..left });
        }
        let right = self.mask(right, lane)?;
        let (left, right) = (self.packer.upright(left, lane)?, self.packer.upright(right, lane)?);
        Ok(Mask { vector: self.packer.each(row_for(operator, lane)?, &[&left, &right])?, is_inverted: false })
    }

    /// Values that cannot be negative may be compared either way, so long as they fit.
    pub(super) fn is_ordered_with_sign(&self, is_signed: bool, left: Value, right: Value, lane: Type) -> bool {
        let both = self.widths.range(self.function(), left).union(self.widths.range(self.function(), right));
        if both.may_be_negative() { is_signed } else { both.fits_signed(lane) }
    }

    fn compare(
        &mut self,
        condition: Condition,
        left: Value,
        right: Value,
        compared: Type,
        lane: Type,
    ) -> Attempt<Mask> {
        self.require_full(compared)?;
        let (name, is_swapped, is_inverted) = match condition {
            Equal | FloatEqual => ("equal", false, false),
            NotEqual | FloatNotEqual => ("equal", false, true),
            Less | Below | FloatLess => ("less", false, false),
            GreaterOrEqual | AboveOrEqual | FloatNotLess => ("less", false, true),
            Greater | Above => ("less", true, false),
            LessOrEqual | BelowOrEqual => ("less", true, true),
            FloatAtMost => ("at_most", false, false),
            FloatNotAtMost => ("at_most", false, true),
            Unordered | Ordered => return Err("it tests for NaNs".into()),
        };
        let is_unsigned = matches!(condition, Below | AboveOrEqual | Above | BelowOrEqual);
        let is_signed =
            matches!(condition, Equal | NotEqual) || self.is_ordered_with_sign(!is_unsigned, left, right, compared);
        let (left, right) = (self.lanes(left, compared)?, self.lanes(right, compared)?);
        let operands = if is_swapped { [&right, &left] } else { [&left, &right] };
        let vector = self.packer.each(Row::new(name, compared).signed_if(is_signed), &operands)?;
        Ok(Mask { vector: self.packer.resize_mask(vector, bits_of(compared), lane)?, is_inverted })
    }

    /// A comparison as 1 or 0.
    pub(super) fn truth(&mut self, value: Value, lane: Type) -> Attempt<Registers> {
        let (mask, one) = (self.mask(value, lane)?, self.packer.constant(lane, 1));
        self.packer.each(Row::bits(if mask.is_inverted { "and_not" } else { "and" }), &[&one, &mask.vector])
    }

    /// A comparison as -1 or 0, if that is to be had for nothing.
    pub(super) fn negated_truth(&mut self, value: Value, lane: Type) -> Option<Registers> {
        match self.function().op(value) {
            Op::Unary(Unary::ZeroExtend | Unary::Truncate, inner) => self.negated_truth(inner, lane),
            Op::Compare(..) => self.mask(value, lane).ok().filter(|mask| !mask.is_inverted).map(|mask| mask.vector),
            _ => None,
        }
    }
}
