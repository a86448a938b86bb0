//! The allocator for unoptimized code: one backward pass, with no analysis before it.
//!
//! Going backwards, a value takes a register at its last use and gives it up where it is defined. If
//! the register is needed in between, by a call or for want of others, the value is reloaded at that
//! point, and is stored when the pass reaches its definition. Values pass from block to block in slots.

use crate::code::{Action, Code, Instruction, Role};
use crate::machine::Machine;
use crate::register::{Class, Register, Registers};
use base::{Id, IdVec};
use ir::{LineId, Slot};
use std::ops::Range;

pub struct Quick {
    /// Instructions are rewritten where they lie: those before this are finished, and those after it are still to come.
    gap: Range<usize>,
    states: IdVec<Register, State>,
    /// The value in each register of `occupied`.
    holders: [Register; Register::PHYSICAL],
    occupied: Registers,
    /// Registers that a later instruction reads by name.
    reserved: Registers,
    /// Slots that values local to a block have finished with.
    spare_slots: Vec<Slot>,
    line: Option<LineId>,
}

#[derive(Clone, Copy)]
struct State {
    register: Register,
    slot: Option<Slot>,
    /// Something reloads it from the slot, so its definition must store it there.
    must_store: bool,
}

impl Default for Quick {
    fn default() -> Self {
        let (gap, states, occupied, reserved, spare_slots, line) = Default::default();
        Quick { gap, states, holders: [Register::NONE; Register::PHYSICAL], occupied, reserved, spare_slots, line }
    }
}

impl Quick {
    pub fn allocate<M: Machine>(&mut self, code: &mut Code<M>) {
        self.states.reset(code.registers.len(), State { register: Register::NONE, slot: None, must_store: false });
        self.spare_slots.clear();
        self.gap = 0..0;
        for index in 0..code.blocks.len() {
            let start = self.gap.start as u32;
            self.reserved = Registers::EMPTY;
            for _ in code.blocks[index].instructions.clone() {
                self.gap.end += 1;
                self.instruction(code.instructions[self.gap.end - 1], code);
            }
            if !code.blocks[index].continues_previous {
                self.evict_all(self.occupied, code);
            }
            code.blocks[index].instructions = start..self.gap.start as u32;
        }
        code.instructions.truncate(self.gap.start);
    }

    /// What this pushes before the instruction itself will run after it.
    #[inline]
    fn instruction<M: Machine>(&mut self, mut instruction: Instruction<M::Operation>, code: &mut Code<M>) {
        self.line = instruction.line;
        let (named, roles) = (instruction.registers, instruction.roles);
        let mut fixed = code.fixed_by(&instruction);
        let is_copy = matches!(instruction.action, Action::Copy(_));
        // A value may stay in a register that the instruction reads, if it is the one being written.
        let mut displaced = (fixed.reads | fixed.writes) & self.occupied;
        if is_copy && named[0].is_virtual() && self.states[named[0]].register == named[1] {
            displaced = Registers::EMPTY;
        }
        let barred = [0, 1].map(|index| !M::allowed_for(&instruction, index));
        for index in (0..2).filter(|&index| !barred[index].is_empty() && named[index].is_virtual()) {
            displaced |= barred[index] & self.occupied & Registers::of(&[self.states[named[index]].register]);
        }
        self.evict_all(displaced, code);
        let mut busy = fixed.reads | fixed.writes;
        for index in (0..4).filter(|&index| named[index].is_virtual()) {
            busy.insert(self.states[named[index]].register);
        }
        let written = (0..2).filter(|&index| roles[index].writes() && named[index].is_virtual());
        for index in written.clone() {
            let taken = if roles[index].reads() { fixed.reads | fixed.writes } else { fixed.writes };
            instruction.registers[index] =
                self.assign(named[index], Register::NONE, taken | barred[index], &mut busy, code);
            fixed.writes.insert(instruction.registers[index]);
        }
        for index in written {
            self.define(named[index], roles[index], &mut busy, code);
        }
        self.reserved = self.reserved & !fixed.writes | fixed.reads;
        code.written |= fixed.writes;
        let hint = if is_copy { instruction.registers[0] } else { Register::NONE };
        if is_copy {
            busy = Registers::EMPTY;
        }
        for index in (0..4).filter(|&index| roles[index] == Role::Read && named[index].is_virtual()) {
            let taken = barred.get(index).copied().unwrap_or_default();
            instruction.registers[index] = self.assign(named[index], hint, taken, &mut busy, code);
        }
        if !is_copy || instruction.registers[0] != instruction.registers[1] {
            self.push(instruction, code);
        }
    }

