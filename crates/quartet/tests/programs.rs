//! Builds and runs each C program under `programs/`: at every level of optimization for the native target, and at two
//! under qemu for each of the others. gcc builds it too, which keeps the programs themselves honest. A program passes
//! by returning 0. Comments at its top say more:
//!
//! - `// targets: x86_64 i686` are the only ones that it suits.
//! - `// flags: ...` are added to the command, and `// aarch64 flags: ...` only for that target.
//! - `// dies: ...` must be killed by a signal, after writing this to standard error.
//! - `// -O2 has: ...` and `// -O2 lacks: ...` are about x86-64's assembly at that level, and `// riscv64 -O2 has: ...`
//!   about another target's.
//! - `// needs: optimizer` is not built at -O0, and `// needs: quartet` is not built with gcc.

mod runner;

use libtest_mimic::{Arguments, Failed, Trial};
use runner::{Printed, QUARTET};
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;

struct Target {
    name: &'static str,
    triple: &'static str,
    emulator: Option<&'static str>,
    levels: &'static [&'static str],
}

const fn cross(name: &'static str, triple: &'static str, emulator: &'static str) -> Target {
    Target { name, triple, emulator: Some(emulator), levels: &["-O0", "-O2"] }
}

static TARGETS: [Target; 5] = [
    Target {
        name: "x86_64",
        triple: "x86_64-linux-gnu",
        emulator: None,
        levels: &["-O0", "-Og", "-O1", "-O2", "-O3", "-Os"],
    },
    cross("i686", "i686-linux-gnu", "qemu-i386"),
    cross("aarch64", "aarch64-linux-gnu", "qemu-aarch64"),
    cross("arm", "arm-linux-gnueabihf", "qemu-arm"),
    cross("riscv64", "riscv64-linux-gnu", "qemu-riscv64"),
];

fn main() {
    let root = runner::folder("programs");
    let mut trials = Vec::new();
    for path in runner::cases(&root, "c") {
        let program = Program { text: fs::read_to_string(&path).unwrap(), path };
        for build in program.builds() {
            let (program, by) = (program.clone(), if build.is_by_gcc { "gcc" } else { build.level });
            let name = format!("{} {} {by}", program.path.strip_prefix(&root).unwrap().display(), build.target.name);
            trials.push(Trial::test(name, move || program.test(build)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

#[derive(Clone, Copy)]
struct Build {
    target: &'static Target,
    level: &'static str,
    is_by_gcc: bool,
}

impl Build {
    fn compiler(self) -> Command {
        if self.is_by_gcc {
            return Command::new(format!("{}-gcc", self.target.triple));
        }
        let mut command = Command::new(QUARTET);
        command.arg(format!("--target={}", self.target.triple));
        command
    }

    fn runner(self, executable: &Path) -> Command {
        let Some(emulator) = self.target.emulator else { return Command::new(executable) };
        let (mut command, root) = (Command::new(emulator), format!("/usr/{}", self.target.triple));
        command.args(["-L", &root, "-E", &format!("LD_LIBRARY_PATH={root}/lib")]).arg(executable);
        command
    }
}

#[derive(Clone)]
struct Program {
    path: PathBuf,
    text: String,
}

impl Program {
    fn said(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = format!("// {key}:");
        self.text.lines().filter_map(move |line| Some(line.strip_prefix(&prefix)?.trim()))
    }

    /// gcc builds it for the first target that it suits.
    fn builds(&self) -> Vec<Build> {
        let suits =
            |target: &&Target| self.said("targets").all(|names| names.split(' ').any(|name| name == target.name));
        let targets = || TARGETS.iter().filter(suits);
        let ours = targets()
            .flat_map(|target| target.levels.iter().map(move |level| Build { target, level, is_by_gcc: false }));
        let theirs = targets().next().map(|target| Build { target, level: "-O2", is_by_gcc: true });
        let is_met = |build: Build, need| if need == "quartet" { !build.is_by_gcc } else { build.level != "-O0" };
        ours.chain(theirs).filter(|&build| self.said("needs").all(|need| is_met(build, need))).collect()
    }

    fn build(&self, build: Build, last: &[&str]) -> Result<Printed, Failed> {
        let flags = self
            .said("flags")
            .chain(self.said(&format!("{} flags", build.target.name)))
            .flat_map(str::split_whitespace);
        let include = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/tests/programs");
        runner::run(build.compiler().args([build.level, "-w", include]).arg(&self.path).args(flags).args(last))
    }

    fn test(&self, build: Build) -> Result<(), Failed> {
        let folder = tempfile::tempdir()?;
        let executable = folder.path().join("program");
        self.build(build, &["-lm", "-o", executable.to_str().unwrap()])?;
        let run = build.runner(&executable).current_dir(&folder).output()?;
        let complaint = String::from_utf8_lossy(&run.stderr);
        let is_as_expected = match self.said("dies").next() {
            Some(last_words) => run.status.signal().is_some() && complaint.contains(last_words),
            None => run.status.success(),
        };
        match is_as_expected {
            true if build.is_by_gcc => Ok(()),
            true => self.check_assembly(build),
            false => Err(format!("{}: {complaint}", run.status).into()),
        }
    }

    fn check_assembly(&self, build: Build) -> Result<(), Failed> {
        let scope =
            build.target.emulator.map_or(build.level.into(), |_| format!("{} {}", build.target.name, build.level));
        let rules = [("has", true), ("lacks", false)]
            .map(|(word, is_wanted)| (word, self.said(&format!("{scope} {word}")).collect::<Vec<_>>(), is_wanted));
        for (word, texts, is_wanted) in rules.iter().filter(|(_, texts, _)| !texts.is_empty()) {
            let assembly = self.build(build, &["-S", "-o", "-"])?.output;
            if let Some(text) = texts.iter().find(|text| assembly.contains(**text) != *is_wanted) {
                return Err(format!("'{word}: {text}' is untrue of\n{assembly}").into());
            }
        }
        Ok(())
    }
}
