//! readelf: each of an ELF file's tables, as it is. There is a module for each kind of table.

mod attributes;
mod contents;
mod dynamic;
mod header;
mod notes;
mod relocations;
mod sections;
mod segments;
mod symbols;
mod versions;

use crate::demangle::Spelling;
use crate::inputs::{Inspector, Object, inspect};
use crate::notation::print_visibly;
use base::options::{Row, flag, joined, value};
use base::{Result, bail};
use binary::archive::Archive;
use binary::elf::{Elf, Section};
use binary::{Command, Text};
use contents::Dump;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use target::Target;

/// The parts of a report, in the order they are printed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Header,
    Sections,
    Groups,
    Segments,
    Dynamic,
    Relocations,
    Unwind,
    DynamicSymbols,
    Symbols,
    Histograms,
    Versions,
    Contents,
    Notes,
    Attributes,
}

#[derive(Default)]
struct Readelf {
    files: Vec<PathBuf>,
    parts: Vec<Part>,
    dumps: Vec<(Dump, OsString)>,
    wide: bool,
    decompress: bool,
    spelling: Spelling,
    in_thin_archive: bool,
}

impl binary::Settings for Readelf {
    fn files(&mut self) -> &mut Vec<PathBuf> {
        &mut self.files
    }
}

const ALL: [Part; 12] = {
    use Part::*;
    [Header, Sections, Groups, Segments, Dynamic, Relocations, Unwind, Symbols, Histograms, Versions, Notes, Attributes]
};

const ROWS: &[Row<Readelf>] = &[
    flag(&["-a", "--all"], "Same as -h -S -g -l -d -r -u -s -I -V -n -A", |s| s.parts.extend(ALL)),
    flag(&["-h", "--file-header"], "Show the file header", |s| s.parts.push(Part::Header)),
    flag(&["-S", "--sections", "--section-headers"], "Show the sections", |s| s.parts.push(Part::Sections)),
    flag(&["-g", "--section-groups"], "Show the section groups", |s| s.parts.push(Part::Groups)),
    flag(&["-l", "--segments", "--program-headers"], "Show the segments", |s| s.parts.push(Part::Segments)),
    flag(&["-e", "--headers"], "Same as -h -S -l", |s| s.parts.extend([Part::Header, Part::Sections, Part::Segments])),
    flag(&["-d", "--dynamic"], "Show the dynamic section", |s| s.parts.push(Part::Dynamic)),
    flag(&["-r", "--relocs"], "Show the relocations", |s| s.parts.push(Part::Relocations)),
    flag(&["-u", "--unwind"], "", |s| s.parts.push(Part::Unwind)),
    flag(&["-s", "--syms", "--symbols"], "Show the symbol tables", |s| s.parts.push(Part::Symbols)),
    flag(&["--dyn-syms"], "Show the dynamic symbols", |s| s.parts.push(Part::DynamicSymbols)),
    flag(&["-I", "--histogram"], "Show how full the hash tables are", |s| s.parts.push(Part::Histograms)),
    flag(&["-V", "--version-info"], "Show the symbol versions", |s| s.parts.push(Part::Versions)),
    flag(&["-n", "--notes"], "Show the notes", |s| s.parts.push(Part::Notes)),
    flag(&["-A", "--arch-specific"], "Show the build attributes", |s| s.parts.push(Part::Attributes)),
    value(&["-x", "--hex-dump"], "SECTION", "Show a section's bytes", |s, name| s.dump(Dump::Bytes, name)),
    value(&["-p", "--string-dump"], "SECTION", "Show a section's strings", |s, name| s.dump(Dump::Strings, name)),
    flag(&["-z", "--decompress"], "Decompress sections for -x and -p", |s| s.decompress = true),
    flag(&["-C", "--demangle"], "Show C++ and Rust names as in the source", |s| s.spelling = Spelling::Demangled),
    flag(&["--no-demangle"], "", |s| s.spelling = Spelling::Mangled),
    flag(&["-W", "--wide"], "Let lines run past 80 columns", |s| s.wide = true),
    joined(&["-w", "--debug-dump"], "", "", |_, _| bail!("dumping debug information is not supported")),
];

