//! The Makefile rule that `-M` and its family write.

use base::{Dependency, HashSet};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// The shape of a rule.
#[derive(Clone, Default)]
pub struct Rule {
    /// As they are to be written: see [`Rule::quote`].
    pub targets: Vec<Vec<u8>>,
    /// `-MM` and `-MMD`.
    pub omits_system: bool,
    /// `-MP`: an empty rule for each header, so that make goes on when one is deleted.
    pub has_phony_targets: bool,
}

const WIDTH: usize = 72;

impl Rule {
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

    /// The rule for a main file and all that it has read.
    pub fn text(&self, main: &Path, dependencies: &[Dependency]) -> Vec<u8> {
        let wanted = dependencies.iter().filter(|file| !(self.omits_system && file.is_system));
        let main = (main != Path::new("-")).then(|| Rule::quote(main));
        let mut seen: HashSet<Vec<u8>> = main.iter().cloned().collect();
        let headers: Vec<_> =
            wanted.map(|file| Rule::quote(&file.path)).filter(|path| seen.insert(path.clone())).collect();
        let mut text = self.targets.join(&b' ');
        text.push(b':');
        let mut line_start = 0;
        for path in main.iter().chain(&headers) {
            if text.len() - line_start + path.len() > WIDTH {
                text.extend(b" \\\n");
                line_start = text.len();
            }
            text.push(b' ');
            text.extend(path);
        }
        text.push(b'\n');
        for path in headers.iter().filter(|_| self.has_phony_targets) {
            text.extend(path.iter().chain(b":\n"));
        }
        text
    }
}
