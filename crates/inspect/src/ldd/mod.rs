//! ldd: the libraries that a program would load, found without running it or its loader. So it is
//! safe on any file, and works on other targets' programs.
//!
//! The loader goes breadth first through each file's `DT_NEEDED` names, and loads a library once
//! however many files ask for it.

mod cache;
mod search;

use base::options::{Row, value};
use base::{Error, Result, as_path, bail};
use binary::elf::*;
use binary::{Command, Failures, Input, Text, in_file};
use search::Search;
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use target::Target;

#[derive(Default)]
struct Settings {
    files: Vec<PathBuf>,
    root: Option<PathBuf>,
}

impl binary::Settings for Settings {
    fn files(&mut self) -> &mut Vec<PathBuf> {
        &mut self.files
    }
}

const ROWS: &[Row<Settings>] =
    &[value(&["--sysroot", "--root"], "FOLDER", "Look for the system's libraries under FOLDER", |s, root| {
        s.root = Some(root.into());
        Ok(())
    })];

const LDD: Command<Settings> =
    Command { name: "ldd", usage: "[OPTIONS] FILE...", help: &[], version: &[], options: &[ROWS] };

pub fn ldd(_: &'static Target, arguments: &[OsString]) -> Result<()> {
    LDD.run(arguments, |settings, out| {
        if settings.files.is_empty() {
            bail!("no input files");
        }
        let mut failures = Failures::new("ldd");
        for path in &settings.files {
            if settings.files.len() > 1 {
                out.path(path).put(":\n");
            }
            let result = Input::open(path)
                .and_then(|input| list(path, &input, settings.root.as_deref(), out).map_err(in_file(path)));
            failures.check(out, result);
        }
        failures.finish()
    })
}

/// A program or library, with what the search needs to know of it.
#[derive(Default)]
struct Module {
    /// The name that it was first asked for by.
    name: PathBuf,
    /// `None` if it was not found.
    path: Option<PathBuf>,
    /// The device and inode.
    identity: Option<(u64, u64)>,
    soname: Option<PathBuf>,
    needs: Vec<PathBuf>,
    rpath: Option<Vec<u8>>,
    runpath: Option<Vec<u8>>,
    shuns_default_folders: bool,
    /// The position of the module that first asked for it.
    parent: Option<usize>,
}

impl Module {
    fn read(path: PathBuf, input: &Input, elf: &Elf) -> Result<Module> {
        let dynamic = elf.dynamic()?;
        let paths = |tag| dynamic.names(tag).map(|name| as_path(name).to_owned());
        let runpath = dynamic.names(DT_RUNPATH).next().map(<[u8]>::to_vec);
        Ok(Module {
            path: Some(path),
            identity: Some((input.metadata.dev(), input.metadata.ino())),
            soname: paths(DT_SONAME).next(),
            needs: paths(DT_NEEDED).collect(),
            rpath: dynamic.names(DT_RPATH).next().filter(|_| runpath.is_none()).map(<[u8]>::to_vec),
            runpath,
            shuns_default_folders: dynamic.has_flag(DF_1_NODEFLIB),
            ..Module::default()
        })
    }

    fn answers_to(&self, name: &Path) -> bool {
        self.name == name || self.soname.as_deref() == Some(name)
    }
}

fn list(path: &Path, input: &Input, root: Option<&Path>, out: &mut Text) -> Result<()> {
    let elf = is_elf(input).then(|| Elf::parse(input)).transpose()?;
    let Some(elf) = elf.filter(|elf| elf.segment_of_kind(PT_DYNAMIC).is_some()) else {
        out.flush();
        base::stderr::print("\tnot a dynamic executable\n");
        return Err(Error::Reported);
    };
    let program = Module::read(path.canonicalize().unwrap_or_else(|_| path.into()), input, &elf)?;
    if program.needs.is_empty() {
        out.put("\tstatically linked\n");
        return Ok(());
    }
    // The kernel gives every process this one. Nothing is loaded, so no address is known.
    out.put(if elf.header.machine == EM_386 { "\tlinux-gate.so.1" } else { "\tlinux-vdso.so.1" });
    let address = format!(" (0x{:01$})\n", 0, 2 * elf.word_size());
    out.put(&address);
    let search = Search::new(&elf, &program.needs, root);
    for module in &load(program, &search)[1..] {
        out.byte(b'\t').path(&module.name);
        match &module.path {
            None => out.put(" => not found\n"),
            Some(path) if *path == module.name => out.put(&address),
            Some(path) => out.put(" => ").path(path).put(&address),
        };
    }
    Ok(())
}

/// The program and all that it needs, in the order of loading.
fn load(program: Module, search: &Search) -> Vec<Module> {
    let (mut modules, mut loader, mut position) = (vec![program], search.loader(), 0);
    while position < modules.len() {
        for name in std::mem::take(&mut modules[position].needs) {
            if modules.iter().any(|module| module.answers_to(&name)) {
                continue;
            }
            let module = loader.take_if(|loader| loader.answers_to(&name)).unwrap_or_else(|| {
                let found = search.find(&name, &modules, position).unwrap_or_default();
                Module { name, parent: Some(position), ..found }
            });
            if module.identity.is_none() || modules.iter().all(|other| other.identity != module.identity) {
                modules.push(module);
            }
        }
        position += 1;
    }
    modules
}
