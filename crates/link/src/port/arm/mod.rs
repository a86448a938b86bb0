//! ARMv7, under the EABI.
//!
//! A program mixes two instruction sets, A32 and Thumb, and the address of a Thumb function has its
//! lowest bit set. A call changes the set if it is `blx` rather than `bl`, so the linker picks
//! between the two. A jump cannot, and goes through a thunk, as does any branch that is too long;
//! the ABI leaves `ip` free for that. Addends are kept in the instructions. The thread pointer
//! points at two reserved words, and the program's thread-local variables follow them.

mod abi;
mod groups;
mod plt;
mod relax;
mod thunks;

use super::Operand::*;
use super::field::Coding;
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
    relax: relax::relax,
    thread_pointer: |block| block.address.wrapping_sub(block.align.max(8)),
    plt: |_, _| &plt::PLT,
    features_property: None,
    property_rule: |_| None,
    extras: Extras {
        script: &[("unwind index", UNWIND_TABLES)],
        resolves_indirect_eagerly: true,
        mode_bit: 1,
        code_marker: Some("$a"),
        has_unwind_index: true,
        thunks: Some(thunks::THUNKS),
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
const JUMP: Field = Field::bits(4, &[(25, 2, 0)]).signed(26).aligned(4);
/// `blx` has room for one more bit, since Thumb code is aligned to two bytes.
const JUMP_TO_THUMB: Field = Field::bits(4, &[(25, 2, 0), (1, 1, 24)]);
const CALL: Field = JUMP
    .adapted(|place, distance| {
        place[3] = if distance & 1 == 0 { 0xeb } else { 0xfa };
        distance
    })
    .varying(|place| if thunks::is_blx(place, false) { &JUMP_TO_THUMB } else { &JUMP });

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
