//! Code that carries a branch further, or into the other instruction set, by way of `ip`.

use super::{MOVT, MOVW, STAYS_IN_THUMB, THUMB_MOVT, THUMB_MOVW};
use crate::port::Thunks;
use crate::port::field::write_instructions;

pub(super) const THUNKS: Thunks = Thunks { size: 16, least_span: 0, write, switches: is_blx };

pub(super) fn is_blx(code: &[u8], is_thumb: bool) -> bool {
    if is_thumb { code[3] & STAYS_IN_THUMB == 0 } else { code[3] >> 4 == 0xf }
}

fn write(code: &mut [u8], is_thumb: bool, address: u64, destination: Option<u64>) {
    const THUMB_NOPS: u32 = 0xbf00_bf00;
    // The distance from what `pc` reads as in the third instruction.
    let distance = destination.map(|to| to.wrapping_sub(address).wrapping_sub(if is_thumb { 12 } else { 16 }));
    let instructions = match (distance, is_thumb) {
        // movw ip, #low; movt ip, #high; add ip, pc; bx ip
        (Some(far), false) => [MOVW.fill(0xe300_c000, far), MOVT.fill(0xe340_c000, far), 0xe08c_c00f, 0xe12f_ff1c],
        (Some(far), true) => {
            [THUMB_MOVW.fill(0x0c00_f240, far), THUMB_MOVT.fill(0x0c00_f2c0, far), 0x4760_44fc, THUMB_NOPS]
        }
        // add r0, lr; ldr r1, [r0, #4]; bx r1
        (None, false) => [0xe08e_0000, 0xe590_1004, 0xe12f_ff11, 0],
        (None, true) => [0x6841_4470, 0xbf00_4708, THUMB_NOPS, THUMB_NOPS],
    };
    write_instructions(code, &instructions);
}
