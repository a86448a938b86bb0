//! Calls to intrinsics: checking their arguments, and following their recipes.

use crate::body::Body;
use crate::expression::Typed;
use crate::operand::Operand;
use base::diagnostic::Message;
use intrinsics::{Intrinsic, Kind};
use ir::{Inlining, Value};
use smallvec::SmallVec;
use syntax::tree::{self, ExpressionId};

const NEEDS_FEATURE: Message =
    Message::error("'{}' needs the processor feature '{}': use '-m{}' or a 'target' attribute");
const UNAVAILABLE: Message = Message::error("'{}' needs {}");
const NOT_IMMEDIATE: Message = Message::error("argument {} of '{}' must be a constant of 8 bits");

impl Body<'_> {
    pub(super) fn intrinsic(&mut self, id: ExpressionId, named: Intrinsic, operands: &[Typed]) -> Operand {
        let tree::Expression { ty, position, .. } = self.tree.expressions[id];
        let Some(intrinsic) = self.builder.best_row(named) else {
            let feature = named.feature().unwrap_or_default();
            self.error(position, NEEDS_FEATURE, &[&named.name(), &feature, &feature]);
            return self.unspecified(ty);
        };
        if let Some(lack) = self.lack_for(intrinsic) {
            self.error(position, UNAVAILABLE, &[&named.name(), &lack]);
            return self.unspecified(ty);
        }
        let mut arguments = SmallVec::<[Value; 4]>::new();
        for (&(operand, ty), &kind) in operands.iter().zip(intrinsic.parameters()) {
            arguments.push(self.in_register(operand, ty, self.builder.kind_type(kind)));
            if kind == Kind::Immediate && !self.may_be_immediate(arguments[arguments.len() - 1]) {
                self.error(position, NOT_IMMEDIATE, &[&arguments.len(), &named.name()]);
                return self.unspecified(self.type_of(id));
            }
        }
        let result = self.builder.step(intrinsic.recipe(), &arguments);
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
}
