//! The PLT. An entry leaves its own address in `t1`, from which the header works out which slot is meant.

use super::{HIGH, LOW, NOP};
use crate::port::PltStyle;
use crate::port::field::write_instructions;

pub(super) const PLT: PltStyle = PltStyle {
    header_size: 32,
    write_header: |code, address, got_plt| {
        let distance = got_plt.wrapping_sub(address);
        let instructions = [
            HIGH.fill(0x0000_0397, distance), // auipc t2, high
            0x41c3_0333,                      // sub t1, t1, t3
            LOW.fill(0x0003_be03, distance),  // ld t3, low(t2)
            0xfd43_0313,                      // addi t1, t1, -44
            LOW.fill(0x0003_8293, distance),  // addi t0, t2, low
            0x0013_5313,                      // srli t1, t1, 1
            0x0082_b283,                      // ld t0, 8(t0)
            0x000e_0067,                      // jr t3
        ];
        write_instructions(code, &instructions);
    },
    entry_size: 16,
    write_entry: |code, entry| {
        // auipc t3, high; ld t3, low(t3); jalr t1, t3
        let distance = entry.slot.wrapping_sub(entry.address);
        write_instructions(
            code,
            &[HIGH.fill(0x0000_0e17, distance), LOW.fill(0x000e_3e03, distance), 0x000e_0367, NOP],
        );
    },
    reserved_slots: 2,
    ..PltStyle::USUAL
};
