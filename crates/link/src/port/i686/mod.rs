//! 32-bit x86, under the System V psABI.
//!
//! No instruction can address data relative to itself. Position-independent code puts the address
//! of the GOT in a register instead, and measures from there; the stubs in the PLT expect that
//! register to be `%ebx`. Addends are kept in the code. The thread pointer, `%gs:0`, works as on x86-64.

mod plt;
mod relax;

use super::Operand::*;
use super::x86::{self, NOP};
use super::{Slot, *};
use crate::elf::*;
use crate::options::OutputKind;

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
    relax: relax::relax,
    thread_pointer: x86::thread_pointer,
    plt: |_, kind| if kind.is_position_independent() { &plt::MOVABLE_PLT } else { &plt::FIXED_PLT },
    // Linux enforces neither branch tracking nor shadow stacks in 32-bit programs.
    features_property: None,
    property_rule: |property| x86::property_rule(property).filter(|rule| *rule != PropertyRule::All),
    extras: Extras {
        descriptor_addend_is_second: true,
        distance_relocation: Some(R_386_PC32),
        refuses_distance_to_zero: &[OutputKind::Shared],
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
