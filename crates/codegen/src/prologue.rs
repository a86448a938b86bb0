//! What prologues and epilogues have in common on every machine. The unwind rules are right at each instruction, since
//! a signal or a profiler may stop at any.

use crate::emit::Emitter;
use crate::machine::Machine;
use crate::register::Register;
use asm::stream::Frame;
use isa::Symbol;

/// Touching each one means that the guard page below the stack cannot be jumped over.
pub const PAGE: u32 = 4096;

impl<M: Machine> Emitter<'_, '_, M> {
    pub fn define_cfa(&mut self, register: Register, offset: i32) {
        self.unwind(Frame::DefineCfa { register: M::dwarf_number(register), offset: offset.into() });
    }

    /// Says how far below the CFA the stack pointer has come, unless the frame pointer leads there.
    pub fn describe_depth(&mut self, depth: u32) {
        if !self.frame.has_frame_pointer {
            self.unwind(Frame::CfaOffset(depth.into()));
        }
    }

    /// Takes each register with its offset from the CFA.
    pub fn describe_saves(&mut self, saves: impl IntoIterator<Item = (Register, i32)>, are_saved: bool) {
        for (register, offset) in saves {
            let (register, offset) = (M::dwarf_number(register), offset.into());
            self.unwind(if are_saved { Frame::Offset { register, offset } } else { Frame::Restore(register) });
        }
    }

    fn must_probe(&self, bytes: u32) -> bool {
        self.unit.options.probe_stack && bytes >= PAGE
    }

    /// No rule can follow the stack pointer round a loop. A frame with no pointer is large only by its spills, so
    /// it has few pages.
    pub fn probes_in_loop(&self, bytes: u32) -> bool {
        self.must_probe(bytes) && self.frame.has_frame_pointer
    }

    /// Makes the frame from `depth` down. `lower` moves the stack pointer by some of the bytes, and says how many.
    #[inline]
    pub fn lower_stack(&mut self, mut depth: u32, lower: impl Fn(&mut Self, u32) -> u32, touch: fn(&mut Self)) {
        let (size, probes) = (self.frame.size, self.must_probe(self.frame.size - depth));
        while depth < size {
            depth += lower(self, if probes { PAGE.min(size - depth) } else { size - depth });
            self.describe_depth(depth);
            if probes {
                touch(self);
            }
        }
    }

    pub fn smashed_stack_label(&mut self) -> Symbol {
        *self.stack_smashed.get_or_insert_with(|| self.unit.stream.temporary())
    }

    /// Any code that follows an epilogue still has the frame, so its unwind rules must come back.
    #[inline]
    pub fn epilogue(&mut self, write: impl FnOnce(&mut Self)) {
        let keeps_rules = self.frame.size > M::CALL_PUSHES && (!self.is_last_block || self.stack_smashed.is_some());
        if keeps_rules {
            self.unwind(Frame::RememberState);
        }
        write(self);
        if keeps_rules {
            self.unwind(Frame::RestoreState);
        }
    }
}
