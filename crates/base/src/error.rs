//! Why a tool stops, when there is no place in a source file to point at.

use std::{fmt, io, path::Path};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, PartialEq, Eq)]
pub enum Error {
    /// The caller prints this as `TOOL: error: MESSAGE`.
    Message(String),
    /// Diagnostics have been printed already; only the failing status is left to give.
    Reported,
}

impl Error {
    /// The system refused to `action` ("read", "write") the file at `path`.
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Error {
        crate::error!("cannot {action} {}: {}", path.display(), Error::reason(cause))
    }

    /// The C library's words for an I/O error, without the number that Rust appends.
    pub fn reason(cause: &io::Error) -> String {
        let text = cause.to_string();
        text.split(" (os error").next().unwrap_or(&text).to_owned()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Error::Message(message) => message,
            Error::Reported => "errors were reported",
        })
    }
}

impl std::error::Error for Error {}

/// Builds an [`Error`] from a format string.
#[macro_export]
macro_rules! error {
    ($($format:tt)*) => { $crate::Error::Message(format!($($format)*)) };
}

/// Returns an [`Error`] built from a format string.
#[macro_export]
macro_rules! bail {
    ($($format:tt)*) => { return Err($crate::error!($($format)*).into()) };
}
