//! The code of the PLT, as a port describes it.

use crate::elf::DynamicTag;

pub struct PltStyle {
    pub header_size: u64,
    pub write_header: fn(code: &mut [u8], address: u64, got_plt: u64),
    pub entry_size: u64,
    pub write_entry: fn(code: &mut [u8], &PltEntry),
    /// Where an entry's slot points before the loader has bound it, from the start of the entry.
    /// Without one, it points at the header.
    pub unbound_offset: Option<u64>,
    /// Where a pointer to an IFUNC points, from the start of its entry, which is where calls go.
    pub pointer_offset: u64,
    /// The words at the start of `.got.plt` that are for the loader.
    pub reserved_slots: u64,
    /// What tells other tools that the PLT has this form.
    pub tag: Option<DynamicTag>,
    /// If there is one, calls go to a second table, and the first serves only for lazy binding.
    pub write_second_entry: Option<fn(code: &mut [u8], &PltEntry)>,
}

impl PltStyle {
    pub(super) const USUAL: PltStyle = PltStyle {
        header_size: 0,
        write_header: |_, _, _| {},
        entry_size: 0,
        write_entry: |_, _| {},
        unbound_offset: None,
        pointer_offset: 0,
        reserved_slots: 3,
        tag: None,
        write_second_entry: None,
    };
}

pub struct PltEntry {
    pub index: u32,
    pub address: u64,
    pub header: u64,
    pub slot: u64,
    pub got_plt: u64,
    /// Whether it is for an IFUNC of this module, and so is never bound lazily.
    pub is_indirect: bool,
}
