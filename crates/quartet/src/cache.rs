//! Real files for what is inside the binary, for tools that need a path: a link named `ld`, or a
//! folder that holds `stddef.h`. A build itself needs neither.

use crate::tool;
use base::output::{self, Kind};
use base::{Error, Result, bail, error};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use target::Target;

fn own_path() -> Result<PathBuf> {
    env::current_exe().map_err(|cause| error!("cannot find Quartet's own file: {}", Error::reason(&cause)))
}

/// This copy of Quartet's folder in the user's cache.
pub fn folder() -> Result<PathBuf> {
    let in_home = || Some(env::home_dir()?.join(".cache"));
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute()).or_else(in_home);
    let mut hasher = DefaultHasher::new();
    own_path()?.hash(&mut hasher);
    let name = format!("quartet/{}-{:016x}", base::VERSION, hasher.finish());
    Ok(cache.ok_or_else(|| error!("there is no home folder to keep a cache in"))?.join(name))
}

fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))
}

/// A folder that holds the compiler's own headers.
pub fn headers(target: &Target) -> Result<PathBuf> {
    let folder = folder()?.join(target.triple).join("include");
    create_folder(&folder)?;
    for (name, text) in preprocess::headers::all(target) {
        let path = folder.join(name);
        if !fs::read(&path).is_ok_and(|found| found == text.as_bytes()) {
            output::write(&path, Kind::Data, text.as_bytes())?;
        }
    }
    Ok(folder)
}

/// A path that runs the tool called `name`.
pub fn program(target: &Target, name: &str) -> Result<PathBuf> {
    let folder = folder()?.join("bin");
    create_folder(&folder)?;
    let path = folder.join(link_name(target, name));
    make_link(&path).map(|()| path)
}

/// The words of a command that runs the tool called `name`. CMake knows a linker by its file's name.
pub fn command(target: &Target, name: &str) -> Result<Vec<std::ffi::OsString>> {
    program(target, name).map(|path| vec![path.into()]).or_else(|_| Ok(vec![own_path()?.into(), name.into()]))
}

fn link_name(target: &Target, name: &str) -> String {
    if target.triple == Target::native().triple { name.into() } else { format!("{}-{name}", target.triple) }
}

/// `--install-links`: every tool, under its plain name and with each target's triple.
pub fn install_links(folder: &Path) -> Result<()> {
    create_folder(folder)?;
    let prefixes = target::ALL.iter().map(|target| format!("{}-", target.triple)).chain([String::new()]);
    let names = prefixes.flat_map(|prefix| tool::link_names().map(move |name| format!("{prefix}{name}")));
    let paths: Vec<PathBuf> = names.map(|name| folder.join(name)).collect();
    paths.iter().try_for_each(|path| check_vacant(path))?;
    paths.iter().try_for_each(|path| make_link(path))
}

/// Only a link to some copy of Quartet may be replaced. Anything else may be the system's own tool.
fn check_vacant(path: &Path) -> Result<()> {
    let own_path = own_path()?;
    let is_ours = |destination: PathBuf| destination.file_name() == own_path.file_name();
    if path.symlink_metadata().is_ok() && !path.read_link().is_ok_and(is_ours) {
        bail!("{} exists already, and is not a link to Quartet", path.display());
    }
    Ok(())
}

fn make_link(path: &Path) -> Result<()> {
    let own_path = own_path()?;
    match path.read_link() {
        Ok(destination) if destination == own_path => return Ok(()),
        Ok(_) => fs::remove_file(path).map_err(|cause| Error::io("replace", path, &cause))?,
        Err(_) => {}
    }
    match std::os::unix::fs::symlink(own_path, path) {
        // Another build has just made it.
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        result => result.map_err(|cause| Error::io("create", path, &cause)),
    }
}
