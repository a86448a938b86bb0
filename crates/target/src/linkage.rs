//! How code reaches a symbol: the choices that ELF offers on every target.

/// What the code will be linked into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CodeModel {
    /// `-fno-pie`: a program at a fixed address.
    Fixed,
    /// `-fPIE`: a program that may be loaded anywhere.
    #[default]
    Pie,
    /// `-fPIC`: a shared library, whose exported symbols another module may replace.
    Pic,
}

/// Which other modules can see a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Default,
    Internal,
    Hidden,
    /// Seen by others, but never replaced by theirs.
    Protected,
}

/// The ways to find a thread-local variable, from the most general to the quickest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TlsModel {
    #[default]
    GlobalDynamic,
    LocalDynamic,
    InitialExec,
    LocalExec,
}
