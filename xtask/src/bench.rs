//! What every suite works with: the programs, the tools and a place for outputs.

use crate::programs::Program;
use crate::race::Entrant;
use crate::{shell, sources};
use anyhow::Result;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// A peer's name in the tables, and the names that it may have on `PATH`.
pub type Peer = (&'static str, &'static [&'static str]);

pub const TCC: Peer = ("tcc", &["tcc"]);
pub const CLANG: Peer = ("clang", &["clang", "clang-19"]);
pub const GCC: Peer = ("gcc", &["gcc"]);

const HELLO: Program = Program { name: "hello", package: "", prepare: "", sources: "hello.c", flags: "", job: "" };

pub struct Bench {
    pub quartet: PathBuf,
    /// The `-O` option.
    pub level: String,
    /// The triple, if not this machine's.
    pub target: Option<String>,
    pub programs: Vec<Source>,
    pub hello: Source,
    /// Where outputs go. It is never a device: tcc would replace one.
    scratch: TempDir,
}

/// A program that has been fetched.
pub struct Source {
    pub program: &'static Program,
    pub folder: PathBuf,
    pub files: Vec<String>,
}

pub struct Tool {
    pub name: &'static str,
    pub path: PathBuf,
}

impl Source {
    fn new(program: &'static Program, folder: PathBuf) -> Result<Source> {
        let mut list = command("bash".as_ref(), ["-c", &format!("ls {}", program.sources)]);
        let files =
            shell::output(list.current_dir(&folder).env("WORKLOADS", workloads()))?.lines().map(String::from).collect();
        Ok(Source { program, folder, files })
    }

    pub fn compiler(&self, path: &Path, options: &[&str], output: &Path) -> Command {
        let mut command = Command::new(path);
        command
            .current_dir(&self.folder)
            .args(options)
            .args(self.program.flags.split_whitespace())
            .arg("-o")
            .arg(output);
        command
    }

    pub fn whole_build(&self, path: &Path, first: &[&str], level: &str, output: &Path) -> Command {
        let mut command = self.compiler(path, &[first, &[level]].concat(), output);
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

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Writes a generated input.
    pub fn input(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        std::fs::write(self.path(name), contents)?;
        Ok(self.path(name))
    }

    pub fn with_hello(&self) -> impl Iterator<Item = &Source> {
        std::iter::once(&self.hello).chain(&self.programs)
    }

    pub fn for_target(&self, tool: &str) -> String {
        self.target.as_ref().map_or(tool.into(), |triple| format!("{triple}-{tool}"))
    }

    /// What goes before a program that was built for the target.
    pub fn emulator(&self) -> String {
        let Some(triple) = &self.target else { return String::new() };
        format!("qemu-{} -L /usr/{triple} ", triple.split('-').next().unwrap_or_default().replace("i686", "i386"))
    }

    /// Quartet as the tool called `role`, then those of `peers` that are installed.
    pub fn tools(&self, role: &str, peers: &[Peer]) -> Result<Vec<Tool>> {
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
    pub fn compilers(&self) -> Result<Vec<Tool>> {
        match (&self.target, self.level.as_str()) {
            (Some(_), _) => self.tools("cc", &[GCC]),
            (None, "-O0") => self.tools("cc", &[TCC, CLANG, GCC]),
            (None, _) => self.tools("cc", &[CLANG, GCC]),
        }
    }

    /// Has gcc compile each of the program's files, with debug information.
    pub fn through_gcc(&self, source: &Source, options: &[&str], suffix: &str) -> Result<Vec<PathBuf>> {
        let translate = |(index, file)| {
            let output = self.path(&format!("{}-{index}.{suffix}", source.program.name));
            shell::output(
                source
                    .compiler(self.for_target("gcc").as_ref(), &[options, &[&self.level, "-g"]].concat(), &output)
                    .arg(file),
            )
            .map(|_| output)
        };
        source.files.iter().enumerate().map(translate).collect()
    }
}

pub fn workloads() -> PathBuf {
    crate::workspace().join("xtask/workloads")
}

pub fn entrants(tools: &[Tool], commands: impl Fn(&Path) -> Vec<Command>) -> Vec<Entrant> {
    tools.iter().map(|tool| Entrant { name: tool.name, commands: commands(&tool.path) }).collect()
}

pub fn command(program: &Path, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}
