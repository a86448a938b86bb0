//! `cargo xtask fuzz`: seeds one of the fuzzers in `fuzz/` from the tests' own files, and runs it.

use crate::{shell, workspace};
use anyhow::{Result, ensure};
use std::fs;
use std::path::Path;
use std::process::Command;

pub const FUZZERS: [&str; 5] = ["preprocessor", "c", "assembly", "linker_script", "binary"];

/// How many choices of command a last byte can make for each target. No fuzzer has more commands than this.
const VARIANTS: usize = 15;

/// Short inputs run quickly, and a change to one is likely to matter.
const TEXT_LENGTH: usize = 2000;
const BINARY_LENGTH: usize = 24_000;

/// Each of these scripts leaves seeds in the working folder, for the target `$T`.
fn seeding(fuzzer: &str) -> String {
    let tests = "$PROJECT/crates/quartet/tests";
    let gather = |find: &str| format!("find {find} | sort | while read -r file; do pieces <\"$file\"; done");
    let sample = "\"$QUARTET\" --target=$T -O1 \"$PROJECT\"/fuzz/sample.c";
    match fuzzer {
        "preprocessor" => gather(&format!("\"{tests}\"/{{preprocessor,language}} -name '*.[chS]'")),
        "c" => gather(&format!("\"{tests}\"/{{language,programs,warnings}} -name '*.c'")),
        "assembly" => {
            let folder = format!("folder=\"{tests}/assembler\"; [[ ! -d $folder/$T ]] || folder+=/$T");
            format!("{folder}\n{}\n{sample} -g -S -o - | pieces", gather("\"$folder\"/{like-gnu,errors} -name '*.s'"))
        }
        "linker_script" => r#"
            awk 'FNR == 1 { out = "" } /^--- / { out = $2 ~ /\.(ld|map|ver)$/ ? "case" n++ : ""; next } out { print >out }' \
                "$PROJECT"/crates/link/tests/cases/*/*
            "$QUARTET" ld --verbose | sed '1,/^====/d; /^====/,$d' >default"#
            .into(),
        _ => format!(
            "{sample} -c -o plain.o\n\
             {sample} -c -g -fPIC -fcommon -ffunction-sections -o debug.o\n\
             \"$QUARTET\" objcopy --compress-debug-sections debug.o compressed.o\n\
             \"$QUARTET\" ar rcs archive.a plain.o\n\
             {sample} -shared -fPIC -nostdlib -Wl,-z,max-page-size=4096,-z,noseparate-code,--hash-style=both -o shared.so"
        ),
    }
}

pub fn run(quartet: &Path, fuzzer: &str, seconds: u32) -> Result<()> {
    let (corpus, findings) =
        (workspace().join("fuzz/corpus").join(fuzzer), workspace().join("fuzz/artifacts").join(fuzzer));
    if !corpus.exists() {
        seed(quartet, fuzzer, &corpus)?;
    }
    let longest = if fuzzer == "binary" { BINARY_LENGTH } else { 4 * TEXT_LENGTH };
    // Quartet leaves its memory for the end of the process to free, so the work goes to one child after another.
    let status = Command::new("cargo")
        .args(["fuzz", "run", "--dev", "--sanitizer", "none", fuzzer, "--", "-fork=1", "-ignore_crashes=1"])
        .args(["-close_fd_mask=3", "-timeout=10", "-rss_limit_mb=6000"])
        .args([format!("-max_len={longest}"), format!("-max_total_time={seconds}")])
        .current_dir(workspace())
        .status()?;
    let count = findings.read_dir().map_or(0, Iterator::count);
    ensure!(count == 0, "there are {count} findings in {}", findings.display());
    ensure!(status.success(), "cargo fuzz failed; `cargo install --locked cargo-fuzz` installs it");
    Ok(())
}

/// Each seed gets the last byte that picks its target, and some choice of options.
fn seed(quartet: &Path, fuzzer: &str, corpus: &Path) -> Result<()> {
    let pieces = format!("count=0; pieces() {{ split --line-bytes={TEXT_LENGTH} - \"$((++count))-\"; }}");
    let mut seeds = Vec::new();
    for (target, triple) in target::ALL.iter().map(|target| target.triple).enumerate() {
        let scratch = tempfile::tempdir()?;
        let mut bash = Command::new("bash");
        bash.args(["-eu", "-O", "lastpipe", "-c", &format!("{pieces}\n{}", seeding(fuzzer))]).current_dir(&scratch);
        shell::output(bash.env("PROJECT", workspace()).env("QUARTET", quartet).env("T", triple))?;
        let mut paths = scratch.path().read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        for (index, path) in paths.iter().enumerate() {
            // Where every target has the same seeds, they share them out.
            let variants = match fuzzer {
                "binary" => 0..VARIANTS,
                "preprocessor" | "c" if index % target::ALL.len() != target => 0..0,
                _ => index % VARIANTS..index % VARIANTS + 1,
            };
            let contents = fs::read(path)?;
            seeds.extend(
                variants.map(|variant| [&contents[..], &[(target + target::ALL.len() * variant) as u8]].concat()),
            );
        }
    }
    fs::create_dir_all(corpus)?;
    seeds.iter().enumerate().try_for_each(|(index, seed)| Ok(fs::write(corpus.join(format!("seed-{index}")), seed)?))
}
