//! The assembler, the linker and the tools that work on their outputs.

use crate::bench::{Bench, Peer, command, entrants};
use crate::race::Table;
use crate::shell;
use anyhow::{Context, Result};
use std::path::Path;

const LINKERS: &[Peer] =
    &[("wild", &["wild"]), ("mold", &["mold"]), ("lld", &["ld.lld", "ld.lld-19"]), ("GNU ld", &["ld.bfd"])];

/// Each tool with its peer, and its arguments. `OUTPUT` is a new file, and the rest are the C library's.
const TOOLS: &[(&[&str], &str)] = &[
    (&["ar"], "t libc.a"),
    (&["nm"], "crt1.o"),
    (&["nm"], "libc.a"),
    (&["size"], "libc.a"),
    (&["readelf"], "-aW libc.so.6"),
    (&["objdump"], "-d crt1.o"),
    (&["objdump"], "-d libc.so.6"),
    (&["strip"], "-g -o OUTPUT libc.a"),
    (&["objcopy"], "libc.so.6 OUTPUT"),
];

pub fn assemble(bench: &Bench) -> Result<()> {
    let mut table = Table::start(&format!("Assembling the output of gcc {} -g", bench.level));
    let (assemblers, output) = (bench.tools("as", &[("GNU as", &["as"])])?, bench.path("output"));
    for source in &bench.programs {
        let files = bench.through_gcc(source, &["-S"], "s")?;
        let all = |tool: &Path| files.iter().map(|file| command(tool, [file, Path::new("-o"), &output])).collect();
        table.row(source.program.name, entrants(&assemblers, all))?;
    }
    table.finish()
}

pub fn link(bench: &Bench) -> Result<()> {
    let mut table = Table::start("Linking gcc's objects, with debug information");
    let linkers = bench.tools("ld", LINKERS)?;
    for source in bench.with_hello() {
        let objects = bench.through_gcc(source, &["-c", "-fPIC"], "o")?;
        for (label, kind) in [("", "-pie"), (", static", "-static"), (", shared", "-shared")] {
            let mut driver = command(&bench.tools("cc", &[])?[0].path, ["-###", kind, "-o"]);
            let script = driver.arg(bench.path("output")).args(&objects).arg("-lm").output()?.stderr;
            let script = String::from_utf8(script)?;
            let words = script.lines().last().context("-### showed no linker command")?.split_whitespace().skip(1);
            let once = |linker: &Path| vec![command(linker, words.clone())];
            table.row(&format!("{}{label}", source.program.name), entrants(&linkers, once))?;
        }
    }
    table.finish()
}

pub fn tools(bench: &Bench) -> Result<()> {
    let (mut table, output) = (Table::start("The binary tools"), bench.path("output").display().to_string());
    for &(names, arguments) in TOOLS {
        let locate = |word: &str| match word {
            "OUTPUT" => Ok(output.clone()),
            _ if word.contains('.') => {
                let mut query = command(bench.for_target("gcc").as_ref(), [format!("-print-file-name={word}")]);
                shell::output(&mut query).map(|path| path.trim().to_owned())
            }
            _ => Ok(word.into()),
        };
        let words: Vec<String> = arguments.split(' ').map(locate).collect::<Result<_>>()?;
        let tools = bench.tools(names[0], &[("binutils", names)])?;
        table.row(&format!("`{} {arguments}`", names[0]), entrants(&tools, |tool| vec![command(tool, &words)]))?;
    }
    let archivers = bench.tools("ar", &[("binutils", &["ar"])])?;
    for source in &bench.programs {
        let objects = bench.through_gcc(source, &["-c"], "o")?;
        let archive = |tool: &Path| {
            let library = tool.with_added_extension("a");
            vec![command(tool, [Path::new("rcs"), &library].into_iter().chain(objects.iter().map(|object| &**object)))]
        };
        table.row(&format!("`ar rcs` of {}", source.program.name), entrants(&archivers, archive))?;
    }
    table.finish()
}
