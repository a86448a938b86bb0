//! Answers to `--version`, `-print-file-name` and their kin.
//!
//! Build systems match on these texts, so they keep gcc's shapes and the words that are looked for.

use crate::options::Options;
use crate::{cache, linking, tool};
use base::Result;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use target::GCC_VERSION;

pub enum Query {
    Help,
    Version,
    GccMajorVersion,
    GccVersion,
    Triple,
    Multiarch,
    Folders,
    Sysroot,
    Constant(&'static str),
    File(PathBuf),
    Program(OsString),
    InstallLinks(PathBuf),
}

impl Query {
    /// `help` gives the text of `--help`.
    pub fn answer(&self, options: &Options, help: impl FnOnce() -> String) -> Result<()> {
        let mut line: OsString = match self {
            Query::InstallLinks(folder) => return cache::install_links(folder),
            Query::Help => help().trim_end().into(),
            Query::Version => version().into(),
            Query::GccMajorVersion => GCC_VERSION.split('.').next().unwrap_or_default().into(),
            Query::GccVersion => GCC_VERSION.into(),
            Query::Triple => options.target.triple.into(),
            Query::Multiarch => options.platform().multiarch().into(),
            Query::Folders => folders(options)?,
            Query::Sysroot => options.sysroot.clone().unwrap_or_default().into(),
            Query::Constant(text) => text.into(),
            Query::File(name) if name == Path::new("include") => cache::headers(options.target)?.into(),
            Query::File(name) => {
                linking::find_file(&linking::library_folders(options), name).unwrap_or(name.clone()).into()
            }
            Query::Program(name) => match tool::link_names().find(|tool| name == tool) {
                Some(tool) => cache::program(options.target, tool)?.into(),
                None => name.clone(),
            },
        };
        line.push("\n");
        crate::print(&line.into_vec())
    }
}

fn version() -> String {
    format!(
        "quartet ({}, compatible with GCC) {GCC_VERSION}\n\
         Quartet is not GCC, and is not a product of the Free Software Foundation.\n\
         It is free software, under the MIT and Apache 2.0 licences, and comes with no warranty.",
        base::SIGNATURE
    )
}

/// What `-v` starts with.
pub fn banner(options: &Options) -> String {
    let (triple, signature) = (options.target.triple, base::SIGNATURE);
    format!("Target: {triple}\nThread model: posix\ngcc version {GCC_VERSION} compatible ({signature})\n")
}

fn folders(options: &Options) -> Result<OsString> {
    let cache = cache::folder()?;
    let libraries: Vec<OsString> =
        linking::library_folders(options).iter().map(|folder| folder.join("").into()).collect();
    let pieces: [OsString; 6] = [
        "install: ".into(),
        cache.join("").into(),
        "\nprograms: =".into(),
        cache.join("bin/").into(),
        "\nlibraries: =".into(),
        libraries.join(":".as_ref()),
    ];
    Ok(pieces.into_iter().collect())
}
