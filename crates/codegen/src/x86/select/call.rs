//! Calls, parameters and returns: moving values to and from the places that the IR names.

use crate::code::{Action, Ending, Implicit, Instruction, Role};
use crate::register::{Register, Registers};
use crate::select::Selector;
use crate::x86::condition::Flags;
use crate::x86::operation::{Address, Anchor, Operation};
use crate::x86::registers::{self, CLOBBERED_BY_CALLS, R11};
use crate::x86::{X86, emit};
use base::List;
use ir::{Argument, Block, CallTraits, Op, Place, Type, Value};

fn register_of(place: Place) -> Option<Register> {
    if let Place::Register(number) = place { registers::from_dwarf(number) } else { None }
}

impl Selector<'_, X86> {
    pub(crate) fn parameters(&mut self) {
        let function = self.function;
        let all = function.blocks[function.entry()].parameters.iter().copied().zip(function.parameters.iter().copied());
        // Those in registers go first, since fetching the others may need registers.
        for (value, place) in all.clone() {
            if let Some(register) = register_of(place).filter(|_| self.is_wanted(value)) {
                let result = self.result(value);
                self.copy(self.ty(value), result, register);
            }
        }
        for (value, place) in all {
            let at = |offset: u32| Address::at(Anchor::Incoming, offset as i32);
            match place {
                Place::Stack(offset) if self.is_wanted(value) && self.ty(value) == Type::F80 => {
                    self.fetch_extended(value, at(offset))
                }
                Place::Stack(offset) if self.is_wanted(value) => {
                    let result = self.result(value);
                    self.load_from(result, at(offset), self.ty(value));
                }
                Place::Object { offset, .. } if self.is_wanted(value) => {
                    let result = self.result(value);
                    self.take_address(result, Type::I64, at(offset));
                }
                _ => {}
            }
        }
    }

    pub(super) fn call(&mut self, callee: Value, arguments: List<Argument>, traits: CallTraits) {
        let arguments = &self.function.arguments[arguments];
        arguments.iter().for_each(|&argument| self.pass_on_stack(argument));
        let (symbol, mut target) = match self.op(callee) {
            Op::Address { symbol, reach, offset: 0 } => (Some((symbol, reach)), (Register::NONE, Role::Unused)),
            _ => (None, (self.register(callee), Role::Read)),
        };
        let reads = self.pass_in_registers(arguments);
        if traits.is_tail() && symbol.is_none() {
            // The epilogue is about to restore whichever preserved register might hold it.
            self.copy(Type::I64, R11, target.0);
            target.0 = R11;
        }
        self.push(Instruction::on_one(Action::Machine(Operation::Call { symbol, traits }), target.0, target.1));
        self.implies(Implicit { reads, writes: CLOBBERED_BY_CALLS });
        self.code.needs.makes_calls |= !traits.is_tail();
        self.code.needs.catches |= traits.catches();
        while let Some((number, value)) = self.results.pop() {
            let register =
                if number == CallTraits::EXCEPTION { Some(emit::EXCEPTION) } else { registers::from_dwarf(number) };
            match register {
                _ if traits.is_tail() => {}
                None => self.pop_extended(value),
                Some(register) => self.take_result(value, register),
            }
        }
    }

    pub(super) fn take_result(&mut self, value: Value, register: Register) {
        if self.is_wanted(value) {
            let result = self.result(value);
            self.copy(self.ty(value), result, register);
        }
    }

    fn pass_on_stack(&mut self, Argument { value, place }: Argument) {
        let at = |offset: u32| Address::at(Anchor::StackPointer, offset as i32);
        let end = match place {
            Place::Register(_) => return,
            Place::Stack(offset) => {
                self.store_to(at(offset), value);
                offset + self.ty(value).size()
            }
            Place::Object { offset, size } => {
                self.copy_to(at(offset), value, size);
                offset + size
            }
        };
        self.code.needs.outgoing = self.code.needs.outgoing.max(end);
    }

    /// Constants go last, so that their registers are free for as long as can be.
    fn pass_in_registers(&mut self, arguments: &[Argument]) -> Registers {
        let mut used = Registers::EMPTY;
        for are_fixed in [false, true] {
            for &Argument { value, place } in arguments {
                if let Some(register) = register_of(place).filter(|_| self.op(value).is_fixed() == are_fixed) {
                    self.copy_value(register, value);
                    used.insert(register);
                }
            }
        }
        self.clear_upper_halves(arguments, used);
        used
    }

    pub(super) fn return_results(&mut self, block: Block, results: List<Argument>) -> Ending<Flags> {
        let last_effect = self.function.blocks[block]
            .instructions
            .iter()
            .rev()
            .map(|&value| self.op(value))
            .find(|op| !matches!(op, Op::Result(_)));
        if matches!(last_effect, Some(Op::Call { traits, .. }) if traits.is_tail()) {
            return Ending::None;
        }
        let results = &self.function.arguments[results];
        for result in results.iter().rev().filter(|result| register_of(result.place).is_none()) {
            self.push_extended(result.value);
        }
        let reads = self.pass_in_registers(results);
        if !reads.is_empty() {
            self.push(Instruction::marker());
            self.implies(Implicit { reads, writes: Registers::EMPTY });
        }
        Ending::Return
    }
}
