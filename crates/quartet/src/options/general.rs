//! Which stages run, on what, and questions about the toolchain itself.

use super::{Options, Rows, TempsPlace, choose, push, set, split_at_commas};
use crate::plan::{FileType, Stage};
use crate::queries::Query;
use base::options::{flag, joined, value};
use base::{Result, bail, error};
use std::ffi::OsStr;
use target::{Architecture, Target};

pub const ROWS: Rows = &[
    flag(&["-E"], "Preprocess only", |options| options.stop_after(Stage::Preprocess)),
    flag(&["-fsyntax-only"], "Check the code, and write nothing", |options| options.stop_after(Stage::Check)),
    flag(&["-S"], "Compile to assembly", |options| options.stop_after(Stage::Compile)),
    flag(&["-c"], "Compile and assemble, but do not link", |options| options.stop_after(Stage::Assemble)),
    value(&["--output"], "", "", set_output),
    value(&["-o"], "<file>", "Write the output to <file>", set_output),
    value(
        &["-x"],
        "<language>",
        "Treat the files that follow as <language>, or by suffix again after 'none'",
        set_file_type,
    ),
    flag(&["-v", "--verbose"], "Show the search path and the equivalent commands", |options| options.verbose = true),
    flag(&["-###"], "Show the equivalent commands, and run nothing", |options| options.dry_run = true),
    flag(
        &["-save-temps", "--save-temps", "-save-temps=obj"],
        "Keep the .i, .s and .o files beside the output",
        |options| {
            options.save_temps = Some(TempsPlace::BesideOutput);
        },
    ),
    flag(&["-save-temps=cwd"], "", |options| options.save_temps = Some(TempsPlace::WorkingFolder)),
    joined(&["-Wa,"], "<options>", "Pass options to the assembler", |options, list| {
        options.assembler.extend(split_at_commas(list));
        Ok(())
    }),
    value(&["-Xassembler"], "<word>", "Pass one word to the assembler", |options, word| {
        push(&mut options.assembler, word.into())
    }),
];

/// For the driver and the compiler alike.
pub const SHARED: Rows = &[
    flag(&["-ftime-report"], "Show where the time went", |options| options.time_report = true),
    value(&["--target", "-target"], "<triple>", "Build for another machine", set_target),
    joined(&["-m32"], "", "Build for 32-bit x86", |options, rest| set_x86(options, &target::I686, rest)),
    joined(&["-m64"], "", "", |options, rest| set_x86(options, &target::X86_64, rest)),
    value(&["--sysroot"], "<folder>", "Find the platform's files under <folder>", |options, folder| {
        set(&mut options.sysroot, Some(folder.into()).filter(|_| !folder.is_empty()))
    }),
    value(&["-B"], "<folder>", "Look here first for start files and libraries", |options, folder| {
        push(&mut options.prefixes, folder.into())
    }),
    flag(&["-pthread"], "Compile and link for POSIX threads", |options| options.linker.threads = true),
];

/// What only `cc1` takes, or takes differently.
pub const COMPILER: Rows = &[
    flag(&["-quiet"], "Do not name each function or report times", |options| options.announce = false),
    value(&["-MD"], "<file>", "Write a rule for make to <file>", |options, file| {
        options.preprocessor.dependencies.write_to(file, false)
    }),
    value(&["-MMD"], "<file>", "The same, without system headers", |options, file| {
        options.preprocessor.dependencies.write_to(file, true)
    }),
    value(&["-imultiarch", "-dumpbase", "-dumpbase-ext", "-dumpdir"], "", "", |_, _| Ok(())),
];

pub const QUERIES: Rows = &[
    flag(&["--help"], "Show this text", |options| options.queries.push(Query::Help)),
    flag(&["--version"], "Show the version", |options| options.queries.push(Query::Version)),
    flag(&["-dumpversion"], "Show the major version of gcc that Quartet follows", |options| {
        options.queries.push(Query::GccMajorVersion)
    }),
    flag(&["-dumpfullversion"], "Show that version in full", |options| options.queries.push(Query::GccVersion)),
    flag(&["-print-multiarch", "--print-multiarch"], "", |options| options.queries.push(Query::Multiarch)),
    flag(&["-dumpmachine"], "Show the target's triple", |options| options.queries.push(Query::Triple)),
    flag(&["-print-search-dirs", "--print-search-dirs"], "Show where libraries are looked for", |options| {
        options.queries.push(Query::Folders)
    }),
    flag(&["-print-sysroot", "--print-sysroot"], "", |options| options.queries.push(Query::Sysroot)),
    flag(&["-print-multi-directory", "--print-multi-directory"], "", |options| {
        options.queries.push(Query::Constant("."))
    }),
    flag(&["-print-multi-os-directory", "--print-multi-os-directory"], "", |options| {
        options.queries.push(Query::Constant("../lib"))
    }),
    flag(&["-print-multi-lib", "--print-multi-lib"], "", |options| options.queries.push(Query::Constant(".;"))),
    flag(&["-print-libgcc-file-name", "--print-libgcc-file-name"], "", |options| {
        options.queries.push(Query::File("libgcc.a".into()))
    }),
    joined(
        &["-print-file-name=", "--print-file-name="],
        "<name>",
        "Show the path of a library or start file",
        |options, name| push(&mut options.queries, Query::File(name.into())),
    ),
    joined(&["-print-prog-name=", "--print-prog-name="], "<name>", "Show the path of a tool", |options, name| {
        push(&mut options.queries, Query::Program(name.into()))
    }),
    value(&["--install-links"], "<folder>", "Make links named cc, as, ld and so on in <folder>", |options, folder| {
        push(&mut options.queries, Query::InstallLinks(folder.into()))
    }),
];

fn set_output(options: &mut Options, path: &OsStr) -> Result<()> {
    set(&mut options.output, Some(path.into()))
}

fn set_file_type(options: &mut Options, name: &OsStr) -> Result<()> {
    let choices = FileType::NAMES.map(|(name, file_type)| (name, Some(file_type)));
    set(&mut options.file_type, choose("-x ", name, &[&choices[..], &[("none", None)]].concat())?)
}

fn set_target(options: &mut Options, triple: &OsStr) -> Result<()> {
    let target = Target::named(&triple.to_string_lossy());
    set(&mut options.target, target.ok_or_else(|| error!("the target '{}' is not supported", triple.display()))?)
}

/// `-m32` and `-m64` choose between the two x86 targets.
fn set_x86(options: &mut Options, target: &'static Target, rest: &OsStr) -> Result<()> {
    if !rest.is_empty() || !matches!(options.target.architecture, Architecture::X86_64 | Architecture::I686) {
        bail!("unrecognized command-line option '-m{}{}'", 8 * target.word_size, rest.display());
    }
    set(&mut options.target, target)
}
