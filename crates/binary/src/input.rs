//! The bytes of an input file.

use base::{Error, Result, bail};
use memmap2::Mmap;
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::ops::Deref;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Below this size, copying a file is quicker than mapping it.
const SMALLEST_MAPPED: u64 = 64 << 10;

pub struct Input {
    pub metadata: Metadata,
    contents: Contents,
}

enum Contents {
    Copied(Vec<u8>),
    Mapped(Mmap),
}

impl Input {
    /// Opens a regular file. Anything else is refused, since a device or a pipe may never end.
    pub fn open(path: &Path) -> Result<Input> {
        let unreadable = |cause| Error::io("read", path, &cause);
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if !metadata.is_file() {
            bail!("{}: is {}", path.display(), if metadata.is_dir() { "a directory" } else { "not an ordinary file" });
        }
        let contents = Contents::read(path, metadata.len()).map_err(unreadable)?;
        Ok(Input { metadata, contents })
    }
}

impl Contents {
    #[allow(unsafe_code)]
    fn read(path: &Path, size: u64) -> io::Result<Contents> {
        let file = File::open(path)?;
        if size >= SMALLEST_MAPPED {
            // SAFETY: the mapping is only read, and no tool of ours changes a file in place. Like
            // every linker, we rely on other processes to leave an input alone while we work.
            return unsafe { Mmap::map(&file) }.map(Contents::Mapped);
        }
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(size).read_to_end(&mut bytes)?;
        Ok(Contents::Copied(bytes))
    }
}

impl Deref for Input {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.contents {
            Contents::Copied(bytes) => bytes,
            Contents::Mapped(map) => map,
        }
    }
}

/// A name found inside a file, as a path.
pub fn path_of(name: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(name))
}
