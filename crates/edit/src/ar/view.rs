//! The operations that leave the archive as it is: list, print and extract.

use super::options::{Operation, Request};
use base::output::{Kind, Output};
use base::{Error, Result, bail, error};
use binary::archive::Member;
use binary::{Failures, Text};
use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path};
use std::time::{Duration, UNIX_EPOCH};

impl Request {
    pub(super) fn view(&self, members: &[Member], out: &mut Text) -> Result<()> {
        if self.names.is_empty() {
            return members.iter().try_for_each(|member| self.view_member(member, out));
        }
        let mut failures = Failures::new("ar");
        for (name, position) in self.names.iter().zip(self.find(members, self.names.iter())) {
            let result = position.ok_or_else(|| self.no_entry(name)).and_then(|at| self.view_member(&members[at], out));
            failures.check(out, result);
        }
        failures.finish()
    }

    pub(super) fn no_entry(&self, name: &Path) -> Error {
        error!("no entry {} in archive {}", name.display(), self.archive.display())
    }

    fn view_member(&self, member: &Member, out: &mut Text) -> Result<()> {
        match self.operation {
            Operation::Extract => self.extract(member, out)?,
            Operation::Print => {
                if self.settings.verbose {
                    out.put("\n<").path(&member.name).put(">\n\n");
                }
                out.put(&*member.read()?).flush();
            }
            _ => self.list(member, out),
        }
        Ok(())
    }

    fn list(&self, member: &Member, out: &mut Text) {
        if self.settings.verbose {
            out.put(member.describe()).byte(b' ');
        }
        out.path(&member.name);
        if self.settings.show_offsets {
            write!(out, " {:#x}", member.offset);
        }
        out.end_line();
    }

    fn extract(&self, member: &Member, out: &mut Text) -> Result<()> {
        if self.settings.thin {
            bail!("{}: a thin archive has nothing to extract", self.archive.display());
        } else if !stays_inside(&member.name) {
            bail!("{}: member {} would be extracted outside the folder", self.archive.display(), member.name.display());
        }
        // The dot keeps a member named `-` from meaning standard output.
        let path = Path::new(".").join(&self.settings.output_folder).join(&member.name);
        self.narrate(out, b'x', &self.settings.output_folder.join(&member.name));
        let output = Output::create(&path, Kind::Data)?;
        output.file().write_all(&member.contents).map_err(|cause| Error::io("write", &path, &cause))?;
        if output.is_seekable() {
            self.restore_stamp(member, output.file()).map_err(|cause| Error::io("write", &path, &cause))?;
        }
        output.commit()
    }

    fn restore_stamp(&self, member: &Member, file: &File) -> io::Result<()> {
        if self.settings.keep_times {
            file.set_modified(UNIX_EPOCH + Duration::from_secs(member.stamp.time))?;
        }
        file.set_permissions(Permissions::from_mode(member.stamp.mode as u32 & 0o777))
    }
}

/// Whether extracting a member of this name stays inside the current folder.
fn stays_inside(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
