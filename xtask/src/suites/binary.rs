//! The assembler, the linker and the tools that work on their outputs.

use crate::bench::{Bench, Peer, command, entrants};
use crate::race::Table;
use crate::shell;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

const LINKERS: &[Peer] =
    &[("wild", &["wild"]), ("mold", &["mold"]), ("lld", &["ld.lld", "ld.lld-19"]), ("GNU ld", &["ld.bfd"])];

/// Each tool with its peer, and its arguments. `OUTPUT` is a new file, and the rest are the C library's.
const TOOLS: &[(&[&str], &str)] = &[
    (&["ar"], "t libc.a"),
    (&["nm"], "crt1.o"),
    (&["nm"], "libc.a"),
    (&["size"], "crt1.o"),
    (&["size"], "libc.a"),
    (&["readelf"], "-aW crt1.o"),
    (&["readelf"], "-aW libc.so.6"),
    (&["objdump"], "-d crt1.o"),
    (&["objdump"], "-d libc.so.6"),
    (&["strip"], "-g -o OUTPUT libc.a"),
    (&["objcopy"], "libc.so.6 OUTPUT"),
];

/// These have no version for each target.
const HOST_TOOLS: &[(&[&str], &str)] = &[(&["file"], "libc.so.6"), (&["ldd"], "libm.so.6")];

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
    let (driver, linkers) = (&bench.tools("cc", &[])?[0].path, bench.tools("ld", LINKERS)?);
    let mut row = |label: &str, objects: &[PathBuf], options: &str| {
        let mut show = command(driver, ["-###", "-o"]);
        let script = show.arg(bench.path("output")).args(objects).args(options.split_whitespace()).output()?.stderr;
        let script = String::from_utf8(script)?;
        let words = script.lines().last().context("-### showed no linker command")?.split_whitespace().skip(1);
        table.row(label, entrants(&linkers, |linker| vec![command(linker, words.clone())]))
    };
    for source in bench.with_hello() {
        let objects = bench.through_gcc(source, &["-c", "-fPIC"], "o")?;
        for (label, options) in [("", "-lm"), (", static", "-lm -static"), (", shared", "-lm -shared")] {
            row(&format!("{}{label}", source.program.name), &objects, options)?;
        }
    }
    match shell::find("llvm-config-19").filter(|_| bench.target.is_none()) {
        Some(config) => {
            let archives =
                shell::output(&mut command(&config, ["--link-static", "--libfiles", "all-targets", "passes"]))?;
            let whole = format!("-Wl,--whole-archive {archives} -Wl,--no-whole-archive -Wl,--no-gc-sections");
            let options = format!("{whole} -Wl,--unresolved-symbols=ignore-all -lstdc++ -lm -lz");
            row("LLVM, whole archives", &bench.through_gcc(&bench.hello, &["-c"], "o")?, &options)?;
        }
        None => println!("\nLLVM's archives are not installed, and are left out."),
    }
    table.finish()
}

pub fn tools(bench: &Bench) -> Result<()> {
    let (mut table, output) = (Table::start("The binary tools"), bench.path("output").display().to_string());
    for &(names, arguments) in TOOLS.iter().chain(HOST_TOOLS.iter().filter(|_| bench.target.is_none())) {
        let locate = |word: &str| match word {
            "OUTPUT" => Ok(output.clone()),
            _ if word.contains('.') => {
                let mut query = command(bench.for_target("gcc").as_ref(), [format!("-print-file-name={word}")]);
                shell::output(&mut query).map(|path| path.trim().to_owned())
            }
            _ => Ok(word.into()),
        };
        let words: Vec<String> = arguments.split(' ').map(locate).collect::<Result<_>>()?;
        let tools = bench.tools(names[0], &[("the usual tool", names)])?;
        table.row(&format!("`{} {arguments}`", names[0]), entrants(&tools, |tool| vec![command(tool, &words)]))?;
    }
    let archivers = bench.tools("ar", &[("the usual tool", &["ar"])])?;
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
