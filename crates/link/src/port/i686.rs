//! 32-bit x86, under the System V psABI.
//!
//! No instruction can address data relative to itself. Position-independent code puts the address
//! of the GOT in a register instead, and measures from there; the stubs in the PLT expect that
//! register to be `%ebx`. Addends are kept in the code. The thread pointer, `%gs:0`, works as on x86-64.

use super::Operand::*;
use super::x86::{self, Assembler, JUMP_MEMORY, NOP, PUSH, PUSH_MEMORY, rewrite};
use super::{Slot, *};
use crate::elf::*;

pub static PORT: Port = Port {
    architecture: Architecture::I686,
    machine: EM_386,
    emulation: "elf_i386",
    format_name: "elf32-i386",
    relocation_format: RelocationFormat { class: Class::Elf32, explicit_addends: false },
    page_size: 0x1000,
    image_base: 0x804_8000,
    code_padding: &[NOP],
    recipes: RECIPES,
    loader_relocations: LoaderRelocations {
        word: R_386_32,
        relative: R_386_RELATIVE,
        indirect: R_386_IRELATIVE,
        copy: R_386_COPY,
        got_slot: R_386_GLOB_DAT,
        plt_slot: R_386_JMP_SLOT,
        module: R_386_TLS_DTPMOD32,
        block_offset: R_386_TLS_DTPOFF32,
        thread_offset: R_386_TLS_TPOFF,
        descriptor: R_386_TLS_DESC,
    },
    relax,
    thread_pointer: x86::thread_pointer,
    plt: |_, kind| if kind.is_position_independent() { &MOVABLE_PLT } else { &FIXED_PLT },
    // Linux enforces neither branch tracking nor shadow stacks in 32-bit programs.
    features_property: None,
    property_rule: |property| x86::property_rule(property).filter(|rule| *rule != PropertyRule::All),
    extras: Extras {
        descriptor_addend_is_second: true,
        distance_relocation: Some(R_386_PC32),
        patches_thread_offsets: true,
        negated_thread_offset: Some(R_386_TLS_TPOFF32),
        ..Extras::NONE
    },
};

const WORD: Field = Field::WORD32;

const RECIPES: Recipes = recipes! {
    R_386_NONE:          Nothing,                         Zero,  Field::NONE;
    R_386_32:            Symbol,                          Zero,  WORD;
    R_386_16:            Symbol,                          Zero,  Field::bytes(2).either(16);
    R_386_8:             Symbol,                          Zero,  Field::bytes(1).either(8);
    R_386_PC32:          Symbol,                          Place, WORD;
    R_386_PC16:          Symbol,                          Place, Field::bytes(2).either(16);
    R_386_PC8:           Symbol,                          Place, Field::bytes(1).signed(8);
    R_386_GOTOFF:        Symbol,                          Got,   WORD;
    R_386_PLT32:         Callee,                          Place, WORD;
    R_386_GOT32:         Slot(Slot::Address),             Got,   WORD;
    R_386_GOT32X:        Slot(Slot::Address),             Got,   WORD;
    R_386_GOTPC:         Got,                             Place, WORD;
    R_386_SIZE32:        Size,                            Zero,  WORD;
    R_386_TLS_GD:        Slot(Slot::ModuleAndOffset),     Got,   WORD;
    R_386_TLS_LDM:       Slot(Slot::Module),              Got,   WORD;
    R_386_TLS_GOTIE:     Slot(Slot::ThreadOffset),        Got,   WORD;
    R_386_TLS_IE:        Slot(Slot::ThreadOffset),        Zero,  WORD;
    R_386_TLS_IE_32:     Slot(Slot::NegatedThreadOffset), Got,   WORD;
    R_386_TLS_GOTDESC:   Slot(Slot::Descriptor),          Got,   WORD;
    R_386_TLS_DESC_CALL: DescriptorCall,                  Zero,  Field::NONE;
    R_386_TLS_LDO_32:    BlockOffset,                     Zero,  WORD;
    R_386_TLS_LE:        ThreadOffset,                    Zero,  WORD;
    R_386_TLS_LE_32:     ThreadOffset,                    Zero,  WORD.adapted(|_, offset| offset.wrapping_neg());
};

static SLOT_ADDRESS: Recipe = Recipe::new("R_386_GOT32", Slot(Slot::Address), Origin::Zero, WORD);
static OWN_BLOCK: Recipe = Recipe::new("R_386_TLS_LDM", BlockThreadOffset, Origin::Zero, WORD);

fn relax(relocation: &Relocation, code: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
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

const CALL: &[u8] = &[0xe8];
const PUSH_FROM_EBX: &[u8] = &[0xff, 0xb3];
const JUMP_FROM_EBX: &[u8] = &[0xff, 0xa3];

/// The loader is told which entry to bind by the offset of its relocation.
fn bind(code: &mut Assembler, entry: &PltEntry) {
    code.bind(8 * entry.index, entry.header);
}

const FIXED_PLT: PltStyle = PltStyle {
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

const MOVABLE_PLT: PltStyle = PltStyle {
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
