//! The options for macros, headers, `-E` and dependency files.

use super::{Options, Rows, push, set, split_at_commas};
use crate::plan::Stage;
use base::options::{flag, joined, value};
use base::prefix_map::PrefixMap;
use base::{Result, bail, error};
use preprocess::{Definition, Listing, Macros, Rule};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

#[derive(Default)]
pub struct Preprocessing {
    pub definitions: Vec<Definition>,
    pub macro_files: Vec<PathBuf>,
    pub forced_includes: Vec<PathBuf>,
    pub quote_folders: Vec<PathBuf>,
    pub user_folders: Vec<PathBuf>,
    pub system_folders: Vec<PathBuf>,
    pub last_folders: Vec<PathBuf>,
    pub embed_folders: Vec<PathBuf>,
    /// `-iprefix`.
    prefix: OsString,
    /// `-isysroot`, which is `--sysroot` for headers only.
    pub header_root: Option<PathBuf>,
    /// `-nostdinc`.
    pub no_standard_folders: bool,
    /// `-undef`.
    pub no_target_macros: bool,
    /// `-fpreprocessed`.
    pub is_preprocessed: bool,
    pub list_includes: bool,
    pub listing: Listing,
    pub prefix_map: PrefixMap,
    pub dependencies: Dependencies,
    /// The words of `-Wp`, which are read after all others.
    pub(super) passed_through: Vec<OsString>,
}

#[derive(Default)]
pub struct Dependencies {
    pub wanted: Option<RuleUse>,
    pub rule: Rule,
    pub file: Option<PathBuf>,
    pub allow_missing: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RuleUse {
    /// `-M`: the rule is the output.
    Instead,
    /// `-MD`: the rule is written beside the output, and is for it.
    Beside,
    /// `-MD FILE` in `-Wp` or `cc1`, which knows nothing of the driver's output.
    Apart,
}

impl Dependencies {
    fn want(&mut self, rule_use: RuleUse, omits_system: bool) {
        (self.wanted, self.rule.omits_system) = (Some(rule_use), omits_system);
    }

