//! The entries that close the ranges of ARM's unwind index.

use super::Addition;
use crate::Link;
use crate::elf::SHT_ARM_EXIDX;
use crate::image::Image;
use crate::input::object::SectionId;
use crate::layout::{Content, Layout};
use base::HashMap;

impl Layout {
    /// Ends each stretch of code that the unwind index describes.
    pub(super) fn close_unwind_ranges(&mut self, link: &Link) -> bool {
        let indices = self.order.iter().filter(|id| self.outputs[**id].header.kind == SHT_ARM_EXIDX);
        let with_code = |id: SectionId| (SectionId { index: link.objects[id.object].header(id.index).link, ..id }, id);
        let tables: HashMap<SectionId, SectionId> = indices.flat_map(|id| self.inputs_of(*id)).map(with_code).collect();
        let table_of = |(_, content): (u64, Content)| tables.get(&content.input()?).copied();
        let described: Vec<_> = self.code_parts().into_iter().map(table_of).collect();
        let last_tables = described.split(Option::is_none).filter_map(|stretch| *stretch.last()?);
        last_tables.fold(false, |has_grown, table| self.append_once(link, table, Addition::CannotUnwind) | has_grown)
    }
}

/// An entry is the 31-bit distance to some code, and then how to unwind from there on.
pub(super) fn cannot_unwind(image: &Image, table: SectionId, address: u64) -> [u32; 2] {
    const EXIDX_CANTUNWIND: u32 = 1;
    let code = image.link.objects[table.object].described_by(table.index).copied().unwrap_or_default();
    let end = image.layout.start_of(&code).unwrap_or_default().offset(code.size).address;
    [end.wrapping_sub(address) as u32 & 0x7fff_ffff, EXIDX_CANTUNWIND]
}
