//! The contents of an input file: copied if it is small, and mapped if it is large.

use crate::{Error, Result};
use memmap2::{Mmap, MmapOptions};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// A pipe or a device may never end.
const LONGEST_STREAM: u64 = 1 << 30;

/// From this size on, making room for a copy of a text would be a tenth of the work of assembling it.
const SMALLEST_MAPPED_TEXT: u64 = 1 << 20;

/// A name found inside a file, as a path.
#[inline]
pub fn as_path(name: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(name))
}

pub struct Contents(Storage);

enum Storage {
    Copied(Vec<u8>),
    Mapped(Mmap),
}

impl Contents {
    /// For a file that will be read from end to end. The path `-` means standard input.
    pub fn of(path: &Path) -> Result<Contents> {
        let read = || {
            if path == "-" {
                return Contents::read(&io::stdin().as_fd().try_clone_to_owned()?.into(), None, SMALLEST_MAPPED_TEXT);
            }
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            Contents::read(&file, metadata.is_file().then_some(metadata.len()), SMALLEST_MAPPED_TEXT)
        };
        read().map_err(|cause| Error::io("read", path, &cause))
    }

    /// As [`plain_text`](crate::source::plain_text) gives it. `path` is for the error.
    pub fn text(&self, path: &Path) -> Result<&[u8]> {
        crate::source::plain_text(self).map_err(|cause| Error::io("read", path, &cause))
    }

    /// `size` is that of a regular file, and `None` for a pipe or a device. A file of at least
    /// `smallest_mapped` bytes is mapped; where that starts to pay depends on how much of it is read.
    pub fn read(mut file: &File, size: Option<u64>, smallest_mapped: u64) -> io::Result<Contents> {
        let mut bytes = Vec::new();
        match size {
            Some(size) if size >= smallest_mapped => return map(file, size).map(Storage::Mapped).map(Contents),
            Some(size) => {
                bytes.resize(size as usize, 0);
                file.read_exact(&mut bytes)?;
            }
            None => {
                if file.take(LONGEST_STREAM).read_to_end(&mut bytes)? as u64 == LONGEST_STREAM {
                    return Err(io::Error::other("a pipe or a device must give less than 1 GiB"));
                }
            }
        }
        Ok(Contents(Storage::Copied(bytes)))
    }
}

#[allow(unsafe_code)]
fn map(file: &File, size: u64) -> io::Result<Mmap> {
    // SAFETY: the mapping is private and read-only, and no tool of ours changes a file in place. Like
    // every linker, we rely on other processes to leave an input alone while we work.
    unsafe { MmapOptions::new().len(size as usize).map_copy_read_only(file) }
}

impl Deref for Contents {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.0 {
            Storage::Copied(bytes) => bytes,
            Storage::Mapped(mapping) => mapping,
        }
    }
}
