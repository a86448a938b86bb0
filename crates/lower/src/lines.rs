//! Source lines, for the line table and for errors that later stages find.

use crate::body::Body;
use base::source::Position;
use base::{Context, HashMap};
use ir::{Item, Line};
use std::os::unix::ffi::OsStrExt;

/// The numbers given to source files so far.
#[derive(Default)]
pub struct Files {
    numbers: HashMap<Box<[u8]>, u32>,
}

impl Files {
    fn number(&mut self, path: &[u8], items: &mut Vec<Item>) -> u32 {
        let number = self.numbers.len() as u32 + 1;
        self.numbers.get(path).copied().unwrap_or_else(|| {
            self.numbers.insert(path.into(), number);
            items.push(Item::File { number, path: path.into() });
            number
        })
    }
}

/// The file and line of `position`.
pub fn origin(context: &Context, position: Position) -> (Vec<u8>, u32) {
    let location = context.sources.locate(position);
    location.map_or_else(Default::default, |location| (location.path.as_os_str().as_bytes().to_vec(), location.line))
}

impl Body<'_> {
    /// Charges the instructions from here on to `position`. An inlined body is charged to its call.
    #[inline]
    pub fn at(&mut self, position: Position) {
        if self.lowerer.options.lines && self.inlining.is_empty() {
            self.set_line(position);
        }
    }

    fn set_line(&mut self, position: Position) {
        let Some(location) = self.context.sources.locate(position) else { return };
        let file = self.lowerer.files.number(location.path.as_os_str().as_bytes(), &mut self.lowerer.items);
        let line = Line { file, line: location.line, column: location.column };
        let lines = &mut self.builder.function.lines;
        if self.builder.line.is_none_or(|current| lines[current] != line) {
            self.builder.line = Some(lines.push(line));
        }
    }
}
