//! Writing rules for make.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Writes a path so that make reads it as one name.
pub fn quote(path: &Path) -> Vec<u8> {
    let (mut quoted, mut backslashes) = (Vec::new(), 0);
    let mut path = path.as_os_str().as_bytes();
    while let [b'.', b'/', rest @ ..] = path {
        path = &rest[rest.iter().take_while(|&&byte| byte == b'/').count()..];
    }
    for &byte in path {
        match byte {
            // Backslashes are special only before these, and are doubled there.
            b' ' | b'\t' | b'\n' | b'#' | b':' => quoted.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            b'$' => quoted.push(b'$'),
            _ => {}
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        quoted.push(byte);
    }
    quoted
}
