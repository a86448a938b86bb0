//! The files that a link reads.
//!
//! Their contents stay in memory until the process ends, so everything else refers to names and
//! section contents in place.

pub mod archive;
pub mod compressed;
pub mod embedded;
pub mod library;
pub mod object;

use crate::{Bytes, MemoryObject};
use base::input::Contents;
use base::{Error, HashMap, Result, as_path, bail};
use rustix::fs::{FileType, Mode, OFlags};
use std::fmt;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Below this size, copying a file costs less than mapping it and taking the page faults.
const SMALLEST_MAPPED: u64 = 32 << 10;

/// What an object is called: `path`, or `path(member)` if it comes from an archive.
#[derive(Clone, Copy, Default)]
pub struct FileName {
    pub path: Bytes,
    pub member: Option<Bytes>,
}

impl FileName {
    /// The path without its folders.
    pub fn last_component(self) -> Bytes {
        self.path.rsplit(|byte| *byte == b'/').next().unwrap_or_default()
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.member {
            Some(member) => write!(formatter, "{}({})", as_path(self.path).display(), as_path(member).display()),
            None => as_path(self.path).display().fmt(formatter),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Source {
    pub name: FileName,
    pub bytes: Bytes,
}

/// Opens each file once.
#[derive(Default)]
pub struct Files {
    contents: HashMap<Bytes, Bytes>,
    /// The files read from disk, in order, with their device and inode.
    pub opened: Vec<(Bytes, (u64, u64))>,
}

impl Files {
    pub fn new(objects: Vec<MemoryObject>) -> Files {
        let entry = |object: MemoryObject| (keep_path(&object.path), &*object.bytes.leak());
        Files { contents: objects.into_iter().map(entry).collect(), opened: Vec::new() }
    }

    pub fn read(&mut self, path: &Path) -> Result<Source> {
        self.open(path).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => Error::io("find", path, &cause),
            _ => Error::io("read", path, &cause),
        })
    }

    pub fn open(&mut self, path: &Path) -> io::Result<Source> {
        if let Some((&path, &bytes)) = self.contents.get_key_value(path.as_os_str().as_bytes()) {
            return Ok(Source { name: FileName { path, member: None }, bytes });
        }
        let file = std::fs::File::from(rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())?);
        let status = rustix::fs::fstat(&file)?;
        let size = (FileType::from_raw_mode(status.st_mode) == FileType::RegularFile).then_some(status.st_size as u64);
        let bytes: Bytes = Box::leak(Box::new(Contents::read(&file, size, SMALLEST_MAPPED)?));
        let path = keep_path(path);
        self.contents.insert(path, bytes);
        self.opened.push((path, (status.st_dev, status.st_ino)));
        Ok(Source { name: FileName { path, member: None }, bytes })
    }

    /// The files read from disk, in order.
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        self.opened
            .iter()
            .map(|&(path, _)| Source { name: FileName { path, member: None }, bytes: self.contents[path] })
    }

    pub fn refuse_overwriting(&self, output: &Path) -> Result<()> {
        let status = rustix::fs::stat(output).ok().filter(|status| FileType::from_raw_mode(status.st_mode).is_file());
        let Some(status) = status else { return Ok(()) };
        if let Some((path, _)) = self.opened.iter().find(|(_, identity)| *identity == (status.st_dev, status.st_ino)) {
            bail!("input file '{}' is the same as output file", as_path(path).display());
        }
        Ok(())
    }
}

/// Keeps the file at `path` in existence, even once it has been replaced.
pub fn hold(path: &Path) -> Option<std::os::fd::OwnedFd> {
    rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()
}

fn keep_path(path: &Path) -> Bytes {
    path.as_os_str().as_bytes().to_vec().leak()
}
