//! `as`, the assembler as a tool of its own.

use crate::options::TABLE;
use crate::{ObjectWriter, Options};
use base::output::{self, Kind};
use base::{Error, Result};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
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
        read(path, |text| writer.read_file(path, text)).map_err(|cause| Error::io("read", path, &cause))?;
    }
    output::write(object, Kind::Data, &writer.finish()?)
}

/// A large file is mapped: making room for a copy would be a tenth of the work.
#[allow(unsafe_code)]
fn read(path: &Path, assemble: impl FnOnce(&[u8])) -> io::Result<()> {
    const LARGE: u64 = 1 << 20;
    let mut text = Vec::new();
    if path == "-" {
        return io::stdin().read_to_end(&mut text).map(|_| assemble(&text));
    }
    let mut file = File::open(path)?;
    // SAFETY: as for any tool that maps its inputs, nobody may change the file while it is being read.
    match (file.metadata()?.len() >= LARGE).then(|| unsafe { memmap2::Mmap::map(&file) }) {
        Some(Ok(mapping)) => assemble(&mapping),
        _ => file.read_to_end(&mut text).map(|_| assemble(&text))?,
    }
    Ok(())
}
