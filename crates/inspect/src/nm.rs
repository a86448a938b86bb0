//! nm: a line for each symbol, with a letter for where it lives. Capitals are global.

use crate::demangle::Spelling;
use crate::inputs::{Inspector, Object, inspect};
use crate::radix::Radix;
use crate::view;
use base::options::{Row, flag, joined, value};
use base::{Result, bail};
use binary::archive::Archive;
use binary::elf::*;
use binary::{Command, Text};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use target::Target;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Style {
    #[default]
    Bsd,
    Posix,
    SystemV,
    JustNames,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Order {
    #[default]
    Name,
    Address,
    Size,
    Table,
}

#[derive(Default)]
struct Nm {
    files: Vec<PathBuf>,
    style: Style,
    order: Order,
    reverse: bool,
    radix: Option<Radix>,
    spelling: Spelling,
    dynamic: bool,
    /// Show only the symbols that are defined, or only those that are not.
    defined: Option<bool>,
    only_global: bool,
    no_weak: bool,
    markers: bool,
    special: bool,
    sizes: bool,
    index: bool,
    file_on_each_line: bool,
    no_versions: bool,
    quiet: bool,
}

impl binary::Settings for Nm {
    fn files(&mut self) -> &mut Vec<PathBuf> {
        &mut self.files
    }
}

const ROWS: &[Row<Nm>] = &[
    flag(&["-a", "--debug-syms"], "Show file and section symbols too", |s| s.markers = true),
    flag(&["-A", "-o", "--print-file-name"], "Start each line with the file's name", |s| s.file_on_each_line = true),
    flag(&["-B"], "Same as --format=bsd", |s| s.style = Style::Bsd),
    flag(&["-C", "--demangle"], "Show C++ and Rust names as in the source", |s| s.spelling = Spelling::Demangled),
    joined(&["--demangle="], "STYLE", "", |s, _| {
        s.spelling = Spelling::Demangled;
        Ok(())
    }),
    flag(&["--no-demangle"], "", |s| s.spelling = Spelling::Mangled),
    flag(&["-D", "--dynamic"], "Show the dynamic symbols", |s| s.dynamic = true),
    value(&["-f", "--format"], "FORMAT", "bsd, posix, sysv or just-symbols", Nm::set_style),
    flag(&["-g", "--extern-only"], "Show only global symbols", |s| s.only_global = true),
    flag(&["-j", "--just-symbols"], "Show only names", |s| s.style = Style::JustNames),
    flag(&["-n", "-v", "--numeric-sort"], "Sort by address", |s| s.order = Order::Address),
    flag(&["-p", "--no-sort"], "Do not sort", |s| s.order = Order::Table),
    flag(&["-P", "--portability"], "Same as --format=posix", |s| s.style = Style::Posix),
    flag(&["-r", "--reverse-sort"], "Sort backwards", |s| s.reverse = true),
    flag(&["-S", "--print-size"], "Show sizes", |s| s.sizes = true),
    flag(&["-s", "--print-armap"], "Show an archive's index", |s| s.index = true),
    flag(&["--size-sort"], "Sort by size", |s| s.order = Order::Size),
    flag(&["--special-syms"], "Show the assembler's mapping symbols too", |s| s.special = true),
    value(&["-t", "--radix"], "d|o|x", "Print numbers in this base", |s, v| Radix::named(v).map(|r| s.radix = Some(r))),
    flag(&["-u", "--undefined-only"], "Show only undefined symbols", |s| s.defined = Some(false)),
    flag(&["-U", "--defined-only"], "Show only defined symbols", |s| s.defined = Some(true)),
    flag(&["-W", "--no-weak"], "Leave out weak symbols", |s| s.no_weak = true),
    flag(&["--without-symbol-versions"], "Leave out versions", |s| s.no_versions = true),
    flag(&["--quiet"], "Do not mention files with no symbols", |s| s.quiet = true),
    flag(&["-e", "--with-symbol-versions", "--recurse-limit", "--no-recurse-limit"], "", |_| {}),
    value(&["--plugin", "--target"], "NAME", "", |_, _| Ok(())),
];

const NM: Command<Nm> = Command::new("nm", "[OPTIONS] [FILE...]", &[ROWS]);

pub fn nm(_: &'static Target, arguments: &[OsString]) -> Result<()> {
    NM.run(arguments, |mut nm, out| {
        let files = nm.files.clone();
        inspect(&mut nm, &files, out)
    })
}

/// A symbol to be printed.
struct Entry<'a> {
    symbol: &'a Symbol<'a>,
    name: &'a [u8],
    address: u64,
    index: usize,
}

