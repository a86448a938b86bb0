//! No input is known to make Quartet panic, so its report is tested on a panic of the test's own.

use base::threads::{self, Permit};
use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc;

#[test]
fn an_internal_error_takes_the_blame_and_gives_the_command() {
    let (sender, reports) = mpsc::channel();
    std::panic::set_hook(Box::new(move |panic| {
        let arguments = ["cc", "-c", "it's here.c"].map(Into::into);
        sender.send(quartet::fault::report(panic, arguments.into_iter())).unwrap();
    }));
    let result = std::panic::catch_unwind(|| panic!("no register is free"));
    drop(std::panic::take_hook());
    assert!(result.is_err());
    let report = String::from_utf8(reports.recv().unwrap()).unwrap();
    assert!(report.starts_with("quartet: internal error: no register is free, at crates/quartet/tests/fault.rs:"));
    assert!(report.contains("This is a bug in Quartet"));
    assert!(report.contains("\n  cd ") && report.ends_with(" && cc -c 'it'\\''s here.c'\n"), "{report}");
}

/// The test runs itself as a job of make's, with one token to take.
#[test]
fn a_sudden_exit_gives_back_the_tokens() {
    if std::env::var_os("IS_JOB").is_some() {
        let _permit = Permit::acquire().unwrap();
        threads::exit(quartet::fault::STATUS);
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tokens");
    assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
    let mut pipe = std::fs::File::options().read(true).write(true).open(&path).unwrap();
    pipe.write_all(b"+").unwrap();
    let mut job = Command::new(std::env::current_exe().unwrap());
    job.arg("a_sudden_exit").envs([("IS_JOB", "1"), ("QUARTET_THREADS", "2")]).env_remove("CARGO_MAKEFLAGS");
    job.env("MAKEFLAGS", format!("--jobserver-auth=fifo:{}", path.display()));
    assert_eq!(job.output().unwrap().status.code(), Some(quartet::fault::STATUS));
    pipe.write_all(b".").unwrap();
    let mut first = [0];
    pipe.read_exact(&mut first).unwrap();
    assert_eq!(&first, b"+");
}
