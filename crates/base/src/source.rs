//! Source text, and positions in it.
//!
//! Every file is read into one append-only buffer, and a [`Position`] is an offset into that. A
//! macro expansion takes a range of positions from the top half of the `u32`s, one for each byte of
//! the macro's body, so a position also tells which expansion produced a token. Lines and columns
//! are worked out only when someone asks.

use crate::name::Name;
use crate::{Id, IdVec, define_id};
use std::cell::{OnceCell, RefCell};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub u32);

const FIRST_EXPANDED: u32 = 1 << 31;

/// What follows each file, so that a scanner can read ahead freely. A newline ends whatever was left
/// open, even after a backslash, and a zero then stands for the end.
pub const PADDING: &[u8; 24] = b"\n\n\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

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
    /// Where the text lies in [`SourceMap::text`]. [`PADDING`] follows it.
    pub range: Range<u32>,
    pub included_from: Option<Position>,
    pub is_system: bool,
    markers: Vec<LineMarker>,
    /// The line that each block of [`BLOCK`] bytes starts in.
    blocks: OnceCell<Vec<Line>>,
}

impl SourceFile {
    pub fn markers(&self) -> &[LineMarker] {
        &self.markers
    }
}

const BLOCK: usize = 512;

/// A physical line, before `#line` has its say.
#[derive(Clone, Copy)]
struct Line {
    number: u32,
    start: u32,
}

impl Line {
    /// The line of `text[span.end]`, given that this is the line of `text[span.start]`.
    fn advance(self, text: &[u8], span: Range<usize>) -> Line {
        let Some(last) = memchr::memrchr(b'\n', &text[span.clone()]) else { return self };
        let newlines = memchr::memchr_iter(b'\n', &text[span.clone()]).count();
        Line { number: self.number.wrapping_add(newlines as u32), start: (span.start + last + 1) as u32 }
    }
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
}

/// A position whose line is known, from which those of the positions soon after it are quickly found.
pub struct LineCursor {
    position: Position,
    /// The line as it is reported, and where it starts.
    line: Line,
    /// Where the file ends, or a marker changes how it is reported.
    end: Position,
}

impl LineCursor {
    /// Stays where it is and gives `false` if `position` is out of easy reach.
    #[inline]
    pub fn move_to(&mut self, sources: &SourceMap, position: Position) -> bool {
        let is_near = (self.line.start..self.end.0.min(self.position.0 + 4 * BLOCK as u32)).contains(&position.0);
        if is_near {
            let passed = self.position.min(position).0 as usize..position.0 as usize;
            (self.line, self.position) = (self.line.advance(&sources.text, passed), position);
        }
        is_near
    }

    pub fn line(&self) -> u32 {
        self.line.number
    }

    pub fn column(&self) -> u32 {
        self.position.0 - self.line.start + 1
    }
}

pub struct SourceMap {
    text: Vec<u8>,
    files: IdVec<FileId, SourceFile>,
    expansions: Vec<Expansion>,
    /// For each expansion, its [`outermost`](Self::outermost) position. Filled only when macros nest deeply.
    outermost: RefCell<Vec<Position>>,
    next_expanded: u32,
}

impl Default for SourceMap {
    fn default() -> SourceMap {
        // Room for a source file and the usual system headers, so that the text seldom has to move.
        let mut text = Vec::with_capacity(768 << 10);
        text.push(0);
        let (files, expansions, outermost) = Default::default();
        SourceMap { text, files, expansions, outermost, next_expanded: FIRST_EXPANDED }
    }
}

pub fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)
}

/// The text in a file that a tool has to parse. UTF-16, which Windows tools often save, would parse as nonsense.
pub fn plain_text(contents: &[u8]) -> io::Result<&[u8]> {
    match contents {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Err(io::Error::other("the file is in UTF-16; save it as UTF-8")),
        _ => Ok(without_byte_order_mark(contents)),
    }
}

