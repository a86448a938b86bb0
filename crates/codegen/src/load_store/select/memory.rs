//! Loads, stores and block copies. A value that is too wide for any register has a slot, and is copied like a block.

use crate::code::Role;
use crate::load_store::LoadStore;
use crate::load_store::extension::is_signed_by_nature;
use crate::load_store::operation::{Access, Address, Anchor, Operation, role_for};
use crate::register::Register;
use crate::select::Selector;
use ir::{Type, Value};
use smallvec::SmallVec;

/// A block of more pieces than this is left to the C library.
const MAX_PIECES: u32 = 16;

/// Cuts a block into the fewest moves: each one's offset and type.
fn pieces(size: u32, widest: Type) -> impl Iterator<Item = (u32, Type)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let bytes = widest.size().min(1 << (size - offset).checked_ilog2()?);
        offset += bytes;
        Some((offset - bytes, if bytes == widest.size() { widest } else { Type::integer(bytes) }))
    })
}

impl<M: LoadStore> Selector<'_, M> {
    #[inline]
    fn access(&mut self, access: Access<M>, data: Register, role: Role, address: Address) {
        let is_aligned = match address.anchor {
            Anchor::Slot(slot) => self.code.slots[slot].align >= access.ty.size(),
            Anchor::Incoming | Anchor::StackPointer => true,
            _ => access.is_aligned,
        };
        let is_far = M::PRESERVED.contains(M::SCRATCH)
            && M::near_part(self.function, access.ty, address.offset) != address.offset;
        let mut instruction = Operation::Access(Access { is_aligned, ..access })
            .writing(data, &[Register::NONE, address.base, address.index]);
        instruction.roles[0] = role_for(data, role);
        self.push_borrowing(instruction, if is_far { &[M::SCRATCH] } else { &[] });
    }

    #[inline]
    pub fn load(&mut self, value: Value, address: Value, offset: i32, known: ir::Access) {
        let ty = self.ty(value);
        if ty.size() > M::WIDEST.size() {
            let (to, from) = (self.home(value), self.block_address(address, ty.size()).plus(offset as u32));
            return self.copy_block(to, from, ty.size());
        }
        let (result, address) = (self.result(value), self.address(address, offset, ty));
        let access = Access::load(ty, is_signed_by_nature::<M>(ty), address).knowing(known);
        self.access(access, result, Role::Write, address);
    }

    pub fn load_extended(&mut self, result: Register, address: Address, ty: Type, signed: bool) {
        self.access(Access::load(ty, signed, address), result, Role::Write, address);
    }

    pub fn load_from(&mut self, result: Register, address: Address, ty: Type) {
        self.load_extended(result, address, ty, is_signed_by_nature::<M>(ty));
    }

    #[inline]
    pub fn store(&mut self, address: Value, offset: i32, value: Value, known: ir::Access) {
        let ty = self.ty(value);
        if ty.size() > M::WIDEST.size() {
            let (to, from) = (self.block_address(address, ty.size()).plus(offset as u32), self.home(value));
            return self.copy_block(to, from, ty.size());
        }
        let address = self.address(address, offset, ty);
        let (data, ty) = match self.function.constant(value) {
            Some(0) if M::HAS_ZERO_REGISTER => (Register::NONE, Type::integer(ty.size())),
            _ => (self.register(value), ty),
        };
        self.access(Access::store(ty, address).knowing(known), data, Role::Read, address);
    }

    pub fn store_to(&mut self, address: Address, data: Register, ty: Type) {
        self.access(Access::store(ty, address), data, Role::Read, address);
    }

    /// Where a value that stays in memory is.
    fn home(&mut self, value: Value) -> Address {
        Address::at(if self.op(value).is_fixed() { Anchor::Constant(value) } else { Anchor::Slot(self.slot(value)) }, 0)
    }

    pub(crate) fn pass_wide(&mut self, parameters_and_arguments: &[(Value, Value)]) {
        let mut words = SmallVec::<[_; 4]>::new();
        for &(parameter, argument) in parameters_and_arguments {
            let (to, from) = (self.home(parameter), self.home(argument));
            for (offset, ty) in pieces(self.ty(parameter).size(), M::WIDEST) {
                words.push((to.plus(offset), self.fetch(from.plus(offset), ty), ty));
            }
        }
        words.into_iter().for_each(|(to, word, ty)| self.store_to(to, word, ty));
    }

    fn fetch(&mut self, address: Address, ty: Type) -> Register {
        let register = self.temporary(ty);
        self.load_from(register, address, ty);
        register
    }

    pub(super) fn copy_memory(&mut self, to: Value, from: Value, size: u32) {
        let (to, from) = (self.block_address(to, size), self.block_address(from, size));
        self.copy_block(to, from, size);
    }

    /// Pieces move two at a time, since some machines can then pair them.
    pub(super) fn copy_block(&mut self, to: Address, from: Address, size: u32) {
        if size > MAX_PIECES * M::BLOCK_PIECE.size() {
            return self.call_on_block("memcpy", to, Some(from), size);
        }
        for pair in pieces(size, M::BLOCK_PIECE).collect::<SmallVec<[_; 8]>>().chunks(2) {
            let data: SmallVec<[_; 2]> = pair.iter().map(|&(offset, ty)| self.fetch(from.plus(offset), ty)).collect();
            pair.iter().zip(data).for_each(|(&(offset, ty), data)| self.store_to(to.plus(offset), data, ty));
        }
    }

    pub(super) fn clear_memory(&mut self, address: Value, size: u32) {
        let address = self.block_address(address, size);
        if size > MAX_PIECES * M::BLOCK_PIECE.size() {
            return self.call_on_block("memset", address, None, size);
        }
        let word = M::WORD;
        let zero = if M::HAS_ZERO_REGISTER { Register::NONE } else { self.temporary(word) };
        if zero != Register::NONE {
            self.set_number(zero, 0);
        }
        pieces(size, word).for_each(|(offset, ty)| self.store_to(address.plus(offset), zero, ty));
    }

    fn call_on_block(&mut self, name: &'static str, to: Address, from: Option<Address>, size: u32) {
        let arguments = [(); 3].map(|()| self.temporary(M::WORD));
        self.take_address(arguments[0], to);
        match from {
            Some(from) => self.take_address(arguments[1], from),
            None => self.set_number(arguments[1], 0),
        }
        self.set_number(arguments[2], size.into());
        self.call_support(name, &arguments);
    }
}
