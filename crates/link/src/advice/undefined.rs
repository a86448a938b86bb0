//! Why a symbol is undefined. The surest explanations are tried first.

use super::installed;
use crate::elf::{STT_FUNC, STT_OBJECT, STT_TLS};
use crate::input::library::{Query, Role};
use crate::input::object::{Object, ObjectId};
use crate::input::{FileName, archive};
use crate::report::{demangle, text};
use crate::symbols::SymbolId;
use crate::{Bytes, Link};
use base::{as_path, declarations};

/// One forgotten library can leave hundreds undefined, and the first few tell the story.
const MOST_EXPLAINED: usize = 20;

struct Missing<'a> {
    link: &'a Link,
    name: Bytes,
    shown: String,
    /// The first object that needs it.
    user: &'a Object,
}

/// Each of `symbols` comes with an object that uses it.
pub fn explain_undefined(link: &Link, symbols: &[(SymbolId, ObjectId)]) {
    let describe = |&(id, user): &(SymbolId, ObjectId)| {
        let name = link.symbols[id].name;
        let missing = Missing { link, name, shown: link.shown(name), user: &link.objects[user] };
        (missing.cure_among_inputs(), missing)
    };
    let cases: Vec<_> = symbols.iter().take(MOST_EXPLAINED).map(describe).collect();
    // Some libraries offer a `main`, but nobody who has forgotten theirs wants it.
    let open = cases.iter().filter(|(cure, missing)| cure.is_none() && missing.name != b"main");
    let libraries = installed::search(link, open.map(|(_, missing)| missing.name).collect());
    let mut named = Vec::new();
    for (cure, missing) in cases {
        let cure = match libraries.get(missing.name) {
            Some((_, stem)) if named.contains(&stem) => continue,
            Some((path, stem)) => {
                named.push(stem);
                Some(format!("`{}' is defined in {}; add -l{stem}", missing.shown, path.display()))
            }
            None => cure.or_else(|| missing.misspelt()).or_else(|| missing.only_declared()),
        };
        cure.into_iter().for_each(|cure| link.report.advise(cure));
    }
}

impl Missing<'_> {
    fn cure_among_inputs(&self) -> Option<String> {
        let misplaced = self.in_library().or_else(|| self.in_archive());
        misplaced.or_else(|| self.only_inline()).or_else(|| self.private()).or_else(|| self.in_other_language())
    }

    fn too_early(&self, file: FileName) -> String {
        let (name, user) = (&self.shown, as_path(self.user.name.path).display());
        format!("`{name}' is defined in {file}, which is searched before it is needed; name {file} after {user}")
    }

    fn in_library(&self) -> Option<String> {
        let library = self.link.libraries.iter().find(|library| library.find(Query::new(self.name)).is_some())?;
        Some(match library.role {
            Role::Unused => self.too_early(library.name),
            Role::Needed => format!("`{}' is declared hidden, so it cannot come from {}", self.shown, library.name),
            Role::Indirect => {
                let stem = text(library.soname);
                let stem = stem.strip_prefix("lib").and_then(|rest| rest.split_once(".so"));
                let option = stem.map_or(library.name.to_string(), |(stem, _)| format!("-l{stem}"));
                format!("{}: DSO missing from command line; add {option}", library.name)
            }
        })
    }

    fn in_archive(&self) -> Option<String> {
        let lists_it = |bytes| archive::listed_names(bytes).any(|name| name == self.name);
        self.link.files.sources().find(|source| lists_it(source.bytes)).map(|source| self.too_early(source.name))
    }

    fn only_inline(&self) -> Option<String> {
        let (place, name) = (self.user.declaration(self.name, declarations::Role::Inline)?, &self.shown);
        Some(format!(
            "`{name}' is defined `inline' at {place}, which by itself makes no function to call; \
             make it `static inline', or declare it `extern' in one source file"
        ))
    }

    fn private(&self) -> Option<String> {
        let in_symbols = |object: &Object| {
            let mut locals = object.symbols.iter().take(object.first_global as usize);
            let is_it = locals.any(|local| {
                matches!(local.kind, STT_FUNC | STT_OBJECT | STT_TLS) && object.symbol_name(&local) == self.name
            });
            is_it.then(|| format!("in {}", object.name))
        };
        let in_records =
            |object: &Object| Some(format!("at {}", object.declaration(self.name, declarations::Role::Private)?));
        let place = self.link.objects.iter().find_map(|object| in_records(object).or_else(|| in_symbols(object)))?;
        Some(format!("`{}' is defined {place}, but `static', which hides it from other files", self.shown))
    }

    /// Every name that the inputs define or could supply.
    fn known_names(&self) -> impl Iterator<Item = Bytes> {
        let link = self.link;
        let own = link.symbols.iter().filter(|symbol| symbol.definition.is_own()).map(|symbol| symbol.name);
        let shared =
            link.libraries.iter().flat_map(|library| library.definitions().map(|(_, entry)| library.name_of(&entry)));
        own.chain(shared).chain(link.files.sources().flat_map(|source| archive::listed_names(source.bytes)))
    }

    /// C++ spells a function's name with its parameters' types, unless it is told not to.
    fn in_other_language(&self) -> Option<String> {
        if let Some((plain, _)) = demangle(self.name).as_deref().and_then(|name| name.split_once('(')) {
            let is_defined = self.known_names().any(|name| name == plain.as_bytes());
            return is_defined.then(|| format!("`{plain}' is defined in C; declare it `extern \"C\"' for C++"));
        }
        let start = [format!("_Z{}", self.name.len()).as_bytes(), self.name].concat();
        let twin = self.known_names().find(|name| name.starts_with(&start))?;
        Some(format!("`{}' is defined in C++; declare it `extern \"C\"' there", self.link.shown(twin)))
    }

    fn misspelt(&self) -> Option<String> {
        // Any short name is like some name in the C library, and that is no help.
        let is_short = self.name.len() < 6;
        let is_own =
            |name: &Bytes| self.link.symbols.find(name).is_some_and(|id| self.link.symbols[id].definition.is_own());
        let candidates = self.known_names().filter(|name| !is_short || is_own(name));
        let closest = base::spelling::closest(self.name, candidates)?;
        Some(format!("nothing defines `{}'; did you mean `{}'?", self.shown, self.link.shown(closest)))
    }

    fn only_declared(&self) -> Option<String> {
        if self.name == b"main" {
            return Some(
                "no input defines `main'; add the file that does, or use -c to compile without linking".into(),
            );
        }
        let place = self.user.declaration(self.name, declarations::Role::Use)?;
        Some(format!("`{}' is declared at {place}; add the source file or library that defines it", self.shown))
    }
}
