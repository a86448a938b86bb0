//! What the command lines of all the tools share: `--help`, `--version`, files and numbers.

use crate::Text;
use base::options::{Dialect, Row, Table};
use base::{Result, error};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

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
    /// One with the usual `-h` and `-V`.
    pub const fn new(name: &'static str, usage: &'static str, options: &'static [&[Row<T>]]) -> Command<T> {
        Command { name, usage, help: &["-h"], version: &["-V"], options }
    }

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
