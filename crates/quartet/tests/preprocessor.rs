//! Runs `-E -P` on each file in `preprocessor/`. Its comments say what must come of that:
//!
//! - `//= TEXT`: the next piece of the output. Any run of white space matches any other.
//! - `//! KIND: TEXT`: the line has a diagnostic of this kind that contains this text. No other line may have one.
//! - `// options: WORDS`: more for the command line.

mod cases;

use libtest_mimic::Failed;
use std::path::Path;
use std::process::Command;

fn main() {
    cases::run_all("preprocessor", "c", check)
}

fn check(path: &Path) -> Result<(), Failed> {
    let (source, name) = (std::fs::read_to_string(path)?, path.file_name().unwrap().to_str().unwrap());
    let marked = |mark| {
        source.lines().zip(1..).filter_map(move |(line, number)| Some((number, line.split_once(mark)?.1.trim())))
    };
    let options = marked("// options:").flat_map(|(_, words)| words.split(' '));
    let output = Command::new(cases::QUARTET)
        .current_dir(path.parent().unwrap())
        .args(["-E", "-P", name])
        .args(options)
        .output()?;
    let (text, messages) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);

    let mut found = messages
        .lines()
        .filter(|line| !line.starts_with(' ') && (line.contains("error: ") || line.contains("warning: ")));
    for (number, expected) in marked("//!") {
        if !found.next().is_some_and(|line| {
            line.starts_with(&format!("{name}:{number}:"))
                && expected.split_inclusive(": ").all(|part| line.contains(part))
        }) {
            return Err(format!("line {number} should say '{expected}', but the messages are:\n{messages}").into());
        }
    }
    let should_fail = marked("//!").any(|(_, expected)| expected.contains("error: "));
    if found.next().is_some() || output.status.code() != Some(should_fail.into()) {
        return Err(format!("{}, and the messages are:\n{messages}", output.status).into());
    }
    let expected: Vec<&str> = marked("//=").flat_map(|(_, text)| text.split_whitespace()).collect();
    if !should_fail && !text.split_whitespace().eq(expected.iter().copied()) {
        return Err(format!("the output should be:\n{}\nbut it is:\n{text}", expected.join(" ")).into());
    }
    Ok(())
}
