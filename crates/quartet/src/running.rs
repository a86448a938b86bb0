//! `quartet run`: builds a program in memory, and becomes it.
//!
//! For a script that starts with `#!/usr/bin/quartet run`, the kernel gives us the rest of that line as one word,
//! then the script's path, then the script's arguments, with no `--` before them.

use crate::driver;
use crate::options::{self, Options};
use crate::plan::{FileType, Stage};
use base::{Error, Result, bail, error};
use rustix::fs::MemfdFlags;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use target::{Architecture, Target};

const USAGE: &str = "quartet run [options] file... [-- argument...]";

pub fn run(target: &'static Target, words: &[OsString]) -> Result<()> {
    let CommandLine { script, for_build, for_program } = CommandLine::split(words)?;
    // A library counts only for the files before it, so the script goes ahead of the options on its first line.
    let leading = script.iter().flat_map(|script| ["-xc".into(), script.into(), "-xnone".into()]);
    let arguments = base::response_file::expand(leading.chain(for_build).collect())?;
    let mut options = Options::new(target, Stage::Link).parse(&options::DRIVER, &arguments)?;
    if options.stage != Stage::Link || options.output.is_some() || options.linker.shared || options.linker.relocatable {
        bail!("run makes a program and leaves no file, so it takes none of -o, -E, -S, -c, -r and -shared");
    }
    // An emulator opens the program by name, after this process has become the emulator.
    let flags = if is_native(options.target) { MemfdFlags::CLOEXEC } else { MemfdFlags::empty() };
    let memory =
        rustix::fs::memfd_create("program", flags).map_err(|cause| error!("cannot make a file in memory: {cause}"))?;
    let path = PathBuf::from(format!("/dev/fd/{}", memory.as_raw_fd()));
    (options.script, options.output) = (script, Some(path.clone()));
    // A rule for make is named after the output, and there is none.
    let dependencies = &mut options.preprocessor.dependencies;
    dependencies.wanted = dependencies.wanted.filter(|_| dependencies.file.is_some());
    options.linker.options.push("--no-fork".into());
    driver::run(&options, &arguments, &options::DRIVER, USAGE, None)?;
    match rustix::fs::fstat(&memory) {
        // The options only asked a question.
        Ok(status) if status.st_size == 0 => Ok(()),
        _ => Err(execute(&options, &path, for_program)),
    }
}

struct CommandLine<'a> {
    /// The source file that starts with `#!`, if one does.
    script: Option<PathBuf>,
    for_build: Vec<OsString>,
    for_program: &'a [OsString],
}

impl CommandLine<'_> {
    fn split(words: &[OsString]) -> Result<CommandLine<'_>> {
        let dashes = words.iter().position(|word| word == "--");
        let script = find_script(&words[..dashes.unwrap_or(words.len())])?;
        let (end, first_argument) = match (script, dashes) {
            (Some(script), _) if dashes.is_none() || may_come_from_kernel(&words[script]) => (script, script + 1),
            (_, Some(dashes)) => (dashes, dashes + 1),
            (_, None) => (words.len(), words.len()),
        };
        let others = (0..end).filter(|&index| Some(index) != script);
        Ok(CommandLine {
            script: script.map(|index| words[index].clone().into()),
            for_build: others.map(|index| words[index].clone()).collect(),
            for_program: &words[first_argument..],
        })
    }
}

/// The first file that starts with `#!`. After a source file it may just as well be meant as the program's argument,
/// so there it must show that it is C: by its suffix, or by naming this command.
fn find_script(words: &[OsString]) -> Result<Option<usize>> {
    let found = words.iter().enumerate().find_map(|(index, word)| Some((index, interpreter_line(word.as_ref())?)));
    let Some((index, line)) = found else { return Ok(None) };
    let is_source = |word: &OsString| matches!(FileType::of(word.as_ref()), Ok(Some(_))) && Path::new(word).exists();
    let is_ours = line.split(u8::is_ascii_whitespace).any(|word| word == b"run");
    if words[..index].iter().any(is_source) && !is_source(&words[index]) && !is_ours {
        bail!("{} is a script in another language; the program's arguments go after '--'", words[index].display());
    }
    Ok(Some(index))
}

/// What follows a file's `#!`. Only a regular file is looked into, as reading would use up a pipe.
fn interpreter_line(path: &Path) -> Option<Vec<u8>> {
    let mut file = BufReader::new(path.is_file().then(|| File::open(path))?.ok()?);
    let rest = file.fill_buf().ok()?.strip_prefix(b"#!")?;
    rest.split(|&byte| byte == b'\n').next().map(<[u8]>::to_vec)
}

/// If so, even a `--` is the script's own argument.
fn may_come_from_kernel(script: &OsStr) -> bool {
    script.as_bytes().contains(&b'/')
        && Path::new(script).metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
}

fn is_native(target: &Target) -> bool {
    target.triple == Target::native().triple
}

/// Returns only if that fails.
fn execute(options: &Options, program: &Path, arguments: &[OsString]) -> Error {
    let name = options.input_files().next().unwrap_or(program);
    if is_native(options.target) {
        return Error::io("run", name, &Command::new(program).arg0(name).args(arguments).exec());
    }
    let triple = options.target.triple;
    let emulator = match options.target.architecture {
        Architecture::I686 => "qemu-i386".into(),
        _ => format!("qemu-{}", triple.split('-').next().unwrap_or(triple)),
    };
    let root = options.sysroot.clone().unwrap_or_else(|| Path::new("/usr").join(triple));
    // Otherwise the target's loader may find this machine's cache, and mix its libraries with others.
    let mut search = OsString::from("LD_LIBRARY_PATH=");
    search.push(root.join("lib"));
    search.extend(std::env::var_os("LD_LIBRARY_PATH").into_iter().flat_map(|given| [":".into(), given]));
    match Command::new(&emulator)
        .arg("-L")
        .arg(root)
        .arg("-E")
        .arg(search)
        .arg("-0")
        .args([name, program])
        .args(arguments)
        .exec()
    {
        cause if cause.kind() == io::ErrorKind::NotFound => {
            error!("running a program for {triple} needs {emulator}; on Debian it is in the package qemu-user")
        }
        cause => Error::io("run", emulator.as_ref(), &cause),
    }
}
