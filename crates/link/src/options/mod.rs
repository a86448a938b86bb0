//! GNU ld's command line, as settings.

mod keywords;
mod table;

use crate::Bytes;
use crate::elf::{CompressionType, DynamicFlags, DynamicFlags1, SymbolVisibility};
use crate::port::Port;
use base::{Result, bail, error};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

pub use table::help;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OutputKind {
    /// A program at a fixed address.
    #[default]
    Fixed,
    /// A position-independent program.
    Pie,
    Shared,
    /// Another object, for a later link.
    Relocatable,
}

impl OutputKind {
    pub fn is_program(self) -> bool {
        matches!(self, OutputKind::Fixed | OutputKind::Pie)
    }

    pub fn is_position_independent(self) -> bool {
        matches!(self, OutputKind::Pie | OutputKind::Shared)
    }
}

/// The options that apply only to the inputs that follow them.
#[derive(Clone, Copy, Default)]
pub struct InputMode {
    pub as_needed: bool,
    pub whole_archive: bool,
    pub copy_needed_entries: bool,
    pub static_only: bool,
    /// `-b binary`: the file is data to embed.
    pub binary: bool,
}

/// Something to read, from the command line or from a script.
#[derive(Clone)]
pub enum Input {
    File(PathBuf, InputMode),
    /// What follows `-l`.
    Library(Bytes, InputMode),
    /// `-T`: a script that replaces the default layout.
    Script(PathBuf, InputMode),
    /// `--defsym`: an assignment in the script language.
    Assignment(Bytes),
    /// `-R`: a file whose symbols' addresses are wanted, but not its contents.
    SymbolsOnly(PathBuf),
    StartGroup,
    EndGroup,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub enum BuildId {
    #[default]
    None,
    /// So many bytes of a hash of the output.
    Hash(usize),
    Given(Vec<u8>),
}

/// Which of a shared library's own definitions its references are bound to at link time.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Symbolic {
    #[default]
    None,
    Functions,
    All,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strip {
    #[default]
    Nothing,
    Debug,
    All,
}

/// Which local symbols to leave out of the symbol table.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Discard {
    Nothing,
    /// The assembler's `.L` labels.
    #[default]
    Temporaries,
    All,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Severity {
    #[default]
    Ignore,
    Warn,
    Error,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SectionOrder {
    Name,
    Alignment,
    Priority,
    Input,
}

/// A warning that objects were built with different sizes for a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SizeWarning {
    Enums,
    WideCharacters,
}

/// A request that is answered without linking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Query {
    Help,
    Version,
    OutputFormat,
    Sysroot,
}

#[derive(Default)]
pub struct Options {
    pub query: Option<Query>,
    pub announce_version: bool,
    pub announce_emulations: bool,
    pub verbose: bool,
    pub port: Option<&'static Port>,

    pub inputs: Vec<Input>,
    /// `-dT`: the script to read if there is no `-T`.
    default_script: Option<PathBuf>,
    mode: InputMode,
    saved_modes: Vec<InputMode>,
    pub library_folders: Vec<PathBuf>,
    pub only_named_folders: bool,
    pub sysroot: Option<PathBuf>,
    pub dependency_folders: Vec<Bytes>,

    pub output: Option<PathBuf>,
    pub kind: OutputKind,
    /// `--oformat=binary`: a memory image with no headers.
    pub flat_binary: bool,
    pub entry: Option<Bytes>,
    pub init: Option<Bytes>,
    pub fini: Option<Bytes>,
    pub interpreter: Option<Bytes>,
    pub no_interpreter: bool,
    pub soname: Option<Bytes>,
    pub run_paths: Vec<Bytes>,
    pub old_run_path_tag: bool,
    pub filters: Vec<Bytes>,
    pub auxiliary_filters: Vec<Bytes>,
    pub audit_libraries: Vec<Bytes>,
    pub dependency_audit_libraries: Vec<Bytes>,
    pub bind_now: bool,
    pub dynamic_flags: DynamicFlags,
    pub dynamic_flags_1: DynamicFlags1,
    pub no_gnu_hash: bool,
    pub sysv_hash: bool,
    pub build_id: BuildId,
    pub package_metadata: Option<Bytes>,
    pub frame_index: bool,
    pub strip: Strip,
    pub discard: Discard,
    pub retained_symbols_file: Option<PathBuf>,
    pub compress_debug: Option<CompressionType>,
    pub emit_relocations: bool,
    pub pack_relative_relocations: bool,

