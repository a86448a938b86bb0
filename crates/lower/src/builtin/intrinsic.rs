//! Calls to intrinsics: checking their arguments, and following their recipes.

use crate::body::Body;
use crate::expression::Typed;
use crate::operand::Operand;
use base::diagnostic::Message;
use intrinsics::{ArmType, Intrinsic, Kind};
use ir::{Inlining, Op, Type, Value};
use smallvec::SmallVec;
use syntax::tree::{self, ExpressionId};

const NEEDS_FEATURE: Message =
    Message::error("'{}' needs the processor feature '{}': use '{}{}' or a 'target' attribute");
const UNAVAILABLE: Message = Message::error("'{}' needs {}");
const NOT_IMMEDIATE: Message = Message::error("argument {} of '{}' must be a constant of 8 bits");
const OUT_OF_BOUNDS: Message = Message::error("argument {} of '{}' must be a constant from {} to {}");

type Values = SmallVec<[Value; 4]>;

impl Body<'_> {
    pub(super) fn intrinsic(&mut self, id: ExpressionId, named: Intrinsic, operands: &[Typed]) -> Operand {
        let tree::Expression { ty, position, .. } = self.tree.expressions[id];
        let Some(intrinsic) = self.builder.best_row(named) else {
            let feature = named.feature().unwrap_or_default();
            let is_arm = self.lowerer.target.architecture == target::Architecture::Aarch64;
            let option = if is_arm { "-march=armv8-a+" } else { "-m" };
            self.error(position, NEEDS_FEATURE, &[&named.name(), &feature, &option, &feature]);
            return self.unspecified(ty);
        };
        if let Some(lack) = self.lack_for(intrinsic) {
            self.error(position, UNAVAILABLE, &[&named.name(), &lack]);
            return self.unspecified(ty);
        }
        let mut arguments = Values::new();
        for (number, (&operand, &kind)) in (1usize..).zip(operands.iter().zip(intrinsic.parameters())) {
            self.add_argument(&mut arguments, operand, kind);
            let (value, name) = (arguments[arguments.len() - 1], named.name());
            match kind {
                Kind::Immediate if !self.may_be_immediate(value) => {
                    self.error(position, NOT_IMMEDIATE, &[&number, &name])
                }
                Kind::Bounded { least, most } if !self.may_be_within(value, [least, most]) => {
                    self.error(position, OUT_OF_BOUNDS, &[&number, &name, &usize::from(least), &usize::from(most)])
                }
                _ => continue,
            };
            return self.unspecified(ty);
        }
        self.follow_recipe(intrinsic, &arguments, ty)
    }

    fn add_argument(&mut self, arguments: &mut Values, (operand, ty): Typed, kind: Kind) {
        let register = self.builder.kind_type(kind);
        match (kind, operand) {
            (Kind::Arm(ArmType { members: members @ 2.., size, .. }), Operand::Memory(tuple)) => {
                let offsets = (0..members).map(|member| tuple.offset + i32::from(member * size));
                arguments.extend(
                    offsets.map(|offset| self.builder.load(register, tuple.address, offset, tuple.raw_access())),
                );
            }
            (Kind::Arm(_), Operand::Pair(low, high)) => arguments.push(self.vector_from_words([low, high])),
            _ => arguments.push(self.in_register(operand, ty, register)),
        }
    }

    fn follow_recipe(&mut self, intrinsic: Intrinsic, arguments: &[Value], ty: tree::Type) -> Operand {
        if let Kind::Arm(ArmType { members: 2.., size, .. }) = intrinsic.result() {
            let tuple = self.temporary(ty);
            for (step, offset) in intrinsic.recipe().operands().iter().zip((tuple.offset..).step_by(size.into())) {
                let member = self.builder.step(step, arguments);
                self.builder.store(tuple.address, offset, member, tuple.raw_access());
            }
            return Operand::Memory(tuple);
        }
        let result = self.builder.step(intrinsic.recipe(), arguments);
        match intrinsic.result() {
            Kind::Void => Operand::Void,
            Kind::Arm(ArmType { lane: 16, .. }) => Operand::Pair(self.word_of(result, 0), self.word_of(result, 1)),
            Kind::Vector { .. } | Kind::Arm(ArmType { size: 1.., .. }) if self.vector_register(ty).is_none() => {
                Operand::Memory(self.copy_of(result.into(), ty))
            }
            Kind::Integer { size, .. } if self.is_double_word(size) => self.uncarried(result),
            _ => result.into(),
        }
    }

    fn word_of(&mut self, vector: Value, lane: i64) -> Value {
        let lane = self.builder.constant(Type::I32, lane);
        self.builder.follow("vgetq_lane_u64", &[vector, lane]).expect("only NEON has a poly128_t")
    }

    /// A `poly128_t` mostly goes straight from one intrinsic to another, and then need not leave its register.
    fn vector_from_words(&mut self, words: [Value; 2]) -> Value {
        let function = &self.builder.function;
        let origins = words.map(|word| match function.op(word) {
            Op::Intrinsic { opcode, operands: [vector, Some(lane), _], .. } if opcode.mnemonic() == "umov" => {
                vector.zip(function.constant(lane))
            }
            _ => None,
        });
        match origins {
            [Some((vector, 0)), Some((same, 1))] if vector == same => vector,
            _ => self.builder.follow("from_words.p128", &words).expect("only NEON has a poly128_t"),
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

    fn may_be_immediate(&mut self, value: Value) -> bool {
        match self.builder.function.constant(value) {
            Some(number) => (-128..=255).contains(&number),
            None => self.may_become_constant(),
        }
    }

    fn may_be_within(&mut self, value: Value, bounds: [u8; 2]) -> bool {
        if let Some(number) = self.builder.function.constant(value) {
            return (bounds[0].into()..=bounds[1].into()).contains(&number);
        }
        let [least, most] = bounds.map(|bound| self.builder.constant(Type::I32, bound.into()));
        self.builder.follow("check.bounds", &[value, least, most]);
        self.may_become_constant()
    }

    /// An optimizer may yet find the value, so the last word is the code generator's. The function is
    /// then no use unless it is inlined wherever it is called.
    fn may_become_constant(&mut self) -> bool {
        let inlining = &mut self.builder.function.traits.inlining;
        if *inlining != Inlining::Never {
            *inlining = Inlining::Always;
        }
        self.is_optimized()
    }
}
