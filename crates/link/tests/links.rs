//! Runs the files under `cases/`, each twice: with this linker as `ld`, and with GNU's, to show that
//! the expectation is the usual one. A case that GNU ld does not pass has the line `# quartet only`.
//!
//! ```text
//! # A comment.
//! $ a shell command, which must succeed
//! > text that it prints, on either stream, with runs of blanks as one space
//! ! text that it does not print
//! ? a shell command that must fail
//! --- name.c
//! A file for the commands to use.
//! ```

use libtest_mimic::{Arguments, Failed, Trial};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

fn main() -> ExitCode {
    if env::args().next().is_some_and(|name| Path::new(&name).ends_with("ld")) {
        return act_as_linker();
    }
    let mut trials = vec![Trial::test("damaged inputs", damaged_inputs)];
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    for path in entries(&root).iter().flat_map(|folder| entries(folder)) {
        let name = path.strip_prefix(&root).unwrap().with_extension("").display().to_string();
        let case = fs::read_to_string(path).unwrap();
        if !case.contains("# quartet only") {
            let case = case.clone();
            trials.push(Trial::test(format!("{name} (GNU ld)"), move || Workshop::new(false)?.run(&case)));
        }
        trials.push(Trial::test(name, move || Workshop::new(true)?.run(&case)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn act_as_linker() -> ExitCode {
    let arguments = base::options::expand_response_files(env::args_os().skip(1).collect());
    let result = arguments.and_then(|arguments| quartet_link::run(target::Target::native(), &arguments));
    result.inspect_err(|error| eprintln!("ld: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A scratch folder, which comes first in `PATH`.
struct Workshop(tempfile::TempDir);

impl Workshop {
    fn new(uses_quartet: bool) -> Result<Workshop, Failed> {
        let folder = tempfile::tempdir()?;
        if uses_quartet {
            symlink(env::current_exe()?, folder.path().join("ld"))?;
        }
        Ok(Workshop(folder))
    }

    /// The command's status, and what it printed.
    fn shell(&self, command: &str) -> Result<(Option<i32>, String), Failed> {
        let path = format!("{}:{}", self.0.path().display(), env::var("PATH")?);
        let script = format!("exec 2>&1; {command}");
        let output = Command::new("sh").args(["-ec", &script]).current_dir(&self.0).env("PATH", path).output()?;
        let words: Vec<_> = output.stdout.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
        Ok((output.status.code(), String::from_utf8_lossy(&words.join(&b' ')).into()))
    }

    fn run(&self, case: &str) -> Result<(), Failed> {
        let mut parts = case.split("\n--- ");
        let steps = parts.next().unwrap_or_default();
        for (name, contents) in parts.filter_map(|file| file.split_once('\n')) {
            fs::write(self.0.path().join(name), format!("{contents}\n"))?;
        }
        let mut printed = String::new();
        for line in steps.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let holds = match line.split_at(2) {
                (mark @ ("$ " | "? "), command) => {
                    let status;
                    (status, printed) = self.shell(command)?;
                    status == Some((mark == "? ").into()) && !printed.contains("panicked")
                }
                ("> ", text) => printed.contains(text),
                ("! ", text) => !printed.contains(text),
                _ => false,
            };
            if !holds {
                return Err(format!("{line}\nThe output was: {printed}").into());
            }
        }
        Ok(())
    }
}

/// Whatever is wrong with an input, the link either succeeds or reports an error.
fn damaged_inputs() -> Result<(), Failed> {
    let workshop = Workshop::new(true)?;
    workshop.run(include_str!("damaged.txt"))?;
    let mut state = 1u64;
    let mut random = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    let rounds = env::var("QUARTET_DAMAGE_ROUNDS").map_or(Ok(600), |rounds| rounds.parse())?;
    for round in 0..rounds {
        let victim = ["whole.o", "whole.o", "whole.o", "whole.a", "whole.so"][round % 5];
        let mut bytes = fs::read(workshop.0.path().join(victim))?;
        for _ in 0..3 {
            let position = random(bytes.len());
            bytes[position] = [0, 1, 0x7f, 0xff, random(32) as u8, random(256) as u8][random(6)];
        }
        fs::write(workshop.0.path().join("damaged"), bytes)?;
        let options =
            ["-shared --eh-frame-hdr", "-pie --gc-sections -u f -z undefs", "-r", "-q -z undefs -Map=map"][round % 4];
        let (status, printed) =
            workshop.shell(&format!("ulimit -f 4000; trap '' XFSZ; ld {options} user.o damaged"))?;
        if !matches!(status, Some(0 | 1)) {
            return Err(format!("round {round}, {victim} with {options}: status {status:?}: {printed}").into());
        }
    }
    Ok(())
}
