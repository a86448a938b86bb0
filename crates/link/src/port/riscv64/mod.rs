//! RISC-V 64, under its psABI.
//!
//! An address takes two instructions: `lui` or `auipc` for the high twenty bits, and a signed
//! twelve-bit offset, so the high part is rounded. After `auipc`, the second relocation names not the
//! symbol but the `auipc`, whose distance it shares. The linker removes instructions ([`shorten`]),
//! so no distance in code is known to the assembler: even the difference of two labels is a pair of
//! relocations. The thread pointer points at the program's thread-local variables.

mod abi;
mod plt;
mod relax;
mod shorten;

use super::Operand::*;
use super::field::read_number;
use super::{Slot, *};
use crate::elf::*;

pub static PORT: Port = Port {
    architecture: Architecture::Riscv64,
    machine: EM_RISCV,
    emulation: "elf64lriscv",
    format_name: "elf64-littleriscv",
    relocation_format: RelocationFormat { class: Class::Elf64, explicit_addends: true },
    page_size: 0x1000,
    image_base: 0x1_0000,
    code_padding: &SHORT_NOP.to_le_bytes(),
    recipes: RECIPES,
    loader_relocations: LoaderRelocations {
        word: R_RISCV_64,
        relative: R_RISCV_RELATIVE,
        indirect: R_RISCV_IRELATIVE,
        copy: R_RISCV_COPY,
        got_slot: R_RISCV_64,
        plt_slot: R_RISCV_JUMP_SLOT,
        module: R_RISCV_TLS_DTPMOD64,
        block_offset: R_RISCV_TLS_DTPREL64,
        thread_offset: R_RISCV_TLS_TPREL64,
        descriptor: R_RISCV_TLSDESC,
    },
    relax: relax::relax,
    thread_pointer: |block| block.address,
    plt: |_, _| &plt::PLT,
    features_property: None,
    property_rule: |_| None,
    extras: Extras {
        script: &[("small data", SMALL_DATA), ("small zeros", SMALL_ZEROS), ("global pointer", GLOBAL_POINTER)],
        got_is_base: true,
        block_bias: 0x800,
        variant_call_tag: Some(DT_RISCV_VARIANT_CC),
        code_marker: Some("$x"),
        shorten: Some(shorten::section),
        abi: Some(abi::ABI),
        ..Extras::NONE
    },
};

// Small variables are kept together, where one instruction reaches them from `gp`.
const SMALL_DATA: &str = ".sdata : { *(.srodata .srodata.*) *(.sdata .sdata.*) }";
const SMALL_ZEROS: &str = ".sbss : { *(.sbss .sbss.*) }";
const GLOBAL_POINTER: &str =
    "PROVIDE(__global_pointer$ = MIN(ADDR(.sdata) + 0x800, MAX(ADDR(.data) + 0x800, . - 0x800)));";

const NOP: u32 = 0x13;
const SHORT_NOP: u16 = 0x01;

/// The low part will be read as signed, so the high part makes up for a negative one.
const fn rounded(field: Field) -> Field {
    field.adapted(|_, value| value.wrapping_add((value & 0x800) << 1)).within(-0x8000_0800, 0x7fff_f7ff)
}

const HIGH: Field = rounded(Field::bits(4, &[(31, 12, 12)]));
const LOW: Field = Field::bits(4, &[(11, 0, 20)]);
const LOW_STORE: Field = Field::bits(4, &[(11, 5, 25), (4, 0, 7)]);
const CALL: Field = rounded(Field::bits(8, &[(31, 12, 12), (11, 0, 52)]));
const JUMP: Field = Field::bits(4, &[(20, 20, 31), (19, 12, 12), (11, 11, 20), (10, 1, 21)]).signed(21).aligned(2);
const BRANCH: Field = Field::bits(4, &[(12, 12, 31), (11, 11, 7), (10, 5, 25), (4, 1, 8)]).signed(13).aligned(2);
#[rustfmt::skip]
const SHORT_JUMP: Field =
    Field::bits(2, &[(11, 11, 12), (10, 10, 8), (9, 8, 9), (7, 7, 6), (6, 6, 7), (5, 5, 2), (4, 4, 11), (3, 1, 3)])
        .signed(12).aligned(2);
const SHORT_BRANCH: Field =
    Field::bits(2, &[(8, 8, 12), (7, 6, 5), (5, 5, 2), (4, 3, 10), (2, 1, 3)]).signed(9).aligned(2);
const SIX_BITS: Field = Field::bits(1, &[(5, 0, 0)]);

const fn add<const SIZE: usize>() -> Field {
    Field::bytes(SIZE as u8).adapted(|place, value| read_number(&place[..SIZE]).wrapping_add(value))
}

const fn subtract<const SIZE: usize>() -> Field {
    Field::bytes(SIZE as u8).adapted(|place, value| read_number(&place[..SIZE]).wrapping_sub(value))
}

/// Changes the LEB128 number at the start of `place`, which keeps its length.
fn change_leb128(place: &mut [u8], change: impl FnOnce(u64) -> u64) -> u64 {
    let length = place.iter().position(|byte| byte & 0x80 == 0).map_or(0, |last| last + 1);
    let mut number = change(place[..length].iter().rfold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)));
    for byte in &mut place[..length] {
        (*byte, number) = (*byte & 0x80 | number as u8 & 0x7f, number >> 7);
    }
    0
}

