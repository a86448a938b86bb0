//! Precompiled headers: what reading a header did to the preprocessor, saved so that it can be done
//! again without reading anything.
//!
//! `NAME.gch` holds the header's text, its tokens after expansion, and the macros that it leaves. It
//! is only a cache. It is used when the header is the first thing in a file, and only if
//!
//! - it was made by this binary, in this folder, with this dialect and search path;
//! - all that came before the header, predefined macros and `-D` included, was the same text;
//! - every file that it read is unchanged, and every file that it looked for is still missing.
//!
//! Otherwise the header is read as usual. Positions inside the file are as they were when it was
//! made, and those past the shared beginning are shifted as it is loaded.

mod format;
mod load;
mod lone;
mod save;

use crate::Preprocessor;
use crate::search::HeaderId;
use base::source::Position;
use std::path::PathBuf;

/// How far the preprocessor had got when it came to a file that the command line names.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Mark {
    text: usize,
    files: usize,
    headers: usize,
    expansions: usize,
    dependencies: usize,
}

/// What has to be noted on the way, because it leaves no trace in the preprocessor's own state.
#[derive(Default)]
pub struct Notes {
    pub mark: Mark,
    /// Something was read that no check can show to be the same next time, such as the clock.
    pub is_volatile: bool,
    /// Each `#pragma GCC diagnostic`: its place, its verb and its option.
    pub diagnostic_pragmas: Vec<(Position, Vec<u8>, String)>,
    /// The header that was found by way of its `.gch` file, and that file.
    lone: Option<(HeaderId, PathBuf)>,
}

impl Preprocessor<'_> {
    pub(crate) fn mark(&self) -> Mark {
        let sources = &self.context.sources;
        Mark {
            text: sources.text().len(),
            files: sources.files().len(),
            headers: self.headers.all.len(),
            expansions: sources.expansions().len(),
            dependencies: self.context.dependencies.len(),
        }
    }

    /// Everything outside the text that has a say in what a header means.
    fn circumstances(&self) -> Vec<u8> {
        let binary = format::stamp("/proc/self/exe".as_ref());
        let (options, language, folder) = (self.options, &self.context.language, std::env::current_dir().ok());
        let (triple, search, prefix_map) = (self.target.triple, &options.search, &options.prefix_map);
        format!("{} {binary:?} {triple} {language:?} {folder:?} {search:?} {prefix_map:?}", base::SIGNATURE).into()
    }
}
