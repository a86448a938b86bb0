//! Deciding which symbols the dynamic loader sees.
//!
//! An *exported* symbol is offered to other modules. A *preemptible* one is looked up when the
//! program runs, even if the output defines it, because a module loaded earlier may define it too.
//! References to any other symbol are settled now.

mod named;

use crate::elf::*;
use crate::input::library::{Query, Role};
use crate::input::object::{Object, ObjectId};
use crate::options::{OutputKind, Symbolic};
use crate::report::text;
use crate::script::Pattern;
use crate::script::version::{self, Entry, Matcher, Version};
use crate::symbols::{Definition, Marks, Symbol, SymbolId, SymbolRef, split_version};
use crate::{Bytes, Link};
use base::{Result, bail};
use std::mem::take;
use std::path::PathBuf;

bitflags::bitflags! {
    /// What a relocation needs to know about its symbol.
    #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Traits: u16 {
        const PREEMPTIBLE = 1;
        const EXPORTED = 1 << 1;
        /// Its value does not depend on where the output is loaded.
        const ABSOLUTE = 1 << 2;
        /// An IFUNC: its address is whatever calling it returns.
        const INDIRECT = 1 << 3;
        const IMPORTED = 1 << 4;
        const UNDEFINED = 1 << 5;
        /// Undefined, and it is an error to use it.
        const MISSING = 1 << 6;
        /// It becomes a local symbol of the output.
        const HIDDEN = 1 << 7;
        const THREAD_LOCAL = 1 << 8;
        /// It may be out of reach of a 32-bit distance.
        const DISTANT = 1 << 9;
    }
}

/// The version numbers that mean "none", that start the script's own, and that mark `name@version`.
pub const UNVERSIONED: u16 = 1;
pub const FIRST_VERSION: u16 = 2;
const NOT_DEFAULT: u16 = 0x8000;

#[derive(Clone, Copy, Default)]
pub struct Binding {
    pub traits: Traits,
    /// For an exported symbol, its entry in `.gnu.version`.
    pub version: u16,
}

impl Binding {
    pub fn is_exported(self) -> bool {
        self.traits.contains(Traits::EXPORTED)
    }
}

impl Link {
    /// The traits of the symbol at `index` in `object`; `None` if there is no such symbol.
    #[inline(always)]
    pub fn traits_of(&self, object: &Object, index: u32) -> Option<Traits> {
        if let Some(id) = object.global(index) {
            return Some(self.bindings[id].traits);
        }
        let symbol = object.symbols.get(index as usize)?;
        Some(match symbol.section {
            SHN_ABS | SHN_UNDEF => Traits::ABSOLUTE,
            _ if symbol.kind == STT_GNU_IFUNC => Traits::INDIRECT,
            _ => Traits::empty(),
        })
    }

    /// The symbol, if the loader is to look it up.
    pub fn preemptible(&self, symbol: SymbolRef) -> Option<SymbolId> {
        let SymbolRef::Global(id) = symbol else { return None };
        self.bindings[id].traits.contains(Traits::PREEMPTIBLE).then_some(id)
    }

    /// The symbol's entry in the object or the library that defines it.
    pub fn defining_entry(&self, symbol: SymbolRef) -> Option<SymbolEntry> {
        let definition = match symbol {
            SymbolRef::Local(object, index) => Definition::Object(object, index),
            SymbolRef::Global(id) => self.symbols[id].definition,
        };
        match definition {
            Definition::Object(object, index) => Some(self.objects[object].symbol(index)),
            Definition::Library(library, index) => Some(self.libraries[library].symbol(index)),
            _ => None,
        }
    }

    /// The versions that the output defines, from [`FIRST_VERSION`] on.
    pub fn defined_versions(&self) -> impl Iterator<Item = &Version> {
        self.script.versions.iter().filter(|version| !version.name.is_empty())
    }

    /// The name of the version that stands for the output itself.
    pub fn base_version(&self) -> Bytes {
        let file_name = || &*self.output_path().file_name().unwrap_or_default().as_encoded_bytes().to_vec().leak();
        self.options.soname.unwrap_or_else(file_name)
    }

    fn read_lists(&mut self, paths: &[PathBuf]) -> Result<Vec<Version>> {
        let mut versions = Vec::new();
        for path in paths {
            versions.extend(version::parse(path, self.find_script(path)?.bytes)?);
        }
        Ok(versions)
    }
}

