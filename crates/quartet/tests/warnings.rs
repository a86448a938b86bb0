//! Checks each file in `warnings/`, whose comments give the diagnostics as [`messages`] describes. A line
//! with no such comment must draw none.

mod runner;

use runner::messages;

fn main() {
    runner::run_all("warnings", "c", |path| messages::check(path, &["-fsyntax-only"]).map(drop))
}
