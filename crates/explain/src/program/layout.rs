//! How input sections merged into output sections, and those into the segments that are mapped.

use crate::json::{Json, json};
use crate::{hex, text};
use binary::elf::{Elf, PF_R, PF_W, PF_X, Section, Segment};
use link::Account;
use link::account::Contribution;

/// Offsets count from the start of whatever holds the thing.
pub fn json(elf: &Elf, segments: &[Segment], account: &Account) -> Json {
    let section_json = |segment: &Segment, section: &Section| {
        let part = |Contribution { file, section: name, address, size }| {
            json!({
                "file": file,
                "name": name,
                "offset": address.wrapping_sub(section.address),
                "size": size,
            })
        };
        json!({
            "name": text(section.name),
            "address": hex(section.address),
            "offset": section.address - segment.address,
            "size": section.size,
            "parts": account.contributions(section.index).into_iter().map(part).collect::<Json>(),
        })
    };
    let segment_json = |segment: &Segment| {
        let sections = elf.sections.iter().filter(|section| section.size > 0 && segment.contains(section));
        let rights = [(PF_R, "read"), (PF_W, "write"), (PF_X, "execute")];
        let granted = rights.iter().filter(|(flag, _)| segment.flags.contains(*flag));
        json!({
            "address": hex(segment.address),
            "offset": segment.address.wrapping_sub(segments[0].address),
            "size": segment.memory_size,
            "hasHeaders": segment.offset == 0,
            "rights": granted.map(|right| right.1).collect::<Json>(),
            "sections": sections.map(|section| section_json(segment, section)).collect::<Json>(),
        })
    };
    segments.iter().map(segment_json).collect()
}
