//! size: how much memory a file's code, data and zeroed data take.

use crate::inputs::{Inspector, Object, inspect};
use crate::radix::Radix;
use crate::view;
use base::options::{Row, flag, value};
use base::{Result, bail};
use binary::elf::SHT_SYMTAB;
use binary::{Command, Text};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use target::Target;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Style {
    /// Counts constants as text.
    #[default]
    Berkeley,
    /// Counts constants as data.
    Gnu,
    /// Lists each section.
    SystemV,
}

#[derive(Default)]
struct Size {
    files: Vec<PathBuf>,
    style: Style,
    radix: Option<Radix>,
    common: bool,
    show_totals: bool,
    /// Text, data and bss, once there has been a file.
    totals: Option<[u64; 3]>,
}

impl binary::Settings for Size {
    fn files(&mut self) -> &mut Vec<PathBuf> {
        &mut self.files
    }
}

const ROWS: &[Row<Size>] = &[
    flag(&["-A"], "List each section (--format=sysv)", |s| s.style = Style::SystemV),
    flag(&["-B"], "Count constants as text (--format=berkeley)", |s| s.style = Style::Berkeley),
    flag(&["-G"], "Count constants as data (--format=gnu)", |s| s.style = Style::Gnu),
    value(&["--format"], "FORMAT", "", Size::set_style),
    flag(&["-d"], "Print in decimal", |s| s.radix = Some(Radix::Decimal)),
    flag(&["-o"], "Print in octal", |s| s.radix = Some(Radix::Octal)),
    flag(&["-x"], "Print in hexadecimal", |s| s.radix = Some(Radix::Hexadecimal)),
    value(&["--radix"], "8|10|16", "", |s, name| Radix::named(name).map(|radix| s.radix = Some(radix))),
    flag(&["-t", "--totals"], "Add up all the files", |s| s.show_totals = true),
    flag(&["--common"], "Count common symbols as bss", |s| s.common = true),
    flag(&["-f"], "", |_| {}),
    value(&["--target"], "NAME", "", |_, _| Ok(())),
];

const SIZE: Command<Size> = Command {
    name: "size",
    usage: "[OPTIONS] [FILE...]",
    help: &["-h", "-H"],
    version: &["-v", "-V"],
    options: &[ROWS],
};

pub fn size(_: &'static Target, arguments: &[OsString]) -> Result<()> {
    SIZE.run(arguments, |mut size, out| {
        let files = std::mem::take(&mut size.files);
        let result = inspect(&mut size, &files, out);
        if let Some(totals) = size.totals.filter(|_| size.show_totals) {
            size.print_row(totals, out).put("(TOTALS)\n");
        }
        result
    })
}

fn sum(sizes: impl IntoIterator<Item = u64>) -> u64 {
    sizes.into_iter().fold(0, u64::wrapping_add)
}

impl Inspector for Size {
    const NAME: &'static str = "size";

    fn object(&mut self, object: &Object, out: &mut Text) -> Result<()> {
        let symbols = if self.common { object.elf.symbols_of_kind(SHT_SYMTAB)? } else { Vec::new() };
        let common = sum(symbols.iter().filter(|symbol| symbol.is_common()).map(|symbol| symbol.size));
        if self.style == Style::SystemV {
            self.list_sections(object, common, out)
        } else {
            self.summarize(object, common, out)
        }
        Ok(())
    }
}

impl Size {
    fn set_style(&mut self, name: &OsStr) -> Result<()> {
        self.style = match name.as_encoded_bytes().first().map(u8::to_ascii_lowercase) {
            Some(b'b') => Style::Berkeley,
            Some(b'g') => Style::Gnu,
            Some(b's') => Style::SystemV,
            _ => bail!("invalid output format '{}'", name.display()),
        };
        Ok(())
    }

    fn number(&self, value: u64) -> String {
        self.radix.unwrap_or(Radix::Decimal).literal(value)
    }

    fn summarize(&mut self, object: &Object, common: u64, out: &mut Text) {
        let mut sizes = [0, 0, common];
        for section in object.elf.sections.iter().filter(|section| section.is_allocated()) {
            let is_text = section.is_code() || self.style == Style::Berkeley && !section.is_writable();
            let column = if is_text { 0 } else { 1 + usize::from(!section.has_contents()) };
            sizes[column] = sum([sizes[column], section.size]);
        }
        if self.totals.is_none() {
            out.put(match (self.style, self.radix) {
                (Style::Gnu, _) => "      text       data        bss      total filename\n",
                (_, Some(Radix::Octal)) => "   text\t   data\t    bss\t    oct\t    hex\tfilename\n",
                _ => "   text\t   data\t    bss\t    dec\t    hex\tfilename\n",
            });
        }
        let totals = self.totals.unwrap_or_default();
        self.totals = Some(std::array::from_fn(|column| sum([totals[column], sizes[column]])));
        self.print_row(sizes, out).path(object.name());
        if object.member.is_some() {
            out.put(" (ex ").path(object.path).byte(b')');
        }
        out.end_line();
    }

    fn print_row<'t>(&self, sizes: [u64; 3], out: &'t mut Text) -> &'t mut Text {
        let ([text, data, bss], total) = (sizes.map(|size| self.number(size)), sum(sizes));
        match (self.style, self.radix) {
            (Style::Gnu, _) => write!(out, "{text:>10} {data:>10} {bss:>10} {:>10} ", self.number(total)),
            (_, Some(Radix::Octal)) => write!(out, "{text:>7}\t{data:>7}\t{bss:>7}\t{total:7o}\t{total:7x}\t"),
            _ => write!(out, "{text:>7}\t{data:>7}\t{bss:>7}\t{total:7}\t{total:7x}\t"),
        }
        out
    }

    fn list_sections(&self, object: &Object, common: u64, out: &mut Text) {
        // A writable section with no contents and no address has no property at all, and is left out.
        let listed = view::sections(&object.elf)
            .filter(|section| section.is_allocated() || section.has_contents() || !section.is_writable());
        let mut rows: Vec<_> = listed.map(|section| (section.name, section.size, section.address)).collect();
        rows.extend(self.common.then_some((&b"*COM*"[..], common, 0)));
        let total = self.number(sum(rows.iter().map(|row| row.1)));
        let name_width = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
        let size_width = 3 + total.len().max(4);
        let address_width = 3 + self.number(rows.iter().map(|row| row.2).max().unwrap_or(0)).len().max(4);
        out.path(object.name()).put("  ");
        if object.member.is_some() {
            out.put(" (ex ").path(object.path).byte(b')');
        }
        out.put(":\n").left("section", name_width).spaces(3).right("size", size_width - 3);
        out.right("addr", address_width).end_line();
        for (name, size, address) in rows {
            out.left(name, name_width).right(self.number(size), size_width);
            out.right(self.number(address), address_width).end_line();
        }
        out.left("Total", name_width).right(total, size_width).put("\n\n").end_line();
    }
}
