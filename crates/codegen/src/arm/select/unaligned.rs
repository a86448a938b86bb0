//! Floats in packed structs. VFP's loads and stores trap at an unaligned address, and those of words do not.

use crate::arm::Arm;
use crate::load_store::Selection;
use crate::load_store::operation::Operation;
use crate::select::Selector;
use ir::{Access, Binary, Op, Type, Value};

impl Selector<'_, Arm> {
    /// A slot's place is known better than any access can say.
    fn may_be_unaligned(&self, address: Value, offset: i64, access: Access) -> bool {
        match self.op(address) {
            Op::Slot(slot) => self.function.slots[slot].align < 4 || offset % 4 != 0,
            Op::Binary { operator: Binary::Add, left, right, .. }
                if let (Op::Slot(_), Some(more)) = (self.op(left), self.integer(right)) =>
            {
                self.may_be_unaligned(left, offset + more, access)
            }
            _ => access.is_unaligned() || offset % 4 != 0,
        }
    }

    /// Loads or stores a float by way of general registers, if VFP's own instructions might trap.
    #[inline]
    pub(super) fn unaligned_float(&mut self, value: Value) -> Option<()> {
        let (address, offset, access, stored) = match self.op(value) {
            Op::Load { address, offset, access } => (address, offset, access, None),
            Op::Store { address, offset, value, access } => (address, offset, access, Some(value)),
            _ => return None,
        };
        let ty = self.ty(stored.unwrap_or(value));
        (!ty.is_integer() && self.may_be_unaligned(address, offset.into(), access)).then_some(())?;
        let (start, words) =
            (self.block_address(address, 0).plus(offset as u32), [(); 2].map(|()| self.temporary(Type::I32)));
        let places = (0..ty.size()).step_by(4).map(|offset| start.plus(offset)).zip(words);
        if let Some(stored) = stored {
            let float = self.register(stored);
            if ty == Type::F64 {
                Arm::split(self, words, float)
            } else {
                self.push(Operation::Cross(Type::I32).writing(words[0], &[float]))
            }
            places.for_each(|(place, word)| self.store_to(place, word, Type::I32));
        } else {
            let result = self.result(value);
            places.for_each(|(place, word)| self.load_from(word, place, Type::I32));
            if ty == Type::F64 {
                Arm::join(self, result, words)
            } else {
                self.push(Operation::Cross(ty).writing(result, &words[..1]))
            }
        }
        Some(())
    }
}
