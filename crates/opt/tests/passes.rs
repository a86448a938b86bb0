//! Tests each pass as text in, text out. A file under `passes/` names its passes on a `; passes:` line,
//! and has the expected result after `; becomes`. Set `QUARTET_BLESS` to rewrite those results.

use libtest_mimic::{Arguments, Failed, Trial};
use std::fs;
use std::path::Path;

const DIVIDER: &str = "; becomes\n";

fn main() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes")).unwrap();
    let paths = files.map(|entry| entry.unwrap().path());
    let trials =
        paths.map(|path| Trial::test(path.file_stem().unwrap().to_str().unwrap().to_owned(), move || test(&path)));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn test(path: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let (input, expected) = text.split_once(DIVIDER).ok_or("no expected result")?;
    let passes = input.lines().find_map(|line| line.strip_prefix("; passes: ")).ok_or("no passes")?;
    let options = quartet_opt::Options { unroll_loops: true, ..quartet_opt::Options::new(&target::X86_64) };
    let output = quartet_opt::run_passes(input, &passes.split(' ').collect::<Vec<_>>(), &options)?;
    if std::env::var_os("QUARTET_BLESS").is_some() {
        return Ok(fs::write(path, [input, DIVIDER, &output].concat())?);
    }
    if output == expected { Ok(()) } else { Err(format!("the result was\n{output}").into()) }
}
