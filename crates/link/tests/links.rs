//! Runs the files under `cases/`, each twice: with this linker as `ld`, and with GNU's, to show that
//! the expectation is the usual one. A case that GNU ld does not pass has the line `# quartet only`.
//!
//! With `# targets: all`, or a list of machines, a case runs for each of those cross targets. `$T` is
//! then the triple, `$CC` is its gcc, and `$RUN` is its emulator.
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
use target::Target;

fn main() -> ExitCode {
    let program = PathBuf::from(env::args().next().unwrap_or_default());
    if let Some(prefix) = program.file_name().and_then(|name| name.to_str()?.strip_suffix("ld")) {
        return act_as_linker(Target::named(prefix.trim_end_matches('-')).unwrap_or(Target::native()));
    }
    let damage = |&target: &&'static Target| {
        Trial::test(format!("damaged inputs {}", machine(target)), move || damaged_inputs(target))
    };
    let mut trials: Vec<Trial> = target::ALL.iter().map(damage).collect();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    for path in entries(&root).iter().flat_map(|folder| entries(folder)) {
        let name = path.strip_prefix(&root).unwrap().with_extension("").display().to_string();
        let case = fs::read_to_string(path).unwrap();
        for target in targets_of(&case) {
            for (uses_quartet, linker) in [(true, ""), (false, " (GNU ld)")] {
                if uses_quartet || !case.contains("# quartet only") {
                    let (name, case) = (format!("{name} {}{linker}", machine(target)), case.clone());
                    trials.push(Trial::test(name, move || Workshop::new(target, uses_quartet)?.run(&case)));
                }
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn machine(target: &Target) -> &str {
    target.triple.split('-').next().unwrap()
}

fn targets_of(case: &str) -> Vec<&'static Target> {
    let is_listed = |target: &&Target| match case.lines().find_map(|line| line.strip_prefix("# targets: ")) {
        None => target.triple == Target::native().triple,
        Some("all") => target.triple != Target::native().triple,
        Some(list) => list.split(' ').any(|name| name == machine(target)),
    };
    target::ALL.iter().copied().filter(is_listed).collect()
}

fn act_as_linker(target: &'static Target) -> ExitCode {
    let arguments = base::response_file::expand(env::args_os().skip(1).collect());
    let result = arguments.and_then(|arguments| quartet_link::run(target, &arguments));
    result.inspect_err(|error| eprintln!("ld: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A scratch folder, which comes first in `PATH`.
struct Workshop(tempfile::TempDir, &'static Target);

impl Workshop {
    fn new(target: &'static Target, uses_quartet: bool) -> Result<Workshop, Failed> {
        let folder = tempfile::tempdir()?;
        if uses_quartet {
            symlink(env::current_exe()?, folder.path().join("ld"))?;
            symlink("ld", folder.path().join(format!("{}-ld", target.triple)))?;
        }
        Ok(Workshop(folder, target))
    }

    /// The command's status, and what it printed.
    fn shell(&self, command: &str) -> Result<(Option<i32>, String), Failed> {
        let path = format!("{}:{}", self.0.path().display(), env::var("PATH")?);
        let script = format!("exec 2>&1; {command}");
        let (triple, emulator) = (self.1.triple, machine(self.1).replace("i686", "i386"));
        let compiler = format!("{triple}-gcc -B{}", self.0.path().display());
        let run = format!("timeout 20 qemu-{emulator} -L /usr/{triple} -E LD_LIBRARY_PATH=/usr/{triple}/lib");
        let variables = [("PATH", &*path), ("T", triple), ("CC", &compiler), ("RUN", &run)];
        let output = Command::new("sh").args(["-ec", &script]).current_dir(&self.0).envs(variables).output()?;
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
fn damaged_inputs(target: &'static Target) -> Result<(), Failed> {
    let workshop = Workshop::new(target, true)?;
    workshop.run(include_str!("damaged.txt"))?;
    let mut random = fastrand::Rng::with_seed(1);
    let usual = if target.triple == Target::native().triple { 600 } else { 150 };
    let rounds = env::var("QUARTET_DAMAGE_ROUNDS").map_or(Ok(usual), |rounds| rounds.parse())?;
    for round in 0..rounds {
        let victim = ["whole.o", "whole.o", "whole.o", "whole.a", "whole.so"][round % 5];
        let mut bytes = fs::read(workshop.0.path().join(victim))?;
        for _ in 0..3 {
            let position = random.usize(..bytes.len());
            bytes[position] = [0, 1, 0x7f, 0xff, random.u8(..32), random.u8(..)][random.usize(..6)];
        }
        fs::write(workshop.0.path().join("damaged"), bytes)?;
        let options =
            ["-shared --eh-frame-hdr", "-pie --gc-sections -u f -z undefs", "-r", "-q -z undefs -Map=map"][round % 4];
        let (status, printed) =
            workshop.shell(&format!("ulimit -f 4000; trap '' XFSZ; $T-ld {options} user.o damaged"))?;
        if !matches!(status, Some(0 | 1)) {
            return Err(format!("round {round}, {victim} with {options}: status {status:?}: {printed}").into());
        }
    }
    Ok(())
}
