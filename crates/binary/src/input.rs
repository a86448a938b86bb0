//! The bytes of an input file.

use base::input::Contents;
use base::{Error, Result, bail};
use std::fs::{self, File, Metadata};
use std::ops::Deref;
use std::path::Path;

/// Below this size, copying a file is quicker than mapping it.
const SMALLEST_MAPPED: u64 = 64 << 10;

pub struct Input {
    pub metadata: Metadata,
    contents: Contents,
}

impl Input {
    /// Opens a regular file. Anything else is refused, since a device or a pipe may never end.
    pub fn open(path: &Path) -> Result<Input> {
        let unreadable = |cause| Error::io("read", path, &cause);
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if !metadata.is_file() {
            bail!("{}: is {}", path.display(), if metadata.is_dir() { "a directory" } else { "not an ordinary file" });
        }
        let file = File::open(path).map_err(unreadable)?;
        let contents = Contents::read(&file, Some(metadata.len()), SMALLEST_MAPPED).map_err(unreadable)?;
        Ok(Input { metadata, contents })
    }
}

impl Deref for Input {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.contents
    }
}
