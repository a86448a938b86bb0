//! Which relocation each kind of field needs, by the AArch64 ELF ABI.

use crate::machine::{FixupKind, Request};
use isa::Modifier;
use isa::risc::{Reference, Slot};
use object::elf::*;

pub fn choose(request: Request) -> Option<RelocationType> {
    let Request { size, kind, modifier, is_relative, .. } = request;
    if let FixupKind::Field(field) = kind {
        let slot = field.slot.get();
        return in_instruction(slot, modifier).filter(|_| is_relative == slot.reference.is_relative());
    }
    Some(match (modifier, size, is_relative) {
        (Modifier::None, 8, false) => R_AARCH64_ABS64,
        (Modifier::None, 4, false) => R_AARCH64_ABS32,
        (Modifier::None, 2, false) => R_AARCH64_ABS16,
        (Modifier::None, 8, true) => R_AARCH64_PREL64,
        (Modifier::None, 4, true) => R_AARCH64_PREL32,
        (Modifier::None, 2, true) => R_AARCH64_PREL16,
        (Modifier::TlsCall, 0, _) => R_AARCH64_TLSDESC_CALL,
        _ => return None,
    })
}

fn in_instruction(slot: &Slot, modifier: Modifier) -> Option<RelocationType> {
    // A load's offset is scaled by the size of the access.
    let by_size = |relocations: &[RelocationType]| relocations.get(usize::from(slot.shift)).copied();
    Some(match (slot.reference, modifier) {
        (Reference::Call, Modifier::None | Modifier::Plt) => R_AARCH64_CALL26,
        (Reference::Jump, Modifier::None | Modifier::Plt) => R_AARCH64_JUMP26,
        (Reference::Branch, Modifier::None) => R_AARCH64_CONDBR19,
        (Reference::Test, Modifier::None) => R_AARCH64_TSTBR14,
        (Reference::Literal, Modifier::None) => R_AARCH64_LD_PREL_LO19,
        (Reference::Literal, Modifier::Got) => R_AARCH64_GOT_LD_PREL19,
        (Reference::Literal, Modifier::GotTpOff) => R_AARCH64_TLSIE_LD_GOTTPREL_PREL19,
        (Reference::Address, Modifier::None) => R_AARCH64_ADR_PREL_LO21,
        (Reference::Page, Modifier::None) => R_AARCH64_ADR_PREL_PG_HI21,
        (Reference::Page, Modifier::Got) => R_AARCH64_ADR_GOT_PAGE,
        (Reference::Page, Modifier::GotTpOff) => R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21,
        (Reference::Page, Modifier::TlsGd) => R_AARCH64_TLSGD_ADR_PAGE21,
        (Reference::Page, Modifier::TlsLd) => R_AARCH64_TLSLD_ADR_PAGE21,
        (Reference::Page, Modifier::TlsDesc) => R_AARCH64_TLSDESC_ADR_PAGE21,
        (Reference::Add, Modifier::Low) => R_AARCH64_ADD_ABS_LO12_NC,
        (Reference::Add, Modifier::TpOffHigh) => R_AARCH64_TLSLE_ADD_TPREL_HI12,
        (Reference::Add, Modifier::TpOffLow) => R_AARCH64_TLSLE_ADD_TPREL_LO12_NC,
        (Reference::Add, Modifier::TpOffSmall) => R_AARCH64_TLSLE_ADD_TPREL_LO12,
        (Reference::Add, Modifier::DtpOffHigh) => R_AARCH64_TLSLD_ADD_DTPREL_HI12,
        (Reference::Add, Modifier::DtpOffLow) => R_AARCH64_TLSLD_ADD_DTPREL_LO12_NC,
        (Reference::Add, Modifier::TlsGdLow) => R_AARCH64_TLSGD_ADD_LO12_NC,
        (Reference::Add, Modifier::TlsLdLow) => R_AARCH64_TLSLD_ADD_LO12_NC,
        (Reference::Add, Modifier::TlsDescLow) => R_AARCH64_TLSDESC_ADD_LO12,
        (Reference::Load, Modifier::Low) => by_size(&[
            R_AARCH64_LDST8_ABS_LO12_NC,
            R_AARCH64_LDST16_ABS_LO12_NC,
            R_AARCH64_LDST32_ABS_LO12_NC,
            R_AARCH64_LDST64_ABS_LO12_NC,
            R_AARCH64_LDST128_ABS_LO12_NC,
        ])?,
        (Reference::Load, Modifier::TpOffLow) => by_size(&[
            R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC,
            R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC,
            R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC,
            R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC,
        ])?,
        (Reference::Load, _) if slot.shift != 3 => return None,
        (Reference::Load, Modifier::GotLow) => R_AARCH64_LD64_GOT_LO12_NC,
        (Reference::Load, Modifier::GotPageLow) => R_AARCH64_LD64_GOTPAGE_LO15,
        (Reference::Load, Modifier::GotTpOffLow) => R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC,
        (Reference::Load, Modifier::TlsDescLow) => R_AARCH64_TLSDESC_LD64_LO12,
        (Reference::Wide, Modifier::Group0) => R_AARCH64_MOVW_UABS_G0,
        (Reference::Wide, Modifier::Group0Unchecked) => R_AARCH64_MOVW_UABS_G0_NC,
        (Reference::Wide, Modifier::Group1) => R_AARCH64_MOVW_UABS_G1,
        (Reference::Wide, Modifier::Group1Unchecked) => R_AARCH64_MOVW_UABS_G1_NC,
        (Reference::Wide, Modifier::Group2) => R_AARCH64_MOVW_UABS_G2,
        (Reference::Wide, Modifier::Group2Unchecked) => R_AARCH64_MOVW_UABS_G2_NC,
        (Reference::Wide, Modifier::Group3) => R_AARCH64_MOVW_UABS_G3,
        (Reference::Wide, Modifier::TpOffGroup0Unchecked) => R_AARCH64_TLSLE_MOVW_TPREL_G0_NC,
        (Reference::Wide, Modifier::TpOffGroup1) => R_AARCH64_TLSLE_MOVW_TPREL_G1,
        (Reference::Wide, Modifier::TpOffGroup1Unchecked) => R_AARCH64_TLSLE_MOVW_TPREL_G1_NC,
        (Reference::Wide, Modifier::TpOffGroup2) => R_AARCH64_TLSLE_MOVW_TPREL_G2,
        _ => return None,
    })
}

pub fn constant_part(modifier: Modifier, number: i64) -> Option<i64> {
    match modifier {
        Modifier::Low => Some(number & 0xfff),
        _ => super::group(modifier).filter(|_| modifier.is_address()).map(|shift| number >> shift & 0xffff),
    }
}
