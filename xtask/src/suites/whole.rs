//! Whole builds, and the programs that come out of them.

use crate::bench::{Bench, TCC, command, entrants, workloads};
use crate::programs::SQLITE;
use crate::race::{Entrant, Table};
use crate::{shell, sources};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

/// Debian source packages whose `configure` works outside the source folder, and whether tcc can build each.
const PROJECTS: &[(&str, bool)] = &[("gzip", true), ("mawk", true), ("lame", false)];

pub fn build(bench: &Bench) -> Result<()> {
    let mut table = Table::start(&format!("Building at {}, in one command", bench.level));
    let (compilers, output) = (bench.compilers()?, bench.path("output"));
    for source in bench.with_hello() {
        let whole = |compiler: &Path| vec![source.whole_build(compiler, &[], &bench.level, &output)];
        table.row(source.program.name, entrants(&compilers, whole))?;
    }
    table.finish()
}

/// Nobody else explains a build, so that is timed beside the build itself.
pub fn commands(bench: &Bench) -> Result<()> {
    let (mut table, runners) =
        (Table::start("Building and running at once, with no input"), bench.tools("cc", &[TCC])?);
    for source in bench.with_hello() {
        let (flags, (last, others)) =
            (source.program.flags.split_whitespace(), source.files.split_last().context("there are no sources")?);
        let run = |tool: &Path| {
            // tcc gives whatever follows the file after `-run` to the program.
            let (first, before_last) = if tool.ends_with("tcc") { (None, Some("-run")) } else { (Some("run"), None) };
            let mut run = command(tool, first);
            run.current_dir(&source.folder).args(flags.clone()).args(others).arg("-lm").args(before_last).arg(last);
            vec![run]
        };
        table.row(source.program.name, entrants(&runners, run))?;
    }
    table.finish()?;
    let mut table = Table::start(&format!("Explaining a build at {}", bench.level));
    for source in bench.with_hello() {
        let explain = source.whole_build(&runners[0].path, &["explain"], &bench.level, &bench.path("page.html"));
        let gcc = source.whole_build("gcc".as_ref(), &[], &bench.level, &bench.path("output"));
        let entrants = [("Quartet", explain), ("gcc, only building", gcc)];
        table.row(
            source.program.name,
            entrants.map(|(name, command)| Entrant { name, commands: vec![command] }).into(),
        )?;
    }
    table.finish()
}

pub fn configure(bench: &Bench) -> Result<()> {
    const SCRIPT: &str = r#"rm -rf "$1"; mkdir "$1"; cd "$1"; "$2/configure" CC="$3" CFLAGS="$4" $5; make -j2"#;
    let (mut table, compilers) =
        (Table::start(&format!("`./configure && make -j2` at {}", bench.level)), bench.compilers()?);
    let host = bench.target.as_ref().map_or(String::new(), |triple| format!("--host={triple}"));
    for &(package, suits_tcc) in PROJECTS {
        let source = sources::fetch(package, "")?;
        let build = |compiler: &Path| {
            let mut build = command("bash".as_ref(), ["-ec", SCRIPT, "bash"]);
            build.args([&bench.path("build"), &source, compiler]).args([&bench.level, &host]);
            vec![build]
        };
        let mut entrants = entrants(&compilers, build);
        entrants.retain(|entrant| suits_tcc || entrant.name != "tcc");
        table.row(package, entrants)?;
    }
    table.finish()
}

/// Every build must print what the last peer's does.
pub fn run(bench: &Bench) -> Result<()> {
    let mut table = Table::start(&format!(
        "Running the code of {}{}",
        bench.level,
        bench.target.as_ref().map_or("", |_| ", under qemu")
    ));
    let (compilers, text) = (bench.compilers()?, sources::fetch(SQLITE.package, SQLITE.prepare)?.join("sqlite3.c"));
    for source in &bench.programs {
        let job = |compiler: &Path| {
            let mut job = command("bash".as_ref(), ["-euo", "pipefail", "-c", source.program.job]);
            let program = format!("{}{}", bench.emulator(), built_by(bench, compiler).display());
            job.env("PROGRAM", program).env("TEXT", &text).env("WORKLOADS", workloads());
            job
        };
        let mut printed = Vec::new();
        for compiler in &compilers {
            shell::output(&mut source.whole_build(
                &compiler.path,
                &[],
                &bench.level,
                &built_by(bench, &compiler.path),
            ))?;
            printed.push(shell::output(&mut job(&compiler.path))?);
        }
        ensure!(printed.first() == printed.last(), "Quartet's build of {} prints something else", source.program.name);
        table.row(source.program.name, entrants(&compilers, |compiler| vec![job(compiler)]))?;
    }
    table.finish()
}

fn built_by(bench: &Bench, compiler: &Path) -> PathBuf {
    bench.path(&format!("built-by-{}", compiler.file_name().unwrap_or_default().display()))
}
