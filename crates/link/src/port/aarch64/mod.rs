//! AArch64, under its ELF ABI.
//!
//! An address takes two instructions: `adrp` finds its 4 KiB page, up to 4 GiB from the page of the
//! code, and an `add`, a load or a store supplies the low twelve bits. Those are the same wherever
//! the output is loaded. A call reaches 128 MiB; a longer one goes through a thunk, for which the
//! ABI leaves `x16` free. The thread pointer points at two reserved words, and the program's
//! thread-local variables follow them.

mod erratum;
mod plt;
mod relax;
mod thunks;

use super::Operand::*;
use super::{Branch, Slot, *};
use crate::elf::*;

pub static PORT: Port = Port {
    architecture: Architecture::Aarch64,
    machine: EM_AARCH64,
    emulation: "aarch64linux",
    format_name: "elf64-littleaarch64",
    relocation_format: RelocationFormat { class: Class::Elf64, explicit_addends: true },
    page_size: 0x1_0000,
    image_base: 0x40_0000,
    code_padding: &NOP.to_le_bytes(),
    recipes: RECIPES,
    loader_relocations: LoaderRelocations {
        word: R_AARCH64_ABS64,
        relative: R_AARCH64_RELATIVE,
        indirect: R_AARCH64_IRELATIVE,
        copy: R_AARCH64_COPY,
        got_slot: R_AARCH64_GLOB_DAT,
        plt_slot: R_AARCH64_JUMP_SLOT,
        module: R_AARCH64_TLS_DTPMOD,
        block_offset: R_AARCH64_TLS_DTPREL,
        thread_offset: R_AARCH64_TLS_TPREL,
        descriptor: R_AARCH64_TLSDESC,
    },
    relax: relax::relax,
    thread_pointer: |block| block.address.wrapping_sub(block.align.max(16)),
    plt: |features, _| if features & GNU_PROPERTY_AARCH64_FEATURE_1_BTI == 0 { &plt::PLT } else { &plt::GUARDED_PLT },
    features_property: Some(GNU_PROPERTY_AARCH64_FEATURE_1_AND.0),
    property_rule: |property| (property == GNU_PROPERTY_AARCH64_FEATURE_1_AND.0).then_some(PropertyRule::All),
    extras: Extras {
        got_is_base: true,
        slots_hold_addends: true,
        variant_call_tag: Some(DT_AARCH64_VARIANT_PCS),
        code_marker: Some("$x"),
        thunks: Some(thunks::THUNKS),
        erratum: Some(erratum::ERRATUM),
        ..Extras::NONE
    },
};

const NOP: u32 = 0xd503_201f;

const ADR: Field = Field::bits(4, &[(1, 0, 29), (20, 2, 5)]).signed(21);
const ADRP_UNCHECKED: Field = Field::bits(4, &[(13, 12, 29), (32, 14, 5)]);
const ADRP: Field = ADRP_UNCHECKED.signed(33);
const JUMP26: Field = Field::bits(4, &[(27, 2, 0)]).signed(28).aligned(4);
const NEAR19: Field = Field::bits(4, &[(20, 2, 5)]).signed(21).aligned(4);
const NEAR14: Field = Field::bits(4, &[(15, 2, 5)]).signed(16).aligned(4);
const HIGH12: Field = Field::bits(4, &[(23, 12, 10)]).unsigned(24);
const SLOT15: Field = Field::bits(4, &[(14, 3, 10)]).unsigned(15).aligned(8);

/// The low twelve bits, for an `add` or for an access of so many bytes, which counts in that unit.
const fn low12(unit: u8) -> Field {
    const BITS: [[field::Bits; 1]; 5] = [[(11, 0, 10)], [(11, 1, 10)], [(11, 2, 10)], [(11, 3, 10)], [(11, 4, 10)]];
    Field::bits(4, &BITS[unit.ilog2() as usize]).aligned(unit)
}

/// One of the four 16-bit groups, for `movk`.
const fn keep(group: u8) -> Field {
    const BITS: [[field::Bits; 1]; 4] = [[(15, 0, 5)], [(31, 16, 5)], [(47, 32, 5)], [(63, 48, 5)]];
    Field::bits(4, &BITS[group as usize])
}

/// The highest group of an unsigned value, for `movz`.
const fn zero(group: u8) -> Field {
    keep(group).unsigned(16 * group + 16)
}

/// The highest group of a signed value, whose sign picks between `movz` and `movn`.
const fn extend(group: u8) -> Field {
    let field = keep(group).adapted(|place, value| {
        let is_negative = (value as i64) < 0;
        place[3] = place[3] & !0x60 | if is_negative { 0 } else { 0x40 };
        if is_negative { !value } else { value }
    });
    if group == 3 { field } else { field.signed(16 * group + 17) }
}

const BRANCH: Operand = Branch(Branch { is_thumb: false, can_switch: false, lead: 0, calls_descriptor: false });

