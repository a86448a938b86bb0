//! Which dialect of C a file is written in: the options that change what a program means.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standard {
    C89,
    /// C89 with its 1995 amendment, which added digraphs.
    C95,
    C99,
    C11,
    C17,
    C23,
}

/// How hard to optimize.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// `-O0`
    #[default]
    None,
    /// `-Og`
    Debug,
    /// `-O1`
    Basic,
    /// `-Os`
    Size,
    /// `-O2`
    Speed,
    /// `-O3`
    Aggressive,
}

impl Level {
    /// From what follows `-O`.
    pub fn named(name: &[u8]) -> Option<Level> {
        Some(match name {
            b"0" => Level::None,
            b"g" => Level::Debug,
            b"" | b"1" => Level::Basic,
            b"s" | b"z" => Level::Size,
            b"2" => Level::Speed,
            _ if name == b"fast" || name.iter().all(u8::is_ascii_digit) => Level::Aggressive,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Language {
    pub standard: Standard,
    /// GNU extensions may take plain names such as `asm` and `typeof`: `-std=gnu17`, not `-std=c17`.
    pub gnu: bool,
    /// `-trigraphs`, which the strict standards before C23 imply.
    pub trigraphs: bool,
    /// `-fgnu89-inline`, which C89 implies.
    pub gnu89_inline: bool,
    /// Not `-ffreestanding`: there is a C library, and `main` is special.
    pub hosted: bool,
    /// Not `-fno-builtin`: library functions called by their own names have their standard meaning.
    pub builtins: bool,
    /// The names in `-fno-builtin-NAME`.
    pub disabled_builtins: Vec<String>,
    /// `-fsigned-char` or `-funsigned-char`; otherwise the target decides.
    pub signed_char: Option<bool>,
    /// `-fshort-enums`.
    pub short_enums: bool,
    /// `-fshort-wchar`.
    pub short_wchar: bool,
    /// `-fwrapv`: signed arithmetic wraps.
    pub wrapping: bool,
    /// `-frounding-math`: the program may change the rounding mode.
    pub rounding_math: bool,
    /// `-fsignaling-nans`.
    pub signaling_nans: bool,
    /// Some `-O` level is on, so `__builtin_constant_p` may wait for the optimizer.
    pub is_optimized: bool,
    /// `-fms-extensions`: a tagged or typedef'd struct may be an anonymous member.
    pub microsoft: bool,
    /// `-fkeep-inline-functions`: a static inline function counts as used.
    pub keeps_inline_functions: bool,
}

impl Language {
    /// Whether floating arithmetic has to wait for run time.
    pub fn has_strict_floats(&self) -> bool {
        self.rounding_math || self.signaling_nans
    }
}

impl Default for Language {
    /// gnu17, as in gcc 12.
    fn default() -> Language {
        Language {
            standard: Standard::C17,
            gnu: true,
            trigraphs: false,
            gnu89_inline: false,
            hosted: true,
            builtins: true,
            disabled_builtins: Vec::new(),
            signed_char: None,
            short_enums: false,
            short_wchar: false,
            wrapping: false,
            rounding_math: false,
            signaling_nans: false,
            is_optimized: false,
            microsoft: false,
            keeps_inline_functions: false,
        }
    }
}
