//! ARMv7, under the EABI.
//!
//! A program mixes two instruction sets, A32 and Thumb, and the address of a Thumb function has its
//! lowest bit set. A call changes the set if it is `blx` rather than `bl`, so the linker picks
//! between the two. A jump cannot, and goes through a thunk, as does any branch that is too long;
//! the ABI leaves `ip` free for that. Addends are kept in the instructions. The thread pointer
//! points at two reserved words, and the program's thread-local variables follow them.

mod abi;
mod groups;

use super::Operand::*;
use super::field::{Coding, write_instructions};
use super::{Branch, Slot, *};
use crate::elf::*;

pub static PORT: Port = Port {
    architecture: Architecture::Arm,
    machine: EM_ARM,
    emulation: "armelf_linux_eabi",
    format_name: "elf32-littlearm",
    relocation_format: RelocationFormat { class: Class::Elf32, explicit_addends: false },
    page_size: 0x1000,
    image_base: 0x1_0000,
    // In either instruction set, zeros do nothing that matters.
    code_padding: &[0],
    recipes: RECIPES,
    loader_relocations: LoaderRelocations {
        word: R_ARM_ABS32,
        relative: R_ARM_RELATIVE,
        indirect: R_ARM_IRELATIVE,
        copy: R_ARM_COPY,
        got_slot: R_ARM_GLOB_DAT,
        plt_slot: R_ARM_JUMP_SLOT,
        module: R_ARM_TLS_DTPMOD32,
        block_offset: R_ARM_TLS_DTPOFF32,
        thread_offset: R_ARM_TLS_TPOFF32,
        descriptor: R_ARM_TLS_DESC,
    },
    relax,
    thread_pointer: |block| block.address.wrapping_sub(block.align.max(8)),
    plt: |_, _| &PLT,
    features_property: None,
    property_rule: |_| None,
    extras: Extras {
        script: &[("unwind index", UNWIND_TABLES)],
        resolves_indirect_eagerly: true,
        mode_bit: 1,
        code_marker: Some("$a"),
        has_unwind_index: true,
        thunks: Some(Thunks { size: 16, least_span: 0, write: write_thunk, switches: is_blx }),
        abi: Some(abi::ABI),
        ..Extras::NONE
    },
};

const UNWIND_TABLES: &str = ".ARM.extab : { *(.ARM.extab*) }
  .ARM.exidx : { PROVIDE_HIDDEN(__exidx_start = .); *(.ARM.exidx*) PROVIDE_HIDDEN(__exidx_end = .); }";

// The ABI's present names for these.
const R_ARM_LDR_PC_G0: RelocationType = R_ARM_PC13;
const R_ARM_THM_CALL: RelocationType = R_ARM_THM_PC22;
const R_ARM_THM_JUMP11: RelocationType = R_ARM_THM_PC11;
const R_ARM_THM_JUMP8: RelocationType = R_ARM_THM_PC9;
const R_ARM_GOTOFF32: RelocationType = R_ARM_GOTOFF;
const R_ARM_BASE_PREL: RelocationType = R_ARM_GOTPC;
const R_ARM_GOT_BREL: RelocationType = R_ARM_GOT32;

const WORD: Field = Field::WORD32;
const MOVW: Field = Field::bits(4, &[(15, 12, 16), (11, 0, 0)]);
const MOVT: Field = MOVW.adapted(|_, value| value >> 16);
const JUMP: Field = Field::bits(4, &[(25, 2, 0)]).signed(26);
const CALL: Field = JUMP.adapted(|place, distance| {
    // `blx` has room for one more bit, since Thumb code is aligned to two bytes.
    place[3] = if distance & 1 == 0 { 0xeb } else { 0xfa | (distance >> 1 & 1) as u8 };
    distance
});

// A long Thumb instruction is two halves, so its second half is the high bits of the number.
const THUMB_MOVW: Field = Field::bits(4, &[(15, 12, 0), (11, 11, 10), (10, 8, 28), (7, 0, 16)]);
const THUMB_MOVT: Field = THUMB_MOVW.adapted(|_, value| value >> 16);
const THUMB_JUMP8: Field = Field::bits(2, &[(8, 1, 0)]).signed(9);
const THUMB_JUMP11: Field = Field::bits(2, &[(11, 1, 0)]).signed(12);
const THUMB_JUMP19: Field =
    Field::bits(4, &[(20, 20, 10), (19, 19, 27), (18, 18, 29), (17, 12, 0), (11, 1, 16)]).signed(21);
const THUMB_JUMP: Field = Field::bits(4, &[(24, 24, 10), (23, 23, 29), (22, 22, 27), (21, 12, 0), (11, 1, 16)])
    .within(-1 << 24, (1 << 24) - 4)
    .coded(&Coding { encode: |distance| Some(invert_late_bits(distance)), decode: invert_late_bits });
