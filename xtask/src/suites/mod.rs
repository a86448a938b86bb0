//! What is timed: one function for each table.

mod binary;
mod compiler;
mod whole;

use crate::bench::Bench;
use anyhow::Result;

pub struct Suite {
    pub name: &'static str,
    pub summary: &'static str,
    pub run: fn(&Bench) -> Result<()>,
}

pub const SUITES: &[Suite] = &[
    Suite { name: "preprocess", summary: "-E and cpp, file by file", run: compiler::preprocess },
    Suite { name: "compile", summary: "-c, file by file", run: compiler::compile },
    Suite { name: "levels", summary: "-Og, -O1, -O3, -Os and -O2 -g, file by file", run: compiler::levels },
    Suite { name: "options", summary: "-M, -fsyntax-only, -S, -g and warnings, file by file", run: compiler::options },
    Suite { name: "headers", summary: "immintrin.h, and a precompiled header", run: compiler::headers },
    Suite { name: "data", summary: "a large initializer, and #embed", run: compiler::data },
    Suite { name: "assemble", summary: "gcc's assembly text to objects", run: binary::assemble },
    Suite { name: "link", summary: "gcc's objects, and LLVM's archives, to a program", run: binary::link },
    Suite { name: "tools", summary: "ar, nm, objdump and the rest, on the C library", run: binary::tools },
    Suite { name: "build", summary: "sources to a program in one command", run: whole::build },
    Suite { name: "commands", summary: "quartet run and quartet explain", run: whole::commands },
    Suite { name: "configure", summary: "./configure && make -j2", run: whole::configure },
    Suite { name: "run", summary: "the compiled programs themselves", run: whole::run },
];
