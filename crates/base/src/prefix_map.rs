//! Rewriting the paths that outputs record, so that a build does not depend on its folder.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// The `-f*-prefix-map` options: beginnings of paths, and what to write in their place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrefixMap(pub Vec<(Vec<u8>, Vec<u8>)>);

impl PrefixMap {
    /// As in gcc, prefixes are compared as bytes, and the last one given wins.
    pub fn apply(&self, path: &Path) -> PathBuf {
        let replace = |(old, new): &(Vec<u8>, Vec<u8>)| {
            let rest = path.as_os_str().as_bytes().strip_prefix(&old[..])?;
            Some(OsString::from_vec([new, rest].concat()).into())
        };
        self.0.iter().rev().find_map(replace).unwrap_or_else(|| path.into())
    }
}
