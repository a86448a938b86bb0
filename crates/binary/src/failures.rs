//! Errors that name their file, and going on after one.

use crate::Text;
use base::{Error, Result, error};
use std::io::Write;
use std::path::Path;

/// Reports errors as they happen, so that one bad file does not hide the others.
pub struct Failures {
    tool: &'static str,
    any: bool,
}

impl Failures {
    pub fn new(tool: &'static str) -> Failures {
        Failures { tool, any: false }
    }

    /// Prints the error in `result`, if there is one, after what `out` holds.
    pub fn check(&mut self, out: &mut Text, result: Result<()>) {
        self.any |= result.is_err();
        if let Err(Error::Message(message)) = result {
            out.remark(self.tool, format_args!("error: {message}"));
        }
    }

    pub fn finish(self) -> Result<()> {
        if self.any { Err(Error::Reported) } else { Ok(()) }
    }
}

impl Text {
    /// Prints a line on standard error, in its place among the lines of output.
    pub fn remark(&mut self, tool: &str, message: std::fmt::Arguments) {
        self.flush();
        // There is nowhere left to report a failure to write this.
        _ = std::io::stderr().write_all(format!("{tool}: {message}\n").as_bytes());
    }
}

/// Puts a file's name in front of an error.
pub fn in_file(path: &Path) -> impl Fn(Error) -> Error {
    move |cause| match cause {
        Error::Message(message) => error!("{}: {message}", path.display()),
        Error::Reported => cause,
    }
}

/// Puts `ARCHIVE(MEMBER)` in front of an error.
pub fn in_member(archive: &Path, member: &Path) -> impl Fn(Error) -> Error {
    move |cause| error!("{}({}): {cause}", archive.display(), member.display())
}
