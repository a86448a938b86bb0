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
    /// `-fms-extensions`: a tagged or typedef'd struct may be an anonymous member.
    pub microsoft: bool,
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
            microsoft: false,
        }
    }
}
