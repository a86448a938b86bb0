//! Turns a folder of data files into tests: one for each `GROUP/NAME.SUFFIX`.

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::{Path, PathBuf};

pub const QUARTET: &str = env!("CARGO_BIN_EXE_quartet");

pub fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

pub fn run_all(name: &str, suffix: &str, test: fn(&Path) -> Result<(), Failed>) -> ! {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let root = folder(name);
    let mut files: Vec<PathBuf> = entries(&root).flat_map(|group| entries(&group).collect::<Vec<_>>()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == suffix));
    files.sort();
    assert!(!files.is_empty(), "there are no tests in {}", root.display());
    let trial = |file: PathBuf| {
        let name = file.strip_prefix(&root).unwrap().with_extension("").display().to_string();
        Trial::test(name, move || test(&file))
    };
    libtest_mimic::run(&Arguments::from_args(), files.into_iter().map(trial).collect()).exit()
}
