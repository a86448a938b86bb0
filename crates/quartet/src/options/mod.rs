//! gcc's command line, as tables: a file for each family of options.
//!
//! An unknown option is an error. One that only tunes gcc's optimizer is accepted from a list. One
//! that changes meaning, ABI or hardening is implemented or refused, never ignored.

mod dumps;
mod general;
pub mod generation;
mod language;
pub mod linker;
mod long;
mod optimizer;
mod other;
pub mod preprocessor;
mod warnings;

use crate::plan::{FileType, Stage};
use crate::queries::Query;
use base::diagnostic::WarningOptions;
use base::language::Language;
use base::options::{Dialect, Row, Table};
use base::{Result, error};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use target::{Platform, Target};

/// All that a command line says.
pub struct Options {
    pub target: &'static Target,
    /// The last stage to run.
    pub stage: Stage,
    pub output: Option<PathBuf>,
    pub operands: Vec<Operand>,
    /// The `-x` in force.
    pub file_type: Option<FileType>,
    pub queries: Vec<Query>,
    pub verbose: bool,
    /// `-###`.
    pub dry_run: bool,
    pub save_temps: Option<TempsPlace>,
    pub time_report: bool,
    pub dumps: Vec<explain::DumpRequest>,
    /// `quartet explain`.
    pub is_explained: bool,
    /// For `quartet run`: the source file whose first line is for the kernel.
    pub script: Option<PathBuf>,
    /// `cc1` names each function as it compiles it, unless it is told to be quiet.
    pub announce: bool,
    pub sysroot: Option<PathBuf>,
    /// `-B`: more places for start files, libraries and headers.
    pub prefixes: Vec<PathBuf>,
    pub language: Language,
    /// `-fgnu89-inline` or its opposite, if either was given.
    gnu89_inline: Option<bool>,
    pub warnings: WarningOptions,
    colour: Option<bool>,
    /// From C99 on, `-pedantic` does not imply `-Wlong-long`.
    asks_about_long_long: bool,
    pub preprocessor: preprocessor::Preprocessing,
    pub generation: generation::Generation,
    /// `-Wa`.
    pub assembler: Vec<OsString>,
    pub linker: linker::Linking,
}

/// Something whose place on the command line matters.
pub enum Operand {
    File {
        path: PathBuf,
        file_type: Option<FileType>,
    },
    /// `-l`, or a word from `-Wl`.
    ForLinker(OsString),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TempsPlace {
    WorkingFolder,
    BesideOutput,
}

type Rows = &'static [Row<Options>];

/// The groups that are the compiler's business, with places for others. The order is that of `--help`, and where two
/// rows have one name, the first counts.
macro_rules! groups {
    ($(first: $($first:path),*; later: $($later:path),*)?) => {
        &[
            $($($first,)*)?
            general::SHARED,
            preprocessor::ROWS,
            preprocessor::DEPENDENCIES,
            language::ROWS,
            warnings::ROWS,
            generation::ROWS,
            optimizer::ROWS,
            dumps::ROWS,
            $($($later,)*)?
            long::SHARED,
            other::ROWS,
        ]
    };
}

/// The options that `cc1` would be given.
pub const FOR_COMPILER: &[Rows] = groups!();

pub static DRIVER: Table<Options> =
    table(groups!(first: general::ROWS; later: linker::ROWS, long::FOR_DRIVER, general::QUERIES));

/// For `cc1`, and for the words in `-Wp`.
pub const COMPILER: Table<Options> = table(groups!(first: general::COMPILER, general::ROWS; later: general::QUERIES));

const fn table(groups: &'static [Rows]) -> Table<Options> {
    Table { dialect: Dialect::Gcc, groups, operand: add_file }
}

fn add_file(options: &mut Options, path: &OsStr) -> Result<()> {
    options.operands.push(Operand::File { path: path.into(), file_type: options.file_type });
    Ok(())
}

impl Options {
    pub fn new(target: &'static Target, stage: Stage) -> Options {
        Options {
            target,
            stage,
            output: None,
            operands: Vec::new(),
            file_type: None,
            queries: Vec::new(),
            verbose: false,
            dry_run: false,
            save_temps: None,
            time_report: false,
            dumps: Vec::new(),
            is_explained: false,
            script: None,
            announce: false,
            sysroot: None,
            prefixes: Vec::new(),
            language: Language::default(),
            gnu89_inline: None,
            warnings: WarningOptions::default(),
            colour: None,
            asks_about_long_long: false,
            preprocessor: preprocessor::Preprocessing::default(),
            generation: generation::Generation::default(),
            assembler: Vec::new(),
            linker: linker::Linking::default(),
        }
    }

    /// Applies a command line, then settles what depends on several options at once.
    pub fn parse(mut self, table: &Table<Options>, arguments: &[OsString]) -> Result<Options> {
        table.parse(arguments, &mut self)?;
        let for_preprocessor = std::mem::take(&mut self.preprocessor.passed_through);
        COMPILER.parse(&for_preprocessor, &mut self)?;
        let dependencies = &self.preprocessor.dependencies;
        if dependencies.allow_missing && dependencies.wanted != Some(preprocessor::RuleUse::Instead) {
            base::bail!("-MG may only be used with -M or -MM");
        }
        language::settle(&mut self);
        warnings::settle(&mut self);
        self.generation.contract_floats.get_or_insert(self.language.gnu);
        self.generation.round_floats.get_or_insert(!self.language.gnu);
        self.generation.settle(self.target)?;
        Ok(self)
    }

    pub fn input_files(&self) -> impl Iterator<Item = &Path> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::File { path, .. } => Some(path.as_path()),
            Operand::ForLinker(_) => None,
        })
    }

    pub fn platform(&self) -> Platform<'_> {
        Platform::new(self.target, self.sysroot.as_deref())
    }

    /// A folder from the command line, where a leading `=` stands for the sysroot.
    pub fn rooted(&self, folder: &Path) -> PathBuf {
        match Platform::after_root_mark(folder) {
            Some(rest) => self.platform().root.join(OsStr::from_bytes(rest.strip_prefix(b"/").unwrap_or(rest))),
            None => folder.into(),
        }
    }

    /// `-E`, `-S` and `-c`: the earliest wins.
    fn stop_after(&mut self, stage: Stage) {
        self.stage = self.stage.min(stage);
    }
}

/// For the rows that cannot fail: `|options, value| set(&mut options.field, value.into())`.
fn set<T>(field: &mut T, value: T) -> Result<()> {
    *field = value;
    Ok(())
}

fn push<T>(list: &mut Vec<T>, value: T) -> Result<()> {
    list.push(value);
    Ok(())
}

/// The meaning of `value` among an option's `choices`.
fn choose<T: Copy>(option: &str, value: &OsStr, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(name, _)| *name == value).map(|&(_, meaning)| meaning);
    found.ok_or_else(|| {
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("'{name}'")).collect();
        error!("unrecognized command-line option '{option}{}'; the choices are {}", value.display(), names.join(", "))
    })
}

fn split_at_commas(list: &OsStr) -> impl Iterator<Item = OsString> {
    list.as_bytes().split(|&byte| byte == b',').map(|word| OsStr::from_bytes(word).into())
}
