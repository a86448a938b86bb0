//! What to do about a link that has gone wrong.
//!
//! An error says what GNU ld would say, and a note from here follows it with the likely cure. All
//! of this runs only once the link has failed, except for [`agreement`], which looks for mistakes
//! that would otherwise link.

pub mod agreement;
mod duplicate;
mod installed;
pub mod lines;
mod undefined;

pub use duplicate::cure_for_duplicate;
pub use undefined::explain_undefined;

use crate::Bytes;
use crate::input::object::Object;
use crate::report::text;
use base::declarations::{self, Record, Role};
use std::fmt;

/// A record that the compiler left, with its file.
#[derive(Clone, Copy)]
struct Declaration {
    file: Bytes,
    record: Record<'static>,
}

impl fmt::Display for Declaration {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", text(self.file), self.record.line)
    }
}

fn declarations_in(section: Bytes) -> impl Iterator<Item = Declaration> {
    declarations::read(section).map(|(file, record)| Declaration { file, record })
}

impl Object {
    fn section_named(&self, name: &str) -> Option<u32> {
        (0..self.sections.len() as u32).find(|index| self.section_name(*index) == name.as_bytes())
    }

    fn declaration(&self, name: &[u8], role: Role) -> Option<Declaration> {
        let (section, key) = (self.contents(self.section_named(declarations::SECTION)?), declarations::key_of(name));
        declarations_in(section).find(|found| (found.record.key, found.record.role) == (key, role))
    }
}
