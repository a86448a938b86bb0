//! What a command line asks to have done to a file.

use super::names::Names;
use base::{HashMap, Result, bail};
use binary::elf::*;
use std::ffi::OsStr;
use std::path::PathBuf;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Strip {
    #[default]
    Nothing,
    Debug,
    /// Debug information, and the symbols that linking does not need.
    Unneeded,
    All,
    /// The contents of everything but the debug information.
    AllButDebug,
}

/// Which local symbols go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Discard {
    CompilerLabels,
    All,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DebugSections {
    Compressed(CompressionType),
    Plain,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Elf { machine: Machine, is_64: bool },
    Binary,
    IntelHex,
}

/// A section's name, and what an option says about it.
pub type PerSection<T> = Vec<(Vec<u8>, T)>;

#[derive(Default)]
pub struct Plan {
    pub files: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub input_format: Option<Format>,
    pub output_format: Option<Format>,
    pub preserve_times: bool,
    pub real_stamps: bool,
    pub gap_fill: Option<u8>,
    pub pad_to: u64,

    pub strip: Strip,
    pub debug_sections: Option<DebugSections>,
    pub debug_link: Option<PathBuf>,
    pub remove_sections: Names,
    pub only_sections: Names,
    pub keep_sections: Names,
    pub remove_relocations: Names,
    pub add_sections: PerSection<PathBuf>,
    pub update_sections: PerSection<PathBuf>,
    pub dump_sections: PerSection<PathBuf>,
    pub rename_sections: PerSection<Vec<u8>>,
    pub section_flags: Vec<(Names, SectionProperties)>,
    pub section_alignments: Vec<(Names, u64)>,

    pub discard: Option<Discard>,
    /// Whether the names of symbols are patterns, as those of sections always are.
    pub wildcards: bool,
    pub keep_file_symbols: bool,
    pub localize_hidden: bool,
    pub weaken_all: bool,
    pub keep_symbols: Names,
    pub strip_symbols: Names,
    pub localize_symbols: Names,
    pub keep_global_symbols: Names,
    pub globalize_symbols: Names,
    pub weaken_symbols: Names,
    pub rename_symbols: HashMap<Vec<u8>, Vec<u8>>,
    pub symbol_prefix: Vec<u8>,
}

impl binary::Settings for Plan {
    fn files(&mut self) -> &mut Vec<PathBuf> {
        &mut self.files
    }
}

impl Format {
    pub fn named(name: &OsStr) -> Result<Format> {
        let elf = |machine, is_64| Format::Elf { machine, is_64 };
        Ok(match name.as_encoded_bytes() {
            b"binary" => Format::Binary,
            b"ihex" => Format::IntelHex,
            b"elf64-x86-64" => elf(EM_X86_64, true),
            b"elf32-i386" => elf(EM_386, false),
            b"elf32-littlearm" => elf(EM_ARM, false),
            b"elf64-littleaarch64" => elf(EM_AARCH64, true),
            b"elf64-littleriscv" => elf(EM_RISCV, true),
            _ => bail!("the format '{}' is not supported", name.display()),
        })
    }
}

/// What `--set-section-flags` can say.
#[derive(Clone, Copy)]
pub struct SectionProperties {
    pub flags: SectionFlags,
    pub has_contents: bool,
    /// `noload`: a raw image leaves it out.
    pub is_withheld: bool,
}

impl SectionProperties {
    /// The flags that a section loses unless they are given again.
    pub const CHANGEABLE: SectionFlags =
        SHF_WRITE.with(SHF_ALLOC).with(SHF_EXECINSTR).with(SHF_EXCLUDE).with(SHF_MERGE).with(SHF_STRINGS);

    pub fn parse(words: &[u8]) -> Result<SectionProperties> {
        let mut properties = SectionProperties { flags: SHF_WRITE, has_contents: false, is_withheld: false };
        for word in words.to_ascii_lowercase().split(|&byte| byte == b',') {
            match word {
                b"alloc" => properties.flags |= SHF_ALLOC,
                b"code" => properties.flags |= SHF_EXECINSTR,
                b"exclude" => properties.flags |= SHF_EXCLUDE,
                b"readonly" => properties.flags = properties.flags.without(SHF_WRITE),
                b"noload" => properties.is_withheld = true,
                b"load" | b"contents" => properties.has_contents = true,
                b"data" | b"rom" | b"debug" | b"share" => {}
                _ => bail!("unrecognized section flag '{}'", word.escape_ascii()),
            }
        }
        Ok(properties)
    }
}
