//! Cuts text into statements, which end at a new line or a `;`, and drops the comments.

use super::cursor::Cursor;
use crate::machine::Comments;
use crate::object::Origin;
use base::name::Names;
use std::borrow::Cow;

/// The bytes that can end a statement, or hide one that would.
const fn table_of(special: &[u8]) -> [bool; 256] {
    let (mut table, mut index) = ([false; 256], 0);
    while index < special.len() {
        table[special[index] as usize] = true;
        index += 1;
    }
    table
}

impl Comments {
    #[inline]
    fn special_bytes(self) -> &'static [bool; 256] {
        match self {
            Comments::Hash => &const { table_of(b"\n;/\"'#") },
            Comments::Slashes => &const { table_of(b"\n;/\"'") },
            Comments::At => &const { table_of(b"\n;/\"'@") },
        }
    }
}

pub struct Statements<'t> {
    pub text: &'t [u8],
    /// Where the statement that was last returned starts, and where the next one will.
    pub start: usize,
    pub position: usize,
    /// Where the text at `position` really is.
    physical: Origin,
    /// The last line marker: what it said, and the physical line that it said it of.
    marker: Option<(Origin, u32)>,
    /// The text is a macro's, and all of it counts as the line that invoked the macro.
    pub is_expansion: bool,
    pub comments: Comments,
}

impl<'t> Statements<'t> {
    pub fn new(text: &'t [u8], origin: Origin, is_expansion: bool) -> Statements<'t> {
        Statements {
            text,
            start: 0,
            position: 0,
            physical: origin,
            marker: None,
            is_expansion,
            comments: Comments::Hash,
        }
    }

    /// Where the next statement comes from.
    #[inline]
    pub fn origin(&self) -> Origin {
        let Some((marked, line)) = self.marker else { return self.physical };
        Origin { line: marked.line.wrapping_add(self.physical.line.wrapping_sub(line)), ..marked }
    }

    /// The next statement that is not empty. The names in line markers go into `files`.
    #[inline]
    pub fn next(&mut self, files: &mut Names) -> Option<(Cow<'t, [u8]>, Origin)> {
        loop {
            match *self.text.get(self.position)? {
                b'\n' => self.advance_line(),
                b' ' | b'\t' | b'\r' | b'\x0c' | b';' => {}
                b'/' if self.text.get(self.position + 1) == Some(&b'*') => {
                    self.skip_block_comment();
                    continue;
                }
                b'#' | b'/' => {
                    self.line_comment(files);
                    continue;
                }
                b'@' if self.comments == Comments::At => {
                    self.line_comment(files);
                    continue;
                }
                _ => {
                    self.start = self.position;
                    let origin = self.origin();
                    return Some((self.statement(), origin));
                }
            }
            self.position += 1;
        }
    }

    #[inline]
    fn advance_line(&mut self) {
        self.physical.line = self.physical.line.wrapping_add((!self.is_expansion).into());
    }

    #[inline]
    fn statement(&mut self) -> Cow<'t, [u8]> {
        let first = self.piece();
        if !self.text[self.position..].starts_with(b"/*") {
            return first.into();
        }
        let mut joined = first.to_vec();
        while self.text[self.position..].starts_with(b"/*") {
            self.skip_block_comment();
            joined.push(b' ');
            joined.extend_from_slice(self.piece());
        }
        joined.into()
    }

    /// Goes on to the end of the statement or the start of a comment.
    #[inline]
    fn piece(&mut self) -> &'t [u8] {
        let (text, start, is_special) = (self.text, self.position, self.comments.special_bytes());
        let mut end = start;
        loop {
            end += text[end..].iter().position(|&byte| is_special[usize::from(byte)]).unwrap_or(text.len() - end);
            end += match text[end..] {
                [b'"', ..] => quoted_length(&text[end..]),
                [b'\'', ..] => character_length(&text[end..]),
                [b'/', b'*', ..] => break,
                [b'/', b'/', ..] if matches!(self.comments, Comments::Slashes | Comments::At) => break,
                [b'/', ..] => 1,
                // A macro's counter and a symbol's version are not comments.
                [b'@', ..] if text[..end].ends_with(b"\\") || text[start..end].starts_with(b".symver") => 1,
                _ => break,
            };
        }
        self.position = end;
        &text[start..end]
    }

    fn skip_block_comment(&mut self) {
        let inside = &self.text[self.position + 2..];
        let length = memchr::memmem::find(inside, b"*/").map_or(inside.len(), |length| length + 2);
        memchr::memchr_iter(b'\n', &inside[..length]).for_each(|_| self.advance_line());
        self.position += 2 + length;
    }

    /// A comment such as `# 12 "file.S"` is the preprocessor's word on where the next line came from.
    fn line_comment(&mut self, files: &mut Names) {
        let rest = &self.text[self.position..];
        let comment = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        let starts_line = self.position == 0 || self.text[self.position - 1] == b'\n';
        self.position += comment.len();
        let mut cursor = Cursor::new(comment);
        if !starts_line || self.is_expansion || !cursor.eat(b'#') || !cursor.peek().is_ascii_digit() {
            return;
        }
        if let (Ok(line), Ok(name)) = (cursor.integer(), cursor.string()) {
            let marked = (!name.is_empty()).then(|| Origin { file: Some(files.intern(&name)), line: line as u32 });
            self.marker = marked.map(|marked| (marked, self.physical.line.wrapping_add(1)));
        }
    }
}

/// The length of the string that starts `text`, with its quotes. One that is not closed ends with its line.
pub fn quoted_length(text: &[u8]) -> usize {
    let mut length = 1;
    loop {
        match text[length..] {
            [b'"', ..] => return length + 1,
            [] | [b'\n', ..] => return length,
            [b'\\', escaped, ..] if escaped != b'\n' => length += 2,
            _ => length += 1,
        }
    }
}

/// The length of the character constant that starts `text`. Its closing quote is optional.
pub fn character_length(text: &[u8]) -> usize {
    let length = match *text {
        [_] | [_, b'\n', ..] => return 1,
        [_, b'\\', escaped, ..] if escaped != b'\n' => 3,
        _ => 2,
    };
    length + usize::from(text.get(length) == Some(&b'\''))
}
