//! Which relocation each kind of field needs, by the ARM ELF ABI.

use crate::machine::{FixupKind, Request};
use isa::Modifier;
use isa::risc::Reference;
use object::elf::*;

pub fn choose(request: Request) -> Option<RelocationType> {
    let Request { size, kind, modifier, is_relative, is_table, .. } = request;
    if let FixupKind::Field(field) = kind {
        let [in_arm, in_thumb] = in_instruction(field.slot.get().reference, modifier, is_relative)?;
        return Some(if field.is_thumb { in_thumb } else { in_arm }).filter(|&relocation| relocation != R_ARM_NONE);
    }
    Some(match (modifier, size, is_relative) {
        (Modifier::None, 4, _) if is_table => R_ARM_GOTPC,
        (Modifier::None, 4, true) => R_ARM_REL32,
        (Modifier::None, 4, false) => R_ARM_ABS32,
        (Modifier::None, 2, false) => R_ARM_ABS16,
        (Modifier::None, 1, false) => R_ARM_ABS8,
        (Modifier::Got, 4, false) => R_ARM_GOT32,
        (Modifier::GotOff, 4, false) => R_ARM_GOTOFF,
        (Modifier::DtpOff, 4, false) => R_ARM_TLS_LDO32,
        (Modifier::TpOff, 4, false) => R_ARM_TLS_LE32,
        (Modifier::Target1, 4, false) => R_ARM_TARGET1,
        (Modifier::Target2, 4, false) => R_ARM_TARGET2,
        // These are relative whether or not the text subtracts anything.
        (Modifier::GotPcRel, 4, _) => R_ARM_GOT_PREL,
        (Modifier::TlsGd, 4, _) => R_ARM_TLS_GD32,
        (Modifier::TlsLdm, 4, _) => R_ARM_TLS_LDM32,
        (Modifier::GotTpOff, 4, _) => R_ARM_TLS_IE32,
        (Modifier::TlsDesc, 4, _) => R_ARM_TLS_GOTDESC,
        (Modifier::Relative31, 4, _) => R_ARM_PREL31,
        _ => return None,
    })
}

/// In A32 and in Thumb.
fn in_instruction(reference: Reference, modifier: Modifier, is_relative: bool) -> Option<[RelocationType; 2]> {
    Some(match (reference, modifier) {
        (Reference::Call | Reference::Exchange, Modifier::None | Modifier::Plt) => [R_ARM_CALL, R_ARM_THM_PC22],
        (Reference::Call | Reference::Exchange, Modifier::TlsCall) => [R_ARM_TLS_CALL, R_ARM_THM_TLS_CALL],
        (Reference::Jump, Modifier::None | Modifier::Plt) => [R_ARM_JUMP24, R_ARM_THM_JUMP24],
        (Reference::Branch, Modifier::None | Modifier::Plt) => [R_ARM_NONE, R_ARM_THM_JUMP19],
        (Reference::ShortJump, Modifier::None) => [R_ARM_NONE, R_ARM_THM_PC11],
        (Reference::ShortBranch, Modifier::None) => [R_ARM_NONE, R_ARM_THM_PC9],
        (Reference::Wide, Modifier::Low) if is_relative => [R_ARM_MOVW_PREL_NC, R_ARM_THM_MOVW_PREL_NC],
        (Reference::Wide, Modifier::Low) => [R_ARM_MOVW_ABS_NC, R_ARM_THM_MOVW_ABS_NC],
        (Reference::Top, Modifier::High) if is_relative => [R_ARM_MOVT_PREL, R_ARM_THM_MOVT_PREL],
        (Reference::Top, Modifier::High) => [R_ARM_MOVT_ABS, R_ARM_THM_MOVT_ABS],
        _ => return None,
    })
}

pub fn constant_part(modifier: Modifier, number: i64) -> Option<i64> {
    match modifier {
        Modifier::Low => Some(number & 0xffff),
        Modifier::High => Some(number >> 16 & 0xffff),
        _ => None,
    }
}
