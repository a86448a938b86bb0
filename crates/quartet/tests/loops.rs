//! Random loops over arrays, which must give the same results vectorized as at -O0. They have odd lengths, mixed
//! widths and arrays that overlap. `QUARTET_SEEDS=100..200` runs other seeds.

mod runner;

use fastrand::Rng;
use libtest_mimic::{Arguments, Failed, Trial};
use runner::{QUARTET, run};
use std::process::Command;

const KERNELS: usize = 24;
const HOST: &[&str] = &[];
const AARCH64: &[&str] = &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"];

/// Options, and what runs the result.
const BUILDS: &[(&str, &[&str])] = &[
    ("-O2", HOST),
    ("-O3", HOST),
    ("-O3 -g -march=x86-64-v2", HOST),
    ("-O3 -march=x86-64-v3", &["qemu-x86_64", "-cpu", "max"]),
    ("-O3 -ffp-contract=off --target=aarch64-linux-gnu", AARCH64),
];

fn main() {
    let trials = runner::seeds_or(0..4).map(|seed| Trial::test(format!("seed {seed}"), move || test(seed)));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn test(seed: u64) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let (source, program) = (folder.path().join("loops.c"), folder.path().join("loops"));
    std::fs::write(
        &source,
        Generator { random: Rng::with_seed(seed), arrays: Vec::new(), indices: Vec::new() }.program(),
    )?;
    let output_of = |options: &str, runner: &[&str]| -> Result<(String, String), Failed> {
        let mut build = Command::new(QUARTET);
        let remarks =
            run(build.args(options.split(' ')).args(["-w", "-fopt-info-vec", "-o"]).args([&program, &source]))?
                .messages;
        Ok((run(Command::new("env").args(runner).arg(&program))?.output, remarks))
    };
    let expected = output_of("-O0", HOST)?.0;
    for (options, runner) in BUILDS {
        let outcome = output_of(options, runner).and_then(|(output, remarks)| {
            match output.lines().zip(expected.lines()).find(|(ours, theirs)| ours != theirs) {
                Some((ours, _)) => Err(format!("a wrong result from {ours}").into()),
                None if !remarks.contains("optimized: loop vectorized") => Err("nothing was vectorized".into()),
                None => Ok(()),
            }
        });
        if let Err(fault) = outcome {
            return Err(
                format!("{options} {}/loops.c: {}", folder.keep().display(), fault.message().unwrap_or("")).into()
            );
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
struct Type {
    name: &'static str,
    /// 0 for a float.
    bits: u32,
}

const TYPES: [Type; 10] = [
    Type { name: "int8_t", bits: 8 },
    Type { name: "uint8_t", bits: 8 },
    Type { name: "int16_t", bits: 16 },
    Type { name: "uint16_t", bits: 16 },
    Type { name: "int32_t", bits: 32 },
    Type { name: "uint32_t", bits: 32 },
    Type { name: "int64_t", bits: 64 },
    Type { name: "uint64_t", bits: 64 },
    Type { name: "float", bits: 0 },
    Type { name: "double", bits: 0 },
];

const HEADERS: &[&str] = &[
    "for (int i = 0; i < n; i++)",
    "for (int i = 0; i < n; i++)",
    "for (size_t i = 0; i < n; i++)",
    "for (unsigned i = 1; i <= n; i++)",
    "for (long i = 0; i != n; i++)",
    "for (int i = n - 1; i >= 0; i--)",
    "for (size_t i = n; i > 0; i--)",
    "for (uint8_t i = 0; i < n; i++)",
    "for (int i = 0; i < 2 * n; i += 2)",
    "for (int i = 0; i < 4; i++)",
    "for (int i = 0; i < 8; i++)",
    "for (int i = 0; i < 16; i++)",
    "for (int i = 0; i < 64; i++)",
];

/// An integer expression, with the most bits that its magnitude can have.
type Term = (String, u32);

struct Generator {
    random: Rng,
    arrays: Vec<Type>,
    /// How each array is indexed, apart from a constant.
    indices: Vec<usize>,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.random.usize(..limit)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn program(mut self) -> String {
        let kernels: String = (0..KERNELS).map(|number| self.kernel(number)).collect();
        let calls: String = (0..KERNELS).map(|number| format!("    try{number}();\n")).collect();
        format!("{}{kernels}\nint main(void) {{\n{calls}}}\n", include_str!("loops/prelude.h"))
    }

    fn kernel(&mut self, number: usize) -> String {
        let (common, header) = (self.pick(&TYPES), self.pick(HEADERS));
        let likely = [common, common, common, self.pick(&TYPES[..6]), self.pick(&TYPES)];
        self.arrays = (0..3).map(|_| self.pick(&likely)).collect();
        self.indices =
            (0..3).map(|_| if header.contains("+=") { 1 } else { self.pick(&[1, 1, 1, 1, 1, 1, 2, 4]) }).collect();
        let (total, qualifier) = (
            self.pick(&[TYPES[common.bits as usize / 8 % 4 * 2], TYPES[3], TYPES[4], TYPES[5], TYPES[7]]),
            self.below(2),
        );
        let body: String = (0..1 + self.below(3) / 2).map(|_| self.statement(total, header.contains("+="))).collect();
        // A restricted array is kept clear of the others.
        let parameter = |(index, ty): (usize, &Type)| {
            format!("{} *{}a{index}, ", ty.name, if index < qualifier { "restrict " } else { "" })
        };
        let argument = |(index, ty): (usize, &Type)| match index < qualifier {
            true => "own + 8, ".into(),
            false => format!("pool_{} + place(), ", ty.name),
        };
        let over_pools = |action: &dyn Fn(&str, &str) -> String| -> String {
            self.arrays.iter().map(|ty| action(if ty.bits == 0 { "FLOATS" } else { "INTEGERS" }, ty.name)).collect()
        };
        let (first, mix) = (self.arrays[0].name, if self.arrays[0].bits == 0 { "mix_float" } else { "mix" });
        let pointers: String = self.arrays.iter().enumerate().map(argument).collect();
        let locals: String = pointers
            .split_terminator(", ")
            .enumerate()
            .map(|(index, place)| format!("void *p{index} = {place}; "))
            .collect();
        format!(
            "\n__attribute__((noinline)) uint64_t kernel{number}({}int n, int16_t k) {{\n    {} total = k;\n    int last = 0;\n    \
             {header} {{\n{body}    }}\n    return total ^ last;\n}}\n\n\
             UNTESTED void try{number}(void) {{\n    static {first} own[POOL];\n    \
             for (int round = 0; round < sizeof lengths / sizeof *lengths; round++) {{\n        {}\n        \
             for (int i = 0; i < POOL; i++) own[i] = pool_{first}[POOL - 1 - i];\n        {locals}\n        \
             mix(kernel{number}(p0, p1, p2, lengths[round], integer(16)));\n        {}\n        \
             for (int i = 0; i < POOL; i++) {mix}(own[i]);\n    }}\n    \
             printf(\"kernel{number} %llx\\n\", (unsigned long long)sum);\n}}\n",
            self.arrays.iter().enumerate().map(parameter).collect::<String>(),
            total.name,
            over_pools(&|kind, name| format!("FILL({kind}, {name}) ")),
            over_pools(&|kind, name| format!("MIX_{kind}({name}) ")),
        )
    }

    fn statement(&mut self, total: Type, steps_by_two: bool) -> String {
        let (array, depth) = (self.pick(&[0, 0, 0, 1]), 1 + self.below(3) as u32);
        let (term, test) = (self.integer(depth), self.test(1));
        let sum = if total.name == "int32_t" { "(uint32_t)total" } else { "total" };
        let term = if term.1 > 20 && total.bits <= 32 { format!("(uint32_t){}", term.0) } else { term.0 };
        let text = match self.below(12) {
            0 | 1 => format!("total = {sum} {} {term};", self.pick(&["+", "+", "+", "-", "^", "|", "&"])),
            2 => format!("{{ {} t = {term}; if (t {} total) total = t; }}", total.name, self.pick(&["<", ">", ">="])),
            3 => format!("{{ uint32_t t = {term}; if ({test}) total += t; }}"),
            4 if self.below(3) == 0 => format!("a{array}[i] = last = {term};"),
            _ => {
                let fields = if steps_by_two { 2 } else { self.indices[array] };
                let scale = self.indices[array];
                (0..fields)
                    .map(|field| format!("a{array}[{scale} * i + {field}] = {}; ", self.stored(array, depth)))
                    .collect()
            }
        };
        format!("        {text}\n")
    }

    fn stored(&mut self, array: usize, depth: u32) -> String {
        if self.arrays[array].bits == 0 { self.float(depth) } else { self.integer(depth).0 }
    }

    fn element(&mut self, array: usize) -> String {
        let offset = self.pick(&[0, 0, 0, 0, 0, 0, 1, 1, -1, 3, 4]);
        format!("a{array}[{} * (long)i + {offset}]", self.indices[array]).replace("1 * (long)i + 0", "i")
    }

    fn array_where(&mut self, is_wanted: impl Fn(Type) -> bool) -> Option<usize> {
        let suitable: Vec<usize> = (0..self.arrays.len()).filter(|&index| is_wanted(self.arrays[index])).collect();
        (!suitable.is_empty()).then(|| self.pick(&suitable))
    }

    fn test(&mut self, depth: u32) -> String {
        let relation = self.pick(&["<", ">", "<=", ">=", "==", "!="]);
        match self.below(6) {
            0 if depth > 0 => format!("({} {} {})", self.test(0), self.pick(&["&", "|", "&&", "||"]), self.test(0)),
            1 if self.array_where(|ty| ty.bits == 0).is_some() => {
                format!("({} {relation} {})", self.float(0), self.float(0))
            }
            _ => format!("({} {relation} {})", self.integer(depth).0, self.integer(0).0),
        }
    }

    fn float(&mut self, depth: u32) -> String {
        match (self.below(7), self.array_where(|ty| ty.bits == 0)) {
            (0..4, _) if depth > 0 => {
                format!("({} {} {})", self.float(depth - 1), self.pick(&["+", "-", "*", "/"]), self.float(depth - 1))
            }
            (4, _) if depth > 0 => {
                format!("({}({}))", self.pick(&["-", "__builtin_fabsf", "(double)", "(float)"]), self.float(depth - 1))
            }
            (5, _) if depth > 0 => {
                format!("({{ __auto_type x = {}; {} ? x : 2; }})", self.float(depth - 1), self.test(0))
            }
            (6, _) | (_, None) => format!("({})(int32_t){}", self.pick(&["float", "double"]), self.integer(0).0),
            (_, Some(array)) => self.element(array),
        }
    }

    fn leaf(&mut self) -> Term {
        match (self.below(10), self.array_where(|ty| ty.bits > 0)) {
            (0..7, Some(array)) => (self.element(array), self.arrays[array].bits),
            (0..4 | 7, _) => ("(int)i".into(), 8),
            (8, _) => ("k".into(), 16),
            _ => Some(self.pick(&[1i32, 3, 7, 100, 127, 128, 255, 256, 32767, 65535, -1, -128, -300]))
                .map(|number| (format!("({number})"), number.unsigned_abs().ilog2() + 1))
                .unwrap(),
        }
    }

    /// Arithmetic that could overflow is made unsigned.
    fn integer(&mut self, depth: u32) -> Term {
        if depth == 0 {
            return self.leaf();
        }
        let ((left, first), (right, second)) = (self.integer(depth - 1), self.integer(depth / 2));
        let (wider, count) = (first.max(second), self.below(first.clamp(2, 32) as usize - 1) + 1);
        let safe = |bits: u32| match bits {
            ..=30 => ("", bits),
            _ if wider > 32 => ("(uint64_t)", 64),
            _ => ("(uint32_t)", 32),
        };
        match self.below(16) {
            0..4 => (format!("({}{left} {} {right})", safe(wider + 1).0, self.pick(&["+", "-"])), safe(wider + 1).1),
            4..6 => (format!("({}{left} * {right})", safe(first + second).0), safe(first + second).1),
            6 => (format!("({left} {} {right})", self.pick(&["&", "|", "^"])), wider + u32::from(wider < 32)),
            7 | 8 => (format!("({left} >> {count})"), first),
            9 => (format!("({}{left} << {count})", safe(99).0), safe(99).1),
            10 => Some(self.pick(&TYPES[..7])).map(|ty| (format!("({}){left}", ty.name), ty.bits)).unwrap(),
            11 => (
                format!(
                    "({{ __auto_type x = {left} + 0; __auto_type y = {right} + 0; x {} y ? x : y; }})",
                    self.pick(&["<", ">"])
                ),
                wider,
            ),
            12 => {
                (format!("({{ __auto_type x = {left}; __auto_type y = {right}; {} ? x : y; }})", self.test(1)), wider)
            }
            13 if wider < 30 => (format!("__builtin_abs({left} - {right})"), wider + 1),
            14 if first < 24 => (format!("(int)({left} * {})", self.pick(&["0.3f", "1.5"])), first + 1),
            14 => (format!("({left} {} {})", self.pick(&["/", "%"]), self.pick(&[2, 3, 10, 255])), first),
            _ => (self.test(1), 1),
        }
    }
}
