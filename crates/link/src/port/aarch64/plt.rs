//! The PLT. An entry loads its slot into `x17`, and at first that leads to the header.

use super::*;
use crate::port::field::write_instructions;

/// Jumps through `slot`, leaving its address in `x16` for the loader, after the instructions of `start`.
fn jump_through(code: &mut [u8], address: u64, start: &[u32], slot: u64) {
    const BR_X17: u32 = 0xd61f_0220;
    let page = page_into_x16(address.wrapping_add(4 * start.len() as u64), slot);
    let (load, add) = (low12(8).fill(0xf940_0211, slot), low12(1).fill(ADD_TO_X16, slot));
    write_instructions(code, start);
    write_instructions(&mut code[4 * start.len()..], &[page, load, add, BR_X17, NOP, NOP, NOP]);
}

const BTI_C: u32 = 0xd503_245f;
/// `stp x16, x30, [sp, #-16]!`
const SAVE_SLOT_AND_RETURN: u32 = 0xa9bf_7bf0;

pub(super) const PLT: PltStyle = PltStyle {
    header_size: 32,
    write_header: |code, address, got_plt| {
        jump_through(code, address, &[SAVE_SLOT_AND_RETURN], got_plt.wrapping_add(16))
    },
    entry_size: 16,
    write_entry: |code, entry| jump_through(code, entry.address, &[], entry.slot),
    ..PltStyle::USUAL
};

/// With branch target identification, each place that an indirect jump reaches starts with `bti`.
pub(super) const GUARDED_PLT: PltStyle = PltStyle {
    write_header: |code, address, got_plt| {
        jump_through(code, address, &[BTI_C, SAVE_SLOT_AND_RETURN], got_plt.wrapping_add(16))
    },
    entry_size: 24,
    write_entry: |code, entry| jump_through(code, entry.address, &[BTI_C], entry.slot),
    tag: Some(DT_AARCH64_BTI_PLT),
    ..PLT
};
