//! Turns a scalar expression into vector instructions. The caller gives the vectors at its leaves, and asks for
//! those at its roots.

use super::mask::Mask;
use super::packing::{Packer, Registers, Row, bits_of, double_of, half_of};
use super::patterns;
use super::widths::Widths;
use super::{Attempt, require};
use base::{HashMap, HashSet};
use ir::{Binary, Function, Op, Type, Unary, Value};

pub struct Spreader<'a> {
    pub packer: Packer<'a>,
    pub widths: &'a Widths,
    /// Sums of which only the total over all lanes matters.
    pub totals: HashSet<Value>,
    /// Floats may be treated as if there were no NaNs, and no sign to zero.
    pub has_ordered_floats: bool,
    made: HashMap<(Value, Type), Registers>,
    pub(super) masks: HashMap<(Value, Type), Mask>,
}

pub fn row_for(operator: Binary, lane: Type) -> Attempt<Row> {
    Ok(match operator {
        Binary::Add | Binary::FloatAdd => Row::new("add", lane),
        Binary::Subtract | Binary::FloatSubtract => Row::new("subtract", lane),
        Binary::Multiply | Binary::FloatMultiply => Row::new("multiply", lane),
        Binary::FloatDivide => Row::new("divide", lane),
        Binary::And => Row::bits("and"),
        Binary::Or => Row::bits("or"),
        Binary::Xor => Row::bits("xor"),
        _ => return Err("it divides integers".into()),
    })
}

