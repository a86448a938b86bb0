//! The user's own text: the main file, then each header that is not the system's.

use crate::json::{Json, json};
use base::HashMap;
use base::prefix_map::PrefixMap;
use base::source::{Position, SourceFile, SourceMap};
use preprocess::Preprocessor;
use std::path::{Path, PathBuf};

/// A line, by its row when the files are laid end to end with a heading above each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place(pub u32);

impl Place {
    /// The first heading, which stands for anything outside these files.
    pub const NOWHERE: Place = Place(0);
}

pub struct Source {
    files: Vec<File>,
    /// Later stages name a line as `#line` and `-fdebug-prefix-map` would have it, not by where it is.
    reported: HashMap<PathBuf, HashMap<u32, Place>>,
    debug_paths: PrefixMap,
}

struct File {
    path: PathBuf,
    heading: u32,
    lines: Vec<String>,
    /// Where each line starts, from the start of the file.
    starts: Vec<u32>,
}

impl Source {
    pub fn new(debug_paths: PrefixMap) -> Source {
        Source { files: Vec::new(), reported: HashMap::default(), debug_paths }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| &*file.path)
    }

    pub fn main_line_count(&self) -> usize {
        self.files.first().map_or(0, |file| file.lines.len())
    }

    fn add(&mut self, path: &Path, text: &[u8]) -> usize {
        self.files.iter().position(|file| file.path == path).unwrap_or_else(|| {
            let heading = self.files.last().map_or(0, |last| last.heading + last.lines.len() as u32 + 1);
            let (starts, lines) = super::machine::lines(text).map(|(start, line)| (start as u32, line)).unzip();
            self.files.push(File { path: path.into(), heading, lines, starts });
            self.files.len() - 1
        })
    }

    /// A file that no preprocessor has read.
    pub fn add_assembly(&mut self, path: &Path, text: &[u8]) {
        self.add(path, text);
        let lines = 1..=self.main_line_count() as u32;
        self.reported.insert(path.into(), lines.map(|line| (line, Place(line))).collect());
    }

    pub fn place_of(&self, path: &Path, line: u32) -> Place {
        self.reported.get(path).and_then(|lines| lines.get(&line)).copied().unwrap_or_default()
    }

    pub fn json(&self) -> Json {
        self.files.iter().map(|file| json!({ "path": file.path.to_string_lossy(), "lines": file.lines })).collect()
    }
}

/// Turns the positions of one compilation into places, and takes in each file when it first meets it.
pub struct Locator<'a> {
    pub sources: &'a SourceMap,
    source: &'a mut Source,
    /// For each reading of a file, by where it starts, its number in `source`.
    numbers: HashMap<u32, usize>,
}

impl<'a> Locator<'a> {
    pub fn new(preprocessor: &'a Preprocessor, source: &'a mut Source) -> Locator<'a> {
        let mut locator = Locator { sources: &preprocessor.context().sources, source, numbers: HashMap::default() };
        let main = locator.sources.files().iter().find(|file| file.path == preprocessor.main_path());
        main.into_iter().for_each(|main| _ = locator.number_of(main));
        locator
    }

    fn number_of(&mut self, file: &SourceFile) -> usize {
        let text = &self.sources.text()[file.range.start as usize..file.range.end as usize];
        *self.numbers.entry(file.range.start).or_insert_with(|| self.source.add(&file.path, text))
    }

    pub fn place(&mut self, position: Position) -> Place {
        let (position, files) = (self.sources.outermost(position), &**self.sources.files());
        let file = files[..files.partition_point(|file| file.range.start <= position.0)].last();
        let is_shown =
            |file: &&SourceFile| !self.sources.is_system(position) && file.path != Path::new("<command-line>");
        let Some(file) = file.filter(is_shown) else { return Place::NOWHERE };
        let number = self.number_of(file);
        let File { heading, starts, .. } = &self.source.files[number];
        Place(heading + starts.partition_point(|&start| start <= position.0 - file.range.start) as u32)
    }

    /// The same, and lets the line be found again by the name that later stages give it.
    pub fn remember(&mut self, position: Position) -> Place {
        let place = self.place(position);
        if let Some(location) = self.sources.locate(position) {
            for path in [self.source.debug_paths.apply(location.path), location.path.into()] {
                self.source.reported.entry(path).or_default().entry(location.line).or_insert(place);
            }
        }
        place
    }
}
