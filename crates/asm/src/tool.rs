//! `as`, the assembler as a tool of its own.

use crate::options::TABLE;
use crate::{ObjectWriter, Options};
use base::Result;
use base::input::Contents;
use base::output::{self, Kind};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use target::Target;

/// Assembles the files that are named, or standard input, as one text.
pub fn run(target: &'static Target, arguments: &[OsString]) -> Result<()> {
    let mut options = Options::default();
    TABLE.parse(arguments, &mut options)?;
    if answer_queries(&options, target)? {
        return Ok(());
    }
    let standard = Path::new("-");
    let object = options.tool.output.as_deref().unwrap_or(Path::new("a.out"));
    let inputs = if options.tool.inputs.is_empty() { &[standard.into()] } else { options.tool.inputs.as_slice() };
    output::refuse_overwriting(object, inputs.iter().map(PathBuf::as_path))?;
    let mut writer = ObjectWriter::new(target, &options);
    for path in inputs {
        writer.read_file(path, &Contents::of(path)?);
    }
    output::write(object, Kind::Data, &writer.finish()?)
}

/// Prints what `--help`, `--version` and `-v` ask for. Returns whether that is all there is to do.
pub fn answer_queries(options: &Options, target: &Target) -> Result<bool> {
    let print = |text: String| output::write(Path::new("-"), Kind::Data, text.as_bytes()).map(|()| true);
    // Build systems look for a version of binutils before they use newer instructions: Kbuild in the first two
    // words and the last of `--version`, and OpenSSL after "GNU assembler version" in `-v`.
    if options.tool.help {
        return print(TABLE.help("as [OPTION...] [FILE...]"));
    } else if options.tool.version {
        return print(format!("GNU assembler stand-in ({}) 2.40\n", base::SIGNATURE));
    } else if options.tool.verbose {
        let (signature, triple) = (base::SIGNATURE, target.triple);
        base::stderr::print(format!("{signature} for {triple}, compatible with GNU assembler version 2.40\n"));
    }
    Ok(false)
}
