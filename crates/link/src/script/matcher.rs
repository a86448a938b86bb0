//! Finding the first rule of a script that matches a section.

use super::Pattern;
use super::{RuleId, Script};
use crate::Bytes;
use crate::elf::SectionFlags;
use crate::input::FileName;

/// The script's section patterns, sorted by the byte after the leading dot so that few are tried.
pub struct Matcher<'a> {
    pub script: &'a Script,
    buckets: [Vec<(Pattern, RuleId, u32)>; Matcher::BUCKETS],
}

impl<'a> Matcher<'a> {
    const BUCKETS: usize = 32;

    pub fn new(script: &'a Script) -> Matcher<'a> {
        let mut buckets: [Vec<_>; Matcher::BUCKETS] = Default::default();
        for (id, rule) in script.rules.enumerate() {
            for (position, pattern) in (0..).zip(&rule.sections) {
                let entry = (pattern.name, id, position);
                match pattern.name.prefix() {
                    [] | [_] => buckets.iter_mut().for_each(|bucket| bucket.push(entry)),
                    prefix => buckets[Matcher::bucket_of(prefix)].push(entry),
                }
            }
        }
        Matcher { script, buckets }
    }

    fn bucket_of(name: &[u8]) -> usize {
        name.get(1).map_or(0, |byte| usize::from(*byte) % Matcher::BUCKETS)
    }

    pub fn find(&self, file: FileName, name: Bytes, flags: SectionFlags) -> Option<RuleId> {
        let mut named = self.buckets[Matcher::bucket_of(name)].iter().filter(|(pattern, ..)| pattern.matches(name));
        let found = named.find(|&&(_, id, position)| {
            let rule = &self.script.rules[id];
            flags.contains(rule.required_flags)
                && !flags.intersects(rule.forbidden_flags)
                && matches_file(&rule.files, file)
                && !rule.sections[position as usize].excluded_files.iter().any(|pattern| matches_file(pattern, file))
        });
        found.map(|(_, id, _)| *id)
    }
}

/// A pattern may be `archive:member`, with either half left empty.
fn matches_file(pattern: &Pattern, file: FileName) -> bool {
    if pattern.matches_all() {
        return true;
    }
    let Some(colon) = memchr::memchr(b':', pattern.text) else {
        return pattern.matches(file.path) || file.member.is_some_and(|member| pattern.matches(member));
    };
    let (archive, object) = (Pattern::new(&pattern.text[..colon]), Pattern::new(&pattern.text[colon + 1..]));
    match file.member {
        Some(member) => archive.matches(file.path) && (object.text.is_empty() || object.matches(member)),
        None => archive.text.is_empty() && object.matches(file.path),
    }
}
