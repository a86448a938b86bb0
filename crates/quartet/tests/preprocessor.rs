//! Runs `-E -P` on each file in `preprocessor/`. Its comments give the diagnostics, as [`messages`] describes, and
//! the output: each `//= TEXT` is the next piece of it, in which any run of white space matches any other.

mod runner;

use libtest_mimic::Failed;
use runner::messages;
use std::path::Path;

fn main() {
    runner::run_all("preprocessor", "c", check)
}

fn check(path: &Path) -> Result<(), Failed> {
    let Some(text) = messages::check(path, &["-E", "-P"])? else { return Ok(()) };
    let source = std::fs::read_to_string(path)?;
    let expected: Vec<&str> = messages::marked(&source, "//=").flat_map(|(_, text)| text.split_whitespace()).collect();
    if !text.split_whitespace().eq(expected.iter().copied()) {
        return Err(format!("the output should be:\n{}\nbut it is:\n{text}", expected.join(" ")).into());
    }
    Ok(())
}
