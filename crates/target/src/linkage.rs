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

impl Visibility {
    /// As options, attributes and pragmas spell them.
    pub const NAMES: [(&str, Visibility); 4] = [
        ("default", Visibility::Default),
        ("internal", Visibility::Internal),
        ("hidden", Visibility::Hidden),
        ("protected", Visibility::Protected),
    ];

    pub fn named(name: &[u8]) -> Option<Visibility> {
        find(&Visibility::NAMES, name)
    }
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

impl TlsModel {
    pub const NAMES: [(&str, TlsModel); 4] = [
        ("global-dynamic", TlsModel::GlobalDynamic),
        ("local-dynamic", TlsModel::LocalDynamic),
        ("initial-exec", TlsModel::InitialExec),
        ("local-exec", TlsModel::LocalExec),
    ];

    pub fn named(name: &[u8]) -> Option<TlsModel> {
        find(&TlsModel::NAMES, name)
    }
}

fn find<T: Copy>(table: &[(&str, T)], name: &[u8]) -> Option<T> {
    table.iter().find(|(known, _)| known.as_bytes() == name).map(|&(_, meaning)| meaning)
}
