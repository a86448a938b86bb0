//! Checks each file in `language/`, whose comments give the diagnostics as [`messages`] describes. What a
//! file must accept, it says with static assertions.

mod cases;
#[path = "cases/messages.rs"]
mod messages;

fn main() {
    cases::run_all("language", "c", |path| messages::check(path, &["-fsyntax-only"]).map(drop))
}
