//! What the output says about itself: the processor features that it supports, the stack that it
//! needs, its identity, and who made it.

use super::Synthetic;
use crate::Link;
use crate::elf::*;
use crate::options::{BuildId, Severity};
use crate::port::PropertyRule;
use base::HashSet;
use std::collections::BTreeMap;

/// A note's three words and its owner's name come before its contents.
pub const NOTE_HEADER_SIZE: u64 = 16;
const NT_PACKAGE_METADATA: u32 = 0xcafe_1a7e;

pub struct Notes {
    /// The bits of the port's features property.
    pub features: u32,
    pub executable_stack: bool,
    properties: Vec<u8>,
    build_id: Vec<u8>,
    package: Vec<u8>,
    signature: Vec<u8>,
}

fn note(owner: &[u8; 4], kind: u32, contents: &[u8]) -> Vec<u8> {
    let mut note = [[4, contents.len() as u32, kind].map(u32::to_le_bytes).as_flattened(), owner, contents].concat();
    note.resize(note.len().next_multiple_of(4), 0);
    note
}

impl Notes {
    pub fn plan(link: &Link) -> Notes {
        let (options, properties) = (&link.options, merge_properties(link));
        let word = link.port.word_size() as usize;
        let entry = |(&property, &value): (&u32, &u32)| {
            [property, 4, value, 0].map(u32::to_le_bytes).as_flattened()[..8 + word].to_vec()
        };
        let entries: Vec<u8> = properties.iter().flat_map(entry).collect();
        Notes {
            features: link.port.features_property.and_then(|property| properties.get(&property)).copied().unwrap_or(0),
            executable_stack: options.executable_stack.unwrap_or_else(|| needs_executable_stack(link)),
            properties: if entries.is_empty() { entries } else { note(b"GNU\0", NT_GNU_PROPERTY_TYPE_0.0, &entries) },
            build_id: match &options.build_id {
                BuildId::None => Vec::new(),
                BuildId::Hash(size) => note(b"GNU\0", NT_GNU_BUILD_ID.0, &vec![0; *size]),
                BuildId::Given(bytes) => note(b"GNU\0", NT_GNU_BUILD_ID.0, bytes),
            },
            package: options
                .package_metadata
                .map_or(Vec::new(), |json| note(b"FDO\0", NT_PACKAGE_METADATA, &[json, b"\0"].concat())),
            signature: if options.is_relocatable() {
                Vec::new()
            } else {
                format!("Linker: {}\0", base::SIGNATURE).into_bytes()
            },
        }
    }

    pub fn contents(&self, section: Synthetic) -> &[u8] {
        match section {
            Synthetic::Properties => &self.properties,
            Synthetic::BuildId => &self.build_id,
            Synthetic::Package => &self.package,
            _ => &self.signature,
        }
    }
}

/// An object that does not say is taken not to need one.
fn needs_executable_stack(link: &Link) -> bool {
    let Some(&(object, _)) = link.notes.stack_requests.iter().find(|(_, is_needed)| *is_needed) else { return false };
    if !link.options.no_stack_warning && !link.options.is_relocatable() {
        let name = link.objects[object].name;
        link.report.warn(format_args!(
            "{name}: requires executable stack (because the .note.GNU-stack section is executable)"
        ));
    }
    true
}

fn properties_in(section: crate::Bytes, word: usize) -> impl Iterator<Item = (u32, u32)> {
    gnu_notes(section, word).filter(|(kind, _)| *kind == NT_GNU_PROPERTY_TYPE_0.0).flat_map(move |(_, mut entries)| {
        std::iter::from_fn(move || {
            let (property, size, value) = (u32_at(entries, 0)?, u32_at(entries, 4)?, u32_at(entries, 8).unwrap_or(0));
            entries = entries.get((8 + size as usize).next_multiple_of(word)..).unwrap_or_default();
            Some((property, value))
        })
    })
}

fn merge_properties(link: &Link) -> BTreeMap<u32, u32> {
    let (port, word) = (link.port, link.port.word_size() as usize);
    let (mut merged, mut holders) = (BTreeMap::new(), HashSet::default());
    for &(object, section) in &link.notes.properties {
        for (property, value) in properties_in(section, word) {
            let Some(rule) = (port.property_rule)(property) else { continue };
            let (bits, count) = merged.entry(property).or_insert((value, 0));
            *bits = if rule == PropertyRule::All { *bits & value } else { *bits | value };
            *count += usize::from(holders.insert((object, property)));
        }
    }
    if let Some(features) = port.features_property.filter(|_| link.options.missing_features != Severity::Ignore) {
        let names = if port.machine == EM_AARCH64 { "BTI and PAC" } else { "IBT and SHSTK" };
        for (_, object) in link.objects.enumerate().filter(|(id, _)| !holders.contains(&(*id, features))) {
            link.report
                .complain(link.options.missing_features, format_args!("{}: missing {names} properties", object.name));
        }
    }
    merged.retain(|property, (_, count)| {
        *count == link.objects.len() || (port.property_rule)(*property) == Some(PropertyRule::Any)
    });
    let forced = link.options.forced_properties.iter();
    for &(property, bits) in forced.filter(|(property, _)| (port.property_rule)(*property).is_some()) {
        merged.entry(property).or_default().0 |= bits;
    }
    merged.into_iter().map(|(property, (bits, _))| (property, bits)).filter(|(_, bits)| *bits != 0).collect()
}
