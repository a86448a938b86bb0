//! Random arithmetic expressions, none of which is undefined.

use fastrand::Rng;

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

pub struct Generator {
    pub random: Rng,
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

    /// Its leaves are `V(TYPE, VALUE)`.
    pub fn expression(&mut self, is_float: bool, depth: u32) -> String {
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
