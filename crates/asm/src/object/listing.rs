//! Which bytes of the object each statement of the text became.

use super::symbol_table::SectionNumbers;
use super::{ObjectWriter, Origin, Place};
use crate::Options;
use base::Result;
use std::ops::Range;
use std::path::Path;
use target::Target;

/// A statement that takes room in the object.
pub struct Listed {
    /// Where it starts in the text.
    pub start: usize,
    /// The file and line that it would be reported at, line markers obeyed.
    pub origin: (Vec<u8>, u32),
    /// The section's number in the object file.
    pub section: u32,
    pub bytes: Range<u64>,
}

#[derive(Default)]
pub struct Listing {
    /// The start of each statement in the text, and in its section. All that a macro expands to is one statement.
    marks: Vec<(usize, Origin, Place)>,
    listed: Vec<Listed>,
}

/// Like [`assemble`](crate::assemble), and also says where the bytes came from.
pub fn assemble_and_list(
    target: &Target,
    options: &Options,
    path: &Path,
    text: &[u8],
) -> Result<(Vec<u8>, Vec<Listed>)> {
    let mut writer = ObjectWriter::new(target, options);
    writer.listing = Some(Listing::default());
    writer.read_file(path, text);
    writer.mark_statement(text.len());
    Ok((writer.finish()?, writer.listing.unwrap_or_default().listed))
}

impl ObjectWriter {
    #[cold]
    pub(crate) fn mark_statement(&mut self, start: usize) {
        let mark = (start, self.report.origin, self.place());
        self.listing.iter_mut().for_each(|listing| listing.marks.push(mark));
    }

    /// Once the layout is known, a statement's bytes run from its mark to the next.
    pub(super) fn settle_listing(&mut self, numbers: &SectionNumbers) {
        let Some(Listing { marks, .. }) = self.listing.take() else { return };
        let between = |&[(start, Origin { file, line }, from), (.., to)]: &[(usize, Origin, Place); 2]| {
            let bytes = self.address(from)..self.address(to);
            let origin = (self.report.files.bytes(file?).into(), line);
            let section = numbers.sections[self.sections.parts[from.part].section];
            (from.part == to.part && !bytes.is_empty()).then_some(Listed { start, origin, section, bytes })
        };
        self.listing = Some(Listing { listed: marks.array_windows().filter_map(between).collect(), marks });
    }
}
