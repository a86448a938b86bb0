//! The patterns that only load/store machines look for: extensions, masks and multiply-adds.

use crate::load_store::LoadStore;
use crate::load_store::extension::is_extended;
use crate::select::Selector;
use ir::{Binary, Op, Unary, Value};

impl<M: LoadStore> Selector<'_, M> {
    /// The op of a value that the instruction being selected may as well compute for itself. Folding a value that is
    /// computed anyway would only keep its operands alive for longer.
    #[inline]
    pub fn foldable(&self, value: Value) -> Op {
        if self.is_near(value) && !self.is_wanted(value) { self.op(value) } else { Op::Undefined }
    }

    /// The operand of an extension that would take instructions of its own, and whether it is signed.
    pub fn costly_extension(&self, value: Value) -> Option<(Value, bool)> {
        let Op::Unary(operator @ (Unary::SignExtend | Unary::ZeroExtend), narrow) = self.foldable(value) else {
            return None;
        };
        let signed = operator == Unary::SignExtend;
        let is_free = is_extended::<M>(self.function, narrow, signed) || self.foldable_load(narrow).is_some();
        (!is_free && !self.op(narrow).is_fixed()).then_some((narrow, signed))
    }

    /// How many low bits a mask keeps, if it keeps just those.
    pub fn low_mask(&self, mask: Value) -> Option<i64> {
        let mask = self.ty(mask).unsigned(self.integer(mask)?);
        (mask != 0 && mask & mask.wrapping_add(1) == 0).then_some(mask.count_ones().into())
    }

    /// A shift's count without a mask that the processor would apply for itself.
    pub fn without_mask(&self, count: Value, bits: u32) -> Value {
        let needed = i64::from(bits) - 1;
        match self.op(count) {
            Op::Binary { operator: Binary::And, left, right, .. }
                if self.integer(right).is_some_and(|mask| mask & needed == needed) =>
            {
                left
            }
            _ => count,
        }
    }

    /// For a sum or a difference of floats that can be one multiply-add: the two factors and the other term, and
    /// whether the product and that term are subtracted.
    pub fn fused(&self, operator: Binary, left: Value, right: Value) -> Option<([Value; 3], [bool; 2])> {
        let traits = &self.function.traits;
        let may_fuse = self.options.contract_floats && traits.level >= ir::Level::Size && !traits.has_strict_floats;
        let subtracts = operator == Binary::FloatSubtract;
        let product = |value| self.private_binary(value, Binary::FloatMultiply);
        match (product(left), product(right)) {
            _ if !may_fuse || !subtracts && operator != Binary::FloatAdd => None,
            (Some((first, second)), _) => Some(([first, second, right], [false, subtracts])),
            (_, second) => second.map(|(first, second)| ([first, second, left], [subtracts, false])),
        }
    }
}
