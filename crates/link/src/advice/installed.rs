//! Looking through the libraries that `-l` could have named, for those that define missing symbols.

use crate::elf::FileHeader;
use crate::input::archive;
use crate::input::library::{Library, Query};
use crate::input::{Files, Source};
use crate::{Bytes, Link};
use base::{HashMap, HashSet, as_path};
use std::path::{Path, PathBuf};

/// Tried first, as they are the usual answers.
const USUAL: &[&str] = &["c", "m", "gcc", "atomic", "stdc++"];

/// The sanitizers' libraries stand in for many others, and are never the answer.
const STAND_INS: &[&str] = &["asan", "hwasan", "lsan", "tsan"];

/// For each of `names` that some library has: its path, and what to write after `-l`.
pub fn search(link: &Link, mut names: Vec<Bytes>) -> HashMap<Bytes, (PathBuf, String)> {
    let (mut found, mut files) = (HashMap::default(), Files::default());
    if names.is_empty() {
        return found;
    }
    for (stem, path) in candidates(link) {
        for source in parts(link, &mut files, &path) {
            let defined = defined_among(link, source, &names);
            names.retain(|name| !defined.contains(name));
            found.extend(defined.into_iter().map(|name| (name, (path.clone(), stem.clone()))));
        }
        if names.is_empty() {
            break;
        }
    }
    found
}

/// The file that each `-l` would find, the likeliest first.
fn candidates(link: &Link) -> Vec<(String, PathBuf)> {
    let named = link.options.library_folders.iter().map(|folder| link.under_sysroot(folder));
    let system = link.system_folders().into_iter().filter(|_| !link.options.only_named_folders);
    let (mut folders, mut stems, mut all) = (HashSet::default(), HashSet::default(), Vec::new());
    let suffixes: &[&str] = if link.has_loader() { &[".so", ".a"] } else { &[".a"] };
    for folder in named.chain(system).filter(|folder| folder.canonicalize().is_ok_and(|real| folders.insert(real))) {
        let entries = folder.read_dir().into_iter().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        names.retain(|name| name.starts_with("lib"));
        names.sort_unstable_by(|left, right| (left.len(), left).cmp(&(right.len(), right)));
        for suffix in suffixes {
            let libraries = names.iter().filter_map(|name| Some((name[3..].strip_suffix(suffix)?, name)));
            let fresh = libraries.filter(|(stem, _)| !STAND_INS.contains(stem) && stems.insert(stem.to_string()));
            all.extend(fresh.map(|(stem, name)| (stem.to_string(), folder.join(name))));
        }
    }
    all.sort_by_key(|(stem, _)| USUAL.iter().position(|usual| usual == stem).unwrap_or(USUAL.len()));
    all
}

/// The library itself or, if it is a script such as glibc's `libm.so`, the files that it names.
fn parts(link: &Link, files: &mut Files, path: &Path) -> Vec<Source> {
    let Some(source) = path.is_file().then(|| files.open(path).ok()).flatten() else { return Vec::new() };
    if FileHeader::of(source.bytes).is_some() || binary::archive::is_archive(source.bytes) {
        return vec![source];
    }
    let words = source.bytes.split(|byte| byte.is_ascii_whitespace() || b"(),".contains(byte)).map(as_path);
    let libraries =
        words.filter(|word| word.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"lib")));
    let place = |word: &Path| if word.is_absolute() { link.in_sysroot(word) } else { path.with_file_name(word) };
    libraries.map(place).filter(|path| path.is_file()).filter_map(|path| files.open(&path).ok()).collect()
}

fn defined_among(link: &Link, source: Source, names: &[Bytes]) -> Vec<Bytes> {
    let suits = |bytes| FileHeader::of(bytes).is_some_and(|(class, header)| link.port.suits(class, &header));
    if suits(source.bytes) {
        let Ok(library) = Library::parse(source, b"") else { return Vec::new() };
        return names.iter().copied().filter(|name| library.find(Query::new(name)).is_some()).collect();
    }
    let listed: Vec<Bytes> = archive::listed_names(source.bytes).filter(|name| names.contains(name)).collect();
    if !listed.is_empty() && archive::first_member(source.bytes).is_none_or(suits) { listed } else { Vec::new() }
}
