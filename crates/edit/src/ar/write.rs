//! Writing an archive, in the GNU format.
//!
//! The index comes first but holds the members' offsets, so everything is sized before anything is
//! written.

use super::index::Index;
use super::paths::{path_from, resolved};
use crate::save::save_with;
use base::output::Kind;
use base::{Result, bail};
use binary::archive::{Member, Stamp};
use object::archive::{MAGIC, THIN_MAGIC};
use std::fs::Metadata;
use std::io::{self, Write};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

const HEADER_SIZE: u64 = 60;
const NAME_WIDTH: usize = 16;

#[derive(Clone, Copy)]
pub struct Format {
    pub thin: bool,
    pub indexed: bool,
}

/// Writes the archive at `path`. `original` is the file that it was made from, if any.
pub fn save(path: &Path, members: &[Member], format: Format, original: Option<&Metadata>) -> Result<()> {
    if let Some(member) = members.iter().find(|member| member.name.as_os_str().as_encoded_bytes().contains(&b'\n')) {
        bail!("{}: a member's name cannot have a newline in it: {:?}", path.display(), member.name);
    }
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
    save_with(path, Kind::Data, original, |out| {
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
