//! A build in, an account of it out: one page that shows every stage, a few lines for a terminal, or gcc's
//! tree dumps.
//!
//! Nothing here repeats a stage's work. The driver shows an [`Audience`] what passes from stage to stage as the
//! real build runs, and the linker gives its own account at the end. This crate matches those up by source line.
//! The page's HTML, styles and script are in `page/`, and `page/data.js` describes what it is given.

mod audience;
mod dump;
mod json;
mod outline;
mod page;
mod program;
mod summary;
mod unit;

pub use audience::Audience;
pub use dump::{Dump, DumpKind, DumpRequest};
pub use unit::{Recorder, Unit};

use program::Program;
use target::Target;

/// All that is known of one build.
pub struct Explanation {
    target: &'static Target,
    command: String,
    units: Vec<Unit>,
    program: Option<Program>,
    messages: String,
    has_failed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Preprocess,
    Compile,
    Assemble,
    Link,
}

impl Explanation {
    pub fn new(target: &'static Target, command: String) -> Explanation {
        Explanation { target, command, units: Vec::new(), program: None, messages: String::new(), has_failed: false }
    }

    pub fn add_unit(&mut self, unit: Unit) {
        self.units.push(unit);
    }

    /// `objects` are the names that the linker knows the units by.
    pub fn add_link(&mut self, account: &link::Account, objects: &[std::path::PathBuf]) {
        let program = Program::new(account);
        for (unit, object) in self.units.iter_mut().zip(objects) {
            unit.follow_into(&program, account, object);
        }
        self.program = Some(program);
    }

    /// Whether any stage has run. None does if the command line is refused, or only asks a question.
    pub fn has_started(&self) -> bool {
        !self.units.is_empty() || self.program.is_some()
    }

    /// The user's files that the build read.
    pub fn files(&self) -> impl Iterator<Item = &std::path::Path> {
        self.units.iter().flat_map(|unit| unit.source.paths())
    }

    /// `messages` is all that the build wrote to standard error.
    pub fn conclude(&mut self, messages: &[u8], has_failed: bool) {
        (self.messages, self.has_failed) = (text(messages), has_failed);
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// At most `most` characters of `text`, and an ellipsis for the rest.
fn abridged(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// JavaScript's numbers cannot hold every address.
fn hex(number: u64) -> String {
    format!("{number:x}")
}
