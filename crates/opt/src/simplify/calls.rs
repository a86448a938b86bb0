//! Calls. Each learns what is known of its callee, and one that writes nothing need not be made twice.

use super::Simplifier;
use crate::memory::Point;
use base::HashMap;
use ir::{CallTraits, Effect, Op, Place, Return, Type, Unary, Value};
use smallvec::SmallVec;

/// A callee and its arguments.
type Call = SmallVec<[Value; 4]>;

#[derive(Default)]
pub struct Calls {
    /// The first results of calls that write nothing.
    results: HashMap<Call, (Value, Point)>,
    /// What the last call's result turned out to be, if the call has gone.
    folded: Option<Value>,
    /// The last call, if it writes nothing.
    last: Option<(Call, Value)>,
}

impl Calls {
    pub fn forget_last(&mut self) {
        (self.folded, self.last) = (None, None);
    }
}

impl Simplifier<'_> {
    pub(super) fn call(&mut self, value: Value) {
        let Op::Call { callee, arguments, mut traits } = self.op(value) else { return };
        let list = &self.function.arguments[arguments];
        let key: Call = std::iter::once(callee).chain(list.iter().map(|argument| argument.value)).collect();
        if let Op::Address { symbol, .. } = self.op(callee) {
            let least = if list.iter().any(|argument| matches!(argument.place, Place::Object { .. })) {
                Effect::Reads
            } else {
                Effect::None
            };
            let (facts, had_to_run) = (&self.module.facts[symbol], traits.must_run());
            traits.effect = traits.effect.min(facts.effect.max(least));
            if had_to_run && !traits.catches() && traits.effect != Effect::Writes {
                traits.returns = if facts.may_loop { Return::Doubtful } else { Return::Ordinary };
            }
            self.function.values[value].op = Op::Call { callee, arguments, traits };
        }
        self.calls.folded = if traits.catches() { None } else { self.fold_library_call(callee, traits, &key[1..]) };
        self.has_progressed |= self.calls.folded.is_some();
        if self.calls.folded.is_none() {
            self.keep(value);
        }
        self.calls.last = (traits.effect != Effect::Writes && !traits.catches()).then_some((key, value));
    }

    /// A repeated call is left in place with its result unused, for dead code removal to take.
    pub(super) fn result(&mut self, value: Value) -> Value {
        if let Some(folded) = self.calls.folded {
            return match (self.ty(folded), self.ty(value)) {
                (given, wanted) if given == wanted => folded,
                // The x87 returns every float in its own format.
                (Type::F32 | Type::F64, Type::F80) => self.unary(Unary::FloatToFloat, Type::F80, folded),
                (_, wanted) => self.fixed(wanted, Op::Undefined),
            };
        }
        self.output.push(value);
        let Some((key, call)) = self.calls.last.take() else { return value };
        let Op::Call { callee, arguments, traits } = self.function.op(call) else { return value };
        let is_alike =
            |&(result, _): &(Value, Point)| self.op(result) == self.op(value) && self.ty(result) == self.ty(value);
        // A callee that only reads could still see this function's slots, so every write counts.
        match self.calls.results.get(&key).copied().filter(is_alike) {
            Some((result, point))
                if traits.effect == Effect::None && self.always_follows(point)
                    || self.is_unchanged_since(None, point) =>
            {
                // It came back the first time.
                let traits = CallTraits { returns: Return::Ordinary, ..traits };
                self.function.values[call].op = Op::Call { callee, arguments, traits };
                result
            }
            _ => {
                self.calls.results.insert(key, (value, self.now()));
                value
            }
        }
    }
}
