//! objdump's command line.

use super::decode::Syntax;
use crate::demangle::Spelling;
use base::options::{Row, flag, joined, value};
use base::{Result, bail};
use binary::{Command, number};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

/// The parts of a dump, in the order they are printed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Member,
    File,
    Private,
    Sections,
    Symbols,
    DynamicSymbols,
    Relocations,
    DynamicRelocations,
    Contents,
    Disassembly,
}

#[derive(Default)]
pub struct Objdump {
    pub files: Vec<PathBuf>,
    pub parts: Vec<Part>,
    pub sections: Vec<OsString>,
    pub found_section: bool,
    pub start: u64,
    pub stop: Option<u64>,
    /// The one function to disassemble.
    pub function: Option<OsString>,
    pub data_as_code: bool,
    pub zeros: bool,
    pub no_bytes: bool,
    pub no_addresses: bool,
    pub bytes_per_line: Option<usize>,
    pub lines: bool,
    pub source: bool,
    pub special: bool,
    pub wide: bool,
    pub spelling: Spelling,
    pub syntax: Syntax,
}

impl binary::Settings for Objdump {
    fn files(&mut self) -> &mut Vec<PathBuf> {
        &mut self.files
    }
}

const HEADERS: [Part; 6] = [Part::Member, Part::File, Part::Private, Part::Sections, Part::Symbols, Part::Relocations];

const PARTS: &[Row<Objdump>] = &[
    flag(&["-a", "--archive-headers"], "Show archive members' headers", |s| s.parts.push(Part::Member)),
    flag(&["-f", "--file-headers"], "Show the file header", |s| s.parts.push(Part::File)),
    flag(&["-p", "--private-headers"], "Show segments and dynamic information", |s| s.parts.push(Part::Private)),
    flag(&["-h", "--section-headers", "--headers"], "Show the sections", |s| s.parts.push(Part::Sections)),
    flag(&["-x", "--all-headers"], "Same as -a -f -p -h -t -r", |s| s.parts.extend(HEADERS)),
    flag(&["-t", "--syms"], "Show the symbols", |s| s.parts.push(Part::Symbols)),
    flag(&["-T", "--dynamic-syms"], "Show the dynamic symbols", |s| s.parts.push(Part::DynamicSymbols)),
    flag(&["-r", "--reloc"], "Show the relocations", |s| s.parts.push(Part::Relocations)),
    flag(&["-R", "--dynamic-reloc"], "Show the dynamic relocations", |s| s.parts.push(Part::DynamicRelocations)),
    flag(&["-s", "--full-contents"], "Show the sections' bytes", |s| s.parts.push(Part::Contents)),
    flag(&["-d", "--disassemble"], "Disassemble the code", |s| s.parts.push(Part::Disassembly)),
    joined(&["--disassemble="], "SYMBOL", "Disassemble one function", |s, name| {
        s.listing().function = Some(name.into());
        Ok(())
    }),
    flag(&["-D", "--disassemble-all"], "Disassemble data too", |s| s.listing().data_as_code = true),
    flag(&["-S", "--source"], "Disassemble, with the source text", |s| s.listing().source = true),
    joined(&["-W", "--dwarf"], "", "", |_, _| bail!("dumping debug information is not supported")),
];

const MANNER: &[Row<Objdump>] = &[
    value(&["-j", "--section"], "NAME", "Show only this section", |s, name| {
        s.sections.push(name.into());
        Ok(())
    }),
    value(&["--start-address"], "ADDRESS", "Start here", |s, word| number(word).map(|at| s.start = at)),
    value(&["--stop-address"], "ADDRESS", "Stop here", |s, word| number(word).map(|at| s.stop = Some(at))),
    flag(&["-l", "--line-numbers"], "Name each instruction's file and line", |s| s.lines = true),
    flag(&["-C", "--demangle"], "Show C++ and Rust names as in the source", |s| s.spelling = Spelling::Demangled),
    joined(&["--demangle="], "STYLE", "", |s, _| {
        s.spelling = Spelling::Demangled;
        Ok(())
    }),
    value(&["-M", "--disassembler-options"], "att|intel", "Choose the x86 syntax", Objdump::set_syntax),
    flag(&["-w", "--wide"], "Let lines run past 80 columns", |s| s.wide = true),
    flag(&["-z", "--disassemble-zeroes"], "Do not skip runs of zeros", |s| s.zeros = true),
    flag(&["--no-show-raw-insn"], "Leave out instructions' bytes", |s| s.no_bytes = true),
    flag(&["--show-raw-insn"], "", |s| s.no_bytes = false),
    flag(&["--no-addresses"], "Leave out addresses", |s| s.no_addresses = true),
    value(&["--insn-width"], "COUNT", "Show this many bytes on a line", |s, word| {
        number(word).map(|count| s.bytes_per_line = Some(count.clamp(1, 64) as usize))
    }),
    flag(&["--special-syms"], "Show the assembler's mapping symbols too", |s| s.special = true),
];

pub const OBJDUMP: Command<Objdump> = Command {
    name: "objdump",
    usage: "OPTIONS [FILE...]",
    help: &["-H"],
    version: &["-v", "-V"],
    options: &[PARTS, MANNER],
};

impl Objdump {
    fn listing(&mut self) -> &mut Objdump {
        self.parts.push(Part::Disassembly);
        self
    }

    fn set_syntax(&mut self, words: &OsStr) -> Result<()> {
        for word in words.to_string_lossy().split(',') {
            match word {
                "att" | "att-mnemonic" => self.syntax = Syntax::Gnu,
                "intel" | "intel-mnemonic" => self.syntax = Syntax::Intel,
                _ => bail!("the disassembler option '{word}' is not supported"),
            }
        }
        Ok(())
    }

    pub fn shows(&self, part: Part) -> bool {
        self.parts.contains(&part)
    }

    pub fn selects(&self, section: &[u8]) -> bool {
        self.sections.is_empty() || self.sections.iter().any(|name| name.as_encoded_bytes() == section)
    }
}
