//! Standard error, where every stage's messages go. `quartet explain` keeps a copy for its page.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

static COPY: Mutex<Option<Vec<u8>>> = Mutex::new(None);

fn copy() -> MutexGuard<'static, Option<Vec<u8>>> {
    COPY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// With no standard error to write to, the exit status must say it all.
pub fn print(text: impl AsRef<[u8]>) {
    let _ = std::io::stderr().write_all(text.as_ref());
    copy().iter_mut().for_each(|copy| copy.extend_from_slice(text.as_ref()));
}

/// Does `work`, and also gives all that was printed meanwhile.
pub fn overhear<R>(work: impl FnOnce() -> R) -> (R, Vec<u8>) {
    *copy() = Some(Vec::new());
    (work(), copy().take().unwrap_or_default())
}
