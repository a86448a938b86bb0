//! Truncated and corrupt files may be refused, but must not crash a tool.

use super::{QUARTET, SAMPLES};
use libtest_mimic::Failed;
use std::process::{Command, Stdio};
use std::{env, fs};

const COMMANDS: &[&str] = &[
    "nm -aC -fsysv",
    "nm -Ds",
    "size -A --common",
    "readelf -a -x1 -p2",
    "objdump -xsdl",
    "objdump -TRd",
    "file",
    "ldd",
    "ar tv",
    "strip -g -o stripped",
    "objcopy --only-keep-debug --compress-debug-sections",
];

pub fn no_tool_crashes() -> Result<(), Failed> {
    let rounds = env::var("QUARTET_DAMAGE_ROUNDS").map_or(Ok(12), |count| count.parse())?;
    let (folder, mut generator) = (tempfile::tempdir()?, fastrand::Rng::with_seed(1));
    let mut random = |limit: usize| generator.usize(..limit);
    for (round, sample) in
        (0..rounds).flat_map(|round| ["c.o", "c32.o", "pie", "libc.so", "both.a"].map(|name| (round, name)))
    {
        let bytes = damaged(fs::read(SAMPLES.join(sample))?, &mut random);
        for command in COMMANDS {
            fs::write(folder.path().join(sample), &bytes)?;
            let mut tool = Command::new(QUARTET);
            let output =
                tool.args(command.split(' ')).arg(sample).current_dir(&folder).stdout(Stdio::null()).output()?;
            if !matches!(output.status.code(), Some(0 | 1)) {
                return Err(
                    format!("{command} {sample}, round {round}: {}", String::from_utf8_lossy(&output.stderr)).into()
                );
            }
        }
    }
    Ok(())
}

/// Most of the harm goes to the two ends of the file, where the tables are.
fn damaged(mut bytes: Vec<u8>, random: &mut impl FnMut(usize) -> usize) -> Vec<u8> {
    let length = bytes.len();
    for _ in 0..=random(12) {
        let start = [random(length.min(2000)), length - 1 - random(length.min(2500)), random(length)][random(3)];
        let end = length.min(start + [1, 1, 4, 8][random(4)]);
        bytes[start..end].fill([0, 0xff, random(32) as u8, random(256) as u8][random(4)]);
    }
    bytes.truncate(if random(8) == 0 { random(length) } else { length });
    bytes
}
