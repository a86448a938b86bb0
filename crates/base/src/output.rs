//! The one way that any tool writes a file.
//!
//! A regular file is replaced only by a complete one: the new contents go to a file with no name,
//! which vanishes if we fail or are killed, and gets its name last. A device or a pipe is written
//! in place and never unlinked, because configure scripts run as root pass `-o /dev/null`.

use crate::{Error, Result, bail};
use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// The permissions that an output gets, before the umask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Data = 0o666,
    Program = 0o777,
}

/// Writes a whole output. The path `-` means standard output.
pub fn write(path: &Path, kind: Kind, contents: &[u8]) -> Result<()> {
    let output = Output::create(path, kind)?;
    output.file().write_all(contents).map_err(|cause| Error::io("write", path, &cause))?;
    output.commit()
}

/// Refuses an output that is one of the inputs, however either is spelt.
pub fn refuse_overwriting<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let identity = |path: &Path| fs::metadata(path).ok().filter(|m| m.is_file()).map(|m| (m.dev(), m.ino()));
    let Some(output_identity) = identity(output) else { return Ok(()) };
    if let Some(input) = inputs.into_iter().find(|input| identity(input) == Some(output_identity)) {
        bail!("input file '{}' is the same as output file", input.display());
    }
    Ok(())
}

/// An output being written. Dropping it without [`commit`](Output::commit) leaves the old file.
pub struct Output {
    file: File,
    path: PathBuf,
    draft: Draft,
}

enum Draft {
    /// There is none: the file is the destination itself.
    InPlace,
    Unnamed,
    /// For file systems that have no unnamed files.
    Named(TempPath),
}

impl Output {
    pub fn create(path: &Path, kind: Kind) -> Result<Output> {
        Output::open(path, kind).map_err(|cause| Error::io("write", path, &cause))
    }

    fn open(path: &Path, kind: Kind) -> io::Result<Output> {
        let in_place = |file| Output { file, path: path.into(), draft: Draft::InPlace };
        if path == Path::new("-") {
            return Ok(in_place(io::stdout().as_fd().try_clone_to_owned()?.into()));
        }
        let Some(path) = replaceable(path) else { return File::create(path).map(in_place) };
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        if let Ok(descriptor) = rustix::fs::open(folder_of(&path), flags, Mode::from_raw_mode(kind as u32)) {
            return Ok(Output { file: descriptor.into(), path, draft: Draft::Unnamed });
        }
        let permissions = fs::Permissions::from_mode(kind as u32);
        let (file, name) =
            tempfile::Builder::new().permissions(permissions).tempfile_in(folder_of(&path))?.into_parts();
        Ok(Output { file, path, draft: Draft::Named(name) })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Whether [`file`](Output::file) is a new regular file, which may be sized, mapped and written
    /// in any order. Anything else takes its bytes from first to last.
    pub fn is_seekable(&self) -> bool {
        !matches!(self.draft, Draft::InPlace)
    }

    /// Gives the finished file its name.
    pub fn commit(self) -> Result<()> {
        let named = match self.draft {
            Draft::InPlace => Ok(()),
            Draft::Unnamed => give_name(&self.file, &self.path),
            Draft::Named(name) => name.persist(&self.path).map_err(|failure| failure.error),
        };
        named.map_err(|cause| Error::io("write", &self.path, &cause))
    }
}

/// The regular file, present or to come, that `path` names; or `None` to write it in place.
fn replaceable(path: &Path) -> Option<PathBuf> {
    match fs::symlink_metadata(path) {
        Err(_) => Some(path.into()),
        Ok(found) if found.is_file() => Some(path.into()),
        // Links such as /dev/stdout stand for an open descriptor, whatever file is behind it.
        Ok(_) if path.starts_with("/dev") || path.starts_with("/proc") => None,
        Ok(_) => fs::canonicalize(path).ok().filter(|real| real.is_file()),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn give_name(file: &File, path: &Path) -> io::Result<()> {
    match link(file, path) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
        result => return result,
    }
    // Renaming over a file makes ext4 flush the new one. Exchanging the two does not; the old
    // contents then go when `draft` is dropped.
    let draft = tempfile::Builder::new().make_in(folder_of(path), |name| link(file, name))?;
    rustix::fs::renameat_with(CWD, draft.path(), CWD, path, RenameFlags::EXCHANGE)
        .or_else(|_| draft.persist(path).map_err(|failure| failure.error))
}

/// Older kernels let only privileged processes link a descriptor directly, and /proc may be absent.
fn link(file: &File, path: &Path) -> io::Result<()> {
    match rustix::fs::linkat(file, "", CWD, path, AtFlags::EMPTY_PATH) {
        Err(rustix::io::Errno::NOENT) => {
            let descriptor = format!("/proc/self/fd/{}", file.as_raw_fd());
            Ok(rustix::fs::linkat(CWD, descriptor, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
        }
        result => Ok(result?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::FileTypeExt;

    #[test]
    fn a_file_is_replaced_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        write(&path, Kind::Data, b"first").unwrap();
        Output::create(&path, Kind::Data).unwrap().file().write_all(b"abandoned").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"first");
        write(&path, Kind::Program, b"second").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"second");
        assert_ne!(fs::metadata(&path).unwrap().mode() & 0o100, 0);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_pipe_is_written_in_place() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("pipe");
        rustix::fs::mkfifoat(CWD, &path, Mode::RWXU).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| write(&path, Kind::Data, b"through").unwrap());
            assert_eq!(fs::read(&path).unwrap(), b"through");
        });
        assert!(fs::metadata(&path).unwrap().file_type().is_fifo());
    }
}
