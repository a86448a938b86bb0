//! The linker: objects and libraries in, a program or a shared library out.
//!
//! It takes GNU ld's command line. One linker serves every target: ELF's two classes differ only
//! inside [`elf`], and architectures only inside [`port`]. This crate must not know C.

pub mod account;
mod advice;
mod bind;
mod classify;
mod collect;
mod constraints;
mod elf;
mod image;
mod input;
mod layout;
mod map;
mod options;
mod port;
mod queries;
mod relocate;
mod report;
mod resolve;
mod script;
mod split;
mod symbols;
mod synthetic;
mod write;

pub use account::Account;

use base::crew::Crew;
use base::{HashMap, IdVec, Result};
use image::Image;
use input::library::{Library, LibraryId};
use input::object::{Object, ObjectId, Section, SectionId};
use layout::Layout;
use options::{Options, OutputKind};
use port::Port;
use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use symbols::SymbolId;
use synthetic::Tables;
use target::Target;

/// Bytes that last as long as the process: part of an input, or of the command line.
type Bytes = &'static [u8];

/// Limits on what an input may ask for, far above real use, which keep sums from overflowing.
const LARGEST_SIZE: u64 = 1 << 40;
const LARGEST_ALIGNMENT: u64 = 1 << 32;

const USUAL_ENTRY: Bytes = b"_start";
/// GNU ld's own default, which shows once a script has replaced the one that names `_start`.
const SCRIPTED_ENTRY: Bytes = b"start";

/// An object that was never written to disk.
pub struct MemoryObject {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// The `ld` tool.
pub fn run(target: &'static Target, arguments: &[OsString]) -> Result<()> {
    link(target, arguments, Vec::new(), &mut |_| {})
}

/// Carries out an `ld` command line. An input whose path is that of one of `objects` is taken from there.
/// At the end, whether the link has succeeded or not, `review` may ask what was decided.
///
/// The process is expected to end soon: the link's memory and mappings are not given back.
pub fn link(
    target: &'static Target,
    arguments: &[OsString],
    objects: Vec<MemoryObject>,
    review: &mut dyn FnMut(&Account),
) -> Result<()> {
    let options = Options::parse(arguments)?;
    let target = options.port.map_or(target, |port| port.target(target));
    if queries::answer(&options, target)? {
        return Ok(());
    }
    let mut link = ManuallyDrop::new(Link::new(target, options, objects));
    let result = link.run(review).inspect_err(|_| review(&Account { link: &link, image: None }));
    link.crew.dismiss();
    result
}

/// The inputs, and what has been decided about them.
struct Link {
    target: &'static Target,
    port: &'static Port,
    options: Options,
    report: report::Report,
    crew: Arc<Crew>,
    files: input::Files,
    script: script::Script,
    objects: IdVec<ObjectId, Object>,
    /// The object that `STARTUP` puts before all the others.
    startup_file: Option<Bytes>,
    libraries: IdVec<LibraryId, Library>,
    /// The libraries that the output depends on.
    library_order: Vec<LibraryId>,
    symbols: symbols::Symbols,
    commons: HashMap<SymbolId, resolve::Common>,
    assigned: HashMap<SymbolId, resolve::provided::Assigned>,
    /// The libraries' variables that the program holds a copy of.
    copies: HashMap<SymbolId, synthetic::copies::Copy>,
    bindings: IdVec<SymbolId, bind::Binding>,
    notes: classify::Notes,
    orphans: classify::Orphans,
}

impl Link {
    fn run(&mut self, review: &mut dyn FnMut(&Account)) -> Result<()> {
        resolve::read_inputs(self)?;
        self.files.refuse_overwriting(self.output_path())?;
        constraints::apply(self);
        classify::input_sections(self)?;
        resolve::provided::define(self);
        bind::symbols(self)?;
        self.check_library_references();
        advice::agreement::check(self);
        collect::garbage(self)?;
        split::frames::drop_unused(self);
        split::strings::merge(self)?;
        let needs = relocate::scan(self);
        self.report.check()?;

        let mut layout = ManuallyDrop::new(Layout::gather(self));
        let mut tables = ManuallyDrop::new(Tables::plan(self, needs, &layout)?);
        layout.arrange(self, &mut tables)?;
        write::compress_debug_sections(self, &tables, &mut layout);
        let image = Image::new(self, &tables, &layout);
        map::write(&image)?;
        let replaced = self.is_slow_to_tear_down().then(|| input::hold(self.output_path()));
        write::output(&image)?;
        review(&Account { link: self, image: Some(&image) });
        replaced.into_iter().for_each(base::teardown::defer);
        Ok(())
    }

    fn new(target: &'static Target, options: Options, objects: Vec<MemoryObject>) -> Link {
        Link {
            target,
            port: Port::of(target),
            report: report::Report::new(&options),
            options,
            crew: Arc::default(),
            files: input::Files::new(objects),
            script: Default::default(),
            objects: Default::default(),
            startup_file: None,
            libraries: Default::default(),
            library_order: Vec::new(),
            symbols: Default::default(),
            commons: Default::default(),
            assigned: Default::default(),
            copies: Default::default(),
            bindings: Default::default(),
            notes: Default::default(),
            orphans: Default::default(),
        }
    }

    fn is_slow_to_tear_down(&self) -> bool {
        const LEAST_BYTES: usize = 4 << 20;
        !self.options.no_fork && self.objects.iter().map(|object| object.file.bytes.len()).sum::<usize>() >= LEAST_BYTES
    }

    fn output_path(&self) -> &Path {
        self.options.output.as_deref().unwrap_or(Path::new("a.out"))
    }

    /// Whether the output has a dynamic section, for a loader or for its own start-up code to read.
    fn is_dynamic(&self) -> bool {
        self.options.kind.is_position_independent() || !self.library_order.is_empty()
    }

    /// Whether a loader will look symbols up for the output.
    fn has_loader(&self) -> bool {
        self.options.kind == OutputKind::Shared || self.is_dynamic() && !self.options.no_interpreter
    }

    fn page_size(&self) -> u64 {
        if self.options.unpaged { 1 } else { self.options.max_page_size.unwrap_or(self.port.page_size) }
    }

    fn entry_name(&self) -> Option<Bytes> {
        let usual = if self.script.is_complete { SCRIPTED_ENTRY } else { USUAL_ENTRY };
        self.options.entry.or(self.script.entry).or((!self.options.is_relocatable()).then_some(usual))
    }

    #[inline]
    fn section(&self, id: SectionId) -> &Section {
        &self.objects[id.object].sections[id.index as usize]
    }

    /// Applies `work` to each object, on every thread.
    fn map_objects<R: Send>(&self, work: impl Fn(ObjectId, &Object) -> R + Sync) -> Vec<R> {
        self.crew.map(self.objects.ids(), |id| work(id, &self.objects[id]))
    }
}
