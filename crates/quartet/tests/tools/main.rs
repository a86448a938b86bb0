//! The binary tools against GNU's.
//!
//! Each line of a file in `cases/` is a shell command. It runs twice, on fresh copies of the files
//! that `samples/build.sh` makes: with GNU's tools, then with ours first in `PATH`. It must succeed,
//! and print the same text, both times. In a command, `gnu TOOL` is always GNU's, and `cross TRIPLE
//! TOOL` is the tool under test for that target's files.

mod damage;
#[path = "../runner/mod.rs"]
mod runner;

use libtest_mimic::{Arguments, Failed, Trial};
use runner::QUARTET;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::LazyLock;
use std::{env, fs};

const TOOLS: &[&str] = &["ar", "ranlib", "strip", "objcopy", "nm", "size", "readelf", "objdump", "file", "ldd"];

/// The folder of built samples.
static SAMPLES: LazyLock<PathBuf> = LazyLock::new(|| {
    let (folder, sources) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join("tool-samples"), runner::folder("tools/samples"));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let built = Command::new("sh").arg(sources.join("build.sh")).arg(&sources).current_dir(&folder).status();
    assert!(built.unwrap().success(), "the samples did not build");
    folder
});

fn main() -> ExitCode {
    let mut trials = vec![Trial::test("damage", damage::no_tool_crashes)];
    for path in runner::entries(&runner::folder("tools/cases")) {
        let (text, topic) = (fs::read_to_string(&path).unwrap(), path.file_stem().unwrap().display());
        for case in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(String::from) {
            trials.push(Trial::test(format!("{topic}: {case}"), move || compare(&case)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn compare(case: &str) -> Result<(), Failed> {
    let expected =
        run(r#"cross() { "$1-$2" "${@:3}"; }"#, case).map_err(|errors| format!("with GNU's tools: {errors}"))?;
    let found = run(r#"cross() { "${@:2}"; }; PATH=$PWD/ours:$PATH"#, case)?;
    match expected.lines().zip(found.lines()).find(|(expected, found)| expected != found) {
        Some((expected, found)) => Err(format!("expected {expected:?}\n   found {found:?}").into()),
        None if expected != found => Err(format!("expected {} bytes, found {}", expected.len(), found.len()).into()),
        None if expected.is_empty() => Err("the case prints nothing to compare".into()),
        None => Ok(()),
    }
}

/// The output of a case that succeeds, or else its errors.
fn run(prelude: &str, case: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("ours")).unwrap();
    for tool in TOOLS {
        std::os::unix::fs::symlink(QUARTET, folder.path().join("ours").join(tool)).unwrap();
    }
    let script = format!("cp -a \"$SAMPLES\"/. .; gnu() {{ PATH=$GNU \"$@\"; }}; GNU=$PATH; {prelude}; {case}");
    let mut shell = Command::new("bash");
    shell.args(["-eo", "pipefail", "-c", &script]).current_dir(&folder).env("LC_ALL", "C").env("SAMPLES", &*SAMPLES);
    let output = shell.output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(format!("{}\n{}", output.status, text(&output.stderr)))
    }
}
