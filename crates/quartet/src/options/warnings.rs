//! The options that choose diagnostics and how they look.

use super::{Options, Rows, choose, set};
use base::diagnostic::Warning;
use base::language::Standard;
use base::options::{flag, joined};
use base::{Result, error};
use std::ffi::OsStr;
use std::io::IsTerminal;

pub const ROWS: Rows = &[
    flag(&["-Wall"], "Warn about what is usually a mistake", |options| options.warnings.set(Warning::All, true)),
    flag(&["-Wextra"], "Warn about more", |options| options.warnings.set(Warning::Extra, true)),
    flag(&["-Werror"], "Make warnings errors", |options| _ = options.warnings.apply("error")),
    joined(&["-W"], "<warning>", "Turn on a warning; also -Wno-NAME and -Werror=NAME", |options, name| {
        options.asks_about_long_long |= name == "long-long" || name == "error=long-long";
        options.warnings.apply(&name.to_string_lossy())
    }),
    flag(&["-w", "--no-warnings"], "Give no warnings", |options| options.warnings.silent = true),
    flag(&["-pedantic", "--pedantic", "-Wpedantic"], "Warn about extensions", |options| {
        options.warnings.set(Warning::Pedantic, true)
    }),
    flag(&["-pedantic-errors", "--pedantic-errors"], "Refuse extensions", |options| {
        options.warnings.set(Warning::Pedantic, true);
        options.warnings.pedantic_errors = true;
    }),
    joined(&["-fmax-errors="], "<count>", "Stop after this many errors", set_most_errors),
    joined(&["-fdiagnostics-color="], "<always|never|auto>", "Use colour", |options, when| {
        let choices = [("always", Some(true)), ("never", Some(false)), ("auto", None)];
        set(&mut options.colour, choose("-fdiagnostics-color=", when, &choices)?)
    }),
    flag(&["-fdiagnostics-color"], "", |options| options.colour = Some(true)),
    flag(&["-fno-diagnostics-color"], "", |options| options.colour = Some(false)),
    flag(&["-fno-diagnostics-show-caret"], "Do not quote the source line", |options| {
        options.warnings.style.hide_source = true
    }),
    flag(&["-fdiagnostics-show-caret"], "", |options| options.warnings.style.hide_source = false),
    flag(&["-fno-diagnostics-show-option"], "", |options| options.warnings.style.hide_option = true),
    flag(&["-fdiagnostics-show-option"], "", |options| options.warnings.style.hide_option = false),
    flag(&["-fdiagnostics-plain-output"], "", |options| {
        (options.colour, options.warnings.style.hide_source) = (Some(false), true)
    }),
];

fn set_most_errors(options: &mut Options, count: &OsStr) -> Result<()> {
    let number = count
        .to_string_lossy()
        .parse()
        .map_err(|_| error!("-fmax-errors needs a number, not '{}'", count.display()))?;
    set(&mut options.warnings.most_errors, Some(number).filter(|&number| number > 0))
}

pub fn settle(options: &mut Options) {
    let is_wanted = || {
        let (terminal, refusal) = (std::env::var_os("TERM"), std::env::var_os("NO_COLOR"));
        terminal.is_some_and(|name| name != "dumb") && refusal.is_none_or(|text| text.is_empty())
    };
    options.warnings.style.colour = options.colour.unwrap_or_else(|| is_wanted() && std::io::stderr().is_terminal());
    let is_since_c99 = options.language.standard >= Standard::C99;
    options.warnings.set(Warning::SinceC99, is_since_c99);
    if is_since_c99 && !options.asks_about_long_long {
        options.warnings.set(Warning::LongLong, false);
    }
}
