//! The phase timer behind `-ftime-report`.
//!
//! Phases nest and interleave (the parser calls the preprocessor), so each moment is charged to the
//! innermost one. While the timer is off, entering a phase costs one load and a branch.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

#[derive(Clone, Copy)]
pub enum Phase {
    Preprocess,
    Parse,
    Lint,
    Lower,
    Optimize,
    Generate,
    Assemble,
    Link,
}

const NAMES: [&str; 8] =
    ["preprocess", "parse and check", "warn", "lower", "optimize", "select and allocate", "encode and write", "link"];

static STARTED: OnceLock<Instant> = OnceLock::new();
static NANOSECONDS: [AtomicU64; NAMES.len()] = [const { AtomicU64::new(0) }; NAMES.len()];

thread_local! {
    static RUNNING: Cell<Option<(Phase, Instant)>> = const { Cell::new(None) };
}

/// Turns the timer on.
pub fn start() {
    STARTED.get_or_init(Instant::now);
}

/// Runs `work`, charging its time to `phase`.
#[inline]
pub fn time<R>(phase: Phase, work: impl FnOnce() -> R) -> R {
    let outer = STARTED.get().map(|_| switch_to(Some(phase)));
    let result = work();
    if let Some(outer) = outer {
        switch_to(outer);
    }
    result
}

#[cold]
fn switch_to(phase: Option<Phase>) -> Option<Phase> {
    let now = Instant::now();
    let (left, since) = RUNNING.replace(phase.map(|phase| (phase, now)))?;
    NANOSECONDS[left as usize].fetch_add((now - since).as_nanos() as u64, Ordering::Relaxed);
    Some(left)
}

/// The table of times, if the timer is on. Phases on different threads overlap, so they can add up
/// to more than the total.
pub fn report() -> Option<String> {
    let total = STARTED.get()?.elapsed().as_secs_f64();
    let mut text = format!("\n{:<28}{:>9}\n", "Time variable", "wall (s)");
    for (name, nanoseconds) in NAMES.iter().zip(&NANOSECONDS) {
        let seconds = nanoseconds.load(Ordering::Relaxed) as f64 / 1e9;
        if seconds > 0.0 {
            text += &format!(" phase {name:<20}: {seconds:8.5} ({:3.0}%)\n", 100.0 * seconds / total);
        }
    }
    Some(text + &format!(" {:<26}: {total:8.5}\n", "TOTAL"))
}
