//! Reading the inputs in order, and deciding what each name means.
//!
//! Order matters. An object is always taken. An archive gives only the members that define a
//! symbol which is undefined when the archive is reached; the archives of a group are gone through
//! again until none gives any more. A library under `--as-needed` is likewise kept only if it is of
//! use when it is reached.

mod archives;
mod definitions;
mod dependencies;
mod libraries;
pub mod provided;
mod scripts;
mod search;

pub use definitions::Common;

use crate::elf::{ELFMAG, ET_DYN, FileHeader};
use crate::input::archive::Archive;
use crate::input::library::{LibraryId, Query};
use crate::input::object::Object;
use crate::input::{FileName, Source, embedded};
use crate::options::{Input, InputMode};
use crate::symbols::{Marks, Name, SymbolId};
use crate::{Bytes, Link, USUAL_ENTRY};
use base::source::plain_text;
use base::{HashMap, Result, bail, error};
use std::mem::take;

/// Each helper thread needs about this many bytes of objects to repay the cost of starting it.
const BYTES_PER_HELPER: usize = 512 << 10;

struct Resolver<'a> {
    link: &'a mut Link,
    /// Objects that have been opened but not read. They wait so that they can be parsed together.
    queue: Vec<Source>,
    object_bytes: usize,
    archives: HashMap<Bytes, Archive>,
    /// What each open group has to search again.
    groups: Vec<Vec<Searchable>>,
    /// The symbols that were undefined when last looked at. Once one has a query, it has been
    /// looked for in every library so far.
    sought: Vec<(SymbolId, Option<Query>)>,
    diversions: HashMap<SymbolId, SymbolId>,
    script_depth: usize,
    scripts_read: usize,
}

#[derive(Clone, Copy)]
enum Searchable {
    Archive(Bytes),
    Library(LibraryId),
}

pub fn read_inputs(link: &mut Link) -> Result<()> {
    let inputs = take(&mut link.options.inputs);
    let (archives, diversions) = Default::default();
    let (queue, groups, sought) = Default::default();
    let mut resolver = Resolver {
        link,
        queue,
        object_bytes: 0,
        archives,
        groups,
        sought,
        diversions,
        script_depth: 0,
        scripts_read: 0,
    };
    // Whether the program starts at `_start` is known only once every script has been read.
    let scripted = inputs.iter().rposition(|input| matches!(input, Input::Script(..))).map_or(0, |last| last + 1);
    let mut inputs = inputs.into_iter();
    resolver.start();
    inputs.by_ref().take(scripted).try_for_each(|input| resolver.input(input))?;
    resolver.require_usual_entry();
    inputs.try_for_each(|input| resolver.input(input))?;
    resolver.finish()
}

