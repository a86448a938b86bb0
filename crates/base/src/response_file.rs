//! Command lines that are kept in files, and named as `@FILE`.

use crate::input::Contents;
use crate::{Result, bail};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

/// Replaces each `@FILE` with the words in that file. As in gcc, an `@` word that names no file
/// stays as it is.
pub fn expand(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    const MOST_FILES: usize = 2000;
    const MOST_BYTES: usize = 64 << 20;
    let mut pending: Vec<OsString> = arguments.into_iter().rev().collect();
    let (mut expanded, mut files_read, mut bytes_read) = (Vec::with_capacity(pending.len()), 0, 0);
    while let Some(word) = pending.pop() {
        let path = word.as_bytes().strip_prefix(b"@").map(crate::as_path);
        let Some(path) = path.filter(|path| path.exists()) else {
            expanded.push(word);
            continue;
        };
        files_read += 1;
        if files_read > MOST_FILES {
            bail!("{}: more than {MOST_FILES} response files; do they name each other without end?", path.display());
        }
        let contents = Contents::of(path)?;
        bytes_read += contents.len();
        if bytes_read > MOST_BYTES {
            bail!("{}: response files add up to more than {MOST_BYTES} bytes", path.display());
        }
        pending.extend(split_words(contents.text(path)?).into_iter().rev());
    }
    Ok(expanded)
}

/// Splits at blanks. Quotes group, and a backslash keeps the next byte.
pub(crate) fn split_words(text: &[u8]) -> Vec<OsString> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => word.get_or_insert_default().extend(bytes.next()),
            _ if quote == Some(byte) => quote = None,
            b'"' | b'\'' if quote.is_none() => {
                quote = Some(byte);
                word.get_or_insert_default();
            }
            _ if quote.is_none() && byte.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.into_iter().chain(word).map(OsString::from_vec).collect()
}
