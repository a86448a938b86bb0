//! What is timed: one function for each table.

use crate::programs::{Program, SQLITE};
use crate::race::{Entrant, Table};
use crate::{shell, sources};
use anyhow::{Context, Result, ensure};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub struct Suite {
    pub name: &'static str,
    pub summary: &'static str,
    pub run: fn(&Bench) -> Result<()>,
}

pub const SUITES: &[Suite] = &[
    Suite { name: "preprocess", summary: "-E, file by file", run: preprocess },
    Suite { name: "compile", summary: "-c, file by file", run: compile },
    Suite { name: "build", summary: "sources to a program in one command", run: build },
    Suite { name: "assemble", summary: "gcc's assembly text to objects", run: assemble },
    Suite { name: "link", summary: "gcc's objects to a program", run: link },
    Suite { name: "run", summary: "the compiled programs themselves", run },
];

/// A peer's name in the tables, and the names that it may have on `PATH`.
type Peer = (&'static str, &'static [&'static str]);

const TCC: Peer = ("tcc", &["tcc"]);
const CLANG: Peer = ("clang", &["clang", "clang-19"]);
const GCC: Peer = ("gcc", &["gcc"]);
const LINKERS: &[Peer] =
    &[("wild", &["wild"]), ("mold", &["mold"]), ("lld", &["ld.lld", "ld.lld-19"]), ("GNU ld", &["ld.bfd"])];

const HELLO: Program = Program { name: "hello", package: "", prepare: "", sources: "hello.c", flags: "", job: "" };

pub struct Bench {
    quartet: PathBuf,
    /// The `-O` option.
    level: String,
    /// The triple, if not this machine's.
    target: Option<String>,
    programs: Vec<Source>,
    hello: Source,
    /// Where outputs go. It is never a device: tcc would replace one.
    scratch: TempDir,
}

/// A program that has been fetched.
struct Source {
    program: &'static Program,
    folder: PathBuf,
    files: Vec<String>,
}

struct Tool {
    name: &'static str,
    path: PathBuf,
}

impl Source {
    fn new(program: &'static Program, folder: PathBuf) -> Result<Source> {
        let mut list = command("bash".as_ref(), ["-c", &format!("ls {}", program.sources)]);
        let files =
            shell::output(list.current_dir(&folder).env("WORKLOADS", workloads()))?.lines().map(String::from).collect();
        Ok(Source { program, folder, files })
    }

    fn compiler(&self, path: &Path, options: &[&str], output: &Path) -> Command {
        let mut command = Command::new(path);
        command
            .current_dir(&self.folder)
            .args(self.program.flags.split_whitespace())
            .args(options)
            .arg("-o")
            .arg(output);
        command
    }

    fn whole_build(&self, path: &Path, level: &str, output: &Path) -> Command {
        let mut command = self.compiler(path, &[level], output);
        command.args(&self.files).arg("-lm");
        command
    }
}

impl Bench {
    pub fn new(
        quartet: PathBuf,
        level: String,
        target: Option<String>,
        programs: &[&'static Program],
    ) -> Result<Bench> {
        let fetch =
            |&program: &&'static Program| Source::new(program, sources::fetch(program.package, program.prepare)?);
        let programs = programs.iter().map(fetch).collect::<Result<_>>()?;
        Ok(Bench {
            quartet,
            level,
            target,
            programs,
            hello: Source::new(&HELLO, workloads())?,
            scratch: tempfile::tempdir()?,
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn with_hello(&self) -> impl Iterator<Item = &Source> {
        std::iter::once(&self.hello).chain(&self.programs)
    }

    fn for_target(&self, tool: &str) -> String {
        self.target.as_ref().map_or(tool.into(), |triple| format!("{triple}-{tool}"))
    }

    /// What goes before a program that was built for the target.
    fn emulator(&self) -> String {
        let Some(triple) = &self.target else { return String::new() };
        format!("qemu-{} -L /usr/{triple} ", triple.split('-').next().unwrap_or_default().replace("i686", "i386"))
    }

    /// Quartet as the tool called `role`, then those of `peers` that are installed.
    fn tools(&self, role: &str, peers: &[Peer]) -> Result<Vec<Tool>> {
        let path = self.path(&self.for_target(role));
        if !path.exists() {
            std::os::unix::fs::symlink(&self.quartet, &path)?;
        }
        let mut tools = vec![Tool { name: "Quartet", path }];
        for &(name, programs) in peers {
            match programs.iter().find_map(|program| shell::find(&self.for_target(program))) {
                Some(path) => tools.push(Tool { name, path }),
                None => println!("{name} is not installed, and is left out.\n"),
            }
        }
        Ok(tools)
    }

    /// tcc does not optimize, so it is no peer when the others do.
    fn compilers(&self) -> Result<Vec<Tool>> {
        match (&self.target, self.level.as_str()) {
            (Some(_), _) => self.tools("cc", &[GCC]),
            (None, "-O0") => self.tools("cc", &[TCC, CLANG, GCC]),
            (None, _) => self.tools("cc", &[CLANG, GCC]),
        }
    }

    /// Has gcc take each of the program's files as far as `stage`, with debug information.
    fn through_gcc(&self, source: &Source, stage: &str, suffix: &str) -> Result<Vec<PathBuf>> {
        let translate = |(index, file)| {
            let output = self.path(&format!("{}-{index}.{suffix}", source.program.name));
            shell::output(
                source.compiler(self.for_target("gcc").as_ref(), &[&self.level, "-g", stage], &output).arg(file),
            )
            .map(|_| output)
        };
        source.files.iter().enumerate().map(translate).collect()
    }
}

fn workloads() -> PathBuf {
    crate::workspace().join("xtask/workloads")
}

fn entrants(tools: &[Tool], commands: impl Fn(&Path) -> Vec<Command>) -> Vec<Entrant> {
    tools.iter().map(|tool| Entrant { name: tool.name, commands: commands(&tool.path) }).collect()
}

fn command(program: &Path, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

fn preprocess(bench: &Bench) -> Result<()> {
    file_by_file(bench, Table::start("Preprocessing, file by file"), "-E")
}

fn compile(bench: &Bench) -> Result<()> {
    file_by_file(bench, Table::start(&format!("Compiling at {}, file by file", bench.level)), "-c")
}

fn file_by_file(bench: &Bench, mut table: Table, stage: &str) -> Result<()> {
    let (compilers, output) = (bench.compilers()?, bench.path("output"));
    for source in &bench.programs {
        let one = |compiler: &Path, file: &str| source.compiler(compiler, &[&bench.level, stage, file], &output);
        let all = |compiler: &Path| source.files.iter().map(|file| one(compiler, file)).collect();
        table.row(source.program.name, entrants(&compilers, all))?;
    }
    table.finish();
    Ok(())
}

fn build(bench: &Bench) -> Result<()> {
    let mut table = Table::start(&format!("Building at {}, in one command", bench.level));
    let (compilers, output) = (bench.compilers()?, bench.path("output"));
    for source in bench.with_hello() {
        let whole = |compiler: &Path| vec![source.whole_build(compiler, &bench.level, &output)];
        table.row(source.program.name, entrants(&compilers, whole))?;
    }
    table.finish();
    Ok(())
}

fn assemble(bench: &Bench) -> Result<()> {
    let mut table = Table::start(&format!("Assembling the output of gcc {} -g", bench.level));
    let (assemblers, output) = (bench.tools("as", &[("GNU as", &["as"])])?, bench.path("output"));
    for source in &bench.programs {
        let files = bench.through_gcc(source, "-S", "s")?;
        let all = |tool: &Path| files.iter().map(|file| command(tool, [file, Path::new("-o"), &output])).collect();
        table.row(source.program.name, entrants(&assemblers, all))?;
    }
    table.finish();
    Ok(())
}

fn link(bench: &Bench) -> Result<()> {
    let mut table = Table::start("Linking gcc's objects, with debug information");
    let linkers = bench.tools("ld", LINKERS)?;
    for source in bench.with_hello() {
        let objects = bench.through_gcc(source, "-c", "o")?;
        for (label, kind) in [("", "-pie"), (", static", "-static")] {
            let mut driver = command(&bench.quartet, ["-###", kind, "-o"]);
            let script = driver.arg(bench.path("output")).args(&objects).arg("-lm").output()?.stderr;
            let script = String::from_utf8(script)?;
            let words = script.lines().last().context("-### showed no linker command")?.split_whitespace().skip(1);
            let once = |linker: &Path| vec![command(linker, words.clone())];
            table.row(&format!("{}{label}", source.program.name), entrants(&linkers, once))?;
        }
    }
    table.finish();
    Ok(())
}

/// Every build must print what the last peer's does.
fn run(bench: &Bench) -> Result<()> {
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
            shell::output(&mut source.whole_build(&compiler.path, &bench.level, &built_by(bench, &compiler.path)))?;
            printed.push(shell::output(&mut job(&compiler.path))?);
        }
        ensure!(printed.first() == printed.last(), "Quartet's build of {} prints something else", source.program.name);
        table.row(source.program.name, entrants(&compilers, |compiler| vec![job(compiler)]))?;
    }
    table.finish();
    Ok(())
}

fn built_by(bench: &Bench, compiler: &Path) -> PathBuf {
    bench.path(&format!("built-by-{}", compiler.file_name().unwrap_or_default().display()))
}
