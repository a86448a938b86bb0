//! Source text, and positions in it.
//!
//! Every file is read into one append-only buffer, and a [`Position`] is an offset into that. A
//! macro expansion takes a range of positions from the top half of the `u32`s, one for each byte of
//! the macro's body, so a position also tells which expansion produced a token. Lines and columns
//! are worked out only when someone asks.

use crate::name::Name;
use crate::{Id, IdVec, define_id};
use std::cell::OnceCell;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub u32);

const FIRST_EXPANDED: u32 = 1 << 31;

impl Position {
    /// For what has no place in any file.
    pub const NOWHERE: Position = Position(0);

    #[inline]
    pub fn is_in_macro(self) -> bool {
        self.0 >= FIRST_EXPANDED
    }
}

define_id! {
    /// One reading of a file. A header included twice has two.
    pub struct FileId;
}

pub struct SourceFile {
    pub path: PathBuf,
    /// Where the text lies in [`SourceMap::text`]. A zero byte follows it.
    pub range: Range<u32>,
    pub included_from: Option<Position>,
    pub is_system: bool,
    markers: Vec<LineMarker>,
    line_starts: OnceCell<Vec<u32>>,
}

/// A `#line` directive or a line marker: how the text from `start` on is to be reported.
pub struct LineMarker {
    pub start: Position,
    pub line: u32,
    pub path: PathBuf,
    pub is_system: bool,
    pub included_from: Option<Position>,
}

/// One use of a macro.
#[derive(Clone, Copy)]
pub struct Expansion {
    pub name: Name,
    pub invocation: Position,
    first: u32,
    body: Position,
}

/// A position as people see it, after `#line`.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub path: &'a Path,
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
    pub is_system: bool,
    pub included_from: Option<Position>,
    /// The whole line, without its ending.
    pub text: &'a [u8],
}

pub struct SourceMap {
    text: Vec<u8>,
    files: IdVec<FileId, SourceFile>,
    expansions: Vec<Expansion>,
    next_expanded: u32,
}

impl Default for SourceMap {
    fn default() -> SourceMap {
        SourceMap { text: vec![0], files: IdVec::default(), expansions: Vec::new(), next_expanded: FIRST_EXPANDED }
    }
}

pub fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)
}

impl SourceMap {
    /// Adds all that `reader` holds, as a file called `path`.
    pub fn add_file(&mut self, path: PathBuf, reader: impl Read) -> io::Result<FileId> {
        let start = self.text.len();
        reader.take(u64::from(FIRST_EXPANDED) - start as u64).read_to_end(&mut self.text)?;
        let end = self.text.len();
        if end + 1 >= FIRST_EXPANDED as usize {
            self.text.truncate(start);
            return Err(io::Error::other("more than 2 GiB of source text"));
        }
        let start = end - without_byte_order_mark(&self.text[start..]).len();
        self.text.push(0);
        let (range, line_starts) = (start as u32..end as u32, OnceCell::new());
        Ok(self.files.push(SourceFile {
            path,
            range,
            included_from: None,
            is_system: false,
            markers: vec![],
            line_starts,
        }))
    }

    /// All the text read so far, indexed by positions that are not in macros.
    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn file(&self, file: FileId) -> &SourceFile {
        &self.files[file]
    }

    pub fn file_mut(&mut self, file: FileId) -> &mut SourceFile {
        &mut self.files[file]
    }

    pub fn add_marker(&mut self, file: FileId, marker: LineMarker) {
        self.files[file].markers.push(marker);
    }

    /// Records a use of the macro whose body is spelt at `body`. The token spelt at `body.start + n`
    /// then has the position `n` past the result. Returns `None` once positions have run out.
    #[inline]
    pub fn add_expansion(&mut self, name: Name, invocation: Position, body: Range<Position>) -> Option<Position> {
        let first = self.next_expanded;
        self.next_expanded = first.checked_add(body.end.0 - body.start.0 + 1)?;
        self.expansions.push(Expansion { name, invocation, first, body: body.start });
        Some(Position(first))
    }

    /// The expansion that produced the token at `position`, if one did.
    pub fn expansion(&self, position: Position) -> Option<&Expansion> {
        let after = self.expansions.partition_point(|expansion| expansion.first <= position.0);
        self.expansions.get(after.checked_sub(1)?)
    }

    /// Where the token's characters are: in a macro's definition, if it came from one.
    pub fn spelling(&self, position: Position) -> Position {
        self.expansion(position)
            .map_or(position, |expansion| Position(expansion.body.0 + (position.0 - expansion.first)))
    }

    /// Where the token is for a reader of the file: at the outermost macro's name, if it came from one.
    #[inline]
    pub fn outermost(&self, mut position: Position) -> Position {
        while position.is_in_macro()
            && let Some(expansion) = self.expansion(position)
        {
            position = expansion.invocation;
        }
        position
    }

    fn file_at(&self, position: Position) -> Option<(&SourceFile, Option<&LineMarker>)> {
        let after = self.files.partition_point(|file| file.range.start <= position.0);
        let file = &self.files[FileId::new(after.checked_sub(1)?)];
        let markers = file.markers.partition_point(|marker| marker.start <= position);
        Some((file, file.markers[..markers].last()))
    }

    /// Whether the token is spelt in a system header.
    pub fn is_system(&self, position: Position) -> bool {
        let found = self.file_at(self.spelling(position));
        found.is_some_and(|(file, marker)| marker.map_or(file.is_system, |marker| marker.is_system))
    }

    /// The file, line and column of [`outermost(position)`](Self::outermost).
    pub fn locate(&self, position: Position) -> Option<Location<'_>> {
        let position = self.outermost(position);
        let (file, marker) = self.file_at(position)?;
        let starts = file.line_starts.get_or_init(|| self.find_line_starts(file));
        let line_at = |position: Position| starts.partition_point(|&start| start <= position.0);
        let line = line_at(position);
        let (start, end) = (starts[line - 1], starts.get(line).map_or(file.range.end, |next| next - 1));
        let text = &self.text[start as usize..end as usize];
        let (text, column) = (text.strip_suffix(b"\r").unwrap_or(text), position.0 - start + 1);
        let (path, line, is_system, included_from) = match marker {
            None => (&file.path, line as u32, file.is_system, file.included_from),
            Some(marker) => {
                let line = marker.line.wrapping_add((line - line_at(marker.start)) as u32);
                (&marker.path, line, marker.is_system, marker.included_from)
            }
        };
        Some(Location { path, line, column, is_system, included_from, text })
    }

    fn find_line_starts(&self, file: &SourceFile) -> Vec<u32> {
        let Range { start, end } = file.range;
        let newlines = memchr::memchr_iter(b'\n', &self.text[start as usize..end as usize]);
        std::iter::once(start).chain(newlines.map(|offset| start + offset as u32 + 1)).collect()
    }
}