const THUMB_CALL: Field = THUMB_JUMP.adapted(|place, distance| {
    // `blx` counts from its own address rounded down to a whole word.
    let stays = distance & 1 == 1;
    place[3] = place[3] & !STAYS_IN_THUMB | if stays { STAYS_IN_THUMB } else { 0 };
    if stays { distance } else { distance.wrapping_add(2) & !3 }
});
const STAYS_IN_THUMB: u8 = 0x10;

/// Two bits were added to the long jump late. They are inverted going forwards, so that old code keeps its meaning.
fn invert_late_bits(distance: i64) -> i64 {
    if distance & 1 << 24 == 0 { distance ^ 3 << 22 } else { distance }
}

fn is_blx(code: &[u8], is_thumb: bool) -> bool {
    if is_thumb { code[3] & STAYS_IN_THUMB == 0 } else { code[3] >> 4 == 0xf }
}

const B: Branch = Branch { is_thumb: false, can_switch: false, lead: 8, calls_descriptor: false };
const BL: Branch = Branch { can_switch: true, ..B };
const THUMB_B: Branch = Branch { is_thumb: true, lead: 4, ..B };
const THUMB_BL: Branch = Branch { can_switch: true, ..THUMB_B };

const RECIPES: Recipes = recipes! {
    R_ARM_NONE:             Nothing,                     Zero,  Field::NONE;
    R_ARM_V4BX:             Nothing,                     Zero,  Field::NONE;
    R_ARM_ABS32:            Symbol,                      Zero,  WORD;
    R_ARM_TARGET1:          Symbol,                      Zero,  WORD;
    R_ARM_ABS16:            Symbol,                      Zero,  Field::bytes(2).either(16);
    R_ARM_ABS8:             Symbol,                      Zero,  Field::bytes(1).either(8);
    R_ARM_REL32:            Symbol,                      Place, WORD;
    R_ARM_GOTOFF32:         Symbol,                      Got,   WORD;
    R_ARM_MOVW_ABS_NC:      Symbol,                      Zero,  MOVW;
    R_ARM_MOVT_ABS:         Symbol,                      Zero,  MOVT;
    R_ARM_MOVW_PREL_NC:     Symbol,                      Place, MOVW;
    R_ARM_MOVT_PREL:        Symbol,                      Place, MOVT;
    R_ARM_THM_MOVW_ABS_NC:  Symbol,                      Zero,  THUMB_MOVW;
    R_ARM_THM_MOVT_ABS:     Symbol,                      Zero,  THUMB_MOVT;
    R_ARM_THM_MOVW_PREL_NC: Symbol,                      Place, THUMB_MOVW;
    R_ARM_THM_MOVT_PREL:    Symbol,                      Place, THUMB_MOVT;
    R_ARM_ALU_PC_G0_NC:     Symbol,                      Place, groups::part::<0>();
    R_ARM_ALU_PC_G1_NC:     Symbol,                      Place, groups::part::<1>();
    R_ARM_ALU_PC_G0:        Symbol,                      Place, groups::rest::<0>(groups::IMMEDIATE);
    R_ARM_ALU_PC_G1:        Symbol,                      Place, groups::rest::<1>(groups::IMMEDIATE);
    R_ARM_ALU_PC_G2:        Symbol,                      Place, groups::rest::<2>(groups::IMMEDIATE);
    R_ARM_LDR_PC_G0:        Symbol,                      Place, groups::rest::<0>(groups::WORD_OFFSET);
    R_ARM_LDR_PC_G1:        Symbol,                      Place, groups::rest::<1>(groups::WORD_OFFSET);
    R_ARM_LDR_PC_G2:        Symbol,                      Place, groups::rest::<2>(groups::WORD_OFFSET);
    R_ARM_LDRS_PC_G0:       Symbol,                      Place, groups::rest::<0>(groups::HALF_OFFSET);
    R_ARM_LDRS_PC_G1:       Symbol,                      Place, groups::rest::<1>(groups::HALF_OFFSET);
    R_ARM_LDRS_PC_G2:       Symbol,                      Place, groups::rest::<2>(groups::HALF_OFFSET);
    R_ARM_LDC_PC_G0:        Symbol,                      Place, groups::rest::<0>(groups::FLOAT_OFFSET);
    R_ARM_LDC_PC_G1:        Symbol,                      Place, groups::rest::<1>(groups::FLOAT_OFFSET);
    R_ARM_LDC_PC_G2:        Symbol,                      Place, groups::rest::<2>(groups::FLOAT_OFFSET);
    R_ARM_PREL31:           Callee,                      Place, Field::bits(4, &[(30, 0, 0)]).signed(31);
    R_ARM_CALL:             Branch(BL),                  Place, CALL;
    R_ARM_JUMP24:           Branch(B),                   Place, JUMP;
    R_ARM_PC24:             Branch(B),                   Place, JUMP;
    R_ARM_PLT32:            Branch(B),                   Place, JUMP;
    R_ARM_THM_CALL:         Branch(THUMB_BL),            Place, THUMB_CALL;
    R_ARM_THM_JUMP24:       Branch(THUMB_B),             Place, THUMB_JUMP;
    R_ARM_THM_JUMP19:       Branch(THUMB_B),             Place, THUMB_JUMP19;
    R_ARM_THM_JUMP11:       Branch(THUMB_B),             Place, THUMB_JUMP11;
    R_ARM_THM_JUMP8:        Branch(THUMB_B),             Place, THUMB_JUMP8;
    R_ARM_BASE_PREL:        Got,                         Place, WORD;
    R_ARM_GOT_BREL:         Slot(Slot::Address),         Got,   WORD;
    R_ARM_GOT_ABS:          Slot(Slot::Address),         Zero,  WORD;
    R_ARM_GOT_PREL:         Slot(Slot::Address),         Place, WORD;
    R_ARM_TARGET2:          Slot(Slot::Address),         Place, WORD;
    R_ARM_TLS_GD32:         Slot(Slot::ModuleAndOffset), Place, WORD;
    R_ARM_TLS_LDM32:        Slot(Slot::Module),          Place, WORD;
    R_ARM_TLS_IE32:         Slot(Slot::ThreadOffset),    Place, WORD;
    R_ARM_TLS_GOTDESC:      Slot(Slot::Descriptor),      Place, WORD;
    R_ARM_TLS_CALL:         DescriptorCall,              Zero,  Field::NONE;
    R_ARM_THM_TLS_CALL:     DescriptorCall,              Zero,  Field::NONE;
    R_ARM_TLS_LDO32:        BlockOffset,                 Zero,  WORD;
    R_ARM_TLS_LE32:         ThreadOffset,                Zero,  WORD;
};

