//! The options that choose a dialect of C.

use super::{Options, Rows, push};
use base::language::Standard;
use base::options::{flag, joined};
use base::{Result, bail};
use std::ffi::OsStr;

pub const ROWS: Rows = &[
    joined(&["-std="], "<c|gnu><89|99|11|17|23>", "Follow a standard, alone or with GNU's extensions", set_standard),
    joined(&["--std="], "", "", set_standard),
    flag(&["-ansi", "--ansi"], "The same as -std=c89", |options| {
        (options.language.standard, options.language.gnu) = (Standard::C89, false)
    }),
    flag(&["-trigraphs"], "Replace trigraphs", |options| options.language.trigraphs = true),
    flag(&["-ffreestanding", "-fno-hosted"], "Assume no C library", |options| {
        (options.language.hosted, options.language.builtins) = (false, false)
    }),
    flag(&["-fhosted"], "", |options| (options.language.hosted, options.language.builtins) = (true, true)),
    flag(&["-fno-builtin"], "Give library functions no special meaning", |options| options.language.builtins = false),
    flag(&["-fbuiltin"], "", |options| options.language.builtins = true),
    joined(&["-fno-builtin-"], "<name>", "The same for one function", |options, name| {
        push(&mut options.language.disabled_builtins, name.to_string_lossy().into())
    }),
    flag(&["-fgnu89-inline"], "Give 'inline' its meaning from before C99", |options| options.gnu89_inline = Some(true)),
    flag(&["-fno-gnu89-inline"], "", |options| options.gnu89_inline = Some(false)),
    flag(&["-fsigned-char", "-fno-unsigned-char"], "Make 'char' signed", |options| {
        options.language.signed_char = Some(true)
    }),
    flag(&["-funsigned-char", "-fno-signed-char"], "Make 'char' unsigned", |options| {
        options.language.signed_char = Some(false)
    }),
    flag(&["-fshort-enums"], "Give each enum the smallest type that fits", |options| {
        options.language.short_enums = true
    }),
    flag(&["-fno-short-enums"], "", |options| options.language.short_enums = false),
    flag(&["-fshort-wchar"], "Make 'wchar_t' 16 bits wide", |options| options.language.short_wchar = true),
    flag(&["-fno-short-wchar"], "", |options| options.language.short_wchar = false),
    flag(&["-fwrapv", "-fno-strict-overflow"], "Make signed arithmetic wrap", |options| {
        options.language.wrapping = true
    }),
    flag(&["-fno-wrapv", "-fstrict-overflow"], "", |options| options.language.wrapping = false),
    flag(&["-frounding-math"], "", |options| options.language.rounding_math = true),
    flag(&["-fno-rounding-math"], "", |options| options.language.rounding_math = false),
    flag(&["-fsignaling-nans"], "", |options| options.language.signaling_nans = true),
    flag(&["-fno-signaling-nans"], "", |options| options.language.signaling_nans = false),
    flag(&["-fms-extensions"], "Let a tagged struct be an anonymous member", |options| {
        options.language.microsoft = true
    }),
    flag(&["-fno-ms-extensions"], "", |options| options.language.microsoft = false),
    flag(&["-fkeep-inline-functions"], "Emit static inline functions even if they are not needed", |options| {
        options.language.keeps_inline_functions = true
    }),
    flag(&["-fno-keep-inline-functions"], "", |options| options.language.keeps_inline_functions = false),
    joined(&["-finput-charset=", "-fexec-charset="], "", "", require_utf8),
];

fn set_standard(options: &mut Options, name: &OsStr) -> Result<()> {
    let name = name.to_string_lossy();
    let year = name.strip_prefix("gnu").or(name.strip_prefix('c')).or(name.strip_prefix("iso9899:"));
    options.language.standard = match year.unwrap_or_default() {
        "89" | "90" | "1990" => Standard::C89,
        "199409" => Standard::C95,
        "99" | "9x" | "1999" | "199x" => Standard::C99,
        "11" | "1x" | "2011" => Standard::C11,
        "17" | "18" | "2017" | "2018" => Standard::C17,
        "23" | "2x" | "2024" => Standard::C23,
        _ => bail!("unrecognized command-line option '-std={name}'"),
    };
    options.language.gnu = name.starts_with("gnu");
    Ok(())
}

fn require_utf8(_: &mut Options, name: &OsStr) -> Result<()> {
    if !name.eq_ignore_ascii_case("utf-8") && !name.eq_ignore_ascii_case("utf8") {
        bail!("the character set '{}' is not supported: only UTF-8 is", name.display());
    }
    Ok(())
}

/// Applies what the standard implies.
pub fn settle(options: &mut Options) {
    let language = &mut options.language;
    language.trigraphs |= !language.gnu && language.standard < Standard::C23;
    language.is_optimized = options.generation.level > ir::Level::None;
    language.gnu89_inline = options.gnu89_inline.unwrap_or(language.standard < Standard::C99);
}