const RECIPES: Recipes = recipes! {
    R_AARCH64_NONE:                         Nothing,                     Zero,    Field::NONE;
    R_AARCH64_ABS64:                        Symbol,                      Zero,    Field::WORD64;
    R_AARCH64_ABS32:                        Symbol,                      Zero,    Field::WORD32.either(32);
    R_AARCH64_ABS16:                        Symbol,                      Zero,    Field::bytes(2).either(16);
    R_AARCH64_PREL64:                       Symbol,                      Place,   Field::WORD64;
    R_AARCH64_PREL32:                       Symbol,                      Place,   Field::WORD32.either(32);
    R_AARCH64_PREL16:                       Symbol,                      Place,   Field::bytes(2).either(16);
    R_AARCH64_GOTREL64:                     Symbol,                      Got,     Field::WORD64;
    R_AARCH64_GOTREL32:                     Symbol,                      Got,     Field::WORD32.signed(32);
    R_AARCH64_MOVW_UABS_G0:                 Symbol,                      Zero,    zero(0);
    R_AARCH64_MOVW_UABS_G0_NC:              Symbol,                      Zero,    keep(0);
    R_AARCH64_MOVW_UABS_G1:                 Symbol,                      Zero,    zero(1);
    R_AARCH64_MOVW_UABS_G1_NC:              Symbol,                      Zero,    keep(1);
    R_AARCH64_MOVW_UABS_G2:                 Symbol,                      Zero,    zero(2);
    R_AARCH64_MOVW_UABS_G2_NC:              Symbol,                      Zero,    keep(2);
    R_AARCH64_MOVW_UABS_G3:                 Symbol,                      Zero,    keep(3);
    R_AARCH64_MOVW_SABS_G0:                 Symbol,                      Zero,    extend(0);
    R_AARCH64_MOVW_SABS_G1:                 Symbol,                      Zero,    extend(1);
    R_AARCH64_MOVW_SABS_G2:                 Symbol,                      Zero,    extend(2);
    R_AARCH64_MOVW_PREL_G0:                 Symbol,                      Place,   extend(0);
    R_AARCH64_MOVW_PREL_G0_NC:              Symbol,                      Place,   keep(0);
    R_AARCH64_MOVW_PREL_G1:                 Symbol,                      Place,   extend(1);
    R_AARCH64_MOVW_PREL_G1_NC:              Symbol,                      Place,   keep(1);
    R_AARCH64_MOVW_PREL_G2:                 Symbol,                      Place,   extend(2);
    R_AARCH64_MOVW_PREL_G2_NC:              Symbol,                      Place,   keep(2);
    R_AARCH64_MOVW_PREL_G3:                 Symbol,                      Place,   extend(3);
    R_AARCH64_LD_PREL_LO19:                 Symbol,                      Place,   NEAR19;
    R_AARCH64_ADR_PREL_LO21:                Symbol,                      Place,   ADR;
    R_AARCH64_ADR_PREL_PG_HI21:             Symbol,                      Page,    ADRP;
    R_AARCH64_ADR_PREL_PG_HI21_NC:          Symbol,                      Page,    ADRP_UNCHECKED;
    R_AARCH64_ADD_ABS_LO12_NC:              Symbol,                      OwnPage, low12(1);
    R_AARCH64_LDST8_ABS_LO12_NC:            Symbol,                      OwnPage, low12(1);
    R_AARCH64_LDST16_ABS_LO12_NC:           Symbol,                      OwnPage, low12(2);
    R_AARCH64_LDST32_ABS_LO12_NC:           Symbol,                      OwnPage, low12(4);
    R_AARCH64_LDST64_ABS_LO12_NC:           Symbol,                      OwnPage, low12(8);
    R_AARCH64_LDST128_ABS_LO12_NC:          Symbol,                      OwnPage, low12(16);
    R_AARCH64_TSTBR14:                      Callee,                      Place,   NEAR14;
    R_AARCH64_CONDBR19:                     Callee,                      Place,   NEAR19;
    R_AARCH64_PLT32:                        Callee,                      Place,   Field::WORD32.signed(32);
    R_AARCH64_JUMP26:                       BRANCH,                      Place,   JUMP26;
    R_AARCH64_CALL26:                       BRANCH,                      Place,   JUMP26;
    R_AARCH64_GOT_LD_PREL19:                Slot(Slot::Address),         Place,   NEAR19;
    R_AARCH64_GOTPCREL32:                   Slot(Slot::Address),         Place,   Field::WORD32.signed(32);
    R_AARCH64_ADR_GOT_PAGE:                 Slot(Slot::Address),         Page,    ADRP;
    R_AARCH64_LD64_GOT_LO12_NC:             Slot(Slot::Address),         OwnPage, low12(8);
    R_AARCH64_LD64_GOTPAGE_LO15:            Slot(Slot::Address),         GotPage, SLOT15;
    R_AARCH64_LD64_GOTOFF_LO15:             Slot(Slot::Address),         Got,     SLOT15;
    R_AARCH64_MOVW_GOTOFF_G0_NC:            Slot(Slot::Address),         Got,     keep(0);
    R_AARCH64_MOVW_GOTOFF_G1:               Slot(Slot::Address),         Got,     extend(1);
    R_AARCH64_TLSGD_ADR_PREL21:             Slot(Slot::ModuleAndOffset), Place,   ADR;
    R_AARCH64_TLSGD_ADR_PAGE21:             Slot(Slot::ModuleAndOffset), Page,    ADRP;
    R_AARCH64_TLSGD_ADD_LO12_NC:            Slot(Slot::ModuleAndOffset), OwnPage, low12(1);
    R_AARCH64_TLSLD_ADR_PREL21:             Slot(Slot::Module),          Place,   ADR;
    R_AARCH64_TLSLD_ADR_PAGE21:             Slot(Slot::Module),          Page,    ADRP;
    R_AARCH64_TLSLD_ADD_LO12_NC:            Slot(Slot::Module),          OwnPage, low12(1);
    R_AARCH64_TLSLD_ADD_DTPREL_HI12:        BlockOffset,                 Zero,    HIGH12;
    R_AARCH64_TLSLD_ADD_DTPREL_LO12:        BlockOffset,                 Zero,    low12(1).unsigned(12);
    R_AARCH64_TLSLD_ADD_DTPREL_LO12_NC:     BlockOffset,                 Zero,    low12(1);
    R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21:    Slot(Slot::ThreadOffset),    Page,    ADRP;
    R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC:  Slot(Slot::ThreadOffset),    OwnPage, low12(8);
    R_AARCH64_TLSIE_LD_GOTTPREL_PREL19:     Slot(Slot::ThreadOffset),    Place,   NEAR19;
    R_AARCH64_TLSLE_MOVW_TPREL_G2:          ThreadOffset,                Zero,    extend(2);
    R_AARCH64_TLSLE_MOVW_TPREL_G1:          ThreadOffset,                Zero,    extend(1);
    R_AARCH64_TLSLE_MOVW_TPREL_G1_NC:       ThreadOffset,                Zero,    keep(1);
    R_AARCH64_TLSLE_MOVW_TPREL_G0:          ThreadOffset,                Zero,    extend(0);
    R_AARCH64_TLSLE_MOVW_TPREL_G0_NC:       ThreadOffset,                Zero,    keep(0);
    R_AARCH64_TLSLE_ADD_TPREL_HI12:         ThreadOffset,                Zero,    HIGH12;
    R_AARCH64_TLSLE_ADD_TPREL_LO12:         ThreadOffset,                Zero,    low12(1).unsigned(12);
    R_AARCH64_TLSLE_ADD_TPREL_LO12_NC:      ThreadOffset,                Zero,    low12(1);
    R_AARCH64_TLSLE_LDST8_TPREL_LO12:       ThreadOffset,                Zero,    low12(1).unsigned(12);
    R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC:    ThreadOffset,                Zero,    low12(1);
    R_AARCH64_TLSLE_LDST16_TPREL_LO12:      ThreadOffset,                Zero,    low12(2).unsigned(12);
    R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC:   ThreadOffset,                Zero,    low12(2);
    R_AARCH64_TLSLE_LDST32_TPREL_LO12:      ThreadOffset,                Zero,    low12(4).unsigned(12);
    R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC:   ThreadOffset,                Zero,    low12(4);
    R_AARCH64_TLSLE_LDST64_TPREL_LO12:      ThreadOffset,                Zero,    low12(8).unsigned(12);
    R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC:   ThreadOffset,                Zero,    low12(8);
    R_AARCH64_TLSLE_LDST128_TPREL_LO12:     ThreadOffset,                Zero,    low12(16).unsigned(12);
    R_AARCH64_TLSLE_LDST128_TPREL_LO12_NC:  ThreadOffset,                Zero,    low12(16);
    R_AARCH64_TLSDESC_LD_PREL19:            Slot(Slot::Descriptor),      Place,   NEAR19;
    R_AARCH64_TLSDESC_ADR_PREL21:           Slot(Slot::Descriptor),      Place,   ADR;
    R_AARCH64_TLSDESC_ADR_PAGE21:           Slot(Slot::Descriptor),      Page,    ADRP;
    R_AARCH64_TLSDESC_LD64_LO12:            Slot(Slot::Descriptor),      OwnPage, low12(8);
    R_AARCH64_TLSDESC_ADD_LO12:             Slot(Slot::Descriptor),      OwnPage, low12(1);
    R_AARCH64_TLSDESC_CALL:                 DescriptorCall,              Zero,    Field::NONE;
};

/// `adrp x16, destination` at `address`.
fn page_into_x16(address: u64, destination: u64) -> u32 {
    ADRP.fill(0x9000_0010, page_of(destination).wrapping_sub(page_of(address)))
}

const ADD_TO_X16: u32 = 0x9100_0210;
