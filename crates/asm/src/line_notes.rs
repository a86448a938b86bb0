//! Which source line each stretch of assembly text came from, noted beside the text as it is printed.

use crate::stream::{Directive, Frame};

#[derive(Default)]
pub struct LineNotes {
    /// From each offset in the text on: a file's number and a line in it, or nothing outside functions.
    pub changes: Vec<(usize, Option<(u32, u32)>)>,
    /// The object is to have a line table, so the directives must be printed too.
    pub keeps_directives: bool,
}

impl LineNotes {
    /// Returns whether the directive was meant only for these notes.
    pub(crate) fn take(&mut self, directive: &Directive, offset: usize) -> bool {
        match *directive {
            Directive::Line { file, line, .. } => self.changes.push((offset, Some((file, line)))),
            Directive::Frame(Frame::End) => self.changes.push((offset, None)),
            _ => {}
        }
        !self.keeps_directives && matches!(directive, Directive::Line { .. } | Directive::LineFile { .. })
    }
}
