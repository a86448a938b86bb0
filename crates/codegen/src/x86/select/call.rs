//! Calls, parameters and returns: moving values to and from the places that the IR names.

use crate::code::{Action, Ending, Implicit, Instruction, Role};
use crate::frame::is_hardened;
use crate::passing::register_at;
use crate::register::{Register, Registers};
use crate::select::Selector;
use crate::x86::condition::Flags;
use crate::x86::operation::Operand::{Memory, Read};
use crate::x86::operation::{Address, Anchor, Operation};
use crate::x86::registers::{R11, RCX, RSI, RSP};
use crate::x86::{X86, emit};
use base::List;
use ir::{Argument, Block, CallTraits, Op, Place, Reach, Return, Value};
use isa::x86::Mnemonic;
use target::CodeModel;

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    pub(crate) fn parameters(&mut self) {
        let (function, on_stack) = (self.function, self.receive_parameters());
        self.find_table();
        if BITS == 32 && is_hardened(function, self.code, self.options) {
            self.code.written.insert(RSI);
        }
        for (value, place) in on_stack {
            let at = |offset: u32| Address::at(Anchor::Incoming, offset as i32);
            match place {
                // The allocator can fetch it again, and so need never save it.
                Place::Stack(_) if self.is_wanted(value) && !self.is_stacked(self.ty(value)) => {
                    let (result, action) = (self.result(value), Action::Materialize { value, keeps_flags: true });
                    self.push(Instruction::on_one(action, result, Role::Write));
                }
                Place::Object { offset, .. } if self.is_wanted(value) => {
                    let result = self.result(value);
                    self.take_address(result, Self::WORD, at(offset));
                }
                _ => {}
            }
        }
    }

    pub(super) fn call(&mut self, callee: Value, arguments: List<Argument>, mut traits: CallTraits) {
        let arguments = &self.function.arguments[arguments];
        if traits.is_tail() && !self.can_jump(callee, arguments) {
            traits.returns = Return::Ordinary;
        }
        if !traits.is_tail() {
            arguments.iter().for_each(|&argument| self.pass_on_stack(argument));
        }
        let (symbol, mut target) = self.target(callee);
        let mut reads = self.pass_in_registers(arguments);
        if self.needs_plt(callee) {
            reads |= self.table_for_plt();
        }
        if let Some(register) = target.as_mut().filter(|_| traits.is_tail()) {
            // The epilogue is about to restore whichever preserved register might hold it.
            let spare = if BITS == 64 { R11 } else { RCX };
            self.copy(Self::WORD, spare, std::mem::replace(register, spare));
        }
        if BITS == 32 && traits.is_tail() {
            self.replace_parameters(arguments);
        }
        let action = Action::Machine(Operation::Call { symbol, traits, popped: self.popped(arguments) });
        self.push(Instruction::on_one(
            action,
            target.unwrap_or(Register::NONE),
            target.map_or(Role::Unused, |_| Role::Read),
        ));
        self.implies(Implicit { reads, writes: X86::<BITS>::CLOBBERED_BY_CALLS });
        self.code.needs.makes_calls |= !traits.is_tail();
        self.code.needs.catches |= traits.catches();
        while let Some((number, value)) = self.results.pop() {
            let register =
                if number == CallTraits::EXCEPTION { Some(emit::EXCEPTION) } else { X86::<BITS>::from_dwarf(number) };
            match register {
                _ if traits.is_tail() => {}
                None => self.pop_result(value),
                Some(register) => self.receive(value, register),
            }
        }
    }

    /// The symbol and the register that a call names.
    #[inline]
    fn target(&mut self, callee: Value) -> (Option<(ir::Symbol, Reach)>, Option<Register>) {
        match self.op(callee) {
            Op::Address { symbol, offset: 0, .. } if BITS == 32 && !self.uses_table() => {
                (Some((symbol, Reach::Direct)), None)
            }
            Op::Address { symbol, reach, offset: 0 } => {
                let is_through_table = BITS == 32 && reach == Reach::Indirect && !self.needs_plt(callee);
                (Some((symbol, reach)), is_through_table.then(|| self.table()))
            }
            _ => (None, Some(self.register(callee))),
        }
    }

    /// Whether the call takes ebx for the PLT's sake. Only a library needs the lazy binding that this buys:
    /// what a program calls is known to exist when it is linked.
    #[inline]
    fn needs_plt(&self, callee: Value) -> bool {
        BITS == 32
            && self.options.code_model == CodeModel::Pic
            && !self.options.no_plt
            && matches!(self.op(callee), Op::Address { reach: Reach::Indirect, offset: 0, .. })
    }

    /// 32-bit code has few registers left for a tail call, and must not need its parameters once it has replaced any.
    #[inline]
    fn can_jump(&self, callee: Value, arguments: &[Argument]) -> bool {
        let is_direct = matches!(self.op(callee), Op::Address { reach: Reach::Direct, offset: 0, .. });
        let is_word_on_stack =
            |argument: &Argument| matches!(argument.place, Place::Stack(_)) && self.ty(argument.value) == Self::WORD;
        let is_in_register = |argument: &Argument| matches!(argument.place, Place::Register(_));
        BITS == 64
            || is_direct && arguments.iter().all(is_in_register)
            || arguments.iter().all(is_word_on_stack) && !self.needs_plt(callee)
    }

    /// Puts a tail call's arguments where the parameters are. The allocator may fetch a parameter at any time
    /// until its last use, so all but one argument go by way of the usual place.
    fn replace_parameters(&mut self, arguments: &[Argument]) {
        let changed = |&Argument { value, place }: &Argument| match place {
            Place::Stack(offset) if self.function.stack_offset_of(value) != Some(offset) => Some((value, offset)),
            _ => None,
        };
        let mut changed: Vec<_> = arguments.iter().filter_map(changed).collect();
        let Some((last, last_offset)) = changed.pop() else { return };
        changed.iter().for_each(|&(value, offset)| self.pass_on_stack(Argument { value, place: Place::Stack(offset) }));
        self.store_to(Address::at(Anchor::Incoming, last_offset as i32), last);
        for (_, offset) in changed {
            let ([from, to], word) = (
                [Anchor::StackPointer, Anchor::Incoming].map(|anchor| Address::at(anchor, offset as i32)),
                self.temporary(Self::WORD),
            );
            self.load_from(word, from, Self::WORD);
            self.emit(Mnemonic::Mov, [Memory(to, Self::WORD), Read(word, Self::WORD)]);
            self.code.needs.makes_calls = true;
        }
    }

    /// What is passed "in" the stack pointer is how many bytes of arguments the callee removes.
    #[inline]
    fn popped(&self, arguments: &[Argument]) -> u16 {
        let last = arguments.last().filter(|last| BITS == 32 && register_at::<X86<BITS>>(last.place) == Some(RSP));
        last.and_then(|last| self.function.constant(last.value)).unwrap_or(0) as u16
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

    fn pass_in_registers(&mut self, arguments: &[Argument]) -> Registers {
        let is_count = |last: &Argument| BITS == 32 && register_at::<X86<BITS>>(last.place) == Some(RSP);
        let used =
            self.fill_registers(&arguments[..arguments.len() - usize::from(arguments.last().is_some_and(is_count))]);
        self.clear_upper_halves(arguments, used);
        used
    }

    pub(super) fn return_results(&mut self, block: Block, results: List<Argument>) -> Ending<Flags> {
        if let Some((callee, arguments)) = self.tail_call(block)
            && self.can_jump(callee, &self.function.arguments[arguments])
        {
            return Ending::None;
        }
        let results = &self.function.arguments[results];
        self.code.extra.popped |= self.popped(results);
        for result in results.iter().rev().filter(|result| register_at::<X86<BITS>>(result.place).is_none()) {
            self.push_exactly(result.value);
        }
        let reads = self.pass_in_registers(results);
        self.keep_results(reads);
        Ending::Return
    }
}
