//! Random expressions must have the same value when the parser folds them, when the optimizer does, and when the
//! processor works them out. The optimizer's IR for them must also read back as it was printed.

mod seeds;

use fastrand::Rng;
use libtest_mimic::{Arguments, Failed, Trial};
use std::process::Command;

const QUARTET: &str = env!("CARGO_BIN_EXE_quartet");
const EXPRESSIONS: usize = 100;

const INTEGERS: &[&str] = &[
    "_Bool",
    "char",
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "unsigned long",
    "long long",
    "unsigned long long",
    "widest",
    "unsigned _BitInt(37)",
    "_BitInt(13)",
];
const FLOATS: &[&str] = &["float", "double", "long double"];

/// With `-fwrapv`, none of these is undefined for any operands. `A`, `B` and `C` are integers, and `X` and `Y` floats.
const INTEGER_FORMS: &[&str] = &[
    "A + B",
    "A - B",
    "A * B",
    "A & B",
    "A | B",
    "A ^ B",
    "-A",
    "~A",
    "!A",
    "A && B",
    "A || B",
    "A ? B : C",
    "A < B",
    "A >= B",
    "A == B",
    "X < Y",
    "X != Y",
    "A << (B & 7)",
    "A >> (B & 7)",
    "(long long)A >> (B & 63)",
    "(unsigned long long)A << (B & 63)",
    "A / ((B & 1023) + 1)",
    "A % ((B & 1023) + 1)",
    "A / (-2 - (B & 1023))",
    "A % (-2 - (B & 1023))",
    "(unsigned long long)A / (B | 1)",
    "(long long)((double)(int)A / 8)",
    "__builtin_popcountll(A)",
    "__builtin_clzll(A | 1)",
    "__builtin_ctz(A | 1 << 30)",
    "__builtin_bswap32(A)",
];
const FLOAT_FORMS: &[&str] = &["X + Y", "X - Y", "X * Y", "X / (A | 1)", "-X", "A", "A ? X : Y"];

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
    libtest_mimic::run(&Arguments::from_args(), seeds::chosen_or(0..5).map(trial).collect()).exit();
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
        let mut command = Command::new(QUARTET);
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
        check_text(&std::fs::read_to_string(folder.path().join("dump"))?)?;
    }
    Ok(())
}

/// A dump has each function as IR text, indented between braces.
fn check_text(dump: &str) -> Result<(), Failed> {
    let functions: Vec<&str> = dump.split(";; Function ").skip(1).collect();
    assert!(functions.len() > EXPRESSIONS / 2);
    for function in functions {
        let lines = function.lines().skip(1).filter(|line| !["", "{", "}"].contains(line));
        let text: String = lines.map(|line| format!("{}\n", line.trim())).collect();
        // The parser numbers slots in order, while the printer leaves a gap for each that is no longer used.
        let slots = text.lines().filter(|line| line.starts_with("slot")).filter_map(|line| line.split(' ').next());
        let text = slots.enumerate().fold(text.clone(), |text, (index, slot)| {
            text.replace(&format!("{slot} "), &format!("slot{index} "))
                .replace(&format!("{slot}:"), &format!("slot{index}:"))
        });
        let mut names = ir::text::Names::default();
        let again = ir::text::print(&ir::text::parse(&text, &mut names)?[0], &names);
        if let Some((before, after)) = text.lines().zip(again.lines()).find(|(before, after)| *before != after.trim()) {
            return Err(format!("the IR `{before}` reads back as `{after}`").into());
        }
        assert_eq!(text.lines().count(), again.lines().count());
    }
    Ok(())
}

struct Generator {
    random: Rng,
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Half are near a power of two, where mistakes show.
    fn number(&mut self) -> u64 {
        let (any, power) = (self.random.u64(..), 1_u64 << self.pick(&[0, 7, 8, 15, 24, 31, 32, 53, 63]));
        self.pick(&[any, any >> 40, any | !0xff, power, power - 1, power + 1, power.wrapping_neg()])
    }

    fn expression(&mut self, is_float: bool, depth: u32) -> String {
        let ty = self.pick(if is_float { FLOATS } else { INTEGERS });
        if depth == 0 {
            return format!("V({ty}, (long long){:#x})", self.number());
        }
        let form = self.pick(if is_float { FLOAT_FORMS } else { INTEGER_FORMS });
        let piece = |letter: char| match letter {
            'A'..='C' => self.expression(false, depth - 1),
            'X' | 'Y' => self.expression(true, depth - 1),
            _ => letter.into(),
        };
        format!("(({ty})({}))", form.chars().map(piece).collect::<String>())
    }
}
