//! Command lines, described by tables. A tool lists its options as [`Row`]s; the same rows drive
//! parsing and `--help`.

use crate::{Result, error};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

/// The three families of command line that a GNU toolchain has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Names mean just what they spell.
    Gcc,
    /// A long name may start with one dash or two.
    Ld,
    /// One-letter options may share a dash, as in `-dr`, and `--` ends the options.
    Getopt,
}

/// One option of a tool whose settings are a `T`.
pub struct Row<T> {
    names: &'static [&'static str],
    value_name: &'static str,
    /// An option with no help text is left out of `--help`.
    help: &'static str,
    action: Action<T>,
}

type Setter<T> = fn(&mut T, &OsStr) -> Result<()>;

enum Action<T> {
    Flag(fn(&mut T)),
    Value(Setter<T>),
    Joined(Setter<T>),
}

type Names = &'static [&'static str];

/// An option with no value.
pub const fn flag<T>(names: Names, help: &'static str, set: fn(&mut T)) -> Row<T> {
    Row { names, value_name: "", help, action: Action::Flag(set) }
}

/// An option that needs a value: `-o FILE`, `-oFILE`, `--output FILE` or `--output=FILE`.
pub const fn value<T>(names: Names, value_name: &'static str, help: &'static str, set: Setter<T>) -> Row<T> {
    Row { names, value_name, help, action: Action::Value(set) }
}

/// An option whose value, perhaps empty, is the rest of the same word: `-O2`, `-std=c11`.
pub const fn joined<T>(names: Names, value_name: &'static str, help: &'static str, set: Setter<T>) -> Row<T> {
    Row { names, value_name, help, action: Action::Joined(set) }
}

/// A tool's whole command line.
pub struct Table<T: 'static> {
    pub dialect: Dialect,
    /// The rows, in groups so that tools can share some.
    pub groups: &'static [&'static [Row<T>]],
    /// Takes each word that is not an option, in its place among the options.
    pub operand: Setter<T>,
}

impl<T> Table<T> {
    /// Applies `arguments` to `settings` from left to right. An unknown option is an error.
    pub fn parse(&self, arguments: &[OsString], settings: &mut T) -> Result<()> {
        let mut words = arguments.iter().map(|word| word.as_bytes());
        while let Some(word) = words.next() {
            if word == b"--" && self.dialect == Dialect::Getopt {
                return words.try_for_each(|word| (self.operand)(settings, OsStr::from_bytes(word)));
            } else if word.len() < 2 || word[0] != b'-' {
                (self.operand)(settings, OsStr::from_bytes(word))?;
            } else {
                self.option(word, &mut words, settings)?;
            }
        }
        Ok(())
    }

