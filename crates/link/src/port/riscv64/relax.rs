//! Shortcuts that keep the length of the code. Those that do not are in [`shorten`].

use super::*;

/// In a program, the call through a TLS descriptor becomes a load of the offset from the GOT.
pub(super) fn relax(relocation: &Relocation, code: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let old = u32_at(code, relocation.offset as usize).filter(|_| shortcut != Shortcut::None)?;
    let (instruction, kind) = match relocation.kind {
        // auipc → lui
        R_RISCV_PCREL_HI20 if shortcut == Shortcut::Zero => (old & !0x7f | 0x37, R_RISCV_HI20),
        R_RISCV_TLSDESC_HI20 => (old, R_RISCV_TLS_GOT_HI20),
        // addi a0, base, low → ld a0, low(base)
        R_RISCV_TLSDESC_ADD_LO12 => (old & !0x707f | 0x3003, R_RISCV_PCREL_LO12_I),
        R_RISCV_TLSDESC_LOAD_LO12 | R_RISCV_TLSDESC_CALL => (NOP, R_RISCV_NONE),
        _ => return None,
    };
    Some(Rewrite::in_place(relocation, &instruction.to_le_bytes(), PORT.known(kind)))
}
