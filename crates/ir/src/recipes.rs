//! Following the recipes in the table of intrinsics. That is how lowering and the vectorizer both get vector
//! instructions without knowing any target's.

use crate::{Access, Binary, Builder, Condition, Op, Type, Value};
use intrinsics::{Action, Intrinsic, Kind, Opcode, OperandKind, Primitive, Step};
use smallvec::SmallVec;

type Values = SmallVec<[Value; 4]>;

impl Builder {
    pub fn best_row(&self, named: Intrinsic) -> Option<Intrinsic> {
        named.best_for(self.target, self.function.traits.cpu)
    }

    /// Follows the recipe with this name, if the processor has one.
    pub fn follow(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let intrinsic = self.best_row(Intrinsic::named(self.target, name.as_bytes())?)?;
        Some(self.step(intrinsic.recipe(), arguments))
    }

    pub fn kind_type(&self, kind: Kind) -> Type {
        match kind {
            Kind::Void => Type::Void,
            Kind::Integer { size, .. } if size > self.target.word_size => Type::F64,
            Kind::Integer { size, .. } => Type::integer(size.into()),
            Kind::Float { size } | Kind::Vector { size, .. } => Type::vector(size.into()),
            Kind::Pointer { .. } => Type::integer(self.target.word_size.into()),
            Kind::Arm(ty) if ty.is_general() => Type::integer(ty.lane.into()),
            Kind::Arm(ty) => Type::vector(ty.size.max(ty.lane).into()),
            Kind::Immediate | Kind::Bounded { .. } | Kind::Count => Type::I32,
        }
    }

    pub fn step(&mut self, step: &Step, arguments: &[Value]) -> Value {
        let operands: Values = step.operands().iter().map(|operand| self.step(operand, arguments)).collect();
        let first_type = operands.first().map_or(Type::Void, |&first| self.ty(first));
        let ty = step.kind.map_or(first_type, |kind| self.kind_type(kind));
        match step.action {
            Action::Parameter(index) => arguments[usize::from(index)],
            Action::Number(number) => self.constant(Type::I32, number.into()),
            Action::Instruction(opcode) => self.instruction(opcode, ty, &operands),
            Action::Call(row) => self.step(self.best_row(row).unwrap_or(row).recipe(), &operands),
            Action::Primitive(Primitive::Ascending) => self.vector_of(arguments),
            Action::Primitive(Primitive::Descending) => {
                self.vector_of(&arguments.iter().rev().copied().collect::<Values>())
            }
            Action::Primitive(primitive) => self.primitive(primitive, ty, &operands),
        }
    }

    /// One that has no result, has no operands or touches memory is there for its effect.
    fn instruction(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        let touches_memory = opcode.operands().any(|kind| kind == OperandKind::Memory);
        let is_pure = ty != Type::Void && !operands.is_empty() && !touches_memory;
        let operands = [0, 1, 2].map(|index| operands.get(index).copied());
        self.push(ty, Op::Intrinsic { opcode, operands, is_pure })
    }

    fn primitive(&mut self, primitive: Primitive, ty: Type, operands: &[Value]) -> Value {
        match (primitive, operands) {
            (Primitive::Cast, &[value]) => self.cast(value, ty),
            (Primitive::Load, &[address, ref index @ ..]) => {
                self.load(ty, address, self.offset(index, ty), Access::ANY)
            }
            (Primitive::Store, &[address, value, ref index @ ..]) => {
                let offset = self.offset(index, self.ty(value));
                self.push(Type::Void, Op::Store { address, offset, value, access: Access::ANY })
            }
            (Primitive::Tuple, _) => operands[0],
            (Primitive::Weave | Primitive::Unweave, &[index, lane]) => {
                let [index, lane] = [index, lane].map(|number| self.function.constant(number).unwrap_or(1) as u32);
                self.constant_bits(ty, byte_sources(primitive, ty.size(), index, lane))
            }
            (Primitive::Prefetch, &[address, hint]) => {
                let hint = self.function.constant(hint).unwrap_or(3) as u8;
                self.push(Type::Void, Op::Prefetch { address, for_writing: hint & 4 != 0, locality: hint & 3 })
            }
            (Primitive::Splat, &[scalar, _]) if self.function.constant(scalar).is_some() => {
                let lanes = self.ty(operands[1]).size() / self.ty(scalar).size();
                self.vector_of(&vec![scalar; lanes as usize])
            }
            (Primitive::Splat, &[_, vector]) => vector,
            (_, &[left, right]) => self.binary_primitive(primitive, left, right),
            _ => self.vector_constant(ty, [0; 2]),
        }
    }

