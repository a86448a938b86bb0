//! What binutils calls ELF's constants. For the most part that is the name in `<elf.h>`, less its
//! prefix.

use crate::notation::c_hex;
use binary::elf::*;
use std::borrow::Cow;

type Name = Cow<'static, str>;

fn bare(name: Option<&'static str>) -> Option<Name> {
    Some(name?.split_once('_')?.1.into())
}

pub fn section_type(machine: Machine, kind: SectionType) -> Name {
    match kind {
        SHT_GNU_VERDEF => "VERDEF".into(),
        SHT_GNU_VERNEED => "VERNEED".into(),
        SHT_GNU_VERSYM => "VERSYM".into(),
        SHT_SYMTAB_SHNDX => "SYMTAB SECTION INDICES".into(),
        SHT_LLVM_DEPENDENT_LIBRARIES | SHT_LLVM_LTO => reserved(kind.0).into(),
        _ => bare(machine_names(machine).sht.name(kind)).unwrap_or_else(|| reserved(kind.0).into()),
    }
}

pub fn segment_type(machine: Machine, kind: ProgramType) -> Name {
    match (machine, kind) {
        (EM_ARM, PT_ARM_EXIDX) => "EXIDX".into(),
        _ => bare(machine_names(machine).pt.name(kind)).unwrap_or_else(|| reserved(kind.0).into()),
    }
}

/// A type of section or segment in one of the ranges that ELF sets aside.
fn reserved(kind: u32) -> String {
    let ranges = [(SHT_LOUSER, "LOUSER"), (SHT_LOPROC, "LOPROC"), (SHT_LOOS, "LOOS")];
    match ranges.into_iter().find(|range| kind >= range.0) {
        Some((start, name)) => format!("{name}+{}", c_hex((kind - start).into())),
        None => format!("{kind:08x}: <unknown>"),
    }
}

pub fn dynamic_tag(machine: Machine, tag: DynamicTag) -> Name {
    match tag {
        DT_PREINIT_ARRAY => "PREINIT_ARRAY".into(),
        _ => bare(machine_names(machine).dt.name(tag)).unwrap_or_else(|| format!("<unknown>: {tag:x}").into()),
    }
}

pub fn relocation(machine: Machine, kind: RelocationType) -> Option<&'static str> {
    Some(match (machine, kind.0) {
        // The ABIs renamed these after `<elf.h>` took them in.
        (EM_386, 7) => "R_386_JUMP_SLOT",
        (EM_ARM, 4) => "R_ARM_LDR_PC_G0",
        (EM_ARM, 10) => "R_ARM_THM_CALL",
        (EM_ARM, 24) => "R_ARM_GOTOFF32",
        (EM_ARM, 25) => "R_ARM_BASE_PREL",
        (EM_ARM, 26) => "R_ARM_GOT_BREL",
        (EM_ARM, 102) => "R_ARM_THM_JUMP11",
        (EM_ARM, 103) => "R_ARM_THM_JUMP8",
        (EM_AARCH64, 1028) => "R_AARCH64_TLS_DTPMOD64",
        (EM_AARCH64, 1029) => "R_AARCH64_TLS_DTPREL64",
        (EM_AARCH64, 1030) => "R_AARCH64_TLS_TPREL64",
        // Naming each machine keeps the others' tables out of the binary.
        (EM_X86_64, _) => NAMES_R_X86_64.name(kind)?,
        (EM_386, _) => NAMES_R_386.name(kind)?,
        (EM_ARM, _) => NAMES_R_ARM.name(kind)?,
        (EM_AARCH64, _) => NAMES_R_AARCH64.name(kind)?,
        (EM_RISCV, _) => NAMES_R_RISCV.name(kind)?,
        _ => return None,
    })
}

fn machine_names(machine: Machine) -> &'static Names {
    use object::elf::machine_names as of;
    match machine {
        EM_X86_64 => const { of(EM_X86_64) },
        EM_ARM => const { of(EM_ARM) },
        EM_AARCH64 => const { of(EM_AARCH64) },
        EM_RISCV => const { of(EM_RISCV) },
        _ => names(),
    }
}

/// The words of `names` whose bits are set in `flags`; the first word names bit 0.
pub fn set_bits(flags: u64, names: &'static str) -> Vec<&'static str> {
    names.split(' ').zip(0..).filter(|(_, bit)| flags >> bit & 1 != 0).map(|(name, _)| name).collect()
}

/// `is_gnu` tells whether the file claims the GNU extensions.
pub fn symbol_type(kind: SymbolType, is_gnu: bool) -> Name {
    const STANDARD: [&str; 7] = ["NOTYPE", "OBJECT", "FUNC", "SECTION", "FILE", "COMMON", "TLS"];
    extensible(kind.0, &STANDARD, is_gnu.then_some("IFUNC"))
}

pub fn symbol_binding(binding: SymbolBind, is_gnu: bool) -> Name {
    extensible(binding.0, &["LOCAL", "GLOBAL", "WEAK"], is_gnu.then_some("UNIQUE"))
}

/// Types and bindings keep 10 to 12 for the system, and 13 to 15 for the processor.
fn extensible(number: u8, standard: &[&'static str], tenth: Option<&'static str>) -> Name {
    match (standard.get(usize::from(number)).copied(), number, tenth) {
        (Some(name), ..) | (_, 10, Some(name)) => name.into(),
        (_, 10..=12, _) => format!("<OS specific>: {number}").into(),
        (_, 13.., _) => format!("<processor specific>: {number}").into(),
        _ => format!("<unknown>: {number}").into(),
    }
}

/// What the value of a dynamic tag names, if it is a string.
pub fn dynamic_string_label(tag: DynamicTag) -> Option<&'static str> {
    Some(match tag {
        DT_NEEDED => "Shared library",
        DT_SONAME => "Library soname",
        DT_RPATH => "Library rpath",
        DT_RUNPATH => "Library runpath",
        DT_AUXILIARY => "Auxiliary library",
        DT_FILTER => "Filter library",
        DT_AUDIT => "Audit library",
        DT_DEPAUDIT => "Dependency audit library",
        _ => return None,
    })
}
