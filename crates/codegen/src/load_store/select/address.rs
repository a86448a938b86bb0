//! Addresses: an anchor or a register, plus an offset or, on some machines, an index.

use crate::load_store::LoadStore;
use crate::load_store::operation::{Address, Anchor, Operation};
use crate::register::Register;
use crate::select::Selector;
use ir::{Binary, Op, Reach, Type, Value};

fn small(offset: i64) -> Option<i32> {
    (offset.unsigned_abs() < ir::MAX_OFFSET).then_some(offset as i32)
}

impl<M: LoadStore> Selector<'_, M> {
    /// The operand of an access to a `ty` at `value + offset`, which does as much of the arithmetic as it can. A
    /// symbol takes the scratch register, and so is left out where that would have to be saved.
    #[inline]
    pub fn address(&mut self, value: Value, offset: i32, ty: Type) -> Address {
        let (value, offset) = self.without_constant(value, offset, ty);
        match self.foldable(value) {
            Op::Binary { operator: Binary::Add, left, right, .. }
                if offset == 0
                    && let Some(address) = M::indexed(self, left, right, ty) =>
            {
                address
            }
            _ => self
                .anchored(value, offset)
                .filter(|address| matches!(address.anchor, Anchor::Slot(_)) || !M::PRESERVED.contains(M::SCRATCH))
                .unwrap_or_else(|| Address::based(self.register(value), offset)),
        }
    }

    /// An address for several accesses, at offsets up to `size`.
    pub fn block_address(&mut self, value: Value, size: u32) -> Address {
        let (start, offset) = self.without_constant(value, 0, Type::I8);
        let is_in_reach =
            M::near_part(self.function, Type::I8, offset + size as i32) == offset + size as i32 && offset < 256;
        match self.op(start) {
            Op::Slot(slot) => Address::at(Anchor::Slot(slot), offset),
            _ if is_in_reach => Address::based(self.register(start), offset),
            _ => Address::based(self.register(value), 0),
        }
    }

    #[inline]
    fn anchored(&self, value: Value, offset: i32) -> Option<Address> {
        match self.op(value) {
            Op::Slot(slot) => Some(Address::at(Anchor::Slot(slot), offset)),
            Op::Address { symbol, reach: Reach::Direct, offset: own } => {
                Some(Address::at(Anchor::Symbol(symbol), offset.checked_add(own)?))
            }
            _ => None,
        }
    }

    /// The sum of an anchor and a constant.
    #[inline]
    pub(super) fn displaced(&self, left: Value, right: Value) -> Option<Address> {
        self.anchored(left, small(self.integer(right)?)?)
    }

    /// Moves an added constant from the value to the offset.
    #[inline]
    fn without_constant(&self, value: Value, offset: i32, ty: Type) -> (Value, i32) {
        if let Op::Binary { operator: Binary::Add, left, right, .. } = self.op(value)
            && let Some(total) = self.integer(right).and_then(|number| small(number.checked_add(offset.into())?))
            && (matches!(self.op(left), Op::Slot(_))
                || !self.is_wanted(value)
                    && (M::near_part(self.function, ty, total) == total
                        || self.anchored(left, 0).is_some() && !M::PRESERVED.contains(M::SCRATCH)))
        {
            return (left, total);
        }
        (value, offset)
    }

    /// Sets `result` to an address without reading what is there.
    pub fn take_address(&mut self, result: Register, address: Address) {
        self.code.needs.exposes_slot |= matches!(address.anchor, Anchor::Slot(_));
        self.push(
            Operation::AddressOf(address.anchor, address.offset).writing(result, &[Register::NONE, address.base]),
        );
    }
}
