//! `cargo xtask`: the jobs that are not tests. `bench` times Quartet beside its peers, `fuzz` looks for inputs that
//! break it, and `dist` packs it for other machines.

mod bench;
mod dist;
mod fuzz;
mod programs;
mod race;
mod shell;
mod sources;
mod suites;

use anyhow::{Context, Result, bail};
use bench::Bench;
use programs::{PROGRAMS, Program};
use std::path::{Path, PathBuf};
use suites::SUITES;

const USAGE: &str = "Usage: cargo xtask bench [--quartet PATH] [--target TRIPLE] [-OLEVEL] [SUITE...] [PROGRAM...]
       cargo xtask fuzz [--quartet PATH] FUZZER SECONDS
       cargo xtask dist [--quartet PATH | --check]

Without --quartet, a release build is made first. fuzz uses it only to make seeds. dist --check tries the
packages with a debug build, and keeps nothing.

bench: with no suite or no program, all of them run.
Peers are found on PATH, and those that are missing are named. For another target the peer is its gcc, and
programs run under qemu. Sources are kept in ~/.cache/quartet-bench.";

fn main() -> Result<()> {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    let mut given = None;
    if let Some(index) = words.iter().position(|word| word == "--quartet") {
        given = Some(std::path::absolute(words.get(index + 1).with_context(usage)?)?);
        words.drain(index..index + 2);
    }
    let quartet = || given.map_or_else(|| build("cargo build --release", "release"), Ok);
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bench", ..] => run_benchmarks(words.into_iter().skip(1), quartet),
        ["fuzz", fuzzer, seconds] if fuzz::FUZZERS.contains(&fuzzer) => {
            let seconds = seconds.parse().with_context(usage)?;
            fuzz::run(&quartet()?, fuzzer, seconds)
        }
        ["dist"] => dist::run(&quartet()?),
        ["dist", "--check"] => dist::rehearse(&build("cargo test --workspace --no-run", "debug")?),
        _ => bail!("{}", usage()),
    }
}

/// Prints the tables that the docs quote. Every figure is a ratio taken in one run, so it means something only on an
/// idle machine.
fn run_benchmarks(mut words: impl Iterator<Item = String>, quartet: impl FnOnce() -> Result<PathBuf>) -> Result<()> {
    let (mut target, mut level) = (None, "-O0".to_owned());
    let (mut suites, mut programs): (Vec<_>, Vec<&Program>) = (Vec::new(), Vec::new());
    while let Some(word) = words.next() {
        match word.as_str() {
            "--target" => target = Some(words.next().with_context(usage)?),
            _ if word.starts_with("-O") => level = word,
            _ if let Some(suite) = SUITES.iter().find(|suite| suite.name == word) => suites.push(suite),
            _ if let Some(program) = PROGRAMS.iter().find(|program| program.name == word) => programs.push(program),
            _ => bail!("unknown argument '{word}'\n\n{}", usage()),
        }
    }
    let programs = if programs.is_empty() { PROGRAMS.iter().collect() } else { programs };
    let suites = if suites.is_empty() { SUITES.iter().collect() } else { suites };
    let bench = Bench::new(quartet()?, level, target, &programs)?;
    println!("Measured on {}.", describe_machine()?);
    suites.iter().try_for_each(|suite| (suite.run)(&bench))
}

fn usage() -> String {
    let suites: String = SUITES.iter().map(|suite| format!("  {:<12}{}\n", suite.name, suite.summary)).collect();
    let programs: Vec<&str> = PROGRAMS.iter().map(|program| program.name).collect();
    format!("{USAGE}\n\nSuites:\n{suites}\nPrograms: {}\nFuzzers: {}", programs.join(" "), fuzz::FUZZERS.join(" "))
}

fn workspace() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// The folder that the command fills is a sibling of the one that holds this program.
fn build(command: &str, folder: &str) -> Result<PathBuf> {
    shell::run(workspace(), command)?;
    let own_path = std::env::current_exe()?;
    Ok(own_path.ancestors().nth(2).context("xtask is not in a target folder")?.join(folder).join("quartet"))
}

fn describe_machine() -> Result<String> {
    let field = |path, key| -> Result<String> {
        let text = std::fs::read_to_string(path)?;
        let value = text.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default();
        Ok(value.trim_matches(['\t', ' ', ':', '"']).to_owned())
    };
    let (processor, system) = (field("/proc/cpuinfo", "model name")?, field("/etc/os-release", "PRETTY_NAME=")?);
    Ok(format!("{processor}, {} cores, {system}", std::thread::available_parallelism()?))
}
