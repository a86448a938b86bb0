//! Runs `as` on each file under `assembler/`.
//!
//! A file in `like-gnu` must give the object that GNU as gives. In `errors`, each line with a comment
//! `error: TEXT` must draw an error with that text, and no other line may. A first line `# options: ...` applies
//! to either. The folders named after other targets have the same two in them.

mod runner;

use libtest_mimic::{Arguments, Failed, Trial};
use std::collections::BTreeSet;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

const CROSS_TARGETS: [&str; 3] = ["aarch64-linux-gnu", "arm-linux-gnueabihf", "riscv64-linux-gnu"];

/// Takes what the names of the target's tools start with, a source, and the place for its object.
type Check = fn(&str, &Path, &Path) -> Result<(), Failed>;

fn main() {
    let root = runner::folder("assembler");
    let mut trials = Vec::new();
    for target in std::iter::once("").chain(CROSS_TARGETS) {
        for (folder, check) in [("like-gnu", is_like_gnu as Check), ("errors", has_errors)] {
            for source in runner::entries(&root.join(target).join(folder)) {
                let name = source.strip_prefix(&root).unwrap().display().to_string();
                let prefix = if target.is_empty() { String::new() } else { format!("{target}-") };
                trials
                    .push(Trial::test(name, move || check(&prefix, &source, &tempfile::tempdir()?.path().join("t.o"))));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn ours(prefix: &str) -> Command {
    let mut command = Command::new(runner::QUARTET);
    command.arg0(format!("{prefix}as"));
    command
}

fn assembling(mut assembler: Command, source: &Path, object: &Path) -> Result<Command, Failed> {
    let text = std::fs::read_to_string(source)?;
    let options = text.lines().next().and_then(|line| line.strip_prefix("# options:")).unwrap_or("");
    assembler.args(options.split_whitespace()).current_dir(source.parent().unwrap());
    assembler.arg(source.file_name().unwrap()).arg("-o").arg(object);
    Ok(assembler)
}

/// The facts about an object, each with the heading that it stands under. Their order does not matter, nor how the
/// line table is encoded.
fn facts(prefix: &str, assembler: Command, source: &Path, object: &Path) -> Result<BTreeSet<String>, Failed> {
    runner::run(&mut assembling(assembler, source, object)?)?;
    let listing = if prefix.is_empty() {
        run_tool("objdump -whsrt --dwarf=decodedline", object)?
    } else {
        linked_listing(prefix, object)?
    };
    let (mut heading, mut facts) = (String::new(), BTreeSet::new());
    for line in listing.lines().filter(|line| !line.is_empty()) {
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

fn run_tool(command: &str, file: &Path) -> Result<String, Failed> {
    let words: Vec<&str> = command.split(' ').collect();
    Ok(runner::run(Command::new(words[0]).args(&words[1..]).arg(file).current_dir(file.parent().unwrap()))?.output)
}

/// On the other targets there is more than one right choice of relocations, so it is the linked files that must agree.
/// What the source leaves undefined is defined in `elsewhere.s`.
fn linked_listing(prefix: &str, object: &Path) -> Result<String, Failed> {
    let others = runner::folder("assembler/elsewhere.s");
    std::fs::copy(others, object.with_file_name("elsewhere.s"))?;
    run_tool(&format!("{prefix}as -o elsewhere.o"), &object.with_file_name("elsewhere.s"))?;
    run_tool(&format!("{prefix}ld -e0 -Ttext=0x100000 -Tdata=0x200000 elsewhere.o"), object)?;
    let program = object.with_file_name("a.out");
    let views = [
        run_tool(&format!("{prefix}objdump -s -j.text -j.data -j.ARM.exidx -j.ARM.extab"), &program)?,
        run_tool(&format!("{prefix}readelf -wF"), &program)?,
        run_tool(&format!("{prefix}readelf -A"), object)?,
        run_tool(&format!("{prefix}nm"), object)?,
    ];
    let is_telling = |line: &&str| !line.contains(" .L") && !line.contains("CIE");
    Ok(views.concat().lines().filter(is_telling).collect::<Vec<_>>().join("\n"))
}

fn is_like_gnu(prefix: &str, source: &Path, object: &Path) -> Result<(), Failed> {
    let gnu = Command::new(format!("{prefix}as"));
    let (ours, theirs) = (facts(prefix, ours(prefix), source, object)?, facts(prefix, gnu, source, object)?);
    let (extra, missing): (Vec<_>, Vec<_>) = (ours.difference(&theirs).collect(), theirs.difference(&ours).collect());
    if ours == theirs && !ours.is_empty() {
        Ok(())
    } else {
        Err(format!("we have {extra:#?}\nand lack {missing:#?}").into())
    }
}

fn has_errors(prefix: &str, source: &Path, object: &Path) -> Result<(), Failed> {
    let (run, text) = (assembling(ours(prefix), source, object)?.output()?, std::fs::read_to_string(source)?);
    let (messages, name) = (String::from_utf8(run.stderr)?, source.file_name().unwrap().display());
    let expected: Vec<_> =
        (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once(" error: ")?.1))).collect();
    let is_reported = |&(number, text): &(u32, &str)| {
        messages
            .lines()
            .any(|message| message.starts_with(&format!("{name}:{number}: Error: ")) && message.contains(text))
    };
    let is_right = expected.iter().all(is_reported) && messages.lines().count() == expected.len();
    if is_right && run.status.code() == Some(1) && !object.exists() { Ok(()) } else { Err(messages.into()) }
}