const READELF: Command<Readelf> =
    Command { name: "readelf", usage: "OPTIONS FILE...", help: &["-H"], version: &["-v"], options: &[ROWS] };

pub fn readelf(_: &'static Target, arguments: &[OsString]) -> Result<()> {
    READELF.run(arguments, |mut readelf, out| {
        if readelf.parts.is_empty() || readelf.files.is_empty() {
            bail!("name a file and what to show of it; --help lists the choices");
        }
        readelf.parts.sort();
        readelf.parts.dedup();
        let files = readelf.files.clone();
        inspect(&mut readelf, &files, out)
    })
}

impl Readelf {
    fn dump(&mut self, dump: Dump, section: &OsStr) -> Result<()> {
        self.parts.push(Part::Contents);
        self.dumps.push((dump, section.into()));
        Ok(())
    }

    fn shows(&self, part: Part) -> bool {
        self.parts.contains(&part)
    }
}

impl Inspector for Readelf {
    const NAME: &'static str = "readelf";

    fn archive(&mut self, _: &Path, archive: &Archive, _: &mut Text) -> Result<()> {
        self.in_thin_archive = archive.is_thin();
        Ok(())
    }

    fn object(&mut self, object: &Object, out: &mut Text) -> Result<()> {
        if object.member.is_some() {
            let [open, close] = if self.in_thin_archive { *b"[]" } else { *b"()" };
            out.put("\nFile: ").path(object.path).byte(open).path(object.name()).byte(close).end_line();
        } else if self.files.len() > 1 {
            out.put("\nFile: ").path(object.path).end_line();
        }
        let report = Report { elf: &object.elf, settings: self };
        self.parts.iter().try_for_each(|&part| report.print(part, out))
    }
}

/// What is printed of one file.
struct Report<'a> {
    elf: &'a Elf<'a>,
    settings: &'a Readelf,
}

impl Report<'_> {
    fn print(&self, part: Part, out: &mut Text) -> Result<()> {
        match part {
            Part::Header => self.header(out),
            Part::Sections => self.sections(out),
            Part::Groups => self.groups(out)?,
            Part::Segments => self.segments(out),
            Part::Dynamic => self.dynamic(out)?,
            Part::Relocations => self.relocations(out)?,
            Part::Unwind => self.unwind(out),
            Part::DynamicSymbols if self.settings.shows(Part::Symbols) => {}
            Part::DynamicSymbols | Part::Symbols => self.symbols(out)?,
            Part::Histograms => self.histograms(out)?,
            Part::Versions => self.versions(out)?,
            Part::Contents => self.contents(out)?,
            Part::Notes => self.notes(out)?,
            Part::Attributes => self.attributes(out)?,
        }
        Ok(())
    }

    /// The digits in an address.
    fn address_width(&self) -> usize {
        2 * self.elf.word_size()
    }

    /// Prints a name, cut short with `[...]` if lines are narrow and it exceeds `width`. Returns the
    /// columns that it took.
    fn fit(&self, name: &[u8], width: usize, out: &mut Text) -> usize {
        const ELLIPSIS: &str = "[...]";
        let (kept, mark) = match width {
            _ if self.settings.wide || name.len() <= width => (name, ""),
            0 => (&name[..0], ""),
            _ => (&name[..width.saturating_sub(ELLIPSIS.len())], ELLIPSIS),
        };
        print_visibly(kept, out);
        out.put(mark);
        kept.len() + mark.len()
    }
}

/// A section's name as headings give it.
fn short_name<'a>(section: &Section<'a>) -> &'a [u8] {
    &section.name[..section.name.len().min(256)]
}

/// "1 entry", "2 entries".
fn entries(count: usize) -> String {
    format!("{count} {}", if count == 1 { "entry" } else { "entries" })
}

/// "There is 1 thing", "There are 2 things".
fn there_are(count: usize, thing: &str) -> String {
    if count == 1 { format!("There is 1 {thing}") } else { format!("There are {count} {thing}s") }
}
