//! Random expressions must have the same value when the parser folds them, when the optimizer does, and when the
//! processor works them out. Their IR is varied, so it serves [`read_back`] too.

mod expressions;
mod read_back;
#[path = "../runner/mod.rs"]
mod runner;

use expressions::Generator;
use fastrand::Rng;
use libtest_mimic::{Arguments, Failed, Trial};
use std::process::Command;

const EXPRESSIONS: usize = 100;

/// Each expression is a macro of the macro `V`, which makes a value of a type: a constant, or an object that holds it.
const PRELUDE: &str = "
#ifdef __SIZEOF_INT128__
typedef __int128 widest;
#else
typedef long long widest;
#endif
#define CONSTANT(type, value) ((type)value)
#define KNOWN(type, value) ((type){(type)value})
#define HIDDEN(type, value) ((volatile type){(type)value})
#define SAME(a, b) ((a) == (b) || ((a) != (a) && (b) != (b)))
#define CHECK(name, E) \\
    static typeof(E(CONSTANT)) name##_folded = E(CONSTANT); \\
    __attribute__((noinline)) static int name(void) { \\
        volatile typeof(name##_folded) known = E(KNOWN), hidden = E(HIDDEN); \\
        return SAME(name##_folded, hidden) && SAME(known, hidden) ? 0 : __builtin_printf(\"%s\\n\", #name); \\
    }
";

fn main() {
    let trial = |seed: u64| {
        let triple = target::ALL[seed as usize % target::ALL.len()].triple;
        Trial::test(format!("seed {seed} on {triple}"), move || test(seed, triple))
    };
    libtest_mimic::run(&Arguments::from_args(), runner::seeds_or(0..5).map(trial).collect()).exit();
}

fn test(seed: u64, triple: &str) -> Result<(), Failed> {
    let (folder, mut generator) = (tempfile::tempdir()?, Generator { random: Rng::with_seed(seed) });
    let expressions: Vec<String> = (0..EXPRESSIONS).map(|index| generator.expression(index % 4 == 0, 3)).collect();
    let (mut program, mut calls) = (PRELUDE.to_owned(), String::new());
    for (index, expression) in expressions.iter().enumerate() {
        program += &format!("#define E{index}(V) {expression}\nCHECK(e{index}, E{index})\n");
        calls += &format!("e{index}();");
    }
    std::fs::write(folder.path().join("folding.c"), format!("{program}int main(void) {{ {calls} }}\n"))?;
    for level in ["-O0", "-O2"] {
        let mut command = Command::new(runner::QUARTET);
        command.args([
            "run",
            "--target",
            triple,
            level,
            "-std=c2x",
            "-fwrapv",
            "-w",
            "-fdump-tree-optimized=dump",
            "folding.c",
        ]);
        let output = command.current_dir(&folder).output()?;
        if let Some(name) = str::from_utf8(&output.stdout)?.lines().next() {
            return Err(format!("at {level}, these differ: {}", expressions[name[1..].parse::<usize>()?]).into());
        } else if !output.status.success() {
            return Err(format!("{level}: {}: {}", output.status, String::from_utf8_lossy(&output.stderr)).into());
        }
        read_back::check(&std::fs::read_to_string(folder.path().join("dump"))?, EXPRESSIONS / 2)?;
    }
    Ok(())
}
