//! Prologues and epilogues, with the unwind rules that describe them and the checks that harden them.
//!
//! The stack pointer comes down in two steps: past the saved registers, whose offsets must be short, and then past
//! the rest. Slots are reached from it, since offsets go farther upwards, unless it moves while the function runs.

use super::operation::{Address, Anchor};
use super::{LoadStore, Saves};
use crate::emit::Emitter;
use crate::prologue::PAGE;
use crate::register::{Class, Register, Registers};
use asm::stream::{Directive, Frame};
use ir::{Binary, Condition, Function, Reach};

/// A floating-point register is saved as a `double`.
pub fn save_area<M: LoadStore>(function: &Function, mut saved: Registers, has_frame_pointer: bool) -> (Registers, u32) {
    if has_frame_pointer {
        saved.remove(M::LINK);
    }
    saved = M::complete_saves(saved, crate::frame::reserved::<M>(function), has_frame_pointer);
    let floats = (saved & M::registers(Class::Float)).0.count_ones();
    let words = saved.0.count_ones() - floats + 2 * u32::from(has_frame_pointer);
    let bytes = (words * M::WORD.size() + 8 * floats).next_multiple_of(M::STACK_ALIGN);
    (saved, u32::from(function.traits.argument_room) + bytes)
}

impl<M: LoadStore> Emitter<'_, '_, M> {
    pub fn saves(&self) -> Saves {
        let record = [M::FRAME_POINTER, M::LINK].into_iter().filter(|_| self.frame.has_frame_pointer);
        M::place_saves(
            record.chain(self.frame.saved.iter()),
            self.function.traits.argument_room.into(),
            self.frame.pushed,
        )
    }

    fn frame_pointer_depth(&self) -> i32 {
        M::frame_pointer_depth(self.frame, self.function.traits.argument_room.into()) as i32
    }

    /// The register and the offset that an anchor stands for, if it is in the frame.
    #[inline]
    pub(super) fn in_frame(&self, anchor: Anchor) -> Option<(Register, i32)> {
        let from_cfa = match anchor {
            Anchor::Slot(slot) => self.frame.slots[slot],
            Anchor::Incoming => 0,
            Anchor::StackPointer => return Some((M::STACK_POINTER, 0)),
            Anchor::AboveOutgoing => return Some((M::STACK_POINTER, self.frame.outgoing as i32)),
            Anchor::FramePointer => return Some((M::FRAME_POINTER, 0)),
            Anchor::None | Anchor::Symbol(_) | Anchor::Constant(_) => return None,
        };
        Some(match self.code.needs.moves_stack {
            true => (M::FRAME_POINTER, from_cfa + self.frame_pointer_depth()),
            false => (M::STACK_POINTER, from_cfa + self.frame.size as i32),
        })
    }

    pub(super) fn describe_frame(&mut self, has_frame: bool) {
        match (has_frame, self.frame.has_frame_pointer) {
            (true, true) => self.define_cfa(M::FRAME_POINTER, self.frame_pointer_depth()),
            (true, false) => self.define_cfa(M::STACK_POINTER, self.frame.size as i32),
            (false, _) => self.define_cfa(M::STACK_POINTER, 0),
        }
        self.describe_saves(self.saves(), has_frame);
    }

    pub(super) fn prologue(&mut self) {
        let (saves, step) = (self.saves(), M::first_step(self.frame));
        if step > 0 {
            M::save(self, &saves, step);
            self.describe_saves(saves, true);
        }
        if self.frame.has_frame_pointer {
            M::add(self, M::FRAME_POINTER, M::STACK_POINTER, (step as i32 - self.frame_pointer_depth()).into());
            self.define_cfa(M::FRAME_POINTER, self.frame_pointer_depth());
        }
        self.grow_stack(step);
        if let Some(canary) = self.canary() {
            self.load_guard();
            self.store(M::SPARE, canary, M::WORD);
            M::number(self, M::SPARE, 0);
        }
    }

