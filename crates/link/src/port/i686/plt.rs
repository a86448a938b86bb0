//! The PLT, which finds its slots by their addresses or, in code that moves, from `%ebx`.

use crate::port::x86::{Assembler, JUMP_MEMORY, NOP, PUSH, PUSH_MEMORY};
use crate::port::{PltEntry, PltStyle};

const CALL: &[u8] = &[0xe8];
const PUSH_FROM_EBX: &[u8] = &[0xff, 0xb3];
const JUMP_FROM_EBX: &[u8] = &[0xff, 0xa3];

/// The loader is told which entry to bind by the offset of its relocation.
fn bind(code: &mut Assembler, entry: &PltEntry) {
    code.bind(8 * entry.index, entry.header);
}

pub(super) const FIXED_PLT: PltStyle = PltStyle {
    header_size: 16,
    write_header: |code, address, got_plt| {
        let (module, binder) = (got_plt.wrapping_add(4), got_plt.wrapping_add(8));
        Assembler::new(code, address).absolute(PUSH_MEMORY, module).absolute(JUMP_MEMORY, binder).bytes(&[NOP; 4]);
    },
    entry_size: 16,
    write_entry: |code, entry| bind(Assembler::new(code, entry.address).absolute(JUMP_MEMORY, entry.slot), entry),
    unbound_offset: Some(6),
    ..PltStyle::USUAL
};

/// A call through a pointer does not set `%ebx`, and may have an argument in every other free register.
/// So the address of an IFUNC is that of a second, slower way through its stub: a call to this code,
/// followed by an instruction that only holds the distance to the slot.
#[rustfmt::skip]
const JUMP_WITHOUT_REGISTERS: &[u8] = &[
    0x50,                   // push %eax
    0x8b, 0x44, 0x24, 0x04, // mov 4(%esp), %eax
    0x03, 0x40, 0x01,       // add 1(%eax), %eax
    0x8b, 0x00,             // mov (%eax), %eax
    0x89, 0x44, 0x24, 0x04, // mov %eax, 4(%esp)
    0x58,                   // pop %eax
    0xc3,                   // ret
];

pub(super) const MOVABLE_PLT: PltStyle = PltStyle {
    header_size: 32,
    write_header: |code, address, _| {
        let mut code = Assembler::new(code, address);
        code.absolute(PUSH_FROM_EBX, 4).absolute(JUMP_FROM_EBX, 8).bytes(&[NOP; 4]).bytes(JUMP_WITHOUT_REGISTERS);
    },
    write_entry: |code, entry| {
        let mut code = Assembler::new(code, entry.address);
        code.absolute(JUMP_FROM_EBX, entry.slot.wrapping_sub(entry.got_plt));
        if entry.is_indirect {
            let distance = entry.slot.wrapping_sub(entry.address).wrapping_sub(11);
            code.relative(CALL, entry.header.wrapping_add(16)).absolute(PUSH, distance);
        } else {
            bind(&mut code, entry);
        }
    },
    pointer_offset: 6,
    ..FIXED_PLT
};
