//! The assembler's command line, whether it is run by itself or through the driver's `-Wa`.

use base::options::{Dialect, Row, Table, flag, joined, value};
use base::prefix_map::PrefixMap;
use base::{Result, bail, error};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The version of DWARF to write. By default it is 5 if there is a `.file 0`, and otherwise 3.
    pub dwarf_version: Option<u8>,
    /// Describe the assembly source's own lines, unless it has `.file` directives for some other source.
    pub debug: bool,
    /// Old and new beginnings for the paths in debug information.
    pub debug_prefix_map: PrefixMap,
    /// Where `.include` and `.incbin` look.
    pub include_folders: Vec<PathBuf>,
    /// `NAME=VALUE`, for each symbol that is defined before the first line.
    pub definitions: Vec<OsString>,
    /// Add a `.note.GNU-stack` section that says so.
    pub executable_stack: Option<bool>,
    pub keep_local_labels: bool,
    pub warnings: Warnings,
    pub alternate_macros: bool,
    pub x86: X86Options,
    pub risc: RiscOptions,
    pub(crate) tool: ToolOptions,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Warnings {
    #[default]
    Shown,
    Hidden,
    Fatal,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct X86Options {
    /// `--32` or `--64`: the size of a word, if not the target's.
    pub word_size: Option<u8>,
    pub intel_syntax: bool,
    pub naked_registers: bool,
    /// Keep linkers from rewriting the instructions that go through the GOT.
    pub fixed_relocations: bool,
}

/// For AArch64, RISC-V and ARM.
#[derive(Clone, Debug, Default)]
pub struct RiscOptions {
    pub architecture: Option<String>,
    pub processor: Option<String>,
    pub float_unit: Option<String>,
    pub abi: Option<String>,
    pub starts_in_thumb: bool,
    /// A conditional Thumb instruction needs no `it` before it.
    pub adds_it_blocks: bool,
    pub is_position_independent: bool,
    pub never_relaxes: bool,
}

/// What only `as` itself acts on.
#[derive(Clone, Debug, Default)]
pub(crate) struct ToolOptions {
    pub inputs: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub help: bool,
    pub version: bool,
    pub verbose: bool,
}

const GENERAL: &[Row<Options>] = &[
    value(&["-o"], "FILE", "Write the object to FILE, not a.out", |options, path| {
        options.tool.output = Some(path.into());
        Ok(())
    }),
    value(&["-I"], "FOLDER", "Look in FOLDER for .include and .incbin", |options, path| {
        options.include_folders.push(path.into());
        Ok(())
    }),
    value(&["--defsym"], "NAME=VALUE", "Define a symbol", |options, definition| {
        if !definition.as_bytes().contains(&b'=') {
            bail!("--defsym needs NAME=VALUE, not '{}'", definition.display());
        }
        options.definitions.push(definition.into());
        Ok(())
    }),
    flag(&["-g", "--gen-debug", "--gdwarf2"], "Describe the source's lines to debuggers", |options| {
        options.debug = true
    }),
    joined(&["--gdwarf-"], "VERSION", "The same, in DWARF 2, 3, 4 or 5", |options, version| {
        let &[digit @ b'2'..=b'5'] = version.as_bytes() else { bail!("unknown DWARF version '{}'", version.display()) };
        (options.debug, options.dwarf_version) = (true, Some(digit - b'0'));
        Ok(())
    }),
    value(
        &["--debug-prefix-map"],
        "OLD=NEW",
        "Record paths that start with OLD as starting with NEW",
        Options::map_prefix,
    ),
    flag(&["--execstack"], "Ask for an executable stack", |options| options.executable_stack = Some(true)),
    flag(&["--noexecstack"], "Say that the stack need not be executable", |options| {
        options.executable_stack = Some(false)
    }),
    flag(&["-L", "--keep-locals"], "Keep .L labels in the symbol table", |options| options.keep_local_labels = true),
    flag(&["-W", "--no-warn"], "Hide warnings", |options| options.warnings = Warnings::Hidden),
    flag(&["--warn"], "Show warnings", |options| options.warnings = Warnings::Shown),
    flag(&["--fatal-warnings"], "Fail if there is a warning", |options| options.warnings = Warnings::Fatal),
    flag(&["--alternate"], "Start in .altmacro mode", |options| options.alternate_macros = true),
    flag(&["--help"], "Show this help", |options| options.tool.help = true),
    flag(&["--version"], "Show the version", |options| options.tool.version = true),
    flag(&["-v", "-V"], "Show the version and go on", |options| options.tool.verbose = true),
    // These change neither what the code does nor how it links.
    flag(&["-Qy", "-Qn", "-f", "-D", "-k", "-s", "--traditional-format", "--nocompress-debug-sections"], "", |_| {}),
    joined(
        &["--compress-debug-sections", "--size-check=", "--hash-size=", "--reduce-memory-overheads"],
        "",
        "",
        |_, _| Ok(()),
    ),
];

const X86: &[Row<Options>] = &[
    flag(&["--32"], "Assemble for i386", |options| options.x86.word_size = Some(4)),
    flag(&["--64"], "Assemble for x86-64", |options| options.x86.word_size = Some(8)),
    value(&["-msyntax", "-mmnemonic"], "att|intel", "The syntax to start in", |options, syntax| {
        options.x86.intel_syntax = choose(syntax, "intel", "att")?;
        Ok(())
    }),
    flag(&["-mnaked-reg"], "Registers need no %", |options| options.x86.naked_registers = true),
    value(&["-mrelax-relocations"], "yes|no", "Let linkers rewrite GOT loads", |options, answer| {
        options.x86.fixed_relocations = choose(answer, "no", "yes")?;
        Ok(())
    }),
    joined(&["-mtune="], "", "", |_, _| Ok(())),
    flag(&["-mx86-used-note=no"], "", |_| {}),
];

const RISC: &[Row<Options>] = &[
    joined(&["-march="], "NAME", "The architecture, which ARM and RISC-V objects record", |options, name| {
        keep(&mut options.risc.architecture, name)
    }),
    joined(&["-mcpu="], "NAME", "ARM: the processor", |options, name| keep(&mut options.risc.processor, name)),
    joined(&["-mfpu="], "NAME", "ARM: the floating-point unit", |options, name| {
        keep(&mut options.risc.float_unit, name)
    }),
    flag(&["-mthumb"], "ARM: start in Thumb", |options| options.risc.starts_in_thumb = true),
    joined(&["-mimplicit-it="], "WHEN", "ARM: with `always' or `thumb', supply IT blocks", |options, when| {
        options.risc.adds_it_blocks = when == "always" || when == "thumb";
        Ok(())
    }),
    joined(&["-mabi="], "NAME", "RISC-V: lp64, lp64f or lp64d", |options, name| keep(&mut options.risc.abi, name)),
    flag(&["-fpic", "-fPIC"], "RISC-V: `la' goes through the GOT", |options| {
        options.risc.is_position_independent = true
    }),
    flag(&["-fno-pic"], "RISC-V: it does not", |options| options.risc.is_position_independent = false),
    flag(&["-mno-relax"], "RISC-V: keep linkers from shortening the code", |options| options.risc.never_relaxes = true),
    flag(&["-mrelax"], "RISC-V: let them", |options| options.risc.never_relaxes = false),
    // These ask for what is so anyway, or change only warnings.
    flag(
        &["-EL", "-mlittle-endian", "-meabi=5", "-mthumb-interwork", "-march-attr", "-mno-warn-deprecated"],
        "",
        |_| {},
    ),
    joined(&["-mfloat-abi=", "-misa-spec=", "-mpriv-spec="], "", "", |_, _| Ok(())),
];

fn keep(setting: &mut Option<String>, name: &OsStr) -> Result<()> {
    *setting = Some(name.to_string_lossy().into_owned());
    Ok(())
}

pub(crate) const TABLE: Table<Options> = Table {
    dialect: Dialect::Ld,
    groups: &[GENERAL, X86, RISC],
    operand: |options, path| {
        options.tool.inputs.push(path.into());
        Ok(())
    },
};

fn choose(word: &OsStr, yes: &str, no: &str) -> Result<bool> {
    (word == yes || word == no)
        .then_some(word == yes)
        .ok_or_else(|| error!("expected '{yes}' or '{no}', not '{}'", word.display()))
}

impl Options {
    /// Reads the words that the driver was given with `-Wa` or `-Xassembler`.
    pub fn parse(arguments: &[OsString]) -> Result<Options> {
        let mut options = Options::default();
        TABLE.parse(arguments, &mut options)?;
        if let Some(stray) = options.tool.inputs.first() {
            bail!("unrecognized assembler option '{}'", stray.display());
        }
        Ok(options)
    }

    fn map_prefix(&mut self, mapping: &OsStr) -> Result<()> {
        let mut halves = mapping.as_bytes().splitn(2, |&byte| byte == b'=').map(Vec::from);
        let pair = halves.next().zip(halves.next()).ok_or_else(|| error!("--debug-prefix-map needs OLD=NEW"))?;
        self.debug_prefix_map.0.push(pair);
        Ok(())
    }

    /// `path` as debug information is to record it.
    pub(crate) fn debug_path(&self, path: &[u8]) -> Vec<u8> {
        self.debug_prefix_map.apply(OsStr::from_bytes(path).as_ref()).into_os_string().into_vec()
    }

    pub(crate) fn debug_folder(&self) -> Vec<u8> {
        self.debug_path(&std::env::current_dir().unwrap_or_default().into_os_string().into_vec())
    }
}
