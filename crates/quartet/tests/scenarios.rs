//! Runs each shell script in `scenarios/` as a user would work: in an empty folder, with `$CC`,
//! `$AS`, `$LD` and the rest naming Quartet's tools, and `$PROJECT` the checkout.
//! `scenarios/prelude.sh` has the assertions.

mod runner;

use libtest_mimic::Failed;
use std::path::Path;
use std::process::{Command, Stdio};

fn main() {
    runner::run_all("scenarios", "sh", check)
}

fn check(script: &Path) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    let [links, work, temporary, cache] = ["links", "work", "tmp", "cache"].map(|name| scratch.path().join(name));
    [&work, &temporary].into_iter().try_for_each(std::fs::create_dir)?;
    assert!(Command::new(runner::QUARTET).arg("--install-links").arg(&links).status()?.success());
    let tools =
        links.read_dir()?.map(|entry| entry.unwrap()).map(|link| (link.file_name().to_ascii_uppercase(), link.path()));
    let output = Command::new("timeout")
        .args(["120", "bash", "-eu", "-o", "pipefail", "-c", r#"source "$0"; source "$1""#])
        .args([&runner::folder("scenarios/prelude.sh"), script])
        .current_dir(work)
        .envs(tools.filter(|(name, _)| !name.as_encoded_bytes().contains(&b'-')))
        .envs([("TMPDIR", temporary), ("XDG_CACHE_HOME", cache), ("LC_ALL", "C".into())])
        .env("PROJECT", runner::folder("../../.."))
        .stdin(Stdio::null())
        .output()?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}
