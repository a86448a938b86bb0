//! `/etc/ld.so.cache`, ldconfig's table from library names to paths.
//!
//! After a header come entries of six 32-bit fields: flags, the offsets of the name and of the
//! path, one unused, and two for the processor features that the library needs.

use base::as_path;
use binary::elf::string_at;
use std::path::Path;

const MAGIC: &[u8] = b"glibc-ld.so.cache1.1";
const HEADER_SIZE: usize = 48;
const ENTRY_SIZE: usize = 24;

/// The paths of the libraries called `name` that run on any processor.
pub fn paths<'a>(cache: &'a [u8], name: &Path) -> impl Iterator<Item = &'a Path> {
    // A table in an older format may come first.
    let table = memchr::memmem::find(cache, MAGIC).map_or(&[][..], |start| &cache[start..]);
    let field =
        |bytes: &[u8], index: usize| bytes.as_chunks().0.get(index).map_or(0, |&field| u32::from_le_bytes(field));
    let string = move |entry, index| as_path(string_at(table, field(entry, index).into()));
    let entries = table.get(HEADER_SIZE..).unwrap_or_default().chunks_exact(ENTRY_SIZE);
    entries
        .take(field(table, MAGIC.len() / 4) as usize)
        .filter(move |entry| string(entry, 1) == name && field(entry, 4) | field(entry, 5) == 0)
        .map(move |entry| string(entry, 2))
}
