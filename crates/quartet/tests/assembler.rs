//! Runs `as` on each file under `assembler/`.
//!
//! A file in `like-gnu` must give the object that GNU as gives. In `errors`, each line with a comment
//! `# error: TEXT` must draw an error with that text, and no other line may. A first line `# options: ...` applies
//! to either.

use libtest_mimic::{Arguments, Failed, Trial};
use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Output};

type Check = fn(&Path, &Path) -> Result<(), Failed>;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/assembler");
    let mut trials = Vec::new();
    for (folder, check) in [("like-gnu", is_like_gnu as Check), ("errors", has_errors)] {
        for entry in std::fs::read_dir(root.join(folder)).unwrap().map(Result::unwrap) {
            let name = format!("{folder}/{}", entry.file_name().display());
            trials.push(Trial::test(name, move || check(&entry.path(), &tempfile::tempdir()?.path().join("t.o"))));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

const OURS: &[&str] = &[env!("CARGO_BIN_EXE_quartet"), "as"];

fn assemble(command: &[&str], source: &Path, object: &Path) -> Result<Output, Failed> {
    let text = std::fs::read_to_string(source)?;
    let options = text.lines().next().and_then(|line| line.strip_prefix("# options:")).unwrap_or("");
    let mut assembler = Command::new(command[0]);
    assembler.args(&command[1..]).args(options.split_whitespace()).current_dir(source.parent().unwrap());
    Ok(assembler.arg(source.file_name().unwrap()).arg("-o").arg(object).output()?)
}

/// The facts about an object, each with the heading that it stands under. Their order does not matter, nor how the
/// line table is encoded.
fn facts(command: &[&str], source: &Path, object: &Path) -> Result<BTreeSet<String>, Failed> {
    let run = assemble(command, source, object)?;
    if !run.status.success() {
        return Err(String::from_utf8_lossy(&run.stderr).into());
    }
    let listing = Command::new("objdump").args(["-whsrt", "--dwarf=decodedline"]).arg(object).output()?.stdout;
    let (mut heading, mut facts) = (String::new(), BTreeSet::new());
    for line in String::from_utf8(listing)?.lines().filter(|line| !line.is_empty()) {
        let mut words: Vec<&str> = line.split_whitespace().collect();
        if line.ends_with(':') {
            heading = if line.contains("CU:") || line.contains("section:") { "lines".into() } else { line.into() };
        } else if !(heading.clone() + line).replace(".debug_frame", "").contains(".debug_") && !line.contains(".group")
        {
            // A section's number and its offset in the file.
            if heading == "Sections:" && words.len() > 6 {
                (words[0], words[5]) = ("", "");
            }
            facts.insert(format!("{heading} {}", words.join(" ")));
        }
    }
    Ok(facts)
}

fn is_like_gnu(source: &Path, object: &Path) -> Result<(), Failed> {
    let (ours, theirs) = (facts(OURS, source, object)?, facts(&["as"], source, object)?);
    let (extra, missing): (Vec<_>, Vec<_>) = (ours.difference(&theirs).collect(), theirs.difference(&ours).collect());
    if ours == theirs && !ours.is_empty() {
        Ok(())
    } else {
        Err(format!("we have {extra:#?}\nand lack {missing:#?}").into())
    }
}

fn has_errors(source: &Path, object: &Path) -> Result<(), Failed> {
    let (run, text) = (assemble(OURS, source, object)?, std::fs::read_to_string(source)?);
    let (messages, name) = (String::from_utf8(run.stderr)?, source.file_name().unwrap().display());
    let expected: Vec<_> =
        (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once("# error: ")?.1))).collect();
    let is_reported = |&(number, text): &(u32, &str)| {
        messages
            .lines()
            .any(|message| message.starts_with(&format!("{name}:{number}: Error: ")) && message.contains(text))
    };
    let is_right = expected.iter().all(is_reported) && messages.lines().count() == expected.len();
    if is_right && run.status.code() == Some(1) && !object.exists() { Ok(()) } else { Err(messages.into()) }
}
