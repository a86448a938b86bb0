//! x86-64, under the System V psABI.
//!
//! Code reaches data by 32-bit offsets from the instruction pointer. The offset counts from the end
//! of the instruction, which is why most addends are -4. The thread pointer is `%fs:0`.

use super::Operand::*;
use super::x86::{self, Assembler, JUMP_MEMORY, NOP, PUSH_MEMORY, rewrite};
use super::{Slot, *};
use crate::elf::*;

pub static PORT: Port = Port {
    architecture: Architecture::X86_64,
    machine: EM_X86_64,
    emulation: "elf_x86_64",
    format_name: "elf64-x86-64",
    relocation_format: RelocationFormat { class: Class::Elf64, explicit_addends: true },
    page_size: 0x1000,
    image_base: 0x40_0000,
    code_padding: &[NOP],
    recipes: RECIPES,
    loader_relocations: LoaderRelocations {
        word: R_X86_64_64,
        relative: R_X86_64_RELATIVE,
        indirect: R_X86_64_IRELATIVE,
        copy: R_X86_64_COPY,
        got_slot: R_X86_64_GLOB_DAT,
        plt_slot: R_X86_64_JUMP_SLOT,
        module: R_X86_64_DTPMOD64,
        block_offset: R_X86_64_DTPOFF64,
        thread_offset: R_X86_64_TPOFF64,
        descriptor: R_X86_64_TLSDESC,
    },
    relax,
    thread_pointer: x86::thread_pointer,
    plt: |features, _| if features & GNU_PROPERTY_X86_FEATURE_1_IBT == 0 { &PLT } else { &BRANCH_TRACKING_PLT },
    features_property: Some(GNU_PROPERTY_X86_FEATURE_1_AND.0),
    property_rule: x86::property_rule,
    extras: Extras::NONE,
};

const SIGNED32: Field = Field::WORD32.signed(32);

const RECIPES: Recipes = recipes! {
    R_X86_64_NONE:                   Nothing,                     Zero,  Field::NONE;
    R_X86_64_64:                     Symbol,                      Zero,  Field::WORD64;
    R_X86_64_32:                     Symbol,                      Zero,  Field::WORD32.unsigned(32);
    R_X86_64_32S:                    Symbol,                      Zero,  SIGNED32;
    R_X86_64_16:                     Symbol,                      Zero,  Field::bytes(2).either(16);
    R_X86_64_8:                      Symbol,                      Zero,  Field::bytes(1).either(8);
    R_X86_64_PC64:                   Symbol,                      Place, Field::WORD64;
    R_X86_64_PC32:                   Symbol,                      Place, SIGNED32;
    R_X86_64_PC16:                   Symbol,                      Place, Field::bytes(2).either(16);
    R_X86_64_PC8:                    Symbol,                      Place, Field::bytes(1).signed(8);
    R_X86_64_GOTOFF64:               Symbol,                      Got,   Field::WORD64;
    R_X86_64_PLT32:                  Callee,                      Place, SIGNED32;
    R_X86_64_PLTOFF64:               Callee,                      Got,   Field::WORD64;
    R_X86_64_GOT32:                  Slot(Slot::Address),         Got,   SIGNED32;
    R_X86_64_GOT64:                  Slot(Slot::Address),         Got,   Field::WORD64;
    R_X86_64_GOTPLT64:               Slot(Slot::Address),         Got,   Field::WORD64;
    R_X86_64_GOTPCREL:               Slot(Slot::Address),         Place, SIGNED32;
    R_X86_64_GOTPCRELX:              Slot(Slot::Address),         Place, SIGNED32;
    R_X86_64_REX_GOTPCRELX:          Slot(Slot::Address),         Place, SIGNED32;
    R_X86_64_CODE_4_GOTPCRELX:       Slot(Slot::Address),         Place, SIGNED32;
    R_X86_64_GOTPCREL64:             Slot(Slot::Address),         Place, Field::WORD64;
    R_X86_64_GOTPC32:                Got,                         Place, SIGNED32;
    R_X86_64_GOTPC64:                Got,                         Place, Field::WORD64;
    R_X86_64_SIZE32:                 Size,                        Zero,  Field::WORD32.unsigned(32);
    R_X86_64_SIZE64:                 Size,                        Zero,  Field::WORD64;
    R_X86_64_TLSGD:                  Slot(Slot::ModuleAndOffset), Place, SIGNED32;
    R_X86_64_TLSLD:                  Slot(Slot::Module),          Place, SIGNED32;
    R_X86_64_GOTTPOFF:               Slot(Slot::ThreadOffset),    Place, SIGNED32;
    R_X86_64_CODE_4_GOTTPOFF:        Slot(Slot::ThreadOffset),    Place, SIGNED32;
    R_X86_64_GOTPC32_TLSDESC:        Slot(Slot::Descriptor),      Place, SIGNED32;
    R_X86_64_TLSDESC_CALL:           DescriptorCall,              Zero,  Field::NONE;
    R_X86_64_DTPOFF32:               BlockOffset,                 Zero,  SIGNED32;
    R_X86_64_DTPOFF64:               BlockOffset,                 Zero,  Field::WORD64;
    R_X86_64_TPOFF32:                ThreadOffset,                Zero,  SIGNED32;
    R_X86_64_TPOFF64:                ThreadOffset,                Zero,  Field::WORD64;
};

const fn relaxed(name: &'static str, operand: Operand, origin: Origin) -> Recipe {
    Recipe::new(name, operand, origin, SIGNED32)
}

static NEARBY: Recipe = relaxed("R_X86_64_GOTPCRELX (relink with --no-relax)", Symbol, Origin::Place);
static INITIAL_EXEC: Recipe = relaxed("R_X86_64_GOTTPOFF", Slot(Slot::ThreadOffset), Origin::Place);
static LOCAL_EXEC: Recipe = relaxed("R_X86_64_TPOFF32", ThreadOffset, Origin::Zero);
static OWN_BLOCK: Recipe = relaxed("R_X86_64_TLSLD", BlockThreadOffset, Origin::Zero);

fn relax(relocation: &Relocation, code: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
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

const END_BRANCH: &[u8] = &[0xf3, 0x0f, 0x1e, 0xfa];

const PLT: PltStyle = PltStyle {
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
const BRANCH_TRACKING_PLT: PltStyle = PltStyle {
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