    /// The value's register. If it has none, it gets one that is not `taken`, by displacing a value that
    /// is not `busy` if need be.
    #[inline]
    fn assign<M: Machine>(
        &mut self,
        value: Register,
        hint: Register,
        taken: Registers,
        busy: &mut Registers,
        code: &mut Code<M>,
    ) -> Register {
        if self.states[value].register != Register::NONE {
            return self.states[value].register;
        }
        let data = code.registers[value];
        let usable = M::registers(Class::of(data.ty)) & M::QUICK_REGISTERS & !self.reserved & !taken;
        let (free, arrival) = (usable & !self.occupied, data.hint.map_or(Register::NONE, |hint| Register(hint.into())));
        let register = match [hint, arrival].into_iter().find(|&hint| free.contains(hint)).or(free.first()) {
            Some(register) => register,
            None => self.make_room(usable & !*busy, code),
        };
        busy.insert(register);
        self.occupied.insert(register);
        self.holders[register.index()] = value;
        self.states[value].register = register;
        register
    }

    #[cold]
    fn make_room<M: Machine>(&mut self, candidates: Registers, code: &mut Code<M>) -> Register {
        // The value that was numbered first is the one whose next use is likely to be farthest.
        let victim = candidates.iter().min_by_key(|register| self.holders[register.index()]);
        let victim = victim.expect("no instruction needs all the registers of a class");
        self.evict(victim, code);
        victim
    }

    #[inline]
    fn evict_all<M: Machine>(&mut self, registers: Registers, code: &mut Code<M>) {
        registers.iter().for_each(|register| self.evict(register, code));
    }

    fn evict<M: Machine>(&mut self, register: Register, code: &mut Code<M>) {
        let value = self.holders[register.index()];
        let (slot, ty) = (self.slot(value, code), code.registers[value].ty);
        self.states[value] = State { register: Register::NONE, slot: Some(slot), must_store: true };
        self.occupied.remove(register);
        code.written.insert(register);
        self.push(Instruction::on_one(Action::Reload(slot, ty), register, Role::Write), code);
    }

    /// A value that crosses blocks may be live around a loop, so it keeps its slot to itself.
    fn slot<M: Machine>(&mut self, value: Register, code: &mut Code<M>) -> Slot {
        let data = code.registers[value];
        let shared = || (!data.is_global && data.ty <= M::WORD).then(|| self.spare_slots.pop()).flatten();
        self.states[value].slot.or_else(shared).unwrap_or_else(|| code.new_slot(data.ty))
    }

    /// Reaches an instruction that writes `value`, which is in a register by now.
    #[inline]
    fn define<M: Machine>(&mut self, value: Register, role: Role, busy: &mut Registers, code: &mut Code<M>) {
        let (State { register, must_store, .. }, data) = (self.states[value], code.registers[value]);
        if must_store || data.is_parameter {
            let slot = self.slot(value, code);
            self.push(Instruction::spill(slot, data.ty, register), code);
            self.states[value] = State { register, slot: data.is_global.then_some(slot), must_store: false };
            self.spare_slots.extend((!data.is_global && data.ty <= M::WORD).then_some(slot));
        }
        if role == Role::Write {
            self.states[value].register = Register::NONE;
            self.occupied.remove(register);
            busy.remove(register);
        }
    }

    #[inline]
    fn push<M: Machine>(&mut self, instruction: Instruction<M::Operation>, code: &mut Code<M>) {
        if self.gap.is_empty() {
            self.widen_gap(code);
        }
        code.instructions[self.gap.start] = Instruction { line: self.line, ..instruction };
        self.gap.start += 1;
    }

    /// The room is in proportion to what has to move, which keeps the whole pass linear.
    #[cold]
    fn widen_gap<M: Machine>(&mut self, code: &mut Code<M>) {
        let (end, room) = (self.gap.end, (code.instructions.len() - self.gap.end) / 8 + 8);
        code.instructions.splice(end..end, std::iter::repeat_n(Instruction::marker(), room));
        self.gap.end += room;
    }
}