const SET_LEB128: Field = Field::NONE.adapted(|place, value| change_leb128(place, |_| value));
const SUBTRACT_LEB128: Field = Field::NONE.adapted(|place, value| change_leb128(place, |old| old.wrapping_sub(value)));
const SUBTRACT_SIX_BITS: Field = SIX_BITS.adapted(|place, value| u64::from(place[0]).wrapping_sub(value));

const RECIPES: Recipes = recipes! {
    R_RISCV_NONE:              Nothing,                     Zero,          Field::NONE;
    R_RISCV_RELAX:             Nothing,                     Zero,          Field::NONE;
    R_RISCV_ALIGN:             Nothing,                     Zero,          Field::NONE;
    R_RISCV_TPREL_ADD:         Nothing,                     Zero,          Field::NONE;
    R_RISCV_64:                Symbol,                      Zero,          Field::WORD64;
    R_RISCV_32:                Symbol,                      Zero,          Field::WORD32.either(32);
    R_RISCV_HI20:              Symbol,                      Zero,          HIGH;
    R_RISCV_LO12_I:            Symbol,                      Zero,          LOW;
    R_RISCV_LO12_S:            Symbol,                      Zero,          LOW_STORE;
    R_RISCV_GPREL_I:           Symbol,                      GlobalPointer, LOW.signed(12);
    R_RISCV_GPREL_S:           Symbol,                      GlobalPointer, LOW_STORE.signed(12);
    R_RISCV_32_PCREL:          Symbol,                      Place,         Field::WORD32.signed(32);
    R_RISCV_PCREL_HI20:        Symbol,                      Place,         HIGH;
    R_RISCV_PCREL_LO12_I:      Partner,                     Zero,          LOW;
    R_RISCV_PCREL_LO12_S:      Partner,                     Zero,          LOW_STORE;
    R_RISCV_CALL:              Callee,                      Place,         CALL;
    R_RISCV_CALL_PLT:          Callee,                      Place,         CALL;
    R_RISCV_JAL:               Callee,                      Place,         JUMP;
    R_RISCV_BRANCH:            Callee,                      Place,         BRANCH;
    R_RISCV_RVC_JUMP:          Callee,                      Place,         SHORT_JUMP;
    R_RISCV_RVC_BRANCH:        Callee,                      Place,         SHORT_BRANCH;
    R_RISCV_PLT32:             Callee,                      Place,         Field::WORD32.signed(32);
    R_RISCV_GOT_HI20:          Slot(Slot::Address),         Place,         HIGH;
    R_RISCV_GOT32_PCREL:       Slot(Slot::Address),         Place,         Field::WORD32.signed(32);
    R_RISCV_TLS_GD_HI20:       Slot(Slot::ModuleAndOffset), Place,         HIGH;
    R_RISCV_TLS_GOT_HI20:      Slot(Slot::ThreadOffset),    Place,         HIGH;
    R_RISCV_TLSDESC_HI20:      Slot(Slot::Descriptor),      Place,         HIGH;
    R_RISCV_TLSDESC_LOAD_LO12: Partner,                     Zero,          LOW;
    R_RISCV_TLSDESC_ADD_LO12:  Partner,                     Zero,          LOW;
    R_RISCV_TLSDESC_CALL:      DescriptorCall,              Zero,          Field::NONE;
    R_RISCV_TLS_DTPREL32:      BlockOffset,                 Zero,          Field::WORD32;
    R_RISCV_TLS_DTPREL64:      BlockOffset,                 Zero,          Field::WORD64;
    R_RISCV_TPREL_HI20:        ThreadOffset,                Zero,          HIGH;
    R_RISCV_TPREL_LO12_I:      ThreadOffset,                Zero,          LOW;
    R_RISCV_TPREL_LO12_S:      ThreadOffset,                Zero,          LOW_STORE;
    R_RISCV_SET6:              Term,                        Zero,          SIX_BITS;
    R_RISCV_SET8:              Term,                        Zero,          Field::bytes(1);
    R_RISCV_SET16:             Term,                        Zero,          Field::bytes(2);
    R_RISCV_SET32:             Term,                        Zero,          Field::WORD32;
    R_RISCV_SET_ULEB128:       Term,                        Zero,          SET_LEB128;
    R_RISCV_ADD8:              Term,                        Zero,          add::<1>();
    R_RISCV_ADD16:             Term,                        Zero,          add::<2>();
    R_RISCV_ADD32:             Term,                        Zero,          add::<4>();
    R_RISCV_ADD64:             Term,                        Zero,          add::<8>();
    R_RISCV_SUB6:              Term,                        Zero,          SUBTRACT_SIX_BITS;
    R_RISCV_SUB8:              Term,                        Zero,          subtract::<1>();
    R_RISCV_SUB16:             Term,                        Zero,          subtract::<2>();
    R_RISCV_SUB32:             Term,                        Zero,          subtract::<4>();
    R_RISCV_SUB64:             Term,                        Zero,          subtract::<8>();
    R_RISCV_SUB_ULEB128:       Term,                        Zero,          SUBTRACT_LEB128;
};