    /// The options among `arguments`, with their values, that belong to one of `groups`.
    pub fn select<'a>(&self, arguments: &'a [OsString], groups: &[&[Row<T>]]) -> Vec<&'a OsString> {
        let (mut words, mut selected) = (arguments.iter(), Vec::new());
        while let Some(word) = words.next() {
            let is_option = word.len() >= 2 && word.as_bytes()[0] == b'-';
            let Some((row, _, tail)) = is_option.then(|| self.longest_match(word.as_bytes())).flatten() else {
                continue;
            };
            let value = if matches!((&row.action, tail), (Action::Value(_), [])) { words.next() } else { None };
            if groups.iter().copied().flatten().any(|member| member.names == row.names) {
                selected.extend(std::iter::once(word).chain(value));
            }
        }
        selected
    }

    fn option<'a>(&self, word: &[u8], rest: &mut impl Iterator<Item = &'a [u8]>, settings: &mut T) -> Result<()> {
        let shown = || String::from_utf8_lossy(word);
        let (row, name, tail) =
            self.longest_match(word).ok_or_else(|| error!("unrecognized command-line option '{}'", shown()))?;
        match row.action {
            Action::Flag(set) => {
                set(settings);
                if tail.is_empty() { Ok(()) } else { self.option(&[b"-", tail].concat(), rest, settings) }
            }
            Action::Joined(set) => set(settings, OsStr::from_bytes(tail)),
            Action::Value(set) => {
                let value = match tail {
                    [] => rest.next().ok_or_else(|| error!("missing argument to '{}'", shown()))?,
                    [b'=', value @ ..]
                        if name.len() > 2 && (self.dialect != Dialect::Gcc || name.starts_with("--")) =>
                    {
                        value
                    }
                    value => value,
                };
                set(settings, OsStr::from_bytes(value))
            }
        }
    }

    /// The row with the longest name that begins `word`, that name, and what follows it.
    fn longest_match<'a>(&self, word: &'a [u8]) -> Option<(&Row<T>, &'static str, &'a [u8])> {
        let (initial, mut best) = (initial_of(word), None::<(_, _, &[u8])>);
        for row in self.rows() {
            for &name in row.names.iter().filter(|name| initial_of(name.as_bytes()) == initial) {
                let tail = self.after_name(word, name).filter(|tail| self.may_follow(row, name, tail));
                if let Some(tail) = tail.filter(|tail| best.is_none_or(|(_, _, other)| tail.len() < other.len())) {
                    best = Some((row, name, tail));
                }
            }
        }
        best
    }

    fn after_name<'a>(&self, word: &'a [u8], name: &str) -> Option<&'a [u8]> {
        let name = name.as_bytes();
        if self.dialect == Dialect::Ld && name.len() > 2 {
            return without_dashes(word).strip_prefix(without_dashes(name));
        }
        if word[1] == name[1] { word.strip_prefix(name) } else { None }
    }

    fn may_follow(&self, row: &Row<T>, name: &str, tail: &[u8]) -> bool {
        let short = name.len() == 2;
        match (&row.action, tail) {
            (_, []) | (Action::Joined(_), _) | (Action::Value(_), [b'=', ..]) => true,
            (Action::Flag(_), _) => short && self.dialect == Dialect::Getopt,
            (Action::Value(_), _) => short || self.dialect == Dialect::Gcc && !name.starts_with("--"),
        }
    }

    fn rows(&self) -> impl Iterator<Item = &Row<T>> {
        self.groups.iter().copied().flatten()
    }

    /// The text of `--help`, which opens with `usage`.
    pub fn help(&self, usage: &str) -> String {
        const COLUMN: usize = 30;
        let mut text = format!("Usage: {usage}\n\nOptions:\n");
        for row in self.rows().filter(|row| !row.help.is_empty()) {
            let gap = if matches!(row.action, Action::Value(_)) { " " } else { "" };
            let form = format!("{}{gap}{}", row.names.join(", "), row.value_name);
            let wrap = if form.len() > COLUMN { format!("\n  {:COLUMN$}", "") } else { String::new() };
            text += &format!("  {form:COLUMN$}{wrap} {}\n", row.help);
        }
        text
    }
}

/// The first letter of an option, which rules out most rows at a glance.
#[inline]
fn initial_of(word: &[u8]) -> u8 {
    match *word {
        [_, b'-', letter, ..] | [_, letter, ..] => letter,
        _ => 0,
    }
}

fn without_dashes(word: &[u8]) -> &[u8] {
    word.strip_prefix(b"--").unwrap_or(&word[1..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::response_file::split_words;

    fn record(log: &mut Vec<String>, what: &str, value: &OsStr) -> Result<()> {
        log.push(format!("{what}:{}", value.display()));
        Ok(())
    }

    const ROWS: &[Row<Vec<String>>] = &[
        flag(&["-d"], "", |log| log.push("d".into())),
        flag(&["--static"], "", |log| log.push("static".into())),
        value(&["-s", "--script"], "FILE", "", |log, value| record(log, "script", value)),
        joined(&["-O"], "LEVEL", "", |log, value| record(log, "level", value)),
    ];

    fn parse(dialect: Dialect, line: &str) -> String {
        let table = Table { dialect, groups: &[ROWS], operand: |log, word| record(log, "file", word) };
        let mut log = Vec::new();
        let result = table.parse(&split_words(line.as_bytes()), &mut log);
        result.map_or_else(|error| error.to_string(), |()| log.join(" "))
    }

    #[test]
    fn values_are_joined_or_separate() {
        let parsed = parse(Dialect::Gcc, "-sa -s b --script=c --script 'd e' -O -O2 -");
        assert_eq!(parsed, "script:a script:b script:c script:d e level: level:2 file:-");
    }

    #[test]
    fn dialects_differ() {
        assert_eq!(parse(Dialect::Ld, "-static -script=x"), "static script:x");
        assert_eq!(parse(Dialect::Getopt, "-ddsx -- -d"), "d d script:x file:-d");
        assert_eq!(parse(Dialect::Gcc, "-dd"), "unrecognized command-line option '-dd'");
        assert_eq!(parse(Dialect::Gcc, "-s"), "missing argument to '-s'");
    }
}
