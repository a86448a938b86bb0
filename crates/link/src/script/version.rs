//! Version scripts and dynamic lists, which say by name which symbols to export.
//!
//! ```text
//! V1 { global: open; db_*; local: *; };
//! V2 { global: extern "C++" { ns::*; }; } V1;
//! ```

use super::Pattern;
use super::lexer::{BRACES, Lexer, Word};
use crate::Bytes;
use base::{HashMap, Result};
use std::path::Path;

#[derive(Default)]
pub struct Version {
    /// Empty in a script that only chooses what to export.
    pub name: Bytes,
    pub parents: Vec<Bytes>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub pattern: Pattern,
    pub is_local: bool,
    /// It stands in `extern "C++"`, and is matched against demangled names.
    pub is_demangled: bool,
}

pub fn parse(path: &Path, text: Bytes) -> Result<Vec<Version>> {
    let (mut lexer, mut versions) = (Lexer::new(path, text)?, Vec::new());
    while !lexer.rest.is_empty() {
        versions.push(node(&mut lexer)?);
    }
    Ok(versions)
}

/// node = name? entries parent* ";"
pub(super) fn node(lexer: &mut Lexer) -> Result<Version> {
    let name = if lexer.rest.starts_with(b"{") { &[] } else { lexer.word(Word::Versioned)? };
    let mut version = Version { name, ..Version::default() };
    entries(lexer, &mut version.entries, false, false)?;
    while !lexer.eat(";") {
        version.parents.push(lexer.word(Word::Versioned).map_err(|_| lexer.unexpected("';'"))?);
    }
    Ok(version)
}

/// entries = "{" ("global" ":" | "local" ":" | "extern" language entries | pattern ";")* "}"
fn entries(lexer: &mut Lexer, list: &mut Vec<Entry>, mut is_local: bool, is_demangled: bool) -> Result<()> {
    lexer.list(BRACES, |lexer| {
        let pattern = if lexer.at_quote() { Pattern::literal } else { Pattern::new };
        match lexer.word(Word::Versioned)? {
            scope @ (b"global" | b"local") if lexer.eat(":") => is_local = scope == b"local",
            b"extern" if lexer.at_quote() => {
                let is_demangled = lexer.word(Word::Symbol)? == b"C++";
                entries(lexer, list, is_local, is_demangled)?;
            }
            text => list.push(Entry { pattern: pattern(text), is_local, is_demangled }),
        }
        Ok(())
    })
}

/// What a script says of a symbol.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub version: usize,
    pub is_local: bool,
}

/// Finds the entry that decides a name. An exact name beats a pattern, a pattern beats a lone `*`,
/// and among equals `global` beats `local`.
#[derive(Default)]
pub struct Matcher {
    exact: HashMap<(bool, Bytes), Verdict>,
    patterns: Vec<(Entry, Verdict)>,
    demangles: bool,
}

impl Matcher {
    pub fn new(versions: &[Version]) -> Matcher {
        let mut matcher = Matcher::default();
        for (version, node) in versions.iter().enumerate() {
            for &entry in &node.entries {
                let verdict = Verdict { version, is_local: entry.is_local };
                matcher.demangles |= entry.is_demangled;
                if entry.pattern.is_literal() {
                    matcher.exact.entry((entry.is_demangled, entry.pattern.text)).or_insert(verdict);
                } else {
                    matcher.patterns.push((entry, verdict));
                }
            }
        }
        // Of two versions whose patterns match, the later one wins.
        matcher.patterns.reverse();
        matcher.patterns.sort_by_key(|(entry, _)| (entry.pattern.matches_all(), entry.is_local));
        matcher
    }

    pub fn find(&self, name: Bytes) -> Option<Verdict> {
        let demangled = self.demangles.then(|| crate::report::demangle(name)).flatten();
        let form = |is_demangled: bool| demangled.as_ref().filter(|_| is_demangled).map_or(name, String::as_bytes);
        let exact: &HashMap<(bool, &[u8]), Verdict> = &self.exact;
        let named = exact.get(&(false, name)).or_else(|| exact.get(&(true, form(true))).filter(|_| self.demangles));
        let matched = || self.patterns.iter().find(|(entry, _)| entry.pattern.matches(form(entry.is_demangled)));
        named.or_else(|| matched().map(|(_, verdict)| verdict)).copied()
    }
}
