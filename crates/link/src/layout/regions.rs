//! `MEMORY` and `AT`: which region a section takes its room from, and where it is loaded.

use super::addresses::Pass;
use super::{Region, align};
use crate::Bytes;
use crate::elf::{SHF_EXECINSTR, SHF_WRITE, SHT_NOBITS, SectionHeader};
use crate::report::text;
use crate::script::{OutputDescription, OutputId, Script};
use std::mem::replace;

/// Where a section went, which the next one follows unless the script says otherwise.
#[derive(Default)]
pub struct Placement {
    region: Option<usize>,
    load_region: Option<usize>,
    /// Its load address less its address.
    pub load_offset: u64,
}

impl Pass<'_> {
    pub(super) fn define_regions(&mut self, script: &Script) {
        for (index, region) in script.regions.iter().enumerate() {
            let (origin, length) = (self.number(&region.origin), self.number(&region.length));
            let region = Region { name: region.name, origin, length, next: origin, load_offset: 0 };
            self.layout.regions.truncate(index);
            self.layout.regions.push(region);
        }
        self.layout.region_aliases.clone_from(&script.region_aliases);
    }

    pub fn region_named(&mut self, name: Bytes) -> Option<usize> {
        let name =
            self.layout.region_aliases.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, region)| region);
        let found = self.layout.regions.iter().position(|region| region.name == name);
        if found.is_none() {
            self.outcome.errors.push(format!("memory region `{}' not declared", text(name)));
        }
        found
    }

    /// The region that the script names, or else the first whose attributes suit the section.
    pub(super) fn region_for(&mut self, script: &Script, id: OutputId) -> Option<usize> {
        let description = &script.outputs[id];
        if let Some(name) = description.region {
            return self.region_named(name);
        } else if description.address.is_some() {
            return None;
        }
        let header = &self.layout.outputs[id].header;
        let inherited = self.previous.region.filter(|_| description.is_orphan);
        inherited
            .or_else(|| script.regions.iter().position(|region| suits(region.attributes, header)))
            .or(self.previous.region)
    }

    /// Chooses the load address, and takes the room from the regions. `padding` is what aligning the
    /// section's address added, or `None` if the address was given.
    pub(super) fn load(
        &mut self,
        description: &OutputDescription,
        id: OutputId,
        region: Option<usize>,
        padding: Option<u64>,
    ) {
        let (header, takes_no_room) = (self.layout.outputs[id].header, self.layout.outputs[id].takes_no_room());
        let follows_on = description.address.is_none() && description.load_address.is_none();
        let inherited = self.previous.load_region.filter(|_| follows_on && region == self.previous.region);
        let load_region = description.load_region.and_then(|name| self.region_named(name)).or(inherited);
        let load_address = match (&description.load_address, load_region) {
            (Some(address), _) => self.number(address),
            (None, Some(other)) if load_region != region => {
                match padding.filter(|_| description.pads_load_address_alike) {
                    Some(padding) => self.layout.regions[other].next.wrapping_add(padding),
                    None => align(self.layout.regions[other].next, header.alignment),
                }
            }
            _ if padding.is_none() => header.address,
            _ => header.address.wrapping_add(
                region.map_or(self.previous.load_offset, |region| self.layout.regions[region].load_offset),
            ),
        };
        self.outcome.is_settled &= replace(&mut self.layout.outputs[id].load_address, load_address) == load_address;
        self.previous = Placement { region, load_region, load_offset: load_address.wrapping_sub(header.address) };
        if let Some(region) = region.filter(|_| !takes_no_room) {
            self.layout.regions[region].load_offset = self.previous.load_offset;
            self.occupy(region, header.address, header.size, description.name);
        }
        if let Some(region) = load_region.filter(|_| header.kind != SHT_NOBITS && load_region != region) {
            self.occupy(region, load_address, header.size, description.name);
        }
    }

    fn occupy(&mut self, region: usize, start: u64, size: u64, section: Bytes) {
        let region = &mut self.layout.regions[region];
        region.next = start.wrapping_add(size);
        let (section, name) = (text(section), text(region.name));
        if start < region.origin {
            self.outcome
                .errors
                .push(format!("address {start:#x} of section `{section}' is not within region `{name}'"));
        } else if let Some(excess @ 1..) = region.next.wrapping_sub(region.origin).checked_sub(region.length) {
            self.outcome
                .errors
                .push(format!("section `{section}' will not fit in region `{name}': it overflowed by {excess} bytes"));
        }
    }
}

/// Attributes such as `rx` or `w!x` list what a section may be, and after `!` what it may not.
fn suits(attributes: Bytes, header: &SectionHeader) -> bool {
    let has = |attribute: &u8| match attribute.to_ascii_lowercase() {
        b'r' => !header.flags.contains(SHF_WRITE),
        b'w' => header.flags.contains(SHF_WRITE),
        b'x' => header.flags.contains(SHF_EXECINSTR),
        b'i' | b'l' => header.kind != SHT_NOBITS,
        other => other == b'a',
    };
    let mut halves = attributes.splitn(2, |byte| *byte == b'!').map(|half| half.iter().any(has));
    halves.next() == Some(true) && halves.next() != Some(true)
}
