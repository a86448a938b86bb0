//! Runs Quartet on a C file whose comments say which diagnostics it must draw:
//!
//! - `//! KIND: TEXT`: the line has a diagnostic of this kind that contains this text. No other line may have one.
//! - `// options: WORDS`: more for the command line.

use libtest_mimic::Failed;
use std::path::Path;
use std::process::Command;

/// What follows each `mark`, with its line's number.
pub fn marked<'a>(source: &'a str, mark: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    source.lines().zip(1..).flat_map(move |(line, number)| {
        line.split(mark).skip(1).map(move |text| (number, text.trim_end_matches("*/").trim()))
    })
}

/// Returns the standard output, unless an error was expected.
pub fn check(path: &Path, arguments: &[&str]) -> Result<Option<String>, Failed> {
    let (source, name) = (std::fs::read_to_string(path)?, path.file_name().unwrap().to_str().unwrap());
    let options = marked(&source, "// options:").flat_map(|(_, words)| words.split(' '));
    let output = Command::new(super::QUARTET)
        .current_dir(path.parent().unwrap())
        .args(arguments)
        .arg(name)
        .args(options)
        .output()?;
    let messages = String::from_utf8(output.stderr)?;
    let is_message = |line: &&str| !line.starts_with(' ') && (line.contains("error: ") || line.contains("warning: "));
    let mut found: Vec<&str> = messages.lines().filter(is_message).collect();
    // The preprocessor runs ahead of the parser, and some messages wait for the end of the unit.
    found.sort_by_key(|line| line.split(':').nth(1).and_then(|number| number.parse::<usize>().ok()));
    let mut found = found.into_iter();
    for (number, expected) in marked(&source, "//!") {
        if !found.next().is_some_and(|line| {
            line.starts_with(&format!("{name}:{number}:"))
                && expected.split_inclusive(": ").all(|part| line.contains(part))
        }) {
            return Err(format!("line {number} should say '{expected}', but the messages are:\n{messages}").into());
        }
    }
    let should_fail = marked(&source, "//!").any(|(_, expected)| expected.contains("error: "));
    if found.next().is_some() || output.status.code() != Some(should_fail.into()) {
        return Err(format!("{}, and the messages are:\n{messages}", output.status).into());
    }
    Ok((!should_fail).then(|| String::from_utf8(output.stdout)).transpose()?)
}