/// How many more bytes a buffer that holds `length` may take before positions run out.
pub fn room_after(length: usize) -> usize {
    (FIRST_EXPANDED as usize - PADDING.len()).saturating_sub(length)
}

impl SourceMap {
    /// Adds all that `reader` holds, as a file called `path`.
    pub fn add_file(&mut self, path: PathBuf, reader: impl Read) -> io::Result<FileId> {
        self.add_file_with(path, |text| reader.take(room_after(text.len()) as u64).read_to_end(text).map(drop))
    }

    /// Adds whatever `append` appends to the buffer, as a file called `path`.
    pub fn add_file_with(
        &mut self,
        path: PathBuf,
        append: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
    ) -> io::Result<FileId> {
        let Range { start, end } = self.add_text_with(|text| {
            let start = text.len();
            append(text).and_then(|()| plain_text(&text[start..]).map(drop))
        })?;
        let start = end - without_byte_order_mark(&self.text[start as usize..end as usize]).len() as u32;
        self.text.extend_from_slice(PADDING);
        let (markers, blocks) = (Vec::new(), OnceCell::new());
        let file = SourceFile { path, range: start..end, included_from: None, is_system: false, markers, blocks };
        Ok(self.files.push(file))
    }

    /// Stores text that belongs to no file, such as the spelling of a pasted token.
    pub fn add_text_with(&mut self, append: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<Range<u32>> {
        let start = self.text.len();
        let result = append(&mut self.text).and_then(|()| match room_after(self.text.len()) {
            0 => Err(io::Error::other("more than 2 GiB of source text")),
            _ => Ok(start as u32..self.text.len() as u32),
        });
        result.inspect_err(|_| self.text.truncate(start))
    }

    /// All the text read so far, indexed by positions that are not in macros.
    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Every reading of a file so far, in order.
    pub fn files(&self) -> &IdVec<FileId, SourceFile> {
        &self.files
    }

    pub fn file(&self, file: FileId) -> &SourceFile {
        &self.files[file]
    }

    pub fn file_mut(&mut self, file: FileId) -> &mut SourceFile {
        &mut self.files[file]
    }

    pub fn file_text(&self, file: FileId) -> &[u8] {
        let Range { start, end } = self.files[file].range;
        &self.text[start as usize..end as usize]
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

    /// Every expansion so far, in order, with where its macro's body is spelt.
    pub fn expansions(&self) -> impl ExactSizeIterator<Item = (&Expansion, Range<Position>)> {
        self.expansions.iter().enumerate().map(|(index, expansion)| {
            let next = self.expansions.get(index + 1).map_or(self.next_expanded, |next| next.first);
            (expansion, expansion.body..Position(expansion.body.0 + (next - expansion.first - 1)))
        })
    }

    /// The expansion that produced the token at `position`, if one did.
    #[inline]
    pub fn expansion(&self, position: Position) -> Option<&Expansion> {
        if !position.is_in_macro() {
            return None;
        }
        // Most questions are about the function being compiled, whose expansions are the last ones.
        let recent = self.expansions.len().saturating_sub(64);
        let skipped = if self.expansions.get(recent)?.first <= position.0 { recent } else { 0 };
        let after = self.expansions[skipped..].partition_point(|expansion| expansion.first <= position.0);
        self.expansions.get((skipped + after).checked_sub(1)?)
    }

    /// Where the token's characters are: in a macro's definition, if it came from one.
    pub fn spelling(&self, position: Position) -> Position {
        self.expansion(position)
            .map_or(position, |expansion| Position(expansion.body.0 + (position.0 - expansion.first)))
    }

    /// Where the token is for a reader of the file: at the outermost macro's name, if it came from one.
    #[inline]
    pub fn outermost(&self, mut position: Position) -> Position {
        const LONGEST_WALK: usize = 32;
        for _ in 0..LONGEST_WALK {
            let Some(expansion) = self.expansion(position) else { return position };
            position = expansion.invocation;
        }
        self.look_up_outermost(position)
    }

    /// Brings the table of answers up to date. An expansion comes after the one that its macro's name is in.
    #[cold]
    fn look_up_outermost(&self, position: Position) -> Position {
        let look_up = |known: &[Position], position: Position| {
            let after = self.expansions.partition_point(|expansion| expansion.first <= position.0);
            after.checked_sub(1).map_or(position, |index| known[index])
        };
        let mut known = self.outermost.borrow_mut();
        while let Some(expansion) = self.expansions.get(known.len()) {
            let outermost = look_up(&known, expansion.invocation);
            known.push(outermost);
        }
        look_up(&known, position)
    }

    /// The way to `position` from the main file, through each `#include` and macro use. Positions
    /// in different files or macros cannot be compared, but their trails sort in reading order.
    pub fn trail(&self, position: Position) -> Vec<Position> {
        let outer = |&inner: &Position| match self.expansion(inner) {
            Some(expansion) => Some(expansion.invocation),
            None => self.file_at(inner)?.0.included_from,
        };
        let mut trail: Vec<Position> = std::iter::successors(Some(position), outer).collect();
        trail.reverse();
        trail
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
        let physical = self.line_of(file, position);
        let column = position.0.saturating_sub(physical.start) + 1;
        let (path, line, is_system, included_from) = match marker {
            None => (&file.path, physical.number, file.is_system, file.included_from),
            Some(marker) => {
                let line = marker.line.wrapping_add(physical.number - self.line_of(file, marker.start).number);
                (&marker.path, line, marker.is_system, marker.included_from)
            }
        };
        Some(Location { path, line, column, is_system, included_from })
    }

    /// A cursor at a position that is not in a macro, and the path that it is reported with.
    pub fn cursor_at(&self, position: Position) -> Option<(LineCursor, &Path)> {
        let (location, (file, _)) = (self.locate(position)?, self.file_at(position)?);
        let next_marker = file.markers.get(file.markers.partition_point(|marker| marker.start <= position));
        let end = next_marker.map_or(Position(file.range.end), |marker| marker.start);
        let line = Line { number: location.line, start: position.0 + 1 - location.column };
        Some((LineCursor { position, line, end }, location.path))
    }

    /// The whole line that holds [`outermost(position)`](Self::outermost), without its ending.
    pub(crate) fn line_text(&self, position: Position) -> &[u8] {
        let position = self.outermost(position);
        let Some((file, _)) = self.file_at(position) else { return &[] };
        let rest = &self.text[self.line_of(file, position).start as usize..];
        let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(0)];
        line.strip_suffix(b"\r").unwrap_or(line)
    }

    fn line_of(&self, file: &SourceFile, position: Position) -> Line {
        let (start, end) = (file.range.start as usize, file.range.end as usize);
        // Line markers ask about the padding, where the line after the last one starts.
        let offset = (position.0 as usize).min(end + 1);
        let block = (offset.min(end) - start) / BLOCK;
        let first = Line { number: 1, start: file.range.start };
        let line = match block {
            0 => first,
            _ => file.blocks.get_or_init(|| self.find_blocks(first, end))[block],
        };
        line.advance(&self.text, start + block * BLOCK..offset)
    }

    fn find_blocks(&self, mut line: Line, end: usize) -> Vec<Line> {
        let starts = (line.start as usize..=end).step_by(BLOCK);
        let next_block = |start: usize| {
            let after = line.advance(&self.text, start..end.min(start + BLOCK));
            std::mem::replace(&mut line, after)
        };
        starts.map(next_block).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_position_has_its_line_and_column() {
        let lines: Vec<String> = (0..60).map(|number| "x".repeat(number * 37 % 1300) + "\n").collect();
        let mut sources = SourceMap::default();
        let file = sources.add_file("file.c".into(), lines.concat().as_bytes()).unwrap();
        let mut positions = sources.file(file).range.clone().map(Position);
        for (line, text) in (1..).zip(&lines) {
            for column in 1..=text.len() as u32 {
                let location = sources.locate(positions.next().unwrap()).unwrap();
                assert_eq!((location.line, location.column), (line, column));
            }
        }
    }
}
