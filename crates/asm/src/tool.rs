//! `as`, the assembler as a tool of its own.

use crate::options::TABLE;
use crate::{ObjectWriter, Options};
use base::output::{self, Kind};
use base::{Error, Result};
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use target::Target;

/// Assembles the files that are named, or standard input, as one text.
pub fn run(target: &'static Target, arguments: &[OsString]) -> Result<()> {
    let mut options = Options::default();
    TABLE.parse(arguments, &mut options)?;
    let standard = Path::new("-");
    // Build systems look for these words, and for a version of binutils, before they use newer instructions.
    let version =
        format!("Quartet assembler {} for {} (compatible with GNU assembler 2.40)\n", base::VERSION, target.triple);
    if options.tool.help {
        return output::write(standard, Kind::Data, TABLE.help("as [OPTION...] [FILE...]").as_bytes());
    } else if options.tool.version {
        return output::write(standard, Kind::Data, version.as_bytes());
    } else if options.tool.verbose {
        eprint!("{version}");
    }
    let object = options.tool.output.as_deref().unwrap_or(Path::new("a.out"));
    let inputs = if options.tool.inputs.is_empty() { &[standard.into()] } else { options.tool.inputs.as_slice() };
    output::refuse_overwriting(object, inputs.iter().map(PathBuf::as_path))?;
    let mut writer = ObjectWriter::new(target, &options);
    for path in inputs {
        writer.read_file(path, &read(path).map_err(|cause| Error::io("read", path, &cause))?);
    }
    output::write(object, Kind::Data, &writer.finish()?)
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    if path != "-" {
        return std::fs::read(path);
    }
    let mut text = Vec::new();
    std::io::stdin().read_to_end(&mut text).map(|_| text)
}
