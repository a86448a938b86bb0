//! `cargo xtask bench`: times Quartet beside its peers, and prints the tables that the docs quote.
//!
//! Every figure is a ratio taken in one run, so it means something only on an idle machine.

mod bench;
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

With no suite or no program, all of them run. Without --quartet, a release build is made first.
Peers are found on PATH, and those that are missing are named. For another target the peer is its gcc, and
programs run under qemu. Sources are kept in ~/.cache/quartet-bench.";

fn main() -> Result<()> {
    let mut words = std::env::args().skip(1);
    if words.next().as_deref() != Some("bench") {
        bail!("{}", usage());
    }
    let (mut quartet, mut target, mut level) = (None, None, "-O0".to_owned());
    let (mut suites, mut programs): (Vec<_>, Vec<&Program>) = (Vec::new(), Vec::new());
    while let Some(word) = words.next() {
        match word.as_str() {
            "--quartet" => quartet = Some(std::path::absolute(words.next().with_context(usage)?)?),
            "--target" => target = Some(words.next().with_context(usage)?),
            _ if word.starts_with("-O") => level = word,
            _ if let Some(suite) = SUITES.iter().find(|suite| suite.name == word) => suites.push(suite),
            _ if let Some(program) = PROGRAMS.iter().find(|program| program.name == word) => programs.push(program),
            _ => bail!("unknown argument '{word}'\n\n{}", usage()),
        }
    }
    let programs = if programs.is_empty() { PROGRAMS.iter().collect() } else { programs };
    let suites = if suites.is_empty() { SUITES.iter().collect() } else { suites };
    let bench = Bench::new(quartet.map_or_else(build_release, Ok)?, level, target, &programs)?;
    println!("Measured on {}.", describe_machine()?);
    suites.iter().try_for_each(|suite| (suite.run)(&bench))
}

fn usage() -> String {
    let suites: String = SUITES.iter().map(|suite| format!("  {:<12}{}\n", suite.name, suite.summary)).collect();
    let programs: Vec<&str> = PROGRAMS.iter().map(|program| program.name).collect();
    format!("{USAGE}\n\nSuites:\n{suites}\nPrograms: {}", programs.join(" "))
}

fn workspace() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// The release build is a sibling of the one that made this program.
fn build_release() -> Result<PathBuf> {
    shell::run(workspace(), "cargo build --release")?;
    let own_path = std::env::current_exe()?;
    Ok(own_path.ancestors().nth(2).context("xtask is not in a target folder")?.join("release/quartet"))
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
