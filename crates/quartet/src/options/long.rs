//! gcc's long spellings of short options. Each row hands its value on to the row that it stands for.

use super::{DRIVER, Options, Rows};
use base::Result;
use base::options::{joined, value};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

macro_rules! rows {
    (alone: $($flag:literal $short:literal),*; with_value: $($option:literal $prefix:literal),*) => {
        &[
            $(joined(&[$flag], "", "", |options, rest| apply(options, $short, $flag, rest)),)*
            $(value(&[$option], "", "", |options, value| DRIVER.parse(&[$prefix.into(), value.into()], options)),)*
        ]
    };
}

/// Those that choose a stage or are for the linker.
pub const FOR_DRIVER: Rows = rows! {
    alone: "--preprocess" "-E", "--assemble" "-S", "--compile" "-c", "--no-standard-libraries" "-nostdlib";
    with_value: "--language" "-x", "--library-directory" "-L", "--for-linker" "-Xlinker", "--force-link" "-u",
        "--for-assembler" "-Xassembler"
};

pub const SHARED: Rows = rows! {
    alone: "--all-warnings" "-Wall", "--extra-warnings" "-Wextra", "--optimize" "-O", "--debug" "-g", "--comments" "-C",
        "--comments-in-macros" "-CC", "--no-line-commands" "-P", "--no-standard-includes" "-nostdinc",
        "--trace-includes" "-H", "--trigraphs" "-trigraphs", "--dependencies" "-M", "--user-dependencies" "-MM",
        "--write-dependencies" "-MD", "--write-user-dependencies" "-MMD", "--print-missing-file-dependencies" "-MG";
    with_value: "--define-macro" "-D", "--undefine-macro" "-U", "--imacros" "-imacros", "--include-directory" "-I",
        "--include-directory-after" "-idirafter"
};

/// `--optimize=2` is `-O2`.
fn apply(options: &mut Options, short: &str, long: &str, rest: &OsStr) -> Result<()> {
    let level = match rest.as_bytes() {
        [] => rest,
        [b'=', level @ ..] if ["-O", "-g"].contains(&short) => OsStr::from_bytes(level),
        _ => base::bail!("unrecognized command-line option '{long}{}'", rest.display()),
    };
    DRIVER.parse(&[OsString::from_iter([short.as_ref(), level])], options)
}
