//! Debian's source packages, fetched once into a cache. The system's own apt state is not touched.

use crate::shell;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// Keeps apt's lists, and its idea of where packages come from, in the folder that it is run in.
const PRIVATE_APT: &str = "apt-get -qq -o Dir::Etc::SourceList=$PWD/sources.list -o Dir::Etc::SourceParts=$PWD/parts \
                           -o Dir::State::Lists=$PWD/lists -o Dir::Cache=$PWD";

/// Asks the system's Debian mirror for sources, whichever of the two formats names it.
const INDEX: &str = r"
mkdir -p parts lists/partial
sed -n 's/^deb /deb-src /p' /etc/apt/sources.list >sources.list 2>&- || true
sed 's/^Types:.*/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >parts/debian.sources 2>&- || true";

/// The folder called `name` in the cache. `fill` runs once, and a folder that it did not finish is never used.
fn cached(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = std::env::home_dir().context("there is no home folder")?.join(".cache/quartet-bench");
    let folder = cache.join(name);
    if !folder.exists() {
        fs::create_dir_all(&cache)?;
        let draft = tempfile::tempdir_in(&cache)?;
        eprintln!("Fetching {name}");
        fill(draft.path())?;
        fs::rename(draft.keep(), &folder)?;
    }
    Ok(folder)
}

/// A package's source tree, after `prepare` has run in it.
pub fn fetch(package: &str, prepare: &str) -> Result<PathBuf> {
    let apt = cached("apt", |folder| shell::run(folder, &format!("{INDEX}\n{PRIVATE_APT} update")).map(drop))?;
    let folder = cached(package, |folder| {
        let apt = PRIVATE_APT.replace("$PWD", &format!("'{}'", apt.display()));
        let unpack = "dpkg-source --no-check --skip-patches --extract ./*.dsc source";
        shell::run(folder, &format!("{apt} source --download-only {package}\n{unpack}\ncd source\n{prepare}")).map(drop)
    })?;
    Ok(folder.join("source"))
}
