//! The Makefile rule that `-M` and its family write.

use base::{Dependency, HashSet};
use std::path::Path;

/// The shape of a rule.
#[derive(Clone, Default)]
pub struct Rule {
    /// As they are to be written: see [`base::makefile::quote`].
    pub targets: Vec<Vec<u8>>,
    /// `-MM` and `-MMD`.
    pub omits_system: bool,
    /// `-MP`: an empty rule for each header, so that make goes on when one is deleted.
    pub has_phony_targets: bool,
}

const WIDTH: usize = 72;

impl Rule {
    /// The rule for a main file and all that it has read.
    pub fn text(&self, main: &Path, dependencies: &[Dependency]) -> Vec<u8> {
        let wanted = dependencies.iter().filter(|file| !(self.omits_system && file.is_system));
        let main = (main != Path::new("-")).then(|| base::makefile::quote(main));
        let mut seen: HashSet<Vec<u8>> = main.iter().cloned().collect();
        let headers: Vec<_> =
            wanted.map(|file| base::makefile::quote(&file.path)).filter(|path| seen.insert(path.clone())).collect();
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
            text.extend(base::makefile::empty_rule(path));
        }
        text
    }
}
