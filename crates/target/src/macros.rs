//! The predefined macros that follow from the target and the language, with gcc 12's names and
//! spellings: C libraries and build systems read them.
//!
//! This runs at every start, so it only joins static strings.

use crate::{Architecture, Cpu, FloatFormat, Target};
use base::language::{Language, Standard};

/// The version of gcc whose language and options Quartet follows.
pub const GCC_VERSION: &str = "12.2.0";

/// The macros that are the same for every target and dialect.
const FIXED: &str =
    concat!(include_str!("predefined.h"), "#define __QUARTET_VERSION__ \"", env!("CARGO_PKG_VERSION"), "\"\n");

#[derive(Clone, Copy)]
struct Integer {
    signed_name: &'static str,
    unsigned_name: &'static str,
    size: u8,
    suffix: &'static str,
}

const CHAR: Integer = Integer { signed_name: "signed char", unsigned_name: "unsigned char", size: 1, suffix: "" };
const SHORT: Integer = Integer { signed_name: "short int", unsigned_name: "short unsigned int", size: 2, suffix: "" };
const INT: Integer = Integer { signed_name: "int", unsigned_name: "unsigned int", size: 4, suffix: "" };
const LONG: Integer = Integer { signed_name: "long int", unsigned_name: "long unsigned int", size: 8, suffix: "L" };
const LONG_LONG: Integer =
    Integer { signed_name: "long long int", unsigned_name: "long long unsigned int", size: 8, suffix: "LL" };

impl Integer {
    fn width(self) -> &'static str {
        ["8", "16", "32", "64"][self.size.ilog2() as usize]
    }

    /// The types narrower than `int` promote to it, so their constants are never unsigned.
    fn suffixes(self, is_signed: bool) -> [&'static str; 2] {
        [if is_signed || self.size < 4 { "" } else { "U" }, self.suffix]
    }

    fn maximum(self, is_signed: bool) -> [&'static str; 4] {
        let [sign, length] = self.suffixes(is_signed);
        [if is_signed { "0x7" } else { "0xf" }, &"fffffffffffffff"[..2 * usize::from(self.size) - 1], sign, length]
    }
}

const FLOAT_COUNTS: [&str; 7] = ["MANT_DIG", "DIG", "DECIMAL_DIG", "MIN_EXP", "MAX_EXP", "MIN_10_EXP", "MAX_10_EXP"];
const FLOAT_VALUES: [&str; 4] = ["MAX", "MIN", "EPSILON", "DENORM_MIN"];

#[rustfmt::skip]
fn characteristics(format: FloatFormat) -> ([&'static str; 7], [&'static str; 4]) {
    match format {
        FloatFormat::Half => (["11", "3", "5", "(-13)", "16", "(-4)", "4"], [
            "6.55040000000000000000000000000000000e+4", "6.10351562500000000000000000000000000e-5",
            "9.76562500000000000000000000000000000e-4", "5.96046447753906250000000000000000000e-8",
        ]),
        FloatFormat::Single => (["24", "6", "9", "(-125)", "128", "(-37)", "38"], [
            "3.40282346638528859811704183484516925e+38", "1.17549435082228750796873653722224568e-38",
            "1.19209289550781250000000000000000000e-7", "1.40129846432481707092372958328991613e-45",
        ]),
        FloatFormat::Double => (["53", "15", "17", "(-1021)", "1024", "(-307)", "308"], [
            "1.79769313486231570814527423731704357e+308", "2.22507385850720138309023271733240406e-308",
            "2.22044604925031308084726333618164062e-16", "4.94065645841246544176568792868221372e-324",
        ]),
        FloatFormat::Extended => (["64", "18", "21", "(-16381)", "16384", "(-4931)", "4932"], [
            "1.18973149535723176502126385303097021e+4932", "3.36210314311209350626267781732175260e-4932",
            "1.08420217248550443400745280086994171e-19", "3.64519953188247460252840593361941982e-4951",
        ]),
        FloatFormat::Quad => (["113", "33", "36", "(-16381)", "16384", "(-4931)", "4932"], [
            "1.18973149535723176508575932662800702e+4932", "3.36210314311209350626267781732175260e-4932",
            "1.92592994438723585305597794258492732e-34", "6.47517511943802511092443895822764655e-4966",
        ]),
    }
}

struct Definitions(String);

impl Definitions {
    /// Defines `__NAME__`.
    fn reserved(&mut self, name: &[&str], value: &[&str]) {
        self.0.extend([&["#define __"], name, &["__ "], value, &["\n"]].into_iter().flatten().copied());
    }

    fn flags(&mut self, names: &[&str]) {
        self.0.extend(names.iter().flat_map(|name| ["#define ", name, if name.contains(' ') { "\n" } else { " 1\n" }]));
    }

