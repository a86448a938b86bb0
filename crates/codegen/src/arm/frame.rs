//! Saving registers. One `push` saves the general ones, the highest first, so fp and lr make the frame's record. One
//! `vpush` saves a run of floating-point registers below them.

use super::{Arm, D0, FLOATS, GENERAL, PRESERVED};
use crate::emit::Emitter;
use crate::frame::Frame;
use crate::load_store::{Emission, Frames, LoadStore, Saves};
use crate::register::{Register, Registers};
use asm::stream;
use ir::Type;
use isa::arm::Mnemonic::{Pop, Push, Vpop, Vpush};
use isa::risc::{RegisterSet, Run};

/// The general registers as a mask, and the floating-point ones as a run if there are any.
pub(super) fn lists(saves: &Saves) -> (u16, Option<Run>) {
    let all = saves.iter().fold(Registers::EMPTY, |all, &(register, _)| all | Registers::of(&[register]));
    let run =
        (all & FLOATS).first().map(|first| Run(Arm::named(first, Type::F64), (all & FLOATS).0.count_ones() as u8));
    (all.0 as u16, run)
}

fn words_in(registers: Registers) -> u32 {
    (registers & !FLOATS).0.count_ones()
}

impl Frames<Self> for Arm {
    /// lr comes along as the scratch register, and one more register keeps the stack aligned.
    fn complete_saves(mut saved: Registers, reserved: Registers, has_frame_pointer: bool) -> Registers {
        if let (Some(first), Some(last)) = ((saved & FLOATS).first(), (saved & FLOATS).iter().last()) {
            (first.0..last.0).for_each(|number| saved.insert(Register(number)));
        }
        if !saved.is_empty() && !has_frame_pointer {
            saved.insert(Self::LINK);
        }
        let unused = GENERAL & PRESERVED & !saved & !reserved & !Registers::of(&[Self::FRAME_POINTER]);
        unused.first().filter(|_| words_in(saved) % 2 == 1).into_iter().for_each(|padding| saved.insert(padding));
        saved
    }

    fn place_saves(registers: impl Iterator<Item = Register>, room: u32, _: u32) -> Saves {
        let mut saves: Saves = registers.map(|register| (register, 0)).collect();
        saves.sort_by_key(|&(register, _)| (register >= D0, std::cmp::Reverse(register)));
        let mut offset = -(room as i32);
        for (register, place) in &mut saves {
            offset -= if *register < D0 { 4 } else { 8 };
            *place = offset;
        }
        saves
    }

    fn frame_pointer_depth(_: &Frame, room: u32) -> u32 {
        room + 8
    }

    fn first_step(frame: &Frame) -> u32 {
        frame.pushed - 4 * (words_in(frame.saved) % 2)
    }

    fn save(emitter: &mut Emitter<Self>, saves: &Saves, step: u32) {
        let ((general, floats), room) = (lists(saves), i64::from(emitter.function.traits.argument_room));
        if room > 0 {
            Self::add(emitter, Self::STACK_POINTER, Self::STACK_POINTER, -room);
            emitter.unwind(stream::Frame::CfaOffset(room));
        }
        emitter.write(Push, RegisterSet(general));
        emitter.unwind(stream::Frame::CfaOffset(room + 4 * i64::from(general.count_ones())));
        if let Some(floats) = floats {
            emitter.write(Vpush, floats);
            emitter.unwind(stream::Frame::CfaOffset(step.into()));
        }
    }

    fn restore(emitter: &mut Emitter<Self>, saves: &Saves, _: u32) {
        let ((general, floats), room) = (lists(saves), i64::from(emitter.function.traits.argument_room));
        if let Some(floats) = floats {
            emitter.write(Vpop, floats);
            emitter.unwind(stream::Frame::CfaOffset(room + 4 * i64::from(general.count_ones())));
        }
        emitter.write(Pop, RegisterSet(general));
        if room > 0 {
            emitter.unwind(stream::Frame::CfaOffset(room));
            Self::add(emitter, Self::STACK_POINTER, Self::STACK_POINTER, room);
        }
    }
}