impl<'a> Spreader<'a> {
    pub fn new(packer: Packer<'a>, widths: &'a Widths, has_ordered_floats: bool) -> Spreader<'a> {
        let (totals, made, masks) = Default::default();
        Spreader { packer, widths, totals, has_ordered_floats, made, masks }
    }

    pub fn function(&self) -> &Function {
        &self.packer.builder.function
    }

    /// Gives a leaf its vector, in the lanes that [`Widths`] has chosen for it.
    pub fn define(&mut self, leaf: Value, vector: Registers) {
        self.made.insert((leaf, self.widths.lane(leaf)), vector);
    }

    pub fn whole(&mut self, value: Value) -> Attempt<Registers> {
        self.lanes(value, self.function().ty(value))
    }

    /// The value in lanes of this type. Only the bits that its users need are sure to be right.
    pub fn lanes(&mut self, value: Value, lane: Type) -> Attempt<Registers> {
        if let Some(known) = self.made.get(&(value, lane)) {
            return Ok(known.clone());
        }
        let vector = match self.function().op(value) {
            _ if !self.widths.varies(value) => self.splat(value, lane)?,
            Op::Compare(..) => self.truth(value, lane)?,
            Op::Unary(Unary::SignExtend | Unary::ZeroExtend | Unary::Truncate, operand)
                if lane <= self.widths.lane(value) =>
            {
                self.lanes(operand, lane)?
            }
            _ => self.resized(value, lane)?,
        };
        self.made.insert((value, lane), vector.clone());
        Ok(vector)
    }

    fn splat(&mut self, value: Value, lane: Type) -> Attempt<Registers> {
        let scalar = if lane.is_integer() { self.packer.builder.resize(value, lane, true) } else { value };
        self.packer.splat(scalar)
    }

    fn resized(&mut self, value: Value, lane: Type) -> Attempt<Registers> {
        match lane.cmp(&self.widths.lane(value)) {
            std::cmp::Ordering::Equal => self.compute(value, lane),
            std::cmp::Ordering::Less => {
                let wide = self.lanes(value, double_of(lane))?;
                self.packer.shrink(Row::new("even", lane), &wide)
            }
            std::cmp::Ordering::Greater => {
                let (half, narrow) = (half_of(lane), self.lanes(value, half_of(lane))?);
                let row = Row::new("widen", half).signed_if(self.widths.widens_with_sign(value, half));
                self.packer.grow(row, half, &[&narrow])
            }
        }
    }

    fn compute(&mut self, value: Value, lane: Type) -> Attempt<Registers> {
        self.require_full(lane)?;
        match self.function().op(value) {
            Op::Unary(operator, operand) => self.unary(operator, operand, lane),
            Op::Binary { operator, left, right, .. } if operator.is_shift() => self.shift(operator, left, right, lane),
            Op::Binary { operator: Binary::Add, left, right, .. } => self.add(left, right, lane),
            Op::Binary { operator: Binary::Multiply, left, right, .. }
                if let Some(product) = self.widening_product([left, right], lane) =>
            {
                Ok(product)
            }
            Op::Binary { operator, left, right, .. } => self.binary(row_for(operator, lane)?, left, right, lane),
            Op::Select { condition, then, otherwise } => {
                self.special_choice(value, lane).map_or_else(|| self.choose(condition, then, otherwise, lane), Ok)
            }
            _ => Err("it has an operation with no vector form".into()),
        }
    }

    /// Arithmetic on whatever lies in the rest of a register could raise an exception.
    pub(super) fn require_full(&self, lane: Type) -> Attempt<()> {
        require(lane.is_integer() || self.packer.packing.bytes(lane) >= 16, "its floats would not fill a register")
    }

    pub(super) fn binary(&mut self, row: Row, left: Value, right: Value, lane: Type) -> Attempt<Registers> {
        let (left, right) = (self.lanes(left, lane)?, self.lanes(right, lane)?);
        self.packer.each(row, &[&left, &right])
    }

    fn with_bits(&mut self, row: Row, operand: Value, lane: Type, bits: i64) -> Attempt<Registers> {
        let (operand, bits) = (self.lanes(operand, lane)?, self.packer.constant(lane, bits));
        self.packer.each(row, &[&operand, &bits])
    }

    fn unary(&mut self, operator: Unary, operand: Value, lane: Type) -> Attempt<Registers> {
        let (from, sign) = (self.function().ty(operand), 1 << (lane.bits().min(64) - 1));
        let name = match operator {
            Unary::Not => return self.with_bits(Row::bits("xor"), operand, lane, -1),
            Unary::FloatNegate => return self.with_bits(Row::bits("xor"), operand, lane, sign),
            Unary::FloatAbsolute => return self.with_bits(Row::bits("and"), operand, lane, !sign),
            Unary::Reinterpret => return self.whole(operand),
            Unary::Negate => {
                let (zero, operand) = (self.packer.constant(lane, 0), self.lanes(operand, lane)?);
                return self.packer.each(Row::new("subtract", lane), &[&zero, &operand]);
            }
            Unary::ByteSwap => "byte_swap",
            Unary::SquareRoot => "square_root",
            Unary::IntegerToFloat => "to_float",
            Unary::FloatToInteger if lane.size() < from.size() => "to_integer_narrow",
            Unary::FloatToInteger => "to_integer",
            Unary::FloatToFloat if lane < from => "narrow",
            Unary::FloatToFloat => "widen",
            _ => return Err("it has an operation with no vector form".into()),
        };
        self.require_full(from)?;
        let (row, operand) = (Row::new(name, from), self.whole(operand)?);
        match lane.size().cmp(&from.size()) {
            std::cmp::Ordering::Equal => self.packer.each(row, &[&operand]),
            std::cmp::Ordering::Less => self.packer.shrink(row, &operand),
            std::cmp::Ordering::Greater => self.packer.grow(row, from, &[&operand]),
        }
    }

    fn shift(&mut self, operator: Binary, left: Value, count: Value, lane: Type) -> Attempt<Registers> {
        let is_signed =
            operator == Binary::SignedShiftRight && self.widths.range(self.function(), left).may_be_negative();
        let (up, down) = (Row::new("shift_all_left", lane), Row::new("shift_all_right", lane).signed_if(is_signed));
        if self.widths.varies(count) {
            require(self.function().ty(count) >= lane && operator != Binary::RotateLeft, "its shifts vary in length")?;
            let down = Row::new("shift_right", lane).signed_if(is_signed);
            let row = if operator == Binary::ShiftLeft { Row::new("shift_left", lane) } else { down };
            return self.binary(row, left, count, lane);
        }
        let (vector, known) = (self.lanes(left, lane)?, patterns::shift_count(self.function(), left, count));
        require(known.is_some() || !self.function().op(count).is_fixed(), "it shifts too far")?;
        let count = self.packer.builder.resize(count, Type::I32, false);
        if operator != Binary::RotateLeft {
            return self.packer.each_with(if operator == Binary::ShiftLeft { up } else { down }, &vector, count);
        }
        let rest = lane.bits() - known.filter(|&known| known > 0).ok_or("its rotations vary in length")?;
        let rest = self.packer.builder.constant(Type::I32, rest.into());
        let (high, low) = (self.packer.each_with(up, &vector, count)?, self.packer.each_with(down, &vector, rest)?);
        self.packer.each(Row::bits("or"), &[&high, &low])
    }

    fn add(&mut self, left: Value, right: Value, lane: Type) -> Attempt<Registers> {
        for (other, term) in [(left, right), (right, left)] {
            if let Some(ones) = self.negated_truth(term, lane) {
                let other = self.lanes(other, lane)?;
                return self.packer.each(Row::new("subtract", lane), &[&other, &ones]);
            } else if self.totals.contains(&other)
                && let Some(sums) = self.partial_sums(term, lane)
            {
                let mut total = self.lanes(other, lane)?;
                let changed = self.packer.each(Row::new("add", lane), &[&sums, &total])?;
                total[..changed.len()].copy_from_slice(&changed);
                return Ok(total);
            }
        }
        self.binary(Row::new("add", lane), left, right, lane)
    }

    fn choose(&mut self, condition: Value, then: Value, otherwise: Value, lane: Type) -> Attempt<Registers> {
        let Mask { vector: mask, is_inverted } = self.mask(condition, bits_of(lane))?;
        let arms = if is_inverted { [otherwise, then] } else { [then, otherwise] };
        let (then, otherwise) = (self.lanes(arms[0], lane)?, self.lanes(arms[1], lane)?);
        match arms.map(|arm| self.function().constant(arm)) {
            [_, Some(0)] => self.packer.each(Row::bits("and"), &[&then, &mask]),
            [Some(0), _] => self.packer.each(Row::bits("and_not"), &[&otherwise, &mask]),
            _ => self.packer.each(Row::bits("select"), &[&mask, &then, &otherwise]),
        }
    }
}
