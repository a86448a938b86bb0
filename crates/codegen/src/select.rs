//! Instruction selection: the walk that all targets share.
//!
//! The walk goes backwards. An instruction is selected only if it has an effect or a later one has
//! asked for its register, so a value that was folded into its user costs nothing more, and neither
//! does one that is never used.

use crate::Options;
use crate::code::{Action, Code, CodeBlock, Ending, Implicit, Instruction, RegisterData, Role};
use crate::machine::Machine;
use crate::register::Register;
use crate::survey::{BlockFacts, Facts, Home, Survey};
use base::{Error, IdVec, Result};
use ir::{Block, Edge, Exit, Function, LineId, Op, Slot, Type, Unary, Value};
use smallvec::SmallVec;

pub struct Selector<'a, M: Machine> {
    pub function: &'a Function,
    pub options: &'a Options,
    pub code: &'a mut Code<M>,
    /// The results that follow the call or `asm` being selected, from last to first.
    pub results: SmallVec<[(u8, Value); 4]>,
    pub error: Option<Error>,
    /// The instructions of the block that come before the one being selected.
    pub earlier: &'a [Value],
    facts: &'a mut IdVec<Value, Facts>,
    first_epoch: u32,
    epoch: u32,
    /// The value being selected goes round a loop.
    is_on_cycle: bool,
    line: Option<LineId>,
}

pub fn select<M: Machine>(
    function: &Function,
    options: &Options,
    survey: &mut Survey,
    code: &mut Code<M>,
) -> Result<()> {
    code.start(function);
    survey.take(function);
    let Survey { facts, blocks } = survey;
    let mut selector = Selector {
        function,
        options,
        code,
        results: SmallVec::new(),
        error: None,
        earlier: &[],
        facts,
        first_epoch: 0,
        epoch: 0,
        is_on_cycle: false,
        line: None,
    };
    for (index, &block) in function.order.iter().enumerate().rev() {
        let start = selector.code.instructions.len() as u32;
        let ending = selector.block(block, blocks[block]);
        let follows = |previous: &Block| function.blocks[*previous].successors().any(|next| next == block);
        let continues_previous = blocks[block].entries == 1 && function.order[..index].last().is_some_and(follows);
        let instructions = start..selector.code.instructions.len() as u32;
        selector.code.blocks.push(CodeBlock {
            block,
            instructions,
            ending,
            continues_previous,
            has_frame: true,
            is_aligned: false,
        });
    }
    selector.error.map_or(Ok(()), Err)
}

