//! What the test runners share: finding data files and seeds, and running commands.

#![allow(dead_code, reason = "each runner is a crate of its own, and uses only a part")]

pub mod messages;

use libtest_mimic::{Arguments, Failed, Trial};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const QUARTET: &str = env!("CARGO_BIN_EXE_quartet");

pub fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// What a folder holds, in order.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Each `GROUP/NAME.SUFFIX` under `root`.
pub fn cases(root: &Path, suffix: &str) -> Vec<PathBuf> {
    let files = entries(root).into_iter().filter(|group| group.is_dir()).flat_map(|group| entries(&group));
    let cases: Vec<PathBuf> = files.filter(|file| file.extension().is_some_and(|found| found == suffix)).collect();
    assert!(!cases.is_empty(), "there are no tests in {}", root.display());
    cases
}

/// Makes a test of each of the [`cases`] in the folder called `name`.
pub fn run_all(name: &str, suffix: &str, test: fn(&Path) -> Result<(), Failed>) -> ! {
    let root = folder(name);
    let trial = |file: PathBuf| {
        let name = file.strip_prefix(&root).unwrap().with_extension("").display().to_string();
        Trial::test(name, move || test(&file))
    };
    libtest_mimic::run(&Arguments::from_args(), cases(&root, suffix).into_iter().map(trial).collect()).exit()
}

/// `QUARTET_SEEDS=100..200` chooses others than the usual few.
pub fn seeds_or(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("QUARTET_SEEDS") else { return usual };
    let (first, end) = text.split_once("..").expect("QUARTET_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

pub struct Printed {
    pub output: String,
    pub messages: String,
}

/// Runs a command that must succeed.
pub fn run(command: &mut Command) -> Result<Printed, Failed> {
    let ended = command.output()?;
    let [output, messages] = [ended.stdout, ended.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
    if !ended.status.success() {
        let (program, arguments) = (command.get_program().display(), Vec::from_iter(command.get_args()));
        return Err(format!("{program} {arguments:?}: {}\n{messages}", ended.status).into());
    }
    Ok(Printed { output, messages })
}
