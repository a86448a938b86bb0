//! Archives: a magic line, then members, each behind a 60-byte header of text fields.
//!
//! Two members are special and come first: `/` is the index from symbols to members, and `//` holds
//! the names too long for a header. A thin archive has only headers; its names are paths, relative
//! to the archive's folder, of the files that hold the contents.

use crate::Input;
use base::{Result, as_path, bail, error};
use chrono::{Local, TimeZone};
use object::archive::{MAGIC, THIN_MAGIC};
use object::read::archive::{ArchiveFile, ArchiveMember};
use std::borrow::Cow;
use std::ops::Deref;
use std::path::Path;
use std::rc::Rc;

pub fn is_archive(data: &[u8]) -> bool {
    data.starts_with(&MAGIC) || data.starts_with(&THIN_MAGIC)
}

pub struct Archive<'a> {
    path: &'a Path,
    data: &'a [u8],
    file: ArchiveFile<'a>,
}

#[derive(Clone)]
pub struct Member<'a> {
    /// For a member of a thin archive, its path from the current folder.
    pub name: Cow<'a, Path>,
    pub stamp: Stamp,
    /// Where the contents start in the archive.
    pub offset: u64,
    pub contents: Contents<'a>,
}

/// What a header remembers of the file that a member was made from.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub time: u64,
    pub user: u64,
    pub group: u64,
    pub mode: u64,
}

impl Stamp {
    /// The one that makes builds reproducible.
    pub const BLANK: Stamp = Stamp { time: 0, user: 0, group: 0, mode: 0o644 };
}

#[derive(Clone)]
pub enum Contents<'a> {
    Bytes(Cow<'a, [u8]>),
    File(Rc<Input>),
    /// In the file that the member's name gives, which has not been opened.
    Outside {
        size: u64,
    },
}

impl Deref for Contents<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Contents::Bytes(bytes) => bytes,
            Contents::File(input) => input,
            Contents::Outside { .. } => &[],
        }
    }
}

impl<'a> Member<'a> {
    pub fn size(&self) -> u64 {
        if let Contents::Outside { size } = self.contents { size } else { self.contents.len() as u64 }
    }

    /// The contents, wherever they are.
    pub fn read(&self) -> Result<Contents<'a>> {
        match self.contents {
            Contents::Outside { .. } => Ok(Contents::File(Rc::new(Input::open(&self.name)?))),
            _ => Ok(self.contents.clone()),
        }
    }

    /// A member that outlives its archive.
    pub fn into_owned(self) -> Member<'static> {
        let contents = match self.contents {
            Contents::Bytes(bytes) => Contents::Bytes(bytes.into_owned().into()),
            Contents::File(input) => Contents::File(input),
            Contents::Outside { size } => Contents::Outside { size },
        };
        Member { name: self.name.into_owned().into(), stamp: self.stamp, offset: self.offset, contents }
    }

    /// The columns of `ar tv` that come before the name.
    pub fn describe(&self) -> String {
        let Stamp { time, user, group, mode } = self.stamp;
        let letter = |(index, letter)| if mode & (0o400_u64 >> index) != 0 { letter } else { '-' };
        let permissions: String = "rwxrwxrwx".chars().enumerate().map(letter).collect();
        let time = Local.timestamp_opt(time as i64, 0).single().unwrap_or_default();
        format!("{permissions} {user}/{group} {:6} {}", self.size(), time.format("%b %e %H:%M %Y"))
    }
}

impl<'a> Archive<'a> {
    pub fn parse(path: &'a Path, data: &'a [u8]) -> Result<Archive<'a>> {
        if !is_archive(data) {
            bail!("file format not recognized");
        }
        Ok(Archive { path, data, file: ArchiveFile::parse(data).map_err(|cause| unreadable(data, cause))? })
    }

    pub fn is_thin(&self) -> bool {
        self.file.is_thin()
    }

    pub fn members(&self) -> Result<Vec<Member<'a>>> {
        let malformed = |cause| unreadable(self.data, cause);
        let members = self.file.members().map(|member| self.member(member.map_err(malformed)?));
        let members = members.collect::<Result<Vec<_>>>()?;
        // A file cut between two members looks whole, but for an index that points past its end.
        if let Some(last) = self.file.symbols().map_err(malformed)?.and_then(Iterator::last) {
            self.file.member(last.map_err(malformed)?.offset()).map_err(malformed)?;
        }
        Ok(members)
    }

    /// Each symbol in the index, and the member that defines it.
    pub fn index(&self) -> Result<Vec<(&'a [u8], Member<'a>)>> {
        let malformed = |cause| unreadable(self.data, cause);
        let symbols = self.file.symbols().map_err(malformed)?.into_iter().flatten();
        let entries = symbols.map(|symbol| {
            let symbol = symbol.map_err(malformed)?;
            Ok((symbol.name(), self.member(self.file.member(symbol.offset()).map_err(malformed)?)?))
        });
        entries.collect()
    }

    fn member(&self, member: ArchiveMember<'a>) -> Result<Member<'a>> {
        let [time, user, group, mode] =
            [member.date(), member.uid(), member.gid(), member.mode()].map(Option::unwrap_or_default);
        let name = as_path(member.name());
        let (name, contents) = if member.is_thin() {
            (self.path.with_file_name(name).into(), Contents::Outside { size: member.size() })
        } else {
            (name.into(), Contents::Bytes(member.data(self.data).map_err(|cause| unreadable(self.data, cause))?.into()))
        };
        Ok(Member { name, stamp: Stamp { time, user, group, mode }, offset: member.file_range().0, contents })
    }
}

/// If `data` cannot be read because GNU ar has put an ordinary archive in a thin one, the words for that. The
/// header of such a member starts `/NAME:MEMBER`, with two offsets.
pub fn nesting_complaint(data: &[u8]) -> Option<&'static str> {
    let is_nested = |line: &[u8]| {
        let rest = line.strip_prefix(b"/").unwrap_or_default();
        rest.iter().position(|byte| !byte.is_ascii_digit()).is_some_and(|end| end > 0 && rest[end] == b':')
    };
    let nests = data.starts_with(&THIN_MAGIC) && data.split(|&byte| byte == b'\n').any(is_nested);
    nests.then_some("a thin archive that refers to the members of an ordinary one is not supported")
}

fn unreadable(data: &[u8], cause: object::Error) -> base::Error {
    nesting_complaint(data).map_or_else(|| error!("truncated or malformed archive ({cause})"), |text| error!("{text}"))
}
