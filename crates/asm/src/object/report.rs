//! Errors and warnings, in GNU as's form: `file:line: Error: message`.

use crate::options::Warnings;
use base::name::{Name, Names};
use base::{Error, Result};
use std::fmt::Display;

/// After this many errors, the rest are not worth reading.
const MOST_ERRORS: u32 = 1000;

/// A line of assembly source. What the code generator writes has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub file: Option<Name>,
    pub line: u32,
}

pub struct Report {
    /// The line that is being read.
    pub origin: Origin,
    pub files: Names,
    warnings: Warnings,
    errors: u32,
}

impl Report {
    pub fn new(warnings: Warnings) -> Report {
        Report { origin: Origin::default(), files: Names::default(), warnings, errors: 0 }
    }

    #[cold]
    pub fn error(&mut self, message: impl Display) {
        self.error_at(self.origin, message);
    }

    #[cold]
    pub fn error_at(&mut self, origin: Origin, message: impl Display) {
        if !self.has_given_up() {
            self.print(origin, "Error", &message);
            self.errors += 1;
        }
    }

    #[cold]
    pub fn warn(&mut self, message: impl Display) {
        match self.warnings {
            Warnings::Shown => self.print(self.origin, "Warning", &message),
            Warnings::Hidden => {}
            Warnings::Fatal => self.error(message),
        }
    }

    /// Reports an error after which there is no point in reading on.
    #[cold]
    pub fn give_up(&mut self, message: impl Display) {
        self.error(message);
        self.errors = MOST_ERRORS;
    }

    #[inline]
    pub fn has_given_up(&self) -> bool {
        self.errors >= MOST_ERRORS
    }

    pub fn status(&self) -> Result<()> {
        if self.errors == 0 { Ok(()) } else { Err(Error::Reported) }
    }

    fn print(&self, origin: Origin, severity: &str, message: &dyn Display) {
        let place = origin.file.map_or("as".into(), |file| format!("{}:{}", self.files.show(file), origin.line));
        base::stderr::print(format!("{place}: {severity}: {message}\n"));
    }
}
