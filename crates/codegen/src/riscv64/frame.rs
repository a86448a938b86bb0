//! Saving registers, from the top of the frame down. The frame pointer points just above the return address.

use super::{FLOATS, Riscv64};
use crate::emit::Emitter;
use crate::frame::Frame;
use crate::load_store::operation::{Address, Anchor};
use crate::load_store::{Emission, Frames, LoadStore, Saves};
use crate::register::Register;
use ir::Type;

const SP: Register = Riscv64::STACK_POINTER;

/// Each register with its place and type, while the stack pointer is `step` below the CFA.
fn places(saves: &Saves, step: u32) -> impl Iterator<Item = (Register, Address, Type)> {
    saves.iter().map(move |&(register, offset)| {
        let ty = if FLOATS.contains(register) { Type::F64 } else { Type::I64 };
        (register, Address::at(Anchor::StackPointer, offset + step as i32), ty)
    })
}

impl Frames<Self> for Riscv64 {
    /// Each pair is turned round, which puts the return address above the caller's frame pointer.
    fn place_saves(registers: impl Iterator<Item = Register>, room: u32, _: u32) -> Saves {
        registers.zip((0..).map(|index: i32| -(room as i32) - 8 * ((index ^ 1) + 1))).collect()
    }

    fn frame_pointer_depth(_: &Frame, room: u32) -> u32 {
        room
    }

    fn first_step(frame: &Frame) -> u32 {
        if super::is_small(frame.size.into()) { frame.size } else { frame.pushed }
    }

    fn save(emitter: &mut Emitter<Self>, saves: &Saves, step: u32) {
        Self::add(emitter, SP, SP, -i64::from(step));
        emitter.unwind(asm::stream::Frame::CfaOffset(step.into()));
        places(saves, step).for_each(|(register, address, ty)| emitter.store(register, address, ty));
    }

    fn restore(emitter: &mut Emitter<Self>, saves: &Saves, step: u32) {
        places(saves, step).for_each(|(register, address, ty)| emitter.load(register, address, ty));
        Self::add(emitter, SP, SP, step.into());
    }
}
