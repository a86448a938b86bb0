//! The PLT is A32 code. The loader wants the address of the slot in `ip`, and that of its own in `lr`.

use super::{MOVT, MOVW};
use crate::port::PltStyle;
use crate::port::field::write_instructions;

pub(super) const PLT: PltStyle = PltStyle {
    header_size: 20,
    write_header: |code, address, got_plt| {
        // push {lr}; movw lr, #low; movt lr, #high; add lr, pc, lr; ldr pc, [lr, #8]!
        let distance = got_plt.wrapping_sub(address).wrapping_sub(20);
        let (low, high) = (MOVW.fill(0xe300_e000, distance), MOVT.fill(0xe340_e000, distance));
        write_instructions(code, &[0xe52d_e004, low, high, 0xe08f_e00e, 0xe5be_f008]);
    },
    entry_size: 16,
    write_entry: |code, entry| {
        // add ip, pc, #0xN0000000; add ip, ip, #0xNN00000; add ip, ip, #0xNN000; ldr pc, [ip, #0xNNN]!
        let distance = entry.slot.wrapping_sub(entry.address).wrapping_sub(8) as u32;
        let parts = [distance >> 28, distance >> 20 & 0xff, distance >> 12 & 0xff, distance & 0xfff];
        let opcodes = [0xe28f_c200, 0xe28c_c600, 0xe28c_ca00, 0xe5bc_f000];
        write_instructions(code, &std::array::from_fn::<_, 4, _>(|index| opcodes[index] | parts[index]));
    },
    ..PltStyle::USUAL
};