    /// Makes what lies below `depth`.
    fn grow_stack(&mut self, depth: u32) {
        let bytes = self.frame.size - depth;
        if self.probes_in_loop(bytes) {
            M::number(self, M::SPARE, bytes.into());
            return self.grow_stack_by(M::SPARE);
        }
        let lower = |emitter: &mut Self, bytes: u32| {
            let part = M::first_part(emitter.function, bytes.into());
            M::add(emitter, M::STACK_POINTER, M::STACK_POINTER, -part);
            part as u32
        };
        self.lower_stack(depth, lower, Self::touch_stack);
    }

    fn touch_stack(&mut self) {
        self.load(M::SCRATCH, Address::at(Anchor::StackPointer, 0), M::WORD);
    }

    pub(super) fn grow_stack_by(&mut self, bytes: Register) {
        let lower = |emitter: &mut Self, bytes| {
            M::combine(emitter, Binary::Subtract, [M::STACK_POINTER, M::STACK_POINTER, bytes])
        };
        if !self.unit.options.probe_stack {
            return lower(self, bytes);
        }
        M::add(self, M::SPARE, bytes, 0);
        let (again, rest) = (self.unit.label_here(), self.unit.stream.temporary());
        M::number(self, M::SCRATCH, PAGE.into());
        M::branch_if(self, Condition::Below, [M::SPARE, M::SCRATCH], rest);
        lower(self, M::SCRATCH);
        M::combine(self, Binary::Subtract, [M::SPARE, M::SPARE, M::SCRATCH]);
        self.touch_stack();
        M::jump(self, again);
        self.unit.directive(Directive::Label(rest));
        lower(self, M::SPARE);
        self.touch_stack();
    }

    fn canary(&self) -> Option<Address> {
        self.frame.canary.map(|offset| Address::at(Anchor::Incoming, offset))
    }

    fn load_guard(&mut self) {
        let guard = isa::Value::symbol(self.unit.stream.symbol(b"__stack_chk_guard"));
        M::symbol_address(self, M::SPARE, guard, Reach::Indirect);
        self.load(M::SPARE, Address::based(M::SPARE, 0), M::WORD);
    }

    fn check_canary(&mut self, canary: Address) {
        let smashed = self.smashed_stack_label();
        self.load_guard();
        self.load(M::SCRATCH, canary, M::WORD);
        if self.code.extra.most_bytes < M::BRANCH_REACH {
            return M::branch_if(self, Condition::NotEqual, [M::SPARE, M::SCRATCH], smashed);
        }
        let intact = self.unit.stream.temporary();
        M::branch_if(self, Condition::Equal, [M::SPARE, M::SCRATCH], intact);
        M::jump(self, smashed);
        self.unit.directive(Directive::Label(intact));
    }

    /// Takes the frame down, and has `depart` write the return or the tail call.
    pub(super) fn leave(&mut self, depart: impl FnOnce(&mut Self)) {
        if !self.has_frame || self.frame.size == 0 {
            return depart(self);
        }
        self.canary().into_iter().for_each(|canary| self.check_canary(canary));
        self.epilogue(|emitter| {
            emitter.drop_frame();
            depart(emitter);
        });
    }

    /// Brings the stack pointer back to `step` bytes below the CFA.
    fn shrink_stack(&mut self, step: u32) {
        let (base, to_cfa) = self.in_frame(Anchor::Incoming).expect("it is in the frame");
        let mut rest = i64::from(to_cfa - step as i32);
        while !self.frame.has_frame_pointer
            && let part = M::first_part(self.function, rest)
            && part < rest
        {
            M::add(self, M::STACK_POINTER, base, part);
            rest -= part;
            self.describe_depth(step + rest as u32);
        }
        M::add(self, M::STACK_POINTER, base, rest);
    }

    fn drop_frame(&mut self) {
        let (saves, step) = (self.saves(), M::first_step(self.frame));
        self.shrink_stack(step);
        if step > 0 {
            if self.frame.has_frame_pointer || step < self.frame.size {
                self.define_cfa(M::STACK_POINTER, step as i32);
            }
            M::restore(self, &saves, step);
        }
        self.unwind(Frame::CfaOffset(0));
        self.describe_saves(saves, false);
    }

    pub(super) fn report_smashed_stack(&mut self) {
        if let Some(label) = self.stack_smashed {
            self.unit.directive(Directive::Label(label));
            let callee = self.support_function("__stack_chk_fail");
            M::transfer(self, callee, Register::NONE, false);
        }
    }
}
