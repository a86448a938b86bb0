//! Shortcuts to the GOT's contents and to thread-local variables, taken by rewriting instructions.

use super::*;
use crate::port::x86::rewrite;

const fn relaxed(name: &'static str, operand: Operand, origin: Origin) -> Recipe {
    Recipe::new(name, operand, origin, SIGNED32)
}

static NEARBY: Recipe = relaxed("R_X86_64_GOTPCRELX (relink with --no-relax)", Symbol, Origin::Place);
static INITIAL_EXEC: Recipe = relaxed("R_X86_64_GOTTPOFF", Slot(Slot::ThreadOffset), Origin::Place);
static LOCAL_EXEC: Recipe = relaxed("R_X86_64_TPOFF32", ThreadOffset, Origin::Zero);
static OWN_BLOCK: Recipe = relaxed("R_X86_64_TLSLD", BlockThreadOffset, Origin::Zero);

pub(super) fn relax(relocation: &Relocation, code: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let at = relocation.offset;
    let (before, from_place) = code.split_at_checked(at as usize)?;
    if shortcut == Shortcut::None {
        return None;
    } else if relocation.kind == R_X86_64_TLSDESC_CALL {
        return x86::remove_descriptor_call(at, from_place);
    }
    let after = from_place.get(4..).filter(|_| relocation.addend == -4)?;
    match relocation.kind {
        R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX | R_X86_64_GOTPCREL => relax_got_load(relocation, before),
        R_X86_64_GOTTPOFF | R_X86_64_GOTPC32_TLSDESC => relax_offset_load(at, before, shortcut),
        R_X86_64_TLSGD | R_X86_64_TLSLD => relax_lookup(relocation, before, after, shortcut),
        _ => None,
    }
}

fn relax_got_load(relocation: &Relocation, before: &[u8]) -> Option<Rewrite> {
    let code = match *before.last_chunk()? {
        // mov x@GOTPCREL(%rip), %reg → lea x(%rip), %reg
        [0x8b, operands] if operands & 0xc7 == 0x05 => [0x8d, operands],
        _ if relocation.kind != R_X86_64_GOTPCRELX => return None,
        // call *x@GOTPCREL(%rip) → addr32 call x
        [0xff, 0x15] => [0x67, 0xe8],
        // jmp *x@GOTPCREL(%rip) → nop; jmp x
        [0xff, 0x25] => [NOP, 0xe9],
        _ => return None,
    };
    Some(rewrite(relocation.offset - 2, relocation.offset + 4, &code, &NEARBY))
}

/// The one instruction that fetches an offset from the thread pointer, or a descriptor's address.
fn relax_offset_load(at: u64, before: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let [prefix @ (0x48 | 0x4c), opcode, operands] = *before.last_chunk()? else { return None };
    // With an immediate operand, the register's number moves to another field of each byte.
    let with_immediate = |opcode| [0x48 | prefix >> 2 & 1, opcode, 0xc0 | operands >> 3 & 7];
    let (code, recipe) = match (opcode, shortcut) {
        // lea x@tlsdesc(%rip), %reg → mov x@gottpoff(%rip), %reg
        (0x8d, Shortcut::InitialExec) => ([prefix, 0x8b, operands], &INITIAL_EXEC),
        // either of those → mov $x@tpoff, %reg
        (0x8b | 0x8d, Shortcut::LocalExec) => (with_immediate(0xc7), &LOCAL_EXEC),
        // add x@gottpoff(%rip), %reg → add $x@tpoff, %reg
        (0x03, Shortcut::LocalExec) => (with_immediate(0x81), &LOCAL_EXEC),
        _ => return None,
    };
    Some(rewrite(at - 3, at + 4, &code, recipe))
}

/// `lea x@tlsgd(%rip), %rdi` or `lea x@tlsld(%rip), %rdi`, and the call to `__tls_get_addr`.
fn relax_lookup(relocation: &Relocation, before: &[u8], after: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let (lea_length, call_length) = match (before, after) {
        // Padded with prefixes, to leave room for what replaces it.
        ([.., 0x66, 0x48, 0x8d, 0x3d], [0x66, _, 0x48 | 0xff | 0x67, _, _, _, _, _, ..]) => (4, 8),
        ([.., 0x48, 0x8d, 0x3d], [0xe8, _, _, _, _, ..]) => (3, 5),
        ([.., 0x48, 0x8d, 0x3d], [0xff | 0x67, _, _, _, _, _, ..]) => (3, 6),
        // The large code model: movabs $__tls_get_addr@pltoff, %rax; add %reg, %rax; call *%rax
        ([.., 0x48, 0x8d, 0x3d], [0x48, 0xb8, _, _, _, _, _, _, _, _, _, 0x01, _, 0xff, 0xd0, ..]) => (3, 15),
        _ => return None,
    };
    let (code, recipe): (&[u8], _) = match (relocation.kind, shortcut) {
        // xor %eax, %eax; mov %fs:(%rax), %rax; add $block, %rax
        (R_X86_64_TLSLD, _) => (&[0x31, 0xc0, 0x64, 0x48, 0x8b, 0x00, 0x48, 0x05], &OWN_BLOCK),
        // mov %fs:0, %rax; lea x@tpoff(%rax), %rax
        (_, Shortcut::LocalExec) => (&[0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0, 0x48, 0x8d, 0x80], &LOCAL_EXEC),
        // mov %fs:0, %rax; add x@gottpoff(%rip), %rax
        _ => (&[0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0, 0x48, 0x03, 0x05], &INITIAL_EXEC),
    };
    x86::replace_lookup(relocation.offset - lea_length, relocation.offset + 4 + call_length, code, recipe)
}
