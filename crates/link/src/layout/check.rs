//! The mistakes that show only once everything has an address.

use super::{Layout, Output};
use crate::elf::SHT_NOBITS;
use crate::report::text;
use crate::symbols::{Definition, Landmark, Marks};
use crate::{LARGEST_SIZE, Link};

impl Layout {
    pub(super) fn check(&self, link: &Link) {
        self.check_extents(link);
        self.check_file_header(link);
        if !link.options.allow_overlap && !link.options.is_relocatable() {
            self.check_overlaps(link);
        }
    }

    fn kept(&self) -> impl Iterator<Item = &Output> {
        self.order.iter().map(|id| &self.outputs[*id])
    }

    fn check_extents(&self, link: &Link) {
        let limit = u64::MAX >> (64 - 8 * link.port.word_size());
        for Output { name, header, .. } in self.kept() {
            let last = header.address.checked_add(header.size.saturating_sub(1));
            if header.size > 64 * LARGEST_SIZE || last.is_none_or(|last| last > limit) {
                link.report.error(format_args!("section {} does not fit in the address space", text(name)));
            }
        }
    }

    fn check_file_header(&self, link: &Link) {
        let Some(symbol) = link.symbols.find(b"__ehdr_start").map(|id| &link.symbols[id]) else { return };
        let is_ours = symbol.definition == Definition::Landmark(Landmark::FileHeader);
        if is_ours && symbol.marks.contains(Marks::REQUIRED) && self.header_address.is_none() {
            link.report.error("undefined reference to `__ehdr_start': no segment loads the file header");
        }
    }

    /// Sections that are loaded at different places may share an address, as overlays do.
    fn check_overlaps(&self, link: &Link) {
        let loaded = || self.kept().filter(|output| output.is_loaded() && !output.takes_no_room());
        let stored = loaded().filter(|output| output.header.kind != SHT_NOBITS);
        let in_place = loaded().filter(|output| output.load_address == output.header.address);
        let overlap = |pair: &&[&Output]| pair[1].load_address - pair[0].load_address < pair[0].header.size;
        for mut sections in [stored.collect::<Vec<_>>(), in_place.collect()] {
            sections.sort_by_key(|output| output.load_address);
            if let Some([first, second]) = sections.windows(2).find(overlap) {
                let (first, address, second) = (text(first.name), second.load_address, text(second.name));
                return link.report.error(format_args!("section {second} at {address:#x} overlaps section {first}"));
            }
        }
    }
}