const fn descriptor_call(name: &'static str, branch: Branch, field: Field) -> Recipe {
    Recipe::new(name, Branch(Branch { calls_descriptor: true, ..branch }), Origin::Place, field)
}

static DESCRIPTOR_CALL: Recipe = descriptor_call("R_ARM_TLS_CALL", BL, CALL);
static THUMB_DESCRIPTOR_CALL: Recipe = descriptor_call("R_ARM_THM_TLS_CALL", THUMB_BL, THUMB_CALL);

/// Code loads the distance to a descriptor from a constant, and calls a helper that the linker
/// supplies. In a program the call gives way to a load, or to nothing.
fn relax(relocation: &Relocation, _: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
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

fn write_thunk(code: &mut [u8], is_thumb: bool, address: u64, destination: Option<u64>) {
    const THUMB_NOPS: u32 = 0xbf00_bf00;
    // The distance from what `pc` reads as in the third instruction.
    let distance = destination.map(|to| to.wrapping_sub(address).wrapping_sub(if is_thumb { 12 } else { 16 }));
    let instructions = match (distance, is_thumb) {
        // movw ip, #low; movt ip, #high; add ip, pc; bx ip
        (Some(far), false) => [MOVW.fill(0xe300_c000, far), MOVT.fill(0xe340_c000, far), 0xe08c_c00f, 0xe12f_ff1c],
        (Some(far), true) => {
            [THUMB_MOVW.fill(0x0c00_f240, far), THUMB_MOVT.fill(0x0c00_f2c0, far), 0x4760_44fc, THUMB_NOPS]
        }
        // add r0, lr; ldr r1, [r0, #4]; bx r1
        (None, false) => [0xe08e_0000, 0xe590_1004, 0xe12f_ff11, 0],
        (None, true) => [0x6841_4470, 0xbf00_4708, THUMB_NOPS, THUMB_NOPS],
    };
    write_instructions(code, &instructions);
}

/// The PLT is A32 code. The loader wants the address of the slot in `ip`, and that of its own in `lr`.
const PLT: PltStyle = PltStyle {
    header_size: 20,
    write_header: |code, address, got_plt| {
        // push {lr}; movw lr, #low; movt lr, #high; add lr, pc, lr; ldr pc, [lr, #8]!
        let distance = got_plt.wrapping_sub(address).wrapping_sub(20);
        let (low, high) = (MOVW.fill(0xe300_e000, distance), MOVT.fill(0xe340_e000, distance));
        write_instructions(code, &[0xe52d_e004, low, high, 0xe08f_e00e, 0xe5be_f008]);
    },
    entry_size: 16,
    write_entry: |code, entry| {
        // add ip, pc, #0xN0000000; add ip, ip, #0xNN00000; add ip, ip, #0xNN000; ldr pc, [ip, #0xNNN]!
        let distance = entry.slot.wrapping_sub(entry.address).wrapping_sub(8) as u32;
        let parts = [distance >> 28, distance >> 20 & 0xff, distance >> 12 & 0xff, distance & 0xfff];
        let opcodes = [0xe28f_c200, 0xe28c_c600, 0xe28c_ca00, 0xe5bc_f000];
        write_instructions(code, &std::array::from_fn::<_, 4, _>(|index| opcodes[index] | parts[index]));
    },
    ..PltStyle::USUAL
};
