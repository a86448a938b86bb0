//! Finding headers and reading them.
//!
//! On a small file, system calls are much of the whole compilation. So each path is opened once at
//! most, and a subfolder such as `bits/` that is missing from one place is not tried there again.

use crate::header_name::HeaderName;
use crate::{Folder, Preprocessor, headers, message, scan};
use base::name::Name;
use base::source::{self, FileId, Position, SourceMap};
use base::{Error, HashMap, IdVec, as_path, define_id};
use rustix::fs::{Mode, OFlags};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

define_id! {
    pub struct HeaderId;
}

/// A file that has been read, under one of its paths.
pub struct Header {
    /// The first reading. Later ones copy its text.
    pub file: FileId,
    pub was_entered: bool,
    /// While this macro is defined, the header is as good as empty.
    pub guard: Option<Name>,
    /// `#pragma once`.
    pub is_once: bool,
    pub is_built_in: bool,
}

#[derive(Default)]
pub struct Headers {
    pub all: IdVec<HeaderId, Header>,
    /// Every path that has been tried.
    by_path: HashMap<Vec<u8>, Option<HeaderId>>,
    /// Whether each subfolder exists where a search has once failed.
    subfolders: HashMap<Vec<u8>, bool>,
    /// The headers that have said `#pragma once`, by their length, until a header of that length is included.
    once: HashMap<usize, Vec<HeaderId>>,
    /// From then on: by the hash of their text, and their time.
    once_by_contents: HashMap<(u64, Option<i64>), Vec<FileId>>,
}

impl Headers {
    /// Every file and subfolder that was looked for in vain.
    pub fn missing(&self) -> impl Iterator<Item = &[u8]> {
        let files = self.by_path.iter().filter(|(_, found)| found.is_none()).map(|(path, _)| &path[..]);
        files.chain(self.subfolders.iter().filter(|(_, exists)| !**exists).map(|(path, _)| &path[..]))
    }

    /// Makes the path of `header` lead to `replacement`.
    pub fn redirect(&mut self, sources: &SourceMap, header: HeaderId, replacement: HeaderId) {
        let path = &sources.file(self.all[header].file).path;
        self.by_path.insert(path.as_os_str().as_bytes().into(), Some(replacement));
    }

    pub fn make_once(&mut self, sources: &SourceMap, header: HeaderId) {
        self.all[header].is_once = true;
        self.once.entry(sources.file_text(self.all[header].file).len()).or_default().push(header);
    }

    /// As in gcc, two paths lead to one file if its text and its time are the same.
    pub fn is_once(&mut self, sources: &SourceMap, header: HeaderId) -> bool {
        let Header { file, is_once, .. } = self.all[header];
        let text = sources.file_text(file);
        let Some(waiting) = self.once.get_mut(&text.len()).filter(|_| !is_once) else { return is_once };
        let time = |file| sources.file(file).path.metadata().map(|found| found.mtime()).ok();
        let key = |file| (base::hash_of(sources.file_text(file)), time(file));
        for other in waiting.drain(..).map(|other| self.all[other].file) {
            self.once_by_contents.entry(key(other)).or_default().push(other);
        }
        self.once_by_contents.get(&key(file)).into_iter().flatten().any(|&other| sources.file_text(other) == text)
    }
}

/// Where a search begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// `"name"`: beside the current file.
    Beside,
    /// `-include`.
    WorkingFolder,
    /// `<name>`.
    Angled,
    /// `#include_next`: after the folder that the current file came from.
    Next,
}

impl Start {
    pub fn of(name: &HeaderName) -> Start {
        if name.is_angled { Start::Angled } else { Start::Beside }
    }
}

#[derive(Clone, Copy)]
pub struct Found {
    pub header: HeaderId,
    /// Where an `#include_next` in the header starts.
    pub next_folder: usize,
    pub is_system: bool,
}

fn folder_part(path: &[u8]) -> &[u8] {
    &path[..memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1)]
}

