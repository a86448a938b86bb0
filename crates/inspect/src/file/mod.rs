//! file: what a file is, judged by its contents. It knows the kinds that a C build reads or writes.

mod elf;
mod text;

use base::options::{Row, flag};
use base::{Error, Result, bail};
use binary::{Command, Input};
use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use target::Target;

#[derive(Default)]
struct Settings {
    files: Vec<PathBuf>,
    brief: bool,
    follow_links: bool,
    unpadded: bool,
    media_type: bool,
    strict: bool,
}

impl binary::Settings for Settings {
    fn files(&mut self) -> &mut Vec<PathBuf> {
        &mut self.files
    }
}

const ROWS: &[Row<Settings>] = &[
    flag(&["-b", "--brief"], "Leave out the files' names", |s| s.brief = true),
    flag(&["-L", "--dereference"], "Follow symbolic links", |s| s.follow_links = true),
    flag(&["-h", "--no-dereference"], "Describe symbolic links (the default)", |s| s.follow_links = false),
    flag(&["-N", "--no-pad"], "Do not line up the descriptions", |s| s.unpadded = true),
    flag(&["--mime-type"], "Give media types instead", |s| s.media_type = true),
    flag(&["-E"], "Fail if a file cannot be read", |s| s.strict = true),
];

const FILE: Command<Settings> =
    Command { name: "file", usage: "[OPTIONS] FILE...", help: &[], version: &["-v"], options: &[ROWS] };

struct Kind {
    description: String,
    media_type: &'static str,
}

impl Kind {
    fn new(description: impl Into<String>, media_type: &'static str) -> Kind {
        Kind { description: description.into(), media_type }
    }
}

const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"!<arch>\n", "current ar archive", "application/x-archive"),
    (b"!<thin>\n", "thin archive", "application/x-archive"),
    (b"BC\xc0\xde", "LLVM IR bitcode", "application/octet-stream"),
    (b"Quartet precompiled header\n", "Quartet precompiled header", "application/octet-stream"),
    (b"gpch", "GCC precompiled header", "application/octet-stream"),
    (b"oncg", "GCC gcno coverage", "application/octet-stream"),
    (b"adcg", "GCC gcda coverage", "application/octet-stream"),
    (b"\x1f\x8b", "gzip compressed data", "application/gzip"),
];

pub fn file(_: &'static Target, arguments: &[OsString]) -> Result<()> {
    FILE.run(arguments, |settings, out| {
        let Some(longest) = settings.files.iter().map(|path| label(path).as_os_str().len()).max() else {
            bail!("no input files");
        };
        for path in &settings.files {
            let answer = match identify(path, settings.follow_links) {
                Ok(kind) if settings.media_type => kind.media_type.into(),
                Ok(kind) => kind.description,
                Err(cause) if settings.strict => return Err(Error::io("read", path, &cause)),
                // POSIX counts this as an answer, not a failure.
                Err(cause) => format!("cannot open `{}' ({})", path.display(), Error::reason(&cause)),
            };
            if !settings.brief {
                let padding = if settings.unpadded { 0 } else { longest - label(path).as_os_str().len() };
                out.path(label(path)).put(": ").spaces(padding);
            }
            out.put(answer).end_line();
        }
        Ok(())
    })
}

fn label(path: &Path) -> &Path {
    if path == "-" { Path::new("/dev/stdin") } else { path }
}

fn identify(path: &Path, follow_links: bool) -> io::Result<Kind> {
    const MOST_PIPED: u64 = 256 << 20;
    if path == "-" {
        let mut bytes = Vec::new();
        io::stdin().take(MOST_PIPED).read_to_end(&mut bytes)?;
        return Ok(identify_contents(&bytes));
    }
    let metadata = if follow_links { fs::metadata(path) } else { fs::symlink_metadata(path) }?;
    let device = |kind| format!("{kind} special ({}/{})", metadata.rdev() >> 8 & 0xfff, metadata.rdev() & 0xff);
    Ok(match metadata.file_type() {
        kind if kind.is_file() => identify_contents(&Input::open(path).map_err(io::Error::other)?),
        kind if kind.is_dir() => Kind::new("directory", "inode/directory"),
        kind if kind.is_symlink() => {
            let state = if path.exists() { "" } else { "broken " };
            Kind::new(format!("{state}symbolic link to {}", fs::read_link(path)?.display()), "inode/symlink")
        }
        kind if kind.is_fifo() => Kind::new("fifo (named pipe)", "inode/fifo"),
        kind if kind.is_char_device() => Kind::new(device("character"), "inode/chardevice"),
        kind if kind.is_block_device() => Kind::new(device("block"), "inode/blockdevice"),
        _ => Kind::new("socket", "inode/socket"),
    })
}

fn identify_contents(bytes: &[u8]) -> Kind {
    if bytes.is_empty() {
        Kind::new("empty", "inode/x-empty")
    } else if binary::elf::is_elf(bytes) {
        elf::identify(bytes).unwrap_or_else(|cause| Kind::new(format!("ELF, {cause}"), "application/octet-stream"))
    } else if let Some(&(_, description, media_type)) = SIGNATURES.iter().find(|row| bytes.starts_with(row.0)) {
        Kind::new(description, media_type)
    } else {
        text::identify(bytes).unwrap_or(Kind::new("data", "application/octet-stream"))
    }
}
