//! `#line`, and the line markers that `-E` writes: both change where the text after them is said to be.

use crate::event::Step;
use crate::token::Kind;
use crate::{Preprocessor, message, scan};
use base::source::{LineMarker, Position};
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

impl Preprocessor<'_> {
    /// In assembly `# 5` may be a comment, but `# 5 "file"` is not.
    pub(crate) fn is_line_marker(&self) -> bool {
        let text = self.context.sources.text();
        let number = scan::indentation_end(text, self.cursor.at);
        text[number].is_ascii_digit() && text[scan::indentation_end(text, scan::word_end(text, number))] == b'"'
    }

    /// line: "#line" digits [ string ]
    /// marker: "#" digits [ string { flag } ]
    pub(crate) fn line(&mut self, hash: Position, is_marker: bool) {
        let marker = self.read_line_marker(hash, is_marker);
        self.end_directive();
        if let Some((marker, step)) = marker {
            self.mark_line(LineMarker { start: Position(self.cursor.at as u32 + 1), ..marker }, step, hash);
        }
    }

    fn read_line_marker(&mut self, hash: Position, is_marker: bool) -> Option<(LineMarker, Step)> {
        let number = self.expanded();
        let digits = self.show(number).replace('\'', "");
        let Some(line) = digits.parse::<u32>().ok().filter(|_| number.kind == Kind::Number) else {
            return self.refuse(number, message::BAD_LINE_NUMBER);
        };
        if !is_marker && (line == 0 || i32::try_from(line).is_err()) {
            self.report(number.position, message::LINE_OUT_OF_RANGE, &[]);
        }
        let here = self.context.sources.locate(hash)?;
        let (path, is_system, included_from) = (here.path.into(), here.is_system, here.included_from);
        let mut marker = LineMarker { start: hash, line, path, is_system, included_from };
        let name = self.expanded();
        if name.is_end() {
            return Some((marker, Step::Stay));
        }
        let Some(path) = self.string_value(name) else { return self.refuse(name, message::BAD_FILE_NAME) };
        marker.path = OsString::from_vec(path).into();
        if !is_marker {
            self.expect_end("line");
            return Some((marker, Step::Stay));
        }
        let step = self.read_marker_flags(&mut marker)?;
        Some((marker, step))
    }

    fn read_marker_flags(&mut self, marker: &mut LineMarker) -> Option<Step> {
        let mut step = Step::Stay;
        marker.is_system = false;
        for token in self.rest_of_line() {
            match self.spelling(token) {
                b"1" => (step, marker.included_from) = (Step::Enter, Some(marker.start)),
                b"2" => {
                    let includer = marker.included_from.and_then(|position| self.context.sources.locate(position));
                    (step, marker.included_from) = (Step::Return, includer.and_then(|includer| includer.included_from));
                }
                b"3" => marker.is_system = true,
                b"4" => {}
                _ => return self.refuse(token, message::BAD_MARKER_FLAG),
            }
        }
        Some(step)
    }
}
