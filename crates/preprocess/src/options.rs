//! What the preprocessor is told before it starts.

use base::prefix_map::PrefixMap;
use std::path::PathBuf;

/// What the command line says about preprocessing.
#[derive(Clone, Default)]
pub struct Options {
    pub syntax: Syntax,
    /// The input is a header, to be read as if something had included it.
    pub is_header: bool,
    /// `#define` lines for the macros that describe the compiler, the target and the options.
    pub predefined: String,
    /// `-D` and `-U`, in order.
    pub definitions: Vec<Definition>,
    /// `-imacros` and `-include`, in order.
    pub forced: Vec<Forced>,
    pub search: SearchPath,
    /// What to install if the C library's headers turn out to be missing.
    pub library_package: String,
    /// `--embed-dir`.
    pub embed_folders: Vec<PathBuf>,
    /// `-fmacro-prefix-map`.
    pub prefix_map: PrefixMap,
    /// `SOURCE_DATE_EPOCH`: the time that `__DATE__` and `__TIME__` tell, in place of the clock's.
    pub epoch: Option<i64>,
    /// `-H`.
    pub list_includes: bool,
    /// `-MG`: a header that is not found will be generated.
    pub allow_missing: bool,
    /// Keep the [`history`](crate::Preprocessor::history) that `-g3` describes.
    pub record_history: bool,
    /// Keep a [`trace`](crate::Preprocessor::trace) of the tokens and the macros' expansions.
    pub record_trace: bool,
}

/// What the input is written in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Syntax {
    #[default]
    C,
    /// Assembly, where `#` may also start a comment and a quote may stand alone.
    Assembly,
    /// The output of `-E`: only line markers and pragmas are left to obey.
    Preprocessed,
}

#[derive(Clone)]
pub enum Definition {
    /// `NAME`, `NAME=BODY` or `NAME(PARAMETERS)=BODY`.
    Define(Vec<u8>),
    Undefine(Vec<u8>),
}

/// A file that is read before the main one.
#[derive(Clone)]
pub enum Forced {
    /// The C library's own predefined macros, if it has any.
    Implicit(PathBuf),
    /// `-imacros`: its macros are kept and its text is dropped.
    Macros(PathBuf),
    /// `-include`.
    Text(PathBuf),
}

/// The folders where headers are looked for, in order.
#[derive(Clone, Debug, Default)]
pub struct SearchPath {
    pub folders: Vec<Folder>,
    /// The search for `<name>` starts here. The folders before it are only for `"name"`.
    pub first_angled: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folder {
    User(PathBuf),
    /// Its headers draw no warnings, and `-MM` leaves them out.
    System(PathBuf),
    /// The compiler's own headers, which are inside the binary.
    BuiltIn,
}

/// The main file.
pub enum Input {
    /// `-` is standard input.
    File(PathBuf),
    Text {
        path: PathBuf,
        text: Vec<u8>,
    },
}

/// What the compiler answers to `__has_builtin`, `__has_attribute` and `__has_c_attribute`. An
/// attribute's name may have a scope, as in `gnu::packed`.
#[derive(Clone, Copy)]
pub struct Features {
    pub builtin: fn(&[u8]) -> bool,
    pub attribute: fn(&[u8]) -> u32,
    pub c_attribute: fn(&[u8]) -> u32,
}

impl Features {
    pub const NONE: Features = Features { builtin: |_| false, attribute: |_| 0, c_attribute: |_| 0 };
}
