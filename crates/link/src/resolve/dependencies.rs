//! The libraries that libraries need.
//!
//! A program's own references are never bound to them. They are read to learn which of the
//! program's symbols they use, and to check that the program will find everything when it starts.

use super::Resolver;
use crate::elf::STB_WEAK;
use crate::input::library::{LibraryId, Query, Role};
use crate::symbols::{Definition, Marks};
use crate::{Bytes, Link};
use base::{Result, as_path};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

impl Resolver<'_> {
    pub(super) fn read_dependencies(&mut self) -> Result<()> {
        if !self.link.checks_libraries() && !self.link.options.kind.is_program() {
            return Ok(());
        }
        let mut pending = self.link.library_order.clone();
        while let Some(user) = pending.pop() {
            for name in self.link.libraries[user].dependencies.clone() {
                let Some(id) = self.link.find_dependency(name, user)? else { continue };
                let is_new = self.link.libraries[id].role == Role::Unused;
                if is_new {
                    self.link.libraries[id].role = Role::Indirect;
                    self.note_references(id);
                }
                let lends = self.link.libraries[user].lends_dependencies;
                let has_changed = is_new || lends && !self.link.libraries[id].lends_dependencies;
                self.link.libraries[id].lends_dependencies |= lends;
                if lends && self.link.libraries[id].role == Role::Indirect {
                    self.use_library_if_needed(id);
                }
                pending.extend(has_changed.then_some(id));
            }
        }
        self.settle()
    }
}

impl Link {
    fn checks_libraries(&self) -> bool {
        !self.options.allow_library_undefined.unwrap_or(!self.options.kind.is_program())
    }

    fn find_dependency(&mut self, name: Bytes, user: LibraryId) -> Result<Option<LibraryId>> {
        if let Some(known) = self.library_named(name) {
            return Ok(Some(known));
        }
        let folders = if name.contains(&b'/') { vec![PathBuf::new()] } else { self.dependency_folders(user) };
        let Some(source) = folders.iter().find_map(|folder| self.try_file(&folder.join(as_path(name)))) else {
            let (name, user) = (as_path(name).display(), self.libraries[user].name);
            self.report.warn(format_args!("{name}, needed by {user}, not found (try using -rpath or -rpath-link)"));
            return Ok(None);
        };
        Ok(self.add_library(source, name).ok())
    }

    fn dependency_folders(&self, user: LibraryId) -> Vec<PathBuf> {
        let (options, user) = (&self.options, &self.libraries[user]);
        let origin = as_path(user.name.path).with_file_name(".");
        let variables = ["LD_RUN_PATH", "LD_LIBRARY_PATH"].map(|name| std::env::var_os(name).unwrap_or_default());
        let lists = options.dependency_folders.iter().chain(&options.run_paths).copied();
        let lists = lists.chain(variables.iter().map(|value| value.as_bytes())).chain([user.run_path]);
        let expand = |folder: &Path| match folder.strip_prefix("$ORIGIN").or_else(|_| folder.strip_prefix("${ORIGIN}"))
        {
            Ok(rest) => origin.join(rest),
            Err(_) => self.under_sysroot(folder),
        };
        let named =
            lists.flat_map(|list| list.split(|byte| *byte == b':')).filter(|folder| !folder.is_empty()).map(as_path);
        let searched = options.library_folders.iter().map(PathBuf::as_path);
        named.chain(searched).map(expand).chain(self.configured_folders()).chain(self.system_folders()).collect()
    }

    /// The folders that the system has told its loader about.
    fn configured_folders(&self) -> Vec<PathBuf> {
        let configuration = self.in_sysroot("/etc/ld.so.conf".as_ref());
        let fragments = configuration.with_extension("conf.d").read_dir().into_iter().flatten().flatten();
        let mut files: Vec<PathBuf> = fragments.map(|entry| entry.path()).chain([configuration]).collect();
        files.sort();
        let texts: Vec<String> = files.iter().filter_map(|file| std::fs::read_to_string(file).ok()).collect();
        let folders = texts.iter().flat_map(|text| text.lines()).map(str::trim).filter(|line| line.starts_with('/'));
        folders.map(|folder| self.in_sysroot(folder.as_ref())).collect()
    }

    /// Reports what the libraries require and nothing will supply.
    pub fn check_library_references(&self) {
        let loaded = || self.libraries.iter().filter(|library| library.role != Role::Unused);
        for (_, library) in self.needed_libraries().filter(|_| self.checks_libraries()) {
            let required = library
                .references()
                .filter(|(index, entry)| entry.binding != STB_WEAK && !library.is_versioned(*index));
            for id in required.filter_map(|(_, entry)| self.symbols.find(library.name_of(&entry))) {
                let symbol = &self.symbols[id];
                let is_visible =
                    matches!(symbol.definition, Definition::Library(..)) || self.bindings[id].is_exported();
                let defines =
                    |other: &crate::Library| other.definitions().any(|(_, entry)| other.name_of(&entry) == symbol.name);
                let is_loaded =
                    || loaded().any(|other| other.find(Query::new(symbol.name)).is_some()) || loaded().any(defines);
                if symbol.marks.contains(Marks::REQUIRED_BY_LIBRARY) && !is_visible && !is_loaded() {
                    self.report_undefined_in_library(library, id);
                }
            }
        }
    }
}
