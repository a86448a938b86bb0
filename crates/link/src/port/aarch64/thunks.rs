//! Code that carries a call more than 128 MiB, by way of `x16`.

use super::*;
use crate::port::field::write_instructions;

pub(super) const THUNKS: Thunks = Thunks { size: 20, least_span: 1 << 27, write, switches: |_, _| false };

const BR_X16: u32 = 0xd61f_0200;

fn write(code: &mut [u8], _: bool, address: u64, destination: Option<u64>) {
    let destination = destination.unwrap_or_default();
    let distance = destination.wrapping_sub(address);
    if ADRP.range().contains(&(page_of(destination).wrapping_sub(page_of(address)) as i64)) {
        let offset = low12(1).fill(ADD_TO_X16, destination);
        return write_instructions(code, &[page_into_x16(address, destination), offset, BR_X16, NOP, NOP]);
    }
    // adrp x16, near; add x16, x16, :lo12:near; mov x17, #rest; add x16, x16, x17, lsl #32; br x16
    let near = address.wrapping_add_signed((distance as i32).into());
    let rest = extend(0).fill(0xd280_0011, (destination.wrapping_sub(near) as i64 >> 32) as u64);
    write_instructions(
        code,
        &[page_into_x16(address, near), low12(1).fill(ADD_TO_X16, near), rest, 0x8b11_8210, BR_X16],
    );
}
