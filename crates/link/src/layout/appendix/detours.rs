//! Moving one instruction out of a sequence that a processor gets wrong at the end of a page.

use super::Addition;
use crate::Link;
use crate::input::object::{Form, SectionId};
use crate::layout::{Content, Layout};
use crate::port::{Erratum, PAGE};
use base::HashMap;

impl Layout {
    pub(super) fn add_detours(&mut self, link: &Link, erratum: &Erratum) -> bool {
        let mut has_grown = false;
        for (address, content) in self.code_parts() {
            let Content::Input(id) = content else { continue };
            for offset in afflicted(link, erratum, id, address) {
                has_grown |= self.append_once(link, id, Addition::Detour(offset));
            }
        }
        has_grown
    }
}

/// The offsets of the instructions that must leave a section, if it is at `address`.
fn afflicted(link: &Link, erratum: &Erratum, id: SectionId, address: u64) -> Vec<u64> {
    let (object, section) = (&link.objects[id.object], link.section(id));
    let code = object.contents(id.index);
    let find = |start: u64| Some(start + (erratum.find)(code.get(start as usize..)?)?);
    let page_ends = [8, 4]
        .map(|before| (address.wrapping_add(before).wrapping_neg() % PAGE..code.len() as u64).step_by(PAGE as usize));
    let suspects: HashMap<u64, u64> =
        page_ends.into_iter().flatten().filter_map(|start| Some((start, find(start)?))).collect();
    if suspects.is_empty() || section.form != Form::Plain || link.runs_on(id) {
        return Vec::new();
    }
    // Data among the code may look the same, but has no relocation where the sequence does.
    object.relocations(id.index).iter().filter_map(|relocation| suspects.get(&relocation.offset).copied()).collect()
}

/// Puts a jump in place of the instruction at `from`. Returns that instruction, and the jump back.
pub(super) fn detour(link: &Link, host: SectionId, from: u64, to: u64, output: &mut [u8]) -> [u32; 2] {
    let jump = |distance| link.port.extras.erratum.as_ref().and_then(|erratum| (erratum.jump)(distance));
    let distance = (to - from) as i64;
    let (Some(out), Some(back), Some(place)) =
        (jump(distance), jump(-distance), output[from as usize..].first_chunk_mut())
    else {
        link.report.error(format_args!("{}: the section is too long to avoid an erratum", link.place(host, from)));
        return [0; 2];
    };
    [u32::from_le_bytes(std::mem::replace(place, out.to_le_bytes())), back]
}
