//! Builds and runs each C program under `programs/`, at every level of optimization and with gcc, which
//! keeps the programs themselves honest. A program passes by returning 0. Comments at its top say more:
//!
//! - `// flags: ...` are added to the command.
//! - `// dies: ...` must be killed by a signal, after writing this to standard error.
//! - `// -O2 has: ...` and `// -O2 lacks: ...` are about the assembly at that level.
//! - `// needs: optimizer` is not built at -O0, and `// needs: quartet` is not built with gcc.

use libtest_mimic::{Arguments, Failed, Trial};
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const QUARTET: &str = env!("CARGO_BIN_EXE_quartet");
const LEVELS: [&str; 6] = ["-O0", "-Og", "-O1", "-O2", "-O3", "-Os"];

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
    let mut trials = Vec::new();
    for path in entries(&root).filter(|entry| entry.is_dir()).flat_map(|feature| entries(&feature)) {
        let program = Program { text: fs::read_to_string(&path).unwrap(), path };
        let builds = LEVELS.map(|level| (QUARTET, level)).into_iter().chain([("gcc", "-O2")]);
        for (compiler, level) in builds.filter(|&(compiler, level)| program.suits(compiler, level)) {
            let (program, by) = (program.clone(), if compiler == QUARTET { level } else { compiler });
            let name = format!("{} {by}", program.path.strip_prefix(&root).unwrap().display());
            trials.push(Trial::test(name, move || program.test(compiler, level)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter()
}

#[derive(Clone)]
struct Program {
    path: PathBuf,
    text: String,
}

impl Program {
    fn said(&self, key: &str) -> impl Iterator<Item = &str> {
        let prefix = format!("// {key}:");
        self.text.lines().filter_map(move |line| Some(line.strip_prefix(&prefix)?.trim()))
    }

    fn suits(&self, compiler: &str, level: &str) -> bool {
        self.said("needs").all(|need| if need == "quartet" { compiler == QUARTET } else { level != "-O0" })
    }

    fn build(&self, compiler: &str, level: &str, last: &[&str]) -> Result<Output, Failed> {
        let flags = self.said("flags").flat_map(str::split_whitespace);
        let include = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/tests/programs");
        let output =
            Command::new(compiler).args([level, "-w", include]).arg(&self.path).args(flags).args(last).output()?;
        if output.status.success() { Ok(output) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
    }

    fn test(&self, compiler: &str, level: &str) -> Result<(), Failed> {
        let folder = tempfile::tempdir()?;
        let executable = folder.path().join("program");
        self.build(compiler, level, &["-lm", "-o", executable.to_str().unwrap()])?;
        let run = Command::new(&executable).current_dir(&folder).output()?;
        let complaint = String::from_utf8_lossy(&run.stderr);
        let is_as_expected = match self.said("dies").next() {
            Some(last_words) => run.status.signal().is_some() && complaint.contains(last_words),
            None => run.status.success(),
        };
        match is_as_expected {
            true if compiler == QUARTET => self.check_assembly(level),
            true => Ok(()),
            false => Err(format!("{}: {complaint}", run.status).into()),
        }
    }

    fn check_assembly(&self, level: &str) -> Result<(), Failed> {
        let rules = [("has", true), ("lacks", false)]
            .map(|(word, is_wanted)| (word, self.said(&format!("{level} {word}")).collect::<Vec<_>>(), is_wanted));
        for (word, texts, is_wanted) in rules.iter().filter(|(_, texts, _)| !texts.is_empty()) {
            let assembly = String::from_utf8(self.build(QUARTET, level, &["-S", "-o", "-"])?.stdout)?;
            if let Some(text) = texts.iter().find(|text| assembly.contains(**text) != *is_wanted) {
                return Err(format!("'{word}: {text}' is untrue of\n{assembly}").into());
            }
        }
        Ok(())
    }
}
