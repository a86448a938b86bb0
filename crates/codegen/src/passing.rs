//! Moving values to and from the registers that the calling convention names, as every machine does it.

use crate::code::{Implicit, Instruction};
use crate::machine::Machine;
use crate::register::{Register, Registers};
use crate::select::Selector;
use ir::{Argument, Block, Op, Place, Value};

pub fn register_at<M: Machine>(place: Place) -> Option<Register> {
    if let Place::Register(number) = place { M::register_numbered(number) } else { None }
}

impl<'a, M: Machine> Selector<'a, M> {
    /// Takes the parameters that arrive in registers, and gives the rest. Fetching those may need registers, so it
    /// has to come after.
    #[inline]
    pub fn receive_parameters(&mut self) -> impl Iterator<Item = (Value, Place)> + use<'a, M> {
        let function = self.function;
        let all = function.blocks[function.entry()].parameters.iter().copied().zip(function.parameters.iter().copied());
        for (value, place) in all.clone() {
            register_at::<M>(place).into_iter().for_each(|register| self.receive(value, register));
        }
        all.filter(|&(_, place)| register_at::<M>(place).is_none())
    }

    #[inline]
    pub fn receive(&mut self, value: Value, register: Register) {
        if self.is_wanted(value) {
            let result = self.result(value);
            self.copy(self.ty(value), result, register);
        }
    }

    /// Constants go last, so that their registers are free for as long as can be.
    #[inline]
    pub fn fill_registers(&mut self, arguments: &[Argument]) -> Registers {
        let mut used = Registers::EMPTY;
        for are_fixed in [false, true] {
            for &Argument { value, place } in arguments {
                if let Some(register) = register_at::<M>(place).filter(|_| self.op(value).is_fixed() == are_fixed) {
                    match M::widened(self, value) {
                        Some(widened) => self.copy(M::WORD, register, widened),
                        None => self.copy_value(register, value),
                    }
                    used.insert(register);
                }
            }
        }
        used
    }

    /// Keeps a function's results in their registers until it returns.
    #[inline]
    pub fn keep_results(&mut self, reads: Registers) {
        if !reads.is_empty() {
            self.push(Instruction::marker());
            self.implies(Implicit { reads, writes: Registers::EMPTY });
        }
    }

    /// The callee and the arguments of the tail call that ends a block, if one does.
    #[inline]
    pub fn tail_call(&self, block: Block) -> Option<(Value, base::List<Argument>)> {
        let mut ops = self.function.blocks[block].instructions.iter().rev().map(|&value| self.op(value));
        let Op::Call { callee, arguments, traits } = ops.find(|op| !matches!(op, Op::Result(_)))? else { return None };
        traits.is_tail().then_some((callee, arguments))
    }

    /// A copy of the value for a block's last instruction to jump by. The allocator needs that operand to end there.
    pub fn last_use(&mut self, value: Value) -> Register {
        let (copy, source) = (self.temporary(M::WORD), self.register(value));
        self.copy(M::WORD, copy, source);
        copy
    }

    /// At a dead end, a call that never returns needs nothing after it. Anywhere else, a trap is kinder than running on.
    pub fn needs_trap(&self, block: Block) -> bool {
        let last = self.function.blocks[block].instructions.last().map(|&last| self.op(last));
        !matches!(last, Some(Op::Call { .. } | Op::Trap))
    }
}
