//! What Quartet says when it finds a fault in itself.

use crate::commands::quoted;
use std::ffi::OsString;
use std::panic::PanicHookInfo;

/// gcc's status for a fault of its own.
pub const STATUS: i32 = 4;

/// All that is needed to report the fault, and to make it happen again.
pub fn report(panic: &PanicHookInfo, arguments: impl Iterator<Item = OsString>) -> Vec<u8> {
    let (message, place) = (panic.payload_as_str().unwrap_or_default(), panic.location().map(ToString::to_string));
    let mut text = format!(
        "quartet: internal error: {message}, at {}\n\
         This is a bug in {}, not in your program. Please report it, with this message and the input files.\n\
         For a C file, send what -E makes of it, which has the headers in it. To reproduce the bug:\n ",
        place.unwrap_or_default(),
        base::SIGNATURE,
    )
    .into_bytes();
    if let Ok(folder) = std::env::current_dir() {
        text.extend([b" cd ", &quoted(folder.as_os_str())[..], b" &&"].concat());
    }
    text.extend(arguments.flat_map(|word| [&b" "[..], &quoted(&word)].concat()));
    text.push(b'\n');
    text
}
