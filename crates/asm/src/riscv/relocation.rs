//! Which relocation each kind of field needs, by the RISC-V psABI.

use crate::machine::{FixupKind, Request};
use isa::Modifier;
use isa::risc::Reference;
use object::elf::*;

pub fn choose(request: Request) -> Option<RelocationType> {
    let Request { size, kind, modifier, is_relative, .. } = request;
    if let FixupKind::Field(field) = kind {
        let reference = field.slot.get().reference;
        return in_instruction(reference, modifier).filter(|_| is_relative == reference.is_relative());
    }
    Some(match (modifier, size, is_relative) {
        (Modifier::None, 8, false) => R_RISCV_64,
        (Modifier::None, 4, false) => R_RISCV_32,
        (Modifier::None, 4, true) => R_RISCV_32_PCREL,
        (Modifier::DtpOff, 8, false) => R_RISCV_TLS_DTPREL64,
        (Modifier::DtpOff, 4, false) => R_RISCV_TLS_DTPREL32,
        (Modifier::TpOffAdd, 0, _) => R_RISCV_TPREL_ADD,
        _ => return None,
    })
}

fn in_instruction(reference: Reference, modifier: Modifier) -> Option<RelocationType> {
    Some(match (reference, modifier) {
        (Reference::Jump, Modifier::None | Modifier::Plt) => R_RISCV_JAL,
        (Reference::Branch, Modifier::None) => R_RISCV_BRANCH,
        (Reference::ShortJump, Modifier::None | Modifier::Plt) => R_RISCV_RVC_JUMP,
        (Reference::ShortBranch, Modifier::None) => R_RISCV_RVC_BRANCH,
        (Reference::Upper, Modifier::Plt) => R_RISCV_CALL_PLT,
        (Reference::Upper, Modifier::High) => R_RISCV_HI20,
        (Reference::Upper, Modifier::PcRelHigh) => R_RISCV_PCREL_HI20,
        (Reference::Upper, Modifier::GotPcRel) => R_RISCV_GOT_HI20,
        (Reference::Upper, Modifier::TpOffHigh) => R_RISCV_TPREL_HI20,
        (Reference::Upper, Modifier::GotTpOff) => R_RISCV_TLS_GOT_HI20,
        (Reference::Upper, Modifier::TlsGd) => R_RISCV_TLS_GD_HI20,
        (Reference::Add | Reference::Load, Modifier::Low) => R_RISCV_LO12_I,
        (Reference::Add | Reference::Load, Modifier::PcRelLow) => R_RISCV_PCREL_LO12_I,
        (Reference::Add | Reference::Load, Modifier::TpOffLow) => R_RISCV_TPREL_LO12_I,
        (Reference::Store, Modifier::Low) => R_RISCV_LO12_S,
        (Reference::Store, Modifier::PcRelLow) => R_RISCV_PCREL_LO12_S,
        (Reference::Store, Modifier::TpOffLow) => R_RISCV_TPREL_LO12_S,
        _ => return None,
    })
}

/// The pair by which the linker adds one address to a field of this size, and subtracts another.
pub fn difference(size: u8) -> Option<[RelocationType; 2]> {
    Some(match size {
        1 => [R_RISCV_ADD8, R_RISCV_SUB8],
        2 => [R_RISCV_ADD16, R_RISCV_SUB16],
        4 => [R_RISCV_ADD32, R_RISCV_SUB32],
        8 => [R_RISCV_ADD64, R_RISCV_SUB64],
        _ => return None,
    })
}

/// The pair by which the linker sets a field of this size to one address, and subtracts another. Size 0 is six bits.
pub fn distance(size: u8) -> [RelocationType; 2] {
    match size {
        0 => [R_RISCV_SET6, R_RISCV_SUB6],
        1 => [R_RISCV_SET8, R_RISCV_SUB8],
        2 => [R_RISCV_SET16, R_RISCV_SUB16],
        _ => [R_RISCV_SET32, R_RISCV_SUB32],
    }
}

pub fn constant_part(modifier: Modifier, number: i64) -> Option<i64> {
    let (low, high) = isa::riscv::split(number);
    match modifier {
        Modifier::Low => Some(low),
        Modifier::High => Some(high >> 12 & 0xfffff),
        _ => None,
    }
}
