//! The dynamic section: tagged values that tell the loader which libraries a file needs and where
//! its tables are. It is found as the loader finds it, so files without sections are read too.

use super::*;

#[derive(Default)]
pub struct Dynamic<'a> {
    pub offset: u64,
    /// Up to and including `DT_NULL`; empty if the file is not dynamic.
    pub entries: Vec<(DynamicTag, u64)>,
    pub strings: &'a [u8],
}

impl<'a> Dynamic<'a> {
    pub fn values(&self, tag: DynamicTag) -> impl Iterator<Item = u64> {
        self.entries.iter().filter(move |entry| entry.0 == tag).map(|entry| entry.1)
    }

    pub fn value(&self, tag: DynamicTag) -> Option<u64> {
        self.values(tag).next()
    }

    /// The values of a tag whose values are strings.
    pub fn names(&self, tag: DynamicTag) -> impl Iterator<Item = &'a [u8]> {
        self.values(tag).map(|offset| string_at(self.strings, offset))
    }

    pub fn has_flag(&self, flag: DynamicFlags1) -> bool {
        self.value(DT_FLAGS_1).is_some_and(|flags| flags & flag.0 != 0)
    }
}

impl<'a> Elf<'a> {
    pub fn dynamic(&self) -> Result<Dynamic<'a>> {
        // A separate debug file keeps the headers, but not the contents.
        let is_hollow = || self.section_named(b".dynamic").is_some_and(|section| !section.has_contents());
        let Some(segment) = self.segment_of_kind(PT_DYNAMIC).filter(|_| !is_hollow()) else {
            return Ok(Dynamic::default());
        };
        let mut dynamic = Dynamic { offset: segment.offset, ..Dynamic::default() };
        let mut words = self.words(self.range(segment.offset, segment.file_size)?);
        while let (Some(tag), Some(value)) = (words.next(), words.next()) {
            dynamic.entries.push((DynamicTag(tag as i64), value));
            if tag == 0 {
                break;
            }
        }
        dynamic.strings = dynamic.value(DT_STRTAB).and_then(|address| self.bytes_at(address)).unwrap_or_default();
        Ok(dynamic)
    }
}
