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
            b' ' | b'\t' | b'\n' | b'#' | b':' | b'|' => quoted.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            // It would start a recipe. make looks for one twice, and takes a layer of backslashes off each time.
            b';' => quoted.extend(std::iter::repeat_n(b'\\', 3 * (backslashes + 1))),
            b'$' => quoted.push(b'$'),
            _ => {}
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        quoted.push(byte);
    }
    quoted
}

/// The empty rule that lets make go on when a file has been deleted, if its quoted name can be a target. With an `=`
/// in it, the line would set a variable.
pub fn empty_rule(quoted: &[u8]) -> Vec<u8> {
    if quoted.iter().any(|byte| b"=|".contains(byte)) { Vec::new() } else { [quoted, b":\n"].concat() }
}
