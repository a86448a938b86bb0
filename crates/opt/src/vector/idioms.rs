//! Instructions that do the work of several, where the processor has them. Each gives `None` if it does not apply.

use super::packing::{Registers, Row, half_of};
use super::patterns::{self, Extreme};
use super::spread::Spreader;
use ir::{Binary, Type, Value};

impl Spreader<'_> {
    /// Whether the value is small enough for narrow lanes, and comes in them.
    fn is_narrow(&self, value: Value, lane: Type, is_signed: bool) -> bool {
        let range = self.widths.range(self.function(), value);
        self.widths.comes_in(value, lane) && if is_signed { range.fits_signed(lane) } else { range.fits_unsigned(lane) }
    }

    pub(super) fn widening_product(&mut self, factors: [Value; 2], lane: Type) -> Option<Registers> {
        let half = half_of(lane);
        let suits = |&is_signed: &bool| factors.iter().all(|&factor| self.is_narrow(factor, half, is_signed));
        let is_signed = [false, true].into_iter().find(suits).filter(|_| lane >= Type::I32)?;
        let (left, right) = (self.lanes(factors[0], half).ok()?, self.lanes(factors[1], half).ok()?);
        self.packer.grow(Row::new("multiply", half).signed_if(is_signed), half, &[&left, &right]).ok()
    }

    /// Fewer lanes than the term has, with the same total.
    pub fn partial_sums(&mut self, term: Value, lane: Type) -> Option<Registers> {
        let ty = self.function().ty(term);
        let [zero, one] = [0, 1].map(|number| self.packer.builder.constant(ty, number));
        let function = self.function();
        let difference =
            patterns::absolute(function, term).and_then(|inner| patterns::operands(function, inner, Binary::Subtract));
        let factors = patterns::operands(function, term, Binary::Multiply);
        let suits = |operands: [Value; 2], narrow: Type, is_signed| {
            self.packer.packing.bytes(narrow) >= self.packer.packing.width
                && operands.iter().all(|&operand| self.is_narrow(operand, narrow, is_signed))
                && operands.iter().any(|&operand| self.widths.varies(operand))
        };
        match (difference.unwrap_or([term, zero]), factors.unwrap_or([term, one])) {
            (pair @ [left, right], _) if lane >= Type::I32 && suits(pair, Type::I8, false) => {
                self.binary(Row::new("sum_of_distances", Type::I8).signed_if(false), left, right, Type::I8).ok()
            }
            (_, pair @ [left, right]) if lane == Type::I32 && suits(pair, Type::I16, true) => {
                self.binary(Row::new("sum_of_products", Type::I16), left, right, Type::I16).ok()
            }
            _ => None,
        }
    }

    /// A choice that the processor may be able to make without a mask.
    pub(super) fn special_choice(&mut self, value: Value, lane: Type) -> Option<Registers> {
        if let Some((name, [first, second])) = patterns::exact_extreme(self.function(), value)
            && let Ok(chosen) = self.binary(Row::new(name, lane), first, second, lane)
        {
            return Some(chosen);
        } else if let Some((extreme, left, right)) = patterns::extreme(self.function(), value) {
            (lane.is_integer() || self.has_ordered_floats).then_some(())?;
            let is_signed = self.is_ordered_with_sign(extreme.is_signed, left, right, lane);
            let (left, right) = (self.lanes(left, lane).ok()?, self.lanes(right, lane).ok()?);
            return self.packer.extreme(Extreme { is_signed, ..extreme }, lane, &left, &right).ok();
        }
        let operand = patterns::absolute(self.function(), value)?;
        self.widths.range(self.function(), operand).fits_signed(lane).then_some(())?;
        let operand = self.lanes(operand, lane).ok()?;
        self.packer.each(Row::new("absolute", lane), &[&operand]).ok()
    }
}
