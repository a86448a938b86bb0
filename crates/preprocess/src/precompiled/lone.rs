//! A `.gch` file with no header beside it, which is how Meson lays them out. If the search finds no
//! header, it stands for the one that it was made from, so the program is the same whether or not it can be used.

use super::format::{FOREIGN, Reader};
use crate::search::{Found, Start};
use crate::{Folder, Preprocessor, message};
use base::as_path;
use base::source::Position;
use std::path::{Path, PathBuf};

impl Preprocessor<'_> {
    /// Finds a header in a place where it may be precompiled.
    pub(crate) fn find_first_header(&mut self, name: &[u8], start: Start, position: Position) -> Option<Found> {
        let found = self.find_header(name, start, position);
        if found.is_some() || self.options.is_header || self.precompiled.lone.is_some() {
            return found;
        }
        let mut paths = self.places_searched(as_path(name), start).into_iter();
        paths.find_map(|path| self.follow(path.with_added_extension("gch"), position))
    }

    fn places_searched(&self, name: &Path, start: Start) -> Vec<PathBuf> {
        let search = &self.options.search;
        let (near, first) = match start {
            Start::Beside => (Some(self.current_path().with_file_name(name)), 0),
            Start::WorkingFolder => (Some(name.into()), 0),
            Start::Angled | Start::Next => (None, search.first_angled),
        };
        let others = search.folders.iter().skip(first).filter_map(|folder| match folder {
            Folder::User(root) | Folder::System(root) => Some(root.join(name)),
            _ => None,
        });
        near.into_iter().chain(others).collect()
    }

    fn follow(&mut self, path: PathBuf, position: Position) -> Option<Found> {
        let file = path.is_file().then(|| std::fs::read(&path))?.ok()?;
        let header = origin(&file).ok_or(FOREIGN).and_then(|origin| {
            let header = origin.is_file().then(|| self.read_header(&origin, false).ok());
            header.flatten().ok_or("the header that it was made from is gone")
        });
        let header = header
            .inspect_err(|reason| self.report(position, message::PRECOMPILED_NOT_USED, &[&path.display(), reason]))
            .ok()?;
        self.headers.redirect(&self.context.sources, header, header);
        self.precompiled.lone = Some((header, path));
        Some(Found { header, next_folder: 0, is_system: false })
    }
}

/// The path, from here, of the header that a precompiled one was made from.
fn origin(file: &[u8]) -> Option<PathBuf> {
    let mut reader = Reader::new(file)?;
    let (folder, header) = (reader.path()?, reader.path()?);
    Some(if std::env::current_dir().is_ok_and(|here| here == folder) { header.into() } else { folder.join(header) })
}
