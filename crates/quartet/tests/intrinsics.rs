//! Calls every intrinsic on seeded random arguments, and compares the results with those of gcc's build.
//!
//! One program is written from the table. The files in `intrinsics/` cover what is not a row of it.

#[path = "intrinsics/neon.rs"]
mod neon;
mod runner;

use intrinsics::{Intrinsic, Kind};
use libtest_mimic::{Arguments, Failed, Trial};
use runner::{QUARTET, run};
use std::path::Path;
use std::process::Command;
use target::{Cpu, X86_64};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/intrinsics");
const PROGRAMS: &[&str] = &["headers.c", "operators.c", "registers.c", "targets.c"];

/// Each processor brings other recipes or other encodings.
const PROCESSORS: &[(&str, &str)] = &[
    ("sse2", "sse2"),
    ("sse4", "sse4.2 aes pclmul sha"),
    ("avx", "avx aes pclmul f16c"),
    ("avx2", "avx2 fma bmi bmi2 lzcnt sha"),
];

/// How to build and run a program.
struct Machine {
    gcc: &'static str,
    triple: &'static str,
    switches: Vec<String>,
    emulator: &'static [&'static str],
}

fn main() {
    let (mut trials, host) = (neon::trials(), Cpu::named(&X86_64, "native").unwrap());
    for &(processor, features) in PROCESSORS {
        let cpu = features.split(' ').fold(Cpu::baseline(&X86_64), |cpu, name| cpu.switched(&X86_64, name).unwrap());
        let files = PROGRAMS.iter().map(|&name| (name, std::fs::read_to_string(format!("{FOLDER}/{name}")).unwrap()));
        for (name, source) in files.chain([("table", table_program(cpu))]) {
            let switches = features.split(' ').map(|feature| format!("-m{feature}")).collect();
            let machine = Machine { gcc: "gcc", triple: X86_64.triple, switches, emulator: &[] };
            let trial = Trial::test(format!("{processor}/{name}"), move || compare(&source, &machine));
            trials.push(trial.with_ignored_flag(!host.includes(cpu)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn compare(source: &str, machine: &Machine) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("test.c"), source)?;
    let expected = output_of(&mut Command::new(machine.gcc), "-O0", machine, folder.path())?;
    assert!(!expected.is_empty());
    for level in ["-O0", "-O2"] {
        let mut quartet = Command::new(QUARTET);
        let actual = output_of(quartet.arg(format!("--target={}", machine.triple)), level, machine, folder.path())?;
        if actual != expected {
            let wrong: Vec<_> = expected.lines().filter(|&line| !actual.lines().any(|ours| ours == line)).collect();
            return Err(format!("at {level}, these differ from gcc:\n{}", wrong.join("\n")).into());
        }
    }
    Ok(())
}

fn output_of(compiler: &mut Command, level: &str, machine: &Machine, folder: &Path) -> Result<String, Failed> {
    let options = [level, "-Werror=implicit-function-declaration", "-I", FOLDER, "test.c", "-o", "test"];
    run(compiler.args(options).args(&machine.switches).current_dir(folder))?;
    Ok(run(Command::new("env").args(machine.emulator).arg(folder.join("test")))?.output)
}

fn table_program(cpu: Cpu) -> String {
    let is_usable =
        |intrinsic: &Intrinsic| intrinsic.name().starts_with('_') && intrinsic.best_for(&X86_64, cpu).is_some();
    program(&Intrinsic::all(&X86_64).filter(is_usable).collect::<Vec<_>>(), test_function)
}

fn program(intrinsics: &[Intrinsic], test_function: fn(Intrinsic) -> String) -> String {
    let functions: String = intrinsics.iter().map(|&intrinsic| test_function(intrinsic)).collect();
    let calls: String = intrinsics.iter().map(|intrinsic| format!("    RUN(test{});\n", intrinsic.name())).collect();
    format!("#include \"random.h\"\n{functions}int main(void) {{\n{calls}}}\n")
}

/// Calls an intrinsic on variables, and again with constants wherever a scalar is wanted.
fn test_function(intrinsic: Intrinsic) -> String {
    let (name, parameters) = (intrinsic.name(), intrinsic.parameters());
    let mut text = format!("static void test{name}(void) {{\n");
    for (index, &kind) in parameters.iter().enumerate() {
        text += &format!("    {} x{index};\n    {}(x{index});\n", c_type(kind), filler(name, kind));
    }
    let has_scalars = parameters.iter().any(|kind| !matches!(kind, Kind::Vector { .. } | Kind::Pointer { .. }));
    for round in 0..if has_scalars { 4 } else { 1 } {
        let arguments: Vec<_> =
            (0..).zip(parameters).map(|(index, &kind)| argument(name, kind, index, round)).collect();
        let call = format!("{name}({})", arguments.join(", "));
        text += &match intrinsic.result() {
            Kind::Void => format!("    {call};\n    MIX(memory);\n"),
            _ if name.contains("undefined") || name.contains("rdtsc") => {
                format!("    mix_size(sizeof {call}), {call};\n")
            }
            _ if name.contains("_cast") && name.ends_with("256") && name.contains("128_") => {
                format!("    MIX(_mm256_castsi256_si128((__m256i){call}));\n")
            }
            _ => format!("    MIX({call});\n"),
        };
    }
    text + "}\n"
}

fn c_type(kind: Kind) -> String {
    match kind {
        Kind::Integer { size, signed } => format!("{}int{}_t", if signed { "" } else { "u" }, 8 * size),
        Kind::Float { size } => if size == 4 { "float" } else { "double" }.into(),
        Kind::Vector { size: 8, .. } => "__m64".into(),
        Kind::Vector { size, is_float: false, .. } => format!("__m{}i", 8 * u32::from(size)),
        Kind::Vector { size, lane, .. } => format!("__m{}{}", 8 * u32::from(size), if lane == 4 { "" } else { "d" }),
        Kind::Pointer { .. } => "void *".into(),
        _ => "int".into(),
    }
}

/// Which NaN comes out of arithmetic depends on the order of the operands, which a compiler may choose.
fn filler(name: &str, kind: Kind) -> &'static str {
    let minds_nans = ["_cmp", "_min", "_max"].iter().any(|part| name.contains(part));
    match kind {
        Kind::Vector { lane: 4, is_float: true, .. } if minds_nans => "ANY_FLOATS",
        Kind::Vector { is_float: true, .. } if minds_nans => "ANY_DOUBLES",
        Kind::Float { size: 4 } | Kind::Vector { lane: 4, is_float: true, .. } => "FLOATS",
        Kind::Float { .. } | Kind::Vector { is_float: true, .. } => "DOUBLES",
        Kind::Pointer { .. } => "ADDRESS",
        Kind::Count => "COUNT",
        _ => "BITS",
    }
}

fn argument(name: &str, kind: Kind, index: i64, round: usize) -> String {
    match kind {
        _ if name.ends_with("xgetbv") => "0".into(),
        Kind::Immediate => ([0x1b, 0xe5, 0x42, 0x0c][round] % immediate_limit(name)).to_string(),
        Kind::Count if round > 0 => [0, 3, 17, 200][round].to_string(),
        Kind::Integer { .. } | Kind::Float { .. } if round == 1 || round == 2 && index % 2 == 0 => {
            (7 * index - 101).to_string()
        }
        _ => format!("x{index}"),
    }
}

/// gcc refuses an immediate with bits that the instruction would ignore.
fn immediate_limit(name: &str) -> u32 {
    let has = |part| name.contains(part);
    let bits = if name.starts_with("_mm256") { 256 } else { 128 >> u32::from(has("_pi16")) };
    let lane =
        ["8", "16", "32", "64"].into_iter().find(|size| name.ends_with(size)).map_or(32, |size| size.parse().unwrap());
    match () {
        () if has("f128_") && !has("permute") || has("cti128") || has("rti128") => 2,
        () if has("_extract_") || has("_insert_") && !has("_ps") => bits / lane,
        () if has("_blend_pd") || has("_permute_pd") || has("_shuffle_pd") => 1 << (bits / 64),
        () if has("_blend_ps") || has("_blend_epi32") => 1 << (bits / 32),
        () if has("_m_pextrw") || has("_m_pinsrw") => 4,
        () if has("alignr") => 20,
        () if has("rnds4") || has("prefetch") => 4,
        () if has("_round_") => 16,
        () if has("_cmp_") => 32,
        () => 256,
    }
}
