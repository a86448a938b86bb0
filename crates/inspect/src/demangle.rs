//! The source names behind C++ and Rust symbols.

use std::borrow::Cow;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Spelling {
    #[default]
    Mangled,
    Demangled,
}

impl Spelling {
    #[inline]
    pub fn of(self, name: &[u8]) -> Cow<'_, [u8]> {
        if self == Spelling::Mangled { name.into() } else { demangle(name).map_or(name.into(), Cow::Owned) }
    }
}

fn demangle(name: &[u8]) -> Option<Vec<u8>> {
    // A version or `@plt` is not part of the mangling.
    let (stem, suffix) = name.split_at(memchr::memchr(b'@', name).unwrap_or(name.len()));
    let stem = str::from_utf8(stem).ok()?;
    let plain = if is_rust(stem) {
        format!("{:#}", rustc_demangle::try_demangle(stem).ok()?)
    } else if stem.starts_with("_Z") {
        in_gnu_words(with_suffixes(cpp_demangle::Symbol::new(stem).ok()?.demangle().ok()?))
    } else {
        return None;
    };
    Some([plain.as_bytes(), suffix].concat())
}

/// Rust's older mangling is that of C++, with a last component of `h` and sixteen digits.
fn is_rust(name: &str) -> bool {
    let has_hash = |(_, hash): (&str, &str)| hash.as_bytes().get(16) == Some(&b'E');
    name.starts_with("_R") || name.starts_with("_ZN") && name.rsplit_once("17h").is_some_and(has_hash)
}

/// Respells a template's constants from `(unsigned long)4` to `4ul`.
fn with_suffixes(mut name: String) -> String {
    for (cast, suffix) in [("(unsigned long)", "ul"), ("(unsigned int)", "u"), ("(long)", "l")] {
        let mut pieces = name.split(cast);
        let first = pieces.next().unwrap_or_default().to_owned();
        name = pieces.fold(first, |done, piece| {
            match piece.split_at(piece.find(|next: char| !next.is_ascii_digit() && next != '-').unwrap_or(piece.len()))
            {
                ("", _) => done + cast + piece,
                (number, rest) => done + number + suffix + rest,
            }
        });
    }
    name
}

/// Respells the compiler's own symbols, which `cpp_demangle` puts in braces.
fn in_gnu_words(name: String) -> String {
    let between = |start: &str| name.strip_prefix(start)?.strip_suffix(")}");
    let thunk = |start: &str| Some(between(start)?.split_once("}, ")?.1);
    let respelt = (between("{vtable(").map(|class| ("vtable for", class)))
        .or_else(|| between("{vtt(").map(|class| ("VTT for", class)))
        .or_else(|| thunk("{virtual override thunk({offset(").map(|target| ("non-virtual thunk to", target)))
        .or_else(|| thunk("{virtual override thunk({virtual offset(").map(|target| ("virtual thunk to", target)));
    respelt.map(|(words, subject)| format!("{words} {subject}")).unwrap_or(name)
}
