//! Intrinsics: following the recipes in their table.

use crate::body::Body;
use crate::expression::Typed;
use crate::operand::Operand;
use base::diagnostic::Message;
use intrinsics::{Action, Intrinsic, Kind, Opcode, OperandKind, Primitive, Step};
use ir::{Access, Binary, Condition, Inlining, Op, Type, Value};
use smallvec::SmallVec;
use syntax::tree::{self, ExpressionId};

const NEEDS_FEATURE: Message =
    Message::error("'{}' needs the processor feature '{}': use '-m{}' or a 'target' attribute");
const UNAVAILABLE: Message = Message::error("'{}' needs {}");
const NOT_IMMEDIATE: Message = Message::error("argument {} of '{}' must be a constant of 8 bits");

type Values = SmallVec<[Value; 4]>;

impl Body<'_> {
    pub(super) fn intrinsic(&mut self, id: ExpressionId, named: Intrinsic, operands: &[Typed]) -> Operand {
        let tree::Expression { ty, position, .. } = self.tree.expressions[id];
        let Some(intrinsic) = self.best_row(named) else {
            let feature = named.feature().unwrap_or_default();
            self.error(position, NEEDS_FEATURE, &[&named.name(), &feature, &feature]);
            return self.unspecified(ty);
        };
        if let Some(lack) = self.lack_for(intrinsic) {
            self.error(position, UNAVAILABLE, &[&named.name(), &lack]);
            return self.unspecified(ty);
        }
        let mut arguments = Values::new();
        for (&(operand, ty), &kind) in operands.iter().zip(intrinsic.parameters()) {
            arguments.push(self.in_register(operand, ty, self.kind_type(kind)));
            if kind == Kind::Immediate && !self.may_be_immediate(arguments[arguments.len() - 1]) {
                self.error(position, NOT_IMMEDIATE, &[&arguments.len(), &named.name()]);
                return self.unspecified(self.type_of(id));
            }
        }
        let result = self.step(intrinsic.recipe(), &arguments);
        match intrinsic.result() {
            Kind::Void => Operand::Void,
            Kind::Vector { .. } if self.vector_register(ty).is_none() => {
                Operand::Memory(self.copy_of(result.into(), ty))
            }
            Kind::Integer { size, .. } if self.is_double_word(size) => self.uncarried(result),
            _ => result.into(),
        }
    }

    /// What a 32-bit machine lacks for an intrinsic. It has few uses for integers of 64 bits.
    fn lack_for(&self, intrinsic: Intrinsic) -> Option<&'static str> {
        let has = |is_wanted: &dyn Fn(Kind) -> bool| {
            intrinsic.parameters().iter().copied().chain([intrinsic.result()]).any(is_wanted)
        };
        let takes_pairs = || ["_set", "rdtsc", "xgetbv"].iter().any(|part| intrinsic.name().contains(part));
        if has(&|kind| matches!(kind, Kind::Integer { size, .. } if self.is_double_word(size))) && !takes_pairs() {
            return Some("a 64-bit target");
        }
        (has(&|kind| matches!(kind, Kind::Vector { .. })) && self.widest_vector() == 0).then_some("'-msse2'")
    }

    /// An optimizer may yet find the value, so the last word is the code generator's. The function is
    /// then no use unless it is inlined wherever it is called.
    fn may_be_immediate(&mut self, value: Value) -> bool {
        if let Some(number) = self.builder.function.constant(value) {
            return (-128..=255).contains(&number);
        }
        let inlining = &mut self.builder.function.traits.inlining;
        if *inlining != Inlining::Never {
            *inlining = Inlining::Always;
        }
        self.is_optimized()
    }

    fn best_row(&self, named: Intrinsic) -> Option<Intrinsic> {
        named.best_for(self.lowerer.target, self.builder.function.traits.cpu)
    }

    /// Follows the recipe with this name, if the processor has one.
    pub fn follow(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let intrinsic = self.best_row(Intrinsic::named(self.lowerer.target, name.as_bytes())?)?;
        Some(self.step(intrinsic.recipe(), arguments))
    }

    fn kind_type(&self, kind: Kind) -> Type {
        match kind {
            Kind::Void => Type::Void,
            Kind::Integer { size, .. } if self.is_double_word(size) => Type::F64,
            Kind::Integer { size, .. } => Type::integer(size.into()),
            Kind::Float { size } | Kind::Vector { size, .. } => Type::vector(size.into()),
            Kind::Pointer { .. } => self.word,
            Kind::Immediate | Kind::Count => Type::I32,
        }
    }

    fn step(&mut self, step: &Step, arguments: &[Value]) -> Value {
        let operands: Values = step.operands().iter().map(|operand| self.step(operand, arguments)).collect();
        let first_type = operands.first().map_or(Type::Void, |&first| self.builder.ty(first));
        let ty = step.kind.map_or(first_type, |kind| self.kind_type(kind));
        match step.action {
            Action::Parameter(index) => arguments[usize::from(index)],
            Action::Number(number) => self.builder.constant(Type::I32, number.into()),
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
        self.builder.push(ty, Op::Intrinsic { opcode, operands, is_pure })
    }

    fn primitive(&mut self, primitive: Primitive, ty: Type, operands: &[Value]) -> Value {
        match (primitive, operands) {
            (Primitive::Cast, &[value]) => self.cast(value, ty),
            (Primitive::Load, &[address]) => self.builder.load(ty, address, 0, Access::ANY),
            (Primitive::Store, &[address, value]) => {
                self.builder.push(Type::Void, Op::Store { address, offset: 0, value, access: Access::ANY })
            }
            (Primitive::Prefetch, &[address, hint]) => {
                let hint = self.builder.function.constant(hint).unwrap_or(3) as u8;
                self.builder.push(Type::Void, Op::Prefetch { address, for_writing: hint & 4 != 0, locality: hint & 3 })
            }
            (Primitive::Splat, &[scalar, _]) if self.builder.function.constant(scalar).is_some() => {
                let lanes = self.builder.ty(operands[1]).size() / self.builder.ty(scalar).size();
                self.vector_of(&vec![scalar; lanes as usize])
            }
            (Primitive::Splat, &[_, vector]) => vector,
            (_, &[left, right]) => self.binary_primitive(primitive, left, right),
            _ => self.builder.vector_constant(ty, [0; 2]),
        }
    }

    /// Arithmetic is folded at once, since an immediate may depend on it.
    fn binary_primitive(&mut self, primitive: Primitive, left: Value, right: Value) -> Value {
        let (operator, fold): (_, fn(i64, i64) -> i64) = match primitive {
            Primitive::And => (Binary::And, |left, right| left & right),
            Primitive::Or => (Binary::Or, |left, right| left | right),
            Primitive::ShiftLeft => (Binary::ShiftLeft, |left, right| left << right),
            Primitive::ShiftRight => (Binary::SignedShiftRight, |left, right| left >> right),
            Primitive::Equal => return self.builder.compare(Condition::FloatEqual, left, right),
            Primitive::NotEqual => return self.builder.compare(Condition::FloatNotEqual, left, right),
            Primitive::Less => return self.builder.compare(Condition::FloatLess, left, right),
            _ => return self.builder.compare(Condition::FloatAtMost, left, right),
        };
        match [left, right].map(|operand| self.builder.function.constant(operand)) {
            [Some(first), Some(second)] => self.builder.constant(self.builder.ty(left), fold(first, second)),
            _ => self.builder.binary(operator, left, right),
        }
    }

    pub fn cast(&mut self, value: Value, ty: Type) -> Value {
        match self.builder.ty(value) {
            from if from == ty => value,
            from if from.is_integer() => self.builder.resize(value, ty, false),
            _ => self.instruction(Opcode::CAST, ty, &[value]),
        }
    }
}
