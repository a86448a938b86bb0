//! Checks each file in `language/`, whose comments give the diagnostics as [`messages`] describes. What a
//! file must accept, it says with static assertions.

mod runner;

use runner::messages;

fn main() {
    runner::run_all("language", "c", |path| messages::check(path, &["-fsyntax-only"]).map(drop))
}
