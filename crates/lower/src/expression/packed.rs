//! Vectors that fill one of the processor's registers. They are scalars of the IR, and an operator
//! works on all their lanes at once if the table of intrinsics has a row for it.

use super::Typed;
use crate::body::Body;
use crate::operand::Operand;
use ir::{Type, Value};
use smallvec::SmallVec;
use syntax::tree::{self, BinaryOperator, Comparison, Initializer, Shape, UnaryOperator};

impl Body<'_> {
    /// The IR's type for a vector, if this function keeps it in a register.
    #[inline]
    pub fn vector_register(&self, ty: tree::Type) -> Option<Type> {
        let fits = |size| (16..=self.widest_vector()).contains(&size);
        (self.types.shape(ty) == Shape::Vector && fits(self.types.size(ty)))
            .then(|| Type::vector(self.types.size(ty) as u32))
    }

    #[inline]
    pub fn widest_vector(&self) -> u64 {
        self.builder.function.traits.cpu.widest_vector()
    }

    /// The value of a vector's initializer, if that gives every lane in order.
    pub fn packed_initializer(&mut self, ty: tree::Type, initializers: &[Initializer]) -> Option<Value> {
        self.vector_register(ty)?;
        let lane = self.lane_type(ty);
        let size = self.types.size(lane);
        let is_in_place = |(initializer, index): (&Initializer, u64)| initializer.offset == index * size;
        let is_whole =
            initializers.len() as u64 * size == self.types.size(ty) && initializers.iter().zip(0..).all(is_in_place);
        self.lane_name(ty, false).filter(|_| is_whole)?;
        let lanes: SmallVec<[_; 8]> = initializers
            .iter()
            .map(|part| {
                let lane = self.value(part.value);
                self.carried(lane)
            })
            .collect();
        Some(self.builder.vector_of(&lanes))
    }

    /// What the table calls the lanes of a vector.
    fn lane_name(&self, ty: tree::Type, minds_sign: bool) -> Option<String> {
        let lane = self.lane_type(ty);
        let letter = match (self.types.shape(lane), self.types.size(lane)) {
            (Shape::Integer { signed: false, .. }, ..=8) if minds_sign => 'u',
            (Shape::Integer { .. }, ..=8) => 'i',
            (Shape::Float(_), 4 | 8) => 'f',
            _ => return None,
        };
        Some(format!("{letter}{}", 8 * self.types.size(lane)))
    }

    fn packed(&mut self, operation: &str, lanes: &str, ty: tree::Type, operands: &[Value]) -> Option<Value> {
        let width = if self.vector_register(ty)? == Type::V256 { "256" } else { "" };
        self.builder.follow(&format!("{operation}{width}.{lanes}"), operands)
    }

    pub(super) fn packed_splat(&mut self, element: Operand, ty: tree::Type) -> Option<Value> {
        self.vector_register(ty)?;
        let (lanes, element) = (self.lane_name(ty, false)?, self.carried(element));
        self.packed("splat", &lanes, ty, &[element])
    }

    pub(super) fn packed_unary(&mut self, operator: UnaryOperator, operand: Operand, ty: tree::Type) -> Option<Value> {
        let (register, lanes, operand) = (self.vector_register(ty)?, self.lane_name(ty, false)?, operand.scalar());
        let mask = match (operator, lanes.as_str()) {
            (UnaryOperator::Complement, _) => u128::MAX,
            (_, "f32") => (u128::MAX / u128::from(u32::MAX)) << 31,
            (_, "f64") => (u128::MAX / u128::from(u64::MAX)) << 63,
            _ => {
                let zero = self.builder.vector_constant(register, [0; 2]);
                return self.packed("subtract", &lanes, ty, &[zero, operand]);
            }
        };
        let mask = self.builder.vector_constant(register, [mask; 2]);
        self.packed("xor", "bits", ty, &[operand, mask])
    }

    pub(super) fn packed_binary(&mut self, operator: BinaryOperator, left: Typed, right: Typed) -> Option<Value> {
        let (ty, register) = (left.1, self.vector_register(left.1)?);
        let (operands, is_by_scalar) = ([left.0.low(), right.0.low()], !self.types.is_vector(right.1));
        let lanes = self.lane_name(ty, operator == BinaryOperator::ShiftRight)?;
        let (operation, lanes) = match operator {
            BinaryOperator::Add => ("add", lanes.as_str()),
            BinaryOperator::Subtract => ("subtract", lanes.as_str()),
            BinaryOperator::Multiply => ("multiply", lanes.as_str()),
            BinaryOperator::Divide => ("divide", lanes.as_str()),
            BinaryOperator::Remainder => return None,
            BinaryOperator::And => ("and", "bits"),
            BinaryOperator::Or => ("or", "bits"),
            BinaryOperator::Xor => ("xor", "bits"),
            BinaryOperator::ShiftLeft => (if is_by_scalar { "shift_all_left" } else { "shift_left" }, lanes.as_str()),
            BinaryOperator::ShiftRight => {
                (if is_by_scalar { "shift_all_right" } else { "shift_right" }, lanes.as_str())
            }
        };
        let second = if is_by_scalar {
            self.builder.cast(operands[1], Type::I32)
        } else {
            self.builder.cast(operands[1], register)
        };
        self.packed(operation, lanes, ty, &[operands[0], second])
    }

    /// Integers have only two comparisons, and the others are their complements.
    pub(super) fn packed_compare(&mut self, comparison: Comparison, left: Typed, right: Typed) -> Option<Value> {
        let (ty, register) = (left.1, self.vector_register(left.1)?);
        let lanes = self.lane_name(ty, !matches!(comparison, Comparison::Equal | Comparison::NotEqual))?;
        let (left, right) = (left.0.scalar(), right.0.scalar());
        let ((operation, operands), opposite) = match comparison {
            Comparison::Equal => (("equal", [left, right]), None),
            Comparison::Less => (("less", [left, right]), None),
            Comparison::Greater => (("less", [right, left]), None),
            Comparison::NotEqual => (("not_equal", [left, right]), Some("equal")),
            Comparison::LessOrEqual => (("at_most", [left, right]), Some("less")),
            Comparison::GreaterOrEqual => (("at_most", [right, left]), Some("less")),
        };
        self.packed(operation, &lanes, ty, &operands).or_else(|| {
            let opposite = self.packed(opposite?, &lanes, ty, &[operands[1], operands[0]])?;
            let ones = self.builder.vector_constant(register, [u128::MAX; 2]);
            self.packed("xor", "bits", ty, &[opposite, ones])
        })
    }
}