impl Inspector for Nm {
    const NAME: &'static str = "nm";

    fn archive(&mut self, path: &Path, archive: &Archive, out: &mut Text) -> Result<()> {
        if self.files.len() > 1 && self.style == Style::Bsd {
            out.byte(b'\n').path(path).put(":\n");
        }
        let index = if self.index { archive.index()? } else { Vec::new() };
        if !index.is_empty() {
            out.put("\nArchive index:\n");
        }
        for (symbol, member) in index {
            out.put(self.spelling.of(symbol)).put(" in ").path(&member.name).end_line();
        }
        Ok(())
    }

    fn object(&mut self, object: &Object, out: &mut Text) -> Result<()> {
        let elf = &object.elf;
        let symbols = elf.symbols_of_kind(if self.dynamic { SHT_DYNSYM } else { SHT_SYMTAB })?;
        let versions = if self.dynamic && !self.no_versions { elf.versions()? } else { Versions::default() };
        self.print_heading(object, out);
        if symbols.len() <= 1 && !self.quiet {
            out.remark("nm", format_args!("{}: no symbols", object.name().display()));
        }
        let shown = symbols.iter().enumerate().skip(1).filter(|(_, symbol)| self.shows(elf, symbol));
        let entry =
            |(index, symbol)| Entry { symbol, name: elf.name_of(symbol), address: view::address(elf, symbol), index };
        let mut entries: Vec<Entry> = shown.map(entry).collect();
        self.sort(&mut entries);
        let mut name = Text::default();
        for entry in &entries {
            name.clear();
            name.put(self.spelling.of(entry.name));
            if let Some(version) = versions.suffix(entry.index, entry.symbol) {
                name.put(version.separator()).put(version.name);
            }
            self.print_line(object, entry, name.bytes(), out);
        }
        Ok(())
    }
}

impl Nm {
    fn set_style(&mut self, name: &OsStr) -> Result<()> {
        self.style = match name.as_encoded_bytes().first().map(u8::to_ascii_lowercase) {
            Some(b'b') => Style::Bsd,
            Some(b'p') => Style::Posix,
            Some(b's') => Style::SystemV,
            Some(b'j') => Style::JustNames,
            _ => bail!("invalid output format '{}'", name.display()),
        };
        Ok(())
    }

    fn shows(&self, elf: &Elf, symbol: &Symbol) -> bool {
        let has_size = symbol.size != 0 && !matches!(symbol.place, Place::Undefined | Place::Absolute);
        self.defined.is_none_or(|defined| defined == symbol.is_defined())
            && !(self.only_global && symbol.is_local())
            && !(self.no_weak && symbol.binding == STB_WEAK)
            && (self.markers || !view::is_marker(symbol))
            && (self.special || !view::is_special(elf, symbol))
            && (self.order != Order::Size || has_size)
    }

    /// Symbols that compare equal keep the table's order, even in reverse.
    fn sort(&self, entries: &mut [Entry]) {
        let number = |entry: &Entry| match self.order {
            Order::Address => entry.symbol.is_defined().then_some(entry.address),
            Order::Size => Some(entry.symbol.size),
            Order::Name | Order::Table => None,
        };
        if self.order != Order::Table {
            entries.sort_by(|a, b| {
                let order = (number(a), a.name).cmp(&(number(b), b.name));
                if self.reverse { order.reverse() } else { order }
            });
        }
    }