    /// That of an array's element, if there is an index.
    fn offset(&self, index: &[Value], element: Type) -> i32 {
        index.first().and_then(|&index| self.function.constant(index)).unwrap_or(0) as i32 * element.size() as i32
    }

    /// Arithmetic is folded at once, since an immediate may depend on it.
    fn binary_primitive(&mut self, primitive: Primitive, left: Value, right: Value) -> Value {
        let (operator, fold): (_, fn(i64, i64) -> i64) = match primitive {
            Primitive::Multiply => (Binary::Multiply, |left, right| left * right),
            Primitive::And => (Binary::And, |left, right| left & right),
            Primitive::Or => (Binary::Or, |left, right| left | right),
            Primitive::ShiftLeft => (Binary::ShiftLeft, |left, right| left << right),
            Primitive::ShiftRight => (Binary::SignedShiftRight, |left, right| left >> right),
            Primitive::Equal => return self.compare(Condition::FloatEqual, left, right),
            Primitive::NotEqual => return self.compare(Condition::FloatNotEqual, left, right),
            Primitive::Less => return self.compare(Condition::FloatLess, left, right),
            _ => return self.compare(Condition::FloatAtMost, left, right),
        };
        match [left, right].map(|operand| self.function.constant(operand)) {
            [Some(first), Some(second)] => self.constant(self.ty(left), fold(first, second)),
            _ => self.binary(operator, left, right),
        }
    }

    pub fn cast(&mut self, value: Value, ty: Type) -> Value {
        match self.ty(value) {
            from if from == ty => value,
            from if from.is_integer() => self.resize(value, ty, false),
            _ => self.instruction(Opcode::CAST, ty, &[value]),
        }
    }

    /// A vector with these lanes, the lowest first.
    pub fn vector_of(&mut self, lanes: &[Value]) -> Value {
        let size = self.ty(lanes[0]).size() * lanes.len() as u32;
        let vector = self.low_lanes(lanes);
        self.cast(vector, Type::vector(size))
    }

    /// A register that starts with these lanes. Narrow ones are put together as integers, and wide ones by halves.
    fn low_lanes(&mut self, lanes: &[Value]) -> Value {
        let lane = self.ty(lanes[0]);
        let size = lane.size() * lanes.len() as u32;
        if let Some(bits) = self.known_lanes(lanes) {
            return self.vector_constant(Type::vector(size.max(if lanes.len() > 1 { 8 } else { 16 })), bits);
        }
        let vector = match *lanes {
            [only] if !lane.is_integer() => Some(self.cast(only, Type::V128)),
            [only] => self.follow(&format!("vector.i{}", lane.bits()), &[only]),
            _ if size == 4 => {
                let packed = self.packed_integer(lanes);
                self.follow("vector.i32", &[packed])
            }
            _ => {
                let (low, high) = lanes.split_at(lanes.len() / 2);
                let halves = [low, high].map(|half| self.low_lanes(half));
                let halves = halves.map(|half| self.cast(half, Type::V128));
                self.follow(&format!("join.{}", size / 2), &halves)
            }
        };
        vector.expect("a processor with vector registers can fill them")
    }

    fn known_lanes(&self, lanes: &[Value]) -> Option<[u128; 2]> {
        let (ty, mut halves) = (self.ty(lanes[0]), [0; 2]);
        for (&lane, start) in lanes.iter().zip((0..).step_by(ty.bits() as usize)) {
            halves[start / 128] |= u128::from(ty.unsigned(self.function.constant(lane)?)) << (start % 128);
        }
        Some(halves)
    }

    fn packed_integer(&mut self, lanes: &[Value]) -> Value {
        let mut packed = self.resize(lanes[0], Type::I32, false);
        for (&lane, index) in lanes[1..].iter().zip(1..) {
            let (wide, width) = (self.resize(lane, Type::I32, false), self.ty(lane).bits());
            let placed = self.binary_with(Binary::ShiftLeft, wide, (index * width).into());
            packed = self.binary(Binary::Or, packed, placed);
        }
        packed
    }
}

/// For each byte of the vector numbered `index`, its place in the three vectors that it is made from.
fn byte_sources(primitive: Primitive, size: u32, index: u32, lane_size: u32) -> u128 {
    let lanes = size / lane_size;
    let source_lane = |lane: u32| match (primitive, index * lanes + lane) {
        (Primitive::Weave, woven) => woven % 3 * lanes + woven / 3,
        _ => 3 * lane + index,
    };
    (0..size).map(|byte| u128::from(source_lane(byte / lane_size) * lane_size + byte % lane_size) << (8 * byte)).sum()
}
