//! ar and ranlib. An archive is a list of members; each operation reads that list or edits it.

mod change;
mod index;
mod options;
mod paths;
mod script;
mod view;
pub(crate) mod write;

use base::{Result, bail};
use binary::archive::{Archive, Member};
use binary::{Failures, Input, Text, in_file};
use options::{Operation, Request, Settings};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use target::Target;
use write::Format;

pub fn ar(_: &'static Target, arguments: &[OsString]) -> Result<()> {
    options::AR.run(&options::with_dash(arguments), |settings, out| {
        if settings.script { script::run(out) } else { settings.into_request()?.perform(out) }
    })
}

pub fn ranlib(_: &'static Target, arguments: &[OsString]) -> Result<()> {
    options::RANLIB.run(arguments, |mut settings, out| {
        let archives: Vec<_> = settings.take_operands().collect();
        if archives.is_empty() {
            bail!("no archive specified");
        }
        let mut failures = Failures::new("ranlib");
        for archive in archives {
            let result = Request::new(Operation::Index, archive, Vec::new()).perform(out);
            failures.check(out, result);
        }
        failures.finish()
    })
}

impl Request {
    fn new(operation: Operation, archive: PathBuf, names: Vec<PathBuf>) -> Request {
        Request { operation, anchor: None, instance: None, archive, names, settings: Settings::default() }
    }

    fn perform(mut self, out: &mut Text) -> Result<()> {
        let input = self.open(out)?;
        let path = self.archive.clone();
        let mut members = Vec::new();
        if let Some(input) = &input {
            let archive = Archive::parse(&path, input).map_err(in_file(&path))?;
            members = archive.members().map_err(in_file(&path))?;
            if self.settings.thin && !archive.is_thin() && !members.is_empty() {
                bail!("{}: cannot convert an existing archive to a thin one", path.display());
            }
            self.settings.thin |= archive.is_thin();
        }
        match self.operation {
            Operation::List | Operation::Print | Operation::Extract => return self.view(&members, out),
            Operation::Append | Operation::Replace => self.add(&mut members, out)?,
            Operation::Delete => self.delete(&mut members, out),
            Operation::Move => self.move_members(&mut members, out)?,
            Operation::Index => {}
        }
        let format = Format { thin: self.settings.thin, indexed: self.settings.index != Some(false) };
        write::save(&path, &members, format, input.as_ref().map(|input| &input.metadata))
    }

    /// The archive as it is now, or `None` if this request starts it.
    fn open(&self, out: &mut Text) -> Result<Option<Input>> {
        if !matches!(self.operation, Operation::Append | Operation::Replace) {
            return Input::open(&self.archive).map(Some);
        }
        match self.archive.metadata() {
            // Scripts name an empty file from mktemp, or /dev/null.
            Ok(found) if found.len() == 0 => Ok(None),
            Ok(_) => Input::open(&self.archive).map(Some),
            Err(_) => {
                if !self.settings.create_quietly {
                    out.remark("ar", format_args!("creating {}", self.archive.display()));
                }
                Ok(None)
            }
        }
    }

    /// The name that a file has as a member.
    fn member_name<'a>(&self, file: &'a Path) -> &'a Path {
        let whole = self.settings.whole_paths || self.settings.thin;
        if whole { file } else { file.file_name().map_or(file, Path::new) }
    }

    /// What two names share if they mean the same member.
    fn key(&self, name: &Path) -> PathBuf {
        if self.settings.thin { paths::resolved(name) } else { self.member_name(name).into() }
    }

    /// For each name in the request, the position of the member that it means. A name given twice
    /// means the first two members of that name.
    fn find(&self, members: &[Member], names: impl Iterator<Item = impl AsRef<Path>>) -> Vec<Option<usize>> {
        let mut positions = base::HashMap::<PathBuf, Vec<usize>>::default();
        for (position, member) in members.iter().enumerate().rev() {
            positions.entry(self.key(&member.name)).or_default().push(position);
        }
        let mut take = |name: &Path| {
            let candidates = positions.get_mut(&self.key(name))?;
            Some(candidates.remove(candidates.len().checked_sub(self.instance.unwrap_or(1))?))
        };
        names.map(|name| take(name.as_ref())).collect()
    }

    /// The position of each member that the request names. All must be there.
    fn require(&self, members: &[Member]) -> Result<Vec<usize>> {
        let positions = self.names.iter().zip(self.find(members, self.names.iter()));
        positions.map(|(name, position)| position.ok_or_else(|| self.no_entry(name))).collect()
    }

    /// Says what is done to a member, if asked to.
    fn narrate(&self, out: &mut Text, letter: u8, name: &Path) {
        if self.settings.verbose {
            out.byte(letter).put(" - ").path(name).end_line();
        }
    }
}
