//! Which seeds a generator of programs runs.

use std::ops::Range;

/// `QUARTET_SEEDS=100..200` chooses others than the usual few.
pub fn chosen_or(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("QUARTET_SEEDS") else { return usual };
    let (first, end) = text.split_once("..").expect("QUARTET_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}
