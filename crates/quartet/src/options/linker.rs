//! The options that shape the link.

use super::{Operand, Options, Rows, push, split_at_commas};
use base::Result;
use base::options::{flag, joined, value};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

#[derive(Default)]
pub struct Linking {
    pub shared: bool,
    pub relocatable: bool,
    pub is_static: bool,
    pub static_pie: bool,
    pub no_pie: bool,
    pub no_start_files: bool,
    pub no_default_libraries: bool,
    pub no_libc: bool,
    /// `-static-libgcc` or `-shared-libgcc`.
    pub static_libgcc: Option<bool>,
    pub threads: bool,
    pub folders: Vec<PathBuf>,
    /// Options that mean the same to the linker wherever they stand.
    pub options: Vec<OsString>,
}

pub const ROWS: Rows = &[
    value(&["-l"], "<name>", "Link with a library", |options, name| {
        push(&mut options.operands, Operand::ForLinker([OsStr::new("-l"), name].into_iter().collect()))
    }),
    value(&["-L"], "<folder>", "Look for libraries here", |options, folder| {
        push(&mut options.linker.folders, folder.into())
    }),
    flag(&["-shared", "--shared"], "Make a shared library", |options| options.linker.shared = true),
    flag(&["-static", "--static"], "Use no shared libraries", |options| options.linker.is_static = true),
    flag(&["-static-pie"], "The same, in a program that loads anywhere", |options| options.linker.static_pie = true),
    flag(&["-no-pie"], "Make a program with a fixed address", |options| options.linker.no_pie = true),
    flag(&["-pie"], "", |options| options.linker.no_pie = false),
    flag(&["-r"], "Combine the objects into one", |options| options.linker.relocatable = true),
    flag(&["-nostartfiles"], "Leave out the start files", |options| options.linker.no_start_files = true),
    flag(&["-nodefaultlibs"], "Leave out libc and libgcc", |options| options.linker.no_default_libraries = true),
    flag(&["-nostdlib"], "Both of those", |options| {
        (options.linker.no_start_files, options.linker.no_default_libraries) = (true, true)
    }),
    flag(&["-nolibc"], "", |options| options.linker.no_libc = true),
    flag(&["-static-libgcc"], "", |options| options.linker.static_libgcc = Some(true)),
    flag(&["-shared-libgcc"], "", |options| options.linker.static_libgcc = Some(false)),
    flag(&["-rdynamic", "-export-dynamic"], "Export all of a program's symbols", |options| {
        options.linker.options.push("--export-dynamic".into())
    }),
    flag(&["-s"], "Leave out the symbol table", |options| options.linker.options.push("-s".into())),
    value(&["-T"], "<script>", "Use a linker script", |options, script| pass_on(options, "-T", script)),
    value(&["-e", "--entry"], "<symbol>", "Start at <symbol>", |options, symbol| pass_on(options, "-e", symbol)),
    value(&["-u"], "<symbol>", "Take <symbol> to be needed", |options, symbol| pass_on(options, "-u", symbol)),
    value(&["-z"], "<keyword>", "Pass -z <keyword> to the linker", |options, keyword| pass_on(options, "-z", keyword)),
    joined(&["-Ttext="], "", "", |options, address| pass_on(options, "-Ttext", address)),
    joined(&["-Tdata="], "", "", |options, address| pass_on(options, "-Tdata", address)),
    joined(&["-Tbss="], "", "", |options, address| pass_on(options, "-Tbss", address)),
    joined(&["-Wl,"], "<options>", "Pass options to the linker", |options, list| {
        options.operands.extend(split_at_commas(list).map(Operand::ForLinker));
        Ok(())
    }),
    value(&["-Xlinker"], "<word>", "Pass one word to the linker", |options, word| {
        push(&mut options.operands, Operand::ForLinker(word.into()))
    }),
    // Quartet's linker stands in for whichever one is named.
    joined(&["-fuse-ld="], "", "", |_, _| Ok(())),
];

fn pass_on(options: &mut Options, option: &str, value: &OsStr) -> Result<()> {
    options.linker.options.extend([option.into(), value.into()]);
    Ok(())
}