    fn print_heading(&self, object: &Object, out: &mut Text) {
        let is_needed = !self.file_on_each_line && (object.member.is_some() || self.files.len() > 1);
        match self.style {
            Style::Bsd if is_needed => out.byte(b'\n').path(object.name()).put(":").end_line(),
            Style::Posix if is_needed => print_bracketed_name(object, out).put(":").end_line(),
            Style::SystemV => {
                out.put(if self.defined == Some(false) { "\n\nUndefined symbols from " } else { "\n\nSymbols from " });
                let gap = 2 * object.elf.word_size() - 8;
                print_bracketed_name(object, out).put(":\n\nName                  Value   ").spaces(gap);
                out.put("Class        Type         Size     ").spaces(gap).put("Line  Section\n\n");
            }
            _ => {}
        }
    }

    fn print_line(&self, object: &Object, entry: &Entry, name: &[u8], out: &mut Text) {
        let (elf, symbol) = (&object.elf, entry.symbol);
        if self.file_on_each_line {
            self.print_file_name(object, out);
        }
        let (radix, width) = (self.radix.unwrap_or(Radix::Hexadecimal), 2 * elf.word_size());
        let address = symbol.is_defined().then_some(entry.address);
        let size = Some(symbol.size).filter(|&size| size != 0 && symbol.is_defined());
        let column = |number: Option<u64>, width, blank, out: &mut Text| match number {
            Some(number) => radix.print(number, width, out),
            None => _ = out.spaces(blank),
        };
        match self.style {
            Style::Bsd => {
                column(if self.order == Order::Size && !self.sizes { size } else { address }, width, width, out);
                if self.sizes && size.is_some() {
                    column(size, width, 0, out.byte(b' '));
                }
                out.put([b' ', letter(elf, symbol), b' ']).put(name);
            }
            Style::Posix => {
                column(address, 0, 7, out.put(name).put([b' ', letter(elf, symbol), b' ']));
                column(size, 0, 0, out.byte(b' '));
            }
            Style::SystemV => {
                let kind =
                    if symbol.kind == STT_SECTION { "".into() } else { crate::names::symbol_type(symbol.kind, false) };
                column(address, width, width, out.left(name, 20).byte(b'|'));
                out.put("|   ").byte(letter(elf, symbol)).put("  |").right(&*kind, 18).byte(b'|');
                column(size, width, width, out);
                out.put("|     |").put(if symbol.kind == STT_SECTION { b"" } else { view::home_name(elf, symbol) });
            }
            Style::JustNames => _ = out.put(name),
        }
        out.end_line();
    }

    fn print_file_name(&self, object: &Object, out: &mut Text) {
        match self.style {
            Style::Posix => print_bracketed_name(object, out).put(": "),
            Style::JustNames => out,
            _ if object.member.is_some() => out.path(object.path).byte(b':').path(object.name()).byte(b':'),
            _ => out.path(object.path).byte(b':'),
        };
    }
}

/// `FILE`, or `ARCHIVE[MEMBER]`.
fn print_bracketed_name<'t>(object: &Object, out: &'t mut Text) -> &'t mut Text {
    out.path(object.path);
    if object.member.is_some() { out.byte(b'[').path(object.name()).byte(b']') } else { out }
}

fn letter(elf: &Elf, symbol: &Symbol) -> u8 {
    let is_object = matches!(symbol.kind, STT_OBJECT | STT_COMMON);
    match (symbol.place, symbol.binding) {
        _ if symbol.is_common() => b'C',
        (Place::Undefined, STB_WEAK) if is_object => b'v',
        (Place::Undefined, STB_WEAK) => b'w',
        (Place::Undefined, _) => b'U',
        _ if symbol.kind == STT_GNU_IFUNC => b'i',
        (_, STB_WEAK) if is_object => b'V',
        (_, STB_WEAK) => b'W',
        (_, STB_GNU_UNIQUE) => b'u',
        (_, STB_LOCAL) => section_letter(elf.section_of(symbol)),
        _ => section_letter(elf.section_of(symbol)).to_ascii_uppercase(),
    }
}

fn section_letter(section: Option<&Section>) -> u8 {
    match section {
        None => b'a',
        Some(section) if section.is_code() => b't',
        Some(section) if !section.has_contents() => b'b',
        Some(section) if section.is_allocated() && section.is_writable() => b'd',
        Some(section) if section.is_allocated() => b'r',
        Some(section) if section.is_debugging() => b'N',
        Some(section) if section.is_writable() => b'?',
        Some(_) => b'n',
    }
}
