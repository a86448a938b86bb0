//! Saving registers, two at a time. The first pair is the lowest, so its store can also lower the stack pointer.

use super::{Aarch64, V0};
use crate::emit::Emitter;
use crate::frame::Frame;
use crate::load_store::{Frames, LoadStore, Saves};
use crate::register::Register;
use ir::Type;
use isa::aarch64::Mnemonic::{Ldp, Ldr, Stp, Str};
use isa::aarch64::SP;
use isa::risc::{self, Brackets, WriteBack};

/// The one or two registers of each instruction, and their offset from the CFA.
fn pairs(saves: &Saves) -> Vec<((risc::Register, Option<risc::Register>), i32)> {
    let named =
        |&(register, _): &(Register, i32)| Aarch64::named(register, if register < V0 { Type::I64 } else { Type::F64 });
    let classes = saves.chunk_by(|first, second| (first.0 < V0) == (second.0 < V0));
    classes
        .flat_map(|class| class.chunks(2))
        .map(|pair| ((named(&pair[0]), pair.get(1).map(named)), pair[0].1))
        .collect()
}

impl Frames<Self> for Aarch64 {
    fn place_saves(registers: impl Iterator<Item = Register>, _: u32, pushed: u32) -> Saves {
        registers.zip((-(pushed as i32)..).step_by(8)).collect()
    }

    fn frame_pointer_depth(frame: &Frame, _: u32) -> u32 {
        frame.pushed
    }

    fn save(emitter: &mut Emitter<Self>, saves: &Saves, step: u32) {
        for (registers, offset) in pairs(saves) {
            let mnemonic = if registers.1.is_some() { Stp } else { Str };
            if offset == -(step as i32) {
                emitter.write(mnemonic, (registers, Brackets((SP, offset)), WriteBack));
                emitter.unwind(asm::stream::Frame::CfaOffset(step.into()));
            } else {
                emitter.write(mnemonic, (registers, Brackets((SP, offset + step as i32))));
            }
        }
    }

    fn restore(emitter: &mut Emitter<Self>, saves: &Saves, step: u32) {
        for (registers, offset) in pairs(saves).into_iter().rev() {
            let mnemonic = if registers.1.is_some() { Ldp } else { Ldr };
            match offset + step as i32 {
                0 => emitter.write(mnemonic, (registers, Brackets(SP), step)),
                above => emitter.write(mnemonic, (registers, Brackets((SP, above)))),
            }
        }
    }
}