impl Resolver<'_> {
    fn start(&mut self) {
        self.link.symbols.reserve(200);
        for name in self.link.options.wrapped.clone() {
            let mut intern = |prefix: &[u8]| self.link.symbols.intern(Name::new([prefix, name].concat().leak()));
            let (plain, real, wrapper) = (intern(b""), intern(b"__real_"), intern(b"__wrap_"));
            for (from, to) in [(plain, wrapper), (real, plain)] {
                self.link.symbols[from].marks |= Marks::DIVERTED;
                self.diversions.insert(from, to);
            }
        }
        let options = &self.link.options;
        let names: Vec<Bytes> =
            options.undefined.iter().chain(&options.required).copied().chain(options.entry).collect();
        names.into_iter().for_each(|name| self.require(name));
    }

    fn require_usual_entry(&mut self) {
        let Link { options, script, .. } = &*self.link;
        if options.kind.is_program() && !script.is_complete && options.entry.or(script.entry).is_none() {
            self.require(USUAL_ENTRY);
        }
    }

    fn finish(mut self) -> Result<()> {
        while !self.groups.is_empty() {
            self.end_group()?;
        }
        self.settle()?;
        self.read_files_named_in_rules()?;
        if self.link.objects.is_empty() && self.link.files.opened.is_empty() {
            bail!("no input files");
        }
        self.read_dependencies()?;
        self.unify_versioned_names();
        self.complete_script()
    }

    /// Makes a symbol undefined from the start, so that archives supply it and it is kept.
    fn require(&mut self, name: Bytes) {
        let id = self.link.symbols.intern(Name::new(name));
        self.seek(id, Marks::USED | Marks::REQUIRED | Marks::ROOT);
    }

    fn input(&mut self, input: Input) -> Result<()> {
        match input {
            Input::File(path, mode) => {
                let source = self.link.files.read(&self.link.under_sysroot(&path))?;
                self.file(source, source.name.path, mode)
            }
            Input::Library(name, mode) => self.library_option(name, mode),
            Input::Script(path, mode) => {
                let source = self.link.find_script(&path)?;
                self.script(source, mode, true)
            }
            Input::Assignment(text) => {
                let name = FileName { path: b"--defsym", member: None };
                self.script(Source { name, bytes: text }, InputMode::default(), false)
            }
            Input::SymbolsOnly(path) => {
                let source = embedded::addresses(self.link.files.read(&path)?, self.link.port)?;
                self.enqueue([source])
            }
            Input::StartGroup => {
                self.groups.push(Vec::new());
                Ok(())
            }
            Input::EndGroup => self.end_group(),
        }
    }

    fn library_option(&mut self, name: Bytes, mode: InputMode) -> Result<()> {
        let source = self.link.find_library(name, mode)?;
        self.file(source, source.name.last_component(), mode)
    }

    /// A shared library that has no soname is recorded as `default_soname`.
    fn file(&mut self, source: Source, default_soname: Bytes, mode: InputMode) -> Result<()> {
        if self.link.options.trace_files || self.link.options.verbose {
            self.link.report.announce(&source.name, self.link.options.verbose);
        }
        if mode.binary {
            self.enqueue([embedded::data(source, self.link.port)])
        } else if binary::archive::is_archive(source.bytes) {
            self.archive(source, mode)
        } else if FileHeader::of(source.bytes).is_some_and(|(_, header)| header.kind == ET_DYN) {
            self.library(source, default_soname, mode)
        } else if source.bytes.starts_with(&ELFMAG) || source.bytes.starts_with(b"BC\xc0\xde") {
            self.enqueue([source])
        } else if source.bytes.iter().take(1024).any(|byte| *byte == 0) && plain_text(source.bytes).is_ok() {
            bail!("{}: file format not recognized", source.name)
        } else {
            self.script(source, mode, false)
        }
    }

    fn enqueue(&mut self, sources: impl IntoIterator<Item = Source>) -> Result<()> {
        self.queue.extend(sources);
        Ok(())
    }

    /// Notes that `bytes` more of objects are in the link, and starts threads once it is large.
    fn weigh(&mut self, bytes: usize) {
        self.object_bytes += bytes;
        if self.object_bytes >= BYTES_PER_HELPER {
            self.link.crew.hire((self.object_bytes / BYTES_PER_HELPER).max(3));
        }
    }

    /// Brings the symbol table up to date with the inputs so far, and leaves in
    /// [`sought`](Resolver::sought) only what none of them defines.
    fn settle(&mut self) -> Result<()> {
        let queue = take(&mut self.queue);
        let bytes = queue.iter().map(|source| source.bytes.len()).sum();
        self.weigh(bytes);
        self.link.symbols.reserve(bytes / 2000);
        let (crew, port) = (self.link.crew.clone(), self.link.port);
        crew.pipeline(queue.into_iter(), |source| Object::parse(source, port), |parsed| self.add_object(parsed?))?;
        self.look_in_libraries(0);
        Ok(())
    }

    fn end_group(&mut self) -> Result<()> {
        let members = self.groups.pop().ok_or_else(|| error!("--end-group without --start-group"))?;
        let size = |link: &Link| link.objects.len() + link.needed_libraries().count();
        loop {
            let before = size(self.link);
            for member in &members {
                self.search(*member)?;
            }
            if size(self.link) == before {
                self.groups.last_mut().into_iter().for_each(|outer| outer.extend(&members));
                return Ok(());
            }
        }
    }

    /// Searches an archive or a library now, and again at the end of the group that it is in.
    fn offer(&mut self, searchable: Searchable) -> Result<()> {
        self.groups.last_mut().into_iter().for_each(|group| group.push(searchable));
        self.search(searchable)
    }

    fn search(&mut self, searchable: Searchable) -> Result<()> {
        self.settle()?;
        match searchable {
            Searchable::Archive(path) => self.search_archive(path)?,
            Searchable::Library(library) => self.use_library_if_needed(library),
        }
        Ok(())
    }
}
