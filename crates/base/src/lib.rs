//! What every stage and tool needs: names, source positions, diagnostics, option tables, input and
//! output files, threads and the phase timer.
//!
//! This crate knows no stage. Source text and paths are bytes throughout.

mod context;
pub mod crew;
pub mod declarations;
pub mod diagnostic;
mod error;
pub mod heap;
mod index;
pub mod input;
pub mod language;
mod list;
pub mod makefile;
pub mod name;
pub mod options;
pub mod output;
pub mod pattern;
pub mod prefix_map;
pub mod response_file;
pub mod source;
pub mod spelling;
pub mod stderr;
pub mod teardown;
pub mod threads;
pub mod timer;

pub use context::{Context, Dependency};
pub use error::{Error, Result};
pub use index::{Id, IdVec};
pub use input::as_path;
pub use list::{List, ListPool};

/// The version that every tool reports.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// How objects and programs are signed, in their `.comment` section.
pub const SIGNATURE: &str = concat!("Quartet ", env!("CARGO_PKG_VERSION"));

/// A hash map with a fixed seed, so that nothing differs from one run to the next.
pub type HashMap<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

/// A hash set with a fixed seed.
pub type HashSet<K> = hashbrown::HashSet<K, foldhash::fast::FixedState>;

/// What those tables hash a key to, for one that keeps its keys elsewhere.
#[inline]
pub fn hash_of(key: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&foldhash::fast::FixedState::default(), key)
}
