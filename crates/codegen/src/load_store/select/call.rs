//! Calls and parameters.

use crate::code::Implicit;
use crate::frame::is_hardened;
use crate::load_store::LoadStore;
use crate::load_store::extension::is_signed_by_nature;
use crate::load_store::operation::{Address, Anchor, Callee, Operation};
use crate::register::{Register, Registers};
use crate::select::Selector;
use base::List;
use ir::{Argument, CallTraits, Op, Place, Value};

impl<M: LoadStore> Selector<'_, M> {
    pub(crate) fn parameters(&mut self) {
        if M::PRESERVED.contains(M::SPARE) && is_hardened(self.function, self.code, self.options) {
            self.code.written.insert(M::SPARE);
        }
        for (value, place) in self.receive_parameters() {
            if self.is_wanted(value) {
                let (result, at) = (self.result(value), |offset: u32| Address::at(Anchor::Incoming, offset as i32));
                match place {
                    Place::Stack(offset) => self.load_from(result, at(offset), self.ty(value)),
                    Place::Object { offset, .. } => self.take_address(result, at(offset)),
                    Place::Register(number) => M::receive_part(self, value, number),
                }
            }
        }
    }

    #[inline]
    pub(super) fn fill_places(&mut self, arguments: &[Argument]) -> Registers {
        let filled = self.fill_registers(arguments);
        for &Argument { value, place } in arguments {
            if let Place::Register(number) = place
                && M::register_numbered(number).is_none()
            {
                M::pass_part(self, value, number);
            }
        }
        filled
    }

    pub(super) fn call(&mut self, callee: Value, arguments: List<Argument>, traits: CallTraits) {
        let arguments = &self.function.arguments[arguments];
        arguments.iter().for_each(|&argument| self.pass_on_stack(argument));
        let (callee, mut target) = match self.op(callee) {
            Op::Address { symbol, reach, offset: 0 } => (Callee::Symbol(symbol, reach), Register::NONE),
            _ => (Callee::InRegister, self.register(callee)),
        };
        let reads = self.fill_places(arguments);
        if traits.is_tail() && target != Register::NONE {
            // The epilogue is about to restore whichever preserved register might hold it.
            self.copy(M::WORD, M::TEMPORARY, std::mem::replace(&mut target, M::TEMPORARY));
        }
        self.push_call(callee, target, reads, traits);
        while let Some((number, value)) = self.results.pop() {
            let register =
                if number == CallTraits::EXCEPTION { Some(M::TEMPORARY) } else { M::register_numbered(number) };
            match register {
                _ if traits.is_tail() || !self.is_wanted(value) => {}
                Some(register) => self.receive(value, register),
                None => M::receive_part(self, value, number),
            }
        }
    }

    fn push_call(&mut self, callee: Callee<ir::Symbol>, target: Register, reads: Registers, traits: CallTraits) {
        let mut writes = M::CLOBBERED_BY_CALLS;
        if !traits.is_tail() {
            writes.insert(M::LINK);
            self.code.needs.makes_calls = true;
        }
        self.code.needs.catches |= traits.catches();
        self.push(Operation::Call(callee, traits).reading([target, Register::NONE]));
        self.implies(Implicit { reads, writes });
    }

    /// Calls a function of a few words, which are passed from [`LoadStore::RESULT`] on.
    pub fn call_support(&mut self, name: &'static str, arguments: &[Register]) {
        let mut reads = Registers::EMPTY;
        let places = (M::dwarf_number(M::RESULT) as u8..).map_while(M::register_numbered);
        for (&argument, register) in arguments.iter().zip(places) {
            self.copy(M::WORD, register, argument);
            reads.insert(register);
        }
        self.push_call(Callee::Named(name), Register::NONE, reads, CallTraits::ORDINARY);
    }

    fn pass_on_stack(&mut self, Argument { value, place }: Argument) {
        let at = |offset: u32| Address::at(Anchor::StackPointer, offset as i32);
        let end = match place {
            Place::Register(_) => return,
            Place::Stack(offset) => {
                let (data, ty) = match is_signed_by_nature::<M>(self.ty(value)) {
                    true => (self.extended(value, true), M::WORD),
                    false => (self.register_or_zero(value), self.ty(value)),
                };
                self.store_to(at(offset), data, ty);
                offset + ty.size()
            }
            Place::Object { offset, size } => {
                let from = self.block_address(value, size);
                self.copy_block(at(offset), from, size);
                offset + size
            }
        };
        self.code.needs.outgoing = self.code.needs.outgoing.max(end);
    }
}