    fn size(&mut self, name: &str, size: u8) {
        self.reserved(&["SIZEOF_", name], &[&size.to_string()]);
    }

    fn integer_type(&mut self, name: [&str; 2], integer: Integer, is_signed: bool) {
        self.reserved(
            &[name[0], name[1], "_TYPE"],
            &[if is_signed { integer.signed_name } else { integer.unsigned_name }],
        );
        self.reserved(&[name[0], name[1], "_MAX"], &integer.maximum(is_signed));
    }

    /// `intN_t` and `uintN_t`, or one of the other pairs in `<stdint.h>`.
    fn integer_pair(&mut self, name: &str, integer: Integer) {
        self.integer_type(["", name], integer, true);
        self.integer_type(["U", name], integer, false);
    }

    fn constant_macros(&mut self, name: &str, integer: Integer) {
        for (prefix, is_signed) in [("", true), ("U", false)] {
            let [sign, length] = integer.suffixes(is_signed);
            let paste = if sign.is_empty() && length.is_empty() { "" } else { " ## " };
            self.0.extend(["#define __", prefix, name, "_C(c) c", paste, sign, length, "\n"]);
        }
    }

    fn integers(&mut self, target: &Target, language: &Language) {
        let (word, widest) = if target.word_size == 8 { (LONG, LONG) } else { (INT, LONG_LONG) };
        let long = Integer { size: target.word_size, ..LONG };
        let (wide, wide_is_signed) = if language.short_wchar {
            (SHORT, false)
        } else {
            (if target.wchar_is_long() { long } else { INT }, target.wchar_is_signed)
        };
        for (name, integer) in
            [("SCHAR", CHAR), ("SHRT", SHORT), ("INT", INT), ("LONG", long), ("LONG_LONG", LONG_LONG)]
        {
            self.reserved(&[name, "_MAX"], &integer.maximum(true));
            self.reserved(&[name, "_WIDTH"], &[integer.width()]);
        }
        for (name, integer) in [("INT8", CHAR), ("INT16", SHORT), ("INT32", INT), ("INT64", widest), ("INTMAX", widest)]
        {
            self.integer_pair(name, integer);
            self.constant_macros(name, integer);
        }
        let least = [("INT_LEAST8", CHAR), ("INT_LEAST16", SHORT), ("INT_LEAST32", INT), ("INT_LEAST64", widest)];
        let fast = [("INT_FAST8", CHAR), ("INT_FAST16", word), ("INT_FAST32", word), ("INT_FAST64", widest)];
        for (name, integer) in least.into_iter().chain(fast).chain([("INTPTR", word)]) {
            self.integer_pair(name, integer);
            self.reserved(&[name, "_WIDTH"], &[integer.width()]);
        }
        for (name, integer, is_signed) in
            [("SIZE", word, false), ("PTRDIFF", word, true), ("WCHAR", wide, wide_is_signed)]
        {
            self.integer_type(["", name], integer, is_signed);
            self.reserved(&[name, "_WIDTH"], &[integer.width()]);
            self.size(&[name, "_T"].concat(), integer.size);
        }
        self.0.extend(["#define __GNUC_WIDE_EXECUTION_CHARSET_NAME \"UTF-", wide.width(), "LE\"\n"]);
        let minimum = if wide_is_signed { "(-__WCHAR_MAX__ - 1)" } else { "0" };
        self.reserved(&["WCHAR_MIN"], &[minimum, wide.suffixes(wide_is_signed)[0]]);
    }

    fn floating_type(&mut self, name: &str, format: FloatFormat, before: &str, after: &str) {
        let (counts, values) = characteristics(format);
        for (property, count) in FLOAT_COUNTS.into_iter().zip(counts) {
            self.reserved(&[name, "_", property], &[count]);
        }
        for (property, value) in FLOAT_VALUES.into_iter().zip(values).chain([("NORM_MAX", values[0])]) {
            self.reserved(&[name, "_", property], &[before, value, after]);
        }
        for (property, value) in
            [("HAS_DENORM", "1"), ("HAS_INFINITY", "1"), ("HAS_QUIET_NAN", "1"), ("IS_IEC_60559", "2")]
        {
            self.reserved(&[name, "_", property], &[value]);
        }
    }

