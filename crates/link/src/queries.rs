//! `--version`, `--help` and the other questions that are answered without linking.

use crate::options::{self, Options, Query};
use crate::port::Port;
use crate::report::print;
use crate::script;
use base::Result;
use target::Target;

/// Returns whether that is all there is to do.
pub fn answer(options: &Options, target: &Target) -> Result<bool> {
    let port = Port::of(target);
    // Build systems look for "compatible with GNU linkers" or a leading "GNU ld", and for a recent number at the end.
    // libtool takes any number outside the parentheses for GNU's.
    let version = || format!("GNU ld stand-in ({}, compatible with GNU linkers) 2.40\n", base::SIGNATURE);
    let mut text = match options.query {
        Some(Query::Help) => options::help(),
        Some(Query::Version) => version() + "This is not a product of the Free Software Foundation.\n",
        Some(Query::OutputFormat) => format!("{}\n", port.format_name),
        Some(Query::Sysroot) => format!("{}\n", options.sysroot.clone().unwrap_or_default().display()),
        None if options.announce_version || options.verbose => version(),
        None => return Ok(false),
    };
    if options.announce_emulations || options.verbose {
        text += "  Supported emulations:\n";
        text.extend(Port::all().map(|port| format!("   {}\n", port.emulation)));
    }
    if options.verbose {
        let (rule, script) = ("=".repeat(50), script::default_text(options, port));
        let format = format!("OUTPUT_FORMAT(\"{}\")", port.format_name);
        text += &format!("using internal linker script:\n{rule}\n{format}\n{script}\n{rule}\n");
    }
    print(&text)?;
    Ok(options.query.is_some() || options.inputs.is_empty())
}