impl Preprocessor<'_> {
    pub(crate) fn find_header(&mut self, name: &[u8], start: Start, position: Position) -> Option<Found> {
        // Where that search starts depends on how the header was found.
        self.precompiled.is_volatile |= start == Start::Next && self.include_level() == 1;
        let search = &self.options.search;
        let (near, first) = match start {
            _ if name.starts_with(b"/") => (Some(name.to_vec()), search.folders.len()),
            Start::Beside => (Some([folder_part(self.current_path().as_os_str().as_bytes()), name].concat()), 0),
            Start::WorkingFolder => (Some([b"./", name].concat()), 0),
            Start::Angled => (None, search.first_angled),
            Start::Next => (None, self.next_folder()),
        };
        if let Some(header) = near.and_then(|path| self.header_at(&path, None, position)) {
            return Some(Found { header, next_folder: 0, is_system: false });
        }
        let mut path = Vec::with_capacity(256);
        search.folders.iter().zip(1..).skip(first).find_map(|(folder, next_folder)| {
            let header = self.header_in(folder, name, &mut path, position)?;
            Some(Found { header, next_folder, is_system: !matches!(folder, Folder::User(_)) })
        })
    }

    fn header_in(&mut self, folder: &Folder, name: &[u8], path: &mut Vec<u8>, position: Position) -> Option<HeaderId> {
        let (Folder::User(root) | Folder::System(root)) = folder else { return self.built_in_header(name, position) };
        path.clear();
        path.extend_from_slice(root.as_os_str().as_bytes());
        if !path.ends_with(b"/") {
            path.push(b'/');
        }
        path.extend_from_slice(name);
        let subfolder = name.contains(&b'/').then(|| folder_part(path));
        let exists = subfolder.map_or(Some(true), |subfolder| self.headers.subfolders.get(subfolder).copied());
        let header = (exists != Some(false)).then(|| self.header_at(path, Some(folder), position)).flatten();
        if let (Some(subfolder), None) = (subfolder, exists) {
            let exists = header.is_some() || rustix::fs::stat(as_path(subfolder)).is_ok();
            self.headers.subfolders.insert(subfolder.to_vec(), exists);
        }
        header
    }

    /// The angle brackets in its path tell tools such as ccache that it is no file.
    fn built_in_header(&mut self, name: &[u8], position: Position) -> Option<HeaderId> {
        let text = headers::find(self.target, name)?;
        let path = [b"<quartet/", name, b">"].concat();
        self.remembered(&path, position, |this| {
            let header = this.add_header(as_path(&path).into(), text.as_bytes())?;
            this.headers.all[header].is_built_in = true;
            Ok(header)
        })
    }

    fn header_at(&mut self, path: &[u8], folder: Option<&Folder>, position: Position) -> Option<HeaderId> {
        let is_system = matches!(folder, Some(Folder::System(_)));
        self.remembered(path, position, |this| this.read_header(as_path(path), is_system))
    }

    fn remembered(
        &mut self,
        path: &[u8],
        position: Position,
        read: impl FnOnce(&mut Self) -> io::Result<HeaderId>,
    ) -> Option<HeaderId> {
        use io::ErrorKind::{InvalidFilename, IsADirectory, NotADirectory, NotFound};
        if let Some(&known) = self.headers.by_path.get(path) {
            return known;
        }
        let header = read(self).inspect_err(|cause| {
            if !matches!(cause.kind(), NotFound | NotADirectory | IsADirectory | InvalidFilename) {
                self.stop(position, message::UNREADABLE, &[&as_path(path).display(), &Error::reason(cause)]);
            }
        });
        *self.headers.by_path.entry(path.to_vec()).or_insert(header.ok())
    }

    pub(crate) fn read_header(&mut self, path: &Path, is_regular: bool) -> io::Result<HeaderId> {
        let file =
            File::from(rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOCTTY, Mode::empty())?);
        self.add_header_with(path.into(), |text| read_file(&file, is_regular, text))
    }

    pub(crate) fn add_header(&mut self, path: PathBuf, reader: impl Read) -> io::Result<HeaderId> {
        self.add_header_with(path, |text| read_to_limit(reader, text))
    }

    fn add_header_with(
        &mut self,
        path: PathBuf,
        append: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
    ) -> io::Result<HeaderId> {
        let has_trigraphs = self.context.language.trigraphs && self.options.syntax == crate::Syntax::C;
        let file = self.context.sources.add_file_with(path, |text| {
            let start = text.len();
            append(text)?;
            replace_lone_returns(&mut text[start..]);
            if has_trigraphs {
                replace_trigraphs(text, start);
            }
            Ok(())
        })?;
        Ok(self.headers.all.push(Header { file, was_entered: false, guard: None, is_once: false, is_built_in: false }))
    }
}

/// One `read` is enough for a small file that is known to be regular: it cannot come up short
/// before the end. Others take a second, to see the end.
fn read_file(file: &File, is_regular: bool, text: &mut Vec<u8>) -> io::Result<()> {
    const SPARE: usize = 4 << 10;
    text.reserve(SPARE);
    let room = text.capacity() - text.len();
    let length = rustix::io::retry_on_intr(|| rustix::io::read(file, rustix::buffer::spare_capacity(text)))?;
    if length == room {
        let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        text.try_reserve(size.saturating_sub(length).min(source::room_after(text.len())) + SPARE)?;
    } else if is_regular {
        return Ok(());
    }
    read_to_limit(file, text)
}

fn read_to_limit(reader: impl Read, text: &mut Vec<u8>) -> io::Result<()> {
    reader.take(source::room_after(text.len()) as u64).read_to_end(text).map(drop)
}

/// A carriage return alone is a newline.
fn replace_lone_returns(text: &mut [u8]) {
    let mut found = memchr::memchr(b'\r', text);
    while let Some(at) = found {
        if text.get(at + 1) != Some(&b'\n') {
            text[at] = b'\n';
        }
        found = memchr::memchr(b'\r', &text[at + 1..]).map(|distance| at + 1 + distance);
    }
}

fn replace_trigraphs(text: &mut Vec<u8>, start: usize) {
    let Some(first) = memchr::memmem::find(&text[start..], b"??") else { return };
    let original = text.split_off(start + first);
    let mut rest = &original[..];
    while let [byte, after @ ..] = rest {
        let replacement = if let [b'?', b'?', third, ..] = rest { scan::trigraph(*third) } else { None };
        text.push(replacement.unwrap_or(*byte));
        rest = if replacement.is_some() { &rest[3..] } else { after };
    }
}