    pub(super) fn write_to(&mut self, file: &OsStr, omits_system: bool) -> Result<()> {
        self.want(RuleUse::Apart, omits_system);
        set(&mut self.file, Some(file.into()))
    }
}

pub const ROWS: Rows = &[
    value(&["-D"], "<name>[=<body>]", "Define a macro", |options, text| {
        push(&mut options.preprocessor.definitions, Definition::Define(text.as_bytes().into()))
    }),
    value(&["-U"], "<name>", "Undefine a macro", |options, name| {
        push(&mut options.preprocessor.definitions, Definition::Undefine(name.as_bytes().into()))
    }),
    flag(&["-undef"], "Predefine only the standard's macros", |options| options.preprocessor.no_target_macros = true),
    value(&["-I"], "<folder>", "Look for headers here", |options, path| {
        if path == "-" {
            bail!("-I- is not supported; use -iquote");
        }
        push(&mut options.preprocessor.user_folders, path.into())
    }),
    value(&["-iquote"], "<folder>", "The same, for \"name\" only", |options, path| {
        push(&mut options.preprocessor.quote_folders, path.into())
    }),
    value(&["-isystem"], "<folder>", "The same, as system headers", |options, path| {
        push(&mut options.preprocessor.system_folders, path.into())
    }),
    value(&["-idirafter"], "<folder>", "The same, after the standard folders", |options, path| {
        push(&mut options.preprocessor.last_folders, path.into())
    }),
    value(&["-iprefix"], "", "", |options, prefix| set(&mut options.preprocessor.prefix, prefix.into())),
    value(&["-iwithprefix"], "", "", |options, rest| {
        let folder = prefixed(options, rest);
        push(&mut options.preprocessor.system_folders, folder)
    }),
    value(&["-iwithprefixbefore"], "", "", |options, rest| {
        let folder = prefixed(options, rest);
        push(&mut options.preprocessor.user_folders, folder)
    }),
    value(&["-isysroot"], "", "", |options, path| set(&mut options.preprocessor.header_root, Some(path.into()))),
    flag(&["-nostdinc"], "Leave out the standard folders", |options| options.preprocessor.no_standard_folders = true),
    value(&["--embed-dir"], "<folder>", "Look for #embed's files here", |options, path| {
        push(&mut options.preprocessor.embed_folders, path.into())
    }),
    value(&["-include", "--include"], "<file>", "Read <file> first", |options, path| {
        push(&mut options.preprocessor.forced_includes, path.into())
    }),
    value(&["-imacros"], "<file>", "Read <file> first, for its macros only", |options, path| {
        push(&mut options.preprocessor.macro_files, path.into())
    }),
    flag(&["-H"], "Name each header as it is read", |options| options.preprocessor.list_includes = true),
    flag(&["-P"], "With -E, write no line markers", |options| options.preprocessor.listing.omits_markers = true),
    flag(&["-C", "-CC"], "With -E, keep comments", |options| options.preprocessor.listing.keeps_comments = true),
    flag(&["-dM"], "With -E, write only the macros", |options| options.preprocessor.listing.macros = Macros::Only),
    flag(&["-dD"], "With -E, also write the macros", |options| options.preprocessor.listing.macros = Macros::InPlace),
    flag(&["-fpreprocessed"], "The input is the output of -E", |options| options.preprocessor.is_preprocessed = true),
    flag(&["-fno-preprocessed"], "", |options| options.preprocessor.is_preprocessed = false),
    joined(&["-fmacro-prefix-map="], "<old>=<new>", "Rewrite paths in __FILE__", |options, pair| {
        push(&mut options.preprocessor.prefix_map.0, prefix_pair(pair)?)
    }),
    joined(&["-fdebug-prefix-map="], "<old>=<new>", "Rewrite paths in debug information", |options, pair| {
        push(&mut options.generation.prefix_map.0, prefix_pair(pair)?)
    }),
    joined(&["-ffile-prefix-map="], "<old>=<new>", "Both of those", |options, pair| {
        options.preprocessor.prefix_map.0.push(prefix_pair(pair)?);
        push(&mut options.generation.prefix_map.0, prefix_pair(pair)?)
    }),
    joined(&["-Wp,"], "<options>", "Pass options to the preprocessor", |options, list| {
        options.preprocessor.passed_through.extend(split_at_commas(list));
        Ok(())
    }),
    value(&["-Xpreprocessor"], "", "", |options, word| push(&mut options.preprocessor.passed_through, word.into())),
];

pub const DEPENDENCIES: Rows = &[
    flag(&["-M"], "Write a rule for make, and nothing else", |options| list_dependencies(options, false)),
    flag(&["-MM"], "The same, without system headers", |options| list_dependencies(options, true)),
    flag(&["-MD"], "Also write a rule for make, to a .d file", |options| {
        options.preprocessor.dependencies.want(RuleUse::Beside, false)
    }),
    flag(&["-MMD"], "The same, without system headers", |options| {
        options.preprocessor.dependencies.want(RuleUse::Beside, true)
    }),
    value(&["-MF"], "<file>", "Write the rule to <file>", |options, path| {
        set(&mut options.preprocessor.dependencies.file, Some(path.into()))
    }),
    value(&["-MT"], "<target>", "Name the rule's target", |options, name| {
        push(&mut options.preprocessor.dependencies.rule.targets, name.as_bytes().into())
    }),
    value(&["-MQ"], "<target>", "The same, quoted for make", |options, name| {
        push(&mut options.preprocessor.dependencies.rule.targets, base::makefile::quote(name.as_ref()))
    }),
    flag(&["-MP"], "Add an empty rule for each header", |options| {
        options.preprocessor.dependencies.rule.has_phony_targets = true
    }),
    flag(&["-MG"], "Take a missing header to be generated", |options| {
        options.preprocessor.dependencies.allow_missing = true
    }),
];

fn list_dependencies(options: &mut Options, omits_system: bool) {
    options.preprocessor.dependencies.want(RuleUse::Instead, omits_system);
    options.warnings.silent = true;
    options.stop_after(Stage::Preprocess);
}

fn prefixed(options: &Options, rest: &OsStr) -> PathBuf {
    [&options.preprocessor.prefix, rest].into_iter().collect::<OsString>().into()
}

fn prefix_pair(pair: &OsStr) -> Result<(Vec<u8>, Vec<u8>)> {
    let bytes = pair.as_bytes();
    let equals = bytes.iter().rposition(|&byte| byte == b'=');
    let equals = equals.ok_or_else(|| error!("a prefix map is OLD=NEW, which '{}' is not", pair.display()))?;
    Ok((bytes[..equals].into(), bytes[equals + 1..].into()))
}
