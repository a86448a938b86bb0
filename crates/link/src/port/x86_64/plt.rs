//! The PLT. An entry jumps through its slot, which at first leads to the rest of the entry.

use crate::port::PltStyle;
use crate::port::x86::{Assembler, JUMP_MEMORY, NOP, PUSH_MEMORY};

const END_BRANCH: &[u8] = &[0xf3, 0x0f, 0x1e, 0xfa];

pub(super) const PLT: PltStyle = PltStyle {
    header_size: 16,
    write_header: |code, address, got_plt| {
        let (module, binder) = (got_plt.wrapping_add(8), got_plt.wrapping_add(16));
        let mut code = Assembler::new(code, address);
        code.relative(PUSH_MEMORY, module).relative(JUMP_MEMORY, binder).bytes(&[0x0f, 0x1f, 0x40, 0]);
    },
    entry_size: 16,
    write_entry: |code, entry| {
        _ = Assembler::new(code, entry.address).relative(JUMP_MEMORY, entry.slot).bind(entry.index, entry.header)
    },
    unbound_offset: Some(6),
    ..PltStyle::USUAL
};

/// With indirect branch tracking, each place that an indirect jump reaches starts with `endbr64`.
pub(super) const BRANCH_TRACKING_PLT: PltStyle = PltStyle {
    write_entry: |code, entry| {
        _ = Assembler::new(code, entry.address).bytes(END_BRANCH).bind(entry.index, entry.header).bytes(&[0x66, NOP])
    },
    unbound_offset: Some(0),
    write_second_entry: Some(|code, entry| {
        let mut code = Assembler::new(code, entry.address);
        code.bytes(END_BRANCH).relative(JUMP_MEMORY, entry.slot).bytes(&[0x66, 0x0f, 0x1f, 0x44, 0, 0]);
    }),
    ..PLT
};
