//! Linker relaxation: the compiler writes each call and each address at full length, and marks
//! those that the linker may shorten if the symbol turns out to be near.
//!
//! Padding is written at its greatest length too, and must be cut down whether or not anything else is.

use super::{NOP, SHORT_NOP};
use crate::elf::*;
use crate::relocate::shrink::{Draft, Survey};

const GP: u32 = 3;
const TP: u32 = 4;

/// How far a twelve-bit offset reaches, and how far `jal` does.
const NEAR: u64 = 1 << 11;
const JUMP_REACH: u64 = 1 << 20;

pub fn section(survey: &Survey, draft: &mut Draft) {
    let mut relocations = survey.relocations.iter().peekable();
    while let Some(relocation) = relocations.next() {
        let is_marker = |next: &Relocation| (next.kind, next.offset) == (R_RISCV_RELAX, relocation.offset);
        let is_marked = relocations.next_if(is_marker).is_some() && survey.may_relax();
        let kept = match relocation.kind {
            R_RISCV_ALIGN => align(survey, draft, relocation),
            R_RISCV_PCREL_LO12_I | R_RISCV_PCREL_LO12_S => follow_partner(survey, draft, relocation),
            _ if !is_marked => Some(relocation),
            R_RISCV_CALL | R_RISCV_CALL_PLT => call(survey, draft, relocation),
            R_RISCV_HI20 | R_RISCV_PCREL_HI20 | R_RISCV_TPREL_HI20 | R_RISCV_TPREL_ADD => {
                (!needs_no_high_part(survey, &relocation) || !draft.cut(relocation.offset, 4)).then_some(relocation)
            }
            R_RISCV_LO12_I | R_RISCV_LO12_S | R_RISCV_TPREL_LO12_I | R_RISCV_TPREL_LO12_S => {
                low_part(survey, draft, relocation)
            }
            _ => Some(relocation),
        };
        draft.relocations.extend(kept);
    }
}

/// The addend is the length of the padding, which is a little less than the alignment.
fn align(survey: &Survey, draft: &mut Draft, relocation: Relocation) -> Option<Relocation> {
    let (start, length) = (relocation.offset, u64::from(relocation.addend as u32));
    let alignment = (length + 1).next_power_of_two();
    let needed = draft.moved(start).wrapping_neg() % alignment;
    if needed > length || alignment > survey.alignment() || !draft.cut(start.saturating_add(needed), length - needed) {
        survey.report(start, &format!("the code cannot be aligned to {alignment} bytes; relink with --no-relax"));
        return None;
    }
    for at in (0..needed).step_by(4) {
        draft.put(
            start + at,
            if needed - at < 4 { &const { SHORT_NOP.to_le_bytes() } } else { &const { NOP.to_le_bytes() } },
        );
    }
    None
}

/// `auipc` and `jalr` become `jal`, or for a tail call perhaps `c.j`.
fn call(survey: &Survey, draft: &mut Draft, relocation: Relocation) -> Option<Relocation> {
    const JAL: u32 = 0x6f;
    const SHORT_J: u32 = 0xa001;
    let at = relocation.offset;
    let shorter =
        draft.instruction(at.saturating_add(4)).zip(survey.distance(&relocation)).and_then(|(jalr, distance)| {
            let link_register = jalr & 0xf80;
            if link_register == 0 && distance < NEAR && survey.flags & EF_RISCV_RVC.0 != 0 {
                return Some((SHORT_J, 2, R_RISCV_RVC_JUMP));
            }
            (distance < JUMP_REACH).then_some((JAL | link_register, 4, R_RISCV_JAL))
        });
    match shorter {
        Some((instruction, size, kind)) if draft.cut(at + size, 8 - size) => {
            draft.put(at, &instruction.to_le_bytes()[..size as usize]);
            Some(Relocation { kind, ..relocation })
        }
        _ => Some(relocation),
    }
}

/// The register from which a twelve-bit offset reaches the symbol, with `margin` to spare.
fn base_for(survey: &Survey, relocation: &Relocation, margin: u64) -> Option<u32> {
    let (base, distance) = match relocation.kind {
        R_RISCV_TPREL_HI20 | R_RISCV_TPREL_ADD | R_RISCV_TPREL_LO12_I | R_RISCV_TPREL_LO12_S => {
            (TP, survey.thread_offset(relocation)?)
        }
        _ => (GP, survey.distance_from_global_pointer(relocation)?),
    };
    (distance.saturating_add(margin) < NEAR).then_some(base)
}

/// One `lui` may serve several offsets into a variable, as far as its alignment rules out a carry.
/// They must all be in reach before it can go.
fn needs_no_high_part(survey: &Survey, relocation: &Relocation) -> bool {
    let margin = if relocation.kind == R_RISCV_PCREL_HI20 { 0 } else { survey.alignment_of_symbol(relocation) };
    base_for(survey, relocation, margin).is_some()
}

fn low_part(survey: &Survey, draft: &mut Draft, relocation: Relocation) -> Option<Relocation> {
    Some(base_for(survey, &relocation, 0).map_or(relocation, |base| rebase(draft, relocation, base)))
}

/// If the `auipc` goes, its followers must name the symbol themselves.
fn follow_partner(survey: &Survey, draft: &mut Draft, relocation: Relocation) -> Option<Relocation> {
    let goes = |(high, next): &(Relocation, Option<Relocation>)| {
        let is_marked = next.is_some_and(|next| (next.kind, next.offset) == (R_RISCV_RELAX, high.offset));
        high.kind == R_RISCV_PCREL_HI20 && is_marked && needs_no_high_part(survey, high)
    };
    let Some((high, _)) = survey.partner(&relocation).filter(goes) else { return Some(relocation) };
    let addend = high.addend.wrapping_add(relocation.addend);
    Some(rebase(draft, Relocation { symbol: high.symbol, addend, ..relocation }, GP))
}

fn rebase(draft: &mut Draft, relocation: Relocation, base: u32) -> Relocation {
    if let Some(instruction) = draft.instruction(relocation.offset) {
        draft.put(relocation.offset, &(instruction & !(31 << 15) | base << 15).to_le_bytes());
    }
    let kind = match relocation.kind {
        R_RISCV_LO12_I | R_RISCV_PCREL_LO12_I => R_RISCV_GPREL_I,
        R_RISCV_LO12_S | R_RISCV_PCREL_LO12_S => R_RISCV_GPREL_S,
        kind => kind,
    };
    Relocation { kind, ..relocation }
}
