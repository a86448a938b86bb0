//! The compiler, one file at a time.

use crate::bench::{Bench, CLANG, GCC, Tool, command, entrants};
use crate::race::Table;
use crate::shell;
use anyhow::Result;
use std::path::Path;

const LARGE: usize = 50 << 20;

pub fn preprocess(bench: &Bench) -> Result<()> {
    let mut table = Table::start("Preprocessing, file by file");
    file_by_file(bench, &mut table, &bench.compilers()?, &[&bench.level, "-E"], "")?;
    file_by_file(bench, &mut table, &bench.tools("cpp", &[("gcc", &["cpp"])])?, &[&bench.level], ", `cpp`")?;
    table.finish()
}

pub fn compile(bench: &Bench) -> Result<()> {
    let mut table = Table::start(&format!("Compiling at {}, file by file", bench.level));
    file_by_file(bench, &mut table, &bench.compilers()?, &[&bench.level, "-c"], "")?;
    table.finish()
}

pub fn levels(bench: &Bench) -> Result<()> {
    let variants = ["-c -Og", "-c -O1", "-c -O3", "-c -Os", "-c -O2 -g"];
    each_variant(bench, "Compiling at the other levels, file by file", &variants)
}

/// tcc has only some of these.
pub fn options(bench: &Bench) -> Result<()> {
    let variants = ["-M", "-fsyntax-only", "-S", "-c -g", "-c -Wall -Wextra"];
    each_variant(bench, &format!("Other ways to compile at {}, file by file", bench.level), &variants)
}

fn each_variant(bench: &Bench, title: &str, variants: &[&str]) -> Result<()> {
    let (mut table, compilers) = (Table::start(title), bench.tools("cc", &[CLANG, GCC])?);
    for variant in variants {
        let options: Vec<&str> = std::iter::once(&*bench.level).chain(variant.split(' ')).collect();
        file_by_file(bench, &mut table, &compilers, &options, &format!(", `{variant}`"))?;
    }
    table.finish()
}

fn file_by_file(bench: &Bench, table: &mut Table, compilers: &[Tool], options: &[&str], label: &str) -> Result<()> {
    let output = bench.path("output");
    for source in &bench.programs {
        let one = |compiler: &Path, file: &str| source.compiler(compiler, &[options, &[file]].concat(), &output);
        let all = |compiler: &Path| source.files.iter().map(|file| one(compiler, file)).collect();
        table.row(&format!("{}{label}", source.program.name), entrants(compilers, all))?;
    }
    Ok(())
}

fn compile_once(bench: &Bench, compiler: &Path, file: &Path) -> std::process::Command {
    let mut compile = command(compiler, [&bench.level, "-c", "-o"]);
    compile.arg(bench.path("output")).arg(file);
    compile
}

pub fn headers(bench: &Bench) -> Result<()> {
    let (mut table, compilers) =
        (Table::start("Compiling a short file with large headers"), bench.tools("cc", &[CLANG, GCC])?);
    if bench.target.is_none() {
        let file = bench
            .input("vector.c", "#include <immintrin.h>\n__m128i twice(__m128i x) { return _mm_add_epi32(x, x); }\n")?;
        table.row("immintrin.h", entrants(&compilers, |compiler| vec![compile_once(bench, compiler, &file)]))?;
    }
    let names =
        "fcntl math netdb pthread regex signal stdio stdlib string sys/socket sys/stat time unistd wchar".split(' ');
    let text: String = names.map(|name| format!("#include <{name}.h>\n")).collect();
    let header_for = |compiler: &Path| format!("{}.h", compiler.file_name().unwrap_or_default().display());
    for compiler in &compilers {
        let header = bench.input(&header_for(&compiler.path), &text)?;
        shell::output(
            command(&compiler.path, [&bench.level, "-o"]).arg(header.with_added_extension("gch")).arg(header),
        )?;
    }
    let file = bench.input("greet.c", "int main(void) { return puts(\"hello\"); }\n")?;
    let with_header = |compiler: &Path| {
        let mut compile = compile_once(bench, compiler, &file);
        compile.arg("-include").arg(bench.path(&header_for(compiler)));
        vec![compile]
    };
    table.row("a precompiled header", entrants(&compilers, with_header))?;
    table.finish()
}

/// Only clang has `#embed`.
pub fn data(bench: &Bench) -> Result<()> {
    let mut table = Table::start("Compiling 50 MB of data");
    let byte = |index: usize| (index.wrapping_mul(2_654_435_761) >> 13) as u8;
    let numbers: String = (0..LARGE / 5).map(|index| format!("0x{:02x},", byte(index))).collect();
    bench.input("data.bin", (0..LARGE).map(byte).collect::<Vec<u8>>())?;
    for (label, contents, compilers) in [
        ("an initializer", &*numbers, bench.compilers()?),
        ("`#embed`", "#embed \"data.bin\"", bench.tools("cc", &[CLANG])?),
    ] {
        let file = bench.input("data.c", format!("const unsigned char data[] = {{\n{contents}\n}};\n"))?;
        table.row(label, entrants(&compilers, |compiler| vec![compile_once(bench, compiler, &file)]))?;
    }
    table.finish()
}