    pub undefined: Vec<Bytes>,
    pub required: Vec<Bytes>,
    pub wrapped: Vec<Bytes>,
    pub allow_multiple_definitions: bool,
    pub define_common: bool,
    /// Whether objects, and whether libraries, may leave symbols undefined; if the user has said.
    pub allow_undefined: Option<bool>,
    pub allow_library_undefined: Option<bool>,
    pub undefined_is_warning: bool,
    pub static_undefined_weak: bool,
    pub export_all: bool,
    pub export_data: bool,
    pub exported_patterns: Vec<Bytes>,
    pub exported_pattern_files: Vec<PathBuf>,
    pub dynamic_lists: Vec<PathBuf>,
    pub version_scripts: Vec<PathBuf>,
    pub no_undefined_version: bool,
    pub default_version: bool,
    pub excluded_archives: Vec<Bytes>,
    pub symbolic: Symbolic,
    pub bounds_visibility: Option<SymbolVisibility>,

    pub collect_garbage: bool,
    pub keep_exported: bool,
    /// `-z start-stop-gc`: using `__start_NAME` or `__stop_NAME` does not count as reaching the section.
    pub bounds_keep_nothing: bool,
    pub no_relax: bool,
    /// `--no-relax-gp`: the program has another use for RISC-V's `gp`.
    pub no_global_pointer: bool,
    pub avoid_erratum: bool,
    /// `--no-warn-mismatch`: objects with different calling conventions may be linked.
    pub allow_mismatch: bool,
    pub silenced: Vec<SizeWarning>,
    pub allow_type_mismatch: bool,
    pub no_copy_relocations: bool,
    pub text_relocations: Option<Severity>,
    pub no_relro: bool,
    pub executable_stack: Option<bool>,
    pub stack_size: u64,
    pub no_separate_code: bool,
    /// `-n` and `-N`: segments are not aligned to pages.
    pub unpaged: bool,
    pub writable_code: bool,
    pub max_page_size: Option<u64>,
    pub common_page_size: Option<u64>,
    pub image_base: Option<u64>,
    pub section_addresses: Vec<(Bytes, u64)>,
    pub section_order: Option<SectionOrder>,
    pub orphans: Severity,
    pub discard_orphans: bool,
    pub dissolve_groups: bool,
    pub allow_overlap: bool,
    /// Properties, each with bits that the output claims whatever the inputs say, if its target has them.
    pub forced_properties: Vec<(u32, u32)>,
    /// Bits of the port's features property that the PLT supports, even if the output does not claim them.
    pub plt_features: u32,
    pub missing_features: Severity,

    pub map: Option<PathBuf>,
    pub cross_references: bool,
    pub dependency_file: Option<PathBuf>,
    pub print_collected: bool,
    pub print_memory_usage: bool,
    pub trace_files: bool,
    pub traced_symbols: Vec<Bytes>,
    pub no_demangle: bool,
    pub warn_common: bool,
    pub no_stack_warning: bool,
    pub no_segment_warning: bool,
    pub no_warnings: bool,
    pub fatal_warnings: bool,
    pub no_fork: bool,
    /// `--noinhibit-exec`
    pub write_despite_errors: bool,
}

impl Options {
    pub fn parse(arguments: &[OsString]) -> Result<Options> {
        let mut options = Options::default();
        table::TABLE.parse(arguments, &mut options)?;
        if !options.inputs.iter().any(|input| matches!(input, Input::Script(..))) {
            options.inputs.extend(options.default_script.take().map(|path| Input::Script(path, options.mode)));
        }
        Ok(options)
    }

    pub fn is_relocatable(&self) -> bool {
        self.kind == OutputKind::Relocatable
    }

    /// Whether the inputs' relocations are copied to the output.
    pub fn keeps_relocations(&self) -> bool {
        self.is_relocatable() || self.emit_relocations
    }

    fn add_file(&mut self, path: &OsStr) -> Result<()> {
        self.inputs.push(Input::File(path.into(), self.mode));
        Ok(())
    }
}

/// A value from the command line, kept for the whole link like the contents of every input.
fn keep(value: &OsStr) -> Bytes {
    value.as_bytes().to_vec().leak()
}

/// The meaning of `value` among an option's `choices`.
fn choose<T: Clone>(option: &str, value: &OsStr, choices: &[(&str, T)]) -> Result<T> {
    if let Some((_, meaning)) = choices.iter().find(|(name, _)| value == *name) {
        return Ok(meaning.clone());
    }
    let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
    bail!("'{}' is not supported for {option}; the choices are {}", value.display(), names.join(", "))
}

/// An address, which is hexadecimal with or without `0x`.
fn hexadecimal(value: &OsStr) -> Result<u64> {
    let text = value.to_string_lossy().to_lowercase();
    u64::from_str_radix(text.trim_start_matches("0x"), 16).map_err(|_| error!("invalid hex number '{text}'"))
}
