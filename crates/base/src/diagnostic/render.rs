//! The text of a diagnostic: gcc's first line, which editors parse, then the source and a caret.

use super::{Kind, Message, Severity};
use crate::source::{Position, SourceMap};
use std::fmt::Display;
use std::os::unix::ffi::OsStrExt;

pub(super) fn diagnostic(
    out: &mut Vec<u8>,
    sources: &SourceMap,
    position: Position,
    severity: Severity,
    message: Message,
    arguments: &[&dyn Display],
) {
    let label = match severity {
        Severity::Note => "note",
        Severity::Warning => "warning",
        Severity::Error => "error",
        Severity::Fatal => "fatal error",
    };
    let mut text = fill(message.text, arguments);
    if let Kind::Warning(warning) | Kind::Violation(warning) = message.kind
        && !warning.name().is_empty()
    {
        text += &format!(" [-W{}]", warning.name());
    }
    let Some(location) = sources.locate(position) else { return out.extend(format!("cc1: {label}: {text}\n").bytes()) };
    out.extend(location.path.as_os_str().as_bytes());
    out.extend(format!(":{0}:{1}: {label}: {text}\n{0:5} | ", location.line, location.column).bytes());
    out.extend(location.text);
    out.extend(format!("\n      | {:>1$}\n", "^", location.column.min(999) as usize).bytes());
}

fn fill(template: &str, arguments: &[&dyn Display]) -> String {
    let mut arguments = arguments.iter().map(ToString::to_string);
    template.split("{}").flat_map(|piece| [piece.to_owned(), arguments.next().unwrap_or_default()]).collect()
}
