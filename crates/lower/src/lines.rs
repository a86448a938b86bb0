//! Source lines, for the line table and for errors that later stages find.

use crate::Lowerer;
use crate::body::Body;
use crate::debug::Detail;
use base::source::{LineCursor, Position};
use base::{Context, HashMap, List};
use ir::debug::Origin;
use ir::{Item, Line};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

/// The numbers given to source files so far.
#[derive(Default)]
pub struct Files {
    numbers: HashMap<Box<[u8]>, u32>,
    /// The last position that was looked up, and the number of its file. The next is seldom far on.
    last: Option<(LineCursor, u32)>,
}

/// The file and line of `position`.
pub fn origin(context: &Context, position: Position) -> (Vec<u8>, u32) {
    let location = context.sources.locate(position);
    location.map_or_else(Default::default, |location| (location.path.as_os_str().as_bytes().to_vec(), location.line))
}

impl Lowerer {
    pub(crate) fn file_number(&mut self, path: &Path) -> u32 {
        let (numbers, key) = (&mut self.files.numbers, path.as_os_str().as_bytes());
        numbers.get(key).copied().unwrap_or_else(|| {
            let number = numbers.len() as u32 + 1;
            numbers.insert(key.into(), number);
            let path = self.options.debug_paths.apply(path).into_os_string().into_vec().into();
            self.items.push(Item::File { number, path });
            number
        })
    }

    /// The file, line and column of `position`.
    #[inline]
    pub(crate) fn locate(&mut self, context: &Context, position: Position) -> Option<(Origin, u32)> {
        let position = context.sources.outermost(position);
        if !self.files.last.as_mut().is_some_and(|(cursor, _)| cursor.move_to(&context.sources, position)) {
            let (cursor, path) = context.sources.cursor_at(position)?;
            self.files.last = Some((cursor, self.file_number(path)));
        }
        self.files.last.as_ref().map(|(cursor, file)| (Origin { file: *file, line: cursor.line() }, cursor.column()))
    }
}

impl Body<'_> {
    /// Charges the instructions from here on to `position`.
    #[inline]
    pub fn at(&mut self, position: Position) {
        if self.lowerer.options.debug != Detail::None && !self.scopes.is_muted {
            self.set_line(position);
        }
    }

    fn set_line(&mut self, position: Position) {
        let Some((Origin { file, line }, column)) = self.lowerer.locate(self.context, position) else { return };
        let line = Line { file, line, column, scope: self.scopes.current, bindings: List::EMPTY };
        let lines = &mut self.builder.function.lines;
        if self.builder.line.is_none_or(|current| lines[current] != line) {
            self.builder.line = Some(lines.push(line));
        }
    }
}
