//! `SHF_LINK_ORDER`: sections that describe others, and must come in the order of what they
//! describe. ARM's unwinder, for one, does a binary search in such a table.

use super::{Content, Layout, Part};
use crate::Link;
use crate::script::{OutputId, RuleId};

/// Where a part is: its run, and its position there.
type Place = (RuleId, usize);

impl Layout {
    /// Sorts them by the addresses of the last pass. Returns whether any has moved.
    pub(super) fn follow_link_order(&mut self, link: &mut Link) -> bool {
        let ordered: Vec<OutputId> = self.outputs.ids().filter(|id| self.outputs[*id].has_link_order).collect();
        ordered.into_iter().fold(false, |has_moved, output| self.sort_descriptions(link, output) | has_moved)
    }

    /// They trade places among themselves, so the output section's other parts stay where they are.
    fn sort_descriptions(&mut self, link: &mut Link, output: OutputId) -> bool {
        let parts_of =
            |&rule: &RuleId| self.runs[rule].parts.iter().zip(0..).map(move |(part, at)| ((rule, at), *part));
        let with_address = |(place, part)| Some((place, (self.described_address(link, &part)?, part)));
        let (places, mut parts): (Vec<Place>, Vec<(u64, Part)>) =
            self.outputs[output].runs.iter().flat_map(parts_of).filter_map(with_address).unzip();
        if parts.is_sorted_by_key(|(address, _)| *address) {
            return false;
        }
        parts.sort_by_key(|(address, _)| *address);
        places.into_iter().zip(parts).for_each(|(place, (_, part))| self.put(link, place, part));
        true
    }

    fn described_address(&self, link: &Link, part: &Part) -> Option<u64> {
        let Content::Input(id) = part.content else { return None };
        Some(self.start_of(link.objects[id.object].described_by(id.index)?)?.address)
    }

    fn put(&mut self, link: &mut Link, (rule, position): Place, part: Part) {
        let run = &mut self.runs[rule];
        run.parts[position] = part;
        run.alignment = run.alignment.max(1 << part.alignment_power);
        run.laid_out_for = None;
        if let Content::Input(id) = part.content {
            link.objects[id.object].sections[id.index as usize].rule = Some(rule);
        }
    }
}
