//! Shortcuts to the GOT's contents and to thread-local variables, taken by rewriting instructions.

use super::*;
use crate::port::x86::rewrite;

static SLOT_ADDRESS: Recipe = Recipe::new("R_386_GOT32", Slot(Slot::Address), Origin::Zero, WORD);
static OWN_BLOCK: Recipe = Recipe::new("R_386_TLS_LDM", BlockThreadOffset, Origin::Zero, WORD);

pub(super) fn relax(relocation: &Relocation, code: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let (before, from_place) = code.split_at_checked(relocation.offset as usize)?;
    match relocation.kind {
        R_386_GOT32 | R_386_GOT32X => relax_got_load(relocation, before, shortcut),
        _ if shortcut == Shortcut::None || relocation.addend != 0 => None,
        R_386_TLS_DESC_CALL => x86::remove_descriptor_call(relocation.offset, from_place),
        R_386_TLS_GD | R_386_TLS_LDM => relax_lookup(relocation, before, from_place.get(4..)?, shortcut),
        R_386_TLS_IE | R_386_TLS_GOTIE | R_386_TLS_GOTDESC => relax_offset_load(relocation, before, shortcut),
        _ => None,
    }
}

fn relax_got_load(relocation: &Relocation, before: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let (at, [opcode, operands]) = (relocation.offset, *before.last_chunk()?);
    if operands & 0xc7 == 0x05 && opcode != 0x8d {
        // With no register to add, as in `call *f@GOT`, the same relocation means the slot's own address.
        // Only `lea` still wants its offset.
        return Some(Rewrite::in_place(relocation, &[], &SLOT_ADDRESS));
    } else if shortcut != Shortcut::Direct || relocation.kind != R_386_GOT32X || relocation.addend != 0 {
        return None;
    }
    let (code, kind) = match (opcode, operands & 0xf8) {
        _ if operands & 0xc0 != 0x80 => return None,
        // mov x@GOT(%base), %reg → lea x@GOTOFF(%base), %reg
        (0x8b, _) => ([0x8d, operands], R_386_GOTOFF),
        // call *x@GOT(%base) → addr16 call x
        (0xff, 0x90) => ([0x67, 0xe8], R_386_PC32),
        // jmp *x@GOT(%base) → nop; jmp x
        (0xff, 0xa0) => ([NOP, 0xe9], R_386_PC32),
        _ => return None,
    };
    Some(rewrite(at - 2, at + 4, &code, PORT.known(kind)))
}

/// The one instruction that fetches an offset from the thread pointer, or a descriptor's address.
fn relax_offset_load(relocation: &Relocation, before: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let with_immediate = |opcode, operands: u8| [opcode, 0xc0 | operands >> 3 & 7];
    let (code, kind): (&[u8], _) = match (before, shortcut) {
        // mov x@indntpoff, %eax → mov $x@ntpoff, %eax
        ([.., 0xa1], Shortcut::LocalExec) if relocation.kind == R_386_TLS_IE => (&[0xb8], R_386_TLS_LE),
        // lea x@tlsdesc(%base), %reg → mov x@gotntpoff(%base), %reg
        (&[.., 0x8d, operands], Shortcut::InitialExec) => (&[0x8b, operands], R_386_TLS_GOTIE),
        // either of those → mov $x@ntpoff, %reg
        (&[.., 0x8b | 0x8d, operands], Shortcut::LocalExec) => (&with_immediate(0xc7, operands), R_386_TLS_LE),
        // add x@gotntpoff(%base), %reg → add $x@ntpoff, %reg
        (&[.., 0x03, operands], Shortcut::LocalExec) => (&with_immediate(0x81, operands), R_386_TLS_LE),
        _ => return None,
    };
    Some(rewrite(relocation.offset - code.len() as u64, relocation.offset + 4, code, PORT.known(kind)))
}

/// `lea x@tlsgd(%base), %eax` or `lea x@tlsldm(%base), %eax`, and the call to `___tls_get_addr`.
fn relax_lookup(relocation: &Relocation, before: &[u8], after: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let (lea_length, base) = match *before {
        [.., 0x8d, 0x04, index] => (3, index >> 3 & 7),
        [.., 0x8d, operands] => (2, operands & 7),
        _ => return None,
    };
    let call_length = match after {
        [0xe8, _, _, _, _, NOP, ..] if lea_length == 2 && relocation.kind == R_386_TLS_GD => 6,
        [0xe8, ..] => 5,
        [0xff | 0x67, ..] => 6,
        _ => return None,
    };
    // mov %gs:0, %eax; and then an addition
    let (code, recipe): (&[u8], _) = match (relocation.kind, shortcut) {
        (R_386_TLS_LDM, _) => (&[0x65, 0xa1, 0, 0, 0, 0, 0x05], &OWN_BLOCK),
        (_, Shortcut::LocalExec) => (&[0x65, 0xa1, 0, 0, 0, 0, 0x05], PORT.known(R_386_TLS_LE)),
        _ => (&[0x65, 0xa1, 0, 0, 0, 0, 0x03, 0x80 | base], PORT.known(R_386_TLS_GOTIE)),
    };
    x86::replace_lookup(relocation.offset - lea_length, relocation.offset + 4 + call_length, code, recipe)
}
