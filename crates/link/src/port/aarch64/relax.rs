//! Shortcuts to thread-local variables and to address zero, taken by rewriting instructions.

use super::*;

pub(super) fn relax(relocation: &Relocation, code: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    if shortcut == Shortcut::Zero { load_zero(relocation, code) } else { relax_descriptor(relocation, shortcut) }
}

/// `adrp` or `adr` of an undefined weak symbol → `mov` of the addend.
fn load_zero(relocation: &Relocation, code: &[u8]) -> Option<Rewrite> {
    let addend = match relocation.kind {
        R_AARCH64_ADR_PREL_PG_HI21 | R_AARCH64_ADR_PREL_PG_HI21_NC => page_of(relocation.addend as u64) as i64,
        R_AARCH64_ADR_PREL_LO21 => relocation.addend,
        _ => return None,
    };
    let instruction = 0xd280_0000 | u32_at(code, relocation.offset as usize)? & 31;
    let rewrite = Rewrite::in_place(relocation, &instruction.to_le_bytes(), PORT.known(R_AARCH64_MOVW_SABS_G0));
    rewrite.recipe.field.range().contains(&addend).then_some(Rewrite { addend, ..rewrite })
}

/// The call through a descriptor leaves an offset from the thread pointer in `x0`. In a program,
/// its first two instructions can do that by themselves.
fn relax_descriptor(relocation: &Relocation, shortcut: Shortcut) -> Option<Rewrite> {
    use Shortcut::{InitialExec, LocalExec};
    let (instruction, kind) = match (relocation.kind, shortcut) {
        // movz x0, #high, lsl #16; movk x0, #low
        (R_AARCH64_TLSDESC_ADR_PAGE21 | R_AARCH64_TLSDESC_LD_PREL19, LocalExec) => {
            (0xd2a0_0000, R_AARCH64_TLSLE_MOVW_TPREL_G1)
        }
        (R_AARCH64_TLSDESC_LD64_LO12 | R_AARCH64_TLSDESC_ADR_PREL21, LocalExec) => {
            (0xf280_0000, R_AARCH64_TLSLE_MOVW_TPREL_G0_NC)
        }
        // adrp x0, slot; ldr x0, [x0, :lo12:slot]
        (R_AARCH64_TLSDESC_ADR_PAGE21, InitialExec) => (0x9000_0000, R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21),
        (R_AARCH64_TLSDESC_LD64_LO12, InitialExec) => (0xf940_0000, R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC),
        // ldr x0, slot
        (R_AARCH64_TLSDESC_LD_PREL19, InitialExec) => (0x5800_0000, R_AARCH64_TLSIE_LD_GOTTPREL_PREL19),
        (
            R_AARCH64_TLSDESC_ADR_PREL21 | R_AARCH64_TLSDESC_ADD_LO12 | R_AARCH64_TLSDESC_CALL,
            InitialExec | LocalExec,
        ) => (NOP, R_AARCH64_NONE),
        _ => return None,
    };
    Some(Rewrite::in_place(relocation, &u32::to_le_bytes(instruction), PORT.known(kind)))
}
