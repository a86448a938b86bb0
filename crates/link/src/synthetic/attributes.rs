//! Build attributes: what an object assumes of the processor and of its callers.
//!
//! The section is a version letter, then a block for each vendor, in which a block for the whole
//! file holds pairs of a tag and a value. The output gets one list that covers all the inputs. Code
//! that passes floating-point arguments in different registers would link and then go wrong, so
//! that is checked here too.

use crate::elf::{FileHeader, SHF_EXECINSTR, SectionType, string_at, u32_at};
use crate::input::FileName;
use crate::input::object::Object;
use crate::port::{Abi, Agreement};
use crate::report::text;
use crate::{Bytes, Link};
use gimli::leb128;
use std::collections::BTreeMap;

/// ARM and RISC-V both use this number.
pub const SHT_ATTRIBUTES: SectionType = SectionType(0x7000_0003);
const VERSION: u8 = b'A';
const WHOLE_FILE: u8 = 1;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Number(u64),
    Text(String),
}

impl Value {
    pub fn number(value: Option<&Value>) -> u64 {
        if let Some(Value::Number(number)) = value { *number } else { 0 }
    }
}

pub type Attributes = BTreeMap<u64, Value>;

#[derive(Default)]
pub struct Merged {
    /// For the file header.
    pub flags: u32,
    pub section: Vec<u8>,
}

pub fn merge(link: &Link) -> Merged {
    let Some(abi) = &link.port.extras.abi else { return Merged::default() };
    let (mut merged, mut any_flags) = (None::<Attributes>, 0);
    let mut convention = Convention { link, first: None };
    let mut sections = link.notes.attributes.iter().peekable();
    for (id, object) in link.objects.enumerate() {
        let section = std::iter::from_fn(|| sections.next_if(|(holder, _)| *holder == id)).last();
        let attributes = section.and_then(|(_, section)| parse(abi, section));
        if has_code(object) {
            let flags = FileHeader::flags_of(object.file.bytes);
            convention.check(object.name, (abi.convention)(flags, attributes.as_ref().unwrap_or(&Attributes::new())));
            any_flags |= flags;
        }
        merged = match (merged, attributes) {
            (Some(left), Some(right)) if left != right => {
                check_agreement(link, abi, object.name, [&left, &right]);
                Some(combine(abi, &left, &right))
            }
            (left, right) => left.or(right),
        };
    }
    for (_, library) in link.needed_libraries() {
        convention.check(library.name, (abi.convention)(library.flags(), &Attributes::new()));
    }
    if !link.objects.iter().any(has_code) {
        any_flags = link.objects.iter().map(|object| FileHeader::flags_of(object.file.bytes)).max().unwrap_or(0);
    }
    Merged {
        flags: (abi.flags)(any_flags, convention.first.map(|(_, name)| name), link.options.is_relocatable()),
        section: merged.map_or(Vec::new(), |merged| write(abi, &merged)),
    }
}

fn has_code(object: &Object) -> bool {
    object.sections.iter().any(|section| section.flags().contains(SHF_EXECINSTR) && section.size > 0)
}

struct Convention<'a> {
    link: &'a Link,
    /// The first file that has one.
    first: Option<(FileName, &'static str)>,
}

impl Convention<'_> {
    fn check(&mut self, file: FileName, convention: Option<&'static str>) {
        let Some(convention) = convention else { return };
        let (first, expected) = *self.first.get_or_insert((file, convention));
        if convention != expected && !self.link.options.allow_mismatch {
            let message = format!("{file}: it uses the {convention} ABI, but {first} uses the {expected} ABI");
            self.link.report.error(message);
        }
    }
}

fn check_agreement(link: &Link, abi: &Abi, file: FileName, both: [&Attributes; 2]) {
    for Agreement { tag, what, rivals, warning } in abi.agreements.iter().filter(|_| !link.options.allow_mismatch) {
        let [ours, theirs] = both.map(|attributes| Value::number(attributes.get(tag)));
        if ours != theirs && rivals.contains(&ours) && rivals.contains(&theirs) {
            let message = format!("{file}: its {what} differs from that of the objects before it");
            match warning {
                None => link.report.error(message),
                Some(warning) if !link.options.silenced.contains(warning) => link.report.warn(message),
                Some(_) => {}
            }
        }
    }
}

fn combine(abi: &Abi, left: &Attributes, right: &Attributes) -> Attributes {
    let merge = |&tag: &u64| Some((tag, (abi.merge)(tag, left.get(&tag), right.get(&tag))?));
    left.keys().chain(right.keys()).filter_map(merge).collect()
}

/// `None` if the section has nothing that is understood.
fn parse(abi: &Abi, section: Bytes) -> Option<Attributes> {
    let mut rest = section.strip_prefix(&[VERSION])?;
    let mut vendors = std::iter::from_fn(|| rest.split_off(..u32_at(rest, 0)? as usize)?.get(4..));
    let block = vendors.find_map(|block| block.strip_prefix(abi.vendor.as_bytes())?.strip_prefix(b"\0"))?;
    let pairs = block.get(5..u32_at(block, 1)? as usize).filter(|_| block[0] == WHOLE_FILE)?;
    let (mut pairs, mut attributes) = (gimli::EndianSlice::new(pairs, gimli::LittleEndian), Attributes::new());
    while let Ok(tag) = leb128::read::unsigned(&mut pairs) {
        let value = if (abi.is_text)(tag) {
            let string = string_at(pairs.slice(), 0);
            gimli::Reader::skip(&mut pairs, string.len() + 1).ok()?;
            Value::Text(text(string).into())
        } else {
            Value::Number(leb128::read::unsigned(&mut pairs).ok()?)
        };
        attributes.insert(tag, value);
    }
    Some(attributes)
}

fn write(abi: &Abi, attributes: &Attributes) -> Vec<u8> {
    let mut pairs = Vec::new();
    for (&tag, value) in attributes {
        pairs.extend(leb128::write::Leb128::unsigned(tag).bytes());
        match value {
            Value::Number(number) => pairs.extend(leb128::write::Leb128::unsigned(*number).bytes()),
            Value::Text(text) => pairs.extend(text.bytes().chain([0])),
        }
    }
    let file = [&[WHOLE_FILE][..], &(pairs.len() as u32 + 5).to_le_bytes(), &pairs].concat();
    let size = (4 + abi.vendor.len() + 1 + file.len()) as u32;
    [&[VERSION][..], &size.to_le_bytes(), abi.vendor.as_bytes(), b"\0", &file].concat()
}
