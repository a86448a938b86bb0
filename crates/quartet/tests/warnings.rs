//! Checks each file in `warnings/`, whose comments give the diagnostics as [`messages`] describes. A line
//! with no such comment must draw none.

mod cases;
#[path = "cases/messages.rs"]
mod messages;

fn main() {
    cases::run_all("warnings", "c", |path| messages::check(path, &["-fsyntax-only"]).map(drop))
}