struct Policy<'a> {
    link: &'a Link,
    versions: Matcher,
    /// The dynamic list and the other symbols that options ask to export.
    listed: Matcher,
    /// Whether a library's symbols that are not listed are bound to its own definitions.
    binds_unlisted: bool,
    default_version: u16,
}

pub fn symbols(link: &mut Link) -> Result<()> {
    let listed = read_export_lists(link)?;
    let default_version = read_versions(link)?;
    mark_interposers(link);
    let options = &link.options;
    let binds_unlisted = options.symbolic == Symbolic::All || options.export_data || !options.dynamic_lists.is_empty();
    let policy =
        Policy { link, versions: Matcher::new(&link.script.versions), listed, binds_unlisted, default_version };
    let batches = link.crew.map(link.symbols.batches(), |ids| ids.map(|id| policy.bind(id)).collect::<Vec<_>>());
    link.bindings = batches.concat().into_iter().collect();
    named::check(link);
    Ok(())
}

fn read_export_lists(link: &mut Link) -> Result<Matcher> {
    let mut lists =
        link.read_lists(&[&link.options.dynamic_lists[..], &link.options.exported_pattern_files].concat())?;
    let entry = |text: &Bytes| Entry { pattern: Pattern::new(text), is_local: false, is_demangled: false };
    lists.push(Version { entries: link.options.exported_patterns.iter().map(entry).collect(), ..Version::default() });
    Ok(Matcher::new(&lists))
}

/// Returns the version of the symbols that no script mentions.
fn read_versions(link: &mut Link) -> Result<u16> {
    let paths = take(&mut link.options.version_scripts);
    let versions = link.read_lists(&paths)?;
    link.script.versions.extend(versions);
    if link.script.versions.len() > 1 && link.script.versions.iter().any(|version| version.name.is_empty()) {
        bail!("anonymous version tag cannot be combined with other version tags");
    }
    let mut parents = link.script.versions.iter().flat_map(|version| &version.parents);
    if let Some(parent) = parents.find(|parent| link.defined_versions().all(|version| version.name != **parent)) {
        bail!("unable to find version dependency `{}'", text(parent));
    }
    if !link.options.default_version {
        return Ok(UNVERSIONED);
    }
    link.script.versions.push(Version { name: link.base_version(), ..Version::default() });
    Ok(UNVERSIONED + link.defined_versions().count() as u16)
}

/// Marks the program's symbols that a library defines too, since the library must use the program's.
fn mark_interposers(link: &mut Link) {
    if !link.options.kind.is_program() || link.options.export_all {
        return;
    }
    let symbols = &link.symbols;
    let is_candidate = |id: &SymbolId| symbols[*id].definition.is_own() && symbols[*id].visibility != STV_HIDDEN;
    let libraries: Vec<_> = link.libraries.iter().filter(|library| library.role != Role::Unused).collect();
    // Whichever side has fewer names is looked up in the other.
    let found = if libraries.iter().map(|library| library.symbols.len()).sum::<usize>() < symbols.len() {
        link.crew.map(libraries.iter(), |library| {
            let defaults = library.definitions().filter(|(index, _)| library.is_default(*index));
            defaults.filter_map(|(_, entry)| symbols.find(library.name_of(&entry))).filter(is_candidate).collect()
        })
    } else {
        let is_in_library = |query| libraries.iter().any(|library| library.find(query).is_some());
        let is_shared = |id: &SymbolId| is_in_library(Query::new(symbols[*id].name));
        link.crew.map(symbols.batches(), |ids| ids.filter(is_candidate).filter(is_shared).collect::<Vec<_>>())
    };
    found.into_iter().flatten().for_each(|id| link.symbols[id].marks |= Marks::SHARED_WITH_LIBRARY);
}

