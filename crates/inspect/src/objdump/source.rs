//! `objdump -l` and `-S`: the source lines behind the instructions, from DWARF's line tables.

use super::debug::{DebugSections, Discriminators, Reader};
use super::options::Objdump;
use base::HashMap;
use binary::elf::Section;
use binary::{Input, Text};

use std::path::Path;

/// How many lines to show before the one that an instruction is from.
const CONTEXT: usize = 5;

/// Follows a listing, and speaks whenever the place in the source changes.
pub struct Source<'d> {
    context: addr2line::Context<Reader<'d>>,
    debug: &'d DebugSections<'d>,
    discriminators: Discriminators,
    settings: &'d Objdump,
    function: Vec<u8>,
    /// The line and discriminator last named. As in GNU objdump, a change of file alone says nothing.
    place: Option<(usize, u64)>,
    files: HashMap<String, SourceFile>,
}

impl<'d> Source<'d> {
    /// `None` if the debug information is unreadable; the listing is of use without it.
    pub fn new(debug: &'d DebugSections, settings: &'d Objdump) -> Option<Source<'d>> {
        let context = addr2line::Context::from_dwarf(debug.dwarf()).ok()?;
        let discriminators =
            settings.lines.then(|| Discriminators::read(&debug.dwarf()).ok()).flatten().unwrap_or_default();
        let (function, place, files) = Default::default();
        Some(Source { context, debug, discriminators, settings, function, place, files })
    }

    pub fn annotate(&mut self, section: &Section, offset: u64, label: Option<&[u8]>, out: &mut Text) {
        let address = self.debug.address(section, offset);
        if self.settings.lines {
            self.name_function(address, label, out);
        }
        let Ok(Some(addr2line::Location { file: Some(file), line: Some(line), .. })) =
            self.context.find_location(address)
        else {
            return;
        };
        let line = line as usize;
        let place = (line, self.discriminators.at(address));
        if self.settings.lines && self.place.replace(place) != Some(place) {
            match place {
                (_, 0) => writeln!(out, "{file}:{line}"),
                (_, number) => writeln!(out, "{file}:{line} (discriminator {number})"),
            }
        }
        if self.settings.source {
            self.files.entry_ref(file).or_insert_with(|| SourceFile::read(file)).show(line, out);
        }
    }

    /// Names the innermost function, which may be an inlined one.
    fn name_function(&mut self, address: u64, label: Option<&[u8]>, out: &mut Text) {
        let frame =
            self.context.find_frames(address).skip_all_loads().ok().and_then(|mut frames| frames.next().ok()?);
        let name = frame.and_then(|frame| frame.function).map(|function| function.name.slice()).or(label);
        if let Some(name) = name.filter(|name| *name != self.function) {
            let shown = self.settings.spelling.of(name);
            out.put(&shown).put(if *shown == *name { "():\n" } else { ":\n" });
            (self.function, self.place) = (name.to_vec(), None);
        }
    }
}

struct SourceFile {
    /// Empty if the file cannot be read.
    lines: Vec<Vec<u8>>,
    last_shown: usize,
    furthest_shown: usize,
}

impl SourceFile {
    fn read(path: &str) -> SourceFile {
        let split = |input: Input| {
            let lines = base::source::without_byte_order_mark(&input).split_inclusive(|&byte| byte == b'\n');
            lines.map(|line| line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line).to_vec()).collect()
        };
        SourceFile {
            lines: Input::open(Path::new(path)).map(split).unwrap_or_default(),
            last_shown: 0,
            furthest_shown: 0,
        }
    }

    /// Shows a line, after those just before it that have not been shown. Coming back to the same line
    /// from another file, as inlined code does all the time, shows nothing.
    fn show(&mut self, line: usize, out: &mut Text) {
        if std::mem::replace(&mut self.last_shown, line) == line {
            return;
        }
        let first = line.saturating_sub(CONTEXT).max(self.furthest_shown + 1).min(line);
        self.lines.iter().take(line).skip(first.saturating_sub(1)).for_each(|text| out.put(text).end_line());
        self.furthest_shown = self.furthest_shown.max(line);
    }
}
