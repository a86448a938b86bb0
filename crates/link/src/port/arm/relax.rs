//! Calls through TLS descriptors, and the shortcuts that a program can take in their place.

use super::*;

const fn descriptor_call(name: &'static str, branch: Branch, field: Field) -> Recipe {
    Recipe::new(name, Branch(Branch { calls_descriptor: true, ..branch }), Origin::Place, field)
}

static DESCRIPTOR_CALL: Recipe = descriptor_call("R_ARM_TLS_CALL", BL, CALL);
static THUMB_DESCRIPTOR_CALL: Recipe = descriptor_call("R_ARM_THM_TLS_CALL", THUMB_BL, THUMB_CALL);

/// Code loads the distance to a descriptor from a constant, and calls a helper that the linker
/// supplies. In a program the call gives way to a load, or to nothing.
pub(super) fn relax(relocation: &Relocation, _: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let (instruction, recipe, addend) = match (relocation.kind, shortcut) {
        (R_ARM_TLS_GOTDESC, _) => return Some(relax_descriptor_distance(relocation, shortcut)),
        (R_ARM_TLS_CALL, Shortcut::None) => (0xeb00_0000, &DESCRIPTOR_CALL, -8),
        (R_ARM_THM_TLS_CALL, Shortcut::None) => (0xf800_f000, &THUMB_DESCRIPTOR_CALL, -4),
        // ldr r0, [pc, r0]
        (R_ARM_TLS_CALL, Shortcut::InitialExec) => (0xe79f_0000, &Recipe::REMOVED, 0),
        // add r0, pc; ldr r0, [r0]
        (R_ARM_THM_TLS_CALL, Shortcut::InitialExec) => (0x6800_4478, &Recipe::REMOVED, 0),
        // nop
        (R_ARM_TLS_CALL, _) => (0xe320_f000, &Recipe::REMOVED, 0),
        (R_ARM_THM_TLS_CALL, _) => (0x8000_f3af, &Recipe::REMOVED, 0),
        _ => return None,
    };
    Some(Rewrite { addend, ..Rewrite::in_place(relocation, &u32::to_le_bytes(instruction), recipe) })
}

/// The addend makes the distance count from the call, and is one more in Thumb code. It has to count
/// from the return address for the helper, and from `pc` for a load.
fn relax_descriptor_distance(relocation: &Relocation, shortcut: Shortcut) -> Rewrite {
    let (from_call, thumb) = (relocation.addend & !1, relocation.addend & 1);
    let (kind, addend) = match shortcut {
        Shortcut::LocalExec => (R_ARM_TLS_LE32, 0),
        Shortcut::InitialExec => (R_ARM_TLS_IE32, from_call - 8 + 4 * thumb),
        _ => (R_ARM_TLS_GOTDESC, from_call - 4 - thumb),
    };
    Rewrite { addend, ..Rewrite::in_place(relocation, &[], PORT.known(kind)) }
}
