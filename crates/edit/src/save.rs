//! Writing an edited file, with the right owner and permissions.

use base::output::{Kind, Output};
use base::{Error, Result};
use std::fs::{Metadata, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

/// Writes the file at `path` through `write`. If it replaces the `original` that it was made from, it keeps that
/// file's owner and permissions. So it does of an empty file, such as `mktemp` makes, though a program becomes
/// executable. Otherwise it is a new file of this `kind`.
pub fn save_with(
    path: &Path,
    kind: Kind,
    original: Option<&Metadata>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let identity = |file: &Metadata| (file.dev(), file.ino());
    let is_original = |old: &Metadata| original.is_some_and(|original| identity(original) == identity(old));
    let model = path.metadata().ok().filter(|old| is_original(old) || old.len() == 0);
    let output = Output::create(path, kind)?;
    let fill = || {
        let mut writer = BufWriter::with_capacity(256 << 10, output.file());
        write(&mut writer)?;
        writer.flush()?;
        let Some(model) = model.filter(|_| output.is_seekable()) else { return Ok(()) };
        let mode = if is_original(&model) {
            model.mode()
        } else {
            model.mode() & 0o777 | output.file().metadata()?.mode() & 0o111
        };
        // A set-user-ID bit must not pass to another owner.
        let has_owner = fchown(output.file(), Some(model.uid()), Some(model.gid())).is_ok();
        output.file().set_permissions(Permissions::from_mode(mode & if has_owner { 0o7777 } else { 0o777 }))
    };
    fill().map_err(|cause| Error::io("write", path, &cause))?;
    output.commit()
}
