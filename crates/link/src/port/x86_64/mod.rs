//! x86-64, under the System V psABI.
//!
//! Code reaches data by 32-bit offsets from the instruction pointer. The offset counts from the end
//! of the instruction, which is why most addends are -4. The thread pointer is `%fs:0`.

mod plt;
mod relax;

use super::Operand::*;
use super::x86::{self, NOP};
use super::{Slot, *};
use crate::elf::*;
use crate::options::OutputKind;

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
    relax: relax::relax,
    thread_pointer: x86::thread_pointer,
    plt: |features, _| {
        if features & GNU_PROPERTY_X86_FEATURE_1_IBT == 0 { &plt::PLT } else { &plt::BRANCH_TRACKING_PLT }
    },
    features_property: Some(GNU_PROPERTY_X86_FEATURE_1_AND.0),
    property_rule: x86::property_rule,
    extras: Extras { refuses_distance_to_zero: &[OutputKind::Pie, OutputKind::Shared], ..Extras::NONE },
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
