//! The manners that all the tools share: `--help`, `--version`, and going on after a bad file.

use crate::Text;
use base::options::{Dialect, Row, Table};
use base::{Error, Result, error};
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};

/// The settings of a tool whose operands are files.
pub trait Settings: Default {
    fn files(&mut self) -> &mut Vec<PathBuf>;
}

/// A tool whose settings are a `T`.
pub struct Command<T: 'static> {
    pub name: &'static str,
    /// What follows the name at the top of `--help`.
    pub usage: &'static str,
    /// The short spellings of `--help` and of `--version`, which differ from tool to tool.
    pub help: &'static [&'static str],
    pub version: &'static [&'static str],
    pub options: &'static [&'static [Row<T>]],
}

impl<T: Settings> Command<T> {
    /// Gives `work` the settings that `arguments` ask for, unless they ask for help or the version.
    pub fn run(&self, arguments: &[OsString], work: impl FnOnce(T, &mut Text) -> Result<()>) -> Result<()> {
        let asks = |long: &str, short: &[&str]| {
            let mut options = arguments.iter().take_while(|word| *word != "--");
            options.any(|word| word == long || short.iter().any(|short| word == short))
        };
        let (name, mut out) = (self.name, Text::standard_output());
        let table = Table { dialect: Dialect::Getopt, groups: self.options, operand: add_file };
        let mut result = Ok(());
        if asks("--help", self.help) {
            out.put(table.help(&format!("{name} {}", self.usage)));
            // libtool looks for `@FILE` here, and Meson for `@<`.
            writeln!(out, "  {:30} Read more arguments from a file (@<file>)", "@FILE");
            writeln!(out, "  {:30} Show this text, or the version", "--help, --version");
        } else if asks("--version", self.version) {
            // libtool looks for "GNU" and "GNU strip".
            writeln!(out, "{name} (Quartet) {}, compatible with GNU {name}", base::VERSION);
            writeln!(out, "This is not a product of the Free Software Foundation.");
        } else {
            let mut settings = T::default();
            table.parse(arguments, &mut settings)?;
            result = work(settings, &mut out);
        }
        out.finish().and(result)
    }
}

fn add_file(settings: &mut impl Settings, file: &OsStr) -> Result<()> {
    settings.files().push(file.into());
    Ok(())
}

/// Reports errors as they happen, so that one bad file does not hide the others.
pub struct Failures {
    tool: &'static str,
    any: bool,
}

impl Failures {
    pub fn new(tool: &'static str) -> Failures {
        Failures { tool, any: false }
    }

    /// Prints the error in `result`, if there is one, after what `out` holds.
    pub fn check(&mut self, out: &mut Text, result: Result<()>) {
        self.any |= result.is_err();
        if let Err(Error::Message(message)) = result {
            out.remark(self.tool, format_args!("error: {message}"));
        }
    }

    pub fn finish(self) -> Result<()> {
        if self.any { Err(Error::Reported) } else { Ok(()) }
    }
}

impl Text {
    /// Prints a line on standard error, in its place among the lines of output.
    pub fn remark(&mut self, tool: &str, message: std::fmt::Arguments) {
        self.flush();
        // There is nowhere left to report a failure to write this.
        _ = std::io::stderr().write_all(format!("{tool}: {message}\n").as_bytes());
    }
}

/// Puts a file's name in front of an error.
pub fn in_file(path: &Path) -> impl Fn(Error) -> Error {
    move |cause| match cause {
        Error::Message(message) => error!("{}: {message}", path.display()),
        Error::Reported => cause,
    }
}

/// Reads an option's value as C would: decimal, octal after `0`, or hexadecimal after `0x`. A
/// negative one wraps around.
pub fn number(word: &OsStr) -> Result<u64> {
    let text = word.to_string_lossy().to_ascii_lowercase();
    let magnitude = text.strip_prefix('-').unwrap_or(&text);
    let parsed = match magnitude.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => u64::from_str_radix(magnitude, if magnitude.starts_with('0') { 8 } else { 10 }),
    };
    let value = parsed.map_err(|_| error!("'{}' is not a number", word.display()))?;
    Ok(if text.starts_with('-') { value.wrapping_neg() } else { value })
}