impl<M: Machine> Selector<'_, M> {
    fn block(&mut self, block: Block, facts: BlockFacts) -> Ending<M::Condition> {
        let data = &self.function.blocks[block];
        (self.first_epoch, self.epoch, self.line) = (facts.first_epoch, facts.last_epoch, data.exit_line);
        self.earlier = &data.instructions;
        let ending = self.in_order(|selector| match data.exit {
            Exit::Jump => selector.jump(&data.edges[0]),
            _ => M::select_exit(selector, block),
        });
        for (position, &value) in data.instructions.iter().enumerate().rev() {
            let instruction = &self.function.values[value];
            if let Op::Result(number) = instruction.op {
                self.results.push((number, value));
            } else if self.is_wanted(value) || instruction.op.has_effect() {
                let Facts { epoch, goes_round, .. } = self.facts[value];
                (self.epoch, self.is_on_cycle, self.line) = (epoch, goes_round, instruction.line);
                self.earlier = &data.instructions[..position];
                self.in_order(|selector| M::select(selector, value));
            }
        }
        if block == self.function.entry() {
            self.line = self.function.lines.ids().next();
            self.in_order(M::select_entry);
        }
        ending
    }

    /// Lets `select` write a few instructions in the order that they run.
    #[inline]
    fn in_order<T>(&mut self, select: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.code.instructions.len();
        let result = select(self);
        if self.code.instructions.len() > start + 1 {
            self.code.instructions[start..].reverse();
        }
        result
    }

    /// The parameters change all at once, so one that is also an argument is saved first.
    fn jump(&mut self, edge: &Edge) -> Ending<M::Condition> {
        if edge.arguments.is_empty() {
            return Ending::Jump;
        }
        let pairs = self.function.passed_by(edge);
        let (in_memory, in_registers): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) = pairs
            .filter(|&(parameter, argument)| parameter != argument && self.facts[parameter].uses > 0)
            .partition(|&(parameter, _)| M::stays_in_memory(self.function, self.ty(parameter)));
        M::pass_in_memory(self, &in_memory);
        let sources: SmallVec<[_; 4]> = in_registers
            .iter()
            .map(|&(parameter, argument)| self.source_for(parameter, argument, in_registers.len()))
            .collect();
        for ((parameter, argument), source) in in_registers.into_iter().zip(sources) {
            let register = self.result(parameter);
            let data = &mut self.code.registers[register];
            (data.is_global, data.is_parameter) = (true, true);
            match source {
                Some(source) => self.copy(self.ty(parameter), register, source),
                None => self.materialize(register, self.unwrapped(argument)),
            }
        }
        Ending::Jump
    }

    fn source_for(&mut self, parameter: Value, argument: Value, passed: usize) -> Option<Register> {
        if let Some(widened) = M::widened(self, argument) {
            return Some(widened);
        }
        let argument = self.unwrapped(argument);
        let register = (!self.op(argument).is_fixed()).then(|| self.register(argument))?;
        let is_sibling =
            self.op(argument) == Op::Parameter && self.facts[argument].epoch == self.facts[parameter].epoch;
        if passed == 1 || !is_sibling {
            return Some(register);
        }
        let saved = self.temporary(self.ty(parameter));
        self.copy(self.ty(parameter), saved, register);
        Some(saved)
    }

    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self.function.op(value)
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    /// Whether something already selected, and so later, needs the value.
    #[inline]
    pub fn is_wanted(&self, value: Value) -> bool {
        self.facts[value].home != Home::Unwanted
    }

    /// Whether the value is computed in this block.
    #[inline]
    pub fn is_near(&self, value: Value) -> bool {
        self.facts[value].epoch >= self.first_epoch
    }

    /// Whether the value is computed in this block for just one user, which may as well do the work.
    #[inline]
    pub fn is_private(&self, value: Value) -> bool {
        self.facts[value].uses == 1 && self.is_near(value) && !self.is_wanted(value)
    }

    /// Whether nothing with an effect lies between the value and the instruction being selected.
    #[inline]
    pub fn is_current(&self, value: Value) -> bool {
        self.facts[value].epoch == self.epoch
    }

    /// Whether `user` is the value's only one, with no effect and no edge between them.
    pub fn is_consumed_by(&self, value: Value, user: Value) -> bool {
        self.facts[value].uses == 1 && self.facts[value].epoch == self.facts[user].epoch
    }

    /// The register of an earlier value, which the caller computes in its stead. Nothing between the two may use it.
    pub fn take_over(&mut self, value: Value) -> Register {
        let register = self.result(value);
        self.facts[value].home = Home::Unwanted;
        register
    }

    /// Whether an instruction had better overwrite this operand than another, so that a loop's variable stays in
    /// one register.
    #[inline]
    pub fn goes_round(&self, operand: Value) -> bool {
        self.is_on_cycle && self.facts[operand].goes_round
    }

    /// The address and offset of a load that the instruction being selected may do itself.
    #[inline]
    pub fn foldable_load(&self, value: Value) -> Option<(Value, i32)> {
        let Op::Load { address, offset, .. } = self.op(value) else { return None };
        let facts = &self.facts[value];
        (facts.uses == 1 && facts.epoch == self.epoch && facts.home == Home::Unwanted).then_some((address, offset))
    }

    #[inline]
    pub fn temporary(&mut self, ty: Type) -> Register {
        self.code.registers.push(RegisterData { ty, is_global: false, is_parameter: false, hint: None })
    }

    /// The register that a value's own instruction writes.
    #[inline]
    pub fn result(&mut self, value: Value) -> Register {
        if let Home::Register(register) = self.facts[value].home {
            return register;
        }
        let register = self.temporary(self.ty(value));
        self.facts[value].home = Home::Register(register);
        register
    }

    /// The value whose register will do for this one. The bits of a register above its value's type mean
    /// nothing, so truncating takes no work; nor does extending, if those bits are known to be right.
    #[inline]
    fn unwrapped(&self, mut value: Value) -> Value {
        loop {
            value = match self.op(value) {
                Op::Unary(Unary::Truncate, wider) => wider,
                Op::Unary(Unary::ZeroExtend, narrow) if M::is_extended(self.function, narrow, false) => narrow,
                Op::Unary(Unary::SignExtend, narrow) if M::is_extended(self.function, narrow, true) => narrow,
                _ => return value,
            };
        }
    }

    /// A register that holds the value, to be read.
    #[inline]
    pub fn register(&mut self, value: Value) -> Register {
        let value = self.unwrapped(value);
        if self.op(value).is_fixed() {
            let register = self.temporary(self.ty(value));
            self.materialize(register, value);
            return register;
        }
        let register = self.result(value);
        if !self.is_near(value) || self.function.traits.calls_returns_twice {
            self.code.registers[register].is_global = true;
        }
        register
    }

    /// The slot of a value that stays in memory.
    pub fn slot(&mut self, value: Value) -> Slot {
        if let Home::Slot(slot) = self.facts[value].home {
            return slot;
        }
        let slot = self.code.new_slot(self.ty(value));
        self.facts[value].home = Home::Slot(slot);
        slot
    }

    pub fn share_slot(&mut self, value: Value, owner: Value) {
        self.facts[value].home = Home::Slot(self.slot(owner));
    }

    /// Puts a value in a register that the next instructions may change. If nothing else needs the
    /// value, it is simply computed there.
    #[inline]
    pub fn copy_value(&mut self, to: Register, value: Value) {
        let op = self.op(value);
        if op.is_fixed() {
            self.materialize(to, value);
        } else if to.is_virtual()
            && self.is_private(value)
            && op != Op::Parameter
            && self.ty(value) == self.code.registers[to].ty
        {
            self.facts[value].home = Home::Register(to);
        } else {
            let from = self.register(value);
            self.copy(self.ty(value), to, from);
        }
    }

    #[inline]
    pub fn copy(&mut self, ty: Type, to: Register, from: Register) {
        if !from.is_virtual() {
            self.code.registers[to].hint = Some(from.0 as u8);
        }
        self.push(Instruction::copy(ty, to, from));
    }

    #[inline]
    pub fn materialize(&mut self, register: Register, value: Value) {
        if M::materialize(self, register, value) {
            return;
        }
        self.code.needs.exposes_slot |= matches!(self.op(value), Op::Slot(_));
        self.push(Instruction::on_one(Action::Materialize { value, keeps_flags: false }, register, Role::Write));
    }

    #[inline]
    pub fn push(&mut self, instruction: Instruction<M::Operation>) {
        self.code.instructions.push(Instruction { line: self.line, ..instruction });
    }

    /// Says which machine registers the instruction just written uses without naming them.
    pub fn implies(&mut self, implicit: Implicit) {
        let id = self.code.implicit.push(implicit);
        self.code.instructions.last_mut().expect("an instruction was just written").implicit = Some(id);
    }
}