impl Policy<'_> {
    fn bind(&self, id: SymbolId) -> Binding {
        let symbol = &self.link.symbols[id];
        let mut binding = match symbol.definition {
            Definition::Library(..) if symbol.visibility == STV_DEFAULT => {
                Binding { traits: Traits::IMPORTED | Traits::PREEMPTIBLE, version: UNVERSIONED }
            }
            Definition::Library(..) | Definition::Undefined => {
                Binding { traits: self.undefined(symbol), version: UNVERSIONED }
            }
            _ => self.defined(symbol),
        };
        binding.traits.set(Traits::THREAD_LOCAL, symbol.kind == STT_TLS);
        binding
    }

    fn undefined(&self, symbol: &Symbol) -> Traits {
        let options = &self.link.options;
        let is_required = symbol.marks.contains(Marks::REQUIRED);
        let can_wait = self.link.has_loader() && symbol.visibility == STV_DEFAULT && !symbol.name.contains(&b'@');
        let is_allowed = options.allow_undefined.unwrap_or(options.kind == OutputKind::Shared);
        let mut traits = Traits::UNDEFINED;
        traits.set(Traits::MISSING, is_required && !(is_allowed && (can_wait || !self.link.has_loader())));
        let is_looked_up = can_wait && (is_required || !options.static_undefined_weak);
        traits | if is_looked_up { Traits::PREEMPTIBLE } else { Traits::ABSOLUTE }
    }

    fn defined(&self, symbol: &Symbol) -> Binding {
        let options = &self.link.options;
        let mut traits = if symbol.marks.contains(Marks::ABSOLUTE) { Traits::ABSOLUTE } else { Traits::empty() };
        let is_visible = matches!(symbol.visibility, STV_DEFAULT | STV_PROTECTED) && !self.is_excluded(symbol);
        let is_listed = || self.listed.find(symbol.name).is_some() || options.export_data && symbol.kind == STT_OBJECT;
        let is_shared = options.kind == OutputKind::Shared;
        let is_wanted =
            || is_shared || options.export_all || symbol.marks.contains(Marks::SHARED_WITH_LIBRARY) || is_listed();
        let is_offered = is_visible && self.link.is_dynamic() && is_wanted();
        let version = if is_offered { self.version_of(symbol) } else { None };
        if version.is_some() {
            let is_function = matches!(symbol.kind, STT_FUNC | STT_GNU_IFUNC);
            let is_bound = self.binds_unlisted || options.symbolic == Symbolic::Functions && is_function;
            traits
                .set(Traits::PREEMPTIBLE, is_shared && symbol.visibility == STV_DEFAULT && (!is_bound || is_listed()));
            traits |= Traits::EXPORTED;
        } else if (is_offered || !is_visible) && !options.is_relocatable() {
            traits |= Traits::HIDDEN;
        }
        traits.set(Traits::INDIRECT, symbol.kind == STT_GNU_IFUNC && !traits.contains(Traits::PREEMPTIBLE));
        let is_large = |(object, index): (ObjectId, u32)| self.link.objects[object].is_large_data(index);
        traits.set(Traits::DISTANT, symbol.definition.in_object().is_some_and(is_large));
        Binding { traits, version: version.unwrap_or(UNVERSIONED) }
    }

    fn is_excluded(&self, symbol: &Symbol) -> bool {
        let Some((object, _)) = symbol.definition.in_object() else { return false };
        self.link.options.excluded_archives.iter().any(|excluded| {
            let name = self.link.objects[object].name;
            let archive = name.last_component();
            name.member.is_some()
                && [b"ALL", archive, archive.strip_suffix(b".a").unwrap_or(archive)].contains(excluded)
        })
    }

    /// `None` if the version script makes the symbol local.
    fn version_of(&self, symbol: &Symbol) -> Option<u16> {
        if let Definition::Object(object, index) = symbol.definition
            && self.link.objects[object].has_versioned_names
            && let (name, Some(version)) = split_version(self.link.objects[object].label(index))
        {
            return self.explicit_version(name, version, name == symbol.name);
        }
        let Some(verdict) = self.versions.find(symbol.name) else { return Some(self.default_version) };
        match self.link.script.versions[verdict.version].name {
            _ if verdict.is_local => None,
            b"" => Some(self.default_version),
            // `.symver f, f@V` leaves plain `f` in the object too, and only one of them can be in V.
            name if self.is_defined(&[symbol.name, b"@", name].concat()) => None,
            _ => Some(FIRST_VERSION + verdict.version as u16),
        }
    }

    fn is_defined(&self, name: &[u8]) -> bool {
        self.link.symbols.find(name).is_some_and(|id| self.link.symbols[id].definition.is_own())
    }

    /// The version that `.symver` gave.
    fn explicit_version(&self, name: Bytes, version: Bytes, is_default: bool) -> Option<u16> {
        let flag = if is_default { 0 } else { NOT_DEFAULT };
        match self.link.defined_versions().position(|known| known.name == version) {
            Some(position) => Some((FIRST_VERSION + position as u16) | flag),
            None if version.is_empty() => Some(UNVERSIONED | flag),
            None if self.link.options.kind.is_program() => is_default.then_some(UNVERSIONED),
            None => {
                self.link.report.error(format_args!(
                    "version node not found for symbol {}@{}",
                    text(name),
                    text(version)
                ));
                None
            }
        }
    }
}