    fn floating_types(&mut self, target: &Target) {
        let long_double = target.long_double_format;
        self.floating_type("FLT", FloatFormat::Single, "", "F");
        self.floating_type("DBL", FloatFormat::Double, "((double)", "L)");
        self.floating_type("LDBL", long_double, "", "L");
        if target.has_float16() {
            self.floating_type("FLT16", FloatFormat::Half, "", "F16");
        }
        self.floating_type("FLT32", FloatFormat::Single, "", "F32");
        self.floating_type("FLT64", FloatFormat::Double, "", "F64");
        self.floating_type("FLT32X", FloatFormat::Double, "", "F32x");
        if long_double > FloatFormat::Double {
            self.floating_type("FLT64X", long_double, "", "F64x");
            self.floating_type("FLT128", FloatFormat::Quad, "", "F128");
        }
        if long_double == FloatFormat::Extended {
            self.size("FLOAT80", target.long_double.size);
            self.size("FLOAT128", 16);
        }
        self.size("LONG_DOUBLE", target.long_double.size);
        self.reserved(&["DECIMAL_DIG"], &[characteristics(long_double).0[2]]);
    }

    fn machine(&mut self, target: &Target) {
        self.flags(target.identity_macros);
        self.size("LONG", target.word_size);
        self.size("POINTER", target.word_size);
        self.reserved(&["BIGGEST_ALIGNMENT"], &[&target.max_align.to_string()]);
        self.reserved(&["BITINT_MAXWIDTH"], &[&target.widest_integer().to_string()]);
        if target.word_size == 8 {
            self.flags(&["_LP64", "__LP64__"]);
            self.size("INT128", 16);
        } else if target.architecture == Architecture::I686 {
            self.flags(&["_ILP32", "__ILP32__"]);
        }
    }

    fn language(&mut self, language: &Language) {
        let version = match language.standard {
            Standard::C89 => None,
            Standard::C95 => Some("199409L"),
            Standard::C99 => Some("199901L"),
            Standard::C11 => Some("201112L"),
            Standard::C17 => Some("201710L"),
            Standard::C23 => Some("202311L"),
        };
        version.inspect(|version| self.reserved(&["STDC_VERSION"], &[version]));
        self.flags(&[if language.gnu89_inline { "__GNUC_GNU_INLINE__" } else { "__GNUC_STDC_INLINE__" }]);
        if language.standard >= if language.gnu { Standard::C99 } else { Standard::C11 } {
            self.flags(&["__STDC_UTF_16__", "__STDC_UTF_32__"]);
        }
    }
}

impl Target {
    /// `#define` lines for C in the given dialect.
    pub fn predefined_macros(&self, language: &Language) -> String {
        let mut definitions = self.common_macros(language);
        definitions.language(language);
        definitions.0
    }

    /// The macros that follow from the processor's features, besides the one that each has, with their values.
    pub fn processor_macros(&self, cpu: Cpu) -> Vec<(&'static str, u8)> {
        let uses_x87 = self.architecture == Architecture::I686 && !cpu.includes(Cpu::SSE2);
        let method = if uses_x87 { 2 } else { 0 };
        let mut macros = vec![("__FLT_EVAL_METHOD__", method), ("__FLT_EVAL_METHOD_TS_18661_3__", method)];
        match self.architecture {
            Architecture::I686 if !uses_x87 => macros.extend([("__SSE_MATH__", 1), ("__SSE2_MATH__", 1)]),
            Architecture::Aarch64 if cpu.includes(Cpu::SHA3) => macros.push(("__ARM_FEATURE_SHA512", 1)),
            Architecture::Arm => macros.extend(crate::arm::macros(cpu)),
            _ => {}
        }
        macros
    }

    /// `#define` lines for assembly that goes through the preprocessor.
    pub fn predefined_macros_for_assembly(&self, language: &Language) -> String {
        let mut definitions = self.common_macros(language);
        definitions.flags(&["__ASSEMBLER__"]);
        definitions.0
    }

    fn common_macros(&self, language: &Language) -> Definitions {
        let mut definitions = Definitions(String::with_capacity(20 << 10) + FIXED);
        definitions.machine(self);
        definitions.integers(self, language);
        definitions.floating_types(self);
        definitions.reserved(&["STDC_HOSTED"], &[if language.hosted { "1" } else { "0" }]);
        definitions.flags(if language.gnu { &["linux", "unix"] } else { &["__STRICT_ANSI__"] });
        if language.gnu && self.architecture == Architecture::I686 {
            definitions.flags(&["i386"]);
        }
        if matches!(self.architecture, Architecture::Arm | Architecture::Aarch64) {
            definitions.flags(&[
                if language.short_enums { "__ARM_SIZEOF_MINIMAL_ENUM 1" } else { "__ARM_SIZEOF_MINIMAL_ENUM 4" },
                if language.short_wchar { "__ARM_SIZEOF_WCHAR_T 2" } else { "__ARM_SIZEOF_WCHAR_T 4" },
            ]);
        }
        if !language.signed_char.unwrap_or(self.char_is_signed) {
            definitions.flags(&["__CHAR_UNSIGNED__"]);
        }
        definitions
    }
}
