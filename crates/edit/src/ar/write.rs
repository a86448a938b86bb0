//! Writing an archive, in the GNU format.
//!
//! The index comes first but holds the members' offsets, so everything is sized before anything is
//! written. It is a count, an offset for each symbol, then the symbols' names; the numbers are
//! big-endian on every machine.

use crate::save::save_with;
use base::{Result, bail, error};
use binary::archive::{Member, Stamp};
use binary::elf::{Elf, SHT_SYMTAB, is_elf};
use object::archive::{MAGIC, THIN_MAGIC};
use std::fs::Metadata;
use std::io::{self, Write};
use std::os::unix::ffi::OsStringExt;
use std::path::{Component, Path, PathBuf};

const HEADER_SIZE: u64 = 60;
const NAME_WIDTH: usize = 16;

#[derive(Clone, Copy)]
pub struct Format {
    pub thin: bool,
    pub indexed: bool,
}

#[derive(Default)]
struct Index {
    /// For each symbol, the position of its member.
    owners: Vec<usize>,
    names: Vec<u8>,
    has_objects: bool,
}

/// Writes the archive at `path`, with the permissions of the `original` file if there is one.
pub fn save(path: &Path, members: &[Member], format: Format, original: Option<&Metadata>) -> Result<()> {
    let (name_fields, long_names) = encode_names(path, members, format);
    let index = if format.indexed { Index::of(path, members)? } else { Index::default() };
    let mut offset = MAGIC.len() as u64 + stored_size(index.size()) + stored_size(long_names.len());
    let mut offsets = Vec::with_capacity(members.len());
    for member in members {
        offsets.push(offset as u32);
        offset += HEADER_SIZE + if format.thin { 0 } else { member.size().next_multiple_of(2) };
    }
    if offset > u32::MAX.into() {
        bail!("{}: archives of 4 GiB or more are not supported", path.display());
    }
    save_with(path, original, |out| {
        out.write_all(if format.thin { &THIN_MAGIC } else { &MAGIC })?;
        if index.has_objects {
            write_member(
                out,
                b"/",
                Some(Stamp { mode: 0, ..Stamp::BLANK }),
                index.size() as u64,
                &index.encode(&offsets),
            )?;
        }
        if !long_names.is_empty() {
            write_member(out, b"//", None, long_names.len() as u64, &long_names)?;
        }
        members.iter().zip(&name_fields).try_for_each(|(member, name)| {
            write_member(out, name, Some(member.stamp), member.size(), if format.thin { &[] } else { &member.contents })
        })
    })
}

/// The room that a special member takes; an empty one is left out.
fn stored_size(size: usize) -> u64 {
    if size == 0 { 0 } else { HEADER_SIZE + size as u64 }
}

fn write_member(out: &mut dyn Write, name: &[u8], stamp: Option<Stamp>, size: u64, contents: &[u8]) -> io::Result<()> {
    // Owners too large for their fields are of no use to any reader.
    let fit = |owner: u64| if owner < 1_000_000 { owner } else { 0 };
    let fields =
        stamp.map(|Stamp { time, user, group, mode }| format!("{time:<12}{:<6}{:<6}{mode:<8o}", fit(user), fit(group)));
    out.write_all(name)?;
    out.write_all(&[b' '; NAME_WIDTH][name.len()..])?;
    writeln!(out, "{:32}{size:<10}`", fields.unwrap_or_default())?;
    out.write_all(contents)?;
    out.write_all(&b"\n"[..contents.len() % 2])
}

/// Each member's name field, which is `NAME/` or `/OFFSET`, and the table that the offsets are in.
fn encode_names(archive: &Path, members: &[Member], format: Format) -> (Vec<Vec<u8>>, Vec<u8>) {
    let folder = if format.thin { resolved(&archive.with_file_name(".")) } else { PathBuf::new() };
    let mut table = Vec::new();
    let encode = |member: &Member| {
        let is_relative = format.thin && member.name.is_relative();
        let name = if is_relative { path_from(&folder, &resolved(&member.name)) } else { member.name.to_path_buf() };
        let mut name = name.into_os_string().into_vec();
        let fits = !format.thin && name.len() < NAME_WIDTH && !name.contains(&b'/');
        name.push(b'/');
        if fits {
            return name;
        }
        let field = format!("/{}", table.len());
        table.extend(name);
        table.push(b'\n');
        field.into_bytes()
    };
    let fields = members.iter().map(encode).collect();
    table.resize(table.len().next_multiple_of(2), b'\n');
    (fields, table)
}

/// An absolute path with no links or dots among its folders. The file itself need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    let folder = path.file_name().and_then(|_| path.with_file_name(".").canonicalize().ok());
    match folder.zip(path.file_name()) {
        Some((folder, name)) => folder.join(name),
        None => path.canonicalize().unwrap_or_else(|_| path.into()),
    }
}

/// The way from `folder` to `file`, both resolved.
fn path_from(folder: &Path, file: &Path) -> PathBuf {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let upward = folder.components().skip(shared).map(|_| Component::ParentDir);
    upward.chain(file.components().skip(shared)).collect()
}

impl Index {
    fn of(archive: &Path, members: &[Member]) -> Result<Index> {
        let mut index = Index::default();
        for (position, member) in members.iter().enumerate() {
            let contents = member.read()?;
            if is_elf(&contents) {
                let named = |cause| error!("{}({}): {cause}", archive.display(), member.name.display());
                index.add_object(position, &contents).map_err(named)?;
            }
        }
        Ok(index)
    }

    fn add_object(&mut self, position: usize, contents: &[u8]) -> Result<()> {
        let elf = Elf::parse(contents)?;
        self.has_objects = true;
        let symbols = elf.symbols_of_kind(SHT_SYMTAB)?;
        let exported = symbols.iter().filter(|symbol| symbol.is_defined() && !symbol.is_local());
        for name in exported.map(|symbol| symbol.name) {
            self.owners.push(position);
            self.names.extend_from_slice(name);
            self.names.push(0);
        }
        Ok(())
    }

    fn size(&self) -> usize {
        if self.has_objects { (4 + 4 * self.owners.len() + self.names.len()).next_multiple_of(2) } else { 0 }
    }

    fn encode(&self, offsets: &[u32]) -> Vec<u8> {
        let numbers = [self.owners.len() as u32].into_iter().chain(self.owners.iter().map(|&owner| offsets[owner]));
        let mut bytes: Vec<u8> = numbers.flat_map(u32::to_be_bytes).collect();
        bytes.extend_from_slice(&self.names);
        bytes.resize(self.size(), 0);
        bytes
    }
}
