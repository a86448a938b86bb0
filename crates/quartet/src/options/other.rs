//! gcc's options that do nothing here, and those that are refused by name.

use super::{Options, Rows};
use base::options::{flag, joined, value};
use base::{Result, bail};
use std::ffi::OsStr;

/// What follows `-f` or `-fno-` in the options that only tune gcc's optimizer or its messages, or
/// that permit something that a compiler is free not to do.
const TUNING: &str = include_str!("tuning.txt");

/// What follows `-f` in the options that ask for what Quartet does anyway.
const DEFAULTS: &[&str] = &[
    "asm",
    "dollars-in-identifiers",
    "extended-identifiers",
    "signed-bitfields",
    "no-unsigned-bitfields",
    "no-trapv",
    "no-openmp",
    "no-stack-check",
    "no-pack-struct",
    "no-single-precision-constant",
    "no-profile-arcs",
    "no-test-coverage",
    "no-non-call-exceptions",
    "no-split-stack",
    "no-leading-underscore",
    "trivial-auto-var-init=uninitialized",
    "zero-call-used-regs=skip",
    "diagnostics-format=text",
];

/// The beginnings of the options that would change the program in ways that Quartet cannot.
const REFUSED: &[&str] = &[
    "sanitize",
    "openmp",
    "openacc",
    "profile-",
    "test-coverage",
    "trapv",
    "pack-struct",
    "stack-check",
    "split-stack",
    "single-precision-constant",
    "non-call-exceptions",
    "unsigned-bitfields",
    "trivial-auto-var-init",
    "zero-call-used-regs",
    "patchable-function-entry",
    "harden-",
    "plugin",
    "gnu-tm",
    "analyzer",
    "fixed-",
    "call-used-",
    "call-saved-",
];

pub const ROWS: Rows = &[
    joined(&["-f"], "", "", other_feature),
    joined(&["-fno-sanitize"], "", "", |_, _| Ok(())),
    value(&["--param"], "", "", |_, _| Ok(())),
    flag(&["-pipe", "-pass-exit-codes", "-no-canonical-prefixes", "-no-integrated-cpp", "-Q"], "", |_| {}),
    joined(&["-pg"], "", "", |_, _| bail!("-pg is not supported")),
    joined(&["--coverage", "-coverage"], "", "", |_, _| bail!("--coverage is not supported")),
    joined(&["-specs", "--specs"], "", "", |_, _| bail!("-specs is not supported")),
    joined(&["-traditional"], "", "", |_, _| bail!("-traditional is not supported")),
];

fn other_feature(_: &mut Options, feature: &OsStr) -> Result<()> {
    let feature = &*feature.to_string_lossy();
    let name = feature.strip_prefix("no-").unwrap_or(feature).split('=').next().unwrap_or_default();
    if DEFAULTS.contains(&feature) || TUNING.split_ascii_whitespace().any(|known| known == name) {
        return Ok(());
    } else if REFUSED.iter().any(|prefix| feature.starts_with(prefix)) {
        bail!("-f{feature} is not supported");
    }
    bail!("unrecognized command-line option '-f{feature}'")
}
