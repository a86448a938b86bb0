//! The entries by which Arm's exception-handling ABI unwinds a frame.

use super::Arm;
use super::frame::lists;
use crate::emit::Emitter;
use crate::load_store::{Frames, LoadStore};
use asm::stream::{Directive, MachineDirective, Unwind};
use isa::risc::Run;

impl Emitter<'_, '_, Arm> {
    fn note(&mut self, step: Unwind) {
        self.unit.directive(Directive::Machine(MachineDirective::Unwind(step)));
    }

    /// An entry holds only at calls, so it describes the whole frame wherever the prologue is. It brings in part of
    /// libgcc, which is why there is none unless it is asked for.
    pub(super) fn begin_unwind_entry(&mut self) {
        if self.unit.options.unwind_tables {
            self.note(Unwind::Start);
            if !self.function.traits.is_naked {
                self.unwind_steps().into_iter().flatten().for_each(|step| self.note(step));
            }
        }
    }

    fn unwind_steps(&self) -> [Option<Unwind>; 4] {
        let ((general, floats), room) = (lists(&self.saves()), u32::from(self.function.traits.argument_room));
        let (step, pad) = (Arm::first_step(self.frame), |bytes: u32| (bytes > 0).then_some(Unwind::Pad(bytes.into())));
        let [register, base] = [Arm::FRAME_POINTER, Arm::STACK_POINTER].map(|register| register.0 as u8);
        let last = match self.frame.has_frame_pointer {
            true => Some(Unwind::FramePointer {
                register,
                base,
                offset: (step - Arm::frame_pointer_depth(self.frame, room)).into(),
            }),
            false => pad(self.frame.size - step),
        };
        let doubles = floats.map(|Run(first, count)| Unwind::SaveDoubles { first: first.number as u8, count });
        [pad(room), (general != 0).then_some(Unwind::Save(general)), doubles, last]
    }

    pub(super) fn end_unwind_entry(&mut self) {
        if !self.call_sites.is_empty() {
            let routine = self.unit.stream.symbol(b"__gcc_personality_v0");
            self.note(Unwind::Personality(routine));
            self.note(Unwind::HandlerData);
            self.unit.call_site_table(&self.function.definition, &self.call_sites);
        }
        if self.unit.options.unwind_tables {
            self.note(Unwind::End);
        }
    }
}
