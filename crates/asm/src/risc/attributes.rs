//! Build attributes: what an ARM or RISC-V object needs of the processor, and which conventions it follows. The
//! linker checks that its inputs agree.

use crate::object::{ObjectWriter, SectionSpecification, write_leb128};
use base::Result;
use object::elf::SectionType;
use std::collections::BTreeMap;

/// `SHT_ARM_ATTRIBUTES` and `SHT_RISCV_ATTRIBUTES`
const SECTION_TYPE: SectionType = SectionType(0x7000_0003);
const FORMAT_VERSION: u8 = b'A';
/// The attributes that follow are about the whole file.
const TAG_FILE: u8 = 1;

#[derive(Clone, PartialEq, Eq)]
pub enum Attribute {
    Number(u32),
    Text(Vec<u8>),
}

#[derive(Default)]
pub struct Attributes(BTreeMap<u32, Attribute>);

impl Attributes {
    pub fn set(&mut self, tag: u32, attribute: Attribute) {
        self.0.insert(tag, attribute);
    }

    /// What the source says outright outranks what the assembler works out.
    pub fn set_default(&mut self, tag: u32, attribute: Attribute) {
        self.0.entry(tag).or_insert(attribute);
    }
}

impl ObjectWriter {
    /// An attribute that is left out counts as zero.
    pub(crate) fn write_attributes(&mut self, section: &[u8], vendor: &[u8]) -> Result<()> {
        let mut list = Vec::new();
        for (&tag, attribute) in self.risc.attributes.0.iter().filter(|entry| *entry.1 != Attribute::Number(0)) {
            write_leb128(&mut list, false, tag.into(), 1);
            match attribute {
                Attribute::Number(number) => write_leb128(&mut list, false, (*number).into(), 1),
                Attribute::Text(text) => list.extend(text.iter().chain(b"\0")),
            }
        }
        // Each length counts itself, and the inner one its tag too.
        let of_file = [&[TAG_FILE][..], &(5 + list.len() as u32).to_le_bytes(), &list].concat();
        let length = (4 + vendor.len() + 1 + of_file.len()) as u32;
        self.switch_to(&SectionSpecification { name: section, kind: Some(SECTION_TYPE), ..Default::default() });
        self.bytes(&[&[FORMAT_VERSION][..], &length.to_le_bytes(), vendor, b"\0", &of_file].concat())
    }
}
