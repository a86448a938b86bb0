//! Which relocation each kind of field needs, by the x86-64 and i386 psABIs.

use crate::machine::{FixupKind, Request};
use isa::Modifier;
use isa::x86::FieldKind;
use object::elf::{self, RelocationType};

pub fn x86_64(request: Request) -> Option<RelocationType> {
    let Request { size, kind, modifier, is_relative, is_table, is_local } = request;
    Some(match (modifier, size, is_relative) {
        (Modifier::None, 4, _) if is_table => elf::R_X86_64_GOTPC32,
        (Modifier::None, 8, _) if is_table => elf::R_X86_64_GOTPC64,
        (Modifier::None, 4, true) if kind == FixupKind::X86(FieldKind::Target) && !is_local => elf::R_X86_64_PLT32,
        (Modifier::None, 1, true) => elf::R_X86_64_PC8,
        (Modifier::None, 2, true) => elf::R_X86_64_PC16,
        (Modifier::None, 4, true) => elf::R_X86_64_PC32,
        (Modifier::None, 8, true) => elf::R_X86_64_PC64,
        (Modifier::None, 1, false) => elf::R_X86_64_8,
        (Modifier::None, 2, false) => elf::R_X86_64_16,
        (Modifier::None, 4, false) if kind.is_signed() => elf::R_X86_64_32S,
        (Modifier::None, 4, false) => elf::R_X86_64_32,
        (Modifier::None, 8, false) => elf::R_X86_64_64,
        (Modifier::Plt, 4, true) if is_local => elf::R_X86_64_PC32,
        (Modifier::Plt, 4, _) => elf::R_X86_64_PLT32,
        (Modifier::GotPcRel, 4, _) => match kind {
            FixupKind::X86(FieldKind::Rewritable { has_rex: true, .. }) => elf::R_X86_64_REX_GOTPCRELX,
            FixupKind::X86(FieldKind::Rewritable { has_rex: false, .. }) => elf::R_X86_64_GOTPCRELX,
            _ => elf::R_X86_64_GOTPCREL,
        },
        (Modifier::GotPcRel, 8, _) => elf::R_X86_64_GOTPCREL64,
        (Modifier::TlsGd, 4, _) => elf::R_X86_64_TLSGD,
        (Modifier::TlsLd, 4, _) => elf::R_X86_64_TLSLD,
        (Modifier::GotTpOff, 4, _) => elf::R_X86_64_GOTTPOFF,
        (Modifier::TlsDesc, 4, _) => elf::R_X86_64_GOTPC32_TLSDESC,
        (Modifier::TlsCall, 0, _) => elf::R_X86_64_TLSDESC_CALL,
        (Modifier::DtpOff, 4, false) => elf::R_X86_64_DTPOFF32,
        (Modifier::DtpOff, 8, false) => elf::R_X86_64_DTPOFF64,
        (Modifier::TpOff, 4, false) => elf::R_X86_64_TPOFF32,
        (Modifier::TpOff, 8, false) => elf::R_X86_64_TPOFF64,
        (Modifier::Got, 4, false) => elf::R_X86_64_GOT32,
        (Modifier::Got, 8, false) => elf::R_X86_64_GOT64,
        (Modifier::GotOff, 8, false) => elf::R_X86_64_GOTOFF64,
        (Modifier::GotPlt, 8, false) => elf::R_X86_64_GOTPLT64,
        (Modifier::PltOff, 8, false) => elf::R_X86_64_PLTOFF64,
        (Modifier::Size, 4, false) => elf::R_X86_64_SIZE32,
        (Modifier::Size, 8, false) => elf::R_X86_64_SIZE64,
        _ => return None,
    })
}

pub fn i386(request: Request) -> Option<RelocationType> {
    let Request { size, kind, modifier, is_relative, is_table, is_local } = request;
    Some(match (modifier, size, is_relative) {
        (Modifier::None, 4, _) if is_table => elf::R_386_GOTPC,
        (Modifier::None, 1, true) => elf::R_386_PC8,
        (Modifier::None, 2, true) => elf::R_386_PC16,
        (Modifier::None, 4, true) => elf::R_386_PC32,
        (Modifier::None, 1, false) => elf::R_386_8,
        (Modifier::None, 2, false) => elf::R_386_16,
        (Modifier::None, 4, false) => elf::R_386_32,
        (Modifier::Plt, 4, true) if is_local => elf::R_386_PC32,
        (Modifier::Plt, 4, _) => elf::R_386_PLT32,
        (Modifier::Got, 4, false) if matches!(kind, FixupKind::X86(FieldKind::Rewritable { .. })) => elf::R_386_GOT32X,
        (Modifier::Got, 4, false) => elf::R_386_GOT32,
        (Modifier::GotOff, 4, false) => elf::R_386_GOTOFF,
        (Modifier::TlsGd, 4, false) => elf::R_386_TLS_GD,
        (Modifier::TlsLdm, 4, false) => elf::R_386_TLS_LDM,
        (Modifier::DtpOff, 4, false) => elf::R_386_TLS_LDO_32,
        (Modifier::GotTpOff, 4, false) => elf::R_386_TLS_IE_32,
        (Modifier::GotNtpOff, 4, false) => elf::R_386_TLS_GOTIE,
        (Modifier::IndNtpOff, 4, false) => elf::R_386_TLS_IE,
        (Modifier::TpOff, 4, false) => elf::R_386_TLS_LE_32,
        (Modifier::NtpOff, 4, false) => elf::R_386_TLS_LE,
        (Modifier::TlsDesc, 4, false) => elf::R_386_TLS_GOTDESC,
        (Modifier::TlsCall, 0, _) => elf::R_386_TLS_DESC_CALL,
        (Modifier::Size, 4, false) => elf::R_386_SIZE32,
        _ => return None,
    })
}
