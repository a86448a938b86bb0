//! Runs the commands of `docs/tour.md`, in order and in one folder.
//!
//! What the page shows under a command is an excerpt: its lines must be among those printed, in the same order. Spacing
//! and numbers may differ, since addresses and sizes change with the compiler and the C library.

use std::path::Path;
use std::process::Command;

const TOUR: &str = include_str!("../../../docs/tour.md");

#[test]
fn every_command_of_the_tour_prints_what_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/tour");
    for name in ["main.c", "mean.c"] {
        std::fs::copy(examples.join(name), folder.path().join(name)).unwrap();
    }
    let sessions = TOUR.split("```console").skip(1).filter_map(|rest| rest.split("```").next());
    let steps: Vec<&str> = sessions.flat_map(|session| session.split("\n$ ").skip(1)).collect();
    assert!(steps.len() > 20);
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let printed = run(command, folder.path());
        let mut lines = printed.lines().map(outline);
        for line in shown.lines().filter(|line| !["", "..."].contains(&line.trim())) {
            assert!(lines.any(|found| found == outline(line)), "`{command}` did not print\n{line}\nbut\n{printed}");
        }
    }
}

/// A command must succeed, unless a comment after it says that it fails.
fn run(command: &str, folder: &Path) -> String {
    let script = format!("quartet() {{ \"$0\" \"$@\"; }}; exec 2>&1; {command}");
    let arguments = ["-o", "pipefail", "-c", &script, env!("CARGO_BIN_EXE_quartet")];
    let output = Command::new("bash").args(arguments).current_dir(folder).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert_eq!(output.status.success(), !command.ends_with("# fails"), "`{command}` printed\n{printed}");
    printed
}

/// A line's words, without those that are hexadecimal numbers, and without any digits.
fn outline(line: &str) -> Vec<String> {
    let words = line.split(|character: char| !character.is_alphanumeric() && character != '_');
    let is_number = |word: &str| word.trim_start_matches("0x").chars().all(|digit| digit.is_ascii_hexdigit());
    words.filter(|word| !is_number(word)).map(|word| word.replace(char::is_numeric, "")).collect()
}
