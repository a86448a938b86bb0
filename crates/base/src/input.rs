//! The contents of an input file: copied if it is small, and mapped if it is large.

use memmap2::{Mmap, MmapOptions};
use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;

pub struct Contents(Storage);

enum Storage {
    Copied(Vec<u8>),
    Mapped(Mmap),
}

impl Contents {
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
            None => _ = file.read_to_end(&mut bytes)?,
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
